"""Team ratings tracked from the closing prices of past matches, with corrections from goals and shots."""

from footy.models.odds_ratings.model import forecast_matches, outlook

__all__ = ["forecast_matches", "outlook"]
