"""From an address to a finished page, made once for each state of the store."""

import gc
import json
import logging
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd
from plotly.io.json import to_json_plotly

from dashboard.address import Address
from dashboard.jobs import JobQueue
from dashboard.pages.routes import failure, page_for
from dashboard.request import PageRequest
from footy.errors import FootyError
from footy.reports.season.chances import team_chances
from footy.reports.season.points_needed import points_needed
from footy.reports.shared.snapshot import Snapshot, Snapshots, memo

_PAGES_KEPT = 512  # ten for each of fifty competitions
_WATCH_SECONDS = 0.25
_READERS_FIRST_SECONDS = 2  # open pages ask again within this time
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Rendered:
    title: str
    json: str  # text takes far less memory, and is nothing for the garbage collector to walk
    downloads: dict[str, Callable[[], pd.DataFrame]]
    changing: bool

    @property
    def content(self) -> Any:
        """Components as plain JSON values, which Dash sends many times faster."""
        return json.loads(self.json)


class Site:
    def __init__(self, snapshots: Snapshots) -> None:
        self.snapshots, self.workspace = snapshots, snapshots.workspace
        self._queue, self._pages = JobQueue(), memo(2)  # by snapshot, the last one too for slow requests
        self._simulator_is_wanted = False

    def render(self, address: Address) -> Rendered:
        """A page is several queries. If a publication falls between two of them, it is made again."""
        self._simulator_is_wanted |= address.page == "what-if"
        while True:
            snapshot = self.snapshots.latest()
            rendered = self._cached(PageRequest(address, snapshot, self._queue))
            if self.snapshots.stamp() == snapshot.stamp:
                return rendered

    def keep_ready(self) -> None:
        """Runs for ever, making the slowest and the most read pages as soon as the store changes."""
        ready_for, loaded = None, False
        while True:
            with suppress(FootyError):  # a reader who asks for a page is told
                if (snapshot := self.snapshots.latest()) is not ready_for:
                    ready_for = snapshot
                    gc.collect()
                    self._make_ahead(snapshot)
                if self._simulator_is_wanted and not loaded:
                    loaded = self._load_simulator(snapshot)
                    self._simulator_is_wanted = False
            time.sleep(_WATCH_SECONDS)

    def _make_ahead(self, snapshot: Snapshot) -> None:
        """Forecasts that are not stored yet are left to the cycle, unless a reader asks for them."""
        for slug in ("", *(competition.slug for competition in snapshot.followed)):
            self._cached(PageRequest(Address("", slug), snapshot, None))
        time.sleep(_READERS_FIRST_SECONDS)
        for competition in snapshot.followed[:1]:  # which loads SciPy
            self._cached(PageRequest(Address("market", competition.slug), snapshot, None))
        for competition in snapshot.followed:
            if competition.kind == "league" and self.snapshots.stamp() == snapshot.stamp:
                self._cached(PageRequest(Address("best", competition.slug), snapshot, self._queue))

    def _load_simulator(self, snapshot: Snapshot) -> bool:
        """While the first reader of a what-if page chooses a result. It takes a second, and 140 MB."""
        for competition in snapshot.followed:
            address = Address("what-if", competition.slug)
            if chances := team_chances(PageRequest(address, snapshot, None).season(address).with_forecast()):
                points_needed(replace(chances, season=replace(chances.season, runner=None)))
                return True
        return False

    def _cached(self, request: PageRequest) -> Rendered:
        # Each page says when the sources last answered, which changes without a publication.
        state = request.snapshot.stamp, self.workspace.store.ledger_revision()
        pages = self._pages(state, lambda: memo(_PAGES_KEPT))
        rendered = pages(request.address, lambda: _make(request))
        if rendered.changing:
            with pages.cache_lock:
                pages.cache.pop(request.address, None)
        return rendered


def _make(request: PageRequest) -> Rendered:
    try:
        page = page_for(request)
    except FootyError as error:
        page, request.changing = failure(str(error)), True
    except Exception:
        _log.exception("Could not make %s", request.address.url[:200])
        page = failure(
            "This is a fault in footy. The details are in service/logs/dashboard.log in the home folder."
        )
    return Rendered(page.title, to_json_plotly(page.content), request.downloads, request.changing)
