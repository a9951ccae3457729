"""Outright odds, such as those of the title, as chances."""

import datetime as dt
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from footy.core.evidence import RESULT_COLUMNS, Evidence
from footy.core.markets import market_of
from footy.core.outlook import Floats
from footy.probability.margins import remove_margin
from footy.simulation.results.projection import MarketChances
from footy.simulation.results.simulation import Simulation

# A list that stops short is taken to go on, with each further team this much as likely as the one before.
_TAIL_RATIO = 0.8
_FRESH_FOR = pd.Timedelta(days=3)
_POWERS_OF_A_BOOK, _POWERS_OF_A_PART = np.linspace(4, 0.5, 700), np.linspace(1.25, 1, 50)
_MATCH_LENGTH = pd.Timedelta(minutes=110)
_ALMOST_A_DAY = pd.Timedelta(days=1, seconds=-1)


@dataclass(frozen=True)
class Books:
    """An outright market at one time: decimal prices [bookmaker, team], NaN for a team left out."""

    taken_at: pd.Timestamp  # in the edition's time zone
    prices: Floats

    @property
    def day(self) -> str:
        return f"{self.taken_at.day} {self.taken_at:%B %Y}"

    def chances(self, contenders: np.ndarray, method: str) -> Floats:
        """The bookmakers' mean, without margin, among `contenders`. NaN for a team that none prices."""
        prices = self.prices[:, contenders]
        # A bookmaker with a single contender left says nothing of the others.
        fair = [_fair(book, method) for book in prices if np.isfinite(book).sum() > 1]
        means = pd.DataFrame(fair, columns=np.flatnonzero(contenders)).mean()
        return means.reindex(range(len(contenders))).to_numpy(float)

    def beside(self, modelled: Floats, certain: np.ndarray) -> Floats:
        """The same for a market that any number of teams may win, such as relegation.

        A model's chances say how many do, and what the teams that a book leaves out account for.
        """
        fair = []
        for book in self.prices:
            if (listed := np.isfinite(book) & ~certain).any():
                power = _exponent(1 / book[listed], modelled[listed].sum(), whole=(listed | certain).all())
                fair.append(np.where(listed, book**-power, np.nan))
        return pd.DataFrame(fair, columns=range(len(modelled))).mean().to_numpy(float)


def latest_books(
    evidence: Evidence, market: str, before: pd.Timestamp | None, results_at: pd.Series | None = None
) -> Books | None:
    """Each bookmaker's last prices before a time, leaving out those that are stale beside the latest.

    A price goes stale in a few days, or at any time in `results_at`. Other editions' teams are ignored.
    """
    if (rows := evidence.outrights).empty:
        return None
    rows = _with_days_ended(evidence, rows[(rows["market"] == market) & rows["team"].isin(evidence.teams)])
    for limit in filter(None, [before, evidence.cut_off and evidence.midnight(evidence.cut_off)]):
        rows = rows[rows["taken_at"] < limit]
    if rows.empty:
        return None
    latest = rows["taken_at"].max()
    fresh_from = latest - _FRESH_FOR
    if results_at is not None and (results_at <= latest).any():
        fresh_from = max(fresh_from, results_at[results_at <= latest].max())
    rows = rows[rows["taken_at"] >= fresh_from].drop_duplicates(["bookmaker", "team"], keep="last")
    table = rows.pivot(index="bookmaker", columns="team", values="price").reindex(columns=evidence.teams)
    return Books(latest.tz_convert(evidence.edition.timezone), table.to_numpy(float))


def market_chances(evidence: Evidence, simulation: Simulation) -> dict[str, MarketChances]:
    """What the latest odds say of each of a simulation's outcomes that is priced and still open."""
    if evidence.outrights.empty:
        return {}
    ends, found = match_ends(evidence, evidence.matches).where(evidence.matches["finished"]), {}
    for outcome, modelled in simulation.chances.items():
        if books := latest_books(evidence, market_of(outcome), None, ends):
            chances = books.beside(modelled, simulation.settled[outcome])
            if np.isfinite(chances).any():
                found[outcome] = MarketChances(
                    chances, books.taken_at.date(), int((ends > books.taken_at).sum())
                )
    return found


def _with_days_ended(evidence: Evidence, rows: pd.DataFrame) -> pd.DataFrame:
    """Odds of the stroke of midnight were given only a date, and may know that day's results.

    They count from its end. Those of a tournament's opening day count from its start, as pre-tournament odds.
    """
    taken_at = rows["taken_at"]
    for zone in ("UTC", evidence.edition.timezone):
        local = rows["taken_at"].dt.tz_convert(zone).dt.tz_localize(None)
        if (day := local.where(local == local.dt.normalize())).notna().any():
            ends = match_ends(evidence, pd.DataFrame({"date": day, "kickoff": pd.NaT}))
            opens = (day == evidence.matches["date"].min()) & (evidence.competition.kind == "tournament")
            taken_at = ends.mask(opens, ends - _ALMOST_A_DAY).fillna(taken_at)
    return rows.assign(taken_at=taken_at).sort_values("taken_at", kind="stable")


def as_when_taken(evidence: Evidence, taken_at: pd.Timestamp) -> Evidence:
    """With the results of that moment, which may be some of its day's."""
    day = taken_at.tz_convert(evidence.edition.timezone).date()
    known = evidence.as_of(day + dt.timedelta(days=1))
    history = known.history.copy()
    to_come = (match_ends(evidence, history) > taken_at).to_numpy()
    history.loc[to_come, RESULT_COLUMNS] = np.nan
    history.loc[to_come, "finished"] = False
    return replace(replace(known, history=history).as_of(known.today), today=day)


def match_ends(evidence: Evidence, matches: pd.DataFrame, zone: str | None = None) -> pd.Series:
    """When each was over: within the match's own day, so that only later days' forecasts know of it."""
    local = matches["date"].dt.tz_localize(
        zone or evidence.edition.timezone, ambiguous=True, nonexistent="shift_forward"
    )
    day_start = local.dt.tz_convert("UTC")
    day_end = day_start + _ALMOST_A_DAY
    full_time = pd.to_datetime(matches["kickoff"], utc=True) + _MATCH_LENGTH
    return full_time.where(full_time.between(day_start, day_end), day_end)


def _exponent(implied: Floats, total: float, *, whole: bool) -> float:
    """The power that brings `implied` chances to `total`. A part of a book can show only a usual margin."""
    powers = _POWERS_OF_A_BOOK if whole else _POWERS_OF_A_PART
    return float(np.interp(total, (implied ** powers[:, None]).sum(axis=1), powers))


def _fair(book: Floats, method: str) -> Floats:
    listed = np.isfinite(book)
    unlisted = book[listed].max() / _TAIL_RATIO ** np.arange(1, (~listed).sum() + 1)
    fair = np.full(len(book), np.nan)
    fair[listed] = remove_margin(np.concatenate([book[listed], unlisted]), method)[: listed.sum()]
    return fair
