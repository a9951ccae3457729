"""A football-data file as named columns of text, whichever layout and era it is from."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import pandas as pd

from footy.core.limits import MOST_CELLS
from footy.errors import InputError
from footy.sources.files.cells.numbers import read_numbers
from footy.sources.files.grid import Grid, read_sheets

_SYNONYMS = {"ht": "hometeam", "at": "awayteam", "home": "hometeam", "away": "awayteam"}
_SYNONYMS |= {"hg": "fthg", "ag": "ftag", "b36ca": "b365ca"}
_MOST_TITLE_ROWS = 30
_MOST_COLUMNS = 400


@dataclass(frozen=True)
class Table:
    columns: dict[str, int]  # by lower-case header
    cells: np.ndarray  # [row, column] of text
    lines: np.ndarray  # each row's line in the file

    def has(self, *names: str) -> bool:
        return all(name in self.columns for name in names)

    def text(self, name: str) -> list[str]:
        return self.cells[:, self.columns[name]].tolist() if self.has(name) else [""] * len(self.cells)

    def numbers(self, names: list[str]) -> tuple[np.ndarray, np.ndarray]:
        """The [row, name] values, and which cells are filled. Each distinct spelling is read once."""
        cells = self.cells[:, [self.columns[name] for name in names]]
        codes, spellings = pd.factorize(cells.ravel())
        codes = codes.reshape(cells.shape)
        return read_numbers(spellings.tolist())[codes], (spellings != "")[codes]

    def only(self, rows: list[int]) -> "Table":
        return Table(self.columns, self.cells[rows], self.lines[rows])


@lru_cache(maxsize=1)  # a file is recognised and then parsed
def find_tables(data: bytes) -> list[Table]:
    """The site's workbooks have a sheet for each division."""
    tables = []
    for grid in read_sheets(data).values():
        for index, row in enumerate(grid[:_MOST_TITLE_ROWS]):
            if _is_header(row):
                _refuse_if_cut_off(data, row, grid[-1])
                tables.append(_table(grid, index))
                break
    return tables


def _name(header: str) -> str:
    return header.lower().replace(" ", "").replace("_", "")


def _names(row: list[str]) -> list[str]:
    return [_name(cell).lstrip("\ufeff") for cell in row if cell]


def _is_header(row: list[str]) -> bool:
    names = {_name(cell) for cell in row[:_MOST_COLUMNS]}
    if {"country", "league", "date", "home", "away"} <= names:
        return bool({"res", "avgch", "avgh"} & names)
    teams = {"hometeam", "awayteam"} <= names or {"ht", "at"} <= names
    return teams and {"div", "date"} <= names


def _refuse_if_cut_off(data: bytes, header: list[str], last: list[str]) -> None:
    """Old files have short rows, but each ends with a line break."""
    unfinished = not data.startswith(b"PK") and not data.rstrip(b"\0").endswith((b"\n", b"\r"))
    is_short = any(last) and len(last) < sum(map(bool, header))
    is_note = len(last) == 1 and len(last[0]) >= 4  # too long for a division's code
    if unfinished and is_short and not is_note:
        raise InputError("It is cut off in its last line.")


def _table(grid: Grid, header_index: int) -> Table:
    header = grid[header_index][:_MOST_COLUMNS]
    width = len(header)
    if width * len(grid) > MOST_CELLS:
        raise InputError(f"It has more than {MOST_CELLS:,} cells. Split it.")
    # Files pasted end to end repeat the header.
    names, first_names = _names(header), _names(header[:2])
    rows = [
        (line, row if len(row) == width else (row + [""] * width)[:width])
        for line, row in enumerate(grid[header_index + 1 :], header_index + 2)
        if any(row) and (_names(row[:2]) != first_names or _names(row) != names)
    ]
    for line, row in rows:
        if "Div" in row[:2] and _is_header(row):
            raise InputError(f"Line {line} is a second header with other columns. Import each file alone.")
    cells = np.array([row for _, row in rows], dtype=object).reshape(len(rows), width)
    return Table(_columns(header), cells, np.array([line for line, _ in rows], dtype=int))


def _columns(header: list[str]) -> dict[str, int]:
    names = [_SYNONYMS.get(name, name) for name in map(_name, header)]
    for index in range(len(names) - 2):
        if names[index] and names[index] == names[index + 1] == names[index + 2]:  # "LB,LB,LB"
            names[index : index + 3] = [names[index] + outcome for outcome in "hda"]
    return {name: index for index, name in reversed(list(enumerate(names))) if name}
