"""Playing out the rest of an edition many times."""

from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd

from footy.core.evidence import Evidence
from footy.core.limits import MOST_RUNS
from footy.core.outlook import Outlook
from footy.errors import InputError
from footy.simulation.kernel.arrays import Ints
from footy.simulation.kernel.layout import HIGHER_PLACE, MORE_POINTS, BracketPlan, Counts
from footy.simulation.kernel.runner import count_runs
from footy.simulation.plan.build import make_plan
from footy.simulation.results.outcomes import Outcome, outcomes
from footy.simulation.results.settled import settled
from footy.simulation.results.simulation import Simulation
from footy.simulation.results.slots import slot_table
from footy.simulation.state.edition import EditionState, edition_state
from footy.simulation.state.matches import Match, Pair
from footy.simulation.state.what_if import Given

_TRIAL_RUNS = 4096


def simulate(
    evidence: Evidence,
    outlook: Outlook,
    *,
    runs: int,
    seed: int = 0,
    given: Iterable[Given] = (),
    watch: Iterable[int] = (),
    threads: int | None = None,
) -> Simulation:
    """Each team's chances if the `given` results happen, with stakes for the match ids in `watch`.

    A seed gives the same result on any number of threads.
    """
    check_runs(runs)
    state = _state_with_given(evidence, outlook, list(given))
    plan, watched = make_plan(state, outlook, evidence.today, seed, watch)
    counts = count_runs(plan, runs, threads)
    named = outcomes(state)
    return Simulation(
        teams=state.teams,
        runs=runs,
        chances={key: (counts.finishes * one.finishes).sum(axis=(1, 2)) / runs for key, one in named.items()},
        labels={key: one.label for key, one in named.items()},
        settled=settled(state, named, counts.finishes > 0),
        positions=counts.finishes.sum(axis=2) / runs,
        points=counts.points / runs,
        lowest_points=plan.lowest_points,
        slots=slot_table(state, _in_slots(counts)[: len(state.rules.slots)] / runs),
        stakes=_stakes(state.teams, named, watched, counts.stakes),
        wins=_wins(plan.bracket, counts)[: len(state.rounds)] / runs,
    )


def check_runs(runs: int) -> None:
    if not 1 <= runs <= MOST_RUNS:
        raise InputError(f"The number of runs must be between 1 and {MOST_RUNS:,}, not {runs:,}.")


def _in_slots(counts: Counts) -> np.ndarray:
    """[slot, team]."""
    sides = np.stack([np.einsum("tabw->ta", counts.ties), np.einsum("tabw->tb", counts.ties)], axis=1)
    return sides.reshape(-1, counts.ties.shape[1])


def _wins(plan: BracketPlan, counts: Counts) -> np.ndarray:
    """[round, winner, loser]."""
    by_tie = counts.ties[..., 0] + counts.ties[..., 1].swapaxes(1, 2)
    return np.add.reduceat(by_tie, plan.round_starts[:-1])


def _stakes(
    teams: Sequence[str], named: dict[str, Outcome], watched: list[Match], counts: Ints
) -> pd.DataFrame:
    """`Simulation.stakes`, from the kernel's counts. A result that no run produced has no rows."""
    sides = np.array([(match.home, match.away) for match in watched], dtype=int).reshape(-1, 2)
    hits = np.stack(
        [(counts * one.finishes[sides][:, None]).sum(axis=(3, 4)) for one in named.values()], axis=-1
    )
    totals = np.broadcast_to(counts.sum(axis=(3, 4))[..., None], hits.shape)
    match, result, side, outcome = seen = np.nonzero(totals)
    return pd.DataFrame(
        {
            "match_id": np.array([one.match_id for one in watched], dtype=np.int64)[match],
            "result": np.array(list("HDA"), dtype=object)[result],
            "team": np.array(teams, dtype=object)[sides[match, side]],
            "outcome": np.array(list(named), dtype=object)[outcome],
            "probability": hits[seen] / totals[seen],
        }
    )


def _state_with_given(evidence: Evidence, outlook: Outlook, given: Sequence[Given]) -> EditionState:
    """One given result can decide the pairing of the next, so ties are found round by round."""
    ties: list[Match] = []
    while (state := edition_state(evidence, given, ties)).unmatched:
        wanted = [{state.teams.index(one.home), state.teams.index(one.away)} for one in state.unmatched]
        found = [tie for tie in inevitable_ties(evidence, outlook, state) if {*tie.pair} in wanted]
        if not found:
            first = state.unmatched[0]
            match = "knockout match" if first.on_penalties else "such match" if first.meeting else "match"
            raise InputError(f"{first.home} and {first.away} have no {match} left that is sure to be played.")
        ties += found
    return state


def inevitable_ties(evidence: Evidence, outlook: Outlook, state: EditionState) -> list[Match]:
    """The first match of each unlisted tie that every run of a trial brings about."""
    if not state.rounds:
        return []
    plan, _ = make_plan(state, outlook, evidence.today, seed=0, watch=())
    counts = count_runs(plan, _TRIAL_RUNS, threads=1)
    stages, listed = (*state.rules.rounds, "third-place"), (*state.rounds, state.third_place)
    ties: dict[Pair, Match] = {}
    wins = _wins(plan.bracket, counts)
    for round_, *pair in np.argwhere(np.triu(wins + wins.swapaxes(1, 2)) == _TRIAL_RUNS).tolist():
        if all(tie.pair != tuple(pair) for tie in listed[round_]):
            home, away = _first_host(pair, plan.bracket, round_, counts)
            ground = state.edition.ground(state.teams[home], state.teams[away], None, stages[round_])
            ties.setdefault((pair[0], pair[1]), Match(home, away, ground, stage=stages[round_]))
    return list(ties.values())


def _first_host(pair: list[int], plan: BracketPlan, round_: int, counts: Counts) -> list[int]:
    """The sides of a tie's first match. Of two legs, the side that the rules favour hosts the second."""
    start, stop = plan.round_starts[round_ : round_ + 2]
    by_hosting = {
        HIGHER_PLACE: counts.finishes.sum(axis=2) @ np.arange(counts.finishes.shape[1]),
        MORE_POINTS: -counts.points @ np.arange(counts.points.shape[1]),
    }
    behind = by_hosting.get(plan.ties.hosting[start], counts.ties[start:stop].sum(axis=(0, 1, 3)))
    return sorted(pair, key=behind.__getitem__, reverse=bool(plan.ties.legs[start] == 2))
