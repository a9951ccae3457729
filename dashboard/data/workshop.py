"""Fits and simulations that the cycle has not stored. They run apart from requests, one at a time."""

from collections.abc import Callable, Hashable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, TypeVar

from dashboard.recent import Recent

T = TypeVar("T")


class Workshop:
    def __init__(self) -> None:
        # A replay of a whole season has its own queue, so that it never holds up a what-if.
        self._queues = {long: ThreadPoolExecutor(1) for long in (False, True)}
        self._jobs: Recent[Future[Any]] = Recent(96)

    def order(self, key: Hashable, work: Callable[[], T], *, long: bool) -> Future[T]:
        return self._jobs.get(key, lambda: self._queues[long].submit(work))
