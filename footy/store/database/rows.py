"""Moving rows in and out of tables in bulk."""

import datetime as dt
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import pandas as pd
from duckdb import DuckDBPyConnection as Connection

EditionKey = tuple[str, str]  # competition, season
WorkKey = tuple[str, str, str]  # those, and a model or another kind of work

IN_SCOPE = "(competition, season) IN (SELECT (competition, season) FROM scope)"


@contextmanager
def registered(connection: Connection, name: str, frame: pd.DataFrame) -> Iterator[None]:
    connection.register(name, frame)
    yield
    connection.unregister(name)


def set_scope(connection: Connection, editions: Iterable[EditionKey]) -> None:
    """Fills the temporary table behind IN_SCOPE."""
    connection.execute("CREATE OR REPLACE TEMP TABLE scope (competition VARCHAR, season VARCHAR)")
    insert(connection, "scope", ("competition", "season"), list(editions))


def insert(connection: Connection, table: str, columns: Sequence[str], rows: Sequence[Sequence[Any]]) -> None:
    insert_frame(connection, table, pd.DataFrame(rows, columns=list(columns), dtype=object))


def insert_records(connection: Connection, table: str, records: Sequence[Any]) -> None:
    """Named tuples of one type, whose fields are columns of the table."""
    if records:
        insert(connection, table, records[0]._fields, records)


def insert_frame(connection: Connection, table: str, frame: pd.DataFrame) -> None:
    if len(frame):
        with registered(connection, "new_rows", frame):
            connection.execute(f"INSERT INTO {table} BY NAME SELECT * FROM new_rows")


def insert_frames(connection: Connection, table: str, frames: Sequence[pd.DataFrame]) -> None:
    if frames:
        insert_frame(connection, table, pd.concat(frames))


def delete_keys(
    connection: Connection, table: str, columns: Sequence[str], keys: Iterable[Sequence[str]]
) -> None:
    connection.execute(
        f"DELETE FROM {table} WHERE [{', '.join(columns)}] IN (SELECT unnest($1::VARCHAR[][]))",
        [list(map(list, keys))],
    )


def delete_in_scope(connection: Connection, *tables: str) -> None:
    for table in tables:
        connection.execute(f"DELETE FROM internal.{table} WHERE {IN_SCOPE}")


def replace_in_scope(
    connection: Connection, table: str, columns: Sequence[str], rows: Sequence[Sequence[Any]]
) -> None:
    """Leaves the table alone if it has just these rows, since any change rewrites whole blocks of it."""
    listed = ", ".join(f'"{name}"' for name in columns)
    held = connection.execute(f"SELECT {listed} FROM internal.{table} WHERE {IN_SCOPE}").fetchall()
    if len(held) != len(rows) or sorted(map(repr, held)) != sorted(map(repr, rows)):
        delete_in_scope(connection, table)
        insert(connection, f"internal.{table}", columns, rows)


def remove_changed(
    connection: Connection, table: str, columns: Sequence[str], rows: Sequence[tuple[Any, ...]]
) -> list[tuple[Any, ...]]:
    """Removes the rows in scope that are not among these, by the id in their first column. Returns the new.

    So a goal rewrites one match, however many the edition has. A short row stands for one ending in nulls.
    """
    listed = ", ".join(f'"{name}"' for name in columns)
    held = set(connection.execute(f"SELECT {listed} FROM internal.{table} WHERE {IN_SCOPE}").fetchall())
    if not held:
        return list(rows)
    padded = {row + (None,) * (len(columns) - len(row)): row for row in rows}
    if gone := [row[0] for row in held - padded.keys()]:
        with registered(connection, "gone", pd.DataFrame({"id": gone})):
            connection.execute(
                f"DELETE FROM internal.{table} WHERE {IN_SCOPE} AND {columns[0]} IN (FROM gone)"
            )
    return [row for whole, row in padded.items() if whole not in held]


def stored_time(moment: dt.datetime) -> dt.datetime:
    """The store keeps UTC without a zone, which every client reads the same way."""
    return moment.astimezone(dt.UTC).replace(tzinfo=None)


def loaded_time(stored: dt.datetime) -> dt.datetime:
    return stored.replace(tzinfo=dt.UTC)
