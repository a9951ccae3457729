"""The coming matches and the results, with the model beside the market."""

from dash import html

from dashboard.parts.blocks import (
    Node,
    Option,
    Page,
    controls,
    headline,
    menu,
    note,
    section,
    switch,
    working,
)
from dashboard.parts.cups.ties import tie_chances
from dashboard.parts.match_list import match_list, match_title, stake_words, three_way_key, when, zone_name
from dashboard.request import SeasonContext
from footy.core.words import count
from footy.reports.season import matches
from footy.reports.season.chances import TeamChances, team_chances
from footy.reports.season.knockouts.ties import tie_of
from footy.reports.season.matches import LARGE_DIFFERENCE, Fixture, fixture_frame, with_forecasts
from footy.reports.season.stakes import Stake, most_at_stake, stakes_by_match

_MOST_SHOWN = 24
_BY_DIFFERENCE = "difference"


def page(season: SeasonContext) -> Page:
    lists = [_awaiting(season), _coming(season), _results(season)]
    waiting = working("The matches are being forecast.") if season.request.changing else None
    return Page("Matches", [headline(*_story(season)), waiting, _order(season), *lists])


def _story(season: SeasonContext) -> tuple[str, Node]:
    ranked, chances = most_at_stake(season, within_days=7), team_chances(season)
    if chances and ranked and (told := _at_stake(season, chances, *ranked[0])):
        biggest = ranked[0].fixture
        return f"Most is at stake in {match_title(season, biggest)}", [
            f"{when(season, biggest)}. ",
            *told,
            ".",
        ]
    if season.played and not matches.left_to_play(season) and (not chances or chances.is_over):
        return "Every result", f"All {count(season.played, 'match')}, and what was expected of each."
    return "Matches", "The model's chances beside the market's."


def _order(season: SeasonContext) -> html.Div:
    address, by_difference = season.address, season.address.get("order") == _BY_DIFFERENCE
    options = [
        Option("By date", address.choosing(order=None).url, not by_difference),
        Option(
            "Where model and market differ most", address.choosing(order=_BY_DIFFERENCE).url, by_difference
        ),
    ]
    points = f"{100 * LARGE_DIFFERENCE:.0f} percentage points"
    marked = f"A tag shows where the model is {points} or more above or below the market."
    return html.Div([switch("Order", options), note(f"{marked} It is no tip.")], className="order")


def _awaiting(season: SeasonContext) -> html.Section | None:
    late = [one for one in reversed(matches.fixtures(season)) if one.overdue]
    if not late:
        return None
    shown, months = _chosen(season, late, "awaiting")
    return section(
        "Awaiting result",
        "No source has given these scores yet, so the table and the chances count the matches as unplayed.",
        controls(three_way_key(), months),
        _list(season, shown, {}),
        csv=season.request.csv_url("awaiting", lambda: fixture_frame(with_forecasts(season, late))),
    )


def _coming(season: SeasonContext) -> Node:
    ahead, chances = matches.coming(season), team_chances(season)
    if not ahead:
        hint = "No source lists a coming match yet. Fixtures often appear only a few days ahead."
        is_all_played = all(one.overdue for one in matches.left_to_play(season))
        return None if is_all_played else section("Coming up", None, note(hint))
    shown, months = _chosen(season, ahead, "coming")
    stakes = stakes_by_match(season, shown)
    remarks = {
        one.match_id: _at_stake(season, chances, one, stakes.get(one.match_id, []))
        for one in shown
        if chances
    }
    return section(
        "Coming up",
        "The chance of each result after 90 minutes, in per cent: the model's, and the bookmakers' latest. "
        f"Kick-offs are in {zone_name(season)}.",
        controls(three_way_key(), months),
        _list(season, shown, remarks),
        csv=season.request.csv_url("coming", lambda: fixture_frame(with_forecasts(season, ahead))),
    )


def _at_stake(
    season: SeasonContext, chances: TeamChances, fixture: Fixture, stakes: list[Stake]
) -> list[Node]:
    if (tie := tie_of(season, fixture)) and (told := tie_chances(season, chances, tie)):
        return told
    return stake_words(chances, stakes[0]) if stakes else []


def _results(season: SeasonContext) -> html.Section | None:
    played = [one for one in reversed(matches.fixtures(season)) if one.finished]
    if not played:
        return None
    shown, months = _chosen(season, played, "results")
    return section(
        "Results",
        "The chance that the model and the market gave each result after 90 minutes, in per cent. "
        "What happened is in full colour. A forecast that was worked out afterwards used earlier days only.",
        controls(three_way_key(), months),
        _list(season, shown, {one.match_id: _when_forecast(one) for one in shown}),
        csv=season.request.csv_url("results", lambda: fixture_frame(with_forecasts(season, played))),
    )


def _list(season: SeasonContext, shown: list[Fixture], remarks: dict[int, Node]) -> html.Div:
    by_difference = season.address.get("order") == _BY_DIFFERENCE
    return match_list(season, shown, remarks, "The biggest difference first" if by_difference else None)


def _chosen(season: SeasonContext, listed: list[Fixture], choice: str) -> tuple[list[Fixture], Node]:
    """With their forecasts, the first matches or those of the month in the URL, and a menu of the months."""
    address, asked, first = season.address, season.address.get(choice), f"The nearest {_MOST_SHOWN}"
    months = {f"{one.date:%Y-%m}": f"{one.date:%B %Y}" for one in listed if one.date}
    if address.get("order") == _BY_DIFFERENCE:
        listed, first = matches.by_difference(season, listed), f"The top {_MOST_SHOWN}"
    if len(listed) <= _MOST_SHOWN:
        return with_forecasts(season, listed), None
    options = [Option(first, address.choosing(**{choice: None}).url, asked not in months)]
    options += [
        Option(name, address.choosing(**{choice: month}).url, month == asked)
        for month, name in months.items()
    ]
    if asked not in months:
        return with_forecasts(season, listed[:_MOST_SHOWN]), menu("Show", first.lower(), options)
    in_month = [one for one in listed if one.date and f"{one.date:%Y-%m}" == asked]
    return with_forecasts(season, in_month), menu("Show", months[asked], options)


def _when_forecast(fixture: Fixture) -> str | None:
    if fixture.forecast is None:
        return None
    return "Forecast before kick-off" if fixture.forecast.kind == "live" else "Worked out afterwards"
