"""Models in the home's `models` folder: in the cycle, the commands and the pages."""

import os
import re
import subprocess
import sys
from itertools import count
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest

from footy.api import Footy
from footy.errors import CannotForecast, InputError
from footy.reports.status import status_report
from footy.store.workspace import Workspace
from tests.dashboard.reading import finished, site_of, text_of
from tests.support import islands
from tests.support.analyst import FLAT, PLAYED, TODAY, play_next_round, save_model
from tests.support.homes import write_competition
from tests.support.sources.server import FileServer

GUIDE = (Path(__file__).parents[2] / "docs/your-model.md").read_text("utf-8")
PAGES = "/competition/islands"
SCORES = "SELECT kind, p_home, count(*) FROM scores WHERE model = 'mine' GROUP BY ALL ORDER BY ALL"


def read(workspace, url):
    return text_of(finished(site_of(workspace), url).content)


def test_the_guide_goes_from_nothing_to_the_leaderboard(workspace, shared, tmp_path, monkeypatch):
    [commands] = re.findall(r"```sh\n(export.*?)```", GUIDE, re.DOTALL)
    [notebook] = re.findall(r"```python\n(.*?)```", GUIDE, re.DOTALL)
    assert len(commands.splitlines()) < 30
    files = shared / "football-data/mmz4281"
    routes = {f"/mmz4281/{year}/SC0.csv": files / year / "SC0.csv" for year in ("2425", "2526")}
    with FileServer(routes=routes) as site:
        environment = os.environ | site.environment() | {"HOME": str(tmp_path), "FOOTY_NOW": "2025-09-03"}
        environment["FOOTY_SOURCES__FOOTBALL_DATA__ENABLED"] = "true"
        script = f'footy() {{ "{sys.executable}" -m footy "$@"; }}\n{commands}'
        printed = subprocess.run(["bash", "-c", script], env=environment, capture_output=True, text=True)
    assert re.search(r"^elo +22 ", printed.stdout, re.MULTILINE), printed.stderr

    monkeypatch.setenv("FOOTY_HOME", str(tmp_path / "footy-home"))
    monkeypatch.setenv("FOOTY_NOW", "2025-09-03")
    page = finished(site_of(Workspace()), "/competition/scottish-premiership/market")
    assert page.downloads["leaderboard"]().set_index("forecaster").loc["elo", "n"] == 22
    exec(notebook, names := {})
    assert {"home_side", "elo"} < set(names["report"].summary["forecaster"])


def test_a_saved_model_is_forecast_simulated_scored_and_run_again_when_edited(analyst, footy):
    file = save_model(analyst.workspace, "mine", f"print('noise')\n{FLAT}")
    analyst.cycles()
    assert analyst.asks(SCORES) == [("replay", 0.5, PLAYED)]
    assert not analyst.cycles().forecasts
    title = "SELECT team, probability FROM outcome_forecasts WHERE model = 'mine' AND outcome = 'champion'"
    printed = footy("forecast", "islands", "--model", "mine", "--format", "csv").rows
    assert {row["team"]: float(row["p_champion"]) for row in printed} == dict(analyst.asks(title))
    assert "mine" in read(analyst.workspace, f"{PAGES}?model=mine")

    play_next_round(analyst)
    file.write_text(FLAT.replace("0.5", "0.6").replace("0.3", "0.2"))
    analyst.cycles()
    assert analyst.asks(SCORES) == [("live", 0.5, 3), ("replay", 0.6, PLAYED)]

    file.unlink()
    analyst.cycles()
    assert analyst.asks("FROM outcome_forecasts WHERE model = 'mine' AND latest") == []
    assert len(analyst.asks(SCORES)) == 2
    assert "only the match forecasts" in read(analyst.workspace, f"{PAGES}?model=mine")


def test_models_that_fail_are_named_and_hold_up_nothing(analyst, monkeypatch, tmp_path):
    monkeypatch.setenv("FOOTY_MODEL_SECONDS", "1.5")
    analyst.at(TODAY)
    seen = tmp_path / "seen"
    hangs = f"""
        import duckdb, os, pathlib, time
        def forecast(past, fixtures):
            store = duckdb.connect({str(analyst.workspace.store.path)!r}, read_only=True)
            scored = store.execute("SELECT count(*) FROM scores WHERE model = 'odds-ratings'").fetchone()[0]
            pathlib.Path({str(seen)!r}).write_text(f"{{os.getpid()}} {{scored}}")
            time.sleep(600)
    """
    faults = {
        "broken": ("def forecast(past fixtures): pass", "raised SyntaxError"),
        "dies": ("import os\ndef forecast(past, fixtures): os._exit(1)", "ended without an answer"),
        "empty": ("", "has no function called forecast"),
        "hangs": (hangs, "no answer in 1.5 seconds"),
        "raises": ("def forecast(past, fixtures):\n    past['nope']", "KeyError at line 2 of raises.py"),
    }
    for name, (code, _) in faults.items():
        save_model(analyst.workspace, name, code)
    save_model(analyst.workspace, "Odds_Ratings", FLAT)
    save_model(analyst.workspace, "_helper", FLAT)
    save_model(analyst.workspace, "mine", "from _helper import forecast")
    analyst.cycles()

    process, scored_before = map(int, seen.read_text().split())
    assert scored_before == PLAYED and not psutil.pid_exists(process)
    assert analyst.asks(SCORES) == [("replay", 0.5, PLAYED)]
    *failed, misnamed = status_report(analyst.workspace).problems
    assert len(failed) == len(faults) and "uses the name 'Odds_Ratings' itself" in misnamed
    for name, (_, fault) in faults.items():
        assert any(f"{name} failed" in problem and fault in problem for problem in failed), name

    seen.unlink()
    assert "no answer in 1.5 seconds" in read(analyst.workspace, f"{PAGES}?model=hangs")
    for name in faults.keys() - {"hangs"}:
        (analyst.workspace.home / "models" / f"{name}.py").unlink()
    assert len(status_report(analyst.workspace).problems) == 2
    assert not analyst.cycles().forecasts and not seen.exists()


def test_listing_a_model_does_not_run_it(analyst, footy, tmp_path):
    save_model(analyst.workspace, "mine", f"open({str(tmp_path / 'ran')!r}, 'w')\n{FLAT}")
    for command in ("status", "competitions", "table islands", "forecast islands", "matches islands"):
        footy(*command.split())
    [(match_id,)] = analyst.asks("SELECT max(match_id) FROM matches WHERE season = '2025-26'")
    for page in ("", "/matches", "/market", f"/match?match={match_id}", "/team?team=Bute"):
        assert "mine" in read(analyst.workspace, PAGES + page)
    assert "choose from: odds-ratings" in (wrong := footy("forecast", "islands", "--model", "mien").err)
    assert "mine." in wrong and not (tmp_path / "ran").exists()


def test_a_slow_model_forecasts_the_next_matches_first_and_catches_up_later(analyst, monkeypatch):
    monkeypatch.setattr("footy.models.own.walk.time", SimpleNamespace(monotonic=count(step=8).__next__))
    save_model(analyst.workspace, "mine", FLAT)
    analyst.cycles()
    assert analyst.asks("SELECT count(*) FROM match_forecasts WHERE model = 'mine' AND kind = 'live'") == [
        (3,)
    ]
    assert analyst.asks(SCORES)[0][2] < PLAYED
    while analyst.cycles().forecasts:
        pass
    assert analyst.asks(SCORES) == [("replay", 0.5, PLAYED)]


def test_a_backtest_scores_functions_and_leaves_out_one_that_fails(analyst):
    def flat(past, fixtures):
        return [(0.5, 0.3, 0.2)] * len(fixtures)

    def crash(past, fixtures):
        raise ValueError("no luck")

    footy = Footy()
    report = footy.backtest("islands", "2025-26", models=[flat, crash, "shrinkage"])
    assert dict(report.per_match["model"].value_counts()) == {"flat": PLAYED, "shrinkage": PLAYED}
    assert set(report.per_match["match_id"]) <= set(footy.sql("FROM matches")["match_id"])
    assert re.fullmatch(r"crash failed on Islands League, 2025-08-02. .* no luck", report.notes[0])
    with pytest.raises(CannotForecast, match="no luck"):
        footy.backtest("islands", models=crash)
    with pytest.raises(CannotForecast, match="named gives no expected goals"):
        footy.backtest("islands", models={"named": flat}, market="over-under")
    for models, fault in (
        ({"shrinkage": flat}, "uses the name"),
        ([lambda *_: 1, lambda *_: 2], "Two models"),
    ):
        with pytest.raises(InputError, match=fault):
            footy.backtest("islands", models=models)


def test_a_model_that_remembers_its_calls_sees_no_result_ahead(analyst):
    lower = islands.FILE.replace("IS1", "IS2").replace('kind = "league"', 'kind = "league"\npool = "islands"')
    write_competition(analyst.workspace.home, "skerries", f"tier = 2\n{lower}")
    analyst.at(TODAY)
    for year in (2023, 2024):
        analyst.receives(islands.season_file(islands.season(year, tuple("UVWXYZ"))).replace("IS1", "IS2"))
    latest = []

    def remembers(past, fixtures):
        latest.append(past["date"].max())
        assert max(latest) < fixtures["date"].min()
        return [(1.5, 1.0)] * len(fixtures)

    report = Footy().backtest(["islands", "skerries"], "2024-25", "2024-25", models=remembers, seasons=True)
    assert (len(report.per_match), report.notes) == (60, ())
    assert set(report.seasons["competition"]) == {"islands", "skerries", "all"}
