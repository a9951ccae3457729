"""Decimal, fractional and American prices, as decimal ones."""

import math
import re
import unicodedata
from collections.abc import Sequence

from footy.sources.files.numbers import read_number

_EVENS = re.compile(r"ev(?:s|en|ens|en money)?", re.IGNORECASE)
_FRACTION = re.compile(r"(\d[\d,]{0,8})\s*(?:[/⁄–-]|to)\s*([1-9]\d{0,3})\s*(?:j?f|fav)?", re.IGNORECASE)
_GROUPED_DIGITS = re.compile(r"[+−-]?[1-9]\d{0,2}([,.' ])\d{3}")
_LEAST_AMERICAN = 100


def read_prices(cells: Sequence[str]) -> list[float]:
    """One book's prices; NaN for a cell that is none.

    A spreadsheet drops the plus from +150, so a bare number is American if all the book's could be.
    """
    texts = [unicodedata.normalize("NFKC", cell).lstrip("'@") for cell in cells]
    numbers = [read_number(_ungrouped(text, texts)) for text in texts]
    american = not any(0 < number < _LEAST_AMERICAN for number in numbers) and not any(
        map(_FRACTION.fullmatch, texts)
    )
    return [_decimal(text, number, american) for text, number in zip(texts, numbers, strict=True)]


def _decimal(text: str, number: float, american: bool) -> float:
    if _EVENS.fullmatch(text):
        return 2.0
    if fraction := _FRACTION.fullmatch(text):
        return round(1 + int(fraction[1].replace(",", "")) / int(fraction[2]), 10)
    if number <= -_LEAST_AMERICAN:
        return round(1 - 100 / number, 10)
    if number >= _LEAST_AMERICAN and (american or text.startswith("+")):
        return round(1 + number / 100, 10)
    return math.nan if text.startswith("+") else number


def _ungrouped(text: str, book: Sequence[str]) -> str:
    """1,001 is a thousand and one, unless the book shows that its mark is the decimal one."""
    if not (grouped := _GROUPED_DIGITS.fullmatch(text)):
        return text
    mark = grouped[1]
    marks_decimals = {m for other in book if not _GROUPED_DIGITS.fullmatch(other) for m in ".," if m in other}
    signed = any(other.startswith(("+", "-", "−")) and abs(read_number(other)) >= 100 for other in book)
    is_decimal = mark in marks_decimals or (mark in ".," and not marks_decimals and not signed)
    return text if is_decimal and text[0].isdigit() else text.replace(mark, "")
