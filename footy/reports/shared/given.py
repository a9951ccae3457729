"""What-ifs as people type them: "Celtic 2-1 Rangers", "Hearts beat Hibernian" or "Everton -6 points"."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress

from footy.core.evidence import Evidence
from footy.core.limits import MOST_GIVEN_RESULTS, MOST_GOALS_ADJUSTED, MOST_POINTS_GIVEN
from footy.core.stages import STAGES, TABLE_STAGES
from footy.cycle.scenario import Adjustment, Points, Scenario
from footy.errors import InputError
from footy.simulation.state.what_if import Given, Meeting, check_limits
from footy.store.reconcile.teams import Spellings
from footy.store.workspace import Workspace
from footy.teams import name_key, suggestions
from footy.teams.display import display

FindTeam = Callable[[str], str]

_LONGEST = 400  # characters: more than three names and the words between them
_FIRST, _SECOND = r"(?P<first>\S.{0,99}?)", r"(?P<second>\S.{0,99}?)"
_SCORE = r"(?P<for>\d{1,4}) ?[-–—:] ?(?P<against>\d{1,4})"
_SIGN = r"(?P<sign>[-−–+]) ?"
_DRAW = "(?P<draw>draws?|drew|ties?|tied)"
_VERB = (
    rf"(?:(?P<win>beats?|defeats?|defeated|(?:wins?|won) (?:against|at))|{_DRAW}(?: with| against| at)?"
    r"|(?P<loss>(?:loses?|lost) (?:to|against|at)))"
)
_POINTS = re.compile(
    rf"{_FIRST} (?:{_SIGN}|(?:(?:is|are|gets?) )?(?:docked|deducted|loses?) )"
    r"(?P<points>\d{1,6}) ?(?:points?|pts?)",
    re.IGNORECASE,
)
_RESULTS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"{_FIRST} {_VERB} {_SECOND}(?: {_SCORE})?",
        rf"{_FIRST} (?:and|v|vs) {_SECOND} {_DRAW}(?: {_SCORE})?",
        rf"{_FIRST} {_SCORE} {_SECOND}",
    )
]
_SHOOT_OUT = r"(?:on (?:penalties|pens)|(?:in|after) extra time)"
_BEATEN_ON_PENALTIES = re.compile(rf"(?P<result>.+) {_SHOOT_OUT}", re.IGNORECASE)
_THEN_WIN = re.compile(
    rf"(?P<result>.+?) (?:(?:wins?|won) {_SHOOT_OUT}|(?:go |goes )?through)", re.IGNORECASE
)
_KNOCKOUTS = "|".join(stage for stage in STAGES if stage not in TABLE_STAGES)
_MEETING = re.compile(
    rf"(?P<result>.+) \((?=\w)(?P<stage>{_KNOCKOUTS})?(?:, )?"
    r"(?:(?:(?P<home>home match)|meeting) (?P<number>[1-9]\d?))?\)",
    re.IGNORECASE,
)
_ADJUSTMENT = re.compile(
    rf"{_FIRST} {_SIGN}(?P<goals>\d{{1,6}}(?:[.,]\d{{1,9}})?|[.,]\d{{1,9}})"
    r"(?: goals?(?: (?:a|per) (?:match|game))?)?",
    re.IGNORECASE,
)


def read_scenario(
    workspace: Workspace, evidence: Evidence, given: Sequence[str], adjust: Sequence[str] = ()
) -> Scenario:
    """From the texts of `--given` and of `--adjust`. Raises InputError now, before any model is fitted."""
    if not (given or adjust):
        return Scenario()
    if (most := max(len(given), len(adjust))) > MOST_GIVEN_RESULTS:
        raise InputError(f"At most {MOST_GIVEN_RESULTS} results can be given, not {most}.")
    team = team_finder(workspace, evidence)
    return checked(
        Scenario(
            tuple(read_given(text, team) for text in given),
            tuple(read_adjustment(text, team) for text in adjust),
        )
    )


def checked(scenario: Scenario) -> Scenario:
    """Raises InputError for one that passes a limit."""
    check_limits(scenario.results)
    points = [one for one in scenario.given if isinstance(one, Points)]
    _check_totals(points, MOST_POINTS_GIVEN, "points")
    _check_totals(scenario.adjustments, MOST_GOALS_ADJUSTED, "goals a match")
    return scenario


def as_typed(supposed: Given | Points | Adjustment) -> str:
    """The text that reads back as this."""
    if isinstance(supposed, Points):
        return f"{supposed.team} {supposed.points:+} points"
    if isinstance(supposed, Adjustment):
        return f"{supposed.team} {supposed.goals:+.9f}".rstrip("0").rstrip(".")
    home, away, home_goals, away_goals, any_ground, any_score, meeting, on_penalties = supposed
    score, verb = f"{home_goals}-{away_goals}", ("draw", "beat", "lose to")[supposed.sign]
    if any_ground or any_score:
        text = f"{home} {verb} {away}" + f" {score}" * (not any_score)
    else:
        text = f"{home} {score} {away}"
    text += f" ({_meeting_text(meeting)})" if meeting else ""
    return f"{text}, {on_penalties} win on penalties" if on_penalties else text


def _meeting_text(meeting: Meeting) -> str:
    stage, number, at_home = meeting
    if stage and (number, at_home) == (1, False):
        return stage
    return ", ".join(filter(None, [stage, f"{'home match' if at_home else 'meeting'} {number}"]))


def team_finder(workspace: Workspace, evidence: Evidence) -> FindTeam:
    """From any name in the store or on a page to a team of the edition. It raises InputError for another."""
    with workspace.store.reading() as connection:
        spellings = Spellings(connection, evidence.competition.pool)
    by_key = {name_key(display(evidence.competition.pool, team).name): team for team in evidence.teams}
    by_key |= {name_key(team): team for team in evidence.teams}

    def team(name: str) -> str:
        if found := by_key.get(name_key(name)) or by_key.get(name_key(spellings.team(name))):
            return found
        similar = " or ".join(suggestions(name, evidence.teams))
        raise InputError(f"{name!r} is not in this season." + (similar and f" Did you mean {similar}?"))

    return team


def read_given(text: str, team: FindTeam) -> Given | Points:
    text = _tidy(text)
    if found := _POINTS.fullmatch(text):
        return Points(team(found["first"]), int(found["points"]) * (1 if found["sign"] == "+" else -1))
    if (found := _THEN_WIN.fullmatch(text)) and ", " in text:
        return _with_shoot_out(found["result"], team)
    if found := _BEATEN_ON_PENALTIES.fullmatch(text):
        won = _read_result(found["result"], team)
        if not (won.any_score and won.sign):
            raise InputError(f'In {text!r}, say who wins: "Spain 1-1 Italy, Spain win on penalties".')
        return won._replace(home_goals=1, away_goals=1, on_penalties=won.home if won.sign > 0 else won.away)
    return _read_result(text, team)


def _tidy(text: str) -> str:
    return " ".join(text.split())[:_LONGEST]


def _with_shoot_out(text: str, team: FindTeam) -> Given:
    """From a result, a comma and the winner. Their names may hold commas too."""
    for comma in re.finditer(", ", text):
        with suppress(InputError):
            result, winner = _read_result(text[: comma.start()], team), team(text[comma.end() :])
            if winner in (result.home, result.away):
                return result._replace(on_penalties=winner)
    result = _read_result(text.rpartition(", ")[0], team)
    raise InputError(f"Either {result.home} or {result.away} must win their tie.")


def _read_result(text: str, team: FindTeam) -> Given:
    if not (found := _MEETING.fullmatch(text)):
        result = _read_score(text, team)
        return result.turned() if result.any_ground and result.sign < 0 else result
    meeting = Meeting(
        found["stage"] and found["stage"].lower(), int(found["number"] or 1), bool(found["home"])
    )
    return _read_score(found["result"], team)._replace(meeting=meeting, any_ground=False)


def _read_score(text: str, team: FindTeam) -> Given:
    readings = [found for pattern in _RESULTS if (found := pattern.fullmatch(text))]
    if not readings:
        raise InputError(
            f'{text[:200]!r} is not a result. Write it as "Celtic 2-1 Rangers", "Celtic beat Rangers", '
            '"Celtic draw Rangers" or "Celtic -6 points".'
        )
    # A team's name may hold a word such as "Tie", so the reading whose teams exist is the one meant.
    for found in readings[1:]:
        with suppress(InputError):
            return _as_result(found, team)
    return _as_result(readings[0], team)


def _as_result(found: re.Match[str], team: FindTeam) -> Given:
    parts, sides = found.groupdict(), (team(found["first"]), team(found["second"]))
    score = (int(found["for"]), int(found["against"])) if found["for"] else None
    if not (is_draw := bool(parts.get("draw"))) and not (parts.get("win") or parts.get("loss")):
        assert score is not None
        return Given(*sides, *score)
    if score and is_draw != (score[0] == score[1]):
        raise InputError(f"In {found[0]!r}, the score does not fit the result.")
    first, second = sorted(score or (1, int(is_draw)), reverse=not parts.get("loss"))
    return Given(*sides, first, second, any_ground=True, any_score=score is None)


def read_adjustment(text: str, team: FindTeam) -> Adjustment:
    if not (found := _ADJUSTMENT.fullmatch(_tidy(text))):
        raise InputError(f'{text[:200]!r} is not an adjustment. Write it with its sign, as "Celtic -0.3".')
    goals = float(found["goals"].replace(",", "."))
    return Adjustment(team(found["first"]), goals if found["sign"] == "+" else -goals)


def _check_totals(changes: Sequence[tuple[str, float]], most: float, unit: str) -> None:
    for team, _ in changes:
        if sum(abs(change) for name, change in changes if name == team) > most:
            raise InputError(f"A what-if can move {team} by at most {most} {unit}.")
