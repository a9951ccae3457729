import gc
import os
import shutil
from pathlib import Path

import pytest
from filelock import FileLock
from hypothesis import settings

from footy.store.workspace import Workspace
from tests.support.archive import load_archive
from tests.support.homes import use_home

pytest_plugins = [
    "tests.support.commands",
    "tests.support.owner",
    "tests.support.analyst",  # after the owner, which it imports
    "tests.support.season",
    "tests.support.tournaments",
]

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

gc.set_threshold(200_000)  # as the command line does

SHARED = Path(__file__).parents[2] / "shared" / "data"


@pytest.fixture(scope="session")
def shared():
    """Real data, which may not be redistributed and so lives beside the checkout."""
    if not SHARED.is_dir():
        pytest.skip("the real data in ../shared/data is absent")
    return SHARED


@pytest.fixture(scope="session", autouse=True)
def _no_real_home(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("FOOTY_")]:
            patch.delenv(name)
        patch.setenv("FOOTY_HOME", str(tmp_path_factory.mktemp("home")))
        yield


@pytest.fixture
def workspace(tmp_path, monkeypatch):
    """An empty home, which the command line uses too, with every source off."""
    use_home(monkeypatch, tmp_path / "home")
    return Workspace()


@pytest.fixture(scope="session")
def made_once(tmp_path_factory, worker_id):
    """Gives the folder that `fill` has filled, for all the workers of a run."""
    root = tmp_path_factory.getbasetemp()
    root = root if worker_id == "master" else root.parent

    def folder(name, fill):
        with FileLock(root / f"{name}.lock"):
            if not (whole := root / f"{name}.whole").exists():
                shutil.rmtree(root / name, ignore_errors=True)
                (root / name).mkdir()
                fill(root / name)
                whole.touch()
        return root / name

    return folder


@pytest.fixture(scope="session")
def archive(shared, made_once):
    """Every season file and tournament, published. Tests only read it."""
    return Workspace(made_once("archive", lambda folder: load_archive(Workspace(folder), shared)))
