"""The matches of a football-data table."""

import datetime as dt
import statistics
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from functools import lru_cache
from zoneinfo import ZoneInfo

import numpy as np

from footy.competitions import Competition
from footy.core import seasons
from footy.core.limits import MOST_GOALS
from footy.core.records import Batch, Listing, Score, SetAside
from footy.errors import InputError
from footy.sources.files.cells.dates import instant, proves_month_first, read_dates, read_time
from footy.sources.football_data.table import Table
from footy.sources.hints import Hints
from footy.sources.vocabulary import COUNTRY_CODES

_SITE_ZONE = ZoneInfo("Europe/London")
_MOST_SHOTS = 99
_MOST_PLAY_OFF_MATCHES = 4
# The 2019-20 season ran into August with no pause this long, and no summer break is this short.
_SHORTEST_BREAK = dt.timedelta(days=22)
_STRAY_SHARE = 0.1


def read_matches(table: Table, hints: Hints, batch: Batch) -> list[int]:
    """Adds the table's listings and faulty rows to the batch, and returns the rows that were listed."""
    divisions = table.text("div" if table.has("div") else "country")
    competitions = _competitions(divisions, hints)
    cells = table.text("date")
    days = read_dates(cells, month_first=proves_month_first(cells))
    labels = _seasons(table, competitions, days)
    strays = set() if table.has("season") else _stray_seasons([label for label in labels if label])
    scores = _pairs(table, "fthg", "ftag", MOST_GOALS)
    scored = [any(pair) for pair in zip(table.text("fthg"), table.text("ftag"), strict=True)]
    homes, aways, times = table.text("hometeam"), table.text("awayteam"), table.text("time")
    listed: dict[tuple, tuple[int, Listing]] = {}
    for row, (competition, season, day) in enumerate(zip(competitions, labels, days, strict=True)):
        home, away = homes[row], aways[row]
        key = (competition and competition.slug, day, home, away)
        if not competition:
            reason = f"the division {divisions[row]!r} is not one that footy knows"
        elif not day:
            reason = f"{cells[row]!r} is not a date"
        elif not season or season in strays:
            reason = f"the date {cells[row]} is in no season of this file"
        elif not home or not away or home == away:
            reason = "it does not name two teams"
        elif scored[row] and not scores[row]:
            reason = "the score is not two whole numbers of goals"
        elif key in listed:
            reason = f"it repeats line {table.lines[listed[key][0]]}"
        else:
            date, kickoff = _start(day, times[row], hints.timezone or _SITE_ZONE, competition.timezone)
            match = Listing(competition.slug, season, home, away, date, kickoff, stage="league")
            match.goals, match.status = scores[row], "finished" if scores[row] else "scheduled"
            listed[key] = row, match
            continue
        item = f"line {table.lines[row]}: {home} v {away}"
        known_season = None if season in strays else season
        batch.set_aside.append(
            SetAside(competition.slug if competition else None, known_season, item, reason)
        )
    _add_statistics(table, list(listed.values()))
    batch.listings += [match for _, match in listed.values()]
    if table.has("country", "fthg"):
        _mark_play_offs(batch.listings)
    return [row for row, _ in listed.values()]


def _competitions(names: list[str], hints: Hints) -> list[Competition | None]:
    found = {
        name: hints.catalogue.by_code("football_data", COUNTRY_CODES.get(name.lower(), name.upper()))
        for name in set(names)
    }
    if len(found) == 1 and not any(found.values()):  # a user's own league, in the site's layout
        return [hints.need_coded("football_data", names[0])] * len(names)
    return [found[name] for name in names]


def _seasons(
    table: Table, competitions: list[Competition | None], days: list[dt.date | None]
) -> list[str | None]:
    if table.has("season", "country"):
        stated = {text: _stated_season(text) for text in set(table.text("season"))}
        labels = (stated[text] for text in table.text("season"))
        return [
            each.season_of_match(label, day) if each and label else label
            for each, label, day in zip(competitions, labels, days, strict=True)
        ]
    rows = [(each, day) if each and day else None for each, day in zip(competitions, days, strict=True)]
    played: defaultdict[str, list[dt.date]] = defaultdict(list)
    for competition, day in filter(None, rows):
        played[competition.slug].append(day)
    known = {competition.slug: competition for competition in competitions if competition}
    found = {slug: _seasons_of(dates, known[slug].season_on) for slug, dates in played.items()}
    return [found[row[0].slug][row[1]] if row else None for row in rows]


def _seasons_of(days: Sequence[dt.date], season_on: Callable[[dt.date], str]) -> dict[dt.date, str]:
    """A season ends at a break, not on a fixed day."""
    found: dict[dt.date, str] = {}
    previous = None
    for day in sorted(set(days)):
        by_calendar = season_on(day)
        overruns = previous and day - previous < _SHORTEST_BREAK and day.month in (6, 7, 8)
        found[day] = found[previous] if previous and overruns else by_calendar
        previous = day
    return found


def _stray_seasons(by_row: Sequence[str]) -> set[str]:
    """Seasons with so few rows that their dates must be mistyped. A season just begun comes last."""
    counts = Counter(by_row)
    least = _STRAY_SHARE * max(counts.values(), default=0)
    strays = {season for season, count in counts.items() if count < least}
    if strays and seasons.shifted(by_row[-1], -1) in counts.keys() - strays:
        strays.discard(by_row[-1])
    return strays


def _stated_season(text: str) -> str | None:
    try:
        return seasons.parse(text)
    except InputError:
        return None


@lru_cache(maxsize=1024)
def _start(day: dt.date, time: str, written_in: dt.tzinfo, zone: str) -> tuple[dt.date, dt.datetime | None]:
    """The local date and the kick-off. The site gives both in UK time, even for Mexico."""
    clock = read_time(time)
    if clock is None:
        return day, None
    kickoff = instant(day, clock, written_in)
    return kickoff.astimezone(ZoneInfo(zone)).date(), kickoff


def _pairs(table: Table, home: str, away: str, most: int, kind: type = int) -> list[Score | None]:
    if not table.has(home, away):
        return [None] * len(table.cells)
    values, _ = table.numbers([home, away])
    sound = (values >= 0) & (values <= most) & (kind is float or values == values.round())
    pairs = np.where(sound, values, -1).astype(kind).tolist()
    return [(first, second) if min(first, second) >= 0 else None for first, second in pairs]


def _add_statistics(table: Table, listed: list[tuple[int, Listing]]) -> None:
    shots = _pairs(table, "hs", "as", _MOST_SHOTS)
    on_target = _pairs(table, "hst", "ast", _MOST_SHOTS)
    xg = _pairs(table, "hxg", "axg", MOST_GOALS, float)
    for row, match in listed:
        match.shots, match.shots_on_target, match.xg = shots[row], on_target[row], xg[row]


def _mark_play_offs(matches: list[Listing]) -> None:
    """A country's file includes promotion play-offs, whose lower-division side plays nothing else in it."""
    played: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for match in matches:
        played[match.season].update((match.home, match.away))
    usual = {season: statistics.median(counts.values()) for season, counts in played.items()}
    for match in matches:
        fewest = min(played[match.season][match.home], played[match.season][match.away])
        if fewest <= _MOST_PLAY_OFF_MATCHES < usual[match.season] / 4:
            match.stage = "play-off"
