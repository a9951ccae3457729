"""The front page: favourites, moves and the matches that matter, across the followed competitions."""

from collections.abc import Callable, Iterable
from itertools import zip_longest
from typing import NamedTuple, TypeVar

from dash import html

from dashboard.address import Address
from dashboard.data.fixtures import Fixture, coming, with_calls
from dashboard.data.history import Move, moves
from dashboard.data.season import Season, choose_season, with_forecast
from dashboard.data.stakes import Stake, importance, stakes_by_match
from dashboard.pages.competition import table_story, title_story
from dashboard.parts import words
from dashboard.parts.blocks import Page, columns, headline, link, note, notice, section, working
from dashboard.parts.chances import Prospects, three_way
from dashboard.parts.forecast import prospects_of, why_no_forecast
from dashboard.parts.match_list import match_url, stake_words, three_way_key, when
from dashboard.parts.standings import short_record_columns, team_column
from dashboard.parts.tables import table
from dashboard.visit import Visit

T = TypeVar("T")

_TEAMS_SHOWN = 4
_MOVES_SHOWN = 9
_MATCHES_SHOWN = 6
_SOON_DAYS = 7


class _Coming(NamedTuple):
    season: Season
    fixture: Fixture
    stakes: list[Stake]

    def size(self) -> float:
        return importance(self.stakes)

    def order_of_play(self) -> tuple[object, float]:
        kickoff = self.fixture.kickoff
        return self.fixture.date, kickoff.timestamp() if kickoff else 0


class _Moved(NamedTuple):
    prospects: Prospects
    move: Move

    def size(self) -> float:
        return abs(self.move.change)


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
        title = "No source has answered"
        cause = "The store is empty, and footy could not reach its sources. Is the network down?"
    else:
        title = "Nothing here yet"
        cause = "The store is empty. If footy is collecting, this page will fill in by itself."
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
            html.P(title_story(prospects) if prospects else table_story(season)),
            _top(season, prospects),
            _biggest_move(prospects) if prospects else why_no_forecast(season),
            html.Nav(links),
        ]
    )


def _top(season: Season, prospects: Prospects | None) -> html.Div:
    """The top of a league, where a favourite from lower down takes the last row, or a cup's favourites."""
    label, rows = f"{season.competition.name}: the top", list(season.table.itertuples())
    record = short_record_columns(season)
    if prospects is None:
        return table(label, record, rows[:_TEAMS_SHOWN], "standings")
    if season.is_league:
        lower = [row for row in rows[_TEAMS_SHOWN:] if row.team == prospects.likeliest("champion")[0]]
        shown = [*record, prospects.column("champion")]
        return table(label, shown, rows[: _TEAMS_SHOWN - len(lower)] + lower, "standings")
    shown = [team_column(season), *prospects.round_columns()[-2:]]
    return table(label, shown, prospects.ranked(rows)[:_TEAMS_SHOWN])


def _biggest_move(prospects: Prospects) -> html.Div | None:
    moved = [] if prospects.is_over else moves(prospects.season)
    if not moved:
        return None
    heading = html.H3(f"Biggest move since {words.day(moved[0].since)}")
    return html.Div([heading, html.Ul(prospects.move(moved[0]), className="moves")])


def _in_turn(rankings: Iterable[list[T]], count: int, size: Callable[[T], float]) -> list[T]:
    """The first of each competition, then the second of each: a cup would outrank every league."""
    turns = (sorted(filter(None, turn), key=size, reverse=True) for turn in zip_longest(*rankings))
    return [item for turn in turns for item in turn][:count]


def _moves(forecast: list[Prospects]) -> html.Section:
    rankings = [[_Moved(one, move) for move in moves(one.season)] for one in forecast if not one.is_over]
    chosen = sorted(_in_turn(rankings, _MOVES_SHOWN, _Moved.size), key=_Moved.size, reverse=True)
    if not chosen:
        why = "None yet. A move is a change of a point or more since a forecast stored a round ago."
        return section("Biggest moves", None, note(why))
    items = [prospects.move(move, prospects.season.competition.name) for prospects, move in chosen]
    lede = "Since each competition's last round, in percentage points. Blue is good news for the team."
    return section("Biggest moves", lede, html.Ul(items, className="moves"))


def _next_matches(seasons: list[Season]) -> html.Section:
    """Without a simulation nothing is known to be at stake, so such matches only fill an empty list."""
    simulated = [_by_importance(season) for season in seasons if season.simulation]
    rankings = simulated if any(simulated) else map(_by_importance, seasons)
    chosen = sorted(_in_turn(rankings, _MATCHES_SHOWN, _Coming.size), key=_Coming.order_of_play)
    if not chosen:
        return section("Matches that matter", None, note("No source lists a coming match yet."))
    lede = "The coming matches whose results would move chances most, with the model's forecast."
    items = html.Ul([_match(*found) for found in chosen], className="matters")
    return section("Matches that matter", lede, items, three_way_key())


def _by_importance(season: Season) -> list[_Coming]:
    ahead = [one for one in coming(season) if one.date]
    soon = [one for one in ahead if one.match.day < ahead[0].match.day + _SOON_DAYS]
    stakes = stakes_by_match(season.simulation, soon)
    found = [_Coming(season, one, stakes.get(one.match.match_id, [])) for one in soon]
    return sorted(found, key=_Coming.size, reverse=True)


def _match(season: Season, fixture: Fixture, stakes: list[Stake]) -> html.Li:
    [fixture], prospects = with_calls(season, [fixture]), prospects_of(season)
    return html.Li(
        [
            html.Small(f"{when(season, fixture)} · {season.competition.name}"),
            link(f"{fixture.home} v {fixture.away}", match_url(season, fixture)),
            three_way(fixture.call and fixture.call.chances, (fixture.home, fixture.away)),
            html.P(stake_words(prospects, stakes[0])) if prospects and stakes else None,
        ]
    )
