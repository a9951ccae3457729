-- The forecast that counts for each match, model and market: the last one made before kick-off, or else
-- the latest replay. It is turned to face the match, whose sides a better source may since have swapped.
CREATE OR REPLACE VIEW internal.standing_forecasts AS
WITH judged AS (
    SELECT
        f.* REPLACE (
            CASE WHEN f.kind = 'live' AND f.made_at < coalesce(m.kickoff, m.day_start)
                THEN 'live' ELSE 'replay' END AS kind
        ),
        f.home = m.away OR f.away = m.home AS swapped
    FROM internal.match_forecasts AS f
    JOIN internal.matches AS m USING (match_id)
)
SELECT
    competition, season, match_id, model, market, revision, made_at, kind,
    CASE WHEN swapped THEN p_away ELSE p_home END AS p_home,
    p_draw,
    CASE WHEN swapped THEN p_home ELSE p_away END AS p_away,
    CASE WHEN swapped THEN away_xg ELSE home_xg END AS home_xg,
    CASE WHEN swapped THEN home_xg ELSE away_xg END AS away_xg
FROM judged
QUALIFY row_number() OVER (
    PARTITION BY competition, season, match_id, model, market ORDER BY kind = 'live' DESC, revision DESC
) = 1;
