"""Playing ties: one or two legs or a best of three, extra time and a shoot-out."""

import numpy as np
from numpy.typing import NDArray

from footy.probability.goals import EXTRA_TIME_SHARE
from footy.simulation.kernel.arrays import LANES, Bytes, Ints, Shorts, clear
from footy.simulation.kernel.bracket import follow_on, pair_round
from footy.simulation.kernel.dealing import deal, deck
from footy.simulation.kernel.grid import GOALLESS
from footy.simulation.kernel.layout import (
    AT_RANDOM,
    EXTRA_TIME,
    FIRST_LEG,
    HIGHER_PLACE,
    LAST_LEG,
    LEAD_SHIFT,
    MORE_POINTS,
    NONE,
    SERIES,
    SHOOT_OUT,
    THIRD,
    UNOPPOSED,
    WINNER,
    BracketPlan,
    Knockouts,
    Sampler,
    Tables,
    TiePlan,
)
from footy.simulation.kernel.random_numbers import Random, block_bits, refill
from footy.simulation.kernel.tiebreaks import GOAL_BITS, GOAL_MASK


def play_deciders(
    plan: BracketPlan, grid: Bytes, sampler: Sampler, tables: Tables, knockouts: Knockouts
) -> None:
    """Each is played in every lane, and changes the table where its two teams are close enough on points."""
    order, place, points = tables.order, tables.ranking.place, tables.ranking_points
    first = plan.round_starts[-1]
    for tie in range(first, np.int32(first + len(plan.decider_places))):  # as narrow as in `play_rounds`
        upper, gap = plan.decider_places[tie - first], plan.decider_gaps[tie - first]
        for lane in range(order.shape[1]):
            knockouts.sides[2 * tie, lane] = order[upper, lane]
            knockouts.sides[2 * tie + 1, lane] = order[upper + 1, lane]
        _choose_sides(plan.ties.hosting[tie], tie, sampler.random, place, points, knockouts)
        _play_tie(plan.ties, tie, grid, sampler, knockouts)
        for lane in range(order.shape[1]):
            winner, loser = knockouts.winner[tie, lane], knockouts.loser[tie, lane]
            if abs(points[winner, lane] - points[loser, lane]) <= gap:
                order[upper, lane], order[upper + 1, lane] = winner, loser
                place[winner, lane], place[loser, lane] = upper, upper + 1


def play_rounds(
    plan: BracketPlan, grid: Bytes, sampler: Sampler, tables: Tables, knockouts: Knockouts
) -> None:
    progress, place, points = knockouts.progress, tables.ranking.place, tables.ranking_points
    clear(progress)
    for round_ in range(len(plan.pairing)):
        pair_round(plan, round_, sampler.random, place, knockouts)
        for tie in range(plan.round_starts[round_], plan.round_starts[round_ + 1]):
            if not round_:  # in which a loser may get a second chance
                follow_on(plan, 2 * tie, 2 * tie + 2, knockouts)
            _choose_sides(plan.ties.hosting[tie], tie, sampler.random, place, points, knockouts)
            _play_tie(plan.ties, tie, grid, sampler, knockouts)
            if round_ < plan.rounds:
                _record(knockouts.loser[tie], round_ + 1, progress)
            else:
                _record(knockouts.winner[tie], plan.rounds + THIRD, progress)
    _record(knockouts.winner[plan.round_starts[plan.rounds] - 1], plan.rounds + WINNER, progress)
    if plan.knockout_gap != NONE:
        _call_off(plan, tables.order, points, progress)


def _record(teams: Shorts, reached: int, progress: Shorts) -> None:
    for lane in range(LANES):
        progress.flat[teams[lane] * LANES + lane] = reached


def _call_off(plan: BracketPlan, order: Shorts, points: Shorts, progress: Shorts) -> None:
    """Undo the rounds where their first entrant is too far ahead for them to be played."""
    for lane in range(order.shape[1]):
        leader, next_best = order[plan.first_entrant, lane], order[plan.first_entrant + 1, lane]
        if points[leader, lane] - points[next_best, lane] > plan.knockout_gap:
            for team in range(len(progress)):
                progress[team, lane] = 0
            progress[leader, lane] = plan.rounds + UNOPPOSED


def _play_tie(plan: TiePlan, tie: int, grid: Bytes, sampler: Sampler, knockouts: Knockouts) -> None:
    """Extra time is played in every lane and counts only where the tie is level, which avoids a branch."""
    matchups, margins = plan.matchups[plan.setup[tie]], knockouts.margins[tie]
    pair, difference, looked_up = knockouts.scratch
    first, second = knockouts.first[tie], knockouts.second[tie]
    is_series = plan.legs[tie] == SERIES
    for lane in range(len(pair)):
        pair[lane] = first[lane] * len(sampler.shift) + second[lane]
    shifts = sampler.shift.flat
    for lane in range(LANES):
        difference[lane] = shifts[first[lane] * LANES + lane] - shifts[second[lane] * LANES + lane]
    for part in range(FIRST_LEG if plan.legs[tie] > 1 else LAST_LEG, SHOOT_OUT + 1):
        for lane in range(len(pair)):
            looked_up[lane] = matchups[part, np.uint32(pair[lane])]
        if part == SHOOT_OUT:
            break
        bits = block_bits(sampler.random)
        share = np.float32(EXTRA_TIME_SHARE if part == EXTRA_TIME and not is_series else 1)
        for lane in range(len(pair)):
            shift = np.int16(np.int32(np.float32(difference[lane]) * share))
            sampler.hand.decks[lane] = deck(looked_up[lane], shift, bits, sampler.hand.lanes[lane])
        deal(grid, bits, sampler.hand, knockouts.scorelines)
        for lane in range(len(pair)):
            scoreline = knockouts.scorelines[lane]
            margins[part, lane] = np.int32(scoreline >> GOAL_BITS) - np.int32(scoreline & GOAL_MASK)
    refill(sampler.random)
    lead, in_extra_time = difference, pair
    if is_series:
        _count_wins(matchups, margins, pair, sampler.random.bits, lead)
    else:
        for lane in range(len(pair)):
            lead[lane] = margins[FIRST_LEG, lane] + margins[LAST_LEG, lane]
    for lane in range(len(pair)):
        in_extra_time[lane] = 0 if is_series else margins[EXTRA_TIME, lane]
    for lane in range(len(pair)):
        wins = _first_wins(lead[lane], in_extra_time[lane], looked_up[lane], sampler.random.bits[lane])
        one, other = first[lane], second[lane]
        knockouts.winner[tie, lane] = one if wins else other
        knockouts.loser[tie, lane] = other if wins else one


def _count_wins(matchups: Ints, margins: Shorts, pair: Ints, bits: NDArray[np.uint32], lead: Ints) -> None:
    """The first side's wins less its defeats in a series, leaving out the matches whose winner is known.

    A third match that is not needed cannot change the winner. A draw goes to penalties, by one random bit.
    """
    for lane in range(len(lead)):
        lead[lane] = 0
    for part in range(SERIES):
        for lane in range(len(lead)):
            is_open = matchups[part, np.uint32(pair[lane])] != GOALLESS
            won = 2 * margins[part, lane] + np.int32(bits[lane] >> part & 1) > 0
            lead[lane] += is_open * (2 * won - 1)


def _choose_sides(
    hosting: int, tie: int, random: Random, place: Shorts, points: Shorts, knockouts: Knockouts
) -> None:
    """Make the side that hosts the tie `first`. Where places or points are equal, the other one decides."""
    sides, first, second, swapped = (
        knockouts.sides,
        knockouts.first[tie],
        knockouts.second[tie],
        knockouts.scratch[0],
    )
    if hosting == AT_RANDOM:
        refill(random)
    for lane in range(len(first)):
        swapped[lane] = (hosting == AT_RANDOM) & (random.bits[lane] & 1 == 1)
    if hosting >= HIGHER_PLACE:
        for lane in range(len(first)):
            upper, lower = np.uint32(sides[2 * tie, lane]), np.uint32(sides[2 * tie + 1, lane])
            by_place, by_points = (
                place[upper, lane] - place[lower, lane],
                points[lower, lane] - points[upper, lane],
            )
            points_decide = (by_points != 0) & ((hosting == MORE_POINTS) | (by_place == 0))
            swapped[lane] = (by_points if points_decide else by_place) > 0
    for lane in range(len(first)):
        upper_side, lower_side = sides[2 * tie, lane], sides[2 * tie + 1, lane]
        first[lane] = lower_side if swapped[lane] else upper_side
        second[lane] = upper_side if swapped[lane] else lower_side


def _first_wins(lead: np.int32, in_extra_time: np.int32, shoot_out: np.int32, bits: np.uint32) -> bool:
    lead = np.int32(lead + (shoot_out >> LEAD_SHIFT))
    uniform = np.int32(bits >> (33 - LEAD_SHIFT))  # from 0 to just under CERTAIN
    on_penalties = uniform < np.int32(shoot_out & ((1 << LEAD_SHIFT) - 1))
    return bool((lead > 0) | ((lead == 0) & ((in_extra_time > 0) | ((in_extra_time == 0) & on_penalties))))
