import datetime as dt
import gzip
from pathlib import Path

import duckdb
import pytest

from footy.api import Footy
from footy.cycle.importing import undo
from tests.support import islands
from tests.support.islands import fixture_file, respelt, season_file, typed_file

SEASON = islands.season()
FIRST = SEASON[0]
FIRST_SCORE = "SELECT home_goals, away_goals FROM matches ORDER BY date, home LIMIT 1"
DATA_VIEWS = (
    *("matches", "odds", "benchmark_odds", "outright_odds", "standings", "seasons"),
    *("disagreements", "set_aside", "names_to_map", "held_back", "audit"),
)
RELEASED = Path(__file__).parent / "released" / "footy.duckdb.gz"


def views(owner, names=DATA_VIEWS):
    return {name: owner.asks(f"FROM {name} ORDER BY ALL") for name in names}


def with_score(matches, goals):
    return [FIRST._replace(goals=goals), *matches[1:]]


@pytest.fixture
def october(owner):
    owner.at("2025-10-01")
    return owner


def test_imports_are_listed_and_undone_by_their_id(october, footy):
    first, second = (
        october.saves(season_file(SEASON[:9])),
        october.saves(typed_file(with_score(SEASON[:1], (9, 9)))),
    )
    assert "`footy undo 1`" in footy("import", first).err
    before = views(october)
    footy("import", second)
    assert "undo" not in footy("import", second).err
    listed = footy("imports", "--format", "csv").rows
    assert [(row["id"], row["file"], row["season"]) for row in listed] == [
        ("1", str(first), "2025-26"),
        ("2", str(second), "2025-26"),
    ]
    assert [list(row.values())[5:9] for row in listed] == [["9", "0", "18", "6"], ["0", "1", "0", "0"]]

    assert footy("undo", 2).code == 0
    assert (views(october), len(Footy().imports())) == (before, 1)
    assert "undone already" in footy("undo", 2).err
    assert "no import 7" in footy("undo", 7).err
    footy("undo", 1)
    assert not any(views(october).values())


def test_what_a_source_said_after_an_import_outlasts_its_undoing(october):
    copy = october.imports(season_file(respelt(SEASON[:12], "Eigg", "EIGG F.C.")))
    october.receives(season_file(SEASON[:9]))
    assert october.asks("SELECT count(*) FROM odds") == [(24,)]
    undo(october.workspace, copy)
    assert october.asks("SELECT count(*) FROM odds") == [(18,)]
    assert october.asks("SELECT team FROM standings ORDER BY team") == [(team,) for team in islands.TEAMS]


def test_recorded_forecasts_stay_and_are_scored_again_when_the_result_returns(owner, footy):
    owner.at("2025-08-22")
    owner.receives(season_file(SEASON[:9]))
    owner.receives(fixture_file(SEASON[9:12]))
    owner.cycles()
    owner.at("2025-08-25")
    results = owner.saves(typed_file(SEASON[9:12]))
    footy("import", results)
    record = views(owner, ["match_forecasts", "scores"])
    footy("undo", 1)
    assert owner.asks("FROM scores WHERE kind = 'live'") == []
    footy("import", results)
    assert views(owner, record) == record


def test_last_seasons_results_under_the_wrong_season_stop_the_import(october, footy):
    october.at("2026-06-01")
    october.receives(season_file(SEASON))
    before = views(october)
    rows = (f"{m.date:%d %b},{m.home},{m.away},{m.goals[0]}-{m.goals[1]}" for m in islands.season(2024))
    wrong = october.saves("\n".join(["Date,Home,Away,Score", *rows]))
    ran = footy("import", wrong, "--competition", "islands", "--season", "2025-26")
    assert (ran.code, views(october), october.asks("FROM imports")) == (1, before, [])
    assert all(words in ran.err for words in ("would overwrite 2", "would become", "--force"))

    assert footy("import", wrong, "--competition", "islands", "--season", "2025-26", "--force").code == 0
    assert views(october) != before
    footy("undo", 1)
    assert views(october) == before


@pytest.mark.parametrize("year", [2025, 2026])
def test_a_file_of_unknown_teams_stops_the_import(october, footy, year):
    october.receives(season_file(SEASON[:12]))
    strangers = october.saves(typed_file(islands.season(year, ("Barra", "Canna", "Mull", "Rum"))))
    ran = footy("import", strangers)
    assert ran.code == 1
    assert "4 of its 4 teams are unknown" in ran.err
    assert footy("import", strangers, "--force").code == 0


@pytest.mark.parametrize("arrives", ["imports", "receives"])
def test_an_old_copy_brings_back_no_score_that_the_source_has_corrected(october, arrives):
    getattr(october, arrives)(season_file(SEASON[:12]))
    october.imports(season_file(with_score(SEASON[:9], (9, 9))))
    assert october.asks(FIRST_SCORE) == [FIRST.goals]


@pytest.mark.parametrize("arrives", ["imports", "receives"])
def test_the_right_file_takes_back_a_score_from_another_copy(october, arrives):
    getattr(october, arrives)(season_file(SEASON))
    october.imports(season_file(with_score(SEASON, (9, 9))))
    assert october.asks(FIRST_SCORE) == [(9, 9)]
    october.imports(season_file(SEASON))
    assert october.asks(FIRST_SCORE) == [FIRST.goals]
    assert october.asks("SELECT DISTINCT source FROM matches") == [("football-data",)]


@pytest.fixture
def released(owner):
    """A home that `released/write.py` made with the released commit, and what its views held."""
    path = owner.workspace.store.path
    path.write_bytes(gzip.decompress(RELEASED.read_bytes()))
    with duckdb.connect(path, read_only=True) as connection:
        names = [name for (name,) in connection.execute("SHOW TABLES").fetchall()]
        held = {name: connection.sql(f"FROM {name} ORDER BY ALL") for name in names}
        held = {
            name: (", ".join(f'"{c}"' for c in rows.columns), rows.fetchall()) for name, rows in held.items()
        }
    owner.at("2025-09-08")
    return held


def test_a_released_store_is_read_whole_and_a_reader_writes_nothing(owner, released):
    files = sorted(owner.workspace.home.rglob("*"))
    with owner.workspace.store.reading() as connection:
        for name, (columns, rows) in released.items():
            assert connection.execute(f"SELECT {columns} FROM {name} ORDER BY ALL").fetchall() == rows, name
    assert len(Footy().sql("FROM scores")) == len(released["scores"][1]) > 0
    assert sorted(owner.workspace.home.rglob("*")) == files


def test_a_released_store_upgrades_with_nothing_lost_and_its_imports_can_be_undone(owner, released, footy):
    owner.cycles()
    assert len(list(owner.workspace.store.kept.glob("before-migration-from-3-*"))) == 1
    for name in ("matches", "standings", "outright_odds", "set_aside", "names_to_map", "source_runs"):
        columns, rows = released[name]
        assert owner.asks(f"SELECT {columns} FROM {name} ORDER BY ALL") == rows, name
    columns, rows = released["scores"]
    assert set(rows) <= set(owner.asks(f"SELECT {columns} FROM scores"))

    imports = owner.asks("SELECT id, season FROM imports")
    assert imports[:6] == [(1, "2024-25"), *((number, "2025-26") for number in range(2, 7))]
    assert imports[6:] == [(number, "2023-24") for number in (7, 8, 9)]
    for edited_copy in (9, 8):
        footy("undo", edited_copy)
    assert owner.asks("SELECT count(*) FROM matches WHERE season = '2023-24' AND home_goals IS NULL") == [
        (1,)
    ]
    footy("undo", 7)
    played = "SELECT count(home_goals), count(*) FROM matches WHERE season = '2025-26'"
    assert (owner.asks(played), owner.asks(f"{FIRST_SCORE} OFFSET 30")) == ([(18, 21)], [(9, 9)])
    footy("undo", 6)
    assert owner.asks(played) == [(15, 21)]
    footy("undo", 4)
    assert owner.asks(f"{FIRST_SCORE} OFFSET 30") == [FIRST.goals]
    for number in (1, 2, 3, 5):
        assert footy("undo", number).code == 0
    assert owner.asks("SELECT count(*), max(date) FROM matches") == [(15, dt.date(2025, 8, 30))]
    assert owner.asks("FROM outright_odds") == owner.asks("FROM names_to_map") == []


def test_a_result_dated_next_month_stops_the_import(october, footy):
    october.receives(season_file(SEASON[:24]))
    ran = footy("import", october.saves(typed_file([SEASON[24]._replace(date=dt.date(2025, 10, 27))])))
    assert (ran.code, october.asks("FROM imports")) == (1, [])
    assert "has a result on 2025-10-27, which is yet to come" in ran.err


def test_undoing_needs_the_competitions_file(october, footy):
    october.imports(season_file(SEASON[:3]))
    (october.workspace.home / "competitions/islands.toml").unlink()
    assert "Put competitions/islands.toml back" in footy("undo", 1).err
