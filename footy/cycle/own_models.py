"""What the forecast step does for the models in a home's `models` folder, beyond what it does for its own.

Beside a model's work on an edition it keeps a second record, of the replays: which version of the file made
them, and the first day that this version has yet to replay.
"""

import datetime as dt
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from duckdb import DuckDBPyConnection as Connection

from footy.competitions.audit import audit
from footy.errors import ModelFailed, ModelTimedOut
from footy.models.own.model import OwnModel
from footy.store.database.rows import EditionKey, WorkKey
from footy.store.record import work

if TYPE_CHECKING:
    from footy.cycle.fitting import Done, ForecastJob

_REPLAYS = "replays of "


def with_version(inputs: str, model: object) -> str:
    """A forecast's inputs, and the version of the model if it is a user's."""
    return work.digest(inputs, model.version) if isinstance(model, OwnModel) else inputs


def replays(edition: EditionKey, model: OwnModel, done: work.WorkDone) -> work.Work:
    """Its `covered_until` is the first day to replay, though an older version may have, or None."""
    afresh = work.Work(*edition, _REPLAYS + model.name, work.digest(model.version), dt.date.min)
    return done[afresh.key] if work.is_done(afresh, done) else afresh


def after(replayed: work.Work, made: "Done") -> work.Work:
    """A run that came to nothing leaves the replays where they were, until there is reason for another."""
    if made.live is None:
        return replayed._replace(problem=made.problem)
    return replayed._replace(covered_until=made.put_off_from, problem=None)


def run_own(jobs: Iterable["ForecastJob"]) -> Iterator["Done"]:
    """One model's jobs, here, since a cluster lacks its file. Once it has hung, the rest fail at once."""
    from footy.cycle.fitting import Done, run
    from footy.models.own.walk import walk

    hung = None
    for job in jobs:
        model, evidence = job.model, job.evidence
        assert isinstance(model, OwnModel)
        if hung or audit(evidence).why_no_forecasts:
            yield hung or run(job)
            continue
        matches = evidence.matches[evidence.matches["match_id"].isin(job.match_ids)]
        try:
            answers = walk(model, [(evidence, matches)], [evidence], patience=model.seconds)
        except ModelTimedOut as error:
            yield (hung := Done(problem=str(error), failed=True, hung=True))
        except ModelFailed as error:
            yield Done(problem=str(error), failed=True)
        else:
            yield replace(run(replace(job, model=answers)), put_off_from=answers.put_off_from)


def removed(done: work.WorkDone, saved: Collection[str]) -> list[WorkKey]:
    """The keys of the work of models whose files have gone."""
    ran = (
        (slug, season, name.removeprefix(_REPLAYS))
        for slug, season, name in done
        if name.startswith(_REPLAYS)
    )
    return [key for key in ran if key[2] not in saved]


def forget(connection: Connection, keys: list[WorkKey]) -> None:
    """Their forecasts stay on record, but none stands as the latest, and their faults are over."""
    from footy.store.record.projections import withdraw_latest

    withdraw_latest(connection, keys)
    work.forget(connection, [*keys, *((slug, season, _REPLAYS + name) for slug, season, name in keys)])
