"""Filling the slots of a bracket."""

import numpy as np

from footy.simulation.kernel.arrays import Flags, Ints, Shorts
from footy.simulation.kernel.dice import Dice, shuffle
from footy.simulation.kernel.layout import (
    DRAWN,
    FROM_BEST,
    FROM_PLACE,
    FROM_WINNER,
    SEEDED,
    BracketPlan,
    Knockouts,
    TablePlan,
    Tables,
)
from footy.simulation.kernel.ranking import Ladder, begin, measure, separate
from footy.simulation.kernel.table_stage import draw_lots, part_equal_lots


def enter_teams(table: TablePlan, plan: BracketPlan, dice: Dice, tables: Tables, cup: Knockouts) -> None:
    """Fill every slot that takes its team from the table stage."""
    through = cup.spare[0]
    if plan.best_place >= 0:
        _rank_best_placed(table, plan, dice, tables, cup)
        _bit_set(cup.best.above, plan.allocation.shape[1], through)
    for slot in range(len(plan.source)):
        index = plan.origin[slot]
        if plan.source[slot] == FROM_PLACE:
            for lane in range(len(through)):
                cup.sides[slot, lane] = tables.order[index, lane]
        elif plan.source[slot] == FROM_BEST:
            for lane in range(len(through)):
                group = plan.allocation[np.uint32(through[lane]), index]
                row = np.uint32(group * table.group_size + plan.best_place)
                cup.sides[slot, lane] = tables.order[row, lane]
    for pot in range(len(plan.pot_starts) - 1):
        shuffle(dice, cup.sides, plan.pot_slots[plan.pot_starts[pot] : plan.pot_starts[pot + 1]])


def pair_round(plan: BracketPlan, round_: int, dice: Dice, place: Shorts, cup: Knockouts) -> None:
    """Bring in the last round's winners, pair the teams, and follow any real draw."""
    start, stop = 2 * plan.round_starts[round_], 2 * plan.round_starts[round_ + 1]
    for slot in range(start, stop):
        if plan.source[slot] == FROM_WINNER:
            tie = plan.origin[slot]
            for lane in range(cup.sides.shape[1]):
                cup.sides[slot, lane] = cup.winner[tie, lane]
    if plan.pairing[round_] == DRAWN:
        shuffle(dice, cup.sides, plan.slots[start:stop])
    elif plan.pairing[round_] == SEEDED:
        _best_meets_worst(cup.sides[start:stop], place)
    for pin in range(len(plan.pins)):
        if plan.pins[pin, 0] == round_:
            _bring_together(cup.sides[start:stop], plan.loose[start:stop], plan.pins[pin], cup.spare)


def _rank_best_placed(
    table: TablePlan, plan: BracketPlan, dice: Dice, tables: Tables, cup: Knockouts
) -> None:
    """By being known to be through, then points, the tie-breaks and lots."""
    best, figures = cup.best, tables.ladder.values
    begin(best, tables.zeros[: len(best.above)])
    for team in range(len(figures)):
        for lane in range(figures.shape[1]):
            figures[team, lane] = plan.favoured[team]
    order, place, size = tables.order, plan.best_place, table.group_size
    _separate_groups(best, figures, order, place, size)
    _separate_groups(best, tables.standing, order, place, size)
    for tiebreak in range(len(plan.best_steps)):
        measure(tables.ladder, tables.results, plan.best_steps[tiebreak])
        _separate_groups(best, figures, order, place, size)
    draw_lots(dice, table.merit, tables.zeros, figures)
    _separate_groups(best, figures, order, place, size)
    part_equal_lots(best)


def _separate_groups(best: Ladder, figures: Shorts, order: Shorts, place: int, group_size: int) -> None:
    """By the figure of each group's team in `place`."""
    for group in range(len(best.above)):
        row = group * group_size + place
        for lane in range(figures.shape[1]):
            best.values[group, lane] = figures[np.uint32(order[row, lane]), lane]
    separate(best, best.values)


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


def _bring_together(sides: Shorts, loose: Flags, pin: Ints, found: Ints) -> None:
    """Swap one team into the other's tie. A fair draw stays a fair draw among those that hold this tie."""
    for side in range(1, 3):
        team = pin[side]
        for lane in range(sides.shape[1]):
            found[side, lane] = -1
        for slot in range(len(sides)):
            for lane in range(sides.shape[1]):
                found[side, lane] = slot if sides[slot, lane] == team else found[side, lane]
    for lane in range(sides.shape[1]):
        stays, moves = found[1, lane], found[2, lane]
        if stays >= 0 and moves >= 0:
            if loose[stays] and not loose[moves]:
                stays, moves = moves, stays
            sides[stays ^ 1, lane], sides[moves, lane] = sides[moves, lane], sides[stays ^ 1, lane]
