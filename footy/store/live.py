"""Scores of matches in play."""

import datetime as dt

from duckdb import DuckDBPyConnection as Connection

from footy.records import Score
from footy.store.rows import stored_time

# After this, a match that is still marked live has only lost its source.
_LONGEST_MATCH = dt.timedelta(hours=4)


def live_scores(connection: Connection, now: dt.datetime) -> dict[int, Score]:
    rows = connection.execute(
        "SELECT match_id, home_goals, away_goals FROM internal.matches "
        "WHERE status = 'live' AND home_goals IS NOT NULL AND kickoff > ?",
        [stored_time(now - _LONGEST_MATCH)],
    )
    return {match_id: (home, away) for match_id, home, away in rows.fetchall()}
