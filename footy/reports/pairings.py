"""What would happen if any two teams met."""

import datetime as dt
from itertools import combinations

import numpy as np
import pandas as pd

from footy.core.outlook import Outlook
from footy.cycle.fitting import fit
from footy.models.match_chances import result_chances, tie_chance
from footy.reports.shared.selection import select_evidence, select_model
from footy.store.workspace import Workspace

_COLUMNS = ["team", "opponent", "p_win", "p_draw", "p_lose", "p_through"]


def pairings_report(
    workspace: Workspace,
    competition: str,
    season: str | None = None,
    as_of: dt.date | None = None,
    model: str | None = None,
) -> pd.DataFrame:
    """One row for each pair, at a neutral ground: the result after 90 minutes, and who would win a tie."""
    evidence = select_evidence(workspace, competition, season, as_of, with_history=True)
    outlook = fit(evidence, select_model(workspace, evidence.competition, model)).outlook
    teams = evidence.teams
    rows = [(teams[i], teams[j], *_chances(outlook, i, j)) for i, j in combinations(range(len(teams)), 2)]
    return pd.DataFrame(rows, columns=_COLUMNS)


def _chances(outlook: Outlook, team: int, opponent: int) -> tuple[float, ...]:
    goals, spread = outlook.neutral[team, opponent], np.hypot(*outlook.spread[[team, opponent]])
    if outlook.advance is not None:
        return *result_chances(goals, spread), outlook.advance[team, opponent]
    return *result_chances(goals, spread), tie_chance(goals[None], 0, spread, extra_time=True)
