"""One team: how it stands or ended, its chances, its route, its strength over time and its matches."""

from itertools import cycle

from dash import html

from dashboard.parts import charts, words
from dashboard.parts.blocks import (
    Node,
    Page,
    columns,
    figures,
    headline,
    key,
    link,
    note,
    prose,
    section,
    working,
)
from dashboard.parts.chances import three_way
from dashboard.parts.cups.ties import final_story, leg_name, margin_for, route_section, stage_name, tie_note
from dashboard.parts.forecast import basis, provenance, too_early_for_a_line, why_no_forecast
from dashboard.parts.match_list import estimates, guessed_grounds, side_names, with_estimate_mark
from dashboard.parts.standings import group_name, result_mark
from dashboard.parts.tables import Column, table
from dashboard.parts.teams import COLOURS, team_colours, team_label, team_name
from dashboard.request import SeasonContext
from footy.core.words import count
from footy.errors import InputError
from footy.reports.season.chances import TeamChances, team_chances
from footy.reports.season.history import strength_band, strengths_over_time
from footy.reports.season.knockouts import bracket
from footy.reports.season.knockouts.ties import final_winner, tie_of, ties_of
from footy.reports.season.matches import Fixture, fixture_frame, results_by_team, run_in, with_forecasts
from footy.reports.season.points_needed import points_needed
from footy.reports.season.standings import (
    is_table_complete,
    may_be_halved,
    points_account,
    zones_decided_at_split,
)

_LEAST_DRAWN = 0.0005
_LEAST_IN_DOUBT = 0.01
_MOST_TICKS = 12
_RESULTS_SHOWN = 12


def page(season: SeasonContext) -> Page:
    team = season.address.get("team") or ""
    if team not in season.evidence.teams:
        raise InputError(f"{season.evidence.name} has no team called {team!r}.")
    chances = team_chances(season)
    title, fate = _story(season, chances, team)
    told = " ".join(filter(None, [fate, _standing(season, team, title), _points_account(season, team)]))
    content = [headline(title, told), why_no_forecast(season)]
    if chances:
        content += [
            _chances(chances, team),
            route_section(season, chances, team) if bracket.is_in_contention(chances, team) else None,
            columns(_points(season, chances, team), _places(season, chances, team)),
            _points_needed(season, chances, team),
        ]
    content += [columns(_run_in(season, team), _results(season, team)), _strength(season, team)]
    return Page(
        team_name(season, team), [*content, basis(chances) if chances and not chances.is_over else None]
    )


def _story(season: SeasonContext, chances: TeamChances | None, team: str) -> tuple[str, str]:
    """The headline, and a sentence on how the team's knockout rounds ended, if they have."""
    name = team_name(season, team)
    if chances is None:
        return name, ""
    if chances.is_sure(team, "champion"):
        return f"{name} are champions", "" if season.title_by_table else final_story(season)
    if final_winner(season) == team:
        return f"{name} won the play-offs", final_story(season)
    if tie := bracket.knocked_out_by(chances, team):
        which = f"the {stage_name(season, tie.stage).lower()}"
        how = " ".join(filter(None, [team_name(season, tie.opponent(team)), margin_for(tie, team)]))
        is_final = season.rules and tie.stage == season.rules.rounds[-1]
        return f"{name} {'lost' if is_final else 'went out in'} {which}", f"They lost to {how}."
    if not season.title_by_table and not chances.is_settled(team, "champion"):
        return f"{name} have {words.a_chance(chances.text(team, 'champion'))} of the title", ""
    if not season.is_league and not any(chances.chance(team, one) for one in chances.rounds):
        return f"{name} went out in the {_table_stage(season)}", ""
    place = season.table.set_index("team").at[team, "position"]
    if season.is_league and season.played:
        is_final = chances.table_is_final and chances.is_sure_of_place(team, place)
        return f"{name} {'finished' if is_final else 'are'} {words.ordinal(place)}", ""
    return name, ""


def _table_stage(season: SeasonContext) -> str:
    if season.is_league:
        return "season" if season.title_by_table else "regular season"
    return "group stage" if season.table["group"].nunique() > 1 else "league phase"


def _standing(season: SeasonContext, team: str, title: str) -> str:
    """The place, unless the headline `title` has it, and the record."""
    row = season.table.set_index("team").loc[team]
    if not row["played"] or season.audit.why_no_table:
        return ""
    place, is_final = words.ordinal(row["position"]), is_table_complete(season)
    where = group_name(season, row["group"]) if row["group"] else "the table"
    opening = f"They {'came' if is_final else 'are'} {place} in {where}, with"
    if title.endswith(place) and not row["group"]:
        opening = f"They {'ended on' if is_final else 'have'}"
    return (
        f"{opening} {count(row['points'], 'point')} from {count(row['played'], 'game')}: "
        f"won {row['won']}, drawn {row['drawn']}, lost {row['lost']}."
    )


def _points_account(season: SeasonContext, team: str) -> str:
    """Why the points are not those of the wins and draws, where they are not."""
    if season.audit.why_no_table:
        return ""
    rulings, lost_at_split = points_account(season, team)
    told = [
        f"{count(abs(points), 'point')} {'deducted' if points < 0 else 'restored'} on {words.full_date(day)}"
        for day, points in rulings
    ]
    halved = f"Their points were halved at the split, which took {lost_at_split}." if lost_at_split else ""
    return " ".join(filter(None, [f"They had {words.listed(told)}." if told else "", halved]))


def _chances(chances: TeamChances, team: str) -> html.Dl | None:
    """What is still open or to come, and the zones that are settled. The route tells of the other rounds."""
    season = chances.season
    begun = {tie.stage.replace("-", "_") for tie in ties_of(season, team) if tie.played}

    def is_news(outcome: str) -> bool:
        if not chances.is_settled(team, outcome):
            return not final_winner(season)
        if outcome in chances.rounds:
            is_past = outcome in begun or chances.round_fate(team, outcome) or final_winner(season)
            return chances.is_sure(team, outcome) and not is_past
        is_escape = chances.tone(outcome) == "bad" and not chances.is_over
        return season.is_league and outcome != "champion" and (chances.is_sure(team, outcome) or is_escape)

    def label(outcome: str) -> str:
        if outcome not in chances.rounds or chances.is_settled(team, outcome):
            return chances.label(outcome)
        # The best sides skip a play-off, so it is nothing to reach.
        return f"{'In' if outcome == 'play_off' else 'Reach'} the {chances.label(outcome).lower()}"

    shown = [(label(one), chances.text(team, one)) for one in chances.outcomes if is_news(one)]
    return figures(shown) if shown else None


def _points(season: SeasonContext, chances: TeamChances, team: str) -> html.Section | None:
    frame = chances.final_points(team)
    if len(frame) == 1:
        return None
    projected = chances.report.projection.team_frame().set_index("team")
    low, high = projected.at[team, "points_p10"], projected.at[team, "points_p90"]
    drawn, mean = frame[frame["probability"] >= _LEAST_DRAWN], projected.at[team, "expected_points"]
    colours = [charts.BLUE if low <= points <= high else charts.FAINT for points in drawn["points"]]
    lede = (
        f"The chance of each total. They end on {mean:.0f} on average, "
        f"and on {low} to {high}, in blue, at least four times in five.{_halving(season)}"
    )
    chart = charts.distribution(lede, drawn, "Points", lambda points: count(points, "point"), colours)
    title = "Final points" if season.title_by_table else f"Points in the {_table_stage(season)}"
    return section(title, lede, chart, csv=season.request.csv_url("points", lambda: frame))


def _halving(season: SeasonContext) -> str:
    return " Totals allow for the halving of points at the split." if may_be_halved(season) else ""


def _places(season: SeasonContext, chances: TeamChances, team: str) -> html.Section | None:
    frame = chances.final_places(team)
    if (best := frame["probability"].max()) == 1:
        return None
    likeliest = words.ordinal(frame.at[frame["probability"].idxmax(), "position"])
    lede = f"The chance of each place. The likeliest is {likeliest}, at {words.percent(best)}."
    chart = charts.distribution(lede, frame, "Place", words.ordinal, [charts.BLUE] * len(frame))
    title = "Final place" if season.title_by_table else f"Place in the {_table_stage(season)}"
    return section(title, lede, chart, csv=season.request.csv_url("places", lambda: frame))


def _points_needed(season: SeasonContext, chances: TeamChances, team: str) -> html.Section | None:
    title = "Points needed"
    if len(chances.final_points(team)) == 1:
        return None
    if (needed := points_needed(chances)) is None:
        return section(title, None, working("The totals are being worked out."))
    totals, told = needed.frame(team), {one.outcome: needed.in_words(one) for one in needed.targets(team)}
    in_question = [
        one
        for one in chances.outcomes
        if (one in told or chances.zone(one))
        and one not in zones_decided_at_split(season)
        and _LEAST_IN_DOUBT <= chances.chance(team, one) <= 1 - _LEAST_IN_DOUBT
    ]
    if totals.empty or not (colours := _outcome_colours(chances, in_question)):
        return None
    lines = [
        charts.line(chances.label(one), totals["points"], totals[f"p_{one}"], colour, ".0%")
        for one, colour in colours.items()
    ]
    lede = f"Their chance of each outcome, for each total that they could end the {_table_stage(season)} on."
    lede += _halving(season)
    x = charts.axis_title("Final points") | {"tickformat": "d", "dtick": len(totals) // _MOST_TICKS + 1}
    y = charts.axis_title("Chance") | {"tickformat": ".0%", "range": [-0.02, 1.02]}
    legend = [html.Li(told.get(one, chances.label(one)), style={"--mark": colours[one]}) for one in colours]
    csv = season.request.csv_url("points-needed", lambda: totals)
    return section(
        title, lede, html.Ul(legend, className="targets"), charts.chart(lede, lines, x, y), csv=csv
    )


def _outcome_colours(chances: TeamChances, outcomes: list[str]) -> dict[str, str]:
    by_tone = {"good": cycle(("blue", "green", "purple", "sky")), "bad": cycle(("orange", "claret"))}
    return {one: COLOURS[next(by_tone[chances.tone(one)])] for one in outcomes}


def _strength(season: SeasonContext, team: str) -> html.Section | None:
    if season.projection is None:
        return None
    history = strengths_over_time(season)
    own = history[history["team"] == team]
    if len(own) < 2:
        return section("Strength over time", None, too_early_for_a_line(season))
    days, rivals = own["as_of"], history[history["team"] != team].groupby("team")
    colour = team_colours(season.competition.pool, [team])[team]
    traces = [
        *(charts.background(name, rows["as_of"], rows["strength"]) for name, rows in rivals),
        *(edge | {"fillcolor": f"{colour}29"} for edge in charts.band(days, *strength_band(own))),
        charts.line(team_name(season, team), days, own["strength"], colour, "+.2f"),
    ]
    lede = (
        "How the model has rated them, with the other teams in grey. Their true strength is in the band "
        f"four times in five. {provenance(own)}"
    )
    y = {"tickformat": "~f", "zeroline": True} | charts.axis_title("Strength (0 is the average team)")
    chart = charts.chart(lede, traces, charts.date_axis(days), y)
    return section("Strength over time", lede, chart, csv=season.request.csv_url("strength", lambda: own))


def _run_in(season: SeasonContext, team: str) -> html.Section | None:
    left, unknown = run_in(season, team)
    if not (left := with_forecasts(season, left)):
        return None
    shown = [
        *_match_columns(season, team),
        Column("Chances", lambda one: _own_chances(season, one, team), "drawn"),
    ]
    varies = season.rules and season.rules.fewest_table_matches < season.rules.table_matches
    more = f"And {'at least ' if varies else ''}{count(unknown, 'match')} against opponents not yet known."
    undated = "" if all(one.date for one in left) else " Those without a date are in no order."
    title = "The run-in" if season.is_league else "Still to play"
    return section(
        title,
        f"The matches left, with the model's chances in per cent.{undated}",
        table(title, shown, left, "team-matches"),
        key(("home", "Win"), ("draw", "Draw"), ("away", "Defeat")),
        estimates(left),
        guessed_grounds(left),
        note(more) if unknown else None,
        csv=season.request.csv_url("run-in", lambda: fixture_frame(left)),
    )


def _results(season: SeasonContext, team: str) -> html.Section | None:
    played = with_forecasts(season, results_by_team(season)[team][::-1])
    if not played:
        return None

    def result(fixture: Fixture) -> list[Node]:
        """The letter takes in a shoot-out, which is then given too."""
        goals, penalties = fixture.goals_of(team), fixture.match.penalties
        mark = result_mark((fixture.winner == team, fixture.winner not in (None, team)))
        own = penalties and (penalties if team == fixture.home else penalties[::-1])
        ending = f"{words.score(own)} pens" if own else "extra time" if fixture.match.extra_time else ""
        return [mark, f" {words.score(goals)}", html.Small(ending)]

    shown = [
        *_match_columns(season, team),
        Column("Result", result, "outcome"),
        Column("Chances before", lambda one: _own_chances(season, one, team), "drawn"),
    ]
    latest, earlier = played[:_RESULTS_SHOWN], played[_RESULTS_SHOWN:]
    more = [
        html.Summary(count(len(earlier), "earlier result")),
        table("Earlier results", shown, earlier, "team-matches"),
    ]
    return section(
        "Results",
        "The latest first, each beside the model's chances of a win, a draw and a defeat, in per cent.",
        table("Results", shown, latest, "team-matches"),
        html.Details(more) if earlier else None,
        csv=season.request.csv_url("results", lambda: fixture_frame(played)),
    )


def _match_columns(season: SeasonContext, team: str) -> list[Column]:
    def opponent(fixture: Fixture) -> list[Node]:
        other, side = (fixture.away, 1) if fixture.home == team else (fixture.home, -1)
        ground = {1: "home", 0: "", -1: "away"}[side * fixture.match.ground]
        ground += " (guessed)" if fixture.match.ground_guessed else ""
        facts = " · ".join(filter(None, [ground, leg_name(season, fixture), fixture.overdue]))
        name, url = team_label(season, other), season.match_url(fixture.match_id)
        tie = tie_of(season, fixture)
        standing = (
            prose(tie_note(season, fixture)) if tie and (len(tie.legs) > 1 or not fixture.winner) else None
        )
        return [
            link(name, url) if fixture.is_listed else name,
            html.Small(facts),
            html.Small(standing, className="tie-note"),
        ]

    return [
        Column("Date", lambda one: words.day(one.date) if one.date else "–", "text quiet date"),
        Column("Opponent", opponent, "name"),
    ]


def _own_chances(season: SeasonContext, fixture: Fixture, team: str) -> Node:
    chances, happened = fixture.forecast.chances if fixture.forecast else None, fixture.happened
    sides = side_names(season, fixture)
    if fixture.away == team:
        chances, sides, happened = (
            chances and chances[::-1],
            sides[::-1],
            None if happened is None else 2 - happened,
        )
    return with_estimate_mark(three_way(chances, sides, happened), fixture)
