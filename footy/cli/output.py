"""Printing: data to stdout, everything else to stderr."""

import json
import math
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from decimal import Decimal
from typing import TYPE_CHECKING, Any

from footy.cli.options import OutputFormat
from footy.reports.shared.text import frame_rows, write_csv

if TYPE_CHECKING:
    import pandas as pd

# Outside text could otherwise drive the terminal.
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def say(message: str) -> None:
    print(_CONTROL.sub("?", message), file=sys.stderr)


@contextmanager
def progress(first_step: str) -> Iterator[Callable[[str], None]]:
    """A spinner that names the current step, on a terminal only."""
    if not sys.stderr.isatty():
        yield lambda step: None
        return
    from rich.console import Console
    from rich.text import Text

    with Console(stderr=True).status(Text(first_step)) as spinner:
        yield lambda step: spinner.update(Text(step))


def show_frame(frame: "pd.DataFrame", output: OutputFormat, title: str | None = None) -> None:
    if title and output == "table":
        print(f"\n{title}")
    show(list(frame.columns), frame_rows(frame), output)


def show(columns: Sequence[str], rows: Sequence[Sequence[Any]], output: OutputFormat) -> None:
    if output == "csv":
        write_csv(sys.stdout, columns, rows)
    elif output == "json":
        show_json([dict(zip(columns, row, strict=True)) for row in rows])
    else:
        sys.stdout.writelines(_aligned(columns, rows))


def show_json(value: Any) -> None:
    print(json.dumps(_plain(value), ensure_ascii=False, indent=1))


def _plain(value: Any) -> Any:
    """What strict JSON can hold."""
    match value:
        case float() | Decimal():
            return float(value) if math.isfinite(value) else None
        case None | int() | str():
            return value
        case dict():
            return {str(key): _plain(item) for key, item in value.items()}
        case list() | tuple():
            return [_plain(item) for item in value]
        case _ if hasattr(value, "itertuples"):
            return [_plain(dict(zip(value.columns, row, strict=True))) for row in frame_rows(value)]
        case _ if hasattr(value, "isoformat"):
            return value.isoformat()
    return _plain(value.item()) if hasattr(value, "item") else str(value)


def _aligned(columns: Sequence[str], rows: Sequence[Sequence[Any]]) -> Iterator[str]:
    """Plain columns. rich's tables cut wide reports short, and take seconds over long ones."""
    from rich.cells import cell_len

    padded = []
    for index, name in enumerate(columns):
        values = [row[index] for row in rows]
        cells = [_CONTROL.sub("?", " ".join(text.split())) for text in (name, *_as_text(values))]
        width = max(map(cell_len, cells))
        cells.insert(1, "-" * width)
        on_right = any(_is_figure(value) for value in values)
        gaps = [" " * (width - cell_len(cell)) for cell in cells]
        padded.append([gap + cell if on_right else cell + gap for cell, gap in zip(cells, gaps, strict=True)])
    return ("  ".join(line).rstrip() + "\n" for line in zip(*padded, strict=True))


def _is_figure(value: Any) -> bool:
    return type(value) in (int, float, Decimal) or (isinstance(value, str) and value.endswith("%"))


def _as_text(values: list[Any]) -> list[str]:
    """A column's floats get the fewest decimals, up to four, that show them all."""
    floats = [value for value in values if isinstance(value, float)]
    decimals = next((n for n in range(4) if all(round(value, n) == value for value in floats)), 4)
    return ["" if v is None else f"{v:.{decimals}f}" if isinstance(v, float) else str(v) for v in values]
