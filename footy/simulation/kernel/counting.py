"""Adding a block's runs to the counts. Only the first `lanes` count, since the last block may be short."""

import numpy as np

from footy.simulation.kernel import layout
from footy.simulation.kernel.arrays import Ints
from footy.simulation.kernel.layout import BracketPlan, Counts, Elaborate, Fixtures, Knockouts, Tables
from footy.simulation.kernel.tiebreaks import GOAL_BITS, GOAL_MASK


def count_teams(lowest_points: int, lanes: int, tables: Tables, knockouts: Knockouts, counts: Counts) -> None:
    place, points, progress = tables.ranking.place, tables.results.points, knockouts.progress
    cells, endings = knockouts.scratch[0], np.int16(counts.finishes.shape[2])
    for team in range(len(place)):
        finishes, totals = counts.finishes[team], counts.points[team]
        for lane in range(lanes):
            cells[lane] = place[team, lane] * endings + progress[team, lane]
        for lane in range(lanes):
            finishes.flat[cells[lane]] += 1
            totals.flat[points[team, lane] - lowest_points] += 1


def count_ties(lanes: int, knockouts: Knockouts, counts: Counts) -> None:
    sides, cells, teams = knockouts.sides, knockouts.scratch[0], np.int16(counts.ties.shape[1])
    for tie in range(len(counts.ties)):
        meetings = counts.ties[tie]
        for lane in range(lanes):
            upper, lower = sides[2 * tie, lane], sides[2 * tie + 1, lane]
            cells[lane] = np.int16(upper * teams + lower) * 2 + (knockouts.winner[tie, lane] == lower)
        for lane in range(lanes):
            meetings.flat[cells[lane]] += 1


def count_stakes(
    watched: Fixtures,
    plan: BracketPlan,
    lanes: int,
    tables: Tables,
    knockouts: Knockouts,
    counts: Counts,
    elaborate: Elaborate,
) -> None:
    """How the two sides of each watched match finish, by its result."""
    place, (result, cells, _) = tables.ranking.place, knockouts.scratch
    places, endings = np.int16(counts.stakes.shape[3]), np.int16(counts.stakes.shape[4])
    for match in range(len(watched.home)):
        round_, part = watched.round[match], watched.part[match]
        if round_ == layout.NONE:
            for lane in range(lanes):
                scoreline = np.int32(tables.results.scorelines[part, lane])
                result[lane] = _result((scoreline >> GOAL_BITS) - (scoreline & GOAL_MASK))
        elif elaborate is not None:
            _leg_results(plan, round_, part, watched.home[match], knockouts, result)
        for side, team in enumerate((watched.home[match], watched.away[match])):
            stakes = counts.stakes[match]
            for lane in range(lanes):
                row = np.int16((result[lane] * 2 + side) * places + place[team, lane])
                cells[lane] = row * endings + knockouts.progress[team, lane]
            for lane in range(lanes):
                stakes.flat[cells[lane]] += 1


def _leg_results(
    plan: BracketPlan, round_: int, leg: int, home: int, knockouts: Knockouts, result: Ints
) -> None:
    for lane in range(len(result)):
        result[lane] = layout.HOME_WIN
    for tie in range(plan.round_starts[round_], plan.round_starts[round_ + 1]):
        for lane in range(len(result)):
            sign = (knockouts.first[tie, lane] == home) - np.int32(knockouts.second[tie, lane] == home)
            result[lane] = _result(sign * knockouts.margins[tie, leg, lane]) if sign else result[lane]


def _result(margin: np.int32) -> int:
    return layout.HOME_WIN if margin > 0 else layout.DRAW if margin == 0 else layout.AWAY_WIN
