import datetime as dt
from unittest.mock import Mock
from uuid import uuid4

from prefect.client.schemas.objects import FlowRun

from flows.history import drop_missed_runs


def test_after_a_sleep_only_the_latest_missed_run_is_kept():
    now, deployment = dt.datetime.now(dt.UTC), uuid4()

    def run(hours, scheduled=True):
        start = now + dt.timedelta(hours=hours)
        return FlowRun(
            flow_id=uuid4(), deployment_id=deployment, expected_start_time=start, auto_scheduled=scheduled
        )

    asked_for, first, second, latest, coming = run(-30, scheduled=False), run(-24), run(-23), run(-22), run(1)
    client = Mock()
    drop_missed_runs(client, [asked_for, first, second, latest, coming])
    assert [call.args for call in client.delete_flow_run.call_args_list] == [(first.id,), (second.id,)]
