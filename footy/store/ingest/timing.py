"""When something counts from, if its source gives no time."""

import datetime as dt
from collections import Counter
from collections.abc import Sequence
from enum import IntEnum, auto
from zoneinfo import ZoneInfo

from footy.competitions import Competition
from footy.core.records import Listing
from footy.sources.registry import FEEDS


class Start(IntEnum):
    NOW = auto()
    MATCH_DAY = auto()
    EVE = auto()  # of the edition


class Timing:
    """One edition, as it stands at the time of a load."""

    def __init__(self, competition: Competition, season: str, now: dt.datetime) -> None:
        rules = competition.edition(season)
        self._now, self._zone = now, ZoneInfo(rules.timezone)
        self._today = now.astimezone(self._zone).date()
        self.is_over = competition.is_over(season, self._today)
        # Prices for a whole group stage exist before it begins only where it is short.
        is_short = competition.kind == "tournament" and not competition.split_year
        self._group_matches = rules.format.table_matches if is_short and rules.format else 0

    def current_on(self, stated: dt.datetime | None) -> dt.date | None:
        """The day on which a document was current, or None if it looks back on the whole edition."""
        if stated:
            return stated.astimezone(self._zone).date()
        return None if self.is_over else self._today

    def starts(self, listings: Sequence[Listing], feed: str) -> list[Start]:
        """For the prices of each of one document's listings."""
        if self.is_over and FEEDS[feed].typed and self._could_predate_it(listings):
            return [Start.EVE] * len(listings)
        return [self._start(listing) for listing in listings]

    def _could_predate_it(self, listings: Sequence[Listing]) -> bool:
        """A table with results or knockout ties in it was made as the edition went along."""
        matches = Counter(team for listing in listings for team in (listing.home, listing.away))
        unplayed = all(listing.status == "scheduled" for listing in listings)
        return unplayed and max(matches.values()) <= self._group_matches

    def _start(self, listing: Listing) -> Start:
        if listing.date is None:
            return Start.EVE if self.is_over else Start.NOW
        to_come = self._now < listing.kickoff if listing.kickoff else self._today <= listing.date
        return Start.NOW if to_come and listing.status not in ("finished", "live") else Start.MATCH_DAY
