"""Who is likely to fill each side of each tie."""

import numpy as np
import pandas as pd

from footy.competitions import Format
from footy.competitions.bracket import Tie
from footy.outlook import Floats
from footy.simulation.situation import Situation
from footy.simulation.ties import RealTie


def slot_table(situation: Situation, chances: Floats) -> pd.DataFrame:
    """`chances` is [slot, team]. Rows are in bracket order, the likeliest team first."""
    rules = situation.rules
    chances = _with_real_draws(situation, chances)
    places = [
        (
            round_.stage,
            number,
            side,
            slot.label if round_.pairing == "bracket" else round_.pairing.capitalize(),
        )
        for round_, ties in zip(rules.knockout, rules.ties, strict=True)
        for number, tie in enumerate(ties, 1)
        for side, slot in enumerate(tie, 1)
    ]
    slot, team = np.nonzero(chances)
    order = np.lexsort((-chances[slot, team], slot))
    slot, team = slot[order], team[order]
    stage, number, side, label = np.array(places, dtype=object).reshape(-1, 4)[slot].T
    return pd.DataFrame(
        {
            "stage": stage,
            "tie": number.astype(int),
            "side": side.astype(int),
            "label": label,
            "team": np.array(situation.teams, dtype=object)[team],
            "probability": chances[slot, team],
        }
    )


def _with_real_draws(situation: Situation, chances: Floats) -> Floats:
    """Give each tie of a fully drawn round one position.

    Data names a tie's teams but not its half of the bracket, so the runs put it in either. The latest such
    round takes the first positions that fit, and each earlier one follows its winners. A round that is
    still open is left as the runs found it.
    """
    rules, chances = situation.rules, chances.copy()
    by_round = np.split(chances, np.cumsum([2 * len(ties) for ties in rules.ties]))
    feeds: dict[int, int] = {}
    for depth in reversed(range(len(rules.ties))):
        sides = by_round[depth].reshape(-1, 2, rules.teams)
        arranged = _arrange(sides, situation.rounds[depth], feeds)
        for tie, pair in arranged.items():
            sides[tie] = np.arange(rules.teams) == np.array(pair)[:, None]
        feeds = _feeding_ties(rules, depth, arranged)
    return chances


def _arrange(sides: Floats, real: list[RealTie], feeds: dict[int, int]) -> dict[int, tuple[int, int]]:
    if len(real) != len(sides):
        return {}
    arranged: dict[int, tuple[int, int]] = {}
    for tie in sorted(real, key=lambda tie: tie.winner not in feeds):
        free = [index for index in range(len(sides)) if index not in arranged]
        led_to = [index for index in free if tie.winner is not None and feeds.get(tie.winner) == index]
        options = [(index, pair) for index in led_to or free for pair in (tie.pair, tie.pair[::-1])]
        index, pair = max(options, key=lambda o: bool(sides[o[0], 0, o[1][0]] * sides[o[0], 1, o[1][1]]))
        arranged[index] = pair
    return arranged


def _feeding_ties(rules: Format, depth: int, arranged: dict[int, tuple[int, int]]) -> dict[int, int]:
    """For each team that a bracket brought into this round as a winner, the tie that it won."""
    ties: tuple[Tie, ...] = rules.ties[depth]
    return {
        team: slot.places[0]
        for index, pair in arranged.items()
        for team, slot in zip(pair, ties[index], strict=True)
        if slot.kind == "winner" and rules.knockout[depth].pairing == "bracket"
    }
