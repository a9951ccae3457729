"""What the user, or the fetch, knows of a document besides its content."""

import datetime as dt
from dataclasses import dataclass
from typing import TYPE_CHECKING

from footy.errors import InputError
from footy.markets import TableMarket

if TYPE_CHECKING:
    from footy.competitions import Catalogue, Competition


@dataclass(frozen=True)
class Hints:
    catalogue: "Catalogue"
    now: dt.datetime
    competition: "Competition | None" = None
    season: str | None = None
    market: TableMarket | None = None
    taken_at: dt.datetime | None = None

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
