"""What a status or a note says of the score beside it: extra time, a shoot-out or a ruling."""

import re

from footy.sources.files.scores.notation import AWARDED, PAIR, PENS, SHOOT_OUT, plain
from footy.sources.files.table import Row

SAYS_EXTRA_TIME = re.compile(
    r"\ba\.?e\.?t\b|extra[ -]?time|(?:^|after |in |final\W)et\W*$|\bn\.?v\W*$"
    r"|(?:\d+:\d+, ?){2}\d+:\d+"  # the score of a third period
)
SAYS_NO_EXTRA_TIME = re.compile(
    r"(?:no|without) (?:extra[ -]?time|a?et\b)|following normal time|straight to pen"
)
_SAYS_SHOOT_OUT = re.compile(
    rf"^\W*(?:(?:status )?(?:final|ft|finished)\W+)?(?!p\W*$){PENS}\W*$"
    rf"|shoot[ -]?out|{PAIR}\s*(?:pens|pso)\b"
    r"|\b(?:on|after|by|to|via) (?:penalties|penalty kicks|spot[ -]kicks|pens|pks)\b|\bafter pen(?:alty)?\W*$"
    # Pens: Hearts won 4-2. Pens: Celtic 2, Hearts 4.
    rf"|\b(?:pens|penalties) ?[:–-]\D{{1,60}}(?:{PAIR}|\b(?:won|wins?)\b|\b\d,? \D{{1,60}}\b\d\W*$)"
    # 4-2 to Hearts, pens. Celtic 2-4 Hearts (pens). Hearts won 4-2 (p).
    rf"|{PAIR}(?: to [^\d;]{{1,60}}\b|[^\d,;]{{0,60}}\()(?:pens|penalties)\b"
    rf"|\b(?:won|wins?|lost|through) (?:{PAIR} ?)?\((?:p|pens|penalties)\)|\bwon (?:pens|penalties)\W*$"
)
_SAYS_AWARDED = re.compile(
    rf"(?:^|[-–;,.(]\s*|(?:match|game|tie|result|win|points|by) (?:was )?){AWARDED}"
    r"(?! (?:an? |the )?(?:pen|free|man of|player of|motm))"
    r"|awarded (?:as )?(?:an? )?(?:\d\s*[-–:]\s*\d|(?:the |3 |three )?(?:match|game|tie|win|points))"
    r"|\b(?:forfeit(?:ed|s)?|walk-? ?over|w/o|(?:won|wins?) by default|conceded the (?:match|game|tie))\b"
)
_NO_RULING = re.compile(
    r"\b(?:no|not(?: an?)?) (?:walk-? ?over|forfeit\w*|awarded)"
    r"|\b(?:walk-? ?over|forfeit) (?:refused|denied|rejected|overturned)"
    r"|(?<!home )(?<!away )\bw/o (?!to\b|for\b|win\b)(?=[a-z])"  # without
)


def notes_in(row: Row) -> list[str]:
    """The row's statuses and notes, in lower case."""
    return [plain(note) for role in ("status", "remark") for note in row.each(role) if note]


def says_shoot_out(note: str) -> bool:
    return bool(_SAYS_SHOOT_OUT.search(note) or SHOOT_OUT.search(note))


def says_awarded(note: str) -> bool:
    return bool(_SAYS_AWARDED.search(_NO_RULING.sub("", note)))


def qualifies_a_score(text: str) -> bool:
    """Whether a cell under any header says that a match went past 90 minutes, or was awarded."""
    if len(text) <= 2:  # ET is also a time zone
        return False
    note = plain(text)
    return bool(SAYS_EXTRA_TIME.search(note) or _SAYS_SHOOT_OUT.search(note)) or says_awarded(note)
