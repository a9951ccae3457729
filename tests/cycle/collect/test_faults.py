import subprocess
import sys

import pytest

from footy import __version__
from footy.cycle.collect import collect, run
from footy.cycle.collect.inbox import faulty_reply
from footy.errors import InputError
from footy.store.record import ledger
from footy.store.record.following import DEFAULTS
from footy.store.workspace import Workspace
from tests.support.sources import faults
from tests.support.sources.replies import utc

SC0 = "/mmz4281/2526/SC0.csv"
SCOTTISH = "FROM matches WHERE competition = 'scottish-premiership' ORDER BY ALL"
SIGN_IN = b"<!-- hotspot -->\n<html><body><form>Sign in to the wifi</form></body></html>"
FAULTS = {
    "fell silent": faults.silence,
    "took more than": faults.trickle,
    "too many times": faults.redirect(SC0),
    "not scottish-premiership": faults.redirect("/mmz4281/2526/E0.csv"),
    "HTTP 403": 403,
    "HTTP 404": 404,
    "HTTP 500": 500,
    "web page": b"<!DOCTYPE html><html><body>Down for maintenance</body></html>",
    "larger than": faults.endless,
    "empty": b"",
    "cut off or garbled": faults.cut_off,
    "cut off in its last line": b"Div,Date,HomeTeam,AwayTeam,FTHG,FTAG,FTR\nSC0,02/08/2025,Kilmarnock,Livi",
    "1 of its 198": b"Div,Date,HomeTeam,AwayTeam,FTHG,FTAG\nSC0,02/08/2025,Kilmarnock,Livingston,2,2\n",
    "no columns of goals": b"Div,Date,HomeTeam,AwayTeam,GH,GA\nSC0,02/08/2025,Kilmarnock,Livingston,2,2\n",
    "no matches": b"Div,Date,HomeTeam,AwayTeam,FTHG,FTAG,FTR\n",
    "not a football-data file": b"league,day,host,guest,score\nSC0,2025-08-02,Kilmarnock,Livingston,2:2\n",
}


@pytest.mark.parametrize("words", FAULTS)
def test_a_failing_file_deletes_nothing_holds_up_nothing_and_shows(shared, bench, words):
    bench.follow_only("scottish-premiership", "scottish-championship", since="2025-26")
    bench.collect()
    bench.server.routes["/fixtures.csv"] = bench.server.find("/fixtures.csv")
    before = bench.query(SCOTTISH)
    bench.server.folders[0] = shared / "football-data/snapshots/2026-05-01"
    bench.server.routes[SC0] = FAULTS[words]
    bench.wait(days=7)
    collected = bench.collect()
    assert collected.error.startswith("mmz4281/2526/SC0.csv") and words in collected.error
    assert collected.changed and "/mmz4281/2526/SC1.csv" in bench.server.paths
    assert bench.query(SCOTTISH) == before
    assert bench.query("SELECT error FROM source_runs LIMIT 1") == [(collected.error,)]
    assert (bench.status().error, bench.status().failures) == (collected.error, 1)
    kept = faulty_reply(Workspace().home, "football_data")
    assert str(kept) in bench.status().advice
    assert kept.read_bytes() == FAULTS[words] or not (FAULTS[words] and isinstance(FAULTS[words], bytes))
    assert bench.collect().requests == 0
    was_no_download = words in ("fell silent", "took more than", "HTTP 500", "web page", "empty")
    assert bench.collect(manual=True).requests == was_no_download
    assert ("`footy refresh`" if was_no_download else "two downloads a week") in bench.status().advice


def test_a_429_stops_the_run_for_as_long_as_asked_even_by_hand(bench):
    bench.server.routes["/fixtures.csv"] = lambda handler: handler.reply(429, headers={"Retry-After": 7200})
    assert bench.collect().requests == 1
    bench.wait(minutes=119)
    assert bench.collect(manual=True).requests == 0
    assert bench.status().next_due == utc("2026-04-24T20:00")


@pytest.mark.parametrize("status", [403, 500])
def test_a_server_that_fails_on_everything_is_soon_left_alone(bench, status):
    bench.server.folders, bench.server.fallback = [], status
    assert bench.collect().requests == 3
    assert bench.collect().requests == 0


@pytest.mark.parametrize(("answer", "tries"), [(503, 3), (SIGN_IN, 3), (403, 1), (b"junk", 1)])
def test_only_a_server_error_earns_a_file_more_tries_in_its_window(bench, answer, tries):
    bench.follow_only("scottish-premiership", since="2025-26")
    bench.server.routes[SC0] = answer
    runs = []
    for _ in range(8):
        runs.append(bench.collect())
        bench.wait(hours=4)
    assert sum(bool(each.requests) for each in runs) == tries
    assert bench.status().stale


@pytest.mark.parametrize(
    ("error", "shown"), [(InputError("It is cut off."), "It is cut off."), (KeyError(3), "not stored: 3")]
)
def test_a_file_that_the_store_refuses_holds_up_no_other(bench, monkeypatch, caplog, error, shown):
    def choosy(connection, batches, *rest, merge=run.merge):
        if any(batch.origin.endswith(SC0) for batch in batches):
            raise error
        return merge(connection, batches, *rest)

    monkeypatch.setattr(run, "merge", choosy)
    bench.follow_only("scottish-premiership", since="2024-25")
    collected = bench.collect()
    assert collected.changed and collected.error == bench.status().error == f"{SC0[1:]}: {shown}"
    assert ("Traceback" in caplog.text) == (not isinstance(error, InputError)), "only a bug is logged"
    assert bench.query("SELECT DISTINCT season FROM matches WHERE status = 'finished'") == [("2024-25",)]


def test_data_goes_stale_when_nothing_collects_it(bench):
    bench.follow_only("scottish-premiership", since="2025-26")
    assert (bench.status().state, bench.status("odds_tables").state) == ("waiting", "not needed")
    bench.collect()
    assert (bench.status().state, bench.status().next_due) == ("ok", utc("2026-04-28T16:00"))
    bench.wait(days=6)
    assert bench.status().state == "stale"


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (SIGN_IN, "sign-in page"),
        (faults.redirect("http://127.0.0.1:1/login"), "sign-in page"),
        (503, "HTTP 503"),
    ],
    ids=["page", "redirect", "503"],
)
def test_a_first_start_says_what_is_wrong_and_its_advice_works(bench, footy, monkeypatch, answer, cause):
    monkeypatch.setenv("FOOTY_RUNS", "500")
    bench.follow_only(*DEFAULTS, since="2025-26")
    files, bench.server.folders, bench.server.fallback = bench.server.folders, [], answer
    first = footy("refresh")
    assert first.code == 1 and 'contact = "you@example.org"' in first.err
    for said in (first.err, footy("status").err):
        [line, *_] = [line for line in said.splitlines() if line.startswith("football")]
        assert (
            cause in line and "from Fri 24 Apr 18:05 UTC" in line and "`footy refresh` asks at once" in line
        )
        assert all(Workspace().catalogue.get(slug).name in line for slug in DEFAULTS)
        assert "network down" not in said

    bench.server.folders, bench.server.fallback = files, 404
    second = footy("refresh")
    assert second.code == 0 and "you@example.org" not in second.err
    assert bench.query("SELECT count(DISTINCT competition) FROM standings") == [(3,)]
    assert bench.status().state == "ok"


def test_a_source_that_has_only_answered_404_is_not_ok(bench):
    assert bench.collect("openfootball").error is None
    status = bench.status("openfootball")
    assert (status.state, status.last_success) == ("nothing found", None)
    assert "2025-26/en.1.json" in status.note


def test_a_refusal_suggests_a_contact_which_is_then_sent(bench, monkeypatch):
    bench.server.fallback = 403
    bench.collect("wikipedia")
    assert "`contact`" in bench.status("wikipedia").advice
    monkeypatch.setenv("FOOTY_CONTACT", "https://example.org/me")
    bench.wait(hours=2)
    bench.collect("wikipedia")
    assert bench.server.seen[0].headers["User-Agent"] == f"footy/{__version__} (+https://example.org/me)"
    assert "`contact`" not in bench.status("wikipedia").advice


def test_the_record_of_runs_is_bounded(bench, dead_url, monkeypatch):
    monkeypatch.setattr(ledger, "RUNS_KEPT", 3)
    bench.connect(dead_url)
    for _ in range(5):
        bench.collect(manual=True)
    assert bench.query("SELECT count(*) FROM source_runs") == [(3,)]
    assert bench.status().failures == 5


def test_an_unknown_source_is_named(bench):
    with pytest.raises(InputError, match="no source called 'oddschecker'"):
        collect(Workspace(), "oddschecker")


def test_the_status_needs_no_http_or_html_library():
    code = "import sys, footy.cycle.collect.status; sys.exit(bool({'requests', 'bs4'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
