"""Whether the service is well, and what it holds."""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd
from duckdb import DuckDBPyConnection as Connection

from footy.competitions.audit import Finding, audit
from footy.cycle.collect.status import SourceStatus, source_statuses
from footy.cycle.own_models import removed
from footy.cycle.tables import current_audits
from footy.models import BUILT_IN
from footy.models.own.model import misnamed_files, saved_models
from footy.service.progress import Progress, current_progress
from footy.service.state import ServiceState, service_state
from footy.store.database.rows import EditionKey
from footy.store.queries.editions import choose_season, stored_editions
from footy.store.queries.evidence import load_editions
from footy.store.queries.held_back import HeldName, held_names
from footy.store.record.following import followed
from footy.store.record.forecasts import imported_models
from footy.store.record.results import stored_faults
from footy.store.record.work import work_done
from footy.store.workspace import Workspace

_FAILURES_THAT_COUNT = 3

Findings = list[tuple[EditionKey, Finding]]


@dataclass(frozen=True)
class Status:
    sources: list[SourceStatus]
    service: ServiceState
    held_back: list[HeldName]
    problems: list[str]  # a sentence for each thing that needs a person
    notes: list[str]  # and for each other thing that a followed competition lacks
    # The problems that a message should tell, each by a key that lasts as long as it does. The service tells
    # its own, and data that is merely stale is being fetched.
    alerts: dict[str, str]
    about: dict[str, EditionKey]  # of each problem that concerns only one

    def problems_of(self, edition: EditionKey | None) -> list[str]:
        """Its own and the whole service's. With no `edition`, all."""
        return [one for one in self.problems if not edition or self.about.get(one, edition) == edition]


def status_report(workspace: Workspace, findings: Findings | None = None) -> Status:
    """`findings` are those of `audit_findings`, for a caller that keeps them: they take most of the time."""
    findings = audit_findings(workspace) if findings is None else findings
    with workspace.store.reading() as connection:
        sources, held = source_statuses(workspace, connection), held_names(connection)
        done, imported = work_done(connection), imported_models(connection)
        empty = not stored_editions(connection)
    service = service_state(workspace.home)
    alerts, stale = {"empty": why_empty(sources)} if empty else {}, []
    for source in sources:
        if source.failures >= _FAILURES_THAT_COUNT or (source.stale and source.error):
            alerts[source.source] = f"{source.label} keeps failing: {source.error}"
        elif source.stale:
            stale.append(f"The data from {source.label} is stale. Run `footy refresh` or `footy serve`.")
    gone = removed(done, saved_models(workspace.settings, imported))
    about = {one.text: edition for edition, one in findings}
    for work in (work for work in done.values() if work.failed and work.key not in gone):
        failure = f"{work.competition} {work.season}, {work.work}: {work.problem}"
        alerts[" ".join(work.key)], about[failure] = failure, (work.competition, work.season)
    alerts |= {fault: fault for fault in misnamed_files(workspace.settings, imported)}
    for edition, one in findings:
        # The demo's clock jumps ahead of its results.
        if one.is_fault and (one.is_in_the_data or not workspace.settings.demo):
            key = " ".join([*edition, one.kind])
            alerts[f"{key} {sum(other.startswith(key) for other in alerts)}"] = one.text
    alerts |= {fault: fault for fault in workspace.catalogue.faults()}
    problems = [*alerts.values(), *stale, *service.problems.values()]
    notes = [one.text for _, one in findings if one.is_remark]
    return Status(sources, service, held, problems, notes, alerts, about)


def first_fetch(workspace: Workspace) -> Progress | None:
    """The running cycle, if it is fetching competitions that have never been forecast. `new` names them."""
    if not ((progress := current_progress(workspace.home)) and progress.new):
        return None
    with workspace.store.reading() as connection:
        ready = {slug for slug, _, work in work_done(connection) if work in BUILT_IN}
    waiting = tuple(slug for slug in progress.new if slug not in ready)
    return progress._replace(new=waiting) if waiting else None


def why_empty(sources: Sequence[SourceStatus]) -> str:
    if any(source.error or source.found_nothing for source in sources):
        cause = "no source has given any data, and each says why"
        return f"The store is empty: {cause}. `footy serve --demo` needs no source."
    return "The store is empty. Run `footy refresh`, or try `footy serve --demo`."


def audit_findings(workspace: Workspace) -> Findings:
    with workspace.store.reading() as connection:
        return _findings(workspace, connection)


def _findings(workspace: Workspace, connection: Connection) -> Findings:
    """The audit of each followed competition's current season, and what is wrong in the data of any other."""
    editions, following = stored_editions(connection), followed(connection)
    stored, audited = (
        {edition.competition for edition in editions},
        current_audits(workspace, connection, editions),
    )
    current: dict[EditionKey, Sequence[Finding]] = {}
    for competition in workspace.catalogue.all():
        if competition.slug in stored and competition.slug in following:
            today = workspace.today(competition)
            edition = competition.slug, choose_season(connection, competition, None, today)
            if edition in audited:
                current[edition] = audited[edition]
            else:
                [evidence] = load_editions(connection, competition, [edition[1]], today)
                current[edition] = audit(evidence).findings
    # Nobody is waiting for the results of the others.
    others = [
        (edition, one)
        for edition, one in stored_faults(connection)
        if edition not in current and one.is_in_the_data
    ]
    return [(edition, finding) for edition, findings in current.items() for finding in findings] + others


def imports_report(workspace: Workspace) -> pd.DataFrame:
    """The files that the user has imported and not undone."""
    with workspace.store.reading() as connection:
        return connection.execute("FROM imports").df()


def competitions_report(workspace: Workspace) -> pd.DataFrame:
    """Every competition that footy knows. Without a format, only its matches are forecast."""
    with workspace.store.reading() as connection:
        following, editions = followed(connection), stored_editions(connection)
    rows = []
    for competition in workspace.catalogue.all():
        stored = [edition.season for edition in editions if edition.competition == competition.slug]
        rows.append(
            {
                "competition": competition.slug,
                "name": competition.name,
                "code": competition.code,
                "kind": competition.kind,
                "has_format": competition.format is not None,
                "followed": competition.slug in following,
                "seasons": len(stored),
                "latest": stored[-1] if stored else None,
            }
        )
    return pd.DataFrame(rows)
