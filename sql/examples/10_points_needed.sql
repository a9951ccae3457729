-- How many points has each place in the Premier League taken, over its finished seasons?
WITH finished AS (
    FROM standings
    WHERE competition = 'premier-league'
    QUALIFY min(played) OVER (PARTITION BY season) = 38
)
SELECT position, count(*) AS seasons, min(points) AS fewest, median(points) AS usual, max(points) AS most
FROM finished
GROUP BY position
ORDER BY position;
