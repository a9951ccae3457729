"""Rewriting an edition's derived tables, after a change to its listings, names or rules."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

from duckdb import DuckDBPyConnection as Connection

from footy.competitions import Catalogue
from footy.store.database import schema
from footy.store.database.rows import (
    IN_SCOPE,
    EditionKey,
    delete_in_scope,
    insert,
    remove_changed,
    replace_in_scope,
    set_scope,
)
from footy.store.ingest.grids import ListedAdjustment
from footy.store.ingest.listings import (
    StoredListing,
    listing_row,
    listings_in_scope,
    replace_listings_in_scope,
)
from footy.store.reconcile.consensus import note_prices, rebuild_consensus
from footy.store.reconcile.edition import COLUMNS, Listed, ListedEntrant, reconcile_edition
from footy.store.reconcile.new_calendar import move_to_new_calendar
from footy.store.reconcile.teams import Spellings

_EDITIONS_AT_A_TIME = 48  # bounds the memory of a large import
# What the cycle makes of an edition, but for the record of its forecasts.
_CYCLE_TABLES = ("standings", "findings", "scores", "work_done", "latest_projections", "position_forecasts")


@dataclass(frozen=True)
class Change:
    added: int = 0  # matches
    changed: int = 0
    overwritten: tuple[str, ...] = ()  # each result that was replaced, in words
    prices: int = 0
    late_prices: int = 0  # taken after kick-off, and so left out

    def __add__(self, other: "Change") -> "Change":
        return Change(**{name: value + getattr(other, name) for name, value in vars(self).items()})


Changes = defaultdict[tuple[int, str, str], Change]  # by load, competition and season


def rebuild(
    connection: Connection,
    listings: Mapping[EditionKey, list[StoredListing]],
    catalogue: Catalogue,
    first_load: int = 0,
) -> Changes:
    """Rewrites these editions from their listings. One of which nothing is left is removed.

    `first_load` promises that earlier loads' prices have been neither added nor removed since the last time.
    """
    set_scope(connection, listings)
    listed = _all_listed(connection, listings)
    editions = [
        (edition, own)
        for edition, own in listed.items()
        if own.listings or own.entrants or own.outright_names
    ]
    if empty := listed.keys() - dict(editions).keys():
        set_scope(connection, empty)
        delete_in_scope(connection, *COLUMNS, "consensus", "benchmarks", *_CYCLE_TABLES)
    pools = {catalogue.get(slug).pool for (slug, _), _ in editions}
    spellings = {pool: Spellings(connection, pool) for pool in pools}
    parts: list[Future[list[Any]]] = []
    # DuckDB works out one part's market on other cores while Python reconciles the next part.
    with ThreadPoolExecutor(1) as background:
        for start in range(0, len(editions), _EDITIONS_AT_A_TIME):
            part = dict(editions[start : start + _EDITIONS_AT_A_TIME])
            rows = _reconcile(part, spellings, catalogue)
            if parts:
                parts[-1].result()  # the connection serves one thread at a time
            set_scope(connection, part)
            note_prices(connection, first_load)
            _replace(connection, rows)
            parts.append(background.submit(_price_and_compare, connection, first_load))
    for names in spellings.values():
        names.save(connection)
    changes: Changes = defaultdict(Change)
    for future in parts:
        for load_id, slug, season, added, changed, overwritten in future.result():
            changes[load_id, slug, season] = Change(added, changed, tuple(overwritten))
    return changes


def rebuild_stored(connection: Connection, editions: Sequence[EditionKey], catalogue: Catalogue) -> None:
    """With nothing new from any source."""
    set_scope(connection, editions)
    listings = listings_in_scope(connection)
    rebuild(connection, {edition: listings[edition] for edition in editions}, catalogue)
    schema.mark_changed(connection)


def rebuild_outdated(connection: Connection, catalogue: Catalogue) -> None:
    """Each edition whose competition's file has changed. One whose file is gone stays as it is."""
    known = {competition.slug: competition for competition in catalogue.all()}
    stored = connection.execute("SELECT competition, season, rules FROM internal.editions").fetchall()
    outdated = {
        (slug, season) for slug, season, rules in stored if slug in known and rules != known[slug].digest
    }
    for slug in {slug for slug, _ in outdated}:
        outdated |= move_to_new_calendar(connection, known[slug])
    if outdated:
        rebuild_stored(connection, sorted(outdated), catalogue)


def _all_listed(
    connection: Connection, listings: Mapping[EditionKey, list[StoredListing]]
) -> dict[EditionKey, Listed]:
    listed = {edition: Listed(own) for edition, own in listings.items()}
    columns = ", ".join(f'"{name}"' for name in ListedEntrant._fields)
    rows = connection.execute(f"SELECT {columns} FROM internal.listed_entrants WHERE {IN_SCOPE}").fetchall()
    for entrant in map(ListedEntrant._make, rows):
        listed[entrant.competition, entrant.season].entrants.append(entrant)
    names = connection.execute(
        f"SELECT DISTINCT competition, season, name FROM internal.outrights WHERE {IN_SCOPE}"
    )
    for slug, season, name in names.fetchall():
        listed[slug, season].outright_names.append(name)
    columns = ", ".join(ListedAdjustment._fields)
    query = f"SELECT {columns} FROM internal.listed_adjustments WHERE {IN_SCOPE} ORDER BY seen_at, load_id"
    for adjustment in map(ListedAdjustment._make, connection.execute(query).fetchall()):
        listed[adjustment.competition, adjustment.season].adjustments.append(adjustment)
    return listed


def _reconcile(
    part: Mapping[EditionKey, Listed], spellings: Mapping[str, Spellings], catalogue: Catalogue
) -> dict[str, list[Any]]:
    rows: dict[str, list[Any]] = defaultdict(list)
    for (slug, season), listed in part.items():
        competition = catalogue.get(slug)
        for table, new_rows in reconcile_edition(
            competition, season, listed, spellings[competition.pool]
        ).items():
            rows[table] += new_rows
        rows["listings"] += map(listing_row, listed.listings)
    return rows


def _replace(connection: Connection, rows: Mapping[str, list[Any]]) -> None:
    connection.execute(f"CREATE OR REPLACE TEMP TABLE former AS FROM internal.matches WHERE {IN_SCOPE}")
    for table, new_rows in rows.items():
        if table == "listings":
            replace_listings_in_scope(connection, new_rows)
        elif table == "matches":
            changed = remove_changed(connection, table, COLUMNS[table], new_rows)
            insert(connection, "internal.matches", COLUMNS[table], changed)
        else:
            replace_in_scope(connection, table, COLUMNS[table], new_rows)


def _price_and_compare(connection: Connection, first_load: int) -> list[Any]:
    rebuild_consensus(connection, first_load)
    connection.execute(schema.statement("digest_editions"))
    return connection.execute(schema.statement("changed_matches")).fetchall()
