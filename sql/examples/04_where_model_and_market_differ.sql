-- In which coming matches do a model and the market disagree most?
SELECT
    f.competition, f.date, f.home, f.away, f.model,
    round(f.p_home, 3) AS model_p_home,
    round(1 / closing_home_odds / (1 / closing_home_odds + 1 / closing_draw_odds + 1 / closing_away_odds), 3)
        AS market_p_home
FROM match_forecasts AS f
JOIN benchmark_odds USING (match_id)
JOIN matches AS m USING (match_id)
WHERE f.latest AND f.market = '1x2' AND m.status = 'scheduled'
ORDER BY abs(model_p_home - market_p_home) DESC
LIMIT 20;
