"""One season of a competition on one day, with one model's forecast of it."""

import datetime as dt
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from typing import Any, Self, TypeVar

import pandas as pd

from footy.competitions import Competition, Format
from footy.competitions.audit import Audit, audit
from footy.core.evidence import Evidence
from footy.cycle.fitting import Done, ForecastJob, forecast_matches, replay_days, run
from footy.cycle.forecast import model_inputs
from footy.cycle.own_models import with_version
from footy.errors import CannotForecast, InputError
from footy.models import BUILT_IN, lookback, model_names
from footy.models.own.model import OwnModel
from footy.reports.shared.selection import select_evidence
from footy.reports.shared.snapshot import Snapshot
from footy.simulation.results.projection import Projection
from footy.simulation.results.simulation import Simulation
from footy.simulation.standings import standings
from footy.store.database.rows import EditionKey
from footy.store.queries.editions import choose_season
from footy.store.record.forecasts import imported_models, recorded_models
from footy.store.record.projections import latest_projection
from footy.store.record.work import Work, work_done

T = TypeVar("T")

# Runs a fit or a simulation: (cache key, work, whether it is long, its lane) to its result, or None if it is
# not ready. Work waits only for other work in its lane.
Runner = Callable[[Hashable, Callable[[], Any], bool, Hashable], Any]

_MOST_RUNS_ON_DEMAND = 100_000


@dataclass(frozen=True)
class SeasonView:
    snapshot: Snapshot
    evidence: Evidence  # of this season alone
    as_of: dt.date | None
    model: str
    runner: Runner | None  # without one, work is done at once and kept with the snapshot
    projection: Projection | None  # set by `with_forecast`
    problem: str | None  # why there is no projection or no simulation; None while one is being made

    @property
    def competition(self) -> Competition:
        return self.evidence.competition

    @property
    def edition(self) -> EditionKey:
        return self.competition.slug, self.evidence.season

    @property
    def selection(self) -> tuple[str, str]:
        """The competition and the season, with the tournament if it has several, as one asks for them."""
        return self.competition.slug, self.evidence.label

    @property
    def rules(self) -> Format | None:
        return self.evidence.edition.format

    @property
    def is_league(self) -> bool:
        return self.competition.kind == "league"

    @property
    def title_by_table(self) -> bool:
        return self.is_league and (self.rules is None or self.rules.title_by_table)

    @property
    def models(self) -> tuple[str, ...]:
        """The built-in ones, those in the home folder, and any other with forecasts of this season."""
        built_in = model_names(self.competition, has_outrights=not self.evidence.outrights.empty)
        own = {*self.snapshot.saved_models, *self.snapshot.read(recorded_models, self.edition)} - BUILT_IN
        return (*built_in, *sorted(own))

    @property
    def is_imported(self) -> bool:
        return self.model in self.snapshot.read(imported_models)

    @property
    def can_run(self) -> bool:
        """Whether the model can be asked for more than is on record."""
        return self._why_not_run() is None

    @property
    def untold_problem(self) -> str:
        """The `problem`, less what the `notices` say already."""
        return reduce(lambda text, told: text.replace(told, ""), self.notices(), self.problem or "").strip()

    @property
    def today(self) -> dt.date:
        """By the clock, whatever `as_of` is."""
        return self.snapshot.workspace.today(self.competition)

    @property
    def simulation(self) -> Simulation | None:
        return self.projection.simulation if self.projection else None

    @property
    def played(self) -> int:
        return int(self.evidence.matches["finished"].sum())

    @property
    def audit(self) -> Audit:
        return self.remember("audit", lambda: audit(self.evidence))

    @property
    def table(self) -> pd.DataFrame:
        """Check `audit.why_no_table` before showing it."""
        return self.remember("table", lambda: standings(self.evidence))

    @property
    def round_days(self) -> list[dt.date]:
        """The first day of each round that has been played, even after `as_of`."""
        whole = select_season(self.snapshot, *self.selection) if self.as_of else self
        return whole.remember("rounds", lambda: replay_days(whole.evidence, None))

    @property
    def runs_on_demand(self) -> int:
        return min(self.snapshot.workspace.settings.runs, _MOST_RUNS_ON_DEMAND)

    def remember(self, name: Hashable, make: Callable[[], T]) -> T:
        """Caches what follows from the evidence alone."""
        return self.snapshot.remember((name, self.selection, self.as_of), make)

    def computed(
        self, name: Hashable, work: Callable[[], T], *, long: bool = False, urgent: bool = False
    ) -> T | None:
        """The result of slow work, or None while the runner is at it. Its key lasts as the inputs do.

        Nobody waits for `long` work, and `urgent` work waits for no other kind.
        """
        key = (name, self.selection, self.as_of, self.today, self.model, self._inputs(self.runs_on_demand))
        lane = long, urgent, self._own_model and self.model  # a user's model that hangs holds up no other
        return self.runner(key, work, long, lane) if self.runner else self.snapshot.remember(key, work)

    def with_history(self, only: tuple[int, int] | None = None) -> Evidence:
        """The evidence with the earlier seasons and other divisions: all, or `only` a model's lookback."""
        snapshot, asked = self.snapshot, (*self.selection, self.as_of)
        # A league's history serves every date. A cup's world is read up to the day.
        shared = snapshot.latest_history(
            (self.competition.pool, self.evidence.season) if self.is_league else asked, dict
        )
        return select_evidence(
            snapshot.workspace,
            *asked,
            with_history=True,
            remember=snapshot.remember,
            shared=shared,
            lookback=only,
        )

    def run_model(self, *, days: Sequence[dt.date] = ()) -> Done:
        """Fits and simulates as a cycle does, today and on each of the earlier `days`."""
        model = self._own_model or self.model
        evidence = self.with_history(lookback(model, self.competition))
        return run(ForecastJob(evidence, model, self.runs_on_demand, [], days))

    def replay(self, match_ids: Sequence[int]) -> pd.DataFrame:
        """Forecasts of dated matches, each from earlier days only, as a cycle makes them."""
        try:
            return forecast_matches(self.with_history(), self._own_model or self.model, match_ids)
        except CannotForecast:
            return Done().matches

    def with_forecast(self) -> Self:
        """With the cycle's forecast if that has seen this data, or else with one made now."""
        if reason := self.audit.why_no_forecasts or self._why_not_run():
            return replace(self, problem=reason)
        stored, work = self._from_the_cycle()
        fits_the_table = stored and (stored.teams, stored.played) == (self.evidence.teams, self.played)
        if work and fits_the_table and not self.is_ahead_of_the_cycle:
            return replace(self, projection=stored, problem=work.problem)
        done = self.computed("projection", self.run_model)
        return replace(self, projection=done.live, problem=done.problem) if done else self

    @property
    def odds_stale_after(self) -> float:
        """Outright odds are out of date once this many matches, a round, have been played since."""
        return len(self.evidence.teams) / 2

    def notices(self) -> list[str]:
        """Sentences about the state of the data, to show with any report of this season."""
        if not (self.is_ahead_of_the_cycle and self._is_cycled()):
            return self.audit.notes
        return [
            *self.audit.notes,
            "The data has changed since the last cycle. The table and the season's chances take that in; "
            "match forecasts and their scores wait for the next cycle, or for `footy refresh`.",
        ]

    @property
    def is_ahead_of_the_cycle(self) -> bool:
        """Whether results, prices or rules have changed since the cycle last forecast this season."""
        stored, work = self._from_the_cycle()
        if not (stored and work):
            return False
        runs = stored.simulation.runs if stored.simulation else self.snapshot.workspace.settings.runs
        return work.inputs != self._inputs(runs)

    @property
    def _own_model(self) -> OwnModel | None:
        return self.snapshot.saved_models.get(self.model)

    def _why_not_run(self) -> str | None:
        """A user's model that has just failed in the cycle would only fail again."""
        if self._own_model:
            _, work = self._from_the_cycle()
            is_current = work and work.inputs == self._inputs(self.snapshot.workspace.settings.runs)
            return work.problem if work and work.failed and is_current else None
        if self.model in BUILT_IN:
            return None
        return f"{self.model} has only the match forecasts that are on record, and so none of the season."

    def _is_cycled(self) -> bool:
        """Whether it is the current season of a followed competition."""
        current = self.snapshot.read(choose_season, self.competition, None, self.today)
        return self.competition in self.snapshot.followed and self.evidence.season == current

    def _from_the_cycle(self) -> tuple[Projection | None, Work | None]:
        if self.as_of:
            return None, None
        stored = self.snapshot.read(latest_projection, self.edition, self.model)
        if stored and stored.as_of > self.today:  # made by a wrong clock
            return None, None
        tournament_on = self.competition.edition(self.evidence.season).tournament_on
        if stored and tournament_on(stored.as_of) != self.evidence.tournament:
            return None, None
        return stored, self.snapshot.read(work_done).get((*self.edition, self.model))

    def _inputs(self, runs: int) -> str:
        """What a cycle that makes this many runs would record as the forecast's inputs."""
        snapshot = self.snapshot
        inputs = model_inputs(
            snapshot.workspace, self.competition, self.edition[1], snapshot.editions, self.model, runs
        )
        return with_version(inputs, self._own_model)


def select_season(
    snapshot: Snapshot,
    competition: str,
    season: str | None = None,
    as_of: dt.date | None = None,
    model: str | None = None,
    runner: Runner | None = None,
) -> SeasonView:
    """By default the current season and the competition's own model. Raises InputError for unknown ones."""
    asked = competition, season, as_of
    evidence = snapshot.remember(
        ("evidence", *asked),
        lambda: select_evidence(snapshot.workspace, *asked, with_history=False, remember=snapshot.remember),
    )
    default = model_names(evidence.competition)[0]
    view = SeasonView(snapshot, evidence, as_of, model or default, runner, None, None)
    if model and model not in view.models:
        choices = ", ".join(view.models)
        raise InputError(f"{view.competition.name} has no model {model!r}. Choose from: {choices}.")
    return view
