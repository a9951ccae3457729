"""Pages when results are late, a date is set, or the clock has jumped."""

import datetime as dt
import re
from dataclasses import replace

import pytest

from footy.reports.season.view import select_season
from footy.reports.shared.snapshot import Snapshot
from footy.store.record.projections import Projections, add_projections
from footy.store.workspace import Workspace
from tests.dashboard import homes
from tests.dashboard.homes import query
from tests.dashboard.reading import finished, site_of, text_of

LEAGUE, FABLE = "/competition/odd-league", "/competition/fable-league"


def at(workspace, monkeypatch, now):
    monkeypatch.setenv("FOOTY_NOW", now)
    return site_of(Workspace(workspace.home))


def test_the_weekends_matches_await_their_results_on_sunday(cycled, monkeypatch):
    site, league = at(cycled, monkeypatch, "2026-04-26T20:00Z"), "/competition/scottish-premiership"
    sql = "SELECT home, match_id FROM matches WHERE competition = 'scottish-premiership'"
    weekend = dict(query(cycled, f"{sql} AND date BETWEEN '2026-04-25' AND '2026-04-26'"))
    listed = finished(site, f"{league}/matches").downloads["awaiting"]()
    assert set(listed["home"]) == set(weekend) > {"Celtic"} and set(listed["kind"]) == {"live"}
    for page in ("matches", "team?team=Celtic", f"match?match={weekend['Celtic']}"):
        assert "awaiting result" in text_of(finished(site, f"{league}/{page}").content)


@pytest.mark.parametrize(
    ("now", "choice", "listed_as"),
    [
        ("2026-01-31T14:45Z", "", "coming"),
        ("2026-01-31T15:00Z", "", "awaiting"),
        ("2026-02-09", "", "awaiting"),
        ("2026-02-09", "date=2026-01-31", "coming"),
        ("2026-02-09", "date=2026-02-01", "awaiting"),
    ],
)
def test_a_match_is_coming_until_kick_off_and_then_awaited(demo, monkeypatch, now, choice, listed_as):
    lists = finished(at(demo, monkeypatch, now), f"{FABLE}/matches?{choice}").downloads
    assert {name: len(table()) for name, table in lists.items()} == {listed_as: 9, "results": 189}


def test_a_postponed_match_is_not_said_to_await_its_result(tmp_path, monkeypatch):
    home = homes.odd(tmp_path)
    homes.report(home, "2025-11-22", "postponed")
    late = finished(at(home, monkeypatch, "2025-11-30"), f"{LEAGUE}/matches").downloads["awaiting"]()
    assert dict(zip(late["date"], late["overdue"], strict=True)) == {
        dt.date(2025, 11, 22): "postponed",
        dt.date(2025, 11, 29): "awaiting result",
    }


def test_a_date_shows_the_forecasts_on_record_then_and_replays_only_the_rest(tmp_path, monkeypatch):
    home = homes.odd(tmp_path)  # forecasts on 21 November, for the next two weeks or so
    (tmp_path / "now").write_text("2025-11-24T12:00Z")
    homes.report(home, "2025-11-22", "0-7")
    site = site_of(homes.cycle(home))

    def forecasters(day, as_of):
        [(match_id,)] = query(home, "SELECT match_id FROM matches WHERE date = ?", day)
        return finished(site, f"{LEAGUE}/match?match={match_id}&date={as_of}").downloads["forecasters"]()

    def shown(day, as_of):
        table = forecasters(day, as_of)
        return {row.forecaster: row.p_home for row in table.itertuples() if "arket" not in row.forecaster}

    def recorded(day, before):
        sql = "SELECT model, arg_max(p_home, made_at) FROM match_forecasts WHERE date = ? AND made_at < ?"
        return dict(query(home, f"{sql} GROUP BY 1", day, before))

    scored = dict(query(home, "SELECT model, p_home FROM scores WHERE date = '2025-11-22'"))
    assert shown("2025-11-22", "2025-11-23") == scored and len(scored) == 3
    assert shown("2025-11-29", "2025-11-24") == recorded("2025-11-29", "2025-11-24")
    assert shown("2025-11-29", "2025-11-25") == recorded("2025-11-29", "2025-11-25")
    assert recorded("2025-11-29", "2025-11-24") != recorded("2025-11-29", "2025-11-25")
    assert set(forecasters("2025-11-22", "2025-11-21")["kind"].dropna()) == {"replay"}
    assert set(shown("2025-11-22", "2025-11-21")) == set(scored)
    coming = finished(site, f"{LEAGUE}/matches?date=2025-11-23").downloads["coming"]()
    assert list(coming["kind"].unique()) == ["live", "replay"]


def test_a_cycle_dated_2030_counts_in_no_move_or_line(tmp_path, monkeypatch):
    def page():
        shown = finished(site_of(home), LEAGUE)
        return re.search(r"Biggest moves since .*? Table", text_of(shown.content))[0], shown.downloads

    home = homes.odd(tmp_path)
    moves, _ = page()
    with monkeypatch.context() as patch:
        patch.setenv("FOOTY_NOW", "2030-01-01")
        patch.setenv("FOOTY_RUNS", "4999")  # a reason to forecast again
        homes.cycle(Workspace(tmp_path))
    assert page()[0] == moves and page()[1]["chances-over-time"]()["as_of"].max().date() == home.now().date()

    (tmp_path / "now").write_text("2025-12-01")
    homes.report(home, "2025-11-22", "0-3")
    homes.report(home, "2025-11-29", "3-0")
    homes.cycle(home)
    assert re.match("Biggest moves since 2[12] Nov", page()[0])


def test_a_days_live_forecast_outranks_a_later_replay_of_it(tmp_path):
    home = homes.odd(tmp_path)
    live = select_season(Snapshot(home), "odd-league").with_forecast().projection
    (tmp_path / "now").write_text("2025-11-23")
    replay = select_season(Snapshot(home), "odd-league", as_of=dt.date(2025, 9, 1)).with_forecast().projection
    with home.store.writing() as connection:
        backdated, today = replace(replay, as_of=live.as_of), replace(live, as_of=dt.date(2025, 11, 23))
        made = Projections(("odd-league", "2025-26"), [backdated], today, backdated=False)
        add_projections(connection, [made], home.now())
    home.store.publish()
    line = finished(site_of(home), LEAGUE).downloads["chances-over-time"]()
    that_day = line[(line["as_of"].dt.date == live.as_of) & (line["outcome"] == "champion")]
    assert set(that_day["kind"]) == {"live"}
    assert list(that_day["probability"]) == list(live.simulation.chances["champion"])
