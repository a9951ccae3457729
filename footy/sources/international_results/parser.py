"""Parsing results.csv: as a whole into a collection, or one tournament's rows as any table is read."""

import datetime as dt
import re
from collections import Counter
from typing import NamedTuple

from footy.competitions import Competition
from footy.competitions.worlds import world_of, worlds
from footy.core.limits import MOST_GOALS, MOST_NATIONS
from footy.core.records import Batch, Listing, SetAside
from footy.errors import InputError
from footy.sources import files
from footy.sources.batches import as_hinted
from footy.sources.files.cells.dates import proves_month_first, read_dates
from footy.sources.files.grid import read_sheets
from footy.sources.files.table import tidy
from footy.sources.hints import Hints
from footy.sources.international_results import FEED
from footy.sources.vocabulary import competition_titled, is_placeholder

_HEADERS = [
    "date",
    "home_team",
    "away_team",
    "home_score",
    "away_score",
    "tournament",
    "city",
    "country",
    "neutral",
]
_HEADER = re.compile(rb"(?i)(^|[\r\n])\W*%b\W*($|[\r\n])" % rb"\W+".join(name.encode() for name in _HEADERS))
_GOALS = {text: goals for goals in range(MOST_GOALS + 1) for text in (str(goals), f"{goals}.0")}
_NEUTRAL = dict.fromkeys(("true", "1", "yes"), True) | dict.fromkeys(("false", "0", "no"), False)
_LONGEST_NAME = 100

# The two files have the same columns, and the same names for most tournaments. These tell them apart.
_FIRST_WOMENS_YEAR = 1956
_ONLY = dict.fromkeys(("CONCACAF Nations League", "Gold Cup", "Gulf Cup", "COSAFA Cup", "CECAFA Cup"), "men")
_ONLY |= dict.fromkeys(("Algarve Cup", "Cyprus Cup", "SheBelieves Cup", "Turkish Women's Cup"), "women")
_WORLD_CUP_BY_YEAR = {2: "men", 3: "women"}  # by its remainder on division by four


class _Row(NamedTuple):
    line: int
    day: dt.date | None
    home: str
    away: str
    home_score: str
    away_score: str
    tournament: str
    city: str
    country: str
    neutral: str


def recognises(data: bytes) -> bool:
    return bool(_HEADER.search(data[:2000].replace(b"\0", b"")))


def parse(data: bytes, hints: Hints) -> Batch:
    rows = _rows(data)
    teams, competition = _men_or_women(rows), hints.competition
    if teams and competition and (world := world_of(competition)) and world.teams != teams:
        raise InputError(f"It has matches of {worlds()[teams].label}, which {competition.slug} does not.")
    if competition is None and not _are_all_known(rows, hints):
        competition = _collection(teams, hints)
    if competition is None or competition.kind != "collection":
        return files.parse(data, hints, feed=FEED.name)
    if hints.market:
        raise InputError("It has no prices. Leave out --market.")
    return as_hinted(_whole(rows, competition, hints.now.date()), hints)


def _rows(data: bytes) -> list[_Row]:
    """Those below the header, each cut or filled to its width."""
    if not recognises(data):
        raise InputError(f"It does not have the columns {', '.join(_HEADERS)}.")
    grid, width = next(iter(read_sheets(data).values())), len(_HEADERS)
    is_header = [len(cells) > 1 and "home_team" in map(str.lower, cells[:3]) for cells in grid]
    start = is_header.index(True) if any(is_header) else len(grid)
    lines = {
        line: [*cells, *[""] * width][:width]
        for line, cells in enumerate(grid[start:], start + 1)
        if any(cells) and not is_header[line - 1]
    }
    if not lines:
        raise InputError("It has a header and no matches.")
    texts = [cells[0] for cells in lines.values()]
    days = read_dates(texts, month_first=proves_month_first(texts))
    tidied = {cell: tidy(cell) for cell in {cell for cells in lines.values() for cell in cells[1:]}}
    return [
        _Row(line, day, *map(tidied.__getitem__, cells[1:]))
        for (line, cells), day in zip(lines.items(), days, strict=True)
    ]


def _men_or_women(rows: list[_Row]) -> str | None:
    def sign(year: int, tournament: str) -> str | None:
        if tournament == "FIFA World Cup":
            return _WORLD_CUP_BY_YEAR.get(year % 4)
        return "men" if year < _FIRST_WOMENS_YEAR else _ONLY.get(tournament)

    signs = Counter(filter(None, (sign(row.day.year, row.tournament) for row in rows if row.day)))
    return signs.most_common(1)[0][0] if signs else None


def _are_all_known(rows: list[_Row], hints: Hints) -> bool:
    """Whether it is an excerpt with only tournaments that footy has."""
    return all(competition_titled(hints.catalogue, name) for name in {row.tournament for row in rows})


def _collection(teams: str | None, hints: Hints) -> Competition:
    slugs = {name: worlds()[name].collect[0].competition for name in ("men", "women")}
    if teams is None:
        raise InputError(
            "It does not show whether its matches are men's or women's. "
            f"Say which with --competition {' or '.join(slugs.values())}."
        )
    return hints.catalogue.get(slugs[teams])


def _whole(rows: list[_Row], competition: Competition, today: dt.date) -> Batch:
    batch, slug = Batch(FEED.name), competition.slug
    seasons = {day: competition.season_on(day) for day in {row.day or today for row in rows}}
    for row in rows:
        season = seasons[row.day or today]
        if fault := _fault(row, today):
            item = f"line {row.line}: {row.home[:_LONGEST_NAME]} v {row.away[:_LONGEST_NAME]}"
            batch.set_aside.append(SetAside(slug, season, item, fault))
            continue
        match = Listing(slug, season, row.home, row.away, row.day, neutral=_NEUTRAL[row.neutral.lower()])
        match.venue = ", ".join(filter(None, (row.city, row.country))) or None
        if row.home_score:
            match.status, match.goals = "finished", (_GOALS[row.home_score], _GOALS[row.away_score])
        batch.listings.append(match)
    if len(batch.set_aside) > len(batch.listings):
        first = batch.set_aside[0]
        raise InputError(f"Most of its rows cannot be read. The first is {first.item}: {first.reason}.")
    if len({team for match in batch.listings for team in (match.home, match.away)}) > MOST_NATIONS:
        raise InputError(f"It has more than {MOST_NATIONS:,} teams.")
    return batch


def _fault(row: _Row, today: dt.date) -> str | None:
    if row.day is None:
        return "it has no date"
    if row.home == row.away or not (
        0 < len(row.home) <= _LONGEST_NAME and 0 < len(row.away) <= _LONGEST_NAME
    ):
        return "it does not name two teams"
    if row.neutral.lower() not in _NEUTRAL:
        return "it does not say whether the ground is neutral"
    if not (row.home_score or row.away_score):
        return "its teams are not known yet" if is_placeholder(row.home) or is_placeholder(row.away) else None
    if row.home_score not in _GOALS or row.away_score not in _GOALS:
        return "its score is not two numbers of goals"
    return "it has a score, but is yet to be played" if (row.day - today).days > 1 else None
