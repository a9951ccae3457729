CREATE OR REPLACE VIEW seasons AS
SELECT
    e.competition,
    e.season,
    e.name,
    e.kind,
    e.last_result
FROM internal.editions AS e;

COMMENT ON VIEW seasons IS 'One row for each season of each competition in the store.';
COMMENT ON COLUMN seasons.competition IS 'The competition, such as premier-league.';
COMMENT ON COLUMN seasons.season IS '2025-26, or 2022.';
COMMENT ON COLUMN seasons.name IS 'The name of the competition.';
COMMENT ON COLUMN seasons.kind IS 'league or tournament.';
COMMENT ON COLUMN seasons.last_result IS 'The day of the latest result.';
