"""Dealing one match's scoreline to every lane, from the decks of the `grid`.

A `match` is its packed coordinates. One random number, `bits`, cuts the decks and rounds those.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from footy.simulation.kernel.arrays import LANES, Bytes, Shorts
from footy.simulation.kernel.grid import (
    COLUMNS,
    DECK,
    FINE,
    FINE_BITS,
    LAST_COLUMN,
    MEAN_MASK,
    MOVES_SHIFT,
    QUANTILE_BITS,
    STRIDE_SHIFT,
    SUPREMACY_MASK,
    SUPREMACY_SHIFT,
)

# Indexed by the stride's doublings. Computed in the kernel, they would have 64 bits and widen its vectors.
_HALF_STRIDE = np.array([0, FINE, 2 * FINE], np.int16)
_COLUMNS_IN_USE = np.array([0xFF, 0xFE, 0xFC], np.uint8)


class Hand(NamedTuple):
    """By lane: the steps to one match's scoreline."""

    lanes: Shorts  # 0, 1, 2, ... A loop's own counter has 64 bits, and would make vector code wide and slow
    decks: NDArray[np.uint16]
    cards: NDArray[np.uint32]  # indices into the grid
    columns: Bytes  # multiples of the match's stride, which is one, two or four


def deck(match: np.int32, shift: np.int16, bits: np.uint32, lane: np.int16) -> np.uint16:
    """A lane's deck, for coordinates whose supremacy moves by `shift`."""
    column = np.uint16(np.uint16(_supremacy(match, shift) + _rounding(bits, lane)) >> FINE_BITS)
    # Neighbouring lanes round the mean alike, and so read the same memory.
    rounding = np.uint16(np.uint16(lane + np.int16(bits >> FINE_BITS)) % LANES) // (LANES // FINE)
    row = np.uint16(np.uint16((match & MEAN_MASK) + rounding) >> FINE_BITS)
    return np.uint16(np.uint16(row * COLUMNS) + column)


def deal(grid: Bytes, bits: np.uint32, hand: Hand, scorelines: Bytes) -> None:
    """A scoreline from each lane's deck. The loops are apart, since the second cannot be vectorised."""
    lanes, decks, cards, _ = hand
    cut = np.uint32(bits >> (32 - QUANTILE_BITS))
    for lane in range(LANES):
        cards[lane] = np.uint32(decks[lane] * DECK) + np.uint32(cut + lanes[lane])
    for lane in range(LANES):
        scorelines[lane] = grid[cards[lane]]


def deal_match(
    grid: Bytes, match: np.int32, home: Shorts, away: Shorts, bits: np.uint32, hand: Hand, scorelines: Bytes
) -> None:
    """As `deal`, where all lanes have the same coordinates, moved by the `home` and `away` sides' shifts.

    They then use a dozen decks or so, and reading through those is quicker than looking up each lane's card.
    All round the mean alike, which adds scatter only where few goals are expected.
    """
    columns, doublings = hand.columns, match >> STRIDE_SHIFT & 3
    stride, half, in_use = 1 << int(doublings), _HALF_STRIDE[doublings], _COLUMNS_IN_USE[doublings]
    # With every column in use, supremacy is rounded at random. With a longer stride, it goes to the nearest.
    if_random = np.int16(-1 * (doublings == 0))
    for lane in range(LANES):
        supremacy = _supremacy(match, np.int16(home[lane] - away[lane]))
        rounding = np.int16(half + (_rounding(bits, hand.lanes[lane]) & if_random))
        columns[lane] = np.uint8(np.uint16(supremacy + rounding) >> FINE_BITS) & in_use
    lowest, highest = np.uint8(0xFF), np.uint8(0)
    for lane in range(LANES):
        lowest, highest = min(lowest, columns[lane]), max(highest, columns[lane])
        scorelines[lane] = 0
    row = ((match & MEAN_MASK) + (bits >> FINE_BITS & (FINE - 1))) >> FINE_BITS
    cards, last = grid[row * COLUMNS * DECK + (bits >> (32 - QUANTILE_BITS)) :], int(highest)
    column = int(lowest)
    while column <= last:  # a range with a step would divide
        first, second = np.uint8(column), np.uint8(min(column + stride, last))
        third, fourth = np.uint8(min(column + 2 * stride, last)), np.uint8(min(column + 3 * stride, last))
        one, two = cards[first * DECK :], cards[second * DECK :]
        three, four = cards[third * DECK :], cards[fourth * DECK :]
        for lane in range(LANES):
            own = columns[lane]
            found = one[lane] * np.uint8(own == first) | two[lane] * np.uint8(own == second)
            found |= three[lane] * np.uint8(own == third) | four[lane] * np.uint8(own == fourth)
            scorelines[lane] |= found
        column += 4 * stride


def _supremacy(match: np.int32, shift: np.int16) -> np.int16:
    moved = np.int16(shift * np.int16(match >> MOVES_SHIFT & 1))
    supremacy = np.int16(np.int16(match >> SUPREMACY_SHIFT & SUPREMACY_MASK) + moved)
    return min(max(supremacy, np.int16(0)), np.int16(LAST_COLUMN))


def _rounding(bits: np.uint32, lane: np.int16) -> np.int16:
    """A block's lanes have each equally often."""
    return np.int16(np.int16(lane + np.int16(bits)) & (FINE - 1))
