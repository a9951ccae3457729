"""The simulator's speed and memory, beside a plain NumPy baseline.

Run: python -m benchmarks.simulation [--every-format]
"""

import datetime as dt
import sys
import time
import tracemalloc
from collections.abc import Callable, Iterator
from string import ascii_uppercase

import numpy as np

from footy.competitions import Catalogue
from footy.core.evidence import Evidence
from footy.core.outlook import Outlook
from footy.core.seasons import first_year
from footy.simulation.simulate import simulate
from footy.simulation.state.what_if import Given
from footy.simulation.warm_up import before_any_match

WORK = {"premier-league": "2026-27", "la-liga": "2026-27", "world-cup": "2026"}
RUNS = 1_000_000
_REPEATS = 5


def unplayed(slug: str, season: str) -> tuple[Evidence, Outlook]:
    """An edition before its first match, with strengths as spread out and as uncertain as real ones."""
    competition = Catalogue().get(slug)
    edition = competition.edition(season)
    assert edition.format
    count, groups, conferences = edition.format.teams, edition.format.groups, edition.format.conferences
    names = [*edition.hosts, *(f"Team {number:02d}" for number in range(count))][:count]
    letters = ascii_uppercase if groups > 1 else [""]
    group_of = {name: letters[index % groups] for index, name in enumerate(names)}
    group_of = {team: name for name, teams in conferences.items() for team in teams} or group_of
    today = edition.starts or dt.date(first_year(season), 8, 1)
    evidence = before_any_match(competition, season, group_of, today)
    strength, pace = np.random.default_rng(0).normal(0, [[0.22], [0.05]], (2, count))
    edge, level = strength[:, None] - strength, 1.3 * np.exp(pace[:, None] + pace)
    at_home, neutral = (
        np.stack([level * np.exp(e), level * np.exp(-e)], axis=-1) for e in (edge + 0.12, edge)
    )
    spread = np.full(count, 0.2)
    return evidence, Outlook(strength, spread, at_home, neutral, spread, drift=0.015)


def baseline_runs_per_cpu_second() -> float:
    """Twenty teams, 380 Poisson scorelines, and a ranking by points, goal difference and goals."""
    teams, seasons, random = 20, 20_000, np.random.default_rng(0)
    hosts, visitors = np.array([(i, j) for i in range(teams) for j in range(teams) if i != j]).T
    hosting, visiting = np.identity(teams, np.float32)[np.array([hosts, visitors])]
    rating = random.normal(0, 0.22, teams)
    ratio = np.exp(rating[hosts] - rating[visitors])

    def play() -> None:
        home, away = (
            random.poisson(rate, (seasons, len(rate))).astype("f") for rate in (1.45 * ratio, 1.15 / ratio)
        )
        draws, margin = (home == away).astype("f"), home - away
        points = (draws + 3 * (margin > 0)) @ hosting + (draws + 3 * (margin < 0)) @ visiting
        np.lexsort([home @ hosting + away @ visiting, margin @ (hosting - visiting), points])

    return seasons / _least_seconds(play, time.thread_time)


def runs_per_cpu_second(slug: str, season: str | None = None, runs: int = RUNS) -> float:
    """The whole of `simulate`, set-up and summaries included, on one thread."""
    evidence, outlook = unplayed(slug, season or WORK[slug])
    return runs / _least_seconds(lambda: simulate(evidence, outlook, runs=runs, threads=1), time.process_time)


def every_format() -> Iterator[tuple[str, str]]:
    """A competition and its latest season, for each way in which a built-in one is or has been played."""
    for competition in Catalogue().all():
        labels = (competition.season_on(dt.date(year, 9, 1)) for year in range(1998, 2028))
        seasons = sorted({*labels, *competition.seasons})
        shapes = {
            rules.model_dump_json(exclude={"zones", "conferences"}): season
            for season in seasons
            if competition.is_held_in(season) and (rules := competition.edition(season).format)
        }
        yield from ((competition.slug, season) for season in shapes.values())


def gain_from_two_threads() -> float:
    evidence, outlook = unplayed("premier-league", WORK["premier-league"])

    def seconds(threads: int) -> float:
        return _least_seconds(
            lambda: simulate(evidence, outlook, runs=RUNS, threads=threads), time.perf_counter
        )

    return seconds(1) / seconds(2)


def peak_bytes(runs: int) -> int:
    """The kernel allocates nothing, so Python's own tracing sees all the memory of a simulation."""
    evidence, outlook = unplayed("premier-league", WORK["premier-league"])
    simulate(evidence, outlook, runs=1)
    tracemalloc.start()
    simulate(evidence, outlook, runs=runs, threads=2)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def what_if_seconds(slug: str) -> float:
    evidence, outlook = unplayed(slug, WORK[slug])
    rivals = [team for team, group in evidence.groups.items() if group == evidence.groups[evidence.teams[0]]]
    given = [Given(rivals[0], rivals[1], 2, 1)]
    return _least_seconds(lambda: simulate(evidence, outlook, runs=100_000, given=given), time.perf_counter)


def _least_seconds(work: Callable[[], object], clock: Callable[[], float]) -> float:
    """The best of several tries, so that loading the compiled code is left out."""
    seconds = []
    for _ in range(_REPEATS):
        start = clock()
        work()
        seconds.append(clock() - start)
    return min(seconds)


def main() -> None:
    baseline = baseline_runs_per_cpu_second()
    print(f"baseline: {baseline:,.0f} runs per CPU-second")
    if "--every-format" in sys.argv:
        for slug, season in every_format():
            print(f"{slug} {season}: {runs_per_cpu_second(slug, season) / baseline:.1f} times the baseline")
        return
    for slug in WORK:
        rate, what_if = runs_per_cpu_second(slug), what_if_seconds(slug)
        print(
            f"{slug}: {rate:,.0f} ({rate / baseline:.1f} times the baseline); what-if {what_if * 1000:.0f} ms"
        )
    print(f"two threads: {gain_from_two_threads():.2f} times one")
    for runs in (100_000, 10_000_000):
        print(f"peak memory at {runs:,} runs: {peak_bytes(runs) / 2**20:.1f} MiB")


if __name__ == "__main__":
    main()
