-- What were the biggest upsets, by the winner's closing price?
SELECT
    m.competition, m.date, m.home, m.away, m.home_goals || '-' || m.away_goals AS score,
    CASE WHEN m.home_goals > m.away_goals THEN closing_home_odds ELSE closing_away_odds END AS winners_odds
FROM matches AS m
JOIN benchmark_odds USING (match_id)
WHERE m.home_goals <> m.away_goals
ORDER BY winners_odds DESC
LIMIT 20;
