"""The fictional cup: four groups of four on neutral grounds, then a bracket of eight."""

import datetime as dt
from collections import Counter
from functools import cache
from random import Random

from footy.demo.calendar import cup_kickoffs
from footy.demo.competitions import GROUPS, QUARTER_FINALS
from footy.demo.matches import Match, draw_score, ranking, round_robin, seeded

ISLANDS = (
    "Avrenna", "Belmarsk", "Corvessa", "Drumnia", "Eskavia", "Fjorland", "Galdessa", "Hestrany",
    "Isle of Orrin", "Jorvania", "Kelmora", "Lysandry", "Morvessia", "Nerrowmark", "Ostrellia", "Pellandor",
)  # fmt: skip

_KNOCKOUT_ROUNDS = ("Quarter-final", "Semi-final", "Final")
_SPREAD = 0.35
_YEARLY_CHANGE = 0.15
_BOOKMAKERS_RUNS = 2000


@cache
def cup_matches(year: int) -> list[Match]:
    return _play(year, seeded("cup", year))


@cache
def outright_chances(year: int) -> dict[str, dict[str, float]]:
    """Each market's chances before a ball is kicked. Counts start at one, so every team has a price."""
    random = seeded("outrights", year)
    finals = [_play(year, random)[-1] for _ in range(_BOOKMAKERS_RUNS)]
    counts = {
        "winner": Counter(final.winner for final in finals),
        "reach-final": Counter(team for final in finals for team in (final.home, final.away)),
    }
    return {
        market: {team: (count[team] + 1) / _BOOKMAKERS_RUNS for team in ISLANDS}
        for market, count in counts.items()
    }


@cache
def _strengths(year: int) -> dict[str, float]:
    lasting, change = seeded("islands"), seeded("islands", year)
    return {team: change.gauss(lasting.gauss(0, _SPREAD), _YEARLY_CHANGE) for team in ISLANDS}


@cache
def _groups(year: int) -> dict[str, list[str]]:
    drawn = seeded("draw", year).sample(ISLANDS, len(ISLANDS))
    return {letter: drawn[place :: len(GROUPS)] for place, letter in enumerate(GROUPS)}


def _play(year: int, random: Random) -> list[Match]:
    kickoffs, strengths = cup_kickoffs(year), _strengths(year)
    matches: list[Match] = []
    placed: dict[str, str] = {}
    for letter, teams in _groups(year).items():
        group = []
        for number, pairs in enumerate(round_robin(teams)):
            for home, away in pairs:
                edge = strengths[home] - strengths[away]
                goals = draw_score(random, edge)
                group.append(
                    Match(kickoffs[number], f"Matchday {number + 1}", home, away, edge, goals, letter)
                )
        placed |= {f"{place}{letter}": team for place, team in enumerate(ranking(group), 1)}
        matches += group
    left = [placed[slot] for tie in QUARTER_FINALS for slot in tie.split(" v ")]
    for name, kickoff in zip(_KNOCKOUT_ROUNDS, kickoffs[-len(_KNOCKOUT_ROUNDS) :], strict=True):
        ties = [
            _tie(random, kickoff, name, home, away, strengths[home] - strengths[away])
            for home, away in zip(left[::2], left[1::2], strict=True)
        ]
        matches += ties
        left = [tie.winner for tie in ties]
    return matches


def _tie(random: Random, kickoff: dt.datetime, name: str, home: str, away: str, edge: float) -> Match:
    goals, extra_time, penalties = draw_score(random, edge), None, None
    if goals[0] == goals[1]:
        more = draw_score(random, edge, share_of_a_match=1 / 3)
        extra_time = goals[0] + more[0], goals[1] + more[1]
        if more[0] == more[1]:
            penalties = random.choice([(5, 4), (4, 2), (4, 5), (2, 4)])
    return Match(kickoff, name, home, away, edge, goals, extra_time=extra_time, penalties=penalties)
