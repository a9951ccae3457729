"""Dates and times as people write them. Whatever cannot be read is None."""

import datetime as dt
import re
from collections.abc import Iterable, Sequence
from zoneinfo import ZoneInfo

from dateutil import parser

_CLOCK = re.compile(
    r"(?:^|(?<=\d)T|(?<=[\s,@]))(?:at\s+)?(?P<hour>\d\d?)"
    r"(?:[:h](?P<minute>\d\d)(?::(?P<second>\d\d)(?:[.,]\d+)?)?|\.(?P<dotted>\d\d)|(?=\s*[ap]\.?m))"
    r"\s*(?:(?P<half>[ap])\.?m\b\.?)?\s*(?P<zone>[(\[]?[a-z+−-][\w/:+− -]*[)\]]?)?$",
    re.IGNORECASE,
)
_OFFSET = re.compile(r"(?:UTC|GMT)? ?([+−-])([01]?\d)(?::?([0-5]\d))?")
# Only abbreviations with one meaning: IST, CST and AST have several.
_HOURS_EAST = {"Z": 0, "UTC": 0, "GMT": 0, "WET": 0, "BST": 1, "WEST": 1, "CET": 1, "CEST": 2, "EET": 2}
_HOURS_EAST |= {"EEST": 3, "EST": -5, "EDT": -4, "CDT": -5, "MDT": -6, "PST": -8, "PDT": -7, "JST": 9}
_ZONE_NAMES = {"UK": "Europe/London", "ET": "America/New_York", "PT": "America/Los_Angeles"}

_WEEKDAY = re.compile(r"\(?\b(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\b[.,)]*", re.IGNORECASE)
_MONTH = re.compile("jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec", re.IGNORECASE)
_YEAR_FIRST = re.compile(r"(\d{4})[-/. ]+(\d\d?)[-/. ]+(\d\d?)\.?|(\d{4})(\d\d)(\d\d)")
_YEAR_LAST = re.compile(r"(\d\d?)[-/. ]+(\d\d?)[-/. ]+(\d{4}|\d\d)\.?")
MONTH_NAME = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?"
    r"|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)"
)
_DAY = r"(?:3[01]|[12]\d|0?[1-9])"
# Among other words in lower case, with or without its year.
DATE_IN_TEXT = re.compile(
    r"(?<![^\W_])(?<!\d[.:/])(?:\d{4}[-/. ]\d\d?[-/. ]\d\d?|20\d\d[01]\d[0-3]\d"
    r"|\d\d?[-/.]\d\d?[-/.](?:\d{4}|\d\d)|\d\d? \d\d? \d{4}"
    rf"|(?:{_DAY}(?:st|nd|rd|th)?[ -]?(?:of )?{MONTH_NAME}|{MONTH_NAME}[ -]?{_DAY}(?:st|nd|rd|th)?)"
    r"(?:,? ?\d{4}|[ -]\d\d(?!:| ?min))?(?![a-z])"
    rf"|{_DAY}/(?:1[0-2]|0?[1-9])|(?:1[0-2]|0?[1-9])/{_DAY})(?!\d)"
)
# A spreadsheet counts days, and keeps a time as a fraction of one.
_SERIAL = re.compile(r"(?:(?P<days>\d{5})|0(?=[.,]))(?:[.,](?P<fraction>\d+))?")
_UNIX_TIME = re.compile(r"(1\d{9})(?:000|\.0)?")
_MARK = re.compile(r"\([^()]*\)|\[[^\[\]]*\]|[*†‡]+")
_LIKE_A_ZONE = re.compile(r"[A-Z]{1,3}[TK]|[A-Z][a-z]+/\w+|(?!(?i:local)).* (?i:time)|(?:UTC|GMT).*")
_SERIAL_EPOCH = dt.date(1899, 12, 30)
YEARS = range(1850, 2150)
_LONGEST = 80


def read_dates(cells: Sequence[str], *, month_first: bool = False) -> list[dt.date | None]:
    """A column's days, whatever time follows them."""
    days = {text: read_date(split_time(text)[0], month_first=month_first) for text in set(cells)}
    return [days[text] for text in cells]


def proves_month_first(cells: Iterable[str]) -> bool:
    """True where some date can only be month first, and none can only be day first."""
    dates = [found for text in set(cells) if (found := _YEAR_LAST.fullmatch(_bare(split_time(text)[0])))]
    return any(int(date[2]) > 12 for date in dates) and all(int(date[1]) <= 12 for date in dates)


def split_time(text: str) -> tuple[str, str]:
    """The date and the time of a cell, either of which may be empty, without marks in brackets."""
    if len(text) > _LONGEST:
        return text, ""
    if serial := _SERIAL.fullmatch(text):
        minutes = min(round(float(f"0.{serial['fraction'] or 0}") * 1440), 1439)
        return serial["days"] or "", f"{minutes // 60}:{minutes % 60:02d}" if minutes else ""
    if unix := _UNIX_TIME.fullmatch(text):
        moment = dt.datetime.fromtimestamp(int(unix[1]), dt.UTC)
        return f"{moment:%Y-%m-%d}", f"{moment:%H:%M:%S} UTC"
    text = _MARK.sub(_unless_time_or_zone, text).strip()
    clock = _CLOCK.search(text)
    return (text[: clock.start()].strip(" ,@-"), clock[0].lstrip("T")) if clock else (text, "")


def read_date(text: str, *, month_first: bool = False) -> dt.date | None:
    if len(text) > _LONGEST:
        return None
    try:
        day = _date(_bare(text), month_first)
    except (ValueError, ArithmeticError):
        return None
    return day if day and day.year in YEARS else None


def nearest_date(text: str, near: dt.date) -> dt.date | None:
    """The day that `text` names, in the nearest year if it has none."""
    days = (read_date(f"{text} {near.year + years}") for years in (-1, 0, 1))
    return read_date(text) or min(filter(None, days), key=lambda day: abs(day - near), default=None)


def read_time(text: str) -> dt.time | None:
    """A time of day, with a zone where the text has one."""
    clock = _CLOCK.match(text) if len(text) <= _LONGEST else None
    if not clock:
        return None
    hour, zone = int(clock["hour"]), read_zone(clock["zone"] or "")
    if clock["half"] and hour <= 12:
        hour = hour % 12 + 12 * (clock["half"].lower() == "p")
    minute, second = int(clock["minute"] or clock["dotted"] or 0), int(clock["second"] or 0)
    if hour > 23 or minute > 59 or second > 59 or (clock["zone"] and not zone):
        return None
    return dt.time(hour, minute, second, tzinfo=zone)


def may_be_12_hour(text: str) -> bool:
    """Whether a time is like 2:30, with one digit for the hour and no am or pm."""
    clock = _CLOCK.match(text)
    return bool(clock and not clock["half"] and len(clock["hour"]) == 1 and clock["hour"] != "0")


def is_24_hour(text: str) -> bool:
    """Whether a time is like 19:45, 02:30 or 0:30. Midnight proves nothing, since it may be a filler."""
    clock, time = _CLOCK.match(text), read_time(text)
    if not (clock and time) or clock["half"] or (time.hour, time.minute) == (0, 0):
        return False
    return time.hour > 12 or clock["hour"].startswith("0")


def read_zone(text: str) -> dt.tzinfo | None:
    text = text.strip("()[] ")
    if offset := _OFFSET.fullmatch(text.upper()):
        east = dt.timedelta(hours=int(offset[2]), minutes=int(offset[3] or 0))
        return dt.timezone(east if offset[1] == "+" else -east)
    if text.upper() in _HOURS_EAST:
        return dt.timezone(dt.timedelta(hours=_HOURS_EAST[text.upper()]))
    name = _ZONE_NAMES.get(text.upper(), text)
    try:
        return ZoneInfo(name) if "/" in name else None
    except (KeyError, ValueError, OSError):
        return None


def instant(day: dt.date, time: dt.time, zone: dt.tzinfo) -> dt.datetime:
    """In UTC. `zone` serves unless the time has its own."""
    return dt.datetime.combine(day, time, time.tzinfo or zone).astimezone(dt.UTC)


def full_year(digits: str) -> int:
    """Two digits mean 1950 to 2049."""
    year = int(digits)
    if len(digits) == 4:
        return year
    return year + (2000 if year < 50 else 1900)


def _unless_time_or_zone(mark: re.Match[str]) -> str:
    """Drops a mark such as (P) or [1]. A zone stays even if it is unknown, so that its time is refused."""
    inside, follows_a_time = mark[0][1:-1].strip(), bool(_CLOCK.search(mark.string[: mark.start()].strip()))
    if follows_a_time:
        return mark[0] if read_zone(inside) or _LIKE_A_ZONE.fullmatch(inside) else ""
    return f" {inside}" if _CLOCK.match(inside) and mark[0].startswith("(") else ""


def _bare(text: str) -> str:
    return " ".join(_WEEKDAY.sub(" ", _MARK.sub(" ", text)).replace(",", " ").split())


def _date(text: str, month_first: bool) -> dt.date | None:
    if found := _YEAR_LAST.fullmatch(text):
        day, month = (found[2], found[1]) if month_first else (found[1], found[2])
        return dt.date(full_year(found[3]), int(month), int(day))
    if found := _YEAR_FIRST.fullmatch(text):
        return dt.date(*(int(part) for part in found.groups() if part))
    if len(text) == 5 and text.isdecimal():
        return _SERIAL_EPOCH + dt.timedelta(days=int(text))
    # A time left in the text has a zone that could not be read, and must not be dropped.
    return _date_in_words(text) if _MONTH.search(text) and ":" not in text else None


def _date_in_words(text: str) -> dt.date | None:
    # dateutil fills in what is missing, so two different defaults must give one answer.
    defaults = dt.datetime(2000, 1, 1, tzinfo=dt.UTC), dt.datetime(2004, 3, 3, tzinfo=dt.UTC)
    first, second = (parser.parse(text, default=day, dayfirst=True, ignoretz=True).date() for day in defaults)
    return first if first == second else None
