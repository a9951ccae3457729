"""The record of match forecasts, from which only an import that is undone removes any."""

import datetime as dt
from collections import defaultdict

import pandas as pd
from duckdb import DuckDBPyConnection as Connection

from footy.core.records import USER
from footy.store.database.rows import IN_SCOPE, EditionKey, WorkKey, registered, stored_time
from footy.store.database.schema import statement


def backdated_editions(connection: Connection, now: dt.datetime) -> set[EditionKey]:
    """Those in which the clock stands before a source's result or a live match forecast."""
    query = """
        SELECT competition, season FROM internal.match_forecasts WHERE kind = 'live' AND made_at > $1
        UNION SELECT competition, season FROM internal.matches
        WHERE status = 'finished' AND day_start > $1 AND feed <> $2
    """
    return set(connection.execute(query, [stored_time(now), USER]).fetchall())


def add_match_forecasts(
    connection: Connection, forecasts: pd.DataFrame, now: dt.datetime, load_id: int | None = None
) -> list[str]:
    """Records each forecast that differs from the one that stands. Returns their kinds, by the clock.

    Beside `MATCH_FORECAST_COLUMNS`, each has its `model` and whether its edition is `backdated`.
    """
    with registered(connection, "offered", forecasts):
        values = {"now": stored_time(now), "load_id": load_id}
        return [kind for (kind,) in connection.execute(statement("add_match_forecasts"), values).fetchall()]


def standing_forecasts(connection: Connection, edition: EditionKey) -> pd.DataFrame:
    """Each model's forecast that counts, for every match and market."""
    query = "FROM internal.standing_forecasts WHERE competition = ? AND season = ?"
    return connection.execute(query, edition).df()


def standing_forecasts_in_scope(connection: Connection) -> pd.DataFrame:
    return connection.execute(f"FROM internal.standing_forecasts WHERE {IN_SCOPE}").df()


def matches_forecast_in_scope(connection: Connection) -> defaultdict[WorkKey, list[int]]:
    """The ids of those with a forecast that counts, by competition, season and model."""
    query = f"""
        SELECT (competition, season, model), list(match_id) FROM internal.standing_forecasts
        WHERE {IN_SCOPE} GROUP BY ALL
    """
    return defaultdict(list, connection.execute(query).fetchall())


def recorded_models(connection: Connection, edition: EditionKey) -> list[str]:
    query = "SELECT DISTINCT model FROM internal.match_forecasts WHERE competition = ? AND season = ?"
    return sorted(model for (model,) in connection.execute(query, edition).fetchall())


def imported_models(connection: Connection) -> set[str]:
    query = "SELECT DISTINCT model FROM internal.match_forecasts WHERE load_id IS NOT NULL"
    return {model for (model,) in connection.execute(query).fetchall()}


def forecast_revisions(connection: Connection) -> dict[EditionKey, int]:
    query = "SELECT competition, season, max(revision) FROM internal.match_forecasts GROUP BY ALL"
    return {(slug, season): revision for slug, season, revision in connection.execute(query).fetchall()}


def last_played(
    connection: Connection, edition: EditionKey, model: str, first: dt.date, today: dt.date
) -> int | None:
    """How many matches had been played at the model's latest forecast from `first` up to today."""
    query = """
        SELECT max(played) FROM internal.forecasts
        WHERE competition = ? AND season = ? AND model = ? AND as_of BETWEEN ? AND ?
    """
    return connection.execute(query, [*edition, model, first, today]).fetchall()[0][0]


def next_match_days(connection: Connection, edition: EditionKey, today: dt.date) -> list[dt.date]:
    rows = connection.execute(
        """
        SELECT DISTINCT date FROM internal.matches
        WHERE competition = ? AND season = ? AND status = 'scheduled' AND date >= ? ORDER BY date
        """,
        [*edition, today],
    )
    return [day for (day,) in rows.fetchall()]
