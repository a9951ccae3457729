"""The Odds API: many bookmakers' match and winner prices."""

import datetime as dt
import math
from collections.abc import Iterator
from typing import Any

from pydantic import BaseModel, FiniteFloat

from footy.competitions import Competition
from footy.core.records import Batch, Outright, SetAside
from footy.errors import InputError
from footy.sources.batches import as_hinted
from footy.sources.books import PriceRow, book_fault, price_frame, winner_book_fault
from footy.sources.files.cells.prices import read_prices
from footy.sources.hints import Hints
from footy.sources.replies import Moment, Name, json_mentions, listing_at, load_json, sound_items
from footy.sources.vocabulary import is_placeholder


class _Outcome(BaseModel):
    name: Name
    price: FiniteFloat


class _Market(BaseModel):
    key: Name
    last_update: Moment | None = None
    outcomes: list[_Outcome]


class _Bookmaker(BaseModel):
    title: Name
    last_update: Moment
    markets: list[_Market]


class _Event(BaseModel):
    sport_key: Name
    commence_time: Moment
    home_team: Name | None  # None in a winner market
    away_team: Name | None
    bookmakers: list[_Bookmaker]


def recognises(data: bytes) -> bool:
    is_error = json_mentions(data, "error_code", "details_url")
    return is_error or json_mentions(data, "sport_key", "commence_time")


def parse(data: bytes, hints: Hints) -> Batch:
    batch = Batch("the-odds-api")
    prices: list[PriceRow] = []
    events = sound_items(_Event, _events(load_json(data)), batch, "event")
    one_sport = len({event.sport_key for event in events}) == 1
    for event in events:
        source = "the_odds_api" if event.home_team else "the_odds_api_winner"
        find = hints.need_coded if one_sport else hints.catalogue.by_code
        competition = find(source, event.sport_key)
        if competition and event.home_team and event.away_team:
            _add_match(batch, prices, event, competition, event.home_team, event.away_team)
        elif competition:
            _add_winners(batch, event, competition)
    batch.prices = price_frame(prices)
    return as_hinted(batch, hints)


def _events(reply: Any) -> list[Any]:
    if isinstance(reply, dict) and "error_code" in reply:
        raise InputError(f"It is The Odds API's error {str(reply['error_code'])[:40]}, and has no prices.")
    # A historical reply wraps its events, and one about a single event is bare.
    events = reply.get("data", reply) if isinstance(reply, dict) else reply
    return events if isinstance(events, list) else [events]


def _books(event: _Event, key: str) -> Iterator[tuple[str, dt.datetime, dict[str, float]]]:
    """Each firm's decimal prices by name. Exchanges add `_lay` markets unasked, which the key leaves out."""
    for title, firm in {firm.title: firm for firm in reversed(event.bookmakers)}.items():
        for market in firm.markets:
            if market.key == key:
                # They are American if the request asked for that.
                prices = read_prices([f"{outcome.price:g}" for outcome in market.outcomes])
                book = dict(zip((outcome.name for outcome in market.outcomes), prices, strict=True))
                yield title, market.last_update or firm.last_update, book


def _add_match(
    batch: Batch, prices: list[PriceRow], event: _Event, competition: Competition, home: str, away: str
) -> None:
    if home == away or is_placeholder(home) or is_placeholder(away):
        return
    match = listing_at(competition, home, away, event.commence_time)
    for bookmaker, taken_at, book in _books(event, "h2h"):
        three = [book.get(name, math.nan) for name in (home, "Draw", away)]
        if fault := "it was taken in play" if taken_at >= event.commence_time else book_fault(three):
            item = f"{match.date}: {home} v {away}, {bookmaker} 1x2"
            batch.set_aside.append(SetAside(match.competition, match.season, item, fault))
        else:
            prices.append(PriceRow(len(batch.listings), bookmaker, "1x2", three, taken_at))
    batch.listings.append(match)


def _add_winners(batch: Batch, event: _Event, competition: Competition) -> None:
    slug, season = competition.slug, competition.season_on(event.commence_time.date())
    for bookmaker, taken_at, book in _books(event, "outrights"):
        if fault := winner_book_fault(list(book.values())):
            batch.set_aside.append(SetAside(slug, season, f"{bookmaker} winner", fault))
            continue
        batch.outrights += [
            Outright(slug, season, "winner", team, bookmaker, price, taken_at) for team, price in book.items()
        ]
