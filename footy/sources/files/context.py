"""The competition, season and time that a row is about, and the rows that the options pick."""

import datetime as dt
import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from zoneinfo import ZoneInfo

from footy.competitions import Competition
from footy.core import seasons
from footy.core.words import count
from footy.errors import InputError
from footy.sources.files.cells.dates import (
    full_year,
    instant,
    proves_month_first,
    read_date,
    read_time,
    read_zone,
    split_time,
)
from footy.sources.files.headers import words
from footy.sources.files.price_times import PriceTime, split_price_time
from footy.sources.files.table import Row, Table, quoted
from footy.sources.files.twelve_hours import TwelveHours
from footy.sources.hints import Hints
from footy.sources.vocabulary import competition_titled, season_titled

_SHORT_SEASON = re.compile(r"(\d\d)[-/–]?(\d\d)")
_FOUR_DIGIT_TIME = re.compile(r"^(\d\d)(\d\d)$")
_SEASON_SLACK = dt.timedelta(days=62)
_DATE_ROLES = ("date", "time", "taken_at")
_KICK_OFF_HOURS = range(11, 23)
_MOST_NAMED = 5
_OTHER_KIND = re.compile(
    r"wom[ae]n|ladies|frauen|f[eé]m[ei]n|\bwsl\b|friendl|qualif|youth|\bu ?[12]\d\b|\bclub\b"
)
_FOOTBALL_DATA_HEADERS = ({"div", "ftr"}, {"div", "b365h"}, {"country", "league", "res"})


@dataclass(frozen=True)
class MatchTime:
    """The edition that a match belongs to, its local day and its kick-off in UTC."""

    competition: Competition
    season: str
    date: dt.date | None
    kickoff: dt.datetime | None = None
    zone_assumed: bool = False


class Context:
    """Reads the cells that depend on the rest of their column, or on the import's options."""

    def __init__(self, table: Table, hints: Hints) -> None:
        self._table, self._hints = table, hints
        self._month_first = {role: self._is_month_first(role) for role in _DATE_ROLES if role in table.roles}
        self._only_midnights = set(filter(self._has_only_midnights, ("date", "time")))
        self._header_zones = {role: _zone_in(table.header_of(role)) for role in self._month_first}
        headers = {words(header) for header in table.headers}
        is_in_uk_time = any(needed <= headers for needed in _FOOTBALL_DATA_HEADERS)
        self._usual_zone = ZoneInfo("Europe/London") if is_in_uk_time else None
        self._season_above: dict[Competition, str] = {}
        self._competitions = self._competitions_named()

    def pick_rows(self) -> list[str]:
        """Drops the rows of other competitions and seasons than the options name. Returns a note on each."""
        table, season, notes = self._table, self._hints.season, []
        others = Counter(name for row in table.rows if (name := row["competition"]) not in self._competitions)
        if others:
            table.rows = [row for row in table.rows if row["competition"] not in others]
            notes.append(
                f"Skipped {count(others.total(), 'row')} of other competitions: {_commonest(others)}."
            )
        # In a plain list of one season's matches, a date of another season is a slip, and is refused.
        if season and (others or len({row["season"] for row in table.rows} - {""}) > 1):
            wanted = [row for row in table.rows if self._own_season(row) in (season, None)]
            if 0 < len(wanted) < len(table.rows):
                notes.append(f"Skipped {count(len(table.rows) - len(wanted), 'row')} of other seasons.")
                table.rows = wanted
        return notes

    def match_time(self, row: Row) -> MatchTime:
        competition = self._competitions[row["competition"]]
        day, time = self._day_and_time(row, "date")
        kickoff_day, kickoff_time = self._day_and_time(row, "time")
        # A day beside a full time stamp is how footy exports matches: the day is local, and the stamp UTC.
        is_export = bool(day and not time and kickoff_day and kickoff_time)
        date = day or kickoff_day
        season = self._season(row, competition, date)
        day, time = kickoff_day or day, kickoff_time or time
        if day is None or time is None:
            return MatchTime(competition, season, date)
        local = ZoneInfo(competition.edition(season).timezone)
        zone = time.tzinfo or self._zone(row, "time", "date")
        if time.hour < 10 and not (is_export or self._usual_zone):  # neither layout has twelve-hour times
            text = _split_cell(row["time" if kickoff_time else "date"])[1]
            if (time := self._twelve_hours.read(text, day, time, zone, local)) is None:
                return MatchTime(competition, season, date)
        kickoff = instant(day, time, zone or (dt.UTC if is_export else self._usual_zone or local))
        local_time = kickoff.astimezone(local)
        # Among real times, a midnight stands for "not yet fixed" unless it is a likely hour at the ground.
        if not kickoff_time and _is_midnight(time) and local_time.hour not in _KICK_OFF_HOURS:
            return MatchTime(competition, season, date)
        return MatchTime(competition, season, date if is_export else local_time.date(), kickoff, not zone)

    def edition(self, row: Row) -> tuple[Competition, str]:
        """The competition and season of a row that has no match date."""
        competition = self._competitions[row["competition"]]
        return competition, self._season(row, competition, None)

    def taken_at(self, row: Row, role: str = "taken_at") -> dt.datetime | None:
        """When the row's prices were taken, in UTC; `--taken-at` where it does not say."""
        day, time = self._day_and_time(row, role)
        if time and not day:
            raise row.fault(role, "has no day. Write it as 2026-04-24 17:30.")
        if not day:
            return self._hints.taken_at
        return instant(day, time or dt.time(), self._zone(row, role) or dt.UTC)

    def dated(self, time: PriceTime, competition: Competition, season: str) -> dt.datetime | None:
        """The moment that a price's header names, in UTC. None if it is no day, or one still to come."""
        day_text, time_text = split_time(time.text)
        month_first, clock = self._headers_are_month_first, read_time(time_text)
        day = read_date(day_text, month_first=month_first)
        day = day or _day_in_season(day_text, competition, season, month_first=month_first)
        if not day or day > self.today(competition, season):
            return None
        # Midnight in UTC is how the store knows a day with no time.
        return instant(day, clock or dt.time(), (clock and self._hints.timezone) or dt.UTC)

    def is_over(self, competition: Competition, season: str) -> bool:
        return competition.is_over(season, self.today(competition, season))

    def is_to_come(self, competition: Competition, season: str) -> bool:
        starts, today = competition.edition(season).starts, self.today(competition, season)
        return today < starts if starts else competition.season_on(today) < season

    def notes_on_times(self) -> list[str]:
        """What was assumed of the kick-offs read so far."""
        return self._twelve_hours.notes()

    def today(self, competition: Competition, season: str) -> dt.date:
        return self._hints.now.astimezone(ZoneInfo(competition.edition(season).timezone)).date()

    @cached_property
    def _twelve_hours(self) -> TwelveHours:
        cells = {row[role] for row in self._table.rows for role in ("date", "time")}
        return TwelveHours(_split_cell(cell)[1] for cell in cells)

    @cached_property
    def _headers_are_month_first(self) -> bool:
        texts = [split_price_time(header)[0].text for header in self._table.headers]
        return proves_month_first([*texts, *(f"{text}/2000" for text in texts)])

    def _is_month_first(self, role: str) -> bool:
        stated = re.search(r"\bmm?\W?dd?\W?yy", self._table.header_of(role), re.IGNORECASE)
        return bool(stated) or proves_month_first(row[role] for row in self._table.rows)

    def _day_and_time(self, row: Row, role: str) -> tuple[dt.date | None, dt.time | None]:
        if not (text := row[role]):
            return None, None
        day_text, time_text = _split_cell(text)
        day, time = read_date(day_text, month_first=self._month_first[role]), read_time(time_text)
        if day is None and role == "date":
            day = self._day_without_year(row, day_text)
        if role == "date" and day is None:
            raise row.fault(role, "is not a date. Write it as 2025-08-31 or 31/08/2025.")
        if (day_text and day is None) or (time_text and time is None):
            raise row.fault(role, "is not a time. Write it as 19:45, 19:45 UTC or 2025-08-31 19:45+01:00.")
        # Programs write a bare day as its midnight.
        return day, None if role in self._only_midnights else time

    def _day_without_year(self, row: Row, text: str) -> dt.date | None:
        """A day such as "2 Aug", in the season that `--season` names."""
        if not (season := self._hints.season):
            return None
        competition = self._competitions[row["competition"]]
        return _day_in_season(text, competition, season, month_first=self._month_first["date"])

    def _has_only_midnights(self, role: str) -> bool:
        times = (read_time(split_time(row[role])[1]) for row in self._table.rows if row[role])
        return all(time is not None and _is_midnight(time) for time in times)

    def _zone(self, row: Row, *roles: str) -> dt.tzinfo | None:
        """The zone that the row, the header of one of `roles` or `--timezone` gives."""
        if row["zone"]:
            if zone := read_zone(row["zone"]):
                return zone
            raise row.fault("zone", "is not a time zone. Write it as UTC, +01:00 or Europe/London.")
        return next(filter(None, map(self._header_zones.get, roles)), self._hints.timezone)

    def _competitions_named(self) -> dict[str, Competition]:
        """The competition of each name in the Competition column whose rows are to be read."""
        rows = {row["competition"]: row for row in reversed(self._table.rows)}
        named = {name: self._competition(name) for name in rows if name}
        if chosen := self._hints.competition:
            return dict.fromkeys(["", *self._names_of(chosen, named)], chosen)
        for name in reversed(named):
            if not named[name]:
                raise rows[name].fault(
                    "competition",
                    "is no competition that footy knows. Use a name from `footy competitions`, "
                    "or pick one competition's rows with --competition.",
                )
        return {name: self._hints.need_competition(named.get(name)) for name in rows}

    def _names_of(self, chosen: Competition, named: dict[str, Competition | None]) -> list[str]:
        """Which of a file's names mean the competition of `--competition`. Raises InputError if none can."""
        unknown = [name for name in named if not named[name] and not _is_another_kind(name, chosen)]
        if chosen.kind == "collection" and chosen not in named.values():  # it holds all of its teams' matches
            unknown += [name for name, one in named.items() if one and one.pool == chosen.pool]
            if unknown:
                return unknown
        own_words = set(words(f"{chosen.name} {chosen.slug}").split())
        short = [name for name in unknown if set(words(name).split()) <= own_words]  # "Premiership"
        names = [name for name in named if named[name] == chosen] or short[: len(short) == 1]
        # A file may call its one competition whatever it likes.
        if names or len(unknown) == len(named) <= 1:
            return names or unknown
        found = Counter(row["competition"] for row in self._table.rows if row["competition"])
        if len(named) == 1:
            self._hints.need_competition(*named.values())
        raise InputError(
            f"It is about {_commonest(found)}, not {chosen.slug}. If some rows are that competition's, "
            f"write {chosen.slug} for them under {self._table.header_of('competition')!r}."
        )

    def _competition(self, name: str) -> Competition | None:
        catalogue = self._hints.catalogue
        try:
            return catalogue.get(name)
        except InputError:
            titled = competition_titled(catalogue, name[:200])
            # Many countries have a Premier League, so a bare title gives way to --competition.
            hinted = self._hints.competition
            return None if titled and hinted and titled.pool != hinted.pool else titled

    def _own_season(self, row: Row) -> str | None:
        competition = self._competitions[row["competition"]]
        day = self._day_and_time(row, "date")[0] or self._day_and_time(row, "time")[0]
        return _stated_season(row, competition, day) or (competition.season_on(day) if day else None)

    def _season(self, row: Row, competition: Competition, day: dt.date | None) -> str:
        stated = _stated_season(row, competition, day)
        season = self._hints.need_season(stated) if stated else self._hints.season
        if season is None and day:
            season = self._season_above[competition] = competition.season_on(day)
        elif season is None and not (season := self._season_above.get(competition)):
            raise InputError(
                f"Line {row.line} has no date or season. Say which season with --season, "
                "or which column has the dates with --column date=HEADER."
            )
        if day and season not in {competition.season_on(day + _SEASON_SLACK * way) for way in (-1, 0, 1)}:
            role = "date" if row["date"] else "time"
            raise row.fault(role, f"is not in season {season}. Correct the date or the season.")
        if not competition.is_held_in(season):
            raise InputError(
                f"Line {row.line}: there is no {competition.name} of {season}. Women's, youth and "
                "qualifying matches need a competition of their own. If there is such an edition, add "
                f"[seasons.{season}] to competitions/{competition.slug}.toml in footy's home folder."
            )
        return season


def _is_another_kind(name: str, competition: Competition) -> bool:
    """Whether a name such as "Women's World Cup" or "Friendly" cannot mean this well-known competition."""
    kinds = set(_OTHER_KIND.findall(words(name))) - set(_OTHER_KIND.findall(words(competition.name)))
    kinds -= {"friendl", "qualif"} if competition.kind == "collection" else set()
    return bool(kinds and competition.sources.model_fields_set)


def _commonest(names: Counter[str]) -> str:
    more = f" and {len(names) - _MOST_NAMED:,} more" if len(names) > _MOST_NAMED else ""
    return quoted(name for name, _ in names.most_common(_MOST_NAMED)) + more


def _split_cell(text: str) -> tuple[str, str]:
    return split_time(_FOUR_DIGIT_TIME.sub(r"\1:\2", text))


def _day_in_season(text: str, competition: Competition, season: str, *, month_first: bool) -> dt.date | None:
    year = seasons.first_year(season)
    days = (read_date(f"{text} {year + later}", month_first=month_first) for later in (0, 1))
    return next((day for day in days if day and competition.season_on(day) == season), None)


def _is_midnight(time: dt.time) -> bool:
    return (time.hour, time.minute) == (0, 0)


def _zone_in(header: str) -> dt.tzinfo | None:
    header = re.sub(r"(?i)_|(?<=[a-z])(?=utc)|(?<=utc)(?=[a-z])", " ", header)
    return next(filter(None, map(read_zone, re.findall(r"[\w/:+−-]+", header))), None)


def _stated_season(row: Row, competition: Competition, day: dt.date | None) -> str | None:
    if not (text := row["season"].removesuffix(".0")):
        return None
    if season := season_titled(competition, text):
        return season
    short = _SHORT_SEASON.fullmatch(text)
    if short and competition.split_year and int(short[2]) == (int(short[1]) + 1) % 100 and text != "2021":
        return seasons.label(full_year(short[1]), split_year=True)
    if day and text.isdigit():
        return None  # one year may be either half of a season, and the date says which
    example = seasons.label(2025, split_year=competition.split_year)
    raise row.fault("season", f"is not a season of {competition.slug}. Write it as {example}.")
