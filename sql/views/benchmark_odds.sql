CREATE OR REPLACE VIEW benchmark_odds AS
SELECT
    m.competition,
    m.season,
    m.date,
    m.home,
    m.away,
    b.early_home AS early_home_odds,
    b.early_draw AS early_draw_odds,
    b.early_away AS early_away_odds,
    b.close_home AS closing_home_odds,
    b.close_draw AS closing_draw_odds,
    b.close_away AS closing_away_odds,
    m.match_id
FROM internal.benchmarks AS b
JOIN internal.matches AS m USING (match_id)
WHERE b.close_home IS NOT NULL;

COMMENT ON VIEW benchmark_odds IS 'The consensus of the market on each match: its first price, and the last before kick-off, which forecasts are scored against.';
COMMENT ON COLUMN benchmark_odds.competition IS 'The competition, such as premier-league.';
COMMENT ON COLUMN benchmark_odds.season IS '2025-26, or 2022.';
COMMENT ON COLUMN benchmark_odds.date IS 'The local day of the match.';
COMMENT ON COLUMN benchmark_odds.home IS 'The home side, or the first named at a neutral ground.';
COMMENT ON COLUMN benchmark_odds.away IS 'The away side.';
COMMENT ON COLUMN benchmark_odds.early_home_odds IS 'The first price of the home side.';
COMMENT ON COLUMN benchmark_odds.early_draw_odds IS 'The first price of the draw.';
COMMENT ON COLUMN benchmark_odds.early_away_odds IS 'The first price of the away side.';
COMMENT ON COLUMN benchmark_odds.closing_home_odds IS 'The last price of the home side.';
COMMENT ON COLUMN benchmark_odds.closing_draw_odds IS 'The last price of the draw.';
COMMENT ON COLUMN benchmark_odds.closing_away_odds IS 'The last price of the away side.';
COMMENT ON COLUMN benchmark_odds.match_id IS 'Joins the views of one match. It stays the same when the match moves.';
