"""Listings as the store keeps them, and how a new file or reply updates them."""

import datetime as dt
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from duckdb import DuckDBPyConnection as Connection

from footy.records import Feed, Listing
from footy.store.rows import IN_SCOPE, EditionKey, stored_time

PAIRED_FIELDS = ("goals", "extra_time", "penalties", "shots", "shots_on_target", "xg")
_NO_PAIR = (None, None)


@dataclass(slots=True, eq=False)
class Claim:
    """A stored listing. Those of one pair of teams that came in together share a `load_id`."""

    listing_id: int
    load_id: int
    feed: Feed
    listing: Listing
    match_id: int | None = None
    swapped: bool = False

    def row(self) -> tuple[Any, ...]:
        return self.listing_id, self.load_id, self.feed, self.match_id, self.swapped, *flatten(self.listing)


def flatten(listing: Listing) -> tuple[Any, ...]:
    """The columns that `listings` and `matches` share."""
    return (
        listing.competition,
        listing.season,
        listing.home,
        listing.away,
        listing.date,
        listing.kickoff and stored_time(listing.kickoff),
        listing.status,
        listing.stage,
        listing.group,
        listing.venue,
        *(listing.goals or _NO_PAIR),
        *(listing.extra_time or _NO_PAIR),
        *(listing.penalties or _NO_PAIR),
        *(listing.shots or _NO_PAIR),
        *(listing.shots_on_target or _NO_PAIR),
        *(listing.xg or _NO_PAIR),
    )


def claims_in_scope(connection: Connection) -> defaultdict[EditionKey, list[Claim]]:
    claims = defaultdict(list)
    rows = connection.execute(f"FROM internal.listings WHERE {IN_SCOPE} ORDER BY listing_id").fetchall()
    for listing_id, load_id, feed, match_id, swapped, *columns in rows:
        columns[5] = columns[5] and columns[5].replace(tzinfo=dt.UTC)
        pairs = zip(columns[10::2], columns[11::2], strict=True)
        listing = Listing(*columns[:10], *(None if pair[0] is None else pair for pair in pairs))
        claims[listing.competition, listing.season].append(
            Claim(listing_id, load_id, feed, listing, match_id, swapped)
        )
    return claims


def absorb(
    claims: list[Claim], listings: Sequence[Listing], feed: Feed, load_id: int, fresh_ids: Iterator[int]
) -> tuple[list[int], bool]:
    """Brings one document's listings of an edition into that edition's claims. Nothing is ever removed.

    Returns each listing's id, and whether anything changed.
    """
    held: defaultdict[tuple[str, str], list[Claim]] = defaultdict(list)
    for claim in claims:
        if claim.feed == feed:
            held[claim.listing.home, claim.listing.away].append(claim)
    given: defaultdict[tuple[str, str], dict[dt.date | None, Listing]] = defaultdict(dict)
    for listing in listings:
        by_date = given[listing.home, listing.away]
        if listing.date not in by_date or _may_replace(by_date[listing.date], listing):
            by_date[listing.date] = listing
    days = [listing.date for listing in listings if listing.date]
    span = (min(days), max(days)) if days else None

    ids, changed = {}, False
    for pair, by_date in given.items():
        old = {claim.listing.date: claim for claim in held.get(pair, ())}
        dropped = [claim for day, claim in old.items() if day not in by_date]
        touched, pair_changed = [], False
        for day, listing in by_date.items():
            found = old.get(day) or _take_moved(dropped, listing, span)
            if found is None:
                found = Claim(next(fresh_ids), load_id, feed, listing)
                claims.append(found)
                pair_changed = True
            elif found.listing != listing and _may_replace(found.listing, listing):
                found.listing = listing
                pair_changed = True
            touched.append(found)
            ids[pair, day] = found.listing_id
        if pair_changed:
            changed = True
            for claim in touched:
                claim.load_id = load_id
    return [ids[(listing.home, listing.away), listing.date] for listing in listings], changed


def _may_replace(old: Listing, new: Listing) -> bool:
    """An older copy of a file must not take a result back."""
    return old.status != "finished" or new.status not in ("scheduled", "live")


def _take_moved(dropped: list[Claim], new: Listing, span: tuple[dt.date, dt.date] | None) -> Claim | None:
    """The claim that `new` redates: the document covers its day, but no longer lists it there."""
    if not dropped or new.date is None or span is None:
        return None
    distances = {
        claim: abs(claim.listing.date - new.date)
        for claim in dropped
        if claim.listing.date
        and span[0] <= claim.listing.date <= span[1]
        and (claim.listing.status != "finished" or claim.listing.goals == new.goals)
    }
    if not distances:
        return None
    nearest = min(distances, key=distances.__getitem__)
    dropped.remove(nearest)
    return nearest
