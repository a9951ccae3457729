"""Columns of prices that were taken at different times."""

import datetime as dt

import pandas as pd
import pytest

from footy.errors import InputError

NOW = "2026-05-01T12:00Z"
UNNAMED = "Unnamed bookmaker"
GIVEN = dt.datetime(2026, 4, 20, 9, tzinfo=dt.UTC)
PRICES = {"Celtic": 1.5, "Rangers": 2.5}
OLD_AND_NEW = [
    *(("Opening", "Current"), ("Pre-season", "Latest"), ("Start", "Now"), ("Last week", "This week")),
    *(("Previous", "Today's"), ("Start of season", "Current"), ("Old", "New"), ("Last", "Current")),
    *(("Open", "Last"), ("August", "Now"), ("Week 12", "Latest"), ("2 weeks ago", "Now"), ("Opening", "")),
    ("", "Latest"),
]


def outrights(read, headers, now=NOW, **options):
    columns = range(headers.count(",") + 1)
    rows = (f"{team},{','.join(str(price + step / 4) for step in columns)}" for team, price in PRICES.items())
    return read("\n".join([f"Team,{headers}", *rows]), season="2025-26", market="winner", now=now, **options)


def celtic(batch):
    own = (each for each in batch.outrights if each.team == "Celtic")
    return [(each.bookmaker, each.price, each.taken_at and f"{each.taken_at:%F %R}") for each in own]


def match_odds(read, *labels, day="2/5/26", score="", **options):
    headers = ",".join(f"{label} {side}" for label in labels for side in ("home", "draw", "away"))
    cells = ",".join(f"{1.5 + step / 10},4,6" for step in range(len(labels)))
    return read(f"Date,Home,Away,Score,{headers}\n{day},Celtic,Hearts,{score},{cells}", now=NOW, **options)


def home(batch):
    return [
        (row.bookmaker, row.price_1, None if pd.isna(row.taken_at) else f"{row.taken_at:%F %R}")
        for row in batch.prices.itertuples()
    ]


@pytest.mark.parametrize(("form", "bookmaker"), [("{} odds", UNNAMED), ("Bet365 ({})", "Bet365")])
@pytest.mark.parametrize(("old", "new"), [*OLD_AND_NEW, ("Opening", "Closing")])
def test_only_the_newest_outright_column_is_todays_market(read, form, bookmaker, old, new):
    batch = outrights(read, f"{form.format(old)},{form.format(new)}")
    assert celtic(batch) == [(bookmaker, 1.75, None)]
    assert [note.startswith("Left out prices of unknown time") for note in batch.notes] == [True]


@pytest.mark.parametrize(
    "headers", ["Start,Now", "Opening,Closing", "OpeningOdds,CurrentOdds", "Was,Now,Change"]
)
def test_a_time_alone_may_head_outright_prices(read, headers):
    assert celtic(outrights(read, headers)) == [(UNNAMED, 1.75, None)]


@pytest.mark.parametrize(
    "headers",
    [
        *("01/04/2026,15/04/2026", "04/01/2026,04/15/2026", "2026-04-01,2026-04-15", "1 Apr,15 Apr"),
        *("Odds on 1st April 2026,Odds as of April 15", "01/04,15/04", "01-Apr-26,15-Apr-26", "46113,46127"),
        *("odds_2026_04_01,odds_2026_04_15", "Opening (1.4.26),Latest (Wed 15.4.26)"),
    ],
)
def test_a_dated_column_is_a_snapshot(read, headers):
    expected = [(UNNAMED, 1.5, "2026-04-01 00:00"), (UNNAMED, 1.75, "2026-04-15 00:00")]
    assert celtic(outrights(read, headers, taken_at=GIVEN)) == expected


@pytest.mark.parametrize(
    ("headers", "options", "expected"),
    [
        ("Coral 01/04/2026 17:30,Coral", {}, [("Coral", 1.5, "2026-04-01 17:30"), ("Coral", 1.75, None)]),
        ("01/04/2026,01/06/2026", {}, [(UNNAMED, 1.5, "2026-04-01 00:00")]),
        ("Opening,Current", {"taken_at": GIVEN}, [(UNNAMED, 1.75, "2026-04-20 09:00")]),
        ("Opening odds", {"taken_at": GIVEN}, [(UNNAMED, 1.5, "2026-04-20 09:00")]),
        ("Pre-season odds", {"now": "2025-05-01T12:00Z"}, [(UNNAMED, 1.5, None)]),
        ("Pre-season,Latest", {"now": "2027-01-01T12:00Z"}, [(UNNAMED, 1.5, None)]),  # counts from the eve
        ("01/04/2026,Latest", {"now": "2027-01-01T12:00Z"}, [(UNNAMED, 1.5, "2026-04-01 00:00")]),
        ("Marathon,Betnow", {}, [("Marathon", 1.5, None), ("Betnow", 1.75, None)]),
    ],
)
def test_no_outright_price_is_given_another_time(read, headers, options, expected):
    assert celtic(outrights(read, headers, **options)) == expected


@pytest.mark.parametrize("headers", ["Opening odds", "March,April", "01/06/2026"])
def test_outright_prices_with_no_usable_time_are_asked_about(read, headers):
    with pytest.raises(InputError, match=r"are not today's.*--taken-at"):
        outrights(read, headers)


@pytest.mark.parametrize("played", [{}, {"day": "25/4/26", "score": "2-1"}])
@pytest.mark.parametrize(("old", "new"), [*OLD_AND_NEW, ("Coral opening", "Current"), ("Live", "")])
def test_old_match_prices_are_not_blended_with_current_ones(read, old, new, played):
    batch = match_odds(read, f"{old} odds", f"{new} odds", **played)
    assert home(batch) == [(UNNAMED, 1.6, None)]
    assert [note.startswith("Left out prices of unknown time") for note in batch.notes] == [True]


@pytest.mark.parametrize(
    ("labels", "options", "expected"),
    [
        (["Opening"], {}, []),
        (["Opening"], {"taken_at": GIVEN}, [(UNNAMED, 1.5, "2026-04-20 09:00")]),
        (["Opening", "Closing"], {"day": "25/4/26"}, [(UNNAMED, 1.5, None), (UNNAMED, 1.6, None)]),
        (["Coral now", "Bwin latest"], {}, [("Coral", 1.5, None), ("Bwin", 1.6, None)]),
        (
            ["28/04/2026", "30 Apr"],
            {},
            [(UNNAMED, 1.5, "2026-04-28 00:00"), (UNNAMED, 1.6, "2026-04-30 00:00")],
        ),
        (["Current"], {"day": "1/5/26 12:30", "score": "1-0"}, []),  # in play
    ],
)
def test_no_match_price_is_given_another_time(read, labels, options, expected):
    assert home(match_odds(read, *labels, **options)) == expected


def test_a_row_for_each_outcome_may_have_old_and_current_prices(read):
    rows = (f"2/5/26,Celtic,Hearts,{cells}" for cells in ("Celtic,1.5,1.6", "Draw,4,4", "Hearts,6,5"))
    batch = read("\n".join(["Date,Home,Away,Selection,Opening odds,Current odds", *rows]), now=NOW)
    assert home(batch) == [(UNNAMED, 1.6, None)]
