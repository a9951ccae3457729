"""A tournament from results alone: the ratings of odds-consistent, with every price and shot withheld.

Each goal is a paired comparison, which team i scores with chance pi_i / (pi_i + pi_j). So unlike its namesake
for leagues, it counts goals and not only who won.
"""

import datetime as dt
from dataclasses import replace

import numpy as np
import pandas as pd

from footy.core.evidence import ODDS_COLUMNS, RESULT_COLUMNS, Evidence, World
from footy.core.outlook import Outlook
from footy.core.remembering import remembered
from footy.models.tournament.odds_consistent import model
from footy.models.tournament.odds_consistent.note import NO_ODDS

_WITHHELD = ODDS_COLUMNS + [name for name in RESULT_COLUMNS if "shots" in name or "xg" in name]
_BLANKS = dict.fromkeys(_WITHHELD, np.nan)


def forecast_matches(evidence: Evidence, since: dt.date) -> pd.DataFrame:
    return model.forecast_matches(_results_alone(evidence), since)


def outlook(evidence: Evidence) -> Outlook:
    ahead = model.outlook(_results_alone(evidence))
    return replace(ahead, note=ahead.note.replace(NO_ODDS, "Rated from results alone:"))


@remembered
def _results_alone(evidence: Evidence) -> Evidence:
    return replace(
        evidence,
        history=evidence.history.assign(**_BLANKS),
        prices=evidence.prices[:0],
        outrights=evidence.outrights[:0],
        world=evidence.world and _world_of_results(evidence.world),
    )


@remembered
def _world_of_results(world: World) -> World:
    return replace(world, matches=world.matches.assign(**_BLANKS))
