"""The models and the market, ranked."""

from typing import Any

import pandas as pd
from dash import html

from dashboard.data.scores import MARKET, leaderboard
from dashboard.data.season import Season
from dashboard.parts import words
from dashboard.parts.blocks import Node, link, section
from dashboard.parts.chances import interval
from dashboard.parts.tables import Column, table
from footy.scoring.gap import FEWEST_FOR_A_VERDICT


def leaderboard_section(season: Season, scores: pd.DataFrame) -> html.Section:
    board = leaderboard(scores)
    shown = [
        Column("Forecaster", lambda row: _name(season, row.forecaster), "name"),
        Column("Matches", lambda row: f"{row.n:,}", "wide quiet"),
        Column("Log loss", lambda row: f"{row.log_loss:.4f}", "points"),
        Column("Gap", lambda row: words.signed(row.gap, 4) if pd.notna(row.gap) else ""),
        *_range_columns(board),
    ]
    return section(
        "Leaderboard",
        "Mean log loss on the matches that all have forecast; lower is better. "
        "A gap whose range takes in zero, drawn as a ring, is within noise.",
        table("Leaderboard", shown, board.itertuples()),
        csv=season.visit.offer("leaderboard", lambda: board),
    )


def _name(season: Season, forecaster: str) -> Node:
    if forecaster == MARKET:
        return forecaster
    return link(forecaster, season.address.choosing(model=forecaster).url, current=forecaster == season.model)


def _range_columns(board: pd.DataFrame) -> list[Column]:
    if board["gap_low"].isna().all() or board["n"].max() < FEWEST_FOR_A_VERDICT:
        return []
    scale = min(board["gap_low"].min(), 0), max(board["gap_high"].max(), 0)

    def written(row: Any) -> Node:
        if row.forecaster == MARKET:
            return None
        return f"{words.signed(row.gap_low, 4)} to {words.signed(row.gap_high, 4)}"

    def drawn(row: Any) -> Node:
        return None if row.forecaster == MARKET else interval(row.gap_low, row.gap, row.gap_high, scale, 0)

    return [Column("95% range", written, "quiet breaks"), Column("", drawn, "wide drawn long")]
