"""A competition's file, and what it says of one season."""

import datetime as dt
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Any, ClassVar, Literal, Self, TypeVar

from pydantic import (
    AwareDatetime,
    ConfigDict,
    Field,
    PrivateAttr,
    ValidationError,
    create_model,
    model_validator,
)

from footy.competitions.faults import describe
from footy.competitions.fields import Name, Season, Section, Timezone
from footy.competitions.formats import Format, without_rivals
from footy.competitions.rulings import Award, Deduction, Ruling, Winner, unlisted_deductions, without_repeats
from footy.core import seasons
from footy.core.stages import TABLE_STAGES, Stage
from footy.teams import known_name, name_key

_SEASON_TURNS_IN_MONTH = 7
_AROUND_A_TOURNAMENT = dt.timedelta(days=31)
_DAY = dt.timedelta(days=1)
_OF_A_WHOLE_SEASON = {"teams", "groups", "conferences", "tournaments"}
_Ruling = TypeVar("_Ruling", bound=Ruling)


class OddsTable(Section):
    url: Annotated[str, Field(pattern=r"^https?://")]
    market: Literal["match", "winner", "reach-final"]
    taken_at: AwareDatetime


class Sources(Section):
    """What each source calls the competition. A key that the file leaves out reads as None."""

    model_config = ConfigDict(extra="allow")
    declared: ClassVar[Any] = None  # a model of the keys

    @classmethod
    def declare(cls, keys: dict[str, Any]) -> None:
        """The registry of sources gives the keys and their types, which files are then checked against."""
        config = Section.model_config | ConfigDict(coerce_numbers_to_str=True)
        fields: dict[str, Any] = {key: (kind, None) for key, kind in keys.items()}
        cls.declared = create_model("Sources", __config__=config, **fields)

    @model_validator(mode="before")
    @classmethod
    def _checked(cls, written: Any) -> Any:
        if cls.declared is None:
            return written
        return {key: value for key, value in cls.declared.model_validate(written) if key in written}

    def __getattr__(self, key: str) -> Any:
        if key.startswith("_") or (self.declared and key not in self.declared.model_fields):
            raise AttributeError(key)
        return (self.model_extra or {}).get(key)

    def in_season(self, season: str, own: "Sources") -> "Sources":
        """With the season's own keys on top, and `{season}` filled in."""

        def filled(value: Any) -> Any:
            if isinstance(value, list | tuple):
                return tuple(map(filled, value))
            return value.replace("{season}", season) if isinstance(value, str) else value

        return self.model_copy(update={key: filled(value) for key, value in (*self, *own)})


class Rules(Section):
    """Keys of a format, and the seasons in which they hold."""

    model_config = ConfigDict(extra="allow")

    first: Annotated[Season | None, Field(alias="from")] = None
    until: Season | None = None
    tournament: Name | None = None  # the only one of a season's tournaments in which they hold
    known: bool = True  # false for seasons that the keys cannot describe

    @model_validator(mode="after")
    def _is_in_order(self) -> Self:
        if self.first and self.until and self.until < self.first:
            raise ValueError("until: is before from")
        if self.tournament and (whole := _OF_A_WHOLE_SEASON & (self.model_extra or {}).keys()):
            raise ValueError(f"{min(whole)}: holds for a whole season, not for one tournament")
        return self

    def hold_in(self, season: str, tournament: str = "") -> bool:
        in_season = (self.first or season) <= season <= (self.until or season)
        return in_season and self.tournament in (None, tournament)


class SeasonFacts(Section):
    starts: dt.date | None = None
    ends: dt.date | None = None
    timezone: Timezone | None = None
    stopped: dt.date | None = None
    hosts: tuple[Name, ...] = ()
    venues: dict[Name, tuple[Name, ...]] = Field(default_factory=dict)
    tie_hosts: dict[Stage, tuple[str, ...]] = Field(default_factory=dict)
    winner_cutoff: Annotated[float, Field(gt=1)] | None = None
    sources: Sources = Field(default_factory=Sources)

    @model_validator(mode="after")
    def _is_sound(self) -> Self:
        if self.starts and self.ends and self.ends < self.starts:
            raise ValueError("ends: is before starts")
        named = {*self.venues, *(host for hosts in self.tie_hosts.values() for host in hosts if host)}
        if strangers := named - set(self.hosts):
            raise ValueError(f"hosts: lacks {min(strangers)}, which venues or tie_hosts names")
        return self


@dataclass(frozen=True)
class Edition:
    """One season of a competition. `format` is None where footy does not know how it is played.

    Each of a season's `tournaments` is an edition too, with its name and the first and last of its `days`.
    """

    pool: str
    timezone: str
    starts: dt.date | None
    ends: dt.date | None
    stopped: dt.date | None
    hosts: tuple[str, ...]
    venues: dict[str, tuple[str, ...]]
    tie_hosts: dict[str, tuple[str, ...]]
    winner_cutoff: float | None
    deductions: tuple[Deduction, ...]
    awards: tuple[Award, ...]
    winners: tuple[Winner, ...]
    sources: Sources
    format: Format | None
    tournaments: tuple["Edition", ...] = ()
    tournament: str = ""
    days: tuple[dt.date, dt.date] = (dt.date.min, dt.date.max)

    @property
    def has_sources(self) -> bool:
        return any(code for _, code in self.sources)

    def covers(self, day: dt.date | None) -> bool:
        return day is None or self.days[0] <= day <= self.days[1]

    def tournament_on(self, day: dt.date) -> str:
        """The name of the last to have begun, or else of the first. It is empty in a season that has none."""
        begun = [one for one in self.tournaments if one.days[0] <= day] or self.tournaments[:1]
        return begun[-1].tournament if begun else ""

    def conference_of(self, team: str) -> str:
        conferences, key = self.format.conferences if self.format else {}, self.team_key(team)
        return next((name for name, teams in conferences.items() if key in map(self.team_key, teams)), "")

    def team_key(self, name: str) -> str:
        """Equal for all known spellings of one team."""
        return name_key(known_name(self.pool, name) or name)

    def with_adjustments(self, adjustments: Sequence[tuple[dt.date, str, int]]) -> "Edition":
        """With those of a source's deductions that the files lack."""
        if not adjustments:
            return self
        more = unlisted_deductions(self.deductions, adjustments, self.team_key)
        return replace(self, deductions=(*self.deductions, *more))

    def ground(self, home: str, away: str, venue: str | None, stage: str | None) -> Literal[1, 0, -1]:
        """1 if the first-named side has home advantage, -1 if the second has, and 0 if neither."""
        if not self._is_neutral(stage):
            return 1
        at_home = {self.team_key(host) for host in self._hosts_at(venue, stage)}
        first, second = self.team_key(home) in at_home, self.team_key(away) in at_home
        return 0 if first == second else 1 if first else -1

    def hosts_of_tie(self, stage: Stage, tie: int) -> Iterable[str]:
        """Who would be at home in a tie of the bracket that has no fixture yet."""
        return [self.tie_hosts[stage][tie]] if stage in self.tie_hosts else self._hosts_at(None, stage)

    def _is_neutral(self, stage: str | None) -> bool:
        if self.format:
            return self.format.is_neutral(stage)
        return bool(self.hosts) or self.pool.endswith("international")

    def _hosts_at(self, venue: str | None, stage: str | None) -> Iterable[str]:
        if isinstance(venue, str) and venue and self.venues:
            where = venue.casefold()
            return [host for host, names in self.venues.items() if any(n.casefold() in where for n in names)]
        if len(of_round := set(self.tie_hosts.get(stage or "", ()))) == 1:
            return of_round
        # Co-hosts play their group matches at home, but may then have to travel.
        return self.hosts if len(self.hosts) == 1 or stage is None or stage in TABLE_STAGES else ()


class Competition(Section):
    slug: str
    digest: str
    name: Name
    kind: Literal["league", "tournament", "collection"]  # the last is a year's matches, with no table
    timezone: Timezone = "UTC"
    pool: Name
    tier: Annotated[int, Field(ge=1, le=20)] = 1
    split_year: bool
    new_calendar_from: Season | None = None  # the first season that is labelled in the other way
    default_model: str | None = None
    sources: Sources = Field(default_factory=Sources)
    format: Rules | None = None
    changes: tuple[Rules, ...] = ()
    seasons: dict[Season, SeasonFacts] = Field(default_factory=dict)
    every: Annotated[int, Field(ge=1, le=20)] | None = None  # years from one edition to the next
    earlier_seasons: tuple[Season, ...] = ()
    deductions: tuple[Deduction, ...] = ()
    awards: tuple[Award, ...] = ()
    winners: tuple[Winner, ...] = ()
    _editions: dict[str, Edition] = PrivateAttr(default_factory=dict)

    def __hash__(self) -> int:
        return hash((self.slug, self.digest))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Competition) and (self.slug, self.digest) == (other.slug, other.digest)

    @model_validator(mode="before")
    @classmethod
    def _with_defaults(cls, written: dict[str, Any]) -> dict[str, Any]:
        return {"pool": written["slug"], "split_year": written.get("kind") == "league", **written}

    @property
    def code(self) -> str | None:
        """A source's short code in capitals, such as E0, which people can type for the slug."""
        return next((code for _, code in self.sources if isinstance(code, str) and code.isupper()), None)

    @property
    def editions(self) -> tuple[str, ...]:
        return tuple(sorted(self.seasons)) if self.kind == "tournament" else ()

    def is_held_in(self, season: str) -> bool:
        """Whether there is such an edition. Without `every`, or a season to count from, any may be."""
        if not (self.every and self.seasons) or season in (*self.seasons, *self.earlier_seasons):
            return True
        gaps = (seasons.first_year(season) - seasons.first_year(listed) for listed in self.seasons)
        return any(gap > 0 and gap % self.every == 0 for gap in gaps)

    def is_over(self, season: str, today: dt.date) -> bool:
        ends = self.edition(season).ends
        return ends < today if ends else season < self.season_on(today)

    def season_on(self, day: dt.date) -> str:
        """The season that a match on that day belongs to."""
        day = dt.date(day.year, day.month, day.day)
        slack = _AROUND_A_TOURNAMENT if self.kind == "tournament" and not self.split_year else dt.timedelta()
        for season, facts in self.seasons.items():
            starts = facts.starts or (facts.ends and dt.date(facts.ends.year, 1, 1))
            if starts and facts.ends and starts - slack <= day <= facts.ends + slack:
                return season
        split_year = self.split_year != self._has_new_calendar_on(day)
        spring = split_year and day.month < _SEASON_TURNS_IN_MONTH
        return seasons.label(day.year - spring, split_year=split_year)

    def season_of_match(self, stated: str, day: dt.date | None) -> str:
        """The season that a source states, unless it has gone on using the old calendar's labels."""
        is_outdated = (
            day and self._has_new_calendar_on(day) and seasons.is_split_year(stated) == self.split_year
        )
        return self.season_on(day) if day and is_outdated else stated

    def usual_label(self, season: str) -> str:
        """How this competition writes that season: `season` itself, if it is written rightly."""
        is_new = self.new_calendar_from is not None and season >= self.new_calendar_from
        return seasons.label(seasons.first_year(season), split_year=self.split_year != is_new)

    def labels(self, season: str) -> list[str]:
        """How people choose among a season's tournaments, as in "2025-26 Apertura"; else just the season."""
        names = [one.tournament for one in self.edition(season).tournaments]
        return [f"{season} {name}" for name in names] if len(names) > 1 else [season]

    def _has_new_calendar_on(self, day: dt.date) -> bool:
        return self.new_calendar_from is not None and day >= _first_day(self.new_calendar_from)

    def edition(self, season: str) -> Edition:
        if season not in self._editions:
            facts = self.seasons.get(season) or SeasonFacts()
            resolved = {
                "timezone": facts.timezone or self.timezone,
                "sources": self.sources.in_season(season, facts.sources),
                "deductions": without_repeats(self._in_season(self.deductions, season), self.pool),
                "awards": self._in_season(self.awards, season),
                "winners": self._in_season(self.winners, season),
                "format": self._format(season),
            }
            whole = Edition(pool=self.pool, **{**dict(facts), **resolved})
            self._editions[season] = replace(whole, tournaments=tuple(self._tournaments(season, whole)))
        return self._editions[season]

    def check(self) -> None:
        """Raise ValueError for any fault that only shows once a season's keys are put together."""
        if self.changes and not self.format:
            raise ValueError("changes: there is no [format] to change")
        if self.new_calendar_from and seasons.is_split_year(self.new_calendar_from) == self.split_year:
            raise ValueError("new_calendar_from: is written as split_year says, so nothing changes")
        layers = [self.format, *self.changes] if self.format else []
        named = {*self.seasons, *(s for rules in layers for s in (rules.first, rules.until) if s)}
        named |= {r.season for r in (*self.deductions, *self.awards, *self.winners) if r.season}
        if odd := [season for season in named if self.usual_label(season) != season]:
            raise ValueError(
                f"split_year: is {str(self.split_year).lower()}, which does not fit season {min(odd)}"
            )
        around = {self.usual_label(seasons.shifted(one, years)) for one in named for years in (-1, 0, 1)}
        for season in sorted(around) or [seasons.label(2000, split_year=self.split_year)]:
            try:
                edition = self.edition(season)
            except ValidationError as error:
                when = f" (in {season})" if self.changes else ""
                raise ValueError(describe(error, "format") + when) from None
            _check_tie_hosts(edition, season)
            names = {None, *(one.tournament for one in edition.tournaments)}
            if strangers := {r.tournament for r in layers if r.hold_in(season, r.tournament or "")} - names:
                raise ValueError(f"changes: {season} has no tournament called {strangers.pop()}")

    def _in_season(self, rulings: tuple[_Ruling, ...], season: str) -> tuple[_Ruling, ...]:
        return tuple(ruling for ruling in rulings if (ruling.season or self.season_on(ruling.date)) == season)

    def _tournaments(self, season: str, whole: Edition) -> Iterator[Edition]:
        """Each has the format's keys for it, and the rulings of its own days."""
        written = whole.format.tournaments if whole.format else ()
        firsts = [_day_in(season, one.starts) if one.starts else dt.date.min for one in written]
        if firsts != sorted(set(firsts)) or len({one.name for one in written}) < len(written):
            raise ValueError("format.tournaments: each needs its own name, and to start after the one before")
        for one, first, following in zip(written, firsts, [*firsts[1:], None], strict=False):
            until_next = following - _DAY if following else dt.date.max
            last = min(_day_in(season, one.ends), until_next) if one.ends else until_next
            part = replace(whole, tournament=one.name, days=(first, last))
            yield replace(
                part,
                format=self._format(season, one.name),
                starts=max(first, whole.starts or _first_day(season)),
                ends=min(last, whole.ends or _first_day(seasons.shifted(season, 1)) - _DAY),
                stopped=whole.stopped if part.covers(whole.stopped) else None,
                deductions=tuple(ruling for ruling in whole.deductions if part.covers(ruling.date)),
                awards=tuple(ruling for ruling in whole.awards if part.covers(ruling.date)),
                winners=tuple(ruling for ruling in whole.winners if part.covers(ruling.date)),
            )

    def _format(self, season: str, tournament: str = "") -> Format | None:
        if not self.format or not self.format.hold_in(season):
            return None
        layers = [rules for rules in (self.format, *self.changes) if rules.hold_in(season, tournament)]
        if not layers[-1].known:
            return None
        keys: dict[str, Any] = {"champion": "table" if self.kind == "league" else "knockout"}
        for rules in layers:
            own = rules.model_extra or {}
            keys = without_rivals(keys, own) | own
        return Format.model_validate(keys)


def _first_day(season: str) -> dt.date:
    month = _SEASON_TURNS_IN_MONTH if seasons.is_split_year(season) else 1
    return dt.date(seasons.first_year(season), month, 1)


def _day_in(season: str, month_and_day: tuple[int, int]) -> dt.date:
    first = _first_day(season)
    return dt.date(first.year + (month_and_day[0] < first.month), *month_and_day)


def _check_tie_hosts(edition: Edition, season: str) -> None:
    rules = edition.format
    sizes: dict[str, int] = dict(zip(rules.rounds, map(len, rules.ties), strict=True)) if rules else {}
    sizes |= {"third-place": 1} if rules and rules.third_place else {}
    for stage, hosts in edition.tie_hosts.items():
        if len(hosts) != sizes.get(stage):
            raise ValueError(f"seasons.{season}.tie_hosts.{stage}: the round has {sizes.get(stage, 0)} ties")
