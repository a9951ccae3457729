"""Rating a run of seasons, each from where the last one ended."""

from collections.abc import Callable, Iterator, Sequence
from copy import deepcopy
from dataclasses import dataclass
from threading import Lock

import numpy as np
from cachetools import LRUCache, cached

from footy.competitions import Edition
from footy.core.outlook import Floats
from footy.models.league.divisions import Division, Ints, LeagueSeasons, origins, with_earlier_seasons
from footy.models.league.odds_ratings import stakes, summer, tracking
from footy.models.league.odds_ratings.settings import TUNED, Reading, Settings
from footy.models.league.odds_ratings.signals import Signals, read_signals

_LEAST_PACE, _MOST_PACE = 1.4, 3.6
_MOST_SUPREMACY_SHARE = 0.75  # of pace, so that the weaker side can always score

Rules = Callable[[Division], Edition | None]  # its zones and deductions, where they are known


@dataclass(frozen=True)
class PreparedDivision:
    """A division with everything about it that does not depend on the settings."""

    division: Division
    signals: Signals
    origins: Ints
    run_in: stakes.RunIn | None


@dataclass(frozen=True)
class Ratings:
    """A season's supremacy from `start` to after its last match, and its pace after that."""

    start: tracking.Belief
    matches: tracking.Matches
    track: tracking.Track
    supremacy: tracking.Belief
    pace: tracking.Belief
    pace_track: tracking.Track
    match_goals: Floats  # [match, 2], expected before each


def prepare(divisions: Sequence[Division], rules: Rules | None) -> list[PreparedDivision]:
    """`divisions` are those of one pool, oldest first. With no `rules`, stakes are left out, for speed."""
    return [_prepare(league, rules) for league in with_earlier_seasons(divisions)]


def rate(seasons: Sequence[PreparedDivision], settings: Settings) -> Iterator[Ratings]:
    return _rate(seasons, settings, [])


def rate_current(league: LeagueSeasons, rules: Rules) -> Ratings:
    [ratings] = _rate([_prepare(league, rules)], TUNED, [*_ends(league.earlier, rules)])
    return ratings


def _prepare(league: LeagueSeasons, rules: Rules | None) -> PreparedDivision:
    division = league.current
    run_in = _run_in(division, rules(division), stakes.usual_meetings(league.own_earlier)) if rules else None
    return PreparedDivision(division, _signals(division), origins(league), run_in)


def _rate(
    seasons: Sequence[PreparedDivision], settings: Settings, ended: list[summer.SeasonEnd]
) -> Iterator[Ratings]:
    """Adds each season to those that have `ended`."""
    for season in seasons:
        division = season.division
        earlier = [past for past in ended if division.follows(past.division)]
        start = summer.start_season(division, season.origins, earlier, settings)
        ratings = _rate_season(season, start, settings)
        yield ratings
        if len(division.day):
            ended.append(
                summer.end_season(division, start, ratings.supremacy, ratings.track, ratings.pace, earlier)
            )


# Each forecast of a season, on any day, starts from the same finished ones.
@cached(
    LRUCache(maxsize=8),
    key=lambda divisions, rules: tuple((division.digest, repr(rules(division))) for division in divisions),
    lock=Lock(),
)
def _ends(divisions: Sequence[Division], rules: Rules) -> list[summer.SeasonEnd]:
    ended: list[summer.SeasonEnd] = []
    for _ in _rate(prepare(divisions, rules), TUNED, ended):
        pass
    return ended


def goals_from(supremacy: Floats, even_pace: Floats, reading: Reading) -> Floats:
    """[..., 2] expected goals. `even_pace` is the pace that the match would have between equal sides."""
    pace = np.clip(even_pace + _mismatch_pace(supremacy, reading), _LEAST_PACE, _MOST_PACE)
    supremacy = supremacy.clip(-_MOST_SUPREMACY_SHARE * pace, _MOST_SUPREMACY_SHARE * pace)
    return np.stack([pace + supremacy, pace - supremacy], axis=-1) ** 2 / 4


# A backtest reads a finished season again for each of the seasons that follow it.
@cached(LRUCache(maxsize=48), key=lambda division, *rest: (division.digest, repr(rest)), lock=Lock())
def _run_in(division: Division, edition: Edition | None, meetings: float) -> stakes.RunIn | None:
    return stakes.read_run_in(division, edition, meetings)


# A cycle reads each season for its own league, for those beside it and for the ratings of all clubs.
@cached(LRUCache(maxsize=512), key=lambda division: division.digest, lock=Lock())
def _signals(division: Division) -> Signals:
    return read_signals(division.figures, division.ground)


def _rate_season(season: PreparedDivision, start: summer.Start, settings: Settings) -> Ratings:
    division, signals, reading, late = season.division, season.signals, settings.reading, settings.stakes
    supremacy, pace = deepcopy(start.supremacy), start.pace
    idle, draw_suits, lateness = stakes.motives(season.run_in, len(division.day), late)
    performance, noise = signals.performance(reading)
    matches = tracking.Matches(
        day=division.day,
        home=division.home,
        away=division.away,
        away_sign=-1.0,
        ground=division.ground,
        idleness=idle[:, 0] - idle[:, 1] + late.at_home * division.ground * idle.sum(axis=1),
        lateness=lateness,
        level_share=1 - late.levelling * idle[:, ::-1],
        price=signals.market_supremacy(reading),
        performance=performance,
        performance_noise=noise,
        result=signals.result,
    )
    track = tracking.track(matches, supremacy, settings.supremacy)

    occasion = late.draw_pace * draw_suits + late.late_pace * lateness
    known = occasion + _mismatch_pace(
        np.where(np.isnan(signals.price), track.forecast, signals.price), reading
    )
    paces = matches._replace(
        away_sign=1.0,
        ground=np.ones_like(noise),
        idleness=idle.sum(axis=1),
        level_share=np.ones_like(idle),
        price=signals.market_pace(reading) - known,
        performance=signals.goals - known,
        performance_noise=np.full_like(noise, reading.pace_noise),
        result=signals.goals - known,
    )
    pace_track = tracking.track(paces, pace, settings.pace)
    goals = goals_from(track.forecast, pace_track.forecast + occasion, reading)
    return Ratings(start.supremacy, matches, track, supremacy, pace, pace_track, goals)


def _mismatch_pace(supremacy: Floats, reading: Reading) -> Floats:
    return reading.mismatch_pace * supremacy**2 + reading.favourite_pace * np.abs(supremacy)
