"""Score forecasts of a league's final table, made before the season, after five rounds and at halfway."""

import datetime as dt

import numpy as np
import pandas as pd

from footy.competitions import Format
from footy.competitions.audit import playable_format
from footy.core.evidence import Evidence
from footy.errors import CannotForecast
from footy.models import ModelChoice, load_model
from footy.scoring.summary import pooled
from footy.simulation.simulate import simulate
from footy.simulation.standings import standings
from footy.simulation.state.edition import edition_state

_RUNS = 5_000
_EARLY_ROUNDS = 5


def score_season(evidence: Evidence, model: ModelChoice) -> pd.DataFrame:
    """One row per moment and team. Points are those won on the pitch, since no model foresees a deduction."""
    known = known_at_moments(evidence)
    final = table_by_team(evidence).assign(champion=_champions(evidence))
    return pd.concat(
        _score_forecast(then, model, final).assign(moment=moment) for moment, then in known.items()
    ).assign(competition=evidence.competition.slug, season=evidence.season, model=str(model))


def known_at_moments(evidence: Evidence) -> dict[str, Evidence]:
    """What each forecast is made from. Raises CannotForecast for a season that cannot be scored."""
    rules, name = evidence.edition.format, evidence.name
    if evidence.competition.kind != "league" or rules is None:
        raise CannotForecast(f"Season forecasts are scored only for leagues of a known format, not {name}.")
    if table_by_team(evidence)["played"].min() < rules.fewest_table_matches - 1:
        raise CannotForecast(f"{name} has not been played to the end, so its final table is not scored.")
    return {moment: evidence.as_of(day) for moment, day in _moments(evidence, rules).items()}


def summarise_seasons(scored: pd.DataFrame) -> pd.DataFrame:
    """One row per competition, season, model and moment, then the same pooled as `all`."""
    return pd.DataFrame(
        {
            "competition": competition,
            "season": season,
            "model": model,
            "moment": moment,
            "teams": len(teams),
            "ppg_rmse": np.sqrt(np.square(teams["ppg_error"]).mean()),
            "coverage_80": teams["covered"].mean(),
            "title_log_loss": teams["title_log_loss"].mean(),
            "title_brier": np.square(teams["title_error"]).mean(),
            "relegation_brier": np.square(teams["relegation_error"]).mean(),
        }
        for competition, season, rows in pooled(scored)
        for (model, moment), teams in rows.groupby(["model", "moment"], sort=False)
    )


def _moments(evidence: Evidence, rules: Format) -> dict[str, dt.date]:
    """A number of rounds has gone by once that many rounds' worth of matches has been played."""
    days = evidence.matches.loc[evidence.matches["finished"], "date"].dropna().dt.date.tolist()
    moments = {"before the season": days[0]}
    for moment, rounds in (("after five rounds", _EARLY_ROUNDS), ("halfway", rules.table_matches // 2)):
        if 0 < (played := rounds * rules.matches_a_round) < len(days):
            moments[moment] = days[played - 1] + dt.timedelta(days=1)
    return moments


def _champions(evidence: Evidence) -> np.ndarray:
    """By team, 1 for the champions and 0 for the rest. All are NaN if the final's winner is not known."""
    if playable_format(evidence).title_by_table:
        return (table_by_team(evidence)["position"] == 1).to_numpy(float)
    winner = next((tie.winner for tie in edition_state(evidence).rounds[-1]), None)
    return np.full(len(evidence.teams), np.nan) if winner is None else np.eye(len(evidence.teams))[winner]


def _score_forecast(known: Evidence, model: ModelChoice, final: pd.DataFrame) -> pd.DataFrame:
    outlook, rules = load_model(model, known.competition).outlook(known), playable_format(known)
    simulation, so_far = simulate(known, outlook, runs=_RUNS), table_by_team(known)
    points = final["points"] - final["adjustment"] + so_far["adjustment"]
    to_play = (final["played"] - so_far["played"]).where(lambda matches: matches > 0)
    title, is_champion = simulation.chances["champion"], final["champion"]
    down = [place for zone in rules.zones if zone.name == "relegation" for place in zone.places]
    relegation = simulation.positions[:, np.array(down, dtype=int) - 1].sum(axis=1) if down else np.nan
    return pd.DataFrame(
        {
            "ppg_error": (simulation.expected_points - points) / to_play,
            "covered": points.between(simulation.points_percentile(10), simulation.points_percentile(90)),
            "title_error": title - is_champion,
            # A champion that won in no run is taken to have won in half of one.
            "title_log_loss": np.where(is_champion == 1, -np.log(np.maximum(title, 0.5 / _RUNS)), np.nan),
            "relegation_error": relegation - final["position"].isin(down),
        }
    )


def table_by_team(evidence: Evidence) -> pd.DataFrame:
    """In the order of `evidence.teams`, as a simulation is."""
    return standings(evidence).set_index("team").loc[list(evidence.teams)]
