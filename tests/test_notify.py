import datetime as dt
import socket
import time
from dataclasses import replace

import pytest
from pydantic import SecretStr

from footy.core.settings import load_settings
from footy.notify import messages, service
from footy.notify.owner import tell_owner
from footy.notify.service import ServiceAlerts
from footy.reports.digest import finished_round
from footy.reports.season.view import select_season
from footy.reports.shared.snapshot import Snapshot
from footy.store.workspace import Workspace
from tests.support.homes import write_competition
from tests.support.sources.server import Receiver

ATTENTION, RECOVERED = "footy needs attention", "footy has recovered"


@pytest.fixture
def receiver(monkeypatch):
    with Receiver() as server:
        monkeypatch.setenv("FOOTY_NOTIFY", server.address)
        yield server


@pytest.mark.parametrize(
    "written",
    [
        '["json://a/1,2", "ntfy://b"]',
        "json://a/1,2 ntfy://b",
        " json://a/1,2, ntfy://b\n",
        "json://a/1,2,ntfy://b",
    ],
)
def test_addresses_are_read_as_people_list_them_and_never_shown(workspace, monkeypatch, written):
    assert load_settings().notify == []
    monkeypatch.setenv("FOOTY_NOTIFY", written)
    settings = load_settings()
    assert [address.get_secret_value() for address in settings.notify] == ["json://a/1,2", "ntfy://b"]
    assert "ntfy" not in repr(settings) + settings.model_dump_json()


def test_one_message_when_a_problem_begins_and_one_when_it_ends(cycled, receiver, footy):
    for text in ("name = 'Spain'", "name = ", "name = ", "name = 'Spain'", "name = 'Spain'"):
        write_competition(cycled.home, "la-liga", text)
        assert footy("refresh").code == 0
    assert receiver.titles == [ATTENTION, RECOVERED]
    assert all("la-liga.toml" in message["message"] for message in receiver.messages)


def test_a_failed_message_is_sent_again_to_that_address_alone(cycled, receiver, monkeypatch, footy, caplog):
    write_competition(cycled.home, "la-liga", "name = ")
    with Receiver() as second:
        monkeypatch.setenv("FOOTY_NOTIFY", f"{receiver.address} {second.address} pigeon://{Receiver.TOKEN}")
        second.fallback = 500
        refreshed = footy("refresh")
        assert refreshed.code == 0 and Receiver.TOKEN not in refreshed.err + caplog.text
        assert "Address 2 of the notify setting did not take a message" in refreshed.err
        second.fallback = 200
        assert tell_owner(Workspace()) == [
            "Address 3 of the notify setting is not an address that Apprise can use."
        ]
    assert receiver.titles == second.titles == [ATTENTION]


def test_a_mistyped_address_is_reported_while_all_is_well(cycled, receiver, monkeypatch):
    monkeypatch.setenv("FOOTY_NOTIFY", f"{receiver.address} pigeon://loft")
    for _ in range(2):
        assert tell_owner(Workspace(cycled.home)) == [
            "Address 2 of the notify setting is not an address that Apprise can use."
        ]
    assert receiver.messages == []


def test_a_receiver_that_never_answers_is_given_up(cycled, monkeypatch):
    write_competition(cycled.home, "la-liga", "name = ")
    monkeypatch.setattr(messages, "_MOST_SECONDS", 0.2)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        monkeypatch.setenv("FOOTY_NOTIFY", f"json://127.0.0.1:{silent.getsockname()[1]}/?rto=600")
        [fault] = tell_owner(Workspace())
    assert "did not take" in fault


def test_the_service_tells_of_failing_cycles_even_when_the_settings_are_the_fault(
    cycled, receiver, monkeypatch
):
    said = []
    alerts = ServiceAlerts(cycled.home, said.append)
    (cycled.home / "footy.toml").write_text("runs = ")
    receiver.fallback = 500
    for error in ("one", "two"):
        alerts.update({"flow cycle": error})
    assert len(said) == 1
    receiver.fallback, later = 200, time.monotonic() + service._RETRY_SECONDS
    monkeypatch.setattr(time, "monotonic", lambda: later)
    for problems in ({"flow cycle": "three"}, {"flow cycle": "four"}, {}, {}):
        alerts.update(problems)
    assert [(one["title"], one["message"]) for one in receiver.messages] == [
        (ATTENTION, "three"),
        (RECOVERED, "Over: three"),
    ]


def test_a_real_season_makes_about_one_digest_a_round(in_april, monkeypatch):
    """Scotland's 38 rounds of 2024-25, looked at on the morning after each day of play."""
    whole = select_season(Snapshot(in_april), "SC0", "2024-25")
    told, sizes = [], []
    for day in whole.evidence.matches["date"].drop_duplicates():
        morning = day.date() + dt.timedelta(days=1)
        monkeypatch.setattr(in_april, "today", lambda competition, morning=morning: morning)
        if (
            results := finished_round(replace(whole, evidence=whole.evidence.as_of(morning)), told)
        ) is not None:
            told += results["match_id"].tolist()
            sizes.append(len(results))
    assert sum(sizes) == 228 and 36 <= len(sizes) <= 40 and sizes.count(6) >= 28, sizes


def test_a_malformed_reply_puts_no_address_in_the_log(monkeypatch, caplog):
    def answer(handler):
        handler.rfile.read(int(handler.headers["Content-Length"]))
        handler.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Length: 0\r\nNo colon here\r\n\r\n")

    with Receiver() as receiver:
        monkeypatch.setattr(receiver.RequestHandlerClass, "do_POST", answer)
        messages.send(SecretStr(receiver.address), messages.Message("Title", "Body"))
    assert Receiver.TOKEN not in caplog.text
