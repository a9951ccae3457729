"""Adding a block's runs to the counts. Only the first `lanes` count, since the last block may be short."""

import numpy as np

from footy.simulation.kernel.layout import BracketPlan, Counts, Knockouts, Plan, Tables


def count_teams(lowest_points: int, lanes: int, tables: Tables, cup: Knockouts, counts: Counts) -> None:
    place, points = tables.ladder.above, tables.results.points
    for team in range(len(place)):
        for lane in range(lanes):
            counts.finishes[team, np.uint32(place[team, lane]), np.uint32(cup.depth[team, lane])] += 1
            counts.points[team, np.uint32(points[team, lane] - lowest_points)] += 1


def count_ties(plan: BracketPlan, lanes: int, cup: Knockouts, counts: Counts) -> None:
    for round_ in range(len(plan.pairing)):
        for tie in range(plan.round_starts[round_], plan.round_starts[round_ + 1]):
            for lane in range(lanes):
                counts.slots[2 * tie, np.uint32(cup.sides[2 * tie, lane])] += 1
                counts.slots[2 * tie + 1, np.uint32(cup.sides[2 * tie + 1, lane])] += 1
                counts.wins[round_, np.uint32(cup.winner[tie, lane]), np.uint32(cup.loser[tie, lane])] += 1


def count_stakes(plan: Plan, lanes: int, tables: Tables, cup: Knockouts, counts: Counts) -> None:
    result = cup.spare[0]
    for watched in range(len(plan.watched)):
        row, round_ = plan.watched[watched, 0], plan.watched[watched, 1]
        if round_ < 0:
            for lane in range(lanes):
                score = np.int32(tables.results.scores[row, lane])
                result[lane] = _result((score >> 8) - (score & 0xFF))
        else:
            _leg_results(plan.bracket, plan.watched[watched], cup)
        for side in range(2):
            team = plan.watched[watched, 2 + side]
            for lane in range(lanes):
                place, depth = np.uint32(tables.ladder.above[team, lane]), np.uint32(cup.depth[team, lane])
                counts.stakes[watched, np.uint32(result[lane]), side, place, depth] += 1


def _leg_results(plan: BracketPlan, watched: np.ndarray, cup: Knockouts) -> None:
    leg, round_, home, result = watched[0], watched[1], watched[2], cup.spare[0]
    for lane in range(len(result)):
        result[lane] = 0
    for tie in range(plan.round_starts[round_], plan.round_starts[round_ + 1]):
        for lane in range(len(result)):
            sign = (cup.first[tie, lane] == home) - np.int32(cup.second[tie, lane] == home)
            result[lane] = _result(sign * cup.margins[tie, leg, lane]) if sign else result[lane]


def _result(margin: np.int32) -> int:
    return 0 if margin > 0 else 1 if margin == 0 else 2
