"""What the user, or the fetch, knows of a document besides its content."""

import datetime as dt
import difflib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING
from zoneinfo import ZoneInfo, available_timezones

from footy.core.markets import TableMarket
from footy.errors import InputError

if TYPE_CHECKING:
    from footy.competitions import Catalogue, Competition

# What `--column` can name: the columns of the `matches` and `odds` views, less those that footy fills in
# itself, and then a score in one cell and the team of an outright price.
FIELDS = (
    "competition", "season", "stage", "group", "date", "kickoff", "home", "away", "status",
    "home_goals", "away_goals", "home_goals_et", "away_goals_et", "home_penalties", "away_penalties",
    "live_home_goals", "live_away_goals", "home_shots", "away_shots",
    "home_shots_on_target", "away_shots_on_target", "home_xg", "away_xg", "neutral", "venue",
    "bookmaker", "market", "line", "closing", "taken_at",
    "home_odds", "draw_odds", "away_odds", "over_odds", "under_odds",
    "score", "team",
)  # fmt: skip


@dataclass(frozen=True)
class Hints:
    catalogue: "Catalogue"
    now: dt.datetime
    competition: "Competition | None" = None
    season: str | None = None
    market: TableMarket | None = None
    taken_at: dt.datetime | None = None
    columns: Mapping[str, str] = field(default_factory=dict)  # the header that holds each named field
    timezone: dt.tzinfo | None = None  # of the times that name none

    def need_competition(self, stated: "Competition | None" = None) -> "Competition":
        """The competition of a document that is about one; `stated` is the one that it names itself."""
        if stated and self.competition and stated.slug != self.competition.slug:
            raise InputError(f"It is about {stated.slug}, not {self.competition.slug}.")
        competition = self.competition or stated
        if competition is None:
            raise InputError("It names no competition that footy knows. Say which with --competition.")
        return competition

    def need_coded(self, source: str, code: str) -> "Competition":
        """The same, for a document that gives the source's own code for its competition."""
        stated = self.catalogue.by_code(source, code) if code else None
        if code and not stated and self.competition and getattr(self.competition.sources, source):
            raise InputError(f"It is about {code[:50]!r}, not {self.competition.slug}.")
        return self.need_competition(stated)

    def need_season(self, stated: str) -> str:
        """The season that a document states, unless another was expected."""
        if self.season and self.season != stated:
            raise InputError(f"It is about {stated}, not {self.season}.")
        return stated


def read_columns(options: Sequence[str]) -> dict[str, str]:
    """The header of each field, from `--column FIELD=HEADER` options."""
    columns: dict[str, str] = {}
    for option in options:
        written, _, header = (part.strip() for part in option.partition("="))
        name = "_".join(written.lower().replace("-", " ").split())
        if not name or not header:
            raise InputError(f"--column {option!r} is not FIELD=HEADER. Write it as --column home=Mandante.")
        if name not in FIELDS:
            is_reversed = header.lower() in FIELDS
            close = (
                [f"{header.lower()}={written}"] if is_reversed else difflib.get_close_matches(name, FIELDS, 1)
            )
            guess = f"Did you mean {close[0]}? " if close else ""
            raise InputError(
                f"--column: {written!r} is not a field that footy reads. {guess}"
                f"The fields are {', '.join(FIELDS)}."
            )
        if columns.setdefault(name, header) != header:
            raise InputError(
                f"--column gives {name} two headers, {columns[name]!r} and {header!r}. Keep one."
            )
    return columns


def read_timezone(option: str | None) -> dt.tzinfo | None:
    """The zone that `--timezone` names, in any case: Europe/London, UTC, BST or an offset such as +01:00."""
    from footy.sources.files.cells.dates import read_zone  # that package imports this module

    if option is None:
        return None
    names, wanted = {name.lower(): name for name in available_timezones()}, option.strip().lower()
    if zone := ZoneInfo(names[wanted]) if wanted in names else read_zone(option):
        return zone
    cities = [name for name in sorted(names) if name.endswith(f"/{wanted.replace(' ', '_')}")]
    close = cities or difflib.get_close_matches(wanted, names, 1, 0.8)
    fix = f"Did you mean {names[close[0]]}?" if close else "Write it as UTC, Europe/London or +01:00."
    raise InputError(f"--timezone {option!r} is not a time zone. {fix}")
