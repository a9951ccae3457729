"""Tidies Prefect's record of runs, and sums it up for readers that do not load Prefect."""

import datetime as dt
from itertools import takewhile

from prefect.client.orchestration import SyncPrefectClient
from prefect.client.schemas.filters import FlowRunFilter
from prefect.client.schemas.objects import Flow, FlowRun, StateType
from prefect.client.schemas.sorting import FlowRunSort
from prefect.states import Crashed

from footy.service.state import FlowState

# The tag of a run that failed only through a source or a model, which the status reports by itself.
REPORTED_FAULT = "source-or-model-failed"

_UNFINISHED = [StateType.PENDING, StateType.RUNNING, StateType.CANCELLING]
_FINISHED = [StateType.COMPLETED, StateType.FAILED, StateType.CRASHED]
_RECENT_RUNS = 20


def crash_leftover_runs(client: SyncPrefectClient) -> None:
    """Call before the runner starts: whatever is under way then belongs to a process that was killed."""
    for run in _runs(client, _UNFINISHED, FlowRunSort.ID_DESC):
        client.set_flow_run_state(run.id, Crashed(message="The service stopped during this run."), force=True)


def drop_missed_runs(client: SyncPrefectClient, runs: list[FlowRun]) -> None:
    """After a sleep or a long cycle, the latest of a schedule's overdue runs does the work of them all."""
    now = dt.datetime.now(dt.UTC)
    overdue = [run for run in runs if run.auto_scheduled and (run.expected_start_time or now) < now]
    latest = {run.deployment_id: run for run in overdue}
    for run in overdue:
        if run is not latest[run.deployment_id]:
            client.delete_flow_run(run.id)


def scheduled_runs(client: SyncPrefectClient) -> list[FlowRun]:
    return _runs(client, [StateType.SCHEDULED], FlowRunSort.NEXT_SCHEDULED_START_TIME_ASC)


def flow_states(
    client: SyncPrefectClient, scheduled: list[FlowRun], since: dt.datetime
) -> tuple[FlowState, ...]:
    """Failures count `since` the service started, as a restart is how most faults are mended."""
    finished = _runs(client, _FINISHED, FlowRunSort.END_TIME_DESC, limit=_RECENT_RUNS)
    states = (_flow_state(flow, scheduled, finished, since) for flow in client.read_flows())
    return tuple(state for state in states if state.name == "cycle" or state.last_run or state.next_run)


def _flow_state(
    flow: Flow, scheduled: list[FlowRun], finished: list[FlowRun], since: dt.datetime
) -> FlowState:
    scheduled, finished = ([run for run in runs if run.flow_id == flow.id] for runs in (scheduled, finished))
    recent = (run for run in finished if (run.start_time or run.created or since) >= since)
    failed = list(
        takewhile(
            lambda run: run.state_type != StateType.COMPLETED and REPORTED_FAULT not in run.tags, recent
        )
    )
    return FlowState(
        flow.name,
        next_run=scheduled[0].next_scheduled_start_time if scheduled else None,
        last_run=finished[0].start_time if finished else None,
        failures=len(failed),
        error=next((run.state.message for run in failed if run.state), None),
    )


def _runs(
    client: SyncPrefectClient, states: list[StateType], sort: FlowRunSort, limit: int | None = None
) -> list[FlowRun]:
    in_states = FlowRunFilter.model_validate({"state": {"type": {"any_": states}}})
    return client.read_flow_runs(flow_run_filter=in_states, sort=sort, limit=limit)
