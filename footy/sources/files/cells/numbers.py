"""Numbers as people write them."""

import math
import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

_NUMBER = re.compile(r"[+-]?(?:\d{1,20}(?:[.,]\d*)?|[.,]\d+)(?:[eE][+-]?\d{1,2})?")
_MINUS_SIGNS = str.maketrans("−–", "--")


@lru_cache(maxsize=2**14)
def read_number(text: str) -> float:
    """With a decimal point or comma. NaN for anything else."""
    text = unicodedata.normalize("NFKC", text).translate(_MINUS_SIGNS)
    return float(text.replace(",", ".")) if _NUMBER.fullmatch(text) else math.nan


def read_numbers(cells: Sequence[str]) -> np.ndarray:
    return np.fromiter(map(read_number, cells), float, len(cells))
