-- Who has most outrun the points that the market expected of them, in each competition's latest season?
WITH chances AS (
    SELECT
        m.*,
        1 / closing_home_odds + 1 / closing_draw_odds + 1 / closing_away_odds AS book,
        1 / closing_home_odds / book AS p_home,
        1 / closing_draw_odds / book AS p_draw,
        1 / closing_away_odds / book AS p_away
    FROM matches AS m
    JOIN benchmark_odds USING (match_id)
    WHERE m.status = 'finished' AND m.stage = 'league'
    QUALIFY m.season = max(m.season) OVER (PARTITION BY m.competition)
),
sides AS (
    SELECT competition, season, home AS team, home_goals - away_goals AS margin, 3 * p_home + p_draw AS expected
    FROM chances
    UNION ALL
    SELECT competition, season, away, away_goals - home_goals, 3 * p_away + p_draw FROM chances
)
SELECT
    competition, season, team,
    count(*) AS matches,
    sum(CASE WHEN margin > 0 THEN 3 WHEN margin = 0 THEN 1 ELSE 0 END) AS points,
    round(sum(expected), 1) AS expected_points,
    round(points - expected_points, 1) AS surplus
FROM sides
GROUP BY competition, season, team
ORDER BY surplus DESC
LIMIT 20;
