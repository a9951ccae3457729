"""Filling the slots of a bracket: from the tables, from earlier rounds, and by draws."""

import numpy as np

from footy.simulation.kernel import layout
from footy.simulation.kernel.arrays import LANES, Flags, Ints, Shorts
from footy.simulation.kernel.layout import NONE, BracketPlan, Knockouts, TablePlan, Tables
from footy.simulation.kernel.random_numbers import Random, shuffle
from footy.simulation.kernel.ranking import compare_keys, make_keys, separate
from footy.simulation.kernel.table_stage import draw_lots, separate_by_lots
from footy.simulation.kernel.tiebreaks import measure


def enter_teams(
    table: TablePlan, plan: BracketPlan, random: Random, tables: Tables, knockouts: Knockouts
) -> None:
    """Fill every slot that takes its team from the table stage."""
    sides, (groups_through, _, _) = knockouts.sides, knockouts.scratch
    if plan.best_place != NONE:
        _rank_best_placed(table, plan, random, tables)
        _bit_set(tables.best_placed.place, plan.allocation.shape[1], groups_through)
    for slot in range(len(plan.source)):
        index = plan.source_index[slot]
        if plan.source[slot] == layout.FROM_PLACE:
            for lane in range(sides.shape[1]):
                sides[slot, lane] = tables.order[index, lane]
        elif plan.source[slot] == layout.FROM_BEST:
            for lane in range(sides.shape[1]):
                group = plan.allocation[np.uint32(groups_through[lane]), index]
                sides[slot, lane] = tables.order[np.uint32(group * table.group_size + plan.best_place), lane]
    for pot in range(len(plan.pot_starts) - 1):
        shuffle(random, sides, plan.pot_slots[plan.pot_starts[pot] : plan.pot_starts[pot + 1]])


def pair_round(plan: BracketPlan, round_: int, random: Random, place: Shorts, knockouts: Knockouts) -> None:
    """Bring in the last round's winners, pair the teams, and follow any real draw."""
    start, stop = 2 * plan.round_starts[round_], 2 * plan.round_starts[round_ + 1]
    sides, real = knockouts.sides, plan.real_ties
    if round_:
        follow_on(plan, start, stop, knockouts)
    if plan.pairing[round_] == layout.DRAWN:
        shuffle(random, sides, plan.slots[start:stop])
    elif plan.pairing[round_] == layout.SEEDED:
        _best_meets_worst(sides[start:stop], place)
    home_slots, away_slots, _ = knockouts.scratch
    for tie in range(len(real.round)):
        if real.round[tie] == round_:
            _find_slots(sides[start:stop], real.home[tie], home_slots)
            _find_slots(sides[start:stop], real.away[tie], away_slots)
            _bring_together(sides[start:stop], plan.movable[start:stop], home_slots, away_slots)


def follow_on(plan: BracketPlan, start: int, stop: int, knockouts: Knockouts) -> None:
    """Fill those of the slots from `start` up to `stop` that take the winner or the loser of a tie."""
    sides = knockouts.sides
    for slot in range(start, stop):
        if plan.source[slot] >= layout.FROM_WINNER:
            teams = knockouts.winner if plan.source[slot] == layout.FROM_WINNER else knockouts.loser
            tie = plan.source_index[slot]
            for lane in range(sides.shape[1]):
                sides[slot, lane] = teams[tie, lane]


def _rank_best_placed(table: TablePlan, plan: BracketPlan, random: Random, tables: Tables) -> None:
    """By being known to be through, then points, the tie-breaks and lots."""
    best, ranking, size = tables.best_placed, tables.ranking, table.group_size
    teams, points = tables.order[plan.best_place :], tables.scratch
    for team in range(len(ranking.key)):
        is_through = plan.qualified[team]
        for lane in range(ranking.key.shape[1]):
            own = tables.ranking_points[team, lane]  # far below zero for a team that a ruling puts last
            points[team, lane] = np.int16(max(own, np.int16(0)) + layout.SECTION_GAP) if is_through else own
    used = make_keys(ranking, tables.results, points, plan.best_tiebreaks)
    _of_each_group(ranking.key, teams, size, best.key)
    compare_keys(best, tables.one_group, used)
    for step in range(used, len(plan.best_tiebreaks)):
        measure(ranking.values, tables.results, plan.best_tiebreaks[step], ranking.skipped)
        _of_each_group(ranking.values, teams, size, best.values)
        separate(best, step)
    draw_lots(random, table.strength_order, tables.one_group, ranking.values)
    _of_each_group(ranking.values, teams, size, best.values)
    separate_by_lots(best, len(plan.best_tiebreaks))


def _of_each_group(values: Shorts, teams: Shorts, group_size: int, found: Shorts) -> None:
    """The values of the teams in every `group_size`-th row."""
    for group in range(len(found)):
        for lane in range(LANES):
            found[group, lane] = values.flat[teams[group * group_size, lane] * LANES + lane]


def _bit_set(place: Shorts, places: int, through: Ints) -> None:
    """Set a bit in `through` for each group whose team is in the first `places`."""
    for lane in range(len(through)):
        through[lane] = 0
    for group in range(len(place)):
        for lane in range(len(through)):
            through[lane] |= 1 << group if place[group, lane] < places else 0


def _best_meets_worst(sides: Shorts, place: Shorts) -> None:
    """A selection sort by place in the table, into the order first, last, second, second last, ..."""
    for lane in range(sides.shape[1]):
        for slot in range(len(sides) - 1):
            sign = -1 if slot % 2 else 1
            for other in range(slot + 1, len(sides)):
                if sign * place[sides[other, lane], lane] < sign * place[sides[slot, lane], lane]:
                    sides[slot, lane], sides[other, lane] = sides[other, lane], sides[slot, lane]


def _find_slots(sides: Shorts, team: int, found: Ints) -> None:
    for lane in range(len(found)):
        found[lane] = NONE
    for slot in range(len(sides)):
        for lane in range(len(found)):
            found[lane] = slot if sides[slot, lane] == team else found[lane]


def _bring_together(sides: Shorts, movable: Flags, slots: Ints, other_slots: Ints) -> None:
    """Swap one team into the other's tie. A fair draw stays a fair draw among those that hold this tie."""
    for lane in range(len(slots)):
        stays, moves = slots[lane], other_slots[lane]
        if stays >= 0 and moves >= 0:
            if movable[stays] and not movable[moves]:
                stays, moves = moves, stays
            sides[stays ^ 1, lane], sides[moves, lane] = sides[moves, lane], sides[stays ^ 1, lane]
