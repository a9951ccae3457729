"""One making of one page."""

import time
from collections.abc import Callable, Hashable
from concurrent.futures import wait
from dataclasses import dataclass, field
from typing import TypeVar

import pandas as pd

from dashboard.address import Address
from dashboard.data.snapshot import Snapshot
from dashboard.data.workshop import Workshop

T = TypeVar("T")

_PATIENCE_SECONDS = 1.0


@dataclass
class Visit:
    address: Address
    snapshot: Snapshot
    workshop: Workshop | None  # None for a page made ahead of any reader, which starts no work
    downloads: dict[str, Callable[[], pd.DataFrame]] = field(default_factory=dict)
    changing: bool = False  # the page is not to be kept, and the browser asks for it again
    _began: float = field(default_factory=time.monotonic)

    def computed(self, key: Hashable, work: Callable[[], T], *, long: bool = False) -> T | None:
        """None while the work is still going on. The page then shows what it has, and fills in later."""
        job = self.workshop and self.workshop.order(key, work, long=long)
        if job and not long:
            wait([job], self._began + _PATIENCE_SECONDS - time.monotonic())
        if job and job.done():
            return job.result()
        self.changing = True
        return None

    def offer(self, name: str, table: Callable[[], pd.DataFrame]) -> str:
        """The URL at which the table downloads."""
        self.downloads[name] = table
        return f"/csv/{name}{self.address.url}"
