"""When the service starts a cycle, and what a first cycle shows. No server takes part."""

import datetime as dt
import time

import pytest

from footy.cycle import fitting
from footy.cycle.importing import import_files
from footy.cycle.refresh import refresh
from footy.errors import StoreError
from footy.service.folder import ServiceFolder
from footy.service.progress import showing_progress
from footy.service.trigger import Trigger, next_cycle, reason_for_cycle
from footy.store.workspace import Workspace
from tests.support.homes import write_competition
from tests.support.sources.replies import utc
from tests.support.sources.server import FileServer


@pytest.fixture
def clock(cycled, tmp_path, monkeypatch):
    """Of a served home with nothing to do."""
    ServiceFolder(cycled.home).create()
    (path := tmp_path / "now").write_text("2026-04-24T17:00Z")
    monkeypatch.setenv("FOOTY_NOW", str(path))
    refresh(Workspace())
    assert reason_for_cycle(cycled.home) is None
    return path


def result_file(tmp_path):
    (path := tmp_path / "result.csv").write_text("date,home,away,score\n2026-04-24,Aberdeen,Kilmarnock,1-0\n")
    return path


def test_each_input_starts_a_cycle(cycled, clock, footy, tmp_path, monkeypatch):
    home = cycled.home
    changes = {
        "store": lambda: footy("unfollow", "SC1"),
        "setting": lambda: (home / "footy.toml").write_text('contact = "me@example.org"'),
        "competition": lambda: write_competition(home, "la-liga", 'name = "Spain"'),
        "changed": lambda: monkeypatch.setenv("FOOTY_MODEL_SECONDS", "5"),
        "set back": lambda: clock.write_text("2026-04-24T16:00Z"),
        "new day": lambda: clock.write_text("2026-04-24T23:00Z"),  # midnight in Scotland
    }
    for named, change in changes.items():
        change()
        assert named in reason_for_cycle(home)
        refresh(Workspace())
        assert reason_for_cycle(home) is None


def test_an_import_during_a_cycle_is_not_missed(cycled, clock, tmp_path):
    def import_while_scoring(step):
        if step == "Scoring":
            import_files(Workspace(), [result_file(tmp_path)], "SC0")

    refresh(Workspace(), announce=import_while_scoring)
    assert reason_for_cycle(cycled.home) == "A forecast is due"


def test_prices_are_due_ten_minutes_before_kickoff(cycled, clock, monkeypatch):
    with FileServer(fallback=b"[]") as site:
        for name, value in {"ENABLED": "true", "API_KEY": "key", "BASE_URL": site.url}.items():
            monkeypatch.setenv(f"FOOTY_SOURCES__THE_ODDS_API__{name}", value)
        clock.write_text("2026-04-25T09:00Z")
        refresh(Workspace())
    clock.write_text("2026-04-25T13:49:59Z")
    assert reason_for_cycle(cycled.home) is None
    clock.write_text("2026-04-25T13:50Z")
    assert reason_for_cycle(cycled.home) == "The Odds API is due"


def test_a_failing_model_is_tried_three_times_and_then_hourly(cycled, clock, tmp_path, monkeypatch):
    import_files(Workspace(), [result_file(tmp_path)], "SC0")
    monkeypatch.setattr(fitting, "load_model", lambda *arguments: 1 / 0)
    waits = []
    for _ in range(3):
        refresh(Workspace())
        waits.append(next_cycle(cycled.home).due - utc("2026-04-24T17:00"))
    assert waits == [dt.timedelta(hours=hours) for hours in (0, 0, 1)]


def test_cycles_that_fail_come_ever_further_apart_but_at_least_each_minute(cycled, clock, monkeypatch):
    def fail(workspace):
        raise StoreError("the disk is full")

    monkeypatch.setattr("footy.cycle.refresh.score", fail)
    with pytest.raises(StoreError):
        refresh(Workspace())
    trigger, started = Trigger(cycled.home), []
    with showing_progress(cycled.home):
        assert trigger.reason() is None, "a cycle is running"
    for second in range(200):
        monkeypatch.setattr(time, "monotonic", lambda second=second: second)
        if trigger.reason():
            with trigger.running():
                started.append(second)
    assert started == [0, 5, 15, 35, 75, 135, 195]
