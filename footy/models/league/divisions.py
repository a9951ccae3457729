"""One season of one division as arrays, and the earlier seasons that a league model reads with it."""

import datetime as dt
import hashlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from footy.competitions import Format
from footy.core.evidence import ODDS_COLUMNS, RESULT_COLUMNS, Evidence
from footy.core.outlook import MATCH_FORECAST_COLUMNS, Floats
from footy.core.remembering import remembered
from footy.core.seasons import first_year
from footy.core.stages import TABLE_STAGES
from footy.errors import CannotForecast
from footy.probability.goals import outcome_chances

Ints = NDArray[np.int64]

# For a win, a draw and a loss. Strength is measured in these, whatever a league's own table gives.
POINTS = (3.0, 1.0, 0.0)
_FIGURES = RESULT_COLUMNS + ODDS_COLUMNS
_Key = tuple[str, str]  # season, competition


@dataclass(frozen=True)
class Division:
    """Dated matches in order of day. `home` and `away` index `teams`; `figures` are NaN until played."""

    competition: str
    season: str
    tier: int
    teams: tuple[str, ...]
    match_id: Ints
    day: Ints
    home: Ints
    away: Ints
    ground: Floats
    in_table: NDArray[np.bool_]
    figures: Mapping[str, Floats]
    worth: tuple[float, float, float] = POINTS  # of a win, a draw and a loss

    def scored_by(self, rules: Format | None) -> "Division":
        """With the points that a format gives."""
        worth = (rules.points_for_win, rules.points_for_draw, 0) if rules else POINTS
        return self if worth == self.worth else replace(self, worth=worth)

    @cached_property
    def year(self) -> int:
        return first_year(self.season)

    def follows(self, other: "Division") -> bool:
        """A league that changes its calendar has two seasons that begin in one year."""
        return other.year < self.year or (
            other.competition == self.competition and other.season < self.season
        )

    @cached_property
    def digest(self) -> tuple:
        """Equal for equal divisions, as a key to work that is kept."""
        arrays = self.day, self.home, self.away, self.ground, self.in_table, *self.figures.values()
        contents = hashlib.sha256(b"".join(array.tobytes() for array in arrays)).digest()
        return self.competition, self.season, self.tier, self.teams, self.worth, contents

    @cached_property
    def results(self) -> Floats:
        """[match, 3]: a one under home win, draw or away win, and zeros for a match not yet played."""
        margin = self.figures["home_goals"] - self.figures["away_goals"]
        return np.column_stack([margin > 0, margin == 0, margin < 0]).astype(float)

    @cached_property
    def match_days(self) -> tuple[Ints, Ints]:
        """The days with a match, and each match's index into them."""
        return np.unique(self.day, return_inverse=True)

    @cached_property
    def tables(self) -> tuple[Floats, Floats]:
        """Points and matches played, as [match day, team] on the morning of each. A last row follows them."""
        results, played = self.results, self.results.sum(axis=1)
        gained = results @ self.worth, results @ self.worth[::-1]
        return self.running_totals(*gained), self.running_totals(played, played)

    def running_totals(self, home: Floats, away: Floats) -> Floats:
        """What the sides gained in each table match, summed as `tables` are."""
        days, day_index = self.match_days
        totals = np.zeros((len(days) + 1, len(self.teams)))
        for team, gained in ((self.home, home), (self.away, away)):
            np.add.at(totals, (day_index + 1, team), gained * self.in_table)
        return totals.cumsum(axis=0)

    @property
    def points(self) -> Floats:
        return self.tables[0][-1]

    @property
    def played(self) -> Floats:
        return self.tables[1][-1]


@dataclass(frozen=True)
class LeagueSeasons:
    """A division's season, with the seasons of its pool that were played before it, oldest first."""

    current: Division
    earlier: Sequence[Division]

    @property
    def own_earlier(self) -> list[Division]:
        return [division for division in self.earlier if division.competition == self.current.competition]


@dataclass(frozen=True)
class Lookback:
    """How many seasons back a model looks, in its own division and in those just above and below.

    A fixed lookback makes a forecast the same, however many more seasons are stored.
    """

    own: int
    neighbours: int


class Origin(IntEnum):
    UNKNOWN = 0  # the division has no earlier season
    STAYED = 1
    BELOW = 2
    ABOVE = 3


def day_number(day: dt.date) -> int:
    return (day - dt.date(1970, 1, 1)).days


def read_current_seasons(evidence: Evidence, lookback: Lookback) -> LeagueSeasons:
    if not evidence.teams:
        raise CannotForecast(f"No team of {evidence.name} is known yet.")
    return read_seasons(evidence, evidence.season, lookback)


def read_seasons(evidence: Evidence, season: str, lookback: Lookback) -> LeagueSeasons:
    """The current division starts with `evidence.teams`, in their order, if it is the evidence's edition."""
    rows, slug, tier = _nearby_rows(evidence), evidence.competition.slug, evidence.competition.tier
    current = rows.division(slug, season, evidence.teams if season == evidence.season else (), tier)
    # A late match of an earlier season must not inform a match that was played before it.
    opening_day = current.day.min(initial=day_number(dt.date.max))

    def is_in_reach(label: str, competition: str) -> bool:
        age = first_year(season) - first_year(label)
        if competition != slug:
            return 0 < age <= lookback.neighbours
        # Of two seasons that begin in one year, the first counts as a year older.
        return label < season and max(age, 1) <= lookback.own

    earlier = (rows.played_before(key, opening_day) for key in rows.seasons if is_in_reach(*key))
    return LeagueSeasons(current, list(filter(None, earlier)))


def read_divisions(history: pd.DataFrame) -> list[Division]:
    """Every season of every division, oldest first."""
    rows = _Rows(history)
    return [rows.division(competition, season) for season, competition in rows.seasons]


def with_earlier_seasons(divisions: Sequence[Division]) -> list[LeagueSeasons]:
    """Each of a pool's divisions, with those of earlier years."""
    return [LeagueSeasons(own, [past for past in divisions if own.follows(past)]) for own in divisions]


def forecast_seasons(
    evidence: Evidence, since: dt.date, lookback: Lookback, expected_goals: Callable[[LeagueSeasons], Floats]
) -> pd.DataFrame:
    """`MATCH_FORECAST_COLUMNS` from a model's [match, 2] expected goals for each current division."""
    history = evidence.history
    wanted = (history["competition"] == evidence.competition.slug) & (history["date"] >= pd.Timestamp(since))
    match_ids, goals = [np.empty(0, dtype=np.int64)], [np.empty((0, 2))]
    for season in sorted(history.loc[wanted, "season"].unique()):
        league = read_seasons(evidence, season, lookback)
        due = league.current.day >= day_number(since)
        match_ids.append(league.current.match_id[due])
        goals.append(expected_goals(league)[due])
    home_xg, away_xg = np.concatenate(goals).T
    columns = [np.concatenate(match_ids), "1x2", *outcome_chances(home_xg, away_xg).T, home_xg, away_xg]
    return pd.DataFrame(dict(zip(MATCH_FORECAST_COLUMNS, columns, strict=True)))


def origins(league: LeagueSeasons) -> Ints:
    """The `Origin` of each current team.

    Where the division above is not loaded, a team that left from the top half is taken to have gone up.
    """
    current, own = league.current, league.own_earlier
    if not own:
        return np.full(len(current.teams), Origin.UNKNOWN)
    recent = [division for division in league.earlier if division.year >= own[-1].year]
    found: dict[str, Origin] = {}
    if current.tier > 1 and all(division.tier >= current.tier for division in recent):
        for division in own:
            ahead = division.points > np.median(division.points)
            found |= zip(division.teams, np.where(ahead, Origin.ABOVE, Origin.BELOW), strict=True)
    by_tier = {-1: Origin.ABOVE, 0: Origin.STAYED, 1: Origin.BELOW}
    for division in recent:
        found |= dict.fromkeys(division.teams, by_tier[np.sign(division.tier - current.tier)])
    return np.array([found.get(team, Origin.BELOW) for team in current.teams], dtype=np.int64)


def regulars(played: Floats | Ints) -> NDArray[np.bool_]:
    """Leaves out a lower division's team that appears only in a play-off."""
    return played > played.max(axis=-1, keepdims=True, initial=0) / 3


def variance_about_mean(covariance: Floats) -> Floats:
    """Of each strength less the mean of them all."""
    return np.maximum(np.diag(covariance) - 2 * covariance.mean(axis=0) + covariance.mean(), 0)


def day_numbers(history: pd.DataFrame) -> Ints:
    return history["date"].to_numpy(dtype="datetime64[D]").astype(np.int64)


class _Rows:
    """Dated rows of a history, taken out of pandas once and then cut into divisions."""

    def __init__(self, history: pd.DataFrame) -> None:
        frame = history[history["date"].notna()].sort_values("date", kind="stable")
        self.seasons: dict[_Key, Ints] = dict(
            sorted(frame.groupby(["season", "competition"]).indices.items())
        )
        self._match_id, self._day = frame["match_id"].to_numpy(dtype=np.int64), day_numbers(frame)
        self._sides = np.array([frame["home"].to_numpy(dtype=object), frame["away"].to_numpy(dtype=object)])
        self._tier, self._ground = frame["tier"].to_numpy(dtype=int), frame["ground"].to_numpy(dtype=float)
        self._in_table = frame["stage"].isin(TABLE_STAGES).to_numpy()
        self._finished = frame["finished"].to_numpy(dtype=bool)
        self._figures = np.where(self._finished, frame[_FIGURES].to_numpy(dtype=float).T, np.nan)
        self._played: dict[tuple[_Key, int], Division] = {}

    def division(
        self, competition: str, season: str, entrants: Sequence[str] = (), tier: int | None = None
    ) -> Division:
        rows = self.seasons.get((season, competition), np.empty(0, dtype=np.int64))
        return self._cut((season, competition), rows, entrants, tier)

    def played_before(self, key: _Key, day: int) -> Division | None:
        rows = self.seasons[key]
        rows = rows[self._finished[rows] & (self._day[rows] < day)]
        if len(rows) and (key, len(rows)) not in self._played:
            self._played[key, len(rows)] = self._cut(key, rows)
        return self._played.get((key, len(rows)))

    def _cut(self, key: _Key, rows: Ints, entrants: Sequence[str] = (), tier: int | None = None) -> Division:
        names = np.concatenate([np.array(entrants, dtype=object), self._sides[:, rows].ravel()])
        codes, teams = pd.factorize(names)
        home, away = codes[len(entrants) :].reshape(2, -1)
        return Division(
            competition=key[1],
            season=key[0],
            tier=int(self._tier[rows[0]]) if tier is None else tier,
            teams=tuple(teams),
            match_id=self._match_id[rows],
            day=self._day[rows],
            home=home,
            away=away,
            ground=self._ground[rows],
            in_table=self._in_table[rows],
            figures=dict(zip(_FIGURES, self._figures[:, rows], strict=True)),
        )


@remembered
def _nearby_rows(evidence: Evidence) -> _Rows:
    """Of the competition, and of the divisions just above and below it."""
    history, competition = evidence.history, evidence.competition
    is_beside = np.abs(history["tier"].to_numpy(dtype=int) - competition.tier) == 1
    return _Rows(history[is_beside | (history["competition"] == competition.slug)])
