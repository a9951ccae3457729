"""How a chance is worded, shaded and drawn."""

from dataclasses import dataclass

import numpy as np
from dash import html

from dashboard.data.fixtures import Chances
from dashboard.data.history import Move
from dashboard.data.season import Season
from dashboard.parts import words
from dashboard.parts.blocks import Node, link
from dashboard.parts.tables import Cell, Column
from footy.reports.text import chance_text, settled_words
from footy.simulation.result import Simulation

_LEAST_LABELLED = 0.09


@dataclass(frozen=True)
class Prospects:
    """A simulation, read by team and outcome."""

    season: Season
    simulation: Simulation

    @property
    def outcomes(self) -> list[str]:
        """The best first and the worst last; in a tournament, in playing order."""
        known = list(self.simulation.chances)
        if self.season.is_league:
            return sorted(
                (one for one in known if one not in self.rounds), key=lambda one: self.tone(one) == "bad"
            )
        return [*(one for one in known if one != "champion"), "champion"]

    @property
    def rounds(self) -> list[str]:
        return [round_.key for round_ in self.season.rules.knockout] if self.season.rules else []

    @property
    def is_over(self) -> bool:
        return all(settled.all() for settled in self.simulation.settled.values())

    def label(self, outcome: str) -> str:
        return "Title" if outcome == "champion" else self.simulation.labels[outcome]

    def tone(self, outcome: str) -> str:
        zones = self.season.rules.zones if self.season.rules else ()
        return "bad" if any(zone.name == outcome and zone.tone == "bad" for zone in zones) else "good"

    def chance(self, team: str, outcome: str) -> float:
        return float(self.simulation.chances[outcome][self.simulation.teams.index(team)])

    def is_settled(self, team: str, outcome: str) -> bool:
        return bool(self.simulation.settled[outcome][self.simulation.teams.index(team)])

    def text(self, team: str, outcome: str) -> str:
        """Missing a round is not always being out: the best sides skip a play-off."""
        in_words = settled_words(outcome, league=self.season.is_league or outcome not in self.rounds)
        if outcome != "champion" and not self.is_settled(team, "champion"):
            in_words["impossible"] = "no"
        return chance_text(self.chance(team, outcome), self.is_settled(team, outcome), **in_words)

    def likeliest(self, outcome: str) -> list[str]:
        order = np.argsort(-self.simulation.chances[outcome], kind="stable")
        return [self.simulation.teams[index] for index in order]

    def cell(self, team: str, outcome: str) -> Cell:
        return shaded(self.text(team, outcome), self.chance(team, outcome), self.tone(outcome))

    def column(self, outcome: str) -> Column:
        """For rows that have a `team`."""
        return Column(self.label(outcome), lambda row: self.cell(row.team, outcome), "chance")

    def bar(self, team: str, outcome: str) -> html.Li:
        width = {"--share": round(self.chance(team, outcome), 3)}
        parts = [
            link(team, self.season.team_url(team)),
            html.I(style=width),
            html.B(self.text(team, outcome)),
        ]
        return html.Li(parts, className=self.tone(outcome))

    def move(self, move: Move, context: str = "") -> html.Li:
        figures = f"{words.percent(move.before)} → {self.text(move.team, move.outcome)}"
        what = " · ".join(filter(None, [context, f"{self.label(move.outcome)} {figures}"]))
        who = html.Div([link(move.team, self.season.team_url(move.team)), html.Small(what)])
        return html.Li([who, change(move.change, self.tone(move.outcome))])


def shaded(text: Node, chance: float, tone: str = "good") -> Cell:
    return Cell(text, f"{tone} faint" if chance < 0.001 else tone, chance)


def change(difference: float, tone: str) -> html.Span:
    """In percentage points: blue where it is good news for the team, and orange where it is bad."""
    news = "good" if (difference > 0) == (tone == "good") else "bad"
    return html.Span(words.signed(100 * difference, 1), className=f"change {news}")


def three_way(chances: Chances | None, sides: tuple[str, str], missing: str = "") -> Node:
    """One bar, split between a home win, a draw and an away win."""
    if chances is None:
        return html.Span(missing, className="faint")
    told = [
        f"{name} {words.percent(p)}"
        for name, p in zip((sides[0], "draw", sides[1]), chances, strict=True)
        if p
    ]
    parts = [
        html.Span(f"{100 * p:.0f}" if p >= _LEAST_LABELLED else None, style={"flex": round(p, 3)})
        for p in chances
    ]
    return html.Div(parts, className="three-way", role="img", title=", ".join(told))


def interval(
    low: float, middle: float, high: float, scale: tuple[float, float], mark: float | None = None
) -> html.Span:
    """A range with a dot in it, and a ring at `mark`, on a scale that the rows of a table share."""
    start, length = scale[0], (scale[1] - scale[0]) or 1
    places = {"--low": low, "--middle": middle, "--high": high, "--mark": mark}
    style = {name: round((value - start) / length, 3) for name, value in places.items() if value is not None}
    return html.Span(None if mark is None else html.I(), className="interval", style=style)
