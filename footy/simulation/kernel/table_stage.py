"""Playing and ranking a league or groups."""

import numpy as np

from footy.simulation.kernel.arrays import LANES, Bytes, Ints, Shorts, clear, fill
from footy.simulation.kernel.dealing import deal, deal_match, deck
from footy.simulation.kernel.layout import NONE, SECTION_GAP, Elaborate, Sampler, TablePlan, Tables
from footy.simulation.kernel.random_numbers import Random, add_normals, block_bits, refill
from footy.simulation.kernel.ranking import Ranking, compare_keys, rank, separate
from footy.simulation.kernel.split import balance_grounds, ever_meet, make_split, undo_split
from footy.simulation.kernel.tiebreaks import GOAL_BITS, GOAL_MASK, NO_SCORELINE

_POINTS, _SCORED, _CONCEDED = range(0, 3 * LANES, LANES)
_MOST_RECENT = 0xFF // GOAL_MASK  # matches whose goals and points surely fit a byte


def play_table_stage(
    plan: TablePlan, grid: Bytes, sampler: Sampler, tables: Tables, elaborate: Elaborate
) -> None:
    """Leaves each team's place in `tables.ranking` and, for ties, the team of each in `tables.order`."""
    clear(sampler.shift)
    fill(tables.results.points, plan.points)
    fill(tables.results.scored, plan.scored)
    fill(tables.results.conceded, plan.conceded)
    periods, splits = len(plan.period_starts) - 1, len(plan.split.starts) > 0
    if elaborate is not None and splits:
        undo_split(plan, tables)
    for period in range(periods):
        add_normals(sampler.random, sampler.shift, plan.shift_sd[period])
        after_split = splits and period == periods - 1
        if elaborate is not None and after_split:
            _rank(plan, sampler.random, tables)
            make_split(plan.split, tables)
            if len(plan.split.extra_home):
                balance_grounds(plan, tables)
        _play(plan, grid, sampler, tables, period, after_split)
    _rank(plan, sampler.random, tables)
    if elaborate is not None or plan.known_teams:
        _put_in_order(plan, tables.ranking.place, tables.order)


def _play(
    plan: TablePlan, grid: Bytes, sampler: Sampler, tables: Tables, period: int, after_split: bool
) -> None:
    """A guessed ground is picked in each lane. Tie-breaks on away records still go by the guess."""
    shift, (lanes, decks, _, _), recent = sampler.shift, sampler.hand, tables.recent
    section, meetings, penalty = tables.section, tables.meetings, tables.home_penalty
    points = tables.results.points
    win, draw = np.uint8(plan.points_for.win), np.uint8(plan.points_for.draw)
    for match in range(plan.period_starts[period], plan.period_starts[period + 1]):
        home, away, coordinates = plan.home[match], plan.away[match], plan.coordinates[match]
        turn = np.int16(plan.split.turn[match])
        if after_split and not ever_meet(section, meetings, home, away, turn):
            continue
        bits, scorelines = block_bits(sampler.random), tables.results.scorelines[match]
        if plan.by_lane[match]:
            usual, other = plan.home_chance[match], plan.other_coordinates[match]
            refill(sampler.random)
            for lane in range(len(decks)):
                difference = np.int16(shift[home, lane] - shift[away, lane])
                chance = np.int16(usual - penalty[home, lane] + penalty[away, lane])
                has_return = after_split & (meetings[home, lane] > np.int16(turn + 1))
                here, there = (
                    deck(coordinates, difference, bits, lanes[lane]),
                    deck(other, difference, bits, lanes[lane]),
                )
                decks[lane] = here if has_return | (np.int16(sampler.random.bytes[lane]) < chance) else there
            deal(grid, bits, sampler.hand, scorelines)
        else:
            deal_match(grid, coordinates, shift[home], shift[away], bits, sampler.hand, scorelines)
        if after_split:  # a match that is not played counts as a goalless draw whose points are taken back
            for lane in range(len(decks)):
                meet = (section[home, lane] == section[away, lane]) & (meetings[home, lane] > turn)
                scorelines[lane] *= meet
                points[home, lane] -= draw * (not meet)
                points[away, lane] -= draw * (not meet)
        _credit(recent[home], scorelines, win, draw, True)
        _credit(recent[away], scorelines, win, draw, False)
        if after_split:
            for lane in range(len(decks)):
                meet = (section[home, lane] == section[away, lane]) & (meetings[home, lane] > turn)
                scorelines[lane] |= NO_SCORELINE * (not meet)
        for team in (home, away):
            tables.recent_matches[team] += 1
            if tables.recent_matches[team] == _MOST_RECENT:
                _add_recent(tables, team)


def _credit(recent: Bytes, scorelines: Bytes, win: np.uint8, draw: np.uint8, at_home: bool) -> None:
    """One side at a time, since a loop over both would first check at length that they do not overlap."""
    for lane in range(LANES):
        first, second = np.uint8(scorelines[lane] >> GOAL_BITS), np.uint8(scorelines[lane] & GOAL_MASK)
        scored, conceded = (first, second) if at_home else (second, first)
        recent[_POINTS + lane] += np.uint8(
            win if scored > conceded else draw if scored == conceded else np.uint8(0)
        )
        recent[_SCORED + lane] += scored
        recent[_CONCEDED + lane] += conceded


def _add_recent(tables: Tables, team: np.int32) -> None:
    results, recent = tables.results, tables.recent
    tables.recent_matches[team] = 0
    for figure, totals in enumerate((results.points, results.scored, results.conceded)):
        for lane in range(totals.shape[1]):
            totals[team, lane] += recent[team, figure * LANES + lane]
            recent[team, figure * LANES + lane] = 0


def _rank(plan: TablePlan, random: Random, tables: Tables) -> None:
    results, ranking = tables.results, tables.ranking
    for team in range(len(plan.group)):
        _add_recent(tables, np.int32(team))
        offset = plan.ranking_points[team] - plan.points[team]
        for lane in range(results.points.shape[1]):
            section = SECTION_GAP * tables.section[team, lane]
            tables.ranking_points[team, lane] = results.points[team, lane] + offset + section
    if plan.known_teams == len(plan.group):
        fill(ranking.place, plan.known_places)
        return
    if len(plan.home):
        rank(ranking, results, plan.group, tables.ranking_points, plan.tiebreaks)
    else:  # in a pure knockout all would be level to the last, and the list of pairs would be long
        draw_lots(random, plan.strength_order, plan.group, ranking.key)
        compare_keys(ranking, plan.group, len(plan.tiebreaks))
    draw_lots(random, plan.strength_order, plan.group, ranking.values)
    separate_by_lots(ranking, len(plan.tiebreaks))


def draw_lots(random: Random, strength_order: Ints, group: Ints, lots: Shorts) -> None:
    """A random number for each team. Given a `strength_order`, each group uses that half the time."""
    for team in range(len(lots)):
        refill(random)
        for lane in range(lots.shape[1]):
            lots[team, lane] = np.int16(random.bits[lane])
    refill(random)
    for team in range(len(strength_order)):
        for lane in range(lots.shape[1]):
            lots[team, lane] = (
                strength_order[team] if random.bits[lane] >> group[team] & 1 else lots[team, lane]
            )


def separate_by_lots(ranking: Ranking, step: int) -> None:
    """They are in `ranking.values`. Once in 65,536 times they are equal, and the earlier team gives way."""
    separate(ranking, step)
    for pair in range(ranking.pairs[0]):
        ranking.place.flat[np.int64(ranking.second[pair])] += 1


def _put_in_order(plan: TablePlan, place: Shorts, order: Shorts) -> None:
    """List the teams by place, and move those whose place is already known to it."""
    for team in range(len(place)):
        top = plan.group[team] * plan.group_size
        in_group = order[top:].flat
        for lane in range(LANES):
            in_group[place[team, lane] * LANES + lane] = team
    for team in range(len(place)):
        top, known = plan.group[team] * plan.group_size, plan.known_places[team]
        if known != NONE:
            for lane in range(place.shape[1]):
                other, was = order[top + known, lane], place[team, lane]
                order[top + was, lane], place[other, lane] = other, was
                order[top + known, lane], place[team, lane] = team, known
