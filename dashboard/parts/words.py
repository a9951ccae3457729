"""Numbers and dates as people read them."""

import datetime as dt

from footy.reports.text import chance_text


def day(date: dt.date) -> str:
    return f"{date.day} {date:%b}"


def weekday(date: dt.date) -> str:
    return f"{date:%a} {day(date)}"


def full_date(date: dt.date) -> str:
    return f"{date.day} {date:%B %Y}"


def moment(time: dt.datetime) -> str:
    return f"{day(time)} {time:%Y, %H:%M} UTC"


def percent(chance: float) -> str:
    """For a chance that is not known to be settled."""
    return chance_text(chance, settled=False)


def signed(value: float, digits: int = 0) -> str:
    return f"{value:+.{digits}f}".replace("-", "−") if round(value, digits) else f"{0:.{digits}f}"


def ordinal(place: int) -> str:
    suffix = "th" if 11 <= place % 100 <= 13 else {1: "st", 2: "nd", 3: "rd"}.get(place % 10, "th")
    return f"{place}{suffix}"


def stage(name: str) -> str:
    return name.replace("-of-", " of ").replace("-place", " place").capitalize()


def score(goals: tuple[int, int]) -> str:
    return f"{goals[0]}–{goals[1]}"


def share(chance: float) -> str:
    """Whole per cent for a crowded cell, empty where no run had it."""
    if 0.005 < chance < 0.995:
        return f"{100 * chance:.0f}"
    return "" if chance == 0 else "<1" if chance < 0.5 else ">99"


def lower_first(label: str) -> str:
    """For use inside a sentence. A proper name such as Europa League keeps its capitals."""
    return label[0].lower() + label[1:] if label[1:].islower() else label
