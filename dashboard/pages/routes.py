"""The registry of pages: which one an address leads to, and the tabs of a competition."""

from collections.abc import Callable
from typing import NamedTuple

from dash import html

from dashboard.address import Address
from dashboard.pages import (
    best,
    bracket,
    changes,
    competition,
    home,
    market,
    match,
    matches,
    method,
    ratings,
    status,
    team,
    what_if,
)
from dashboard.parts.blocks import Node, Page, by_width, headline, link, notice
from dashboard.parts.frame import framed, season_heading
from dashboard.request import PageRequest, SeasonContext
from footy.errors import InputError


class Route(NamedTuple):
    page: Callable[[SeasonContext], Page]
    league_tab: Node = None
    cup_tab: Node = None
    needs_knockout: bool = False  # or else it has no tab
    needs_forecast: bool = True
    has_models: bool = True
    parent: str | None = None  # the page that lists its subject, which stands in for it in another season


_MARKET_TAB = by_width("Against the market", "Market")

# By path: those under / and, in the order of their tabs, those under /competition/SLUG/.
_SITE_ROUTES = {
    "": home.page,
    "ratings": ratings.page,
    "status": status.page,
    "market": market.pooled,
    "how-it-works": method.page,
}
_ROUTES = {
    "": Route(competition.page, "Table", "Chances"),
    "bracket": Route(bracket.page, "Play-offs", "Bracket", needs_knockout=True),
    "matches": Route(matches.page, "Matches", "Matches"),
    "what-if": Route(what_if.page, "What if", "What if"),
    "best": Route(best.page, by_width("Really the best?", "Best?"), needs_forecast=False, has_models=False),
    "market": Route(market.page, _MARKET_TAB, _MARKET_TAB, needs_forecast=False),
    "match": Route(match.page, parent="matches"),
    "changes": Route(changes.page, parent=""),
    "how-it-works": Route(method.of_season, parent=""),
    "team": Route(team.page, parent=""),
}


def page_for(request: PageRequest) -> Page:
    address, snapshot = request.address, request.snapshot
    try:
        if address.page not in (_ROUTES if address.competition else _SITE_ROUTES):
            raise InputError("footy has no page at this address.")
        page = _competition_page(request) if address.competition else _SITE_ROUTES[address.page](request)
    except InputError as error:
        page = _error_page("Nothing to show here", str(error)) if snapshot.editions else home.empty(request)
    return Page(f"{page.title} · footy", framed(snapshot, address, page))


def failure(reason: str) -> Page:
    page = _error_page("This page could not be made", reason)
    return Page(page.title, framed(None, Address(), page))


def _competition_page(request: PageRequest) -> Page:
    path, season = request.address.page, request.season(request.address)
    route = _ROUTES[path]
    try:
        page = route.page(season.with_forecast() if route.needs_forecast else season)
    except InputError as error:
        page = _error_page("Nothing to show here", str(error))
    in_other_seasons = path if route.parent is None else route.parent
    heading = season_heading(season, _tabs(season, route.parent or path), in_other_seasons, route.has_models)
    # In one element, or a new notice would shift all that follows, and the browser would redraw it.
    notices = html.Div([notice(text) for text in season.notices()])
    title = f"{page.title} · {season.evidence.name}"
    edition = season.competition.slug, season.evidence.season
    return Page(title, [heading, notices, *page.content], season.notices(), edition)


def _tabs(season: SeasonContext, current: str) -> list[html.A]:
    return [
        link(label, season.address.to(path).url, current=path == current)
        for path, route in _ROUTES.items()
        if (label := route.league_tab if season.is_league else route.cup_tab)
        and (not route.needs_knockout or (season.rules and season.rules.knockout))
    ]


def _error_page(title: str, reason: str) -> Page:
    return Page(title, [headline(title, reason), html.P(link("Go to the home page", "/", "button"))])
