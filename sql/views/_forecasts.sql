-- Each forecast of a whole edition, and whether it is its model's newest.
CREATE OR REPLACE VIEW internal.marked_forecasts AS
SELECT *, forecast_id = max(forecast_id) OVER (PARTITION BY competition, season, model) AS latest
FROM internal.forecasts;
