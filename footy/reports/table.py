"""The table of a league, or the tables of a tournament's groups."""

import datetime as dt
from dataclasses import replace

import pandas as pd

from footy.competitions.audit import season_audit
from footy.core.evidence import Evidence
from footy.errors import InputError
from footy.reports.shared.selection import season_and_tournament, select_evidence
from footy.simulation.standings import overall_standings, season_standings
from footy.store.queries.evidence import load_editions
from footy.store.queries.live import live_scores
from footy.store.workspace import Workspace


def table_report(
    workspace: Workspace,
    competition: str,
    season: str | None = None,
    as_of: dt.date | None = None,
    *,
    live: bool = False,
    overall: bool = False,
) -> pd.DataFrame:
    """With `live`, the table as it stands: matches in play count as if they ended now.

    A season that is named with no day gives all its tournaments. `overall` joins those, and any conferences.
    `attrs["notes"]` says what the table lacks.
    """
    evidence = select_evidence(workspace, competition, season, as_of, with_history=False)
    if not season_and_tournament(season)[1] and (overall or (season and not as_of)):
        evidence = _whole_season(workspace, evidence, as_of)
    found = season_audit(evidence)
    if found.why_no_table:
        raise InputError(found.why_no_table)
    table = (overall_standings if overall else season_standings)(
        as_it_stands(workspace, evidence) if live and not as_of else evidence
    )
    table.attrs["notes"] = found.notes
    return table


def _whole_season(workspace: Workspace, evidence: Evidence, as_of: dt.date | None) -> Evidence:
    if evidence.label == evidence.season:
        return evidence
    with workspace.store.reading() as connection:
        [whole] = load_editions(connection, evidence.competition, [evidence.season], evidence.today)
    return whole.as_of(as_of) if as_of else whole


def as_it_stands(workspace: Workspace, evidence: Evidence) -> Evidence:
    """The evidence with the matches in play as if they had ended now."""
    with workspace.store.reading() as connection:
        in_play = live_scores(connection, workspace.now())
    history = evidence.history.copy()
    for match_id, (home, away) in in_play.items():
        row = history["match_id"] == match_id
        history.loc[row, ["finished", "home_goals", "away_goals"]] = True, home, away
    return replace(evidence, history=history)
