import datetime as dt
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from footy.competitions import Catalogue
from footy.errors import InputError
from footy.sources.files.cells.dates import read_dates
from footy.sources.hints import Hints
from footy.sources.recognise import read_document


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


def kick_offs(batch):
    return [match.kickoff and f"{match.kickoff:%H:%M}" for match in batch.listings]


@pytest.mark.parametrize(
    ("times", "competition", "zone", "in_utc", "note"),
    [
        ("2:30", "scottish-premiership", None, ["14:30"], "afternoon"),
        (
            "7.45 12:30 10:30 3pm",
            "scottish-premiership",
            None,
            ["19:45", "12:30", "10:30", "15:00"],
            "evening",
        ),
        ("9:30 11:00 2:00", "scottish-premiership", None, ["09:30", "11:00", "14:00"], "morning"),
        ("9:00 6:30", "la-liga", None, ["20:00", "17:30"], "evening"),
        ("02:30 2:30am", "scottish-premiership", None, ["02:30", "02:30"], None),
        ("2:30 19:45", "scottish-premiership", None, [None, "19:45"], "Left out 1 kick-off time"),
        ("2:30 19:45", "scottish-premiership", "UTC", ["02:30", "19:45"], "morning"),
        ("2:30", "scottish-premiership", "Europe/London", ["14:30"], "afternoon"),
        ("2:30", "scottish-premiership", "UTC", ["14:30"], "afternoon"),
        ("7:30 3:00", "premier-league", "America/New_York", ["12:30", "20:00"], "morning"),
        ("2:30", "liga-mx", "UTC", ["02:30"], "morning"),
        ("2:30", "internationals", "UTC", ["02:30"], "morning"),
        ("2:30", "internationals", "Europe/London", ["14:30"], "afternoon"),
    ],
)
def test_twelve_hour_times_are_decided_by_their_column(read, times, competition, zone, in_utc, note):
    rows = (f"6/12/25,{time},Home {number},Away {number}" for number, time in enumerate(times.split()))
    batch = read("\n".join(["Date,Time,Home,Away", *rows]), competition, timezone=zone)
    assert kick_offs(batch) == in_utc
    assert note in " ".join(batch.notes) if note else not batch.notes


def test_a_twelve_hour_time_beside_its_date_or_in_a_workbook(read, workbook):
    assert kick_offs(read("Date,Home,Away\n6/12/25 2:30,Celtic,Hearts")) == ["14:30"]
    rows = [["Date", "Time", "Home", "Away"], [dt.date(2025, 12, 6), dt.time(2, 30), "Celtic", "Hearts"]]
    assert kick_offs(read(workbook({"B2": "hh:mm"}, Sheet=rows))) == ["14:30"]
    assert kick_offs(read(workbook({"B2": "h:mm AM/PM"}, Sheet=rows))) == ["02:30"]


def test_football_datas_layout_keeps_its_small_hours(read):
    text = "Country,League,Date,Time,Home,Away,HG,AG,Res\nMexico,Liga MX,6/12/25,2:30,Toluca,Juarez,1,0,H"
    hints = Hints(Catalogue(), dt.datetime(2026, 9, 1, tzinfo=dt.UTC))
    assert kick_offs(read(text, "liga-mx")) == ["02:30"]
    site = text.replace("League,", "League,Season,").replace("MX,", "MX,2025/2026,")
    assert kick_offs(read_document(site.encode(), hints)) == ["02:30"]
