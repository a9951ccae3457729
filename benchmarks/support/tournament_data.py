"""Loads the tournaments of a data folder. Odds in formats that footy does not read are converted here."""

import datetime as dt
import json
from collections import Counter, defaultdict
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from footy.core.records import Batch, Listing
from footy.cycle.importing import import_files
from footy.reports.shared.selection import select_evidence
from footy.sources.books import PriceRow, price_frame
from footy.sources.files.cells.prices import read_prices
from footy.store.ingest.merge import merge
from footy.store.workspace import Workspace
from footy.teams import known_name

EDITIONS = {
    "wc2018": ("world-cup", "2018"),
    "euro2020": ("euro", "2020"),
    "wc2022": ("world-cup", "2022"),
    "ucl2024-25": ("champions-league", "2024-25"),
    "ucl2025-26": ("champions-league", "2025-26"),
    "wc2026": ("world-cup", "2026"),
}
_IMPORTABLE = {
    "groups.json": None,
    "results.json": None,
    "results.txt": None,
    "pre_group_odds.csv": "match",
    "pre_winner_odds.csv": "winner",
    "pre_reach_final_odds.csv": "reach-final",
    "pre_outright_betfair_williamhill.json": None,
}
_ESPN_EDITIONS = {
    "wc2022": ("fifa.world", 2022),
    "ucl2024-25": ("uefa.champions", 2024),
    "ucl2025-26": ("uefa.champions", 2025),
}


class Quote(NamedTuple):
    home: str
    away: str
    day: dt.date | None
    prices: list[float]  # home, draw (NaN to qualify), away


def import_edition(workspace: Workspace, tournaments: Path, name: str) -> None:
    """Results, and the pre-tournament odds that `footy import` reads as they are."""
    for file, market in _IMPORTABLE.items():
        if (path := tournaments / name / file).exists():
            import_files(workspace, [path], *EDITIONS[name], market=market)  # type: ignore[arg-type]
    workspace.store.publish()


def add_converted_odds(workspace: Workspace, tournaments: Path, name: str) -> None:
    """Every closing price of an imported edition, and the 2026 World Cup's pre-tournament match odds."""
    matches = select_evidence(workspace, *EDITIONS[name], None, with_history=False).matches
    closing: list[Quote] = []
    if name in _ESPN_EDITIONS:
        table = pd.read_csv(tournaments / "multi/espn_odds_wc2022_ucl_leagues.csv")
        league, year = _ESPN_EDITIONS[name]
        closing = espn_quotes(table[(table["league"] == league) & (table["season"] == year)], matches)
    if name == "euro2020":
        closing = _euro_quotes(tournaments)
    if name == "wc2022":
        closing += _to_qualify_quotes(tournaments, matches)
    if name == "wc2026":
        closing = _closing_2026(tournaments / name, matches)
        _merge(workspace, name, *_before_2026(tournaments / name))
    _merge(workspace, name, closing, None)


def _to_qualify_quotes(tournaments: Path, matches: pd.DataFrame) -> list[Quote]:
    """The prices taken just before 15 ties of the 2022 World Cup."""
    sheet = pd.read_excel(tournaments / "wc2022/knockout_to_qualify_odds.xlsx", "Tabelle1")
    last_met = {frozenset((row.home, row.away)): row.date.date() for row in matches.itertuples()}
    return [
        Quote(
            home,
            away,
            last_met[frozenset(known_name("international", name) for name in (home, away))],
            [one, np.nan, two],
        )
        for home, away, one, two in sheet.iloc[:, [1, 2, 6, 7]].to_numpy()
    ]


def _euro_quotes(tournaments: Path) -> list[Quote]:
    table = pd.read_csv(tournaments / "multi/consensus_probabilities_2019_2021.csv", parse_dates=["date"])
    return [
        Quote(
            row.home, row.away, row.date.date(), [1 / row.p_home_mkt, 1 / row.p_draw_mkt, 1 / row.p_away_mkt]
        )
        for row in table[table["competition"] == "Euro"].itertuples()
    ]


def _closing_2026(folder: Path, matches: pd.DataFrame) -> list[Quote]:
    """The main file priced the last two matches two days early."""
    late = pd.read_csv(folder / "near_closing_odds_draftkings_decimal.csv", parse_dates=["date"]).tail(2)
    return espn_quotes(pd.read_csv(folder / "closing_odds_draftkings.csv").head(-2), matches) + [
        Quote(row.home_team, row.away_team, row.date.date(), [row.odds_1, row.odds_x, row.odds_2])
        for row in late.itertuples()
    ]


def _before_2026(folder: Path) -> tuple[list[Quote], dt.datetime]:
    saved = json.loads((folder / "pre_group_odds_draftkings.json").read_bytes())
    quotes = [
        Quote(
            match["home"]["name"],
            match["away"]["name"],
            None,
            read_prices([match["odds"]["moneyline"][side] for side in ("home", "draw", "away")]),
        )
        for match in saved["matches"]
        if match["odds"]
    ]
    return quotes, dt.datetime.fromisoformat(saved["generatedAt"])


def espn_quotes(table: pd.DataFrame, matches: pd.DataFrame) -> list[Quote]:
    """These files give ids for teams. An id belongs to the team that most often plays when it does."""
    table = table.assign(day=pd.to_datetime(table["date"]))
    pairs = table.merge(matches, how="cross", suffixes=("_code", ""))
    pairs = pairs[(pairs["day"] - pairs["kickoff"]).abs() < pd.Timedelta(hours=12)]
    votes: defaultdict[int, Counter[str]] = defaultdict(Counter)
    for row in pairs.itertuples():
        weight = 1 + ((row.home_score, row.away_score) == (row.home_goals, row.away_goals))
        votes[row.home_id][row.home] += weight
        votes[row.away_id][row.away] += weight
    team = {number: names.most_common(1)[0][0] for number, names in votes.items()}
    same = pairs[
        (pairs["home_id"].map(team) == pairs["home"]) & (pairs["away_id"].map(team) == pairs["away"])
    ]
    if len(same) != len(table):
        raise ValueError(f"Only {len(same)} of {len(table)} priced matches were found among the results.")
    return [
        Quote(row.home, row.away, row.date.date(), read_prices([f"{price:+.0f}" for price in prices]))
        for row, prices in zip(same.itertuples(), same[["home_ml", "draw_ml", "away_ml"]].values, strict=True)
    ]


def _merge(workspace: Workspace, name: str, quotes: list[Quote], taken_at: dt.datetime | None) -> None:
    """Prices with no time are closing prices."""
    listings = [Listing(*EDITIONS[name], quote.home, quote.away, quote.day) for quote in quotes]
    rows = []
    for listing, quote in enumerate(quotes):
        market = "to-qualify" if np.isnan(quote.prices[1]) else "1x2"
        rows.append(PriceRow(listing, "Bookmaker", market, quote.prices, taken_at, closing=not taken_at))
    batch = Batch("odds-tables", listings, price_frame(rows))
    with workspace.store.writing() as connection:
        merge(connection, [batch], workspace.catalogue, workspace.now())
    workspace.store.publish()
