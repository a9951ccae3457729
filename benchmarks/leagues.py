"""Scores the league models on seasons that they were not tuned on, with all their data and with less.

python -m benchmarks.leagues ../shared/data
"""

import argparse
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.support.august_and_may import beside_the_title_odds, both_ends, chances
from benchmarks.support.tables import show
from benchmarks.support.world_data import all_leagues
from benchmarks.yardsticks import fivethirtyeight
from footy.core.evidence import ODDS_COLUMNS, RESULT_COLUMNS, Evidence
from footy.reports.backtest import backtest_report
from footy.reports.shared.selection import select_evidence
from footy.scoring.backtest import BacktestJob, Scores
from footy.store.workspace import Workspace

SEVEN = ["SC0", "SC1", "E0", "D1", "SP1", "I1", "F1"]
OTHERS = ["SC2", "E1", "E2", "D2", "SP2", "I2", "F2"]
NEVER_FITTED = ["SWZ", "NOR", "MEX"]
ALSO_NEVER_FITTED = ["B1", "N1", "P1", "T1", "G1", "AUT", "DNK", "POL", "ROU", "SWE", "BRA", "JPN"]
UNSEEN = "2023-24", "2025-26"
THREE_SEASONS = "2023-24", "2024-25", "2025-26"
DEFAULT = "odds-ratings"
MODELS = [DEFAULT, "bradley-terry", "shrinkage"]

_CASES = [
    ("Sheffield United", "E0", "2023-24", "2023-08-11", "relegation"),
    ("Sheffield United", "E0", "2023-24", "2023-08-15", "relegation"),
    ("Leicester", "E0", "2024-25", "2024-08-16", "relegation"),
    ("Ipswich", "E1", "2025-26", "2025-08-08", "champion"),
    ("Leicester", "E1", "2025-26", "2025-08-12", "champion"),
]

_GAP = ["n", "log_loss", "market_log_loss", "gap", "gap_low", "gap_high"]
_SHOTS = [name for name in RESULT_COLUMNS if "shots" in name or "xg" in name]
_OVERALL = "competition == 'all' and season == 'all'"

Shown = Callable[[BacktestJob], pd.DataFrame]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder that holds football-data/, leagues/ and outrights/")
    data = parser.parse_args().data
    with all_leagues(data) as workspace:
        report(data, workspace)


def report(data: Path, workspace: Workspace) -> None:
    results = backtest_report(workspace, SEVEN, *UNSEEN)
    summary = results.summary
    scores = ["forecaster", "log_loss", "brier", "rps", "calibration_error", *_GAP[3:]]
    show("Seven leagues", summary.query(_OVERALL)[scores])
    parts = summary[(summary["competition"] == "all") != (summary["season"] == "all")]
    show("By league and season", parts[parts["forecaster"] == DEFAULT][["competition", "season", *_GAP]])
    totals = backtest_report(workspace, SEVEN, *UNSEEN, market="over-under").summary
    show("Over/under 2.5", totals.query(_OVERALL)[["forecaster", *_GAP]])
    show("Flat stakes", results.bets.query(_OVERALL).drop(columns=["competition", "season", "verdict"]))
    show("With less to go on", pd.concat(with_less(workspace)))
    for first in ("2013-14", UNSEEN[0]):
        seasons = backtest_report(workspace, SEVEN, first, UNSEEN[1], MODELS, seasons=True).seasons
        assert seasons is not None
        show(f"Season forecasts from {first}", seasons.query(_OVERALL).iloc[:, 2:])
    show("Beside FiveThirtyEight", fivethirtyeight.compare(data, workspace))

    def edition(code: str, season: str) -> Evidence:
        return select_evidence(workspace, code, season, None, with_history=True)

    ends = [
        {"leagues": " ".join(codes)}
        | both_ends([edition(code, season) for code in codes for season in THREE_SEASONS])
        for codes in ([*SEVEN, "E1"], [code for code in OTHERS if code != "E1"])
    ]
    show("August and May", pd.DataFrame(ends))
    cases = [
        {"team": team, "day": day, "of": zone, "chance": chances(edition(code, season), day).loc[team, zone]}
        for team, code, season, day, zone in _CASES
    ]
    show("Newcomers", pd.DataFrame(cases))
    show("The title on 21 October 2024", pd.DataFrame(beside_the_title_odds(edition("E0", "2024-25"), data)))


def with_less(workspace: Workspace) -> Iterator[pd.DataFrame]:
    trials: dict[str, tuple[list[str], Shown]] = {
        "each of the seven alone": (SEVEN, _own_division),
        "seven other leagues, each alone": (OTHERS, _own_division),
        "three leagues with closing odds only": (NEVER_FITTED, _own_division),
        "twelve more leagues": (ALSO_NEVER_FITTED, _own_division),
        "no odds": (SEVEN, partial(_without, ODDS_COLUMNS)),
        "no odds, shots or xG": (SEVEN, partial(_without, ODDS_COLUMNS + _SHOTS)),
    }
    for name, (leagues, shown) in trials.items():
        report = backtest_report(workspace, leagues, *UNSEEN, [DEFAULT], spread=partial(_showing, shown))
        yield report.summary.query(_OVERALL).head(1)[_GAP].assign(trial=name)


def _showing(
    shown: Shown, run: Callable[[BacktestJob], Scores], jobs: Iterable[BacktestJob]
) -> Iterator[Scores]:
    """The model sees only what is shown, and is scored against the real market."""
    return (run(replace(job, history=shown(job))) for job in jobs)


def _own_division(job: BacktestJob) -> pd.DataFrame:
    return job.history[job.history["competition"] == job.editions[0].competition.slug]


def _without(columns: list[str], job: BacktestJob) -> pd.DataFrame:
    return job.history.assign(**dict.fromkeys(columns, np.nan))


if __name__ == "__main__":
    main()
