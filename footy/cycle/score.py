"""The score step: log-score recorded forecasts, and the market, on every match that has a result.

It follows every change to the results, so it also brings the ratings of clubs and nations up to date.
"""

import datetime as dt
from collections.abc import Iterator
from typing import NamedTuple

import pandas as pd
from duckdb import DuckDBPyConnection as Connection

from footy.competitions.worlds import worlds
from footy.cycle.ratings import stale_worlds, update_ratings
from footy.scoring.matches import score_matches
from footy.store.database.rows import IN_SCOPE, set_scope
from footy.store.queries.editions import stored_editions
from footy.store.queries.evidence import load_editions
from footy.store.queries.history import read_history
from footy.store.record import work
from footy.store.record.forecasts import forecast_revisions, standing_forecasts_in_scope
from footy.store.record.results import last_days_scored, replace_scores
from footy.store.workspace import Workspace


class _Outdated(NamedTuple):
    job: work.Work
    until: dt.date | None  # the last day to score, where the store has later results


def score(workspace: Workspace) -> int:
    """Rescores each edition with a new or corrected result, price or forecast. Returns how many."""
    with workspace.store.writing(visible=False) as connection:
        rescored = list(_outdated(workspace, connection))
        if rescored:
            _rescore(workspace, connection, rescored)
        stale = stale_worlds(connection, workspace.now().date(), worlds().values())
    update_ratings(workspace, stale)
    return len(rescored)


def _outdated(workspace: Workspace, connection: Connection) -> Iterator[_Outdated]:
    known = {competition.slug: competition for competition in workspace.catalogue.all()}
    done, revisions = work.work_done(connection), forecast_revisions(connection)
    scored_until = last_days_scored(connection)
    for stored in stored_editions(connection):
        edition = stored.competition, stored.season
        if edition not in revisions or stored.competition not in known:
            continue
        # A replayed clock hides later results, but takes back no score of a live forecast.
        until = max(workspace.today(known[stored.competition]), scored_until.get(edition, dt.date.min))
        last_result = stored.last_result or dt.date.min
        inputs = work.digest(stored.contents, revisions[edition], min(until, last_result))
        if not work.is_done(job := work.Work(*edition, "scores", inputs), done):
            yield _Outdated(job, until if until < last_result else None)


def _rescore(workspace: Workspace, connection: Connection, outdated: list[_Outdated]) -> None:
    """All the editions are read and written together, since each query costs more than its rows."""
    editions = [(job.competition, job.season) for job, _ in outdated]
    set_scope(connection, editions)
    matches, forecasts = read_history(connection, IN_SCOPE), standing_forecasts_in_scope(connection)
    scores = []
    for job, until in outdated:
        if until:  # its later results are to be hidden
            [evidence] = load_editions(
                connection, workspace.catalogue.get(job.competition), [job.season], until
            )
            scores.append(score_matches(forecasts, evidence.matches))
            matches = matches[(matches["competition"] != job.competition) | (matches["season"] != job.season)]
    scores.append(score_matches(forecasts, matches))
    replace_scores(connection, editions, pd.concat(scores))
    work.record(connection, [job for job, _ in outdated])
