"""Making the real table from the evidence: its groups, its rulings, and any split into sections."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from footy.competitions import Format
from footy.competitions.rulings import Deduction
from footy.competitions.splits import MOST_SECTIONS, assign_sections
from footy.core.evidence import Evidence
from footy.core.stages import TABLE_STAGES
from footy.simulation.kernel.arrays import Ints
from footy.simulation.kernel.tiebreaks import Points
from footy.simulation.state.matches import Match, Pair, ruled_teams
from footy.simulation.state.table import AtSplit, RealTable

_WITHOUT_A_FORMAT = Points(win=3, draw=1)
_PUT_LAST = -MOST_SECTIONS  # a section that stays below all others through a split


def table_before_split(evidence: Evidence, matches: Sequence[Match]) -> tuple[RealTable, list[Match]]:
    """The table up to any split, and the matches that are known after it."""
    edition, rules, group = evidence.edition, evidence.edition.format, _group_numbers(evidence)
    own, across = group.tolist(), rules and rules.matches
    before = [m for m in matches if m.stage in TABLE_STAGES and (across or own[m.home] == own[m.away])]
    after: list[Match] = []
    if rules and rules.sections:
        before, after = _either_side_of_split(before, rules)
    adjustment, section = np.zeros((2, len(group)), dtype=np.int32)
    for team, deduction in _deductions(evidence):
        adjustment[team] += deduction.adjustment
        section[team] = _PUT_LAST if deduction.last else section[team]
    stopped = edition.stopped is not None and evidence.knows_of(edition.stopped)
    points_for = Points(rules.points_for_win, rules.points_for_draw) if rules else _WITHOUT_A_FORMAT
    table = RealTable(
        rules, points_for, group, before, adjustment, section, stopped, AtSplit.none(len(group))
    )
    return table, after


def through_split(
    evidence: Evidence, table: RealTable, after: Sequence[Match]
) -> tuple[RealTable, Ints | None]:
    """The table with the matches after the split, and each team's section (0 is the top) once known."""
    rules = table.rules
    if not (rules and rules.sections and _split_is_reached(table.matches, after, rules)):
        return table, None
    whole, meetings = replace(table, matches=[*table.matches, *after]), [match.pair for match in after]
    at_split = _as_at_the_split(evidence, table, after)
    number = assign_sections(rules.sections, (at_split.best + at_split.worst) / 2, meetings)
    if number is None and rules.halves_points and any(match.score for match in after):
        # Points cannot wait to be halved, so teams that nothing separates go by the alphabet until they play.
        number = assign_sections(
            rules.sections, np.argsort(np.argsort(at_split.best, kind="stable")) * 1.0, ()
        )
    if number is None:
        return whole, None
    points, teams = at_split.figures["points"], np.arange(len(number))
    carried = np.array([section.carried(points) for section in rules.sections])[number, teams]
    is_halved = np.array([section.is_halved for section in rules.sections])[number]
    halving = AtSplit(points, points - carried, (points - 2 * carried) * is_halved)
    return replace(
        whole, section=table.section + (len(rules.sections) - 1 - number), at_split=halving
    ), number


def _deductions(evidence: Evidence) -> Iterator[tuple[int, Deduction]]:
    """Those that have been made, each after its team."""
    for deduction in evidence.edition.deductions:
        if (teams := ruled_teams(evidence, deduction)) and evidence.knows_of(deduction.date):
            yield teams[0], deduction


def _group_numbers(evidence: Evidence) -> Ints:
    """Conferences in the file's order, and groups in that of their names. The first is A in a bracket."""
    rules = evidence.edition.format
    if rules and rules.groups == 1:
        return np.zeros(len(evidence.groups), dtype=np.int32)
    conferences = list(rules.conferences) if rules else []
    names = conferences + sorted(
        {*evidence.groups.values()} - {*conferences}, key=lambda name: (len(name), name)
    )
    return np.array([names.index(name) for name in evidence.groups.values()], dtype=np.int32)


def _either_side_of_split(matches: Sequence[Match], rules: Format) -> tuple[list[Match], list[Match]]:
    """Fixtures after the split give its outcome away, so they are dropped until results have decided it."""
    met: Counter[Pair] = Counter()
    before: list[Match] = []
    after: list[Match] = []
    for match in matches:
        met[match.pair] += 1
        (before if met[match.pair] <= rules.meetings else after).append(match)
    if _split_is_reached(before, after, rules):
        return before, after
    return before + [match for match in after if match.score], []


def _split_is_reached(before: Sequence[Match], after: Sequence[Match], rules: Format) -> bool:
    """Once matches after the split have begun, a round's worth of earlier results may be missing."""
    played = Counter(match.pair for match in before if match.score or match.cancelled)
    missing = rules.total_before_split - sum(min(count, rules.meetings) for count in played.values())
    return missing <= (rules.matches_a_round if any(match.score for match in after) else 0)


def _as_at_the_split(evidence: Evidence, table: RealTable, after: Sequence[Match]) -> RealTable:
    """The table without the rulings that came once the sections had begun, which move nobody between them.

    It also drops a later meeting that has taken the place of a result which the source lacks.
    """
    began = min((match.day for match in after if match.score and not np.isnan(match.day)), default=np.inf)
    adjustment = table.adjustment.copy()
    for team, deduction in _deductions(evidence):
        if (deduction.date - evidence.today).days >= began:
            adjustment[team] -= deduction.adjustment
    return replace(table, matches=[m for m in table.matches if not m.day >= began], adjustment=adjustment)
