"""What a column's header says that it holds: its role, such as `home_goals`, or which price."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from footy.core.records import AVERAGE, BEST, PINNACLE
from footy.sources.files.price_times import PriceTime, split_price_time
from footy.sources.vocabulary import BOOKMAKER_CODES

Side = Literal["home", "draw", "away", "over", "under"]

_SIDES = {
    "home": "(?:home(?:team|side|club)?|hosts?|heim|local|team[1a])",
    "away": "(?:away(?:team|side|club)?|visitors?|visiting(?:team)?|guests?|gast|visitante|team[2b])",
}
_LETTERS = {"home": "(?:h|1|1st)", "away": "(?:a|v|2|2nd)"}
_GOALS = "(?:goals?(?:count)?|scores?|tore|goles)"
_FULL_TIME = "(?:ft|fulltime|final|90|90min(?:ute)?s?)"
_EXTRA_TIME = "(?:a?et|(?:after)?extratime)"
_XG = "(?:xg|expectedgoals)"
_PENALTIES = "(?:pens?|penalty|penalties|pso|(?:penalty)?shootout)"


def _of_side(side: str, what: str) -> str:
    who = f"(?:{_SIDES[side]}|{_LETTERS[side]})"
    return f"{who}{what}|{what}{who}"


def _side_roles(side: str) -> dict[str, str]:
    def after(what: str) -> str:
        return f"{_of_side(side, f'{_GOALS}?{what}{_GOALS}?')}|(?:{_of_side(side, _GOALS)}){what}"

    goals = f"{_FULL_TIME}?(?:{_of_side(side, _GOALS)})|{after(_FULL_TIME)}|(?:ft)?{side[0]}g"
    return {
        f"{side}_goals": goals,
        f"{side}_extra_time": after(_EXTRA_TIME),
        f"{side}_penalties": after(_PENALTIES),
        f"{side}_shots": _of_side(side, "shots?") + f"|{side[0]}s",
        f"{side}_shots_on_target": _of_side(side, "(?:shots?ontarget|sot)") + f"|{side[0]}st",
        f"{side}_xg": _of_side(side, _XG),
        f"{side}_live_goals": f"live{side}goals",
    }


# Matched against a header's letters and digits, in lower case. The first that fits wins.
_ROLES = {
    "home": f"{_SIDES['home']}(?:name|title)?|teamname1|teamhome|h(?:title|team)|teamh",
    "away": f"{_SIDES['away']}(?:name|title)?|teamname2|teamaway|a(?:title|team)",
    "pairing": "match|fixture|game|event|teams|matchup|tie",
    "team": "(?:team|club|country|nation|selection|side|runner|participant)(?:name)?|name|outcome",
    "date": "(?:match|game|fixture|event|utc|local)?date(?:(?:and)?time)?|day|when|playedon|datum|fecha|data",
    "time": "(?:kickoff|ko|start|commence)(?:date)?(?:time|at)?|(?:match|local)?time|timestamp|uhrzeit|hora",
    "zone": "timezone|tz",
    "score": f"{_FULL_TIME}?(?:{_GOALS}|scoreline|result|res){_FULL_TIME}?|ft|fulltime|ergebnis|resultado",
    "xg": _XG,
    "b_goals": f"{_GOALS}b|b{_GOALS}",
    "extra_time": f"{_EXTRA_TIME}{_GOALS}?|{_GOALS}{_EXTRA_TIME}",
    "penalties": f"{_PENALTIES}{_GOALS}?|{_GOALS}{_PENALTIES}",
    "status": "(?:match|game)?(?:status|state)(?:detail|short|long)?|played|finished|completed|isresult",
    "in_play": "(?:is)?inplay|islive",
    "awarded": "(?:is)?(?:awarded|forfeit(?:ed)?|walkover)",
    "neutral": "(?:is)?neutral(?:venue|ground|site|field|location)?",
    "remark": "notes?|comments?|remarks?|decidedby",
    "stage": "(?:stage|round|phase)(?:name|number)?",
    "group": "group(?:name)?|grp|gruppe|grupo",
    "venue": "(?:venue|stadium|ground|location|city)(?:name)?",
    "competition": "(?:competition|league|division|tournament)(?:name)?|comp|div",
    "season": "season|edition|year",
    "bookmaker": "bookmaker(?:name)?|bookie|book|sportsbook|provider",
    "market": "market(?:name|type)?",
    "line": "(?:goals?|total)?line|overunder|ou",
    "closing": "(?:is)?closing",
    "taken_at": "taken(?:at|on)?|asof|(?:odds|price|snapshot)(?:date|time)|(?:last)?updated?(?:at)?",
}
_ROLES |= _side_roles("home") | _side_roles("away")
SCORE_ROLES = {"score", "home_goals"}  # a table with either gives results
_ANY_ROLE = re.compile("|".join(f"(?P<{role}>{pattern})" for role, pattern in _ROLES.items()))
_IN_BRACKETS = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
# A time zone, or the number that R gives a header written twice.
_SUFFIX = re.compile(r"([\s_](utc|gmt|bst|cet|cest|uk|local)|\.{3}\d+)$", re.IGNORECASE)
_NOT_FULL_TIME = re.compile(r"\b(ht|half|a?et|extra|pens?|penalties|odds|price)", re.IGNORECASE)
_LONGEST_HEADER = 100

ODDS_WORDS = re.compile(
    r"odds|prices?|decimal|fractional|american|moneyline|\b(?:odd|ml|market|quote|quota|cote|1x2|ft)\b"
)
DERIVED_WORDS = re.compile(  # Betfair and Spreadex are bookmakers
    r"prob|implied|normali[sz]ed|(?<!bet)(?<!bet )fair|chance|percent|%|handicap|spread(?! ?ex)|\b(lay|ah)\b"
)
_TO_QUALIFY = re.compile(r"(?:to ?)?(?:qualify|advance)")
_SIDE_WORDS: dict[Side, tuple[str, str]] = {
    "home": ("home(?: ?team)?|team ?1|team a", "h|w?1"),
    "draw": ("draw|tie", "d|x"),
    "away": ("away(?: ?team)?|team ?2|team b", "a|w?2"),
}
_TOTAL = re.compile(r"(?P<side>over|under|[<>]|\b[ou](?= ?\d)) ?(?:(?P<whole>\d)[., ]?(?P<part>5|25|75)?)?")
_BOOKMAKERS = BOOKMAKER_CODES | {"average": AVERAGE, "mean": AVERAGE, "best": BEST, "pinnacle": PINNACLE}


@dataclass(frozen=True)
class PriceHeader:
    """The parts of a header such as "Bet365 closing home odds"."""

    side: Side
    firm: str
    time: PriceTime
    to_qualify: bool
    line: float | None
    says_odds: bool

    @property
    def is_bare(self) -> bool:
        """Whether it names neither a bookmaker nor a time."""
        return not (self.firm or self.time.timing)


@lru_cache(maxsize=2**12)
def words(header: str) -> str:
    """In lower case, with single spaces in place of punctuation."""
    text = unicodedata.normalize("NFKC", header[:_LONGEST_HEADER]).lower()
    return " ".join(re.findall(r"(?:[^\W_]|(?<=\d)[.,](?=\d))+|[<>%]", text))


def roles_of(headers: Sequence[str]) -> list[str | None]:
    """The role of each header in a row. Team A is at home beside Team B, and away beside Team H."""
    keys = [words(header).replace(" ", "") for header in headers]
    has_team_h = "teamh" in keys
    return [
        "away" if has_team_h and key == "teama" else role_of(h) for h, key in zip(headers, keys, strict=True)
    ]


@lru_cache(maxsize=2**12)
def role_of(header: str) -> str | None:
    """The role that a header names, or None. Words in brackets count only where they change it."""
    header = header[:_LONGEST_HEADER]
    if role := _role(header):
        return role
    role = _role(_SUFFIX.sub("", _IN_BRACKETS.sub("", header)))
    changed = role not in ("date", "time") and _NOT_FULL_TIME.search(" ".join(_IN_BRACKETS.findall(header)))
    return None if changed else role


def _role(header: str) -> str | None:
    fit = _ANY_ROLE.fullmatch(words(header).replace(" ", ""))
    return fit.lastgroup if fit else None


def price_header(header: str) -> PriceHeader | None:
    """The outcome, bookmaker and timing that a header names, or None if it names no outcome."""
    text = words(header)
    if DERIVED_WORDS.search(text):
        return None
    time, rest = split_price_time(header)
    rest = words(rest)
    for pattern in (ODDS_WORDS, _TO_QUALIFY):
        rest = " ".join(pattern.sub(" ", rest).split())
    if not (found := _total_side(rest) or _match_side(rest)):
        return None
    side, firm, line = found
    closing_code = firm.endswith("c") and firm[:-1] in _BOOKMAKERS  # AvgCH
    return PriceHeader(
        side,
        " ".join((firm[:-1] if closing_code else firm).split()),
        PriceTime("closing") if closing_code else time,
        bool(_TO_QUALIFY.search(text)),
        line,
        bool(ODDS_WORDS.search(text)),
    )


def bookmaker_named(name: str) -> str:
    """The name that footy's sources use for a code such as B365 or Avg; any other name as it is."""
    return _BOOKMAKERS.get(ODDS_WORDS.sub("", words(name)).strip(), name)


def _total_side(text: str) -> tuple[Side, str, float | None] | None:
    if not (found := _TOTAL.search(text)):
        return None
    line = float(f"{found['whole']}.{found['part'] or 0}") if found["whole"] else None
    firm = re.sub(r"\b(goals|total)\b", "", text[: found.start()] + text[found.end() :]).strip()
    return "over" if found["side"] in ("over", "o", ">") else "under", firm, line


def _match_side(text: str) -> tuple[Side, str, None] | None:
    # Whole words go first, so that "Home Betfred" is not taken for the draw at "Home Betfre".
    for shape in (
        "(.*?) ?(?:{word})(?: ?(?:to )?wins?)?",
        "(?:{word})(?: ?wins?)? (.*)",
        "(.*?) ?(?:{letter})",
    ):
        for side, (word, letter) in _SIDE_WORDS.items():
            if found := re.fullmatch(shape.format(word=word, letter=letter), text):
                return side, found[1], None
    return None
