"""The cache of compiled code: never stale, and never needed."""

import importlib
import os
import subprocess
import sys

import pytest
from numba.core import config

FILES = {
    "__init__": "",
    "rules": "WIN = 3\n",
    "unused": "",
    "points": "from toy.rules import WIN\n",
    "table": (
        "from footy.core.compiling import compiled\n"
        "from toy import points\n"
        "@compiled\n"
        "def total(wins):\n"
        "    return points.WIN * wins\n"
    ),
}


@pytest.fixture
def toy(tmp_path, monkeypatch):
    """A package whose compiled function takes a constant from two imports away."""
    (tmp_path / "toy").mkdir()
    for name, source in FILES.items():
        (tmp_path / "toy" / f"{name}.py").write_text(source)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.setattr(config, "CACHE_DIR", "")
    return tmp_path / "toy"


def run_afresh():
    """The points for ten wins, and whether the code came from the cache."""
    for name in [name for name in sys.modules if name.partition(".")[0] == "toy"]:
        del sys.modules[name]
    total = importlib.import_module("toy.table").total
    return total(10), bool(total.stats.cache_hits)


def test_code_is_compiled_again_only_when_something_that_it_imports_changes(toy):
    assert run_afresh() == (30, False)
    (toy / "unused.py").write_text("WIN = 1\n")
    assert run_afresh() == (30, True)
    (toy / "rules.py").write_text("WIN = 2\n")
    assert run_afresh() == (20, False)


@pytest.mark.parametrize(("home", "is_cached"), [("home", True), ("toy/__pycache__/home", False)])
def test_without_a_cache_folder_the_home_serves_or_nothing_does(toy, monkeypatch, home, is_cached):
    (toy / "__pycache__").write_text("a file, so that no folder can be made here")
    monkeypatch.setenv("HOME", str(toy / "__pycache__"))
    monkeypatch.delenv("XDG_CACHE_HOME", raising=False)
    monkeypatch.setenv("FOOTY_HOME", str(toy.parent / home))
    assert [run_afresh(), run_afresh()] == [(30, False), (30, is_cached)]


def test_the_model_and_the_simulator_load_with_nowhere_to_cache(tmp_path):
    (tmp_path / "file").touch()
    nowhere = {
        "NUMBA_CACHE_LOCATOR_CLASSES": "UserProvidedCacheLocator",
        "NUMBA_CACHE_DIR": "",
        "FOOTY_HOME": str(tmp_path / "file/home"),
    }
    code = (
        "from footy.models.league.odds_ratings.tracking import _track\n"
        "from footy.simulation.kernel.compiled import _build\n"
        "print(_track.stats.cache_path, _build().stats.cache_path)"
    )
    done = subprocess.run(
        [sys.executable, "-c", code], env=os.environ | nowhere, capture_output=True, text=True
    )
    assert done.stdout == "None None\n", done.stderr


def test_no_type_is_registered_once_threads_may_be_calling(tmp_path):
    code = (
        "from numba.core.typing.typeof import typeof_impl\n"
        "from footy.core.compiling import compiled\n"
        "def double(x): return 2 * x\n"
        "known = len(typeof_impl.registry)\n"
        "assert compiled(double)(2) == 4\n"
        "assert len(typeof_impl.registry) == known\n"
    )
    (script := tmp_path / "first_call.py").write_text(code)
    subprocess.run([sys.executable, script], check=True)
