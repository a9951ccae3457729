"""Bradley-Terry with draws, fitted to wins, draws and losses by penalised maximum likelihood.

Older results count for less. The penalty is a normal prior on each log-strength, with the spread that the
league's earlier seasons show, so that unbeaten and new teams get finite strengths. The fit maximises

    sum over matches of 2^(-age / half_life) log P(result) - sum over parameters of ((x - mean) / sd)² / 2

with the P of `davidson`, which extends Bradley and Terry (1952).
"""

import datetime as dt
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from footy.core.evidence import Evidence
from footy.core.outlook import Floats, Outlook
from footy.models import davidson
from footy.models.league.divisions import (
    Ints,
    LeagueSeasons,
    Lookback,
    Origin,
    day_number,
    forecast_seasons,
    origins,
    read_current_seasons,
    variance_about_mean,
)
from footy.models.league.shrinkage import measure_conditions, measure_prior
from footy.probability.goals import expected_goals

LOOKBACK = Lookback(own=4, neighbours=1)

_NEWTON_STEPS = 30
_TOLERANCE = 1e-5  # of a step; the error that it leaves is about its square
_CONDITIONS_SD = 0.15

# Each result's log weight, by home strength, away strength, home advantage and draw level.
_DESIGN = np.array([[1, 0, 1 / 2, 0], [1 / 3, 1 / 3, 0, 1], [0, 1, -1 / 2, 0]])


class Settings(NamedTuple):
    """benchmarks/tune.py fits these, on seasons before 2023-24 only."""

    half_life: float = 332.0  # days
    spread: float = 2.15  # of the prior, as a multiple of the league's measured spread
    newcomer_spread: float = 0.77
    promoted: float = -0.69  # prior means, in the same unit
    relegated: float = 0.82


TUNED = Settings()


@dataclass(frozen=True)
class ResultCounts:
    """Weighted counts of results, [fit, pairing, 3], between `home` and `away` at `ground`."""

    home: Ints
    away: Ints
    ground: Floats
    counts: Floats


def fit(counted: ResultCounts, prior_mean: Floats, prior_sd: Floats) -> tuple[Floats, Floats]:
    """Posterior modes [fit, parameter] and their precision matrices, by Newton's method on all fits at once.

    The parameters are the teams' log-strengths, then the home advantage and the draw level.
    """
    size, fits = len(prior_mean), len(counted.counts)
    to_gradient, to_curvature = _scatter_matrices(counted, size)
    total = counted.counts.sum(axis=-1, keepdims=True)
    modes = np.tile(prior_mean, (fits, 1))
    for _ in range(_NEWTON_STEPS):
        conditions = davidson.Conditions(modes[:, -2:-1], modes[:, -1:])
        chances = davidson.chances(modes[:, counted.home], modes[:, counted.away], counted.ground, conditions)
        expected = total * chances
        gradient = (counted.counts - expected).reshape(fits, -1) @ to_gradient
        gradient -= (modes - prior_mean) / prior_sd**2
        curvature = (expected * np.roll(chances, 1, axis=-1)).reshape(fits, -1) @ to_curvature
        precision = curvature.reshape(fits, size, size) + np.diag(prior_sd**-2)
        step = np.linalg.solve(precision, gradient[..., None])[..., 0]
        modes += step / np.abs(step).max(axis=1, keepdims=True).clip(min=1)
        if np.abs(step).max() < _TOLERANCE:
            break
    return modes, precision


def forecast_matches(evidence: Evidence, since: dt.date) -> pd.DataFrame:
    def goals(league: LeagueSeasons) -> Floats:
        return expected_goals(match_chances(league, since=day_number(since)))

    return forecast_seasons(evidence, since, LOOKBACK, goals)


def outlook(evidence: Evidence) -> Outlook:
    league = read_current_seasons(evidence, LOOKBACK)
    tomorrow = np.array([day_number(evidence.today) + 1])
    [mode], [precision] = _fit_league(league, tomorrow, TUNED)
    teams = slice(len(evidence.teams))
    variance = variance_about_mean(np.linalg.inv(precision)[teams, teams])
    matches = sum(division.results.sum() for division in (*league.own_earlier, league.current))
    note = f"Fitted to who won in {matches:.0f} matches, the recent ones counting most."
    return davidson.season_outlook(mode[teams], np.sqrt(variance), davidson.Conditions(*mode[-2:]), note)


def match_chances(league: LeagueSeasons, settings: Settings = TUNED, since: int = 0) -> Floats:
    """[match, 3], from a fit on the morning of each match day. NaN before the day `since`."""
    season = league.current
    days, day = season.match_days
    due, _ = _fit_league(league, days[days >= since], settings)
    modes = np.vstack([np.full((len(days) - len(due), due.shape[1]), np.nan), due])
    conditions = davidson.Conditions(modes[day, -2], modes[day, -1])
    return davidson.chances(modes[day, season.home], modes[day, season.away], season.ground, conditions)


def _fit_league(league: LeagueSeasons, days: Ints, settings: Settings) -> tuple[Floats, Floats]:
    """One fit for each of `days`. The current teams come first, then those that have left the division."""
    seasons = [league.current, *league.own_earlier]
    teams = pd.Index(list(dict.fromkeys(team for season in seasons for team in season.teams)))
    return fit(_count_results(league, teams, days, settings.half_life), *_prior(league, len(teams), settings))


def _count_results(league: LeagueSeasons, teams: pd.Index, days: Ints, half_life: float) -> ResultCounts:
    seasons = [league.current, *league.own_earlier]
    sides = np.hstack([teams.get_indexer(season.teams)[[season.home, season.away]] for season in seasons])
    ground = np.concatenate([season.ground for season in seasons]).astype(np.int64)
    results = np.concatenate([season.results for season in seasons])
    match, result = results.nonzero()

    shape = (len(teams), len(teams), 3)
    pairings, pairing = np.unique(
        np.ravel_multi_index((*sides, ground + 1), shape)[match], return_inverse=True
    )
    age = days[:, None] - np.concatenate([season.day for season in seasons])[match]
    weights = np.where(age > 0, np.exp2(-np.abs(age) / half_life), 0)
    cells = (np.arange(len(match)), 3 * pairing + result)
    counts = weights @ sparse.csr_array((np.ones(len(match)), cells), shape=(len(match), 3 * len(pairings)))
    home, away, side = np.unravel_index(pairings, shape)
    return ResultCounts(home, away, (side - 1).astype(float), counts.reshape(len(days), len(pairings), 3))


def _prior(league: LeagueSeasons, teams: int, settings: Settings) -> tuple[Floats, Floats]:
    own = league.own_earlier
    conditions = measure_conditions(own)
    spread = np.sqrt(measure_prior(own).var_true) * davidson.strength_per_point(conditions)
    origin = origins(league)
    origin = np.pad(origin, (0, teams - len(origin)), constant_values=Origin.UNKNOWN)
    arrived = [origin == Origin.BELOW, origin == Origin.ABOVE]
    mean = spread * np.select(arrived, [settings.promoted, settings.relegated])
    sd = spread * np.where(np.any(arrived, axis=0), settings.newcomer_spread, settings.spread)
    return np.r_[mean, conditions.home_advantage, conditions.draw_level], np.r_[sd, [_CONDITIONS_SD] * 2]


def _scatter_matrices(counted: ResultCounts, size: int) -> tuple[sparse.csr_array, sparse.csr_array]:
    """Maps from [pairing, result] to the gradient and the flattened curvature.

    The covariance of three results' design rows d is the sum of p_a p_b (d_a - d_b)(d_a - d_b)' over the
    three pairs of results, so each result is paired with the one before it.
    """
    pairings = len(counted.home)
    design = np.tile(_DESIGN, (pairings, 1, 1))
    design[..., 2] *= counted.ground[:, None]
    contrast = (design - np.roll(design, 1, axis=1)).reshape(-1, 4)
    shared = np.full(pairings, size - 2)
    columns = np.column_stack([counted.home, counted.away, shared, shared + 1]).repeat(3, axis=0)

    def scatter(values: Floats, targets: Ints, width: int) -> sparse.csr_array:
        starts = np.arange(3 * pairings + 1) * np.prod(targets.shape[1:])
        return sparse.csr_array((values.ravel(), targets.ravel(), starts), shape=(3 * pairings, width))

    products = contrast[:, :, None] * contrast[:, None, :]
    cells = columns[:, :, None] * size + columns[:, None, :]
    return scatter(design, columns, size), scatter(products, cells, size**2)
