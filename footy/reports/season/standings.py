"""What lies behind a table: the rounds that its places lead to, the best thirds, and points off the pitch."""

import datetime as dt
from typing import NamedTuple

import numpy as np
import pandas as pd

from footy.competitions import Format
from footy.core.outlook import Floats
from footy.reports.season.chances import TeamChances
from footy.reports.season.knockouts.ties import ties
from footy.reports.season.matches import season_state
from footy.reports.season.view import SeasonView
from footy.reports.table import as_it_stands
from footy.simulation.results.outcomes import entry_rounds
from footy.simulation.standings import standings
from footy.simulation.state.edition import edition_state


class Entry(NamedTuple):
    """How a place in a table leads into the knockout."""

    stage: str
    if_among_best: bool  # only the best of the teams in that place go through


class PointsAccount(NamedTuple):
    """Why a team's points are not just those of its wins and draws."""

    rulings: list[tuple[dt.date, int]]  # each day's points, negative where taken away
    lost_at_split: int  # by halving


def entries(season: SeasonView) -> dict[tuple[str, int], Entry]:
    """By team's group and place from 1, for the places that lead to a knockout round."""
    if (state := season_state(season)) is None:
        return {}
    rules, names = state.rules, dict(zip(state.table.group, season.evidence.groups.values(), strict=True))
    return {
        (names[group], place + 1): Entry(rules.rounds[index], place == rules.best_place)
        for (group, place), index in np.ndenumerate(entry_rounds(rules))
        if index < len(rules.rounds)
    }


def entry_chances(chances: TeamChances, team: str) -> Floats:
    """By knockout round: the team's chance of a place in the table that enters there."""
    state, own = season_state(chances.season), chances.simulation.teams.index(team)
    assert state is not None
    rounds = len(state.rules.rounds)
    enters = entry_rounds(state.rules)[state.table.group[own]]
    return np.bincount(enters, chances.simulation.positions[own], rounds + 1)[:rounds].astype(float)


def best_placed_through(rules: Format) -> int:
    """How many of the best-placed teams go through."""
    return sum(slot.kind == "best" for slot in rules.slots)


def best_placed(season: SeasonView, *, live: bool = False) -> pd.DataFrame | None:
    """The rows of the table for the place from which only the best go through, ranked among themselves.

    With `live`, matches in play count as if they ended now. Of teams level on everything, those with a real
    knockout tie come first. None without such a place.
    """
    state, rows = season_state(season), season.table
    if state is None or state.rules.best_place is None:
        return None
    rules, place = state.rules, state.rules.best_place + 1
    if live:
        evidence = as_it_stands(season.snapshot.workspace, season.evidence)
        state, rows = edition_state(evidence), standings(evidence)
    rows = rows[rows["position"] == place]
    numbers = [state.teams.index(team) for team in rows["team"]]
    figures = [state.table.ranking_points, *map(state.table.measure, rules.best_placed_tiebreaks)]
    is_through = rows["team"].isin({team for tie in ties(season) for team in tie.teams})
    order = np.lexsort([~is_through, *(-figure[numbers] for figure in reversed(figures))])
    return rows.iloc[order].assign(position=np.arange(len(rows)) + 1)


def is_table_complete(season: SeasonView) -> bool:
    """Whether the table stage has no match left, as far as its rules are known."""
    state = season_state(season)
    return state is not None and not (state.remaining or state.split_is_open)


def zones_decided_at_split(season: SeasonView) -> set[str]:
    """Those that are whole sections, such as a top six. A final total says nothing of what they take."""
    if (rules := season.rules) is None or not rules.sections:
        return set()
    sections = [set(section.places) for section in rules.sections]
    return {
        zone.name
        for zone in rules.zones
        if all(places <= set(zone.places) or places.isdisjoint(zone.places) for places in sections)
    }


def may_be_halved(season: SeasonView) -> bool:
    """Whether a split that halves points is still to come."""
    state = season_state(season)
    return state is not None and state.split_is_open and state.rules.halves_points


def points_account(season: SeasonView, team: str) -> PointsAccount:
    evidence, row = season.evidence, season.table.set_index("team").loc[team]
    key = evidence.edition.team_key
    rulings = [
        (ruling.date, ruling.adjustment)
        for ruling in evidence.edition.deductions
        if ruling.points and evidence.knows_of(ruling.date) and key(ruling.team) == key(team)
    ]
    lost = 0
    if (rules := season.rules) and rules.halves_points:
        earned = rules.points_for_win * row["won"] + rules.points_for_draw * row["drawn"]
        lost = int(earned + row["adjustment"] - row["points"])
    return PointsAccount(sorted(rulings), lost)
