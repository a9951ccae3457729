"""Grids of results in the store: when a score counts, which match it joins, and deductions."""

import datetime as dt
from pathlib import Path

import pytest

from footy.api import Footy
from footy.competitions.rulings import Deduction, unlisted_deductions
from footy.cycle.importing import import_files, undo
from tests.dashboard.test_site import read
from tests.store.test_live_season import VIEWS
from tests.support import islands
from tests.support.homes import write_competition
from tests.support.islands import TEAMS, WEEK, fixture_file, respelt, season_file
from tests.support.sources.replies import utc
from tests.support.sources.wikipedia import league

SEASON = islands.season()
PAST, ROUND = SEASON[:12], SEASON[12:15]  # on 30 August, at 14:00 UTC
FIRST = ROUND[0]
COUNTED = "FROM matches WHERE status = 'finished' AND date >= '2025-08-30'"


def article(matches, teams=TEAMS, **more):
    return league("2025–26 Islands League", teams, [match[1:] for match in matches], **more).decode()


def reads(owner, page, *times):
    """Times without a day are on 30 August."""
    for time in times:
        owner.at(f"2025-{time}Z" if "T" in time else f"2025-08-30T{time}Z")
        owner.receives(page)
    return {
        (home, away): (a, b)
        for home, away, a, b in owner.asks(f"SELECT home, away, home_goals, away_goals {COUNTED}")
    }


def scores(matches):
    return {(match.home, match.away): match.goals for match in matches}


def findings(owner):
    return dict(owner.asks("SELECT kind, finding FROM audit"))


@pytest.fixture
def friday(owner):
    owner.at("2025-08-29T17:00Z")
    owner.receives(season_file(PAST))
    reads(owner, article(PAST), "08-29T17:00", "08-29T17:05")
    return owner


@pytest.fixture
def listed(friday):
    friday.receives(fixture_file(ROUND))
    return friday


def test_a_score_counts_once_two_reads_after_the_match_agree_and_the_record_can_correct_it(listed):
    half_time = article([*PAST, FIRST._replace(goals=(0, 0))])
    assert reads(listed, half_time, "14:50", "15:00", "15:55") == {}
    assert reads(listed, article(PAST + ROUND), "16:00", "16:02") == {}
    assert reads(listed, article(PAST + ROUND), "16:05") == scores(ROUND)
    marks = f"SELECT DISTINCT kickoff, provisional, date_estimated {COUNTED}"
    assert listed.asks(marks) == [(dt.datetime(2025, 8, 30, 14), True, False)]  # noqa: DTZ001
    assert list(findings(listed).values()) == [
        "The table of Islands League 2025-26 counts 3 provisional results from Wikipedia."
    ]

    official = [FIRST._replace(goals=(5, 5)), *ROUND[1:]]
    listed.receives(season_file(PAST + official))
    assert reads(listed, article(PAST + ROUND), "09-02T18:00") == scores(official)
    assert listed.asks("SELECT field, value, other_source FROM disagreements") == [
        ("score", "5-5", "wikipedia-grid")
    ]
    assert not listed.asks("FROM matches WHERE provisional") and not findings(listed)


def test_a_page_last_edited_during_play_gives_no_result(listed):
    assert reads(listed, article([*PAST, FIRST], edited=utc("2025-08-30T14:48")), "16:00", "16:10") == {}
    assert reads(listed, article([*PAST, FIRST], edited=utc("2025-08-30T16:12")), "16:20") == scores([FIRST])


def test_a_late_edit_replaces_a_score_left_from_half_time(listed):
    reads(listed, article([*PAST, FIRST._replace(goals=(0, 0))]), "16:00", "16:05", "16:45")
    final = FIRST._replace(goals=(2, 1))
    assert reads(listed, article([*PAST, final]), "16:55", "17:00") == scores([final])


def test_a_score_before_its_match_does_not_count_and_is_reported(listed):
    assert reads(listed, article([*PAST, FIRST]), "08:00", "11:00", "12:00") == {}
    assert "has not been played" in findings(listed)["held-back"]


def test_a_cell_that_the_table_lacks_holds_up_no_other(listed):
    page = article(PAST + ROUND[1:], cells={FIRST[1:3]: (9, 0)})
    assert reads(listed, page, "16:00", "16:05") == scores(ROUND[1:])


@pytest.mark.parametrize("damage", ["rewritten", "emptied", "all rewritten"])
def test_vandalism_that_adds_up_changes_nothing_while_it_is_fresh(listed, damage):
    reads(listed, article(PAST + ROUND), "16:00", "16:05", "21:00", "23:00")
    matches = {
        "rewritten": [*PAST, FIRST._replace(goals=(9, 0)), *ROUND[1:]],
        "emptied": PAST + ROUND[1:],
        "all rewritten": [match._replace(goals=(9, 0)) for match in SEASON],
    }[damage]
    assert reads(listed, article(matches), "08-31T08:00", "08-31T08:05", "08-31T11:00") == scores(ROUND)
    assert "rewrit" in listed.asks("SELECT reason FROM set_aside")[0][0]
    assert reads(listed, article(PAST + ROUND), "08-31T11:10", "09-02T12:00") == scores(ROUND)
    assert not listed.asks("FROM set_aside")


def test_an_abandoned_matchs_score_is_taken_back(listed):
    reads(listed, article(PAST + ROUND), "16:00", "16:05", "16:15")
    assert reads(listed, article(PAST + ROUND[1:]), "16:25", "16:30") == scores(ROUND[1:])


def test_a_first_read_that_contradicts_the_record_counts_for_nothing(owner):
    owner.at("2025-08-30T16:00Z")
    owner.receives(season_file(PAST))
    assert reads(owner, article(islands.season(2024)), "16:00", "19:00", "19:05") == {}
    assert "contradicts" in findings(owner)["held-back"]


def test_a_result_with_no_fixture_waits_a_matchs_length_and_is_dated_when_first_seen(friday):
    page = article(PAST + ROUND)
    assert reads(friday, page, "09-01T20:00", "09-01T20:05", "09-01T21:55") == {}
    assert reads(friday, page, "09-01T22:00") == scores(ROUND)
    assert friday.asks(f"SELECT DISTINCT date, date_estimated {COUNTED}") == [(dt.date(2025, 9, 1), True)]
    friday.at("2025-09-03")
    played = [Footy().table("islands", as_of=day)["played"].sum() for day in ("2025-09-01", "2025-09-02")]
    assert played == [24, 30]
    ids = friday.asks(f"SELECT match_id {COUNTED} ORDER BY 1")
    friday.receives(season_file(PAST + ROUND))
    assert friday.asks(f"SELECT match_id {COUNTED} AND date = '2025-08-30' ORDER BY 1") == ids


def test_the_pages_mark_provisional_results_and_estimated_dates(friday):
    reads(friday, article([*PAST, FIRST]), "16:00", "18:00", "18:05")
    [(match_id,)] = friday.asks(f"SELECT match_id {COUNTED}")
    assert "1 provisional result from Wikipedia" in read(friday.workspace, "/competition/islands")
    text = read(friday.workspace, f"/competition/islands/match?match={match_id}")
    assert "provisional" in text and "date estimated" in text


def test_a_postponed_match_does_not_take_its_old_date(listed):
    reads(listed, article(PAST + ROUND[1:], cells={FIRST[1:3]: "P–P"}), "16:00", "16:05", "09-09T12:00")
    page = article(PAST + ROUND)
    assert reads(listed, page, "09-09T19:30", "09-09T19:35") == scores(ROUND[1:])  # it may be half time
    assert reads(listed, page, "09-09T21:30", "09-09T21:35") == scores(ROUND)
    assert listed.asks("SELECT date, kickoff FROM matches WHERE date_estimated") == [
        (dt.date(2025, 9, 9), None)
    ]
    assert listed.asks("SELECT count(*) FROM matches") == [(15,)]


def test_a_second_meeting_joins_its_own_fixture_though_the_first_was_put_off(owner):
    write_competition(owner.workspace.home, "islands", islands.FILE.replace("meetings = 2", "meetings = 4"))
    season = islands.season(meetings=4)
    put_off, again, played = season[0], season[30], season[1:30]
    owner.at(again.date - WEEK / 7)
    for file in (fixture_file([put_off, again]), season_file(played)):
        owner.receives(file)
    reads(owner, article(played), "10-11T09:00")
    reads(owner, article([*played, again]), "10-11T16:00", "10-11T16:05")
    own = f"FROM matches WHERE home = '{again.home}' AND away = '{again.away}' ORDER BY date"
    assert owner.asks(f"SELECT date, status {own}") == [(put_off.date, "scheduled"), (again.date, "finished")]


def with_names(matches, names, **more):
    for old, new in names.items():
        matches = respelt(matches, old, new)
    return article(matches, [names.get(team, team) for team in TEAMS], **more)


def test_unknown_spellings_are_known_by_their_results(owner):
    owner.at("2025-08-30T16:00Z")
    owner.receives(season_file(PAST))
    owner.receives(fixture_file(ROUND))
    page = with_names(PAST + ROUND, {team: f"Isle of {team}" for team in TEAMS})
    assert reads(owner, page, "16:00", "16:05") == scores(ROUND)
    assert not owner.asks("FROM names_to_map")


def test_an_unknown_spelling_with_too_few_results_is_held_back(owner):
    owner.at("2025-08-30T16:00Z")
    owner.receives(season_file(SEASON[:3]))
    reads(owner, with_names(SEASON[:6], {"Jura": "Isle of Jura"}), "16:00", "18:00", "18:05")
    assert owner.asks("SELECT name, suggestions FROM names_to_map") == [("Isle of Jura", "Jura")]
    assert owner.asks("SELECT (SELECT count(*) FROM matches), count(*) FROM held_back") == [(5, 1)]


def test_a_club_that_the_page_renames_keeps_its_results_and_its_deduction(owner):
    reads(owner, article(PAST, deductions={"Jura": 3}), "16:00", "18:00", "18:05")
    before = owner.asks("FROM standings ORDER BY ALL")
    reads(
        owner, with_names(PAST, {"Jura": "Diùra"}, deductions={"Diùra": 3}), "19:00", "19:05", "09-02T12:00"
    )
    assert owner.asks("FROM standings ORDER BY ALL") == before and len(before) == 6


def points_lost(owner):
    return dict(owner.asks("SELECT team, 3 * won + drawn - points AS taken FROM standings WHERE taken <> 0"))


def test_a_deduction_arrives_dated_and_is_not_counted_again_with_the_users(friday):
    page = article(PAST, deductions={"Coll": 12})
    reads(friday, page, "10:00")
    assert points_lost(friday) == {}
    reads(friday, page, "10:05", "09-01T12:00")
    assert points_lost(friday) == {"Coll": 12}
    before, after = (
        Footy().table("islands", as_of=day)["points"].sum() for day in ("2025-08-30", "2025-08-31")
    )
    assert before - after == 12
    ruling = 'deductions = [{ team = "Coll", points = 12, date = 2025-08-28 }]\n'
    write_competition(friday.workspace.home, "islands", ruling + islands.FILE)
    reads(friday, page, "09-01T18:00")
    assert points_lost(friday) == {"Coll": 12}


@pytest.mark.parametrize(
    ("in_files", "in_table", "totals"),
    [
        ({1: -12}, {2: -12, 5: -18}, {1: -12, 2: -12, 5: -18}),
        ({1: -12, 4: -6}, {2: -12, 5: -18}, {2: -12, 4: -18, 5: -18}),
        ({6: -6}, {2: -12, 5: -18}, {6: -18}),  # the user knows only of the second
        ({1: -10}, {2: -10, 5: -6}, {4: -10, 5: -6}),
        ({1: -10, 4: 4}, {2: -10, 5: -6}, {4: -6, 5: -6}),
        ({1: -10, 6: 4}, {2: -10, 5: -6}, {5: -6, 6: -6}),
        ({1: -6}, {2: -30, 3: -6}, {2: -30, 3: -6}),
        ({3: 6}, {2: -6}, {3: 0}),  # the user overrules it
    ],
)
def test_rulings_and_a_tables_totals_count_once(in_files, in_table, totals):
    listed = [
        Deduction(team="A", points=n, restored=n > 0, date=dt.date(2026, 1, d)) for d, n in in_files.items()
    ]
    shown = [(dt.date(2026, 1, day), "a", total) for day, total in in_table.items()]
    rulings = [*listed, *unlisted_deductions(listed, shown, str.lower)]
    assert {day: sum(r.adjustment for r in rulings if r.date.day <= day) for day in totals} == totals


def test_a_saved_page_counts_at_once_and_can_be_undone(listed):
    reads(listed, article([*PAST, FIRST], deductions={"Bute": 2}), "16:00", "16:05")
    before = {name: listed.asks(f"FROM {name} ORDER BY ALL") for name in VIEWS}
    number = listed.imports(article(SEASON[:18], deductions={"Bute": 2, "Eigg": 4}))
    assert points_lost(listed) == {"Bute": 2, "Eigg": 4}
    assert listed.asks(f"SELECT count(*), count_if(date_estimated) {COUNTED}") == [(6, 3)]
    undo(listed.workspace, number)
    assert {name: listed.asks(f"FROM {name} ORDER BY ALL") for name in VIEWS} == before


GRID = (Path(__file__).parents[1] / "cases/results-grid.csv", "--competition", "SC0", "--season", "2025-26")
SIX = [
    *(("Celtic", "Hearts", 2, 1), ("Celtic", "Rangers", 0, 0), ("Hearts", "Celtic", 1, 3)),
    *(("Hearts", "Rangers", 2, 2), ("Rangers", "Celtic", 0, 2), ("Rangers", "Hearts", 1, 1)),
]
RESULTS = (
    "SELECT home, away, home_goals, away_goals, date, date_estimated FROM matches WHERE status = 'finished'"
)


def test_a_users_grid_joins_the_listed_fixtures(owner, footy):
    owner.at("2025-12-01")
    days = [dt.date(2025, 8, 2) + week * WEEK for week in range(6)]
    rows = [
        f"{day + later},{home},{away}"
        for day, (home, away, *_) in zip(days, SIX, strict=True)
        for later in (0 * WEEK, 26 * WEEK)
    ]
    import_files(owner.workspace, [owner.saves("\n".join(["Date,Home,Away", *rows]))], "SC0")
    ran = footy("import", *GRID)
    assert ran.code == 0 and "no listed fixture" not in ran.err
    assert sorted(owner.asks(RESULTS)) == [
        (*result, day, False) for result, day in zip(SIX, days, strict=True)
    ]
    assert footy("undo", 2).code == 0 and owner.asks(RESULTS) == []


def test_a_users_grid_with_no_fixtures_says_so(owner, footy):
    owner.at("2025-12-01")
    assert "6 results had no listed fixture" in footy("import", *GRID).err
    assert sorted(owner.asks(RESULTS)) == [(*result, dt.date(2025, 12, 1), True) for result in SIX]


def test_a_users_grid_corrects_a_source(friday):
    match = PAST[0]
    grid = f"Home \\ Away,{match.home},{match.away}\n{match.home},,7-7\n{match.away},,\n"
    friday.imports(grid, "islands", "2025-26")
    assert friday.asks("SELECT date, home_goals FROM matches WHERE source = 'user'") == [(match.date, 7)]
