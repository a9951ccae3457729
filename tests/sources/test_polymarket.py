import datetime as dt
import json

import pytest

from footy.competitions import Catalogue
from footy.core.records import POLYMARKET
from footy.sources.polymarket.subjects import subject_of
from tests.support.sources.replies import books, utc

MIXED = "sources/polymarket/markets_mixed_2026-02.json"
WINNER = "sources/polymarket/markets_with_world_cup_winner_2026-02-13.json"


@pytest.fixture
def legs(shared):
    return [leg for leg in json.loads((shared / MIXED).read_bytes()) if "mex-que-leo" in leg["slug"]]


def test_winner_legs_are_told_from_those_on_qualifying(read_saved):
    prices = read_saved(WINNER).outrights
    assert {(p.competition, p.season, p.bookmaker) for p in prices} == {("world-cup", "2026", POLYMARKET)}
    assert (len(prices), sum(1 / p.price for p in prices)) == (42, pytest.approx(0.999, abs=5e-4))
    assert {p.team: 1 / p.price for p in prices}["Italy"] == pytest.approx(0.0195)


def test_only_the_match_with_three_open_legs_is_priced(read_saved):
    batch = read_saved(MIXED)
    [match] = batch.listings
    assert (match.home, match.away, match.kickoff) == (
        "Querétaro FC",
        "Club León FC",
        utc("2026-02-07T23:00"),
    )
    assert books(batch, match)[POLYMARKET] == pytest.approx((1 / 0.33, 1 / 0.29, 1 / 0.375))


def test_a_page_of_events_reads_like_a_list_of_markets(read_saved, legs):
    event = legs[0]["events"][0] | {
        "markets": [{k: v for k, v in leg.items() if k != "events"} for leg in legs]
    }
    as_markets = read_saved(json.dumps(legs).encode())
    for reply in (event, [event], {"events": [event], "next_cursor": "x"}):
        assert read_saved(json.dumps(reply).encode()).prices.equals(as_markets.prices)


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"closed": True}, "settled"),
        ({"updatedAt": "2026-02-07T23:20:00Z"}, "in play"),
        ({"bestBid": 0.02, "bestAsk": 0.64}, "missing"),
    ],
)
def test_decided_live_and_untraded_markets_are_no_forecasts(read_saved, legs, change, reason):
    batch = read_saved(json.dumps([legs[0] | change, *legs[1:]]).encode())
    assert batch.prices.empty and reason in batch.set_aside[0].reason


def test_a_decided_title_is_no_forecast_even_before_it_is_closed(shared, read_saved):
    legs = json.loads((shared / WINNER).read_bytes())
    for leg in legs:
        leg["outcomePrices"] = (
            '["0.9995", "0.0005"]' if leg["groupItemTitle"] == "Spain" else '["0.0005", "1"]'
        )
    assert read_saved(json.dumps(legs).encode()).outrights == []


def test_a_match_event_of_october_2026_loads_until_it_is_stale(shared, read_saved):
    saved = "season-2026-27/polymarket/match_event_epl_2026-10.excerpt.json"
    batch = read_saved(saved, now=utc("2026-10-20T12:00"))
    [match] = batch.listings
    assert (match.competition, match.kickoff) == ("premier-league", utc("2026-10-23T19:00"))
    assert books(batch, match)[POLYMARKET] == pytest.approx((1 / 0.305, 1 / 0.275, 1 / 0.415))
    side = (shared / saved).read_bytes().replace(b'not-2026-10-23"', b'not-2026-10-23-halftime-result"')
    for left_out in (read_saved(saved, now=utc("2026-11-10T12:00")), read_saved(side, now=utc("2026-10-20"))):
        assert (left_out.listings, left_out.set_aside) == ([], [])


@pytest.mark.parametrize(
    ("text", "subject"),
    [
        ("serie-a-2027-champion-20260701200118390", ("serie-a", "2026-27", "winner", 1)),
        ("ligue-1-2027-champion-20260701201053335", ("ligue-1", "2026-27", "winner", 1)),
        ("UEFA Champions League: 2027 Champion", ("champions-league", "2026-27", "winner", 1)),
        ("2026-fifa-world-cup-winner-595", ("world-cup", "2026", "winner", 1)),
        ("english-premier-league-top-4-finish", ("premier-league", "2025-26", "top_four", 4)),
        ("epl-which-clubs-get-relegated", ("premier-league", "2025-26", "relegation", 3)),
        ("uefa-womens-champions-league-winner", None),
        ("will-manchester-city-be-relegated-from-the-premier-league-in-2026-27", None),
    ],
)
def test_what_an_event_is_about(text, subject):
    assert subject_of(text, Catalogue(), dt.date(2026, 3, 1)) == subject
