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


def prospects_of(season: Season) -> Prospects | None:
    return Prospects(season, season.simulation) if season.simulation else None


def why_no_forecast(season: Season) -> Node:
    if season.problem:
        return notice(season.problem)
    return None if season.simulation else working("The forecast is being worked out.")


def basis(prospects: Prospects) -> html.P:
    return note(" ".join(prospects.report.notes()))


def provenance(history: pd.DataFrame) -> str:
    """Which forecasts of a line were made on the day, and which afterwards."""
    live, replayed = (history["as_of"][history["kind"] == kind] for kind in ("live", "replay"))
    if replayed.empty:
        return "Every forecast was made on its day."
    if live.empty:
        which = "All forecasts"
    elif live.min() < replayed.max():
        which = "Some forecasts"
    else:
        which = f"Forecasts up to {words.day(replayed.max())}"
    return f"{which} were replayed afterwards, each from what was known on its day."


def too_early_for_a_line(season: Season) -> html.P:
    if season.visit.changing:
        return working("The season is being replayed round by round.")
    return notice("There is only one forecast so far. The line begins after the next round.")


def chances_over_time_section(prospects: Prospects) -> html.Section:
    season, address = prospects.season, prospects.season.address
    outcome = address.one_of("outcome", prospects.outcomes) or "champion"
    history = chances_over_time(season)
    if history["as_of"].nunique() < 2:
        return section("Chances over time", None, too_early_for_a_line(season))
    chances = history[history["outcome"] == outcome].pivot(
        index="as_of", columns="team", values="probability"
    )
    colours = dict(zip(_protagonists(chances, outcome), charts.SERIES, strict=False))
    lede = f"{prospects.label(outcome)}: how each team's chance has changed. {provenance(history)}"
    options = [
        Option(prospects.label(one), address.choosing(outcome=one).url, one == outcome)
        for one in prospects.outcomes
    ]
    return section(
        "Chances over time",
        lede,
        switch("Outcome", options),
        charts.chances_chart(lede, chances, colours),
        csv=season.visit.offer("chances-over-time", lambda: history),
    )


def _protagonists(chances: pd.DataFrame, outcome: str) -> list[str]:
    """The teams whose fate has been most in doubt, and the favourites for the title, likeliest first."""
    doubt, now = chances * (1 - chances), chances.iloc[-1]
    interest = doubt.mean() + doubt.iloc[-1] / 4 + now * (outcome == "champion")
    chosen = interest[interest >= min(0.01, interest.max())].nlargest(len(charts.SERIES))
    return now[chosen.index].sort_values(ascending=False).index.tolist()


def positions_section(prospects: Prospects) -> html.Section | None:
    season, simulation = prospects.season, prospects.simulation
    if prospects.table_is_final:
        return None
    places = range(1, simulation.positions.shape[1] + 1)
    chances = pd.DataFrame(simulation.positions, columns=[f"p_position_{place}" for place in places])
    chances.insert(0, "team", simulation.teams)
    chances = chances.iloc[np.argsort(simulation.positions @ np.array(places), kind="stable")]

    def column(place: int) -> Column:
        def cell(row: Any) -> Cell:
            # The root spreads the colour over the small chances that most cells hold.
            return Cell(prospects.place_text(row.team, place).replace("<1", "·"), shade=row[place] ** 0.6)

        return Column(place, cell)

    return section(
        "Where they will finish",
        "Each team's chance of each final place, in per cent. A dot is under 0.5%; a blank never came up.",
        table(
            "Finishing places",
            [team_column(season), *map(column, places)],
            chances.itertuples(index=False),
            "heat good",
        ),
        csv=season.visit.offer("positions", lambda: chances),
    )
