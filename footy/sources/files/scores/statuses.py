"""Whether a row's match was played, by its status, its notes or a mark in place of its score."""

import datetime as dt
import re
from functools import lru_cache

from footy.core.records import Status
from footy.sources.files.scores.called_off import called_off, is_cut_short
from footy.sources.files.scores.notation import AET, AWARDED, PENS, plain
from footy.sources.files.scores.notes import qualifies_a_score
from footy.sources.files.table import Row

_STATUSES: dict[Status, str] = {
    "postponed": r"postponed|p\s*[-–:]?\s*p|p|ppd|pst|postp|abandoned|abd|abn|a\s*[-–]\s*a"
    r"|suspended|off|delayed",
    "cancelled": r"cancell?ed|canc|void|annulled",
    "scheduled": r"scheduled|fixture|upcoming|not started|ns|not played|unplayed|to play|timed|pre|pending"
    r"|incomplete|no|false",
    "live": r"live|in ?play|in ?progress|in|playing|started|ongoing|paused|ht|half[ -]?time|[12]h"
    r"|(?:first|second|1st|2nd) half|\d{1,3}['′’]?(?:\+\d\d?)? ?(?:['′’]|mins?)",
    "finished": rf"finished|ft|full ?time|final|played|completed?|result|ended|done|post|{AWARDED}"
    rf"|yes|true|{AET}|{PENS}",
}


@lru_cache(maxsize=2**10)
def status_named(text: str) -> Status | None:
    text = plain(text).strip("(). ")
    for status, pattern in _STATUSES.items():
        if re.fullmatch(rf"(?:status |match |game )?(?:{pattern})(?:\s*[-(,:/].*| {AET}| {PENS})?", text):
            return status
    return None


def is_in_play(row: Row) -> bool:
    """Whether the row says that its match was being played, with or without a score."""
    return row.says_yes("in_play") or "live" in map(status_named, filter(None, row.each("status")))


def stated_status(row: Row, day: dt.date | None, *, awarded: bool) -> Status | None:
    """None where the row leaves it to the score. `day` is the row's own."""
    for text in (*row.each("score"), row["home_goals"]):
        if text and (status := status_named(text)) in ("postponed", "cancelled"):
            return status
    # A status such as "Abandoned" is read with the notes, which may say that the result stands.
    texts = [text for text in row.each("status") if text and not is_cut_short(text)]
    stated = [status_named(text) or ("finished" if qualifies_a_score(text) else None) for text in texts]
    if stated and not any(stated):
        raise row.fault("status", f"is not a status. Use one of: {', '.join(_STATUSES)}, awarded.", texts[0])
    has_goals = bool(re.search("[1-9]", row["score"] + row["home_goals"] + row["away_goals"]))
    if awarded and has_goals:  # as an abandoned match often is
        return "finished"
    stated.append(called_off(row, day, seems_played=has_goals or "finished" in stated))
    otherwise: Status | None = "live" if row.says_yes("in_play") else None
    return next((status for status in _STATUSES if status in stated), otherwise)
