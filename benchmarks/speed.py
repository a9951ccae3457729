"""Each speed figure of docs/speed.md, beside its target."""

import argparse
import datetime as dt
import tempfile
import timeit
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from statistics import median
from typing import NamedTuple

import numpy as np

from benchmarks import cost, dashboard, idle, simulation
from benchmarks.support import everything
from benchmarks.support.commands import DEFAULT_LEAGUES, EIGHT_LEAGUES, Home
from benchmarks.support.tournament_data import import_edition
from footy.cycle.importing import import_files
from footy.models.tournament import odds_consistent
from footy.probability.margins import remove_margin
from footy.reports.shared.selection import select_evidence
from footy.store.workspace import Workspace

_BASELINE_OF_THE_TARGETS = 28_000  # runs a CPU-second, on the machine that the time targets are for
_BASELINE_OF_THE_COSTS = 38_000  # the same for the targets that `_cost` gives
_AUTUMN, _MIDWINTER = dt.date(2025, 9, 23), dt.date(2026, 1, 2)


class Figure(NamedTuple):
    work: str
    value: float
    unit: str
    target: float | None = None
    baseline: int = _BASELINE_OF_THE_TARGETS  # that a target in time is for


def simulator(baseline: float) -> Iterator[Figure]:
    for slug, target in (("premier-league", 50), ("la-liga", 22), ("world-cup", 30)):
        yield Figure(
            f"a whole {slug}, over the baseline", simulation.runs_per_cpu_second(slug) / baseline, "×", target
        )
    yield Figure("two threads, over one", simulation.gain_from_two_threads(), "×", 1.8)
    for runs in (100_000, 10_000_000):
        yield Figure(f"memory at {runs:,} runs", simulation.peak_bytes(runs) / 1e6, "MB")


def library(folder: Path, data: Path) -> Iterator[Figure]:
    odds = 0.95 / np.random.default_rng(0).dirichlet([6, 4, 4], 100_000)
    seconds = min(timeit.repeat(lambda: remove_margin(odds), number=1))
    yield Figure("removing the margin from 100,000 markets", 1000 * seconds, "ms", 50)
    workspace = Workspace(folder / "cup")
    import_files(workspace, [data / "sources/the-odds-api/odds_world_cup_h2h_2026-05-28.json"])
    import_edition(workspace, data / "tournaments", "wc2026")
    eve = select_evidence(workspace, "world-cup", "2026", dt.date(2026, 6, 11), with_history=True)
    odds_consistent.outlook(eve.as_of(dt.date(2026, 6, 10)))  # compiles the fit
    yield Figure(
        "fitting odds-consistent for 2026",
        timeit.timeit(lambda: odds_consistent.outlook(eve), number=1),
        "s",
        2,
    )


def commands(folder: Path, data: Path) -> Iterator[Figure]:
    whole = Home(folder / "whole", data)
    timing = whole.run("import", *whole.files())
    yield Figure(f"import of all {len(whole.files())} season files", timing.seconds, "s", 15)
    yield Figure("its peak memory", timing.peak_gb, "GB", 1.5)
    seven = [code for code in EIGHT_LEAGUES if code != "E1"]
    whole.run("backtest", "SC1")  # compiles the filter
    yield Figure(
        "backtest of seven leagues and three seasons", whole.run("backtest", *seven).seconds, "s", 10
    )

    home = Home(folder / "eight", data)
    home.run("import", *home.files(last="2425"))
    home.run("follow", *EIGHT_LEAGUES)
    for day in (_AUTUMN, _MIDWINTER):
        yield Figure(
            f"a cycle for eight leagues in {day:%B}", home.cycle_seconds(day, EIGHT_LEAGUES), "s", 10
        )
    yield Figure("a cycle where nothing changed", home.best("refresh"), "s", 1)
    yield Figure("footy --help", home.best("--help"), "s", 0.3)
    yield Figure("footy table", home.best("table", "E0"), "s", 0.8)
    yield Figure(
        "footy sql", home.best("sql", "SELECT model, avg(log_loss) FROM scores GROUP BY ALL"), "s", 0.8
    )
    yield Figure("footy forecast", home.best("forecast", "E0"), "s", 2.5)
    with dashboard.started(home.folder, home.environment, dashboard.WHOLE_SERVICE) as (_, seconds):
        yield Figure("footy serve, to the first filled page", seconds, "s", 4)
    targets = {"first view of each page": 150, "later views": 150, "what-if": 300}
    for work, times in dashboard.measure(home.folder, home.environment).items():
        if isinstance(times, dashboard.Times):
            yield Figure(
                f"dashboard, {work}: 95th percentile of {times.requests}",
                times.p95_ms,
                "ms",
                targets.get(work),
            )


def growth(folder: Path, data: Path) -> Iterator[Figure]:
    """The three default leagues with eight earlier seasons, and then in a store ten times that size."""
    for size, codes, first in (("usual", DEFAULT_LEAGUES, "1718"), ("large", ("*",), "0708")):
        home = Home(folder / size, data)
        files = home.files(codes, first, "2425")
        yield Figure(f"{size} store: import of {len(files)} files", home.run("import", *files).seconds, "s")
        yield Figure(f"{size} store: a cycle", home.cycle_seconds(_MIDWINTER, DEFAULT_LEAGUES), "s")
        yield Figure(f"{size} store: a backtest", home.best("backtest", *DEFAULT_LEAGUES), "s")
        with dashboard.started(home.folder, home.environment) as (server, _):
            yield Figure(
                f"{size} store: first views, 95th percentile", dashboard.page_times(server).p95_ms, "ms"
            )


def _cost(work: str, value: float, unit: str, target: float | None = None) -> Figure:
    return Figure(work, value, unit, target, _BASELINE_OF_THE_COSTS)


def changes(folder: Path, data: Path) -> Iterator[Figure]:
    home = cost.large_home(folder / "divisions", data)
    yield _cost("a store of 22 divisions", (home.folder / "footy.duckdb").stat().st_size / 1e6, "MB")
    cost.add_snapshots(home, 0, 1)
    home.run("refresh")
    early = median(cost.add_snapshots(home, number, 1).cpu_seconds for number in (1, 2, 3))
    yield _cost("the cycle after one league's prices move", home.run("refresh").cpu_seconds, "CPU-s", 2.5)
    yield _cost("one more odds snapshot, after 1", early, "CPU-s")
    cost.add_snapshots(home, 4, cost.MANY_SNAPSHOTS - 4)
    late = median(cost.add_snapshots(home, cost.MANY_SNAPSHOTS + more, 1).cpu_seconds for more in range(3))
    yield _cost("the same after 1,000, over that", late / early, "×", 1.5)
    same, published, hour = cost.polls(home)
    yield _cost("a poll whose reply has not changed", published, "publications", 0)
    yield _cost("its time", same.cpu_seconds, "CPU-s")
    yield _cost("its writing", same.written_mb, "MB")
    yield _cost("an hour of live scores", sum(poll.written_mb for poll in hour), "MB", 300)


def all_at_once(folder: Path, data: Path) -> Iterator[Figure]:
    timing = everything.second_cycle(Home(folder / "everything", data))
    yield _cost("a cycle in which every league and cup has new results", timing.seconds, "s", 20)
    yield _cost("its time on all cores", timing.cpu_seconds, "CPU-s")
    yield _cost("its peak memory", timing.peak_gb, "GB", 1)


def first_minute(folder: Path, data: Path) -> Iterator[Figure]:
    seconds, cpu_seconds = cost.first_forecast(folder / "new")
    yield _cost("a new install, to the demo's first forecast", seconds, "s", 12)
    yield _cost("the work that it waits for", cpu_seconds, "CPU-s")


def left_running(folder: Path, data: Path) -> Iterator[Figure]:
    whole = idle.in_all(idle.measure(folder / "idle", data))
    yield _cost("the idle service, each minute", whole.cpu_seconds, "CPU-s", 1.7)
    yield _cost("its writing", whole.written_mb, "MB", 0.3)
    yield _cost("its memory", whole.memory_mb, "MB", 650)


_PARTS = {
    part.__name__: part
    for part in (library, commands, growth, changes, all_at_once, first_minute, left_running)
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, nargs="?", default=Path("../shared/data"))
    parser.add_argument("--only", nargs="+", choices=["simulator", *_PARTS], default=["simulator", *_PARTS])
    arguments, baseline = parser.parse_args(), simulation.baseline_runs_per_cpu_second()
    data = arguments.data.absolute()
    print(f"The baseline plays {baseline:,.0f} seasons a CPU-second, and targets in time are scaled to that.")
    print("\n| work | measured | target |\n|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        parts = [simulator(baseline)] if "simulator" in arguments.only else []
        parts += [
            part(Path(folder), data)
            for name, part in _PARTS.items()
            if name in arguments.only and data.is_dir()
        ]
        for work, value, unit, target, of_the_target in chain(*parts):
            scale = of_the_target / baseline if unit in ("s", "ms", "CPU-s") else 1
            aim = "" if target is None else f"{target * scale:.3g} {unit}"
            print(f"| {work} | {value:.3g} {unit} | {aim} |", flush=True)
    if not data.is_dir():
        print(f"\nThe other figures need the real data, which is not in {data}.")
