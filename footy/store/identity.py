"""Which listings are the same match.

Neither the date nor the two teams identify a match: matches move, and some sides meet twice at one
ground. So the listings of each pair of teams are sorted into meetings, results first. The outcome
depends on what was listed, not on the order in which the sources were loaded.
"""

import datetime as dt
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from footy.records import FEEDS, Listing
from footy.stages import TABLE_STAGES
from footy.store.claims import Claim

SAME_MATCH_DAYS = 2  # time zones and weekend shifts; no two sides meet twice so quickly
_BROUGHT_FORWARD_DAYS = 5
_REARRANGED_DAYS = 14
_MISDATED_RESULT_DAYS = 14
_CALLED_OFF = ("postponed", "cancelled")
_PRECEDENCE = {feed: place for place, feed in enumerate(FEEDS)}


class Entry(NamedTuple):
    """A claim with its names resolved."""

    claim: Claim
    listing: Listing
    home: str
    away: str

    @property
    def finished(self) -> bool:
        return self.listing.status == "finished"


Meeting = list[Entry]  # the first entry stands for it while the others are placed


@dataclass(frozen=True)
class Schedule:
    """What an edition's format and results say about how often, and when, two sides can meet."""

    most_at_one_ground: int | None  # in the table stage; None where the format is unknown
    neutral: bool  # whether sources may disagree on which side is at home
    latest_result: dt.date | None

    def is_overdue(self, listing: Listing) -> bool:
        """Whether a fixture was evidently not played on its day."""
        if listing.status in _CALLED_OFF:
            return True
        day, latest = listing.date, self.latest_result
        return bool(day and latest and (latest - day).days > SAME_MATCH_DAYS)


def by_precedence(entry: Entry) -> tuple[int, int]:
    return _PRECEDENCE[entry.claim.feed], -entry.claim.load_id


def meetings(entries: Iterable[Entry], schedule: Schedule) -> list[Meeting]:
    by_pair: defaultdict[frozenset[str], list[Entry]] = defaultdict(list)
    for entry in entries:
        by_pair[frozenset((entry.home, entry.away))].append(entry)
    return [meeting for pair in by_pair.values() for meeting in _meetings_of_pair(pair, schedule)]


def _meetings_of_pair(entries: list[Entry], schedule: Schedule) -> list[Meeting]:
    def turn(entry: Entry) -> tuple[bool, bool, bool, tuple[int, int]]:
        undated, overdue = (
            entry.listing.date is None,
            not entry.finished and schedule.is_overdue(entry.listing),
        )
        return undated, not entry.finished, overdue, by_precedence(entry)

    found: list[Meeting] = []
    for _, document in groupby(sorted(entries, key=turn), key=turn):
        # A document's exact dates are placed first, so that its moved ones cannot take their meetings.
        unplaced = [entry for entry in document if not _join(_on_same_day(entry, found), entry)]
        for entry in unplaced:
            if not _join(_on_same_day(entry, found) or _on_other_day(entry, found, schedule), entry):
                found.append([entry])
    return found


def _join(meeting: Meeting | None, entry: Entry) -> bool:
    if meeting is not None:
        meeting.append(entry)
    return meeting is not None


def _days_apart(entry: Entry, other: Entry) -> int:
    """Positive when `other` is later; 0 when either has no date."""
    day, other_day = entry.listing.date, other.listing.date
    return (other_day - day).days if day and other_day else 0


def _listed_together(entry: Entry, other: Entry) -> bool:
    return entry.claim.load_id == other.claim.load_id


def _same_score(entry: Entry, other: Entry) -> bool:
    goals = entry.listing.goals
    return (goals if entry.home == other.home else goals and goals[::-1]) == other.listing.goals


def _on_same_day(entry: Entry, found: list[Meeting]) -> Meeting | None:
    if entry.listing.date is None:
        return None
    for meeting in found:
        for other in meeting:
            two_results = entry.finished and _listed_together(entry, other) and not _same_score(entry, other)
            if abs(_days_apart(entry, other)) <= SAME_MATCH_DAYS and not two_results:
                return meeting
    return None


def _on_other_day(entry: Entry, found: list[Meeting], schedule: Schedule) -> Meeting | None:
    """The meeting that this entry lists under another date, or under none."""
    alike = [meeting for meeting in found if _could_be(entry, meeting, schedule)]
    if not alike:
        return None
    apart = [m for m in alike if not any(_listed_together(entry, other) for other in m)]
    if entry.listing.date is None:
        return _for_undated(entry, apart, schedule)

    def distance(meeting: Meeting) -> int:
        return abs(_days_apart(entry, meeting[0]))

    if entry.finished:
        # A source's own two results are two matches, but a user may redate their own.
        open_to_it = [m for m in apart if entry.claim.feed == "user" or _lacks_feed(m, entry)]
        if _no_room(entry, alike, schedule):
            return min(open_to_it, key=distance, default=None)
        near = [m for m in open_to_it if distance(m) <= _MISDATED_RESULT_DAYS and _same_score(entry, m[0])]
        return min(near, key=distance, default=None)
    if schedule.is_overdue(entry.listing) and (later := [m for m in apart if _days_apart(entry, m[0]) > 0]):
        return min(later, key=distance)
    if _no_room(entry, alike, schedule):
        return min(apart or alike, key=distance)
    near = [m for m in apart if distance(m) <= (_BROUGHT_FORWARD_DAYS if m[0].finished else _REARRANGED_DAYS)]
    return min(near, key=distance, default=None)


def _for_undated(entry: Entry, candidates: list[Meeting], schedule: Schedule) -> Meeting | None:
    """A tournament's table of pairings is about its groups; a league's, about the next round."""
    in_order = sorted(candidates, key=lambda meeting: meeting[0].listing.date or dt.date.max)
    unplayed = [meeting for meeting in in_order if not meeting[0].finished]
    if not schedule.neutral and not entry.finished and unplayed:
        return unplayed[0]
    return in_order[0] if in_order else None


def _lacks_feed(meeting: Meeting, entry: Entry) -> bool:
    return all(other.claim.feed != entry.claim.feed for other in meeting)


def _could_be(entry: Entry, meeting: Meeting, schedule: Schedule) -> bool:
    if entry.home != meeting[0].home and not schedule.neutral:
        return False
    stage, other = entry.listing.stage, _stage(meeting)
    return None in (stage, other) or stage == other or {stage, other} <= set(TABLE_STAGES)


def _stage(meeting: Meeting) -> str | None:
    return next((entry.listing.stage for entry in meeting if entry.listing.stage), None)


def _no_room(entry: Entry, alike: list[Meeting], schedule: Schedule) -> bool:
    """Whether the format allows no further meeting like this one."""
    stage = entry.listing.stage
    if stage is None:
        return False
    if stage not in TABLE_STAGES:
        return any(_stage(meeting) == stage for meeting in alike)
    return schedule.most_at_one_ground is not None and len(alike) >= schedule.most_at_one_ground
