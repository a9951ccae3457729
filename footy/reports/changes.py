"""What has moved each chance since an earlier day: a team's own results, its rivals' results, or the ratings.

The season is simulated between the two forecasts, changing one thing at a time. With the ratings of the
earlier day, it gets first a team's own results and then everyone's. The rest is the change of ratings.
"""

import datetime as dt
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from footy.competitions.rulings import Ruling
from footy.core.evidence import Evidence
from footy.core.outlook import Floats, Outlook
from footy.cycle.fitting import project
from footy.errors import InputError
from footy.reports.forecast import ForecastReport, forecast_report
from footy.reports.shared.selection import select_model
from footy.simulation.simulate import simulate
from footy.simulation.state.matches import ruled_teams
from footy.store.workspace import Workspace

# A team's own results take a simulation of their own. These share so many runs, within these bounds for each.
_RUNS_TO_SHARE, _FEWEST_RUNS, _MOST_RUNS = 2_000_000, 20_000, 200_000


@dataclass(frozen=True)
class ChangesReport:
    now: ForecastReport
    since: dt.date
    parts: dict[str, Floats]  # [outcome, team], by column
    runs: int  # behind each team's own part

    def frame(self) -> pd.DataFrame:
        """One row for each team and outcome, the biggest change first."""
        outcomes, teams = self.now.simulation.chances, self.now.simulation.teams
        names = pd.MultiIndex.from_product([outcomes, teams], names=["outcome", "team"]).swaplevel()
        frame = pd.DataFrame({name: part.ravel() for name, part in self.parts.items()}, names).reset_index()
        return frame.sort_values("change", key=lambda change: -change.abs(), kind="stable", ignore_index=True)

    def notes(self) -> list[str]:
        error = 100 * np.sqrt(0.25 / self.runs + 0.25 / self.now.simulation.runs)
        parts = (
            f"Since {self.since}: own_results, rivals_results and ratings add up to the change. "
            f"Monte Carlo error of each: at most {error:.2f} percentage points."
        )
        return [*self.now.notes(), parts]


def changes_report(
    workspace: Workspace,
    competition: str,
    since: dt.date,
    season: str | None = None,
    as_of: dt.date | None = None,
    model: str | None = None,
    runs: int | None = None,
    seed: int = 0,
) -> ChangesReport:
    """From the forecast as of `since` to that of today, or of `as_of`, as `forecast_report` gives each."""
    last_day = as_of or workspace.today(workspace.catalogue.get(competition))
    if since > last_day:
        raise InputError(f"{since} is after the day of the forecast, {last_day}. Give an earlier date.")
    report = forecast_report(workspace, competition, season, as_of, model, runs, seed)
    evidence, runs = report.evidence, report.simulation.runs
    steps = list(_steps(evidence, since))
    earlier = project(steps[0], select_model(workspace, evidence.competition, model), runs, seed)
    assert earlier.simulation is not None
    before, now = (np.array(list(one.chances.values())) for one in (earlier.simulation, report.simulation))
    own, after_results, own_runs = _from_results(steps, earlier.outlook, before, runs, seed)
    parts = {"before": before, "now": now, "change": now - before, "own_results": own}
    parts |= {"rivals_results": after_results - before - own, "ratings": now - after_results}
    return ChangesReport(report, since, parts, own_runs)


def _steps(evidence: Evidence, since: dt.date) -> Iterator[Evidence]:
    """What was known on `since`, on the first day of each later round that had to be decided first, and now.

    So between two steps, every match that is played could already be named at the first.
    """
    played = evidence.matches[evidence.matches["finished"]]
    while True:
        yield (known := evidence.as_of(since))
        unknown = played[~played["match_id"].isin(known.matches["match_id"])]
        if (later := unknown["date"][unknown["date"] > pd.Timestamp(since)]).empty:
            break
        since = later.min().date()
    yield evidence


def _from_results(
    steps: list[Evidence], outlook: Outlook, before: Floats, runs: int, seed: int
) -> tuple[Floats, Floats, int]:
    """What own results added to the chances, the chances after all results, and the runs for the first."""

    def chances(evidence: Evidence, runs: int) -> Floats:
        return np.array(list(simulate(evidence, outlook, runs=runs, seed=seed).chances.values()))

    stretches = [(start, end, _news(start, end)) for start, end in pairwise(steps)]
    simulations = sum(len(set().union(*news)) for *_, news in stretches)
    own_runs = min(runs, int(np.clip(_RUNS_TO_SHARE // max(simulations, 1), _FEWEST_RUNS, _MOST_RUNS)))
    own = np.zeros_like(before)
    for start, end, news in stretches:
        if not news and _outline(start) == _outline(end):
            continue
        after = chances(end, runs if end is steps[-1] else min(runs, _MOST_RUNS))
        for index, team in enumerate(start.teams):
            concerns = [team in teams for teams in news]
            if any(concerns):
                alone = after if all(concerns) else chances(_with_own(start, end, team), own_runs)
                own[:, index] += alone[:, index] - before[:, index]
        before = after
    return own, before, own_runs


def _outline(evidence: Evidence) -> tuple[int, bool]:
    """What can change with no result: a draw lists more matches, and a season can be stopped."""
    stopped = evidence.edition.stopped
    return len(evidence.matches), bool(stopped and evidence.knows_of(stopped))


def _new_results(start: Evidence, end: Evidence) -> pd.DataFrame:
    open_then = start.matches.loc[~start.matches["finished"], "match_id"]
    return end.matches[end.matches["finished"] & end.matches["match_id"].isin(open_then)]


def _news(start: Evidence, end: Evidence) -> list[set[str]]:
    """The teams of each result, cancelled match and ruling that came in between."""
    results, edition = _new_results(start, end), end.edition
    news = [set(sides) for sides in zip(results["home"], results["away"], strict=True)]
    news += [{match.home, match.away} for match in end.cancelled if match not in start.cancelled]
    for ruling in (*edition.deductions, *edition.awards, *edition.winners):
        if end.knows_of(ruling.date) and not start.knows_of(ruling.date):
            news.append(_named_by(ruling, end))
    return news


def _with_own(start: Evidence, end: Evidence, team: str) -> Evidence:
    """What was known at `start`, with the team's own results and rulings up to `end`."""
    results, edition = _new_results(start, end), end.edition
    own = results[(results["home"] == team) | (results["away"] == team)]
    matches = pd.concat([start.matches[~start.matches["match_id"].isin(own["match_id"])], own]).sort_index()

    def known(rulings: tuple[Any, ...]) -> tuple[Any, ...]:
        return tuple(one for one in rulings if start.knows_of(one.date) or team in _named_by(one, end))

    rules = replace(
        edition,
        deductions=known(edition.deductions),
        awards=known(edition.awards),
        winners=known(edition.winners),
        stopped=edition.stopped if edition.stopped and start.knows_of(edition.stopped) else None,
    )
    cancelled = tuple(one for one in end.cancelled if one in start.cancelled or team in (one.home, one.away))
    return replace(end, history=matches, cancelled=cancelled, supposed=rules)


def _named_by(ruling: Ruling, evidence: Evidence) -> set[str]:
    return {evidence.teams[team] for team in ruled_teams(evidence, ruling) or ()}
