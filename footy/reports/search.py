"""Finding a competition or a team by any of its names."""

from collections import defaultdict
from typing import NamedTuple

from footy.competitions import Competition
from footy.reports.shared.snapshot import Snapshot
from footy.store.queries.editions import choose_season
from footy.store.queries.pages import last_seasons_of_teams
from footy.teams import name_key
from footy.teams.display import display
from footy.teams.known import listed_teams

_MOST_FOUND = 12
_MOST_LETTERS = 80


class Found(NamedTuple):
    name: str
    competition: Competition
    team: str | None = None  # as the store has it
    season: str | None = None  # the team's last in the competition, unless that is the current one


def search(snapshot: Snapshot, text: str) -> list[Found]:
    """Case, accents and punctuation do not count. Names that begin with the text come first."""
    if not (wanted := name_key(text[:_MOST_LETTERS])):
        return []
    index = snapshot.remember("search", lambda: _index(snapshot))
    ranked = [
        (not any(key.startswith(wanted) for key in keys), found.season is not None, wanted not in keys, order)
        for order, (found, keys) in enumerate(index)
        if any(wanted in key for key in keys)
    ]
    return [index[order][0] for *_, order in sorted(ranked)[:_MOST_FOUND]]


def _index(snapshot: Snapshot) -> list[tuple[Found, set[str]]]:
    """Each competition, and each team in those that it plays in now, or else in its last. Leagues lead."""
    stored = {one.slug: one for one in dict.fromkeys([*snapshot.followed, *snapshot.stored])}
    index = [(Found(one.name, one), {name_key(one.name), name_key(one.slug)}) for one in stored.values()]
    today = snapshot.now.date()
    current = {slug: snapshot.read(choose_season, one, None, today) for slug, one in stored.items()}
    spellings = {
        pool: {team[0]: team for team in listed_teams(pool)} for pool in {one.pool for one in stored.values()}
    }
    seasons = defaultdict(list)
    for team, slug, season in snapshot.read(last_seasons_of_teams, today):
        if slug in stored and stored[slug].kind != "collection":
            seasons[stored[slug].pool, team].append((season, slug))
    for (pool, team), played in seasons.items():
        name = display(pool, team).name
        keys = set(map(name_key, (name, team, *spellings[pool].get(team, ()))))
        for season, slug in [one for one in played if one[0] == current[one[1]]] or [max(played)]:
            index.append((Found(name, stored[slug], team, None if season == current[slug] else season), keys))
    return sorted(index, key=lambda entry: entry[0].competition.kind != "league")
