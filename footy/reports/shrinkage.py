"""How much of a league's early form carries on, and what that says of its teams now."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import NormalDist

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from footy.core.evidence import Evidence
from footy.core.outlook import Floats
from footy.errors import InputError
from footy.models.league.anchored_shrinkage import Anchors, measure_anchors
from footy.models.league.divisions import (
    Division,
    Ints,
    LeagueSeasons,
    read_divisions,
    with_earlier_seasons,
)
from footy.models.league.shrinkage import FEWEST_MATCHES, Prior, measure_prior
from footy.reports.shared.selection import select_evidence
from footy.simulation.standings import overall_standings
from footy.store.queries.evidence import load_editions
from footy.store.workspace import Workspace, season_of

_LEADERS_AFTER = 5
_FEWEST_LEFT = 5  # matches, for the rest of a season to be worth comparing with its start
_DRAWS = 10_000
_Z80 = NormalDist().inv_cdf(0.9)

_Places = dict[tuple[str, str, str], int]  # by competition, season and team


@dataclass(frozen=True)
class ShrinkageReport:
    """Measured on finished seasons, pooled over the leagues. Rates are points per game.

    summary: the prior; `kept_after_*` is the share of early form that it predicts will last, and
        `carried_after_*` the share that did.
    rounds: round, team_seasons, predicted, observed, observed_p10, observed_p90; the root mean square error
        over the rest of the season as error_table, error_shrunken and error_sharper; leaders, and
        finished_top: how many of those ended top or joint top on points won.
    leaders: those top or joint top after five matches: competition, season, team, early_ppg, predicted_ppg,
        later_ppg, and final_position, the place in the real table.
    teams: each league's latest season: competition, season, team, played, points, ppg, and shrunken and
        sharper, each with `_p10` and `_p90`.
    """

    summary: dict[str, float | None]
    rounds: pd.DataFrame
    leaders: pd.DataFrame
    teams: pd.DataFrame


def shrinkage_report(
    workspace: Workspace,
    competitions: Sequence[str],
    first: str | None = None,
    last: str | None = None,
    as_of: dt.date | None = None,
) -> ShrinkageReport:
    """With `as_of`, from what was known when that day began."""
    finished: list[LeagueSeasons] = []
    latest: list[LeagueSeasons] = []
    places: _Places = {}
    for slug in dict.fromkeys(workspace.catalogue.get(name).slug for name in competitions):
        evidence, leagues = _seasons_in_range(workspace, slug, first, last, as_of)
        over = [seasons for seasons in leagues if _is_over(seasons.current, evidence)]
        finished += over
        places |= _final_places(workspace, evidence, [seasons.current.season for seasons in over])
        latest += leagues[-1:]
    if len({seasons.current.worth for seasons in latest}) > 1:
        raise InputError("These leagues give different points for a win or a draw. Measure each alone.")
    prior = measure_prior([seasons.current for seasons in finished])
    if not prior.team_seasons:
        raise InputError(
            f"The store has no finished season of {', '.join(competitions)} in that range to measure. "
            "Load earlier ones with `footy follow --since` or `footy import`."
        )
    anchors = measure_anchors(finished, prior)
    sample = _TeamSeasons.of(finished, anchors)
    rounds, leaders = _rounds(sample, prior, anchors), _leaders(sample, prior, places)
    teams = pd.concat([_teams(seasons, prior, anchors) for seasons in latest], ignore_index=True)
    return ShrinkageReport(_summary(prior, anchors, rounds, sample), rounds, leaders, teams)


def top_team(standings: pd.DataFrame) -> str:
    """The first in the table or, of the firsts of several conferences, the one with the most points."""
    firsts = standings[standings["position"] == 1]
    return firsts.loc[firsts["points"].idxmax(), "team"]


def chances_of_being_best(teams: pd.DataFrame) -> dict[str, float]:
    """Of a league's rows of `ShrinkageReport.teams`: the chance that each has the highest `sharper` level."""
    sd = (teams["sharper_p90"] - teams["sharper"]).to_numpy() / _Z80
    levels = np.random.default_rng(0).normal(teams["sharper"], sd, (_DRAWS, len(teams)))
    return dict(
        zip(teams["team"], np.bincount(levels.argmax(axis=1), minlength=len(teams)) / _DRAWS, strict=True)
    )


def _seasons_in_range(
    workspace: Workspace, slug: str, first: str | None, last: str | None, as_of: dt.date | None
) -> tuple[Evidence, list[LeagueSeasons]]:
    league = workspace.catalogue.get(slug)
    if league.kind != "league":
        raise InputError(f"Shrinkage is measured on leagues, and {league.name} is a tournament.")
    first, last = (season and season_of(league, season) for season in (first, last))
    if first and last and first > last:
        raise InputError(f"The first season, {first}, comes after the last, {last}.")
    evidence = select_evidence(workspace, slug, None, as_of, with_history=True)
    nearby = evidence.history[(evidence.history["tier"] - league.tier).abs() <= 1]
    rules = league.edition(last or evidence.season).format
    return evidence, [
        seasons
        for seasons in with_earlier_seasons(
            [division.scored_by(rules) for division in read_divisions(nearby)]
        )
        if seasons.current.competition == slug
        and (first or "") <= seasons.current.season <= (last or evidence.season)
    ]


def _is_over(division: Division, evidence: Evidence) -> bool:
    league = evidence.competition
    if division.season < league.season_on(evidence.today):
        return True
    rules = league.edition(division.season).format
    return rules is not None and division.played.sum() >= 2 * rules.total_table_matches * max(
        len(rules.tournaments), 1
    )


def _final_places(workspace: Workspace, latest: Evidence, seasons: Sequence[str]) -> _Places:
    places: _Places = {}
    with workspace.store.reading() as connection:
        for edition in (
            load_editions(connection, latest.competition, seasons, latest.today) if seasons else ()
        ):
            table = overall_standings(replace(edition, cut_off=latest.cut_off))
            for team, place in zip(table["team"], table["position"], strict=True):
                places[latest.competition.slug, edition.season, team] = place
    return places


@dataclass(frozen=True)
class _TeamSeasons:
    """One row for each team in each season."""

    teams: pd.DataFrame  # competition, season, team
    ended_top: NDArray[np.bool_]  # or joint top, on points won, as the early leaders are
    edition: Ints  # a number for each league's season
    running: Floats  # [row, n]: points from the team's first n matches
    played: Floats
    level: Floats  # what last season said

    @classmethod
    def of(cls, leagues: Sequence[LeagueSeasons], anchors: Anchors) -> "_TeamSeasons":
        seasons = [league.current for league in leagues]
        played = np.concatenate([season.played for season in seasons])
        whole = played >= FEWEST_MATCHES
        rows = [(season.competition, season.season, team) for season in seasons for team in season.teams]
        return cls(
            pd.DataFrame(rows, columns=["competition", "season", "team"])[whole],
            np.concatenate([season.points == season.points.max() for season in seasons])[whole],
            np.repeat(np.arange(len(seasons)), [len(season.teams) for season in seasons])[whole],
            np.vstack([_running_points(season, int(played.max())) for season in seasons])[whole],
            played[whole],
            np.concatenate([anchors.levels(league) for league in leagues])[whole],
        )

    def later_ppg(self, after: int) -> Floats:
        return (self.running[:, -1] - self.running[:, after]) / np.maximum(self.played - after, 1)

    def leading(self, after: int) -> NDArray[np.bool_]:
        best = np.zeros(self.edition.max() + 1)
        np.maximum.at(best, self.edition, self.running[:, after])
        return self.running[:, after] == best[self.edition]


def _running_points(season: Division, rounds: int) -> Floats:
    counted = season.in_table & season.results.any(axis=1)
    team = np.column_stack([season.home, season.away])[counted].ravel()
    gained = np.column_stack([season.results @ season.worth, season.results @ season.worth[::-1]])[
        counted
    ].ravel()
    order = np.argsort(team, kind="stable")
    match_number = np.arange(len(team)) - np.searchsorted(team[order], team[order]) + 1
    points = np.zeros((len(season.teams), rounds + 1))
    points[team[order], match_number] = gained[order]
    return points.cumsum(axis=1)


def _rounds(sample: _TeamSeasons, prior: Prior, anchors: Anchors) -> pd.DataFrame:
    rows = []
    for after in range(1, int(np.median(sample.played)) - _FEWEST_LEFT + 1):
        kept = sample.played >= after + _FEWEST_LEFT
        points, later = sample.running[kept, after], sample.later_ppg(after)[kept]
        slope, slope_sd = _slope(points / after, later)
        estimates = {
            "table": points / after,
            "shrunken": prior.estimate(points, after),
            "sharper": anchors.prior.estimate(points, after, toward=sample.level[kept]),
        }
        leading = sample.leading(after)
        rows.append(
            {"round": after, "team_seasons": kept.sum(), "predicted": prior.kept(after)}
            | _with_interval("observed", slope, slope_sd)
            | {f"error_{name}": np.sqrt(np.mean((rate - later) ** 2)) for name, rate in estimates.items()}
            | {"leaders": leading.sum(), "finished_top": (leading & sample.ended_top).sum()}
        )
    return pd.DataFrame(rows)


def _slope(early: Floats, later: Floats) -> tuple[float, float]:
    """Of later on early form by least squares, and its standard error."""
    early, later = early - early.mean(), later - later.mean()
    if not (spread := early @ early):
        return np.nan, np.nan
    slope = early @ later / spread
    return slope, np.sqrt(np.mean((later - slope * early) ** 2) / spread)


def _leaders(sample: _TeamSeasons, prior: Prior, places: _Places) -> pd.DataFrame:
    points = sample.running[:, _LEADERS_AFTER]
    table = sample.teams.assign(
        final_position=[places[key] for key in sample.teams.itertuples(index=False, name=None)],
        early_ppg=points / _LEADERS_AFTER,
        predicted_ppg=prior.estimate(points, _LEADERS_AFTER),
        later_ppg=sample.later_ppg(_LEADERS_AFTER),
    )
    return table[sample.leading(_LEADERS_AFTER)].reset_index(drop=True)


def _teams(seasons: LeagueSeasons, prior: Prior, anchors: Anchors) -> pd.DataFrame:
    season = seasons.current
    points, played = season.points, season.played
    sharper = anchors.prior.estimate(points, played, toward=anchors.levels(seasons))
    table = pd.DataFrame(
        {"competition": season.competition, "season": season.season, "team": season.teams}
        | {"played": played.astype(int), "points": points.astype(int)}
        | {"ppg": points / np.where(played > 0, played, np.nan)}
        | _with_interval("shrunken", prior.estimate(points, played), prior.estimate_sd(played))
        | _with_interval("sharper", sharper, anchors.prior.estimate_sd(played))
    )
    return table.sort_values(["shrunken", "sharper", "team"], ascending=[False, False, True])


def _with_interval(name: str, value: Floats | float, sd: Floats | float) -> dict[str, Floats | float]:
    return {name: value, f"{name}_p10": value - _Z80 * sd, f"{name}_p90": value + _Z80 * sd}


def _summary(
    prior: Prior, anchors: Anchors, rounds: pd.DataFrame, sample: _TeamSeasons
) -> dict[str, float | None]:
    observed = rounds.set_index("round")["observed"].dropna().to_dict()
    leading = sample.leading(_LEADERS_AFTER)
    return {
        "team_seasons": prior.team_seasons,
        "mean_ppg": prior.mean_ppg,
        "var_game": prior.var_game,
        "var_true": prior.var_true,
        "prior_games": prior.prior_games,
        "carried_after_5": observed.get(5),
        "carried_after_10": observed.get(10),
        "kept_after_5": float(prior.kept(5)),
        "kept_after_10": float(prior.kept(10)),
        "leaders_after_5": int(leading.sum()),
        "leaders_finished_top": int((leading & sample.ended_top).sum()),
        "sharper_prior_games": anchors.prior.prior_games,
        "last_season_weight": float(anchors.weights[0]),
    }
