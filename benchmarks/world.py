"""Scores the nations' and the clubs' ratings, blind, beside Elo and the closing market, and times them.

python -m benchmarks.world ../shared/data
"""

import argparse
import datetime as dt
import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.support import world_data
from benchmarks.support.tables import show
from benchmarks.support.tournament_data import EDITIONS, add_converted_odds, import_edition
from benchmarks.yardsticks.elo import elo_chances
from footy.competitions.worlds import worlds
from footy.core.evidence import ODDS_COLUMNS, Evidence
from footy.core.outlook import Floats
from footy.core.seasons import first_year
from footy.models import load_model
from footy.models.world.leagues import rate_country
from footy.models.world.ranking import rankings
from footy.models.world.ratings import CLOSING
from footy.probability.margins import remove_margin
from footy.reports.backtest import backtest_report
from footy.reports.shared.selection import select_evidence
from footy.store.workspace import Workspace

CHANCES = ["p_home", "p_draw", "p_away"]
PRICED = ["euro2020", "wc2022", "wc2026"]
CHAMPIONS_LEAGUES = ["ucl2024-25", "ucl2025-26"]
MATCH = ["date", "home", "away"]
FIRST_YEAR = 2023
_EVER = dt.date(1900, 1, 1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder that holds world/, football-data/ and tournaments/")
    data = parser.parse_args().data
    with world_data.all_leagues(data) as workspace:
        world_data.import_world(workspace, data)
        for name in EDITIONS:
            import_edition(workspace, data / "tournaments", name)
            add_converted_odds(workspace, data / "tournaments", name)
        report(data, workspace)


def report(data: Path, workspace: Workspace) -> None:
    editions = {
        name: select_evidence(workspace, *EDITIONS[name], None, with_history=True) for name in EDITIONS
    }
    named = {
        teams: with_elo(world_data.named_internationals(workspace, data, teams)) for teams in ("men", "women")
    }
    show(
        f"Internationals from {FIRST_YEAR}, without friendlies",
        pd.DataFrame(every_international(workspace, named)),
    )
    show("Nations' tournaments", pd.DataFrame(tournaments(editions, named["men"])))
    show("The Champions League", pd.DataFrame(champions_leagues(editions)))
    show("Rating everyone", pd.DataFrame(timings(workspace)))


def forecast(model: str, evidence: Evidence, matches: pd.DataFrame | None = None) -> pd.DataFrame:
    """The finished `matches`, by default the edition's, with the model's blind chances."""
    matches = evidence.matches if matches is None else matches
    forecasts = load_model(model, evidence.competition).forecast_matches(evidence, _EVER)
    return matches[matches["finished"]].merge(forecasts[forecasts["market"] == "1x2"], on="match_id")


def log_loss(matches: pd.DataFrame) -> float:
    outcome = 1 - np.sign(matches["home_goals"] - matches["away_goals"]).astype(int)
    return -np.log(matches[CHANCES].to_numpy()[np.arange(len(matches)), outcome]).mean()


def divergences(matches: pd.DataFrame) -> Floats:
    """Kullback-Leibler, from each closing price. NaN where there is none."""
    market = remove_margin(matches[CLOSING])
    return (market * np.log(market / matches[CHANCES].to_numpy())).sum(axis=1)


def scores(matches: pd.DataFrame) -> dict[str, float]:
    return {"n": len(matches), "log_loss": log_loss(matches), "kl": pd.Series(divergences(matches)).mean()}


def with_elo(matches: pd.DataFrame) -> pd.DataFrame:
    return matches.join(
        pd.DataFrame(elo_chances(matches, matches["date"].between("2002", "2018")), columns=CHANCES)
    )


def competitive(workspace: Workspace, teams: str, named: pd.DataFrame) -> pd.DataFrame:
    """The rows of `footy backtest --per-match` that are no friendlies."""
    slug = worlds()[teams].collect[0].competition
    scored = backtest_report(workspace, [slug], str(FIRST_YEAR), models=["bradley-terry"]).per_match
    return scored.merge(named.loc[named["tournament"] != "Friendly", MATCH], on=MATCH)


def every_international(workspace: Workspace, named: dict[str, pd.DataFrame]) -> Iterator[dict[str, Any]]:
    for teams, rows in named.items():
        ours = competitive(workspace, teams, rows)
        elo = rows.merge(ours[MATCH], on=MATCH)
        yield {"teams": teams, "n": len(ours), "bradley-terry": ours["log_loss"].mean(), "Elo": log_loss(elo)}


def tournaments(editions: dict[str, Evidence], named: pd.DataFrame) -> Iterator[dict[str, Any]]:
    elo = named[[*MATCH, *CHANCES]]
    turned = elo.rename(columns={"home": "away", "away": "home", "p_home": "p_away", "p_away": "p_home"})
    elo = pd.concat([elo, turned]).sort_values("date")

    def by_elo(evidence: Evidence) -> pd.DataFrame:
        matches = evidence.matches.astype({"date": elo["date"].dtype})
        return pd.merge_asof(matches, elo, on="date", by=["home", "away"], direction="nearest")

    for name, forecaster in {
        "Elo": by_elo,
        "bradley-terry": lambda evidence: forecast("bradley-terry", evidence),
        "odds-consistent": lambda evidence: forecast("odds-consistent", evidence),
        "odds-consistent, no ratings": lambda evidence: forecast(
            "odds-consistent", replace(evidence, world=None)
        ),
    }.items():
        each = {edition: forecaster(editions[edition]) for edition in ("wc2018", *PRICED)}
        each["the three priced"] = pd.concat(each[edition] for edition in PRICED)
        yield from ({"forecast": name, "edition": edition} | scores(rows) for edition, rows in each.items())


def without_prices(evidence: Evidence) -> Evidence:
    """The cups' own, in any season. The leagues keep theirs."""
    history, world = evidence.history.assign(**dict.fromkeys(ODDS_COLUMNS, np.nan)), evidence.world
    if world:
        world = replace(world, matches=world.matches.copy())
        world.matches.loc[world.matches["country"] == "", ODDS_COLUMNS] = np.nan
    return replace(evidence, history=history, prices=evidence.prices[:0], world=world)


def as_collected(evidence: Evidence) -> Evidence:
    """With only the leagues and seasons that following the cup in that season would collect."""
    matches, year = evidence.world.matches, first_year(evidence.season)
    seasons = matches["competition"].map(
        {need.competition: need.seasons for need in worlds()["clubs"].collect}
    )
    wanted = (matches["country"] == "") | (year - matches["season"].str[:4].astype(int) < seasons)
    return replace(evidence, world=replace(evidence.world, matches=matches[wanted]))


def champions_leagues(editions: dict[str, Evidence]) -> Iterator[dict[str, Any]]:
    for leagues, loaded in {
        "all": lambda evidence: evidence,
        "as collected": as_collected,
        "no ratings": lambda evidence: replace(evidence, world=None),
    }.items():
        for sees, model, shown in (
            ("earlier days' prices", "odds-consistent", lambda evidence: evidence),
            ("none of its prices", "odds-consistent", without_prices),
            ("results alone", "bradley-terry", lambda evidence: evidence),
        ):
            each = {
                name: forecast(model, shown(loaded(editions[name])), editions[name].matches)
                for name in CHAMPIONS_LEAGUES
            }
            both = scores(pd.concat(each.values()))
            yield (
                {"leagues": leagues, "sees": sees}
                | both
                | {name: scores(rows)["kl"] for name, rows in each.items()}
            )


def timings(workspace: Workspace) -> Iterator[dict[str, Any]]:
    months = pd.date_range("2012", "2026-08", freq="MS").date
    for name in worlds():
        world = world_data.stored_world(workspace, name)
        for what, days in {"one day": months[-1:], f"{len(months)} months": months}.items():
            rate_country.cache_clear()
            began = time.process_time()
            table = rankings(world, days)
            seconds = time.process_time() - began
            yield {
                "teams": name,
                "matches": len(world.matches),
                "for": what,
                "rows": len(table),
                "cpu_s": seconds,
            }


if __name__ == "__main__":
    main()
