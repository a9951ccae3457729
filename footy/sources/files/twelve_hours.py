"""Whether a kick-off such as `2:30` is in the morning or the afternoon."""

import datetime as dt
from collections import Counter
from collections.abc import Iterable
from typing import Literal
from zoneinfo import ZoneInfo

from footy.core.words import count
from footy.sources.files.cells.dates import instant, is_24_hour, may_be_12_hour, read_time

_Half = Literal["am", "pm", "unknown"]

_FIRST_MORNING_HOUR = 9
_NOTES: dict[_Half, str] = {
    "pm": "Read {times} with no am or pm as afternoon or evening: {example}. Write am after a morning one.",
    "am": "Read {times} with no am or pm as morning: {example}. Write pm after a later one.",
    "unknown": "Left out {times} that may be am or pm, among 24-hour times: {example}. "
    "Write am or pm, or give the file's --timezone.",
}


class TwelveHours:
    """Decides for the times of one column, and keeps count of what it assumed."""

    def __init__(self, texts: Iterable[str]) -> None:
        written = set(texts)
        hours = {time.hour for time in map(read_time, written) if time}
        self._has_24_hours = any(map(is_24_hour, written))
        # Nine o'clock goes with the column's other times: evening ones, or late morning ones.
        self._nine_is_evening = bool(hours & {6, 7, 8, 18, 19, 20, 21}) and not hours & {10, 11}
        self._counts: Counter[_Half] = Counter()
        self._examples: dict[_Half, str] = {}

    def read(
        self, text: str, day: dt.date, time: dt.time, zone: dt.tzinfo | None, ground: ZoneInfo
    ) -> dt.time | None:
        """What `text` means, or None if nothing tells. `time` is as written, in `zone` if that is stated."""
        if not may_be_12_hour(text):
            return time
        later = time.replace(hour=time.hour + 12)
        half = self._in_zone(day, time, zone, ground) if zone else self._local(time)
        meant = {"am": time, "pm": later, "unknown": None}[half]
        self._counts[half] += 1
        self._examples.setdefault(half, f"{text} is {meant:%H:%M}" if meant else repr(text))
        return meant

    def notes(self) -> list[str]:
        return [
            _NOTES[half].format(times=count(number, "kick-off time"), example=self._examples[half])
            for half, number in self._counts.items()
        ]

    def _local(self, time: dt.time) -> _Half:
        if time.hour == _FIRST_MORNING_HOUR:
            return "pm" if self._nine_is_evening and not self._has_24_hours else "am"
        # Among 24-hour times it is a slip, or else the whole column is in another zone.
        return "unknown" if self._has_24_hours else "pm"

    def _in_zone(self, day: dt.date, time: dt.time, zone: dt.tzinfo, ground: ZoneInfo) -> _Half:
        """In another zone, the small hours may well be the evening at the ground."""
        if zone == ground and ground.key != "UTC":
            return self._local(time)
        if self._has_24_hours:
            return "am"
        if ground.key == "UTC":  # the competition names no zone, so the hour at the ground is unknown
            return "am" if zone.tzname(None) == "UTC" else self._local(time)
        return "pm" if instant(day, time, zone).astimezone(ground).hour < _FIRST_MORNING_HOUR else "am"
