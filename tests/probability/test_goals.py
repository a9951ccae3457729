import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import poisson

from footy.probability.goals import DRAW_LIFT, GRID, MOST_TOTAL, expected_goals, outcome_chances, scorelines

rates = st.floats(0.11, 4.9)


def test_scorelines_follow_dixon_and_coles():
    home, away, rho = 1.7, 0.9, -DRAW_LIFT
    expected = np.outer(poisson.pmf(range(GRID), home), poisson.pmf(range(GRID), away))
    expected[:2, :2] *= [[1 - home * away * rho, 1 + home * rho], [1 + away * rho, 1 - rho]]
    assert scorelines(home, away) == pytest.approx(expected, abs=1e-9)


@given(home=st.floats(0, 50), away=st.floats(0, 50))
def test_results_are_the_sums_of_their_scorelines(home, away):
    grid = scorelines(home, away)
    assert (grid >= 0).all() and grid.sum() == pytest.approx(1)
    sums = [np.tril(grid, -1).sum(), np.trace(grid), np.triu(grid, 1).sum()]
    assert outcome_chances(home, away) == pytest.approx(sums)


@given(home=rates, away=rates)
def test_expected_goals_invert_outcome_chances(home, away):
    assert expected_goals(outcome_chances(home, away)) == pytest.approx([home, away], abs=1e-6)


@pytest.mark.parametrize("chances", [(0.99, 0.008, 0.002), (0.01, 0.03, 0.96), (0.2, 0.6, 0.2)])
def test_extreme_markets_are_met(chances):
    assert outcome_chances(*expected_goals(chances)) == pytest.approx(chances, abs=1e-8)


def test_a_draw_that_is_too_rare_keeps_the_ratio_of_wins():
    goals = expected_goals([0.6, 0.0, 0.4])
    home, _, away = outcome_chances(*goals)
    assert goals.sum() == pytest.approx(MOST_TOTAL)
    assert home / away == pytest.approx(1.5)


def test_any_chances_give_finite_goals():
    chances = np.vstack([np.random.default_rng(1).dirichlet([0.2] * 3, 5000), np.eye(3)])
    goals = expected_goals(chances)
    assert np.isfinite(goals).all() and (goals > 0).all()


def test_missing_chances_stay_missing_and_shapes_are_kept():
    assert np.isnan(expected_goals([[np.nan] * 3, [0.4, 0.3, 0.3]])).tolist() == [[True] * 2, [False] * 2]
    assert expected_goals(np.empty((0, 3))).shape == (0, 2)
    assert scorelines(np.ones((2, 3)), 1.0).shape == (2, 3, GRID, GRID)
