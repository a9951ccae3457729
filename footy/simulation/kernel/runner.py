"""Sharing runs among threads. Counts are sums over blocks, so the sharing cannot change them."""

import math
import os
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from footy.simulation.kernel.arrays import LANES
from footy.simulation.kernel.layout import Counts, Plan, new_counts, new_work_arrays

# Small enough to share evenly and to let Ctrl-C through, large enough to hide a task's set-up.
_MOST_BLOCKS_A_TASK = 1024


def count_runs(plan: Plan, runs: int, threads: int | None) -> Counts:
    from footy.simulation.kernel.compiled import kernel  # Numba is slow to import

    play_runs, threads = kernel(), threads or os.cpu_count() or 1
    blocks = math.ceil(runs / LANES)
    tasks = threads * math.ceil(blocks / (threads * _MOST_BLOCKS_A_TASK))
    size = LANES * math.ceil(blocks / tasks)
    points_range = _most_points(plan) - plan.lowest_points + 1

    def task(first: int) -> Counts:
        counts = new_counts(plan, points_range)
        play_runs(plan, first, min(first + size, runs), *new_work_arrays(plan), counts)
        return counts

    total = new_counts(plan, points_range)
    with ThreadPoolExecutor(threads) as pool:
        for counts in pool.map(task, range(0, runs, size)):
            for whole, part in zip(total, counts, strict=True):
                whole += part
    return total


def _most_points(plan: Plan) -> int:
    table, first = plan.table, plan.table.period_starts[0]
    to_play = np.bincount(
        np.concatenate([table.home[first:], table.away[first:]]), minlength=len(table.group)
    )
    # Halving can raise a total below zero.
    return int((table.points.clip(min=0) + table.points_for.win * to_play).max())
