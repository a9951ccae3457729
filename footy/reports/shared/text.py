"""Numbers and outside text, made fit for people and spreadsheets."""

import csv
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, TextIO

if TYPE_CHECKING:
    import pandas as pd

_STARTS_A_FORMULA = ("=", "+", "-", "@", "\t", "\r")


def chance_text(chance: float, settled: bool, *, certain: str = "yes", impossible: str = "no") -> str:
    """Only what is mathematically so is shown as certain."""
    if settled:
        return certain if chance > 0.5 else impossible
    if chance < 0.001:
        return "<0.1%"
    return ">99.9%" if chance > 0.999 else f"{chance:.1%}"


def settled_words(outcome: str, *, league: bool) -> dict[str, str]:
    """What `chance_text` says of an outcome that is certain, or impossible."""
    if outcome == "champion":
        return {"certain": "champions", "impossible": "out"}
    return {"certain": "yes", "impossible": "no"} if league else {"certain": "through", "impossible": "out"}


def write_csv(file: TextIO, columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(map(_as_cell, columns))
    writer.writerows(map(_as_cell, row) for row in rows)


def _as_cell(value: Any) -> Any:
    """A spreadsheet would run text that starts like a formula; a leading apostrophe keeps it text."""
    return f"'{value}" if isinstance(value, str) and value.startswith(_STARTS_A_FORMULA) else value


def frame_rows(frame: "pd.DataFrame") -> list[list[Any]]:
    """A DataFrame's rows as plain Python values, with None for what is missing and days as dates."""
    days = [name for name in ("date", "as_of") if name in frame and frame[name].dtype.kind == "M"]
    plain = frame.assign(**{name: frame[name].dt.date for name in days}).astype(object)
    return plain.where(plain.notna(), None).to_numpy().tolist()
