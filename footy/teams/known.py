"""The built-in lists of spellings: `lists/<pool>.txt`, a team a line, as `Canonical | other | other`."""

import re
from functools import cache
from pathlib import Path

from footy.teams.keys import name_key

_LISTS = Path(__file__).parent / "lists"
_NATIONS = "international"
_CONTINENT = "europe"
_OUTSIDE_EUROPE = {_NATIONS, "mexico"}
_COUNTRY_TAG = re.compile(r"\s+\([A-Z]{3}\)\s*$")


def known_name(pool: str, name: str) -> str | None:
    """The canonical name of a team of `pool`, or None for a spelling that the lists do not have."""
    return _names_by_key(pool).get(name_key(_COUNTRY_TAG.sub("", name)))


def listed_teams(pool: str) -> list[list[str]]:
    """Each team's spellings, the canonical one first. Europe has the clubs of all its countries."""
    return [
        [spelling.strip() for spelling in line.split("|")]
        for path in sorted(_LISTS.glob("*.txt"))
        if path.stem == pool or (pool == _CONTINENT and path.stem not in _OUTSIDE_EUROPE)
        for line in path.read_text("utf-8").splitlines()
        if line and not line.startswith("#")
    ]


@cache
def _names_by_key(pool: str) -> dict[str, str]:
    teams: dict[str, set[str]] = {}
    for spellings in listed_teams(pool):
        for spelling in spellings:
            teams.setdefault(name_key(spelling), set()).add(spellings[0])
    # A short name that is clear at home, such as Sporting, may mean several clubs in Europe.
    return {key: names.pop() for key, names in teams.items() if len(names) == 1}
