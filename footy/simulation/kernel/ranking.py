"""The one ranking routine: it separates level teams by one tie-break after another."""

from collections.abc import Iterable
from typing import NamedTuple, get_args

import numpy as np
from numpy.typing import NDArray

from footy.competitions.formats import Reapply, Tiebreak
from footy.simulation.kernel.arrays import Flags, Ints, Shorts, aligned_zeros, clear, copy

UNPLAYED = 0xFFFF  # a score is home goals << 8 | away goals

_TIEBREAKS = get_args(Tiebreak)
_GOAL_DIFFERENCE = _TIEBREAKS.index("goal-difference")
_GOALS = _TIEBREAKS.index("goals")
_OPPONENTS_POINTS = _TIEBREAKS.index("opponents-points")
_OPPONENTS_GOAL_DIFFERENCE = _TIEBREAKS.index("opponents-goal-difference")
_HEAD_TO_HEAD = _TIEBREAKS.index("head-to-head-points")  # this and all later ones
_NEVER, _AFTER_ALL, _AFTER_EACH = range(len(get_args(Reapply)))

# What a side gains for a win and a draw; then whether goals scored, goals conceded and home matches count.
_GAINS_BY_NAME = {
    "away-goals": (0, 0, 1, 0, 0),
    "wins": (1, 0, 0, 0, 1),
    "away-wins": (1, 0, 0, 0, 0),
    "head-to-head-points": (3, 1, 0, 0, 1),
    "head-to-head-goal-difference": (0, 0, 1, 1, 1),
    "head-to-head-goals": (0, 0, 1, 0, 1),
    "head-to-head-away-goals": (0, 0, 1, 0, 0),
}
_GAINS = np.array([_GAINS_BY_NAME.get(name, (0,) * 5) for name in _TIEBREAKS], dtype=np.int16)


class Results(NamedTuple):
    home: Ints  # [match]
    away: Ints
    mutual: Flags  # whether the match counts in a head-to-head table
    scores: NDArray[np.uint16]  # [match, lane]
    points: Shorts  # [team, lane]
    scored: Shorts
    conceded: Shorts


class Ladder(NamedTuple):
    """A ranking in progress. Teams of one group are level where they have as many teams above them."""

    above: Shorts  # [team, lane]
    level: Flags  # [team, team]: level in some lane, so that all other pairs can be skipped
    before: Shorts  # `above` before the current step
    pool: Shorts  # `above` and `level` when the current head-to-head table was drawn up
    pooled: Flags
    values: Shorts  # the current step's measure


def new_ladder(teams: int, lanes: int) -> Ladder:
    above, before, pool, values = aligned_zeros((4, teams, lanes), np.int16)
    level, pooled = np.zeros((2, teams, teams), dtype=np.bool_)
    return Ladder(above, level, before, pool, pooled, values)


def step_codes(tiebreaks: Iterable[Tiebreak]) -> Ints:
    return np.array([_TIEBREAKS.index(name) for name in tiebreaks], dtype=np.int32)


def reapply_code(reapply: Reapply) -> int:
    return get_args(Reapply).index(reapply)


def rank(ladder: Ladder, results: Results, group: Ints, standing: Shorts, steps: Ints, reapply: int) -> None:
    """Order each group by `standing`, then by `steps`. Teams that nothing separates stay level."""
    begin(ladder, group)
    separate(ladder, standing)
    step = first_mutual = 0
    changed = False
    while step < len(steps) and _any_level(ladder.level):
        mutual = steps[step] >= _HEAD_TO_HEAD
        if mutual and step == first_mutual:
            copy(ladder.above, ladder.pool)
            copy(ladder.level, ladder.pooled)
            changed = False
        measure(ladder, results, steps[step])
        changed |= separate(ladder, ladder.values)
        step += 1
        last_mutual = step == len(steps) or steps[step] < _HEAD_TO_HEAD
        if not mutual:
            first_mutual = step
        elif changed and (reapply == _AFTER_EACH or (reapply == _AFTER_ALL and last_mutual)):
            step = first_mutual


def begin(ladder: Ladder, group: Ints) -> None:
    clear(ladder.above)
    for team in range(len(group)):
        for other in range(len(group)):
            ladder.level[team, other] = team != other and group[team] == group[other]


def separate(ladder: Ladder, values: Shorts) -> bool:
    """Among level teams, put higher values first. Returns whether that parted any."""
    above, before, level = ladder.above, ladder.before, ladder.level
    copy(above, before)
    parted = False
    for team in range(len(above)):
        for other in range(team):
            if level[team, other]:
                differ = remain = False
                for lane in range(above.shape[1]):
                    tied = before[team, lane] == before[other, lane]
                    mine, theirs = values[team, lane], values[other, lane]
                    above[team, lane] += tied & (theirs > mine)
                    above[other, lane] += tied & (mine > theirs)
                    differ |= tied & (mine != theirs)
                    remain |= tied & (mine == theirs)
                level[team, other] = level[other, team] = remain
                parted |= differ
    return parted


def measure(ladder: Ladder, results: Results, step: int) -> None:
    """Fill `ladder.values` with each team's figure for one tie-break."""
    values = ladder.values
    if step in (_GOAL_DIFFERENCE, _GOALS):
        against = 1 if step == _GOAL_DIFFERENCE else 0
        for team in range(len(values)):
            for lane in range(values.shape[1]):
                values[team, lane] = results.scored[team, lane] - against * results.conceded[team, lane]
        return
    clear(values)
    if _OPPONENTS_POINTS <= step < _HEAD_TO_HEAD:
        _add_opponents(values, results, step)
    else:
        _add_matches(ladder, results, step)


def _add_matches(ladder: Ladder, results: Results, step: int) -> None:
    gains, everyone = _GAINS[step], step < _HEAD_TO_HEAD
    win, draw, scored, conceded, at_home = gains[0], gains[1], gains[2] > 0, gains[3] > 0, gains[4] > 0
    values, pool = ladder.values, ladder.pool
    for match in range(len(results.home)):
        home, away = results.home[match], results.away[match]
        if everyone or (results.mutual[match] and ladder.pooled[home, away]):
            for lane in range(values.shape[1]):
                score = results.scores[match, lane]
                counts = (score != UNPLAYED) & (everyone | (pool[home, lane] == pool[away, lane]))
                first, second = np.int16(score >> 8), np.int16(score & 0xFF)
                values[home, lane] += _gain(first, second, win, draw, scored, conceded, counts & at_home)
                values[away, lane] += _gain(second, first, win, draw, scored, conceded, counts)


def _gain(
    own: np.int16, other: np.int16, win: np.int16, draw: np.int16, scored: bool, conceded: bool, counts: bool
) -> np.int16:
    zero = np.int16(0)
    result = win if own > other else draw if own == other else zero
    return np.int16(result + (own if scored else zero) - (other if conceded else zero)) if counts else zero


def _add_opponents(values: Shorts, results: Results, step: int) -> None:
    figure = results.points if step == _OPPONENTS_POINTS else results.scored
    against = 1 if step == _OPPONENTS_GOAL_DIFFERENCE else 0
    for match in range(len(results.home)):
        home, away = results.home[match], results.away[match]
        for lane in range(values.shape[1]):
            played = results.scores[match, lane] != UNPLAYED
            values[home, lane] += played * (figure[away, lane] - against * results.conceded[away, lane])
            values[away, lane] += played * (figure[home, lane] - against * results.conceded[home, lane])


def _any_level(level: Flags) -> bool:
    found = False
    for team in range(len(level)):
        for other in range(team):
            found |= level[team, other]
    return found
