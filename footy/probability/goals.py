"""From expected goals to scorelines and results, and back.

Each side's goals are Poisson, with the low-score correction of Dixon and Coles (1997), which moves a
little chance from 1-0 and 0-1 to 0-0 and 1-1 and leaves both means as they were.
"""

import numpy as np
from numpy.typing import ArrayLike

from footy.core.outlook import Floats

GRID = 16  # goals 0 to 15; the last cell holds "15 or more"
DRAW_LIFT = 0.08  # minus Dixon and Coles's rho
LEAST_TOTAL, MOST_TOTAL = 0.2, 10.0
EXTRA_TIME_SHARE = 30 / 90  # of a match's expected goals

_LEAST_CHANCE = 1e-6
_NEWTON_STEPS = 40
_TOLERANCE = 1e-7
_FIRST_LOG_TOTAL, _FIRST_SUPREMACY_BY_LOG_ODDS = 1.0, 0.45  # where Newton's method starts


def scorelines(home_xg: ArrayLike, away_xg: ArrayLike) -> Floats:
    """[..., h, a]: the chance of the score h-a."""
    home_xg, away_xg = _rates(home_xg, away_xg)
    chances = np.einsum("h...,a...->...ha", _poisson(home_xg), _poisson(away_xg))
    chances[..., :2, :2] += np.multiply.outer(_moved(home_xg, away_xg), [[1, -1], [-1, 1]])
    return chances


def outcome_chances(home_xg: ArrayLike, away_xg: ArrayLike) -> Floats:
    """[..., 3]: the chances of a home win, a draw and an away win."""
    home_xg, away_xg = _rates(home_xg, away_xg)
    return np.stack(_outcomes(_poisson(home_xg), _poisson(away_xg), _moved(home_xg, away_xg)), axis=-1)


def expected_goals(chances: ArrayLike) -> Floats:
    """[..., 2]: the home and away goals whose `outcome_chances` are `chances`. NaN rows stay NaN.

    A draw too rare or too common for any total from LEAST_TOTAL to MOST_TOTAL gets the nearer limit,
    and the ratio of home to away wins is still met.
    """
    chances = np.asarray(chances, dtype=float)
    home, draw, away = np.maximum(chances.reshape(-1, 3), _LEAST_CHANCE).T
    wanted = np.log([home / away, draw / (home + away)])
    log_total = np.where(np.isfinite(wanted).all(axis=0), _FIRST_LOG_TOTAL, np.nan)
    supremacy = _FIRST_SUPREMACY_BY_LOG_ODDS * wanted[0]
    pending = np.flatnonzero(np.isfinite(log_total))
    for _ in range(_NEWTON_STEPS):
        if not len(pending):
            break
        steps = _newton_step(log_total[pending], supremacy[pending], wanted[:, pending])
        log_total[pending] += steps[0]
        supremacy[pending] += steps[1]
        pending = pending[np.abs(steps).max(axis=0) > _TOLERANCE]
    return np.stack(_split_total(log_total, supremacy), axis=-1).reshape(*chances.shape[:-1], 2)


def with_supremacy(supremacy: Floats, level: float) -> tuple[Floats, Floats]:
    """The home and away goals whose difference is `supremacy` and whose geometric mean is `level`."""
    total = np.hypot(supremacy, 2 * level)
    return (total + supremacy) / 2, (total - supremacy) / 2


def _split_total(log_total: Floats, supremacy: Floats) -> tuple[Floats, Floats]:
    """Home and away goals from the log of their sum and the supremacy, the log of their ratio."""
    total = np.exp(log_total)
    return total / (1 + np.exp(-supremacy)), total / (1 + np.exp(supremacy))


def _newton_step(log_total: Floats, supremacy: Floats, wanted: Floats) -> Floats:
    """The total's step is limited first, so that the supremacy's step suits the total that is reached."""
    miss, (ratio_by_total, draw_by_total), (ratio_by_supremacy, draw_by_supremacy) = _linearised(
        log_total, supremacy
    )
    miss -= wanted
    determinant = ratio_by_supremacy * draw_by_total - ratio_by_total * draw_by_supremacy
    total_step = np.clip(
        (draw_by_supremacy * miss[0] - ratio_by_supremacy * miss[1]) / determinant, -0.5, 0.5
    )
    total_step = np.clip(log_total + total_step, np.log(LEAST_TOTAL), np.log(MOST_TOTAL)) - log_total
    supremacy_step = np.clip(-(miss[0] + ratio_by_total * total_step) / ratio_by_supremacy, -2, 2)
    return np.array([total_step, supremacy_step])


def _linearised(log_total: Floats, supremacy: Floats) -> tuple[Floats, Floats, Floats]:
    """The log odds of home to away and of a draw, and their slopes by log total and by supremacy."""
    home_xg, away_xg = _split_total(log_total, supremacy)
    home_goals, away_goals, moved = _poisson(home_xg), _poisson(away_xg), _moved(home_xg, away_xg)
    home, draw, away = _outcomes(home_goals, away_goals, moved)
    level = draw - 2 * moved
    one_up, one_down = _dot(home_goals[1:], away_goals[:-1]), _dot(home_goals[:-1], away_goals[1:])

    def slopes(home_change: Floats, away_change: Floats) -> Floats:
        return np.array(
            [home_change / home - away_change / away, -(home_change + away_change) / (draw * (home + away))]
        )

    home_moved, away_moved = moved * (1 - home_xg), moved * (1 - away_xg)
    by_home = slopes(home_xg * level - home_moved, -home_xg * one_down - home_moved)
    by_away = slopes(-away_xg * one_up - away_moved, away_xg * level - away_moved)
    by_supremacy = (by_home * away_xg - by_away * home_xg) / (home_xg + away_xg)
    return np.log([home / away, draw / (home + away)]), by_home + by_away, by_supremacy


def _rates(home_xg: ArrayLike, away_xg: ArrayLike) -> tuple[Floats, Floats]:
    home, away = np.broadcast_arrays(np.clip(home_xg, 0.0, MOST_TOTAL), np.clip(away_xg, 0.0, MOST_TOTAL))
    return home, away


def _poisson(rate: Floats) -> Floats:
    """[goals, ...]: goals come first, so that every step runs over adjacent memory."""
    chances = np.empty((GRID, *rate.shape))
    chances[0] = np.exp(-rate)
    for goals in range(1, GRID - 1):
        chances[goals] = chances[goals - 1] * rate / goals
    chances[-1] = np.maximum(1 - chances[:-1].sum(axis=0), 0)
    return chances


def _moved(home_xg: Floats, away_xg: Floats) -> Floats:
    """The chance that 1-0 and 0-1 each lose, and that 0-0 and 1-1 each gain."""
    return DRAW_LIFT * home_xg * away_xg * np.exp(-home_xg - away_xg)


def _outcomes(home_goals: Floats, away_goals: Floats, moved: Floats) -> tuple[Floats, Floats, Floats]:
    home = _dot(home_goals[1:], away_goals[:-1].cumsum(axis=0))
    away = _dot(away_goals[1:], home_goals[:-1].cumsum(axis=0))
    return home - moved, _dot(home_goals, away_goals) + 2 * moved, away - moved


def _dot(first: Floats, second: Floats) -> Floats:
    return np.einsum("g...,g...->...", first, second)
