"""Forecasts that a user imports: finding their matches, adding them to the record, and taking them back."""

import datetime as dt
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

import pandas as pd
from duckdb import DuckDBPyConnection as Connection

from footy.core.outlook import MATCH_FORECAST_COLUMNS
from footy.core.records import USER
from footy.errors import InputError
from footy.store.database import schema
from footy.store.database.rows import EditionKey, insert, stored_time
from footy.store.reconcile.teams import Spellings
from footy.store.record import work
from footy.store.record.forecasts import add_match_forecasts, backdated_editions
from footy.teams import name_key, suggestions

if TYPE_CHECKING:
    from footy.sources.files.forecasts import StatedForecast

# A match may have been moved within its weekend. Sides the other way round allow only for a time zone.
_DAYS_OFF, _DAYS_OFF_IF_SWAPPED = 3, 1


class _Match(NamedTuple):
    competition: str
    season: str
    match_id: int
    date: dt.date


@dataclass
class ImportedForecasts:
    """What one file came to."""

    import_id: int | None = None  # None if it added nothing
    editions: list[EditionKey] = field(default_factory=list)
    live: int = 0
    late: int = 0  # recorded after kick-off
    outranked: int = 0  # after kick-off, where the model has a live forecast
    backdated: int = 0  # of matches to come, by a clock that has been set back
    set_aside: list[tuple[str, str]] = field(default_factory=list)  # each row, and why


def imported_forecasts(connection: Connection, competition: str, seasons: Sequence[str]) -> pd.DataFrame:
    """Those that count, with their `model` and `kind`."""
    query = """
        FROM internal.standing_forecasts WHERE competition = ? AND list_contains(?, season)
            AND model IN (SELECT model FROM internal.match_forecasts WHERE load_id IS NOT NULL)
        ORDER BY model, match_id
    """
    return connection.execute(query, [competition, list(seasons)]).df()


def add_imported(
    connection: Connection,
    model: str,
    stated: Sequence["StatedForecast"],
    origin: str,
    among: tuple[str | None, str | None],
    now: dt.datetime,
) -> ImportedForecasts:
    """`among` is the competition and the season to look in, where the user named them."""
    own = "SELECT 1 FROM internal.match_forecasts WHERE model = ? AND load_id IS NULL LIMIT 1"
    if connection.execute(own, [model]).fetchall():
        raise InputError(f"{model!r} names a model that footy has run. Call these forecasts something else.")
    outcome = ImportedForecasts()
    offered = _offered(connection, stated, among, outcome.set_aside)
    by_edition = dict(list(offered.groupby(["competition", "season"])))
    outcome.editions = list(by_edition)
    digest = work.digest(model, offered.to_numpy().tolist())
    if digest == _last_digest(connection, model):
        return outcome
    [(load_id,)] = connection.execute(
        "UPDATE internal.state SET loads = loads + 1 RETURNING loads"
    ).fetchall()
    changes, behind = [], backdated_editions(connection, now)
    for edition, rows in by_edition.items():
        backdated = edition in behind
        forecasts = rows[MATCH_FORECAST_COLUMNS].assign(model=model, backdated=backdated)
        kinds = add_match_forecasts(connection, forecasts, now, load_id)
        outcome.live += kinds.count("live")
        outcome.late += kinds.count("replay")
        outcome.backdated += (len(rows) - len(kinds)) * backdated
        outcome.outranked += (len(rows) - len(kinds)) * (not backdated)
        changes.append((load_id, *edition, 0, 0, 0, 0, len(kinds), model))
    if outcome.live or outcome.late:
        outcome.import_id = _record_import(connection, load_id, now, origin, digest)
        counts = ("matches_added", "matches_changed", "prices_added", "teams_added", "forecasts_added")
        insert(
            connection,
            "internal.import_changes",
            ("load_id", "competition", "season", *counts, "model"),
            changes,
        )
        aside = [(USER, origin, load_id, *row) for row in outcome.set_aside]
        insert(connection, "internal.set_aside", ("feed", "origin", "load_id", "item", "reason"), aside)
        schema.mark_changed(connection)
    return outcome


def remove_imported(connection: Connection, import_id: int, now: dt.datetime) -> int:
    """Takes out an import's forecasts, but for live ones whose match has begun. Returns how many those are.

    If they could go, a record could be improved by undoing its bad weeks.
    """
    query = "SELECT load_id FROM internal.imports WHERE import_id::VARCHAR = ? AND NOT undone"
    load = connection.execute(query, [str(import_id)]).fetchone()
    if not load:
        return 0
    connection.execute(
        schema.statement("remove_imported_forecasts"), {"load_id": load[0], "now": stored_time(now)}
    )
    query = "SELECT competition, season, 'scores' FROM internal.import_changes WHERE load_id = ?"
    work.forget(connection, connection.execute(query, load).fetchall())
    connection.execute(
        "DELETE FROM internal.scores WHERE (match_id, model) NOT IN "
        "(SELECT (match_id, model) FROM internal.match_forecasts)"
    )
    return len(connection.execute("FROM internal.match_forecasts WHERE load_id = ?", load).fetchall())


def _last_digest(connection: Connection, model: str) -> str | None:
    query = (
        "SELECT arg_max(digest, load_id) FROM internal.imports JOIN internal.import_changes USING (load_id)"
    )
    return connection.execute(f"{query} WHERE model = ?", [model]).fetchall()[0][0]


def _record_import(connection: Connection, load_id: int, now: dt.datetime, origin: str, digest: str) -> int:
    query = """
        INSERT INTO internal.imports (import_id, load_id, imported_at, origin, digest, undone)
        SELECT coalesce(max(import_id), 0) + 1, ?, ?, ?, ?, false FROM internal.imports RETURNING import_id
    """
    return connection.execute(query, [load_id, stored_time(now), origin, digest]).fetchall()[0][0]


def _offered(
    connection: Connection,
    stated: Sequence["StatedForecast"],
    among: tuple[str | None, str | None],
    set_aside: list[tuple[str, str]],
) -> pd.DataFrame:
    """Each forecast that has a match, facing it. The others are added to `set_aside`."""
    finder = _MatchFinder(connection, stated, among)
    rows: dict[_Match, tuple[StatedForecast, tuple[float, ...]]] = {}
    for one in stated:
        if not (found := finder.find(one)):
            set_aside.append((str(one), finder.why_not(one)))
            continue
        match, is_swapped = found
        figures = (*one.figures[2::-1], *one.figures[:2:-1]) if is_swapped else one.figures
        first, row = rows.setdefault(match, (one, figures))
        if repr(row) != repr(figures):
            raise InputError(f"Lines {first.line} and {one.line} forecast one match differently. Keep one.")
    if not rows:
        raise InputError(f"None of its forecasts is of a match in the store. For {': '.join(set_aside[0])}")
    columns = ["competition", "season", *MATCH_FORECAST_COLUMNS]
    return pd.DataFrame(
        [(*match[:3], "1x2", *figures) for match, (_, figures) in rows.items()], columns=columns
    )


class _MatchFinder:
    """The stored matches of about those days, by what a file calls their sides."""

    def __init__(
        self, connection: Connection, stated: Sequence["StatedForecast"], among: tuple[str | None, str | None]
    ) -> None:
        days, slack = [one.date for one in stated], dt.timedelta(days=_DAYS_OFF)
        rows = connection.execute(
            """
            SELECT pool, home, away, competition, season, match_id, date
            FROM internal.matches JOIN internal.editions USING (competition, season)
            WHERE date BETWEEN $1 AND $2 AND status <> 'cancelled'
                AND competition = coalesce($3, competition) AND season = coalesce($4, season)
            """,
            [min(days) - slack, max(days) + slack, *among],
        ).fetchall()
        self._matches: defaultdict[tuple[str, ...], list[_Match]] = defaultdict(list)
        teams: defaultdict[str, dict[str, str]] = defaultdict(dict)  # by pool, and then by key
        for pool, home, away, *match in rows:
            self._matches[pool, home, away].append(_Match(*match))
        for pool, *sides in self._matches:
            teams[pool] |= {name_key(team): team for team in sides}
        known = sorted({team for by_key in teams.values() for team in by_key.values()})
        self._similar = cache(lambda name: suggestions(name, known))
        self._meant: dict[str, dict[str, str]] = {name: {} for one in stated for name in (one.home, one.away)}
        for pool, by_key in teams.items():
            spellings = Spellings(connection, pool)
            for name, by_pool in self._meant.items():
                if team := by_key.get(name_key(spellings.team(name))) or by_key.get(name_key(name)):
                    by_pool[pool] = team

    def find(self, one: "StatedForecast") -> tuple[_Match, bool] | None:
        """The nearest meeting, and whether the store has its sides the other way round."""
        near = []
        for pool in self._meant[one.home].keys() & self._meant[one.away]:
            home, away = self._meant[one.home][pool], self._meant[one.away][pool]
            for sides, is_swapped in (((home, away), False), ((away, home), True)):
                for match in self._matches.get((pool, *sides), ()):
                    off = abs((match.date - one.date).days)
                    if off <= (_DAYS_OFF_IF_SWAPPED if is_swapped else _DAYS_OFF):
                        near.append((off, is_swapped, match))
        if len(competitions := sorted({match.competition for *_, match in near})) > 1:
            raise InputError(f"The match of {one} is in {' and '.join(competitions)}. Add --competition.")
        return (min(near)[2], min(near)[1]) if near else None

    def why_not(self, one: "StatedForecast") -> str:
        for name in (one.home, one.away):
            if not self._meant[name]:
                similar = " or ".join(self._similar(name))
                advice = f" If it means {similar}, say so with `footy map`." if similar else ""
                return f"no team called {name!r} has a match on about those days.{advice}"
        return f"the store has no such match within {_DAYS_OFF} days of {one.date}."
