"""What each tie-break means: a sum for each team, of which the higher ranks first."""

from collections.abc import Iterable
from itertools import groupby
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from footy.competitions.formats import Reapply, Tiebreak
from footy.simulation.kernel.arrays import Bytes, Flags, Ints, Shorts, clear, copy

SCORE_BITS, SCORE_MASK, UNPLAYED = 8, 0xFF, 0xFFFF  # a score is 16 bits: home goals, then away goals
GOAL_BITS, GOAL_MASK, NO_SCORELINE = 4, 0xF, 0xFF  # the same in one byte, for a simulated match
SCORELINES = NO_SCORELINE + 1
FORFEIT = 0x80  # added to the goals of a side that was awarded a win without any
_TOTALS, _OPPONENTS_TOTALS, _MATCHES, HEAD_TO_HEAD, _ROUNDING, _BEFORE_SPLIT = range(6)
_SUM_BITS = 15  # more than any head-to-head sum needs

Tiebreaks = NDArray[np.void]  # records with the fields of _Sum


class Points(NamedTuple):
    win: int
    draw: int


class _Sum(NamedTuple):
    """What is added up, and the weight of each thing. Conceded goals are subtracted."""

    over: int
    win: int = 0
    draw: int = 0
    scored: int = 0
    conceded: int = 0
    away_win: int = 0
    away_scored: int = 0
    again_from: int = -1  # if it parts some level teams, the rest start again at this tie-break; -1 for never


class Results(NamedTuple):
    home: Ints  # [match]
    away: Ints
    pair_matches: Ints  # the matches that count head to head, pair by pair
    pair_starts: Ints  # [later team * teams + earlier team]: the first of those; the next pair's ends them
    gains: NDArray[np.int64]  # from `head_to_head_gains`
    scores: NDArray[np.uint16]  # of the first matches, which have been played
    scorelines: Bytes  # [match, lane]: zeros for those
    points: Shorts  # [team, lane]
    scored: Shorts
    conceded: Shorts
    before_split: Shorts  # points; zeros until a split
    rounding: Shorts  # the half points that halving took: 1 if they were rounded down, -1 if up


def encode_tiebreaks(names: Iterable[Tiebreak], points: Points, reapply: Reapply = "never") -> Tiebreaks:
    """A format's tie-breaks as the kernel reads them. Those of one head-to-head table become one sum."""
    meanings: dict[Tiebreak, _Sum] = {
        "goal-difference": _Sum(_TOTALS, scored=1, conceded=1),
        "goals": _Sum(_TOTALS, scored=1),
        "away-goals": _Sum(_MATCHES, away_scored=1),
        "wins": _Sum(_MATCHES, win=1),
        "away-wins": _Sum(_MATCHES, away_win=1),
        "opponents-points": _Sum(_OPPONENTS_TOTALS, points.win, points.draw),
        "opponents-goal-difference": _Sum(_OPPONENTS_TOTALS, scored=1, conceded=1),
        "opponents-goals": _Sum(_OPPONENTS_TOTALS, scored=1),
        "head-to-head-points": _Sum(HEAD_TO_HEAD, points.win, points.draw),
        "head-to-head-goal-difference": _Sum(HEAD_TO_HEAD, scored=1, conceded=1),
        "head-to-head-goals": _Sum(HEAD_TO_HEAD, scored=1),
        "head-to-head-away-goals": _Sum(HEAD_TO_HEAD, away_scored=1),
        "unrounded-points": _Sum(_ROUNDING),
        "points-before-split": _Sum(_BEFORE_SPLIT),
    }
    sums: list[_Sum] = []
    for over, together in groupby((meanings[name] for name in names), lambda one: one.over):
        alike = list(dict.fromkeys(together))
        if over == HEAD_TO_HEAD and reapply != "after-each":
            # Each takes its own bits of one integer, with the first highest.
            weights = 1 << _SUM_BITS * np.arange(len(alike), dtype=np.int64)[::-1]
            alike = [_Sum(*weights @ np.array(alike))._replace(over=over)]
        again_from = len(sums) if over == HEAD_TO_HEAD and reapply != "never" else -1
        sums += [one._replace(again_from=again_from) for one in alike]
    return np.array(sums, dtype=[(field, np.int64) for field in _Sum._fields])


def index_pairs(home: Ints, away: Ints, counted: Flags, teams: int) -> tuple[Ints, Ints]:
    """The `pair_matches` and `pair_starts` of `Results`."""
    matches = np.flatnonzero(counted)
    pairs = (np.maximum(home, away) * teams + np.minimum(home, away))[matches]
    starts = np.searchsorted(np.sort(pairs), np.arange(teams * teams + 1))
    return matches[np.argsort(pairs)].astype(np.int32), starts.astype(np.int32)


def head_to_head_gains(tiebreaks: Tiebreaks, scores: NDArray[np.uint16]) -> NDArray[np.int64]:
    """[tie-break, row, (home, away)]: what a match adds to its sides' sums.

    There is a row for each of the SCORELINES, and after them one for each of the played `scores`.
    """
    simulated = np.divmod(np.arange(SCORELINES), 1 << GOAL_BITS)
    own = np.hstack([simulated, np.divmod(scores, 1 << SCORE_BITS)]).T
    other, weight = own[:, ::-1], tiebreaks[:, None, None]
    gains = weight["win"] * (own > other) + weight["draw"] * (own == other)
    gains += (weight["scored"] + weight["away_scored"] * [0, 1]) * (own % FORFEIT)
    gains -= weight["conceded"] * (other % FORFEIT)
    gains[:, NO_SCORELINE] = 0
    return np.ascontiguousarray(gains)


def _score_in(scores: NDArray[np.uint16], scorelines: Bytes, match: int, lane: int) -> np.uint16:
    if match < len(scores):
        return np.uint16(scores[np.uint64(match)])
    scoreline = np.uint16(scorelines[np.uint64(match), np.uint64(lane)])
    score = np.uint16((scoreline >> GOAL_BITS) << SCORE_BITS | scoreline & GOAL_MASK)
    return np.uint16(UNPLAYED) if scoreline == NO_SCORELINE else score


def measure(values: Shorts, results: Results, tiebreak: np.void, skipped: Flags) -> None:
    """Each team's sum in every lane, for a tie-break that is not head-to-head. The `skipped` may get none."""
    against = np.int16(tiebreak["conceded"])
    gained = results.points if tiebreak["win"] else results.scored
    if tiebreak["over"] == _TOTALS:
        for team in range(len(values)):
            for lane in range(values.shape[1]):
                values[team, lane] = gained[team, lane] - against * results.conceded[team, lane]
        return
    if tiebreak["over"] >= _ROUNDING:
        copy(results.rounding if tiebreak["over"] == _ROUNDING else results.before_split, values)
        return
    clear(values)
    home_wins, away_goals = tiebreak["win"] > 0, np.int16(tiebreak["away_scored"] * (FORFEIT - 1))
    away_wins = home_wins | (tiebreak["away_win"] > 0)
    for match in range(len(results.home)):
        home, away = results.home[match], results.away[match]
        if skipped[home] and skipped[away]:
            continue
        if tiebreak["over"] == _OPPONENTS_TOTALS:
            for lane in range(values.shape[1]):
                played = results.scorelines[match, lane] != NO_SCORELINE
                values[home, lane] += played * (gained[away, lane] - against * results.conceded[away, lane])
                values[away, lane] += played * (gained[home, lane] - against * results.conceded[home, lane])
            continue
        for lane in range(values.shape[1]):
            score = _score_in(results.scores, results.scorelines, match, lane)
            first, second = np.int16(score >> SCORE_BITS), np.int16(score & SCORE_MASK)
            goals = np.int16((second & away_goals) * (score != UNPLAYED))
            values[home, lane] += home_wins & (first > second)
            values[away, lane] += np.int16(goals + (away_wins & (second > first)))
