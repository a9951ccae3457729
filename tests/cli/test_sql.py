import io
import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
MANUAL = (ROOT / "docs/sql.md").read_text("utf-8")
EXAMPLES = sorted((ROOT / "sql/examples").glob("*.sql"))


def test_the_manual_describes_exactly_the_stores_views(workspace):
    documented = {
        (view, about, *column)
        for view, about, table in re.findall(r"### `(\w+)`\n\n(.+)\n\n((?:\|.*\n)+)", MANUAL)
        for column in re.findall(r"\| `(\w+)` \| (.+) \|", table)
    }
    with workspace.store.reading() as connection:
        stored = connection.execute(
            """
            SELECT view_name, v.comment, column_name, c.comment
            FROM duckdb_views() AS v JOIN duckdb_columns() AS c ON c.table_oid = v.view_oid
            WHERE v.database_name = 'footy' AND v.schema_name = 'main'
            """
        ).fetchall()
    assert len(stored) > 100
    assert documented == set(stored)


def test_each_of_the_ten_examples_gives_an_answer(cycled, shared, footy):
    footy("import", shared / "football-data/mmz4281/2324/E0.csv")
    answers = {path.stem[:2]: footy("sql", path, "--format", "csv").rows for path in EXAMPLES}
    assert len(answers) == 10
    assert all(answers.values())
    assert answers["10"][0]["most"] == "91"  # Manchester City's points in 2023-24


def test_the_manuals_python_and_sql_run(cycled, footy, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    notebook, api = re.findall(r"```python\n(.*?)```", MANUAL, re.DOTALL)
    printed = subprocess.check_output([sys.executable, "-c", notebook + api], text=True)
    assert "p_champion" in printed
    [own_tables] = re.findall(r"```sql\n(.*?)```", MANUAL, re.DOTALL)
    rows = footy("sql", own_tables, "--format", "csv").rows
    assert {"city": "Glasgow", "season": "2024-25", "points": "92"} in rows


def test_a_query_can_be_piped_in_and_gives_strict_json(workspace, footy, monkeypatch):
    monkeypatch.setattr(
        sys, "stdin", io.StringIO("SELECT 'nan'::DOUBLE AS x, 1.5 AS y, DATE '2026-04-24' AS day")
    )
    assert json.loads(footy("sql", "--format", "json").out) == [{"x": None, "y": 1.5, "day": "2026-04-24"}]


def test_the_prompt_answers_and_outlives_a_mistake(workspace, footy, monkeypatch):
    typed = io.StringIO("SELEC 1;\nSELECT 6 *\n7 AS answer;\n")
    typed.isatty = lambda: True
    monkeypatch.setattr(sys, "stdin", typed)
    ran = footy("sql")
    assert "syntax error" in ran.err
    assert "42" in ran.out


@pytest.mark.parametrize(
    ("query", "cause"),
    [("DELETE FROM internal.matches", "read-only"), ("FROM matchez", "SHOW TABLES"), ("no.sql", "no.sql")],
)
def test_a_bad_query_names_its_cause(in_april, footy, query, cause):
    ran = footy("sql", query)
    assert (ran.code, ran.out) == (1, "")
    assert cause in ran.err


def test_outside_text_drives_neither_a_spreadsheet_nor_the_terminal(workspace, footy):
    assert footy("sql", "SELECT '=1+1' AS team, -1 AS n", "--format", "csv").out == "team,n\n'=1+1,-1\n"
    assert "\x1b" not in footy("sql", "SELECT chr(27) || '[2J'").out
