"""The one ranking routine, for real and simulated tables, and what each tie-break means."""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from footy.competitions.formats import Reapply, Tiebreak
from footy.simulation.kernel.arrays import Flags, Ints, Shorts, aligned_zeros, clear, copy

SCORE_BITS, SCORE_MASK, UNPLAYED = 8, 0xFF, 0xFFFF  # a score is 16 bits: home goals, then away goals
FORFEIT = 0x80  # added to the goals of a side that was awarded a win without any
LEVEL = 256
_TOTALS, _OPPONENTS_TOTALS, _MATCHES, _HEAD_TO_HEAD, _ROUNDING, _BEFORE_SPLIT = range(6)
_NEVER, _AFTER_ALL, _AFTER_EACH = range(3)
REAPPLY_CODES: dict[Reapply, int] = {"never": _NEVER, "after-all": _AFTER_ALL, "after-each": _AFTER_EACH}

Tiebreaks = NDArray[np.void]  # records with the fields of _Sum


class Points(NamedTuple):
    win: int
    draw: int


class _Sum(NamedTuple):
    """What a tie-break adds up for each team. The higher sum ranks first."""

    over: int
    win: int = 0
    draw: int = 0
    scored: bool = False
    conceded: bool = False  # subtracted
    away_only: bool = False


def encode_tiebreaks(names: Iterable[Tiebreak], points: Points) -> Tiebreaks:
    """A format's tie-breaks as the kernel reads them."""
    meanings: dict[Tiebreak, _Sum] = {
        "goal-difference": _Sum(_TOTALS, scored=True, conceded=True),
        "goals": _Sum(_TOTALS, scored=True),
        "away-goals": _Sum(_MATCHES, scored=True, away_only=True),
        "wins": _Sum(_MATCHES, win=1),
        "away-wins": _Sum(_MATCHES, win=1, away_only=True),
        "opponents-points": _Sum(_OPPONENTS_TOTALS, points.win, points.draw),
        "opponents-goal-difference": _Sum(_OPPONENTS_TOTALS, scored=True, conceded=True),
        "opponents-goals": _Sum(_OPPONENTS_TOTALS, scored=True),
        "head-to-head-points": _Sum(_HEAD_TO_HEAD, points.win, points.draw),
        "head-to-head-goal-difference": _Sum(_HEAD_TO_HEAD, scored=True, conceded=True),
        "head-to-head-goals": _Sum(_HEAD_TO_HEAD, scored=True),
        "head-to-head-away-goals": _Sum(_HEAD_TO_HEAD, scored=True, away_only=True),
        "unrounded-points": _Sum(_ROUNDING),
        "points-before-split": _Sum(_BEFORE_SPLIT),
    }
    return np.array([meanings[name] for name in names], dtype=[(field, np.int16) for field in _Sum._fields])


class Results(NamedTuple):
    home: Ints  # [match]
    away: Ints
    head_to_head: Flags  # whether the match counts in a head-to-head table
    scores: NDArray[np.uint16]  # [match, lane]
    points: Shorts  # [team, lane]
    scored: Shorts
    conceded: Shorts
    before_split: Shorts  # points; zeros until a split
    rounding: Shorts  # the half points that halving took: 1 if they were rounded down, -1 if up


class Ranking(NamedTuple):
    """A ranking in progress. Teams of one group are level while they share a place."""

    place: Shorts  # [team, lane]: how many of its group are above it, plus LEVEL for each level with it
    pairs: Ints  # [pair, 2]: teams that are level in some lane, so that all others can be skipped
    pair_count: Ints  # [1]: how many of those rows are in use
    skipped: Flags  # [team]: those that the current tie-break need not measure
    values: Shorts  # [team, lane]: its sum for that tie-break
    place_before: Shorts  # that tie-break
    head_to_head_place: Shorts  # shared by the teams of one head-to-head table
    head_to_head_level: Flags  # [team, team]: in one such table in some lane
    tried: Shorts  # [tie-break, team, lane]: `place` when such a table was last drawn up for it


def new_ranking(teams: int, lanes: int, tiebreaks: int = 0) -> Ranking:
    place, values, place_before, head_to_head_place = aligned_zeros((4, teams, lanes), np.int16)
    return Ranking(
        place=place,
        pairs=np.zeros((math.comb(teams, 2), 2), np.int32),
        pair_count=np.zeros(1, np.int32),
        skipped=np.zeros(teams, np.bool_),
        values=values,
        place_before=place_before,
        head_to_head_place=head_to_head_place,
        head_to_head_level=np.zeros((teams, teams), np.bool_),
        tried=aligned_zeros((tiebreaks, teams, lanes), np.int16),
    )


def rank(
    ranking: Ranking, results: Results, group: Ints, points: Shorts, tiebreaks: Tiebreaks, reapply: int
) -> None:
    """Order each group by `points`, then by `tiebreaks`. Teams that nothing separates stay level."""
    begin(ranking, group)
    separate(ranking, points)
    step = first_head_to_head = furthest = 0
    changed = False
    while step < len(tiebreaks) and ranking.pair_count[0]:
        head_to_head = tiebreaks[step]["over"] == _HEAD_TO_HEAD
        if head_to_head and (step == first_head_to_head or reapply == _AFTER_EACH):
            _draw_up_head_to_head(ranking, ranking.tried[step], step < furthest)
            changed = False
        if _skip_all_but_level(ranking, head_to_head):
            measure(ranking, results, tiebreaks[step])
            changed |= separate(ranking, ranking.values)
        step += 1
        furthest = max(furthest, step)
        was_last = step == len(tiebreaks) or tiebreaks[step]["over"] != _HEAD_TO_HEAD
        if not head_to_head:
            first_head_to_head = step
        elif changed and (reapply == _AFTER_EACH or (reapply == _AFTER_ALL and was_last)):
            step = first_head_to_head
    for team in range(len(group)):
        ranking.skipped[team] = False


def begin(ranking: Ranking, group: Ints) -> None:
    """Make all the teams of each group level."""
    count = 0
    for team in range(len(group)):
        start = -LEVEL
        for other in range(len(group)):
            start += LEVEL * (group[team] == group[other])
            if other < team and group[team] == group[other]:
                ranking.pairs[count, 0], ranking.pairs[count, 1] = team, other
                count += 1
        for lane in range(ranking.place.shape[1]):
            ranking.place[team, lane] = start
    ranking.pair_count[0] = count


def separate(ranking: Ranking, values: Shorts) -> bool:
    """Among level teams, put higher values first. Returns whether that separated any."""
    place, before, pairs, skipped = ranking.place, ranking.place_before, ranking.pairs, ranking.skipped
    above, below, zero = np.int16(-LEVEL), np.int16(1 - LEVEL), np.int16(0)
    copy(place, before)
    count = 0
    for pair in range(ranking.pair_count[0]):
        team, other = np.uint32(pairs[pair, 0]), np.uint32(pairs[pair, 1])
        least = np.uint16(not (skipped[team] or skipped[other]))  # zero if they stay level in some lane
        for lane in range(place.shape[1] if least else 0):
            apart = np.uint16(before[team, lane] ^ before[other, lane])
            mine, theirs = values[team, lane], values[other, lane]
            wins, loses = (apart == 0) & (mine > theirs), (apart == 0) & (theirs > mine)
            place[team, lane] += above if wins else below if loses else zero
            place[other, lane] += below if wins else above if loses else zero
            least = min(least, np.uint16(apart | np.uint16(mine ^ theirs)))
        pairs[count, 0], pairs[count, 1] = team, other
        count += least == 0
    ranking.pair_count[0] = count
    return _differ(place, before)


def _differ(first: Shorts, second: Shorts) -> bool:
    for team in range(len(first)):
        found = np.int16(0)
        for lane in range(first.shape[1]):
            found = np.int16(found | first[team, lane] ^ second[team, lane])
        if found:
            return True
    return False


def _skip_all_but_level(ranking: Ranking, head_to_head: bool) -> bool:
    """Returns whether any teams are left."""
    for team in range(len(ranking.skipped)):
        ranking.skipped[team] = True
    found = False
    for pair in range(ranking.pair_count[0]):
        team, other = ranking.pairs[pair, 0], ranking.pairs[pair, 1]
        if ranking.head_to_head_level[team, other] or not head_to_head:
            ranking.skipped[team] = ranking.skipped[other] = False
            found = True
    return found


def _draw_up_head_to_head(ranking: Ranking, tried: Shorts, is_again: bool) -> None:
    """It leaves out teams whose table would be the same as the last time, when it did not part them."""
    place, drawn_up, level = ranking.place, ranking.head_to_head_place, ranking.head_to_head_level
    for row in range(len(place)):
        alone = np.int16(-1 - row)
        for lane in range(place.shape[1]):
            now = place[row, lane]
            drawn_up[row, lane] = alone if is_again & (now == tried[row, lane]) else now
            tried[row, lane] = now
    clear(level)
    for pair in range(ranking.pair_count[0]):
        team, other = np.uint32(ranking.pairs[pair, 0]), np.uint32(ranking.pairs[pair, 1])
        least = np.uint16(is_again)
        for lane in range(place.shape[1] if is_again else 0):
            least = min(least, np.uint16(drawn_up[team, lane] ^ drawn_up[other, lane]))
        level[team, other] = level[other, team] = least == 0


def measure(ranking: Ranking, results: Results, tiebreak: np.void) -> None:
    """Fill `ranking.values` with each team's sum for one tie-break."""
    values, against = ranking.values, tiebreak["conceded"]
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
    if tiebreak["over"] == _OPPONENTS_TOTALS:
        _add_opponents(values, results, gained, against)
    else:
        _add_matches(ranking, results, tiebreak)


def _add_matches(ranking: Ranking, results: Results, tiebreak: np.void) -> None:
    win, draw, every_match = tiebreak["win"], tiebreak["draw"], tiebreak["over"] == _MATCHES
    scored, conceded, at_home = tiebreak["scored"] > 0, tiebreak["conceded"] > 0, tiebreak["away_only"] == 0
    values, place = ranking.values, ranking.head_to_head_place
    for match in range(len(results.home)):
        home, away = results.home[match], results.away[match]
        in_table = every_match or (results.head_to_head[match] and ranking.head_to_head_level[home, away])
        if in_table and not (ranking.skipped[home] and ranking.skipped[away]):
            for lane in range(values.shape[1]):
                score = results.scores[match, lane]
                counts = (score != UNPLAYED) & (every_match | (place[home, lane] == place[away, lane]))
                first, second = np.int16(score >> SCORE_BITS), np.int16(score & SCORE_MASK)
                values[home, lane] += _gain(first, second, win, draw, scored, conceded, counts & at_home)
                values[away, lane] += _gain(second, first, win, draw, scored, conceded, counts)


def _gain(
    own: np.int16, other: np.int16, win: np.int16, draw: np.int16, scored: bool, conceded: bool, counts: bool
) -> np.int16:
    zero = np.int16(0)
    result = win if own > other else draw if own == other else zero
    own, other = np.int16(own & (FORFEIT - 1)), np.int16(other & (FORFEIT - 1))
    return np.int16(result + (own if scored else zero) - (other if conceded else zero)) if counts else zero


def _add_opponents(values: Shorts, results: Results, gained: Shorts, against: int) -> None:
    for match in range(len(results.home)):
        home, away = results.home[match], results.away[match]
        for lane in range(values.shape[1]):
            played = results.scores[match, lane] != UNPLAYED
            values[home, lane] += played * (gained[away, lane] - against * results.conceded[away, lane])
            values[away, lane] += played * (gained[home, lane] - against * results.conceded[home, lane])
