"""The lines in a table under the places that lead to a knockout round, and their key."""

from collections import defaultdict
from collections.abc import Callable
from typing import Any

from dashboard.parts import words
from dashboard.request import SeasonContext
from footy.reports.season.standings import Entry, best_placed_through, entries


def qualifying_lines(season: SeasonContext) -> Callable[[Any], str]:
    """From a row of the standings to the class of the line under it, if any."""
    leads_to = _entries(season)

    def line(row: Any) -> str:
        entry = leads_to.get((row.group, row.position))
        if entry is None or entry == leads_to.get((row.group, row.position + 1)):
            return ""
        return "best-placed-line" if entry.if_among_best else "qualifying-line"

    return line


def qualifying_key(season: SeasonContext) -> list[tuple[str, str]]:
    """What the places above each line lead to, from the top down."""
    places: defaultdict[Entry, set[int]] = defaultdict(set)
    for (_, place), entry in sorted(_entries(season).items(), key=lambda item: item[0][1]):
        places[entry].add(place)
    found = []
    for entry, own in places.items():
        which = " to ".join(map(words.ordinal, sorted({min(own), max(own)})))
        told = f"{which}: {words.stage(entry.stage).lower()}"
        if entry.if_among_best and season.rules:
            best = f"{best_placed_through(season.rules)} of {season.rules.groups}"
            found.append(("best-placed-line", f"{told}, for the best {best}"))
        else:
            found.append(("qualifying-line", told))
    return found


def _entries(season: SeasonContext) -> dict[tuple[str, int], Entry]:
    """A league whose title goes by its table marks its play-offs as a zone instead."""
    return {} if season.title_by_table else entries(season)
