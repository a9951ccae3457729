"""What a price's header says of when it was taken: "Opening odds", "Bet365 latest", "01/04/2026"."""

import re
import unicodedata
from functools import lru_cache
from typing import Literal, NamedTuple

from footy.sources.files.cells.dates import DATE_IN_TEXT, MONTH_NAME

Timing = Literal["", "dated", "opening", "earlier", "closing", "current", "last", "live"]

_PERIOD = r"(?:week|wk|month|year|season|night|time|round|day|hour|hr|h)"
_EDITION = r"(?:the )?(?:season|tournament)"
# The first that fits decides, so that "last week" is not the last price.
_WORDS: dict[Timing, str] = {
    "earlier": rf"(?:last|prev(?:ious)?|prior) ?{_PERIOD}|(?:(?:\d+|an?|one|two|three) ?)?{_PERIOD}s? ago"
    r"|prev(?:ious(?:ly)?)?|prior|earlier|old(?:er)?|was|then|former|yesterday|mid ?season|half ?way"
    r"|christmas|xmas|(?:after )?(?:(?:game|match) ?)?(?:week|wk|gw|md|day|round) ?\d\d?"
    rf"|after \d\d? \w+|{MONTH_NAME}(?: ?\d{{2,4}})?|(?:mon|tues|wednes|thurs|fri|satur|sun)day"
    rf"|before(?! {_EDITION}| kick| ko\b)|\d\d?:\d\d",
    "closing": r"closing|closed?|starting(?= price)",
    "opening": rf"opening|open(?:ed|er)?|earl(?:y|iest)|initial|original|first(?! half| leg| goal)|ante ?post"
    rf"|(?:pre|before) ?{_EDITION}|(?:{_EDITION} )?start(?:ing)?(?: of {_EDITION})?",
    "current": rf"current(?:ly)?|curr?|latest|now|today|this {_PERIOD}|new(?:est)?|updated|(?:most )?recent"
    r"|present",
    "last": r"last",
    "live": r"live|in ?play",
}
# Among prices that may each be the present one: beside "Current odds", "Last odds" and "Odds" are older.
_NEWNESS: dict[Timing, int] = {"last": 1, "current": 2, "live": 2, "closing": 3}
# A word may be run together with the rest of a header, as in HomeOddsNow. The commonest may be
# followed by anything, as in OpenAvgH, and are known by their last letters.
_BEFORE = r"(?:\b|(?<=home|draw|away|odds)|(?<=\d)(?=[a-z])|(?=open|clos|current|latest))"
_AFTER = r"(?:['’]s)?(?=\b|odd|price|home|draw|away|over|under|(?<=open|ning|arly|lose|sing|rent|test))"
_PATTERNS = {timing: re.compile(f"{_BEFORE}(?:{words}){_AFTER}") for timing, words in _WORDS.items()}
_DATE_AND_TIME = re.compile(
    rf"(?<!top )(?:\b(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?(?P<when>(?:{DATE_IN_TEXT.pattern})"
    r"(?:[ t]\d\d?(?::\d\d){1,2}(?: ?[ap]m)?(?: ?(?:z|utc|gmt|bst|cest|cet|[+-]\d\d:\d\d)\b)?)?|^4\d{4}$)"
)
_LINKS = re.compile(r"\b(?:as (?:of|at)|at|on|in|from|of|taken|w/[ce])\b")
_LONGEST_HEADER = 100


class PriceTime(NamedTuple):
    timing: Timing = ""
    text: str = ""  # the date, or the words that tell one earlier time from another

    @property
    def newness(self) -> int:
        return _NEWNESS.get(self.timing, 0)

    @property
    def is_past(self) -> bool:
        """Whether the price is an old one, of no stated day."""
        return self.timing in ("opening", "earlier")


@lru_cache(maxsize=2**12)
def split_price_time(header: str) -> tuple[PriceTime, str]:
    """The time that a header names, and the rest of it. A date outranks any word."""
    rest = unicodedata.normalize("NFKC", header[:_LONGEST_HEADER]).lower().replace("_", " ")
    time = PriceTime()
    if dated := _DATE_AND_TIME.search(rest):
        time, rest = PriceTime("dated", dated["when"].upper()), rest.replace(dated[0], " ")
    rest = " ".join(rest.replace("-", " ").split())
    for timing, pattern in _PATTERNS.items():
        if found := pattern.search(rest):
            rest = pattern.sub(" ", rest)
            if not time.timing:
                time = PriceTime(timing, found[0] if timing == "earlier" else "")
    return time, _LINKS.sub(" ", rest) if time.timing else header
