"""The kernel as machine code. This is the only module that imports Numba."""

import hashlib
import inspect
import sys
import threading
from collections.abc import Callable
from functools import cache
from pathlib import Path

import numba
from numba.core import event
from numba.extending import register_jitable

from footy.simulation import grid, tally
from footy.simulation.kernel import (
    blocks,
    counting,
    dice,
    draw,
    knockout,
    layout,
    ranking,
    scoring,
    table_stage,
)

_WITH_CODE = (blocks, counting, dice, draw, knockout, ranking, scoring, table_stage)
_WITH_CONSTANTS = (grid, layout, tally)
# The kernel allocates nothing, so it needs no reference counts, which threads would contend for.
_OPTIONS = {"_nrt": False, "error_model": "numpy"}
_building = threading.Lock()


def kernel() -> Callable[..., None]:
    """`blocks.play_runs`, compiled at its first call. It releases the interpreter's lock."""
    with _building:
        return _build()


@cache
def _build() -> Callable[..., None]:
    for module in _WITH_CODE:
        for _, function in inspect.getmembers(module, inspect.isfunction):
            if function.__module__ == module.__name__:
                register_jitable(no_cfunc_wrapper=True, **_OPTIONS)(function)
    sources = b"".join(Path(inspect.getfile(module)).read_bytes() for module in _WITH_CODE + _WITH_CONSTANTS)
    version = int.from_bytes(hashlib.sha256(sources).digest()[:7])

    # Numba's cache watches only this file and the function's closure, so `version` goes in the closure.
    def run(*arguments):  # type: ignore[no-untyped-def]
        _ = version
        blocks.play_runs(*arguments)

    compiled = numba.njit(cache=True, nogil=True, no_cfunc_wrapper=True, error_model="numpy")(run)
    event.register("numba:compile", _Announcer(compiled))
    return compiled


class _Announcer(event.Listener):
    def __init__(self, compiled: object) -> None:
        self._compiled = compiled

    def on_start(self, started: event.Event) -> None:
        if started.data["dispatcher"] is self._compiled:
            print("Compiling the simulator for this machine. This happens once.", file=sys.stderr, flush=True)

    def on_end(self, ended: event.Event) -> None:
        pass
