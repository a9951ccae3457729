"""ESPN's scoreboard: fixtures, live scores, results and one bookmaker's prices."""

import math
import re
from typing import Any, Literal

from pydantic import AliasPath, BaseModel, Field

from footy.competitions import Competition
from footy.core.markets import Market
from footy.core.records import Batch, Listing, Score, SetAside, Status
from footy.errors import InputError
from footy.sources.batches import as_hinted
from footy.sources.books import PriceRow, book_fault, price_frame
from footy.sources.files.cells.numbers import read_number
from footy.sources.files.cells.prices import read_prices
from footy.sources.hints import Hints
from footy.sources.replies import (
    Goals,
    Moment,
    Name,
    Text,
    json_mentions,
    listing_at,
    load_json,
    sound_items,
    validated,
)
from footy.sources.vocabulary import group_named, is_placeholder, stage_named

# A reply about all leagues gives each match's league only as a number.
_LEAGUE_SLUGS = {"700": "eng.1", "3914": "eng.2", "740": "esp.1", "720": "ger.1", "730": "ita.1"}
_LEAGUE_SLUGS |= {"710": "fra.1", "760": "mex.1", "770": "usa.1", "606": "fifa.world"}
_NINETY_MINUTES = 5400  # stoppage time stays at this many seconds
_AFTER_EXTRA_TIME = ("STATUS_FINAL_AET", "STATUS_FINAL_PEN")


def _at(key: str, *path: str | int, **options: Any) -> Any:
    return Field(validation_alias=AliasPath(key, *path), **options)


class _Side(BaseModel):
    side: Literal["home", "away"] = _at("homeAway")
    id: Text = _at("team", "id")
    name: Name = _at("team", "displayName")
    score: Goals | None = None
    shoot_out: Goals | None = _at("shootoutScore", default=None)


class _Incident(BaseModel):
    scored: bool = _at("scoringPlay", default=False)
    shootout: bool = False
    seconds: float = _at("clock", "value", default=math.inf)
    team: Text = _at("team", "id", default="")


class _Quote(BaseModel):
    price: Text = _at("close", "odds", default="")  # before kick-off, the latest one
    line: Text = _at("close", "line", default="")
    in_play: Any = _at("current", default=None)


class _Odds(BaseModel):
    bookmaker: Name = _at("provider", "name", default="ESPN")
    home: _Quote | None = _at("moneyline", "home", default=None)
    draw: _Quote | None = _at("moneyline", "draw", default=None)
    away: _Quote | None = _at("moneyline", "away", default=None)
    over: _Quote | None = _at("total", "over", default=None)
    under: _Quote | None = _at("total", "under", default=None)


class _Event(BaseModel):
    uid: Text = ""
    date: Moment
    stage: Text = _at("season", "slug", default="")
    status: Text = _at("status", "type", "name")
    state: Literal["pre", "in", "post"] = _at("status", "type", "state")
    completed: bool = _at("status", "type", "completed")
    sides: tuple[_Side, _Side] = _at("competitions", 0, "competitors")
    time_known: bool = _at("competitions", 0, "timeValid", default=True)
    note: Text = _at("competitions", 0, "altGameNote", default="")
    ground: Text = _at("competitions", 0, "venue", "fullName", default="")
    address: dict[str, Any] = _at("competitions", 0, "venue", "address", default={})
    incidents: list[_Incident] = _at("competitions", 0, "details", default=[])
    odds: list[_Odds | None] = _at("competitions", 0, "odds", default=[])


class _Scoreboard(BaseModel):
    league: Text = _at("leagues", 0, "slug", default="")
    events: list[Any]


def recognises(data: bytes) -> bool:
    return json_mentions(data, "leagues", "events")


def parse(data: bytes, hints: Hints) -> Batch:
    board, batch = validated(_Scoreboard, load_json(data)), Batch("espn")
    events = sound_items(_Event, board.events, batch, "event")
    only = hints.need_coded("espn", board.league) if board.league not in ("", "all") else None
    prices: list[PriceRow] = []
    for event in events:
        competition = only or _league_of(event, hints)
        if competition and not any(is_placeholder(side.name) for side in event.sides):
            _add_match(batch, prices, event, competition, hints)
    if events and not only and not batch.listings:
        raise InputError("None of its matches is in a competition that footy knows.")
    batch.prices = price_frame(prices)
    return as_hinted(batch, hints)


def _league_of(event: _Event, hints: Hints) -> Competition | None:
    number = re.search(r"~l:(\d+)", event.uid)
    slug = _LEAGUE_SLUGS.get(number[1]) if number else None
    return hints.catalogue.by_code("espn", slug) if slug else None


def _add_match(
    batch: Batch, prices: list[PriceRow], event: _Event, competition: Competition, hints: Hints
) -> None:
    home, away = sorted(event.sides, key=lambda side: side.side, reverse=True)
    match = listing_at(competition, home.name, away.name, event.date)
    faults = []
    if home.side == away.side or home.name == away.name:
        faults.append("it does not name a home and an away side")
    else:
        match.kickoff = match.kickoff if event.time_known else None
        match.stage = stage_named(competition, event.stage)
        match.group = group_named(event.note) if match.stage == "group" else None
        place = (event.ground, event.address.get("city"), event.address.get("country"))
        match.venue = ", ".join(str(part) for part in place if part) or None
        if not _add_result(match, event, home, away):
            faults.append("its goals do not add up, so the score after 90 minutes is unknown")
        faults += _add_prices(prices, len(batch.listings), event, hints)
        batch.listings.append(match)
    item = f"{match.date}: {home.name} v {away.name}"
    batch.set_aside += [SetAside(match.competition, match.season, item, fault) for fault in faults]


def _status(event: _Event) -> Status:
    if event.completed and event.state == "post" and "CANCEL" not in event.status:
        return "finished"
    if event.state == "post" or "POSTPONED" in event.status:
        return "cancelled" if "CANCEL" in event.status else "postponed"
    return "live" if event.state == "in" else "scheduled"


def _add_result(match: Listing, event: _Event, home: _Side, away: _Side) -> bool:
    """False where the score after 90 minutes is missing. An unplayed match's score of "0" is ignored."""
    status = _status(event)
    if status not in ("live", "finished"):
        match.status = status
        return True
    if home.score is None or away.score is None:
        return False
    match.status, match.goals = status, (home.score, away.score)
    if status == "finished" and event.status in _AFTER_EXTRA_TIME:
        match.extra_time, complete = match.goals, _goals_by(event, home, away, math.inf) == match.goals
        match.goals = _goals_by(event, home, away, _NINETY_MINUTES) if complete else None
        if home.shoot_out is not None and away.shoot_out is not None and home.shoot_out != away.shoot_out:
            match.penalties = home.shoot_out, away.shoot_out
    return match.goals is not None


def _goals_by(event: _Event, home: _Side, away: _Side, seconds: float) -> Score:
    scorers = [
        each.team for each in event.incidents if each.scored and not each.shootout and each.seconds <= seconds
    ]
    return scorers.count(home.id), scorers.count(away.id)


def _add_prices(prices: list[PriceRow], listing: int, event: _Event, hints: Hints) -> list[str]:
    """Returns the faults. In play, `close` is the closing price only where a separate live one is shown."""
    faults = []
    for odds in filter(None, event.odds):
        books: dict[Market, list[_Quote | None]] = {
            "1x2": [odds.home, odds.draw, odds.away],
            "over-under": [odds.over, odds.under],
        }
        for market, offered in books.items():
            quotes = [quote for quote in offered if quote and quote.price]
            closing = event.state == "in" and all(quote.in_play for quote in quotes)
            if len(quotes) < len(offered) or not (closing or _status(event) == "scheduled"):
                continue
            book = read_prices([quote.price for quote in quotes])
            line = read_number(quotes[0].line.lstrip("o")) if market == "over-under" else math.nan
            if fault := book_fault(book):
                faults.append(f"{odds.bookmaker} {market}: {fault}")
            elif market == "1x2" or line > 0:
                taken_at = None if closing else hints.taken_at
                prices.append(PriceRow(listing, odds.bookmaker, market, book, taken_at, line, closing))
    return faults
