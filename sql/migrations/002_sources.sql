-- What footy has asked of its sources, so that their limits hold across restarts. Times are UTC.

CREATE TABLE internal.fetches (
    source VARCHAR NOT NULL,
    key VARCHAR NOT NULL,
    asked_at TIMESTAMP, -- the last request that reached the server
    outcome VARCHAR, -- of that request: ok, absent, busy or failed
    fetched_at TIMESTAMP, -- the last one that gave data
    failures INTEGER NOT NULL,
    failing_since TIMESTAMP,
    error VARCHAR,
    etag VARCHAR,
    last_modified VARCHAR,
    scope VARCHAR NOT NULL -- the part of the document that was taken in
);

CREATE TABLE internal.sources (
    source VARCHAR NOT NULL,
    last_attempt TIMESTAMP,
    last_success TIMESTAMP,
    failures INTEGER NOT NULL,
    error VARCHAR,
    paused_until TIMESTAMP,
    pause_was_asked BOOLEAN NOT NULL,
    credit_month VARCHAR NOT NULL,
    credits_used INTEGER NOT NULL
);

CREATE TABLE internal.source_runs (
    source VARCHAR NOT NULL,
    run INTEGER NOT NULL,
    started_at TIMESTAMP NOT NULL,
    requests INTEGER NOT NULL,
    changed BOOLEAN NOT NULL,
    error VARCHAR,
    note VARCHAR
);
