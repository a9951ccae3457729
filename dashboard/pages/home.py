"""The front page: favourites, moves and the matches that matter, across the followed competitions."""

import datetime as dt

from dash import html

from dashboard.address import Address
from dashboard.data.fixtures import Fixture, coming, with_calls
from dashboard.data.history import moves
from dashboard.data.season import Season, choose_season, with_forecast
from dashboard.data.stakes import Stake, importance, stakes_by_match
from dashboard.pages.competition import title_story
from dashboard.parts import words
from dashboard.parts.blocks import Node, Page, columns, headline, link, note, notice, section
from dashboard.parts.chances import Prospects, three_way
from dashboard.parts.forecast import prospects_of
from dashboard.parts.match_list import match_url, stake_words, three_way_key, when
from dashboard.parts.standings import team_column
from dashboard.parts.tables import Column, table
from dashboard.visit import Visit

_TEAMS_SHOWN = 4
_MOVES_SHOWN = 8
_MATCHES_SHOWN = 5
_SOON = dt.timedelta(days=7)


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
        columns(_moves(forecast), _next_matches(seasons), classes="uneven"),
    ]
    return Page("Who is likely to win", content)


def empty(visit: Visit) -> Page:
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
    prospects, rows = prospects_of(season), list(season.table.itertuples())
    shown = [
        Column("#", lambda row: row.position, "position", "Position"),
        team_column(season),
        Column("P", lambda row: row.played, "played quiet", "Played"),
        Column("Pts", lambda row: row.points, "points", "Points"),
    ]
    if prospects and not season.is_league:
        by_team = {row.team: row for row in rows}
        rows = [by_team[team] for team in prospects.likeliest("champion")]
        shown = [team_column(season), *map(prospects.column, prospects.rounds[-1:])]
    if prospects:
        shown.append(prospects.column("champion"))
    name, address = season.competition.name, season.address
    return html.Article(
        [
            html.H2([link(name, address.url), html.Small(season.evidence.season)]),
            html.P(title_story(prospects) if prospects else _no_story(season)),
            table(f"{name}: the top", shown, _with_favourite(rows, prospects), "standings"),
            html.Nav(
                [
                    link("Full forecast" if prospects else "Full table", address.url),
                    link("Matches", address.to("matches").url),
                ]
            ),
        ]
    )


def _with_favourite(rows: list[Node], prospects: Prospects | None) -> list[Node]:
    """The top of the table, in which the favourite takes the last place if it is lower down."""
    favourite = prospects.likeliest("champion")[0] if prospects else None
    lower = [row for row in rows[_TEAMS_SHOWN:] if row.team == favourite]
    return rows[: _TEAMS_SHOWN - len(lower)] + lower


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
    candidates = []
    for season in seasons:
        ahead = coming(season)
        soon = [one for one in ahead if one.date and ahead[0].date and one.date < ahead[0].date + _SOON]
        stakes = stakes_by_match(season.simulation, soon)
        candidates += [(season, one, stakes.get(one.match.match_id, [])) for one in soon]
    chosen = sorted(candidates, key=lambda found: -importance(found[2]))[:_MATCHES_SHOWN]
    if not chosen:
        return section("Matches that matter", None, note("No source lists a coming match yet."))
    items = [_match(*found) for found in sorted(chosen, key=lambda found: found[1].date or dt.date.max)]
    lede = "The coming matches whose results would move chances most, with the model's odds in per cent."
    return section("Matches that matter", lede, html.Ul(items, className="matters"), three_way_key())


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
