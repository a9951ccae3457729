"""A table stage as the kernel's arrays, with its matches in periods between which strengths drift."""

import datetime as dt
from collections import Counter
from collections.abc import Sequence

import numpy as np

from footy.competitions.formats import Tiebreak
from footy.core.outlook import Floats, Outlook
from footy.simulation.kernel import grid, tiebreaks
from footy.simulation.kernel.layout import NONE, ONE_MATCH, SplitPlan, TablePlan
from footy.simulation.plan.expected_goals import ExpectedGoals
from footy.simulation.state.edition import EditionState
from footy.simulation.state.grounds import home_surplus
from footy.simulation.state.matches import Match, Pair
from footy.simulation.state.table import packed_scores

_DAYS_A_ROUND, _DAYS_A_TOURNAMENT_ROUND = 7.0, 4.0
_DAYS_A_PERIOD, _MOST_PERIODS = 35, 8


def plan_table(
    state: EditionState, outlook: Outlook, goals: ExpectedGoals, today: dt.date
) -> tuple[TablePlan, list[Match]]:
    """The plan, and its matches in its order."""
    table, rules = state.table, state.rules
    played = [match for match in table.matches if match.score]
    periods, days = _periods(state, today)
    matches = played + [match for period in periods for match in period]
    by_strength = np.argsort(np.argsort(outlook.strength)) if _by_strength(state, outlook) else np.empty(0)
    coordinates, guessed = goals.coordinates(matches), np.array([m.ground_guessed for m in matches], np.bool_)
    home_chance, other_coordinates = np.full(len(matches), ONE_MATCH, np.int16), coordinates.copy()
    if guesses := [match for match in matches if match.ground_guessed]:
        home_chance[guessed] = [round(match.home_chance * ONE_MATCH) for match in guesses]
        other_coordinates[guessed] = goals.coordinates([Match(m.home, m.away, -m.ground) for m in guesses])
    home, away = np.array([match[:2] for match in matches], dtype=np.int32).reshape(-1, 2).T.copy()
    counted = np.ones(len(matches), np.bool_) if len(matches) > len(played) else table.head_to_head
    pair_matches, pair_starts = tiebreaks.index_pairs(home, away, counted, len(table.group))
    shift_sd, sizes = _shift_sd(outlook, days), [len(played), *map(len, periods)]
    variance = np.cumsum(shift_sd**2, axis=0)[np.repeat([0, *range(len(periods))], sizes)]
    match_sd = np.sqrt(np.take_along_axis(variance, np.column_stack([home, away]), axis=1).sum(axis=1))
    by_lane = guessed | grid.expect_few_goals(coordinates)
    sums, scores = plan_tiebreaks(rules.tiebreaks, state, outlook), packed_scores(played)
    plan = TablePlan(
        home=home,
        away=away,
        pair_matches=pair_matches,
        pair_starts=pair_starts,
        gains=tiebreaks.head_to_head_gains(sums, scores),
        scores=scores,
        coordinates=grid.with_strides(coordinates, match_sd * ~by_lane),
        ground_guessed=guessed,
        by_lane=by_lane,
        home_chance=home_chance,
        other_coordinates=other_coordinates,
        period_starts=np.cumsum(sizes, dtype=np.int32),
        shift_sd=(shift_sd * grid.UNITS_PER_GOAL).astype(np.float32),
        split=_plan_split(state, len(matches)),
        group=table.group,
        points=table.figures["points"],
        before_split=table.at_split.points,
        rounding=table.at_split.rounding,
        ranking_points=table.ranking_points,
        scored=table.figures["goals_for"],
        conceded=table.figures["goals_against"],
        points_for=table.points_for,
        tiebreaks=sums,
        strength_order=by_strength.astype(np.int32),
        known_places=state.known_places,
        known_teams=int((state.known_places != NONE).sum()),
        groups=rules.groups,
        group_size=rules.group_size,
    )
    return plan, matches


def plan_tiebreaks(names: Sequence[Tiebreak], state: EditionState, outlook: Outlook) -> tiebreaks.Tiebreaks:
    used = () if _by_strength(state, outlook) else names
    return tiebreaks.encode_tiebreaks(used, state.table.points_for, state.rules.reapply_head_to_head)


def _plan_split(state: EditionState, matches: int) -> SplitPlan:
    """The matches after an open split are the last of the plan's `matches`."""
    sections = state.rules.sections if state.split_is_open else ()
    rows = [(one.places[0] - 1, one.meetings, one.is_halved, one.points == "halved-up") for one in sections]
    met: Counter[Pair] = Counter()
    turn = np.zeros(matches, dtype=np.int32)
    for row, match in enumerate(state.after_split, matches - len(state.after_split)):
        turn[row] = met[match.pair]
        met[match.pair] += 1
    has_guesses = any(match.ground_guessed for match in state.after_split)
    surplus = home_surplus(state.table.matches, state.rules.teams) if has_guesses else np.empty(0)
    starts, meetings, halved, rounded_up = np.array(rows, dtype=np.int32).reshape(-1, 4).T.copy()
    extra_home = np.rint(surplus * ONE_MATCH / 2).astype(np.int16)
    return SplitPlan(starts, meetings, halved, rounded_up, turn, extra_home)


def _by_strength(state: EditionState, outlook: Outlook) -> bool:
    """Whether the model orders level teams itself. A finished table stage always follows the real rules."""
    return outlook.ties_by_strength and bool(state.remaining)


def _periods(state: EditionState, today: dt.date) -> tuple[list[list[Match]], list[float]]:
    """The matches to play by period; and the middle day of each period, and then of the knockouts."""
    rules, remaining = state.rules, state.remaining
    a_round = _DAYS_A_TOURNAMENT_ROUND if rules.neutral else _DAYS_A_ROUND
    days = _match_days(remaining, rules.teams, a_round)
    count = min(_MOST_PERIODS, int(np.ptp(days) // _DAYS_A_PERIOD) + 1, len(days)) if len(days) else 1
    by_period = np.array_split(np.argsort(days, kind="stable"), count)
    periods = [[remaining[index] for index in indices.tolist()] for indices in by_period]
    middles = [float(days[indices].mean()) if len(indices) else 0.0 for indices in by_period]
    last = float(days.max(initial=0))
    if state.split_is_open:
        periods.append(state.after_split)
        middles.append(last + a_round * (max(section.matches for section in rules.sections) + 1) / 2)
    ends = state.edition.ends
    final = (ends - today).days if ends else last + a_round * len(rules.knockout)
    return periods, [*middles, (last + max(final, last)) / 2]


def _match_days(matches: Sequence[Match], teams: int, days_a_round: float) -> Floats:
    """Days from today. Matches with no date, or a past one, are spread over the rounds that are left."""
    days = np.array([match.day for match in matches], dtype=float)
    dated = days >= 0
    undated = np.flatnonzero(~dated)
    met: Counter[Pair] = Counter()
    turns = []
    for index in undated.tolist():
        pair = matches[index].pair
        met[pair] += 1
        turns.append((met[pair], sum(pair) % teams))  # as in a round robin, each team plays once a turn
    first = days[dated].min() if dated.any() else 0.0
    last = first + days_a_round * 2 * len(matches) / teams
    start = first + days_a_round * 2 * dated.sum() / teams
    days[undated[sorted(range(len(turns)), key=turns.__getitem__)]] = np.linspace(start, last, len(turns))
    return days


def _shift_sd(outlook: Outlook, days: Sequence[float]) -> Floats:
    """[day, team]: the sd, in goals, of the change of strength from one of `days` to the next."""
    waits = np.diff(np.maximum.accumulate(days), prepend=0)
    variance = np.outer(waits * outlook.drift**2, np.ones(len(outlook.spread)))
    variance[0] += outlook.spread**2
    return np.sqrt(variance)
