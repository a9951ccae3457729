CREATE OR REPLACE VIEW names_to_map AS
SELECT
    n.competition,
    n.season,
    n.name,
    n.suggestions
FROM internal.names AS n
WHERE n.team IS NULL;

COMMENT ON VIEW names_to_map IS 'Team names that footy does not know. Their matches and prices wait until `footy map` names the team.';
COMMENT ON COLUMN names_to_map.competition IS 'The competition, such as premier-league.';
COMMENT ON COLUMN names_to_map.season IS '2025-26, or 2022.';
COMMENT ON COLUMN names_to_map.name IS 'The name as the source spells it.';
COMMENT ON COLUMN names_to_map.suggestions IS 'The most similar teams of that season.';
