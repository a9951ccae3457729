"""The order of a run, and the kernel as machine code. No other module of the simulator imports Numba."""

import inspect
import os
import sys
import threading
from collections.abc import Callable
from functools import cache
from typing import Any

import numba
from numba.core import event

from footy.core.compiling import compiled, compiled_inside, one_process_at_a_time
from footy.simulation.kernel import (
    arrays,
    bracket,
    counting,
    dealing,
    knockout,
    random_numbers,
    ranking,
    split,
    table_stage,
    tiebreaks,
)
from footy.simulation.kernel.arrays import LANES
from footy.simulation.kernel.layout import Counts, Elaborate, Knockouts, Plan, Sampler, Tables

Kernel = Callable[[Plan, int, int, Sampler, Tables, Knockouts, Counts], None]

_PARTS = arrays, bracket, counting, dealing, knockout, random_numbers, ranking, split, table_stage, tiebreaks
_building = threading.Lock()
# Two simulations on one core would evict each other's decks from its cache.
_cores = threading.Semaphore(os.cpu_count() or 1)
_ready: set[Elaborate] = set()


def kernel() -> Kernel:
    """`_play_runs`, which is compiled when first called: once for plain leagues, and once for all else."""
    with _building:
        play_runs = _build()

    def play(plan: Plan, first: int, stop: int, *arrays: Any) -> None:
        elaborate: Elaborate = True if len(plan.bracket.ties.legs) or len(plan.table.split.starts) else None
        if elaborate not in _ready:
            with one_process_at_a_time(play_runs):
                play_runs(plan, first, first, *arrays, elaborate)
            _ready.add(elaborate)
        with _cores:
            play_runs(plan, first, stop, *arrays, elaborate)

    return play


def _play_runs(
    plan: Plan,
    first: int,
    stop: int,
    sampler: Sampler,
    tables: Tables,
    knockouts: Knockouts,
    counts: Counts,
    elaborate: Elaborate,
) -> None:
    """Play the runs from `first`, which begins a block, up to `stop`, and add them to `counts`."""
    for run in range(first, stop, LANES):
        random_numbers.start_block(sampler.random, plan.seed, run // LANES)
        table_stage.play_table_stage(plan.table, plan.grid, sampler, tables, elaborate)
        lanes = min(LANES, stop - run)
        if elaborate is not None:
            if len(plan.bracket.ties.legs):
                random_numbers.add_normals(sampler.random, sampler.shift, plan.table.shift_sd[-1])
                knockout.play_deciders(plan.bracket, plan.grid, sampler, tables, knockouts)
            if len(plan.bracket.pairing):
                bracket.enter_teams(plan.table, plan.bracket, sampler.random, tables, knockouts)
                knockout.play_rounds(plan.bracket, plan.grid, sampler, tables, knockouts)
            counting.count_ties(lanes, knockouts, counts)
        counting.count_teams(plan.lowest_points, lanes, tables, knockouts, counts)
        counting.count_stakes(plan.watched, plan.bracket, lanes, tables, knockouts, counts, elaborate)


@cache
def _build() -> Callable[..., None]:
    for module in _PARTS:
        for _, function in inspect.getmembers(module, inspect.isfunction):
            if function.__module__ == module.__name__:
                # The kernel allocates nothing, so it can do without slow reference counts.
                compiled_inside(function, _nrt=False, error_model="numpy")
    play_runs = compiled(_play_runs, error_model="numpy")
    event.register("numba:compile", _Announcer(play_runs))
    return play_runs


class _Announcer(event.Listener):
    def __init__(self, function: object) -> None:
        self._function = function

    def on_start(self, started: event.Event) -> None:
        if started.data["dispatcher"] is self._function:
            formats = "splits and knockouts" if started.data["args"][-1] != numba.none else "leagues"
            print(f"Compiling the simulator of {formats}. This happens once.", file=sys.stderr, flush=True)

    def on_end(self, ended: event.Event) -> None:
        pass
