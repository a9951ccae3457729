import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import brentq

from footy.errors import InputError
from footy.probability.margins import METHODS, remove_margin

markets = st.lists(st.floats(1.01, 2000), min_size=2, max_size=50)


@pytest.mark.parametrize("method", METHODS)
@given(odds=markets)
def test_chances_sum_to_one_and_keep_the_order_of_the_prices(method, odds):
    chances = remove_margin(sorted(odds), method)
    assert chances.sum() == pytest.approx(1)
    assert (chances >= 0).all() and (np.diff(chances) <= 1e-12).all()


@given(odds=markets)
def test_power_agrees_with_a_bracketing_solver(odds):
    implied = 1 / np.array(odds)
    exponent = brentq(lambda k: (implied**k).sum() - 1, 1e-3, 1e4)
    assert remove_margin(odds) == pytest.approx(implied**exponent, abs=1e-9)


@pytest.mark.parametrize("insiders", [-0.02, 0.01, 0.1])
def test_shin_recovers_the_chances_behind_prices_that_his_bookmaker_set(insiders):
    chances = np.array([0.6, 0.25, 0.15])
    weights = np.sqrt(insiders * chances + (1 - insiders) * chances**2)
    assert remove_margin(1 / (weights * weights.sum()), "shin") == pytest.approx(chances)


def test_proportional_scales_the_book():
    assert remove_margin([1.6, 3.2, 3.2], "proportional") == pytest.approx([0.5, 0.25, 0.25])


@pytest.mark.parametrize("method", METHODS)
def test_a_book_under_100_percent_raises_every_chance(method):
    odds = np.array([2.1, 3.9, 4.4])
    assert (remove_margin(odds, method) > 1 / odds).all()


@pytest.mark.parametrize("method", METHODS)
def test_a_faulty_market_is_nan_and_costs_the_others_nothing(method):
    chances = remove_margin([[2, np.nan, 4], [0, 3, 4], [1, 3, 4], [2, 4, 4]], method)
    assert np.isnan(chances[:3]).all()
    assert chances[3] == pytest.approx([0.5, 0.25, 0.25])


def test_the_shape_is_kept():
    assert remove_margin(np.empty((0, 3))).shape == (0, 3)
    assert remove_margin(np.full((3, 9000, 2), 1.9)) == pytest.approx(np.full((3, 9000, 2), 0.5))


def test_an_unknown_method_is_refused():
    with pytest.raises(InputError, match="power, proportional, shin"):
        remove_margin([2, 2], "additive")
