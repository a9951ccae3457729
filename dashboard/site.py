"""From an address to a finished page, made once for each state of the store."""

import json
import logging
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import pandas as pd
from plotly.io.json import to_json_plotly

from dashboard.address import Address
from dashboard.data.season import choose_season, with_forecast
from dashboard.data.snapshot import Snapshot
from dashboard.data.workshop import Workshop
from dashboard.pages.routes import failure, page_for
from dashboard.pages.what_if import supposing
from dashboard.recent import Recent
from dashboard.visit import Visit
from footy.errors import FootyError
from footy.workspace import Workspace

# The day changes on a quarter of an hour in every time zone.
_CLOCK_STEP_SECONDS = 900
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Rendered:
    title: str
    content: Any  # components as plain JSON values, which Dash sends many times faster
    downloads: dict[str, Callable[[], pd.DataFrame]]
    changing: bool


class Site:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self._workshop = Workshop()
        self._snapshots: Recent[Snapshot] = Recent(1)

    def stamp(self) -> str:
        """Changes whenever a page could."""
        step = int(self.workspace.now().timestamp()) // _CLOCK_STEP_SECONDS
        return f"{self.workspace.store.published_revision()} {step}"

    def render(self, address: Address) -> Rendered:
        """A page is several queries. If a publication falls between two of them, it is made again."""
        while True:
            snapshot = self._snapshot()
            rendered = self._render_once(address, snapshot)
            if self.stamp() == snapshot.stamp:
                return rendered

    def warm_up(self) -> None:
        """Loads the simulator, so that the first what-if need not. The cycle is left to compile it."""
        visit = Visit(Address(), self._snapshot(), self._workshop)
        for competition in visit.snapshot.followed:
            season = with_forecast(choose_season(visit, Address(competition=competition.slug)))
            if season.simulation:
                supposing(season, [])
                return

    def _snapshot(self) -> Snapshot:
        stamp = self.stamp()
        return self._snapshots.get(stamp, lambda: Snapshot(self.workspace, stamp))

    def _render_once(self, address: Address, snapshot: Snapshot) -> Rendered:
        rendered = snapshot.pages.get(address, lambda: _make(Visit(address, snapshot, self._workshop)))
        if rendered.changing:
            snapshot.pages.forget(address)
        return rendered


def _make(visit: Visit) -> Rendered:
    try:
        page = page_for(visit)
    except FootyError as error:
        page, visit.changing = failure(str(error)), True
    except Exception:
        _log.exception("Could not make %s", visit.address.url[:200])
        page = failure(
            "This is a fault in footy. The details are in service/logs/dashboard.log in the home folder."
        )
    return Rendered(page.title, json.loads(to_json_plotly(page.content)), visit.downloads, visit.changing)
