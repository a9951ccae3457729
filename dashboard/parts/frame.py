"""What surrounds every page: the masthead, a competition's tabs and pickers, and the footer."""

import datetime as dt
from textwrap import shorten
from typing import Any

from dash import html

from dashboard.address import Address
from dashboard.parts import words
from dashboard.parts.blocks import Node, Option, Page, controls, labelled, link, menu, notice, prose
from dashboard.parts.models import model_line, model_title
from dashboard.request import SeasonContext
from footy.reports.search import search
from footy.reports.season.rounds import rounds
from footy.reports.shared.snapshot import Snapshot

_MOST_PROBLEM_LETTERS = 200
_DAY = dt.timedelta(days=1)


def framed(snapshot: Snapshot | None, address: Address, page: Page) -> list[Node]:
    """Without a snapshot, the frame asks nothing of the store."""
    warning = (
        _warning(snapshot, page) if snapshot and snapshot.editions and address.page != "status" else None
    )
    main = html.Main([warning, *page.content], id="content", tabIndex=-1)
    return [_masthead(snapshot, address), main, _footer(snapshot) if snapshot else None]


def season_heading(
    season: SeasonContext, tabs: list[html.A], in_other_seasons: str, has_models: bool
) -> html.Div:
    """The title, pickers and tabs. Picking another season leads to the page `in_other_seasons`."""
    address, (slug, shown), name = season.address, season.selection, season.competition.name
    elsewhere = address.to(in_other_seasons, date=None)
    editions = [one.season for one in season.snapshot.editions if one.competition == slug]
    stored = [label for one in editions for label in season.competition.labels(one)][::-1]
    seasons = [Option(one, elsewhere.choosing(season=one).url, one == shown) for one in stored]
    models = [
        Option(
            [model_title(one), html.Small(model_line(one))],
            address.choosing(model=one).url,
            one == season.model,
        )
        for one in season.models
    ]
    pickers = controls(
        menu("Season", shown, seasons),
        menu("Model", model_title(season.model), models) if has_models else None,
        _date_picker(season),
    )
    day: dict[str, Any] = {"data-day": words.full_date(season.as_of or season.today)}
    title = html.P([html.B(name), f" {shown}"], className="subject", **day)
    return html.Div([title, pickers, html.Nav(tabs, className="tabs", **labelled(name))], className="season")


def search_results(snapshot: Snapshot, text: str) -> list[dict[str, str]]:
    """For the search box, which search.js draws."""
    results = []
    for name, competition, team, season in search(snapshot, text):
        address = Address("team" if team else "", competition.slug).choosing(team=team, season=season)
        where = f"{competition.name} {season or ''}".strip() if team else competition.kind.capitalize()
        results.append({"name": name, "where": where, "url": address.url})
    return results


def _date_picker(season: SeasonContext) -> html.Div:
    """The arrows step by round, and the menu by day as well. The URL takes any day."""
    begun, latest, shown = rounds(season), season.address.choosing(date=None), season.as_of

    def on(day: dt.date | None) -> str:
        is_past = day is not None and day <= season.today
        return (latest.choosing(season=season.evidence.label, date=str(day)) if is_past else latest).url

    def arrow(text: str, meaning: str, url: str | None) -> Node:
        return (
            link(text, url, "button step", label=meaning) if url else html.Span(text, className="button step")
        )

    names = {one.day: f"{words.round_name(one, season.is_league)} · {words.day(one.day)}" for one in begun}
    before = max((day for day in names if day < (shown or dt.date.max)), default=None)
    after = min((day for day in names if day > (shown or dt.date.max)), default=None)
    options = [
        Option("Latest", latest.url, not shown),
        Option("A day earlier", on((shown or season.today) - _DAY)),
    ]
    options += [Option("A day later", on(shown + _DAY))] if shown else []
    options += [
        Option(f"Before {words.lower_start(names[day])}", on(day), day == shown) for day in reversed(names)
    ]
    picker = menu(
        "Before" if shown in names else "As of",
        names.get(shown, words.day(shown)) if shown else "latest",
        options,
    )
    back = arrow("‹", "A round earlier", on(before) if before else None)
    return html.Div(
        [back, picker, arrow("›", "A round later", on(after) if shown else None)], className="dates"
    )


def _masthead(snapshot: Snapshot | None, address: Address) -> html.Header:
    ordered = dict.fromkeys([*snapshot.followed, *snapshot.stored]) if snapshot else {}
    options = [
        Option(one.name, Address("", one.slug).url, one.slug == address.competition) for one in ordered
    ]
    navigation = [
        link("footy", "/", "brand"),
        menu("", "Competitions", options) if options else None,
        html.Button(html.Span("Search"), className="find", **labelled("Search for a team or a competition")),
        link("Ratings", "/ratings", current=address.page == "ratings"),
        link("Market", "/market", current=address.page == "market" and not address.competition),
        link("Status", "/status", current=address.page == "status"),
        html.Button(className="scheme", title="Light or dark", **labelled("Switch between light and dark")),
    ]
    return html.Header(html.Nav(navigation), className="masthead")


def _warning(snapshot: Snapshot, page: Page) -> Node:
    """The first sentence of the first problem. A season's pages leave out other seasons' problems."""
    problems = [one for one in snapshot.status.problems_of(page.edition) if one not in page.told]
    if not problems:
        return None
    first = shorten(words.first_sentence(problems[0]), _MOST_PROBLEM_LETTERS, placeholder="…")
    more = f"See all {len(snapshot.status.problems)} problems" if len(problems) > 1 else "See the status"
    return notice([html.Span(prose(first)), " ", link(more, "/status")], "warning")


def _footer(snapshot: Snapshot) -> html.Footer:
    check = "To check a figure, use its CSV link or `footy sql`. Forecasts are chances, not tips."
    sources = [source.label for source in snapshot.status.sources if source.last_success]
    data = "fictional" if snapshot.workspace.settings.demo else ", ".join(sources) or "imported files"
    # pictures.js writes these under a chart that is saved.
    caption: dict[str, Any] = {
        "data-credit": f"Chart: footy. Data: {data}.",
        "data-day": words.full_date(snapshot.now),
    }
    method = html.Span([" ", link("How it works", "/how-it-works")])
    return html.Footer([html.P(_credits(snapshot)), html.P([html.Span(prose(check)), method])], **caption)


def _credits(snapshot: Snapshot) -> str:
    if snapshot.workspace.settings.demo:
        return "The demo makes up its own data, and asks no real source."
    return " ".join(
        f"{source.label} last answered on {words.moment(source.last_success)}."
        for source in snapshot.status.sources
        if source.last_success
    )
