"""Whether a note calls off its row's match, or only tells of another day's."""

import datetime as dt
import re

from footy.core.records import Status
from footy.errors import InputError
from footy.sources.files.cells.dates import DATE_IN_TEXT, nearest_date
from footy.sources.files.scores.notation import plain
from footy.sources.files.scores.notes import notes_in
from footy.sources.files.table import Row

_CLAUSE_END = re.compile(r"[;,()\[\]]|[.:](?!\d)| [-–—] |\b(?:but|and|then|so)\b")
# Goals, cards and buses are cancelled too, so most words count only where the match is their subject.
_SUBJECT = (
    r"(?:^|\b(?:match|game|fixture|tie|play|result|score) )"
    r"(?:(?:was|is|has been|later|now|declared|ruled|made) ){0,3}"
)
_DURING_PLAY = r"(?:(?:at|after|in|on) (?:the )?)?(?:half[ -]?time|ht\b|\d\d?\w{0,2} ?(?:min|['′’]))"
_ABANDONED = re.compile(
    r"\b(?:abandon(?:ed|ment)|aban?d?|abn?d|abn)\b(?! (?:their|his|her|its)\b)"
    rf"|{_SUBJECT}(?:called off|cancell?ed|postponed) {_DURING_PLAY}"
    rf"|{_SUBJECT}(?:suspended|stopped) {_DURING_PLAY}|\b(?:match|game) (?:was )?suspended$"
    r"|\b(?:not completed|unfinished)$"
)
_VOID = re.compile(
    rf"{_SUBJECT}(?:void(?:ed)?|annulled|expunged)\b"
    r"|\b(?:result|score) (?:was )?(?:cancell?ed|\w{2,4} ?n.t (?:stand|count))"
)
_POSTPONED = re.compile(rf"{_SUBJECT}(?:postponed|ppd|called off|rained off)\b")
_CANCELLED = re.compile(rf"{_SUBJECT}cancell?ed\b(?! out)")
_TO_REPLAY = re.compile(rf"{_SUBJECT}(?:to|will|must) be re-?played|\breplay ordered|\bordered a replay")
_STILL_TO_PLAY = re.compile(r"\bbe (?:re-?(?:played|arranged|scheduled)|resumed|completed|finished)\b")
_AGAIN = re.compile(r"\bre-?(?:play(?:ed)?|match|arranged|scheduled|staged)\b")
_NOT_THIS_MATCH = re.compile(
    r"\b(?:original(?:ly)?|previous(?:ly)?|initial(?:ly)?|last (?:week|month|season|time)"
    r"|earlier (?:match|game|fixture|tie|in the season)"
    r"|(?:resumption|remainder|rest|remaining .{1,20}) of"
    r"|(?:first|1st) (?:match|game|fixture|tie|attempt|meeting|leg|time)"
    r"|(?:not|never|nearly|almost) abandoned"
    r"|(?:postponed|ppd|abandoned|cancell?ed|off) from(?! \d+ ?min))\b"
    rf"|{_AGAIN.pattern} (?:\w+ )?(?:of|from|after|following|for|as|because|due)\b.*\b(?:aban|void|post|canc)"
)
_STANDS = re.compile(
    r"\b(?:result|score(?:line)?|\d)(?: (?:was|is|will|to|allowed|left|still)){0,4}"
    r" (?:stands?|stood(?! at)|counts?|counted|upheld|confirmed|final)\b|^(?:stands|counts)$"
    r"|(?<!be )(?<!not )(?<!never )\b(?:resumed|completed|continued|restarted)\b"
)
_DATE_TO_COME = re.compile(r"\b(?:tb[acd]|to follow|to come|pending|next|later)\b")
_UNDECIDED = re.compile(r"\b(?:if|whether|unless|may|might)\b(?! \d)(?<!\d may)|\?")


def is_cut_short(text: str) -> bool:
    """Whether a cell says that its match was abandoned, made void or is to be replayed."""
    clauses = _own_clauses([plain(text)])
    return any(says.search(part) for part in clauses for says in (_ABANDONED, _VOID, _TO_REPLAY))


def says_abandoned(text: str) -> bool:
    """Whether a cell under any header does. Other words may be a bet's or a team's code."""
    return "abandoned" in text.lower()


def called_off(row: Row, day: dt.date | None, *, seems_played: bool) -> Status | None:
    """The status of a match that the notes call off. Raises InputError if its score may count after all.

    `seems_played` is whether the row has goals, or a status that says so.
    """
    if not (notes := notes_in(row)):
        return None
    clauses = _own_clauses(notes)

    def saying(pattern: re.Pattern[str]) -> list[str]:
        return [part for part in clauses if pattern.search(part) and not _is_history(part, day)]

    if saying(_VOID):
        return "postponed" if saying(_AGAIN) else "cancelled"
    if saying(_TO_REPLAY) and not _may_be_drawn(row):  # a drawn cup tie is replayed, and still counts
        return "postponed"
    if abandoned := saying(_ABANDONED):
        if saying(_STILL_TO_PLAY) or saying(_TO_REPLAY) or not _has_score(row):
            return "postponed"
        if any(_STANDS.search(part) and not _UNDECIDED.search(part) for part in clauses):
            return None
        return None if _is_the_replay(row, clauses, abandoned, day) else "postponed"
    if saying(_CANCELLED):
        if seems_played and _has_score(row):
            raise _doubt(row, "was cancelled")
        return "cancelled"
    # A note that a match was postponed may outlive the postponement.
    return "postponed" if saying(_POSTPONED) and not seems_played else None


def _own_clauses(notes: list[str]) -> list[str]:
    parts = (part.strip(" -–*!") for note in notes for part in _CLAUSE_END.split(note))
    return [part for part in parts if part and not _NOT_THIS_MATCH.search(part)]


def _has_score(row: Row) -> bool:
    return any(map(str.isdigit, row["score"] + row["home_goals"]))


def _may_be_drawn(row: Row) -> bool:
    goals = re.findall(r"\d+", row["score"])[:2] or [row["home_goals"], row["away_goals"]]
    return len(set(goals)) == 1


def _date_in(clause: str, day: dt.date | None) -> dt.date | None:
    found = DATE_IN_TEXT.search(clause)
    return nearest_date(found[0], day) if found and day else None


def _is_history(clause: str, day: dt.date | None) -> bool:
    """Such as "abandoned on 3 Oct" in a later row, or "postponed to 10 Oct" in that day's."""
    if not (day and (named := _date_in(clause, day))):
        return False
    return named < day or (named == day and bool(re.search(r"\b(?:postponed|ppd) (?:to|until)\b", clause)))


def _is_the_replay(row: Row, clauses: list[str], abandoned: list[str], day: dt.date | None) -> bool:
    """A row that tells of an abandonment and of a replay may be either match, unless a date says which."""
    again = [
        part for part in clauses if _AGAIN.search(part) and not re.search(r"replay abandoned| from ", part)
    ]
    if not again or any(_date_in(part, day) and part not in again for part in abandoned):
        return False
    if day and (replayed := next(filter(None, (_date_in(part, day) for part in again)), None)):
        return replayed <= day
    if any(_DATE_TO_COME.search(part) for part in again):
        return False
    raise _doubt(row, "was abandoned and played again")


def _doubt(row: Row, what: str) -> InputError:
    return InputError(
        f"Line {row.line} says that the match {what}, and has a score. "
        "Remove the score if it does not count, or the note if it does."
    )
