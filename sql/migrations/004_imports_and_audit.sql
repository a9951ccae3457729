-- An import is now kept whole and apart from what footy fetched, so that it can be undone.
CREATE TABLE internal.imports (
    import_id INTEGER NOT NULL,
    load_id INTEGER NOT NULL,
    imported_at TIMESTAMP, -- null, like the next two, where format 3 did not record it
    origin VARCHAR,
    digest VARCHAR, -- of the file and its options
    undone BOOLEAN NOT NULL -- the row stays, so that its id is never used again
);

CREATE TABLE internal.import_changes (
    load_id INTEGER NOT NULL,
    competition VARCHAR NOT NULL,
    season VARCHAR NOT NULL,
    matches_added INTEGER,
    matches_changed INTEGER,
    prices_added INTEGER
);

-- Format 3 kept only the last load to touch a listing. Its prices show the first, and so do later listings,
-- since ids rise with loads.
CREATE TEMP TABLE dated_listings AS
SELECT l.*, min(least(l.load_id, p.load_id)) OVER (ORDER BY listing_id DESC) AS first_load
FROM internal.listings AS l
LEFT JOIN (SELECT listing_id, min(load_id) AS load_id FROM internal.prices GROUP BY ALL) AS p USING (listing_id);

-- Nor did it say which loads were imports. They are those of which footy never fetched the source or the file.
CREATE TEMP TABLE imported_loads AS
WITH loads AS (
    SELECT unnest([first_load, load_id]) AS load_id, feed, competition, season FROM dated_listings
    UNION SELECT p.load_id, feed, competition, season
        FROM internal.prices AS p JOIN internal.listings USING (listing_id)
    UNION SELECT load_id, feed, competition, season FROM internal.outrights
    UNION SELECT load_id, feed, competition, season FROM internal.listed_entrants
),
site_codes AS (
    SELECT split_part(pair, '/', 1) AS competition, split_part(pair, '/', 2) AS code
    FROM (
        SELECT unnest(string_split(
            'allsvenskan/SWE argentine-primera/ARG austrian-bundesliga/AUT belgian-pro-league/B1 brasileirao/BRA '
            || 'bundesliga-2/D2 bundesliga/D1 chinese-super-league/CHN danish-superliga/DNK ekstraklasa/POL '
            || 'eliteserien/NOR english-championship/E1 english-league-one/E2 english-league-two/E3 '
            || 'english-national-league/EC eredivisie/N1 greek-super-league/G1 j-league/JPN la-liga/SP1 '
            || 'league-of-ireland/IRL liga-mx/MEX ligue-1/F1 ligue-2/F2 mls/USA premier-league/E0 primeira-liga/P1 '
            || 'romanian-liga-1/ROU russian-premier-league/RUS scottish-championship/SC1 scottish-league-one/SC2 '
            || 'scottish-league-two/SC3 scottish-premiership/SC0 segunda-division/SP2 serie-a/I1 serie-b/I2 '
            || 'super-lig/T1 swiss-super-league/SWZ veikkausliiga/FIN', ' ')) AS pair
    )
)
SELECT DISTINCT load_id, feed, competition, season
FROM loads
WHERE load_id IN (
    SELECT load_id
    FROM loads LEFT JOIN site_codes USING (competition)
    WHERE NOT EXISTS (
        FROM internal.fetches AS f
        WHERE f.fetched_at IS NOT NULL AND CASE feed
            -- Of a fetched list of fixtures, footy took only the leagues whose results it fetched too.
            WHEN 'football-data-fixtures' THEN f.key LIKE '%/' || coalesce(code, '%') || '.csv'
            WHEN 'football-data' THEN f.key LIKE 'new/' || coalesce(code, '%') || '.csv'
                OR f.key LIKE 'mmz4281/' || season[3:4] || season[6:7] || '/' || coalesce(code, '%') || '.csv'
            ELSE f.source = replace(feed, '-', '_')
        END
    )
);

INSERT INTO internal.imports
SELECT row_number() OVER (ORDER BY load_id), load_id, NULL, NULL, NULL, false FROM imported_loads GROUP BY load_id;

INSERT INTO internal.import_changes BY NAME SELECT DISTINCT * EXCLUDE feed FROM imported_loads;

-- An imported listing belongs to the import that brought it. Where a later one must have changed it, that one
-- gets the result, and the first keeps the fixture.
CREATE OR REPLACE TABLE internal.listings AS
WITH marked AS (
    SELECT *, load_id IN (SELECT load_id FROM imported_loads) AND first_load IN (SELECT load_id FROM imported_loads)
        AS imported
    FROM dated_listings
),
owned AS (
    SELECT
        *,
        imported AND status = 'finished' AND load_id > max(first_load) OVER (
            PARTITION BY feed, competition, season, least(home, away), greatest(home, away)
        ) AND (
            -- A score that was edited in a season file was also kept as the user's, so the return match is spared.
            feed <> 'football-data' OR (competition, home, away, date) IN (
                SELECT (competition, home, away, date) FROM dated_listings WHERE feed = 'user'
            )
        ) AS rewritten
    FROM marked
),
split AS (
    SELECT * REPLACE (CASE WHEN imported THEN first_load ELSE load_id END AS load_id) FROM owned WHERE NOT rewritten
    UNION ALL BY NAME
    SELECT
        listing_id, first_load AS load_id, feed, since, match_id, swapped, competition, season, home, away, date,
        kickoff, 'scheduled' AS status, stage, "group", venue, first_load, imported
    FROM owned WHERE rewritten
    UNION ALL BY NAME
    SELECT * REPLACE (listing_id + (SELECT max(listing_id) FROM owned) AS listing_id) FROM owned WHERE rewritten
)
SELECT
    -- A result kept the day on which its fixture was typed, and would pass for a guess.
    * EXCLUDE (first_load, rewritten)
        REPLACE (CASE WHEN feed = 'user' AND status = 'finished' AND since < date THEN date ELSE since END AS since),
    CASE WHEN imported THEN load_id ELSE first_load END AS result_load, -- the load that gave its present score
    match_id AS first_match_id, -- which its match takes back after being held back or joined to another
    false AS superseded, -- a later copy from its feed lists the same match
    false AS withdrawn, -- its feed has struck out one of its teams
    false AS awarded,
    NULL::BOOLEAN AS neutral,
    false AS zone_assumed
FROM split
ORDER BY listing_id;

CREATE OR REPLACE TABLE internal.prices AS
SELECT
    *,
    taken_at IS NOT NULL AS timed, -- its source gave the time
    false AS repeats -- another copy or feed gave it first
FROM internal.prices;

CREATE OR REPLACE TABLE internal.set_aside AS
SELECT *, (
    SELECT max(load_id) FROM imported_loads AS i
    WHERE a.origin NOT LIKE 'http%' AND i.feed = a.feed
        AND i.competition = coalesce(a.competition, i.competition) AND i.season = coalesce(a.season, i.season)
) AS load_id -- of an import; null for a fetched file
FROM internal.set_aside AS a;

ALTER TABLE internal.matches ADD COLUMN awarded BOOLEAN DEFAULT false;
ALTER TABLE internal.entrants ADD COLUMN group_inferred BOOLEAN DEFAULT false;

-- With no digest of its rules, each edition is reconciled again by the next cycle or import.
CREATE OR REPLACE TABLE internal.editions AS
SELECT
    * REPLACE ('' AS rules),
    NULL::DATE[] AS calendar -- once its table is complete: when each twentieth of the matches had been played
FROM internal.editions;

CREATE TABLE internal.held_back (
    competition VARCHAR NOT NULL,
    season VARCHAR NOT NULL,
    date DATE,
    home VARCHAR NOT NULL,
    away VARCHAR NOT NULL,
    home_goals INTEGER,
    away_goals INTEGER,
    feed VARCHAR NOT NULL,
    cause VARCHAR NOT NULL, -- name, format or withdrawn
    reason VARCHAR NOT NULL
);

CREATE TABLE internal.findings (
    competition VARCHAR NOT NULL,
    season VARCHAR NOT NULL,
    kind VARCHAR NOT NULL,
    text VARCHAR NOT NULL,
    is_fault BOOLEAN NOT NULL,
    withholds VARCHAR
);

CREATE OR REPLACE TABLE internal.consensus AS
SELECT
    *,
    feed <> 'polymarket' OR taken_at < coalesce(
        min(taken_at) FILTER (feed <> 'polymarket') OVER (PARTITION BY match_id, market), 'infinity'
    ) AS counts -- as the market's price at its time
FROM internal.consensus;

-- The first and the last consensus of each match, in rows, so that a new market needs no migration.
CREATE OR REPLACE TABLE internal.benchmarks AS
WITH ends AS (
    (
        SELECT DISTINCT ON (match_id, market) *, 'last' AS phase FROM internal.consensus
        ORDER BY (feed <> 'polymarket', closing, taken_at, feed = 'user', weight, load_id, line) DESC
    )
    UNION ALL
    (
        SELECT DISTINCT ON (match_id, market) *, 'early' FROM internal.consensus WHERE NOT closing
        ORDER BY (feed = 'polymarket', feed <> 'football-data', taken_at, -weight, -load_id, line)
    )
)
SELECT
    e.competition, e.season, match_id, market, phase, line, taken_at,
    closing OR coalesce(taken_at >= m.kickoff - INTERVAL 1 HOUR, false) AS closing,
    price_1, price_x, price_2
FROM ends AS e JOIN internal.matches AS m USING (match_id)
ORDER BY e.competition, e.season;

CREATE OR REPLACE TABLE internal.scores AS
SELECT s.*, CASE b.closing WHEN true THEN 'closing' WHEN false THEN 'earlier' END AS benchmark
FROM internal.scores AS s
LEFT JOIN internal.benchmarks AS b ON (b.match_id, b.market, b.phase) = (s.match_id, s.market, 'last');

ALTER TABLE internal.match_forecasts ADD COLUMN match_date DATE; -- as it was listed when the forecast was made
ALTER TABLE internal.work_done ADD COLUMN failures INTEGER DEFAULT 0; -- in a row
ALTER TABLE internal.work_done ADD COLUMN done_at TIMESTAMP;

DROP TABLE dated_listings;
DROP TABLE imported_loads;
