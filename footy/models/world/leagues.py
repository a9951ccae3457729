"""Each club's rating in its own country after each league match, beside that country's leading clubs."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import compress
from threading import Condition
from typing import NamedTuple

import numpy as np
import pandas as pd
from cachetools import LRUCache, cached

from footy.core.evidence import ODDS_COLUMNS, RESULT_COLUMNS, World
from footy.core.outlook import Floats
from footy.core.remembering import remembered
from footy.core.seasons import first_year
from footy.models.league.divisions import Ints, read_divisions, regulars
from footy.models.league.odds_ratings.seasons import prepare, rate
from footy.models.league.odds_ratings.settings import TUNED

_LIFE = 400  # days for which a rating outlasts a club's last match
_FEWEST_MATCHES = 5  # before which a club's rating says less than its country's
_TYPICAL_LEAD, _TYPICAL_GAP = 0.3, 0.4  # of the best quarter over the average club, and between divisions
_MOVERS_OF_GAP = 24
_READ = [
    "competition",
    "season",
    "tier",
    "stage",
    "date",
    "home",
    "away",
    "ground",
    *RESULT_COLUMNS,
    *ODDS_COLUMNS,
]
_DAYS = 2**20

_Averages = dict[tuple[int, int], dict[str, float]]  # by year, tier and club: its level beside its division's


@dataclass(frozen=True)
class LeagueRatings:
    clubs: pd.MultiIndex  # of country and name
    keys: Ints  # club * _DAYS + day, in order
    figures: Floats  # [key, (supremacy, pace, variance of supremacy)], in the units of odds-ratings

    def before(self, club: Ints, day: Ints | int) -> Floats:
        """[..., 3] `figures` from earlier days. NaN for a club of -1, or with no recent league match."""
        wanted = club * _DAYS + day
        latest = np.searchsorted(self.keys, wanted) - 1
        found = (club >= 0) & (latest >= 0) & (wanted - self.keys[latest] <= _LIFE)
        return np.where(found[..., None], self.figures[latest], np.nan)

    def matches_between(self, club: Ints, first: int, last: int) -> Ints:
        """From day `first` until before day `last`."""
        return np.diff(np.searchsorted(self.keys, [club * _DAYS + first, club * _DAYS + last]), axis=0)[0]


class _RatedSeason(NamedTuple):
    teams: tuple[str, ...]
    sides: Ints  # [match, side]
    day: Ints
    figures: Floats  # [match, side, 3]: after the match


@remembered
def rate_leagues(world: World) -> LeagueRatings:
    matches = world.matches[world.matches["finished"] & (world.matches["country"] != "")]
    numbers: defaultdict[tuple[str, str], int] = defaultdict(lambda: len(numbers))
    keys, figures = [np.array([-_DAYS])], [np.full((1, 3), np.nan)]
    for country, rows in matches.groupby("country"):
        for season in rate_country(rows):
            club = np.array([numbers[country, team] for team in season.teams])
            keys.append((club[season.sides] * _DAYS + season.day[:, None]).ravel())
            figures.append(season.figures.reshape(-1, 3))
    order = np.argsort(np.concatenate(keys), kind="stable")
    key, figure = np.concatenate(keys)[order], np.concatenate(figures)[order]
    enough = np.arange(len(key)) - np.searchsorted(key, key // _DAYS * _DAYS) >= _FEWEST_MATCHES - 1
    clubs = pd.MultiIndex.from_tuples(list(numbers), names=["country", "team"])
    return LeagueRatings(clubs, key, np.where(enough[:, None], figure, np.nan))


# From one day or cycle to the next, most countries have no new match.
@cached(
    LRUCache(maxsize=64),
    key=lambda matches: int(pd.util.hash_pandas_object(matches[_READ], index=False).sum()),
    condition=Condition(),
)
def rate_country(matches: pd.DataFrame) -> list[_RatedSeason]:
    """Each season of each division. Its scale is fixed before it begins."""
    divisions = read_divisions(_without_overlap(matches))
    averages: _Averages = {}
    rated = []
    for division, ratings in zip(divisions, rate(prepare(divisions, rules=None), TUNED), strict=True):
        leaders = _lead(averages, division.year) + sum(
            _gap(averages, division.year, tier) for tier in range(1, division.tier)
        )
        figures = ratings.track.after - leaders, ratings.pace_track.after, ratings.track.variance
        sides = np.column_stack([division.home, division.away])
        rated.append(_RatedSeason(division.teams, sides, division.day, np.stack(figures, axis=-1)))
        regular = regulars(division.played)
        average = ratings.track.average[regular] - ratings.track.average[regular].mean()
        averages[division.year, division.tier] = dict(
            zip(compress(division.teams, regular), average, strict=True)
        )
    return rated


def _without_overlap(matches: pd.DataFrame) -> pd.DataFrame:
    """A late match of one season must not inform a match of the next that was played before it."""
    year = matches["season"].map({season: first_year(season) for season in matches["season"].unique()})
    opening = matches["date"].groupby(year).min()
    return matches[~(matches["date"].to_numpy() >= opening.reindex(year + 1).to_numpy())]


def _lead(averages: _Averages, year: int) -> float:
    """How far the top division's best quarter was above its average club in the season before."""
    last = list(averages.get((year - 1, 1), {}).values())
    return float(np.sort(last)[-len(last) // 4 :].mean()) if last else _TYPICAL_LEAD


def _gap(averages: _Averages, year: int, tier: int) -> float:
    """How far a division is above the next, from the clubs that moved between them before `year`."""
    gaps = [_TYPICAL_GAP]
    for (played, its_tier), upper in averages.items():
        for other in (played - 1, played + 1):
            if its_tier == tier and max(played, other) < year and (other, tier + 1) in averages:
                gaps += [
                    level - upper[club] for club, level in averages[other, tier + 1].items() if club in upper
                ]
    return float(np.mean(gaps[-_MOVERS_OF_GAP:]))
