"""Playing out the rest of an edition many times."""

from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd

from footy.errors import InputError
from footy.evidence import Evidence
from footy.limits import MOST_RUNS
from footy.outlook import Outlook
from footy.simulation.given import Given
from footy.simulation.kernel.arrays import Ints
from footy.simulation.matches import Match
from footy.simulation.outcomes import Outcome, outcomes
from footy.simulation.plan import make_plan
from footy.simulation.result import Simulation
from footy.simulation.runner import count_runs
from footy.simulation.settled import settled
from footy.simulation.slots import slot_table
from footy.simulation.what_if import suppose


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
    """`watch` holds the ids of the matches whose stakes are counted. `threads` never changes the result."""
    check_runs(runs)
    situation = suppose(evidence, outlook, list(given))
    plan, watched = make_plan(situation, outlook, evidence.today, seed, watch)
    counts = count_runs(plan, runs, threads)
    named = outcomes(situation)
    return Simulation(
        teams=situation.teams,
        runs=runs,
        chances={key: (counts.finishes * one.finishes).sum(axis=(1, 2)) / runs for key, one in named.items()},
        labels={key: one.label for key, one in named.items()},
        settled=settled(situation, named, counts.finishes > 0),
        positions=counts.finishes.sum(axis=2) / runs,
        points=counts.points / runs,
        lowest_points=plan.lowest_points,
        slots=slot_table(situation, counts.slots / runs),
        stakes=_stakes(situation.teams, named, watched, counts.stakes),
        wins=counts.wins / runs,
    )


def check_runs(runs: int) -> None:
    if not 1 <= runs <= MOST_RUNS:
        raise InputError(f"The number of runs must be between 1 and {MOST_RUNS:,}, not {runs:,}.")


def _stakes(
    teams: Sequence[str], named: dict[str, Outcome], watched: list[Match], counts: Ints
) -> pd.DataFrame:
    """A result that no run produced has no rows."""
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
