"""Fitting a model and simulating an edition: the work of the forecast step, apart from the store."""

import datetime as dt
import logging
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

import pandas as pd

from footy.competitions.audit import audit
from footy.core.evidence import Evidence, World
from footy.core.outlook import MATCH_FORECAST_COLUMNS
from footy.core.remembering import remembered
from footy.core.stages import TABLE_STAGES
from footy.cycle.scenario import NOTHING, Scenario
from footy.errors import CannotForecast, FootyError
from footy.models import ModelChoice, load_model
from footy.models.outrights import market_chances
from footy.simulation.results.projection import Projection
from footy.simulation.simulate import simulate

_REPLAY_RUNS = 20_000
_MATCHES_WATCHED = 24
_log = logging.getLogger(__name__)


def project(
    evidence: Evidence, model: ModelChoice, runs: int, seed: int = 0, scenario: Scenario = NOTHING
) -> Projection:
    """Raises CannotForecast if the audit withholds the forecast, or the model cannot make it."""
    _refuse(audit(evidence).why_no_season_forecast)
    fitted = _fit(evidence, model)
    return with_simulation(fitted, evidence, runs, seed, scenario)


def with_simulation(
    fitted: Projection, evidence: Evidence, runs: int, seed: int = 0, scenario: Scenario = NOTHING
) -> Projection:
    """Simulates again from a fit that already exists, as a what-if does."""
    watch = coming_matches(evidence)["match_id"].head(_MATCHES_WATCHED).tolist()
    supposed, outlook = scenario.evidence(evidence), scenario.outlook(fitted.outlook, evidence)
    simulation = simulate(supposed, outlook, runs=runs, seed=seed, given=scenario.results, watch=watch)
    # The odds know nothing of what a what-if supposes.
    return replace(
        fitted, simulation=simulation, market={} if scenario else market_chances(evidence, simulation)
    )


def coming_matches(evidence: Evidence) -> pd.DataFrame:
    matches = evidence.matches
    return matches[~matches["finished"] & (matches["date"] >= pd.Timestamp(evidence.today))]


def fit(evidence: Evidence, model: ModelChoice) -> Projection:
    """The teams' strengths alone, which need no format."""
    _refuse(audit(evidence).why_no_forecasts)
    return _fit(evidence, model)


def forecast_matches(evidence: Evidence, model: ModelChoice, match_ids: Collection[int]) -> pd.DataFrame:
    """Each from earlier days only. A match gets none if nothing was known of either side."""
    _refuse(audit(evidence).why_no_forecasts)
    wanted = evidence.matches[evidence.matches["match_id"].isin(match_ids)]
    if wanted.empty or (wanted := wanted[_is_informed(evidence)[wanted.index]]).empty:
        return pd.DataFrame(columns=MATCH_FORECAST_COLUMNS)
    forecasts = load_model(model, evidence.competition).forecast_matches(
        evidence, wanted["date"].min().date()
    )
    return forecasts.loc[forecasts["match_id"].isin(wanted["match_id"]), MATCH_FORECAST_COLUMNS]


@remembered
def _is_informed(evidence: Evidence) -> pd.Series:
    """By match: whether its day began with a result of either side or, in a tournament, with any odds."""
    matches, first_played = evidence.matches, _first_results(evidence.history)
    if evidence.world:
        first_played = pd.concat([first_played, _first_results_in(evidence.world)]).groupby(level=0).min()
    informed = pd.Series(False, index=matches.index)
    for side in ("home", "away"):
        informed |= matches["date"] > first_played.reindex(matches[side]).to_numpy()
    odds = pd.concat([evidence.prices["taken_at"], evidence.outrights["taken_at"]])
    if evidence.competition.kind == "tournament" and len(odds):
        informed |= matches["date"] > odds.min().tz_convert(evidence.edition.timezone).tz_localize(None)
    return informed


def _first_results(matches: pd.DataFrame) -> pd.Series:
    """The date of each team's."""
    dates = matches["date"].where(matches["finished"])
    return pd.concat(dates.groupby(matches[side]).min() for side in ("home", "away")).groupby(level=0).min()


@remembered
def _first_results_in(world: World) -> pd.Series:
    return _first_results(world.matches)


def _refuse(reason: str | None) -> None:
    if reason:
        raise CannotForecast(reason)


def _fit(evidence: Evidence, model: ModelChoice) -> Projection:
    outlook = load_model(model, evidence.competition).outlook(evidence)
    return Projection(
        str(model), evidence.today, int(evidence.matches["finished"].sum()), evidence.teams, outlook, None
    )


@dataclass(frozen=True)
class ForecastJob:
    """One model's work on one edition. It holds all that it needs, so that another machine can do it."""

    evidence: Evidence
    model: ModelChoice
    runs: int
    match_ids: Sequence[int]  # the matches to forecast, played or not
    replay_days: Sequence[dt.date]


@dataclass
class Done:
    matches: pd.DataFrame = field(default_factory=lambda: pd.DataFrame(columns=MATCH_FORECAST_COLUMNS))
    replays: list[Projection] = field(default_factory=list)
    live: Projection | None = None
    problem: str | None = None
    failed: bool = False
    hung: bool = False
    put_off_from: dt.date | None = None  # the first day that a slow model had no time to replay


def run(job: ForecastJob) -> Done:
    """Does as much as can be done: a league with no format still gets match forecasts and strengths."""
    done, evidence = Done(), job.evidence
    try:
        done.matches = forecast_matches(evidence, job.model, job.match_ids)
        done.live = _fit(evidence, job.model)
        _refuse(audit(evidence).why_no_season_forecast)
        done.live = with_simulation(done.live, evidence, job.runs)
        for day in job.replay_days:
            with suppress(CannotForecast):
                done.replays.append(project(evidence.as_of(day), job.model, min(job.runs, _REPLAY_RUNS)))
    except CannotForecast as error:
        done.problem = str(error)
    except Exception as error:
        # One competition's fault must not cost the others their forecasts before kick-off.
        if not isinstance(error, FootyError):
            _log.exception("%s failed on %s", job.model, evidence.competition.slug)
        done.problem, done.failed = str(error) or repr(error), True
    return done


def replay_days(evidence: Evidence, last_played: int | None) -> list[dt.date]:
    """The first day of each round that went by with no forecast, so that chances over time have no gap."""
    played = evidence.matches[evidence.matches["finished"] & evidence.matches["date"].notna()]
    a_round = max(len(evidence.teams) // 2, 1)
    days, previous_day, previous_stage = [], None, None
    for before, (day, stage) in enumerate(zip(played["date"].dt.date, played["stage"], strict=True)):
        new_knockout_round = stage != previous_stage and stage not in TABLE_STAGES
        since = a_round if last_played is None else before - last_played
        if day != previous_day and (since >= a_round or (new_knockout_round and since > 0)):
            days.append(day)
            last_played = before
        previous_day, previous_stage = day, stage
    return days
