-- Is home advantage shrinking, and what did empty grounds do to it in 2020-21?
SELECT
    competition, season,
    count(*) AS matches,
    round(avg((home_goals > away_goals)::INTEGER), 3) AS home_wins,
    round(avg(home_goals - away_goals), 3) AS goal_edge
FROM matches
WHERE status = 'finished' AND NOT neutral AND stage = 'league'
GROUP BY ALL
ORDER BY competition, season;
