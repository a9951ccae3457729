"""A season's matches, with the model, the market, the bets on goals and what is at stake."""

import datetime as dt
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from footy.reports.season.matches import Fixture, fixture_frame, fixtures, match_forecasts, with_forecasts
from footy.reports.season.prices import market_over
from footy.reports.season.score_grid import goal_markets, main_markets
from footy.reports.season.stakes import MatchStakes, stakes_by_match
from footy.reports.season.view import SeasonView, select_season
from footy.reports.shared.given import team_finder
from footy.reports.shared.snapshot import Snapshot
from footy.store.workspace import Workspace

_SIDES = ("home", "draw", "away")
_NAMING = ["date", "home", "away", "match_id"]
_STAKE = ["team", "outcome", "p_now", "p_if_win", "p_if_draw", "p_if_loss", "swing"]


@dataclass(frozen=True)
class MatchesReport:
    season: SeasonView
    fixtures: list[Fixture]  # with their forecasts

    def frame(self) -> pd.DataFrame:
        """One row a match. A `diff_` is the model's chance less the market's."""
        frame, main = self._listed.copy(), main_markets(self._goals).set_axis(self._goals.index)
        for side in _SIDES:
            frame[f"diff_{side}"] = frame[f"p_{side}"] - frame[f"market_p_{side}"]
        frame = frame.join([self._goals, main["p_over"]])
        frame["market_p_over"] = frame["match_id"].map(market_over(self.season)).astype(float)
        frame["diff_over"] = frame["p_over"] - frame["market_p_over"]
        counted = {row: one.size for row, one in self._stakes.items()}
        biggest = self._stake_rows().groupby(level=0).head(1)[["team", "outcome", "p_if_win", "p_if_loss"]]
        frame = frame.join(main.drop(columns="p_over")).assign(at_stake=pd.Series(counted, dtype=float))
        return frame.join(biggest.add_prefix("stake_"))

    def goal_markets(self) -> pd.DataFrame:
        """One row for each bet on each match that has expected goals."""
        markets = goal_markets(self._goals)
        return self._named(markets.set_axis(self._goals.index[markets.index]))

    def stakes(self) -> pd.DataFrame:
        """One row for each chance of either side that a coming match would move."""
        return self._named(self._stake_rows())

    def notes(self) -> list[str]:
        season = self.season
        basis = f"{season.evidence.name} on {season.evidence.today}: {season.model}."
        if self._goals.empty and any(one.forecast for one in self.fixtures):
            basis += " It gives no expected goals, and so no chances of bets on goals."
        return list(dict.fromkeys(filter(None, [basis, *season.notices(), season.untold_problem])))

    @cached_property
    def _listed(self) -> pd.DataFrame:
        frame = fixture_frame(self.fixtures).drop(columns="ground_guessed")
        types = dict.fromkeys(frame.filter(regex="p_(home|draw|away)$"), "float")
        types |= {"date": "datetime64[us]", "home_goals": "Int64", "away_goals": "Int64"}
        types |= dict.fromkeys(["stage", "home", "away", "market", "kind", "overdue"], "str")
        ids = np.array([one.match_id for one in self.fixtures], dtype=np.int64)
        return frame.astype(types).assign(kickoff=pd.to_datetime(frame["kickoff"], utc=True), match_id=ids)

    @cached_property
    def _goals(self) -> pd.DataFrame:
        """Of the rows that have expected goals."""
        forecasts = enumerate(one.forecast for one in self.fixtures)
        goals = {row: forecast.goals for row, forecast in forecasts if forecast and forecast.goals}
        rows = np.array(list(goals), dtype=int)
        return pd.DataFrame(list(goals.values()), rows, ["home_xg", "away_xg"], dtype=float)

    @cached_property
    def _stakes(self) -> dict[int, MatchStakes]:
        stakes = stakes_by_match(self.season, self.fixtures)
        counted = ((row, one) for row, one in enumerate(self.fixtures) if one.match_id in stakes)
        return {row: MatchStakes(one, stakes[one.match_id]) for row, one in counted}

    def _stake_rows(self) -> pd.DataFrame:
        rows = [(row, *stake, stake.swing) for row, one in self._stakes.items() for stake in one.stakes]
        types = {"row": int} | dict.fromkeys(_STAKE[:2], "str") | dict.fromkeys(_STAKE[2:], float)
        return pd.DataFrame(rows, columns=list(types)).astype(types).set_index("row")

    def _named(self, rows: pd.DataFrame) -> pd.DataFrame:
        """Rows that are indexed by fixture, with the columns that say which."""
        names = self._listed.loc[rows.index, _NAMING].reset_index(drop=True)
        return pd.concat([names[_NAMING[:-1]], rows.reset_index(drop=True), names["match_id"]], axis=1)


def matches_report(
    workspace: Workspace,
    competition: str,
    season: str | None = None,
    as_of: dt.date | None = None,
    model: str | None = None,
    team: str | None = None,
    played: bool | None = None,
) -> MatchesReport:
    """The listed matches by date: all, or one team's, or only those `played` or not."""
    view = select_season(Snapshot(workspace), competition, season, as_of, model)
    team = team and team_finder(workspace, view.evidence)(team)
    chosen = [
        one
        for one in fixtures(view)
        if one.is_listed and played in (None, one.finished) and (not team or team in (one.home, one.away))
    ]
    match_forecasts(view)  # a user's model that fails does so here, and is not run a second time
    if not all(one.finished for one in chosen):
        view = view.with_forecast()
    return MatchesReport(view, with_forecasts(view, chosen))
