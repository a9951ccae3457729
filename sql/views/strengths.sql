CREATE OR REPLACE VIEW strengths AS
SELECT
    f.competition,
    f.season,
    f.model,
    t.team,
    t.strength,
    t.strength_sd,
    f.as_of,
    f.made_at,
    f.kind,
    f.played,
    f.latest
FROM internal.team_forecasts AS t
JOIN internal.marked_forecasts AS f USING (forecast_id);

COMMENT ON VIEW strengths IS 'The strength of each team at each forecast.';
COMMENT ON COLUMN strengths.competition IS 'The competition, such as premier-league.';
COMMENT ON COLUMN strengths.season IS '2025-26, or 2022.';
COMMENT ON COLUMN strengths.model IS 'The model that made the forecast.';
COMMENT ON COLUMN strengths.team IS 'The team.';
COMMENT ON COLUMN strengths.strength IS 'In the unit of the model; the average team has 0.';
COMMENT ON COLUMN strengths.strength_sd IS 'The standard deviation of the estimate.';
COMMENT ON COLUMN strengths.as_of IS 'The day that the forecast stands on.';
COMMENT ON COLUMN strengths.made_at IS 'When it was written (UTC).';
COMMENT ON COLUMN strengths.kind IS 'live if written on its day, replay if worked out afterwards from what was known then.';
COMMENT ON COLUMN strengths.played IS 'How many of the matches had been played.';
COMMENT ON COLUMN strengths.latest IS 'Whether it is the newest forecast of this season by this model.';
