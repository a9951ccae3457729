"""Random numbers by SplitMix64. Each block has its own stretch of the sequence, whichever thread runs it.

Scorelines and normal variates are dealt from a *deck*: a distribution's quantiles, shuffled once. One random
number cuts the deck, and the lanes take the cards that follow. Each lane thus gets an exact draw, independent
of its other draws. No two lanes get the same card, so a count over many runs scatters no more than usual.
"""

from functools import cache
from statistics import NormalDist
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from footy.simulation.kernel.arrays import LANES, Bytes, Ints, Shorts, aligned_zeros

_INCREMENT = np.uint64(0x9E3779B97F4A7C15)
_FIRST_MIX, _SECOND_MIX = np.uint64(0xBF58476D1CE4E5B9), np.uint64(0x94D049BB133111EB)
_NORMALS = 4096
_FURTHEST = np.float32(10_000)  # from zero, so that sums of three values fit 16 bits


class Random(NamedTuple):
    state: NDArray[np.uint64]  # [1]
    words: NDArray[np.uint64]
    bits: NDArray[np.uint32]  # [lane]: the same memory as `words`
    bytes: Bytes  # likewise
    normals: NDArray[np.float32]  # a deck


def new_random() -> Random:
    words = aligned_zeros((LANES // 2,), np.uint64)
    return Random(
        np.zeros(1, dtype=np.uint64), words, words.view(np.uint32), words.view(np.uint8), _normals()
    )


def as_deck(quantiles: np.ndarray) -> np.ndarray:
    """Shuffles the last axis, always alike. The first cards come again at the end, for a cut near it."""
    cards = quantiles.shape[-1]
    return quantiles.take(np.resize(np.random.RandomState(0).permutation(cards), cards + LANES), axis=-1)


@cache
def _normals() -> NDArray[np.float32]:
    quantiles = np.array([NormalDist().inv_cdf((card + 0.5) / _NORMALS) for card in range(_NORMALS)])
    return as_deck(quantiles / quantiles.std()).astype(np.float32)


def start_block(random: Random, seed: np.uint64, block: int) -> None:
    random.state[0] = seed + (np.uint64(block) << np.uint64(32)) * _INCREMENT


def block_bits(random: Random) -> np.uint32:
    """32 bits for the whole block."""
    random.state[0] += _INCREMENT
    return np.uint32(_mixed(random.state[0]))


def refill(random: Random) -> None:
    """Put 32 fresh bits in every lane."""
    state = random.state[0]
    for index in range(len(random.words)):
        state += _INCREMENT
        random.words[index] = _mixed(state)
    random.state[0] = state


def _mixed(state: np.uint64) -> np.uint64:
    word = (state ^ (state >> np.uint64(30))) * _FIRST_MIX
    word = (word ^ (word >> np.uint64(27))) * _SECOND_MIX
    return word ^ (word >> np.uint64(31))


def add_normals(random: Random, values: Shorts, sd: NDArray[np.float32]) -> None:
    """Add to every lane of each row a normal variate with that row's standard deviation."""
    for row in range(len(values)):
        if sd[row] > 0:
            size, cards = sd[row], random.normals[block_bits(random) % _NORMALS :]
            for lane in range(values.shape[1]):
                moved = np.float32(values[row, lane]) + size * cards[lane]
                values[row, lane] = np.int32(np.rint(min(max(moved, -_FURTHEST), _FURTHEST)))


def shuffle(random: Random, values: Shorts, rows: Ints) -> None:
    """Permute the given rows, separately in every lane."""
    for last in range(1, len(rows)):
        refill(random)
        for lane in range(values.shape[1]):
            other = rows[np.int64(random.bits[lane]) * (last + 1) >> 32]
            values[rows[last], lane], values[other, lane] = values[other, lane], values[rows[last], lane]
