"""Compare team names without regard to how they were typed."""

import difflib
import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

# Latin letters that Unicode does not decompose into a plain letter and an accent.
_PLAIN_LETTERS = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ı": "i", "ə": "a", "æ": "ae", "œ": "oe", "þ": "th"}
)
# Only on Latin letters: in other scripts a mark makes another letter.
_ACCENTS = re.compile(r"(?<=[a-z])[\u0300-\u036f]+")
_APOSTROPHES = re.compile(r"['’‘ʼ`´\u200b-\u200f\u2060\ufeff\xad]")
# AFC Wimbledon is not Wimbledon, and Paris FC is not the club that people call Paris.
_FILLER = re.compile(r"\b(?:a\.?f\.?c\.?$|(?<!^paris )(?:f\.?c|c\.?f|f\.?k|football club|and|the)\b)|&")
_SHORT_FORMS = {"united": "utd", "saint": "st"}
_SEPARATORS = re.compile(r'[\s.,/()"_\-‐‑–—]+')
_SPACE_BESIDE_LETTER = re.compile(r"(?<!\d) | (?!\d)")

_MOST_SUGGESTIONS = 3
_LEAST_LIKENESS = 0.6


@lru_cache(maxsize=2**14)
def name_key(name: str) -> str:
    """Equal for spellings that differ only in case, accents, punctuation, "&", "FC" and the like."""
    return _SPACE_BESIDE_LETTER.sub("", " ".join(_words(name))) or name.strip().casefold()


def suggestions(name: str, candidates: Iterable[str]) -> list[str]:
    """The candidates most like `name`, best first: for people to choose from, never to merge by."""
    ranked = sorted((-_likeness(name, candidate), candidate) for candidate in set(candidates))
    return [candidate for score, candidate in ranked[:_MOST_SUGGESTIONS] if -score >= _LEAST_LIKENESS]


def _words(name: str) -> list[str]:
    text = unicodedata.normalize("NFKD", _APOSTROPHES.sub("", name)).casefold().strip()
    text = _ACCENTS.sub("", text.translate(_PLAIN_LETTERS))
    return [_SHORT_FORMS.get(word, word) for word in _SEPARATORS.split(_FILLER.sub(" ", text)) if word]


def _likeness(name: str, other: str) -> float:
    """Likeness of the letters, with a bonus where one name abbreviates the other word by word."""
    letters = difflib.SequenceMatcher(None, name_key(name), name_key(other)).ratio()
    fewer, more = sorted((_words(name), _words(other)), key=len)
    abbreviates = bool(fewer) and all(any(_same_start(a, b) for b in more) for a in fewer)
    return max(letters, _LEAST_LIKENESS + letters / 4) if abbreviates else letters


def _same_start(word: str, other: str) -> bool:
    return min(len(word), len(other)) >= 3 and word[:5].startswith(other[: min(5, len(word))])
