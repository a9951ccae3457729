import json

import pytest

from footy.errors import InputError
from tests.support.sources.replies import books, listing, utc

EPL = "sources/the-odds-api/odds_epl_2024-08.json"


def test_prices_are_matched_by_name_and_lay_prices_left_out(read_saved):
    batch = read_saved(EPL)
    match = listing(batch, "Manchester United", "Fulham")
    assert (match.competition, match.season, match.kickoff) == (
        "premier-league",
        "2024-25",
        utc("2024-08-16T19:00"),
    )
    assert books(batch, match)["Unibet"][::2] == (1.53, 5.5)
    assert len(batch.prices) == 159  # 15 firms price ten matches, and one prices nine
    assert batch.prices.taken_at.dt.strftime("%F").unique().tolist() == ["2024-08-01"]


def test_winner_prices(read_saved):
    prices = read_saved("sources/the-odds-api/outrights_world_cup_2026-06-05.json").outrights
    assert {(price.competition, price.season, price.market) for price in prices} == {
        ("world-cup", "2026", "winner")
    }
    assert {p.bookmaker: p.price for p in prices if p.team == "Spain"} == {
        "Betfair": 6.0,
        "William Hill": 5.5,
    }
    assert len(prices) == 54 + 48


def test_a_price_taken_in_play_is_set_aside(shared, read_saved):
    event = json.loads((shared / EPL).read_bytes())[0] | {"commence_time": "2024-08-01T16:00:00Z"}
    batch = read_saved(json.dumps([event]).encode())
    assert batch.prices.empty
    assert {fault.reason for fault in batch.set_aside} == {"it was taken in play"}


def test_a_historical_reply_in_american_odds(shared, read_saved):
    event = json.loads((shared / EPL).read_bytes())[0]
    prices = {"Fulham": 450, "Draw": 320, "Manchester United": -200}
    event["bookmakers"][0]["markets"][0]["outcomes"] = [{"name": n, "price": p} for n, p in prices.items()]
    batch = read_saved(json.dumps({"timestamp": "2024-08-01T17:00:00Z", "data": [event]}).encode())
    assert books(batch, batch.listings[0])["Unibet"] == (1.5, 4.2, 5.5)


def test_errors_and_replies_without_prices_are_refused(read_saved):
    with pytest.raises(InputError, match="OUT_OF_USAGE_CREDITS"):
        read_saved(b'{"message": "No quota", "error_code": "OUT_OF_USAGE_CREDITS", "details_url": ""}')
    with pytest.raises(InputError, match="bookmakers"):
        read_saved("sources/the-odds-api/scores_wnba_2026-07.json")
