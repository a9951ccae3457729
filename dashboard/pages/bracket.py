"""The knockout rounds: who is likely to fill each slot, and a team's likeliest route to the title."""

from collections import defaultdict
from typing import Any

from dash import html

from dashboard.data.fixtures import Fixture, fixtures
from dashboard.data.season import Season
from dashboard.parts import words
from dashboard.parts.blocks import Node, Option, Page, controls, headline, link, menu, note, section
from dashboard.parts.chances import Prospects
from dashboard.parts.forecast import basis, prospects_of, why_no_forecast
from dashboard.parts.match_list import match_url
from footy.competitions import Format
from footy.errors import InputError
from footy.simulation.route import likeliest_route

_CANDIDATES_SHOWN = 3
_LEAST_SHOWN = 0.02


def page(season: Season) -> Page:
    if not (season.rules and season.rules.knockout):
        raise InputError(
            f"footy knows of no knockout rounds in {season.competition.name} {season.evidence.season}."
        )
    prospects = prospects_of(season)
    if prospects is None:
        return Page("Bracket", [headline("The bracket"), why_no_forecast(season)])
    team = (
        asked
        if (asked := season.address.get("team")) in season.evidence.teams
        else _likeliest_winner(prospects)
    )
    assert team is not None
    content = [
        headline(_likeliest_final(prospects)),
        _route(prospects, team),
        _bracket(prospects, season.rules, team),
    ]
    return Page("Bracket", [*content, basis(prospects)])


def _likeliest_winner(prospects: Prospects) -> str:
    return prospects.simulation.teams[int(prospects.simulation.wins[-1].sum(axis=1).argmax())]


def _likeliest_final(prospects: Prospects) -> str:
    wins, teams = prospects.simulation.wins[-1], prospects.simulation.teams
    first, second = sorted(
        divmod(int((wins + wins.T).argmax()), len(teams)), key=lambda team: -wins[team].sum()
    )
    if all(
        prospects.text(teams[side], prospects.rounds[-1]) in ("through", "yes") for side in (first, second)
    ):
        return (
            f"{teams[first]} beat {teams[second]} in the final"
            if prospects.is_over
            else f"The final is {teams[first]} v {teams[second]}"
        )
    return f"The likeliest final is {teams[first]} v {teams[second]}, at {words.percent(wins[first, second] + wins[second, first])}"


def _route(prospects: Prospects, team: str) -> html.Section:
    season, route = prospects.season, likeliest_route(prospects.simulation, team)
    options = [
        Option(name, season.address.choosing(team=name).url, name == team) for name in season.evidence.teams
    ]
    steps = [_step(prospects, team, row) for row in route.itertuples()]
    return section(
        "The likeliest route",
        f"The opponent that {team} are likeliest to meet in each round, if they get there, and their chance of winning that tie.",
        controls(menu("Team", team, options)),
        html.Ol(steps, className="route") if steps else note(f"{team} reach the knockout rounds in no run."),
        csv=season.visit.offer("route", lambda: route),
    )


def _step(prospects: Prospects, team: str, row: Any) -> html.Li:
    season = prospects.season
    legs = _legs(season, row.stage, {team, row.opponent})
    if legs and all(leg.finished for leg in legs) and row.p_win in (0, 1):
        told = ["Won" if row.p_win else "Lost"]
    else:
        meet = "The tie is set" if legs else f"{words.percent(row.p_opponent)} to be the opponent"
        told = [meet, f"{words.percent(row.p_win)} to win it"]
    opponent = link(row.opponent, season.team_url(row.opponent))
    return html.Li([html.Small(words.stage(row.stage)), opponent, *map(html.Span, told)])


def _legs(season: Season, stage: str, teams: set[str]) -> list[Fixture]:
    return [one for one in fixtures(season) if one.match.stage == stage and {one.home, one.away} == teams]


def _bracket(prospects: Prospects, rules: Format, followed: str) -> html.Section:
    season, slots = prospects.season, prospects.simulation.slots
    sides: defaultdict[tuple[str, int, int], list[Any]] = defaultdict(list)
    for row in slots.itertuples():
        sides[row.stage, row.tie - 1, row.side].append(row)
    rounds = []
    for depth, (stage, order) in enumerate(zip(rules.rounds, _drawing_order(rules), strict=True)):
        ties = [
            html.Li(_tie(season, stage, sides[stage, tie, 1], sides[stage, tie, 2], followed))
            for tie in order
        ]
        rounds.append(html.Div([html.H3(words.stage(stage)), html.Ol(ties, className=_joins(rules, depth))]))
    return section(
        "The bracket",
        f"The teams likeliest to fill each side of each tie, with {followed} picked out.",
        html.Div(html.Div(rounds, className="bracket"), className="scrolls"),
        csv=season.visit.offer("bracket", lambda: slots),
    )


def _drawing_order(rules: Format) -> list[list[int]]:
    """Each round's ties from top to bottom, so that every tie stands beside those that feed it."""
    orders = [[0]]
    for later in reversed(rules.ties[1:]):
        orders.insert(
            0, [slot.places[0] for tie in orders[0] for slot in later[tie] if slot.kind == "winner"]
        )
    return orders


def _joins(rules: Format, depth: int) -> str:
    """How lines lead from this round's ties to the next round's. A round that is drawn afresh has none."""
    if depth + 1 == len(rules.ties) or rules.knockout[depth + 1].pairing != "bracket":
        return ""
    return {1: "straight", 2: "paired"}.get(len(rules.ties[depth]) / len(rules.ties[depth + 1]), "")  # type: ignore[call-overload]


def _tie(season: Season, stage: str, first: list[Any], second: list[Any], followed: str) -> html.Div:
    known = {side[0].team for side in (first, second) if len(side) == 1}
    legs = _legs(season, stage, known) if len(known) == 2 else []
    if not legs:
        return html.Div([_candidates(season, side, followed) for side in (first, second)], className="tie")
    lines = [
        _line(side[0].team, _goals(legs, side[0].team), match_url(season, legs[-1]), followed)
        for side in (first, second)
    ]
    return html.Div([html.Div(line) for line in lines], className="tie")


def _candidates(season: Season, rows: list[Any], followed: str) -> html.Div:
    shown = [row for row in rows[:_CANDIDATES_SHOWN] if row.probability >= _LEAST_SHOWN] or rows[:1]
    lines = [
        _line(
            row.team,
            f"{words.share(min(row.probability, 0.999))}%",
            season.team_url(row.team),
            followed,
            row.probability,
        )
        for row in shown
    ]
    label = rows[0].label if rows and not rows[0].label.startswith("W") else None
    return html.Div([html.Small(label) if label else None, *lines])


def _line(team: str, figure: str, url: str, followed: str, chance: float = 0) -> html.A:
    parts = [html.Span(team), html.B(figure)]
    return html.A(
        parts,
        href=url,
        className="followed" if team == followed else None,
        style={"--share": round(chance, 3)},
    )


def _goals(legs: list[Fixture], team: str) -> Node:
    """A side's goals in each leg, with any shoot-out in brackets."""
    figures = []
    for leg in legs:
        side, match = int(leg.away == team), leg.match
        if goals := match.extra_time or match.score:
            figures.append(
                f"{goals[side]} ({match.penalties[side]})" if match.penalties else str(goals[side])
            )
    return "  ".join(figures)
