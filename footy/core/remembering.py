"""Working something out once for all the models and threads that read the same evidence."""

from collections.abc import Callable
from threading import Condition
from typing import TypeVar
from weakref import WeakKeyDictionary

from cachetools import cached

_Subject = TypeVar("_Subject")
_Answer = TypeVar("_Answer")


def remembered(function: Callable[[_Subject], _Answer]) -> Callable[[_Subject], _Answer]:
    """Keeps each answer while its frozen subject lives. Callers share it, so none may change it."""
    return cached(WeakKeyDictionary(), key=lambda subject: subject, condition=Condition())(function)
