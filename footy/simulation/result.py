"""What a simulation finds."""

from dataclasses import dataclass

import pandas as pd

from footy.outlook import Floats
from footy.simulation.given import Given
from footy.simulation.kernel.arrays import Flags

__all__ = ["Given", "Simulation"]


@dataclass(frozen=True)
class Simulation:
    """Arrays follow the order of `teams`.

    chances: of the title ("champion"), of each zone, and of playing in each knockout round.
    labels: the same keys, for people.
    settled: the same keys; true where a chance of 0 or 1 is mathematically so.
    positions: [team, place in its group or league].
    points: [team, final points - lowest_points].
    slots: stage, tie (from 1, in bracket order), side (1 or 2), label, team, probability.
    stakes: match_id, result (H, D or A), team, outcome (a key of `chances`), probability given that result.
    wins: [knockout round, winner, loser]; the chance that they meet in that round with that ending.
    """

    teams: tuple[str, ...]
    runs: int
    chances: dict[str, Floats]
    labels: dict[str, str]
    settled: dict[str, Flags]
    positions: Floats
    points: Floats
    lowest_points: int
    slots: pd.DataFrame
    stakes: pd.DataFrame
    wins: Floats
