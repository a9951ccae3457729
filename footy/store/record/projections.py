"""Storing forecasts of whole editions: the headline figures of each, and all of the latest."""

import datetime as dt
from collections.abc import Collection, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
import pandas as pd
from duckdb import DuckDBPyConnection as Connection
from pydantic import TypeAdapter

from footy import __version__
from footy.simulation.results.projection import Projection
from footy.store.database.rows import (
    EditionKey,
    WorkKey,
    delete_keys,
    insert,
    insert_frame,
    insert_frames,
    stored_time,
)

_KEY = ("competition", "season", "model")


class Projections(NamedTuple):
    """One model's new forecasts of an edition. The latest is live, unless the clock has been set back."""

    edition: EditionKey
    replays: Sequence[Projection]
    latest: Projection
    backdated: bool


def add_projections(connection: Connection, made: Sequence[Projections], now: dt.datetime) -> None:
    """All are written together, since each statement costs more than its rows."""
    if not made:
        return
    [(first_id,)] = connection.execute(
        "SELECT coalesce(max(forecast_id), 0) + 1 FROM internal.forecasts"
    ).fetchall()
    heads, teams, outcomes = [], [], []
    each = ((one, projection) for one in made for projection in (*one.replays, one.latest))
    for forecast_id, (one, projection) in enumerate(each, first_id):
        simulation, is_live = projection.simulation, projection is one.latest and not one.backdated
        heads.append(
            dict(zip(_KEY, (*one.edition, projection.model), strict=True))
            | {"forecast_id": forecast_id, "as_of": projection.as_of, "made_at": stored_time(now)}
            | {"kind": "live" if is_live else "replay", "played": projection.played}
            | {"runs": simulation.runs if simulation else 0, "note": projection.outlook.note}
        )
        teams.append(projection.team_frame().assign(forecast_id=forecast_id))
        if simulation:
            outcomes.append(projection.outcome_frame().assign(forecast_id=forecast_id))
    insert_frame(connection, "internal.forecasts", pd.DataFrame(heads))
    insert_frames(connection, "internal.team_forecasts", teams)
    insert_frames(connection, "internal.outcome_forecasts", outcomes)
    _replace_latest(connection, {(*one.edition, one.latest.model): one.latest for one in made})


def withdraw_latest(connection: Connection, keys: Collection[WorkKey]) -> None:
    """These models' forecasts stay on record, but none stands as the latest."""
    for table in ("latest_projections", "position_forecasts", "stakes") if keys else ():
        delete_keys(connection, f"internal.{table}", _KEY, keys)


def latest_projection(connection: Connection, edition: EditionKey, model: str) -> Projection | None:
    """None if the cycle has made none, or made it in another version of footy."""
    query = """
        SELECT projection FROM internal.latest_projections
        WHERE competition = ? AND season = ? AND model = ? AND version = ?
    """
    row = connection.execute(query, [*edition, model, __version__]).fetchone()
    return _as_json().validate_json(row[0]) if row else None


def _replace_latest(connection: Connection, latest: dict[WorkKey, Projection]) -> None:
    withdraw_latest(connection, latest)
    texts = [(*key, __version__, _as_json().dump_json(one).decode()) for key, one in latest.items()]
    insert(connection, "internal.latest_projections", (*_KEY, "version", "projection"), texts)
    positions, stakes = [], []
    for key, projection in latest.items():
        if simulation := projection.simulation:
            named, (teams, places) = dict(zip(_KEY, key, strict=True)), np.indices(simulation.positions.shape)
            rows = {"team": np.array(projection.teams)[teams.ravel()], "position": places.ravel() + 1}
            positions.append(pd.DataFrame(named | rows | {"probability": simulation.positions.ravel()}))
            if len(simulation.stakes):
                stakes.append(simulation.stakes.assign(**named))
    insert_frames(connection, "internal.position_forecasts", positions)
    insert_frames(connection, "internal.stakes", stakes)


@cache
def _as_json() -> TypeAdapter[Projection]:
    return TypeAdapter(Projection)
