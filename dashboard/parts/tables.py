"""HTML tables, described column by column."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from dash import html

from dashboard.parts.blocks import Node, labelled


class Cell(NamedTuple):
    content: Node
    classes: str = ""
    shade: float = 0  # from 0 to 1, in the colour of its class


class Column(NamedTuple):
    heading: Node
    cell: Callable[[Any], Node]  # from a row to a Cell, or just its content
    classes: str = ""  # "name" heads its row, "text" is set left, and "wide" is left out on phones
    meaning: str | None = None  # of an abbreviated heading


def table(
    label: str,
    columns: Sequence[Column],
    rows: Iterable[Any],
    classes: str = "",
    row_classes: Callable[[Any], str] = lambda row: "",
) -> html.Div:
    """It scrolls sideways where it is too wide."""
    head = html.Tr([_heading(column) for column in columns])
    stacks = "stacks" in classes  # on phones each cell is a line, which needs its heading
    body = [html.Tr([_cell(one, row, stacks) for one in columns], className=row_classes(row)) for row in rows]
    return html.Div(
        html.Table([html.Thead(head), html.Tbody(body)], className=classes, **labelled(label)),
        className="scrolls",
    )


def _heading(column: Column) -> html.Th:
    return html.Th(column.heading, scope="col", className=column.classes, title=column.meaning)


def _cell(column: Column, row: Any, stacks: bool) -> html.Td | html.Th:
    made = column.cell(row)
    content, classes, shade = made if isinstance(made, Cell) else Cell(made)
    options: dict[str, Any] = {"data-heading": column.heading} if stacks else {}
    if names := f"{column.classes} {classes}".strip():
        options["className"] = names
    if shade >= 0.005:
        options["style"] = {"--shade": round(float(shade), 3)}
    return (
        html.Th(content, scope="row", **options) if "name" in column.classes else html.Td(content, **options)
    )
