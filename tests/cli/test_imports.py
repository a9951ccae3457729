"""What users' files do to a store that already holds the sources' word."""

import pytest

from tests.support.sources.server import FileServer

SCOTTISH = "--competition", "scottish-premiership"
RESULTS = "Date,Home,Away,Score"
ODDS = "Home,Away,Home odds,Draw odds,Away odds"
SEASON_FILE = "Div,Date,HomeTeam,AwayTeam,FTHG,FTAG,FTR"
OPENING = [
    "SC0,02/08/2025,Kilmarnock,Livingston,2,2,D",
    "SC0,03/08/2025,Celtic,St Mirren,1,0,H",
    "SC0,09/08/2025,Rangers,Dundee,1,1,D",
]


@pytest.fixture
def load(footy, workspace, tmp_path):
    def run(lines, *options):
        (tmp_path / "typed.csv").write_text("\n".join(lines) + "\n")
        ran = footy("import", tmp_path / "typed.csv", *options)
        assert ran.code == 0, ran.err
        return ran.err

    return run


@pytest.fixture
def ask(footy):
    return lambda query: [" ".join(row.values()) for row in footy("sql", query, "--format", "csv").rows]


@pytest.fixture
def at(monkeypatch):
    return lambda time: monkeypatch.setenv("FOOTY_NOW", time)


@pytest.mark.parametrize("rows", [slice(None), slice(1, 2)], ids=["whole", "one row"])
def test_a_score_edited_in_a_season_file_outlasts_a_refresh(footy, load, ask, at, monkeypatch, rows):
    def refresh(time, lines):
        at(time)
        server.routes["/mmz4281/2526/SC0.csv"] = "\n".join([SEASON_FILE, *lines, ""]).encode()
        footy("refresh", "SC0")

    with FileServer() as server:
        monkeypatch.setenv("FOOTY_SOURCES__FOOTBALL_DATA__ENABLED", "true")
        monkeypatch.setenv("FOOTY_SOURCES__FOOTBALL_DATA__BASE_URL", server.url)
        footy("follow", "SC0", "--since", "2025-26")
        refresh("2025-08-12T18:00Z", OPENING)
        load([SEASON_FILE, *(line.replace("1,0,H", "3,0,H") for line in OPENING[rows])])
        refresh("2025-08-19T18:00Z", [*OPENING, "SC0,16/08/2025,Hearts,Falkirk,0,0,D"])
    assert ask("SELECT home_goals FROM matches ORDER BY date") == ["2", "3", "1", "0"]
    assert ask("SELECT value, other_value FROM disagreements") == ["3-0 1-0"]


def test_importing_a_season_file_leaves_an_earlier_correction(load, ask):
    load([SEASON_FILE, *OPENING])
    load([RESULTS, "2025-08-03,Celtic,St Mirren,5-0"], *SCOTTISH)
    load([SEASON_FILE, *(line.replace("1,0,H", "2,0,H") for line in OPENING)])
    assert ask("SELECT home_goals FROM matches WHERE home = 'Celtic'") == ["5"]


@pytest.mark.parametrize("mistake", [("09/08/2025", "08/09/2025"), ("Dundee", "Celtic")])
def test_a_source_that_mends_a_date_or_a_side_leaves_no_second_match(load, ask, mistake):
    later = "SC0,10/08/2025,Dundee,Hearts,0,0,D"
    load([SEASON_FILE, *(line.replace(*mistake) for line in OPENING), later])
    load([SEASON_FILE, *OPENING, later])
    assert ask("SELECT date, away FROM matches WHERE home = 'Rangers'") == ["2025-08-09 Dundee"]


def test_a_misspelling_that_is_put_right_no_longer_waits(load, ask, in_april):
    assert "Held back" in load([RESULTS, "2026-04-25,Celtc,Falkirk,3-1"], *SCOTTISH)
    assert "Held back" not in load([RESULTS, "2026-04-25,Celtic,Falkirk,3-1"], *SCOTTISH)
    assert ask("FROM names_to_map") == []


def test_a_postponed_row_and_its_replay_are_one_match(load, ask):
    load([RESULTS, "2025-08-03,Dundee,Rangers,P-P", "2025-09-17,Dundee,Rangers,1-1"], *SCOTTISH)
    assert ask("SELECT date, status FROM matches") == ["2025-09-17 finished"]


def test_a_second_file_takes_no_meeting_of_the_first(load, ask):
    load([RESULTS, "2025-09-13,Celtic,Hearts,1-0"], *SCOTTISH)
    load([RESULTS, "2025-08-02,Dundee,Rangers,0-0", "2026-02-14,Celtic,Hearts,1-0"], *SCOTTISH)
    assert ask("SELECT date FROM matches WHERE home = 'Celtic' ORDER BY date") == ["2025-09-13", "2026-02-14"]


@pytest.mark.parametrize("order", [1, -1])
def test_results_keep_what_a_file_of_fixtures_said(load, ask, order):
    fixtures = ["Date,Time,Home,Away,Venue", "2025-08-03,15:00,Celtic,Hearts,Celtic Park"]
    for lines in [fixtures, [RESULTS, "2025-08-03,Celtic,Hearts,2-1"]][::order]:
        load(lines, *SCOTTISH)
    assert ask("SELECT hour(kickoff), venue, home_goals FROM matches") == ["14 Celtic Park 2"]


def test_a_correction_with_swapped_sides_leaves_the_return_match(load, ask):
    load([SEASON_FILE, "E0,23/08/2025,Arsenal,Leeds,5,0,H"])
    load([RESULTS, "2025-08-23,Leeds,Arsenal,0-4"], "--competition", "E0")
    load(["Div,Date,HomeTeam,AwayTeam,AvgH,AvgD,AvgA", "E0,31/01/2026,Leeds,Arsenal,6,4,1.5"])
    assert ask("SELECT date, status FROM matches ORDER BY date") == [
        "2025-08-23 finished",
        "2026-01-31 scheduled",
    ]
    assert ask("SELECT goals_for FROM standings WHERE team = 'Arsenal'") == ["4"]
    assert ask("SELECT value, other_value FROM disagreements WHERE field = 'home'") == ["Leeds Arsenal"]


def test_a_user_may_call_off_a_match_that_they_had_corrected(load, ask):
    load([SEASON_FILE, OPENING[1]])
    for row in ("Celtic FC,St Mirren,2-0", "Celtic,St Mirren,P-P"):
        load([RESULTS, f"2025-08-03,{row}"], *SCOTTISH)
    assert ask("SELECT status FROM matches") == ["postponed"]


def test_a_correction_a_week_out_in_a_league_with_no_format_is_no_new_match(load, ask):
    load([SEASON_FILE, *(line.replace("SC0", "SC3") for line in OPENING)])
    load([RESULTS, "2025-08-08,Celtic,St Mirren,2-0"], "--competition", "SC3")
    assert ask("SELECT home_goals FROM matches WHERE home = 'Celtic'") == ["2"]


@pytest.mark.parametrize("score", ["2-1", "2-1 (aet)"])
def test_a_ties_last_score_does_not_pass_for_that_after_90_minutes(footy, load, ask, shared, score):
    footy("import", shared / "tournaments/wc2018/results.json")
    load([RESULTS, f"2018-07-11,Croatia,England,{score}"], "--competition", "world-cup")
    scores = "SELECT home_goals, away_goals, home_goals_et, away_goals_et FROM matches"
    assert ask(f"{scores} WHERE home = 'Croatia' AND away = 'England'") == ["1 1 2 1"]


def test_undated_odds_stay_with_the_meeting_that_was_next(load, ask, at):
    load([RESULTS, "2025-08-03,Celtic,Hearts,1-0", "2025-12-06,Celtic,Hearts,"], *SCOTTISH)
    for now, price, result in [("2025-12-05", 1.5, "2025-12-06"), ("2026-05-08", 1.6, "2026-05-09")]:
        at(f"{now}T12:00Z")
        load([ODDS, f"Celtic,Hearts,{price},4,6"], *SCOTTISH, "--season", "2025-26")
        at(f"{result}T22:00Z")
        load([RESULTS, f"{result},Celtic,Hearts,2-2"], *SCOTTISH)
    assert ask("SELECT date, home_odds FROM odds ORDER BY date") == ["2025-12-06 1.5", "2026-05-09 1.6"]


def test_a_price_taken_after_kickoff_is_reported(load, ask):
    lines = [f"Date,Time,{ODDS}", "2025-08-03,15:00,Celtic,Hearts,1.5,4,6"]
    said = load(lines, *SCOTTISH, "--taken-at", "2025-08-03T14:30Z")
    assert "0 prices" in said
    assert "Left out 1 price taken after kick-off" in said
    assert ask("FROM odds") == []


@pytest.mark.parametrize(("now", "taken"), [("12:00", "2025-08-03 12:00"), ("16:00", "2025-08-02 23:00")])
def test_untimed_odds_of_a_match_day_count_from_their_import_if_that_is_before_kickoff(
    load, ask, at, now, taken
):
    at(f"2025-08-03T{now}Z")
    load(["Date,Time,Home,Away", "2025-08-03,15:00,Celtic,Hearts"], *SCOTTISH)
    load([f"Date,{ODDS}", "2025-08-03,Celtic,Hearts,1.5,4,6"], *SCOTTISH)
    assert ask("SELECT DISTINCT strftime(taken_at::TIMESTAMP, '%Y-%m-%d %H:%M') FROM odds") == [taken]


def test_a_finished_tournaments_dated_odds_count_from_its_eve_but_for_a_tie(footy, load, ask, shared):
    footy("import", shared / "tournaments/wc2018/results.json")
    lines = [
        f"Date,{ODDS}",
        "2018-06-28,England,Belgium,2.6,2.8,3.4",
        "2018-07-14,Belgium,England,2.2,3.6,3.3",
    ]
    load(lines, "--competition", "world-cup")
    assert ask("SELECT stage, taken_at::DATE FROM odds JOIN matches USING (match_id) ORDER BY 2") == [
        "group 2018-06-13",
        "third-place 2018-07-13",
    ]


def test_a_play_off_guest_has_no_place_in_the_table(footy, ask, shared, workspace):
    footy("import", shared / "football-data/new/NOR.csv")
    table = footy("table", "NOR", "--season", "2024", "--format", "csv").rows
    assert [row["played"] for row in table] == ["30"] * 16
    backtest = footy("backtest", "NOR", "--from", "2024", "--to", "2024", "--per-match", "--format", "csv")
    assert "Moss" in {row["home"] for row in backtest.rows}


@pytest.mark.parametrize("selections", [("Celtic", "Draw", "Hearts FC"), ("1", "X", "2"), ("H", "d", "Away")])
def test_odds_may_have_a_row_for_each_outcome(load, ask, selections):
    lines = [
        f"2025-08-03,Celtic v Hearts,{firm},{selection},{price}"
        for selection, prices in zip(selections, [(1.5, 1.4), (4, 4.5), (6, 7)], strict=True)
        for firm, price in zip("AB", prices, strict=True)
    ]
    load(["Date,Match,Bookmaker,Selection,Price", *lines], *SCOTTISH)
    books = ask("SELECT bookmaker, home_odds, draw_odds, away_odds FROM odds ORDER BY 1")
    assert books == ["A 1.5 4.0 6.0", "B 1.4 4.5 7.0"]


def test_openfootballs_older_layout_gives_its_scores(load, ask):
    scores = '"score1": 1, "score2": 1, "score1et": 1, "score2et": 1, "score1p": 3, "score2p": 2'
    match = f'"date": "2014-06-28", "team1": {{"name": "Brazil"}}, "team2": {{"name": "Chile"}}, {scores}'
    load([f'{{"name": "World Cup 2014", "rounds": [{{"name": "Round of 16", "matches": [{{{match}}}]}}]}}'])
    assert ask("SELECT status, home_goals, home_goals_et, home_penalties FROM matches") == ["finished 1 1 3"]


def test_scores_under_ones_own_headers_among_the_sites_are_read(load, ask):
    load(["Div,Date,HomeTeam,AwayTeam,Score,B365H,B365D,B365A", "SC0,03/08/2025,Celtic,Hearts,2-1,1.5,4,6"])
    assert ask("SELECT home_goals, home_odds FROM matches JOIN odds USING (match_id)") == ["2 1.5"]


def test_a_list_of_teams_enters_those_that_have_yet_to_play(load, ask):
    load([RESULTS, "2025-08-03,Celtic,Hearts,1-0"], *SCOTTISH)
    load(["Team", "Celtic", "Hearts", "Dundee"], *SCOTTISH, "--season", "2025-26")
    assert ask("SELECT team, played FROM standings ORDER BY team") == ["Celtic 1", "Dundee 0", "Hearts 1"]


def test_prices_gathered_as_a_tournament_went_along_do_not_count_from_its_eve(footy, ask, shared, workspace):
    folder = shared / "tournaments/wc2026"
    files = folder / "results.json", folder / "near_closing_odds_draftkings_decimal.csv"
    footy("import", *files, "--competition", "world-cup")
    assert ask("SELECT bool_and(taken_at >= date) FROM odds") == ["True"]


def test_two_copies_of_a_season_file_imported_twice_end_on_the_later(footy, ask, workspace, tmp_path):
    for name, score in (("a.csv", "0,2,A"), ("b.csv", "1,2,A")):
        (tmp_path / name).write_text(f"{SEASON_FILE}\nSC0,03/08/2025,Celtic,Hearts,{score}\n")
    for _ in range(2):
        footy("import", tmp_path / "a.csv", tmp_path / "b.csv")
        assert ask("SELECT home_goals, source FROM matches") == ["1 football-data"]
