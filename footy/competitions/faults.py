"""Validation errors in words that name the key and the cause."""

from pydantic import ValidationError
from pydantic_core import ErrorDetails

_CAUSES = {
    "extra_forbidden": "is not a known key",
    "missing": "is missing",
    "tuple_type": "should be a list",
    "model_type": "should be a table",
    "dict_type": "should be a table",
}


def describe(error: ValidationError, *within: str) -> str:
    return "; ".join(_describe_one(fault, within) for fault in error.errors())


def _describe_one(fault: ErrorDetails, within: tuple[str, ...]) -> str:
    steps = (*within, *fault["loc"])
    key = "".join(f"[{step + 1}]" if isinstance(step, int) else f".{step}" for step in steps).lstrip(".")
    if fault["type"] in _CAUSES:
        return f"{key}: {_CAUSES[fault['type']]}"
    if fault["type"] == "value_error":
        return f"{key}: {fault['ctx']['error']}"
    return f"{key}: {fault['msg']}, not {str(fault['input'])[:60]!r}"
