"""The forecast step: refit and resimulate each followed competition, where its inputs have changed."""

import datetime as dt
from collections import deque
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import partial
from importlib import import_module
from itertools import chain, islice, tee
from typing import TYPE_CHECKING, Any, NamedTuple

import pandas as pd
from duckdb import DuckDBPyConnection as Connection

from footy.competitions import Competition
from footy.competitions.worlds import world_of
from footy.core import seasons
from footy.cycle import own_models
from footy.cycle.ratings import world_inputs
from footy.cycle.score import score
from footy.cycle.tables import edition_inputs, update_tables
from footy.models import BUILT_IN, FROM_RESULTS, load_model, model_names
from footy.models.own.model import OwnModel, saved_models
from footy.store.database.rows import EditionKey, loaded_time, set_scope, stored_time
from footy.store.queries.editions import StoredEdition, choose_season, stored_editions
from footy.store.queries.evidence import load_evidence
from footy.store.queries.world import last_day_needed
from footy.store.record import forecasts, work
from footy.store.record.following import followed
from footy.store.workspace import Workspace

if TYPE_CHECKING:
    from footy.cycle.fitting import Done, ForecastJob

# Matches are forecast this far past the next one, and the window is moved on once half of it has gone by.
HORIZON = dt.timedelta(days=14)
# A model that fails is tried again in each of the next cycles, and then only now and then.
_QUICK_TRIES = 3
_WAIT_AFTER_FAILURES = dt.timedelta(hours=1)


class _Plan(NamedTuple):
    stale: work.Work
    job: "ForecastJob"
    replays: work.Work | None = None  # of a user's model


class _Outcome(NamedTuple):
    stale: work.Work
    replays: work.Work | None
    made: "Done"


_RunAll = Callable[[Iterable["ForecastJob"]], Iterable["Done"]]
# Gets one model's outcome on one edition, by calling its second argument. Each further call tries again.
Fit = Callable[[work.Work, Callable[[], "Done"]], "Done"]


def forecast(
    workspace: Workspace,
    competitions: Sequence[str] | None = None,
    spread: Callable[..., Iterable[Any]] = map,
    fit: Fit = lambda stale, attempt: attempt(),
) -> list[work.Work]:
    """Returns the work that was redone. `spread` maps a function over jobs, here or on a cluster.

    A competition's first forecasts are scored and published before the next competition's are made. So is
    everything else before users' models run, so that they hold up nothing.
    """
    with workspace.store.writing(visible=False) as connection:
        saved = saved_models(workspace.settings, forecasts.imported_models(connection))
        update_tables(workspace, connection)
        editions, done = stored_editions(connection), work.work_done(connection)
        if gone := own_models.removed(done, saved):
            own_models.forget(connection, gone)
        due = [
            stale
            for competition in _chosen(workspace, connection, competitions, editions)
            for season in _seasons(workspace, connection, competition, editions, done)
            if (stale := _due_now(workspace, connection, competition, season, editions, done, saved))
        ]
        if not due:
            return []
        from footy.cycle.fitting import run  # which loads the simulator, as an idle cycle need not

        _load_code(workspace, due)
        # The first jobs can run while the evidence of the rest is being read.
        first_tries, built_in, own = _start(
            _plans(workspace, connection, due, editions, done, saved), partial(spread, run)
        )

    known = {slug for slug, _, name in done if name in BUILT_IN}
    redone, unsaved = [], []
    for outcome in _fitted(built_in, first_tries, partial(spread, run), fit):
        unsaved.append(outcome)
        slug = outcome.stale.competition
        if slug not in known and built_in and built_in[0].stale.competition != slug:
            redone += _save(workspace, unsaved)
            unsaved = []
            _serve(workspace)
    redone += _save(workspace, unsaved)
    if own:
        _serve(workspace)
    for name in saved:
        plans = deque(plan for plan in own if plan.stale.work == name)
        first_tries = own_models.run_own([plan.job for plan in plans])
        redone += _save(workspace, list(_fitted(plans, first_tries, own_models.run_own, fit)))
    return redone


def next_forecasts(workspace: Workspace, connection: Connection) -> list[dt.datetime]:
    """When each forecast that is out of date or has failed is due."""
    saved = saved_models(workspace.settings, forecasts.imported_models(connection))
    editions, done = stored_editions(connection), work.work_done(connection)
    return [
        due
        for competition in _chosen(workspace, connection, None, editions)
        for season in _seasons(workspace, connection, competition, editions, done)
        for due, _ in _outstanding(workspace, connection, competition, season, editions, done, saved)
    ]


def _load_code(workspace: Workspace, due: list[list[work.Work]]) -> None:
    """Before the jobs run in threads, which can deadlock if they import Numba or SciPy together."""
    import_module("footy.simulation.kernel.compiled")
    for todo in chain.from_iterable(due):
        if todo.work in BUILT_IN:
            load_model(todo.work, workspace.catalogue.get(todo.competition))


def _start(plans: Iterable[_Plan], run_all: _RunAll) -> tuple[Iterable["Done"], deque[_Plan], list[_Plan]]:
    """The first tries of the built-in models, their plans, and those of users' models."""
    to_run, built_in, own = tee(plans, 3)
    first_tries = run_all(plan.job for plan in to_run if not plan.replays)
    return first_tries, deque(p for p in built_in if not p.replays), [p for p in own if p.replays]


def _fitted(
    plans: deque[_Plan], first_tries: Iterable["Done"], run_all: _RunAll, fit: Fit
) -> Iterator[_Outcome]:
    """Takes each plan off the queue, which frees its evidence and all that was worked out from that."""
    waiting = iter(first_tries)

    def tries(job: "ForecastJob") -> Callable[[], "Done"]:
        queued = islice(waiting, 1)
        return lambda: next(queued, None) or next(iter(run_all([job])))

    while plans:
        stale, job, replays = plans.popleft()
        yield _Outcome(stale, replays, fit(stale, tries(job)))


def _serve(workspace: Workspace) -> None:
    score(workspace)
    workspace.store.publish()


def _save(workspace: Workspace, outcomes: list[_Outcome]) -> list[work.Work]:
    from footy.store.record.projections import Projections, add_projections, withdraw_latest

    if not outcomes:
        return []
    redone, matches, projections, withdrawn = [], [], [], []
    with workspace.store.writing() as connection:
        now = workspace.now()  # a forecast is made when it is written, however long it took
        backdated = forecasts.backdated_editions(connection, now)
        for stale, replays, made in outcomes:
            edition = stale.competition, stale.season
            if len(made.matches):
                matches.append(made.matches.assign(model=stale.work, backdated=edition in backdated))
            if made.live:
                projections.append(Projections(edition, made.replays, made.live, edition in backdated))
            elif not made.failed:
                withdrawn.append(stale.key)
            if replays:
                work.record(connection, [own_models.after(replays, made)])
            failures = stale.failures + (_QUICK_TRIES if made.hung else 1) if made.failed else 0
            redone.append(
                stale._replace(
                    problem=made.problem, failed=made.failed, failures=failures, done_at=stored_time(now)
                )
            )
        if matches:
            forecasts.add_match_forecasts(connection, pd.concat(matches), now)
        add_projections(connection, projections, now)
        withdraw_latest(connection, withdrawn)
        work.record(connection, redone)
    return redone


def _chosen(
    workspace: Workspace, connection: Connection, names: Sequence[str] | None, editions: list[StoredEdition]
) -> list[Competition]:
    slugs = [workspace.catalogue.get(name).slug for name in names] if names else followed(connection)
    stored = {edition.competition for edition in editions}
    return [c for c in workspace.catalogue.all() if c.slug in slugs and c.slug in stored]


def model_inputs(
    workspace: Workspace,
    competition: Competition,
    season: str,
    editions: list[StoredEdition],
    model: str,
    runs: int,
) -> str:
    """Changes whenever that model's forecast of the edition could. Of other editions it sees only results."""
    [own] = [e for e in editions if (e.competition, e.season) == (competition.slug, season)]
    year, is_built_in_league = seasons.first_year(season), competition.kind == "league" and model in BUILT_IN
    pool = [
        (e.played, e.rules)
        for e in editions
        if e.pool == competition.pool and e.kind != "collection" and e != own
        # The built-in models of a league take other divisions from earlier years only.
        if seasons.first_year(e.season) <= year - (is_built_in_league and e.competition != competition.slug)
    ]
    prices = None if competition.kind == "league" and model in FROM_RESULTS else own.contents
    rules, until = world_of(competition), last_day_needed(competition, season, workspace.today(competition))
    world = rules and world_inputs(rules, editions, until)
    return work.digest(edition_inputs(workspace, competition, own), prices, pool, world, runs, own.withheld)


def _seasons(
    workspace: Workspace,
    connection: Connection,
    competition: Competition,
    editions: list[StoredEdition],
    done: work.WorkDone,
) -> list[str]:
    """The current season, and those since the first that was forecast, whose last results may come late."""
    current = choose_season(connection, competition, None, workspace.today(competition))
    models = model_names(competition)
    first = min(
        (season for slug, season, name in done if slug == competition.slug and name in models),
        default=current,
    )
    own = (edition.season for edition in editions if edition.competition == competition.slug)
    return [season for season in own if min(first, current) <= season <= current]


def _outstanding(
    workspace: Workspace,
    connection: Connection,
    competition: Competition,
    season: str,
    editions: list[StoredEdition],
    done: work.WorkDone,
    saved: dict[str, OwnModel],
) -> Iterator[tuple[dt.datetime, work.Work]]:
    """The work of each model that is out of date or has failed, after the time from which it is due."""
    now, edition = workspace.now(), (competition.slug, season)
    days = forecasts.next_match_days(connection, edition, workspace.today(competition))
    until = days[0] + HORIZON if days else None
    needed_until = max((day for day in days if day <= days[0] + HORIZON / 2), default=dt.date.min)
    for model in (*_models(competition, edition, editions, done), *saved):
        inputs = model_inputs(workspace, competition, season, editions, model, workspace.settings.runs)
        last, version = done.get((*edition, model)), own_models.with_version(inputs, saved.get(model))
        replayed = own_models.replays(edition, saved[model], done) if model in saved else None
        is_behind = replayed and replayed.covered_until and not replayed.problem
        if due := now if is_behind else _due(last, version, needed_until, now):
            yield due, work.Work(*edition, model, version, until, failures=last.failures if last else 0)


def _due_now(
    workspace: Workspace,
    connection: Connection,
    competition: Competition,
    season: str,
    editions: list[StoredEdition],
    done: work.WorkDone,
    saved: dict[str, OwnModel],
) -> list[work.Work]:
    outstanding = _outstanding(workspace, connection, competition, season, editions, done, saved)
    return [todo for due, todo in outstanding if due <= workspace.now()]


def _plans(
    workspace: Workspace,
    connection: Connection,
    due: list[list[work.Work]],
    editions: list[StoredEdition],
    done: work.WorkDone,
    saved: dict[str, OwnModel],
) -> Iterator[_Plan]:
    """The work that is `due` comes edition by edition."""
    from footy.cycle.fitting import ForecastJob, coming_matches, replay_days

    set_scope(connection, ((stale[0].competition, stale[0].season) for stale in due))
    standing = forecasts.matches_forecast_in_scope(connection)
    shared: dict[Hashable, Any] = {}
    for stale in due:
        competition, season = workspace.catalogue.get(stale[0].competition), stale[0].season
        today, edition = workspace.today(competition), (competition.slug, season)
        evidence = load_evidence(connection, competition, season, today, shared).in_play
        coming = coming_matches(evidence)
        soon = coming.loc[coming["date"].dt.date <= (stale[0].covered_until or today), "match_id"].tolist()
        played = evidence.matches[evidence.matches["finished"] & evidence.matches["date"].notna()]
        default = _models(competition, edition, editions, done)[0]
        for todo in stale:
            model = todo.work
            own = own_models.replays(edition, saved[model], done) if model in saved else None
            missed = ~played["match_id"].isin(standing[*edition, model])
            if own and own.covered_until:
                missed |= played["date"].dt.date >= own.covered_until
            replays = []
            if model == default:  # only it replays past rounds
                last_played = forecasts.last_played(
                    connection, edition, model, evidence.edition.days[0], today
                )
                replays = replay_days(evidence, last_played)
            match_ids = soon + played.loc[missed, "match_id"].tolist()
            job = ForecastJob(evidence, saved.get(model, model), workspace.settings.runs, match_ids, replays)
            yield _Plan(todo, job, own)


def _models(
    competition: Competition, edition: EditionKey, editions: list[StoredEdition], done: work.WorkDone
) -> list[str]:
    """A model whose odds have been taken back runs once more, which withdraws its forecast."""
    [own] = [e for e in editions if (e.competition, e.season) == edition]
    usable = model_names(competition, has_outrights=own.has_outrights)
    return [
        model
        for model in model_names(competition, has_outrights=True)
        if model in usable or ((last := done.get((*edition, model))) and not last.problem)
    ]


def _due(last: work.Work | None, inputs: str, needed_until: dt.date, now: dt.datetime) -> dt.datetime | None:
    """`needed_until` is the last day whose matches must have a forecast by now."""
    if last is None or last.inputs != inputs or (last.covered_until or dt.date.min) < needed_until:
        return now
    if not last.failed:
        return None
    if last.failures < _QUICK_TRIES or last.done_at is None:
        return now
    again = loaded_time(last.done_at) + _WAIT_AFTER_FAILURES
    return again if again < now + 2 * _WAIT_AFTER_FAILURES else now  # or it failed by a clock that ran ahead
