"""Each team's chances, given the total of points that it ends with."""

import numpy as np
import pandas as pd

from footy.core.evidence import Evidence
from footy.core.outlook import Outlook
from footy.simulation.kernel.arrays import LANES
from footy.simulation.kernel.layout import new_counts, new_work_arrays
from footy.simulation.plan.build import make_plan
from footy.simulation.results.outcomes import outcomes
from footy.simulation.state.edition import edition_state


def chances_by_total(evidence: Evidence, outlook: Outlook, runs: int, seed: int = 0) -> pd.DataFrame:
    """team, points, the `runs` that ended on them, and `p_` each outcome's share of those runs.

    The runs are those of `simulate` with the same seed. Few forecasts need this count, so it is taken here
    from each block that the kernel plays, and costs the others nothing.
    """
    from footy.simulation.kernel.compiled import kernel  # Numba is slow to import

    state = edition_state(evidence)
    plan, _ = make_plan(state, outlook, evidence.today, seed, watch=())
    sampler, tables, knockouts = new_work_arrays(plan)
    matches = np.bincount(np.r_[plan.table.home, plan.table.away]).max(initial=0)
    ceiling = plan.table.points.max(initial=0) + plan.table.points_for.win * matches
    counts = new_counts(plan, ceiling - plan.lowest_points + 1)
    ended = np.zeros((*counts.points.shape, *counts.finishes.shape[1:]), dtype=np.int64)
    _, totals, places, endings = ended.shape
    first_total = (np.arange(len(state.teams), dtype=np.int32) * totals - plan.lowest_points)[:, None]
    for first in range(0, runs, LANES):
        lanes = min(LANES, runs - first)
        kernel()(plan, first, first + lanes, sampler, tables, knockouts, counts)
        cells = (
            (first_total + tables.results.points) * places + tables.ranking.place
        ) * endings + knockouts.progress
        np.add.at(ended.reshape(-1), cells[:, :lanes].ravel(), 1)
    team, total = seen = np.nonzero(counts.points)
    found = {
        "team": np.array(state.teams)[team],
        "points": total + plan.lowest_points,
        "runs": counts.points[seen],
    }
    for name, outcome in outcomes(state).items():
        found[f"p_{name}"] = (ended[seen] * outcome.finishes[team]).sum(axis=(1, 2)) / counts.points[seen]
    return pd.DataFrame(found)
