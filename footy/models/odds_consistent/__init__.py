"""Tournament strengths that reproduce the winner odds when simulated, and stay near the match odds."""

from footy.models.odds_consistent.model import forecast_matches, outlook

__all__ = ["forecast_matches", "outlook"]
