"""The nations' and clubs' ratings on a store of real matches, all later than those they were fitted on."""

import datetime as dt

import pandas as pd
import pytest

from benchmarks.support import world_data
from benchmarks.support.tournament_data import EDITIONS, add_converted_odds, import_edition
from benchmarks.world import PRICED, competitive, forecast, log_loss, scores, without_prices
from footy.competitions.worlds import worlds
from footy.cycle.importing import import_files
from footy.reports.forecast import forecast_report
from footy.store.workspace import Workspace
from tests.support.tournaments import whole


@pytest.fixture(scope="module")
def store(shared, tmp_path_factory):
    """With no more leagues than following a European cup collects."""
    workspace = Workspace(tmp_path_factory.mktemp("world"))
    codes = [
        workspace.catalogue.get(need.competition).sources.football_data for need in worlds()["clubs"].collect
    ]
    folders = [root / "football-data/mmz4281" for root in (shared, shared / "leagues")]
    import_files(
        workspace,
        [path for at in folders for code in codes for path in sorted(at.glob(f"2[2-5]*/{code}.csv"))],
    )
    world_data.import_world(workspace, shared)
    for name in ("wc2018", *PRICED, "ucl2024-25"):
        import_edition(workspace, shared / "tournaments", name)
        add_converted_odds(workspace, shared / "tournaments", name)
    import_files(workspace, [shared / "rules/asian_cup_2027_groups.csv"], "asian-cup", "2027")
    workspace.store.publish()
    return workspace


def title_chances(store, competition, season, day):
    return (
        forecast_report(store, competition, season, day, runs=20_000).frame().set_index("team")["p_champion"]
    )


def test_competitive_internationals(store, shared):
    scored = competitive(store, "men", world_data.named_internationals(store, shared, "men"))
    assert len(scored) == 2787 and scored["log_loss"].mean() <= 0.835


def test_tournaments_from_results_alone(store):
    assert log_loss(forecast("bradley-terry", whole(store, *EDITIONS["wc2018"]))) <= 0.96
    editions = (whole(store, *EDITIONS[name]) for name in PRICED)
    assert scores(pd.concat(forecast("bradley-terry", edition) for edition in editions))["kl"] <= 0.022


def test_the_champions_league_is_near_its_closing_prices(store):
    evidence = whole(store, *EDITIONS["ucl2024-25"])
    assert scores(forecast("odds-consistent", evidence))["kl"] <= 0.013
    assert scores(forecast("odds-consistent", without_prices(evidence), evidence.matches))["kl"] <= 0.017


def test_giants_are_far_above_minnows_before_a_ball_is_kicked(store):
    europe = title_chances(store, "champions-league", "2025-26", dt.date(2025, 9, 15))
    assert europe["Man City"] > 0.04 and europe["Kairat"] < 0.001
    asia = title_chances(store, "asian-cup", "2027", dt.date(2027, 1, 1))
    assert asia["South Korea"] > 0.08 and asia["Singapore"] < 0.001
