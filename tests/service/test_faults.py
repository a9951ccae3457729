import socket
import sqlite3
from contextlib import closing

import pytest

from footy.service.folder import ServiceFolder
from footy.store import Store
from tests.support.server import FileServer
from tests.support.service import Service, alive, wait_for


@pytest.fixture
def no_network():
    """Every source's address is a port that is held, but refuses connections."""
    server = FileServer()
    server.server_close()
    with socket.socket() as holder:
        holder.bind(server.server_address)
        yield server


def refusal(service):
    with service:
        assert service.process.wait() == 1
    assert "Traceback" not in service.output
    return service.output


def test_a_port_in_use_is_refused(tmp_path, no_network):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        message = refusal(Service(tmp_path, no_network, port=port))
    assert f"port {port}" in message and "--port" in message


@pytest.mark.parametrize(
    ("arguments", "variables", "cause"),
    [
        (["--with", "oddschecker"], {}, "no source called 'oddschecker'"),
        (["--demo", "--with", "espn"], {}, "--with cannot go with --demo"),
        ([], {"FOOTY_NOW": "missing.txt"}, "'missing.txt' is not a time"),
    ],
)
def test_bad_options_are_refused(tmp_path, no_network, arguments, variables, cause):
    assert cause in refusal(Service(tmp_path, no_network, *arguments, **variables))


def test_with_turns_a_source_on(tmp_path):
    with FileServer() as sources, Service(tmp_path, sources, "--with", "ESPN") as service:
        service.wait_to_say("The store is empty")
    assert any(path.endswith("/scoreboard") for path in sources.paths)


def test_kill_9_leaves_no_orphan_and_the_next_start_recovers(tmp_path, no_network):
    prefect = ServiceFolder(tmp_path / "home").prefect
    prefect.mkdir(parents=True)
    # What a kill during Prefect's first migration leaves: tables, and no record of having made them.
    (prefect / "migrating").touch()
    with closing(sqlite3.connect(prefect / "prefect.db")) as database:
        database.execute("CREATE TABLE flow (id)")

    with Service(tmp_path, no_network) as first:
        first.wait_to_say("The store is empty(.|\n)*footy serve --demo")
        with Store(first.home).cycle_lock():
            run = first.api(f"deployments/{first.cycle_deployment()['id']}/create_flow_run")
            first.wait_for(lambda: first.cycles("RUNNING"), "a run to be under way")
            processes = first.descendants()
            first.process.kill()
            wait_for(lambda: not alive(processes), "the orphans to end")
    assert len(processes) >= 4

    with Service(tmp_path, no_network, port=first.port) as second:
        second.wait_for_dashboard()
        crashed = second.wait_for(lambda: second.cycles("CRASHED"), "the leftover run to be marked")
        assert run["id"] in [each["id"] for each in crashed]
        second.api(f"deployments/{run['deployment_id']}/create_flow_run")
        second.wait_for(lambda: second.cycles("COMPLETED"), "a cycle")
