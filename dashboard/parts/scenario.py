"""Choosing a what-if's results. Every choice is a link to the scenario that it would make."""

from dataclasses import dataclass
from typing import Any

from dash import html

from dashboard.data.fixtures import Fixture, left_to_play
from dashboard.data.season import Season
from dashboard.parts import words
from dashboard.parts.blocks import (
    Option,
    controls,
    link,
    menu,
    note,
    section,
)
from footy.limits import MOST_GOALS
from footy.simulation.given import Given

_MATCHES_OFFERED = 20


@dataclass(frozen=True)
class Scenario:
    season: Season
    given: list[Given]

    def url(self, results: list[Given]) -> str:
        return self.season.address.choosing(given=[as_typed(result) for result in results]).url

    def url_with(self, index: int | None, result: Given | None) -> str:
        """With the result at `index` replaced or removed, or else with one added."""
        at = len(self.given) if index is None else index
        return self.url([*self.given[:at], *([result] if result else []), *self.given[at + 1 :]])

    def offered(self) -> list[tuple[Fixture, int | None]]:
        """Matches to choose from, and any that are set, each with the index of its result."""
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


def as_typed(result: Given) -> str:
    return f"{result.home} {result.home_goals}-{result.away_goals} {result.away}"


def choices_section(scenario: Scenario) -> html.Section:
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


def _choice(scenario: Scenario, fixture: Fixture, index: int | None) -> html.Li:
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


def _steppers(scenario: Scenario, index: int | None, result: Given) -> html.Div:
    def step(side: str, by: int) -> html.A:
        goals = min(max(getattr(result, f"{side}_goals") + by, 0), MOST_GOALS)
        changed: dict[str, Any] = {f"{side}_goals": goals}
        label = f"One goal {'more' if by > 0 else 'fewer'} for {getattr(result, side)}"
        return link("+" if by > 0 else "−", scenario.url_with(index, result._replace(**changed)), label=label)

    score = html.B(words.score((result.home_goals, result.away_goals)))
    return html.Div(
        [step("home", -1), step("home", 1), score, step("away", -1), step("away", 1)], className="steppers"
    )
