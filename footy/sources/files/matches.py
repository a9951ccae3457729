"""A table with a match on each row: fixtures, results and odds."""

import datetime as dt
import re
from collections import defaultdict
from dataclasses import replace
from itertools import compress
from typing import Any, NamedTuple

from footy.competitions import Competition
from footy.core.records import Batch, Entrant, Listing, SetAside
from footy.core.stages import TABLE_STAGES
from footy.core.words import count
from footy.errors import InputError
from footy.sources.books import PriceRow, price_frame
from footy.sources.files.cells.numbers import read_number
from footy.sources.files.context import Context
from footy.sources.files.headers import SCORE_ROLES
from footy.sources.files.layout import arrange_matches, unread_scores
from footy.sources.files.match_odds import (
    Book,
    Quote,
    choose_books,
    find_books,
    gather_selections,
    read_quote,
)
from footy.sources.files.rounds import early_qualifiers, has_two_legs, is_qualifier, read_round
from footy.sources.files.scores.result import read_result
from footy.sources.files.scores.statuses import is_in_play
from footy.sources.files.table import UNDECIDED, Row, Table
from footy.sources.hints import Hints
from footy.sources.vocabulary import is_placeholder
from footy.teams import name_key

_MOST_SHOTS = 100
_SHORTEST_MATCH = dt.timedelta(minutes=105)
_NEUTRAL_VENUE = re.compile(r"^neutral$|\(neutral(?: \w+)?\)", re.IGNORECASE)
_NOT_NEUTRAL = ("false", "f", "no", "n", "0", "0.0", "home")


class _Match(NamedTuple):
    row: Row
    competition: Competition
    listing: Listing
    unread: str | None  # why a note on its result could not be used


def read_matches(table: Table, hints: Hints, feed: str) -> Batch | None:
    """The table's matches and prices. None for a table that has nothing but the names of the sides."""
    arrange_matches(table)
    gather_selections(table)
    books = find_books(table)
    if not (books or table.roles.keys() & {"date", "time", "group", *SCORE_ROLES}):
        return None
    if hints.market not in (None, "match"):
        raise InputError(f"It lists matches, not {hints.market} odds. Leave out --market.")
    if not books and hints.market == "match":
        raise InputError("It has no prices. Head their columns Home odds, Draw odds and Away odds.")
    context = Context(table, hints)
    reader = _Reader(context, books, Batch(feed, notes=context.pick_rows()), hints.now)
    reader.read(table.rows)
    batch = replace(reader.batch, prices=price_frame(reader.prices), entrants=list(reader.entrants))
    batch.set_aside += _unread_figures(table, batch, books)
    batch.notes += context.notes_on_times() + table.note_untimed(reader.untimed_columns)
    batch.notes += table.note_unused(column for book in books for column in book.columns.values())
    # Odds files often give a knockout score with extra time in it, so theirs yields to any source's.
    if books and reader.has_unsplit_tie and not table.roles.keys() & {"extra_time", "home_extra_time"}:
        batch.feed = "odds-tables"
    return batch


def _unread_figures(table: Table, batch: Batch, books: list[Book]) -> list[SetAside]:
    """Results or odds under headers that footy does not know must not pass for plain fixtures."""
    unread = set()
    if not any(listing.status == "finished" for listing in batch.listings):
        unread.update(unread_scores(table, counts_too=not books))
        for row in table.rows:
            if not books and row["score"].upper() in ("H", "D", "A", "W", "L", "1", "2"):
                raise row.fault("score", "is not a score. footy needs the goals: write it as 2-1.")
    if not books:
        unread.update(c for c in table.unassigned() if "odds" in table.headers[c].lower() and table.values(c))
    reason = "footy does not know this header; if it holds scores or prices, name it with --column"
    return [SetAside(None, None, f"column {table.headers[column]!r}", reason) for column in sorted(unread)]


class _Reader:
    """Gathers the listings, groups and prices of a table's rows."""

    def __init__(self, context: Context, books: list[Book], batch: Batch, now: dt.datetime) -> None:
        self._context, self._books, self.batch, self._now = context, books, batch, now
        self._seen: dict[tuple, tuple[int, int]] = {}  # a match's listing, and its first line
        self._prices_in_play = self._results_too_soon = 0
        self.prices: list[PriceRow] = []
        self.entrants: dict[Entrant, None] = {}
        self.untimed_columns: set[int] = set()
        self.has_unsplit_tie = False

    def read(self, rows: list[Row]) -> None:
        matches = list(map(self._match, rows))
        self._drop_zeros_for_blanks(matches)
        qualifiers = _qualifying_lines(matches)
        for row, competition, listing, unread in matches:
            undecided = any(
                is_placeholder(team) or team.upper() in UNDECIDED for team in (listing.home, listing.away)
            )
            if row.line in qualifiers:
                self._set_aside(row, listing, "", "qualifying rounds are not part of the tournament")
            elif undecided and listing.status != "finished":
                self._set_aside(row, listing, "", "its teams are not known yet")
            else:
                self._add(row, competition, listing)
                if unread:
                    self._set_aside(row, listing, ", note", unread)
        if self._results_too_soon:
            self.batch.notes.append(
                f"Read {count(self._results_too_soon, 'score')} as live, since the match cannot be over yet."
            )
        if self._prices_in_play:
            self.batch.notes.append(f"Left out {count(self._prices_in_play, 'price')} taken in play.")

    def _drop_zeros_for_blanks(self, matches: list[_Match]) -> None:
        """Spreadsheets and exports may write 0 for the goals of a match that is still to be played."""
        scored = (match for match in matches if match.listing.goals and not match.listing.awarded)
        ahead = [match.listing for match in scored if self._is_to_come(match.competition, match.listing)]
        if ahead and all(listing.goals == (0, 0) for listing in ahead):
            for listing in ahead:
                listing.status, listing.goals, listing.extra_time = "scheduled", None, None
                listing.shots = listing.shots_on_target = listing.xg = None
            self.batch.notes.append(f"Read 0-0 as no score in {count(len(ahead), 'match')} yet to be played.")

    def _is_to_come(self, competition: Competition, listing: Listing) -> bool:
        if listing.kickoff:
            return self._now < listing.kickoff
        return bool(listing.date and self._context.today(competition, listing.season) < listing.date)

    def _match(self, row: Row) -> _Match:
        row.check_width()
        home, away, when = row.team("home"), row.team("away"), self._context.match_time(row)
        stage, group = read_round(row, when.competition)
        team_key = when.competition.edition(when.season).team_key
        result = read_result(
            row, when.date, team_key, two_legs=has_two_legs(when.competition, when.season, stage)
        )
        if result.status == "finished" and when.date is None:
            raise InputError(f"Line {row.line} has a result but no date. Give it under Date, as 2025-08-31.")
        is_on = when.kickoff and when.kickoff <= self._now < when.kickoff + _SHORTEST_MATCH
        if is_on and result.status == "finished" and not (row["status"] or result.awarded):
            result.status = "live"
            self._results_too_soon += 1
        listing = Listing(
            when.competition.slug,
            when.season,
            home,
            away,
            when.date,
            when.kickoff,
            stage=stage,
            group=group,
            venue=", ".join(filter(None, row.each("venue"))) or None,
            neutral=_is_neutral(row),
            zone_assumed=when.zone_assumed,
            status=result.status,
            goals=result.goals,
            extra_time=result.extra_time,
            penalties=result.penalties,
            awarded=result.awarded,
            **(_statistics(row) if result.status == "finished" else {}),
        )
        return _Match(row, when.competition, listing, result.unread)

    def _add(self, row: Row, competition: Competition, listing: Listing) -> None:
        if name_key(listing.home) == name_key(listing.away):
            raise row.fault("away", "is also the home side. Correct one of them.")
        has_ties = competition.kind == "tournament" or listing.stage == "play-off"
        self.has_unsplit_tie |= bool(has_ties and listing.goals and listing.stage not in TABLE_STAGES)
        if listing.group:
            for team in (listing.home, listing.away):
                self.entrants[Entrant(listing.competition, listing.season, team, listing.group)] = None
        index = self._index(row, listing)
        if any(book.is_in(row) for book in self._books):
            self._add_prices(row, competition, listing, index, has_ties=has_ties)

    def _add_prices(
        self, row: Row, competition: Competition, listing: Listing, index: int, *, has_ties: bool
    ) -> None:
        stated = self._context.taken_at(row)
        has_begun = self._has_begun(competition, listing)
        books, untimed = choose_books(row, self._books, has_time=bool(stated), has_begun=has_begun)
        self.untimed_columns.update(column for book in untimed for column in book.columns.values())
        for book in books:
            quote = read_quote(row, book, listing, has_ties=has_ties)
            is_dated = quote.time.timing == "dated"
            closing = quote.time.timing == "closing" or row.says_yes("closing")
            taken_at = self._context.dated(quote.time, competition, listing.season) if is_dated else stated
            if is_dated and not taken_at:
                self.untimed_columns.update(book.columns.values())
            elif not closing and _was_taken_in_play(row, listing, quote, taken_at):
                self._prices_in_play += 1
            elif quote.fault:
                self._set_aside(row, listing, f", {quote.bookmaker} {quote.market}", quote.fault)
            else:
                terms = taken_at, quote.line, closing
                self.prices.append(PriceRow(index, quote.bookmaker, quote.market, quote.prices, *terms))

    def _has_begun(self, competition: Competition, listing: Listing) -> bool:
        if listing.status in ("finished", "live"):
            return True
        if listing.kickoff:
            return listing.kickoff <= self._now
        if listing.date:
            return listing.date < self._context.today(competition, listing.season)
        return self._context.is_over(competition, listing.season)

    def _index(self, row: Row, listing: Listing) -> int:
        """A match may have a row for each bookmaker."""
        listings = self.batch.listings
        key = (listing.competition, listing.season, listing.home, listing.away, listing.date)
        index, line = self._seen.setdefault(key, (len(listings), row.line))
        if index == len(listings):
            listings.append(listing)
        elif listings[index].status != "finished":
            listings[index] = listing
        elif listing.status == "finished" and listing.goals != listings[index].goals:
            raise InputError(
                f"Lines {line} and {row.line} give {listing.home} v {listing.away} different scores. "
                "Remove or correct one."
            )
        return index

    def _set_aside(self, row: Row, listing: Listing, what: str, reason: str) -> None:
        item = f"line {row.line}: {listing.home} v {listing.away}{what}"
        self.batch.set_aside.append(SetAside(listing.competition, listing.season, item, reason))


def _statistics(row: Row) -> dict[str, Any]:
    found = {}
    for name, kind in (("shots", int), ("shots_on_target", int), ("xg", float)):
        pair = read_number(row[f"home_{name}"]), read_number(row[f"away_{name}"])
        if all(0 <= number <= _MOST_SHOTS for number in pair):
            found[name] = tuple(map(kind, pair))
    return found


def _qualifying_lines(matches: list[_Match]) -> set[int]:
    """The lines of the matches that are qualifiers, by their round's name or by their date."""
    lines = {match.row.line for match in matches if is_qualifier(match.row, match.competition)}
    editions: defaultdict[tuple[Competition, str], dict[int, Listing]] = defaultdict(dict)
    for row, competition, listing, _ in matches:
        if row.line not in lines:
            editions[competition, listing.season][row.line] = listing
    for edition, listings in editions.items():
        lines.update(compress(listings, early_qualifiers(*edition, list(listings.values()))))
    return lines


def _was_taken_in_play(row: Row, listing: Listing, quote: Quote, taken_at: dt.datetime | None) -> bool:
    """Beside a live score, only a price that is called opening, or is timed earlier, was not."""
    if quote.time.timing == "opening" or not (listing.status == "live" or is_in_play(row)):
        return False
    if taken_at and listing.kickoff:
        return taken_at >= listing.kickoff
    return not (taken_at and listing.date and taken_at.date() < listing.date)


def _is_neutral(row: Row) -> bool | None:
    if not row["neutral"]:
        return any(map(_NEUTRAL_VENUE.search, row.each("venue"))) or None
    if not row.says_yes("neutral") and row["neutral"].lower() not in _NOT_NEUTRAL:
        raise row.fault("neutral", "does not say whether the ground was neutral. Write it as yes or no.")
    return row.says_yes("neutral")
