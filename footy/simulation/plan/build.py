"""A state and an outlook, as all that the kernel reads."""

import datetime as dt
from collections.abc import Iterable

import numpy as np

from footy.core.outlook import Outlook
from footy.simulation.kernel.arrays import Ints
from footy.simulation.kernel.layout import NONE, SHOOT_OUT, Plan
from footy.simulation.plan.bracket import as_fixtures, gets_scorelines, parts_of, plan_bracket
from footy.simulation.plan.expected_goals import ExpectedGoals
from footy.simulation.plan.table import plan_table
from footy.simulation.state.edition import EditionState
from footy.simulation.state.matches import UNLISTED, Match


def make_plan(
    state: EditionState, outlook: Outlook, today: dt.date, seed: int, watch: Iterable[int]
) -> tuple[Plan, list[Match]]:
    """The plan, and those matches with an id in `watch` that are still to be played."""
    goals = ExpectedGoals(outlook)
    table, matches = plan_table(state, outlook, goals, today)
    bracket = plan_bracket(state, outlook, goals)
    playable = [(NONE, row, match) for row, match in enumerate(matches)] + _legs(state, outlook)
    wanted = set(watch) - {UNLISTED}
    watched = [(round_, part, m) for round_, part, m in playable if m.match_id in wanted and m.is_open]
    plan = Plan(
        table=table,
        bracket=bracket,
        grid=goals.decks(table.coordinates, table.other_coordinates, bracket.ties.matchups[:, :SHOOT_OUT]),
        watched=as_fixtures((round_, part, match.home, match.away) for round_, part, match in watched),
        lowest_points=_lowest_points(table.points, state),
        seed=np.random.SeedSequence(seed % 2**128).generate_state(1, np.uint64)[0],
    )
    return plan, [match for _, _, match in watched]


def _lowest_points(points: Ints, state: EditionState) -> int:
    """No team can end with fewer, even if its points are halved."""
    sections = state.rules.sections if state.split_is_open else ()
    return int(np.min([points, *(section.carried(points) for section in sections)]))


def _legs(state: EditionState, outlook: Outlook) -> list[tuple[int, int, Match]]:
    """The real legs that get a scoreline, each after its round and its part of the tie."""
    return [
        (round_, part, leg)
        for round_, ties in enumerate((*state.rounds, state.third_place))
        for tie in ties
        if gets_scorelines(tie, outlook)
        for part, leg in parts_of(tie)
    ]
