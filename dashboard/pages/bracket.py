"""The knockout rounds: every tie with its dates and its score or chances, and a team's route."""

import re
from itertools import groupby

from dash import html

from dashboard.parts import words
from dashboard.parts.blocks import (
    Node,
    Option,
    Page,
    controls,
    headline,
    key,
    menu,
    note,
    section,
    switch,
)
from dashboard.parts.cups.ties import days, final_story, route_section, stage_name, tie_days, whole_percent
from dashboard.parts.forecast import basis, why_no_forecast
from dashboard.parts.teams import team_label, team_link, team_name
from dashboard.request import SeasonContext
from footy.competitions import Format
from footy.errors import InputError
from footy.reports.season.chances import TeamChances, team_chances
from footy.reports.season.knockouts import bracket
from footy.reports.season.knockouts.bracket import Position, Side
from footy.reports.season.knockouts.ties import Tie, final_winner, ties
from footy.reports.season.matches import Fixture

_CROWDED_ROUND = 16  # ties, from which each side shows two teams instead of three
_LEAST_SHOWN = 0.02
_LABEL_LETTERS = 5
_ENDINGS = {"extra time": "extra time", "penalties": "penalties", "place": "higher place", "ruling": "ruling"}

Rounds = dict[str, list[Position]]


def page(season: SeasonContext) -> Page:
    if not (season.rules and season.rules.knockout):
        raise InputError("footy knows of no knockout rounds in this season.")
    chances = team_chances(season)
    if chances is None:
        return Page("Bracket", [headline("The bracket"), why_no_forecast(season), _ties_so_far(season)])
    if not bracket.is_played(chances):
        why = "The gap in the table is too wide for them to be played."
        return Page("Bracket", [headline("There are no play-offs", why)])
    team = season.address.one_of("team", season.evidence.teams) or bracket.likeliest_winner(chances)
    names = sorted(season.evidence.teams, key=lambda one: team_name(season, one))
    options = [
        Option(team_name(season, one), season.address.choosing(team=one).url, one == team) for one in names
    ]
    route = route_section(season, chances, team, controls(menu("Team", team_name(season, team), options)))
    content = [
        headline(*_story(season, chances)),
        html.Div([route, _bracket(season, chances, season.rules, team)], className="route-and-bracket"),
        None if final_winner(season) else basis(chances),
    ]
    return Page("Bracket", content)


def _story(season: SeasonContext, chances: TeamChances) -> tuple[str, str]:
    which = "the play-offs" if season.title_by_table else "the title"
    if winner := final_winner(season):
        won = "won the play-offs" if season.title_by_table else "are champions"
        return f"{team_name(season, winner)} {won}", final_story(season)
    likeliest, favourite = bracket.likeliest_final(chances), bracket.likeliest_winner(chances)
    pair = " v ".join(team_name(season, team) for team in likeliest[:2])
    chance = words.percent(bracket.final_winning_chance(chances, favourite))
    favoured = f"{team_name(season, favourite)} are the likeliest to win {which}, at {chance}."
    if all(chances.is_sure(team, chances.rounds[-1]) for team in (likeliest.favourite, likeliest.opponent)):
        return f"The final is {pair}", favoured
    return f"The likeliest final is {pair}, at {words.percent(likeliest.chance)}", favoured


def _bracket(season: SeasonContext, chances: TeamChances, rules: Format, followed: str) -> html.Section:
    """A phone leaves out the rounds before the current one, or before the one that the URL names."""
    rounds, dates, address = bracket.positions(chances), bracket.round_days(season), season.address
    opening = address.one_of("round", rules.rounds) or bracket.current_round(rounds)
    drawn = []
    for depth, (stage, order) in enumerate(zip(rules.rounds, _drawing_order(rules), strict=True)):
        boxes = [[_position(season, chances, rounds[stage][tie], followed, len(order))] for tie in order]
        if stage == rules.rounds[-1]:
            boxes = [[_champion(season), *boxes[0], _third_place(season, chances, followed)]]
        heading = [
            html.H3(stage_name(season, stage)),
            html.Time(days(*dates[stage]) if stage in dates else ""),
        ]
        listed = html.Ol([html.Li(box) for box in boxes], className=_joins(rules, rounds, depth))
        is_earlier = depth < rules.rounds.index(opening)
        drawn.append(html.Div([html.Header(heading), listed], className="earlier" if is_earlier else ""))
    options = [
        Option(words.stage(one), address.choosing(round=one).url, one == opening) for one in rules.rounds
    ]
    return section(
        "The bracket",
        f"Every tie, with {team_name(season, followed)} picked out.",
        _key(season, rounds),
        html.Div(switch("Round", options), className="opening-round"),
        html.Div(html.Div(drawn, className="bracket"), className="scrolls"),
        _open_halves(rules, rounds),
        _may_be_dropped(rules, chances),
        _series(season),
        csv=season.request.csv_url("bracket", lambda: chances.simulation.slots),
    )


def _ties_so_far(season: SeasonContext) -> Node:
    """What needs no forecast: each round's real ties, though not how they lead to each other."""
    if season.audit.why_no_table or not ties(season):
        return None
    drawn = []
    for stage, found in groupby(ties(season), lambda tie: tie.stage):
        boxes = html.Ol([html.Li(_tie(season, None, tie, "")) for tie in found])
        drawn.append(html.Div([html.Header(html.H3(stage_name(season, stage))), boxes]))
    return section(
        "The ties so far", None, html.Div(html.Div(drawn, className="bracket"), className="scrolls")
    )


def _key(season: SeasonContext, rounds: Rounds) -> Node:
    found = [position.tie for positions in rounds.values() for position in positions]
    if final_winner(season):
        has_gaps = not all(tie and tie.winner for tie in found)
        return note("No source has the results of the ties that show no winner.") if has_gaps else None
    meanings = {
        ("to-win", "Chance of winning the tie"): any(tie and not tie.winner for tie in found),
        ("to-fill", "Chance of being in the tie"): None in found,
    }
    return key(*(entry for entry, is_shown in meanings.items() if is_shown))


def _drawing_order(rules: Format) -> list[list[int]]:
    """Each round's ties from top to bottom, so that every tie stands beside those that feed it."""
    orders = [[0]]
    for later in reversed(rules.ties[1:]):
        orders.insert(
            0, [slot.places[0] for tie in orders[0] for slot in later[tie] if slot.kind == "winner"]
        )
    # A tie that leads only to a second chance goes between the others.
    for tie in set(range(len(rules.ties[0]))) - set(orders[0]):
        orders[0].insert(1, tie)
    return orders


def _joins(rules: Format, rounds: Rounds, depth: int) -> str:
    """How lines lead from this round's ties to the next round's. There are none where that is not known."""
    if depth + 1 == len(rules.ties) or not bracket.follows_the_lines(rules, rounds, depth + 1):
        return ""
    ties, next_ties = len(rules.ties[depth]), len(rules.ties[depth + 1])
    return "paired" if ties == 2 * next_ties else "straight" if ties == next_ties else ""


def _open_halves(rules: Format, rounds: Rounds) -> Node:
    for depth, round_ in enumerate(rules.knockout[1:], 1):
        if round_.pairing == "bracket" and not bracket.follows_the_lines(rules, rounds, depth):
            return note(
                "Where no line leads on, the sources give the ties but not their places in the draw. "
                "The chances allow for every way that the draw can have gone."
            )
    return None


def _may_be_dropped(rules: Format, chances: TeamChances) -> Node:
    if rules.knockout_within is None or chances.table_is_final:
        return None
    first, second = (words.ordinal(rules.first_entrant + place) for place in (1, 2))
    return note(
        f"There are no play-offs if the side in {first} ends more than {rules.knockout_within} points "
        f"ahead of {second}. The bracket supposes that they are played."
    )


def _series(season: SeasonContext) -> Node:
    if not (series := [tie for tie in ties(season) if tie.is_series]):
        return None
    told = "A best of three shows the goals of each match, and then the matches won."
    if any(tie.played and not tie.has_total for tie in series):
        told += " No source says who won some of the shoot-outs, so those ties have no count of wins."
    return note(told)


def _champion(season: SeasonContext) -> Node:
    if not (winner := final_winner(season)):
        return None
    title = "Play-off winners" if season.title_by_table else "Champions"
    return html.Div([html.Small(title), team_link(season, winner)], className="champion")


def _third_place(season: SeasonContext, chances: TeamChances, followed: str) -> Node:
    found = [_tie(season, chances, tie, followed) for tie in ties(season) if tie.stage == "third-place"]
    return html.Div([html.H4("Third place"), *found], className="third-place") if found else None


def _position(
    season: SeasonContext, chances: TeamChances, position: Position, followed: str, among: int
) -> html.Div:
    """`among` is the number of ties in its round."""
    if position.tie:
        return _tie(season, chances, position.tie, followed)
    sides = position.distinct_sides
    shown = (4 if among >= _CROWDED_ROUND else 6) // len(sides)
    return html.Div([_side(season, side, shown, followed) for side in sides], className="tie")


def _tie(season: SeasonContext, chances: TeamChances | None, tie: Tie, followed: str) -> html.Div:
    """It leads to its next match, or else to its last."""
    listed = [leg for leg in tie.legs if leg.is_listed]
    linked = [leg for leg in listed if not leg.finished][:1] or listed[-1:]
    is_open = not (tie.winner or final_winner(season))
    to_win = bracket.winning_chances(chances, tie) if chances and is_open else {}

    def line(team: str) -> html.Div:
        chance = to_win.get(team)
        parts = [html.Span(team_label(season, team)), *_goals(tie, team)]
        parts += [] if chance is None else [html.Em(whole_percent(chance))]
        states = {"followed": team == followed, "won": team == tie.winner, "beaten": team == tie.loser}
        return html.Div(
            html.A(
                parts,
                href=season.match_url(linked[0].match_id) if linked else season.team_url(team),
                className=" ".join(["to-win", *(name for name, holds in states.items() if holds)]),
                title=team_name(season, team),
                style={"--share": round(chance or 0, 3)},
            )
        )

    facts = " · ".join(filter(None, [tie_days(tie), _ENDINGS.get(tie.ending, "") if tie.winner else ""]))
    return html.Div([html.Time(facts) if facts else None, *map(line, tie.teams)], className="tie")


def _goals(tie: Tie, team: str) -> list[Node]:
    """A side's goals in each leg, then its total, with any shoot-out in brackets."""

    def shoot_out(leg: Fixture) -> str:
        return f" ({leg.match.penalties[leg.away == team]})" if leg.match.penalties else ""

    if not tie.played:
        return []
    legs = [f"{leg.goals_of(team)[0]}{shoot_out(leg) if tie.is_series else ''}" for leg in tie.played]
    total = f"{tie.total(team)[0]}{'' if tie.is_series else shoot_out(tie.played[-1])}"
    if not tie.has_total:
        return [html.I(", ".join(legs))]
    return [html.I((", " if tie.is_series else "+").join(legs)) if len(legs) > 1 else None, html.B(total)]


def _side(season: SeasonContext, side: Side, shown: int, followed: str) -> html.Div:
    def line(team: str, chance: float, is_sure: bool) -> html.A:
        is_bare = is_sure or final_winner(season)
        return html.A(
            [html.Span(team_label(season, team)), None if is_bare else html.Em(whole_percent(chance))],
            href=season.team_url(team),
            className="to-fill followed" if team == followed else "to-fill",
            title=team_name(season, team),
            style={"--share": 0 if is_bare else round(chance, 3)},
        )

    first, *others = side.candidates[:shown]
    lines = [line(*one) for one in (first, *(one for one in others if one.chance >= _LEAST_SHOWN))]
    return html.Div([_place_in_table(season, side.label), *lines])


def _place_in_table(season: SeasonContext, label: str) -> html.Small | None:
    """Where a side comes from, such as 1A. Of a label as long as 3A/B/C/D/F, there is room for the place."""
    if not (place := re.match(r"\d+", label)):
        return None
    is_lettered_conference = season.rules and season.rules.conferences
    in_short = len(label) > _LABEL_LETTERS or label.isdigit() or is_lettered_conference
    return html.Small(words.ordinal(int(place[0])) if in_short else label, title=label)
