"""Each team's chances of the title, the zones, the rounds, each place and each total of points."""

import datetime as dt
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import pandas as pd

from footy.competitions import Zone
from footy.reports.forecast import ForecastReport
from footy.reports.season.knockouts.ties import final_winner
from footy.reports.season.view import SeasonView
from footy.reports.shared.text import chance_text, settled_words
from footy.simulation.results.route import has_bye
from footy.simulation.results.simulation import Simulation

NOT_THAT = "–"  # for an outcome that cannot happen, where "out" or "safe" would say too much
_IN_DOUBT = 0.001
_REAL_DOUBT = 0.1  # as when one team has a 95% chance, and another the rest


@dataclass(frozen=True)
class TeamChances:
    """A simulation, read by team and outcome."""

    season: SeasonView
    simulation: Simulation

    @property
    def outcomes(self) -> list[str]:
        """The best first and the worst last; in a tournament, in playing order."""
        known = list(self.simulation.chances)
        if self.season.is_league:
            in_table = (one for one in known if one not in self.rounds)
            return sorted(in_table, key=lambda one: self.tone(one) == "bad")
        return [*(one for one in known if one != "champion"), "champion"]

    @property
    def rounds(self) -> list[str]:
        return [round_.key for round_ in self.season.rules.knockout] if self.season.rules else []

    @property
    def is_over(self) -> bool:
        return all(settled.all() for settled in self.simulation.settled.values())

    @property
    def table_is_final(self) -> bool:
        return bool(np.isin(self.simulation.positions, (0, 1)).all())

    @property
    def report(self) -> ForecastReport:
        assert self.season.projection is not None
        return ForecastReport(self.season.evidence, self.season.projection, self.simulation)

    def label(self, outcome: str) -> str:
        return "Title" if outcome == "champion" else self.simulation.labels[outcome]

    @property
    def _zones(self) -> tuple[Zone, ...]:
        return self.season.rules.zones if self.season.rules else ()

    def zone(self, outcome: str) -> Zone | None:
        return next((zone for zone in self._zones if zone.name == outcome), None)

    def tone(self, outcome: str) -> str:
        return "bad" if (zone := self.zone(outcome)) and zone.tone == "bad" else "good"

    def is_decided(self, outcome: str) -> bool:
        """Whether it is settled for every team."""
        return bool(self.simulation.settled[outcome].all())

    def chance(self, team: str, outcome: str) -> float:
        return float(self.simulation.chances[outcome][self.simulation.teams.index(team)])

    def is_priced(self, outcome: str) -> bool:
        """In a cup, odds from over a round ago say nothing of the teams that are left."""
        market = self.report.projection.market.get(outcome)
        return market is not None and (
            self.season.is_league or market.matches_since < self.season.odds_stale_after
        )

    def old_odds_day(self, outcome: str) -> dt.date | None:
        """The day of the outcome's odds, if matches have been played since."""
        market = self.report.projection.market[outcome]
        return market.day if market.matches_since else None

    def market_text(self, team: str, outcome: str) -> str:
        """Empty for a team that has no price."""
        chance = self.report.projection.market[outcome].chances[self.simulation.teams.index(team)]
        return "" if np.isnan(chance) else chance_text(chance, settled=False)

    def is_settled(self, team: str, outcome: str) -> bool:
        return bool(self.simulation.settled[outcome][self.simulation.teams.index(team)])

    def text(self, team: str, outcome: str) -> str:
        if outcome in self.rounds and (fate := self.round_fate(team, outcome)):
            return fate
        in_words = settled_words(outcome, league=False)
        if zone := self.zone(outcome):
            in_words = {
                "certain": _when_certain(zone, self.season.is_league),
                "impossible": self._when_missed(team, zone),
            }
        elif outcome != "champion" and not self.is_settled(team, "champion"):
            in_words["impossible"] = NOT_THAT
        return chance_text(self.chance(team, outcome), self.is_settled(team, outcome), **in_words)

    def _when_missed(self, team: str, zone: Zone) -> str:
        """A team is safe only when no bad zone is left to it, and not out while it may finish higher."""
        others = [one for one in self._zones if one is not zone and not self._has_missed(team, one.name)]
        if zone.tone == "bad":
            return NOT_THAT if any(one.tone == "bad" for one in others) else "safe"
        higher = [one for one in others if min(one.places) < min(zone.places)]
        may_be_first = (
            min(zone.places) > 1 and self.season.title_by_table and not self._has_missed(team, "champion")
        )
        goes_on = not self.season.title_by_table and not self._has_missed(team, "champion")
        return NOT_THAT if higher or may_be_first or goes_on else "out"

    def _has_missed(self, team: str, outcome: str) -> bool:
        return self.is_settled(team, outcome) and not self.chance(team, outcome)

    def round_fate(self, team: str, round_: str) -> Literal["won", "lost", "bye"] | None:
        """How a knockout round has ended for a team, where that is certain and it has not missed out."""
        if not self.is_settled(team, round_):
            return None
        later = self.rounds[self.rounds.index(round_) + 1 :]
        if not self.chance(team, round_):
            return (
                "bye"
                if has_bye(self.simulation, self.rounds, self.simulation.teams.index(team), round_)
                else None
            )
        if later:
            return (
                ("won" if self.chance(team, later[0]) else "lost")
                if self.is_settled(team, later[0])
                else None
            )
        winner = final_winner(self.season)
        return None if winner is None else "won" if winner == team else "lost"

    def is_sure(self, team: str, outcome: str) -> bool:
        return self.is_settled(team, outcome) and self.chance(team, outcome) > 0

    def likeliest(self, outcome: str) -> list[str]:
        """Teams with the same chance are in order of how far they get."""
        order = np.lexsort([-self.simulation.chances[one] for one in (*self.rounds, outcome)])
        return [self.simulation.teams[index] for index in order]

    def in_the_race(self, outcome: str, most: int) -> list[str]:
        """The likeliest teams. Where too many have a chance, those that are all but there make room."""
        teams = [
            team
            for team in self.likeliest(outcome)
            if self.chance(team, outcome) >= _IN_DOUBT and not self._faces_worse(team, outcome)
        ]
        in_doubt = [team for team in teams if self.chance(team, outcome) <= 1 - _IN_DOUBT]
        return (in_doubt if in_doubt and len(teams) > most else teams)[:most]

    def _faces_worse(self, team: str, outcome: str) -> bool:
        """A small chance of a relegation play-off is no comfort to a team that is going straight down."""
        zone = self.zone(outcome)
        if not zone or zone.tone != "bad":
            return False
        below = (one.name for one in self._zones if min(one.places) > max(zone.places))
        return sum(self.chance(team, one) for one in below) > 0.5

    def bad_races(self) -> list[str]:
        """The bad zones: the lowest first while it is in real doubt, and then the most open."""
        zones = [zone for zone in self._zones if zone.tone == "bad"]
        lowest = max(zones, key=lambda zone: max(zone.places)).name if zones else None
        names = sorted((zone.name for zone in zones), key=self.doubt, reverse=True)
        return sorted(names, key=lambda name: name != lowest or self.doubt(name) < _REAL_DOUBT)

    def doubt(self, outcome: str) -> float:
        """How open a race is: the variances of the teams' fates, added up."""
        chances = self.simulation.chances[outcome]
        return float(chances @ (1 - chances))

    def ranked(self, rows: Iterable[Any]) -> list[Any]:
        """Rows that have a `team`, the favourite first."""
        favourites = self.likeliest("champion")
        return sorted(rows, key=lambda row: favourites.index(row.team))

    def place_chance(self, team: str, place: int) -> float:
        return float(self.simulation.positions[self.simulation.teams.index(team), place - 1])

    def is_sure_of_place(self, team: str, place: int) -> bool:
        """Whether every run gave it, and a settled outcome or a finished group makes it certain."""
        if self.place_chance(team, place) < 1:
            return False
        rules, table = self.season.rules, self.season.table.set_index("team")
        assert rules is not None
        outcomes = [zone.name for zone in rules.zones if tuple(zone.places) == (place,)]
        outcomes += ["champion"] if self.season.title_by_table and place == 1 else []
        played = table["played"][table["group"] == table.loc[team, "group"]]
        return played.sum() >= rules.appearances(len(played)) or any(
            self.is_settled(team, one) for one in outcomes
        )

    def position_grid(self) -> pd.DataFrame:
        """team, p_position_1, p_position_2 and so on, in order of mean place."""
        positions = self.simulation.positions
        places = np.arange(positions.shape[1]) + 1
        grid = pd.DataFrame(positions, columns=[f"p_position_{place}" for place in places])
        grid.insert(0, "team", self.simulation.teams)
        return grid.iloc[np.argsort(positions @ places, kind="stable")]

    def final_places(self, team: str) -> pd.DataFrame:
        chances = self.simulation.positions[self.simulation.teams.index(team)]
        return pd.DataFrame({"position": np.arange(len(chances)) + 1, "probability": chances})

    def final_points(self, team: str) -> pd.DataFrame:
        """points and probability, for each total that a run gave."""
        chances = self.simulation.points[self.simulation.teams.index(team)]
        given = np.flatnonzero(chances)
        return pd.DataFrame({"points": self.simulation.lowest_points + given, "probability": chances[given]})


def _when_certain(zone: Zone, in_league: bool) -> str:
    """By the zone's name where that is a common one, and else by its tone."""
    if "play_off" in zone.name or "playoff" in zone.name:
        return "play-off"
    if zone.tone == "bad":
        return "relegated" if "relegat" in zone.name else "certain" if in_league else "out"
    return "promoted" if "promot" in zone.name else "clinched" if zone.places == (1,) else "qualified"


def monte_carlo_error(runs: int) -> float:
    """The most that one standard error of a chance can be."""
    return 0.5 / runs**0.5


def team_chances(season: SeasonView) -> TeamChances | None:
    return TeamChances(season, season.simulation) if season.simulation else None


def with_projection(season: SeasonView, standings: pd.DataFrame) -> pd.DataFrame:
    """The table with each team's strength, projected points and chances, as far as there are any."""
    if season.projection is None:
        return standings
    projected = season.projection.team_frame().join(season.projection.chances_frame())
    return standings.merge(projected, on="team")
