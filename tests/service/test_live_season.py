"""One `footy serve` lives through two real weeks. The tests share it, and run in order.

Only the clock is moved, so every cycle is one that the service chose to start. On the first weekend, results
come from Wikipedia alone. On the second, Wikipedia is down and football-data is days late.
"""

import signal
import sqlite3
import stat
import time
from contextlib import closing

import pytest
import requests
from playwright.sync_api import expect

from footy.core.clock import current_time
from footy.core.records import SECOND_LOOK
from footy.service.folder import ServiceFolder, replace_text
from footy.service.state import service_state
from footy.store import Store
from footy.store.record import following
from tests.support.browser import browser  # noqa: F401
from tests.support.service import PATIENCE_SECONDS, Service, alive, listeners, rows, wait_for
from tests.support.sources.replies import utc
from tests.support.sources.server import FileServer, Receiver
from tests.support.sources.weekend import BEGINS, MINUTE, Weekend

KEY = "0dd5a91c0ffee0dd5a91c0ffee0dd5a9"
LASTING_CHILDREN = ("dashboard", "flows.server", "flows.runner")
MODELS = ("odds-ratings", "shrinkage", "bradley-terry")
ENDED = ("COMPLETED", "FAILED", "CRASHED")
HALF_TIME, VANDALISED, MONDAY_NIGHT = "25T14:50", "25T16:15", "27T21:15"
DIGEST = "{} 2025-26 after the round"
THIS_WEEKEND = "date BETWEEN '2026-04-24' AND '2026-04-27'"
IN_THE_TABLES = "SELECT competition, sum(played) // 2 FROM standings WHERE season = '2025-26' GROUP BY ALL"
IN_THE_CHANCES = """
    SELECT competition, max(played) FROM internal.forecasts
    WHERE season = '2025-26' AND kind = 'live' AND model = 'odds-ratings' GROUP BY ALL
"""
LIVE_SCORES = """
    SELECT date < '2026-05-01', model, count(log_loss), count(market_log_loss) FROM scores
    WHERE competition = 'scottish-premiership' AND kind = 'live' GROUP BY ALL
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("live")


@pytest.fixture(scope="module")
def sources():
    no_prices = ("/events/keyset", "/v4/sports/soccer_epl/odds/", "/v4/sports/soccer_spl/odds/")
    with FileServer(routes=dict.fromkeys(no_prices, b"[]")) as server:
        yield server


@pytest.fixture(scope="module")
def weekend(shared, folder, sources):
    return Weekend(shared, sources, lambda: current_time(str(folder / "now")))


@pytest.fixture(scope="module")
def receiver():
    with Receiver() as server:
        yield server


@pytest.fixture(scope="module")
def variables(receiver):
    secrets = {"FOOTY_SOURCES__THE_ODDS_API__API_KEY": KEY, "FOOTY_NOTIFY": receiver.address}
    return {"FOOTY_NOW": "now", "FOOTY_NOTIFY_DIGEST": "true", **secrets}


@pytest.fixture(scope="module")
def service(folder, sources, weekend, variables):
    (folder / "now").write_text(BEGINS.isoformat())
    with Store(folder / "home").writing() as connection:  # one season makes a short first cycle
        for competition in following.DEFAULTS:
            following.follow(connection, competition, "2025-26")
    # What a kill during Prefect's first migration leaves: tables, and no record of having made them.
    (prefect := ServiceFolder(folder / "home").prefect).mkdir(parents=True)
    (prefect / "migrating").touch()
    with closing(sqlite3.connect(prefect / "prefect.db")) as database:
        database.execute("CREATE TABLE flow (id)")
    with Service(folder, sources, **variables) as running:
        running.wait_for_runner()
        running.catch_up(BEGINS)
        yield running


@pytest.fixture
def move_to(folder, sources, service):
    def move(now, snapshot=None):
        if snapshot:
            sources.folders[0] = sources.folders[0].with_name(snapshot)
        replace_text(folder / "now", now.isoformat())
        return service.catch_up(now)

    return move


def test_everything_listens_on_loopback_only(service):
    service.wait_for_dashboard()
    listening = {address for module in LASTING_CHILDREN for address in listeners(service.child(module))}
    assert {address.ip for address in listening} == {"127.0.0.1"}
    assert {service.port, int(service.prefect_url.rpartition(":")[2])} <= {a.port for a in listening}


def test_prefect_needs_a_password_that_only_the_user_can_read(service):
    url = f"{service.prefect_url}/api/deployments/filter"
    assert requests.post(url, json={}).status_code == 401
    assert requests.post(url, json={}, auth=("footy", "guess")).status_code == 401
    assert len(service.api("deployments/filter")) == 5
    assert stat.S_IMODE(service.files.password.stat().st_mode) == 0o600
    assert service.files.password.read_text() not in service.output


def test_prefect_answers_no_other_page(service):
    def preflight(origin):
        headers = {"Origin": origin, "Access-Control-Request-Method": "POST"}
        return requests.options(f"{service.prefect_url}/api/deployments/filter", headers=headers)

    assert preflight(service.prefect_url).headers["Access-Control-Allow-Origin"] == service.prefect_url
    assert "Access-Control-Allow-Origin" not in preflight("https://elsewhere.example").headers
    assert requests.get(f"{service.prefect_url}/api/health").ok
    assert not requests.get(f"{service.prefect_url}/api/health", headers={"Host": "elsewhere.example"}).ok


def test_a_second_service_on_the_same_home_is_refused(service, folder, sources):
    password = service.files.password.read_text()
    with Service(folder, sources) as second:
        assert second.process.wait() == 1
    assert "already running" in second.output
    assert service.files.password.read_text() == password


def check_results(home, weekend, now, before):
    query = f"SELECT home, away, (home_goals, away_goals) FROM matches WHERE provisional AND {THIS_WEEKEND}"
    counted = set(rows(home, query))
    due = {match[1:4] for match in weekend.edits if weekend.may_count_from(match) <= now - 20 * MINUTE}
    assert due <= counted <= {match[1:4] for match in weekend.edits if weekend.may_count_from(match) <= now}
    tables = dict(rows(home, IN_THE_TABLES))
    assert sum(tables.values()) == before + len(counted) and dict(rows(home, IN_THE_CHANCES)) == tables
    scored = set(rows(home, f"SELECT home, away FROM scores WHERE kind = 'live' AND {THIS_WEEKEND}"))
    assert scored == {result[:2] for result in counted}


def test_saturdays_results_are_in_the_tables_the_chances_and_the_scores_that_night(service, weekend, move_to):
    """The clock skips some of the reads that the service plans. `test_month` checks the gaps between all."""
    assert 'contact = "you@example.org"' in service.output
    before = sum(dict(rows(service.home, IN_THE_TABLES)).values())
    for moment in (HALF_TIME, VANDALISED, MONDAY_NIGHT):
        first_look = move_to(utc(f"2026-04-{moment}"))
        assert first_look.due <= first_look.planned_at + SECOND_LOOK
        second_look = move_to(now := first_look.planned_at + SECOND_LOOK)
        assert second_look.due <= now + 20 * MINUTE or moment in (HALF_TIME, MONDAY_NIGHT), (
            "results are still awaited"
        )
        check_results(service.home, weekend, now, before)
        doubts = rows(service.home, "SELECT reason FROM set_aside WHERE source = 'wikipedia-grid'")
        assert len(doubts) == (3 if moment == VANDALISED else 0)
    [(awaited,)] = rows(service.home, "SELECT finding FROM audit WHERE kind <> 'provisional'")
    assert f"awaiting 1 result: {weekend.postponed.home} v" in awaited


def test_a_league_gets_one_digest_once_its_round_is_over(service, weekend, receiver):
    """England's Monday match has yet to be entered, and the Championship still awaits the postponed one."""
    assert receiver.titles == [DIGEST.format("Scottish Premiership")]
    digest = receiver.messages[0]["message"]
    lines = ["{} {}-{} {}".format(match.home, *match.goals, match.away) for match in weekend.edits]
    assert len(set(digest.splitlines()) & set(lines)) == 6 and "Title: Hearts" in digest


def test_with_nothing_due_no_run_starts(service, folder):
    runs = service.cycles(*ENDED, "PENDING", "RUNNING")
    replace_text(folder / "now", "2026-04-27T21:21Z")
    time.sleep(2.5)
    assert service.cycles(*ENDED, "PENDING", "RUNNING") == runs


def test_late_results_are_awaited_on_the_open_page_and_a_failing_source_is_told_once(
    service,
    sources,
    receiver,
    move_to,
    browser,  # noqa: F811
):
    page = browser.new_page()
    page.goto(f"{service.url}/competition/scottish-premiership")
    page.evaluate("window.notReloaded = true")
    hearts = page.locator("table.standings tbody tr", has_text="Hearts").locator("td.played, td.points")
    articles = {path: answer for path, answer in sources.routes.items() if path.startswith("/wiki/")}
    sources.routes |= dict.fromkeys(articles, 503)
    receiver.messages.clear()

    move_to(utc("2026-05-01T18:00"), snapshot="2026-05-01")
    assert receiver.titles == [DIGEST.format(name) for name in ("Scottish Championship", "Premier League")]
    move_to(utc("2026-05-05T18:00"))
    expect(page.get_by_text("is awaiting 6 results")).to_be_visible(timeout=1000 * PATIENCE_SECONDS)
    expect(hearts).to_have_text(["34", "73"])
    [alert] = receiver.messages[2:]
    assert (alert["title"], alert["type"]) == ("footy needs attention", "failure")
    assert alert["message"].startswith("Wikipedia keeps failing") and "HTTP 503" in alert["message"]

    killed = [service.child(module) for module in LASTING_CHILDREN]
    for process in killed:
        process.kill()
    service.wait_to_say("(?s)(Restarting.*){3}")
    sources.routes |= articles
    move_to(utc("2026-05-08T18:00"), snapshot="2026-05-08")

    expect(hearts).to_have_text(["35", "76"], timeout=1000 * PATIENCE_SECONDS)
    expect(page.get_by_text("is awaiting")).to_have_count(0)
    assert page.evaluate("window.notReloaded")
    assert set(rows(service.home, LIVE_SCORES)) == {
        (first, m, 6, 6) for first in (True, False) for m in MODELS
    }
    alerts = [title for title in receiver.titles if title.startswith("footy")]
    assert alerts == ["footy needs attention", "footy has recovered"]


def test_the_history_says_what_each_run_did_and_shows_the_failing_source_in_red(service):
    runs = [run for run in service.cycles(*ENDED) if not run["auto_scheduled"]]
    assert [run["state_type"] for run in runs] == ["COMPLETED"] * 6 + ["FAILED"] * 2 + ["COMPLETED"]
    results, failed = runs[5], runs[6]
    assert results["name"].startswith("New data from Wikipedia. Forecast Premier League, Scottish")
    assert failed["name"].startswith("Wikipedia failed. New data from football-data.co.uk")
    assert "HTTP 503" in failed["state"]["message"]
    tasks = service.tasks(failed)
    assert [name for name, state in tasks.items() if state != "COMPLETED"] == ["collect wikipedia"]
    assert {"collect football_data", *(f"forecast premier-league 2025-26, {m}" for m in MODELS)} < set(tasks)
    left = service.api("artifacts/filter", flow_runs={"id": {"any_": [results["id"]]}})
    assert {"chances-scottish-premiership", "moves-scottish-premiership", "scoreboard"} < {
        one["key"] for one in left
    }
    state = service_state(service.home)
    assert state.running and not state.problems


def test_each_file_was_downloaded_once_a_window(service, sources):
    assert sources.paths.count("/mmz4281/2526/SC0.csv") == 4


def test_kill_9_leaves_no_orphan_and_the_next_start_recovers(service, folder, sources, variables):
    assert not {KEY, variables["FOOTY_NOTIFY"]} & set(service.child("flows.server").environ().values())
    with Store(service.home).cycle_lock():
        (service.home / "footy.toml").write_text('contact = "owner@example.org"')
        [run] = service.wait_for(lambda: service.cycles("RUNNING"), "the edit to start a run")
        processes = service.descendants()
        service.process.kill()
        wait_for(lambda: not alive(processes), "the orphans to end")
    assert len(processes) >= 4

    with Service(folder, sources, port=service.port, **variables) as second:
        second.wait_for_runner()
        assert run["id"] in [each["id"] for each in second.cycles("CRASHED")]
        processes = second.descendants()
        second.process.send_signal(signal.SIGTERM)
        assert second.process.wait() == 0
    assert alive(processes) == []
    assert not service_state(service.home).running


def test_no_secret_is_in_any_file(service, sources):
    assert any(request.query.get("apiKey") == KEY for request in sources.seen)
    for path in (path for path in service.home.parent.rglob("*") if path.is_file()):
        assert KEY.encode() not in path.read_bytes() and Receiver.TOKEN.encode() not in path.read_bytes(), (
            path
        )
