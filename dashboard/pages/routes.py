"""Which page an address leads to."""

from collections.abc import Callable

from dash import html

from dashboard.address import Address
from dashboard.data.season import Season, choose_season, is_ahead_of_the_cycle, with_forecast
from dashboard.pages import best, bracket, competition, home, market, match, matches, status, team, what_if
from dashboard.parts.blocks import Node, Page, headline, link, notice
from dashboard.parts.frame import framed, season_heading
from dashboard.visit import Visit
from footy.errors import InputError

_SITE_PAGES: dict[str, Callable[[Visit], Page]] = {"": home.page, "status": status.page}
_FORECAST_PAGES: dict[str, Callable[[Season], Page]] = {
    "": competition.page,
    "bracket": bracket.page,
    "matches": matches.page,
    "match": match.page,
    "what-if": what_if.page,
    "team": team.page,
}
_PAGES = {**_FORECAST_PAGES, "best": best.page, "market": market.page}
_NO_SUCH_PAGE = "footy has no page at this address."


def page_for(visit: Visit) -> Page:
    try:
        page = _competition_page(visit) if visit.address.competition else _site_page(visit)
    except InputError as error:
        page = _apology("Nothing to show here", str(error)) if visit.snapshot.editions else home.empty(visit)
    return Page(f"{page.title} · footy", framed(visit.snapshot, visit.address, page.content))


def failure(reason: str) -> Page:
    page = _apology("This page could not be made", reason)
    return Page(page.title, framed(None, Address(), page.content))


def _site_page(visit: Visit) -> Page:
    if visit.address.page not in _SITE_PAGES:
        raise InputError(_NO_SUCH_PAGE)
    return _SITE_PAGES[visit.address.page](visit)


def _competition_page(visit: Visit) -> Page:
    name = visit.address.page
    if name not in _PAGES:
        raise InputError(_NO_SUCH_PAGE)
    season = choose_season(visit, visit.address)
    try:
        page = _PAGES[name](with_forecast(season) if name in _FORECAST_PAGES else season)
    except InputError as error:
        page = _apology("Nothing to show here", str(error))
    title = f"{page.title} · {season.evidence.name}"
    return Page(title, [season_heading(season), _awaiting_a_cycle(season), *page.content])


def _awaiting_a_cycle(season: Season) -> Node:
    """A cycle takes up only the current season of a followed competition."""
    is_cycled = season.competition in season.snapshot.followed and not season.address.get("season")
    if not (is_cycled and is_ahead_of_the_cycle(season)):
        return None
    return notice(
        "The data has changed since the last cycle. The table and the season's chances take that in; "
        "match forecasts and their scores wait for the next cycle, or for `footy refresh`."
    )


def _apology(title: str, reason: str) -> Page:
    return Page(title, [headline(title, reason), html.P(link("Go to the home page", "/", "button"))])
