"""The backtest: blind forecasts of stored seasons, scored beside the market."""

import datetime as dt
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import pandas as pd
from duckdb import DuckDBPyConnection as Connection

from footy.competitions import Competition
from footy.core import seasons as labels
from footy.core.outlook import MATCH_FORECAST_COLUMNS
from footy.core.words import count
from footy.errors import CannotForecast, InputError
from footy.models import ModelChoice, model_names
from footy.models.own.model import OwnModel, saved_models
from footy.models.own.walk import Answers
from footy.reports.shared.selection import select_model
from footy.scoring.backtest import BacktestJob, Scores, run, with_answers
from footy.scoring.bets import place_bets, summarise_bets
from footy.scoring.matches import OVER_UNDER, as_over_under
from footy.scoring.seasons import summarise_seasons
from footy.scoring.summary import calibration_tables, summarise
from footy.store.queries.editions import stored_editions
from footy.store.queries.evidence import load_editions, load_evidence
from footy.store.queries.world import repeated_matches
from footy.store.record.forecasts import imported_models
from footy.store.record.imported import imported_forecasts
from footy.store.workspace import Workspace, season_of

_DEFAULT_SEASONS = 3
_FIRST_COLUMNS = [
    *("competition", "season", "date", "home", "away", "market", "p_home", "p_draw", "p_away"),
    *("outcome", "log_loss", "market_log_loss", "model", "stage"),
]
_NO_TIPS = "These are past bets at the bookmakers' early average. footy gives no tips."
_FITTED_TO_PRICES = (
    "A tournament's built-in models may have been fitted to the very prices that they back here."
)


@dataclass(frozen=True)
class Backtest:
    """Each frame is worked out when it is first read."""

    scored: pd.DataFrame = field(repr=False)  # by every model, as `score_forecasts` gives them
    _shown: dict[str, list[str]] = field(repr=False)  # by competition: the models named, or else its default
    _edge: float
    seasons: pd.DataFrame | None  # only when asked for
    notes: tuple[str, ...]  # what was left out, and why
    bet_notes: tuple[str, ...]  # what a reader of `bets` should know

    @cached_property
    def summary(self) -> pd.DataFrame:
        return summarise(self.scored)

    @cached_property
    def calibration(self) -> pd.DataFrame:
        return calibration_tables(self.scored)

    @cached_property
    def per_match(self) -> pd.DataFrame:
        """Of the models named, or else of each competition's default."""
        rest = [name for name in self.scored if name not in (*_FIRST_COLUMNS, "match_id")]
        return self._for_people(self.scored[[*_FIRST_COLUMNS, *rest, "match_id"]])

    @cached_property
    def bets(self) -> pd.DataFrame:
        return summarise_bets(self.scored, place_bets(self.scored, self._edge))

    @cached_property
    def per_bet(self) -> pd.DataFrame:
        """Of the same models as `per_match`."""
        return self._for_people(place_bets(self.scored, self._edge))

    def _for_people(self, rows: pd.DataFrame) -> pd.DataFrame:
        named = zip(rows["competition"], rows["model"], strict=True)
        rows = rows.loc[[model in self._shown[slug] for slug, model in named]].reset_index(drop=True)
        return as_over_under(rows) if self.scored["market"].eq(OVER_UNDER).any() else rows


def backtest_report(
    workspace: Workspace,
    competitions: Sequence[str],
    first: str | None = None,
    last: str | None = None,
    models: Sequence[str | OwnModel] | None = None,
    margin: str = "power",
    seasons: bool = False,
    spread: Callable[..., Iterable[Scores]] = map,
    progress: Callable[[int, int], None] | None = None,
    *,
    market: str = "1x2",
    edge: float = 0.0,
) -> Backtest:
    """With neither `first` nor `last`, the last three seasons that have results.

    `spread` maps a function over jobs, here or on a cluster. `progress` hears how many are done, of how many.
    """
    chosen = list(dict.fromkeys(map(workspace.catalogue.get, competitions)))
    if not chosen:
        raise InputError("Name at least one competition to backtest.")
    if market not in ("1x2", OVER_UNDER):
        raise InputError(f"{market!r} is not a market that footy scores. Choose 1x2 or {OVER_UNDER}.")
    if not 0 <= edge < 1:
        raise InputError(f"The edge is a share of the stake from 0 to 1, such as 0.05, and not {edge:g}.")
    years = _year(first, chosen), _year(last, chosen)
    jobs: list[BacktestJob] = []
    with workspace.store.reading() as connection:
        wanted = {c: _seasons(connection, c, workspace.today(c), *years) for c in chosen}
        imported = {c: imported_forecasts(connection, c.slug, wanted[c]) for c in chosen}
        known = imported_models(connection)
        entered = {c: _models(workspace, c, models, imported[c], known, seasons) for c in chosen}
        for c in chosen:
            editions = list(load_editions(connection, c, wanted[c], workspace.today(c)))
            whole = load_evidence(connection, c, wanted[c][-1], workspace.today(c))
            jobs += [
                BacktestJob(model, editions, whole.history, margin, seasons, market, whole.world)
                for model in entered[c]
            ]
        repeats = repeated_matches(connection) if any(c.kind == "collection" for c in chosen) else {}
    jobs, failures = with_answers(jobs)
    scores = Scores(problems=[*failures, *_unvouched(pd.concat(imported.values()), jobs)])
    for done, more in enumerate(spread(run, jobs), start=1):
        scores.matches += more.matches
        scores.seasons += more.seasons
        scores.problems += more.problems
        if progress:
            progress(done, len(jobs))
    if repeats and scores.matches:
        scores.matches = [_counted_once(pd.concat(scores.matches), repeats)]
    shown = {c.slug: list(map(str, entered[c] if models else entered[c][:1])) for c in chosen}
    cautions = [_FITTED_TO_PRICES] if any(c.kind == "tournament" for c in chosen) else []
    return _report(scores, shown, seasons, edge, (*cautions, _NO_TIPS))


def _year(season: str | None, chosen: list[Competition]) -> int | None:
    """Competitions may label their seasons in both ways, so a range is one of first years."""
    if season is None:
        return None
    split_year = labels.is_split_year(labels.parse(season))
    labelled_so = next((c for c in chosen if c.split_year == split_year), chosen[0])
    return labels.first_year(season_of(labelled_so, season))


def _models(
    workspace: Workspace,
    competition: Competition,
    named: Sequence[str | OwnModel] | None,
    forecasts: pd.DataFrame,
    imported: set[str],
    whole_seasons: bool,
) -> list[ModelChoice]:
    """By default the built-in models, those in the home folder, and those of these imported `forecasts`."""
    with_forecasts = () if whole_seasons else forecasts["model"].unique()
    named = named or [*model_names(competition), *saved_models(workspace.settings, imported), *with_forecasts]
    found: dict[str, ModelChoice] = {}
    for one in dict.fromkeys(named):
        model: ModelChoice
        if isinstance(one, str) and one in imported:
            model = Answers(one, forecasts.loc[forecasts["model"] == one, MATCH_FORECAST_COLUMNS])
        else:
            model = select_model(workspace, competition, one) if isinstance(one, str) else one
        if found.setdefault(str(model), model) is not model:
            raise InputError(
                f"Two models are called {model}. Name them in a dict, as in {{'elo': function}}."
            )
    return list(found.values())


def _unvouched(imported: pd.DataFrame, jobs: list[BacktestJob]) -> Iterator[str]:
    is_entered = imported["model"].isin([str(job.model) for job in jobs])
    for model, late in imported["model"][is_entered & (imported["kind"] != "live")].value_counts().items():
        yield f"{model} has {count(late, 'forecast')} imported after kick-off, perhaps with hindsight."


def _seasons(
    connection: Connection, competition: Competition, today: dt.date, first: int | None, last: int | None
) -> list[str]:
    played = [
        edition.season
        for edition in stored_editions(connection)
        if edition.competition == competition.slug and edition.last_result
        # A replayed clock can stand before seasons that the store already has.
        if edition.last_result <= today or edition.season <= competition.season_on(today)
    ]
    if not played:
        raise InputError(
            f"The store has no results of {competition.name} yet. Run `footy refresh {competition.slug}`, "
            "or load files with `footy import`."
        )
    if first is None and last is None:
        return played[-_DEFAULT_SEASONS:]
    wanted = [s for s in played if (first or 0) <= (year := labels.first_year(s)) <= (last or year)]
    if not wanted:
        raise InputError(
            f"The store has no results of {competition.name} in those seasons. It has: {', '.join(played)}."
        )
    return wanted


def _counted_once(scored: pd.DataFrame, repeats: dict[int, int]) -> pd.DataFrame:
    """Without a collection's score of a match that the same model has in a tournament too."""
    own = scored[["match_id", "model", "market"]]
    twins = pd.MultiIndex.from_frame(own.assign(match_id=own["match_id"].map(repeats)))
    return scored[~twins.isin(pd.MultiIndex.from_frame(own))]


def _report(
    scores: Scores, shown: dict[str, list[str]], whole_seasons: bool, edge: float, bet_notes: tuple[str, ...]
) -> Backtest:
    notes = tuple(dict.fromkeys(scores.problems))
    if not scores.matches or (whole_seasons and not scores.seasons):
        raise CannotForecast(" ".join(notes))
    scored = pd.concat(scores.matches, ignore_index=True)
    if scored.empty:
        raise InputError("No match of those seasons has both a forecast and a result yet.")
    seasons = summarise_seasons(pd.concat(scores.seasons)) if whole_seasons else None
    return Backtest(scored, shown, edge, seasons, notes, bet_notes)
