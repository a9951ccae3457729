"""A table of someone's match forecasts: a date, two sides, three chances and perhaps expected goals."""

import datetime as dt
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from footy.errors import InputError
from footy.probability.goals import MOST_TOTAL
from footy.probability.margins import add_up_to_one
from footy.sources.files.cells.dates import proves_month_first, read_date, split_time
from footy.sources.files.cells.numbers import read_number
from footy.sources.files.grid import Grid, read_sheets
from footy.sources.files.headers import words
from footy.sources.files.table import Row, Table, find_table, quoted
from footy.sources.hints import read_columns

_CHANCE = "(?:p|pr|prob|probability|chance|pct|percent|%)"
_SIDES = {"p_home": "(?:home(?:win)?|h|1)", "p_draw": "(?:draw|tie|d|x)", "p_away": "(?:away(?:win)?|a|2)"}
# Matched against a header's letters and digits. Expected goals go by one name, since most xG is of the past.
_HEADERS = {name: f"{_CHANCE}(?:of)?{side}%?|{side}{_CHANCE}%?" for name, side in _SIDES.items()}
_GOALS = ("home_xg", "away_xg")
_NEEDED = "Forecasts need the columns date, home, away, p_home, p_draw and p_away."


class StatedForecast(NamedTuple):
    line: int
    date: dt.date
    home: str
    away: str
    figures: tuple[float, ...]  # the three chances, and the two sides' expected goals or NaN

    def __str__(self) -> str:
        return f"line {self.line}: {self.home} v {self.away}"


def read_forecasts(data: bytes, columns: Sequence[str] = ()) -> list[StatedForecast]:
    """From a CSV file or a workbook. `columns` are `--column` options, which may name the chances too."""
    named = {}
    for option in columns:
        name, _, header = option.partition("=")
        if (name := name.strip().lower()) in _HEADERS:
            named[name] = header.strip()
    others = read_columns([one for one in columns if one.partition("=")[0].strip().lower() not in _HEADERS])
    grids = list(read_sheets(data).values())
    tables = [table for grid in grids if (table := find_table(grid, others)) and "away" in table.roles]
    faults = [_assign_chances(table, named) for table in tables]
    if all(faults):
        raise InputError(next(iter(faults), None) or _no_table(grids))
    found = [one for table, fault in zip(tables, faults, strict=True) if not fault for one in _rows(table)]
    if not found:
        raise InputError("The file has a header, but no forecasts.")
    return found


def _no_table(grids: list[Grid]) -> str:
    first = next((cells for grid in grids for cells in grid if sum(map(bool, cells)) > 1), None)
    return f"{_NEEDED} Its first row is {quoted(first)}." if first else f"It has no table. {_NEEDED}"


def _assign_chances(table: Table, named: Mapping[str, str]) -> str | None:
    """Gives the columns of chances their roles. Returns what is wrong, if the table is not of forecasts."""
    keys = [words(header).replace(" ", "") for header in table.headers]
    for name, pattern in _HEADERS.items():
        pattern = re.escape(words(named[name]).replace(" ", "")) if name in named else pattern
        found = [column for column, key in enumerate(keys) if re.fullmatch(pattern, key)]
        if len(found) != 1:
            fault = f"It has {'several columns' if found else 'no column'} for {name}."
            headers = f"Its headers are {quoted(filter(None, table.headers))}."
            return f"{fault} {_NEEDED} {headers} Name one with --column {name}=HEADER."
        for role, columns in list(table.roles.items()):
            table.keep(role, set(columns) - set(found))
        table.keep(name, found)
    for name in _GOALS:
        table.keep(name, [c for c, label in enumerate(table.labels) if words(label) == words(name)])
    has_day = "date" in table.roles or "time" in table.roles
    return None if has_day and {"home", "away"} <= set(table.roles) else f"It lacks a column. {_NEEDED}"


def _rows(table: Table) -> Iterator[StatedForecast]:
    """Without those of another market, or with no chances, as footy's own reports can have."""
    dated = "date" if "date" in table.roles else "time"
    month_first = proves_month_first(row[dated] for row in table.rows)
    for row in table.rows:
        row.check_width()
        if row["market"] in ("to-qualify", "over-under") or not any(row[name] for name in _HEADERS):
            continue
        if not (day := read_date(split_time(row[dated])[0], month_first=month_first)):
            raise row.fault(dated, "is not a date. Write it as 2025-08-31 or 31/08/2025.")
        yield StatedForecast(
            row.line, day, row.team("home"), row.team("away"), (*_chances(row), *_goals(row))
        )


def _chances(row: Row) -> list[float]:
    """Shares or percentages, whichever they add up as."""
    stated = np.array([read_number(row[name].removesuffix("%").strip()) for name in _HEADERS])
    for name, chance in zip(_HEADERS, stated, strict=True):
        if not chance >= 0:
            raise row.fault(name, "is not a chance. Write it as 0.45 or 45%.")
    [chances] = add_up_to_one(stated[None] / (100 if stated.sum() > 50 else 1))
    if np.isnan(chances).any():
        raise InputError(
            f"Line {row.line}: the chances add up to {stated.sum():.4g}, and not to 1 or 100%. "
            "Odds are imported without --model."
        )
    return chances.tolist()


def _goals(row: Row) -> list[float]:
    if not all(name in row.table.roles for name in _GOALS) or not any(row[name] for name in _GOALS):
        return [np.nan] * len(_GOALS)
    for name in _GOALS:
        if not 0 <= read_number(row[name]) <= MOST_TOTAL:
            raise row.fault(name, f"is not a number of goals from 0 to {MOST_TOTAL:g}.")
    return [read_number(row[name]) for name in _GOALS]
