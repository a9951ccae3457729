"""The forecast step: refit and resimulate each followed competition, where its inputs have changed."""

import datetime as dt
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any

from duckdb import DuckDBPyConnection as Connection

from footy.competitions import Competition
from footy.cycle.tables import edition_inputs, update_tables
from footy.models import model_names
from footy.store import forecasts, work
from footy.store.editions import StoredEdition, choose_season, stored_editions
from footy.store.evidence import load_evidence
from footy.store.following import followed
from footy.workspace import Workspace

if TYPE_CHECKING:
    from footy.cycle.projecting import Job

# Matches are forecast this far past the next one, and the window is moved on once half of it has gone by.
_HORIZON = dt.timedelta(days=14)


def forecast(
    workspace: Workspace,
    competitions: Sequence[str] | None = None,
    spread: Callable[..., Iterable[Any]] = map,
) -> list[work.Work]:
    """Returns the work that was redone. `spread` maps a function over jobs, here or on a cluster."""
    with workspace.store.writing(visible=False) as connection:
        update_tables(workspace, connection)
        editions = stored_editions(connection)
        plans = [
            plan
            for competition in _chosen(workspace, connection, competitions, editions)
            for plan in _plan(workspace, connection, competition, editions)
        ]
    if not plans:
        return []
    # These load the compiled simulator, which a cycle with nothing to do can skip.
    from footy.cycle.projecting import run
    from footy.store.projections import add_projections

    outcomes = list(spread(run, [job for _, job in plans]))
    redone = [
        stale._replace(problem=done.problem, failed=done.failed)
        for (stale, _), done in zip(plans, outcomes, strict=True)
    ]
    with workspace.store.writing() as connection:
        now = workspace.now()  # a forecast is made when it is written, however long it took
        for stale, done in zip(redone, outcomes, strict=True):
            forecasts.add_match_forecasts(connection, stale.work, done.matches, now)
            if done.live:
                add_projections(connection, (stale.competition, stale.season), done.replays, done.live, now)
        work.record(connection, redone)
    return redone


def _chosen(
    workspace: Workspace, connection: Connection, names: Sequence[str] | None, editions: list[StoredEdition]
) -> list[Competition]:
    slugs = [workspace.catalogue.get(name).slug for name in names] if names else followed(connection)
    stored = {edition.competition for edition in editions}
    return [c for c in workspace.catalogue.all() if c.slug in slugs and c.slug in stored]


def model_inputs(
    workspace: Workspace, competition: Competition, season: str, editions: list[StoredEdition]
) -> str:
    """Changes whenever a model's forecast of the edition could."""
    [own] = [e for e in editions if (e.competition, e.season) == (competition.slug, season)]
    pool = [e.contents for e in editions if e.pool == competition.pool and e.season[:4] <= season[:4]]
    return work.digest(edition_inputs(workspace, competition, own), pool, workspace.settings.runs)


def _plan(
    workspace: Workspace, connection: Connection, competition: Competition, editions: list[StoredEdition]
) -> Iterator[tuple[work.Work, "Job"]]:
    today = workspace.today(competition)
    season = choose_season(connection, competition, None, today)
    edition = competition.slug, season
    inputs = model_inputs(workspace, competition, season, editions)
    days = forecasts.next_match_days(connection, edition, today)
    until = days[0] + _HORIZON if days else None
    due = max((day for day in days if day <= days[0] + _HORIZON / 2), default=dt.date.min)

    done, models = work.work_done(connection), model_names(competition)
    last = {model: done.get((*edition, model)) for model in models}
    stale = [
        m for m, w in last.items() if not w or w.inputs != inputs or (w.covered_until or dt.date.min) < due
    ]
    if not stale:
        return
    from footy.cycle.projecting import Job, coming_matches, replay_days

    evidence = load_evidence(connection, competition, season, today)
    matches, coming = evidence.matches, coming_matches(evidence)
    soon = coming.loc[coming["date"].dt.date <= (until or today), "match_id"].tolist()
    standing = forecasts.standing_forecasts(connection, edition)
    for model in stale:
        forecast_already = matches["match_id"].isin(standing.loc[standing["model"] == model, "match_id"])
        missed = matches.loc[
            matches["finished"] & matches["date"].notna() & ~forecast_already, "match_id"
        ].tolist()
        days = (
            replay_days(evidence, forecasts.last_played(connection, edition, model))
            if model == models[0]
            else []
        )
        job = Job(evidence, model, workspace.settings.runs, soon + missed, days)
        yield work.Work(*edition, model, inputs, until), job
