-- What the sources said (listings, prices, outrights) is kept as they said it.
-- Everything under "settled" is derived from that, one edition at a time. Times are UTC.

CREATE TABLE internal.following (
    competition VARCHAR NOT NULL,
    since VARCHAR,
    followed BOOLEAN NOT NULL
);

-- A name's one team within a pool. `mapped` rows are the user's; the others fix a spelling when first seen.
CREATE TABLE internal.spellings (
    pool VARCHAR NOT NULL,
    name_key VARCHAR NOT NULL,
    team VARCHAR NOT NULL,
    mapped BOOLEAN NOT NULL
);

CREATE TABLE internal.listings (
    listing_id INTEGER NOT NULL,
    load_id INTEGER NOT NULL,
    feed VARCHAR NOT NULL,
    since DATE, -- the day that its first document spoke from; null after the edition
    match_id BIGINT, -- null while a name is held back
    swapped BOOLEAN NOT NULL, -- its home side is the match's away side
    competition VARCHAR NOT NULL,
    season VARCHAR NOT NULL,
    home VARCHAR NOT NULL,
    away VARCHAR NOT NULL,
    date DATE,
    kickoff TIMESTAMP,
    status VARCHAR NOT NULL,
    stage VARCHAR,
    "group" VARCHAR,
    venue VARCHAR,
    home_goals INTEGER,
    away_goals INTEGER,
    home_goals_et INTEGER,
    away_goals_et INTEGER,
    home_penalties INTEGER,
    away_penalties INTEGER,
    home_shots INTEGER,
    away_shots INTEGER,
    home_shots_on_target INTEGER,
    away_shots_on_target INTEGER,
    home_xg DOUBLE,
    away_xg DOUBLE
);

CREATE TABLE internal.prices (
    listing_id INTEGER NOT NULL,
    load_id INTEGER NOT NULL,
    bookmaker VARCHAR NOT NULL,
    market VARCHAR NOT NULL,
    line DOUBLE,
    closing BOOLEAN NOT NULL,
    taken_at TIMESTAMP, -- null where it follows from the match's own time
    from_eve BOOLEAN NOT NULL, -- or, in a table stage, from the edition's
    price_1 DOUBLE NOT NULL,
    price_x DOUBLE,
    price_2 DOUBLE NOT NULL
);

CREATE TABLE internal.outrights (
    load_id INTEGER NOT NULL,
    feed VARCHAR NOT NULL,
    competition VARCHAR NOT NULL,
    season VARCHAR NOT NULL,
    market VARCHAR NOT NULL,
    bookmaker VARCHAR NOT NULL,
    taken_at TIMESTAMP, -- null for the eve of the edition
    name VARCHAR NOT NULL,
    price DOUBLE NOT NULL
);

CREATE TABLE internal.listed_entrants (
    load_id INTEGER NOT NULL,
    feed VARCHAR NOT NULL,
    competition VARCHAR NOT NULL,
    season VARCHAR NOT NULL,
    name VARCHAR NOT NULL,
    "group" VARCHAR NOT NULL
);

CREATE TABLE internal.set_aside (
    feed VARCHAR NOT NULL,
    origin VARCHAR NOT NULL,
    competition VARCHAR,
    season VARCHAR,
    item VARCHAR NOT NULL,
    reason VARCHAR NOT NULL
);

-- Settled

CREATE TABLE internal.editions (
    competition VARCHAR NOT NULL,
    season VARCHAR NOT NULL,
    name VARCHAR NOT NULL,
    kind VARCHAR NOT NULL,
    pool VARCHAR NOT NULL,
    tier INTEGER NOT NULL,
    eve TIMESTAMP NOT NULL, -- noon on the day before it began
    last_result DATE,
    rules VARCHAR NOT NULL, -- digest of the competition's files when it was settled
    contents UBIGINT -- digest of all that a model can see of it
);

CREATE TABLE internal.names (
    competition VARCHAR NOT NULL,
    season VARCHAR NOT NULL,
    name VARCHAR NOT NULL,
    team VARCHAR, -- null while held back
    suggestions VARCHAR
);

CREATE TABLE internal.entrants (
    competition VARCHAR NOT NULL,
    season VARCHAR NOT NULL,
    team VARCHAR NOT NULL,
    "group" VARCHAR NOT NULL
);

CREATE TABLE internal.matches (
    match_id BIGINT NOT NULL,
    feed VARCHAR NOT NULL,
    ground INTEGER NOT NULL,
    day_start TIMESTAMP, -- local midnight before the match
    competition VARCHAR NOT NULL,
    season VARCHAR NOT NULL,
    home VARCHAR NOT NULL,
    away VARCHAR NOT NULL,
    date DATE,
    kickoff TIMESTAMP,
    status VARCHAR NOT NULL,
    stage VARCHAR NOT NULL,
    "group" VARCHAR,
    venue VARCHAR,
    home_goals INTEGER,
    away_goals INTEGER,
    home_goals_et INTEGER,
    away_goals_et INTEGER,
    home_penalties INTEGER,
    away_penalties INTEGER,
    home_shots INTEGER,
    away_shots INTEGER,
    home_shots_on_target INTEGER,
    away_shots_on_target INTEGER,
    home_xg DOUBLE,
    away_xg DOUBLE
);

-- One feed's view of a market, each time that it moved before kick-off.
CREATE TABLE internal.consensus (
    competition VARCHAR NOT NULL,
    season VARCHAR NOT NULL,
    match_id BIGINT NOT NULL,
    market VARCHAR NOT NULL,
    line DOUBLE,
    feed VARCHAR NOT NULL,
    load_id INTEGER NOT NULL,
    closing BOOLEAN NOT NULL,
    taken_at TIMESTAMP NOT NULL,
    weight INTEGER NOT NULL, -- how many bookmakers stand behind it
    price_1 DOUBLE NOT NULL,
    price_x DOUBLE,
    price_2 DOUBLE NOT NULL
);

-- The first and the last consensus of each match.
CREATE TABLE internal.benchmarks (
    competition VARCHAR NOT NULL,
    season VARCHAR NOT NULL,
    match_id BIGINT NOT NULL,
    close_home DOUBLE,
    close_draw DOUBLE,
    close_away DOUBLE,
    close_over DOUBLE,
    close_under DOUBLE,
    close_handicap DOUBLE,
    close_handicap_home DOUBLE,
    close_handicap_away DOUBLE,
    early_home DOUBLE,
    early_draw DOUBLE,
    early_away DOUBLE,
    early_over DOUBLE,
    early_under DOUBLE,
    early_handicap DOUBLE,
    early_handicap_home DOUBLE,
    early_handicap_away DOUBLE,
    close_qualify_home DOUBLE,
    close_qualify_away DOUBLE
);
