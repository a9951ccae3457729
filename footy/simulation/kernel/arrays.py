"""The kernel's kinds of array. The narrower the type, the more lanes one instruction handles."""

import math

import numpy as np
from numpy.typing import DTypeLike, NDArray

Ints = NDArray[np.int32]
Shorts = NDArray[np.int16]
Bytes = NDArray[np.uint8]
Flags = NDArray[np.bool_]

LANES = 512
_CACHE_LINE = 64


def aligned_zeros(shape: tuple[int, ...], dtype: DTypeLike) -> np.ndarray:
    """Vector stores that straddle two cache lines take twice as long."""
    size = math.prod(shape) * np.dtype(dtype).itemsize
    memory = np.zeros(size + _CACHE_LINE, dtype=np.uint8)
    start = -memory.ctypes.data % _CACHE_LINE
    return memory[start : start + size].view(dtype).reshape(shape)


def copy(source: np.ndarray, target: np.ndarray) -> None:
    """Loops compile much sooner than Numba's slice assignment."""
    for row in range(source.shape[0]):
        for column in range(source.shape[1]):
            target[row, column] = source[row, column]


def clear(target: np.ndarray) -> None:
    for row in range(target.shape[0]):
        for column in range(target.shape[1]):
            target[row, column] = 0


def fill(target: np.ndarray, by_row: np.ndarray) -> None:
    for row in range(target.shape[0]):
        value = by_row[row]
        for column in range(target.shape[1]):
            target[row, column] = value
