"""Fit how odds-ratings looks ahead to a season's end, on seasons before 2023-24 only.

    python benchmarks/tune_horizon.py

It reads the store in FOOTY_HOME and minimises the ranked probability score of simulated final points,
forecast before the season, after five rounds and at halfway.
"""

import datetime as dt

import numpy as np
from scipy.optimize import minimize

from footy.models.divisions import day_number, read_current_campaign
from footy.models.odds_ratings.model import REACH, look_ahead, rate_campaign
from footy.models.odds_ratings.settings import TUNED, Horizon
from footy.simulation.simulate import simulate
from footy.simulation.table import standings
from footy.store.evidence import load_evidence
from footy.workspace import Workspace

LEAGUES = ["SC0", "SC1", "E0", "D1", "SP1", "I1", "F1"]
SEASONS = [f"{year}-{year % 100 + 1}" for year in range(2013, 2023) if year != 2019]  # 2019-20 stopped early
RUNS = 2000


def points_won(evidence):
    table = standings(evidence).set_index("team").loc[list(evidence.teams)]
    return (table["points"] - table["adjustment"]).to_numpy(), table["points"].to_numpy()


def cases():
    """(moment, evidence known then, its ratings, final points with the deductions known then)."""
    workspace = Workspace()
    for code in LEAGUES:
        for season in SEASONS:
            with workspace.store.reading() as connection:
                evidence = load_evidence(
                    connection, workspace.catalogue.get(code), season, dt.date(2023, 7, 1)
                )
            days, (final, _) = evidence.matches["date"].dt.date.tolist(), points_won(evidence)
            for moment, match in enumerate([0, 5 * len(evidence.teams) // 2, len(days) // 2]):
                known = evidence.as_of(days[match])
                won, shown = points_won(known)
                ratings = rate_campaign(known, read_current_campaign(known, REACH))
                yield moment, known, ratings, final + shown - won


def score(horizon, all_cases):
    """By moment: the mean ranked probability score, and the share of teams inside the 80% interval."""
    rows = []
    for moment, known, ratings, final in all_cases:
        outlook = look_ahead(
            ratings, len(known.teams), day_number(known.today), TUNED._replace(horizon=horizon)
        )
        simulation = simulate(known, outlook, runs=RUNS, threads=1)
        below = simulation.points.cumsum(axis=1)
        points = simulation.lowest_points + np.arange(below.shape[1])
        error = ((below - (points >= final[:, None])) ** 2).sum(axis=1)
        low, high = (points[(below >= share).argmax(axis=1)] for share in (0.1, 0.9))
        rows += zip([moment] * len(final), error, (low <= final) & (final <= high), strict=True)
    table = np.array(rows)
    return np.array([table[table[:, 0] == moment, 1:].mean(axis=0) for moment in range(3)])


if __name__ == "__main__":
    all_cases = list(cases())
    start = np.array(TUNED.horizon)
    best = minimize(
        lambda values: score(Horizon(*np.abs(values)), all_cases)[:, 0].mean(),
        start,
        method="Nelder-Mead",
        options={
            "maxfev": 50,
            "initial_simplex": start + np.vstack([np.zeros(4), np.diag([-0.05, 0.5, -0.2, 0.005])]),
        },
    )
    horizon = Horizon(*np.abs(best.x))
    print(*(f"horizon.{name} = {value:.3g}" for name, value in horizon._asdict().items()), sep="\n")
    print("score and coverage, by moment:", score(horizon, all_cases).round(3).tolist())
