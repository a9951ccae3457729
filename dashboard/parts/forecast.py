"""Sections that several pages share: what a forecast stands on, chances over time and finishing places."""

from typing import Any

import numpy as np
import pandas as pd
from dash import html

from dashboard.data.history import chances_over_time
from dashboard.data.season import Season
from dashboard.parts import charts, words
from dashboard.parts.blocks import Node, Option, note, notice, section, switch, working
from dashboard.parts.chances import Prospects
from dashboard.parts.standings import team_column
from dashboard.parts.tables import Cell, Column, table
from footy.reports.forecast import ForecastReport


def prospects_of(season: Season) -> Prospects | None:
    return Prospects(season, season.simulation) if season.simulation else None


def why_no_forecast(season: Season) -> Node:
    if season.problem:
        return notice(season.problem)
    return None if season.simulation else working("The forecast is being worked out.")


def basis(prospects: Prospects) -> html.P:
    season = prospects.season
    assert season.projection is not None
    return note(" ".join(ForecastReport(season.evidence, season.projection, prospects.simulation).notes()))


def provenance(history: pd.DataFrame) -> str:
    """Which points of a line were forecast on the day, and which afterwards."""
    replayed = history["as_of"][history["kind"] == "replay"]
    if replayed.empty:
        return "Every point was forecast on its day."
    which = (
        "Every point was"
        if len(replayed) == len(history)
        else f"Points up to {words.day(replayed.max())} were"
    )
    if len(replayed) < len(history) and history["as_of"][history["kind"] == "live"].min() < replayed.max():
        which = "Some points were"
    return f"{which} replayed afterwards, each from what was known on its day."


def too_early_for_a_line(season: Season) -> html.P:
    if season.visit.changing:
        return working("The season is being replayed round by round.")
    return notice("There is only one forecast so far. The line begins after the next round.")


def chances_over_time_section(prospects: Prospects) -> html.Section:
    season, address = prospects.season, prospects.season.address
    outcome = chosen if (chosen := address.get("outcome")) in prospects.simulation.chances else "champion"
    history = chances_over_time(season)
    if history["as_of"].nunique() < 2:
        return section("Chances over time", None, too_early_for_a_line(season))
    chances = history[history["outcome"] == outcome].pivot(
        index="as_of", columns="team", values="probability"
    )
    # The teams whose chances have been in doubt for longest tell the story.
    doubt = (chances * (1 - chances)).mean() + 0.25 * (chances * (1 - chances)).iloc[-1]
    leaders = (doubt + chances.iloc[-1] * (outcome == "champion")).nlargest(len(charts.SERIES))
    named = chances.iloc[-1][leaders.index[(leaders > 0.01) | (leaders == leaders.max())]].sort_values(
        ascending=False
    )
    lede = f"{prospects.label(outcome)}: each team's chance as the season has gone on. {provenance(history)}"
    options = [
        Option(prospects.label(one), address.choosing(outcome=one).url, one == outcome)
        for one in prospects.outcomes
    ]
    return section(
        "Chances over time",
        lede,
        switch("Outcome", options),
        charts.chances_chart(lede, chances, dict(zip(named.index, charts.SERIES, strict=False))),
        csv=season.visit.offer("chances-over-time", lambda: history),
    )


def positions_section(prospects: Prospects) -> html.Section | None:
    season, simulation = prospects.season, prospects.simulation
    if np.isin(simulation.positions, (0, 1)).all():
        return None
    places = range(1, simulation.positions.shape[1] + 1)
    chances = pd.DataFrame(simulation.positions, columns=[f"p_position_{place}" for place in places])
    chances.insert(0, "team", simulation.teams)
    chances = chances.iloc[np.argsort(simulation.positions @ np.array(places), kind="stable")]

    def column(place: int) -> Column:
        def cell(row: Any) -> Cell:
            # The root spreads the colour over the small chances that most cells hold.
            return Cell(words.share(row[place]).replace("<1", "·"), shade=row[place] ** 0.6)

        return Column(place, cell)

    return section(
        "Where they will finish",
        "Each team's chance of each final place, in per cent. A dot is under 0.5%; an empty cell came up in no run.",
        table(
            "Finishing places",
            [team_column(season), *map(column, places)],
            chances.itertuples(index=False),
            "heat good",
        ),
        csv=season.visit.offer("positions", lambda: chances),
    )
