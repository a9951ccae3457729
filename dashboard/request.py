"""A request for a page: its address, the snapshot that it reads, and the slow work that it starts."""

import time
from collections.abc import Callable, Hashable
from concurrent.futures import wait
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from dashboard.address import Address
from dashboard.jobs import JobQueue
from footy.core.clock import parse_day
from footy.reports.season.view import SeasonView, select_season
from footy.reports.shared.snapshot import Snapshot

_PATIENCE_SECONDS, _GLANCE_SECONDS = 1.0, 0.05
_MOST_WORTH_WAITING_FOR = 3  # jobs. Behind more, a request would only tie up one of the server's threads


@dataclass
class PageRequest:
    address: Address
    snapshot: Snapshot
    queue: JobQueue | None  # None for a page made ahead of any reader, which starts no work
    downloads: dict[str, Callable[[], pd.DataFrame]] = field(default_factory=dict)
    changing: bool = False  # the page is not to be kept, and the browser asks for it again
    _began: float = field(default_factory=time.monotonic)

    def season(self, address: Address) -> "SeasonContext":
        """Raises InputError for a competition, season, date or model that there is not."""
        as_of = parse_day(day) if (day := address.get("date")) else None
        asked = address.competition, address.get("season"), as_of, address.get("model")
        view = select_season(self.snapshot, *asked, runner=self.run)
        return SeasonContext(**vars(view), request=self, address=address)

    def csv_url(self, name: str, table: Callable[[], pd.DataFrame]) -> str:
        """Adds a download to the page."""
        self.downloads[name] = table
        return f"/csv/{name}{self.address.url}"

    def run(self, key: Hashable, work: Callable[[], Any], long: bool, lane: Hashable) -> Any:
        """None while the work is still going on. The page then shows what it has, and fills in later."""
        if self.queue:
            job = self.queue.submit(key, work, lane)
            while not (long or job.done()) and self._is_patient(self.queue.ahead_of(key, lane)):
                wait([job], _GLANCE_SECONDS)
            if job.done():
                return job.result()
        self.changing = True
        return None

    def _is_patient(self, jobs_ahead: int) -> bool:
        return jobs_ahead <= _MOST_WORTH_WAITING_FOR and time.monotonic() < self._began + _PATIENCE_SECONDS


@dataclass(frozen=True)
class SeasonContext(SeasonView):
    """A season on a page, which can link to its other pages."""

    request: PageRequest
    address: Address

    def team_url(self, team: str) -> str:
        return self.address.to("team", team=team).url

    def match_url(self, match_id: int) -> str:
        return self.address.to("match", match=match_id).url
