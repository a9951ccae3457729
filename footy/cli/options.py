"""Arguments and options that several commands share."""

import datetime as dt
from typing import TYPE_CHECKING, Annotated, Literal

import typer

if TYPE_CHECKING:
    from footy.workspace import Workspace

OutputFormat = Literal["table", "csv", "json"]


def _day(text: str) -> dt.date:
    try:
        day = dt.date.fromisoformat(text)
    except ValueError:
        day = dt.date.min
    if not 1850 <= day.year < 2200:
        raise typer.BadParameter(f"{text!r} is not a date. Write it as 2026-04-24.")
    return day


_COMPETITION = "A name from `footy competitions`, or a football-data code such as SC0."

Competition = Annotated[str, typer.Argument(help=_COMPETITION)]
Competitions = Annotated[list[str], typer.Argument(help=_COMPETITION)]
Format = Annotated[
    OutputFormat, typer.Option("--format", case_sensitive=False, help="How to print the report.")
]
Season = Annotated[str | None, typer.Option(metavar="SEASON", help="Such as 2025-26 or 2022.")]
First = Annotated[str | None, typer.Option("--from", metavar="SEASON", help="The first season.")]
Last = Annotated[str | None, typer.Option("--to", metavar="SEASON", help="The last season.")]
AsOf = Annotated[
    dt.date | None, typer.Option(parser=_day, metavar="DATE", help="Use only what was known before this day.")
]


def open_workspace() -> "Workspace":
    from footy.workspace import Workspace

    return Workspace()
