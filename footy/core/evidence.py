"""What models and the simulator may know about one edition of a competition."""

import datetime as dt
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Literal, NamedTuple
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd

from footy.core.stages import STAGES, TABLE_STAGES

if TYPE_CHECKING:
    from footy.competitions import Competition, Edition

# Floats, NaN until the match is finished. Goals are after 90 minutes; `_et` is the total after extra time.
RESULT_COLUMNS = [
    f"{side}_{figure}"
    for figure in ("goals", "goals_et", "penalties", "shots", "shots_on_target", "xg")
    for side in ("home", "away")
]

# The market's consensus as decimal odds with their margin, NaN where there are none. `close_` is the last
# price before kick-off and `early_` the first. Totals are at 2.5 goals.
ODDS_COLUMNS = [
    *(
        f"{phase}_{price}"
        for phase in ("close", "early")
        for price in ("home", "draw", "away", "over", "under")
    ),
    *("close_qualify_home", "close_qualify_away"),
    # 1 where the last price is no closing price, since it was taken well before kick-off.
    *("close_is_earlier", "close_qualify_is_earlier", "close_total_is_earlier"),
]
CALENDAR_STEPS = 20  # a season's calendar has the day on which each twentieth of it had been played

HeldCause = Literal["name", "format", "date", "withdrawn", "doubt"]

# No source dates a draw. It usually takes place within this time of the last match of the round before.
_WAIT_FOR_A_DRAW = pd.Timedelta(days=2)


class Cancelled(NamedTuple):
    home: str
    away: str
    date: dt.date
    awarded: tuple[int, int] | None = None  # the score that a ruling gave it


class HeldMatch(NamedTuple):
    """A match that a source lists and that does not count."""

    date: dt.date | None
    home: str
    away: str
    home_goals: int | None
    away_goals: int | None
    cause: HeldCause
    reason: str


class Adjustment(NamedTuple):
    """All the points that a source's table showed a team to have lost, from a day on."""

    date: dt.date
    team: str
    points: int  # -6


@dataclass(frozen=True)
class Coverage:
    """What the store knows of an edition's data besides its matches. The audit reads it."""

    held_back: tuple[HeldMatch, ...] = ()
    postponed: frozenset[int] = frozenset()  # match ids
    groups_inferred: bool = False  # some groups were worked out from who meets whom, and so have no letter
    known_from: dt.date = dt.date.min  # by the end of this day, half of the teams had a result
    calendars: tuple[
        tuple[dt.date, ...], ...
    ] = ()  # of the last complete seasons, moved into this one's years
    provisional: frozenset[int] = frozenset()  # match ids: results that only an editable source has
    estimated: frozenset[int] = frozenset()  # match ids: results dated by when footy first saw them


@dataclass(frozen=True, eq=False)
class World:
    """The matches from which a tournament's teams are rated on one scale.

    matches: in the columns of `Evidence.history`, in any order. For men or women, their internationals.
        For clubs, the European cups and the leagues, with one more column, `country`: a league's pool, and
        "" for a cup. A match that the history also has may be among them, and is counted once.
    countries: each cup club's country, named as its leagues' pool is. Nations have none.
    """

    teams: Literal["men", "women", "clubs"]
    matches: pd.DataFrame
    countries: Mapping[str, str] = field(default_factory=dict)

    def as_of(self, day: dt.date) -> "World":
        return replace(self, matches=self.matches[self.matches["date"] < pd.Timestamp(day)])


@dataclass(frozen=True, eq=False)
class Evidence:
    """
    history: one row per match of every loaded competition that shares this one's teams (a country's
        divisions), up to this season, by date. Columns: match_id, competition, season, tier, stage,
        group, date (datetime64; NaT for a pairing without a day), kickoff, venue, home, away,
        ground (1 at the home side's ground, 0 neutral, -1 at the away side's), finished,
        RESULT_COLUMNS and ODDS_COLUMNS. Cancelled matches are left out, and live ones are unfinished.
    prices: this edition's consensus each time that it moved, oldest first. Columns: match_id, market
        (`1x2` or `to-qualify`), taken_at (UTC), home, draw, away (decimal odds).
    outrights: every bookmaker's price each time that it was taken, oldest first. Columns: market, bookmaker,
        taken_at, team, price.
    groups: each team's group, "" in a league, in alphabetical order of team.
    today: the day of the forecast.
    cancelled: this edition's table matches that will not be played, or whose score was awarded.
    cut_off: the first day of which nothing is known, once `as_of` has set it; until then, tomorrow.
    world: what rates a tournament's teams from outside it, where that is loaded. The history has no
        collection of matches, such as all internationals, unless the edition is one.
    supposed: the edition's rules and rulings as a what-if has them, in place of the real ones.
    adjustments: the deductions that sources show, oldest first. `edition` has them among its own.
    tournament: where a season has several, the one to which `edition` and `matches` are narrowed, if any.
    """

    competition: "Competition"
    season: str
    groups: Mapping[str, str]
    history: pd.DataFrame
    prices: pd.DataFrame
    outrights: pd.DataFrame
    today: dt.date
    cancelled: tuple[Cancelled, ...] = ()
    cut_off: dt.date | None = None
    coverage: Coverage = Coverage()
    world: World | None = None
    supposed: "Edition | None" = None
    adjustments: tuple[Adjustment, ...] = ()
    tournament: str = ""

    @cached_property
    def edition(self) -> "Edition":
        whole = self.competition.edition(self.season)
        own = next((one for one in whole.tournaments if one.tournament == self.tournament), whole)
        return self.supposed or own.with_adjustments(
            [one for one in self.adjustments if own.covers(one.date)]
        )

    @property
    def name(self) -> str:
        """Such as "Premier League 2025-26"."""
        return f"{self.competition.name} {self.label}"

    @property
    def label(self) -> str:
        """The season, with the tournament where it has several: "2025-26 Apertura"."""
        named = f"{self.season} {self.tournament}"
        return named if self.tournament and named in self.competition.labels(self.season) else self.season

    @property
    def in_play(self) -> "Evidence":
        """What has one table and one champion: of a season's tournaments, today's."""
        return self._todays_tournament or self

    @cached_property
    def _todays_tournament(self) -> "Evidence | None":
        """Never itself, since an object that holds itself is not freed when it is dropped."""
        tournament = self.edition.tournament_on(self.today)
        return self.narrowed_to(tournament) if tournament else None

    def tournaments(self) -> list["Evidence"]:
        """The season's tournaments up to today's, or else just itself."""
        begun = [one for one in self.edition.tournaments if one.days[0] <= self.today]
        return [self.narrowed_to(one.tournament) for one in begun] or [self.in_play]

    def narrowed_to(self, tournament: str) -> "Evidence":
        if not tournament:
            return self
        edition = replace(self, tournament=tournament).edition
        held_back = tuple(match for match in self.coverage.held_back if edition.covers(match.date))
        priced = [edition.covers(time.date()) for time in self.outrights["taken_at"]]
        return replace(
            self,
            tournament=tournament,
            outrights=self.outrights.loc[np.array(priced, dtype=bool)],
            cancelled=tuple(match for match in self.cancelled if edition.covers(match.date)),
            coverage=replace(self.coverage, held_back=held_back),
        )

    @property
    def teams(self) -> tuple[str, ...]:
        return tuple(self.groups)

    @cached_property
    def matches(self) -> pd.DataFrame:
        """This edition's rows of the history."""
        return self.history[self._in_edition(self.history)]

    def knows_of(self, day: dt.date) -> bool:
        """Whether a ruling of that day has been made."""
        return day < self.cut_off if self.cut_off else day <= self.today

    def as_of(self, day: dt.date) -> "Evidence":
        """Only what was known when `day` began."""
        history = self.history.copy()
        later = history["date"] >= pd.Timestamp(day)
        history.loc[later, RESULT_COLUMNS + ODDS_COLUMNS] = np.nan
        history.loc[later, "finished"] = False
        in_play = self.narrowed_to(self.edition.tournament_on(day))
        own = in_play._in_edition(history)
        hidden = _undecided(history, own) | in_play._undrawn(history, own, pd.Timestamp(day))
        hidden |= in_play._after_an_open_split(history, own, day)
        history = history[(own & ~hidden) | (~own & ~later)]
        midnight = self.midnight(day)
        known = self.prices["taken_at"].lt(midnight) & self.prices["match_id"].isin(history["match_id"])
        held_back = tuple(match for match in self.coverage.held_back if match.date and match.date < day)
        return replace(
            self,
            history=history,
            prices=self.prices[known],
            outrights=self.outrights[self.outrights["taken_at"] < midnight],
            today=day,
            cancelled=tuple(match for match in self.cancelled if match.date < day),
            cut_off=day,
            coverage=replace(self.coverage, held_back=held_back),
            world=self.world and self.world.as_of(day),
        )

    def midnight(self, day: dt.date) -> pd.Timestamp:
        """When `day` began where the edition is played."""
        zone = ZoneInfo(self.edition.timezone)
        return pd.Timestamp(dt.datetime.combine(day, dt.time(), zone).astimezone(dt.UTC))

    def _in_edition(self, history: pd.DataFrame) -> pd.Series:
        own = (history["competition"] == self.competition.slug) & (history["season"] == self.season)
        if self.tournament:
            days, (first, last) = history["date"].to_numpy("datetime64[D]"), self.edition.days
            own &= ~((days < np.datetime64(first)) | (days > np.datetime64(last)))
        return own

    def _after_an_open_split(self, history: pd.DataFrame, own: pd.Series, day: dt.date) -> pd.Series:
        """Fixtures after a split, which would give away who ends in which half."""
        rules, hidden = self.edition.format, pd.Series(False, index=history.index)
        if not (rules and rules.sections):
            return hidden
        table = history[own & history["stage"].isin(TABLE_STAGES)]
        sides = np.sort(table[["home", "away"]].to_numpy(str), axis=1)
        after = table.groupby([sides[:, 0], sides[:, 1]]).cumcount() >= rules.meetings
        is_open = (table["date"][~after] >= pd.Timestamp(day)).any() and not table["finished"][after].any()
        return hidden | (after & is_open).reindex(history.index, fill_value=False)

    def _undrawn(self, history: pd.DataFrame, own: pd.Series, day: pd.Timestamp) -> pd.Series:
        """Pairings of a round that has not begun, while its draw may still be to come."""
        rules = self.edition.format
        stages, dates = history.loc[own, "stage"], history.loc[own, "date"]
        just_played = dates.between(day - _WAIT_FOR_A_DRAW, day, inclusive="left").any()
        waiting = set(rules.drawn_rounds if rules and just_played else ()) - set(stages[dates <= day])
        return history["stage"].isin(waiting)


def _undecided(history: pd.DataFrame, own: pd.Series) -> pd.Series:
    """Knockout pairings that would give away the results of an earlier stage."""
    order = {stage: 0 if stage in TABLE_STAGES else place for place, stage in enumerate(STAGES)}
    order["third-place"] = order["final"]
    depth = history["stage"].map(order)
    hidden = (depth > depth[own & ~history["finished"]].min()) & ~history["finished"]
    # So would a third match between two sides, and a side's second tie in one round.
    opponents: defaultdict[str, list[str]] = defaultdict(list)
    ties = history.loc[own & (depth > 0) & ~hidden, ["stage", "home", "away", "finished"]]
    waiting: set[str] = set()
    for row, stage, home, away, finished in ties.itertuples():
        for team, other in ((home, away), (away, home)):
            met = opponents[f"{stage} {team}"]
            hidden[row] |= team in waiting and not finished and met not in ([], [other])
            met.append(other)
        waiting.update(() if finished else (home, away))
    return hidden
