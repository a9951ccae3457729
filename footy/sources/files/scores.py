"""A row's score and status. A score is after 90 minutes unless the row says otherwise."""

import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache

from footy.core.limits import MOST_GOALS
from footy.core.records import Score, Status
from footy.sources.files.cells.numbers import read_number
from footy.sources.files.headers import SCORE_ROLES
from footy.sources.files.table import Row
from footy.teams import name_key

_PAIR = r"(?<![\d.,/])(\d{1,3})\s*[-‐‑–—−:x]\s*((?!0\d)\d{1,3})(?![\d/])"
_AET = r"\b(?:a\.?e\.?t\b\.?|et\b|(?:after )?extra[ _-]?time|n\.?v\b\.?)"
_PENS = (
    r"(?:(?:on |after )?(?:penalt(?:y|ies)(?: shoot-?out| kicks)?|shoot-?out|pens?|pso|pks?|a?p|i\.?e)\b\.?)"
)
_AWARDED = r"\b(?:award(?:ed)?|awd|forfeit(?:ed)?|walk-? ?over|w[/.]?o|technical loss)\b\.?"
_SHOOT_OUT = re.compile(rf"{_PAIR}\s*{_PENS}(?!:?\s*\d)|\b{_PENS}:?\s*\(?{_PAIR}")
_EXTRA_TIME = re.compile(rf"{_PAIR}\s*\(?{_AET}(?!:?\s*\d)|{_AET}:?\s*{_PAIR}")
_SHOOT_OUT_AROUND = re.compile(r"\((\d+)\)\s*(\d+\s*[-–]\s*\d+)\s*\((\d+)\)")  # (4) 1-1 (3)
_SHOOT_OUT_BESIDE = re.compile(r"(\d+)\s*\((\d+)\)\s*[-–]\s*(\d+)\s*\((\d+)\)")  # 1 (4) - 1 (3)
_AFTER_SHOOT_OUT = re.compile(rf"({_PAIR})\s*\(?{_PENS}\)?")  # 3-5 pen.
# What a status or a note may say of the score beside it.
_SAYS_EXTRA_TIME = re.compile(
    r"\ba\.?e\.?t\b|extra[ -]?time|(?:^|after |in |final\W)et\W*$|\bn\.?v\W*$"
    r"|(?:\d+:\d+, ?){2}\d+:\d+"  # the score of a third period
)
_SAYS_SHOOT_OUT = re.compile(
    rf"^\W*(?:(?:status )?(?:final|ft|finished)\W+)?(?!p\W*$){_PENS}\W*$"
    rf"|shoot[ -]?out|{_PAIR}\s*(?:pens|pso)\b"
    r"|\b(?:on|after|by|to) (?:penalties|penalty kicks|pens|pks)\b|\bafter pen(?:alty)?\W*$"
)
_SAYS_NO_EXTRA_TIME = re.compile(
    r"(?:no|without) (?:extra[ -]?time|a?et\b)|following normal time|straight to pen"
)
_SAYS_AWARDED = re.compile(
    rf"(?:^|[-–;,.(]\s*|(?:match|game|tie|result|win|points|by) (?:was )?){_AWARDED}(?! (?:a )?(?:pen|free))"
    r"|awarded (?:as )?(?:an? )?(?:\d\s*[-–:]\s*\d|(?:the )?(?:match|game|tie|win|points))|\bforfeited\b"
)
_TIME_OF_DAY = re.compile(r"\d\d:\d\d")
_CALLED_OFF = re.compile(r"(?:match |game )?(postponed|abandoned|cancell?ed)\W*(?:[-(,:].*)?")
_NINETY_MINUTES = re.compile(rf"(?:ft:?\s*)?{_PAIR}(?:\s*(?:ft|\*))?(?:\s*(?:ht:?\s*)?{_PAIR}(?:\s*ht)?)?")
_NO_SCORE = re.compile(r"vs?\.?|x|[-–?_ :]+|[hda12]|home|draw|away|[wl]")
_STATUSES: dict[Status, str] = {
    "postponed": r"postponed|p\s*[-–:]?\s*p|p|ppd|pst|postp|abandoned|abd|abn|a\s*[-–]\s*a"
    r"|suspended|off|delayed",
    "cancelled": r"cancell?ed|canc|void|annulled",
    "scheduled": r"scheduled|fixture|upcoming|not started|ns|not played|unplayed|to play|timed|pre|pending"
    r"|incomplete|no|false",
    "live": r"live|in ?play|in ?progress|in|playing|started|ongoing|paused|ht|half[ -]?time|[12]h"
    r"|(?:first|second|1st|2nd) half|\d{1,3}['′’]?(?:\+\d\d?)? ?(?:['′’]|mins?)",
    "finished": rf"finished|ft|full ?time|final|played|completed?|result|ended|done|post|{_AWARDED}"
    rf"|yes|true|{_AET}|{_PENS}",
}
_SCORE_FIX = "Write it as 2-1, 2-1 (aet) or 1-1 (4-3 pens), in a column formatted as text."
_LONGEST = 300
_FEWEST_KICKS_TO_WIN = 3  # in all but a few shoot-outs


@dataclass
class MatchResult:
    status: Status
    goals: Score | None = None
    extra_time: Score | None = None
    penalties: Score | None = None
    awarded: bool = False


def read_result(row: Row, *, two_legs: bool) -> MatchResult:
    """Raises InputError where the row contradicts itself. `two_legs` is whether it may be a leg of a tie."""
    notes = [_plain(note) for role in ("status", "remark") for note in row.each(role) if note]
    awarded = row.says_yes("awarded") or any(map(_SAYS_AWARDED.search, notes))
    status = _stated_status(row, awarded)
    if status in ("postponed", "cancelled"):
        return MatchResult(status)
    result = _written_score(row)
    if status == "live":
        result.goals = result.goals or _in_two_cells(row, "live_goals")
    if not (result.goals or result.extra_time or (status == "finished" and result.penalties)):
        if status == "finished" and SCORE_ROLES & row.table.roles.keys():
            raise row.fault("status", "has no score beside it. Add the score, or change the status.")
        return MatchResult("scheduled")
    if status == "scheduled":
        if result.goals != (0, 0):
            raise row.fault("status", "has a score beside it. Remove the score, or change the status.")
        return MatchResult(status)
    result.status, result.awarded = status or "finished", result.awarded or awarded
    _drop_fillers(result)
    if result.goals and not result.extra_time:
        _move_score_past_ninety(row, notes, result, result.goals, two_legs)
    if result.extra_time == (0, 0):
        result.goals = result.goals or (0, 0)
    _check(row, result)
    return result


def is_in_play(row: Row) -> bool:
    """Whether the row says that its match was being played, with or without a score."""
    return row.says_yes("in_play") or "live" in map(status_named, filter(None, row.each("status")))


def qualifies_a_score(text: str) -> bool:
    """Whether a cell under any header says that a match went past 90 minutes, or was awarded."""
    if len(text) <= 2:  # ET is also a time zone
        return False
    note = _plain(text)
    return any(says.search(note) for says in (_SAYS_EXTRA_TIME, _SAYS_SHOOT_OUT, _SAYS_AWARDED))


@lru_cache(maxsize=2**10)
def status_named(text: str) -> Status | None:
    text = _plain(text).strip("(). ")
    for status, pattern in _STATUSES.items():
        if re.fullmatch(rf"(?:status |match |game )?(?:{pattern})(?:\s*[-(,:/].*| {_AET}| {_PENS})?", text):
            return status
    return None


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text[:_LONGEST]).lower().replace("_", " ")


def _stated_status(row: Row, awarded: bool) -> Status | None:
    for text in (*row.each("score"), row["home_goals"]):
        if text and (status := status_named(text)) in ("postponed", "cancelled"):
            return status
    texts = list(filter(None, row.each("status")))
    stated = [status_named(text) or ("finished" if qualifies_a_score(text) else None) for text in texts]
    if stated and not any(stated):
        raise row.fault("status", f"is not a status. Use one of: {', '.join(_STATUSES)}, awarded.", texts[0])
    # A note that a match was postponed may outlive the postponement.
    has_goals = re.search("[1-9]", row["score"] + row["home_goals"] + row["away_goals"])
    if awarded and has_goals:  # as an abandoned match often is
        return "finished"
    notes = (found[1] for note in row.each("remark") if (found := _CALLED_OFF.fullmatch(_plain(note))))
    stated += [status_named(word) for word in notes if word == "abandoned" or not has_goals]
    otherwise: Status | None = "live" if row.says_yes("in_play") else None
    return next((status for status in _STATUSES if status in stated), otherwise)


def _written_score(row: Row) -> MatchResult:
    in_one_cell = [_score_in(row, text) for text in row.each("score")]
    result = next(filter(None, in_one_cell), None) or MatchResult("finished")
    if goals := _in_two_cells(row, "goals"):
        if result.goals and goals not in (result.goals, result.extra_time):
            raise row.fault("score", f"disagrees with the goals, {goals[0]}-{goals[1]}. Correct one.")
        result.goals = result.goals if result.extra_time else goals
    result.extra_time = _detail(row, "extra_time") or result.extra_time
    result.penalties = _detail(row, "penalties") or result.penalties or _shoot_out_in_notes(row)
    return result


def _shoot_out_in_notes(row: Row) -> Score | None:
    """In "Brazil won 4-2 on penalties" the winner's goals come first, whichever side it is."""
    for note in map(_plain, row.each("remark") + row.each("status")):
        if found := _SHOOT_OUT.search(note):
            score = _pair(found)
            if not (winner := re.match(r"\W*(.+?) w[io]ns?\b", note)):
                return score
            by_winner = {
                name_key(row["home"]): (max(score), min(score)),
                name_key(row["away"]): (min(score), max(score)),
            }
            return by_winner.get(name_key(winner[1]))
    return None


def _detail(row: Row, role: str) -> Score | None:
    """The score after extra time or of the shoot-out, from one cell or two."""
    for text in filter(None, row.each(role)):
        if found := re.fullmatch(_PAIR, _plain(text).strip("()")):
            return _pair(found)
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


def _score_in(row: Row, written: str) -> MatchResult | None:
    text = _plain(written).lstrip("'")
    if not text or _NO_SCORE.fullmatch(text):
        return None
    text, awarded = re.subn(_AWARDED, " ", text)
    text = bare[1] if (bare := _AFTER_SHOOT_OUT.fullmatch(text)) else text
    text = _SHOOT_OUT_AROUND.sub(r"\2 (\1-\3 pens)", text)
    text = _SHOOT_OUT_BESIDE.sub(r"\1-\3 (\2-\4 pens)", text)
    penalties, text = _take(_SHOOT_OUT, text)
    extra_time, text = _take(_EXTRA_TIME, text)
    text = re.sub(r"[()\[\],;]", " ", text).strip()
    found = _NINETY_MINUTES.fullmatch(text)
    if _TIME_OF_DAY.match(text) or (not found and (text or not extra_time)):
        raise row.fault("score", f"is not a score. {_SCORE_FIX}", written)
    goals = _pair(found) if found else None
    if found and found[3] and (int(found[3]) > int(found[1]) or int(found[4]) > int(found[2])):
        raise row.fault(
            "score", f"has a second score that cannot be the half-time one. {_SCORE_FIX}", written
        )
    return MatchResult("finished", goals, extra_time, penalties, bool(awarded))


def _take(pattern: re.Pattern[str], text: str) -> tuple[Score | None, str]:
    found = pattern.search(text)
    return (_pair(found), text.replace(found[0], " ", 1)) if found else (None, text)


def _pair(found: re.Match[str]) -> Score:
    home, away, *_ = filter(None, found.groups())
    return int(home), int(away)


def _drop_fillers(result: MatchResult) -> None:
    """Some files write 0-0 in the columns that most matches do not need."""
    if result.penalties == (0, 0):
        result.penalties = None
    if result.extra_time == (0, 0) and result.goals and not result.penalties:
        result.extra_time = None


def _move_score_past_ninety(
    row: Row, notes: list[str], result: MatchResult, score: Score, two_legs: bool
) -> None:
    """Where the row says that the match went on, its one score is that of extra time or of the shoot-out."""
    notes = notes + [_plain(text) for role in ("extra_time", "penalties") for text in row.each(role) if text]
    no_extra_time = any(map(_SAYS_NO_EXTRA_TIME.search, notes))
    extra_time = not no_extra_time and (
        row.says_yes("extra_time") or any(map(_SAYS_EXTRA_TIME.search, notes))
    )
    shoot_out = _says_shoot_out(row, notes)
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
    notations = (_AFTER_SHOOT_OUT, _SHOOT_OUT_AROUND, _SHOOT_OUT_BESIDE)
    return (
        row.says_yes("penalties")
        or _detail(row, "penalties") not in (None, (0, 0))
        or any(_SAYS_SHOOT_OUT.search(note) or _SHOOT_OUT.search(note) for note in notes)
        or any(notation.fullmatch(_plain(text)) for text in row.each("score") for notation in notations)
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
