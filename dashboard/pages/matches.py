"""The coming matches and the results, with the model beside the market."""

from dash import html

from dashboard.data.fixtures import (
    Fixture,
    coming,
    fixture_frame,
    fixtures,
    left_to_play,
    match_forecasts,
    with_calls,
)
from dashboard.data.season import Season
from dashboard.data.stakes import importance, stakes_by_match
from dashboard.parts import words
from dashboard.parts.blocks import Node, Option, Page, controls, headline, menu, note, section, working
from dashboard.parts.forecast import prospects_of
from dashboard.parts.match_list import match_list, stake_words, three_way_key, when, zone_name

_MOST_SHOWN = 24


def page(season: Season) -> Page:
    ahead = coming(season)
    title, standfirst = _story(season, ahead)
    waiting = working("The matches are being forecast.") if match_forecasts(season) is None else None
    return Page("Matches", [headline(title, standfirst), waiting, _coming(season, ahead), _results(season)])


def _story(season: Season, ahead: list[Fixture]) -> tuple[str, Node]:
    stakes, prospects = stakes_by_match(season.simulation, ahead), prospects_of(season)
    biggest = max(ahead, key=lambda one: importance(stakes.get(one.match.match_id, [])), default=None)
    if not (biggest and prospects and stakes.get(biggest.match.match_id)):
        return "Matches", "The model's chances beside the market's."
    told = stake_words(prospects, stakes[biggest.match.match_id][0])
    return f"Most is at stake in {biggest.home} v {biggest.away}", [f"{when(season, biggest)}. ", *told, "."]


def _coming(season: Season, ahead: list[Fixture]) -> Node:
    prospects = prospects_of(season)
    if not ahead:
        hint = "No source lists a coming match yet. Fixtures often appear only a few days ahead."
        return section("Coming up", None, note(hint)) if left_to_play(season) else None
    shown, months = _by_month(season, ahead, "coming")
    stakes = stakes_by_match(season.simulation, shown)
    remarks = {
        match: stake_words(prospects, found[0]) for match, found in stakes.items() if prospects and found
    }
    model = "which never sees the match's own odds" if season.is_league else "which is fitted to prices"
    return section(
        "Coming up",
        f"Chances in per cent: the model's, {model}, and the market's latest, without its margin. "
        f"Kick-offs are in {zone_name(season)}.",
        controls(three_way_key(), months),
        match_list(season, with_calls(season, shown), remarks),
        csv=season.visit.offer("coming", lambda: fixture_frame(with_calls(season, ahead))),
    )


def _results(season: Season) -> html.Section | None:
    played = [one for one in reversed(fixtures(season)) if one.finished]
    if not played:
        return None
    shown, months = _by_month(season, played, "results")
    called = with_calls(season, shown)
    return section(
        "Results",
        "What the model and the closing market gave each result, with the one that happened in full colour.",
        controls(three_way_key(), months),
        match_list(season, called, {one.match.match_id: _hindsight(one) for one in called}),
        csv=season.visit.offer("results", lambda: fixture_frame(with_calls(season, played))),
    )


def _by_month(season: Season, listed: list[Fixture], choice: str) -> tuple[list[Fixture], Node]:
    """The nearest matches, or those of the month that the URL names, and a menu of the months."""
    if len(listed) <= _MOST_SHOWN:
        return listed, None
    address, asked = season.address, season.address.get(choice)
    months = {f"{one.date:%Y-%m}": f"{one.date:%B %Y}" for one in listed if one.date}
    nearest = f"The nearest {_MOST_SHOWN}"
    options = [Option(nearest, address.choosing(**{choice: None}).url, asked not in months)]
    options += [
        Option(name, address.choosing(**{choice: month}).url, month == asked)
        for month, name in months.items()
    ]
    if asked not in months:
        return listed[:_MOST_SHOWN], menu("Show", nearest.lower(), options)
    in_month = [one for one in listed if one.date and f"{one.date:%Y-%m}" == asked]
    return in_month, menu("Show", months[asked], options)


def _hindsight(fixture: Fixture) -> str | None:
    call, happened = fixture.call, fixture.happened
    if call is None:
        return None
    made = "Made before kick-off" if call.kind == "live" else "Replayed"
    if happened is None:
        return made
    market = f", the market {words.percent(fixture.market[happened])}" if fixture.market else ""
    return f"{made}: gave it {words.percent(call.chances[happened])}{market}"
