import json
import logging
from urllib.parse import unquote, urlsplit

import pytest

from footy.store.workspace import Workspace
from tests.support.sources import faults

KEY = "0123456789abcdef0123456789abcdef"
EPL_ODDS = "/v4/sports/soccer_epl/odds/"
WORLD_CUP_SCOREBOARD = "/apis/site/v2/sports/soccer/fifa.world/scoreboard"


def test_the_2022_world_cup_loads_from_public_files_once(shared, bench):
    files = {"match": "pre_group_odds", "winner": "pre_winner_odds", "reach-final": "pre_reach_final_odds"}
    for table in Workspace().catalogue.get("world-cup").edition("2022").sources.odds_tables:
        saved = shared / f"tournaments/wc2022/{files[table.market]}.csv"
        bench.server.routes[unquote(urlsplit(table.url).path)] = saved
    bench.server.routes["/wiki/2022_FIFA_World_Cup"] = shared / "sources/wikipedia/2022_world_cup.html"
    bench.follow_only("world-cup")
    bench.set_clock("2022-11-18T12:00Z")
    assert bench.collect("odds_tables").requests == 0  # their prices were not yet taken
    bench.set_clock("2023-02-01T12:00Z")
    assert [bench.collect(source).error for source in ("wikipedia", "odds_tables")] == [None, None]
    assert bench.query("SELECT count(*), count(home_goals) FROM matches") == [(64, 64)]
    assert bench.query("SELECT count(DISTINCT match_id) FROM odds") == [(48,)]
    assert bench.query("SELECT count(*) FROM outright_odds") == [(64,)]
    bench.wait(days=200)
    assert [bench.collect(source).requests for source in ("wikipedia", "odds_tables")] == [0, 0]


def test_a_live_wikipedia_score_becomes_final_though_the_page_is_unchanged(shared, bench):
    bench.server.fallback = shared / "sources/wikipedia/2022_world_cup_knockout_stage.html"
    bench.follow_only("world-cup", since="2022")
    for now, status in (("2022-12-18T18:00Z", "live"), ("2022-12-18T19:05Z", "finished")):
        bench.set_clock(now)
        bench.collect("wikipedia")
        assert bench.query("SELECT status FROM matches WHERE stage = 'final'") == [(status,)]


def test_espn_is_off_until_turned_on_and_says_why(bench):
    assert bench.collect("espn").requests == 0
    assert not bench.status("espn").enabled and "terms" in bench.status("espn").why_off


def test_espn_is_polled_every_few_minutes_only_around_matches(shared, bench):
    bench.configure(espn__enabled=True)
    bench.follow_only("world-cup")
    bench.server.routes[WORLD_CUP_SCOREBOARD] = shared / "sources/espn/fifa.world_all_2026-07-18.json"
    asked = {}
    for time in ("10:00", "18:45", "18:55", "18:57", "18:58", "23:30"):
        bench.set_clock(f"2026-07-19T{time}Z")
        assert bench.collect("espn").error is None
        asked[time] = [seen.query["dates"] for seen in bench.server.seen]
    polled = {time: dates for time, dates in asked.items() if dates}
    assert polled == {"10:00": ["202606", "202607"], "18:55": ["20260719"], "18:58": ["20260719"]}


def test_polymarket_is_read_to_its_last_page(shared, bench):
    markets = json.loads((shared / "sources/polymarket/markets_mixed_2026-02.json").read_bytes())
    legs = [leg for leg in markets if "mex-que-leo" in leg["slug"]]
    pages = {
        None: {"events": [], "next_cursor": "two"},
        "two": {"events": [legs[0]["events"][0] | {"markets": legs}]},
    }
    bench.server.routes["/events/keyset"] = lambda handler: handler.reply(
        200, json.dumps(pages[handler.seen.query.get("after_cursor")]).encode()
    )
    bench.follow_only("liga-mx")
    bench.set_clock("2026-02-07T13:00Z")
    assert bench.collect("polymarket").requests == 4  # two for its series, and two for its tag
    assert {seen.query["closed"] for seen in bench.server.seen} == {"false"}
    assert bench.query("SELECT bookmaker FROM odds") == [("Polymarket (prediction market)",)]


def event(slug, title, chances, **more):
    leg = {
        "conditionId": "0x1",
        "outcomes": '["Yes", "No"]',
        "closed": False,
        "updatedAt": "2026-10-20T09:00Z",
    }
    legs = [
        leg | {"groupItemTitle": team, "outcomePrices": json.dumps([p, 1 - p])} for team, p in chances.items()
    ]
    return {"id": slug, "slug": slug, "title": title, "markets": legs, **more}


def test_polymarkets_season_markets_are_found_by_tag(bench):
    """The slugs are the site's own. No reply of a league's was saved, so the prices are made up."""
    teams = ["Arsenal", "Man City", "Liverpool", "Chelsea", "Hull City", "Coventry City"]
    one, three, four = (dict.fromkeys(teams, places / 6) for places in (1, 3, 4))
    events = [
        event(
            "english-premier-league-winner", "English Premier League Winner", one, endDate="2026-05-27T00:00Z"
        ),
        event(
            "epl-2027-champion-20260701200428749", "EPL: 2027 Champion", one | {"Team C": 0.5, "Other": 0.5}
        ),
        event("premier-league-teams-relegated-2026-27", "Premier League: Teams Relegated (2026-27)", three),
        event("premier-league-top-4-finishers-2026-27", "Premier League: Top 4 Finishers (2026-27)", four),
        event("premier-league-top-5-finishers-2026-27", "Premier League: Top 5 Finishers (2026-27)", four),
        event("premier-league-last-place-finisher-2026-27", "Premier League: Last Place", one),
        event("premier-league-17th-place-relegation-survivor-2026-27", "Premier League: 17th Place", one),
        event(
            "premier-league-golden-boot-winner-2026-27", "Golden Boot Winner", {"Haaland": 0.6, "Isak": 0.4}
        ),
        event(
            "laliga-2027-champion-20260701200737375", "LALIGA: 2027 Champion", {"Betis": 0.5, "Elche": 0.5}
        ),
        event(
            "efl-championship-team-promoted-to-epl-2026-27",
            "Promoted",
            dict.fromkeys("ABCDEFGHIJKLMNOPQRSTUV", 0.5),
        ),
    ]
    bench.server.routes["/events/keyset"] = lambda handler: handler.reply(
        200, json.dumps({"events": events if "tag_id" in handler.seen.query else []}).encode()
    )
    bench.follow_only("premier-league", "english-championship")
    bench.set_clock("2026-10-20T10:00Z")
    assert bench.collect("polymarket").error is None
    assert {seen.query.get("series_id") for seen in bench.server.seen} == {"10188", "10355", None}
    stored = (
        "SELECT competition, season, market, round(sum(1 / price)) FROM (SELECT DISTINCT * EXCLUDE load_id"
    )
    assert bench.query(f"{stored} FROM internal.outrights) GROUP BY ALL ORDER BY ALL") == [
        ("premier-league", "2026-27", market, total)
        for market, total in (("relegation", 3), ("top_four", 4), ("winner", 1))
    ]
    [(reason,)] = bench.query("SELECT reason FROM set_aside")
    assert "sum to 11.0" in reason


@pytest.fixture
def keyed(bench):
    bench.configure(the_odds_api__api_key=KEY)
    bench.follow_only("premier-league")
    bench.set_clock("2024-08-10T12:00Z")
    return bench


def echo(status):
    event = {"commence_time": "2024-08-16T19:00Z", "home_team": "Fulham", "away_team": "Everton"}
    body = json.dumps([event | {"sport_key": KEY, "bookmakers": []}]).encode()
    return lambda handler: handler.reply(status, body, {"Location": f"{EPL_ODDS}?apiKey={KEY}", "ETag": KEY})


@pytest.mark.parametrize(
    "answer", [echo(200), echo(302), echo(401), echo(500), faults.cut_off, faults.hang_up]
)
def test_the_key_is_sent_and_goes_nowhere_else(keyed, caplog, answer):
    keyed.server.routes[EPL_ODDS] = answer
    with caplog.at_level(logging.DEBUG):
        collected = keyed.collect("the_odds_api")
    assert collected.error and keyed.server.seen[0].query["apiKey"] == KEY
    assert KEY not in f"{collected} {keyed.status('the_odds_api')} {caplog.text}"
    written = [path.read_bytes() for path in Workspace().home.rglob("*") if path.is_file()]
    assert written and not any(KEY.encode() in content for content in written)


def test_a_spent_quota_is_named_and_waited_out(keyed):
    keyed.server.routes[EPL_ODDS] = lambda handler: handler.reply(
        401, b'{"error_code": "OUT_OF_USAGE_CREDITS"}'
    )
    assert keyed.collect("the_odds_api").error == "soccer_epl: HTTP 401 OUT_OF_USAGE_CREDITS"
    keyed.wait(minutes=30)
    assert keyed.collect("the_odds_api").requests == 0


def test_credits_spent_elsewhere_count(keyed):
    keyed.server.routes[EPL_ODDS] = lambda handler: handler.reply(200, b"[]", {"x-requests-remaining": 0})
    keyed.collect("the_odds_api")
    keyed.set_clock("2024-08-31T23:00Z")
    assert keyed.collect("the_odds_api").requests == 0
    keyed.wait(hours=1)
    assert keyed.collect("the_odds_api").requests == 1
