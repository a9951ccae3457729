"""Reading what models may know of an edition."""

import datetime as dt
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from typing import Any

import pandas as pd
from duckdb import DuckDBPyConnection as Connection

from footy.competitions import Competition
from footy.competitions.worlds import world_of
from footy.core.evidence import Adjustment, Cancelled, Coverage, Evidence, HeldMatch, World
from footy.core.seasons import first_year, is_split_year
from footy.core.stages import TABLE_STAGES
from footy.store.database.connections import quoted
from footy.store.database.schema import statement
from footy.store.queries.editions import choose_season
from footy.store.queries.history import read_frame, read_history
from footy.store.queries.world import last_day_needed, load_world

_SEASONS_OF_CALENDARS = 3

_PRICES = """
    SELECT season, match_id, market, taken_at, price_1 AS home, price_x AS draw, price_2 AS away
    FROM internal.consensus
    WHERE {where} AND market IN ('1x2', 'to-qualify') AND counts
    ORDER BY taken_at, closing, weight, load_id, match_id
"""

_CANCELLED = f"""
    SELECT season, home, away, date, CASE WHEN awarded THEN (home_goals, away_goals) END FROM internal.matches
    WHERE {{where}} AND (status = 'cancelled' OR awarded) AND date IS NOT NULL AND stage IN {TABLE_STAGES}
    ORDER BY ALL
"""

_OUTRIGHTS = """
    SELECT season, market, bookmaker, taken_at, team, price FROM internal.timed_outrights
    WHERE {where} ORDER BY taken_at, market, bookmaker, team
"""


def load_evidence(
    connection: Connection,
    competition: Competition,
    season: str | None,
    today: dt.date,
    shared: dict[Hashable, Any] | None = None,
) -> Evidence:
    """An edition, its pool's history and its world, to the end of `today`. By default the current season.

    Calls on one state of the store can pass the same `shared` dictionary, and then read each of those once.
    """
    season = choose_season(connection, competition, season, today)
    shared = {} if shared is None else shared
    history = _pool_history(connection, competition, season, shared)
    [edition] = _editions(connection, competition, [season], today, {season: history})
    return until_today(replace(edition, world=_world(connection, edition, shared)))


def add_history(
    connection: Connection,
    edition: Evidence,
    shared: dict[Hashable, Any],
    lookback: tuple[int, int] | None = None,
) -> Evidence:
    """One of `read_editions` with its pool's history and its world.

    A `lookback` keeps to so many earlier seasons of the competition, and of the divisions beside it.
    """
    history = _pool_history(connection, edition.competition, edition.season, shared, lookback)
    return replace(edition, history=history, world=_world(connection, edition, shared))


def _world(connection: Connection, edition: Evidence, shared: dict[Hashable, Any]) -> World | None:
    rules = world_of(edition.competition)
    until = last_day_needed(edition.competition, edition.season, edition.today)
    if (key := (rules and rules.teams, until)) not in shared:
        shared[key] = rules and load_world(connection, rules, until)
    return shared[key]


def _pool_history(
    connection: Connection,
    competition: Competition,
    season: str,
    shared: dict[Hashable, Any],
    lookback: tuple[int, int] | None = None,
) -> pd.DataFrame:
    # Seasons of one pool may be labelled in both ways, so they are compared by their first year.
    where = f"pool = {quoted(competition.pool)} AND left(season, 4) <= {quoted(season[:4])}"
    # A collection repeats the tournaments' matches, so only the world has both.
    where += f" AND kind {'=' if competition.kind == 'collection' else '<>'} 'collection'"
    if lookback:
        own, beside = (quoted(str(first_year(season) - seasons)) for seasons in lookback)
        where += f""" AND CASE WHEN competition = {quoted(competition.slug)} THEN season >= {own}
            ELSE abs(tier - {competition.tier}) = 1 AND season >= {beside} END"""
    if where not in shared:
        shared[where] = read_history(connection, where)
    return shared[where]


def load_editions(
    connection: Connection, competition: Competition, seasons: Sequence[str], today: dt.date
) -> Iterator[Evidence]:
    """Each season with only its own matches for history, which is enough for a table or a score."""
    return map(until_today, read_editions(connection, competition, seasons, today))


def read_editions(
    connection: Connection, competition: Competition, seasons: Sequence[str], today: dt.date
) -> Iterator[Evidence]:
    """As `load_editions`, but with days after `today` too."""
    histories = _split(read_history(connection, _where(competition, seasons)), seasons)
    return _editions(connection, competition, seasons, today, histories)


def _editions(
    connection: Connection,
    competition: Competition,
    seasons: Sequence[str],
    today: dt.date,
    histories: dict[str, pd.DataFrame],
) -> Iterator[Evidence]:
    where = _where(competition, seasons)
    prices, outrights = (
        _split(read_frame(connection, query.format(where=where), utc_column="taken_at"), seasons)
        for query in (_PRICES, _OUTRIGHTS)
    )
    entrants = _by_season(connection, f'SELECT season, team, "group" FROM internal.entrants WHERE {where}')
    cancelled = _by_season(connection, _CANCELLED.format(where=where))
    adjustments = _by_season(
        connection, f"SELECT season, date, team, points FROM internal.adjustments WHERE {where} ORDER BY ALL"
    )
    coverage = _coverage(connection, competition, seasons, where)
    for season in seasons:
        yield Evidence(
            competition,
            season,
            dict(sorted(entrants[season])),
            histories[season],
            prices[season],
            outrights[season],
            today,
            tuple(map(Cancelled._make, cancelled[season])),
            coverage=coverage[season],
            adjustments=tuple(map(Adjustment._make, adjustments[season])),
        )


def _where(competition: Competition, seasons: Sequence[str]) -> str:
    return f"competition = {quoted(competition.slug)} AND season IN ({', '.join(map(quoted, seasons))})"


def _split(frame: pd.DataFrame, seasons: Sequence[str]) -> dict[str, pd.DataFrame]:
    rows = frame.groupby("season").indices
    return {season: frame.iloc[rows.get(season, [])] for season in seasons}


def _coverage(
    connection: Connection, competition: Competition, seasons: Sequence[str], where: str
) -> dict[str, Coverage]:
    def select(columns: str, table: str, condition: str = "true") -> defaultdict[str, list[Any]]:
        query = f"SELECT season, {columns} FROM internal.{table} WHERE {where} AND {condition} ORDER BY ALL"
        return _by_season(connection, query)

    held = select(", ".join(HeldMatch._fields), "held_back")
    marked = select(
        "match_id, status = 'postponed', provisional, grid IS NOT NULL",
        "matches",
        "(status = 'postponed' OR provisional OR grid IS NOT NULL)",
    )
    inferred = select("team", "entrants", "group_inferred")
    rules = world_of(competition)
    names = {
        "pools": [competition.pool, *(rules.countries.values() if rules else ())],
        "competition": competition.slug,
    }
    known_from = dict(connection.execute(statement("editions_known_from"), names).fetchall())
    calendars = connection.execute(
        "SELECT season, calendar FROM internal.editions "
        "WHERE competition = ? AND calendar IS NOT NULL ORDER BY season",
        [competition.slug],
    ).fetchall()

    def calendars_before(season: str) -> Iterator[tuple[dt.date, ...]]:
        alike = [
            row for row in calendars if row[0] < season and is_split_year(row[0]) == is_split_year(season)
        ]
        for earlier, days in alike[-_SEASONS_OF_CALENDARS:]:
            shift = dt.timedelta(days=round(365.25 * (first_year(season) - first_year(earlier))))
            yield tuple(day + shift for day in days)

    return {
        season: Coverage(
            tuple(map(HeldMatch._make, held[season])),
            frozenset(match_id for match_id, postponed, _, _ in marked[season] if postponed),
            bool(inferred[season]),
            known_from.get(season, dt.date.max),
            tuple(calendars_before(season)),
            frozenset(match_id for match_id, _, provisional, _ in marked[season] if provisional),
            frozenset(match_id for match_id, _, _, estimated in marked[season] if estimated),
        )
        for season in seasons
    }


def _by_season(connection: Connection, query: str) -> defaultdict[str, list[Any]]:
    """The rows of a query, by their first column."""
    rows = defaultdict(list)
    for season, *row in connection.execute(query).fetchall():
        rows[season].append(tuple(row))
    return rows


def until_today(evidence: Evidence) -> Evidence:
    """A replayed clock can stand before results or outright odds that the store already has."""
    history, tomorrow = evidence.history, evidence.today + dt.timedelta(days=1)
    has_later_odds = len(evidence.outrights) and evidence.outrights["taken_at"].max() >= evidence.midnight(
        tomorrow
    )
    if not (has_later_odds or (history["finished"] & (history["date"] > pd.Timestamp(evidence.today))).any()):
        return evidence
    return replace(evidence.as_of(tomorrow), today=evidence.today)
