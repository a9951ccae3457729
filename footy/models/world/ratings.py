"""A Kalman filter that turns prices and goals into expected goals, for supremacy and for pace.

A price is a measurement of both. A result moves them by one step of Fisher scoring on the Poisson likelihood
of its goals. The covariance between teams is kept, so that one match moves all who are linked to its sides.
"""

import hashlib
from dataclasses import dataclass
from threading import Condition
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from cachetools import LRUCache, cached
from numpy.typing import NDArray

from footy.core.compiling import compiled, compiled_inside
from footy.core.outlook import Floats
from footy.models.kalman import drift, mirror, update
from footy.models.league.divisions import Ints
from footy.models.world.scale import AWAY, HOME, OWN, PACE, SHARED, SUPREMACY, UNUSED, Scale, Sums
from footy.models.world.settings import Dynamics, Settings
from footy.probability.goals import expected_goals
from footy.probability.margins import remove_margin

CLOSING = ["close_home", "close_draw", "close_away"]

_MOST_SUPREMACY = 5.0
_MOST_GOALS = 10.0  # expected of one side
_MOST_WEAKNESS = 3.0  # beyond which a team drifts no faster

_Pair = tuple[float, float]
_Figure = Any  # a float or an array


class Observations(NamedTuple):
    """Prices as expected goals, and results as goals."""

    time: Floats  # in days since 1970
    is_result: NDArray[np.bool_]
    goals: Floats
    terms: Ints  # these three are the matches' `Sums`
    weights: Floats
    known: Floats

    def take(self, rows: np.ndarray | slice) -> "Observations":
        return Observations._make(field[rows] for field in self)


class State(NamedTuple):
    """Arrays are [(supremacy, pace), term], but for the last two, which are by term."""

    mean: Floats
    covariance: Floats
    prior_mean: Floats
    daily_variance: Floats
    decay: Floats
    clock: Floats  # the time up to which a term has drifted; NaN before the first observation
    market_error: Floats  # a variance, once the market's view of a team has been taken for the truth


def played(scale: Scale, matches: pd.DataFrame, time: Floats, own: Ints | int = UNUSED) -> Observations:
    """Goals after 90 minutes, or after extra time where only those are known."""
    goals, at_end = (
        matches[[f"home_{name}", f"away_{name}"]].to_numpy(float) for name in ("goals", "goals_et")
    )
    return _observations(scale, matches, time, np.where(np.isnan(goals), at_end, goals), own, is_result=True)


def priced(
    scale: Scale, matches: pd.DataFrame, time: Floats, odds: pd.DataFrame, own: Ints | int = UNUSED
) -> Observations:
    goals, known = np.full((len(odds), 2), np.nan), odds.notna().all(axis=1).to_numpy()
    goals[known] = expected_goals(remove_margin(odds[known].to_numpy(float)))
    return _observations(scale, matches, time, goals, own, is_result=False)


def in_order(*parts: Observations) -> Observations:
    """By time, and then as given."""
    joined = Observations._make(map(np.concatenate, zip(*parts, strict=True)))
    return joined.take(np.argsort(joined.time, kind="stable"))


def _observations(
    scale: Scale, matches: pd.DataFrame, time: Floats, goals: Floats, own: Ints | int, *, is_result: bool
) -> Observations:
    known = np.isfinite(goals).all(axis=1)
    time, own = time[known], np.broadcast_to(own, known.shape)[known]
    sums = scale.fixtures(matches.loc[known, ["home", "away", "ground"]], time.astype(np.int64), own)
    return Observations(time, np.full(len(time), is_result), goals[known], *sums)


@dataclass
class Ratings:
    settings: Settings
    state: State
    learned: int = 0  # observations

    @classmethod
    def before_any_match(cls, scale: Scale) -> "Ratings":
        priors = [_prior(scale, dynamics) for dynamics in (scale.settings.supremacy, scale.settings.pace)]
        mean, sd, daily_sd, decay = np.stack(priors, axis=1)
        covariance, size = sd[:, :, None] ** 2 * np.eye(scale.size), scale.size
        state = State(
            mean.copy(), covariance, mean, daily_sd**2, decay, np.full(size, np.nan), np.zeros(size)
        )
        return cls(scale.settings, state)

    def with_own_terms(self, count: int) -> "Ratings":
        """A copy with that many more terms, each a match's own."""
        state = State._make(
            np.pad(field, [(0, count * (axis > 0 or field.ndim == 1)) for axis in range(field.ndim)])
            for field in self.state
        )
        own = np.arange(len(self.state.clock), len(state.clock))
        state.covariance[:, own, own] = np.square(
            [[self.settings.supremacy.own_sd], [self.settings.pace.own_sd]]
        )
        state.clock[own] = state.clock[SHARED]
        return Ratings(self.settings, state, self.learned)

    def learn(self, observations: Observations, count: int) -> Floats:
        """From those of the first `count` that are new. Returns the goals expected of each, and a spread."""
        new, self.learned = observations.take(slice(self.learned, count)), max(count, self.learned)
        if len(new.time):
            self._start_clock(new.time[0])
        return _learn(self.state, new, self.settings)

    def measure(self, design: Floats, measured: Floats, noise: Floats) -> None:
        """Learn that each row of `design`, times the terms of supremacy, was `measured` with that noise."""
        mean, covariance = self.state.mean[SUPREMACY], self.state.covariance[SUPREMACY]
        rows = (np.array(values, dtype=float, order="C") for values in (design, measured, noise))
        _measure(mean, covariance, np.arange(len(mean)), *rows)

    def follow_the_market(self, sides: Sums) -> None:
        """From now on, these teams' ratings are the market's view, which may be wrong."""
        _follow_the_market(self.state, sides.terms[:, 0].copy(), self.settings)

    def has_priced(self, matches: Sums) -> NDArray[np.bool_]:
        return self.state.market_error[matches.terms[..., OWN]] > 0

    def drift_until(self, time: float) -> None:
        self._start_clock(time)
        _drift(self.state, np.arange(len(self.state.clock)), time)

    def goals(self, matches: Sums) -> Floats:
        """[..., 2]: each side's expected goals."""
        supremacy, pace = np.moveaxis(self._means(matches), -1, 0)
        return np.stack(_goals(supremacy, pace, self.settings.mismatch), axis=-1)

    def design(self, sides: Sums) -> Floats:
        """[team, term]: the weights of the teams' strengths."""
        design = np.zeros((len(sides.terms), len(self.state.clock)))
        np.put_along_axis(design, sides.terms, sides.weights[:, SUPREMACY], axis=1)
        return design

    def strengths(self, sides: Sums, centre: Floats | None = None) -> tuple[Floats, Floats]:
        """Teams' strengths and how far each may be from the truth, in goals.

        They are measured from their mean, or from the mean that `centre` weights.
        """
        terms, weights = sides.terms, sides.weights[:, SUPREMACY]
        centre = np.full(len(terms), 1 / len(terms)) if centre is None else centre
        covariance, middle = self.state.covariance[SUPREMACY], centre @ self.design(sides)
        own = np.einsum("ta,tab,tb->t", weights, covariance[terms[:, :, None], terms[:, None]], weights)
        with_middle = covariance @ middle
        variance = own - 2 * (weights * with_middle[terms]).sum(axis=1) + middle @ with_middle
        strength = self._means(sides)[:, SUPREMACY]
        sd = np.sqrt(variance.clip(min=0) + self.state.market_error[terms[:, 0]])
        return self.in_goals(strength - centre @ strength), self.in_goals(sd)

    def in_goals(self, supremacy: Floats | float) -> Floats:
        """The goal difference that a small supremacy makes between typical teams."""
        return supremacy * np.exp(self.state.mean[PACE, SHARED])

    def _means(self, sums: Sums) -> Floats:
        return sums.known + np.einsum("...fk,f...k->...f", sums.weights, self.state.mean[:, sums.terms])

    def _start_clock(self, time: float) -> None:
        self.state.clock[np.isnan(self.state.clock)] = time


@cached(
    LRUCache(maxsize=12), key=lambda scale, observations: _digest(scale, observations), condition=Condition()
)
def rate_from_the_start(scale: Scale, observations: Observations) -> Ratings:
    """Answers are kept and shared, since a replay asks for the same years many times: change only a copy."""
    ratings = Ratings.before_any_match(scale)
    ratings.learn(observations, len(observations.time))
    return ratings


def _digest(scale: Scale, observations: Observations) -> tuple:
    digest = hashlib.sha256()
    for array in (scale.newcomers, *observations):
        digest.update(np.ascontiguousarray(array).data)
    return scale.settings, len(scale.teams), digest.digest()


def _prior(scale: Scale, dynamics: Dynamics) -> Floats:
    """[(mean, standard deviation, daily drift, decay), term]."""
    kinds = [
        (0, 0, 0, 0),
        (dynamics.shared, dynamics.shared_sd, dynamics.shared_drift, 0),
        (0, dynamics.team_sd, dynamics.team_drift, dynamics.team_decay),
        (0, dynamics.country_sd, dynamics.country_drift, 0),
    ]
    prior = np.repeat(kinds, [1, 1, len(scale.teams), len(scale.countries)], axis=0).T
    prior[0] += dynamics.newcomer * scale.newcomers
    return prior


@compiled
def _learn(state: State, observations: Observations, settings: Settings) -> Floats:
    expected, sums = np.empty((len(observations.time), 3)), np.empty(2)
    for row in range(len(expected)):
        terms, weights, known = observations.terms[row], observations.weights[row], observations.known[row]
        _drift(state, terms, observations.time[row])
        if not observations.is_result[row] and terms[OWN] != UNUSED:
            _follow_the_market(state, terms[: AWAY + 1], settings)
            state.market_error[terms[OWN]] = settings.market_error**2
        for figure in (SUPREMACY, PACE):
            sums[figure] = known[figure]
            for place in range(len(terms)):
                sums[figure] += weights[figure, place] * state.mean[figure, terms[place]]
        goals = _goals(sums[SUPREMACY], sums[PACE], settings.mismatch)
        if observations.is_result[row]:
            measured, noise = _read_result(observations.goals[row], goals, sums, settings)
        else:
            measured, noise = _read_price(observations.goals[row], terms[OWN] != UNUSED, settings)
        for figure in (PACE, SUPREMACY):
            mean, covariance, value = (
                state.mean[figure],
                state.covariance[figure],
                measured[figure] - known[figure],
            )
            surprise, variance = update(mean, covariance, terms, weights[figure], value, noise[figure], 0.0)
        expected[row, 0], expected[row, 1] = goals
        expected[row, 2] = np.sqrt(np.abs(variance - noise[SUPREMACY]))
        if observations.is_result[row]:
            for side in (HOME, AWAY):
                _after_result(
                    state, terms[side], surprise / noise[SUPREMACY] / weights[SUPREMACY, side], settings
                )
    mirror(state.covariance[SUPREMACY])
    return expected


@compiled
def _measure(
    mean: Floats, covariance: Floats, terms: Ints, design: Floats, measured: Floats, noise: Floats
) -> None:
    for row in range(len(design)):
        update(mean, covariance, terms, design[row], measured[row], noise[row], 0.0)
    mirror(covariance)


@compiled_inside
def _read_result(goals: Floats, expected: _Pair, sums: Floats, settings: Settings) -> tuple[_Pair, _Pair]:
    """The supremacy and the pace that a result measures, and the variance of each."""
    home, away, total = goals[0] - expected[0], goals[1] - expected[1], expected[0] + expected[1]
    margin = min(max(home - away, -settings.most_surprise), settings.most_surprise)
    both = min(max(home + away, -settings.most_surprise), settings.most_surprise)
    return (sums[SUPREMACY] + 2 * margin / total, sums[PACE] + both / total), (4 / total, 1 / total)


@compiled_inside
def _read_price(goals: Floats, has_own_term: bool, settings: Settings) -> tuple[_Pair, _Pair]:
    """The same for a price. Where a match has no term of its own, that is more noise."""
    supremacy = np.log(goals[0] / goals[1])
    pace = np.log(goals[0] * goals[1]) / 2 - settings.mismatch * supremacy**2
    return (supremacy, pace), (
        settings.supremacy.price_sd**2 + (not has_own_term) * settings.supremacy.own_sd**2,
        settings.pace.price_sd**2 + (not has_own_term) * settings.pace.own_sd**2,
    )


@compiled_inside
def _follow_the_market(state: State, teams: Ints, settings: Settings) -> None:
    """The first time, a team's rating is loosened, so that prices can move it."""
    for team in teams:
        if state.market_error[team] == 0:
            state.market_error[team] = settings.market_error**2
            state.daily_variance[SUPREMACY, team] = max(
                state.daily_variance[SUPREMACY, team], settings.drift_ahead**2
            )
            state.covariance[SUPREMACY, team, team] += settings.supremacy.market_gap**2
            state.covariance[PACE, team, team] += settings.pace.market_gap**2


@compiled_inside
def _after_result(state: State, team: int, surprise: float, settings: Settings) -> None:
    """`surprise` is in the team's favour, and divided by its noise."""
    dynamics, mean = settings.supremacy, state.mean[SUPREMACY]
    weakness = min(-mean[team], _MOST_WEAKNESS)
    state.daily_variance[SUPREMACY, team] = dynamics.team_drift**2 * np.exp(dynamics.weak_drift * weakness)
    if state.market_error[team] > 0:
        state.daily_variance[SUPREMACY, team] = max(
            state.daily_variance[SUPREMACY, team], settings.drift_ahead**2
        )
        # Prices fix the market's view, and a result also shows how wrong that view was.
        mean[team] += surprise * state.market_error[team]
        state.covariance[SUPREMACY, team, team] += dynamics.match_drift**2


@compiled
def _drift(state: State, terms: Ints, time: float) -> None:
    """A term drifts only when it is needed, which comes to the same."""
    for term in terms:
        days = time - state.clock[term]
        if days > 0:
            state.clock[term] = time
            for figure in (SUPREMACY, PACE):
                decay = state.decay[figure, term]
                kept = np.exp(-decay * days)
                variance = state.daily_variance[figure, term] * (
                    (1 - kept**2) / (2 * decay) if decay else days
                )
                drift(
                    state.mean[figure],
                    state.covariance[figure],
                    term,
                    kept,
                    state.prior_mean[figure, term],
                    variance,
                )


@compiled_inside
def _goals(supremacy: _Figure, pace: _Figure, mismatch: float) -> tuple[_Figure, _Figure]:
    """For single matches in compiled code, and for arrays outside it."""
    half = np.minimum(np.maximum(supremacy, -_MOST_SUPREMACY), _MOST_SUPREMACY) / 2
    level = pace + mismatch * 4 * half**2
    return np.minimum(np.exp(level + half), _MOST_GOALS), np.minimum(np.exp(level - half), _MOST_GOALS)
