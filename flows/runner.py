"""The child of `footy serve` that serves the deployments, and starts a cycle when there is work."""

import asyncio
import datetime as dt
import logging
import threading
import time
from collections.abc import Callable
from pathlib import Path
from uuid import UUID

from prefect import get_client
from prefect.deployments.runner import RunnerDeployment
from prefect.runner import Runner

from flows.deployments import read_deployments
from flows.history import crash_leftover_runs, drop_missed_runs, flow_states, scheduled_runs
from footy.core.resources import shipped_folder
from footy.core.settings import default_home
from footy.service.folder import ServiceFolder
from footy.service.state import record_flows
from footy.service.trigger import Trigger

_LOOK_SECONDS = 1
_POLL_SECONDS = 15  # for scheduled runs, and those started from Prefect's pages
_REPORT_SECONDS = 60
_MOST_SECONDS_TO_BEGIN = 60


def main() -> None:
    home, deployments = default_home(), read_deployments(shipped_folder("deployments") / "prefect.yaml")
    # The supervisor holds the server's socket, so this first call waits for the server to start.
    with get_client(sync_client=True) as client:
        crash_leftover_runs(client)
    # Triggered cycles have a runner of their own, so that they wait for no poll and no backtest.
    cycles, [cycle_id, *_] = _runner([one for one in deployments if one.flow_name == "cycle"])
    others, _ = _runner(deployments)
    trigger, has_news = Trigger(home), threading.Event()

    def start_cycle_if_needed() -> None:
        time.sleep(_LOOK_SECONDS)
        if reason := trigger.reason():
            with trigger.running():
                asyncio.run(_run_now(cycles, cycle_id, reason))
            has_news.set()

    def report() -> None:
        has_news.clear()
        try:
            _report(home)
        finally:
            has_news.wait(_REPORT_SECONDS)

    for chore in (start_cycle_if_needed, report):
        threading.Thread(target=_repeat, args=[chore], daemon=True).start()
    asyncio.run(others.start())


def _runner(deployments: list[RunnerDeployment]) -> tuple[Runner, list[UUID]]:
    # A deployment's own concurrency limit would stay taken after `kill -9`; the runner's does not.
    runner = Runner(limit=1, query_seconds=_POLL_SECONDS, prefetch_seconds=0, pause_on_shutdown=False)
    return runner, [asyncio.run(runner.aadd_deployment(deployment)) for deployment in deployments]


async def _run_now(runner: Runner, deployment: UUID, name: str) -> None:
    async with get_client() as client:
        run = await client.create_flow_run_from_deployment(deployment, name=name)
        await runner.start(run_once=True)
        # The other runner may have polled first. Once its run has begun, the trigger can see that for itself.
        for _ in range(_MOST_SECONDS_TO_BEGIN):
            if (state := (await client.read_flow_run(run.id)).state) and state.is_final():
                return
            await asyncio.sleep(1)


def _report(home: Path) -> None:
    started = dt.datetime.fromtimestamp(ServiceFolder(home).started.stat().st_mtime, dt.UTC)
    with get_client(sync_client=True) as client:
        scheduled = scheduled_runs(client)
        record_flows(home, flow_states(client, scheduled, started))
        drop_missed_runs(client, scheduled)


def _repeat(chore: Callable[[], None]) -> None:
    while True:
        try:
            chore()
        except Exception:
            # The server may be restarting, or the disk full. Readers notice a long silence.
            logging.getLogger(__name__).exception("The runner could not %s", chore.__name__.replace("_", " "))


if __name__ == "__main__":
    main()
