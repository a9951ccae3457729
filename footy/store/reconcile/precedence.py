"""One match from the listings of one meeting: whose word counts, and which id it keeps."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from footy.core.records import USER, Listing
from footy.sources.registry import FEEDS
from footy.store.ingest.listings import PAIRED_FIELDS, StoredListing, fill_details
from footy.store.reconcile.identity import CALLED_OFF, Meeting, Schedule, TeamListing, by_precedence


@dataclass(slots=True, eq=False)
class Match:
    meeting: Meeting
    feed: str  # whose word counts
    listing: Listing  # with the teams' own names, and the gaps filled from the other feeds
    match_id: int = 0


def best_account(meeting: Meeting, schedule: Schedule) -> Match:
    """The leading listing gives the sides, the date and the score; the others fill its gaps."""
    lead = meeting[0] if len(meeting) == 1 else _leading(meeting, schedule)
    match = lead.listing.copy()
    match.home, match.away = lead.home, lead.away
    for entry in sorted(meeting, key=_by_freshness):
        if entry is not lead:
            other = entry.listing if entry.home == lead.home else swapped(entry.listing)
            if match.zone_assumed and other.kickoff and not other.zone_assumed and other.date == match.date:
                match.kickoff = None
            fill_details(match, other)
    return Match(meeting, lead.stored.feed, match)


def _by_freshness(entry: TeamListing) -> tuple[bool, tuple[int, int]]:
    is_weak = _is_a_guess(entry) if entry.finished else FEEDS[entry.stored.feed].goes_stale
    return is_weak, by_precedence(entry)


def _is_a_guess(result: TeamListing) -> bool:
    """A score that was typed before the day of its match is no correction of the real one."""
    if result.stored.feed != USER:
        return False
    return all(
        row.since and row.since < result.day for row in _rows(result) if row.listing.status == "finished"
    )


def _leading(meeting: Meeting, schedule: Schedule) -> TeamListing:
    ranked = sorted(meeting, key=_by_freshness)
    called_off = [entry for entry in ranked if entry.listing.status in CALLED_OFF]
    for status in ("finished", "live"):
        if played := next((entry for entry in ranked if entry.listing.status == status), None):
            # Only a user's later word takes a result back.
            above = (
                e for e in ranked[: ranked.index(played)] if e.stored.feed == USER and e.day == played.day
            )
            return next((entry for entry in above if entry in called_off), played)
    dead_days = {entry.listing.date for entry in called_off}
    standing = [
        entry
        for entry in ranked
        if entry.listing.date and entry.listing.date not in dead_days and not schedule.is_overdue(entry)
    ]
    dated = [entry for entry in ranked if entry.listing.date]
    return (standing or called_off or dated or ranked)[0]


def swapped(listing: Listing) -> Listing:
    """Its figures, with the away side's first."""
    pairs = {name: getattr(listing, name) for name in PAIRED_FIELDS}
    return replace(
        listing,
        neutral=listing.neutral or None,
        **{name: pair and pair[::-1] for name, pair in pairs.items()},
    )


def assign_ids(matches: list[Match], *, neutral: bool) -> None:
    """A match keeps the id that its oldest listing first had, so that forecasts stay attached when it moves.

    A new one's id comes from its teams and which meeting it is, and so is the same in every store.
    `matches` are in date order.
    """
    taken: set[int] = set()
    former = [
        (row, match)
        for match in matches
        for entry in match.meeting
        for row in _rows(entry)
        if row.first_match_id
    ]
    for row, match in sorted(former, key=lambda pair: pair[0].listing_id):
        if not match.match_id and row.first_match_id and row.first_match_id not in taken:
            match.match_id = row.first_match_id
            taken.add(match.match_id)
    met: Counter[str] = Counter()
    for match in matches:
        listing, is_new = match.listing, not match.match_id
        sides = sorted((listing.home, listing.away)) if neutral else (listing.home, listing.away)
        pairing = "\n".join((listing.competition, listing.season, *sides))
        while not match.match_id:
            met[pairing] += 1
            # Six bytes stay exact in a browser and in a spreadsheet.
            digest = hashlib.blake2b(f"{pairing}\n{met[pairing]}".encode(), digest_size=6).digest()
            if (fresh := int.from_bytes(digest)) not in taken:
                match.match_id = fresh
        for entry in match.meeting:
            for row in _rows(entry):
                row.match_id, row.swapped = match.match_id, entry.home != listing.home
                if is_new or not row.first_match_id:
                    row.first_match_id = match.match_id


def _rows(entry: TeamListing) -> Sequence[StoredListing]:
    return entry.stored.copies or (entry.stored,)
