"""The table of a league, or the tables of a tournament's groups."""

import datetime as dt
from dataclasses import replace

import pandas as pd

from footy.errors import InputError
from footy.reports.selection import select_evidence
from footy.simulation.matches import ruling_faults
from footy.simulation.table import standings
from footy.store.live import live_scores
from footy.workspace import Workspace


def table_report(
    workspace: Workspace,
    competition: str,
    season: str | None = None,
    as_of: dt.date | None = None,
    *,
    live: bool = False,
) -> pd.DataFrame:
    """With `live`, the table as it stands: matches in play count as if they ended now."""
    evidence = select_evidence(workspace, competition, season, as_of, with_history=False)
    if faults := ruling_faults(evidence):
        raise InputError(" ".join(faults))
    if live and not as_of:
        history = evidence.history.copy()
        with workspace.store.reading() as connection:
            for match_id, goals in live_scores(connection, workspace.now()).items():
                history.loc[history["match_id"] == match_id, ["finished", "home_goals", "away_goals"]] = (
                    True,
                    *goals,
                )
        evidence = replace(evidence, history=history)
    return standings(evidence)
