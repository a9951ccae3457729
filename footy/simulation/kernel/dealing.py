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


class Hand(NamedTuple):
    """By lane: the steps to one match's scoreline."""

    lanes: Shorts  # 0, 1, 2, ... A loop's own counter has 64 bits, and would make vector code wide and slow
    decks: NDArray[np.uint16]
    cards: NDArray[np.uint32]  # indices into the grid
    columns: Bytes  # counted in the match's stride: every column, every second or every fourth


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
    # With every column in use, supremacy is rounded at random. With a longer stride, it goes to the nearest.
    half, if_random = np.int16((doublings > 0) * (FINE // 2 << doublings)), np.int16(-1 * (doublings == 0))
    scale = np.uint16(256 // FINE >> doublings)  # in 256ths: this divides faster than a shift by a variable
    for lane in range(LANES):
        supremacy = _supremacy(match, np.int16(home[lane] - away[lane]))
        rounded = np.uint16(supremacy + half + (_rounding(bits, hand.lanes[lane]) & if_random))
        columns[lane] = np.uint16(rounded * scale) >> 8
    lowest, highest = np.uint8(0xFF), np.uint8(0)
    for lane in range(LANES):
        lowest, highest = min(lowest, columns[lane]), max(highest, columns[lane])
        scorelines[lane] = 0
    row = ((match & MEAN_MASK) + (bits >> FINE_BITS & (FINE - 1))) >> FINE_BITS
    cards = grid[row * COLUMNS * DECK + (bits >> (32 - QUANTILE_BITS)) :]
    step, last = DECK << doublings, int(highest)
    for column in range(int(lowest), last + 1, 4):
        one, two = cards[column * step :], cards[min(column + 1, last) * step :]
        three, four = cards[min(column + 2, last) * step :], cards[min(column + 3, last) * step :]
        for lane in range(LANES):
            past = np.uint8(columns[lane] - np.uint8(column))
            found = one[lane] * np.uint8(past == 0) | two[lane] * np.uint8(past == 1)
            scorelines[lane] |= found | three[lane] * np.uint8(past == 2) | four[lane] * np.uint8(past == 3)


def _supremacy(match: np.int32, shift: np.int16) -> np.int16:
    moved = np.int16(shift * np.int16(match >> MOVES_SHIFT & 1))
    supremacy = np.int16(np.int16(match >> SUPREMACY_SHIFT & SUPREMACY_MASK) + moved)
    return min(max(supremacy, np.int16(0)), np.int16(LAST_COLUMN))


def _rounding(bits: np.uint32, lane: np.int16) -> np.int16:
    """A block's lanes have each equally often."""
    return np.int16(np.int16(lane + np.int16(bits)) & (FINE - 1))
