import datetime as dt
import random

import pytest

from footy.core.records import AVERAGE, BEST, PINNACLE, POLYMARKET, Batch, Outright
from footy.reports.shared.selection import select_evidence
from footy.store.ingest.merge import merge
from footy.store.reconcile.rebuild import Change, rebuild_stored
from tests.support.batches import listing, load, priced, rows, utc

BENCHMARK = "SELECT early_home_odds, closing_home_odds FROM benchmark_odds"
HISTORY = "SELECT taken_at::VARCHAR, home_odds FROM odds ORDER BY taken_at"


def fixture(goals=None):
    return listing("Celtic", "Hearts", "2026-04-25", goals, kickoff=utc("2026-04-25T14:00"))


def test_a_price_is_recorded_each_time_that_it_moves(workspace):
    for day, price in [(20, 1.5), (21, 1.5), (22, 1.6), (23, 1.5)]:
        load(workspace, priced("espn", fixture(), ("A", (price, 4, 6))), now=f"2026-04-{day}")
    assert rows(workspace, HISTORY) == [
        ("2026-04-20 00:00:00", 1.5),
        ("2026-04-22 00:00:00", 1.6),
        ("2026-04-23 00:00:00", 1.5),
    ]


def test_loading_twice_changes_and_publishes_nothing(workspace):
    def batch():
        return priced(
            "football-data", fixture((1, 0)), (AVERAGE, (1.5, 4, 6)), (AVERAGE, (1.4, 4, 7), "closing")
        )

    assert load(workspace, batch()).total.prices == 2
    assert workspace.store.publish()
    summary = load(workspace, batch(), now="2026-08-01")
    assert (summary.total, summary.anything_new) == (Change(), False)
    assert not workspace.store.publish()


def test_untimed_prices_count_from_the_match_day_and_from_kickoff(workspace):
    load(
        workspace, priced("football-data", fixture((1, 0)), ("A", (1.5, 4, 6)), ("A", (1.4, 4, 7), "closing"))
    )
    assert rows(workspace, HISTORY) == [("2026-04-24 23:00:00", 1.5), ("2026-04-25 14:00:00", 1.4)]


def test_the_average_is_the_benchmark_and_best_prices_stay_out_of_it(workspace):
    books = [
        (name, (price, 4, 6), "closing") for name, price in [(AVERAGE, 1.5), (PINNACLE, 1.55), (BEST, 1.6)]
    ]
    load(workspace, priced("football-data", fixture((1, 0)), *books))
    assert rows(workspace, BENCHMARK) == [(None, 1.5)]


def test_the_close_is_the_last_price_before_kickoff_and_never_one_in_play(workspace):
    for time, a, b in [("24T12:00", 2.0, 2.0), ("25T13:55", 1.5, 3.0), ("25T14:30", 1.1, 1.1)]:
        books = [(name, (price, 4, 6), f"2026-04-{time}") for name, price in (("A", a), ("B", b))]
        load(workspace, priced("the-odds-api", fixture(), *books))
    load(workspace, priced("polymarket", fixture(), (POLYMARKET, (9, 4, 1.5), "2026-04-25T13:59")))
    assert rows(workspace, BENCHMARK) == [(2.0, pytest.approx(1 / ((1 / 1.5 + 1 / 3) / 2)))]


def test_an_outright_book_is_kept_whole_each_time_that_it_moves(workspace):
    def book(brazil):
        teams = [listing("Brazil", "France", "2026-06-20", None, "world-cup", "2026")]
        prices = [
            Outright("world-cup", "2026", "winner", t, "A", p) for t, p in (("Brazil", brazil), ("France", 6))
        ]
        return Batch("user", teams, outrights=prices)

    for day, brazil in [(1, 5), (2, 5), (3, 4)]:
        load(workspace, book(brazil), now=f"2026-06-0{day}")
    assert rows(workspace, "SELECT day(taken_at), team, odds FROM outright_odds ORDER BY ALL") == [
        (1, "Brazil", 5),
        (1, "France", 6),
        (3, "Brazil", 4),
        (3, "France", 6),
    ]


def test_the_close_of_an_abandoned_match_is_not_that_of_its_replay(workspace):
    abandoned = listing("Celtic", "Hearts", "2026-04-25", status="postponed", kickoff=utc("2026-04-25T14:00"))
    load(workspace, priced("espn", abandoned, ("A", (1.5, 4, 6), "closing")))
    replay = listing("Celtic", "Hearts", "2026-05-06")
    load(workspace, priced("the-odds-api", replay, ("B", (1.8, 4, 4), "2026-05-06T12:00")))
    assert rows(workspace, HISTORY) == [("2026-04-25 14:00:00", 1.5), ("2026-05-06 12:00:00", 1.8)]
    assert rows(workspace, BENCHMARK) == [(1.5, 1.8)]


def average_then(workspace, later_day, *later):
    load(workspace, priced("football-data-fixtures", fixture(), (AVERAGE, (1.42, 4.5, 7))), now="2026-04-17")
    load(workspace, priced("user", fixture(), *later), now=f"2026-04-{later_day}")
    workspace.store.publish()
    prices = select_evidence(workspace, "SC0", None, dt.date(2026, 4, 25), with_history=False).prices
    assert rows(workspace, BENCHMARK) == [(1.42, prices["home"].iloc[-1])]
    return prices["home"].iloc[-1]


def test_one_later_bookmaker_does_not_outvote_a_fresh_consensus(workspace):
    assert average_then(workspace, 18, ("A", (1.11, 9, 21))) == 1.42


def test_one_bookmaker_replaces_a_stale_consensus(workspace):
    assert average_then(workspace, 24, ("A", (1.11, 9, 21))) == 1.11


def test_several_later_bookmakers_are_the_consensus(workspace):
    assert average_then(workspace, 18, *((name, (1.11, 9, 21)) for name in "ABC")) == 1.11


def test_one_bookmakers_closing_price_does_not_outvote_the_closing_average(workspace):
    load(workspace, priced("football-data", fixture((1, 0)), (AVERAGE, (1.42, 4.5, 7), "closing")))
    load(workspace, priced("user", fixture((1, 0)), ("A", (1.11, 9, 21), "closing")))
    assert rows(workspace, BENCHMARK) == [(None, 1.42)]


@pytest.mark.parametrize(
    ("when", "kind"), [("closing", "closing"), ("2026-04-25T13:50", "closing"), ("2026-04-12", "earlier")]
)
def test_a_benchmark_says_which_kind_it_is(workspace, when, kind):
    load(workspace, priced("user", fixture(), ("A", (1.5, 4, 6), when)))
    assert rows(workspace, "SELECT benchmark FROM benchmark_odds") == [(kind,)]


def test_an_unchanged_price_gains_no_row_when_the_season_file_repeats_it(workspace):
    load(workspace, priced("football-data-fixtures", fixture(), ("A", (1.5, 4, 6))), now="2026-04-24T16:00")
    summary = load(workspace, priced("football-data", fixture((1, 0)), ("A", (1.5, 4, 6))))
    assert (rows(workspace, HISTORY), summary.total.prices) == ([("2026-04-24 16:00:00", 1.5)], 0)


def any_batch(draw):
    """Of one of two matches, which may move, turn round or end. Few prices and times, so that many repeat."""
    match = listing(
        *draw.choice([("Celtic", "Hearts")] * 8 + [("Hearts", "Celtic"), ("Rangers", "Dundee")]),
        "2026-04-25",
        draw.choice([None] * 15 + [(1, 0)]),
        kickoff=utc(draw.choice(["2026-04-25T14:00"] * 9 + ["2026-04-25T11:00"])),
    )
    times = [f"2026-04-{day}T{time}" for day in (18, 24, 25) for time in ("10:10", "10:40", "13:30")]
    when = draw.choice([[], ["closing"], *([time] for time in times)])
    firms = draw.sample(["A", "B", "C", "D", BEST] + [AVERAGE] * (draw.random() < 0.1), draw.randint(1, 4))
    books = [(firm, (draw.choice([1.5, 1.6]), 4, 6), *when) for firm in firms]
    return priced(draw.choice(["the-odds-api", "espn", "polymarket", "user"]), match, *books)


@pytest.mark.parametrize("seed", range(1))
def test_the_market_that_is_kept_up_price_by_price_is_the_one_worked_out_afresh(workspace, seed):
    draw, tables = random.Random(seed), ("consensus", "benchmarks", "prices", "editions")
    with workspace.store.writing() as connection:

        def market():
            return [connection.execute(f"FROM internal.{table} ORDER BY ALL").fetchall() for table in tables]

        for step in range(16):
            batch, now = any_batch(draw), utc("2026-04-24") + step * dt.timedelta(hours=3)
            merge(connection, [batch], workspace.catalogue, now, imported=batch.feed == "user")
            if step % 4 == 3:
                kept_up = market()
                rebuild_stored(connection, [("scottish-premiership", "2025-26")], workspace.catalogue)
                assert market() == kept_up
    assert len(kept_up[0]) > 5
