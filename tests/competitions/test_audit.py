"""A live season's data is late, incomplete and untidy. No table may be wrong, and no forecast made up."""

import datetime as dt
from pathlib import Path

import pytest

from dashboard.address import Address
from dashboard.app import create_app
from dashboard.site import Site
from footy.api import Footy
from footy.errors import InputError
from footy.reports.shared.selection import select_evidence
from footy.reports.shared.snapshot import Snapshots
from tests.support import islands
from tests.support.homes import write_competition
from tests.support.islands import fixture_file, respelt, season_file, typed_file

CASES = Path(__file__).parents[1] / "cases"
SEASON = islands.season()
SIZE = "SELECT count(*), sum(played) // 2 FROM standings"
RESULT = "Date,Home,Away,Score\n"


def snapshot(shared, day, name):
    return (shared / "football-data/snapshots" / day / name).read_text("utf-8-sig")


@pytest.mark.parametrize("arrives", ["imports", "receives"])
def test_a_club_respelt_throughout_is_one_club(owner, shared, footy, arrives):
    owner.at("2026-05-01T18:00Z")
    getattr(owner, arrives)(snapshot(shared, "2026-04-24", "mmz4281/2526/E0.csv"))
    getattr(owner, arrives)(snapshot(shared, "2026-05-01", "mmz4281/2526/E0.csv").replace("Wolves", "Wolvs"))
    assert owner.asks(SIZE) == [(20, 339)]
    assert owner.asks("SELECT played FROM standings WHERE team = 'Wolves'") == [(34,)]
    assert footy("status").code == 0


@pytest.mark.parametrize("rounds", [1, 8])
def test_a_respelt_club_does_not_double_in_a_league_with_no_format(owner, rounds):
    write_competition(owner.workspace.home, "islands", islands.FILE.partition("[format]")[0])
    owner.at("2025-10-01")
    owner.receives(season_file(SEASON[: 3 * rounds]))
    owner.receives(season_file(respelt(SEASON[: 3 * rounds + 3], "Coll", "Isle of Coll")))
    assert owner.asks("SELECT count(*) FROM matches") == [(3 * rounds + 3,)]
    assert owner.asks("SELECT count(DISTINCT team) FROM internal.entrants") == [(6,)]


def test_a_result_held_back_for_its_name_is_told_beside_every_table(owner, footy):
    owner.at("2025-08-24")
    owner.imports(season_file(SEASON[:9]))
    ran = footy("import", owner.saves(typed_file(respelt(SEASON[9:10], "Arran", "Aran"))))
    told = "leaves out 1 result: Aran "
    assert told in ran.err
    assert all(told in footy(*command).err for command in (["table", "IS1"], ["forecast", "IS1"], ["status"]))
    assert told in Footy().table("islands").attrs["notes"][0]
    assert owner.asks("SELECT kind, is_fault FROM audit") == [("held-back", True)]
    assert footy("status").code == 1

    footy("map", "Aran", "Arran")
    assert (footy("status").code, footy("table", "IS1").err, owner.asks(SIZE)) == (0, "", [(6, 10)])


@pytest.mark.parametrize(
    ("day", "cause"), [("2026-03-26", "format"), ("2026-04-11", "date"), ("2026-01-26", "format")]
)
def test_a_mistyped_month_gives_no_34th_game_before_the_split(owner, shared, footy, day, cause):
    owner.at("2026-04-27")
    owner.imports(snapshot(shared, "2026-04-24", "mmz4281/2526/SC0.csv"))
    before = owner.asks("FROM standings")
    owner.imports(f"{RESULT}{day},Hibernian,Hearts,1-2\n", "SC0")
    assert owner.asks("FROM standings") == before
    assert owner.asks("SELECT date::VARCHAR, cause FROM held_back") == [(day, cause)]
    assert footy("status").code == 1

    owner.imports(f"{RESULT}2026-04-26,Hibernian,Hearts,1-2\n", "SC0")
    assert owner.asks("SELECT played FROM standings WHERE team = 'Hearts'") == [(34,)]


def test_a_typed_meeting_across_the_split_is_held_back(owner, shared):
    owner.at("2026-04-27")
    owner.imports(snapshot(shared, "2026-04-24", "mmz4281/2526/SC0.csv"))
    before = owner.asks("FROM standings")
    owner.imports(f"{RESULT}2026-04-26,Livingston,Hearts,1-2\n", "SC0")
    assert owner.asks("FROM standings") == before
    assert owner.asks("SELECT reason FROM held_back") == [
        ("Livingston and Hearts are in different sections",)
    ]


@pytest.mark.parametrize("rules", [islands.FILE, islands.FILE.partition("[format]")[0]])
def test_a_typed_result_on_a_day_when_a_side_played_elsewhere_is_held_back(owner, rules):
    write_competition(owner.workspace.home, "islands", rules)
    owner.at("2025-08-24")
    owner.receives(season_file(SEASON[:9]))
    owner.imports(typed_file([SEASON[9]._replace(date=SEASON[8].date)]))
    assert owner.asks("SELECT count(*) FROM matches") == [(9,)]
    assert "played another match that day" in owner.asks("SELECT reason FROM held_back")[0][0]


@pytest.mark.parametrize(
    ("has_source", "score", "counted"),
    [(True, "2-0", 1), (True, "3-0", 1), (False, "2-0", 1), (False, "3-0", 2)],
)
def test_a_later_file_mends_a_wrong_opponent_unless_amateurs_played_twice(owner, has_source, score, counted):
    rules = islands.FILE if has_source else islands.FILE.replace('sources.football_data = "IS1"', "")
    write_competition(owner.workspace.home, "islands", rules)
    owner.at("2025-08-24")
    owner.imports(typed_file(SEASON[:9]))
    owner.imports(f"{RESULT}2025-08-23,Arran,Bute,2-0\n", "islands")
    owner.imports(f"{RESULT}2025-08-23,Arran,Coll,{score}\n", "islands")
    opponents = owner.asks("SELECT away FROM matches WHERE date = '2025-08-23' ORDER BY away DESC")
    assert opponents == [("Coll",), ("Bute",)][:counted]


def test_a_score_typed_before_its_match_yields_to_the_real_one(owner):
    match, score = SEASON[9], "SELECT home_goals, away_goals FROM matches WHERE date = '2025-08-23'"
    owner.at("2025-08-21")
    owner.receives(season_file(SEASON[:9]))
    owner.imports(typed_file([match._replace(goals=(7, 7))]))
    owner.at("2025-08-25")
    owner.receives(season_file(SEASON[:10]))
    assert owner.asks(score) == [match.goals]
    owner.imports(typed_file([match._replace(goals=(6, 6))]))
    assert owner.asks(score) == [(6, 6)]


def test_results_from_long_before_a_season_give_no_forecast(owner, footy):
    owner.imports(season_file(islands.season(2015)))
    owner.at("2025-08-24")
    owner.imports(season_file(SEASON[:12]))
    for day in ("2016-01-01", "2025-08-02"):
        assert (
            "Nothing tells the teams" in footy("forecast", "IS1", "--season", "2025-26", "--as-of", day).err
        )


@pytest.mark.parametrize("split", ["split = []", "split_after = 6"])
def test_nobody_is_champion_under_a_format_that_does_not_fit(owner, shared, footy, split):
    write_competition(owner.workspace.home, "belgian-pro-league", f"[format]\nteams = 16\n{split}\n")
    owner.at("2024-04-30")
    owner.imports((shared / "leagues/football-data/mmz4281/2324/B1.csv").read_text("utf-8-sig"))
    ran = footy("forecast", "B1")
    assert (ran.code, ran.out) == (1, "")
    assert "does not fit its data" in ran.err
    assert owner.asks("SELECT max(played) FROM standings")[0][0] <= (39 if split else 30)


def test_meetings_beyond_the_format_stay_out_of_the_table(owner, footy):
    write_competition(owner.workspace.home, "three", 'name = "Three"\nkind = "league"\n[format]\nteams = 3\n')
    owner.at("2025-11-01")
    footy("import", CASES / "play-offs-in-table.csv", "--competition", "three")
    ran = footy("table", "three", "--format", "csv")
    assert [(row["team"], row["played"], row["points"]) for row in ran.rows[:2]] == [
        ("Arran", "4", "8"),
        ("Bute", "4", "7"),
    ]
    assert "leaves out 2 meetings" in ran.err


@pytest.mark.parametrize("earlier_seasons", [[], ["2425"]])
def test_fixtures_alone_give_no_forecast_of_a_season_that_has_begun(owner, shared, footy, earlier_seasons):
    owner.at("2026-04-24T18:00Z")
    for year in earlier_seasons:
        footy("import", shared / f"football-data/mmz4281/{year}/D1.csv")
    owner.imports(snapshot(shared, "2026-04-24", "fixtures.csv"))
    for command in ("forecast", "pairings"):
        ran = footy(command, "bundesliga")
        assert (ran.code, ran.out) == (1, "")
        assert "has begun, but the store has none of its results" in ran.err
    for slug in ("bundesliga", "la-liga"):
        owner.cycles(slug)
    assert owner.asks("FROM match_forecasts") == owner.asks("FROM strengths") == []


def test_weeks_of_missing_results_give_no_forecast_and_a_few_days_do(owner, shared, footy):
    owner.imports((shared / "football-data/mmz4281/2425/E0.csv").read_text("utf-8-sig"))
    owner.imports(snapshot(shared, "2026-02-13", "mmz4281/2526/E0.csv"))
    owner.at("2026-02-24")
    assert footy("forecast", "E0").code == 0
    owner.at("2026-05-01")
    assert "lacks results that a forecast needs" in footy("forecast", "E0").err
    assert footy("forecast", "E0", "--as-of", "2026-02-13").code == 0


def test_the_oldest_seasons_first_day_has_no_forecast(owner, footy):
    owner.at("2025-08-24")
    owner.imports(season_file(SEASON[:12]))
    assert "Nothing tells the teams" in footy("forecast", "IS1", "--as-of", "2025-08-02").err
    assert footy("forecast", "IS1", "--as-of", "2025-08-03").code == 0
    owner.cycles()
    assert owner.asks("SELECT min(date) FROM scores") == [(dt.date(2025, 8, 9),)]
    assert owner.asks("SELECT min(played) FROM outcome_forecasts") == [(3,)]


def test_a_tournament_has_no_forecast_before_its_first_odds(footy, owner, shared):
    owner.at("2023-01-01")
    for name in ("results.json", "pre_group_odds.csv"):
        footy(
            "import", shared / "tournaments/wc2022" / name, "--competition", "world-cup", "--season", "2022"
        )
    assert "Nothing tells the teams" in footy("forecast", "world-cup", "--as-of", "2022-11-19").err
    assert footy("forecast", "world-cup", "--as-of", "2022-11-20").code == 0


def test_a_cup_with_january_fixtures_and_no_results_has_no_forecast(owner, footy):
    owner.at("2026-01-19")
    rows = (f"2026-01-20,Club {n},Club {n + 18},2.5,3.4,2.8" for n in range(18))
    owner.imports("\n".join(["Date,Home,Away,Home odds,Draw odds,Away odds", *rows]), "champions-league")
    ran = footy("forecast", "champions-league")
    assert (ran.code, ran.out) == (1, "")
    assert "none of its results" in ran.err


def test_late_results_are_awaited_and_become_a_problem_after_a_week(owner, footy):
    owner.at("2025-08-22")
    owner.follows("islands")
    owner.receives(season_file(SEASON[:9]))
    owner.receives(fixture_file(SEASON[9:12]))
    assert footy("table", "IS1").err == ""
    for day, code in (("2025-08-24", 0), ("2025-08-31", 1)):
        owner.at(day)
        assert footy("status").code == code
        for ran in (footy("table", "IS1"), footy("forecast", "IS1"), footy("status")):
            assert ran.out
            assert "awaiting 3 results" in ran.err
    owner.receives(season_file([*SEASON[:11], *SEASON[12:15]]))
    assert footy("status").code == 0
    assert "1 match, probably postponed" in footy("table", "IS1").err


@pytest.mark.parametrize("arrives", ["imports", "receives"])
def test_an_expelled_clubs_matches_stop_counting(owner, footy, arrives):
    owner.at("2025-09-29")
    getattr(owner, arrives)(season_file(SEASON[:21]))
    owner.imports(typed_file(SEASON[:3]))
    remaining = [match for match in SEASON[:24] if "Jura" not in match[1:3]]
    getattr(owner, arrives)(season_file(remaining))
    assert owner.asks(SIZE) == [(5, len(remaining))]
    assert "struck out the matches of Jura" in footy("table", "IS1").err
    assert "has 6 teams, but its data names 5" in footy("forecast", "IS1").err
    assert owner.asks("FROM names_to_map") == []

    getattr(owner, arrives)(season_file(SEASON[:27]))
    assert owner.asks(SIZE) == [(6, 27)]


def test_nothing_goes_in_from_a_file_that_is_cut_off(owner):
    owner.at("2025-10-20")
    owner.receives(season_file(SEASON[:24]))
    with pytest.raises(InputError, match="cut off"):
        owner.receives(season_file([SEASON[24], *SEASON[:12]]))
    assert owner.asks(SIZE) == [(6, 24)]


def test_groups_are_worked_out_from_who_meets_whom_and_until_then_there_is_no_table(owner, footy, shared):
    owner.at("2022-11-23")
    footy("import", CASES / "no-group-column.csv")
    ran = footy("table", "world-cup")
    assert (ran.code, ran.out, owner.asks("FROM standings")) == (1, "", [])
    assert "has no group for 8 of its teams" in ran.err

    owner.at("2022-11-27")
    owner.imports(f"{RESULT}2022-11-25,England,USA,0-0\n2022-11-26,France,Denmark,2-1\n", "world-cup")
    groups = owner.asks('SELECT list(team ORDER BY team) FROM standings GROUP BY "group" ORDER BY "group"')
    assert groups == [
        (["England", "Iran", "United States", "Wales"],),
        (["Australia", "Denmark", "France", "Tunisia"],),
    ]


def test_an_awarded_score_counts_in_the_table_alone(owner, footy):
    owner.at("2025-08-03")
    footy("import", CASES / "awarded-status.csv", "--competition", "SC0")
    assert owner.asks("SELECT team, points FROM standings WHERE position = 1") == [("Falkirk", 3)]
    assert select_evidence(owner.workspace, "SC0", None, None, with_history=True).history.empty


def test_fixtures_after_the_split_are_unknown_before_it(owner, shared):
    owner.at("2025-06-01")
    owner.imports((shared / "football-data/mmz4281/2425/SC0.csv").read_text("utf-8-sig"))
    for day, known in (("2025-03-01", 198), ("2025-04-13", 198), ("2025-04-14", 228)):
        evidence = select_evidence(
            owner.workspace, "SC0", None, dt.date.fromisoformat(day), with_history=False
        )
        assert len(evidence.matches) == known


@pytest.mark.parametrize("page", ["", "/matches", "/market", "/what-if", "/team?team=Bute"])
def test_every_page_and_the_health_check_tell_the_audit_once(owner, page):
    owner.at("2025-08-31")
    owner.follows("islands")
    owner.imports(season_file(SEASON[:11]))
    owner.imports(typed_file(respelt(SEASON[11:12], SEASON[11].home, "Mull")))
    owner.imports(fixture_file(SEASON[12:15]))
    site = Site(Snapshots(owner.workspace))
    for address in (f"/competition/islands{page}", "/status"):
        text = str(site.render(Address.parse(*address.split("?"))).content)
        assert (text.count("leaves out 1 result"), text.count("is awaiting 3 results")) == (1, 1)
    health = create_app(site).server.test_client().get("/health").json
    assert (health["status"], len(health["problems"]), len(health["notes"])) == ("degraded", 1, 1)


def test_a_cups_stored_audit_takes_in_its_clubs_league_results(owner):
    owner.at("2025-09-04")
    owner.imports("Competition,Date,Home,Away\nchampions-league,2025-09-16,Celtic,Rangers\n")
    query = "FROM internal.findings WHERE competition = 'champions-league' AND kind = 'nothing-known'"
    assert owner.asks(query)
    owner.imports(f"{RESULT}2025-03-16,Celtic,Rangers,2-3\n", "SC0")
    assert not owner.asks(query)
