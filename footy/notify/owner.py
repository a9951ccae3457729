"""What the owner is told after a cycle: problems that began or ended, and each round if they want that."""

import hashlib
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TYPE_CHECKING

from filelock import FileLock
from pydantic import BaseModel, SecretStr, ValidationError

from footy.notify.messages import Message, Problems, Undelivered, changes, send, service_at
from footy.reports.shared.snapshot import Snapshot
from footy.service.folder import replace_text
from footy.store.workspace import Workspace

if TYPE_CHECKING:
    from footy.reports.season.view import SeasonView


class _Told(BaseModel):
    """What one address has heard."""

    problems: dict[str, str] = {}
    results: dict[str, list[int]] = {}  # the ids of each competition's matches


def tell_owner(workspace: Workspace) -> list[str]:
    """Returns a sentence for each address that could not be told. The next call tries it again."""
    settings, snapshot, folder = workspace.settings, Snapshot(workspace), workspace.home / "notify"
    problems, seasons = snapshot.status.alerts, _seasons(snapshot) if settings.notify_digest else []

    def tell(number: int, address: SecretStr) -> str | None:
        path = folder / f"{hashlib.sha256(address.get_secret_value().encode()).hexdigest()[:16]}.json"
        try:
            folder.mkdir(exist_ok=True)
            with FileLock(path.with_suffix(".lock")):
                if not path.exists():  # a slip in a new address should show before the first trouble
                    service_at(address)
                    replace_text(path, _Told().model_dump_json())
                _catch_up(path, problems, seasons, lambda message: send(address, message))
        except Undelivered as error:
            return f"Address {number} of the notify setting {error}."
        except OSError as error:
            return f"Address {number} of the notify setting was sent nothing: {error.strerror}."
        return None

    with ThreadPoolExecutor() as pool:  # so that a dead address delays no other
        return list(filter(None, pool.map(tell, range(1, len(settings.notify) + 1), settings.notify)))


def _seasons(snapshot: Snapshot) -> "list[SeasonView]":
    from footy.reports.season.view import select_season  # loads the simulator

    return [select_season(snapshot, one.slug) for one in snapshot.followed if one.kind != "collection"]


def _catch_up(
    path: Path, problems: Problems, seasons: "list[SeasonView]", deliver: Callable[[Message], None]
) -> None:
    try:
        told = _Told.model_validate_json(path.read_bytes())
    except ValidationError:
        told = _Told()
    for message, after in _news(told, problems, seasons):
        if message:
            replace_text(path, told.model_dump_json())  # what cannot be noted would be sent in every cycle
            deliver(message)
        told = told.model_copy(update=after)
        replace_text(path, told.model_dump_json())


def _news(
    told: _Told, problems: Problems, seasons: "list[SeasonView]"
) -> Iterator[tuple[Message | None, dict[str, object]]]:
    """Each message, with the change that it makes to what has been told."""
    for message, known in changes(told.problems, problems):
        yield message, {"problems": known}
    results = told.results
    for season in seasons:
        from footy.reports.digest import finished_round, round_digest

        slug, matches = season.competition.slug, season.evidence.matches
        if slug not in results:  # digests begin with the next round
            digest = None
        elif (new := finished_round(season, results[slug])) is not None:
            digest = Message(f"{season.evidence.name} after the round", round_digest(season, new))
        else:
            continue
        results = results | {slug: matches.loc[matches["finished"], "match_id"].tolist()}
        yield digest, {"results": results}
