"""How many points will do: a team's chance of each zone, given its final total."""

import datetime as dt
from dataclasses import dataclass
from typing import NamedTuple

import pandas as pd

from footy.core.words import count
from footy.errors import CannotForecast
from footy.reports.season.chances import TeamChances, team_chances
from footy.reports.season.view import select_season
from footy.reports.shared.given import team_finder
from footy.reports.shared.snapshot import Snapshot
from footy.simulation.final_totals import chances_by_total
from footy.store.workspace import Workspace

_RUNS, _FEWEST_RUNS = 50_000, 100


class Target(NamedTuple):
    """The totals from which a team reaches an outcome, or avoids it. None where no total shown will do."""

    outcome: str
    avoid: bool
    likely: int | None  # more often than not
    nearly_sure: int | None  # 19 times in 20


@dataclass(frozen=True)
class PointsNeeded:
    chances: TeamChances
    totals: pd.DataFrame  # as `chances_by_total` gives them

    def frame(self, team: str | None = None) -> pd.DataFrame:
        """In the table's order, without the totals that too few runs gave."""
        season = self.chances.season
        order = pd.DataFrame({"team": [team] if team else season.table["team"]})
        rows = order.merge(self.totals[self.totals["runs"] >= _FEWEST_RUNS])
        rows.insert(3, "probability", rows["runs"] / _RUNS)
        return rows

    def targets(self, team: str) -> list[Target]:
        """For each open outcome at the top or the bottom of the table. Between them, more is not better."""
        rows, rules, found = self.frame(team).set_index("points"), self.chances.season.rules, []
        assert rules is not None
        has_byes = any(slot.is_entry for ties in rules.ties[1:] for tie in ties for slot in tie)
        top = ["champion"] if rules.title_by_table else [] if has_byes else self.chances.rounds[:1]
        top += [zone.name for zone in rules.zones if 1 in zone.places]
        bottom = [zone.name for zone in rules.zones if rules.group_size in zone.places]
        for outcome in dict.fromkeys([*top, *bottom]):
            chances = rows[f"p_{outcome}"]
            if chances.max() >= 0.05 and chances.min() <= 0.95:
                wanted = 1 - chances if outcome in bottom else chances
                found.append(Target(outcome, outcome in bottom, _enough(wanted, 0.5), _enough(wanted, 0.95)))
        return found

    def notes(self, team: str | None = None) -> list[str]:
        season = self.chances.season
        basis = (
            f"{season.evidence.name} on {season.evidence.today}: {season.model}. A total that fewer than "
            f"{_FEWEST_RUNS} of the {_RUNS:,} runs gave is left out."
        )
        return [basis, *season.notices(), *map(self.in_words, self.targets(team) if team else ())]

    def in_words(self, target: Target) -> str:
        aim, do = self.chances.label(target.outcome), "avoid it" if target.avoid else "be enough"
        if target.likely is None:
            return f"{aim}: no total within reach is likely to {do}."
        surely = "" if target.nearly_sure is None else f", and {target.nearly_sure} would 19 times in 20"
        return f"{aim}: {count(target.likely, 'point')} would {do} more often than not{surely}."


def points_needed(chances: TeamChances) -> PointsNeeded | None:
    """Simulates again from the forecast's own fit. None while the runner is at it."""
    season, fitted = chances.season, chances.report.projection
    totals = season.computed(
        ("totals", fitted.as_of, fitted.outlook.strength.tobytes()),
        lambda: chances_by_total(season.evidence, fitted.outlook, _RUNS),
    )
    return None if totals is None else PointsNeeded(chances, totals)


def points_report(
    workspace: Workspace,
    competition: str,
    season: str | None = None,
    as_of: dt.date | None = None,
    model: str | None = None,
    team: str | None = None,
) -> tuple[pd.DataFrame, list[str]]:
    """One row for each total of every team, or of one, and the notes that go with them."""
    view = select_season(Snapshot(workspace), competition, season, as_of, model)
    team = team and team_finder(workspace, view.evidence)(team)
    view = view.with_forecast()
    if not (chances := team_chances(view)) or not (needed := points_needed(chances)):
        raise CannotForecast(view.problem)
    return needed.frame(team), needed.notes(team)


def _enough(chances: pd.Series, share: float) -> int | None:
    """The least total from which every higher one, too, gives more than this chance."""
    holds = chances[::-1].cummin() > share
    return int(holds.index[holds].min()) if holds.any() else None
