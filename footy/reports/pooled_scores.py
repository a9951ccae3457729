"""Scores of many competitions and seasons together, since one season cannot tell a model from the market."""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from footy.competitions import Competition
from footy.core.seasons import first_year
from footy.errors import CannotForecast, InputError
from footy.models import BUILT_IN, model_names
from footy.reports.backtest import backtest_report
from footy.reports.season.view import Runner
from footy.reports.shared.snapshot import Snapshot
from footy.scoring.matches import OVER_UNDER
from footy.store.queries import pages

_COLUMNS = [
    *("competition", "season", "date", "home", "away", "match_id", "model", "market", "kind"),
    *("p_home", "p_draw", "p_away", "outcome", "log_loss"),
    *("market_p_home", "market_p_draw", "market_p_away", "market_log_loss", "benchmark"),
]


@dataclass(frozen=True)
class PooledScores:
    """What is on record and, once every competition's are ready, the backtests of its other seasons."""

    snapshot: Snapshot
    competitions: tuple[str, ...]
    market: str
    since: int  # the year in which the first season begins
    kind: str | None  # live or replay, or None for both
    replays: tuple[pd.DataFrame, ...]
    waiting: int  # competitions whose backtests are still being made

    def frame(self) -> pd.DataFrame:
        """By date."""
        recorded = self.snapshot.read(pages.pooled_scores, self.competitions, self.market)[_COLUMNS]
        parts = [part for part in (recorded, *self.replays) if len(part)]
        scores = pd.concat(parts or [recorded], ignore_index=True)
        seasons = [season for season in scores["season"].unique() if first_year(season) >= self.since]
        wanted = scores["season"].isin(seasons) & scores["market"].eq(self.market)
        return scores[wanted & (scores["kind"].eq(self.kind) if self.kind else True)].sort_values(
            "date", kind="stable"
        )


def pooled_scores(
    snapshot: Snapshot,
    competitions: Sequence[Competition],
    market: str,
    since: int,
    kind: str | None,
    runner: Runner,
) -> PooledScores:
    replays = [] if kind == "live" else [_replays(snapshot, one, market, runner) for one in competitions]
    ready = tuple(frame for frame in replays if frame is not None)
    waiting, slugs = len(replays) - len(ready), tuple(one.slug for one in competitions)
    return PooledScores(snapshot, slugs, market, since, kind, () if waiting else ready, waiting)


def first_years(snapshot: Snapshot, competitions: Sequence[Competition]) -> list[int]:
    """Of the stored seasons that have results, the latest first."""
    slugs, this_year = {one.slug for one in competitions}, snapshot.now.year
    years = {
        first_year(one.season) for one in snapshot.editions if one.competition in slugs and one.last_result
    }
    return sorted((year for year in years if year <= this_year), reverse=True)


def _replays(
    snapshot: Snapshot, competition: Competition, market: str, runner: Runner
) -> pd.DataFrame | None:
    """The backtest of the seasons that no cycle has scored. None while the runner is at it."""
    scored, today = snapshot.read(pages.scored_editions, tuple(BUILT_IN)), snapshot.now.date()
    seasons = [
        one.season
        for one in snapshot.editions
        if one.competition == competition.slug and one.last_result and one.begins < today
        if not (one.withheld or (one.competition, one.season) in scored)
    ]
    if not seasons:
        return pd.DataFrame()
    asked = OVER_UNDER if market == OVER_UNDER else "1x2"

    def backtest() -> pd.DataFrame:
        try:
            report = backtest_report(
                snapshot.workspace,
                [competition.slug],
                seasons[0],
                seasons[-1],
                model_names(competition),
                market=asked,
            )
        except (CannotForecast, InputError):  # nothing in those seasons can be forecast
            return pd.DataFrame()
        return report.scored[report.scored["season"].isin(seasons)].assign(kind="replay")[_COLUMNS]

    # A new result of this season leaves these alone, and so the backtest is kept.
    last_year = first_year(seasons[-1])
    inputs = tuple(
        (one.contents, min(one.last_result or today, today))
        for one in snapshot.editions
        if one.pool == competition.pool and one.last_result and first_year(one.season) <= last_year
    )
    return runner(
        ("backtest", competition.digest, tuple(seasons), asked, inputs), backtest, True, "backtests"
    )
