"""Splitting a simulated table into sections. Each run has its own."""

import numpy as np

from footy.simulation.kernel.arrays import Shorts, clear
from footy.simulation.kernel.layout import ONE_MATCH, SplitPlan, TablePlan, Tables
from footy.simulation.kernel.tiebreaks import NO_SCORELINE

_BALANCING_STEPS = 3  # which leave Scottish teams within a fifth of a home match of balance


def undo_split(plan: TablePlan, tables: Tables) -> None:
    """Clear what the last block's split left, which must not count before this one's."""
    clear(tables.section)
    clear(tables.home_penalty)
    clear(tables.results.before_split)
    clear(tables.results.rounding)
    scorelines = tables.results.scorelines
    for match in range(plan.period_starts[-2], len(plan.home)):
        for lane in range(scorelines.shape[1]):
            scorelines[match, lane] = NO_SCORELINE


def make_split(plan: SplitPlan, tables: Tables) -> None:
    """From the ranking, give each team its section, its number of meetings and the points that it keeps."""
    place, points, rounding = tables.ranking.place, tables.results.points, tables.results.rounding
    section, meetings, lost = tables.section, tables.meetings, tables.scratch
    for team in range(len(place)):
        for lane in range(place.shape[1]):
            tables.results.before_split[team, lane] = points[team, lane]
        # From the top down, each section takes all who are in it or below it.
        for index in range(len(plan.starts)):
            start, from_bottom = np.int16(plan.starts[index]), np.int16(len(plan.starts) - 1 - index)
            times, halved, up = plan.meetings[index], plan.halved[index], plan.rounded_up[index]
            for lane in range(place.shape[1]):
                taken = place[team, lane] >= start
                section[team, lane] = from_bottom if taken else section[team, lane]
                meetings[team, lane] = np.int16(times) if taken else meetings[team, lane]
            for lane in range(place.shape[1]):
                taken, whole = place[team, lane] >= start, points[team, lane]
                kept = np.int16((whole + up) >> halved)
                lost[team, lane] = np.int16(whole - kept) if taken else lost[team, lane]
                rounding[team, lane] = np.int16(whole - (kept << halved)) if taken else rounding[team, lane]
        for lane in range(place.shape[1]):
            points[team, lane] -= lost[team, lane]


def ever_meet(section: Shorts, meetings: Shorts, home: int, away: int, turn: np.int16) -> bool:
    """Whether a match after the split is played in any lane."""
    found = False
    for lane in range(section.shape[1]):
        found |= (section[home, lane] == section[away, lane]) & (meetings[home, lane] > turn)
    return found


def balance_grounds(plan: TablePlan, tables: Tables) -> None:
    """The steps of `grounds._balanced_chances`, in every lane, for each pair's odd meeting."""
    section, meetings, extra, penalty = (
        tables.section,
        tables.meetings,
        tables.extra_home,
        tables.home_penalty,
    )
    starts, first, teams = plan.split.starts, plan.period_starts[-2], len(section)
    for _ in range(_BALANCING_STEPS):
        for team in range(teams):
            so_far = plan.split.extra_home[team]
            for lane in range(section.shape[1]):
                extra[team, lane] = so_far
        for match in range(first, len(plan.home)):
            if not plan.ground_guessed[match]:
                continue
            home, away, usual = plan.home[match], plan.away[match], plan.home_chance[match]
            last = np.int16(plan.split.turn[match] + 1)
            for lane in range(section.shape[1]):
                chance = np.int16(usual - penalty[home, lane] + penalty[away, lane])
                lead = np.int16(min(max(chance, np.int16(0)), np.int16(ONE_MATCH)) - ONE_MATCH // 2)
                is_odd_one = (section[home, lane] == section[away, lane]) & (meetings[home, lane] == last)
                lead = lead if is_odd_one else np.int16(0)
                extra[home, lane] += lead
                extra[away, lane] -= lead
        for index in range(len(starts)):
            size = (starts[index + 1] if index + 1 < len(starts) else teams) - starts[index]
            step, from_bottom = np.float32(1 / size), np.int16(len(starts) - 1 - index)
            for team in range(teams):
                for lane in range(section.shape[1]):
                    change = np.int16(np.float32(extra[team, lane]) * step)
                    penalty[team, lane] += change if section[team, lane] == from_bottom else np.int16(0)
