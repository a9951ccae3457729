"""Tables that people make themselves: results, fixtures, odds and lists of teams.

A file becomes a `grid` of text, and then a `table`. `headers` gives each column a role, and `layout` checks
those roles against the values. `matches` reads a table of matches, with `scores`, `rounds` and `match_odds`;
`outrights` reads a table of teams; `results_grid` reads home sides against away sides. `context` gives a row
its competition, season and time, with `twelve_hours` for kick-offs and `price_times` for the headers of
prices. `cells` reads single dates, numbers and prices.
"""

from footy.core.records import Batch, SetAside
from footy.errors import InputError
from footy.sources.batches import joined
from footy.sources.files.grid import Grid, read_sheets
from footy.sources.files.layout import check_roles
from footy.sources.files.matches import read_matches
from footy.sources.files.outrights import read_teams
from footy.sources.files.results_grid import read_results_grids
from footy.sources.files.table import find_table, no_table_error
from footy.sources.hints import Hints


def parse(data: bytes, hints: Hints, feed: str = "user") -> Batch:
    """Everything in a CSV file or a workbook. Raises InputError, naming the line, rather than read a part."""
    sheets = {name: grid for name, grid in read_sheets(data).items() if any(map(any, grid))}
    if not sheets:
        raise InputError("The file is empty.")
    batches = {name: _read_sheet(name, grid, hints, feed) for name, grid in sheets.items()}
    if not (read := [batch for batch in batches.values() if batch]):
        raise no_table_error(sheets.values(), hints.columns)
    batch = joined(read)
    if not (batch.listings or batch.entrants or batch.outrights or batch.set_aside):
        raise InputError("The file has a header, but no rows of data.")
    unread = [name for name in batches if not batches[name]]
    batch.set_aside += [
        SetAside(None, None, f"sheet {name!r}", "it has no table of matches or teams") for name in unread
    ]
    return batch


def _read_sheet(name: str, grid: Grid, hints: Hints, feed: str) -> Batch | None:
    try:
        if not hints.columns and (results := read_results_grids(grid, hints, feed)):
            return results
        if table := find_table(grid, hints.columns):
            check_roles(table)
            return (read_matches if table.of_matches else read_teams)(table, hints, feed)
    except InputError as error:
        raise InputError(f"Sheet {name!r}: {error}" if name else str(error)) from None
    return None
