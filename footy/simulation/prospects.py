"""The best and worst places that a team can still take. A range may be too wide, but is never too narrow."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from footy.competitions import Format
from footy.simulation.kernel.arrays import Flags, Ints
from footy.simulation.matches import Match
from footy.simulation.tally import Tally

_MOST_MATCHES_TRIED = 7  # 3^7 sets of results
_UNBOUNDED = 10**6
_POINTS = np.array([0, 1, 3])  # by result: a loss, a draw, a win


@dataclass(frozen=True)
class Race:
    """One group's remaining matches, of which only the results are tried: any margin is possible."""

    rules: Format
    tally: Tally
    members: Ints
    remaining: Sequence[Match]

    @cached_property
    def sides(self) -> Ints:
        """[match, home | away], as indices into `members`."""
        pairs = np.array([match[:2] for match in self.remaining], dtype=np.int32).reshape(-1, 2)
        return np.searchsorted(self.members, pairs).astype(np.int32)

    @cached_property
    def least(self) -> Ints:
        return self.tally.standing[self.members]

    @cached_property
    def most(self) -> Ints:
        return self.least + 3 * np.bincount(self.sides.ravel(), minlength=len(self.members))

    def extreme_place(self, team: int, *, best: bool, tiebreaks: bool = True) -> int | None:
        """The best or worst place of a member, or None if too many matches bear on it."""
        sign = 1 if best else -1
        own = (self.sides == team).any(axis=1)
        own_results = np.where(self.sides[:, 0] == team, 1 + sign, 1 - sign)
        target = self.most[team] if best else self.least[team]
        rival = (self.least <= target) & (self.most >= target)
        home_rival, away_rival = rival[self.sides].T
        results = np.where(own, own_results, np.where(home_rival, 1 - sign, 1 + sign))
        # With tie-breaks a rival's win may help, by bringing it into a head-to-head table, so all are tried.
        tried = ~own & (home_rival | away_rival)
        if tried.sum() > _MOST_MATCHES_TRIED or not tiebreaks:
            tried, tiebreaks = ~own & home_rival & away_rival, False
        if tried.sum() > _MOST_MATCHES_TRIED:
            return None
        above, below = self._versus(team, _every_result(results, tried), tiebreaks)
        return int(above.sum(axis=1).min() if best else len(self.members) - 1 - below.sum(axis=1).min())

    def points_in_place(self, place: int) -> tuple[Ints, Ints]:
        """By member: the least and the most standing with which it can end in `place`, going by points."""
        if len(self.remaining) > _MOST_MATCHES_TRIED:
            floor, ceiling = np.sort(self.least)[::-1][place], np.sort(self.most)[::-1][place]
            return np.maximum(self.least, floor), np.minimum(self.most, ceiling)
        everything = np.ones(len(self.remaining), dtype=bool)
        standing = self.least + self._gains(_every_result(everything, everything), _POINTS, everything)
        there = standing == -np.sort(-standing)[:, [place]]
        return np.where(there, standing, _UNBOUNDED).min(axis=0), np.where(there, standing, -_UNBOUNDED).max(
            axis=0
        )

    def _gains(self, results: Ints, worth: np.ndarray, counted: Flags | np.bool_) -> np.ndarray:
        """[set of results, member]: the sum of `worth`, by result, over the counted matches."""
        home, away = np.eye(len(self.members))[self.sides.T]
        return ((worth[results] * counted) @ home + (worth[2 - results] * counted) @ away).astype(np.int32)

    def _versus(self, team: int, results: Ints, tiebreaks: bool) -> tuple[Flags, Flags]:
        """[set of results, member]: who is surely above the team, and who surely below."""
        standing = self.least + self._gains(results, _POINTS, np.True_)
        above, below = standing > standing[:, [team]], standing < standing[:, [team]]
        tied = level = ~above & ~below
        for step, name in enumerate(self.rules.tiebreaks if tiebreaks else ()):
            bounds = self._bounds(name, step, results, tied)
            if bounds is None:
                break
            low, high = bounds
            above |= level & (low > high[:, [team]])
            below |= level & (high < low[:, [team]])
            level = level & (low == high[:, [team]]) & (high == low[:, [team]])
            if name.startswith("head-to-head"):
                # Among three or more, what comes next depends on who else is still level.
                level = level & (tied.sum(axis=1, keepdims=True) == 2)
        return above, below

    def _bounds(self, name: str, step: int, results: Ints, tied: Flags) -> tuple[Ints, Ints] | None:
        """The least and the most that each member can have by a tie-break; None if that is not worked out."""
        mutual = name.startswith("head-to-head")
        if mutual and step and not self.rules.tiebreaks[step - 1].startswith("head-to-head"):
            tied = tied & (tied.sum(axis=1, keepdims=True) == 2)
        # The least and the most for a loss, a draw and a win.
        ranges = {
            "points": (_POINTS, _POINTS),
            "goal-difference": ([-_UNBOUNDED, 0, 1], [-1, 0, _UNBOUNDED]),
            "goals": ([0, 0, 1], [_UNBOUNDED] * 3),
        }.get(name.removeprefix("head-to-head-"))
        if ranges is None:
            return None
        between = self._record(name.removeprefix("head-to-head-"))
        so_far = tied @ between.T if mutual else between.sum(axis=1)
        counted = tied[:, self.sides].all(axis=2) if mutual else np.True_
        low, high = (so_far + self._gains(results, np.array(worth), counted) for worth in ranges)
        return low, high

    def _record(self, figure: str) -> np.ndarray:
        """[i, j]: what member i has gained against member j so far."""
        home, away, first, second = self.tally.played_columns
        gains = {
            "points": (_POINTS[1 + np.sign(first - second)], _POINTS[1 + np.sign(second - first)]),
            "goal-difference": (first - second, second - first),
            "goals": (first, second),
        }[figure]
        record = np.zeros((len(self.tally.group),) * 2)
        np.add.at(record, (np.concatenate([home, away]), np.concatenate([away, home])), np.concatenate(gains))
        return record[np.ix_(self.members, self.members)]


def _every_result(fixed: np.ndarray, tried: Flags) -> Ints:
    """[set, match]: the home side's result, with the tried matches ending in every way."""
    count = int(tried.sum())
    results = np.tile(fixed.astype(np.int32), (3**count, 1))
    results[:, tried] = np.arange(3**count)[:, None] // 3 ** np.arange(count) % 3
    return results
