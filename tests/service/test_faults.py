import socket

import pytest

from tests.support.service import Service
from tests.support.sources.server import FileServer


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
