"""One home folder: its settings, competitions, store and clock."""

import datetime as dt
from functools import cached_property
from pathlib import Path

from footy.clock import current_time
from footy.competitions import Catalogue
from footy.settings import load_settings
from footy.store import Store


class Workspace:
    def __init__(self, home: Path | None = None) -> None:
        self.settings = load_settings(home)
        self.home = self.settings.home
        self.store = Store(self.home)

    @cached_property
    def catalogue(self) -> Catalogue:
        return Catalogue(self.home)

    def now(self) -> dt.datetime:
        return current_time(self.settings.now)
