"""Numbers and dates as people read them."""

import datetime as dt
import re
from collections.abc import Sequence

from footy.core.words import count
from footy.reports.season.rounds import Round
from footy.reports.shared.text import chance_text

_NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")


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


def first_sentence(text: str) -> str:
    """A full stop after a number, as in "2. Bundesliga", may be part of a name."""
    return re.split(r"(?<=[.?])(?<!\b\d\.) (?=[A-Z`])", text, maxsplit=1)[0]


def lower_start(sentence: str) -> str:
    return sentence[0].lower() + sentence[1:]


def number(value: int) -> str:
    """In words up to nine, as newspapers write them."""
    return _NUMBERS[value] if 0 <= value < len(_NUMBERS) else f"{value:,}"


def counted(value: int, noun: str) -> str:
    return f"{number(value)} {count(value, noun).partition(' ')[2]}"


def span(low: int, high: int) -> str:
    """Such as "five", "four or five" or "30 to 33"."""
    ends = map(number if high < len(_NUMBERS) else str, sorted({low, high}))
    return (" or " if high - low == 1 else " to ").join(ends)


def listed(items: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), items[-1]]))


def a_chance(text: str) -> str:
    """Such as "a 62.0% chance" or "an 81.5% chance"."""
    text = text.replace(">", "better than ").replace("<", "less than ")
    return f"{'an' if re.match('8|1[18][.%]', text) else 'a'} {text} chance"


def round_name(round_: Round, in_league: bool) -> str:
    if round_.stage is None:
        return f"{'Round' if in_league else 'Matchday'} {round_.number}"
    return stage(round_.stage) + {1: "", 2: ", second leg"}.get(round_.number, f", game {round_.number}")
