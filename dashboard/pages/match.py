"""One match: the models and the market, what is at stake, likely scores, and every bookmaker's price."""

from functools import partial
from typing import Any, NamedTuple

import pandas as pd
from dash import html

from dashboard.parts import charts, words
from dashboard.parts.blocks import Node, Page, columns, figures, headline, key, link, note, section
from dashboard.parts.chances import shaded, three_way
from dashboard.parts.cups.ties import prize, tie_note
from dashboard.parts.match_list import details, estimates, match_title, side_names, when
from dashboard.parts.models import model_title
from dashboard.parts.tables import Cell, Column, table
from dashboard.parts.teams import team_link, team_name
from dashboard.request import SeasonContext
from footy.errors import InputError
from footy.reports.season.chances import TeamChances, team_chances
from footy.reports.season.knockouts.bracket import title_chance_if_through, winning_chances
from footy.reports.season.knockouts.ties import Tie, tie_of
from footy.reports.season.matches import (
    Fixture,
    MatchForecast,
    every_forecast,
    fixtures,
    is_closing,
    with_forecasts,
)
from footy.reports.season.prices import Book, ResultChances, books, known_odds, market_movement, market_over
from footy.reports.season.score_grid import ScoreGrid
from footy.reports.season.stakes import Stake, stakes_by_match, tie_stakes

_GOALS = ("0", "1", "2", "3", "4", "5+")
_SIDES = ("home", "draw", "away")
_FEWEST_FOR_A_LINE = 3
_TOTALS, _HANDICAPS_AROUND_EVEN = (1.5, 2.5, 3.5, 4.5), 0.5


class _Forecaster(NamedTuple):
    name: str
    title: str
    status: str
    kind: str | None
    chances: ResultChances


def page(season: SeasonContext) -> Page:
    asked = season.address.get("match")
    found = [one for one in fixtures(season) if one.is_listed and str(one.match_id) == asked]
    if not found:
        raise InputError("This season has no such match, or did not know of it on this date.")
    [fixture] = with_forecasts(season, found)
    title, ground = match_title(season, fixture), "Neutral ground" if fixture.match.ground == 0 else ""
    facts = [when(season, fixture), ground, *details(season, fixture), tie_note(season, fixture)]
    forecasters, stakes = _forecasters(season, fixture), _stakes(season, fixture)
    left = html.Div([stakes, forecasters] if fixture.is_knockout else [forecasters, stakes])
    content = [
        columns(left, _scores(season, fixture), classes="mostly-first"),
        _goal_markets(season, fixture),
        _prices(season, fixture),
    ]
    return Page(title, [headline(title, " · ".join(filter(None, facts))), *content])


def _forecasters(season: SeasonContext, fixture: Fixture) -> html.Section:
    rows = [
        _Forecaster(model, model_title(model), _status(forecast, fixture), forecast.kind, forecast.chances)
        for model, forecast in every_forecast(season, fixture).items()
    ]
    if fixture.market:
        market = "Closing market" if fixture.finished and is_closing(season, fixture) else "Market"
        rows.append(_Forecaster(market, market, "", None, fixture.market))
    if not rows:
        return section("Model and market", None, note("There is no forecast or price for this match."))
    home, away = sides = side_names(season, fixture)

    def column(heading: str, index: int) -> Column:
        return Column(
            heading, lambda row: words.percent(row.chances[index]) if row.chances[index] else "", "side"
        )

    shown = [
        Column("Forecaster", lambda row: [row.title, html.Small(row.status)], "name"),
        *map(column, (home, "Draw", away), range(3)),
        Column("", lambda row: three_way(row.chances, sides, fixture.happened), "wide drawn"),
    ]
    to_qualify = fixture.forecast and fixture.forecast.market != "1x2"
    lede = "The chance of going through." if to_qualify else "The chance of each result after 90 minutes."
    frame = pd.DataFrame(
        [(row.name, *row.chances, row.kind) for row in rows],
        columns=["forecaster", "p_home", "p_draw", "p_away", "kind"],
    )
    return section(
        "Model and market",
        f"{lede} The market is the bookmakers' odds, without their margin.",
        table("Model and market", shown, rows, "forecasters"),
        estimates([fixture]),
        csv=season.request.csv_url("forecasters", lambda: frame),
    )


def _status(forecast: MatchForecast, fixture: Fixture) -> str:
    if forecast.kind is None:
        return "≈ early estimate"
    return "worked out afterwards" if forecast.kind == "replay" and fixture.finished else ""


def _stakes(season: SeasonContext, fixture: Fixture) -> Node:
    chances, title = team_chances(season), "What is at stake"
    if fixture.finished or chances is None:
        return None
    url = season.address.to("what-if", team=fixture.home).url
    what_if = html.P(link("Set a score and see every team's chances", url))
    tie = tie_of(season, fixture)
    if tie and (told := _tie_stakes(season, chances, fixture, tie)):
        return section(title, *told, what_if)
    stakes = stakes_by_match(season, [fixture]).get(fixture.match_id)
    if stakes is None:
        return section(title, "This is worked out for the next few matches only.", what_if)
    if not stakes:
        return section(title, "No result would move a chance by half a point.", what_if)
    order = list(chances.simulation.chances)
    stakes.sort(key=lambda stake: (stake.team != fixture.home, order.index(stake.outcome)))
    return section(
        title,
        "Each side's chances now, and after each result.",
        table(title, _stake_columns(season, chances), stakes),
        what_if,
        csv=season.request.csv_url("stakes", lambda: pd.DataFrame(stakes)),
    )


def _tie_stakes(season: SeasonContext, chances: TeamChances, fixture: Fixture, tie: Tie) -> list[Node]:
    """A lede and what follows it, or nothing where the tie's chances are not known."""
    known = winning_chances(chances, tie)
    if not known:
        return []
    told: list[Node] = [
        "The chance of winning the tie, with any extra time and penalties.",
        figures(
            (f"{team_name(season, team)} {prize(season, tie)}", words.percent(known[team])) for team in known
        ),
    ]
    if len(tie.legs) > 1 and (stakes := tie_stakes(season, fixture)):
        told.append(table("What is at stake", _stake_columns(season, chances), stakes))
    titles = [
        f"{team_name(season, team)} {words.percent(chances.chance(team, 'champion'))} now, and "
        f"{words.percent(after)} if they go through."
        for team in known
        if (after := title_chance_if_through(chances, tie, team)) is not None
    ]
    return [*told, html.P(["Chance of the title: ", " ".join(titles)]) if titles else None]


def _stake_columns(season: SeasonContext, chances: TeamChances) -> list[Column]:
    def after(heading: str, result: str) -> Column:
        def cell(stake: Stake) -> Node:
            chance, tone = getattr(stake, result), chances.tone(stake.outcome)
            return None if chance is None else shaded(words.percent(chance), chance, tone)

        return Column(heading, cell, "chance")

    def name(stake: Stake) -> list[Node]:
        return [team_link(season, stake.team), html.Small(chances.label(stake.outcome))]

    now = Column("Now", lambda stake: words.percent(stake.now), "side")
    results = after("If they win", "win"), after("If they draw", "draw"), after("If they lose", "loss")
    return [Column("Team", name, "name"), now, *results]


def _scores(season: SeasonContext, fixture: Fixture) -> html.Section | None:
    if not (fixture.forecast and fixture.forecast.goals):
        return None
    (home_xg, away_xg), (home, away) = fixture.forecast.goals, side_names(season, fixture)
    scores = ScoreGrid(home_xg, away_xg)
    likeliest, chance = scores.likeliest()
    lede = (
        f"The model {'expected' if fixture.finished else 'expects'} {home_xg:.1f} goals from {home} and "
        f"{away_xg:.1f} from {away} in 90 minutes. The likeliest score {'was' if fixture.finished else 'is'} "
        f"{words.score(likeliest)}, at {words.percent(chance)}. Each square is a chance in per cent."
    )
    grid = [html.Small(f"{away} goals"), html.Small(f"{home} goals"), _grid(scores, fixture)]
    csv = season.request.csv_url("scores", scores.frame)
    return section("Likely scores", lede, html.Div(grid, className="score-grid"), csv=csv)


def _grid(scores: ScoreGrid, fixture: Fixture) -> html.Div:
    goals = range(len(_GOALS))
    pooled = scores.up_to(goals[-1])
    real = tuple(min(scored, goals[-1]) for scored in fixture.match.score or ())

    def cell(home: int, away: int) -> Cell:
        tone = "good" if home > away else "bad" if home < away else "neutral"
        classes = f"{tone} happened" if (home, away) == real else tone
        return Cell(words.share(pooled[home, away]), classes, 0.8 * pooled[home, away] / pooled.max())

    shown = [Column(_GOALS[away], partial(cell, away=away)) for away in goals]
    return table("Scores, in per cent", [Column("", _GOALS.__getitem__, "name"), *shown], goals, "heat")


def _goal_markets(season: SeasonContext, fixture: Fixture) -> html.Section | None:
    if not (fixture.forecast and fixture.forecast.goals):
        return None
    scores = ScoreGrid(*fixture.forecast.goals)
    bets, even = scores.markets(), scores.even_handicap()
    is_near = (bets["line"] - even).abs() <= _HANDICAPS_AROUND_EVEN
    shown = {
        "Goals": (bets["selection"] == "over") & bets["line"].isin(_TOTALS),
        "Asian handicap": (bets["selection"] == "home") & is_near,
    }
    shown["Goals"] |= bets["selection"] == "yes"

    def name(bet: Any) -> str:
        if bet.market == "asian-handicap":
            return f"{team_name(season, fixture.home)} {words.signed(bet.line, 2)}"
        return "Both teams score" if bet.market == "both-score" else f"Over {bet.line}"

    def odds(bet: Any) -> str:
        return f"{bet.fair_odds:.2f}" if pd.notna(bet.fair_odds) else ""

    priced = [Column("Chance", lambda bet: words.percent(bet.probability), "side"), Column("Fair odds", odds)]
    tables = [
        table(title, [Column(title, name, "name"), *priced], bets[rows].itertuples())
        for title, rows in shown.items()
    ]
    lede = (
        "From the same scores. Fair odds are decimal, with no margin. "
        "A handicap's chance leaves out bets that are refunded."
    )
    if market := market_over(season).get(fixture.match_id):
        lede += f" The market gives over 2.5 goals {words.percent(market)}."
    csv = season.request.csv_url("goal-markets", lambda: bets)
    return section("Goal markets", lede, columns(*tables), csv=csv)


def _prices(season: SeasonContext, fixture: Fixture) -> html.Section:
    odds = known_odds(season, fixture.match_id)
    if odds.empty:
        return section(
            "Prices", None, note(f"No source has priced this match{'' if fixture.finished else ' yet'}.")
        )

    def name(book: Book) -> str:
        return book.last.bookmaker + (" (to go through)" if book.last.market != "1x2" else "")

    def taken(book: Book) -> str:
        return "closing" if book.last.closing else words.moment(book.last.taken_at)

    home, away = side_names(season, fixture)
    shown = [
        Column("Bookmaker", name, "name"),
        *map(_price_column, (home, "Draw", away), _SIDES),
        Column("Margin", lambda book: words.signed(100 * book.margin, 1).lstrip("+") + "%", "quiet wide"),
        Column("Taken", taken, "quiet wide"),
    ]
    return section(
        "Prices",
        "Each bookmaker's last decimal odds. An arrow shows a move since its first price.",
        table("Prices", shown, books(odds), "prices"),
        _movement(season, fixture),
        csv=season.request.csv_url("prices", lambda: odds),
    )


def _price_column(heading: str, side: str) -> Column:
    def cell(book: Book) -> Node:
        first, last = (getattr(row, f"{side}_odds") for row in book)
        if pd.isna(last):
            return ""
        moved = f"{'↑' if last > first else '↓'} from {first:.2f}" if abs(last - first) >= 0.005 else ""
        return Cell([f"{last:.2f}", html.Small(moved)])

    return Column(heading, cell, "price")


def _movement(season: SeasonContext, fixture: Fixture) -> Node:
    own = market_movement(season, fixture.match_id)
    if own["taken_at"].nunique() < _FEWEST_FOR_A_LINE:
        return None
    times, fair = own["taken_at"].dt.strftime("%Y-%m-%d %H:%M"), [own[f"p_{side}"] for side in _SIDES]
    home, away = side_names(season, fixture)
    names, colours = (home, "Draw", away), (charts.BLUE, charts.GREY, charts.ORANGE)
    lines = [charts.line(names[i], times, fair[i], colours[i], ".1%", shape="hv") for i in range(3)]
    lede = "The market's chances as its prices moved, without the margin."
    x = charts.date_axis(own["taken_at"].dt.tz_localize(None)) | {"hoverformat": "%-d %b, %H:%M UTC"}
    legend = key(*zip(_SIDES, names, strict=True))
    chart = charts.chart(
        lede, lines, x, {"tickformat": ".0%", "rangemode": "tozero"} | charts.axis_title("Chance")
    )
    return html.Div(
        [html.H3("Movement"), html.P(lede, className="lede"), legend, chart], className="movement"
    )
