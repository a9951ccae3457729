"""From what someone asked for (a competition, a season, a date, a model) to what answers it."""

import datetime as dt
import re
from collections.abc import Callable, Hashable
from dataclasses import replace
from typing import Any

from footy.competitions import Competition
from footy.core.evidence import Evidence
from footy.errors import InputError
from footy.models import check_suits, model_names
from footy.models.own.model import OwnModel, saved_models
from footy.store.queries.editions import choose_season
from footy.store.queries.evidence import add_history, read_editions, until_today
from footy.store.record.forecasts import imported_models
from footy.store.workspace import Workspace, season_of

Remember = Callable[[Hashable, Callable[[], Any]], Any]


def select_model(workspace: Workspace, competition: Competition, name: str | None) -> str | OwnModel:
    """A built-in model's name, by default the competition's own, or else a model in the home folder."""
    if not name:
        return model_names(competition)[0]
    saved = saved_models(workspace.settings)
    if name not in saved and name not in model_names(competition):
        with workspace.store.reading() as connection:
            imported = imported_models(connection)
        if name in imported:
            raise InputError(
                f"{name} has only match forecasts. See them in `footy matches` and `footy backtest`."
            )
        check_suits(name, competition, [*saved, *sorted(imported)])
    return saved.get(name, name)


def select_evidence(
    workspace: Workspace,
    competition: str,
    season: str | None,
    as_of: dt.date | None,
    *,
    with_history: bool,
    remember: Remember = lambda key, make: make(),
    shared: dict[Hashable, Any] | None = None,
    lookback: tuple[int, int] | None = None,
) -> Evidence:
    """A model needs the history of earlier seasons and other divisions; a table or a simulation does not.

    Of a season's tournaments it is the one named, as in "2025-26 Apertura", or else the one in play.
    With a snapshot's `remember`, a season is read once for all dates. The rest is for `add_history`.
    """
    chosen = workspace.catalogue.get(competition)
    season, tournament = season_and_tournament(season)
    day = as_of or workspace.today(chosen)
    with workspace.store.reading() as connection:
        asked = season and season_of(chosen, season)
        season = remember(
            ("season", chosen.slug, asked or day), lambda: choose_season(connection, chosen, asked, day)
        )
        stored = remember(
            ("stored", chosen.slug, season), lambda: next(read_editions(connection, chosen, [season], day))
        )
        evidence = replace(stored, today=day)
        if with_history:
            evidence = add_history(connection, evidence, {} if shared is None else shared, lookback)
    evidence = evidence if as_of else until_today(evidence)
    evidence = _named(evidence, tournament) if tournament else evidence.in_play
    return evidence.as_of(as_of) if as_of else evidence


def season_and_tournament(text: str | None) -> tuple[str | None, str]:
    found = re.fullmatch(r"([\d\s/–_-]+)\s([^\W\d].*)", (text or "").strip())
    return (found[1], found[2]) if found else (text, "")


def _named(evidence: Evidence, tournament: str) -> Evidence:
    for one in evidence.edition.tournaments:
        if one.tournament.casefold() == tournament.casefold():
            return evidence.narrowed_to(one.tournament)
    labels = " or ".join(map(repr, evidence.competition.labels(evidence.season)))
    raise InputError(
        f"{evidence.name} has no tournament called {tournament!r}. Write the season as {labels}."
    )
