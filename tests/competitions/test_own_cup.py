"""The examples of docs/competitions.md, run as written."""

import re
import shlex
from pathlib import Path

import pytest

from tests.support.homes import write_competition

PAGE = (Path(__file__).parents[2] / "docs" / "competitions.md").read_text("utf-8")


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", PAGE, flags=re.DOTALL)


def test_from_nothing_to_a_forecast(workspace, footy, tmp_path, monkeypatch):
    write_competition(workspace.home, "island-cup", blocks("toml")[0])
    monkeypatch.chdir(tmp_path)
    Path("matches.csv").write_text(blocks("csv")[0])
    imported, *reports = (shlex.split(line)[1:] for line in blocks("sh")[0].splitlines())
    assert footy(*imported).code == 0
    table, plain, supposed = (
        {row["team"]: row for row in footy(*report, "--format", "csv").rows} for report in reports
    )
    assert (table["Arran"]["group"], table["Arran"]["position"], table["Arran"]["points"]) == ("A", "1", "3")
    assert sum(float(row["p_semi_final"]) for row in plain.values()) == pytest.approx(4)
    assert max(plain, key=lambda team: float(plain[team]["p_champion"])) == "Arran"
    assert float(supposed["Coll"]["p_final"]) > float(plain["Coll"]["p_final"])


def test_a_deduction_in_four_lines(workspace, footy, shared):
    footy("import", shared / "football-data/mmz4281/2526/E0.csv")

    def points():
        return {row["team"]: int(row["points"]) for row in footy("table", "E0", "--format", "csv").rows}

    before = points()
    write_competition(workspace.home, "premier-league", blocks("toml")[1])
    assert points() == before | {"Leeds": before["Leeds"] - 3}
