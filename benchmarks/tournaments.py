"""Replays the 2026 World Cup day by day, and scores both tournament models wherever they can run.

python -m benchmarks.tournaments ../shared/data
"""

import argparse
import datetime as dt
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.support.tables import show
from benchmarks.support.tournament_data import EDITIONS, add_converted_odds, import_edition
from footy.core.stages import TABLE_STAGES
from footy.models import load_model
from footy.probability.margins import remove_margin
from footy.reports.backtest import backtest_report
from footy.reports.forecast import forecast_report
from footy.reports.pairings import pairings_report
from footy.reports.shared.selection import select_evidence
from footy.scoring.gap import paired_gap, verdict
from footy.scoring.matches import score_forecasts
from footy.store.workspace import Workspace

DEFAULT, PUBLISHED = "odds-consistent", "two-regressions"
_RUNS = 200_000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder that holds tournaments/")
    folder = parser.parse_args().data / "tournaments"
    with tempfile.TemporaryDirectory() as home:
        workspace = Workspace(Path(home))
        for name in EDITIONS:
            import_edition(workspace, folder, name)
            add_converted_odds(workspace, folder, name)
        replay(workspace, *EDITIONS["wc2026"])
        scored = backtest_report(
            workspace, [slug for slug, _ in EDITIONS.values()], "2018", None, [DEFAULT, PUBLISHED]
        )
        show("Each model against the closing market", pd.DataFrame(against_the_market(scored.per_match)))
        show(f"{DEFAULT} against {PUBLISHED}", pd.DataFrame(between_the_models(scored.per_match)))
        show("World Cup 2022, from pre-tournament data alone", pd.DataFrame(agreement_in_2022(workspace)))


def replay(workspace: Workspace, slug: str, season: str) -> None:
    """Each morning's forecasts are made from evidence that has had the future removed."""
    whole = select_evidence(workspace, slug, season, None, with_history=True)
    model, days, rows = load_model(DEFAULT, whole.competition), [], []
    for date, matches in whole.matches.groupby("date"):
        day = date.date()
        scored = score_forecasts(
            model.forecast_matches(whole.as_of(day), day).query("market == '1x2'"), matches
        )
        title = (
            forecast_report(workspace, slug, season, day, runs=_RUNS).frame().set_index("team")["p_champion"]
        )
        days.append(scored)
        losses = scored[["log_loss", "market_log_loss"]].sum()
        rows.append(
            {"day": day, "n": len(scored), **losses, "favourite": title.idxmax(), "title": title.max()}
        )
    show(f"{whole.name}, day by day (summed log loss)", pd.DataFrame(rows))
    scored = pd.concat(days)
    print(verdict(paired_gap(scored["log_loss"], scored["market_log_loss"]), DEFAULT))
    print(
        verdict(paired_gap(scored["early_log_loss"], scored["market_log_loss"]), "the pre-tournament market")
    )


def against_the_market(scored: pd.DataFrame) -> Iterator[dict[str, Any]]:
    """Group and knockout matches are kept apart, so that the two models' rows cover the same matches."""
    scored = scored.assign(part=np.where(scored["stage"].isin(TABLE_STAGES), "table stage", "knockout"))
    for (slug, season), edition in scored.groupby(["competition", "season"], sort=False):
        whole = edition[(edition["market"] == "1x2") & (edition["model"] == DEFAULT)].assign(part="all")
        for (market, part, model), rows in pd.concat([whole, edition]).groupby(["market", "part", "model"]):
            names = {"edition": f"{slug} {season}", "market": market, "matches": part, "model": model}
            priced = rows.dropna(subset="market_log_loss") if rows["market_log_loss"].any() else rows
            yield names | _compared(priced["log_loss"], priced["market_log_loss"])


def between_the_models(scored: pd.DataFrame) -> Iterator[dict[str, Any]]:
    match = ["competition", "season", "market", "date", "home"]
    both = scored.pivot(index=match, columns="model", values="log_loss").dropna()
    for (slug, season, market), rows in both.groupby(match[:3]):
        yield {"edition": f"{slug} {season}", "market": market} | _compared(rows[DEFAULT], rows[PUBLISHED])


def agreement_in_2022(workspace: Workspace) -> Iterator[dict[str, Any]]:
    edition, eve = EDITIONS["wc2022"], dt.date(2022, 11, 20)
    whole = select_evidence(workspace, *edition, None, with_history=False)
    prices = whole.outrights.query("market == 'winner'").set_index("team")["price"]
    market_title = pd.Series(remove_margin(prices), prices.index)
    ties = whole.matches.dropna(subset="close_qualify_home")
    market = remove_margin(ties[["close_qualify_home", "close_qualify_away"]], "proportional")
    for model in (DEFAULT, PUBLISHED):
        title = forecast_report(workspace, *edition, eve, model).frame().set_index("team")["p_champion"]
        pairs = pairings_report(workspace, *edition, eve, model).set_index(["team", "opponent"])["p_through"]
        through = pd.concat([pairs, 1 - pairs.swaplevel()])[pd.MultiIndex.from_frame(ties[["home", "away"]])]
        yield {
            "model": model,
            "brazil": title["Brazil"],
            "market": market_title["Brazil"],
            "largest_title_miss": (title - market_title).abs().max(),
            "kl_from_tie_prices": (market * np.log(market / np.c_[through, 1 - through])).sum(axis=1).mean(),
        }


def _compared(losses: pd.Series, others: pd.Series) -> dict[str, float]:
    gap = paired_gap(losses, others)
    means = {"n": len(losses), "log_loss": losses.mean(), "other": others.mean()}
    return means | {"gap": gap.mean, "low": gap.low, "high": gap.high}


if __name__ == "__main__":
    main()
