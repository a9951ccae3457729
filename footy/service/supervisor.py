"""Starts the service's processes, keeps them running, and stops them."""

import os
import signal
import socket
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path

from filelock import Timeout

from footy.core.settings import load_settings
from footy.errors import FootyError
from footy.service.child import Child
from footy.service.environment import footy_environment, prefect_environment, without_secrets
from footy.service.folder import ServiceFolder
from footy.service.sockets import check_port
from footy.service.state import record_flows, service_state
from footy.sources.registry import DEFAULT_SETTINGS

_TICK_SECONDS = 0.25
_CHECK_SECONDS = 5
# Prefect takes several CPU-seconds to start, which the first page and forecast should not have to share.
_HEAD_START_SECONDS = 10

Tell = Callable[[str], None]
Alert = Callable[[dict[str, str]], None]  # hears the service's problems again and again
# From the home folder and the address of the demo's site, the variables to run the demo with.
PrepareDemo = Callable[[Path, str], dict[str, str]]


def supervise(
    home: Path,
    port: int,
    with_sources: Sequence[str],
    tell: Tell,
    alert: Alert = lambda problems: None,
    prepare_demo: PrepareDemo | None = None,
) -> None:
    if os.name != "posix":
        raise FootyError("`footy serve` needs Linux, macOS or WSL. The other commands work anywhere.")
    settings = load_settings(home, DEFAULT_SETTINGS)
    environment = footy_environment(settings, with_sources)
    with _stop_signals() as signals, _claimed(home) as folder, ExitStack() as stack:
        check_port(settings.dashboard_host, port)
        # The supervisor keeps its children's sockets open, so callers wait while a server (re)starts.
        prefect = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
        child = partial(Child, folder=folder, tell=tell)
        children, is_new = [], not (home / "store").exists()
        if prepare_demo:
            site = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
            environment = without_secrets(environment) | prepare_demo(home, _address(*site.getsockname()))
            children.append(child("demo", ["footy.demo"], environment, listener=site, shown=True))
            tell("This is the demo: every team, result and price is fictional.")
        if is_new:
            children.append(
                child("compiler", ["footy.simulation.warm_up"], environment, shown=True, once=True)
            )
        for_prefect = environment | prefect_environment(folder, _address(*prefect.getsockname()))
        first_cycle = child("first-cycle", ["footy", "refresh"], environment, shown=True, once=True)
        later = partial(child, wait_seconds=_HEAD_START_SECONDS, ahead=first_cycle)
        children += [  # they stop in reverse order, so the runner can still tell the server
            child("dashboard", ["dashboard", "--port", str(port)], environment),
            first_cycle,
            later("prefect-server", ["flows.server"], without_secrets(for_prefect), listener=prefect),
            later("runner", ["flows.runner"], for_prefect),
        ]
        tell(f"Dashboard  {_address(settings.dashboard_host, port)}")
        tell(f"Prefect    {_address(*prefect.getsockname())}  (the password is in {folder.password})")
        tell(f"Logs       {folder.logs}")
        tell("The first cycle is running. Press Ctrl-C to stop.")
        for each in children:
            stack.callback(each.stop)
        threading.Thread(target=_report_problems, args=[home, tell, alert], daemon=True).start()
        while not signals:
            for each in children:
                each.keep_running()
            time.sleep(_TICK_SECONDS)


def _address(host: str, port: int) -> str:
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def _report_problems(home: Path, tell: Tell, alert: Alert) -> None:
    """In a thread, so that a slow message delays no restart."""
    told: dict[str, str] = {}
    while True:
        time.sleep(_CHECK_SECONDS)
        problems = service_state(home).problems
        for key in problems.keys() - told.keys():
            tell(problems[key])
        told = problems
        alert(problems)


@contextmanager
def _stop_signals() -> Iterator[list[int]]:
    """Noted rather than raised, so that a second Ctrl-C cannot cut the stopping short."""
    received: list[int] = []
    before = {
        number: signal.signal(number, lambda number, _: received.append(number))
        for number in (signal.SIGINT, signal.SIGTERM)
    }
    try:
        yield received
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


@contextmanager
def _claimed(home: Path) -> Iterator[ServiceFolder]:
    folder = ServiceFolder(home)
    lock = folder.lock()
    try:
        folder.create()
        lock.acquire(timeout=1)  # a reader of the service's state holds it for an instant
        folder.started.touch()
        record_flows(home, ())
    except Timeout:
        raise FootyError(
            f"`footy serve` is already running on {home}. Stop it first, or set FOOTY_HOME to another folder."
        ) from None
    except OSError as error:
        raise FootyError(f"{home} cannot be written: {error.strerror}.") from None
    try:
        yield folder
    finally:
        lock.release()
