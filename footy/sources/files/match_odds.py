"""The books of prices in a table of matches."""

import math
import re
from dataclasses import dataclass
from itertools import product

from footy.core.markets import Market
from footy.core.records import AVERAGE, PINNACLE, Listing
from footy.core.stages import TABLE_STAGES
from footy.errors import InputError
from footy.sources.books import book_fault, is_sound_line
from footy.sources.files.cells.numbers import read_number
from footy.sources.files.cells.prices import read_prices
from footy.sources.files.headers import ODDS_WORDS, PriceHeader, Side, bookmaker_named, price_header, words
from footy.sources.files.price_times import PriceTime, split_price_time
from footy.sources.files.table import Row, Table
from footy.teams import name_key

UNNAMED_BOOKMAKER = "Unnamed bookmaker"
_MARKETS: dict[Market, str] = {
    "1x2": "1x2|h2h|(match|full ?time|ft)( (odds|result|winner))?|moneyline|win draw win",
    "to-qualify": "(to )?(qualify|advance)",
    "over-under": "over under.*|o u|totals?( goals)?",
    "asian-handicap": "asian handicap|ah",
}
_NOTATION = re.compile("decimal|fractional|american|moneyline", re.IGNORECASE)
_SIDES = ("home", "draw", "away")
_OF_ONE_BOOK = (
    *("competition", "season", "date", "time", "home", "away"),
    *("bookmaker", "market", "taken_at", "closing", "in_play"),
)


@dataclass(frozen=True)
class Book:
    """The columns that hold one bookmaker's prices for one market."""

    header: PriceHeader
    columns: dict[Side, int]

    @property
    def is_total(self) -> bool:
        return "over" in self.columns

    @property
    def offer(self) -> tuple[bool, bool]:
        """Equal for the books of one market."""
        return self.is_total, self.header.to_qualify

    @property
    def is_current(self) -> bool:
        return self.header.time.timing in ("", "last", "current")

    def is_in(self, row: Row) -> bool:
        return any(row.cells[column] for column in self.columns.values())


@dataclass(frozen=True)
class Quote:
    """One row's prices from one book, and why they cannot be used, if they cannot."""

    bookmaker: str
    market: Market
    line: float
    time: PriceTime
    prices: list[float]
    fault: str | None


def gather_selections(table: Table) -> None:
    """Turns the rows of one bookmaker's prices for a match into one, with a column for each outcome."""
    headers = {column: table.labels[column] for column in table.unassigned()}
    columns = [
        c for c, header in headers.items() if ODDS_WORDS.search(words(header)) and not price_header(header)
    ]
    sides = [_selected_side(row) for row in table.rows] if "team" in table.roles else []
    times = {split_price_time(headers[column])[0] for column in columns}
    if not 0 < len(columns) == len(times) or not sides or not all(sides):
        table.keep("team", ())  # such as the Country that a match was played in
        return
    books: dict[tuple[str, ...], dict[str | None, Row]] = {}
    for row, side in zip(table.rows, sides, strict=True):
        book = books.setdefault(tuple(row[role] for role in _OF_ONE_BOOK), {})
        first = book.setdefault(side, row)
        if any(first.cells[column] != row.cells[column] for column in columns):
            raise row.priced_twice(book[side])
    table.rows = [next(iter(book.values())) for book in books.values()]
    for column, side in product(columns, _SIDES):
        prices = [book[side].cells[column] if side in book else "" for book in books.values()]
        table.add_column(None, f"{headers[column]} {side}", prices)
    table.keep("price", columns)


def _selected_side(row: Row) -> str | None:
    named = {name_key(row[side]): side for side in ("home", "away")}.get(name_key(row["team"]))
    header = price_header(row["team"])
    return named or (header.side if header and header.is_bare and header.side in _SIDES else None)


def find_books(table: Table) -> list[Book]:
    """The books among the columns that have no role."""
    books: dict[tuple, Book] = {}
    for column in table.unassigned():
        if not (header := price_header(table.labels[column])):
            continue
        key = (header.firm, header.time, header.to_qualify, header.line, header.side in ("over", "under"))
        book = books.setdefault(key, Book(header, {}))
        repeated = header.side in book.columns and table.values(column)
        if repeated and not _NOTATION.search(table.headers[column]):
            raise InputError(
                f"Two columns are headed like {table.headers[column]!r}. Add the bookmaker's name to each."
            )
        book.columns.setdefault(header.side, column)
    return [book for book in books.values() if _holds_prices(table, book)]


def _holds_prices(table: Table, book: Book) -> bool:
    """Home shots and away shots make no book, and nor do chances or marks of 0 and 1."""
    header, sides = book.header, set(book.columns)
    if sides != {"home", "draw", "away"} and not (header.says_odds or header.to_qualify or book.is_total):
        return False
    numbers = [read_number(value) for column in book.columns.values() for value in table.values(column)]
    return not all(0 <= number <= 1 for number in numbers) and (len(sides) > 1 or header.says_odds)


def choose_books(
    row: Row, books: list[Book], *, has_time: bool, has_begun: bool
) -> tuple[list[Book], list[Book]]:
    """The row's books to read, and those to leave out because their time is unknown.

    An old price is never blended with a newer one. Alone, it is safe where the row or `--taken-at` dates it,
    or where the match has begun, since it then counts from the match's day and not from now.
    """
    offered = [book for book in books if book.is_in(row)]
    if not any(book.header.time.timing for book in offered):
        return offered, []

    def is_usable(book: Book) -> bool:
        time = book.header.time
        if time.timing in ("closing", "dated"):
            return True
        rivals = [other for other in offered if other.offer == book.offer]
        if book.is_current:
            own = (rival for rival in rivals if rival.is_current and rival.header.firm == book.header.firm)
            return time.newness == max(rival.header.time.newness for rival in own)
        if any(rival.is_current for rival in rivals):
            return False
        if time.timing == "live":
            return not has_begun
        past = [rival.header.time for rival in rivals if rival.header.time.is_past]
        if has_begun:
            return time == past[0] and not any(rival.header.time.timing == "dated" for rival in rivals)
        return has_time and {other.header.time for other in books if other.offer == book.offer} == {time}

    usable = [book for book in offered if is_usable(book)]
    return usable, [book for book in offered if book not in usable]


def _market(row: Row, book: Book, listing: Listing, has_ties: bool) -> Market | None:
    if book.is_total:
        return "over-under"
    if book.header.to_qualify:
        return "to-qualify"
    if stated := words(row["market"]):
        return next((market for market, names in _MARKETS.items() if re.fullmatch(names, stated)), None)
    has_draw = "draw" in book.columns and row.cells[book.columns["draw"]]
    is_tie = has_ties and listing.stage not in TABLE_STAGES and ("draw" not in book.columns or listing.stage)
    return "to-qualify" if is_tie and not has_draw else "1x2"


def read_quote(row: Row, book: Book, listing: Listing, *, has_ties: bool) -> Quote:
    market = _market(row, book, listing, has_ties)
    sides: list[Side] = ["over", "under"] if book.is_total else ["home", "away"]
    if market == "1x2":
        sides.insert(1, "draw")
    cells = [row.cells[book.columns[side]] if side in book.columns else "" for side in sides]
    prices = read_prices(cells)
    bookmaker = bookmaker_named(book.header.firm.title() or row["bookmaker"] or UNNAMED_BOOKMAKER)
    # Two prices of a three-way market sum to well under 100%, and must not pass for a tie's.
    fault = book_fault(prices, best=bookmaker not in (AVERAGE, PINNACLE) and market != "to-qualify")
    line = math.nan
    if market in ("over-under", "asian-handicap"):
        line = book.header.line or read_number(row["line"])
        if not is_sound_line(line):
            fault = "it has no line: head the columns Over 2.5 and Under 2.5, or add a Line column"
    if market is None or (market == "over-under") != book.is_total:
        fault = f"footy does not read the market {row['market'][:40]!r} from these columns"
    return Quote(
        bookmaker,
        market or "1x2",
        line,
        book.header.time,
        prices,
        fault and f"{fault} ({', '.join(repr(cell[:20]) for cell in cells)})",
    )
