"""The front page: favourites, moves and the matches that matter, across the followed competitions."""

from itertools import zip_longest
from typing import NamedTuple

from dash import html

from dashboard.address import Address
from dashboard.data.fixtures import Fixture, coming, with_calls
from dashboard.data.history import moves
from dashboard.data.season import Season, choose_season, with_forecast
from dashboard.data.stakes import Stake, importance, stakes_by_match
from dashboard.pages.competition import title_story
from dashboard.parts import words
from dashboard.parts.blocks import Page, columns, headline, link, note, notice, section, working
from dashboard.parts.chances import Prospects, three_way
from dashboard.parts.forecast import prospects_of
from dashboard.parts.match_list import match_url, stake_words, three_way_key, when
from dashboard.parts.standings import record_columns, team_column
from dashboard.parts.tables import table
from dashboard.visit import Visit

_TEAMS_SHOWN = 4
_MOVES_SHOWN = 9
_MATCHES_SHOWN = 6
_SOON_DAYS = 7


class _Coming(NamedTuple):
    season: Season
    fixture: Fixture
    stakes: list[Stake]


def page(visit: Visit) -> Page:
    if not visit.snapshot.editions:
        return empty(visit)
    chosen = visit.snapshot.followed or visit.snapshot.stored
    seasons = [with_forecast(choose_season(visit, Address(competition=one.slug))) for one in chosen]
    forecast = [prospects for season in seasons if (prospects := prospects_of(season))]
    today = words.full_date(visit.snapshot.workspace.now())
    content = [
        headline(
            "Who is likely to win", f"The favourites on {today}, what has changed, and what comes next."
        ),
        html.Div([_card(season) for season in seasons], className="cards"),
        columns(_moves(forecast), _next_matches(seasons)),
    ]
    return Page("Who is likely to win", content)


def empty(visit: Visit) -> Page:
    if visit.snapshot.workspace.settings.demo:
        waiting = working(
            "Its first cycle is running. On a new machine, compiling the simulator adds half a minute."
        )
        return Page("The demo is starting", [headline("The demo is starting"), waiting])
    failing = [source for source in visit.snapshot.status.sources if source.error]
    if failing:
        title, cause = (
            "No source has answered",
            "The store is empty, and footy could not reach its sources. Is the network down?",
        )
    else:
        title, cause = (
            "Nothing here yet",
            "The store is empty. If footy is collecting, this page will fill in by itself.",
        )
    ways = [
        ("To look around with no network, on a fictional league and cup:", "footy serve --demo"),
        ("To collect real results and odds now:", "footy refresh"),
        ("To load files of your own:", "footy import FILE"),
    ]
    steps = html.Dl(
        [html.Div([html.Dt(why), html.Dd(html.Code(command))]) for why, command in ways], className="steps"
    )
    errors = [notice(f"{source.label}: {source.error}", "warning") for source in failing]
    return Page(title, [headline(title, cause), steps, *errors])


def _card(season: Season) -> html.Article:
    prospects, name, address = prospects_of(season), season.competition.name, season.address
    links = [
        link("Full forecast" if prospects else "Full table", address.url),
        link("Matches", address.to("matches").url),
    ]
    return html.Article(
        [
            html.H2([link(name, address.url), html.Small(season.evidence.season)]),
            html.P(title_story(prospects) if prospects else _no_story(season)),
            _top(season, prospects),
            _biggest_move(prospects),
            html.Nav(links),
        ]
    )


def _top(season: Season, prospects: Prospects | None) -> html.Div:
    """The top of a league, where a favourite from lower down takes the last row, or a cup's favourites."""
    label, rows = f"{season.competition.name}: the top", list(season.table.itertuples())
    record = [column for column in record_columns(season) if "wide" not in column.classes]
    if prospects is None:
        return table(label, record, rows[:_TEAMS_SHOWN], "standings")
    if season.is_league:
        lower = [row for row in rows[_TEAMS_SHOWN:] if row.team == prospects.likeliest("champion")[0]]
        shown = [*record, prospects.column("champion")]
        return table(label, shown, rows[: _TEAMS_SHOWN - len(lower)] + lower, "standings")
    shown = [team_column(season), *prospects.round_columns()[-2:]]
    return table(label, shown, prospects.ranked(rows)[:_TEAMS_SHOWN])


def _biggest_move(prospects: Prospects | None) -> html.Div | None:
    moved = moves(prospects.season) if prospects and not prospects.is_over else []
    if not (prospects and moved):
        return None
    heading = html.H3(f"Biggest move since {words.day(moved[0].since)}")
    return html.Div([heading, html.Ul(prospects.move(moved[0]), className="moves")])


def _no_story(season: Season) -> str:
    return "The season cannot be forecast" if season.problem else "The forecast is being worked out…"


def _moves(forecast: list[Prospects]) -> html.Section:
    found = [
        (move, prospects)
        for prospects in forecast
        if not prospects.is_over
        for move in moves(prospects.season)
    ]
    found.sort(key=lambda pair: -abs(pair[0].change))
    items = [
        prospects.move(move, prospects.season.competition.name) for move, prospects in found[:_MOVES_SHOWN]
    ]
    body = html.Ul(items, className="moves") if items else note("Nothing has moved by as much as a point.")
    return section(
        "Biggest moves", "Since the last round, in percentage points. Blue is good news for the team.", body
    )


def _next_matches(seasons: list[Season]) -> html.Section:
    """Competitions take turns, since every knockout tie would outrank any league match."""
    in_turn = zip_longest(*map(_by_importance, seasons))
    ranked = [found for turn in in_turn for found in sorted(filter(None, turn), key=_unimportance)]
    if not ranked:
        return section("Matches that matter", None, note("No source lists a coming match yet."))
    chosen = sorted(ranked[:_MATCHES_SHOWN], key=lambda one: (one.fixture.date, when(one.fixture)))
    lede = "The coming matches whose results would move chances most, with the model's forecast."
    items = html.Ul([_match(*found) for found in chosen], className="matters")
    return section("Matches that matter", lede, items, three_way_key())


def _by_importance(season: Season) -> list[_Coming]:
    ahead = [one for one in coming(season) if one.date]
    soon = [one for one in ahead if one.match.day < ahead[0].match.day + _SOON_DAYS]
    stakes = stakes_by_match(season.simulation, soon)
    return sorted(
        (_Coming(season, one, stakes.get(one.match.match_id, [])) for one in soon), key=_unimportance
    )


def _unimportance(found: _Coming) -> float:
    return -importance(found.stakes)


def _match(season: Season, fixture: Fixture, stakes: list[Stake]) -> html.Li:
    [fixture], prospects = with_calls(season, [fixture]), prospects_of(season)
    return html.Li(
        [
            html.Small(f"{when(fixture)} · {season.competition.name}"),
            link(f"{fixture.home} v {fixture.away}", match_url(season, fixture)),
            three_way(fixture.call and fixture.call.chances, (fixture.home, fixture.away)),
            html.P(stake_words(prospects, stakes[0])) if prospects and stakes else None,
        ]
    )
