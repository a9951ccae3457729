"""The prices and results of a tournament and of its teams' other matches, in order of time."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from footy.core.evidence import Evidence, World
from footy.core.outlook import Floats
from footy.core.remembering import remembered
from footy.models.league.divisions import Ints
from footy.models.outrights import match_ends
from footy.models.tournament.odds import PRICES, last_prices, opening
from footy.models.world.ratings import CLOSING, Observations, in_order, played, priced
from footy.models.world.scale import (
    FIRST_DAY,
    FIRST_TEAM,
    UNUSED,
    Scale,
    Sums,
    counted_once,
    rated_matches,
    read_scale,
)

_MEMORY = pd.Timedelta(days=5 * 365)  # of other tournaments, where there is no `World`
_TIME_ZONES_APART = pd.Timedelta(days=2)


@dataclass(frozen=True)
class Timeline:
    scale: Scale
    entrants: Ints  # the edition's teams, by their numbers in the scale
    centre: Ints  # the teams from whose mean the doubt about a strength is measured
    own_terms: pd.Index  # the ids of the edition's priced matches, whose own terms follow the scale's
    ends: pd.Series  # by row of the edition's matches: when it was over; NaT if it is not
    observations: Observations
    others: pd.DataFrame  # the other competitions' matches among them

    def count_before(self, time: pd.Timestamp | None) -> int:
        times = self.observations.time
        return len(times) if time is None else int(np.searchsorted(times, in_days(time)))

    def fixtures(self, matches: pd.DataFrame, day: int) -> Sums:
        """Some of the edition's matches, with the teams as they stood on the morning of `day`."""
        return self.scale.fixtures(matches, day, _own(self.scale, self.own_terms, matches))


def in_days(time: pd.Timestamp | pd.Series) -> Floats:
    """Since 1970, as the ratings count time."""
    return np.asarray((time - pd.Timestamp(0, tz="UTC")) / pd.Timedelta(days=1), dtype=float)[()]


def read_timeline(evidence: Evidence, *, current_prices: bool) -> Timeline:
    """Pre-tournament prices count from when they were taken, and a closing price only once its match is over.

    Prices of coming matches that were taken after the opening are left out unless `current_prices`.
    """
    matches, (scale, others, elsewhere) = evidence.matches, _read_others(evidence)
    ends, quoted = match_ends(evidence, matches).where(matches["finished"]), _quotes(evidence, current_prices)
    over = matches[ends.notna()]
    # A closing price that is a pre-tournament one is not counted twice.
    is_quoted = over.set_index(["match_id", *CLOSING]).index.isin(
        quoted.set_index(["match_id", *PRICES]).index
    )
    closed = over[~is_quoted].dropna(subset=CLOSING)
    own_terms = pd.Index([*quoted["match_id"], *closed["match_id"]]).unique()
    observations = in_order(
        *elsewhere,
        priced(scale, quoted, in_days(quoted["taken_at"]), quoted[PRICES], _own(scale, own_terms, quoted)),
        priced(scale, closed, in_days(ends[closed.index]), closed[CLOSING], _own(scale, own_terms, closed)),
        played(scale, over, in_days(ends.dropna()), _own(scale, own_terms, over)),
    )
    centre = entrants = scale.teams.get_indexer(evidence.teams)
    if evidence.competition.kind == "collection":  # who will play in the rest of its year is not known
        centre = np.flatnonzero(~scale.newcomers[FIRST_TEAM : FIRST_TEAM + len(scale.teams)])
    return Timeline(scale, entrants, centre, own_terms, ends, observations, others)


@remembered
def _read_others(evidence: Evidence) -> tuple[Scale, pd.DataFrame, list[Observations]]:
    """The scale, and the other competitions' matches with what they show."""
    first_day = evidence.matches["date"].min()
    first_day = pd.Timestamp(evidence.today) if pd.isna(first_day) else first_day
    world = evidence.world if evidence.world and _rates_teams_by(evidence.world, first_day) else None
    others = _other_matches(evidence, world, first_day)
    scale = read_scale(world, others, evidence.teams, first_day)
    # Long before the edition its time zone hardly matters. In one zone, all editions can share the ratings.
    ends = match_ends(evidence, others)
    is_early = others["date"] < first_day - _TIME_ZONES_APART
    days = in_days(ends.mask(is_early, match_ends(evidence, others, "UTC")))
    return scale, others, [priced(scale, others, days, others[CLOSING]), played(scale, others, days)]


def _rates_teams_by(world: World, day: pd.Timestamp) -> bool:
    """The clubs' settings lean on their leagues. With cups alone, those for tournaments forecast better."""
    is_earlier = world.matches["date"] < day
    return bool(
        (is_earlier & (world.matches["country"] != "") if world.teams == "clubs" else is_earlier).any()
    )


def _own(scale: Scale, own_terms: pd.Index, matches: pd.DataFrame) -> Ints:
    place = own_terms.get_indexer(matches["match_id"])
    return np.where(place < 0, UNUSED, scale.size + place)


def _quotes(evidence: Evidence, current_prices: bool) -> pd.DataFrame:
    """This edition's matches, once for each price that is used before they are over."""
    matches, begins = evidence.matches, opening(evidence)
    quotes = [last_prices(evidence, begins)]
    if begins is not None:
        # Forecasts of the first day may not see that day's prices, so they need the ones before.
        quotes.append(last_prices(evidence, evidence.midnight(matches["date"].min().date())))
    if current_prices:
        latest = last_prices(evidence, None)
        quotes.append(latest[latest.index.isin(matches.loc[~matches["finished"], "match_id"])])
    return matches.merge(pd.concat(quotes).reset_index().drop_duplicates(), on="match_id")


def _other_matches(evidence: Evidence, world: World | None, first_day: pd.Timestamp) -> pd.DataFrame:
    """Finished, and each counted once: as the edition has it, or else as a tournament does."""
    history, own = evidence.history, evidence.matches
    others = history[history["finished"] & ~history["match_id"].isin(own["match_id"])]
    if world:
        rated = rated_matches(world)
        others = others[(others["date"] >= FIRST_DAY) & ~others["match_id"].isin(rated["match_id"])]
        others = pd.concat([others, rated], ignore_index=True)
    else:
        others = others[others["date"].between(first_day - _MEMORY, first_day, "left")]
    return others[counted_once(pd.concat([own, others]))[len(own) :]]
