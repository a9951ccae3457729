"""The table inside a grid: its header, the role that each header names, and the rows below."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import islice

from footy.core.limits import MOST_CELLS
from footy.core.words import count
from footy.errors import InputError
from footy.sources.files.grid import Grid
from footy.sources.files.headers import price_header, role_of, roles_of, words
from footy.sources.hints import FIELDS

_MOST_LINES_ABOVE_HEADER = 50
_MOST_COLUMNS = 1000
_LONGEST_NAME = 100
_LONGEST_QUOTE = 60
_MOST_QUOTED = 60
_NO_VALUE = re.compile(r"[-–—?.]*|#?n/?a|nan|nat|null|none|<na>|\\n", re.IGNORECASE)
UNDECIDED = ("TBA", "TBC", "TBD", "TO BE ANNOUNCED", "TO BE CONFIRMED")
_TERMINAL_CODES = re.compile(r"\x1b\[[\d;]*m|[\x00-\x1f\x7f-\x9f]")
_FOOTNOTE = re.compile(r"(?<=.)\[(?:note |nb )?\w{1,2}\]$")
_STARTS_WITH_FIGURE = re.compile(r"[(+−-]?\d")
_LINE = re.compile(r"\d[.,](?:5|25|75)")
_YES = ("true", "t", "yes", "y", "1", "1.0", "x")
_EXCEL_TEXT_OR_BOLD = re.compile(r'="(.+)"|\*\*(.+)\*\*')
# A line that starts with # is a comment, unless it is a number or a spreadsheet's error.
_REMARK = re.compile(
    r"(grand |sub)?(totals?|sum|average|mean|count|overround|margin)( (goals|matches|book))?[\W\d]*$"
    r"|(source|note)s?\s*(:|$)|#(?!\d|(div/0|value|ref|num|null|name|spill|calc)[!?]|#+$)",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Row:
    table: "Table"
    line: int
    cells: list[str]

    def __getitem__(self, role: str) -> str:
        """The cell that holds `role`; empty where there is no such column."""
        columns = self.table.roles.get(role)
        return self._cell(role, columns[0]) if columns else ""

    def each(self, role: str) -> list[str]:
        """The cells of all the columns that hold `role`."""
        columns = self.table.roles.get(role)
        return [self._cell(role, column) for column in columns] if columns else []

    def _cell(self, role: str, column: int) -> str:
        cell = self.cells[column]
        return "" if cell.upper() in UNDECIDED and role not in ("home", "away") else cell

    def says_yes(self, role: str) -> bool:
        return role in self.table.roles and any(cell.lower() in (*_YES, role) for cell in self.each(role))

    @property
    def is_remark(self) -> bool:
        """Whether it starts like a total or a note. A bookmaker may well be called Average."""
        first = next((column for column, cell in enumerate(self.cells) if cell), 0)
        is_bookmaker = first in self.table.roles.get("bookmaker", ())
        if is_bookmaker and self.cells[first].lower() in ("average", "mean"):
            return False
        return bool(_REMARK.match(self.cells[first]))

    def fault(self, role: str, problem: str, cell: str | None = None) -> InputError:
        """An error that names the line, column and value. `cell` picks among the columns of one role."""
        column = next(c for c in self.table.roles[role] if cell in (None, self.cells[c]))
        header, value = self.table.headers[column], quoted([self.cells[column]])
        return InputError(f"Line {self.line}, column {header!r}: {value} {problem}")

    def priced_twice(self, first: "Row") -> InputError:
        return self.fault(
            "team", f"has another price on line {first.line}. Add a Bookmaker or Taken at column."
        )

    def team(self, role: str) -> str:
        if not 0 < len(self[role]) <= _LONGEST_NAME:
            raise self.fault(role, f"is not a team. Give a name of up to {_LONGEST_NAME} characters.")
        return self[role]

    def check_width(self) -> None:
        if extra := next(filter(None, self.cells[self.table.width :]), None):
            raise InputError(
                f"Line {self.line} has more cells than the header ({extra[:_LONGEST_QUOTE]!r}). "
                "Name every column, and put quotes around a value that holds a comma."
            )


@dataclass
class Table:
    headers: list[str]  # as written
    labels: list[str]  # as read: the field in place of a header that `--column` names
    rows: list[Row] = field(default_factory=list)
    roles: dict[str, list[int]] = field(default_factory=dict)  # each role's columns

    @property
    def width(self) -> int:
        return len(self.headers)

    @property
    def of_matches(self) -> bool:
        return "home" in self.roles or "pairing" in self.roles

    def header_of(self, role: str) -> str:
        return self.headers[self.roles[role][0]]

    def values(self, column: int) -> list[str]:
        return [row.cells[column] for row in self.rows if row.cells[column]]

    def add_column(self, role: str | None, header: str, cells: Iterable[str]) -> None:
        for row, cell in zip(self.rows, cells, strict=True):
            row.cells.insert(self.width, cell)
        if role:
            self.roles.setdefault(role, []).append(self.width)
        self.headers, self.labels = [*self.headers, header], [*self.labels, header]

    def keep(self, role: str, columns: Iterable[int]) -> None:
        """Leaves `role` to these columns alone, which may be none."""
        self.roles[role] = list(columns)
        if not self.roles[role]:
            del self.roles[role]

    def unassigned(self) -> list[int]:
        assigned = {column for columns in self.roles.values() for column in columns}
        return [column for column in range(self.width) if column not in assigned]

    def note_unused(self, prices: Iterable[int]) -> list[str]:
        """A note that names the filled columns with neither a role nor `prices`, if there are any."""
        unused = sorted(set(self.unassigned()) - set(prices))
        names = [self.headers[column] for column in unused if self.headers[column] and self.values(column)]
        advice = "To read one, name it with --column FIELD=HEADER."
        return [f"Did not use {count(len(names), 'column')}: {quoted(names)}. {advice}"] if names else []

    def note_untimed(self, columns: Iterable[int]) -> list[str]:
        """A note that names the columns whose prices were left out for want of a time, if there are any."""
        names = [self.headers[column] for column in sorted(columns)]
        advice = "To keep them, put their date in the header, or import them alone with --taken-at."
        return [f"Left out prices of unknown time under {quoted(names)}. {advice}"] if names else []


def find_table(grid: Grid, named: Mapping[str, str]) -> Table | None:
    """The table under the line that names a match's sides, or else a team column.

    `named` is the header of each field that `--column` gives. The line must have all of them.
    """
    top = _top_lines(grid)
    # A lone word is a title, unless the whole file is one list.
    fewest = min(2, max((sum(map(bool, cells)) for cells in top.values()), default=0))
    labels = {
        index: _labels(cells, named)
        for index, cells in top.items()
        if sum(map(bool, cells)) >= fewest and not _missing(cells, named)
    }
    roles = {index: set(roles_of(line)) - {None} for index, line in labels.items()}
    for needed in ({"home", "away"}, {"pairing"}, {"team"}):
        if fits := [index for index in roles if needed <= roles[index]]:
            start = max(fits, key=lambda index: len(roles[index]))
            return _table_under(grid, start, labels[start])
    return None


def no_table_error(grids: Iterable[Grid], named: Mapping[str, str]) -> InputError:
    """Lists the headers found, and shows how to name them with `--column`."""
    lines = [cells for grid in grids for cells in _top_lines(grid).values()]
    headers = max(lines, key=lambda cells: (-len(_missing(cells, named)), _count_words(cells)))
    found = f"Its headers are {quoted(filter(None, headers))}."
    if missing := _missing(headers, named):
        return InputError(f"It has no column {named[missing[0]]!r} for --column {missing[0]}. {found}")
    roles = set(roles_of(_labels(headers, named)))
    fields = [name for name in ("date", "home", "away") if name not in roles]
    fields += [] if roles & {"score", "home_goals"} else ["home_goals", "away_goals"]
    options = " ".join(f"--column {name}=HEADER" for name in fields or ("home", "away"))
    return InputError(
        f"It has no header that footy knows for the teams, or no values under one. {found} "
        "Matches need Home and Away, with a Date, a Score or prices; outright odds and groups need Team, "
        f"with Odds or Group. Say which header holds what, as in {options}."
    )


def repeats_header(headers: Sequence[str], cells: Sequence[str], line: int) -> bool:
    """Whether a row is the header again, however it is spelt. Raises InputError if its columns have moved."""
    unnumbered = cells[1:] if cells[0].isdigit() else cells  # pandas numbers every row
    if any(_STARTS_WITH_FIGURE.match(cell) and cell not in headers for cell in unnumbered):
        return False
    meanings = [role_of(header.removesuffix(".1")) or words(header) for header in headers]  # xG and xG.1
    places = {
        column: meaning
        for column, cell in enumerate(cells[:_MOST_COLUMNS])
        if (meaning := role_of(cell.removesuffix(".1")) or words(cell))
        and meaning in meanings
        # Made-up teams may well be called Team A and Team B.
        and (cell in headers or not re.fullmatch("team ?[12ab]", words(cell)))
    }
    if len(places) < min(2, sum(map(bool, headers))) or 2 * len(places) < sum(map(bool, cells)):
        return False
    if any(meanings[column : column + 1] != [meaning] for column, meaning in places.items()):
        raise InputError(
            f"Line {line} is a second header, with its columns in other places. Import each part alone."
        )
    return True


def quoted(texts: Iterable[str]) -> str:
    """A list for a message, cut short where it is very long."""
    shown = [repr(text if len(text) <= _LONGEST_QUOTE else f"{text[:_LONGEST_QUOTE]}…") for text in texts]
    more = f" and {len(shown) - _MOST_QUOTED:,} more" if len(shown) > _MOST_QUOTED else ""
    return ", ".join(shown[:_MOST_QUOTED]) + more


def tidy(cell: str) -> str:
    """A cell without formatting, footnote marks and control characters; empty for N/A and the like."""
    if wrapped := _EXCEL_TEXT_OR_BOLD.fullmatch(cell):
        cell = wrapped[1] or wrapped[2]
    cell = _FOOTNOTE.sub("", cell) if cell.endswith("]") else cell
    cell = " ".join(_TERMINAL_CODES.sub(" ", unicodedata.normalize("NFC", cell)).split())
    return "" if _NO_VALUE.fullmatch(cell) else cell


def _top_lines(grid: Grid) -> dict[int, list[str]]:
    filled = ((index, cells[:_MOST_COLUMNS]) for index, cells in enumerate(grid) if any(cells))
    return dict(islice(filled, _MOST_LINES_ABOVE_HEADER))


def _count_words(cells: list[str]) -> int:
    return sum(bool(cell) and not _STARTS_WITH_FIGURE.match(cell) for cell in cells)


def _named_columns(headers: list[str], named: Mapping[str, str]) -> dict[str, int]:
    """Each field's column. Two fields that name a header written twice take one each, the home side first."""
    columns: dict[str, int] = {}
    for name in filter(named.__contains__, FIELDS):
        exact = [column for column, header in enumerate(headers) if header == named[name]]
        alike = [c for c, header in enumerate(headers) if words(header) == (words(named[name]) or None)]
        if free := [column for column in exact or alike if column not in columns.values()]:
            columns[name] = free[0]
        elif alike:
            raise InputError(
                f"--column gives {named[name]!r} to two fields. Name a score in one cell with score=HEADER."
            )
    return columns


def _missing(headers: list[str], named: Mapping[str, str]) -> list[str]:
    columns = _named_columns(headers, named)
    return [name for name in named if name not in columns]


def _labels(headers: list[str], named: Mapping[str, str]) -> list[str]:
    """The headers, with each named one replaced by its field, and blanks for others that claim that field."""
    if not named:
        return headers
    columns = _named_columns(headers, named)
    prices = {name: price_header(headers[c]) for name, c in columns.items() if name.endswith("_odds")}
    # Headers such as B365H also name their bookmaker, which must not be lost.
    books = {p and name == f"{p.side}_odds" and (p.firm, p.time) for name, p in prices.items()}
    if len(books) == 1 and all(books) and not any(role_of(headers[columns[name]]) for name in prices):
        columns = {name: column for name, column in columns.items() if name not in prices}
    taken = {role_of(name) or name for name in columns}
    taken |= (
        {"score"} if "home_goals" in taken else {"home_goals", "away_goals"} if "score" in taken else set()
    )
    labels = [
        "" if (role or _unnamed_price(header)) in taken else header
        for header, role in zip(headers, roles_of(headers), strict=True)
    ]
    for name, column in columns.items():
        line = _LINE.search(headers[column]) if name in ("over_odds", "under_odds") else None
        labels[column] = f"{name} {line[0]}" if line else name
    return labels


def _unnamed_price(header: str) -> str | None:
    price = price_header(header)
    return f"{price.side}_odds" if price and price.is_bare and not price.to_qualify else None


def _table_under(grid: Grid, start: int, labels: list[str]) -> Table:
    if len(grid[start]) > _MOST_COLUMNS or len(grid[start]) * sum(map(any, grid)) > MOST_CELLS:
        raise InputError(f"The table has over {_MOST_COLUMNS:,} columns or {MOST_CELLS:,} cells. Split it.")
    table, tidied = Table(grid[start], labels), cache(tidy)
    for column, role in enumerate(roles_of(labels)):
        if role:
            table.roles.setdefault(role, []).append(column)
    for line, cells in enumerate(grid[start + 1 :], start + 2):
        if not any(cells) or repeats_header(table.headers, cells, line):
            continue
        row = Row(table, line, [*map(tidied, cells), *[""] * (table.width - len(cells))])
        if any(row.cells) and not row.is_remark:
            table.rows.append(row)
    return table
