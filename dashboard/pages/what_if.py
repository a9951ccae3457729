"""Pick results, and see the new chances beside the old. The scenario lives in the URL alone.

Nothing above the list of matches changes with a pick, so no row moves under the reader's finger.
`assets/what_if.js` reads the `data-` attributes, to make each pick count before the last one is answered.
"""

import json
import re
import shlex
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

from dash import dcc, html

from dashboard.parts import words
from dashboard.parts.blocks import (
    Node,
    Option,
    Page,
    columns,
    controls,
    headline,
    labelled,
    link,
    menu,
    note,
    notice,
    section,
    working,
)
from dashboard.parts.chances import chance_cell, chance_column, round_columns
from dashboard.parts.forecast import why_no_forecast
from dashboard.parts.match_list import guessed_grounds, match_title
from dashboard.parts.standings import team_column
from dashboard.parts.tables import Cell, table
from dashboard.parts.teams import team_name
from dashboard.request import SeasonContext
from footy.core.limits import MOST_GIVEN_IN_A_URL, MOST_GOALS
from footy.core.words import count
from footy.errors import InputError
from footy.reports.season.chances import TeamChances, team_chances
from footy.reports.season.picks import Choice, Picks, place_picks
from footy.reports.season.what_if import WhatIf, what_if
from footy.reports.shared.given import (
    Adjustment,
    Given,
    Points,
    Scenario,
    as_typed,
    checked,
    read_adjustment,
    read_given,
    team_finder,
)

T = TypeVar("T")
Supposed = Given | Points | Adjustment

_TITLE = "What if"
_MOST_NAMED = 2
_PARTS = ("given", "adjust")  # of the URL


@dataclass(frozen=True)
class _Draft:
    """A scenario on a page, with the texts that could not be read: by part of the URL, each with why."""

    season: SeasonContext
    picks: Picks
    unread: dict[str, dict[str, str]]

    def typed(self, one: Supposed | None) -> str:
        return as_typed(self.picks.briefly(one) if isinstance(one, Given) else one) if one else ""

    @property
    def query(self) -> dict[str, list[str]]:
        """With each result tied to its match, so that the address means the same next week."""
        parts = zip(_PARTS, (self.picks.scenario.given, self.picks.scenario.adjustments), strict=True)
        return {name: [*map(self.typed, part), *self.unread[name]] for name, part in parts}

    def url(self, old: str, new: str = "") -> str:
        """With one text in place of another. Either may be empty."""
        query: dict[str, Any] = self.query
        texts = query["adjust" if old in query["adjust"] else "given"]
        at = texts.index(old) if old else len(texts)
        texts[at : at + 1] = [new] if new else []
        return self.season.address.choosing(**query).url


def page(season: SeasonContext) -> Page:
    before, is_asked = team_chances(season), any(map(season.address.get, _PARTS))
    if before is None:
        return Page(_TITLE, [headline(_TITLE), why_no_forecast(season)])
    if before.is_over and not is_asked:
        over = "It is all decided. To see what might have been, pick an earlier date."
        return Page(_TITLE, [headline(_TITLE, over)])
    if sum(len(season.address.all(name)) for name in _PARTS) > MOST_GIVEN_IN_A_URL:
        many = f"This page takes at most {MOST_GIVEN_IN_A_URL} results. `footy forecast --given` takes more."
        return Page(_TITLE, [headline(_TITLE), notice(many, "warning"), html.P(_start_again(season))])
    draft, outcome = _play(season, before)
    query: dict[str, Any] = {"id": "choosing", "data-query": json.dumps(draft.query)}
    choosing = html.Div(_matches(draft), **query)
    top = headline("What if…", "Pick results, and see what they would do. Share the address to share them.")
    return Page(_TITLE, [top, columns(choosing, outcome, _own_words(draft), classes="what-if")])


def _play(season: SeasonContext, before: TeamChances) -> tuple[_Draft, Node]:
    """What cannot be read or played is told, and the rest goes ahead."""
    unread: dict[str, dict[str, str]] = {name: {} for name in _PARTS}
    team = season.remember("team finder", lambda: team_finder(season.snapshot.workspace, season.evidence))

    def read(name: str, reader: Callable[[str, Any], T]) -> Iterator[T]:
        for text in season.address.all(name):
            try:
                yield reader(text, team)
            except InputError as error:
                unread[name][text] = str(error)

    scenario = Scenario(tuple(read("given", read_given)), tuple(read("adjust", read_adjustment)))
    try:
        compared, instead = what_if(before, checked(scenario)), working("The new chances are on their way.")
    except InputError as error:
        compared, instead = None, notice(f"This cannot be played. {error}", "warning")
    draft = _Draft(season, compared.picks if compared else place_picks(season, scenario, None), unread)
    return draft, _outcome(draft, compared) if compared else html.Div([instead, *_left_out(draft)])


def _start_again(season: SeasonContext, classes: str = "") -> html.A:
    return link("Start again", season.address.choosing(given=None, adjust=None).url, f"button {classes}")


def _outcome(draft: _Draft, compared: WhatIf) -> html.Section:
    season, scenario = draft.season, draft.picks.playable
    after, rows = compared.after, season.table.itertuples()
    plain = [chance_column(after, outcome) for outcome in compared.outcomes]
    if not season.is_league:
        plain[: len(after.rounds) + 1], rows = round_columns(after), compared.before.ranked(rows)
    shown = [
        column._replace(cell=partial(_cell, compared, outcome))
        for column, outcome in zip(plain, compared.outcomes, strict=True)
    ]
    return section(
        "The new chances" if scenario else "The chances now",
        None if scenario else "They change as soon as you pick a result.",
        html.P(_unbroken(_story(season, compared, scenario)), className="story", role="status")
        if scenario
        else None,
        *_left_out(draft),
        *(_no_match(draft, one) for one in draft.picks.unplaced),
        table("Chances", [team_column(season), *shown], rows, "scenario" if scenario else ""),
        _command(draft) if scenario else None,
        csv=season.request.csv_url("what-if", compared.frame),
    )


def _story(season: SeasonContext, compared: WhatIf, scenario: Scenario) -> str:
    parts = (*scenario.given, *scenario.adjustments)
    things = "results" if len(parts) == len(scenario.results) else "things"
    named = ", and ".join(_in_words(season, one) for one in parts)
    supposed = named if len(parts) <= _MOST_NAMED else f"these {len(parts)} {things} happen"
    if not (biggest := compared.biggest_change()):
        return f"If {supposed}, no chance moves by as much as half a point."
    team, outcome = team_name(season, biggest[0]), words.lower_first(compared.before.label(biggest[1]))
    figures = f"from {compared.before.text(*biggest)} to {compared.new_text(*biggest)}"
    return f"If {supposed}, the biggest change is for {team}: {outcome}, {figures}."


def _unbroken(text: str) -> list[Node]:
    """So that no line ends inside a score."""
    return [html.Span(part) if index % 2 else part for index, part in enumerate(re.split(r"(\d+–\d+)", text))]


def _in_words(season: SeasonContext, supposed: Supposed) -> str:
    name = partial(team_name, season)
    if isinstance(supposed, Points):
        team, points = supposed
        return f"{name(team)} {'gain' if points > 0 else 'lose'} {count(abs(points), 'point')}"
    if isinstance(supposed, Adjustment):
        team, goals = supposed
        return f"{name(team)} are {abs(goals):g} goals a match {'better' if goals > 0 else 'worse'}"
    won = supposed.turned() if supposed.sign < 0 else supposed
    text = (
        f"{name(won.home)} beat {name(won.away)}"
        if won.sign
        else f"{name(won.home)} and {name(won.away)} draw"
    )
    text += "" if won.any_score else f" {words.score((won.home_goals, won.away_goals))}"
    return f"{text} and {name(won.on_penalties)} win on penalties" if won.on_penalties else text


def _left_out(draft: _Draft) -> Iterator[html.P]:
    """Texts that could not be read, and picks that real results have overtaken."""
    season = draft.season
    for text, why in (draft.unread["given"] | draft.unread["adjust"]).items():
        yield notice([f"{why} ", link("Remove it", draft.url(text))], "warning")
    for choice in draft.picks.overtaken:
        fixture, supposed = choice.fixture, choice.given
        assert supposed is not None
        real = match_title(season, fixture)
        if fixture.match.penalties and fixture.winner:
            real += f", won by {team_name(season, fixture.winner)} on penalties"
        told = f"Already played: {real}. That counts in place of “{_in_words(season, supposed)}”. "
        yield notice([told, link("Remove it", draft.url(draft.typed(supposed)))])


def _no_match(draft: _Draft, result: Given) -> html.P:
    why = (
        f"Left out: “{_in_words(draft.season, result)}”. They have no match left that is sure to be played. "
    )
    return notice([why, link("Remove it", draft.url(draft.typed(result)))], "warning")


def _cell(compared: WhatIf, outcome: str, row: Any) -> Cell:
    cell = chance_cell(compared.after, row.team, outcome)._replace(
        content=compared.new_text(row.team, outcome)
    )
    if not (change := compared.change(row.team, outcome)):
        return cell
    was = html.Small(
        f"was {compared.before.text(row.team, outcome)}", className="rose" if change > 0 else "fell"
    )
    return cell._replace(content=[html.B(cell.content), was], classes=f"{cell.classes} moved")


def _command(draft: _Draft) -> Node:
    season, scenario = draft.season, draft.picks.playable
    slug, label = season.selection
    command = ["footy", "forecast", slug, "--season", label, "--model", season.model]
    command += ["--as-of", str(season.as_of)] if season.as_of else []
    command += ["--runs", str(season.runs_on_demand)]
    command += [part for one in scenario.given for part in ("--given", draft.typed(one))]
    command += [part for one in scenario.adjustments for part in ("--adjust", draft.typed(one))]
    return html.Details([html.Summary("The same from a terminal"), note(html.Code(shlex.join(command)))])


def _matches(draft: _Draft) -> html.Section:
    season = draft.season
    address, team = (
        season.address.choosing(**draft.query),
        season.address.one_of("team", season.evidence.teams),
    )
    if not (offered := draft.picks.offered(team)):
        return section("Results", None, note("No match is left whose two sides are known."))
    names = {one: team_name(season, one) for one in season.evidence.teams}
    teams = [Option("All teams", address.choosing(team=None).url, not team)]
    teams += [
        Option(names[one], address.choosing(team=one).url, one == team)
        for one in sorted(names, key=names.__getitem__)
    ]
    clear = _start_again(season, "" if any(draft.query.values()) else "unseen")
    return section(
        "Results",
        "Pick a winner or a draw, then change the score. Pick it again to undo.",
        controls(menu("Matches of", names[team] if team else "all teams", teams), clear),
        html.Ul([_match(draft, choice) for choice in offered], className="choices"),
        guessed_grounds([choice.fixture for choice in offered]),
        note("A later tie is added once it is certain who meets.")
        if season.rules and season.rules.knockout
        else None,
    )


def _match(draft: _Draft, choice: Choice) -> html.Li:
    """Every control is a link to the scenario that it would make."""
    fixture, given, held = choice.fixture, choice.given, draft.typed(choice.given)
    names = {team: team_name(draft.season, team) for team in (fixture.home, fixture.away)}

    def pick(text: str, result: Given, *, chosen: bool, undone: Given | None = None, **aria: str) -> html.A:
        new, other = draft.typed(result), draft.typed(undone)
        data: dict[str, Any] = {"data-given": new, "data-undone": other, **aria}
        data |= {"aria-current": "true"} if chosen else {}
        return html.A(text, href=draft.url(held, other if chosen else new), **data)

    picks = [
        pick(text, result, chosen=given is not None and given.sign == result.sign)
        for text, result in zip(
            (names[fixture.home], "Draw", names[fixture.away]),
            map(choice.result, ((1, 0), (1, 1), (0, 1))),
            strict=True,
        )
    ]
    parts = [html.Small(_when(choice)), _steppers(draft, choice), html.Div(picks, className="picks")]
    if fixture.is_knockout:
        winners = [
            pick(
                names[team],
                result,
                chosen=given is not None and given.on_penalties == team,
                undone=result._replace(on_penalties=None),
                **labelled(f"{names[team]} win on penalties"),
            )
            for team in (names if choice.level_at else ())
            if (result := choice.on_penalties(team))
        ]
        parts.append(html.Div(["On penalties:", *winners] if winners else None, className="shoot-out"))
    row: dict[str, Any] = {"data-held": held, "data-match": as_typed(choice.result((0, 0)))}
    return html.Li(parts, **row)


def _when(choice: Choice) -> str:
    fixture = choice.fixture
    stage = words.stage(fixture.match.stage) if fixture.is_knockout else None
    undated = None if stage else "Ground guessed" if fixture.match.ground_guessed else "No date yet"
    return " · ".join(filter(None, [stage, words.day(fixture.date) if fixture.date else undated]))


def _steppers(draft: _Draft, choice: Choice) -> html.Div:
    given, sides = choice.given, (choice.fixture.home, choice.fixture.away)
    if given is None or given.any_score:
        return html.Div(html.Small("Any score") if given else None, className="steppers")
    score = given.home_goals, given.away_goals

    def steps(side: int) -> Iterator[html.A]:
        for by, sign, word in ((-1, "−", "fewer"), (1, "+", "more")):
            goals = list(score)
            goals[side] = min(max(goals[side] + by, 0), MOST_GOALS)
            data: dict[str, Any] = {"data-side": side, "data-by": by, "data-most": MOST_GOALS}
            data |= labelled(f"One goal {word} for {team_name(draft.season, sides[side])}")
            stepped = given._replace(home_goals=goals[0], away_goals=goals[1])
            yield html.A(sign, href=draft.url(draft.typed(given), draft.typed(stepped)), **data)

    return html.Div([*steps(0), html.B(words.score(score)), *steps(1)], className="steppers")


def _own_words(draft: _Draft) -> html.Section:
    season, scenario = draft.season, draft.picks.scenario
    examples = [(one.fixture.home, one.fixture.away) for one in draft.picks.offered(None)[:1]]
    first, second = (team_name(season, team) for team in (*examples, season.evidence.teams[:2])[0])
    boxes = [
        html.Label([label, dcc.Input(type="text", name=name, placeholder=example, autoComplete="off")])
        for name, label, example in (
            ("given", "A result, or points won or lost", f"{first} beat {second}"),
            ("adjust", "An injury or a signing, in goals a match", f"{first} -0.3"),
        )
    ]
    off_the_pitch = [one for one in (*scenario.given, *scenario.adjustments) if not isinstance(one, Given)]
    supposed = [
        html.Li([text, " ", link("Remove", draft.url(draft.typed(one)), label=f"Remove: {text}")])
        for one in off_the_pitch
        if (text := _in_words(season, one))
    ]
    return section(
        "In your own words",
        f"Say who beats or draws with whom, or write “{first} -6 points”.",
        html.Form([*boxes, html.Button("Add", type="submit", className="button")], className="typed"),
        html.Ul(supposed, className="supposed") if supposed else None,
    )
