"""The files that a running service keeps under the home folder. None of them holds football data."""

from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout


class ServiceFolder:
    def __init__(self, home: Path) -> None:
        self.path = home / "service"
        self.logs = self.path / "logs"
        self.prefect = self.path / "prefect"
        self.password = self.path / "prefect-password"
        self.flow_states = self.path / "flows.json"
        self.started = self.path / "started"  # touched at each start
        self.progress = self.path / "progress.json"
        self.next_cycle = self.path / "next-cycle.json"

    def create(self) -> None:
        self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.logs.mkdir(exist_ok=True)
        self.prefect.mkdir(exist_ok=True)

    def lock(self) -> BaseFileLock:
        """Held for as long as `footy serve` runs. The system releases it even after `kill -9`."""
        return FileLock(self.path / "serve.lock")


def is_held(lock: BaseFileLock) -> bool:
    try:
        with lock.acquire(blocking=False):
            return False
    except Timeout:
        return True


def replace_text(path: Path, text: str) -> None:
    """A reader sees the old text or the new, never a part."""
    draft = path.with_suffix(".draft")
    draft.write_text(text, "utf-8")
    draft.replace(path)
