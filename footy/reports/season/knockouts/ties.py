"""The knockout ties that have been drawn or played: their legs, aggregates and winners."""

import datetime as dt
from dataclasses import dataclass, replace
from typing import Literal

from footy.core.records import Score
from footy.core.stages import STAGES
from footy.reports.season.matches import Fixture, fixtures, season_state
from footy.reports.season.view import SeasonView
from footy.simulation.state.ties import RealTie, as_ties

Ending = Literal["score", "extra time", "penalties", "place", "ruling", "unknown"]


@dataclass(frozen=True)
class Tie:
    stage: str
    teams: tuple[str, str]
    legs: tuple[Fixture, ...]  # with a return leg that is due and not listed; none if only a ruling tells
    winner: str | None
    is_series: bool = False  # a best of three
    higher_place_wins: bool = False

    @property
    def loser(self) -> str | None:
        return self.winner and self.opponent(self.winner)

    @property
    def played(self) -> list[Fixture]:
        return [leg for leg in self.legs if leg.goals]

    @property
    def days(self) -> list[dt.date]:
        return [leg.date for leg in self.legs if leg.date]

    @property
    def has_total(self) -> bool:
        """Whether a match has been played and, in a series, the winner of each is known."""
        return bool(self.played) and (not self.is_series or all(leg.winner for leg in self.played))

    @property
    def ending(self) -> Ending:
        """What separated the sides of a tie that is over. Some sources give no extra time or shoot-outs."""
        assert self.winner is not None
        if not self.has_total:
            return "unknown"
        own, other = self.total(self.winner)
        if own > other:
            return "extra time" if self.played[-1].match.extra_time and not self.is_series else "score"
        if self.is_series:
            return "unknown"
        if own < other:
            return "ruling" if len(self.played) == len(self.legs) else "unknown"
        if (last := self.played[-1]).match.penalties:
            return "penalties" if last.winner == self.winner else "ruling"
        return "place" if self.higher_place_wins else "unknown"

    def opponent(self, team: str) -> str:
        return self.teams[team == self.teams[0]]

    def total(self, team: str) -> Score:
        """The team's and its opponent's goals over the legs so far or, in a series, their wins."""
        if self.is_series:
            winners = [leg.winner for leg in self.played]
            return winners.count(team), winners.count(self.opponent(team))
        scores = [leg.goals_of(team) for leg in self.played]
        return sum(own for own, _ in scores), sum(other for _, other in scores)

    def leg_number(self, fixture: Fixture) -> int:
        """From 1."""
        return [leg.match_id for leg in self.legs].index(fixture.match_id) + 1

    def up_to(self, fixture: Fixture) -> "Tie":
        """As it stood after one of its legs, or before that leg if it is still to be played."""
        legs = self.legs[: self.leg_number(fixture)]
        is_last = bool(fixture.goals) and len(self.played) <= len(legs)
        is_decisive = is_last and (self.is_series or len(legs) == len(self.legs))
        return replace(self, legs=legs, winner=self.winner if is_decisive else None)


def ties(season: SeasonView) -> list[Tie]:
    """In playing order. Where footy does not know the rules, no tie is known to be over."""
    return season.remember("ties", lambda: _ties(season))


def ties_of(season: SeasonView, team: str) -> list[Tie]:
    return [tie for tie in ties(season) if team in tie.teams]


def open_tie(season: SeasonView, team: str) -> Tie | None:
    return next((tie for tie in ties_of(season, team) if not tie.winner), None)


def tie_of(season: SeasonView, fixture: Fixture) -> Tie | None:
    if not (fixture.is_knockout and fixture.is_listed):
        return None
    own = ties_of(season, fixture.home)
    return next((tie for tie in own if any(leg.match_id == fixture.match_id for leg in tie.legs)), None)


def final(season: SeasonView) -> Tie | None:
    """The tie of the last knockout round, once it is known."""
    last = season.rules.rounds[-1:] if season.rules else ()
    return next((tie for tie in ties(season) if tie.stage in last), None)


def final_winner(season: SeasonView) -> str | None:
    tie = final(season)
    return tie.winner if tie else None


def _ties(season: SeasonView) -> list[Tie]:
    state, listed = season_state(season), fixtures(season)
    if state is None:
        found = [
            replace(_tie(season, stage, real), winner=None)
            for stage in STAGES
            for real in as_ties(one.match for one in listed if one.is_knockout and one.match.stage == stage)
        ]
    else:
        found = [
            replace(_tie(season, round_.stage, real), higher_place_wins=round_.higher_place_wins)
            for round_, reals in zip(state.rules.knockout, state.rounds, strict=True)
            for real in reals
        ]
        found += [_tie(season, "third-place", real) for real in state.third_place]
        found += [_tie(season, "play-off", real) for real in state.deciders]
    return sorted(found, key=lambda tie: STAGES.index(tie.stage))


def _tie(season: SeasonView, stage: str, real: RealTie) -> Tie:
    teams = season.evidence.teams
    listed = {one.match_id: one for one in fixtures(season) if one.is_knockout}
    legs = tuple(
        listed.get(leg.match_id) or Fixture(leg, teams[leg.home], teams[leg.away]) for leg in real.legs
    )
    sides = (legs[0].home, legs[0].away) if legs else (teams[real.pair[0]], teams[real.pair[1]])
    return Tie(stage, sides, legs, None if real.winner is None else teams[real.winner], real.is_series)
