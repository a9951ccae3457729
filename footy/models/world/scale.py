"""The terms of the filter, and each match as a weighted sum of them.

    strength  = the team's term + its country's + slope * its rating in its own league
    supremacy = home strength - away strength + home advantage * ground + the match's own term
    pace      = the same with the sides added, + mismatch * supremacy²

Nations have only the first term of a strength. A match's own term holds what its prices say and the teams do
not explain, such as a side resting its players.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from footy.core.evidence import World
from footy.core.outlook import Floats
from footy.models.league.divisions import Ints, day_numbers
from footy.models.world.leagues import LeagueRatings, rate_leagues
from footy.models.world.settings import CLUBS, MEN, NEVER_NEWCOMERS, TOURNAMENTS, WOMEN, Settings

SUPREMACY, PACE = 0, 1
UNUSED, SHARED, FIRST_TEAM = 0, 1, 2  # terms: one that stays at zero; home advantage or the typical pace
HOME, AWAY, OWN = 0, 1, 5  # places in a match's terms

FIRST_DAY = pd.Timestamp(1990, 1, 1)  # older matches say nothing of today, and would only take time
_FIRST_YEARS = pd.Timedelta(days=2 * 365)  # a team that does not play in them is a newcomer


class Sums(NamedTuple):
    """Supremacy and pace as `known` plus a weighted sum of terms, for an array of teams or matches."""

    terms: Ints  # [..., k]
    weights: Floats  # [..., 2, k]
    known: Floats  # [..., 2]


@dataclass(frozen=True)
class Scale:
    """Terms come in this order: UNUSED, SHARED, the teams, the countries, and then any matches' own."""

    settings: Settings
    teams: pd.Index
    countries: pd.Index
    country: Ints  # each team's, as a term
    newcomers: NDArray[np.bool_]  # by term
    leagues: LeagueRatings | None
    club: Ints  # each team's number in `leagues`, or -1

    @property
    def size(self) -> int:
        return len(self.newcomers)

    def sides(self, team: Ints, day: Ints | int) -> Sums:
        """Teams as they stood on the morning of `day`."""
        in_league = (
            self.leagues.before(self.club[team], day) if self.leagues else np.full((*team.shape, 3), np.nan)
        )
        return self.sides_from(FIRST_TEAM + team, self.country[team], in_league)

    def sides_from(self, term: Ints, country: Ints, in_league: Floats) -> Sums:
        both = self.settings.supremacy, self.settings.pace
        share = np.where(np.isnan(in_league[..., :2]), 1, [dynamics.league_share for dynamics in both])
        known = np.nan_to_num(in_league[..., :2]) * [dynamics.league_slope for dynamics in both]
        return Sums(
            np.stack([term, country], axis=-1), np.stack([share, np.ones_like(share)], axis=-1), known
        )

    def matches(
        self, home: Ints, away: Ints, ground: Floats | int, day: Ints | int, own: Ints | int = UNUSED
    ) -> Sums:
        """`own` is each match's own term. The arguments are broadcast."""
        home, away, grounds, days, owns = np.broadcast_arrays(home, away, ground, day, own)
        first, second, sign = self.sides(home, days), self.sides(away, days), np.array([-1.0, 1.0])
        terms, weights = np.empty((*home.shape, 6), dtype=np.int64), np.ones((*home.shape, 2, 6))
        terms[..., 0:4:2], weights[..., 0:4:2] = first.terms, first.weights
        terms[..., 1:4:2], weights[..., 1:4:2] = second.terms, sign[:, None] * second.weights
        terms[..., 4], weights[..., SUPREMACY, 4], terms[..., OWN] = SHARED, grounds, owns
        return Sums(terms, weights, first.known + sign * second.known)

    def fixtures(self, matches: pd.DataFrame, day: Ints | int, own: Ints | int) -> Sums:
        """The same for rows of a history."""
        home, away = (self.teams.get_indexer(matches[side]) for side in ("home", "away"))
        return self.matches(home, away, matches["ground"].to_numpy(float), day, own)


def counted_once(matches: pd.DataFrame) -> NDArray[np.bool_]:
    """False for a row that repeats an earlier one.

    Two competitions' sources may name the sides in either order, and be a day apart through their time zones.
    """
    sides, teams = pd.factorize(pd.concat([matches["home"], matches["away"]]))
    first, second = np.sort(sides.reshape(2, -1), axis=0)
    dated, row = matches["date"].notna().to_numpy(), np.arange(len(matches))
    key = np.where(dated, (first * len(teams) + second) * 2**20 + day_numbers(matches), -2 * row - 2**20)
    keys, first_row = np.unique(key, return_index=True)
    competition, once = pd.factorize(matches["competition"])[0], np.isin(row, first_row)
    for shift in (-1, 1):
        beside = pd.Index(keys).get_indexer(key + shift)
        once &= (beside < 0) | (first_row[beside] > row) | (competition[first_row[beside]] == competition)
    return once


def rated_matches(world: World) -> pd.DataFrame:
    """The finished internationals or cup matches, which the filter learns from."""
    matches = world.matches
    wanted = matches["finished"] & (matches["date"] >= FIRST_DAY)
    return matches[wanted & (matches["country"] == "") if world.teams == "clubs" else wanted]


def read_scale(
    world: World | None, matches: pd.DataFrame, entrants: Sequence[str], opening: pd.Timestamp
) -> Scale:
    """For the teams of `matches` and the `entrants` of a tournament that begins on the day `opening`."""
    teams = pd.Index(sorted({*entrants, *matches["home"].unique(), *matches["away"].unique()}))
    if world and len(matches):
        opening = min(opening, matches["date"].min() + _FIRST_YEARS)
    early = matches[matches["date"] < opening]
    new = ~teams.isin(early["home"].unique()) & ~teams.isin(early["away"].unique())
    unused, no_club = np.full(len(teams), UNUSED), np.full(len(teams), -1)
    if not world or world.teams != "clubs":
        settings = {"men": MEN, "women": WOMEN}[world.teams] if world else TOURNAMENTS
        return Scale(settings, teams, pd.Index([]), unused, np.r_[False, False, new], None, no_club)

    leagues = rate_leagues(world)
    by_league = {team: country for country, team in leagues.clubs}
    # A club of no known country is a country of its own.
    names = [world.countries.get(team) or by_league.get(team) or team for team in teams]
    country, countries = pd.factorize(pd.Index(names))
    new_country = ~np.isin(np.arange(len(countries)), country[~new]) & ~countries.isin(NEVER_NEWCOMERS)
    newcomers = np.r_[False, False, np.zeros_like(new), new_country]
    club = leagues.clubs.get_indexer(pd.MultiIndex.from_arrays([names, teams]))
    return Scale(CLUBS, teams, countries, FIRST_TEAM + len(teams) + country, newcomers, leagues, club)
