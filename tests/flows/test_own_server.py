"""The flows on a Prefect server and work pool of the user's own."""

import datetime as dt
import os
import subprocess
import sys
from html import escape

import pytest
import requests
from markdown_it import MarkdownIt
from prefect import get_client
from prefect.client.schemas.actions import WorkPoolCreate
from prefect.client.schemas.filters import FlowRunFilter
from prefect.client.schemas.sorting import FlowRunSort
from prefect.deployments import run_deployment
from prefect.settings import PREFECT_API_URL, temporary_settings
from prefect.workers.process import ProcessWorker

from flows import artifacts, cycle, tasks
from flows.history import flow_states, scheduled_runs
from footy.core.resources import shipped_folder
from footy.cycle import fitting
from tests.support.service import free_port, rows, wait_for
from tests.support.sources.server import FileServer

PREFECT = [sys.executable, "-m", "prefect"]
LONG_AGO = dt.datetime(2000, 1, 1, tzinfo=dt.UTC)
FORECASTS = (
    "SELECT competition, model, as_of, kind, team, outcome, probability FROM outcome_forecasts ORDER BY ALL"
)
SCORES = "SELECT competition, model, date, home, kind, log_loss FROM scores ORDER BY ALL"
HEARTS_TITLE = """
    SELECT probability FROM outcome_forecasts
    WHERE latest AND model = 'odds-ratings' AND team = 'Hearts' AND outcome = 'champion'
"""


@pytest.fixture(scope="module")
def api_url():
    port = free_port()
    url = f"http://127.0.0.1:{port}/api"
    options = ["--no-ui", "--no-services", "--host", "127.0.0.1", "--port", str(port)]
    with subprocess.Popen([*PREFECT, "server", "start", *options]) as server:
        try:
            wait_for(lambda: requests.get(f"{url}/health").ok, "Prefect's server")
            with temporary_settings({PREFECT_API_URL: url}):
                yield url
        finally:
            server.terminate()


def test_a_worker_gives_the_results_of_a_local_run(api_url, in_april, _april_homes, tmp_path):
    def prefect(*arguments, **variables):
        environment = os.environ | {"PREFECT_API_URL": api_url, **variables}
        subprocess.run([*PREFECT, "--no-prompt", *arguments], env=environment, cwd=tmp_path, check=True)

    with get_client(sync_client=True) as client:
        template = ProcessWorker.get_default_base_job_template()
        client.create_work_pool(WorkPoolCreate(name="footy", type="process", base_job_template=template))
    file = shipped_folder("deployments") / "prefect.yaml"
    prefect("deploy", "--all", "--prefect-file", file, PREFECT_DEPLOYMENTS_DEFAULT_WORK_POOL_NAME="footy")
    with get_client(sync_client=True) as client:
        crons = {each.schedule.cron for each in client.read_deployment_by_name("cycle/footy").schedules}
    assert "*/2 * * * *" in crons, "nothing else would start a cycle there"
    run_deployment("cycle/footy", timeout=0)
    prefect("worker", "start", "--pool", "footy", "--limit", "1", "--run-once")

    for query in (FORECASTS, SCORES):
        assert rows(in_april.home, query) == rows(_april_homes / "cycled", query) != []


def last_run():
    with get_client(sync_client=True) as client:
        return client.read_flow_runs(sort=FlowRunSort.START_TIME_DESC, limit=1)[0]


def cycle_state(started=LONG_AGO):
    with get_client(sync_client=True) as client:
        states = flow_states(client, scheduled_runs(client), started)
    return next(state for state in states if state.name == "cycle")


def artifact(key):
    with get_client(sync_client=True) as client:
        found = client.read_artifacts(flow_run_filter=FlowRunFilter(id={"any_": [last_run().id]}))
    return {each.key: each.data for each in found}[key]


def test_a_failing_step_is_retried_holds_up_no_other_and_is_counted(api_url, cycled, monkeypatch):
    tries = []

    def fail(workspace):
        tries.append(1)
        raise RuntimeError("out of chalk")

    with cycled.store.writing():
        before = cycled.store.published_revision()
    with monkeypatch.context() as patch:
        patch.setattr("footy.cycle.refresh.score", fail)
        for _ in range(2):
            assert cycle.cycle(return_state=True).is_failed()
    assert len(tries) == 4
    assert cycled.store.published_revision() != before
    assert cycle_state().failures == 2 and "out of chalk" in cycle_state().error
    assert cycle_state(started=dt.datetime.now(dt.UTC)).failures == 0, "a restart begins afresh"

    cycle.cycle()
    assert (cycle_state().failures, cycle_state().error, last_run().name) == (0, None, "Nothing was due")


def test_a_model_is_tried_twice_and_fails_the_run_only_if_it_fails_again(api_url, in_april, monkeypatch):
    load_model, faults = fitting.load_model, {"shrinkage": 1, "bradley-terry": 2}

    def faulty(name, competition):
        faults[name] = faults.get(name, 0) - 1
        return load_model(name, competition) if faults[name] < 0 else 1 / 0

    monkeypatch.setattr(fitting, "load_model", faulty)
    state = cycle.cycle(["SC0"], return_state=True)
    assert state.is_failed() and state.message == "bradley-terry on Scottish Premiership: division by zero."
    assert last_run().name == "bradley-terry on Scottish Premiership failed. Forecast Scottish Premiership"
    made = rows(in_april.home, "SELECT DISTINCT competition, model FROM scores ORDER BY ALL")
    assert made == [("scottish-premiership", "odds-ratings"), ("scottish-premiership", "shrinkage")]
    assert cycle_state().failures == 0, "the status names the model, and need not blame the flow too"
    [(title,)] = rows(in_april.home, HEARTS_TITLE)
    assert f"| Hearts | {title:.1%} |" in artifact("chances-scottish-premiership")


@pytest.mark.parametrize(("errors", "asked", "failures"), [(3, 4, 0), (99, 6, 1)])
def test_a_source_is_asked_again_after_a_server_error(
    api_url, workspace, monkeypatch, errors, asked, failures
):
    """The client itself asks three times."""
    monkeypatch.setattr(tasks, "SOURCE_RETRY_SECONDS", 0)
    monkeypatch.setattr("footy.sources.http.BACKOFF_SECONDS", 0)
    monkeypatch.setenv("FOOTY_SOURCES__OPENFOOTBALL__ENABLED", "true")
    with FileServer(fallback=lambda request: request.reply(503 if len(site.seen) <= errors else 404)) as site:
        monkeypatch.setenv("FOOTY_SOURCES__OPENFOOTBALL__BASE_URL", site.url)
        state = cycle.collect(["openfootball"], ["E0"], return_state=True)
    assert (state.is_failed(), len(site.seen)) == (bool(failures), asked)
    assert rows(workspace.home, "SELECT failures FROM internal.sources") == [(failures,)]


def test_each_step_publishes_when_it_is_run_alone(api_url, in_april, monkeypatch):
    monkeypatch.setenv("FOOTY_SOURCES__OPENFOOTBALL__ENABLED", "true")
    with FileServer(fallback=403) as source:
        monkeypatch.setenv("FOOTY_SOURCES__OPENFOOTBALL__BASE_URL", source.url)
        assert cycle.collect(return_state=True).is_failed()
    assert len(source.paths) == len(set(source.paths)), "a refusal is not worth a retry"
    assert rows(in_april.home, "SELECT source, succeeded FROM source_runs") == [("openfootball", False)]
    cycle.forecast(["SC1"])
    assert rows(in_april.home, FORECASTS) and not rows(in_april.home, SCORES)
    cycle.score()
    assert rows(in_april.home, SCORES)


def test_a_backtest_leaves_the_commands_figures(api_url, in_april, footy):
    cycle.backtest(["SC0"], "2024-25", "2024-25", ["shrinkage"])
    printed = footy("backtest", "SC0", "--from", "2024-25", "--to", "2024-25", "--format", "csv").rows
    row = next(row for row in printed if row["forecaster"] == "shrinkage")
    assert f"| shrinkage | {row['n']} | {float(row['log_loss']):.4f} |" in artifact("backtest")
    assert last_run().name == "Backtest of SC0"


def test_outside_text_in_an_artifact_stays_text():
    name = "<img src=x> [Hearts](http://a.example) | *B* `c`\n# d"
    html = MarkdownIt("commonmark").enable("table").render(f"| team |\n|---|\n| {artifacts.as_text(name)} |")
    assert f"<td>{escape(' '.join(name.split()))}</td>" in html
