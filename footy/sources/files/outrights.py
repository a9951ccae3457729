"""A table with a team on each row: its group, its outright prices, or both."""

import datetime as dt
import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from footy.competitions import Competition, Zone
from footy.core.markets import OutrightMarket
from footy.core.records import Batch, Entrant, Outright, SetAside
from footy.core.words import count
from footy.errors import InputError
from footy.sources.files.cells.numbers import read_number
from footy.sources.files.cells.prices import ambiguous_prices, read_prices
from footy.sources.files.context import Context
from footy.sources.files.headers import DERIVED_WORDS, ODDS_WORDS, bookmaker_named, words
from footy.sources.files.match_odds import UNNAMED_BOOKMAKER
from footy.sources.files.price_times import PriceTime, split_price_time
from footy.sources.files.rounds import group_in
from footy.sources.files.table import Row, Table, quoted
from footy.sources.hints import Hints
from footy.teams import name_key

_MARKETS: dict[OutrightMarket, re.Pattern[str]] = {
    "reach-final": re.compile(r"(to )?(reach|make|making) ?(the )?final|\bfinal(ist)?s?\b"),
    "winner": re.compile(r"\b(outrights? ?)?(winner|(to )?win|champions?|title)\b|outrights?"),
}
_ZONE_WORDS = {"relegated": "relegation", "promoted": "promotion", "offs": "off", "playoff": "play off"}
_ZONE_WORDS |= {"playoffs": "play off", "2": "two", "3": "three", "4": "four", "6": "six", "8": "eight"}
_AROUND_A_ZONE = {"to", "be", "finish", "in", "the"}
_OTHER_MARKETS = re.compile(r"group|semi|quarter|relegat|promot|\btop\b|qualif|bottom|scorer")
_NOT_PRICES = re.compile(
    r"rank|rating|\b(elo|pos|position|place|pot|seed|no|id|points|pts|played|won|drawn|lost|goals|titles"
    r"|age|stake|value|change|move(ment)?|diff(erence)?|drift|p|pld|w|d|l|gf|ga|gd)\b"
)
_THE_FIELD = re.compile(r"(any |all )?others?( teams?)?|(the )?field|bar", re.IGNORECASE)
# Sums of 1 / price. One team wins and two reach the final, and a margin comes on top. A zone's sum is a
# winner book's for each of its places.
_LEAST_WINNER_TOTAL = 0.9
_MOST_WINNER_TOTAL = 1.7
_LEAST_REACH_FINAL_TOTAL = 1.9
_LEAST_TOTAL = 0.6
_MOST_TOTAL = 3.5
_LEAST_TOTAL_UNDER_ANY_HEADER = 0.3
_LONGEST_PRICE = 1_000_000


class _Book(NamedTuple):
    competition: Competition
    season: str
    header: str
    bookmaker: str
    market: OutrightMarket | None
    taken_at: dt.datetime | None


def read_teams(table: Table, hints: Hints, feed: str) -> Batch | None:
    """The table's teams and prices. None where it has other columns, but neither groups nor prices."""
    zones = _zones(hints.competition, hints.season) if hints.competition and hints.season else ()
    for role in table.roles.keys() & {"time", "closing"}:  # Start and Closing head prices here
        table.keep(
            role, (column for column in table.roles[role] if not _may_hold_prices(table, column, zones))
        )
    columns = [column for column in table.unassigned() if _may_hold_prices(table, column, zones)]
    is_list = not table.unassigned()
    if table.rows and not (columns or is_list or "group" in table.roles):
        return None
    table.rows = _team_rows(table, columns)
    if hints.market == "match":
        raise InputError("It lists teams, not matches. Give --market winner, reach-final or a zone.")
    context = Context(table, hints)
    batch = Batch(feed, notes=context.pick_rows() + table.note_unused(columns))
    books: defaultdict[_Book, list[tuple[Row, str]]] = defaultdict(list)
    times = {column: split_price_time(table.headers[column])[0] for column in columns}
    untimed: set[int] = set()
    for row in table.rows:
        row.check_width()
        competition, season = context.edition(row)
        if is_list and "group" not in table.roles:
            batch.entrants.append(Entrant(competition.slug, season, row.team("team"), ""))
        elif (row["group"] or not columns) and competition.kind == "tournament":
            batch.entrants.append(Entrant(competition.slug, season, row.team("team"), _group(row)))
        offers = _offers(context, row, times)
        kept = {times[column] for column in offers.values()}
        untimed.update(column for column in columns if times[column] not in kept)
        for book, column in offers.items():
            books[book].append((row, row.cells[column]))
    batch.notes += table.note_untimed(untimed)
    if untimed and not books and (hints.market or not batch.entrants):
        headers = quoted(table.headers[column] for column in sorted(untimed))
        raise InputError(
            f"The prices under {headers} are not today's, and have no past date. "
            "Put one in each header, as 01/04/2026, or import one column with --taken-at."
        )
    batch.entrants = list(dict.fromkeys(batch.entrants))
    for book, cells in books.items():
        _add_book(batch, book, cells, hints, only=len(columns) - len(untimed) == 1)
    if hints.market and table.rows and not books:
        raise InputError("It has no prices. Head their column Odds.")
    return batch


def _offers(context: Context, row: Row, times: dict[int, PriceTime]) -> dict[_Book, int]:
    """The column to read for each of the row's books: the newest, and of several notations the first."""
    competition, season = context.edition(row)
    headers, moments = row.table.headers, _moments(context, row, times)
    zones = _zones(competition, season)
    chosen: dict[tuple[str, OutrightMarket | None, dt.datetime | None], int] = {}
    for column in sorted(moments, key=lambda column: -times[column].newness):
        offer = _bookmaker_and_market(row, headers[column], zones)
        chosen.setdefault((*offer, moments[column]), column)
    in_order = sorted(chosen.items(), key=lambda item: item[1])
    return {_Book(competition, season, headers[column], *terms): column for terms, column in in_order}


def _moments(context: Context, row: Row, times: dict[int, PriceTime]) -> dict[int, dt.datetime | None]:
    """When each column's price was taken, without the columns for which that is unknown.

    None leaves it to the store: now or, for an edition that is over, its eve.
    """
    edition = context.edition(row)
    stated = context.taken_at(row, "taken_at" if row["taken_at"] else "date")
    undated = {column: time for column, time in times.items() if time.timing != "dated"}
    opening = [column for column, time in undated.items() if time.timing == "opening"]
    current = [column for column, time in undated.items() if not time.is_past]
    is_one_time = len(set(times.values())) == 1
    if stated:
        chosen = current or (list(undated) if is_one_time else [])
    elif context.is_over(*edition):  # later prices would pass for those of the eve
        chosen = opening or (current if len(current) == len(times) else [])
    else:
        chosen = current or (opening if is_one_time and context.is_to_come(*edition) else [])
    moments: dict[int, dt.datetime | None] = dict.fromkeys(chosen, stated)
    for column, time in times.items():
        if time.timing == "dated" and (moment := context.dated(time, *edition)):
            moments[column] = moment
    return moments


def _zones(competition: Competition, season: str) -> tuple[Zone, ...]:
    rules = competition.edition(season).format
    return rules.zones if rules else ()


def _split_market(text: str, zones: Sequence[Zone]) -> tuple[OutrightMarket | None, str]:
    """The market that a header, a cell or an option names, and the rest of its words."""

    def plain(text: str) -> str:
        kept = (_ZONE_WORDS.get(word, word) for word in words(text).split() if word not in _AROUND_A_ZONE)
        return f" {' '.join(kept)} "

    names = {plain(name): zone.name for zone in zones for name in (zone.label, zone.name)}
    for name in sorted(names, key=len, reverse=True):
        if name in plain(text) and " play off " not in (rest := plain(text).replace(name, " ")):
            return names[name], rest
    rest = words(text)
    market = next((market for market, names in _MARKETS.items() if names.search(rest)), None)
    for pattern in _MARKETS.values():
        rest = pattern.sub(" ", rest)
    return market, rest


def _stated_market(text: str, zones: Sequence[Zone]) -> OutrightMarket | None:
    market, rest = _split_market(text, zones)
    return None if _OTHER_MARKETS.search(rest) else market


def _choices(zones: Sequence[Zone], *, is_league: bool) -> str:
    return ", ".join(["winner", *["reach-final"] * (not is_league), *(zone.name for zone in zones)])


def _may_hold_prices(table: Table, column: int, zones: Sequence[Zone]) -> bool:
    time, rest = split_price_time(table.labels[column])
    header = words(rest)
    if (
        not (header or time.timing)
        or DERIVED_WORDS.search(header)
        or _NOT_PRICES.search(header)
        or _OTHER_MARKETS.search(_split_market(header, zones)[1])
    ):
        return False
    prices = read_prices(table.values(column))
    return bool(ODDS_WORDS.search(header) and prices) or 2 * sum(price > 1 for price in prices) > len(prices)


def _team_rows(table: Table, columns: list[int]) -> list[Row]:
    """Below the last team with a price or a group, only a row with every cell filled is taken for one."""

    def is_plain(row: Row) -> bool:
        prices = read_prices([row.cells[column] for column in columns])
        return bool(row["team"] and (group_in(row["group"]) or any(price > 1 for price in prices)))

    last = max((row.line for row in table.rows if is_plain(row)), default=0)
    cells_filled = sum(map(bool, table.headers))
    return [
        row
        for row in table.rows
        if not _THE_FIELD.fullmatch(row["team"])
        and (row["team"] or (row.line < last and any(row.cells[column] for column in columns)))
        and (row.line <= last or sum(map(bool, row.cells)) >= cells_filled)
    ]


def _group(row: Row) -> str:
    if group := group_in(row["group"]):
        return group
    raise row.fault("group", "is not a group. Write it as A or Group A.")


def _bookmaker_and_market(row: Row, header: str, zones: Sequence[Zone]) -> tuple[str, OutrightMarket | None]:
    stated = _stated_market(row["market"], zones)
    market, rest = _split_market(split_price_time(header)[1], zones)
    if row["market"] and not stated:
        choices = _choices(zones, is_league=False)
        raise row.fault("market", f"is not an outright market that footy reads. Use one of {choices}.")
    name = " ".join(ODDS_WORDS.sub(" ", rest).split()).title()
    return bookmaker_named(name or row["bookmaker"] or UNNAMED_BOOKMAKER), stated or market


def _add_book(batch: Batch, book: _Book, cells: list[tuple[Row, str]], hints: Hints, *, only: bool) -> None:
    slug, season = book.competition.slug, book.season
    priced, unreadable = _prices(cells)
    total = sum(1 / price for price in priced.values())
    says_odds = only or book.market or ODDS_WORDS.search(words(book.header))
    sizes = (_size(zone, book) for zone in _zones(book.competition, season))
    most = max(_MOST_TOTAL, _MOST_WINNER_TOTAL * max(sizes, default=0))
    if priced and not says_odds and not _LEAST_TOTAL_UNDER_ANY_HEADER <= total <= most:
        reason = f"as prices, its numbers would sum to {total:.0%}"
        batch.set_aside.append(SetAside(slug, season, f"column {book.header!r}", reason))
        return
    batch.set_aside += [
        SetAside(
            slug, season, f"line {row.line}: {row['team']}, {book.bookmaker}", f"{text[:20]!r} is not a price"
        )
        for row, text in unreadable
        if text or only
    ]
    if not priced:
        return
    all_bare_hundreds = all(read_number(text) >= 100 and "+" not in text for _, text in cells if text)
    if total < _LEAST_WINNER_TOTAL and all_bare_hundreds:
        raise InputError(
            f"The prices under {book.header!r} may be decimal or American. "
            "Write American ones as +450, or include the favourites."
        )
    market = _market(book, hints, total, len(priced))
    batch.outrights += [
        Outright(slug, season, market, team, book.bookmaker, price, book.taken_at)
        for team, price in priced.items()
    ]


def _prices(cells: list[tuple[Row, str]]) -> tuple[dict[str, float], list[tuple[Row, str]]]:
    """Each team's price, and the cells that hold none."""
    priced: dict[str, tuple[Row, float]] = {}
    unreadable = []
    texts = [text for _, text in cells]
    ambiguous = ambiguous_prices(texts)
    for (row, text), price in zip(cells, read_prices(texts), strict=True):
        key = name_key(row.team("team"))
        if text in ambiguous:
            raise InputError(
                f"Line {row.line}: {text!r} may be thousands or decimals. Write 1001, or 1.0010."
            )
        if not 1 < price <= _LONGEST_PRICE:
            unreadable.append((row, text))
            continue
        first_row, first_price = priced.setdefault(key, (row, price))
        if first_price != price:
            raise row.priced_twice(first_row)
    return {row["team"]: price for row, price in priced.values()}, unreadable


def _size(zone: Zone, book: _Book) -> int:
    """How many teams end in the zone, over all groups."""
    rules = book.competition.edition(book.season).format
    return len(zone.places) * (rules.groups if rules else 1) + zone.play_off_winner


def _market(book: _Book, hints: Hints, total: float, teams: int) -> OutrightMarket:
    rules, zones = book.competition.edition(book.season).format, _zones(book.competition, book.season)
    is_league, is_whole = book.competition.kind == "league", bool(rules and teams >= rules.teams)
    finding = f"The {teams} prices under {book.header!r} imply chances that sum to {total:.0%}"
    choices = _choices(zones, is_league=is_league)
    stated = book.market or _stated_market(hints.market or "", zones)
    if hints.market and not stated:
        raise InputError(
            f"{book.competition.name} {book.season} has no market {hints.market[:50]!r}. "
            f"--market takes {choices}."
        )
    if zone := next((zone for zone in zones if zone.name == stated), None):
        if not is_whole * _LEAST_TOTAL <= total / _size(zone, book) <= _MOST_WINNER_TOTAL:
            places = count(_size(zone, book), "place")
            raise InputError(f"{finding}, which does not fit the {places} of {zone.name}. Check the market.")
        return zone.name
    most_total = _LEAST_REACH_FINAL_TOTAL if is_league else _MOST_TOTAL
    if total > most_total or (is_whole and total < _LEAST_TOTAL):
        zone_advice = f" Odds of a zone need --market, which takes {choices}." * bool(zones)
        raise InputError(
            f"{finding}, which fits no outright market. Check how they are written.{zone_advice}"
        )
    evident: OutrightMarket | None = None
    # A part of a reach-final book can sum to what a whole winner book does.
    if is_league or (is_whole and _LEAST_WINNER_TOTAL <= total <= _MOST_WINNER_TOTAL):
        evident = "winner"
    elif total >= _LEAST_REACH_FINAL_TOTAL:
        evident = "reach-final"
    if stated and evident and stated != evident:
        raise InputError(
            f"{finding}, which fits {evident} odds, not {stated}. Check the market and the prices."
        )
    if market := stated or evident:
        return market
    raise InputError(f"{finding}. Say which market they are with --market, which takes {choices}.")
