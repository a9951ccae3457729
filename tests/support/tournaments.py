"""Real tournaments with their closing odds, and ways to take evidence away."""

from dataclasses import replace

import numpy as np
import pytest

from benchmarks.support.tournament_data import add_converted_odds, import_edition
from footy.core.evidence import ODDS_COLUMNS
from footy.reports.shared.selection import select_evidence
from footy.store.workspace import Workspace


@pytest.fixture(scope="session")
def tournaments(shared, made_once):
    """Tests only read it."""

    def fill(folder):
        workspace = Workspace(folder)
        for name in ("euro2020", "wc2022", "wc2026", "ucl2024-25"):
            import_edition(workspace, shared / "tournaments", name)
            add_converted_odds(workspace, shared / "tournaments", name)

    return Workspace(made_once("tournaments", fill))


def whole(workspace, competition, season):
    return select_evidence(workspace, competition, season, None, with_history=True)


def on_the_eve(evidence):
    return evidence.as_of(evidence.matches["date"].min().date())


def without_match_odds(evidence):
    history = evidence.history.assign(**dict.fromkeys(ODDS_COLUMNS, np.nan))
    return replace(evidence, history=history, prices=evidence.prices[:0])


def without_outrights(evidence, *markets):
    return replace(evidence, outrights=evidence.outrights[~evidence.outrights["market"].isin(markets)])


def with_seasons(evidence, **facts):
    """As if the competition's file said otherwise of this edition."""
    written = evidence.competition
    seasons = {evidence.season: written.seasons[evidence.season].model_copy(update=facts)}
    return replace(
        evidence, competition=type(written).model_construct(**{**dict(written), "seasons": seasons})
    )


def divergence(market, model):
    """The mean Kullback-Leibler divergence of rows of chances."""
    return np.sum(market * np.log(market / model), axis=1).mean()
