"""Forecasts of what a user has imported."""

import datetime as dt

import pytest

from footy.reports.forecast import forecast_report
from footy.reports.season.view import select_season
from footy.reports.shared.snapshot import Snapshot
from tests.support.homes import write_competition

LEAGUE = 'name = "Pub League"\nkind = "league"\n[format]\nteams = 2\n'
CUP = """name = "Pub Cup"
kind = "tournament"
[format]
teams = 4
meetings = 0
seeds = ["Anchor", "Bell", "Crown", "Dove"]
knockout = [{ stage = "semi-final", ties = ["1 v 4", "2 v 3"] }, { stage = "final" }]
"""


def load(workspace, footy, competition, matches):
    write_competition(workspace.home, "pub", competition)
    (workspace.home / "matches.csv").write_text(f"Date,Home,Away,Score\n{matches}")
    assert footy("import", workspace.home / "matches.csv", "--competition", "pub").code == 0


def test_a_season_ends_although_its_last_match_was_cancelled(workspace, footy):
    load(workspace, footy, LEAGUE, "2025-09-01,Anchor,Bell,1-0\n2025-09-08,Bell,Anchor,cancelled")
    rows = footy("forecast", "pub", "--runs", 1000, "--format", "csv").rows
    assert [(row["team"], float(row["expected_points"])) for row in rows] == [("Anchor", 3), ("Bell", 0)]


def test_the_favourites_route_leaves_out_the_rounds_that_it_has_won(workspace, footy):
    load(workspace, footy, CUP, "2025-09-01,Anchor,Dove,3-0\n2025-09-08,Bell,Crown,")
    route = footy("forecast", "pub", "--runs", 1000).err.splitlines()[-1]
    assert route.startswith("Anchor's most likely route to the title: Bell (final, ")


@pytest.mark.parametrize("model", ["odds-ratings", "shrinkage", "bradley-terry"])
def test_a_pages_fit_from_the_models_own_lookback_is_that_from_all_the_history(archive, model):
    asked = "english-championship", "2023-24", dt.date(2023, 9, 1), model
    page = select_season(Snapshot(archive), *asked).run_model().live.outlook
    whole = forecast_report(archive, *asked, runs=1).projection.outlook
    assert page.at_home == pytest.approx(whole.at_home)
