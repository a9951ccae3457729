"""From evidence to match forecasts and a season's outlook."""

import datetime as dt
from dataclasses import replace

import numpy as np
import pandas as pd

from footy.competitions import Edition
from footy.core.evidence import Evidence
from footy.core.outlook import Outlook
from footy.models.league.divisions import (
    Division,
    LeagueSeasons,
    Lookback,
    day_number,
    forecast_seasons,
    read_current_seasons,
)
from footy.models.league.odds_ratings.collapse import allowing_for_collapse
from footy.models.league.odds_ratings.seasons import Ratings, goals_from, rate_current
from footy.models.league.odds_ratings.settings import TUNED, Settings
from footy.models.league.odds_ratings.signals import TYPICAL_PACE
from footy.models.league.odds_ratings.tracking import LEAGUE
from footy.probability.goals import expected_goals
from footy.probability.margins import remove_margin

LOOKBACK = Lookback(own=5, neighbours=5)

_SIDES = ["home", "draw", "away"]
_PRICE_LIFE = dt.timedelta(days=21)  # an older price was for a match that has since been put off


def forecast_matches(evidence: Evidence, since: dt.date) -> pd.DataFrame:
    return forecast_seasons(
        evidence, since, LOOKBACK, lambda league: rate_league(evidence, league).match_goals
    )


def outlook(evidence: Evidence) -> Outlook:
    """A fixture with a current price is played at that price, which also updates the two teams' ratings."""
    league, odds = read_current_seasons(evidence, LOOKBACK), _current_odds(evidence)
    league = replace(league, current=_with_odds(league.current, odds))
    goals = map(tuple, expected_goals(remove_margin(odds)).tolist())
    priced = dict(zip(odds.index.tolist(), goals, strict=True))
    ahead = look_ahead(rate_league(evidence, league), evidence, TUNED)
    return replace(ahead, priced=priced, note=_note(league))


def look_ahead(ratings: Ratings, evidence: Evidence, settings: Settings) -> Outlook:
    """The outlook from ratings alone. Strengths are goals a match better than the average team."""
    teams, today = len(evidence.teams), day_number(evidence.today)
    horizon, belief = settings.horizon, allowing_for_collapse(ratings, settings)
    level, form, venue = belief.by_team()[:, :teams]
    rested = np.maximum(today - ratings.track.last_day[:teams], 0)
    fading = np.exp(-settings.supremacy.form_decay * rested)
    strength = horizon.level_kept * level + horizon.form_kept * form * fading
    supremacy = strength[:, None] - strength
    home_advantage = belief.mean[LEAGUE] + venue[:, None] + venue
    pace = ratings.pace.mean[LEAGUE] + ratings.pace.mean[:teams, None] + ratings.pace.mean[:teams]
    sd = TYPICAL_PACE * horizon.spread * np.sqrt(belief.level_variance() + belief.market_error)[:teams]
    return Outlook(
        strength=TYPICAL_PACE * (strength - strength.mean()),
        strength_sd=sd,
        at_home=goals_from(supremacy + home_advantage, pace, settings.reading),
        neutral=goals_from(supremacy, pace, settings.reading),
        spread=sd,
        drift=horizon.drift,
    )


def rate_league(evidence: Evidence, league: LeagueSeasons) -> Ratings:
    def rules(division: Division) -> Edition | None:
        if division.competition != evidence.competition.slug:
            return None
        edition = evidence.competition.edition(division.season)
        return replace(edition, deductions=tuple(d for d in edition.deductions if evidence.knows_of(d.date)))

    return rate_current(league, rules)


def _current_odds(evidence: Evidence) -> pd.DataFrame:
    """The latest decimal odds of each fixture still to be played, by match_id."""
    prices, matches = evidence.prices, evidence.matches
    if prices.empty:
        return pd.DataFrame(columns=_SIDES, dtype=float)
    unplayed = prices["match_id"].isin(matches.loc[~matches["finished"], "match_id"])
    fresh = prices["taken_at"] >= pd.Timestamp(evidence.today - _PRICE_LIFE, tz="UTC")
    prices = prices[unplayed & fresh & (prices["market"] == "1x2") & (prices[_SIDES] > 1).all(axis=1)]
    return prices.drop_duplicates("match_id", keep="last").set_index("match_id")[_SIDES]


def _with_odds(division: Division, odds: pd.DataFrame) -> Division:
    by_match, figures = odds.reindex(division.match_id), dict(division.figures)
    for side in _SIDES:
        figures[f"close_{side}"] = np.where(by_match[side].isna(), figures[f"close_{side}"], by_match[side])
    return replace(division, figures=figures)


def _note(league: LeagueSeasons) -> str:
    divisions = [*league.earlier, league.current]
    played = sum(division.results.sum() for division in divisions)
    priced = sum(np.isfinite(division.figures["close_home"]).sum() for division in divisions)
    return f"Rated from {played:.0f} results and the prices of {priced} matches."
