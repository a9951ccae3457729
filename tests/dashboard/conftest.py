import pytest

from footy.store.workspace import Workspace
from tests.dashboard import homes
from tests.dashboard.reading import Reader, serving
from tests.support.browser import browser  # noqa: F401


@pytest.fixture(scope="session")
def demo(made_once):
    return Workspace(made_once("demo", homes.demo))


@pytest.fixture(scope="session")
def world_cup(shared, made_once):
    return Workspace(made_once("world-cup", lambda folder: homes.world_cup(folder, shared)))


@pytest.fixture(scope="session")
def odd(made_once):
    return Workspace(made_once("odd", homes.odd))


@pytest.fixture(scope="module")
def url(home):
    """Each module of browser tests names its `home`."""
    with serving(home) as address:
        yield address


@pytest.fixture
def reader(browser, url):  # noqa: F811
    """Every test that uses it also checks for console errors and outside requests."""
    reader = Reader(browser, url)
    yield reader
    reader.page.close()
    assert reader.faults == []
