"""League tables, with form, zones and chances."""

from collections.abc import Callable
from operator import attrgetter
from typing import Any

import pandas as pd
from dash import html

from dashboard.parts import words
from dashboard.parts.blocks import Node, key
from dashboard.parts.chances import chance_column, market_columns
from dashboard.parts.cups.qualifying import qualifying_key, qualifying_lines
from dashboard.parts.match_list import scoreline
from dashboard.parts.tables import Column, table
from dashboard.parts.teams import team_link, team_name
from dashboard.request import SeasonContext
from footy.competitions import Format, Zone
from footy.core.words import count
from footy.reports.season.chances import TeamChances, with_projection
from footy.reports.season.matches import results_by_team
from footy.teams import name_key

_FORM_MATCHES = 5
_MOST_OUTCOMES_BESIDE_GOALS = 3
_MOST_OUTCOMES_ON_A_PHONE = 3
_WHEN_CROWDED = dict.fromkeys("WDL", "widest quiet")
_WITH_ROOM = {"W": "quiet", "D": "quiet", "L": "quiet", "GD": ""}  # on a phone, when no chances are shown


def team_column(season: SeasonContext) -> Column:
    return Column(
        "Team",
        lambda row: team_link(season, row.team),
        "name",
        order=lambda row: name_key(team_name(season, row.team)),
    )


def group_name(season: SeasonContext, group: str) -> str:
    """A conference has a name of its own."""
    return group if season.rules and group in season.rules.conferences else f"Group {group}"


def conference_tables(
    season: SeasonContext, standings: pd.DataFrame, chances: TeamChances | None
) -> list[Node]:
    """Each as a league's table, with one key under the last."""
    tables: list[Node] = []
    for name, rows in standings.groupby("group", sort=False):
        tables += [html.H3(name), _table(season, rows, chances, f"{name} table")]
    return [*tables, _key(season, standings)]


def league_table(season: SeasonContext, standings: pd.DataFrame, chances: TeamChances | None) -> list[Node]:
    return [_table(season, standings, chances, f"{season.competition.name} table"), _key(season, standings)]


def _table(season: SeasonContext, standings: pd.DataFrame, chances: TeamChances | None, label: str) -> Node:
    rows, columns = with_projection(season, standings), _record_columns(season)
    is_history = chances is not None and (chances.is_over if season.is_league else chances.table_is_final)
    if chances and not is_history:
        outcomes = [one for one in chances.outcomes if season.is_league or one in _zone_names(season)]
        forecast = _forecast_columns(chances, outcomes, rows)
        if not season.played:  # the table is only alphabetical, so the likely order says more
            columns = [*short_record_columns(season)[1:], _strength_column("roomy"), *forecast]
            likely = rows.sort_values("expected_points", ascending=False).itertuples()
            return table(label, columns, likely, "standings", address=season.address)
        if len(outcomes) > _MOST_OUTCOMES_BESIDE_GOALS:
            columns = _with_classes([one for one in columns if one.heading != "Goals"], _WHEN_CROWDED)
        columns += [_form_column(season), _strength_column("wide"), *forecast]
    else:
        columns = _with_classes(columns, _WITH_ROOM)
        columns.append(_form_column(season))
        columns += [_strength_column("")] if season.projection and not is_history else []
    return table(label, columns, rows.itertuples(), "standings", _row_classes(season), season.address)


def _with_classes(columns: list[Column], by_heading: dict[str, str]) -> list[Column]:
    return [one._replace(classes=by_heading.get(one.heading, one.classes)) for one in columns]


def _forecast_columns(chances: TeamChances, outcomes: list[str], rows: pd.DataFrame) -> list[Column]:
    """A phone has room for a few: the open ones, bad zones and the title first, then decided bad zones."""
    still_open = [one for one in outcomes if not chances.is_decided(one)]

    def need(outcome: str) -> tuple[bool, bool, bool]:
        zone = chances.zone(outcome)
        return chances.tone(outcome) == "bad", zone is None, bool(zone and zone.play_off_winner)

    decided = [one for one in outcomes if one not in still_open and chances.tone(one) == "bad"]
    on_phones, columns = (
        [*sorted(still_open, key=need, reverse=True), *decided][:_MOST_OUTCOMES_ON_A_PHONE],
        [],
    )
    for one in outcomes:
        classes = "" if one in on_phones else "roomy" if one in still_open else "wide"
        columns += [chance_column(chances, one, classes), *market_columns(chances, one)]
    if (rows["points_p10"] < rows["points_p90"]).any():
        columns += _projected_columns("roomy" if len(on_phones) == _MOST_OUTCOMES_ON_A_PHONE else "")
    return columns


def _strength_column(classes: str) -> Column:
    meaning = "How good the model thinks they are. Zero is the average team."
    return Column(
        "Strength", lambda row: words.signed(row.strength, 2), classes, meaning, lambda row: -row.strength
    )


def short_record_columns(season: SeasonContext) -> list[Column]:
    return [column for column in _record_columns(season) if "wide" not in column.classes]


def _record_columns(season: SeasonContext) -> list[Column]:
    def tally(heading: str, name: str, classes: str) -> Column:
        return Column(heading, attrgetter(name), classes, name.capitalize(), lambda row: -getattr(row, name))

    def goals(row: Any) -> str:
        return f"{row.goals_for}:{row.goals_against}"

    return [
        Column("#", lambda row: row.position, "position", "Position"),
        team_column(season),
        tally("P", "played", "played"),
        tally("W", "won", "wide quiet"),
        tally("D", "drawn", "wide quiet"),
        tally("L", "lost", "wide quiet"),
        Column("Goals", goals, "wide quiet", "For and against", lambda row: -row.goals_for),
        goal_difference("wide"),
        tally("Pts", "points", "points"),
    ]


def goal_difference(classes: str) -> Column:
    return Column(
        "GD",
        lambda row: words.signed(row.goals_for - row.goals_against),
        classes,
        "Goal difference",
        lambda row: row.goals_against - row.goals_for,
    )


def _form_column(season: SeasonContext) -> Column:
    results = results_by_team(season)

    def marks(row: Any) -> list[Node]:
        latest = [one for one in results[row.team] if not one.is_knockout][-_FORM_MATCHES:]
        return [
            result_mark(
                one.goals_of(row.team),
                f"{team_name(season, one.home)} {scoreline(one)} {team_name(season, one.away)}",
            )
            for one in latest
        ]

    return Column("Form", marks, "widest form")


def result_mark(goals: tuple[int, int], told: str | None = None) -> html.Abbr:
    letter = "W" if goals[0] > goals[1] else "L" if goals[0] < goals[1] else "D"
    return html.Abbr(letter, className=f"result {letter}", title=told)


def _projected_columns(classes: str) -> list[Column]:
    def written(row: Any) -> str:
        return f"{row.points_p10}{' to ' if row.points_p10 < 0 else '–'}{row.points_p90}"

    mean = Column(
        "Final points",
        lambda row: f"{row.expected_points:.0f}",
        f"projected {classes}",
        "The average of the simulations",
        lambda row: -row.expected_points,
    )
    return [mean, Column("80% range", written, "wide quiet range", "Four times in five they end within it")]


def _zones(season: SeasonContext) -> list[Zone]:
    """Those that are just places in the table. The half above a split has its line instead."""
    if (rules := season.rules) is None:
        return []
    above_split = set(range(1, (rules.split_after or 0) + 1))
    return [zone for zone in rules.zones if set(zone.places) != above_split and not zone.play_off_winner]


def _zone_names(season: SeasonContext) -> set[str]:
    return {zone.name for zone in season.rules.zones} if season.rules else set()


def _zone_marks(season: SeasonContext) -> list[tuple[Zone, str]]:
    """Of the zones of one tone, the one nearest to its end of the table has the strong colour."""
    marks = []
    for tone in ("good", "bad", "neutral"):
        zones = [zone for zone in _zones(season) if zone.tone == tone]
        zones.sort(key=lambda zone: -min(zone.places) if zone.tone == "bad" else max(zone.places))
        marks += [(zone, f"zone {tone} depth-{min(depth, 2)}") for depth, zone in enumerate(zones)]
    return marks


def _row_classes(season: SeasonContext) -> Callable[[Any], str]:
    marks, sections = _zone_marks(season), season.rules.sections if season.rules else ()
    lines = {section.places[-1] for section in sections[:-1]}
    qualifying_line = qualifying_lines(season)

    def classes(row: Any) -> str:
        zone = next((mark for zone, mark in marks if row.position in zone.places), "")
        return f"{zone} {'above-split' if row.position in lines else qualifying_line(row)}"

    return classes


def _split_in_words(rules: Format) -> str:
    halved = [section for section in rules.sections if section.is_halved]
    if not halved:
        return "The split"
    places = " and ".join(f"{section.places[0]}–{section.places[-1]}" for section in halved)
    where = "" if len(halved) == len(rules.sections) else f" in places {places}"
    return f"The split after {rules.matches_before_split(rules.teams)} matches, which halves points{where}"


def _key(season: SeasonContext, standings: pd.DataFrame) -> html.P:
    entries = [
        (mark, zone.label) for zone, mark in sorted(_zone_marks(season), key=lambda pair: max(pair[0].places))
    ]
    entries += qualifying_key(season)
    if season.rules and season.rules.sections:
        entries.append(("dashed", _split_in_words(season.rules)))
    if season.simulation and not season.played:  # such a table has no places to mark
        entries = []
    for row in standings[standings["adjustment"] != 0].itertuples():
        ruling = f"{count(abs(row.adjustment), 'point')} {'added' if row.adjustment > 0 else 'deducted'}"
        entries.append(("", f"{team_name(season, row.team)}: {ruling}"))
    return key(*entries)
