"""Looking things up in a parsed batch."""

import datetime as dt


def utc(text):
    return dt.datetime.fromisoformat(text).replace(tzinfo=dt.UTC)


def listing(batch, home, away):
    [found] = [match for match in batch.listings if (match.home, match.away) == (home, away)]
    return found


def books(batch, match, market="1x2", closing=False):
    """Each bookmaker's prices on a match, after the line where the market has one."""
    prices = batch.prices
    rows = prices[
        (prices.listing == batch.listings.index(match))
        & (prices.market == market)
        & (prices.closing == closing)
    ]
    columns = ["price_1", "price_x", "price_2"] if market == "1x2" else ["line", "price_1", "price_2"]
    return dict(zip(rows.bookmaker, map(tuple, rows[columns].to_numpy().tolist()), strict=True))
