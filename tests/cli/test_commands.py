import json
import math
import subprocess
import sys

import pytest

from footy.core.limits import MOST_FILE_BYTES
from tests.support.sources.server import FileServer

TABLE_COLUMNS = [
    "group",
    "position",
    "team",
    "played",
    "won",
    "drawn",
    "lost",
    "goals_for",
    "goals_against",
    "points",
]


def chance(ran, team, outcome="p_champion"):
    return next(float(row[outcome]) for row in ran.rows if row["team"] == team)


def test_the_table_now_of_an_earlier_day_and_of_an_earlier_season(in_april, footy):
    now = footy("table", "SC0", "--format", "csv").rows
    assert list(now[0])[:10] == TABLE_COLUMNS
    assert (now[0]["team"], now[0]["points"]) == ("Hearts", "70")
    opening_day = footy("table", "scottish-premiership", "--as-of", "2025-08-02", "--format", "csv").rows
    assert [row["played"] for row in opening_day] == ["0"] * 12
    champions, *_ = json.loads(footy("table", "SC0", "--season", "2024/2025", "--format", "json").out)
    assert (champions["team"], champions["points"]) == ("Celtic", 92)


def test_a_forecast_keeps_data_and_notes_apart_and_repeats_for_a_seed(in_april, footy):
    ran = footy("forecast", "SC0", "--seed", 7, "--positions", "--format", "csv")
    assert {"team", "p_champion", "p_relegation", "expected_points", "points_p10", "points_p90"} < set(
        ran.rows[0]
    )
    assert sum(float(row["p_champion"]) for row in ran.rows) == pytest.approx(1)
    assert chance(ran, "Hearts") == chance(ran, "Hearts", "p_position_1")
    assert "Monte Carlo error" in ran.err
    assert ran == footy("forecast", "SC0", "--seed", 7, "--positions", "--format", "csv")
    assert ran != footy("forecast", "SC0", "--seed", 8, "--positions", "--format", "csv")


def test_only_what_is_mathematically_so_is_printed_as_certain(in_april, footy):
    lines = {line.split("  ")[0]: line.split() for line in footy("forecast", "SC0").out.splitlines()}
    assert "out" in lines["Aberdeen"]
    assert "<0.1%" in lines["St Mirren"]
    assert "champions" in footy("forecast", "SC0", "--season", "2024-25").out


def test_a_supposed_result_moves_the_chances_and_not_the_store(in_april, footy):
    revision = in_april.store.published_revision()
    plain = footy("forecast", "SC0", "--format", "csv")
    supposed = footy("forecast", "SC0", "--given", "Heart of Midlothian 3–0 rangers", "--format", "csv")
    assert chance(supposed, "Hearts") > chance(plain, "Hearts") + 0.1
    assert in_april.store.published_revision() == revision


def test_a_forecast_of_a_past_day_is_the_same_once_later_results_are_in(in_april, shared, footy, monkeypatch):
    arguments = ("forecast", "SC0", "--as-of", "2026-03-01", "--format", "csv")
    before = footy(*arguments).rows
    monkeypatch.delenv("FOOTY_NOW")
    assert footy("import", shared / "football-data/mmz4281/2526/SC0.csv").code == 0
    assert footy(*arguments).rows == before


def test_a_tournament_forecast_gives_the_favourites_route_and_every_pairing(archive, footy, monkeypatch):
    monkeypatch.setenv("FOOTY_HOME", str(archive.home))
    eve = (
        "world-cup",
        "--season",
        2022,
        "--as-of",
        "2022-11-20",
        "--model",
        "two-regressions",
        "--format",
        "csv",
    )
    ran = footy("forecast", *eve, "--runs", 100_000)
    assert (ran.rows[0]["team"], chance(ran, "Brazil")) == ("Brazil", pytest.approx(0.367, abs=0.006))
    assert "Brazil's most likely route to the title: " in ran.err
    pairs = {(row["team"], row["opponent"]): float(row["p_through"]) for row in footy("pairings", *eve).rows}
    assert len(pairs) == 32 * 31 / 2
    assert pairs["Argentina", "Brazil"] == pytest.approx(1 / (1 + math.exp(2.2365 - 1.9292)), abs=1e-4)


def test_the_backtest_and_shrinkage_reports_have_their_public_columns(in_april, footy):
    rows = footy(
        "backtest", "SC0", "--from", "2024-25", "--to", "2024-25", "--per-match", "--format", "csv"
    ).rows
    assert len(rows) == 228
    assert ",".join(list(rows[0])[:12]) == (
        "competition,season,date,home,away,market,p_home,p_draw,p_away,outcome,log_loss,market_log_loss"
    )
    assert rows[0]["date"] == "2024-08-03"
    assert "noise" in footy("backtest", "SC0").out
    assert json.loads(footy("shrinkage", "SC0", "SC1", "--format", "json").out)["team_seasons"] == 44
    assert "prior_games" in footy("shrinkage", "SC0").out


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["table", "scottish-premier"], "Did you mean scottish-premiership"),
        (["table", "la-liga"], "footy refresh la-liga"),
        (["table", "SC0", "--season", "1999-00"], "It has: 2023-24"),
        (["table", "SC0", "--season", "2025"], "written like 2025-26"),
        (["table", "SC0", "--as-of", "24/04/2026"], "Write it as 2026-04-24"),
        (["forecast", "SC0", "--model", "elo"], "odds-ratings"),
        (["forecast", "SC0", "--runs", "0"], "between 1 and"),
        (["forecast", "SC0", "--runs", "10000000000"], "between 1 and"),
        (["forecast", "SC0", "--seed", "-1"], "seed"),
        (["forecast", "SC0", "--given", "Celtic thrash Rangers"], "is not a result"),
        (["forecast", "SC0", "--given", "Celtik 1-0 Rangers"], "Did you mean Celtic"),
        (["forecast", "SC0", "--given", "Celtic 1-0 Livingston"], "no match left"),
        (["import", "missing.csv"], "No such file"),
        (["import", __file__, "--taken-at", "noon"], "is not a time"),
    ],
)
def test_bad_input_gets_one_clear_message(in_april, footy, arguments, cause):
    ran = footy(*arguments)
    assert (ran.code, ran.out) == (1, "")
    assert cause in ran.err


def test_an_import_goes_in_whole_or_not_at_all(workspace, footy, tmp_path):
    good, bad, huge = (tmp_path / f"{name}.csv" for name in ("good", "bad", "huge"))
    good.write_text("Date,Home,Away,Score\n01/09/22,Celtic,Hearts,2-0\n")
    bad.write_text("Date,Home,Away,Score\n31/09/22,Dundee,Hearts,2-0\n")
    huge.write_bytes(b"x" * (MOST_FILE_BYTES + 1))
    assert "31/09/22" in footy("import", good, bad, "--competition", "SC0").err
    assert "limit" in footy("import", good, huge, "--competition", "SC0").err
    assert footy("sql", "FROM matches", "--format", "csv").rows == []
    assert "added 1 match" in footy("import", good, "--competition", "SC0").err
    assert footy("sql", "SELECT date FROM matches", "--format", "csv").rows == [{"date": "2022-09-01"}]


def test_following_starts_from_the_three_default_leagues(workspace, footy):
    footy("follow", "SP1", "world-cup")
    footy("unfollow", "E0")
    followed = {
        row["competition"]
        for row in json.loads(footy("competitions", "--format", "json").out)
        if row["followed"]
    }
    assert followed == {"scottish-premiership", "scottish-championship", "la-liga", "world-cup"}


def test_an_empty_store_points_to_the_demo(workspace, footy):
    for command in ("refresh", "status"):
        ran = footy(command)
        assert ran.code == 1
        assert "footy serve --demo" in ran.err


def test_status_fails_once_the_data_is_stale(in_april, shared, footy, monkeypatch):
    with FileServer(shared / "football-data/snapshots/2026-04-24", shared / "football-data") as server:
        monkeypatch.setenv("FOOTY_SOURCES__FOOTBALL_DATA__ENABLED", "true")
        monkeypatch.setenv("FOOTY_SOURCES__FOOTBALL_DATA__BASE_URL", server.url)
        footy("unfollow", "E0", "SC1")
        footy("follow", "SC0", "--since", "2024-25")
        assert footy("refresh").code == 0
    assert footy("status").code == 0
    monkeypatch.setenv("FOOTY_NOW", "2026-05-05")
    ran = footy("status")
    assert ran.code == 1
    assert "stale" in ran.err
    monkeypatch.setenv("FOOTY_DEMO", "true")  # where the clock is meant to jump
    assert footy("status").code == 0


def test_backup_and_restore(cycled, footy, tmp_path):
    count = ("sql", "SELECT (SELECT count(*) FROM matches), (SELECT count(*) FROM match_forecasts)")
    before = footy(*count).out
    assert footy("backup", tmp_path / "copy.duckdb").code == 0
    assert "already exists" in footy("backup", tmp_path / "copy.duckdb").err
    (tmp_path / "more.csv").write_text("Date,Home,Away,Score\n01/09/22,Celtic,Hearts,2-0\n")
    footy("import", tmp_path / "more.csv", "--competition", "SC0")
    assert footy(*count).out != before
    assert footy("restore", tmp_path / "copy.duckdb").code == 0
    assert footy(*count).out == before


@pytest.mark.parametrize(
    ("arguments", "unwanted"),
    [
        (["--help"], "duckdb pydantic"),
        (["sql", "SELECT 1"], "pandas"),
        (["table", "SC0"], "numba scipy requests prefect"),
    ],
)
def test_quick_commands_load_no_heavy_library(in_april, arguments, unwanted):
    ran = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "footy", *arguments], capture_output=True, text=True
    )
    assert ran.returncode == 0
    assert not {line.split("|")[-1].strip() for line in ran.stderr.splitlines()} & set(unwanted.split())
