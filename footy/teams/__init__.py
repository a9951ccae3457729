"""One identity for a team across spellings, seasons and sources."""

from footy.teams.keys import name_key, suggestions
from footy.teams.known import known_name

__all__ = ["known_name", "name_key", "suggestions"]
