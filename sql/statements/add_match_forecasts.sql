-- Records each offered forecast that differs from the one that stands. It is live if its match is still to come.
-- A clock that has been set back can give no live forecast, and nor can it replace one.
-- An import's are recorded even where they repeat, so that it stands if an earlier import is undone.
INSERT INTO internal.match_forecasts BY NAME
WITH judged AS (
    SELECT
        o.*, m.competition, m.season, m.home, m.away, m.date AS match_date,
        m.status IN ('scheduled', 'postponed') AND $now < coalesce(m.kickoff, m.day_start) AS is_to_come
    FROM offered AS o JOIN internal.matches AS m USING (match_id)
)
SELECT
    j.* EXCLUDE (is_to_come, backdated),
    (SELECT coalesce(max(revision), 0) + 1 FROM internal.match_forecasts) AS revision,
    $load_id::INTEGER AS load_id,
    $now AS made_at,
    CASE WHEN is_to_come THEN 'live' ELSE 'replay' END AS kind
FROM judged AS j
WHERE NOT (is_to_come AND backdated) AND NOT EXISTS (
    FROM internal.standing_forecasts AS f
    WHERE f.competition = j.competition AND f.season = j.season
        AND f.model = j.model AND f.match_id = j.match_id AND f.market = j.market
        AND CASE
            WHEN (f.kind = 'live') = is_to_come THEN $load_id::INTEGER IS NULL AND abs(f.p_home - j.p_home) + abs(f.p_away - j.p_away)
                + abs(coalesce(f.home_xg + f.away_xg, 0) - coalesce(j.home_xg + j.away_xg, 0)) < 1e-9
            ELSE f.kind = 'live'
        END
)
RETURNING kind
