import math
from itertools import product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from footy.probability.goal_markets import both_score, home_handicap, over
from footy.probability.goals import GRID, outcome_chances, scorelines
from footy.reports.season.score_grid import ScoreGrid
from footy.scoring.bets import place_bets, summarise_bets
from footy.scoring.matches import as_over_under, score_forecasts, score_over_under
from tests.scoring.test_settle import history, match

goals = st.floats(0.2, 4)


def paid(bet, home, away):
    """What a bookmaker returns on a stake of one. A quarter line is two bets, of half the stake each."""
    if bet.market == "exact-score":
        return bet.fair_odds * (bet.selection == (f"{home}-{away}" if max(home, away) <= 5 else "other"))
    if bet.market == "both-score":
        return bet.fair_odds * ((home > 0 and away > 0) == (bet.selection == "yes"))
    returns = []
    for line in [bet.line - 0.25, bet.line + 0.25] if bet.line % 0.5 else [bet.line]:
        ahead = {"over": home + away - line, "under": line - home - away}
        ahead |= {"home": home + line - away, "away": away + line - home}
        returns.append(bet.fair_odds if ahead[bet.selection] > 0 else float(ahead[bet.selection] == 0))
    return sum(returns) / len(returns)


@pytest.mark.parametrize("expected", [(1.6, 1.1), (0.4, 3.2)])
def test_every_bet_breaks_even_at_its_fair_odds_over_the_score_grid(expected):
    grid = ScoreGrid(*expected)
    assert len(grid.markets()) == 139
    for bet in grid.markets().itertuples():
        scores = product(range(GRID), repeat=2)
        assert sum(grid.chances[score] * paid(bet, *score) for score in scores) == pytest.approx(1), bet


@given(home=goals, away=goals)
def test_the_plain_lines_have_their_closed_forms(home, away):
    scores, (win, draw, loss) = scorelines(home, away), outcome_chances(home, away)
    assert over(scores).chance == pytest.approx(stats.poisson.sf(2, home + away))
    assert home_handicap(scores, -0.5).chance == pytest.approx(win)
    assert home_handicap(scores, 0).chance == pytest.approx(win / (win + loss))
    assert home_handicap(scores, -0.25) == pytest.approx((win, loss + draw / 2))
    assert both_score(scores).chance == pytest.approx(scores[1:, 1:].sum())


def forecasts(matches, **figures):
    return matches[["match_id"]].assign(market="1x2", model="ours", **figures)


def test_over_under_is_settled_on_90_minutes_against_its_own_price():
    odds = {"close_over": 1.5, "close_under": 3.0, "close_total_is_earlier": 0, "close_is_earlier": 1}
    matches = history(
        match("A", "B", (2, 1), **odds), match("C", "D", (1, 1), et=(3, 1)), match("E", "F", et=(2, 1))
    )
    scored = as_over_under(score_over_under(forecasts(matches, home_xg=1.5, away_xg=1.0), matches))
    chance = stats.poisson.sf(2, 2.5)
    assert list(scored["outcome"]) == ["over", "under"]
    assert list(scored["log_loss"]) == pytest.approx([-math.log(chance), -math.log(1 - chance)])
    assert (scored.at[0, "market_p_over"], scored.at[0, "benchmark"]) == (pytest.approx(2 / 3), "closing")


def priced(goals, close=(2.0, 4.0, 4.0), earlier=0):
    odds = dict(zip(["close_home", "close_draw", "close_away"], close, strict=True), close_is_earlier=earlier)
    return match("A", "B", goals, "league", early_home=2.2, early_draw=3.5, early_away=4.0, **odds)


def test_flat_stakes_worked_by_hand():
    matches = history(priced((1, 0)), priced((0, 1), (2.5, 10 / 3, 10 / 3)), priced((1, 1), earlier=1))
    scored = score_forecasts(forecasts(matches, p_home=0.5, p_draw=0.3, p_away=0.2), matches)
    bets = place_bets(scored)
    assert list(bets["bet"]) == ["H", "D"] * 3
    assert list(bets["profit"]) == pytest.approx([1.2, -1, -1, -1, -1, 2.5])
    assert list(bets["closing_value"]) == pytest.approx(
        [0.1, -0.125, -0.12, 0.05, np.nan, np.nan], nan_ok=True
    )
    [row] = summarise_bets(scored, bets).itertuples()
    assert (row.matches, row.bets, row.roi, row.clv) == pytest.approx((3, 6, -0.05, -0.02375))
    interval = stats.ttest_1samp([0.1, -1, 0.75], 0).confidence_interval()  # each match's two bets as one
    assert (row.roi_low, row.roi_high) == pytest.approx(tuple(interval))
    assert row.verdict == "ours would have lost 5.0% of its stakes, but 6 bets can show nothing."
    assert list(place_bets(scored, edge=0.07)["bet"]) == ["H"] * 3
    assert (
        summarise_bets(scored, place_bets(scored, edge=0.5)).at[0, "verdict"]
        == "ours found no price to back."
    )


@pytest.mark.parametrize(
    ("wins", "words"),
    [(90, "lost 1.0% .* could be luck"), (150, "won 65.0% .* more than luck.* to win 10.0%")],
)
def test_the_verdict_follows_the_interval(wins, words):
    matches = history(*(priced((1, 0) if number < wins else (0, 1)) for number in range(200)))
    scored = score_forecasts(forecasts(matches, p_home=0.6, p_draw=0.2, p_away=0.2), matches)
    assert pd.Series(summarise_bets(scored, place_bets(scored))["verdict"]).str.contains(words).all()
