"""A month of the default schedules, against each source's limits."""

import datetime as dt
from collections import Counter, defaultdict
from dataclasses import replace
from itertools import pairwise

import pytest

from footy.core.records import SECOND_LOOK, USUAL_MATCH
from footy.cycle.collect import collect, enabled_sources
from footy.cycle.collect.context import plan_contexts
from footy.cycle.collect.status import source_statuses
from footy.sources.football_data import next_window
from footy.sources.planning import DAY, MINUTE, Awaited, earliest
from footy.sources.registry import SOURCES
from footy.store.workspace import Workspace
from tests.support.sources.replies import utc

START, END = utc("2026-04-01T00:00"), utc("2026-05-01T00:00")
EPL_ODDS = "/v4/sports/soccer_epl/odds/"


def run_month(bench):
    """When each path was asked for. The clock skips the minutes in which nothing is due."""
    workspace, asked = Workspace(), defaultdict(list)
    bench.set_clock(START)
    while True:
        with workspace.store.inspecting() as connection:
            statuses = [each for each in source_statuses(workspace, connection) if each.next_due]
        now = max(workspace.now(), min(each.next_due for each in statuses))
        if now >= END:
            return asked
        bench.set_clock(now)
        for source in (each.source for each in statuses if each.next_due <= now):
            bench.server.seen.clear()
            assert collect(workspace, source).error is None
            assert bench.server.seen
            for path in bench.server.paths:
                asked[path].append(now)


def test_a_month_of_the_default_leagues(shared, bench):
    bench.configure(the_odds_api__api_key="a-key", wikipedia__enabled=False)
    schedule = shared / "sources/openfootball/2025-26_en.1.json"
    bench.server.routes["/openfootball/football.json/master/2025-26/en.1.json"] = schedule
    bench.server.routes |= dict.fromkeys((EPL_ODDS, "/v4/sports/soccer_spl/odds/", "/events/keyset"), b"[]")
    bench.follow_only("scottish-premiership", "scottish-championship", "premier-league", since="2024-25")
    bench.server.routes["/mmz4281/2526/E0.csv"] = (
        shared / "football-data/snapshots/2026-02-13/mmz4281/2526/E0.csv"
    )
    asked = run_month(bench)
    for path in (path for path in asked if path.endswith(".csv")):
        windows = Counter(map(next_window, asked[path]))
        assert (len(windows), max(windows.values())) == (1 if "2425" in path else 9, 1), path
    assert sum(len(times) for path, times in asked.items() if path.startswith("/v4/")) <= 500
    assert all(len(times) <= 60 for path, times in asked.items() if path != "/events/keyset")
    assert not any("scoreboard" in path for path in asked)
    kickoffs = bench.query(
        "SELECT DISTINCT kickoff FROM matches WHERE competition = 'premier-league' AND status = 'scheduled' "
        "AND date BETWEEN '2026-04-01' AND '2026-04-30' AND kickoff IS NOT NULL"
    )
    assert len(kickoffs) > 8
    for (kickoff,) in kickoffs:
        ahead = [kickoff.replace(tzinfo=dt.UTC) - time for time in asked[EPL_ODDS]]
        assert any(dt.timedelta() < gap <= dt.timedelta(minutes=25) for gap in ahead), kickoff


def all_leagues():
    return [competition.slug for competition in Workspace().catalogue.all() if competition.kind == "league"]


def planned_month(source, context, kickoffs):
    """When each key is asked for, with a cycle a minute. Saturday's last match never gets a result."""
    ends, asked, now = [kickoff + USUAL_MATCH for kickoff in kickoffs], defaultdict(list), START
    slugs = {season.competition.slug for season in context.seasons}
    while now < END:
        near = [end for end in ends if -3 * DAY < end - now < 2 * DAY]
        awaited = [Awaited(end, end.hour < 18 and now > end + 30 * MINUTE) for end in near]
        coming = [kickoff for kickoff in kickoffs if -DAY < kickoff - now < 14 * DAY]
        present = replace(
            context, now=now, kickoffs=dict.fromkeys(slugs, coming), awaited=dict.fromkeys(slugs, awaited)
        )
        plan = list(source.plan(present))
        due = present.due(plan)
        for request in due:
            context.fetch_records[request.key] = replace(
                present.fetch_record(request.key).answered(now), fetched_at=now
            )
            context.source_record.spend(request.credits, now)
            asked[request.key].append(now)
        now = (
            now + MINUTE
            if due
            else max(now + MINUTE, earliest(now + DAY, *(request.due for request in plan)))
        )
    return asked


def test_a_month_of_every_league_keeps_each_sources_limits(empty_bench):
    empty_bench.configure(the_odds_api__api_key="a-key")
    empty_bench.set_clock(START)
    empty_bench.follow_only(*all_leagues(), since="2025-26")
    workspace = Workspace()
    with workspace.store.inspecting() as connection:
        contexts = plan_contexts(workspace, connection)
    saturdays = [START + day * DAY for day in range(3, 30, 7)]
    kickoffs = [day + dt.timedelta(hours=hour) for day in saturdays for hour in (14, 16.5)]
    asked = {
        name: planned_month(SOURCES[name], contexts[name], kickoffs) for name in enabled_sources(workspace)
    }

    assert all(
        max(Counter(map(next_window, times)).values()) == 1 for times in asked["football_data"].values()
    )
    assert 0 < sum(map(len, asked["the_odds_api"].values())) <= 500
    assert all(len(times) <= 30 for times in asked["openfootball"].values())
    assert all(len(times) <= 60 for times in asked["polymarket"].values())
    reads = sorted(time for times in asked["wikipedia"].values() for time in times)
    assert len(asked["wikipedia"]) >= 35
    assert all(later - first >= MINUTE for first, later in zip(reads, reads[8:], strict=False))
    for times in asked["wikipedia"].values():
        assert sum(time.weekday() == 3 for time in times) <= 4 * 5, "on Thursdays, nothing is awaited"
        watched = [time for time in times if kickoffs[0] + USUAL_MATCH <= time < kickoffs[1] + 2 * DAY]
        gaps = (b - a for a, b in pairwise([kickoffs[0] + USUAL_MATCH, *watched]))
        assert max(gaps) + SECOND_LOOK <= 30 * MINUTE


@pytest.mark.parametrize("answer", [404, 503])
def test_wikipedia_is_asked_within_its_limit_whatever_it_answers(empty_bench, answer):
    empty_bench.server.fallback = answer
    empty_bench.follow_only(*all_leagues())
    for _ in range(5):
        collect(Workspace(), "wikipedia", manual=True)
    assert 3 <= len(empty_bench.server.seen) <= 8


@pytest.mark.parametrize(("leagues", "regions", "all_closed"), [(8, "eu", True), (12, "eu,uk,us", False)])
def test_many_leagues_stay_within_the_credits_and_leave_some_for_the_last_week(
    bench, leagues, regions, all_closed
):
    bench.configure(the_odds_api__api_key="a-key", the_odds_api__regions=regions)
    bench.set_clock(START)
    workspace = Workspace()
    slugs = [c.slug for c in workspace.catalogue.all() if c.kind == "league" and c.sources.the_odds_api][
        :leagues
    ]
    with workspace.store.inspecting() as connection:
        context = plan_contexts(workspace, connection, slugs)["the_odds_api"]
    hours = [START + dt.timedelta(hours=hour) for hour in range(30 * 24)]
    slots = [hour for hour in hours if hour.weekday() >= 5 and hour.hour in (12, 14, 17, 19)]
    kickoffs = dict.fromkeys(slugs, slots)
    spent = []
    for now in sorted(hours + [slot - dt.timedelta(minutes=10) for slot in slots]):
        present = replace(context, now=now, kickoffs=kickoffs)
        for request in present.due(SOURCES["the_odds_api"].plan(present)):
            last = present.fetch_record(request.key)
            context.fetch_records[request.key] = replace(last, asked_at=now, fetched_at=now)
            context.source_record.spend(request.credits, now)
            spent += [now] * request.credits
    closing = [time for time in spent if time.minute == 50]
    assert len(slugs) == leagues and len(spent) <= 500
    assert sum(time.day > 24 for time in closing) > 50
    assert (len(closing) == len(slots) * leagues) == all_closed
