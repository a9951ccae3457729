"""Finding the match of each supposed result, where it is a knockout tie that no source lists yet."""

from collections.abc import Sequence

import numpy as np

from footy.errors import InputError
from footy.evidence import Evidence
from footy.outlook import Outlook
from footy.simulation.given import Given
from footy.simulation.matches import Match
from footy.simulation.plan import make_plan
from footy.simulation.runner import count_runs
from footy.simulation.situation import Situation, assess

_TRIAL_RUNS = 4096


def suppose(evidence: Evidence, outlook: Outlook, given: Sequence[Given]) -> Situation:
    """One supposed result can decide the pairing of the next, so ties are found round by round."""
    ties: list[Match] = []
    while (situation := assess(evidence, given, ties)).unmatched:
        found = _foregone_ties(evidence, outlook, situation)
        if not found:
            home, away, *_ = situation.unmatched[0]
            raise InputError(f"{home} and {away} have no match left that is sure to be played.")
        ties += found
    return situation


def _foregone_ties(evidence: Evidence, outlook: Outlook, situation: Situation) -> list[Match]:
    """The unlisted ties of the supposed results' teams that every run of a trial brings about."""
    plan, _ = make_plan(situation, outlook, evidence.today, seed=0, watch=())
    wins = count_runs(plan, _TRIAL_RUNS, threads=1).wins
    ties: dict[frozenset[str], Match] = {}
    for home, away, *_ in situation.unmatched:
        first, second = situation.teams.index(home), situation.teams.index(away)
        for depth in np.flatnonzero(wins[:, first, second] + wins[:, second, first] == _TRIAL_RUNS):
            stage = situation.rules.rounds[depth]
            match = Match(first, second, situation.edition.ground(home, away, None, stage), stage=stage)
            if all(tie.pair != match.pair for tie in situation.rounds[depth]):
                ties.setdefault(frozenset((home, away)), match)
    return list(ties.values())
