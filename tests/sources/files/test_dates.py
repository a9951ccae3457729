import datetime as dt
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from footy.errors import InputError
from footy.sources.files.cells.dates import read_dates


@pytest.mark.parametrize(
    "text",
    [
        *(
            "01/09/22",
            "1/9/2022",
            "01.09.2022",
            "1. 9. 2022",
            "01-09-22",
            "2022-09-01",
            "2022/9/1",
            "20220901",
        ),
        *(
            "1 Sep 2022",
            "01-Sep-22",
            "September 1, 2022",
            "Thu 1st Sept 2022",
            "Thursday, 01/09/2022",
            "44805",
        ),
        *(
            "Thu Sep 1 2022(P)",
            "01/09/2022 [1]",
            "(R) 1 Sep 2022†",
            "1/9/22 (from 3/8/22 15:00)",
            "1662061500",
        ),
        *("2022-09-01T19:45:00Z", "01/09/2022 7:45 pm", "1 Sep 2022 at 19.45", "2022 Sep 01"),
    ],
)
def test_the_first_of_september(text):
    assert read_dates([text]) == [dt.date(2022, 9, 1)]


@pytest.mark.parametrize(
    "text", ["", "31/02/2022", "1 Sep", "Sep 2022", "2022", "Saturday", "1/9", "01/09/0222"]
)
def test_no_part_of_a_date_is_made_up(text):
    assert read_dates([text]) == [None]


@given(
    st.dates(dt.date(1980, 1, 1), dt.date(2049, 12, 31)),
    st.sampled_from(["%d/%m/%y", "%d.%m.%Y", "%Y-%m-%d", "%d %b %Y", "%B %d, %Y", "%a %d-%b-%y", "%Y %b %d"]),
)
def test_dates_survive_being_written(day, form):
    assert read_dates([day.strftime(form)]) == [day]


def days(read, *cells, header="Date"):
    rows = "".join(f"{cell},Celtic,Hearts\n" for cell in cells)
    return [str(match.date) for match in read(f"{header},Home,Away\n{rows}").listings]


def test_day_first_unless_the_column_proves_otherwise(read):
    assert days(read, "01/09/22", "02/10/22") == ["2022-09-01", "2022-10-02"]
    assert days(read, "01/09/22", "09/13/22") == ["2022-01-09", "2022-09-13"]
    assert days(read, "01/09/22", header="Date (mm/dd/yy)") == ["2022-01-09"]


def test_a_column_written_both_ways_is_refused(read):
    with pytest.raises(InputError, match=r"Line 3, column 'Date': '09/13/22' is not a date"):
        days(read, "13/09/22", "09/13/22")


@pytest.mark.parametrize(
    ("headers", "cells", "date", "kickoff"),
    [
        ("Date,Time", "02/08/25,15:00", "2025-08-02", "2025-08-02 14:00"),
        ("Date,KO", "06/12/25,3pm", "2025-12-06", "2025-12-06 15:00"),
        ("Date,Time", "02/08/25,19.45", "2025-08-02", "2025-08-02 18:45"),
        ("Date,Time", "02/08/25,1945", "2025-08-02", "2025-08-02 18:45"),
        ("Date,Time", "45871,0.625", "2025-08-02", "2025-08-02 14:00"),
        ("Date,Time (UTC)", "02/08/25,15:00", "2025-08-02", "2025-08-02 15:00"),
        ("Date,Time", "02/08/25,15:00 CEST", "2025-08-02", "2025-08-02 13:00"),
        ("Date,Time (ET)", "02/08/25,10:00", "2025-08-02", "2025-08-02 14:00"),
        ("Date,Time,Time zone", "02/08/25,15:00,Europe/Paris", "2025-08-02", "2025-08-02 13:00"),
        ("Day,Date,Time", "Sat,02/08/25,15:00", "2025-08-02", "2025-08-02 14:00"),
        ("utcDate", "2025-08-02 23:30", "2025-08-03", "2025-08-02 23:30"),
        ("Date", "2025-08-02T15:00:00+02:00", "2025-08-02", "2025-08-02 13:00"),
        ("Kick-off", "2025-08-02 15:00", "2025-08-02", "2025-08-02 14:00"),
        ("date,kickoff", "2025-08-02,2025-08-02 14:00:00", "2025-08-02", "2025-08-02 14:00"),
        ("Date,Time", "02/08/25,15:00 (16:00)", "2025-08-02", "2025-08-02 14:00"),
        ("Date,Time", "02/08/25(P),15:00 (UTC) [a]", "2025-08-02", "2025-08-02 15:00"),
        ("Date", "02/08/25 (15:00)", "2025-08-02", "2025-08-02 14:00"),
        ("Date", "02/08/25 15:00 (P)", "2025-08-02", "2025-08-02 14:00"),
        ("Date,Time", "02/08/25,TBC", "2025-08-02", None),
        ("Date", "2025-08-02 00:00:00", "2025-08-02", None),
        ("Date", "2025-08-02T00:00:00.000Z", "2025-08-02", None),
    ],
)
def test_kick_offs(read, headers, cells, date, kickoff):
    (match,) = read(f"{headers},Home,Away\n{cells},Celtic,Hearts").listings
    assert str(match.date) == date
    assert match.kickoff == (kickoff and dt.datetime.fromisoformat(f"{kickoff}Z"))


@pytest.mark.parametrize("time", ["25:00", "15:00 IST", "15:00 (IST)", "teatime", "15:00 Mars/Olympus"])
def test_an_unreadable_time_is_refused(read, time):
    with pytest.raises(InputError, match=f"Line 2, column 'Time': '{re.escape(time)}' is not a time"):
        read(f"Date,Time,Home,Away\n02/08/25,{time},Celtic,Hearts")
