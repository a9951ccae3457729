"""Fictional bookmakers. They share an error about each match, which shrinks by kick-off."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from footy.demo.matches import Match, score_chances, seeded

MARGINS = {"ACORN": 0.03, "BEACON": 0.05, "COMET": 0.06, "DOLPHIN": 0.08}

_EARLY_ERROR = 0.12
_CLOSING_ERROR = 0.05
_OWN_ERROR = 0.025
_OUTRIGHT_MARGIN = 0.03  # on top of the usual one
_SHORTEST_PRICE = 1.01


class Prices(NamedTuple):
    home: float
    draw: float
    away: float
    over: float  # 2.5 goals
    under: float


def match_prices(match: Match, *, closing: bool) -> dict[str, Prices]:
    random = seeded("prices", match.kickoff.date(), match.home, closing)
    shared_view = random.gauss(match.edge, _CLOSING_ERROR if closing else _EARLY_ERROR)
    return {
        firm: Prices(*_priced(_chances(random.gauss(shared_view, _OWN_ERROR)), margin))
        for firm, margin in MARGINS.items()
    }


def outright_prices(chances: Iterable[float], firm: str) -> list[float]:
    return _priced(chances, _OUTRIGHT_MARGIN + MARGINS[firm])


def _chances(edge: float) -> list[float]:
    grid = score_chances(edge)
    home, away = np.indices(grid.shape)
    outcomes = (home > away, home == away, home < away, home + away > 2, home + away <= 2)
    return [float(grid[outcome].sum()) for outcome in outcomes]


def _priced(chances: Iterable[float], margin: float) -> list[float]:
    """Long shots carry more of the margin, as they do in real markets."""
    return [max(_SHORTEST_PRICE, round(chance ** -(1 / (1 + margin)), 2)) for chance in chances]
