-- Which bookmaker takes the smallest cut at the close?
SELECT
    bookmaker,
    count(*) AS matches,
    round(100 * avg(1 / home_odds + 1 / draw_odds + 1 / away_odds - 1), 2) AS margin_percent
FROM odds
WHERE market = '1x2' AND closing AND bookmaker NOT LIKE 'Market %'
GROUP BY ALL
ORDER BY margin_percent;
