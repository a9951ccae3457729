"""The figures and the order of a real table."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from footy.competitions import Format
from footy.competitions.formats import DEFAULT_TIEBREAKS, Tiebreak
from footy.simulation.kernel import ranking, tiebreaks
from footy.simulation.kernel.arrays import Flags, Ints, Shorts
from footy.simulation.kernel.layout import SECTION_GAP
from footy.simulation.state.matches import Match


class Played(NamedTuple):
    home: Ints
    away: Ints
    home_goals: Ints
    away_goals: Ints
    forfeit: Ints

    @property
    def result(self) -> Ints:
        """1 for a home win, 0 for a draw and -1 for an away win."""
        return np.sign(self.home_goals - self.away_goals + self.forfeit)


class AtSplit(NamedTuple):
    """What each team had at the split, and what halving did to it. All are zeros until then."""

    points: Ints
    lost: Ints
    rounding: Ints  # the half points that were taken: 1 if they were rounded down, -1 if up

    @classmethod
    def none(cls, teams: int) -> "AtSplit":
        return cls(*np.zeros((len(cls._fields), teams), dtype=np.int32))


@dataclass(frozen=True)
class RealTable:
    """Arrays are by team, and places count from zero within a group."""

    rules: Format | None
    points_for: tiebreaks.Points
    group: Ints
    matches: Sequence[Match]
    adjustment: Ints  # points given or taken by rulings
    section: Ints  # outranks points: counted from the bottom after a split; negative if put last by a ruling
    stopped: bool
    at_split: AtSplit

    @cached_property
    def played(self) -> Played:
        rows = [
            (match.home, match.away, *match.score, match.forfeit) for match in self.matches if match.score
        ]
        return Played(*np.array(rows, dtype=np.int32).reshape(-1, len(Played._fields)).T)

    @cached_property
    def figures(self) -> dict[str, Ints]:
        """The columns of the table."""
        first, second, result = self.played.home_goals, self.played.away_goals, self.played.result
        won, drawn, lost = (self._total(result == sign, result == -sign) for sign in (1, 0, -1))
        earned = self.points_for.win * won + self.points_for.draw * drawn
        return {
            "played": won + drawn + lost,
            "won": won,
            "drawn": drawn,
            "lost": lost,
            "goals_for": self._total(first, second),
            "goals_against": self._total(second, first),
            "points": earned + self.adjustment - self.at_split.lost,
            "adjustment": self.adjustment,
        }

    @cached_property
    def ranking_points(self) -> Ints:
        """What ranks teams before any tie-break: section, then points (per game, in a stopped season)."""
        points: np.ndarray = self.figures["points"]
        if self.stopped:
            _, points = np.unique(points / np.maximum(self.figures["played"], 1), return_inverse=True)
        return (points + SECTION_GAP * self.section).astype(np.int32)

    @cached_property
    def head_to_head(self) -> Flags:
        """By played match: whether it counts in a head-to-head table."""
        home, away = self.played.home, self.played.away
        if not (self.rules and self.rules.head_to_head_needs_all_meetings):
            return np.ones(len(home), dtype=np.bool_)
        level = self.level_on(self.ranking_points)
        met = self._total(level[home, away], level[home, away])
        short = met < self.rules.meetings * (level.sum(axis=1) - 1)
        return ~(level & short).any(axis=1)[home]

    @cached_property
    def best(self) -> Ints:
        """The highest of the places that a team shares with those that no tie-break separates it from."""
        ranked = ranking.new_ranking(len(self.group), 1)
        ranking.rank(ranked, self._results, self.group, _one_lane(self.ranking_points), self._tiebreaks)
        return ranked.place.ravel().astype(np.int32)

    @cached_property
    def worst(self) -> Ints:
        return self.best + self.level_on(self.best).sum(axis=1) - 1

    def level_on(self, values: Ints) -> Flags:
        """[team, team]: whether the two share a group and a value."""
        return (values[:, None] == values) & (self.group[:, None] == self.group)

    def measure(self, tiebreak: Tiebreak) -> Ints:
        """Each team's sum for a tie-break that is not head-to-head."""
        values, [encoded] = _one_lane(self.group), tiebreaks.encode_tiebreaks([tiebreak], self.points_for)
        tiebreaks.measure(values, self._results, encoded, skipped=np.zeros(len(values), np.bool_))
        return values.ravel().astype(np.int32)

    @cached_property
    def _tiebreaks(self) -> tiebreaks.Tiebreaks:
        names = self.rules.tiebreaks if self.rules else DEFAULT_TIEBREAKS
        reapply = self.rules.reapply_head_to_head if self.rules else "never"
        return tiebreaks.encode_tiebreaks(names, self.points_for, reapply)

    @cached_property
    def _results(self) -> tiebreaks.Results:
        scores, scorelines = packed_scores(self.matches), np.zeros((len(self.played.home), 1), np.uint8)
        gains = tiebreaks.head_to_head_gains(self._tiebreaks, scores)
        totals = [self.figures[name] for name in ("points", "goals_for", "goals_against")]
        by_team = map(_one_lane, (*totals, self.at_split.points, self.at_split.rounding))
        sides = self.played.home, self.played.away
        pairs = tiebreaks.index_pairs(*sides, self.head_to_head, len(self.group))
        return tiebreaks.Results(*sides, *pairs, gains, scores, scorelines, *by_team)

    def _total(self, at_home: np.ndarray, away: np.ndarray) -> Ints:
        teams = np.concatenate([self.played.home, self.played.away])
        return np.bincount(teams, np.concatenate([at_home, away]), len(self.group)).astype(np.int32)


def packed_scores(matches: Sequence[Match]) -> NDArray[np.uint16]:
    """Of those that have one, as the ranking routine reads them."""
    bonus = {0: 0, 1: tiebreaks.FORFEIT << tiebreaks.SCORE_BITS, -1: tiebreaks.FORFEIT}
    scores = [m.score[0] << tiebreaks.SCORE_BITS | m.score[1] | bonus[m.forfeit] for m in matches if m.score]
    return np.array(scores, dtype=np.uint16)


def _one_lane(values: Ints) -> Shorts:
    return values.astype(np.int16)[:, None]
