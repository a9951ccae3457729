"""The sources as they stood in autumn 2026, from their addresses to the forecasts."""

import json

import pytest

from footy.cycle.importing import import_files
from footy.store.workspace import Workspace
from tests.support.sources import wikipedia
from tests.support.sources.replies import utc

SCOTTISH = "scottish-premiership", "scottish-championship"
SCHEDULE = "/openfootball/europe/master/scotland/2026-27_sco1.txt"
LEAGUE_PHASE = "2026–27 UEFA Champions League league phase"


@pytest.fixture
def autumn(shared, bench, monkeypatch):
    monkeypatch.setenv("FOOTY_RUNS", "2000")
    folder = shared / "season-2026-27"
    bench.server.folders = [shared / "football-data"]
    bench.server.routes[SCHEDULE] = folder / "openfootball/2026-27_sco1.txt"
    for code in ("SC0", "SC1"):
        bench.server.routes[f"/mmz4281/2627/{code}.csv"] = folder / f"football-data/2627_{code}.csv"
    return folder


@pytest.mark.parametrize(
    ("slug", "day", "teams", "played"), [(SCOTTISH[0], "09-22", 12, 42), (SCOTTISH[1], "10-27", 10, 58)]
)
def test_the_scottish_leagues_are_forecast(autumn, bench, footy, slug, day, teams, played):
    bench.follow_only(slug, since="2025-26")
    bench.set_clock(f"2026-{day}T18:00Z")
    assert f"{slug} 2026-27, odds-ratings: forecast" in footy("refresh").err
    rows = footy("forecast", slug, "--format", "csv").rows
    assert len(rows) == teams and sum(float(row["p_champion"]) for row in rows) == pytest.approx(1)
    assert sum(int(row["played"]) for row in footy("table", slug, "--format", "csv").rows) == 2 * played
    assert bench.query("FROM names_to_map") == bench.query("FROM held_back") == []


def test_the_schedules_times_are_right_and_a_fresher_kick_off_wins(autumn, bench):
    bench.follow_only(SCOTTISH[0], since="2026-27")
    bench.set_clock("2026-10-01T12:00Z")
    assert bench.collect("openfootball").error is None
    played = "SELECT home, away, kickoff, home_goals, away_goals FROM matches WHERE date <= '2026-09-15'"
    scheduled = set(bench.query(played))
    bench.collect()
    assert set(bench.query(played)) == scheduled and len(scheduled) == 36
    coming = "SELECT home, away, kickoff FROM matches WHERE status = 'scheduled' ORDER BY kickoff, home"
    home, away, kickoff = bench.query(coming)[0]
    moved = kickoff.replace(day=kickoff.day + 1, hour=11)
    event = {"sport_key": "soccer_spl", "commence_time": f"{moved}Z", "home_team": home, "away_team": away}
    bench.server.routes["/v4/sports/soccer_spl/odds/"] = json.dumps([event | {"bookmakers": []}]).encode()
    bench.configure(the_odds_api__api_key="a-key")
    assert bench.collect("the_odds_api").error is None
    assert (home, away, moved) in bench.query(coming) and bench.query("SELECT count(*) FROM matches") == [
        (198,)
    ]


def test_the_other_schedules_load_with_every_name_known(autumn, bench):
    bench.set_clock("2026-08-01T12:00Z")
    import_files(Workspace(), sorted(autumn.glob("openfootball/*.txt")))
    import_files(Workspace(), [autumn / "premier-league-schedule/fixtures_2627.csv"], "E0", timezone="UTC")
    assert dict(bench.query("SELECT competition, count(kickoff) FROM matches GROUP BY ALL")) == {
        **{"la-liga": 380, "premier-league": 380, SCOTTISH[0]: 198},
        **dict.fromkeys(("ligue-1", "eredivisie", "primeira-liga"), 306),
    }
    assert bench.query("FROM names_to_map") == []


def test_the_champions_league_gets_its_results_before_it_has_a_knockout_article(autumn, bench, footy):
    saved = wikipedia.wikitext_of(autumn / "wikipedia/2026-27_champions_league_league_phase_boxes.json")
    page = wikipedia.page(LEAGUE_PHASE, "<p>Times are CET/CEST.</p>", wikipedia.boxes_from(saved))
    bench.server.routes[f"/wiki/{LEAGUE_PHASE.replace(' ', '_')}"] = page
    bench.follow_only("champions-league")
    bench.set_clock("2026-11-05T06:00Z")
    collected = bench.collect("wikipedia", competitions=["champions-league"])
    assert (collected.requests, collected.error, bench.query("FROM names_to_map")) == (2, None, [])
    Workspace().store.publish()
    assert [row["played"] for row in footy("table", "champions-league", "--format", "csv").rows] == ["4"] * 36


def test_an_unchanged_page_confirms_a_score_and_a_redesigned_one_changes_nothing(autumn, bench):
    path, teams = "/wiki/2026–27_Scottish_Premiership", ("Celtic", "Dundee", "Falkirk", "Kilmarnock")
    page = wikipedia.league("2026–27 Scottish Premiership", teams, [("Celtic", "Dundee", (1, 0))])
    bench.follow_only(SCOTTISH[0])
    bench.set_clock("2026-08-03T20:30Z")
    bench.server.routes[path] = page
    for due in ("20:35", "22:25", "22:30"):  # it has no fixture, so it must stand for a match's length
        bench.collect("wikipedia")
        assert (bench.status("wikipedia").next_due, bench.query("FROM matches")) == (
            utc(f"2026-08-03T{due}"),
            [],
        )
        bench.set_clock(utc(f"2026-08-03T{due}"))
    assert bench.collect("wikipedia").changed and "If-None-Match" in bench.server.seen[0].headers
    before = bench.query("FROM matches")
    bench.server.routes[path] = page.replace(b"Home \\ Away", b"Results")
    bench.set_clock(bench.status("wikipedia").next_due)
    assert "no grid" in bench.collect("wikipedia").error and bench.status("wikipedia").state == "failing"
    assert bench.query("FROM matches") == before and len(before) == 1
