"""Times the dashboard over HTTP, as its own process on a home that has been through a cycle.

python -m benchmarks.dashboard HOME
"""

import datetime as dt
import os
import random
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np
import requests

from benchmarks.support.offline import SOURCES_OFF
from dashboard.address import Address
from footy.reports.season.matches import left_to_play
from footy.reports.season.view import select_season
from footy.reports.shared.snapshot import Snapshot
from footy.store.record.following import followed
from footy.store.workspace import Workspace

DASHBOARD_ALONE, WHOLE_SERVICE = ("-m", "dashboard"), ("-m", "footy", "serve")

_PAGES = ("", "matches", "what-if", "best", "market")
_USERS = 20
_SECONDS_BETWEEN_PAGES = 1
_SETTLING_SECONDS, _MORE_FOR_A_LEAGUE = 6, 0.5  # for the pages that are made ahead
_WHAT_IFS = 40
_DATES_LEFT = 150


class Times(NamedTuple):
    requests: int
    median_ms: float
    p95_ms: float
    worst_ms: float

    @classmethod
    def of(cls, seconds: list[float]) -> "Times":
        return cls(len(seconds), *(1000 * np.percentile(seconds, [50, 95, 100])).round().tolist())


class Server:
    def __init__(self, home: Path, port: int) -> None:
        self.workspace, self.url = Workspace(home), f"http://127.0.0.1:{port}"

    def ask(self, address: Address) -> requests.Response:
        """Once, as the browser does."""
        path, _, query = address.url.partition("?")
        inputs = [("location", "pathname", path), ("location", "search", query), ("revision", "data", None)]
        call = {
            "output": "..page.children...shown.data..",
            "outputs": [{"id": "page", "property": "children"}, {"id": "shown", "property": "data"}],
            "inputs": [dict(zip(("id", "property", "value"), one, strict=True)) for one in inputs],
            "changedPropIds": ["location.pathname"],
        }
        reply = requests.post(f"{self.url}/_dash-update-component", json=call, timeout=120)
        reply.raise_for_status()
        return reply

    def fetch(self, address: Address) -> float:
        """Seconds until the page is whole. It raises for a failed page."""
        began = time.perf_counter()
        while True:
            reply = self.ask(address)
            seconds = time.perf_counter() - began
            shown = reply.json()["response"]["shown"]["data"]
            if "could not be made" in shown["title"] or "cannot be played" in reply.text:
                raise RuntimeError(f"{address.url} failed")
            if not shown["changing"] or address.page == "status":
                return seconds
            time.sleep(0.05)

    def rows(self, query: str, *values: object) -> list[tuple]:
        with self.workspace.store.reading() as connection:
            return connection.execute(query, values).fetchall()

    def leagues(self) -> list[tuple[str, str]]:
        """Each followed league with its latest season."""
        with self.workspace.store.reading() as connection:
            slugs = followed(connection)
        stored = self.rows(
            "SELECT competition, max(season) FROM seasons WHERE kind = 'league' GROUP BY 1 ORDER BY 1"
        )
        return [edition for edition in stored if edition[0] in slugs]

    def addresses(self) -> list[Address]:
        """Home, status, and for each league its five tabs, two teams and two matches."""
        found = [Address(), Address("status")]
        for slug, season in self.leagues():
            league, where = Address(competition=slug), "WHERE competition = ? AND season = ?"
            teams = self.rows(f"SELECT team FROM standings {where} ORDER BY position LIMIT 2", slug, season)
            matches = self.rows(
                f"SELECT match_id FROM matches {where} ORDER BY date DESC LIMIT 2", slug, season
            )
            found += [league.to(page) for page in _PAGES]
            found += [league.to("team", team=team) for (team,) in teams]
            found += [league.to("match", match=match) for (match,) in matches]
        return found


def _offline(home: Path, environment: Mapping[str, str]) -> dict[str, str]:
    return {**environment, **SOURCES_OFF, "FOOTY_HOME": str(home)}


@contextmanager
def started(
    home: Path, environment: Mapping[str, str] = os.environ, program: Sequence[str] = DASHBOARD_ALONE
) -> Iterator[tuple[Server, float]]:
    """The server, and the seconds from its start to a filled home page."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    server, command = Server(home, port), [sys.executable, "-P", *program, "--port", str(port)]
    began = time.perf_counter()
    with subprocess.Popen(command, env=_offline(home, environment)) as process:
        try:
            while process.poll() is None:
                with suppress(requests.ConnectionError):
                    server.fetch(Address())
                    break
                time.sleep(0.02)
            first_page = time.perf_counter() - began
            time.sleep(_SETTLING_SECONDS + _MORE_FOR_A_LEAGUE * len(server.leagues()))
            yield server, first_page
        finally:
            process.terminate()


def page_times(server: Server) -> Times:
    """Each page once. The first pass after a publication makes them, and later passes find them made."""
    return Times.of([server.fetch(address) for address in server.addresses()])


def what_if_times(server: Server) -> Times:
    """Scenarios that nobody has asked for yet, of one to three coming matches, at up to 100,000 runs."""
    draw, seconds = random.Random(0), []
    snapshot = Snapshot(server.workspace)
    left = {slug: left_to_play(select_season(snapshot, slug)) for slug, _ in server.leagues()}
    for number in range(_WHAT_IFS):
        slug = draw.choice([slug for slug, fixtures in left.items() if fixtures])
        chosen = draw.sample(left[slug], min(draw.randint(1, 3), len(left[slug])))
        given = [f"{one.home} {number // 7}-{number % 7} {one.away}" for one in chosen]
        seconds.append(server.fetch(Address("what-if", slug).choosing(given=given)))
    return Times.of(seconds)


def earlier_date_times(server: Server) -> Times:
    """Each league's table on an earlier day, which needs a fit and a simulation."""
    return Times.of([server.fetch(_earlier_table(server, *edition)) for edition in server.leagues()])


def _earlier_table(server: Server, slug: str, season: str, days_before: int = 0) -> Address:
    middle = (
        "SELECT median(date)::DATE FROM matches WHERE competition = ? AND season = ? AND status = 'finished'"
    )
    [(day,)] = server.rows(middle, slug, season)
    return Address("", slug).choosing(season=season, date=day and str(day - dt.timedelta(days_before)))


def after_a_flood_times(server: Server) -> Times:
    """What-ifs straight after someone has asked for 150 dates, six at a time as a browser does, and left."""
    slug, season = server.leagues()[0]
    [(team,)] = server.rows(
        "SELECT min(team) FROM standings WHERE competition = ? AND season = ?", slug, season
    )
    dates = [_earlier_table(server, slug, season, days + 1) for days in range(_DATES_LEFT)]
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(server.ask, dates))
    what_ifs = (Address("what-if", slug).choosing(given=f"{team} -{points} points") for points in range(1, 6))
    return Times.of([server.fetch(address) for address in what_ifs])


def crowd_times(server: Server, meanwhile: Callable[[], object]) -> Times:
    """Twenty users open a page every second or so while `meanwhile` runs. Any failed page raises."""
    addresses = server.addresses()
    with ThreadPoolExecutor(_USERS + 1) as pool:
        work = pool.submit(meanwhile)

        def browse(user: int) -> list[float]:
            draw, seconds = random.Random(user), []
            while not work.done():
                time.sleep(draw.uniform(0, 2 * _SECONDS_BETWEEN_PAGES))
                seconds.append(server.fetch(draw.choice(addresses)))
            return seconds

        times = [one for user in pool.map(browse, range(_USERS)) for one in user]
        work.result()
    return Times.of(times)


def cycles(home: Path, environment: Mapping[str, str] = os.environ) -> None:
    """Two cycles that redo every forecast and publish, since each asks for another number of runs."""
    usual = Workspace(home).settings.runs
    for runs in (usual + 1, usual):
        changed = _offline(home, environment) | {"FOOTY_RUNS": str(runs)}
        subprocess.run(
            [sys.executable, "-m", "footy", "refresh"], env=changed, check=True, capture_output=True
        )


def measure(home: Path, environment: Mapping[str, str] = os.environ) -> dict[str, float | Times]:
    """The cycles add forecasts to the store, so give it a scratch home."""
    with started(home, environment) as (server, first_page):
        return {
            "seconds to the first page": round(first_page, 2),
            "first view of each page": page_times(server),
            "later views": page_times(server),
            "what-if": what_if_times(server),
            "an earlier date": earlier_date_times(server),
            "what-if after 150 dates": after_a_flood_times(server),
            "twenty users during cycles": crowd_times(server, lambda: cycles(home, environment)),
        }


if __name__ == "__main__":
    for name, result in measure(Path(sys.argv[1]).absolute()).items():
        print(f"{name}: {result}")
