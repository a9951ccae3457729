"""Match odds with a row for each outcome, as bookmakers' exports have them."""

from footy.sources.files.headers import ODDS_WORDS, price_header, words
from footy.sources.files.table import Row, Table
from footy.teams import name_key

_SIDES = ("home", "draw", "away")
_OF_ONE_BOOK = ("competition", "season", "date", "time", "home", "away", "bookmaker", "market", "taken_at")


def gather_selections(table: Table) -> None:
    """Turns the rows of one bookmaker's prices for a match into one, with a column for each outcome."""
    headers = {column: table.headers[column] for column in table.unassigned()}
    columns = [
        c for c, header in headers.items() if ODDS_WORDS.search(words(header)) and not price_header(header)
    ]
    sides = [_side(row) for row in table.rows] if "team" in table.roles else []
    if len(columns) != 1 or not sides or not all(sides):
        return
    books: dict[tuple[str, ...], dict[str | None, Row]] = {}
    for row, side in zip(table.rows, sides, strict=True):
        book = books.setdefault((*(row[role] for role in _OF_ONE_BOOK), row["closing"]), {})
        if book.setdefault(side, row).cells[columns[0]] != row.cells[columns[0]]:
            raise row.priced_twice(book[side])
    table.rows = [next(iter(book.values())) for book in books.values()]
    for side in _SIDES:
        prices = [book[side].cells[columns[0]] if side in book else "" for book in books.values()]
        table.add_column(None, f"{headers[columns[0]]} {side}", prices)


def _side(row: Row) -> str | None:
    named = {name_key(row[side]): side for side in ("home", "away")}.get(name_key(row["team"]))
    header = price_header(row["team"])
    return named or (header.side if header and not header.firm and header.side in _SIDES else None)
