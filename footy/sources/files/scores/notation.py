"""A score as it is written in one cell, such as `1-1 (4-3 pens)`."""

import re
import unicodedata
from dataclasses import dataclass

from footy.core.records import Score, Status
from footy.sources.files.table import Row

PAIR = r"(?<![\d.,/])(\d{1,3})\s*[-‐‑–—−:x]\s*((?!0\d)\d{1,3})(?![\d/])"
AET = r"\b(?:a\.?e\.?t\b\.?|et\b|(?:after )?extra[ _-]?time|n\.?v\b\.?)"
PENS = (
    r"(?:(?:on |after )?(?:penalt(?:y|ies)(?: shoot-?out| kicks)?|shoot-?out|pens?|pso|pks?|a?p|i\.?e)\b\.?)"
)
AWARDED = r"\b(?:award(?:ed)?|awd|forfeit(?:ed)?|walk-? ?over|w[/.]?o|technical loss)\b\.?"
SHOOT_OUT = re.compile(rf"{PAIR}\s*{PENS}(?!:?\s*\d)|\b{PENS}:?\s*\(?{PAIR}")
_EXTRA_TIME = re.compile(rf"{PAIR}\s*\(?{AET}(?!:?\s*\d)|{AET}:?\s*{PAIR}")
_SHOOT_OUT_AROUND = re.compile(r"\((\d+)\)\s*(\d+\s*[-–]\s*\d+)\s*\((\d+)\)")  # (4) 1-1 (3)
_SHOOT_OUT_BESIDE = re.compile(r"(\d+)\s*\((\d+)\)\s*[-–]\s*(\d+)\s*\((\d+)\)")  # 1 (4) - 1 (3)
_AFTER_SHOOT_OUT = re.compile(rf"({PAIR})\s*\(?{PENS}\)?")  # 3-5 pen.
_TIME_OF_DAY = re.compile(r"\d\d:\d\d")
_NINETY_MINUTES = re.compile(rf"(?:ft:?\s*)?{PAIR}(?:\s*(?:ft|\*))?(?:\s*(?:ht:?\s*)?{PAIR}(?:\s*ht)?)?")
_NO_SCORE = re.compile(r"vs?\.?|x|[-–?_ :]+|[hda12]|home|draw|away|[wl]")
_SCORE_FIX = "Write it as 2-1, 2-1 (aet) or 1-1 (4-3 pens), in a column formatted as text."
_LONGEST = 300


@dataclass
class MatchResult:
    status: Status
    goals: Score | None = None
    extra_time: Score | None = None
    penalties: Score | None = None
    awarded: bool = False
    unread: str | None = None  # why a note that bears on the result could not be used


def plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text[:_LONGEST]).lower().replace("_", " ")


def score_in(row: Row, written: str) -> MatchResult | None:
    text = plain(written).lstrip("'")
    if not text or _NO_SCORE.fullmatch(text):
        return None
    text, awarded = re.subn(AWARDED, " ", text)
    text = bare[1] if (bare := _AFTER_SHOOT_OUT.fullmatch(text)) else text
    text = _SHOOT_OUT_AROUND.sub(r"\2 (\1-\3 pens)", text)
    text = _SHOOT_OUT_BESIDE.sub(r"\1-\3 (\2-\4 pens)", text)
    penalties, text = _take(SHOOT_OUT, text)
    extra_time, text = _take(_EXTRA_TIME, text)
    text = re.sub(r"[()\[\],;]", " ", text).strip()
    found = _NINETY_MINUTES.fullmatch(text)
    if _TIME_OF_DAY.match(text) or (not found and (text or not extra_time)):
        raise row.fault("score", f"is not a score. {_SCORE_FIX}", written)
    goals = pair(found) if found else None
    if found and found[3] and (int(found[3]) > int(found[1]) or int(found[4]) > int(found[2])):
        raise row.fault(
            "score", f"has a second score that cannot be the half-time one. {_SCORE_FIX}", written
        )
    return MatchResult("finished", goals, extra_time, penalties, bool(awarded))


def marks_a_shoot_out(written: str) -> bool:
    """By any notation but `1-1 (4-3 pens)`, which is the way to write one straight after 90 minutes."""
    notations = (_AFTER_SHOOT_OUT, _SHOOT_OUT_AROUND, _SHOOT_OUT_BESIDE)
    return any(notation.fullmatch(plain(written)) for notation in notations)


def pair(found: re.Match[str]) -> Score:
    home, away, *_ = filter(None, found.groups())
    return int(home), int(away)


def _take(pattern: re.Pattern[str], text: str) -> tuple[Score | None, str]:
    found = pattern.search(text)
    return (pair(found), text.replace(found[0], " ", 1)) if found else (None, text)
