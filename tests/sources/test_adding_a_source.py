"""Follows "Adding a source" in docs/sources.md, in a copy of the package."""

import os
import re
import shutil
import subprocess
import sys
import textwrap
from pathlib import Path

from footy.store.record import following
from tests.support.homes import write_competition
from tests.support.service import rows
from tests.support.sources.server import FileServer

ROOT = Path(__file__).parents[2]
GUIDE = (ROOT / "docs/sources.md").read_text("utf-8").partition("## Adding a source")[2]
COLLECT_AND_IMPORT = """
from pathlib import Path
from footy.cycle.collect import collect, due_sources
from footy.cycle.importing import import_files
from footy.store.workspace import Workspace

workspace = Workspace()
print(due_sources(workspace), collect(workspace, "scorebox"))
import_files(workspace, [Path("saved.txt")], "SC0")
workspace.store.publish()
print(due_sources(workspace))
"""


def block(language):
    return textwrap.dedent(re.search(f"```{language}\n(.*?)```", GUIDE, re.DOTALL)[1])


def test_one_module_and_one_line_take_a_reply_to_the_matches_view(workspace, tmp_path):
    for folder in ("footy", "sql"):
        shutil.copytree(ROOT / folder, tmp_path / folder, ignore=shutil.ignore_patterns("*.nb[ci]"))
    (tmp_path / "footy/sources/scorebox.py").write_text(block("python"))
    registry = tmp_path / "footy/sources/registry.py"
    registry.write_text(registry.read_text().replace("_NAMES = (\n", '_NAMES = (\n    "scorebox",\n'))
    write_competition(workspace.home, "scottish-premiership", block("toml"))

    with workspace.store.writing() as connection:
        following.follow(connection, "scottish-premiership", "2025-26")
    (tmp_path / "saved.txt").write_text("SCOREBOX\n2025-08-09|Hearts|Dundee|0|0\n")
    with FileServer(routes={"/scotland-1/2025-26.txt": b"SCOREBOX\n2025-08-02|Celtic|Hearts|2|1\n"}) as site:
        variables = {"FOOTY_SOURCES__SCOREBOX__BASE_URL": site.url, "FOOTY_NOW": "2025-08-10T12:00Z"}
        said = subprocess.check_output(
            [sys.executable, "-c", COLLECT_AND_IMPORT], cwd=tmp_path, env=os.environ | variables, text=True
        )
    assert said == "['scorebox'] Collected(source='scorebox', requests=1, changed=True, error=None)\n[]\n"
    assert rows(workspace.home, "SELECT home, away, home_goals, away_goals FROM matches ORDER BY date") == [
        ("Celtic", "Hearts", 2, 1),
        ("Hearts", "Dundee", 0, 0),
    ]
