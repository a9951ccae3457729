import datetime as dt

import pytest

from footy.competitions import Catalogue
from footy.sources.hints import Hints
from footy.sources.recognise import read_document

CATALOGUE = Catalogue()


@pytest.fixture(scope="session")
def read_saved(shared):
    """Reads bytes, or a path under the real data, as `footy import` would."""

    def read(document, competition=None, now=dt.datetime(2027, 1, 1, tzinfo=dt.UTC), **hints):
        data = document if isinstance(document, bytes) else (shared / document).read_bytes()
        return read_document(data, Hints(CATALOGUE, now, competition and CATALOGUE.get(competition), **hints))

    return read
