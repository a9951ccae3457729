"""Each team's chances in a league or tournament."""

import datetime as dt
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from footy.competitions.audit import audit, playable_format
from footy.core.evidence import Evidence
from footy.core.words import count
from footy.cycle.fitting import project
from footy.cycle.scenario import NOTHING, Scenario
from footy.errors import InputError
from footy.reports.shared.given import as_typed, read_scenario
from footy.reports.shared.selection import select_evidence, select_model
from footy.simulation.results.projection import Projection
from footy.simulation.results.route import likeliest_route
from footy.simulation.results.simulation import Simulation
from footy.simulation.simulate import check_runs
from footy.store.workspace import Workspace


@dataclass(frozen=True)
class ForecastReport:
    evidence: Evidence
    projection: Projection
    simulation: Simulation
    scenario: Scenario = NOTHING

    @property
    def is_league(self) -> bool:
        return self.evidence.competition.kind == "league"

    def frame(self, *, positions: bool = False) -> pd.DataFrame:
        """One row a team, best first. The index is the team's place in the simulation's arrays."""
        simulation = self.simulation
        chances = self.projection.chances_frame()
        places = pd.DataFrame(simulation.positions).rename(columns=lambda place: f"p_position_{place + 1}")
        teams = self.projection.team_frame()
        points = ["expected_points", "points_p10", "points_p90"] if self.is_league else []
        frame = pd.concat([teams["team"], chances, teams[[*points, "strength"]]], axis=1)
        if positions:
            frame = frame.join(places)
        mean_place = simulation.positions @ np.arange(simulation.positions.shape[1])
        by_table = self.is_league and playable_format(self.evidence).title_by_table
        progress = [] if by_table else [-chances.filter(regex="^p_").sum(axis=1), -chances["p_champion"]]
        return frame.iloc[np.lexsort([mean_place, *progress])]

    def notes(self, *, with_audit: bool = True) -> list[str]:
        evidence, projection, runs = self.evidence, self.projection, self.simulation.runs
        chances = np.concatenate(list(self.simulation.chances.values()))
        error = 100 * np.sqrt(chances * (1 - chances) / runs).max()
        basis = (
            f"{evidence.name} on {evidence.today}, "
            f"after {projection.played} matches: {projection.model}, {runs:,} runs. "
            f"Monte Carlo error: at most {error:.2f} percentage points (one standard error)."
        )
        gaps = audit(evidence).notes if with_audit else []
        supposed = "; ".join(map(as_typed, (*self.scenario.given, *self.scenario.adjustments)))
        notes = (
            basis,
            supposed and f"Supposing: {supposed}. Strengths are shown as fitted.",
            *gaps,
            projection.outlook.note,
            self.market_note(),
            self._favourites_route(),
        )
        return [note for note in notes if note]

    def market_note(self) -> str:
        """When the odds behind the market's chances were taken, and how much has been played since."""
        outcomes = defaultdict(list)
        for outcome, market in self.projection.market.items():
            since = f", with {count(market.matches_since, 'match')} played since" * bool(market.matches_since)
            name = "title" if outcome == "champion" else self.simulation.labels[outcome].lower()
            outcomes[f"{market.day.day} {market.day:%B %Y}{since}"].append(name)
        told = "; ".join(f"of {when} ({', '.join(names)})" for when, names in outcomes.items())
        return told and f"The market's chances are from the odds {told}, without their margin."

    def _favourites_route(self) -> str:
        title = self.simulation.chances["champion"]
        if self.is_league or self.simulation.settled["champion"].all():
            return ""
        favourite = self.simulation.teams[title.argmax()]
        route = likeliest_route(self.simulation, favourite)
        not_yet_won = route[route["p_reach"] * route["p_opponent"] * route["p_win"] < 1]
        steps = [f"{tie.opponent} ({tie.stage}, {tie.p_win:.0%} to win)" for tie in not_yet_won.itertuples()]
        return f"{favourite}'s most likely route to the title: {', '.join(steps)}." if steps else ""


def forecast_report(
    workspace: Workspace,
    competition: str,
    season: str | None = None,
    as_of: dt.date | None = None,
    model: str | None = None,
    runs: int | None = None,
    seed: int = 0,
    given: Sequence[str] = (),
    adjust: Sequence[str] = (),
) -> ForecastReport:
    """Fits and simulates now. The store is only read."""
    runs = workspace.settings.runs if runs is None else runs
    check_runs(runs)
    if not 0 <= seed < 2**63:
        raise InputError("The seed must be a whole number from 0 to 2^63 - 1.")
    evidence = select_evidence(workspace, competition, season, as_of, with_history=True)
    chosen = select_model(workspace, evidence.competition, model)
    scenario = read_scenario(workspace, evidence, given, adjust)
    projection = project(evidence, chosen, runs, seed, scenario)
    assert projection.simulation is not None
    return ForecastReport(evidence, projection, projection.simulation, scenario)
