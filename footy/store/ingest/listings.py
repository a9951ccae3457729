"""Listings as the store keeps them."""

import datetime as dt
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from operator import attrgetter
from typing import Any, NamedTuple

from duckdb import DuckDBPyConnection as Connection

from footy.core.records import Listing
from footy.store.database.rows import IN_SCOPE, EditionKey, insert, loaded_time, remove_changed, stored_time

# Each pair of figures in a Listing, and what its two columns are called after `home_` and `away_`.
PAIRED_FIELDS = {
    "goals": "goals",
    "extra_time": "goals_et",
    "penalties": "penalties",
    "shots": "shots",
    "shots_on_target": "shots_on_target",
    "xg": "xg",
}
_MATCH_FIELDS = (
    "competition",
    "season",
    "home",
    "away",
    "date",
    "status",
    "stage",
    "group",
    "venue",
    "awarded",
    "grid",
)
_LISTING_FIELDS = ("neutral", "zone_assumed")
_STORED_FIELDS = (
    *("listing_id", "load_id", "feed", "since", "imported", "result_load"),
    *("match_id", "first_match_id", "swapped", "superseded", "withdrawn"),
)
_PAIRED_COLUMNS = [f"{side}_{name}" for name in PAIRED_FIELDS.values() for side in ("home", "away")]
MATCH_COLUMNS = (*_MATCH_FIELDS, "kickoff", *_PAIRED_COLUMNS)  # those that `listings` and `matches` share

_DETAILS = ("stage", "group", "venue", "shots", "shots_on_target", "xg", "neutral")
_NO_PAIR = (None, None)
_match_fields, _pairs = attrgetter(*_MATCH_FIELDS), attrgetter(*PAIRED_FIELDS)
_stored_fields = attrgetter(*_STORED_FIELDS, *(f"listing.{name}" for name in _LISTING_FIELDS))


class Reads(NamedTuple):
    """When footy saw a grid's score, which has no date of its own."""

    seen_at: dt.datetime  # the first read with a score in its cell
    missed_at: dt.datetime | None  # the read before that, if there was one
    scored_at: dt.datetime  # the first read with its present score
    agreed_at: dt.datetime  # the last read that a later one agreed with
    edited_at: dt.datetime | None  # the page's last edit, as of that later read


_COLUMNS = (*_STORED_FIELDS, *_LISTING_FIELDS, *MATCH_COLUMNS, *Reads._fields)


@dataclass(slots=True, eq=False)
class StoredListing:
    """A row of `internal.listings`.

    A fetched listing is updated in place, and those of one pair of teams that came in together share a
    `load_id`. An imported one never changes.
    """

    listing: Listing
    listing_id: int
    load_id: int
    feed: str
    since: dt.date | None  # when its first document was current; None if that came after the edition
    imported: bool
    result_load: int  # the load that gave its present score
    match_id: int | None = None  # None while it is held back
    first_match_id: int | None = None
    swapped: bool = False  # its home side is the match's away side
    superseded: bool = False
    withdrawn: bool = False
    copies: Sequence["StoredListing"] = ()  # the rows that it stands for, where it joins several
    reads: Reads | None = None  # only for a score from a grid


def match_values(listing: Listing) -> tuple[Any, ...]:
    """In the order of MATCH_COLUMNS."""
    values = *_match_fields(listing), listing.kickoff and stored_time(listing.kickoff)
    for pair in _pairs(listing):
        values += pair or _NO_PAIR
    return values


def listings_in_scope(connection: Connection) -> defaultdict[EditionKey, list[StoredListing]]:
    found = defaultdict(list)
    columns = ", ".join(f'"{name}"' for name in _COLUMNS)
    rows = connection.execute(f"SELECT {columns} FROM internal.listings WHERE {IN_SCOPE} ORDER BY listing_id")
    for values in rows.fetchall():
        row = dict(zip(_COLUMNS, values, strict=True))
        listing = Listing(**{name: row[name] for name in (*_MATCH_FIELDS, *_LISTING_FIELDS)})
        listing.kickoff = row["kickoff"] and loaded_time(row["kickoff"])
        for field, name in PAIRED_FIELDS.items():
            if (home := row[f"home_{name}"]) is not None:
                setattr(listing, field, (home, row[f"away_{name}"]))
        stored = StoredListing(listing, **{name: row[name] for name in _STORED_FIELDS})
        if row["seen_at"]:
            stored.reads = Reads(*(row[name] and loaded_time(row[name]) for name in Reads._fields))
        found[listing.competition, listing.season].append(stored)
    return found


def listing_row(stored: StoredListing) -> tuple[Any, ...]:
    row = *_stored_fields(stored), *match_values(stored.listing)
    return (*row, *(moment and stored_time(moment) for moment in stored.reads)) if stored.reads else row


def replace_listings_in_scope(connection: Connection, rows: Sequence[tuple[Any, ...]]) -> None:
    new = remove_changed(connection, "listings", _COLUMNS, rows)
    dated = [row for row in new if len(row) < len(_COLUMNS)]
    from_grids = [row for row in new if len(row) == len(_COLUMNS)]
    insert(connection, "internal.listings", _COLUMNS[: -len(Reads._fields)], dated)  # faster than nulls
    insert(connection, "internal.listings", _COLUMNS, from_grids)


def fill_details(match: Listing, other: Listing) -> None:
    """Adds what `match` leaves out from another listing of it, with the sides in the same order."""
    if match.kickoff is None and other.date == match.date:
        match.kickoff, match.zone_assumed = other.kickoff, other.zone_assumed
    for name in _DETAILS:
        if getattr(match, name) is None:
            setattr(match, name, getattr(other, name))
    if match.status == other.status == "finished":
        match.awarded |= other.awarded and other.goals == match.goals
        _fill_score(match, other)


def _fill_score(match: Listing, other: Listing) -> None:
    """People give a tie's last score alone, marked "aet" or not. Another listing may have its parts."""
    if other.extra_time and other.extra_time == (match.extra_time or match.goals):
        match.goals = (match.goals if match.extra_time else None) or other.goals
    elif match.goals is None and other.goals and other.goals[0] == other.goals[1]:
        match.goals = other.goals
    elif match.goals != other.goals or match.goals is None:
        return
    match.extra_time = match.extra_time or other.extra_time
    last = match.extra_time or match.goals
    if last == (other.extra_time or other.goals):
        match.penalties = match.penalties or other.penalties
