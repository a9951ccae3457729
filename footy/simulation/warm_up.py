"""Compiles the simulator of leagues, so that a first start can do that on another core while it collects."""

import datetime as dt

import numpy as np
import pandas as pd

from footy.competitions import Competition
from footy.core.evidence import ODDS_COLUMNS, RESULT_COLUMNS, Evidence
from footy.core.outlook import Outlook
from footy.simulation.simulate import simulate


def before_any_match(
    competition: Competition, season: str, groups: dict[str, str], today: dt.date
) -> Evidence:
    """An edition of which only the teams are known."""
    columns = ["match_id", "competition", "season", "stage", "home", "away", "ground", *RESULT_COLUMNS]
    history = pd.DataFrame(columns=columns + ODDS_COLUMNS).assign(date=pd.to_datetime([]))
    prices = pd.DataFrame({"taken_at": pd.to_datetime([], utc=True)})
    return Evidence(competition, season, dict(sorted(groups.items())), history, prices, prices, today)


def simulate_two_teams() -> None:
    league = Competition.model_validate(
        {"slug": "two", "digest": "", "name": "Two", "kind": "league", "format": {"teams": 2}}
    )
    evidence = before_any_match(league, "2030-31", {"A": "", "B": ""}, dt.date(2030, 8, 1))
    equal, goals = np.zeros(2), np.ones((2, 2, 2))
    simulate(evidence, Outlook(equal, equal, goals, goals, equal), runs=1)


if __name__ == "__main__":
    simulate_two_teams()
