"""A situation and an outlook, as all that the kernel reads."""

import datetime as dt
from collections.abc import Iterable

import numpy as np

from footy.outlook import Outlook
from footy.simulation import grid, rates
from footy.simulation.bracket_plan import plan_bracket
from footy.simulation.contests import is_played_out
from footy.simulation.kernel.layout import LAST_LEG, VERDICT, Plan
from footy.simulation.matches import UNLISTED, Match
from footy.simulation.situation import Situation
from footy.simulation.table_plan import plan_table


def make_plan(
    situation: Situation, outlook: Outlook, today: dt.date, seed: int, watch: Iterable[int]
) -> tuple[Plan, list[Match]]:
    """The plan, and those of the watched matches that are still to be played."""
    rates.check_finite(outlook, len(situation.teams))
    by_ground = rates.by_ground(outlook)
    table, matches = plan_table(situation, outlook, by_ground, today)
    bracket = plan_bracket(situation, outlook, by_ground)
    playable = [(match, row, -1) for row, match in enumerate(matches)] + _legs(situation, outlook)
    wanted = set(watch) - {UNLISTED}
    watched = [(m, row, depth) for m, row, depth in playable if m.match_id in wanted and not m.score]
    watch_rows = [(row, depth, match.home, match.away) for match, row, depth in watched]
    plan = Plan(
        table=table,
        bracket=bracket,
        grid=grid.tables(table.grid_points, bracket.contests[:, :VERDICT]),
        watched=np.array(watch_rows, dtype=np.int32).reshape(-1, 4),
        lowest_points=int(table.totals[0].min()),
        key=np.random.SeedSequence(seed % 2**128).generate_state(1, np.uint64)[0],
    )
    return plan, [match for match, _, _ in watched]


def _legs(situation: Situation, outlook: Outlook) -> list[tuple[Match, int, int]]:
    """The legs that get a scoreline, each with its part of the tie and its round."""
    return [
        (leg, LAST_LEG - back, depth)
        for depth, ties in enumerate(situation.rounds)
        for tie in ties
        if is_played_out(tie, outlook)
        for back, leg in enumerate(reversed(tie.legs[-situation.rules.knockout[depth].legs :]))
    ]
