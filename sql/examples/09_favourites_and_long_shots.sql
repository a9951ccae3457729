-- Are long shots overpriced? The return on a unit stake at the closing odds, by price.
WITH bets AS (
    SELECT
        unnest([closing_home_odds, closing_draw_odds, closing_away_odds]) AS odds,
        unnest([home_goals > away_goals, home_goals = away_goals, home_goals < away_goals]) AS won
    FROM matches
    JOIN benchmark_odds USING (match_id)
    WHERE status = 'finished'
)
SELECT
    CASE WHEN odds < 1.5 THEN 1 WHEN odds < 2 THEN 1.5 WHEN odds < 3 THEN 2 WHEN odds < 5 THEN 3
        WHEN odds < 10 THEN 5 ELSE 10 END AS odds_from,
    count(*) AS bets,
    round(100 * avg(CASE WHEN won THEN odds - 1 ELSE -1 END), 1) AS return_percent
FROM bets
GROUP BY ALL
ORDER BY odds_from;
