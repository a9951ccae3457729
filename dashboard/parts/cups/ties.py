"""Knockout ties in words: how one ended or stands, who is likely to win it, and a team's route."""

import datetime as dt

from dash import html

from dashboard.parts import words
from dashboard.parts.blocks import Node, note, prose, section
from dashboard.parts.teams import team_link, team_name
from dashboard.request import SeasonContext
from footy.reports.season.chances import TeamChances
from footy.reports.season.knockouts import bracket
from footy.reports.season.knockouts.ties import Tie, final, final_winner, tie_of
from footy.reports.season.matches import Fixture

_NUMBERS = ("first", "second", "third")


def stage_name(season: SeasonContext, stage: str) -> str:
    """A league's semi-final is one of its play-offs."""
    name = words.stage(stage)
    return f"Play-off {name.lower()}" if season.title_by_table and stage != "play-off" else name


def leg_name(season: SeasonContext, fixture: Fixture) -> str:
    """Such as "Semi-final, second leg". A match of the table has none."""
    if not fixture.is_knockout:
        return ""
    name, tie = stage_name(season, fixture.match.stage), tie_of(season, fixture)
    if not tie or not 1 < len(tie.legs) <= len(_NUMBERS):
        return name
    return f"{name}, {_NUMBERS[tie.leg_number(fixture) - 1]} {'match' if tie.is_series else 'leg'}"


def days(first: dt.date, last: dt.date, joiner: str = "–") -> str:
    """Such as "4–7 Jul" or "28 Jun – 3 Jul"."""
    if first == last:
        return words.day(first)
    if first.month == last.month:
        return f"{first.day}{joiner}{words.day(last)}"
    return f"{words.day(first)} {joiner.strip()} {words.day(last)}"


def whole_percent(chance: float) -> str:
    return f"{words.share(chance) or '<1'}%"


def tie_days(tie: Tie) -> str:
    return days(tie.days[0], tie.days[-1], " and " if len(tie.days) == 2 else "–") if tie.days else ""


def margin(tie: Tie) -> str:
    """How the winner won, to follow "won" or "beat them". Empty where no source has the scores."""
    assert tie.winner is not None
    if not tie.has_total:
        return ""
    total, last = words.score(tie.total(tie.winner)), tie.played[-1]
    if tie.is_series:
        return f"{total} in matches" if tie.ending == "score" else ""
    if len(tie.played) < len(tie.legs):
        return ""
    on_aggregate = f"{total} on aggregate" if len(tie.legs) > 1 else ""
    level = f"after {on_aggregate or f'drawing {total}'}"
    if tie.ending == "penalties":
        return f"{_shoot_out(last)} {level}"
    return {
        "score": on_aggregate or total,
        "extra time": f"{on_aggregate or total} after extra time",
        "place": f"as the higher-placed side {level}",
        "ruling": "by a ruling",
        "unknown": level,
    }[tie.ending]


def margin_for(tie: Tie, team: str) -> str:
    """The `margin` as either side tells it. People give the winner's score first, in a defeat too."""
    return margin(tie).replace("as the higher", "as the lower") if team == tie.loser else margin(tie)


def _shoot_out(fixture: Fixture) -> str:
    assert fixture.match.penalties is not None
    return f"{words.score((max(fixture.match.penalties), min(fixture.match.penalties)))} on penalties"


def tie_note(season: SeasonContext, fixture: Fixture) -> str:
    """What a match's own score leaves out: extra time, a shoot-out, and how its tie then stood."""
    match, whole = fixture.match, tie_of(season, fixture)
    tie = whole and whole.up_to(fixture)
    own = "After extra time" if match.extra_time else ""
    if match.penalties and fixture.winner:
        own = f"{team_name(season, fixture.winner)} won {_shoot_out(fixture)}"
    if tie and tie.winner and tie.ending == "ruling":
        return f"{team_name(season, tie.winner)} won the tie {margin(tie)}"
    if not tie or (len(tie.legs) == 1 and (own or fixture.winner or not tie.winner)):
        return own
    if not tie.winner:
        told = standing(season, tie)
    elif len(tie.legs) == 1:
        told = f"{team_name(season, tie.winner)} won the tie"
    else:
        told = f"{team_name(season, tie.winner)} won {margin(tie) or 'the tie'}"
    return "; ".join(filter(None, [own if tie.is_series or not tie.winner else "", told]))


def standing(season: SeasonContext, tie: Tie) -> str:
    """Of a tie that is under way: "Inter lead 2–1 on aggregate"."""
    if not tie.has_total:
        return ""
    leader = max(tie.teams, key=tie.total)
    own, other = tie.total(leader)
    total = f"{words.score((own, other))} {'in matches' if tie.is_series else 'on aggregate'}"
    return f"Level at {total}" if own == other else f"{team_name(season, leader)} lead {total}"


def prize(season: SeasonContext, tie: Tie) -> str:
    """What winning a tie is, to follow a chance."""
    rounds = season.rules.rounds if season.rules else ()
    if tie.stage == "third-place":
        return "to finish third"
    return (
        "to go through"
        if tie.stage in rounds[:-1]
        else "to win the final"
        if tie.stage in rounds
        else "to win"
    )


def tie_chances(season: SeasonContext, chances: TeamChances, tie: Tie) -> list[Node]:
    """Both sides' chances of winning a tie, the favourite's first. Empty where they are not known."""
    found = bracket.winning_chances(chances, tie)
    told = [f"{team_name(season, team)} {words.percent(chance)}" for team, chance in found.items()]
    return [html.B(f"{prize(season, tie).capitalize()}: "), ", ".join(told)] if told else []


def final_story(season: SeasonContext) -> str:
    """A sentence on the final, from the winner's side, or nothing until it is over."""
    tie = final(season)
    if not (tie and tie.winner and tie.loser):
        return ""
    when = f" on {words.full_date(tie.days[-1])}" if tie.days else ""
    which = stage_name(season, tie.stage).lower()
    parts = f"They beat {team_name(season, tie.loser)}", margin(tie), f"in the {which}{when}."
    return " ".join(filter(None, parts))


def route_section(season: SeasonContext, chances: TeamChances, team: str, *controls: Node) -> html.Section:
    steps, name = bracket.route(chances, team), team_name(season, team)
    title, lede = (
        "The route",
        f"How the knockout rounds {'went' if final_winner(season) else 'have gone'} for {name}.",
    )
    if not final_winner(season) and any(not (step.tie or step.is_bye) for step in steps):
        title = "The likeliest route"
        lede = f"Whom {name} are likeliest to meet in each round, if they get that far."
    is_out = all(chances.is_settled(team, one) for one in chances.rounds)
    nothing = "have no place in" if is_out else "have next to no chance of reaching"
    dates = bracket.round_days(season)
    cards = [_step(season, chances, team, step, dates.get(step.stage)) for step in steps]
    return section(
        title,
        lede if steps else None,
        *controls,
        html.Ol(cards, className="route") if steps else note(f"{name} {nothing} the knockout rounds."),
        csv=season.request.csv_url("route", lambda: bracket.route_frame(steps)),
    )


def _step(
    season: SeasonContext,
    chances: TeamChances,
    team: str,
    step: bracket.Step,
    round_days: tuple[dt.date, dt.date] | None,
) -> html.Li:
    tie, state, outcome = step.tie, "", step.stage.replace("-", "_")
    when = (tie and tie_days(tie)) or (days(*round_days) if round_days and not step.is_bye else "")
    who: Node = team_link(season, step.opponent) if step.opponent else html.B("Too unlikely to say")
    if step.is_bye:
        who, state = html.B("Bye"), "bye"
        is_sure = chances.round_fate(team, outcome) == "bye"
        told = ["They skip this round" if is_sure else f"{whole_percent(step.p_bye)} to skip this round"]
    elif tie and tie.winner:
        state = "won" if tie.winner == team else "lost"
        told = [f"{state.capitalize()} {margin_for(tie, team)}".strip()]
    elif final_winner(season):
        who = who if tie else html.B("Not known")
        told = ["No source has this result."]
    elif tie:
        to_win = "" if step.p_win is None else f"{whole_percent(step.p_win)} {prize(season, tie)}"
        told = [standing(season, tie), to_win]
    else:
        told = ["" if chances.is_sure(team, outcome) else f"{whole_percent(step.p_reach)} to get this far"]
        if step.p_opponent is not None and step.p_win is not None:
            meet, beat = whole_percent(step.p_opponent), whole_percent(step.p_win)
            told += [f"{meet} to meet them here", f"{beat} to beat them"]
    heading = [html.Small(stage_name(season, step.stage)), html.Time(when)]
    lines = [html.P(prose(text)) for text in told if text]
    return html.Li([html.Header(heading), who, html.Div(lines)], className=state)
