"""What each derived thing was last made from, so that a cycle redoes only what is stale."""

import datetime as dt
import hashlib
from collections.abc import Sequence
from typing import NamedTuple

from duckdb import DuckDBPyConnection as Connection

from footy import __version__
from footy.store.database import schema
from footy.store.database.rows import WorkKey, delete_keys, insert_records


class Work(NamedTuple):
    competition: str
    season: str
    work: str
    inputs: str
    covered_until: dt.date | None = None
    problem: str | None = None
    failed: bool = False
    failures: int = 0  # in a row
    done_at: dt.datetime | None = None  # as the store keeps times

    @property
    def key(self) -> WorkKey:
        return self.competition, self.season, self.work


WorkDone = dict[WorkKey, Work]


def digest(*inputs: object) -> str:
    return hashlib.sha256(repr((__version__, inputs)).encode()).hexdigest()[:24]


def work_done(connection: Connection) -> WorkDone:
    rows = (
        Work(*row)
        for row in connection.execute(f"SELECT {', '.join(Work._fields)} FROM internal.work_done").fetchall()
    )
    return {row.key: row for row in rows}


def is_done(job: Work, done: WorkDone) -> bool:
    return job.key in done and done[job.key].inputs == job.inputs


def record(connection: Connection, finished: Sequence[Work]) -> None:
    """Notes the work as done, and the store as changed."""
    forget(connection, [job.key for job in finished])
    insert_records(connection, "internal.work_done", finished)


def forget(connection: Connection, keys: Sequence[WorkKey]) -> None:
    """Notes the work as not done, and the store as changed."""
    delete_keys(connection, "internal.work_done", ("competition", "season", "work"), keys)
    schema.mark_changed(connection)
