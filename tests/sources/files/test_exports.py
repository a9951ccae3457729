"""What footy writes as CSV, it can read back."""

import subprocess
import sys

import pytest

VIEWS = ("matches", "odds", "outright_odds")


def footy(home, monkeypatch, *arguments):
    monkeypatch.setenv("FOOTY_HOME", str(home))
    command = [sys.executable, "-m", "footy", *map(str, arguments)]
    return subprocess.run(command, check=True, capture_output=True).stdout


@pytest.fixture
def exports(monkeypatch):
    def exports(home):
        query = "SELECT * EXCLUDE (source) FROM {} ORDER BY ALL"
        return [footy(home, monkeypatch, "sql", query.format(view), "--format", "csv") for view in VIEWS]

    return exports


def test_exported_views_import_to_the_same_views(shared, tmp_path, monkeypatch, exports):
    first, second, cup = tmp_path / "first", tmp_path / "second", shared / "tournaments/wc2022"
    footy(first, monkeypatch, "import", shared / "football-data/mmz4281/2526/SC0.csv", cup / "results.json")
    footy(first, monkeypatch, "import", *cup.glob("*.csv"), "--competition", "world-cup", "--season", "2022")
    written = exports(first)
    paths = [tmp_path / f"{view}.csv" for view in VIEWS]
    for path, content in zip(paths, written, strict=True):
        path.write_bytes(content)
    footy(second, monkeypatch, "import", *paths)
    assert [content.count(b"\n") > 60 for content in written] == [True] * 3
    assert exports(second) == written
