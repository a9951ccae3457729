"""Decks of scorelines, one for each pair of expected goals.

A match has coordinates on a grid of supremacy (home less away expected goals) and mean (their geometric
mean), so a change of strength moves it along one axis and never makes a rate negative. Coordinates are kept
to 1/64 of a grid step, and are rounded up or down at random, which leaves no bias of the first
order. Every deck lists scorelines from the worst defeat to the best win and is then shuffled alike, so that
with the same random numbers a slightly stronger side gets nearly the same results.
"""

from functools import cache

import numpy as np

from footy.core.outlook import Floats
from footy.probability.goals import GRID, MOST_TOTAL, scorelines, with_supremacy
from footy.simulation.kernel.arrays import LANES, Bytes, Flags, Ints
from footy.simulation.kernel.random_numbers import as_deck
from footy.simulation.kernel.tiebreaks import GOAL_BITS

FINE_BITS, QUANTILE_BITS = 6, 11
FINE, QUANTILES = 1 << FINE_BITS, 1 << QUANTILE_BITS
DECK = QUANTILES + LANES
SUPREMACY_STEP, MEAN_STEP = 0.125, 0.1
COLUMNS = 2 * round(MOST_TOTAL / SUPREMACY_STEP) + 1
LAST_COLUMN = (COLUMNS - 1) * FINE
UNITS_PER_GOAL = FINE / SUPREMACY_STEP

# One integer packs a match's mean, its supremacy, whether a run's shifts of strength move it, and its stride.
MEAN_MASK, SUPREMACY_SHIFT, SUPREMACY_MASK, MOVES_SHIFT, STRIDE_SHIFT = 0xFFF, 12, 0x3FFF, 26, 27
GOALLESS = (LAST_COLUMN // 2) << SUPREMACY_SHIFT
TOSS_UP = GOALLESS + 1  # a match that is still open, in which neither side has an edge

_FEW_GOALS = 0.9  # a side
_SD_FOR_STRIDES = (0.2, 0.4)  # goals: from which every second column is enough, and then every fourth
_GOLDEN = 0.6180339887
_ROWS = round(MOST_TOTAL / 2 / MEAN_STEP) + 2
_DECKS = np.zeros((_ROWS, COLUMNS, DECK), np.uint8)  # a row takes memory only once it is filled


def coordinates(expected_goals: Floats, *, moves: bool) -> Ints:
    """The packed coordinates of [..., (home, away)] expected goals."""
    home, away = np.moveaxis(np.clip(expected_goals, 0, MOST_TOTAL), -1, 0)
    mean = np.rint(np.minimum(np.sqrt(home * away), MOST_TOTAL / 2) * (FINE / MEAN_STEP)).astype(np.int32)
    supremacy = np.rint((home - away + MOST_TOTAL) * UNITS_PER_GOAL).astype(np.int32)
    return mean | supremacy << SUPREMACY_SHIFT | moves << MOVES_SHIFT


def mirrored(match: int) -> int:
    """The coordinates of the same match with its sides named the other way round."""
    supremacy = match >> SUPREMACY_SHIFT & SUPREMACY_MASK
    return match + ((LAST_COLUMN - 2 * supremacy) << SUPREMACY_SHIFT)


def expect_few_goals(matches: Ints) -> Flags:
    return (matches & MEAN_MASK) < _FEW_GOALS / MEAN_STEP * FINE


def with_strides(matches: Ints, sd: Floats) -> Ints:
    """Lets matches whose supremacy varies between runs by `sd` goals use only every second or fourth column.

    Rounding to the nearest is then unbiased. It adds a twelfth of the squared step to the variance of the
    margin (Sheppard's correction), and a hundredth of a goal or less off the mean takes that away again.
    """
    doublings = np.digitize(sd * (matches >> MOVES_SHIFT), _SD_FOR_STRIDES)
    excess = (doublings > 0) * (SUPREMACY_STEP * 2**doublings) ** 2 / 12
    fewer_goals = np.minimum(np.rint(excess / 2 * FINE / MEAN_STEP).astype(int), matches & MEAN_MASK)
    return (matches - fewer_goals | doublings << STRIDE_SHIFT).astype(np.int32)


def covering(*used: Ints) -> Bytes:
    """The grid's scorelines as flat [mean, supremacy, card], with as many rows as `used` reach."""
    highest = max(int((some & MEAN_MASK).max(initial=0)) for some in used)
    rows = highest // FINE + 2  # a match can round up to the next row
    for row in range(rows):
        _fill(row)
    return _DECKS[:rows].ravel()


@cache
def _fill(row: int) -> None:
    """Two threads may do this at once, since they write the same bytes."""
    supremacy = np.linspace(-MOST_TOTAL, MOST_TOTAL, COLUMNS)
    home, away = np.divmod(np.arange(GRID * GRID), GRID)
    order = np.lexsort((home, home - away))
    chances = scorelines(*with_supremacy(supremacy, row * MEAN_STEP)).reshape(COLUMNS, -1)[:, order]
    # Each deck rounds at its own offset, so that neighbours' errors cancel and rare scores occur.
    offsets = (np.arange(COLUMNS) + row * COLUMNS + 0.5) * _GOLDEN % 1
    ends = np.floor(chances.cumsum(axis=1) * QUANTILES + offsets[:, None]).astype(int).clip(max=QUANTILES)
    ends[:, -1] = QUANTILES
    scores = (home << GOAL_BITS | away)[order].astype(np.uint8)
    quantiles = np.repeat(np.tile(scores, COLUMNS), np.diff(ends, prepend=0).ravel())
    _DECKS[row] = as_deck(quantiles.reshape(COLUMNS, QUANTILES))
