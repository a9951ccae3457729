CREATE OR REPLACE VIEW points_forecasts AS
SELECT
    f.competition,
    f.season,
    f.model,
    t.team,
    t.expected_points,
    t.points_p10,
    t.points_p90,
    f.as_of,
    f.made_at,
    f.kind,
    f.played,
    f.latest
FROM internal.team_forecasts AS t
JOIN internal.marked_forecasts AS f USING (forecast_id)
WHERE t.expected_points IS NOT NULL;

COMMENT ON VIEW points_forecasts IS 'The points that each team is expected to end its league or group with, at each forecast.';
COMMENT ON COLUMN points_forecasts.competition IS 'The competition, such as premier-league.';
COMMENT ON COLUMN points_forecasts.season IS '2025-26, or 2022.';
COMMENT ON COLUMN points_forecasts.model IS 'The model that made the forecast.';
COMMENT ON COLUMN points_forecasts.team IS 'The team.';
COMMENT ON COLUMN points_forecasts.expected_points IS 'The mean over all runs.';
COMMENT ON COLUMN points_forecasts.points_p10 IS 'The 10th percentile.';
COMMENT ON COLUMN points_forecasts.points_p90 IS 'The 90th percentile.';
COMMENT ON COLUMN points_forecasts.as_of IS 'The day that the forecast stands on.';
COMMENT ON COLUMN points_forecasts.made_at IS 'When it was written (UTC).';
COMMENT ON COLUMN points_forecasts.kind IS 'live if written on its day, replay if worked out afterwards from what was known then.';
COMMENT ON COLUMN points_forecasts.played IS 'How many of the matches had been played.';
COMMENT ON COLUMN points_forecasts.latest IS 'Whether it is the newest forecast of this season by this model.';
