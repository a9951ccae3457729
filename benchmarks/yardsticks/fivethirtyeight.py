"""FiveThirtyEight's season forecasts of the big five leagues, 2016-19, beside those of odds-ratings."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from footy.core.evidence import Evidence
from footy.models.league import odds_ratings
from footy.reports.shared.selection import select_evidence
from footy.scoring.seasons import table_by_team
from footy.simulation.simulate import simulate
from footy.store.workspace import Workspace
from footy.teams import known_name, suggestions

_SHARES_PLAYED = (0, 0.2, 0.4, 0.6, 0.8)
_RUNS = 10_000


def compare(data: Path, workspace: Workspace) -> pd.DataFrame:
    """The root mean square error of final points, and the Brier scores of the title and of relegation."""
    errors = pd.concat(
        rows
        for path in sorted((data / "outrights/fivethirtyeight").glob("*/*.csv"))
        for rows in _errors(
            pd.read_csv(path),
            select_evidence(workspace, path.stem, path.parent.name, None, with_history=True),
        )
    )
    squares = (errors**2).groupby("forecast")
    means = squares.mean()
    return means.assign(points=np.sqrt(means["points"]), n=squares.size()).reset_index()


def _errors(theirs: pd.DataFrame, evidence: Evidence) -> Iterator[pd.DataFrame]:
    """Of their forecast nearest to each share of the season, and of footy's from no more results."""
    theirs = theirs.drop_duplicates(["last_updated", "name"])
    theirs = theirs.assign(team=theirs["name"].map(_names(theirs["name"].unique(), evidence)))
    played = (
        theirs.groupby("last_updated")[["current_wins", "current_ties", "current_losses"]].sum().sum(axis=1)
        / 2
    )
    days, final = evidence.matches["date"].dt.date.tolist(), table_by_team(evidence)
    down = [
        place for zone in evidence.edition.format.zones if zone.name == "relegation" for place in zone.places
    ]
    truth = np.column_stack(
        [3 * final["won"] + final["drawn"], final["position"] == 1, final["position"].isin(down)]
    )
    for share in _SHARES_PLAYED:
        updated = (played - share * len(days)).abs().idxmin()
        rows = theirs[theirs["last_updated"] == updated].set_index("team").loc[list(evidence.teams)]
        known = evidence.as_of(
            min(days[int(played[updated])], (pd.Timestamp(updated) + pd.Timedelta(days=1)).date())
        )
        ours = simulate(known, odds_ratings.outlook(known), runs=_RUNS)
        points = ours.expected_points - table_by_team(known)["adjustment"]
        for name, figures in {
            "FiveThirtyEight": [3 * rows["wins"] + rows["ties"], rows["win_league"], rows["relegated"]],
            "odds-ratings": [points, ours.chances["champion"], ours.chances["relegation"]],
        }.items():
            index = pd.Index([name] * len(truth), name="forecast")
            yield pd.DataFrame(np.column_stack(figures) - truth, index, ["points", "title", "relegation"])


def _names(names: list[str], evidence: Evidence) -> dict[str, str]:
    """Those that footy's lists lack are the most alike of the teams that are left."""
    found = {name: known_name(evidence.competition.pool, name) for name in names}
    left = set(evidence.teams) - set(found.values())
    return {name: team or suggestions(name, left)[0] for name, team in found.items()}
