-- The inputs that each derived thing was last made from, so that only stale work is redone.
CREATE TABLE internal.work_done (
    competition VARCHAR NOT NULL,
    season VARCHAR NOT NULL,
    work VARCHAR NOT NULL, -- "standings", "scores", or a model's name
    inputs VARCHAR NOT NULL,
    covered_until DATE, -- a model has forecast the matches up to this day
    problem VARCHAR, -- why the work could not be done, or only in part
    failed BOOLEAN NOT NULL -- the problem is a fault, and not just something that the data lacks
);

CREATE TABLE internal.standings (
    competition VARCHAR NOT NULL,
    season VARCHAR NOT NULL,
    "group" VARCHAR NOT NULL,
    position INTEGER NOT NULL,
    team VARCHAR NOT NULL,
    played INTEGER NOT NULL,
    won INTEGER NOT NULL,
    drawn INTEGER NOT NULL,
    lost INTEGER NOT NULL,
    goals_for INTEGER NOT NULL,
    goals_against INTEGER NOT NULL,
    points INTEGER NOT NULL,
    adjustment INTEGER NOT NULL
);

-- The record: rows are added to these four tables, and never changed or removed.

CREATE TABLE internal.forecasts (
    forecast_id INTEGER NOT NULL,
    competition VARCHAR NOT NULL,
    season VARCHAR NOT NULL,
    model VARCHAR NOT NULL,
    as_of DATE NOT NULL,
    made_at TIMESTAMP NOT NULL,
    kind VARCHAR NOT NULL, -- "live" or "replay"
    played INTEGER NOT NULL,
    runs INTEGER NOT NULL,
    note VARCHAR NOT NULL
);

CREATE TABLE internal.team_forecasts (
    forecast_id INTEGER NOT NULL,
    team VARCHAR NOT NULL,
    strength DOUBLE NOT NULL,
    strength_sd DOUBLE,
    expected_points DOUBLE,
    points_p10 INTEGER,
    points_p90 INTEGER
);

CREATE TABLE internal.outcome_forecasts (
    forecast_id INTEGER NOT NULL,
    team VARCHAR NOT NULL,
    outcome VARCHAR NOT NULL,
    probability DOUBLE NOT NULL,
    settled BOOLEAN NOT NULL
);

CREATE TABLE internal.match_forecasts (
    revision INTEGER NOT NULL, -- orders forecasts that were made at one time
    competition VARCHAR NOT NULL,
    season VARCHAR NOT NULL,
    match_id BIGINT NOT NULL,
    home VARCHAR NOT NULL,
    away VARCHAR NOT NULL,
    model VARCHAR NOT NULL,
    market VARCHAR NOT NULL,
    made_at TIMESTAMP NOT NULL,
    kind VARCHAR NOT NULL,
    p_home DOUBLE NOT NULL,
    p_draw DOUBLE NOT NULL,
    p_away DOUBLE NOT NULL,
    home_xg DOUBLE,
    away_xg DOUBLE
);

-- Kept for each model's latest forecast only.

CREATE TABLE internal.position_forecasts (
    competition VARCHAR NOT NULL,
    season VARCHAR NOT NULL,
    model VARCHAR NOT NULL,
    team VARCHAR NOT NULL,
    position INTEGER NOT NULL,
    probability DOUBLE NOT NULL
);

CREATE TABLE internal.latest_projections (
    competition VARCHAR NOT NULL,
    season VARCHAR NOT NULL,
    model VARCHAR NOT NULL,
    version VARCHAR NOT NULL,
    projection VARCHAR NOT NULL -- JSON, which only the same version of footy reads
);

CREATE TABLE internal.scores (
    competition VARCHAR NOT NULL,
    season VARCHAR NOT NULL,
    match_id BIGINT NOT NULL,
    model VARCHAR NOT NULL,
    market VARCHAR NOT NULL,
    made_at TIMESTAMP NOT NULL,
    kind VARCHAR NOT NULL,
    p_home DOUBLE NOT NULL,
    p_draw DOUBLE NOT NULL,
    p_away DOUBLE NOT NULL,
    outcome VARCHAR NOT NULL,
    log_loss DOUBLE NOT NULL,
    market_p_home DOUBLE,
    market_p_draw DOUBLE,
    market_p_away DOUBLE,
    market_log_loss DOUBLE
);
