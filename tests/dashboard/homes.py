"""Homes for the dashboard's tests. Each keeps its clock and settings in its own folder."""

import csv
import datetime as dt
from itertools import permutations

import numpy as np

from benchmarks.support.tournament_data import add_converted_odds, import_edition
from footy.core.clock import parse_time
from footy.cycle.importing import import_files
from footy.cycle.refresh import refresh
from footy.demo.competitions import CUP, LEAGUE, competition_files, odds_tables
from footy.demo.documents import document
from footy.demo.league import league_matches
from footy.models import model_names
from footy.reports.shared.text import chance_text, settled_words
from footy.sources.registry import SOURCES
from footy.store.record.following import follow
from footy.store.workspace import Workspace
from tests.support.homes import write_competition

RUNS = 5000
MARKUP, FORMULA, TEMPLATE = "<img src=x onerror=alert(1)>", "=1+1", "<b>%{y}</b> & `Co`/?#"
ODD_TEAMS = (MARKUP, FORMULA, TEMPLATE, "Zürich Rovers")
ODD_BOOKMAKER = "@SUM(1) <i>Bet</i>"

_ZONE_WORDS = {
    "relegation": {"certain": "relegated", "impossible": "safe"},
    "top_four": {"certain": "qualified", "impossible": "out"},
}
_ODD_LEAGUE = """
name = "Odd <u>League</u>"
kind = "league"
[format]
teams = 4
meetings = 4
zones = [{ name = "relegation", label = "<s>Down</s>", places = "4", tone = "bad" }]
"""
_ODD_CUP = """
name = "Odd Cup"
kind = "tournament"
[format]
teams = 4
meetings = 0
neutral = true
knockout = [{ stage = "semi-final", pairing = "drawn" }, { stage = "final" }]
"""


def new_home(folder, now, settings=""):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "now").write_text(now)
    off = "".join(f"[sources.{name}]\nenabled = false\n" for name in SOURCES)
    (folder / "footy.toml").write_text(f"now = '{folder / 'now'}'\nruns = {RUNS}\n{settings}\n{off}")
    return Workspace(folder)


def cycle(workspace, *competitions):
    with workspace.store.writing() as connection:
        for slug in competitions:
            follow(connection, slug)
    refresh(workspace)
    return workspace


def demo(folder):
    """The demo on 30 January 2026, before the last round of its cup's groups, and a league with no format."""
    for name, text in {**competition_files(), "plain-league.toml": 'name = "Plain"\nkind = "league"'}.items():
        write_competition(folder, name.removesuffix(".toml"), text)
    workspace, now, later = (
        new_home(folder, "2026-05-01"),
        parse_time("2026-01-30T18:00"),
        parse_time("2026-05-01"),
    )

    def saved(path, time):
        (file := folder / path.replace("/", "-")).write_text(document(path, time), "utf-8")
        return file

    import_files(workspace, [saved(f"{CUP}/2026.json", later)], CUP)
    for table in odds_tables(2025):
        import_files(workspace, [saved(table.path, later)], CUP, "2026", table.market, table.taken_at)
    (folder / "now").write_text(now.isoformat())
    paths = [*(f"mmz4281/{year}/FAB.csv" for year in ("2324", "2425", "2526")), "fixtures.csv"]
    import_files(workspace, [saved(path, now) for path in paths])
    played = [match for match in league_matches(2025) if match.is_over(now)]
    rows = [(m.kickoff.date(), f"Old {m.home}", f"Old {m.away}", *m.goals) for m in played]
    import_rows(workspace, "plain-league", ("Date", "Home", "Away", "Home goals", "Away goals"), rows)
    return cycle(workspace, LEAGUE, CUP, "plain-league")


def world_cup(folder, shared):
    """The 2022 World Cup before the last round of its groups."""
    workspace = new_home(folder, "2023-01-01")
    import_edition(workspace, shared / "tournaments", "wc2022")
    add_converted_odds(workspace, shared / "tournaments", "wc2022")
    (folder / "now").write_text("2022-11-28T20:00Z")
    return cycle(workspace, "world-cup")


def odd(folder, settings=""):
    """A league and a pure knockout whose names would do harm if they were not kept as text."""
    write_competition(folder, "odd-league", _ODD_LEAGUE)
    write_competition(folder, "odd-cup", _ODD_CUP)
    workspace, goals = new_home(folder, "2025-11-21T12:00Z", settings), np.random.default_rng(1)
    rows = []
    for year in (2023, 2024, 2025):
        for week, (home, away) in enumerate(2 * list(permutations(ODD_TEAMS, 2))):
            day = dt.date(year, 8, 2) + dt.timedelta(weeks=week)
            score = "{}-{}".format(*goals.poisson(1.4, 2)) if day < dt.date(2025, 11, 21) else ""
            rows.append((day, home, away, score, ODD_BOOKMAKER, 2.2, 3.4, 3.2))
    header = ("Date", "Home", "Away", "Score", "Bookmaker", "Home odds", "Draw odds", "Away odds")
    import_rows(workspace, "odd-league", header, rows)
    ties = [
        ("2025-11-15", *ODD_TEAMS[:2], "2-0", "Semi-final"),
        ("2025-11-25", *ODD_TEAMS[2:], "", "Semi-final"),
    ]
    import_rows(workspace, "odd-cup", (*header[:4], "Stage"), ties)
    return cycle(workspace, "odd-league", "odd-cup")


def import_rows(workspace, competition, header, rows):
    path = workspace.home / "typed.csv"
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([header, *rows])
    import_files(workspace, [path], competition)


def report(workspace, day, score):
    """Imports and publishes the score of the odd league's match of that day."""
    sql = "SELECT date, home, away FROM matches WHERE competition = 'odd-league' AND date = ?"
    [match] = query(workspace, sql, day)
    import_rows(workspace, "odd-league", ("Date", "Home", "Away", "Score"), [(*match, score)])
    workspace.store.publish()


def query(workspace, sql, *values):
    with workspace.store.reading() as connection:
        return connection.execute(sql, values).fetchall()


def stored_chances(home, slug, outcome, model=None):
    """The latest, by team, as a page words them."""
    competition = home.catalogue.get(slug)
    sql = "SELECT team, probability, settled FROM outcome_forecasts WHERE latest"
    sql += " AND competition = ? AND model = ? AND outcome = ?"
    rows = query(home, sql, slug, model or model_names(competition)[0], outcome)
    words = _ZONE_WORDS.get(outcome) or settled_words(outcome, league=False)
    return {team: chance_text(chance, settled, **words) for team, chance, settled in rows}
