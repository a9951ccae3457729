"""How each source is doing and what to do about it, for the status page and the commands."""

import datetime as dt
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from duckdb import DuckDBPyConnection as Connection

from footy.core.records import SetAside
from footy.core.words import first_few
from footy.cycle.collect.context import plan_contexts
from footy.cycle.collect.inbox import faulty_reply
from footy.sources.planning import DAY, HOUR, FetchRecord, PlanContext, PlannedRequest, SourceRecord, earliest
from footy.sources.registry import SOURCES
from footy.sources.source import Source
from footy.store.record import ledger
from footy.store.workspace import Workspace

_STALE_AFTER = DAY
_LONGEST_RETRY = 6 * HOUR  # a longer wait is the source's calendar


@dataclass(frozen=True)
class SourceStatus:
    source: str
    label: str
    enabled: bool
    why_off: str | None
    in_use: bool  # whether a followed competition needs it
    last_attempt: dt.datetime | None
    last_success: dt.datetime | None
    error: str | None  # stands until what failed has been fetched
    failures: int  # in a row
    stale: bool  # something is a day overdue, or has failed for a day, or nothing has ever come
    next_due: dt.datetime | None
    found_nothing: bool  # it has had none of the files that it was asked for
    advice: str | None  # with an error: what else waits, when footy asks again and why, and what to do
    note: str | None  # this season's files that it lacks, and what is in doubt on its pages

    @property
    def state(self) -> str:
        if not self.enabled:
            return "off"
        if not self.in_use:
            return "not needed"
        if self.error:
            return "failing"
        if self.stale:
            return "stale"
        if self.found_nothing:
            return "nothing found"
        return "ok" if self.last_success else "waiting"

    @property
    def remark(self) -> str | None:
        """All that a person should know of it, in sentences."""
        error = self.error and (self.error if self.error.endswith((".", "?")) else f"{self.error}.")
        return " ".join(filter(None, (error, self.advice, self.note))) or self.why_off


def source_statuses(
    workspace: Workspace, connection: Connection, competitions: Sequence[str] | None = None
) -> list[SourceStatus]:
    """For the followed competitions, or the named ones."""
    contexts, statuses = plan_contexts(workspace, connection, competitions), []
    for name, source in SOURCES.items():
        editable = [feed.name for feed in source.feeds if feed.editable]
        doubts = ledger.fetched_set_aside(connection, editable) if editable else []
        statuses.append(_status(workspace, source, contexts[name], doubts))
    return statuses


def _status(
    workspace: Workspace, source: Source, context: PlanContext, doubts: list[SetAside]
) -> SourceStatus:
    record, off = context.source_record, context.settings.why_off()
    requests = list(source.plan(context))
    live = [] if off else [request for request in requests if request.due]
    failing = [last for request in live if (last := context.fetch_record(request.key)).error]
    next_due = earliest(*(request.due for request in live))
    # The demo's clock jumps a week at a time, which makes a request late the moment that it is due.
    late_since = None if workspace.settings.demo else next_due
    behind_since = earliest(late_since, *(last.failing_since for last in failing))
    overdue = behind_since is not None and context.now - behind_since > _STALE_AFTER
    absent = [request for request in live if context.fetch_record(request.key).outcome == "absent"]
    found_nothing = bool(absent) and not any(context.fetch_record(one.key).fetched_at for one in requests)
    return SourceStatus(
        source.name,
        source.label,
        enabled=not off,
        why_off=off,
        in_use=bool(requests),
        last_attempt=record.last_attempt,
        last_success=record.last_success,
        error=_cause(record, failing) if failing else None,
        failures=max(record.failures, *(last.failures for last in failing)) if failing else 0,
        stale=overdue or bool(failing and not record.last_success),
        next_due=context.next_due(live),
        found_nothing=found_nothing,
        advice=" ".join(_advice(workspace, source, context, live)) if failing else None,
        note=None if off else " ".join(_notes(context, absent, doubts, found_nothing)) or None,
    )


def _cause(record: SourceRecord, failing: list[FetchRecord]) -> str:
    """The last run's, unless that paused nothing and a server error stands, which explains more."""
    busy = [last for last in failing if last.outcome == "busy"]
    if record.error and (record.paused_until or not busy):
        return record.error
    first, more = (busy or failing)[0], f" (and {len(failing) - 1} more)" if len(failing) > 1 else ""
    return f"{first.key}: {first.error}{more}"


def _advice(
    workspace: Workspace, source: Source, context: PlanContext, plan: list[PlannedRequest]
) -> Iterator[str]:
    record, now = context.source_record, context.now
    failed = [request for request in plan if context.fetch_record(request.key).error]
    is_paused = bool(record.paused_until and now < record.paused_until)
    waiting = [one for one in plan if one in failed or (is_paused and one.due and one.due <= now)]
    if names := first_few(request.competition.name for request in waiting if request.competition):
        yield f"This holds up data for {names}."
    due = max(earliest(*(request.due for request in waiting)) or now, context.free_from or now)
    again = f"footy asks again from {due:%a} {due.day} {due:%b %H:%M} UTC"
    if is_paused and record.pause_was_asked:
        yield f"{again}, since the source told it to wait."
    elif due <= now:
        yield "footy asks again in its next cycle. `footy refresh` runs one now."
    elif any(one in failed for one in replace(context, requests_a_minute=None).due(plan, manual=True)):
        why = source.limit if due - now > _LONGEST_RETRY else "to give the fault time to pass"
        yield f"{again}, {why}. Once the fault has passed, `footy refresh` asks at once."
    else:
        yield f"{again}, {source.limit}. Until then, `footy import` takes a copy that you save yourself."
    if not workspace.settings.contact and any(
        "HTTP 403" in (context.fetch_record(request.key).error or "") for request in failed
    ):
        yield "It may answer once you set `contact` in footy.toml."
    reached = any(context.fetch_record(request.key).outcome in ("busy", "failed") for request in failed)
    if reached and (path := faulty_reply(workspace.home, source.name)).exists():
        yield f"Its last faulty reply is in {path}."


def _notes(
    context: PlanContext, absent: list[PlannedRequest], doubts: list[SetAside], found_nothing: bool
) -> Iterator[str]:
    names = {
        (season.competition.slug, season.label): season.competition.name for season in context.open_seasons()
    }
    current = (
        one
        for one in absent
        if found_nothing or (one.competition and one.competition.slug, one.season) in names
    )
    if keys := first_few(request.key for request in current):
        yield f"Not published there: {keys}."
    for doubt in doubts:
        if name := names.get((doubt.competition or "", doubt.season or "")):
            yield f"{name}, {doubt.item}: {doubt.reason}."
