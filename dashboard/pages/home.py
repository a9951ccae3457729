"""The front page: favourites, moves and the matches that matter, across the followed competitions."""

from collections.abc import Callable
from functools import partial
from typing import TypeVar

from dash import html

from dashboard.address import Address
from dashboard.parts import words
from dashboard.parts.blocks import Node, Page, columns, headline, link, note, notice, section, working
from dashboard.parts.chances import chance_cell, chance_column, move_item, round_columns, three_way
from dashboard.parts.forecast import why_no_forecast
from dashboard.parts.match_list import stake_words, three_way_key, when
from dashboard.parts.standings import short_record_columns, team_column
from dashboard.parts.stories import how_far, table_story, title_story
from dashboard.parts.tables import Column, table
from dashboard.parts.teams import team_link, team_name
from dashboard.request import PageRequest, SeasonContext
from footy.core.words import first_few
from footy.reports.season.chances import TeamChances, team_chances
from footy.reports.season.history import Move, moves
from footy.reports.season.matches import Fixture, with_forecasts
from footy.reports.season.stakes import MatchStakes, Stake, most_at_stake
from footy.reports.status import first_fetch
from footy.service.progress import Progress

T = TypeVar("T", Move, MatchStakes)

_MOST_CARDS = 6
_TEAMS_SHOWN = 4
_IN_THE_RACE = 0.1  # a chance of the title
_MOVES_SHOWN = 9
_MATCHES_SHOWN = 6
_SOON_DAYS = 7
_MOST_DAYS_APART = 21


def page(request: PageRequest) -> Page:
    progress = first_fetch(request.snapshot.workspace)
    chosen = request.snapshot.followed or request.snapshot.stored
    chosen = [one for one in chosen if not (progress and one.slug in progress.new)]
    if not chosen:
        return empty(request)
    seasons = [request.season(Address(competition=one.slug)).with_forecast() for one in chosen]
    title, today = "Who is likely to win", words.full_date(request.snapshot.now)
    top = headline(title, f"The favourites on {today}, what has changed, and what comes next.")
    featured = sorted(seasons, key=_is_over)[:_MOST_CARDS]
    cards = html.Div([_card(season) for season in featured], className="cards")
    everything = _every_competition(request, seasons) if len(seasons) > len(featured) else None
    return Page(
        title,
        [
            top,
            progress and _progress(request, progress),
            cards,
            columns(_moves(seasons), _next_matches(seasons)),
            everything,
        ],
    )


def _progress(request: PageRequest, progress: Progress) -> html.P:
    request.changing = True
    names = first_few(request.snapshot.workspace.catalogue.get(slug).name for slug in progress.new)
    return working(f"{progress.step}. Still to come: {names}.")


def empty(request: PageRequest) -> Page:
    if request.snapshot.workspace.settings.demo:
        waiting = working(
            "Its first cycle is running. On a new machine, compiling the simulator adds a few seconds."
        )
        return Page("The demo is starting", [headline("The demo is starting"), waiting])
    if progress := first_fetch(request.snapshot.workspace):
        title = "Fetching the first results and odds"
        why = (
            "Each competition appears as soon as its forecast is ready. The very first takes about a minute."
        )
        return Page(title, [headline(title, why), _progress(request, progress)])
    request.changing = request.snapshot.status.service.running  # its first cycle may be about to begin
    failing = [source for source in request.snapshot.status.sources if source.error or source.found_nothing]
    if failing:
        title = "No source has given any data"
        cause = "The store is empty. Here is what went wrong with each source, and when footy asks again."
    else:
        title = "Nothing here yet"
        cause = "The store is empty. If footy is collecting, this page will fill in by itself."
    ways = [
        ("To look around with no network, on a fictional league and cup:", "footy serve --demo"),
        ("To collect real results and odds now:", "footy refresh"),
        ("To load files of your own:", "footy import FILE"),
    ]
    if failing:  # each source's own advice says whether that would help
        del ways[1]
    steps = html.Dl(
        [html.Div([html.Dt(why), html.Dd(html.Code(command))]) for why, command in ways], className="steps"
    )
    errors = [notice(f"{source.label}: {source.remark}", "warning") for source in failing]
    return Page(title, [headline(title, cause), *errors, steps])


def _is_over(season: SeasonContext) -> bool:
    return (chances := team_chances(season)) is not None and chances.is_over


def _every_competition(request: PageRequest, seasons: list[SeasonContext]) -> html.Section:
    """A line each, where there are too many for cards."""

    def name(season: SeasonContext) -> list[Node]:
        return [link(season.competition.name, season.address.url), html.Small(season.evidence.label)]

    def favourite(season: SeasonContext) -> Node:
        if chances := team_chances(season):
            return team_link(season, chances.likeliest("champion")[0])
        return html.Span("No forecast" if season.problem else "Being worked out", className="faint")

    def chance(season: SeasonContext) -> Node:
        chances = team_chances(season)
        return chances and chance_cell(chances, chances.likeliest("champion")[0], "champion")

    def lead(season: SeasonContext) -> float:
        chances = team_chances(season)
        return chances.chance(chances.likeliest("champion")[0], "champion") if chances else 0

    def stage(season: SeasonContext) -> str:
        return "Finished" if _is_over(season) else "" if season.audit.why_no_table else how_far(season)

    shown = [
        Column("Competition", name, "name", order=lambda season: season.competition.name),
        Column("Favourites", favourite, "text breaks"),
        Column("Title", chance, "chance", order=lambda season: -lead(season)),
        Column("So far", stage, "text wide quiet breaks"),
    ]
    in_order = sorted(seasons, key=lambda season: season.competition.name)
    return section(
        "Every competition", None, table("Every competition", shown, in_order, address=request.address)
    )


def _card(season: SeasonContext) -> html.Article:
    chances, name, address = team_chances(season), season.competition.name, season.address
    links = [
        link("Full forecast" if chances and not chances.is_over else "Full table", address.url),
        link("Matches", address.to("matches").url),
        link("What changed", address.to("changes").url) if _open_moves(season) else None,
    ]
    return html.Article(
        [
            html.H2([link(name, address.url), html.Small(season.evidence.label)]),
            html.P(title_story(season, chances) if chances else table_story(season)),
            None if season.audit.why_no_table else _top(season, chances),
            *map(note, season.audit.notes),
            _biggest_move(season) if chances else why_no_forecast(season),
            html.Nav(links),
        ]
    )


def _top(season: SeasonContext, chances: TeamChances | None) -> html.Div:
    """The top of a league, where contenders from lower down take the last rows, or a cup's favourites."""
    label, rows = f"{season.competition.name}: the top", list(season.table.itertuples())
    record = short_record_columns(season)
    if chances is None:
        return table(label, record, rows[:_TEAMS_SHOWN], "standings")
    if season.title_by_table:
        favourite, *rivals = chances.likeliest("champion")[: _TEAMS_SHOWN - 1]
        racing = {favourite, *(team for team in rivals if chances.chance(team, "champion") >= _IN_THE_RACE)}
        kept = {row.team for row in sorted(rows, key=lambda row: row.team not in racing)[:_TEAMS_SHOWN]}
        shown = [*record, chance_column(chances, "champion")]
        return table(label, shown, [row for row in rows if row.team in kept], "standings")
    shown = [team_column(season), *round_columns(chances)[-2:]]
    return table(label, shown, chances.ranked(rows)[:_TEAMS_SHOWN])


def _open_moves(season: SeasonContext) -> list[Move]:
    chances = team_chances(season)
    return moves(season) if chances and not chances.is_over else []


def _biggest_move(season: SeasonContext) -> html.Div | None:
    moved = _open_moves(season)
    if not moved:
        return None
    heading = html.H3(f"Biggest move since {words.day(moved[0].since)}")
    return html.Div([heading, html.Ul(move_item(season, moved[0]), className="moves")])


def _in_turn(
    seasons: list[SeasonContext], ranked: Callable[[SeasonContext], list[T]]
) -> list[tuple[SeasonContext, T]]:
    """The first of each competition, then the second of each: a cup would outrank every league."""
    items = [(turn, season, item) for season in seasons for turn, item in enumerate(ranked(season))]
    return [(season, item) for _, season, item in sorted(items, key=lambda one: (one[0], -one[2].size))]


def _moves(seasons: list[SeasonContext]) -> html.Section:
    chosen = sorted(_in_turn(seasons, _open_moves)[:_MOVES_SHOWN], key=lambda pair: -pair[1].size)
    if not chosen:
        why = "None yet. A move is a change of a point or more since a forecast stored a round ago."
        return section("Biggest moves", None, note(why))
    items = [move_item(season, move, season.competition.name) for season, move in chosen]
    lede = "Since each competition's last round, in percentage points. Blue is good news for the team."
    return section("Biggest moves", lede, html.Ul(items, className="moves"))


def _next_matches(seasons: list[SeasonContext]) -> html.Section:
    """Without a simulation nothing is known to be at stake, so such matches only fill an empty list."""
    soon = partial(most_at_stake, within_days=_SOON_DAYS)
    ranked = _in_turn([one for one in seasons if one.simulation], soon) or _in_turn(seasons, soon)
    # A cup that begins in months must not displace this weekend's matches.
    first_day = min((found.fixture.match.day for _, found in ranked), default=0)
    ranked = [pair for pair in ranked if pair[1].fixture.match.day < first_day + _MOST_DAYS_APART]
    chosen = sorted(ranked[:_MATCHES_SHOWN], key=lambda pair: _order_of_play(pair[1].fixture))
    if not chosen:
        return section("Matches that matter", None, note("No source lists a coming match yet."))
    lede = "The coming matches whose results would move chances most, with the model's forecast."
    items = html.Ul([_match(season, *found) for season, found in chosen], className="matters")
    return section("Matches that matter", lede, items, three_way_key())


def _order_of_play(fixture: Fixture) -> tuple[object, float]:
    return fixture.date, fixture.kickoff.timestamp() if fixture.kickoff else 0


def _match(season: SeasonContext, fixture: Fixture, stakes: list[Stake]) -> html.Li:
    [fixture], chances = with_forecasts(season, [fixture]), team_chances(season)
    sides = team_name(season, fixture.home), team_name(season, fixture.away)
    return html.Li(
        [
            html.Small(f"{when(season, fixture)} · {season.competition.name}"),
            link(" v ".join(sides), season.match_url(fixture.match_id)),
            three_way(fixture.forecast and fixture.forecast.chances, sides),
            html.P(stake_words(chances, stakes[0])) if chances and stakes else None,
        ]
    )
