import datetime as dt
import socket

import pytest

from footy.cycle.collect import collect
from footy.cycle.collect.status import source_statuses
from footy.store.record import following
from footy.store.workspace import Workspace
from tests.support.sources import faults
from tests.support.sources.server import FileServer


class Bench:
    """A home with a movable clock, whose sources are all one loopback server. Each call is a fresh start."""

    def __init__(self, folder, server, monkeypatch):
        self.server, self._clock, self._patch = server, folder / "now", monkeypatch
        monkeypatch.setenv("FOOTY_HOME", str(folder / "home"))
        monkeypatch.setenv("FOOTY_NOW", str(self._clock))
        self.connect()
        self.set_clock("2026-04-24T18:00Z")

    def connect(self, url=None):
        for name, own in self.server.environment().items():
            self._patch.setenv(name, url or own)

    def configure(self, **settings):
        for name, value in settings.items():
            self._patch.setenv(f"FOOTY_SOURCES__{name.upper()}", str(value))

    def set_clock(self, time):
        self._clock.write_text(str(time))

    def wait(self, **length):
        self.set_clock(Workspace().now() + dt.timedelta(**length))

    def follow_only(self, *competitions, since=None):
        with Workspace().store.writing() as connection:
            for slug in following.followed(connection):
                following.unfollow(connection, slug)
            for slug in competitions:
                following.follow(connection, slug, since)

    def collect(self, source="football_data", **options):
        self.server.seen.clear()
        return collect(Workspace(), source, **options)

    def query(self, sql):
        with Workspace().store.inspecting() as connection:
            return connection.execute(sql).fetchall()

    def status(self, source="football_data"):
        workspace = Workspace()
        workspace.store.publish()
        with workspace.store.reading() as connection:
            return next(each for each in source_statuses(workspace, connection) if each.source == source)


@pytest.fixture
def empty_bench(tmp_path, monkeypatch):
    faults.be_impatient(monkeypatch)
    with FileServer() as server:
        yield Bench(tmp_path, server, monkeypatch)


@pytest.fixture
def bench(shared, empty_bench):
    """Serving football-data's files as they stood on 24 April 2026."""
    empty_bench.server.folders = [shared / "football-data/snapshots/2026-04-24", shared / "football-data"]
    return empty_bench


@pytest.fixture
def dead_url():
    """A loopback port that is ours, and refuses every connection."""
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{unheard.getsockname()[1]}"
