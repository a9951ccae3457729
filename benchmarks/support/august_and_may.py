"""What odds-ratings does at the two ends of a season, and how near odds-consistent comes to outright odds."""

import datetime as dt
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.world import CHANCES, divergences
from footy.core.evidence import Evidence
from footy.models import load_model
from footy.models.league import odds_ratings
from footy.probability.margins import remove_margin
from footy.simulation.simulate import simulate
from footy.teams import known_name

_EARLY_ROUNDS, _RUNS = 6, 100_000
ODDS_TAKEN_AT = pd.Timestamp("2024-10-20", tz="UTC")  # the files give no time


def newcomer_drifts(edition: Evidence) -> list[float]:
    """How far the strength of each club that is new to the division moves in the first six rounds."""
    history, days = edition.history, edition.matches["date"].dt.date.tolist()
    earlier = history[
        (history["competition"] == edition.competition.slug) & (history["season"] < edition.season)
    ]
    is_new = ~np.isin(
        edition.teams, earlier.loc[earlier["season"] == earlier["season"].max(), "home"].tolist()
    )
    later = days[_EARLY_ROUNDS * len(edition.teams) // 2 - 1] + dt.timedelta(days=1)
    before, after = (odds_ratings.outlook(edition.as_of(day)).strength for day in (days[0], later))
    return (after - before)[is_new].tolist()


def divergence_by_part(edition: Evidence) -> pd.DataFrame:
    """Each match's divergence from its closing price, and how far through the season's matches it came."""
    forecasts = odds_ratings.forecast_matches(edition, edition.matches["date"].min().date())
    matches = edition.matches[edition.matches["finished"]].merge(
        forecasts[["match_id", *CHANCES]], on="match_id"
    )
    return pd.DataFrame(
        {"kl": divergences(matches), "through": (np.arange(len(matches)) + 0.5) / len(matches)}
    )


def both_ends(editions: list[Evidence]) -> dict[str, float]:
    drifts = np.concatenate([newcomer_drifts(edition) for edition in editions])
    matches = pd.concat(map(divergence_by_part, editions))
    return {
        "newcomers": len(drifts),
        "drift": np.sqrt(np.mean(drifts**2)),
        "kl_first_3%": matches.loc[matches["through"] < 0.03, "kl"].mean(),
        "kl_last_10%": matches.loc[matches["through"] > 0.9, "kl"].mean(),
        "kl": matches["kl"].mean(),
    }


def chances(evidence: Evidence, day: str, model: str = "odds-ratings") -> pd.DataFrame:
    """By team, of the title and each zone."""
    known = evidence.as_of(dt.date.fromisoformat(day))
    outlook = load_model(model, known.competition).outlook(known)
    return pd.DataFrame(simulate(known, outlook, runs=_RUNS).chances, known.teams)


def with_outrights(premier_league: Evidence, data: Path, *markets: str) -> Evidence:
    """Three bookmakers' odds of 2024-25."""
    tables = {market: pd.read_csv(data / f"outrights/epl_2024-10-20_{market}.csv") for market in markets}
    rows = pd.concat(
        table.melt("Team", var_name="bookmaker", value_name="price").assign(market=market)
        for market, table in tables.items()
    )
    teams = [known_name("england", name) for name in rows["Team"]]
    return replace(premier_league, outrights=rows.assign(team=teams, taken_at=ODDS_TAKEN_AT))


def beside_the_title_odds(premier_league: Evidence, data: Path) -> Iterator[dict[str, Any]]:
    odds = with_outrights(premier_league, data, "winner").outrights
    books = odds.pivot(index="bookmaker", columns="team", values="price")
    market = pd.Series(remove_margin(books).mean(axis=0), books.columns)
    for model, markets in (
        ("odds-ratings", ["winner"]),
        ("odds-consistent", ["winner"]),
        ("odds-consistent", ["winner", "relegation"]),
    ):
        title = chances(with_outrights(premier_league, data, *markets), "2024-10-21", model)["champion"]
        yield {"model": model, "odds": " and ".join(markets), "largest_miss": (title - market).abs().max()}
