-- Whose chances moved most with the latest results?
WITH by_round AS (
    SELECT competition, season, model, team, outcome, played, arg_max(probability, made_at) AS probability
    FROM outcome_forecasts
    GROUP BY ALL
)
SELECT
    competition, season, model, team, outcome,
    round(lag(probability) OVER in_order, 3) AS was,
    round(probability, 3) AS now,
    round(probability - lag(probability) OVER in_order, 3) AS move
FROM by_round
WINDOW in_order AS (PARTITION BY competition, season, model, team, outcome ORDER BY played)
QUALIFY lead(played) OVER in_order IS NULL AND move IS NOT NULL
ORDER BY abs(move) DESC
LIMIT 20;
