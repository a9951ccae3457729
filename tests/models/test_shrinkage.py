import datetime as dt

import numpy as np
import pytest

from footy.models.league import shrinkage
from footy.models.league.divisions import POINTS, read_divisions
from footy.probability.goals import outcome_chances
from footy.reports.shared.selection import select_evidence
from tests.support.leagues import evidence_of, play_season


def test_a_teams_strength_earns_its_shrunken_points_against_an_average_team(archive):
    evidence = select_evidence(archive, "E0", "2024-25", dt.date(2024, 9, 24), with_history=True)
    *earlier, current = read_divisions(evidence.history[evidence.history["competition"] == "premier-league"])
    estimates = shrinkage.measure_prior(earlier).estimate(current.points, current.played)
    at_home = outcome_chances(*np.moveaxis(shrinkage.outlook(evidence).at_home, -1, 0))
    earned = ((at_home @ POINTS).mean(axis=1) + (at_home @ POINTS[::-1]).mean(axis=0)) / 2
    assert earned == pytest.approx(estimates[np.argsort(current.teams)], abs=0.04)


def test_the_prior_comes_from_earlier_seasons_only():
    assert "a typical league" in shrinkage.outlook(evidence_of(play_season(2022))).note
    assert (
        "8 earlier team-seasons" in shrinkage.outlook(evidence_of(play_season(2021), play_season(2022))).note
    )


def test_a_league_of_equals_keeps_next_to_nothing_of_early_form():
    season = play_season(2022).assign(home_goals=1.0, away_goals=0.0)
    assert 0 < shrinkage.measure_prior(read_divisions(season)).kept(5) < 0.05
