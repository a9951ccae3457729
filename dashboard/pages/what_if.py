"""Set results, and see the new chances beside the old. The scenario lives in the URL alone."""

import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd
from dash import html

from dashboard.data.fixtures import Fixture, left_to_play
from dashboard.data.season import Season
from dashboard.parts import words
from dashboard.parts.blocks import (
    Node,
    Option,
    Page,
    columns,
    controls,
    headline,
    link,
    menu,
    note,
    notice,
    section,
    working,
)
from dashboard.parts.chances import Prospects
from dashboard.parts.forecast import prospects_of, why_no_forecast
from dashboard.parts.standings import team_column
from dashboard.parts.tables import Column, table
from footy.cycle.projecting import with_simulation
from footy.errors import InputError
from footy.limits import MOST_GOALS
from footy.reports.forecast import supposed_results
from footy.simulation.given import Given
from footy.simulation.result import Simulation

_MATCHES_OFFERED = 20
# Smaller changes are within the noise of 100,000 runs.
_LEAST_CHANGE = 0.005
_TITLE = "What if"


def page(season: Season) -> Page:
    before = prospects_of(season)
    if before is None:
        return Page(_TITLE, [headline(_TITLE), why_no_forecast(season)])
    try:
        given = supposed_results(season.snapshot.workspace, season.evidence, season.address.all("given"))
        simulation = supposing(season, given) if given else before.simulation
    except InputError as error:
        start = html.P(link("Start again", season.address.choosing(given=None).url, "button"))
        return Page(
            _TITLE, [headline("This scenario cannot be played"), notice(str(error), "warning"), start]
        )
    scenario, after = _Scenario(season, given), Prospects(season, simulation or before.simulation)
    outcome = _outcome(before, after, scenario) if simulation else working("The scenario is being played.")
    return Page(
        _TITLE, [_story(before, after, given), columns(_choices(scenario), outcome, classes="what-if")]
    )


def supposing(season: Season, given: Sequence[Given]) -> Simulation | None:
    """From the fit that is shown, so only the results differ. None while it is running."""
    fitted = season.projection
    assert fitted is not None
    key = ("what-if", fitted.as_of, fitted.outlook.strength.tobytes(), tuple(given))
    return season.computed(
        key, lambda: with_simulation(fitted, season.evidence, season.runs_on_demand, given=given).simulation
    )


@dataclass(frozen=True)
class _Scenario:
    season: Season
    given: list[Given]

    def url(self, results: list[Given]) -> str:
        return self.season.address.choosing(given=[_as_typed(result) for result in results]).url

    def url_with(self, index: int | None, result: Given | None) -> str:
        """With the result at `index` replaced or removed, or else with one added."""
        at = len(self.given) if index is None else index
        return self.url([*self.given[:at], *([result] if result else []), *self.given[at + 1 :]])

    def offered(self) -> list[tuple[Fixture, int | None]]:
        """Matches to choose from, each with the index of its supposed result. Those with one are always there."""
        left, team = left_to_play(self.season), self.season.address.get("team")
        supposed: dict[int, int] = {}
        for index, result in enumerate(self.given):
            meetings = [
                i
                for i, one in enumerate(left)
                if {one.home, one.away} == set(result[:2]) and i not in supposed
            ]
            if meetings:
                supposed[min(meetings, key=lambda i: left[i].home != result.home)] = index
        wanted = [i for i, one in enumerate(left) if team in (one.home, one.away)]
        if not wanted:
            wanted = [i for i, one in enumerate(left) if one.date][
                :_MATCHES_OFFERED
            ] or self._leaders_matches(left)
        return [(left[i], supposed.get(i)) for i in sorted({*wanted, *supposed})]

    def _leaders_matches(self, left: list[Fixture]) -> list[int]:
        place = {team: index for index, team in enumerate(self.season.table["team"])}
        return sorted(range(len(left)), key=lambda i: place[left[i].home] + place[left[i].away])[
            : _MATCHES_OFFERED // 2
        ]


def _as_typed(result: Given) -> str:
    return f"{result.home} {result.home_goals}-{result.away_goals} {result.away}"


def _story(before: Prospects, after: Prospects, given: list[Given]) -> html.Header:
    if not given:
        return headline(
            "What if…",
            "Pick results, and the rest is simulated again. Share the scenario by its URL; nothing is saved.",
        )
    pairs = [(team, outcome) for team in before.simulation.teams for outcome in before.outcomes]
    team, outcome = max(pairs, key=lambda pair: abs(after.chance(*pair) - before.chance(*pair)))
    title = (
        f"What if {_as_typed(given[0])}?"
        if len(given) == 1
        else f"What if these {len(given)} results happen?"
    )
    if abs(after.chance(team, outcome) - before.chance(team, outcome)) < _LEAST_CHANGE:
        return headline(title, "No chance moves by as much as half a point.")
    figures = f"from {before.text(team, outcome)} to {after.text(team, outcome)}"
    return headline(title, f"The biggest change is for {team}: {before.label(outcome)}, {figures}.")


def _choices(scenario: _Scenario) -> html.Section:
    season, offered = scenario.season, scenario.offered()
    if not offered:
        return section("Results", None, note("No match is left whose two sides are known."))
    address, team = season.address, season.address.get("team")
    teams = [Option(name, address.choosing(team=name).url, name == team) for name in season.evidence.teams]
    picker = menu(
        "Matches of",
        team or "all teams",
        [Option("All teams", address.choosing(team=None).url, not team), *teams],
    )
    return section(
        "Results",
        "Choose a winner or a draw, then adjust the score. Choose it again to undo.",
        controls(picker, link("Clear all", scenario.url([]), "button") if scenario.given else None),
        html.Ul([_choice(scenario, *pair) for pair in offered], className="choices"),
    )


def _choice(scenario: _Scenario, fixture: Fixture, index: int | None) -> html.Li:
    home, away = fixture.home, fixture.away
    goals = None
    if index is not None:
        result = scenario.given[index]
        goals = (
            (result.home_goals, result.away_goals)
            if result.home == home
            else (result.away_goals, result.home_goals)
        )
    chosen = None if goals is None else (goals[0] > goals[1]) - (goals[0] < goals[1])
    picks = [
        link(
            text,
            scenario.url_with(index, None if sign == chosen else Given(home, away, *score)),
            current=sign == chosen,
        )
        for text, sign, score in ((home, 1, (1, 0)), ("Draw", 0, (1, 1)), (away, -1, (0, 1)))
    ]
    date = html.Small(words.day(fixture.date) if fixture.date else "To come")
    steppers = _steppers(scenario, index, Given(home, away, *goals)) if goals else None
    return html.Li([date, html.Div(picks, className="picks"), steppers])


def _steppers(scenario: _Scenario, index: int | None, result: Given) -> html.Div:
    def step(side: str, by: int) -> html.A:
        goals = min(max(getattr(result, f"{side}_goals") + by, 0), MOST_GOALS)
        changed: dict[str, Any] = {f"{side}_goals": goals}
        label = f"One goal {'more' if by > 0 else 'fewer'} for {getattr(result, side)}"
        return link("+" if by > 0 else "−", scenario.url_with(index, result._replace(**changed)), label=label)

    score = html.B(words.score((result.home_goals, result.away_goals)))
    return html.Div(
        [step("home", -1), step("home", 1), score, step("away", -1), step("away", 1)], className="steppers"
    )


def _outcome(before: Prospects, after: Prospects, scenario: _Scenario) -> html.Section:
    season = before.season
    outcomes = after.outcomes if season.is_league else [*after.rounds, "champion"]

    def column(outcome: str) -> Column:
        def cell(row: Any) -> Node:
            made, difference = (
                after.cell(row.team, outcome),
                after.chance(row.team, outcome) - before.chance(row.team, outcome),
            )
            if abs(difference) < _LEAST_CHANGE:
                return made
            was = html.Small(f"was {before.text(row.team, outcome)}")
            return made._replace(content=[html.B(made.content), was], classes=f"{made.classes} moved")

        return Column(after.label(outcome), cell, "chance")

    rows = list(season.table.itertuples())
    if not season.is_league:
        rows.sort(key=lambda row: [-before.chance(row.team, outcome) for outcome in reversed(outcomes)])
    lede = f"From {after.simulation.runs:,} runs, with the old chance under any that moved by half a point. Strengths stay as they are."
    return section(
        "The new chances" if scenario.given else "The chances now",
        lede if scenario.given else "They change as soon as you pick a result.",
        table("Chances in this scenario", [team_column(season), *map(column, outcomes)], rows, "scenario"),
        _command(scenario),
        csv=season.visit.offer("what-if", lambda: _frame(before, after)),
    )


def _command(scenario: _Scenario) -> Node:
    if not scenario.given:
        return None
    season = scenario.season
    command = [
        "footy",
        "forecast",
        season.competition.slug,
        "--season",
        season.evidence.season,
        "--model",
        season.model,
    ]
    command += ["--as-of", str(season.as_of)] if season.as_of else []
    command += ["--runs", str(season.runs_on_demand)]
    command += [part for result in scenario.given for part in ("--given", _as_typed(result))]
    return note(["The same from a terminal: ", html.Code(shlex.join(command))])


def _frame(before: Prospects, after: Prospects) -> pd.DataFrame:
    rows = [
        (team, outcome, before.chance(team, outcome), after.chance(team, outcome))
        for team in after.simulation.teams
        for outcome in after.simulation.chances
    ]
    return pd.DataFrame(rows, columns=["team", "outcome", "before", "after"])
