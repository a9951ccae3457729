"""Where an edition stands: all that has been decided, and all that is left to play."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from footy.competitions import Edition, Format
from footy.competitions.audit import playable_format
from footy.core.evidence import Evidence
from footy.core.remembering import remembered
from footy.errors import CannotForecast, InputError
from footy.simulation.kernel.arrays import Flags, Ints
from footy.simulation.kernel.layout import NONE
from footy.simulation.state import schedule
from footy.simulation.state.grounds import with_balanced_grounds
from footy.simulation.state.known_places import fill_places, finished_teams, implied_places
from footy.simulation.state.matches import UNLISTED, Match, listed_matches
from footy.simulation.state.table import RealTable
from footy.simulation.state.table_stage import table_before_split, through_split
from footy.simulation.state.ties import (
    RealTie,
    plays_again,
    real_deciders,
    real_rounds,
    real_third_place,
    with_places_applied,
)
from footy.simulation.state.what_if import Given, GivenResults


@dataclass(frozen=True)
class EditionState:
    teams: tuple[str, ...]
    edition: Edition
    rules: Format
    table: RealTable  # with every table match that is sure to be played, finished or not
    split_is_open: bool
    after_split: list[Match]  # while it is open: played only by teams whose section has that many meetings
    rounds: list[list[RealTie]]
    third_place: list[RealTie]
    deciders: list[RealTie]
    known_places: Ints  # each team's final place where that is known, else NONE
    place_guessed: Flags  # by team: its place is only one of those that fit the fixtures
    unmatched: list[Given]  # given results that fit no known match

    @cached_property
    def remaining(self) -> list[Match]:
        return [match for match in self.table.matches if not match.score]

    @cached_property
    def final_places(self) -> Ints:
        """As far as they are known; otherwise those of today."""
        return fill_places(self.table, self.known_places)

    @cached_property
    def progress_range(self) -> tuple[Ints, Ints]:
        """By team: the least and the greatest progress in the knockouts that real ties allow."""
        least = np.zeros(len(self.teams), dtype=np.int32)
        most = np.full_like(least, len(self.rounds) + 1)
        for index, ties in enumerate(self.rounds):
            for tie in ties:
                again = () if index else plays_again(tie, self.rules, self.final_places)
                for team in tie.pair:
                    least[team] = index + 1 + (tie.winner == team and "winner" not in again)
                    if tie.winner not in (None, team) and "loser" not in again:
                        most[team] = index + 1
        return least, most

    @property
    def has_stand_in_fixtures(self) -> bool:
        return self.rules.has_free_fixtures and any(match.match_id == UNLISTED for match in self.remaining)


def edition_state(
    evidence: Evidence, results: Iterable[Given] = (), ties: Iterable[Match] = ()
) -> EditionState:
    """The state with the given `results`. `ties` are further knockout matches that count as listed."""
    results, ties = list(results), list(ties)
    return _state(evidence, results, ties) if results or ties else _real_state(evidence)


@remembered
def _real_state(evidence: Evidence) -> EditionState:
    return _state(evidence, [], [])


def _state(evidence: Evidence, results: list[Given], ties: list[Match]) -> EditionState:
    evidence = evidence.in_play
    rules = playable_format(evidence)
    given = GivenResults(evidence, results)
    matches = [*listed_matches(evidence), *ties]
    table, split_is_open, after_split = _table_stage(evidence, rules, matches, given)
    table = replace(table, matches=[match for match in table.matches if match.score or not match.cancelled])
    rounds = [[_with_given(tie, given) for tie in real] for real in real_rounds(evidence, rules, matches)]
    third_place = [_with_given(tie, given) for tie in real_third_place(evidence, rules, matches)]
    known, guessed = _known_places(evidence, rules, table, rounds)
    if any(rounds) and finished_teams(table, rules).all():
        rounds = with_places_applied(rounds, rules, fill_places(table, known))
    return EditionState(
        teams=evidence.teams,
        edition=evidence.edition,
        rules=rules,
        table=table,
        split_is_open=split_is_open,
        after_split=after_split,
        rounds=rounds,
        third_place=third_place,
        deciders=real_deciders(evidence, rules, matches),
        known_places=known,
        place_guessed=guessed,
        unmatched=given.unmatched,
    )


def _table_stage(
    evidence: Evidence, rules: Format, matches: list[Match], given: GivenResults
) -> tuple[RealTable, bool, list[Match]]:
    """The table, whether a split is still open, and the matches that may then follow it."""
    edition, teams = evidence.edition, evidence.teams

    def ground(home: int, away: int) -> int:
        return edition.ground(teams[home], teams[away], None, "group")

    def completed(matches: list[Match]) -> RealTable:
        return replace(table, matches=with_balanced_grounds(given.apply(matches), rules.teams))

    neutral = ground if rules.neutral else None
    table, after = table_before_split(evidence, matches)
    if table.stopped:
        table, _ = through_split(evidence, table, after)
        return replace(table, matches=[match for match in table.matches if match.score]), False, []
    if rules.opponents:
        before = schedule.league_phase(table.matches, rules, neutral)
    elif rules.matches:
        before = schedule.round_robin_and_more(table.matches, table.group, rules, neutral)
    else:
        before = schedule.round_robin(table.matches, table.group, rules.meetings, neutral)
    table, sections = through_split(evidence, completed(before), after)
    if not rules.sections:
        return table, False, []
    unlisted = schedule.after_split(table.matches, rules, sections, neutral)
    if sections is None:
        return table, True, unlisted
    return completed([*table.matches, *unlisted]), False, []


def _with_given(tie: RealTie, given: GivenResults) -> RealTie:
    on_aggregate = len(tie.legs) > 1 and not tie.is_series
    played = replace(tie, legs=tuple(given.apply(tie.legs, scores_matter=on_aggregate)))
    if tie.winner not in (None, replace(played, is_ruled=False).winner) and played != tie:
        raise InputError("A given result knocks out a team that is known to have gone through.")
    for leg, was in zip(played.legs, tie.legs, strict=True):
        if leg.penalties != was.penalties and not _ends_level(played, leg):
            how = ' Give a score that levels the aggregate, as in "A 2-0 B, A win on penalties".'
            raise InputError("Penalties decide only a tie that ends level." + how * on_aggregate)
    return played


def _ends_level(tie: RealTie, leg: Match) -> bool:
    if tie.is_series:
        return leg.score is not None and leg.score[0] == leg.score[1]
    return tie.is_played and leg is tie.legs[-1] and not tie.lead


def _known_places(
    evidence: Evidence, rules: Format, table: RealTable, rounds: list[list[RealTie]]
) -> tuple[Ints, Flags]:
    if rules.seeds:
        return _seeded(evidence, rules), np.zeros(rules.teams, dtype=bool)
    known, guessed, misfits = implied_places(table, rules, rounds)
    if misfits:
        team = misfits[0]
        raise CannotForecast(
            f"{evidence.teams[team]} has a knockout tie in {evidence.name} "
            f"that place {table.best[team] + 1} does not lead to. Check the results and the deductions."
        )
    finished = finished_teams(table, rules)
    if not finished.any():
        return known, guessed
    # Where all but one of some level teams have a known place, so has the last.
    level = table.level_on(table.best)
    alone = finished & ((level & (known == NONE)).sum(axis=1) == 1)
    return np.where(alone, fill_places(table, known), known), guessed


def _seeded(evidence: Evidence, rules: Format) -> Ints:
    key = evidence.edition.team_key
    seeds = [key(name) for name in rules.seeds]
    for team in evidence.teams:
        if key(team) not in seeds:
            raise CannotForecast(f"format.seeds of {evidence.competition.name} lacks {team}.")
    return np.array([seeds.index(key(team)) for team in evidence.teams], dtype=np.int32)
