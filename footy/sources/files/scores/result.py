"""A row's result. A score is after 90 minutes unless the row says otherwise."""

import datetime as dt
import re
from collections.abc import Callable

from footy.core.limits import MOST_GOALS
from footy.core.records import Score
from footy.errors import InputError
from footy.sources.files.cells.numbers import read_number
from footy.sources.files.headers import SCORE_ROLES
from footy.sources.files.scores.notation import PAIR, MatchResult, marks_a_shoot_out, pair, plain, score_in
from footy.sources.files.scores.notes import (
    SAYS_EXTRA_TIME,
    SAYS_NO_EXTRA_TIME,
    notes_in,
    says_awarded,
    says_shoot_out,
)
from footy.sources.files.scores.shoot_outs import ShootOut, read_shoot_out
from footy.sources.files.scores.statuses import stated_status
from footy.sources.files.table import Row

_FEWEST_KICKS_TO_WIN = 3  # in all but a few shoot-outs
_AWARDED_WITHOUT_SCORE = "it says that the match was awarded, but the row has no score: add one, such as 3-0"


def read_result(
    row: Row, day: dt.date | None, team_key: Callable[[str], str], *, two_legs: bool
) -> MatchResult:
    """Raises InputError where the row contradicts itself.

    `team_key` is equal for all spellings of a team. `two_legs` is whether the match may be a leg of a tie.
    """
    notes = notes_in(row)
    awarded = row.says_yes("awarded") or any(map(says_awarded, notes))
    status = stated_status(row, day, awarded=awarded)
    if status in ("postponed", "cancelled"):
        return MatchResult(status)
    result = _written_score(row)
    if status == "live":
        result.goals = result.goals or _in_two_cells(row, "live_goals")
    if not (result.goals or result.extra_time or (status == "finished" and result.penalties)):
        if status == "finished" and SCORE_ROLES & row.table.roles.keys():
            raise row.fault("status", "has no score beside it. Add the score, or change the status.")
        return MatchResult("scheduled", unread=_AWARDED_WITHOUT_SCORE if awarded else None)
    if status == "scheduled":
        if result.goals != (0, 0):
            raise row.fault("status", "has a score beside it. Remove the score, or change the status.")
        return MatchResult(status)
    result.status, result.awarded = status or "finished", result.awarded or awarded
    _drop_fillers(result)
    told, shoot_out = ShootOut(), _says_shoot_out(row, notes)
    if result.penalties or shoot_out:
        told = read_shoot_out(row, result.extra_time or result.goals, team_key)
        result.penalties = result.penalties or told.penalties
    if result.goals and not result.extra_time:
        _move_score_past_ninety(row, notes, result, result.goals, shoot_out=shoot_out, two_legs=two_legs)
    if result.extra_time == (0, 0):
        result.goals = result.goals or (0, 0)
    _check(row, result)
    _check_winner(row, result, told)
    result.unread = None if result.penalties else told.unread
    return result


def _written_score(row: Row) -> MatchResult:
    in_one_cell = [score_in(row, text) for text in row.each("score")]
    result = next(filter(None, in_one_cell), None) or MatchResult("finished")
    if goals := _in_two_cells(row, "goals"):
        if result.goals and goals not in (result.goals, result.extra_time):
            raise row.fault("score", f"disagrees with the goals, {goals[0]}-{goals[1]}. Correct one.")
        result.goals = result.goals if result.extra_time else goals
    result.extra_time = _detail(row, "extra_time") or result.extra_time
    result.penalties = _detail(row, "penalties") or result.penalties
    return result


def _detail(row: Row, role: str) -> Score | None:
    """The score after extra time or of the shoot-out, from one cell or two."""
    for text in filter(None, row.each(role)):
        if found := re.fullmatch(PAIR, plain(text).strip("()")):
            return pair(found)
        if re.search(r"\d\D+\d", text) and text not in ("0.0", "1.0"):
            raise row.fault(role, "is not a score. Write it as 4-3.", text)
    return _in_two_cells(row, role)


def _in_two_cells(row: Row, what: str) -> Score | None:
    home, away = f"home_{what}", f"away_{what}"
    if not (row[home] or row[away]):
        return None
    return _goal_count(row, home), _goal_count(row, away)


def _goal_count(row: Row, role: str) -> int:
    goals = read_number(row[role])
    if not (goals.is_integer() and 0 <= goals <= MOST_GOALS):
        raise row.fault(role, f"is not a number of goals. Give 0 to {MOST_GOALS} for both sides, or neither.")
    return int(goals)


def _drop_fillers(result: MatchResult) -> None:
    """Some files write 0-0 in the columns that most matches do not need."""
    if result.penalties == (0, 0):
        result.penalties = None
    if result.extra_time == (0, 0) and result.goals and not result.penalties:
        result.extra_time = None


def _move_score_past_ninety(
    row: Row, notes: list[str], result: MatchResult, score: Score, *, shoot_out: bool, two_legs: bool
) -> None:
    """Where the row says that the match went on, its one score is that of extra time or of the shoot-out."""
    notes = notes + [plain(text) for role in ("extra_time", "penalties") for text in row.each(role) if text]
    no_extra_time = any(map(SAYS_NO_EXTRA_TIME.search, notes))
    extra_time = not no_extra_time and (row.says_yes("extra_time") or any(map(SAYS_EXTRA_TIME.search, notes)))
    if not (extra_time or shoot_out) or _is_headed_ninety(row):
        return
    result.goals = None
    if shoot_out and score[0] != score[1] and not two_legs:
        if not result.penalties and max(score) >= _FEWEST_KICKS_TO_WIN:
            result.penalties = score
        if result.penalties == score:
            return
        if result.penalties and score[0] - result.penalties[0] == score[1] - result.penalties[1] > 0:
            score = score[0] - result.penalties[0], score[1] - result.penalties[1]  # the kicks were added in
    # A column for extra time that is empty in this row says that there was none.
    no_extra_time |= bool(row.table.roles.keys() & {"extra_time", "home_extra_time"})
    if no_extra_time and not extra_time and (result.penalties or score[0] == score[1]):
        result.goals = score
    else:
        result.extra_time = score


def _says_shoot_out(row: Row, notes: list[str]) -> bool:
    """By any means but `1-1 (4-3 pens)`, which is the way to write one straight after 90 minutes."""
    return (
        row.says_yes("penalties")
        or _detail(row, "penalties") not in (None, (0, 0))
        or any(map(says_shoot_out, notes))
        or any(map(marks_a_shoot_out, filter(None, row.each("score"))))
    )


def _is_headed_ninety(row: Row) -> bool:
    return any("90" in row.table.header_of(role) for role in SCORE_ROLES & row.table.roles.keys())


def _check(row: Row, result: MatchResult) -> None:
    goals, extra_time, penalties = result.goals, result.extra_time, result.penalties
    role = next(filter(row.__getitem__, ("home_goals", "score", "home_extra_time", "extra_time")), "home")
    if max(*goals or (0,), *extra_time or (0,), *penalties or (0,)) > MOST_GOALS:
        raise row.fault(role, f"has more than {MOST_GOALS} goals for one side.")
    if goals and extra_time and (extra_time[0] < goals[0] or extra_time[1] < goals[1]):
        raise row.fault(role, "is above the score after extra time, which is the running total.")
    if penalties and penalties[0] == penalties[1]:
        raise row.fault(role, "has a level shoot-out beside it. Correct the penalties.")


def _check_winner(row: Row, result: MatchResult, told: ShootOut) -> None:
    """The side that a note sends through must not have lost by the row's own figures."""
    if not (told.winner and (kicks := result.penalties)):
        return
    is_turned_round = (result.extra_time or result.goals) == kicks[::-1]  # the kicks under Score
    if is_turned_round or (kicks[0] > kicks[1]) != (told.winner == "home"):
        raise InputError(
            f"Line {row.line} says that {row[told.winner]} won on penalties, but its figures say otherwise. "
            "Put the home side's first."
        )
