"""Runs a module, and kills it and all that it started once the supervisor is gone.

The supervisor holds the other end of standard input, which the system closes however the supervisor ends.
"""

import os
import runpy
import signal
import sys
import threading


def _die_with_supervisor() -> None:
    os.read(sys.stdin.fileno(), 1)
    os.killpg(os.getpid(), signal.SIGKILL)


if __name__ == "__main__":
    threading.Thread(target=_die_with_supervisor, daemon=True).start()
    del sys.argv[0]
    runpy.run_module(sys.argv[0], run_name="__main__", alter_sys=True)
