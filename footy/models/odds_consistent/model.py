"""The two calls that every model answers."""

import datetime as dt
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from footy.errors import CannotForecast
from footy.evidence import Evidence
from footy.models.odds_consistent.fitting import Fitter
from footy.models.odds_consistent.inversion import as_outlook
from footy.models.odds_consistent.match_chances import result_chances, tie_chance
from footy.models.odds_consistent.news import News, gather
from footy.models.odds_consistent.note import describe
from footy.models.odds_consistent.ratings import Ratings
from footy.models.ties import knockout_legs
from footy.outlook import MATCH_FORECAST_COLUMNS, Outlook


def forecast_matches(evidence: Evidence, since: dt.date) -> pd.DataFrame:
    """A 1x2 row for every match, and a to-qualify row for every knockout match.

    Of a match's own prices, only a pre-tournament one from an earlier day is used.
    """
    news = gather(evidence, current_prices=False)
    fitter, matches = Fitter(evidence, news), evidence.matches
    legs = knockout_legs(matches, evidence.competition.edition(evidence.season).format)
    rows: list[tuple] = []
    for day, todays in matches[matches["date"] >= pd.Timestamp(since)].groupby("date"):
        ratings = fitter.before(evidence.midnight(day.date()))
        rows += _forecasts(evidence, news, ratings, todays, legs[legs["whole"]])
    return pd.DataFrame(rows, columns=MATCH_FORECAST_COLUMNS)


def outlook(evidence: Evidence) -> Outlook:
    if not evidence.teams:
        raise CannotForecast(f"The teams of {evidence.competition.name} {evidence.season} are not known yet.")
    news = gather(evidence, current_prices=True)
    fitter = Fitter(evidence, news)
    ratings = fitter.before(None)
    return replace(as_outlook(ratings, evidence, news), note=describe(evidence, news, fitter.books))


def _forecasts(
    evidence: Evidence, news: News, ratings: Ratings, matches: pd.DataFrame, legs: pd.DataFrame
) -> Iterator[tuple]:
    fixtures, (_, spread) = news.fixtures(matches), ratings.strengths(len(evidence.teams))
    # As in the simulator, a match that has a price of its own gets no draw of strength.
    doubts = np.hypot(spread[fixtures.home], spread[fixtures.away]) * ~np.isin(
        fixtures.slot, list(ratings.priced)
    )
    for match_id, goals, doubt in zip(matches["match_id"], ratings.goals(fixtures), doubts, strict=True):
        yield match_id, "1x2", *result_chances(goals, doubt), *goals
        for leg in legs[legs["match_id"] == match_id].itertuples():
            to_play, lead = _rest_of_tie(legs, leg)
            each_leg = ratings.goals(news.fixtures(to_play))
            own_first = [
                pair if home == leg.home else pair[::-1]
                for pair, home in zip(each_leg, to_play["home"], strict=True)
            ]
            through = tie_chance(own_first, lead, doubt, extra_time=leg.extra_time)
            yield match_id, "to-qualify", through, 0.0, 1 - through, *goals


def _rest_of_tie(legs: pd.DataFrame, leg: "pd.Series") -> tuple[pd.DataFrame, int]:
    """The legs still to play on the morning of this one, and its home side's lead."""
    tie = legs[legs["tie"] == leg.tie]
    if np.isnan(leg.lead):
        return tie, 0
    return tie[tie["leg"] >= leg.leg], int(leg.lead)
