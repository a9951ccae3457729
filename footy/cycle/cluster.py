"""Where forecasts and backtests are computed: in this process, or on a Dask cluster."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

from footy.core.settings import Settings
from footy.errors import InputError

_CONNECT_SECONDS = 10
_THREADS = 4
_NICENESS = 4  # any more, and a busy machine would starve the cycle


def spread_for(settings: Settings, here: Callable[..., Iterable[Any]] = map) -> Callable[..., Iterable[Any]]:
    """A `map` over jobs. Workers only compute: results come back in order, and the caller stores them."""
    return partial(_map_on_cluster, settings.dask_scheduler) if settings.dask_scheduler else here


def map_in_threads(work: Callable[[Any], Any], jobs: Iterable[Any]) -> Iterator[Any]:
    """A `map` in which one job's Python runs beside the others' compiled code. Each starts as it arrives."""
    results = _started(work, jobs)
    next(results)
    return results


def _started(work: Callable[[Any], Any], jobs: Iterable[Any]) -> Iterator[Any]:
    """Yields once when all are queued, and then their results. Those not begun are dropped with it."""
    pool = ThreadPoolExecutor(_THREADS, initializer=_give_way)
    try:
        results = pool.map(work, jobs)
        yield None
        yield from results
    finally:
        pool.shutdown(cancel_futures=True)


def _give_way() -> None:
    """To the dashboard's readers, and to the thread that holds the store's lock while it reads evidence."""
    if sys.platform == "linux":  # elsewhere it would lower the whole process, for good
        os.nice(_NICENESS)


def _map_on_cluster(address: str, work: Callable[[Any], Any], jobs: Iterable[Any]) -> Iterator[Any]:
    jobs = list(jobs)
    if not jobs:
        return
    with _connect(address) as client:
        for future in client.map(work, jobs, pure=False):
            yield future.result()


def _connect(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise InputError("The dask_scheduler setting needs footy's `dask` extra to be installed.") from None
    try:
        return Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"The Dask scheduler of the dask_scheduler setting is unusable: {error}") from None
