"""A cup's groups with their qualifying lines, and the table of the best-placed teams across them."""

from collections import defaultdict
from typing import Any

import pandas as pd
from dash import html

from dashboard.parts import words
from dashboard.parts.blocks import Node, key, section
from dashboard.parts.chances import chance_cell, place_text, shaded
from dashboard.parts.cups.qualifying import qualifying_key, qualifying_lines
from dashboard.parts.standings import goal_difference, group_name, short_record_columns
from dashboard.parts.tables import Cell, Column, table
from dashboard.request import SeasonContext
from footy.reports.season.chances import TeamChances
from footy.reports.season.standings import best_placed, best_placed_through

_MOST_PLACES = 6
_PLACES = {2: "runners-up", 3: "thirds", 4: "fourths"}


def group_tables(season: SeasonContext, standings: pd.DataFrame, chances: TeamChances | None) -> list[Node]:
    columns = _record(season)
    if chances:
        places = range(1, min(chances.simulation.positions.shape[1], _MOST_PLACES) + 1)
        columns += [_place_column(chances, place) for place in places if not chances.table_is_final]
        columns.append(_going_on(chances))
    groups: defaultdict[str, list[Any]] = defaultdict(list)
    for row in standings.itertuples():
        groups[group_name(season, row.group) if row.group else "No group"].append(row)
    lines = qualifying_lines(season)
    tables = [
        table(name, [columns[0], columns[1]._replace(heading=name), *columns[2:]], rows, "standings", lines)
        for name, rows in groups.items()
    ]
    return [key(*qualifying_key(season)), html.Div(tables, className="groups")]


def best_placed_section(season: SeasonContext, chances: TeamChances | None, *, live: bool) -> Node:
    """With `live`, matches in play count as if they ended now. None before the first match."""
    rules, rows = season.rules, best_placed(season, live=live)
    if rows is None or not rules or not rows["played"].any():
        return None
    place, through = (rules.best_place or 0) + 1, best_placed_through(rules)
    title = f"Best {_PLACES.get(place, f'teams in {words.ordinal(place)} place')}"
    position, team, *record = _record(season)
    columns = [position, team, Column("Group", lambda row: row.group, "quiet group"), *record]
    columns.insert(-1, Column("GF", lambda row: row.goals_for, "played", "Goals scored"))
    columns += [_going_on(chances)] if chances else []
    is_over = chances is not None and chances.table_is_final
    ranked_by = words.listed(["points", *(name.replace("-", " ") for name in rules.best_placed_tiebreaks)])
    lede = (
        f"The best {words.number(through)} of the {words.number(len(rows))} teams in {words.ordinal(place)} "
        f"place {'went' if is_over else 'go'} through, ranked by {ranked_by}."
    )
    if chances and not is_over:
        lede += " A team's chance counts every place that it can still finish in."
    ranked = table(title, columns, rows.itertuples(), "standings", lambda row: _line(row.position == through))
    csv = season.request.csv_url("best-placed", lambda: rows)
    return section(title, lede, html.Div(ranked, className="best-placed"), csv=csv)


def _line(is_last_through: bool) -> str:
    return "qualifying-line" if is_last_through else ""


def _record(season: SeasonContext) -> list[Column]:
    *before, points = short_record_columns(season)
    return [*before, goal_difference("difference"), points]


def _place_column(chances: TeamChances, place: int) -> Column:
    def cell(row: Any) -> Node:
        return shaded(place_text(chances, row.team, place), chances.place_chance(row.team, place))

    classes = "place" if place <= 2 else "place wide"
    return Column(words.ordinal(place), cell, classes, "The chance of finishing there, in per cent")


def _going_on(chances: TeamChances) -> Column:
    """Into the knockout, whatever has happened there since."""

    def cell(row: Any) -> Cell:
        is_through = any(chances.is_sure(row.team, one) for one in chances.rounds)
        return shaded("through", 1) if is_through else chance_cell(chances, row.team, chances.rounds[0])

    return Column("Go on", cell, "chance", "The chance of reaching the knockout rounds")
