"""From the seasons that ended to the beliefs that a new one starts with."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from footy.models.divisions import Division, Ints, Origin
from footy.models.odds_ratings.kalman import Belief, Track
from footy.models.odds_ratings.settings import Settings, Summer
from footy.models.odds_ratings.signals import TYPICAL_PACE

# For a division without an earlier season.
_TYPICAL_HOME_ADVANTAGE = 0.13
_UNKNOWN_SD = 0.2


class Standing(NamedTuple):
    """How a team ended a season, beside the average team of its division."""

    level: float
    level_variance: float
    average: float
    memory: float  # its average in the division's earlier seasons, the latest counting most
    venue: float
    pace: float


@dataclass(frozen=True)
class Ending:
    """How a division ended a season."""

    division: Division
    teams: Mapping[str, Standing]
    home_advantage: float
    pace: float
    foot: float  # the mean level of its weakest quarter


def end_season(
    division: Division, supremacy: Belief, track: Track, pace: Belief, earlier: Sequence[Ending]
) -> Ending:
    count = len(division.teams)
    matches = np.bincount(np.r_[division.home, division.away], minlength=count)
    level, _, venue = supremacy.mean[:-1].reshape(3, count)
    figures = np.array([level, track.average, venue, pace.mean[:count]])
    centres = figures @ matches / matches.sum()
    level, average, venue, team_pace = figures - centres[:, None]
    memories = _memories(division, earlier)
    memory = [memories.get(team, own) for team, own in zip(division.teams, average, strict=True)]
    standings = map(Standing, level, supremacy.level_variance(), average, memory, venue, team_pace)
    return Ending(
        division,
        dict(zip(division.teams, standings, strict=True)),
        home_advantage=supremacy.mean[-1] + 2 * centres[2],
        pace=pace.mean[-1] + 2 * centres[3],
        foot=np.sort(level)[: max(count // 4, 1)].mean(),
    )


def start_season(
    division: Division, origins: Ints, earlier: Sequence[Ending], settings: Settings
) -> tuple[Belief, Belief]:
    """Beliefs about supremacy and about pace."""
    summer, count = settings.summer, len(division.teams)
    last = next((e for e in reversed(earlier) if e.division.competition == division.competition), None)
    recent = [ending for ending in earlier if last and ending.division.year >= last.division.year]
    latest = {team: standing for ending in recent for team, standing in ending.teams.items()}
    standings = [latest.get(team) for team in division.teams]
    memories, foot = _memories(division, earlier), last.foot if last else 0.0
    level, level_sd, doubt = np.transpose(
        [
            _start_level(origin, standing, memories.get(team, foot), foot, division.tier, summer)
            for team, origin, standing in zip(division.teams, origins, standings, strict=True)
        ]
    )
    venue = [summer.venue_kept * standing.venue if standing else 0.0 for standing in standings]
    pace = [summer.pace_kept * standing.pace if standing else 0.0 for standing in standings]
    zeros, ones = np.zeros(count), np.ones(count)
    return (
        Belief.independent(
            np.r_[level, zeros, venue, last.home_advantage if last else _TYPICAL_HOME_ADVANTAGE],
            np.r_[
                level_sd,
                settings.supremacy.form_size * ones,
                summer.venue_sd * ones,
                summer.home_advantage_sd,
            ],
            doubt,
        ),
        Belief.independent(
            np.r_[pace, zeros, zeros, last.pace if last else TYPICAL_PACE],
            np.r_[summer.pace_sd * ones, settings.pace.form_size * ones, zeros, summer.league_pace_sd],
            zeros,
        ),
    )


def _start_level(
    origin: int, last: Standing | None, memory: float, foot: float, tier: int, summer: Summer
) -> tuple[float, float, float]:
    """A team's level, its standard deviation and the doubt. `last` is None if its division is not loaded."""
    if origin == Origin.STAYED and last:
        level = summer.final_weight * last.level + summer.average_weight * last.average
        level += summer.memory_weight * last.memory
        return level, np.sqrt(summer.stayed_sd**2 + last.level_variance), summer.stayed_doubt
    if origin == Origin.UNKNOWN:
        return 0.0, _UNKNOWN_SD, summer.moved_doubt
    elsewhere = (last.level + last.average) / 2 if last else 0.0
    if origin == Origin.ABOVE:
        level = summer.relegated_base
        level += summer.relegated_known_base + summer.relegated_by_level * elsewhere if last else 0.0
    else:
        level = summer.promoted_base + summer.promoted_lower_base * (tier > 1)
        level += summer.promoted_by_foot * foot + summer.promoted_by_memory * (memory - foot)
        level += summer.promoted_known_base + summer.promoted_by_level * elsewhere if last else 0.0
    return level, summer.moved_sd, summer.moved_doubt


def _memories(division: Division, earlier: Sequence[Ending]) -> dict[str, float]:
    """Each team's long-run level in this division, up to its last season there."""
    return {
        team: (standing.average + standing.memory) / 2
        for ending in earlier
        if ending.division.competition == division.competition
        for team, standing in ending.teams.items()
    }
