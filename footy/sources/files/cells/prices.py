"""Decimal, fractional and American prices, as decimal ones."""

import math
import re
import unicodedata
from collections.abc import Sequence

from footy.sources.files.cells.numbers import read_number

_EVENS = re.compile(r"ev(?:s|en|ens|en money)?", re.IGNORECASE)
_FRACTION = re.compile(r"(\d[\d,]{0,8})\s*(?:[/⁄–-]|to)\s*([1-9]\d{0,3})\s*(?:j?f|fav)?", re.IGNORECASE)
_GROUPED_DIGITS = re.compile(r"[+−-]?[1-9]\d{0,2}([,.' ])\d{3}")
_THOUSANDS_BEFORE_DECIMALS = re.compile(r"(?<=\d)([,.' ])(?=\d{3}(?!\1)[.,]\d+$)")  # the comma of 1,001.00
_SIGNED = re.compile(r"[+−-]\d[\d,]{2,}")
_LEAST_AMERICAN = 100


def read_prices(cells: Sequence[str]) -> list[float]:
    """One book's prices; NaN for a cell that is none.

    A spreadsheet drops the plus from +150, so a bare number is American if all the book's could be.
    """
    texts = [unicodedata.normalize("NFKC", cell).lstrip("'@") for cell in cells]
    texts = [_THOUSANDS_BEFORE_DECIMALS.sub("", text) for text in texts]
    marks = _decimal_marks(texts)
    numbers = [read_number(_ungrouped(text, ".," if marks is None else marks)) for text in texts]
    is_decimal = any(0 < number < _LEAST_AMERICAN for number in numbers)
    american = not is_decimal and not any(map(_FRACTION.fullmatch, texts))
    return [_decimal(text, number, american) for text, number in zip(texts, numbers, strict=True)]


def ambiguous_prices(cells: Sequence[str]) -> set[str]:
    """Those like 1,001 among whole numbers, which may be a thousand and one or just over one."""
    if _decimal_marks(cells) is not None or not any(map(str.isdigit, cells)):
        return set()
    return {cell for cell in cells if re.fullmatch(r"\d{1,2}(,\d{3}|\.001)", cell)}


def _decimal_marks(book: Sequence[str]) -> str | None:
    """The decimal marks in use: none among American prices, and None where the book does not show."""
    plain = [text for text in book if not _GROUPED_DIGITS.fullmatch(text) and read_number(text) > 0]
    if marks := "".join(mark for mark in ".," if any(mark in text for text in plain)):
        return marks
    return "" if any(map(_SIGNED.fullmatch, book)) else None


def _ungrouped(text: str, decimal_marks: str) -> str:
    grouped = _GROUPED_DIGITS.fullmatch(text)
    if not grouped or (grouped[1] in decimal_marks and text[0].isdigit()):
        return text
    return text.replace(grouped[1], "")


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
