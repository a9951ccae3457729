import csv
import datetime as dt
import io
from collections import Counter

import openpyxl
import pandas as pd
import pytest

from footy.core.records import AVERAGE, BEST, PINNACLE
from footy.errors import InputError
from tests.support.sources.replies import books, listing, utc

SEASONS = "football-data/mmz4281"
HEADER = "Div,Date,Time,HomeTeam,AwayTeam,FTHG,FTAG,FTR,B365H,B365D,B365A\n"


def typed(*rows):
    return (HEADER + "".join(f"{row}\n" for row in rows)).encode()


def rows_of(path):
    return list(csv.reader(io.StringIO(path.read_bytes().decode("latin-1").removeprefix("ï»¿"), newline="")))


def test_no_match_of_any_season_file_is_lost_doubled_or_misdated(shared, read_saved):
    paths = sorted((shared / SEASONS).glob("*/*.csv"))
    assert len(paths) == 367
    for path in paths:
        header, *rows = rows_of(path)
        goals = header.index("FTHG")
        written = [(row[1], row[goals], row[goals + 1]) for row in rows if any(row)]
        batch = read_saved(path.read_bytes())
        layouts = ["%d/%m/%y" if len(day) == 8 else "%d/%m/%Y" for day, _, _ in written]
        found = [
            (match.date.strftime(layout), *map(str, match.goals or ("", "")))
            for match, layout in zip(batch.listings, layouts, strict=True)
        ]
        assert found == written, path
        season = f"20{path.parent.name[:2]}-{path.parent.name[2:]}"
        assert {match.season for match in batch.listings} == {season}, path


def test_a_modern_row_is_read_in_full(read_saved):
    batch = read_saved(f"{SEASONS}/2627/E1.csv")
    match = listing(batch, "Wolves", "Blackburn")
    assert (match.competition, match.kickoff) == ("english-championship", utc("2026-08-14T19:00"))
    assert (match.goals, match.shots, match.shots_on_target, match.xg) == (
        (2, 2),
        (18, 10),
        (3, 5),
        (1.97, 0.84),
    )
    assert len(books(batch, match)) == 9
    assert books(batch, match)["Sky Bet"] == (1.5, 4.2, 6)
    assert books(batch, match, closing=True)[AVERAGE] == (1.48, 4.27, 6.5)
    assert books(batch, match, "over-under", closing=True)[BEST] == (2.5, 1.9, 2)
    assert books(batch, match, "asian-handicap", closing=True)["Bet365"] == (-1, 1.8, 2.05)


def test_old_columns_repeated_headers_and_a_firms_own_handicap(read_saved):
    batch = read_saved(f"{SEASONS}/0405/D2.csv")
    match = listing(batch, "Dresden", "Duisburg")
    assert match.kickoff is None
    assert books(batch, match)["Ladbrokes"] == (2.25, 3.2, 2.75)
    assert books(batch, match, "asian-handicap") == {"Gamebookers": (-0.5, 2.2, 1.52)}


def test_betbrain_is_the_average_and_vc_is_no_closing_price(read_saved):
    batch = read_saved(f"{SEASONS}/1819/E0.csv")
    assert {AVERAGE, BEST, "BetVictor"} <= books(batch, batch.listings[0]).keys()
    assert books(batch, batch.listings[0], closing=True).keys() == {PINNACLE}


@pytest.mark.parametrize(
    ("file", "home", "away", "reason"),
    [
        ("2526/SC0", "Celtic", "Hearts", "sum to 90%"),
        ("2324/I1", "Udinese", "Roma", "far from the bookmakers"),
    ],
)
def test_a_faulty_average_is_set_aside_and_costs_nothing_else(read_saved, file, home, away, reason):
    batch = read_saved(f"{SEASONS}/{file}.csv")
    match = [match for match in batch.listings if (match.home, match.away) == (home, away)][-1]
    closing = books(batch, match, closing=True)
    assert AVERAGE not in closing and "Bet365" in closing and AVERAGE in books(batch, match)
    [fault] = [each for each in batch.set_aside if each.item.endswith(f"{away}, {AVERAGE} closing 1x2")]
    assert reason in fault.reason


def test_best_prices_may_sum_to_under_100_percent_but_one_firms_may_not(read_saved):
    batch = read_saved(
        b"Div,Date,HomeTeam,AwayTeam,FTHG,FTAG,MaxH,MaxD,MaxA,WHH,WHD,WHA\n"
        b"E0,01/09/22,Leicester,Man United,0,1,2.1,3.9,4.4,2.1,3.9,4.4\n"
    )
    assert batch.listings[0].date == dt.date(2022, 9, 1)
    assert books(batch, batch.listings[0]) == {BEST: (2.1, 3.9, 4.4)}


@pytest.mark.parametrize(
    ("row", "reason"),
    [
        ("E0,31/09/25,15:00,Leeds,Fulham,1,0,H,2,3.4,3.8", "not a date"),
        ("E0,13/09/25,15:00,Leeds,,1,0,H,2,3.4,3.8", "two teams"),
        ("E0,13/09/25,15:00,Leeds,Fulham,1,,H,2,3.4,3.8", "score"),
        ("E0,13/09/25,15:00,Leeds,Fulham,1.5,0,H,2,3.4,3.8", "score"),
        ("X9,13/09/25,15:00,Leeds,Fulham,1,0,H,2,3.4,3.8", "division"),
        ("E0,12/09/25,15:00,Arsenal,Wolves,3,0,H,1.2,7,13", "repeats line 2"),
    ],
)
def test_a_bad_row_is_set_aside_alone(read_saved, row, reason):
    batch = read_saved(
        typed(
            "E0,12/09/25,15:00,Arsenal,Wolves,3,0,H,1.2,7,13",
            row,
            "E0,14/09/25,,Everton,Burnley,0,0,D,2,3.3,4",
        )
    )
    assert [match.home for match in batch.listings] == ["Arsenal", "Everton"]
    assert books(batch, batch.listings[1]) == {"Bet365": (2, 3.3, 4)}
    [fault] = batch.set_aside
    assert fault.item.startswith("line 3:") and reason in fault.reason


@pytest.mark.parametrize("prices", ["0,0,0", "-,3.4,3.8", "2,,3.8", "1.01,1.01,1.01"])
def test_a_bad_price_keeps_its_match(read_saved, prices):
    batch = read_saved(typed(f"E0,13/09/25,15:00,Leeds,Fulham,1,0,H,{prices}"))
    assert (batch.listings[0].goals, len(batch.prices), len(batch.set_aside)) == ((1, 0), 0, 1)


def test_fixtures_dated_2016_or_listed_twice_are_set_aside(read_saved):
    misdated = read_saved("football-data/fixtures_history/2026-04-24T1356/fixtures.csv", "SC0")
    assert misdated.feed == "football-data-fixtures"
    assert {(m.competition, m.season, m.status) for m in misdated.listings} == {
        ("scottish-premiership", "2025-26", "scheduled")
    }
    assert ["25/04/2016" in fault.reason for fault in misdated.set_aside] == [True, True]
    doubled = read_saved("football-data/fixtures_history/2026-04-07T0743/fixtures.csv")
    assert listing(doubled, "Wrexham", "Southampton").kickoff == utc("2026-04-07T19:00")


def test_narrowing_to_one_division_keeps_each_price_with_its_match(read_saved):
    whole, narrow = (read_saved("football-data/snapshots/2026-05-01/fixtures.csv", c) for c in (None, "SC0"))
    assert 0 < len(narrow.listings) < 7
    assert all(books(narrow, match) == books(whole, match) != {} for match in narrow.listings)


@pytest.mark.parametrize("hints", [{"competition": "SC1"}, {"season": "2025-26"}])
def test_another_divisions_or_seasons_file_is_refused(read_saved, hints):
    with pytest.raises(InputError, match="about scottish-premiership 2024-25, not"):
        read_saved(f"{SEASONS}/2425/SC0.csv", **hints)


def test_seasons_pasted_together_are_told_apart_even_when_one_ran_into_august(shared, read_saved):
    rows = [row[:8] for season in ("1920", "2021") for row in rows_of(shared / SEASONS / season / "I1.csv")]
    batch = read_saved("".join(",".join(row) + "\n" for row in rows).encode())
    assert Counter(match.season for match in batch.listings) == {"2019-20": 380, "2020-21": 380}


def test_a_countrys_file_has_local_dates_calendar_seasons_and_play_offs(read_saved):
    first = read_saved("football-data/new/MEX.csv").listings[0]
    assert (first.season, first.date, first.kickoff) == (
        "2012-13",
        dt.date(2012, 7, 20),
        utc("2012-07-21T00:30"),
    )
    norway = read_saved("football-data/new/NOR.csv", season="2023")
    assert Counter(match.stage for match in norway.listings) == {"league": 240, "play-off": 2}
    assert norway.prices.closing.all()
    swiss = read_saved("football-data/new/SWZ.csv")  # one header is misspelt B36CA
    assert "Bet365" in books(swiss, swiss.listings[-1], closing=True)


def as_csv(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def with_dates(rows, layout):
    def day(text):
        return dt.date(*map(int, reversed(text.split("/"))))

    return [rows[0], *([row[0], layout(day(row[1])), *row[2:]] for row in rows[1:])]


def as_workbook(rows):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in with_dates(rows, lambda day: day):
        book.active.append([float(c) if str(c).replace(".", "").isdigit() else c or None for c in row])
    book.save(file)
    return file.getvalue()


RESAVED = {
    "semicolons and decimal commas": lambda rows: as_csv(
        [rows[0], *([cell.replace(".", ",") for cell in row] for row in rows[1:])], delimiter=";"
    ).encode(),
    "tabs in UTF-16": lambda rows: as_csv(rows, delimiter="\t").encode("utf-16"),
    "ISO dates": lambda rows: as_csv(with_dates(rows, str)).encode(),
    "American dates": lambda rows: as_csv(with_dates(rows, lambda d: f"{d.month}/{d.day}/{d.year}")).encode(),
    "named months": lambda rows: as_csv(with_dates(rows, lambda day: f"{day:%d-%b-%y}")).encode(),
    "upper-case header": lambda rows: as_csv([[cell.upper() for cell in rows[0]], *rows[1:]]).encode(),
    "spaced header": lambda rows: as_csv(rows).replace("Team", " Team").encode(),
    "title rows": lambda rows: as_csv([["Scottish results"], [], *rows]).encode(),
    "no last line break": lambda rows: as_csv(rows).rstrip().encode(),
    "workbook": as_workbook,
}


@pytest.mark.parametrize("way", RESAVED)
def test_a_trip_through_a_spreadsheet_changes_nothing(shared, read_saved, way):
    rows = rows_of(shared / SEASONS / "2324/SC0.csv")[:40]
    clean, resaved = read_saved(as_csv(rows).encode()), read_saved(RESAVED[way](rows))
    assert (resaved.feed, resaved.listings) == ("football-data", clean.listings)
    pd.testing.assert_frame_equal(resaved.prices, clean.prices)


def test_a_cut_off_file_is_refused(shared, read_saved):
    with pytest.raises(InputError, match="cut off"):
        read_saved((shared / SEASONS / "2425/E0.csv").read_bytes()[:20_000])


def test_a_row_typed_under_the_sites_headers_is_the_users_own(read_saved):
    assert read_saved(b"Div,Date,HomeTeam,AwayTeam,FTHG,FTAG\nE0,13/09/25,Leeds,Fulham,1,2\n").feed == "user"
