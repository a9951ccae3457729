import pytest

from footy.cycle.collect import due_sources, run
from footy.sources.football_data import next_window
from footy.store.workspace import Workspace
from tests.support.sources import faults
from tests.support.sources.replies import utc

SC0, FIXTURES = "/mmz4281/2526/SC0.csv", "/fixtures.csv"
COUNT = "SELECT count(*) FROM matches"


@pytest.mark.parametrize(
    ("after", "window"),
    [
        ("2026-04-24T15:59", "2026-04-24T16:00"),
        ("2026-04-24T16:00", "2026-04-28T16:00"),
        ("2026-01-06T17:00", "2026-01-09T17:00"),
        ("2026-03-27T17:30", "2026-03-31T16:00"),
    ],
)
def test_windows_open_on_tuesday_and_friday_at_17_uk_time(after, window):
    assert next_window(utc(after)) == utc(window)


def test_a_new_home_gets_nine_seasons_of_three_leagues_and_then_only_the_open_one(bench):
    first = bench.collect()
    assert (first.requests, first.changed, first.error) == (28, True, None)
    assert bench.query("SELECT count(DISTINCT competition), min(season) FROM matches") == [(3, "2017-18")]
    bench.set_clock("2026-04-28T15:59Z")
    assert bench.collect(manual=True).requests == 0
    bench.set_clock("2026-04-28T16:00Z")
    assert not bench.collect().changed
    assert sorted(bench.server.paths) == [FIXTURES, "/mmz4281/2526/E0.csv", SC0, "/mmz4281/2526/SC1.csv"]
    assert all("If-None-Match" in seen.headers for seen in bench.server.seen if seen.path != FIXTURES)


def test_nothing_is_written_when_nothing_is_due(bench):
    bench.follow_only("scottish-premiership", since="2025-26")
    bench.collect()
    store = Workspace().store
    store.publish()
    assert "football_data" not in due_sources(Workspace())
    assert bench.collect().requests == 0
    assert not store.publish()
    assert bench.query("SELECT count(*) FROM source_runs") == [(1,)]


def test_a_season_is_fetched_once_after_its_end_and_the_next_may_be_unpublished(shared, bench):
    bench.follow_only("scottish-premiership", since="2025-26")
    bench.collect()
    bench.server.folders = [shared / "football-data"]
    bench.server.routes[FIXTURES] = b"Div,Date,Time,HomeTeam,AwayTeam\n"
    bench.set_clock("2026-07-10T18:00Z")
    assert bench.collect().error is None
    assert bench.query(f"{COUNT} WHERE status = 'finished'") == [(228,)]
    bench.server.routes["/mmz4281/2627/SC0.csv"] = faults.redirect("/mmz4281/2627/E1.csv")
    bench.wait(days=7)
    assert bench.collect().error is None
    assert SC0 not in bench.server.paths
    assert bench.query(COUNT) == [(228,)]
    assert bench.query("SELECT note FROM source_runs LIMIT 1") == [("mmz4281/2627/SC0.csv is not published",)]


def test_a_league_followed_mid_window_gets_its_fixtures_without_a_second_download(bench):
    bench.follow_only("scottish-premiership", since="2025-26")
    bench.collect()
    bench.wait(hours=1)
    bench.follow_only("scottish-premiership", "bundesliga", since="2025-26")
    bench.collect()
    assert bench.server.paths == ["/mmz4281/2526/D1.csv"]
    assert bench.query(f"{COUNT} WHERE competition = 'bundesliga' AND status = 'scheduled'") == [(9,)]


def test_a_one_file_country_is_cut_to_the_followed_seasons(bench):
    slug = Workspace().catalogue.get("NOR").slug
    for since, paths in (("2025", ["/new/NOR.csv"]), ("2023", [])):
        bench.follow_only(slug, since=since)
        assert bench.collect().error is None
        assert (bench.server.paths, bench.query("SELECT min(season) FROM matches")) == (paths, [(since,)])


def test_with_no_network_it_fails_at_once_backs_off_and_keeps_the_window(bench, dead_url):
    bench.follow_only("scottish-premiership", since="2023-24")
    bench.connect(dead_url)
    failed = bench.collect()
    assert failed.requests == 1 and "could not connect" in failed.error
    assert bench.collect().requests == 0
    bench.wait(minutes=1)
    assert bench.collect().requests == 1
    status = bench.status()
    assert (status.failures, status.stale, status.next_due) == (2, True, utc("2026-04-24T18:03"))
    bench.connect()
    assert bench.collect(manual=True).requests == 4
    assert (bench.status().error, bench.status().stale) == (None, False)


def test_a_killed_run_loses_no_download_and_repeats_none(bench, monkeypatch):
    def killed(*arguments):
        raise KeyboardInterrupt

    bench.follow_only("scottish-premiership", since="2025-26")
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(run, "merge", killed)
        bench.collect()
    assert bench.query(COUNT) == [(0,)]
    assert bench.collect().changed
    assert (bench.server.paths, bench.query(f"{COUNT} WHERE status = 'finished'")) == ([], [(198,)])
    assert bench.query("SELECT error FROM source_runs") == [(None,), ("The run did not finish.",)]


def test_a_clock_that_was_once_far_ahead_blocks_nothing(bench):
    bench.follow_only("scottish-premiership", since="2025-26")
    bench.set_clock("2026-06-20T12:00Z")
    bench.collect()
    bench.set_clock("2026-04-24T18:00Z")
    assert bench.collect().requests == 2
