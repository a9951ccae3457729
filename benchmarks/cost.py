"""What a small change costs in a large store: 22 divisions since 2000, all of them followed.
And how long a new install takes over its first forecast.

Each figure is for whole `footy` commands, start-up included. The kernel counts their CPU time and the bytes
that they send to the disk, so other work on the machine changes them little.
"""

import datetime as dt
import os
import shutil
import socket
import subprocess
import sys
import time
from pathlib import Path

import psutil

from benchmarks.dashboard import Server
from benchmarks.support import replies
from benchmarks.support.commands import Home, Timing, season_files
from dashboard.address import Address
from footy.demo.competitions import LEAGUE
from footy.store import Store

_FRIDAY = dt.date(2025, 10, 3)
_KICKOFF = dt.datetime.combine(_FRIDAY + dt.timedelta(1), dt.time(14))
_POLL, _POLLS_AN_HOUR = dt.timedelta(minutes=3), 20
_BETWEEN_SNAPSHOTS = dt.timedelta(minutes=10)
MANY_SNAPSHOTS = 1000
_AWAITED = {"refresh", "footy.simulation.warm_up"}


def large_home(folder: Path, data: Path) -> Home:
    """After a cycle on a Friday in October, with the weekend's fixtures and prices."""
    home, files = Home(folder, data), season_files(data)
    codes = tuple(path.stem for path in files if path.parent.name == "2526")
    home.run("import", *(path for path in files if path.parent.name < "2526"))
    home.move_to(_FRIDAY, codes)
    home.run("follow", *codes)
    home.run("refresh")
    return home


def polls(home: Home) -> tuple[Timing, bool, list[Timing]]:
    """A poll with the same reply as the last, whether it published, and an hour's with a goal in each."""
    fixtures, reply = _fixtures(home, f"kickoff = '{_KICKOFF}'"), home.folder / "reply.json"
    with replies.serving(reply) as url:
        espn = {"FOOTY_SOURCES__ESPN__ENABLED": "true", "FOOTY_SOURCES__ESPN__BASE_URL": url}

        def poll(number: int, goals: int) -> Timing:
            reply.write_text(replies.scoreboard("eng.1", fixtures, goals))
            return home.run("refresh", "E0", FOOTY_NOW=f"{_KICKOFF + number * _POLL}Z", **espn)

        poll(0, 0)  # which also asks for each month of the season
        hour = [poll(number, number) for number in range(1, _POLLS_AN_HOUR + 1)]
        revision = Store(home.folder).published_revision()
        same = poll(_POLLS_AN_HOUR + 1, _POLLS_AN_HOUR)
    return same, Store(home.folder).published_revision() != revision, hour


def add_snapshots(home: Home, first: int, count: int) -> Timing:
    """Imports so many looks at the Premier League's weekend, each with 20 bookmakers' new prices."""
    fixtures, folder = _fixtures(home, f"date > '{_FRIDAY}'"), home.folder / "snapshots"
    folder.mkdir()
    for number in range(first, first + count):
        taken_at = dt.datetime.combine(_FRIDAY, dt.time(9)) + (number - MANY_SNAPSHOTS) * _BETWEEN_SNAPSHOTS
        (folder / f"{number:04d}.json").write_text(replies.odds_snapshot("soccer_epl", fixtures, taken_at))
    timing = home.run("import", *sorted(folder.iterdir()), FOOTY_NOW=f"{_FRIDAY}T12:00Z")
    shutil.rmtree(folder)
    return timing


def first_forecast(folder: Path) -> tuple[float, float]:
    """Seconds from `footy serve --demo`, with nothing compiled, until the league's page has its forecast.

    And the CPU-seconds of the processes that it waits for: the supervisor, the compiler and the first cycle.
    """
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    variables = {"FOOTY_HOME": str(folder), "NUMBA_CACHE_DIR": str(folder / "compiled")}
    command = [sys.executable, "-P", "-m", "footy", "serve", "--demo", "--port", str(port)]
    began, store = time.perf_counter(), Store(folder / "demo")
    with subprocess.Popen(command, env=os.environ | variables, stderr=subprocess.DEVNULL) as service:
        try:
            revision = None
            while revision is None or not _has_forecasts(store):
                while store.published_revision() == revision:
                    assert service.poll() is None and time.perf_counter() < began + 120, "no forecast came"
                    time.sleep(0.05)
                revision = store.published_revision()
            Server(folder / "demo", port).fetch(Address("", LEAGUE))
            seconds, supervisor = time.perf_counter() - began, psutil.Process(service.pid)
            cycles = [child for child in supervisor.children() if _AWAITED & set(child.cmdline())]
            return seconds, sum(sum(process.cpu_times()[:4]) for process in (supervisor, *cycles))
        finally:
            service.terminate()


def _has_forecasts(store: Store) -> bool:
    with store.reading() as connection:
        return bool(connection.execute("FROM outcome_forecasts LIMIT 1").fetchall())


def _fixtures(home: Home, condition: str) -> list[replies.Fixture]:
    query = f"SELECT home, away, kickoff FROM matches WHERE competition = 'premier-league' AND {condition}"
    with Store(home.folder).reading() as connection:
        return [replies.Fixture(*row) for row in connection.execute(f"{query} ORDER BY ALL").fetchall()]
