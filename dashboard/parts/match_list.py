"""Lists of matches, with the model beside the market."""

from collections.abc import Iterable
from itertools import groupby
from typing import cast

from dash import html

from dashboard.parts import words
from dashboard.parts.blocks import Node, key, link, note, prose
from dashboard.parts.chances import three_way
from dashboard.parts.cups.ties import leg_name, tie_chances, tie_note
from dashboard.parts.teams import team_label, team_name
from dashboard.request import SeasonContext
from footy.reports.season.chances import TeamChances
from footy.reports.season.knockouts.ties import open_tie
from footy.reports.season.matches import Fixture
from footy.reports.season.stakes import Stake

_DAYS_WITHOUT_A_YEAR = 300  # ahead: about a season


def when(season: SeasonContext, fixture: Fixture) -> str:
    if fixture.date is None:
        return "No date yet"
    day = words.weekday(fixture.date)
    if (fixture.date - season.evidence.today).days > _DAYS_WITHOUT_A_YEAR:
        day += f" {fixture.date.year}"
    return f"{day}, {fixture.kickoff:%H:%M} {zone_name(season)}" if fixture.kickoff else day


def scoreline(fixture: Fixture) -> str:
    goals = fixture.goals or fixture.live
    return words.score(goals) if goals else "v"


def side_names(season: SeasonContext, fixture: Fixture) -> tuple[str, str]:
    return team_name(season, fixture.home), team_name(season, fixture.away)


def match_title(season: SeasonContext, fixture: Fixture) -> str:
    return f" {scoreline(fixture)} ".join(side_names(season, fixture))


def details(season: SeasonContext, fixture: Fixture) -> list[str]:
    """A match's round, and the state of its result."""
    return [
        leg_name(season, fixture),
        fixture.overdue or ("in play" if fixture.live else ""),
        "provisional" if fixture.provisional else "",
        "date estimated" if fixture.date_estimated else "",
    ]


def guessed_grounds(listed: list[Fixture]) -> Node:
    why = "A ground is guessed while no source lists the match and the rules do not say who is at home."
    return note(why) if any(one.match.ground_guessed for one in listed) else None


def with_estimate_mark(bar: Node, fixture: Fixture) -> Node:
    """The model's bar, marked if `estimates` is to explain it."""
    return html.Div(bar, className="estimate", title="Early estimate") if fixture.is_estimate else bar


def estimates(listed: Iterable[Fixture]) -> Node:
    why = (
        "≈ marks an early estimate from the teams' ratings alone. "
        "The model's own forecast follows a week or two before the match, and can differ by a few points."
    )
    return note(why) if any(one.is_estimate for one in listed) else None


def stake_words(chances: TeamChances, stake: Stake) -> list[Node]:
    """For a side in a knockout tie, what is at stake is the tie."""
    season = cast(SeasonContext, chances.season)
    if (tie := open_tie(season, stake.team)) and (told := tie_chances(season, chances, tie)):
        return told
    subject = html.B(f"{team_name(season, stake.team)}, {words.lower_first(chances.label(stake.outcome))}: ")
    return [subject, f"{words.percent(stake.win)} with a win, {words.percent(stake.loss)} with a defeat"]


def three_way_key() -> html.P:
    return key(("home", "First-named side wins"), ("draw", "Draw"), ("away", "Second-named side wins"))


def zone_name(season: SeasonContext) -> str:
    return season.evidence.edition.timezone.rpartition("/")[2].replace("_", " ") + " time"


def match_list(
    season: SeasonContext, chosen: list[Fixture], remarks: dict[int, Node], under: str | None = None
) -> html.Div:
    """Under a heading for each day, or else all `under` one. `remarks` are by match id."""
    parts = []
    for title, same in groupby(chosen, key=lambda one: under or _day(one)):
        heading = html.Header([html.H3(title), html.Span("Model"), html.Span("Market")])
        rows = [_row(season, one, remarks.get(one.match_id), with_day=bool(under)) for one in same]
        parts += [heading, html.Ul(rows)]
    has_more_facts = under or any(one.is_knockout for one in chosen)
    classes = "match-list more-facts" if has_more_facts else "match-list"
    return html.Div([*parts, estimates(chosen)], className=classes)


def _day(fixture: Fixture) -> str:
    return words.weekday(fixture.date) if fixture.date else "No date yet"


def _row(season: SeasonContext, fixture: Fixture, remark: Node, *, with_day: bool) -> html.Li:
    sides, forecast = side_names(season, fixture), fixture.forecast
    facts = [
        _day(fixture) if with_day else "",
        f"{fixture.kickoff:%H:%M}" if fixture.kickoff and not (fixture.finished or fixture.overdue) else "",
        *details(season, fixture),
        "chances to go through" if forecast and forecast.market != "1x2" else "",
    ]
    return html.Li(
        [
            html.Small(" · ".join(filter(None, facts))),
            html.Div([_pairing(season, fixture), html.Small(prose(tie_note(season, fixture)))]),
            with_estimate_mark(three_way(forecast and forecast.chances, sides, fixture.happened), fixture),
            three_way(fixture.market, sides, fixture.happened),
            html.Div([_difference(season, fixture), html.P(remark)], className="remarks"),
        ]
    )


def _pairing(season: SeasonContext, fixture: Fixture) -> Node:
    home, away = (html.Span(team_label(season, team)) for team in (fixture.home, fixture.away))
    sides = [home, html.B(scoreline(fixture)), away]
    classes = "pairing" if fixture.finished or fixture.live else "pairing unplayed"
    url = season.match_url(fixture.match_id)
    return link(sides, url, classes) if fixture.is_listed else html.Div(sides, className=classes)


def _difference(season: SeasonContext, fixture: Fixture) -> Node:
    found = fixture.difference
    if not (found and found.is_large):
        return None
    home, away = side_names(season, fixture)
    result = (home, "the draw", away)[found.result]
    told = f"Model {words.signed(100 * found.gap)} on {result}"
    return html.Mark(told, title="The model's chance less the market's, in percentage points")
