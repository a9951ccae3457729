"""A real Scottish season, part-way through."""

import shutil

import pytest

from footy.cycle.importing import import_files
from footy.cycle.refresh import refresh
from footy.store.workspace import Workspace
from tests.support.homes import use_home

APRIL = "2026-04-24"
DIVISIONS = ("SC0", "SC1")


def move_to(shared, monkeypatch, day):
    """Sets the clock to the evening of a snapshot, loads the snapshot, and returns the workspace."""
    monkeypatch.setenv("FOOTY_NOW", f"{day}T17:00Z")
    workspace, folder = Workspace(), shared / "football-data/snapshots" / day
    import_files(workspace, [folder / f"mmz4281/2526/{division}.csv" for division in DIVISIONS])
    for division in DIVISIONS:
        import_files(workspace, [folder / "fixtures.csv"], division)
    workspace.store.publish()
    return workspace


@pytest.fixture(scope="session")
def _april_homes(shared, made_once):
    return made_once("april", lambda folder: _fill_april(folder, shared))


def _fill_april(folder, shared):
    files = shared / "football-data/mmz4281"
    with pytest.MonkeyPatch.context() as patch:
        use_home(patch, folder / "imported")
        import_files(
            Workspace(), [files / year / f"{code}.csv" for year in ("2324", "2425") for code in DIVISIONS]
        )
        move_to(shared, patch, APRIL)
        use_home(patch, shutil.copytree(folder / "imported", folder / "cycled"))
        assert [work.problem for work in refresh(Workspace()).forecasts] == [None] * 6


def _copy_of(home, workspace, monkeypatch):
    shutil.copytree(home, workspace.home)
    monkeypatch.setenv("FOOTY_NOW", f"{APRIL}T17:00Z")
    return Workspace()


@pytest.fixture
def in_april(_april_homes, workspace, monkeypatch):
    """Scotland's top two divisions on 24 April 2026, just after the split, with two seasons before."""
    return _copy_of(_april_homes / "imported", workspace, monkeypatch)


@pytest.fixture
def cycled(_april_homes, workspace, monkeypatch):
    """The same after its first cycle."""
    return _copy_of(_april_homes / "cycled", workspace, monkeypatch)
