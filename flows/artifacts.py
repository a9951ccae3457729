"""The tables that runs leave on Prefect's pages. Each key keeps its history there."""

import re
from collections.abc import Sequence

import pandas as pd
from prefect.artifacts import create_markdown_artifact

from footy.models import model_names
from footy.reports.shared.snapshot import Snapshot
from footy.store.record.work import Work
from footy.store.workspace import Workspace

_BACKTEST_COLUMNS = [
    "competition",
    "season",
    "market",
    "forecaster",
    "n",
    "log_loss",
    "gap",
    "gap_low",
    "gap_high",
]
_GAP = "The gap is log loss behind the market, with its 95% interval. Lower is better."


def leave_forecasts(workspace: Workspace, forecasts: Sequence[Work]) -> None:
    """The chances and the moves of each edition whose default model has a new forecast."""
    from footy.reports import digest  # loads the simulator, which most polls do not need

    snapshot = Snapshot(workspace)
    for made in forecasts:
        if made.problem or made.work != model_names(workspace.catalogue.get(made.competition))[0]:
            continue
        if not (chances := digest.current_chances(snapshot, made.competition, made.season)):
            continue
        name, basis = chances.season.evidence.name, chances.report.notes()[0]
        _leave(f"chances-{made.competition}", f"Chances: {name}", digest.chances_table(chances), [basis])
        if len(moves := digest.moves_table(chances)):
            _leave(f"moves-{made.competition}", f"Biggest moves: {name}", moves)


def leave_scoreboard(workspace: Workspace) -> None:
    from footy.reports import digest

    kinds = "A live forecast was recorded before kick-off. A replay was made later, from earlier days only."
    if len(board := digest.scoreboard(Snapshot(workspace))):
        _leave("scoreboard", "The models against the market", board, [_GAP, kinds])


def leave_backtest(summary: pd.DataFrame, notes: Sequence[str]) -> None:
    _leave("backtest", "Backtest", summary[_BACKTEST_COLUMNS], [_GAP, *notes])


def _leave(key: str, title: str, table: pd.DataFrame, notes: Sequence[str] = ()) -> None:
    rows = [table.columns, *table.itertuples(index=False)]
    lines = [f"| {' | '.join(map(as_text, row))} |" for row in rows]
    lines.insert(1, "|---" * table.shape[1] + "|")
    markdown = "\n\n".join(["\n".join(lines), *map(as_text, notes)])
    create_markdown_artifact(markdown, re.sub("[^a-z0-9]", "-", key.lower()), as_text(title))


def as_text(value: object) -> str:
    """Markdown that shows a number, or outside text as it is."""
    if pd.isna(value):
        return ""
    if isinstance(value, float):
        return f"{value:.4f}"
    return re.sub(r"[\\`*_\[\]<>|&~#!@]|:(?=/)|(?<=www)\.", r"\\\g<0>", " ".join(str(value).split()))
