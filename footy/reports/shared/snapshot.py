"""Reading one published state of the store, with each query run only once."""

import threading
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

import pandas as pd
from cachetools import LRUCache, cached

from footy.competitions import Catalogue, Competition
from footy.models.own.model import OwnModel, saved_models
from footy.reports.status import Status, audit_findings, status_report
from footy.store.queries import pages
from footy.store.queries.editions import StoredEdition, stored_editions
from footy.store.record.following import followed
from footy.store.record.forecasts import imported_models
from footy.store.workspace import Workspace

T = TypeVar("T")

# The day changes on a quarter of an hour in every time zone.
_CLOCK_STEP_SECONDS = 900


def memo(size: int) -> Any:
    """A cache that is called as `(key, make)`. Threads that ask for one key together share one `make()`."""
    keep = cached(LRUCache(size), key=lambda key, make: key, condition=threading.Condition())
    return keep(lambda key, make: make())


class Snapshot:
    """Callers share what it returns, so they must not change it."""

    def __init__(self, workspace: Workspace, stamp: str = "") -> None:
        self.workspace, self.stamp, self.now = workspace, stamp, workspace.now()
        self._memo = memo(1024)  # the home page alone takes a dozen for each competition
        self.latest_history = memo(1)  # a pool's history is large, and is asked for several times running

    def remember(self, key: Hashable, make: Callable[[], T]) -> T:
        return self._memo(key, make)

    def read(self, query: Callable[..., T], *arguments: Hashable) -> T:
        """The answer of one of the store's queries, which takes a connection and then `arguments`."""

        def ask() -> T:
            with self.workspace.store.reading() as connection:
                return query(connection, *arguments)

        return self.remember((query, arguments), ask)

    @property
    def editions(self) -> list[StoredEdition]:
        return self.read(stored_editions)

    @property
    def saved_models(self) -> dict[str, OwnModel]:
        return self.remember("models", lambda: saved_models(self.workspace.settings, self.imported_models))

    @property
    def imported_models(self) -> set[str]:
        return self.read(imported_models)

    @property
    def status(self) -> Status:
        return self.remember(("status", self.workspace.store.ledger_revision()), self.status_now)

    def status_now(self) -> Status:
        """With the schedule as it stands, which moves on without any publication."""
        return status_report(
            self.workspace, self.remember("findings", lambda: audit_findings(self.workspace))
        )

    @property
    def set_aside(self) -> pd.DataFrame:
        return self.read(pages.set_aside)

    @property
    def disagreements(self) -> pd.DataFrame:
        return self.read(pages.disagreements)

    @property
    def stored(self) -> list[Competition]:
        slugs = {edition.competition for edition in self.editions}
        found = [one for one in self.workspace.catalogue.all() if one.slug in slugs]
        return sorted(found, key=lambda competition: competition.name)

    @property
    def followed(self) -> list[Competition]:
        """Those with something in the store, in the order that they were followed."""
        stored = {competition.slug: competition for competition in self.stored}
        return [stored[slug] for slug in self.read(followed) if slug in stored]


class Snapshots:
    """The newest snapshot of a home, for a reader that keeps running. By default, of the user's home."""

    def __init__(self, workspace: Workspace | None = None) -> None:
        self.workspace, self._memo = workspace or Workspace(), memo(1)

    def stamp(self) -> str:
        """Changes whenever a report could: at each publication, and each quarter of an hour."""
        step = int(self.workspace.now().timestamp()) // _CLOCK_STEP_SECONDS
        return f"{self.workspace.store.published_revision()} {step}"

    def latest(self) -> Snapshot:
        stamp = self.stamp()
        return self._memo(stamp, lambda: self._take(stamp))

    def _take(self, stamp: str) -> Snapshot:
        self.workspace.catalogue = Catalogue(self.workspace.home)  # the user may have added a competition
        return Snapshot(self.workspace, stamp)
