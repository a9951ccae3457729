CREATE OR REPLACE VIEW position_forecasts AS
SELECT
    p.competition,
    p.season,
    p.model,
    p.team,
    p.position,
    p.probability
FROM internal.position_forecasts AS p;

COMMENT ON VIEW position_forecasts IS 'The chance of each finishing place, in the newest forecast of each model.';
COMMENT ON COLUMN position_forecasts.competition IS 'The competition, such as premier-league.';
COMMENT ON COLUMN position_forecasts.season IS '2025-26, or 2022.';
COMMENT ON COLUMN position_forecasts.model IS 'The model that made the forecast.';
COMMENT ON COLUMN position_forecasts.team IS 'The team.';
COMMENT ON COLUMN position_forecasts.position IS 'The place in the group or league.';
COMMENT ON COLUMN position_forecasts.probability IS 'The share of runs in which the team finished there.';
