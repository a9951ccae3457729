"""A model's expected goals for particular matches, as coordinates on the kernel's grid."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from footy.core.outlook import Floats, Outlook
from footy.errors import CannotForecast
from footy.probability.goals import scorelines
from footy.simulation.kernel import grid
from footy.simulation.kernel.arrays import Bytes, Ints
from footy.simulation.kernel.random_numbers import as_deck
from footy.simulation.kernel.tiebreaks import GOAL_BITS
from footy.simulation.state.matches import Match

_PAIRS_A_ROW = grid.COLUMNS // 2
_LEAST_GOALS = 0.01  # so that even a hopeless side can be given a win


class ExpectedGoals:
    """`by_ground` is [ground, i, j]: the expected goals of (i, j), for a ground of 0, 1 or -1."""

    def __init__(self, outlook: Outlook) -> None:
        pairs = ~np.eye(len(outlook.spread), dtype=bool)
        figures: list[ArrayLike] = [outlook.at_home[pairs], outlook.neutral[pairs], outlook.spread]
        figures += [outlook.drift, *outlook.priced.values()]
        figures += [] if outlook.advance is None else [outlook.advance[pairs]]
        if not all(np.isfinite(some).all() for some in figures):
            raise CannotForecast("The model gave a strength or a price that is not a number.")
        away = outlook.at_home.transpose(1, 0, 2)[..., ::-1]
        self.by_ground = np.nan_to_num(np.stack([outlook.neutral, outlook.at_home, away]))
        self._priced = outlook.priced
        self._supposed: list[Floats] = []  # the chance of each score, in each match with a supposed result

    def coordinates(self, matches: Sequence[Match], share: float = 1.0) -> Ints:
        """For `share` of each match's length. A price replaces the model."""
        ground, home, away = (
            np.array([(m.ground, m.home, m.away) for m in matches], dtype=int).reshape(-1, 3).T
        )
        found = grid.coordinates(share * self.by_ground[ground, home, away], moves=True)
        if priced := [index for index, match in enumerate(matches) if match.match_id in self._priced]:
            goals = np.array([self._priced[matches[index].match_id] for index in priced])
            found[priced] = grid.coordinates(share * goals, moves=False)
        for index, match in enumerate(matches):
            if match.supposed is not None:
                found[index] = self._suppose(match, match.supposed)
        return found

    def decks(self, *used: Ints) -> Bytes:
        """The grid as far as the `used` coordinates reach, and after it the decks of supposed results."""
        if not self._supposed:
            return grid.covering(*used)
        rows = np.zeros((len(self._supposed) // _PAIRS_A_ROW + 1, grid.COLUMNS, grid.QUANTILES), np.uint8)
        for number, chances in enumerate(self._supposed):
            row, column = divmod(number, _PAIRS_A_ROW)
            # A tie reads the mirrored column when its sides are named the other way round.
            rows[row, column], rows[row, -1 - column] = _quantiles(chances), _quantiles(chances.T)
        return np.concatenate([self._whole_grid, as_deck(rows).ravel()])

    @cached_property
    def _whole_grid(self) -> Bytes:
        goals = np.reshape([*self.by_ground.reshape(-1, 2), *self._priced.values()], (-1, 2))
        return grid.covering(grid.coordinates(goals, moves=False))

    def _suppose(self, match: Match, result: int) -> int:
        """The coordinates of a deck that holds only the scores with that result."""
        goals = self._priced.get(match.match_id, self.by_ground[match.ground, match.home, match.away])
        chances = scorelines(*np.maximum(goals, _LEAST_GOALS))
        chances *= np.sign(np.subtract(*np.indices(chances.shape))) == result
        row, column = divmod(len(self._supposed), _PAIRS_A_ROW)
        self._supposed.append(chances / chances.sum())
        row += len(self._whole_grid) // (grid.COLUMNS * grid.DECK)
        return row * grid.FINE | column * grid.FINE << grid.SUPREMACY_SHIFT


def _quantiles(chances: Floats) -> np.ndarray:
    """Scorelines, each as often as its chance says."""
    scores = np.searchsorted(chances.cumsum(), (np.arange(grid.QUANTILES) + 0.5) / grid.QUANTILES)
    home, away = np.unravel_index(scores, chances.shape)
    return home << GOAL_BITS | away
