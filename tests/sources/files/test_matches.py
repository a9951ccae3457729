import datetime as dt

import pytest

from footy.core.records import Listing
from footy.errors import InputError

SEASON = ("scottish-premiership", "2025-26")
RESULTS = [
    Listing(*SEASON, "Celtic", "Hearts", dt.date(2025, 8, 2), status="finished", goals=(2, 1)),
    Listing(*SEASON, "Dundee", "St Mirren", dt.date(2025, 9, 1), status="finished", goals=(0, 3)),
]
ROWS = "02/08/25,Celtic,Hearts,2,1\n01/09/25,Dundee,St Mirren,0,3\n"
PLAIN = f"Date,Home,Away,HG,AG\n{ROWS}"


@pytest.mark.parametrize(
    "header",
    [
        "date,home_team,away_team,home_score,away_score",
        "Date,HomeTeam,AwayTeam,FTHG,FTAG",
        "MATCH DATE,HOME TEAM,AWAY TEAM,HOME GOALS,AWAY GOALS",
        "Date (dd/mm/yy),Team 1,Team 2,Score 1,Score 2",
        "Date,Team A,Team B,Goals A,Goals B",
        "Date,Host,Visitor,Goals (home),Goals (away)",
        "Date,Home,Away,Home,Away",
        "Date,Home,Away,H,A",
        "Date,Home,Away,Goals,Goals",
        "Date,Home,Away,Score,",
        "Datum,Heim,Gast,Tore Heim,Tore Gast",
    ],
)
def test_the_usual_headers(read, header):
    assert read(f"{header}\n{ROWS}").listings == RESULTS


@pytest.mark.parametrize(
    "text",
    [
        f"Results, 2025-26\n\nExported:,1 Oct 2025\n{PLAIN}",
        f"{PLAIN},,,,\n\nTotal,,,2,4\n",
        f"{PLAIN},,Total,2,4\n",
        f"{PLAIN},,,2,4\n",
        f"{PLAIN}Source: the club, as printed, in May\n",
        f"{PLAIN}Typed up by me, from the paper, last week\n",
        PLAIN.replace("\n01/09", "\nSeptember\nDate,Home,Away,HG,AG\n01/09"),
        PLAIN.replace("\n01/09", "\nDATE,Home team,away_team,FTHG,FTAG,\n01/09"),
        PLAIN.replace("\n01/09", "\n\ufeffDate,Home,Away,,\n01/09"),
        PLAIN.replace("\n01/09", "\nRound 2,Home,Away,HG,AG\n01/09"),
        PLAIN.replace("Hearts", "Hearts[a]").replace("01/09/25", "01/09/25 (rearranged)*"),
        "Date,Home,Score,Score.1,Away\n02/08/25,Celtic,2,1,Hearts\n01/09/25,Dundee,0,3,St Mirren",
        "Date,Home,Away,Result,FT\n2/8/25,Celtic,Hearts,Celtic,2-1\n1/9/25,Dundee,St Mirren,Away win,0-3",
        "Date,Home,Away,HG,AG,Home goals,Away goals\n"
        "2/8/25,Celtic,Hearts,2,1,Maeda 4',\n1/9/25,Dundee,St Mirren,0,3,,",
        "No,Date,Home,Away,Score\n# typed\n#REF!,2/8/25,Celtic,Hearts,2-1\n###,1/9/25,Dundee,St Mirren,0-3",
        "Match,Score\nSaturday 2 August 2025\nCeltic v Hearts,2-1\n1/9/25\nDundee v St Mirren,0-3",
        "Home,Away,Score\n2 August 2025,,\nCeltic,Hearts,2-1\n1/9/25\nDundee,St Mirren,0-3",
        "Date,Home,,Away\n02/08/25,Celtic,2-1,Hearts\n01/09/25,Dundee,0 - 3,St Mirren",
        "Date,Home,Score,Score,Away\n02/08/25,Celtic,2,1,Hearts\n01/09/25,Dundee,0.0,3.0,St Mirren",
        "Date,Match,Result\n02/08/25,Celtic v Hearts,2–1\n01/09/25,Dundee - St Mirren,0:3",
        "Date,Match\n02/08/25,Celtic 2-1 Hearts\n01/09/25,Dundee 0-3 St Mirren",
        "Date,Home,Away,HG,AG,Result,HT\n2/8/25,Celtic,Hearts,2,1,H,1-0\n1/9/25,Dundee,St Mirren,0,3,A,0-0",
        "| Date | Home | Away | FT |\n|---|---|:-:|---|\n| 2/8/25 | Celtic | Hearts | 2-1 |\n"
        "| 1/9/25 | **Dundee** | St Mirren | 0-3 (0-1) |",
    ],
)
def test_layouts_that_people_type(read, text):
    batch = read(text)
    assert (batch.listings, batch.set_aside) == (RESULTS, [])


def test_every_sheet_of_a_workbook_is_read(read, workbook):
    header = ["Date", "Home", "Away", "Score"]
    first, second = ([header, [m.date, m.home, m.away, "{}-{}".format(*m.goals)]] for m in RESULTS)
    batch = read(workbook(August=first, Notes=[["Typed in May"]], September=second))
    assert batch.listings == RESULTS
    assert [item.item for item in batch.set_aside] == ["sheet 'Notes'"]


@pytest.mark.parametrize(
    ("headers", "cells", "goals", "extra_time", "penalties"),
    [
        ("Score", "2-1 (aet)", None, (2, 1), None),
        ("Score", "2–1 a.e.t. (1–1)", (1, 1), (2, 1), None),
        ("Score", "1-1 (2-1 aet)", (1, 1), (2, 1), None),
        ("Score", "1-1 (aet 2-1)", (1, 1), (2, 1), None),
        ("Score", "1-1 (4-3 pens)", (1, 1), None, (4, 3)),
        ("Score", "1-1 (pens 4-3)", (1, 1), None, (4, 3)),
        ("Score", "1-1 (4-3p)", (1, 1), None, (4, 3)),
        ("Score", "(4) 1–1 (3)", None, (1, 1), (4, 3)),
        ("Score", "1 (4) - 1 (3)", None, (1, 1), (4, 3)),
        ("Score", "3-3 aet (4-2 on penalties)", None, (3, 3), (4, 2)),
        ("Score", "0-0 (aet) 3-0 pens", (0, 0), (0, 0), (3, 0)),
        ("Score", "1-0 (aet)", None, (1, 0), None),
        ("Score,ET,Pens", "2-2,3-3,4-2", (2, 2), (3, 3), (4, 2)),
        ("Score,Extra time", "2-1,yes", None, (2, 1), None),
        ("Score,Extra time", "2-1,no", (2, 1), None, None),
        ("Score,Status", "2-1,AET", None, (2, 1), None),
        ("Score,Notes", "2-1,after extra time", None, (2, 1), None),
        ("Score,Notes", "1-1,Croatia won 4-2 on penalties", None, (1, 1), (4, 2)),
        ("Score,Notes", "1-1,Brazil won 4-2 on penalties", None, (1, 1), (2, 4)),
        ("Score,Status", "3-5,PEN", None, None, (3, 5)),
        ("Score,Status", "1-1,PEN", None, (1, 1), None),
        ("Score,Status", "1-1,FT-Pens", None, (1, 1), None),
        ("Score,Status", "1-1,STATUS_FINAL_PEN", None, (1, 1), None),
        ("Score,Status", "1-1,Match Finished After Penalty", None, (1, 1), None),
        ("Score,Status", "1-1,Won on penalties", None, (1, 1), None),
        ("Score,Status", "0-0,AP", (0, 0), (0, 0), None),
        ("Score,Status", "2-1,After ET", None, (2, 1), None),
        ("Score", "6:4 on pens", None, None, (6, 4)),
        ("Score", "1-1 (p)", None, (1, 1), None),
        ("Score,Pens", "1-1,4-2", None, (1, 1), (4, 2)),
        ("Score,Pens", "5-3,4-2", None, (1, 1), (4, 2)),
        ("Score,Pens", "4-2,4-2", None, None, (4, 2)),
        ("Score,Pens", "2-1,", (2, 1), None, None),
        ("Score,ET,Pens", "1-1,,4-2", (1, 1), None, (4, 2)),
        ("Score 90,Pens", "1-1,4-2", (1, 1), None, (4, 2)),
        ("Score,Shoot-out", "1-1,yes", None, (1, 1), None),
        ("Score,Duration", "2-1,EXTRA_TIME", None, (2, 1), None),
        ("Score,Duration", "2-1,REGULAR", (2, 1), None, None),
        ("Score,Win conditions", "1-1,Croatia win on penalties (4 - 2)", None, (1, 1), (4, 2)),
        ("Score,Result", "1-1,Croatia won on pens", None, (1, 1), None),
        ("Score,partial_results", '2-1,"(0:0, 1:1, 1:0)"', None, (2, 1), None),
        ("Score,partial_results", '2-1,"(0:0, 2:1)"', (2, 1), None, None),
        (
            "Score,Notes",
            "(4) 1–1 (2),Croatia won on penalty kicks following normal time",
            (1, 1),
            None,
            (4, 2),
        ),
        ("Score,Notes", "2-1,Modric scored two penalties", (2, 1), None, None),
        ("Score,Notes", "2-1,Kick-off 3pm ET", (2, 1), None, None),
        ("Score,Scorers", "1-0,Modric (pen)", (1, 0), None, None),
        ("Score,Home code", "1-0,PEN", (1, 0), None, None),
        ("HG,AG,Home ET,Away ET,Home pens,Away pens", "0,0,1,1,4,2", (0, 0), (1, 1), (4, 2)),
        ("HG,AG,Home ET,Away ET,Home pens,Away pens", "2,0,0,0,0,0", (2, 0), None, None),
    ],
)
def test_extra_time_and_shoot_outs_are_kept_apart(read, headers, cells, goals, extra_time, penalties):
    (match,) = read(f"Date,Home,Away,{headers}\n9/12/22,Croatia,Brazil,{cells}", "world-cup").listings
    assert (match.status, match.goals, match.extra_time, match.penalties) == (
        "finished",
        goals,
        extra_time,
        penalties,
    )


@pytest.mark.parametrize(
    ("headers", "cells", "status"),
    [
        ("HG,AG,Status", "0,0,Postponed", "postponed"),
        ("Score,Status", "0,STATUS_POSTPONED", "postponed"),
        ("Score,Notes", "0-0,Postponed (frozen pitch)", "postponed"),
        ("Score", "P-P", "postponed"),
        ("HG,AG", "P,P", "postponed"),
        ("Score,Status", "1-0,Abandoned", "postponed"),
        ("Score", "cancelled", "cancelled"),
        ("HG,AG,Status", "0,0,Not started", "scheduled"),
        ("HG,AG,Played", "0,0,no", "scheduled"),
        ("HG,AG", "NA,NA", "scheduled"),
        ("Score", "v", "scheduled"),
    ],
)
def test_unplayed_matches_have_no_score(read, headers, cells, status):
    (match,) = read(f"Date,Home,Away,{headers}\n2/8/25,Celtic,Hearts,{cells}").listings
    assert (match.status, match.goals) == (status, None)


@pytest.mark.parametrize(
    ("headers", "cells", "stage", "group"),
    [
        ("Group", "a", "group", "A"),
        ("Round", "Group F", "group", "F"),
        ("Stage,Group", "Group stage,Group B", "group", "B"),
        ("Round,Group", "2,C", "group", "C"),
        ("Group", "R16", "round-of-16", None),
        ("Round", "1/8 final", "round-of-16", None),
        ("Stage", "Quarter-finals", "quarter-final", None),
        ("Stage", "3rd place play-off", "third-place", None),
        ("Round", "Matchday 2", None, None),
    ],
)
def test_stages_and_groups(read, headers, cells, stage, group):
    batch = read(f"Date,Home,Away,{headers}\n9/12/22,Croatia,Brazil,{cells}", "world-cup")
    assert (batch.listings[0].stage, batch.listings[0].group) == (stage, group)
    assert [entrant.group for entrant in batch.entrants] == ([group] * 2 if group else [])


@pytest.mark.parametrize(
    ("headers", "cells", "awarded"),
    [
        *(
            ("Score,Status", f"3-0,{status}", True)
            for status in ("Awarded", "AWD", "WO", "Walkover", "Forfeit")
        ),
        *(("Score", score, True) for score in ("3-0 (awarded)", "3:0 award.", "3–0 w/o")),
        ("Score,Notes", "3-0,Match awarded to Celtic", True),
        ("Score,Notes", "3-0,Abandoned; Celtic were awarded a 3-0 win", True),
        ("Score,Awarded", "3-0,yes", True),
        ("Score,Awarded", "3-0,no", False),
        ("Score,Notes", "3-0,Penalty awarded to Celtic", False),
        ("Score,Notes", "3-0,Maeda won the award", False),
    ],
)
def test_awarded_scores_are_marked(read, headers, cells, awarded):
    (match,) = read(f"Date,Home,Away,{headers}\n2/8/25,Celtic,Hearts,{cells}").listings
    assert (match.status, match.goals, match.awarded) == ("finished", (3, 0), awarded)


@pytest.mark.parametrize(
    ("header", "cell", "neutral"),
    [
        ("Neutral venue", "Y", True),
        ("is_neutral", "0", False),
        ("Neutral", "", None),
        ("Venue", "Wembley Stadium (Neutral Site)", True),
        ("Venue", "Hampden Park", None),
    ],
)
def test_neutral_grounds(read, header, cell, neutral):
    assert read(f"Date,Home,Away,{header}\n2/8/25,Celtic,Hearts,{cell}").listings[0].neutral is neutral


def test_a_second_leg_that_went_to_penalties_need_not_be_level(read):
    text = "Date,Round,Home,Away,Score,Status\n11/3/25,R16 Game 2,Celtic,Inter,3-1,PEN"
    (match,) = read(text, "champions-league").listings
    assert (match.stage, match.goals, match.extra_time, match.penalties) == (
        "round-of-16",
        None,
        (3, 1),
        None,
    )


@pytest.mark.parametrize(
    ("competition", "rows", "kept"),
    [
        ("champions-league", ["21/8/24,Play-offs", "11/2/25,Play-offs"], ["2025-02-11"]),
        ("champions-league", ["21/8/24,", "18/9/24,"], ["2024-09-18"]),
        (
            "champions-league",
            ["23/8/22,Play-off", "6/9/22,Group A", "14/2/23,R16"],
            ["2022-09-06", "2023-02-14"],
        ),
        ("champions-league", ["20/7/27,Q2", "24/8/27,Play-off round"], []),
        ("world-cup", ["26/3/26,Play-off semi-final", "11/6/26,1"], ["2026-06-11"]),
    ],
)
def test_rounds_before_the_tournament_proper_are_set_aside(read, competition, rows, kept):
    batch = read("Date,Round,Home,Away\n" + "".join(f"{row},North,South\n" for row in rows), competition)
    assert [str(match.date) for match in batch.listings] == kept
    assert len(batch.set_aside) == len(rows) - len(kept)


@pytest.mark.parametrize(
    ("competition", "day", "exists"),
    [
        *(("world-cup", day, True) for day in ("1930-07-13", "1994-06-17", "2030-06-14", "2038-06-14")),
        *(("world-cup", day, False) for day in ("1942-06-01", "1991-11-16", "2019-06-07", "2031-06-20")),
        *(("euro", day, True) for day in ("1996-06-08", "2021-06-11", "2032-06-11")),
        *(("euro", day, False) for day in ("2017-07-16", "2022-07-06", "2025-07-02")),
        *(("asian-cup", day, True) for day in ("2004-07-17", "2007-07-07", "2024-01-12", "2031-01-10")),
        *(("asian-cup", day, False) for day in ("2008-05-28", "2022-01-20", "2026-03-01")),
        ("champions-league", "1999-05-26", True),
    ],
)
def test_only_real_editions_import(read, competition, day, exists):
    text = f"Date,Home,Away,Score\n{day},North,South,1-0"
    if exists:
        assert len(read(text, competition).listings) == 1
    else:
        with pytest.raises(InputError, match=f"Line 2: there is no .* of {day[:4]}"):
            read(text, competition)


@pytest.mark.parametrize(
    "names",
    [("Team A", "Team B"), ("Dundee utd", "st Mirren"), ("Celtic fc", "fc Porto"), ("de Graafschap", "Ajax")],
)
def test_names_that_look_like_headers_or_flag_codes_stay(read, names):
    (match,) = read("Group,Home,Away\nA,{},{}".format(*names), "euro", "2024").listings
    assert (match.home, match.away) == names


def test_ties_whose_teams_are_unknown_are_set_aside(read):
    batch = read("Date,Home,Away\n7/1/27,Oman,Kuwait\n22/1/27,Winner Group A,2C\n5/2/27,TBD,TBD", "asian-cup")
    assert [(match.season, match.home) for match in batch.listings] == [("2027", "Oman")]
    assert [item.reason for item in batch.set_aside] == ["its teams are not known yet"] * 2


def test_a_file_can_name_its_competitions_and_seasons(read):
    text = """
        League,Season,Date,Home,Away
        SC0,25/26,2/8/25,Celtic,Hearts
        Premier League,2019/2020,26/7/20,Arsenal,Watford
        euro,2021,11/6/21,Turkey,Italy
    """
    assert [(match.competition, match.season) for match in read(text, None).listings] == [
        ("scottish-premiership", "2025-26"),
        ("premier-league", "2019-20"),
        ("euro", "2020"),
    ]


def test_dates_without_a_year_take_it_from_the_season(read):
    text = "Date,Home,Away\nSat 2 Aug,Celtic,Hearts\n3/1,Hearts,Celtic"
    assert [str(match.date) for match in read(text, season="2025-26").listings] == [
        "2025-08-02",
        "2026-01-03",
    ]
    with pytest.raises(InputError, match="'Sat 2 Aug' is not a date"):
        read(text)


def test_odd_names_are_kept_as_text(read):
    text = "Home,Away,Date\n=1+1,<img src=x>,2/8/25\nSource FC,Зенит,2/8/25\n*Star,Ma\u0301laga,2/8/25"
    assert [(match.home, match.away) for match in read(text).listings] == [
        ("=1+1", "<img src=x>"),
        ("Source FC", "Зенит"),
        ("*Star", "Málaga"),
    ]


def test_figures_under_unknown_headers_are_reported(read):
    batch = read(f"Date,Home,Away,Buts dom,Buts ext\n{ROWS}")
    assert [item.item for item in batch.set_aside] == ["column 'Buts dom'", "column 'Buts ext'"]
    batch = read("Date,Home,Away,Endstand,1,X,2\n2/8/25,Celtic,Hearts,2-1,1.5,4.5,6")
    assert [item.item for item in batch.set_aside] == ["column 'Endstand'"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            f"{PLAIN}31/09/25,Falkirk,Rangers,,",
            "Line 4, column 'Date': '31/09/25' is not a date. Write it as",
        ),
        (f"{PLAIN},Falkirk,Rangers,1,0", "Line 4 has a result but no date"),
        (f"{PLAIN}2/9/25,Falkirk,Rangers,1,", "Line 4, column 'AG': '' is not a number of goals"),
        (f"{PLAIN}2/9/25,Falkirk,Rangers,1.5,0", "Line 4, column 'HG': '1.5' is not a number of goals"),
        (f"{PLAIN}2/9/25,Falkirk,Rangers,-1,0", "Line 4, column 'HG': '-1' is not a number of goals"),
        (f"{PLAIN}2/9/25,Falkirk", "Line 4, column 'Away': '' is not a team"),
        (f"{PLAIN}2/9/25,Falkirk,Falkirk FC,1,0", "Line 4, .* is also the home side"),
        (f"{PLAIN}2/9/25,Falkirk,Rangers,1,0,2", "Line 4 has more cells than the header"),
        (f"{PLAIN}2/8/25,Celtic,Hearts,2,2", "Lines 2 and 4 give Celtic v Hearts different scores"),
        ("Date,Home,Away,Score\n2/8/25,Celtic,Hearts,02-Jan", "'02-Jan' is not a score.*formatted as text"),
        ("Date,Home,Away,Score\n2/8/25,Celtic,Hearts,15:00", "'15:00' is not a score"),
        ("Date,Home,Away,Score\n2/8/25,Celtic,Hearts,19:45", "'19:45' is not a score"),
        ("Date,Home,Away,Score\n2/8/25,Celtic,Hearts,15:30", "'15:30' is not a score"),
        ("Date,Home,Away,Score\n2/8/25,Celtic,Hearts,1-1 (4-3)", "cannot be the half-time one"),
        ("Date,Home,Away,Result\n2/8/25,Celtic,Hearts,H", "footy needs the goals"),
        ("Date,Home,Away,Score,ET\n2/8/25,Celtic,Hearts,1-1,1-0", "the running total"),
        ("Date,Home,Away,Score,Status\n2/8/25,Celtic,Hearts,,FT", "has no score beside it"),
        ("Date,Home,Away,Score,Status\n2/8/25,Celtic,Hearts,1-0,maybe", "'maybe' is not a status"),
        ("Date,Home,Away,HG\n2/8/25,Celtic,Hearts,1", "'HG' has no partner"),
        ("Home,Away,Score\nCeltic,Hearts,1-0", "Say which season with --season"),
        ("Season,Date,Home,Away\n2023-24,2/8/25,Celtic,Hearts", "'2/8/25' is not in season 2023-24"),
        ("Div,Date,Home,Away\nE0,2/8/25,Celtic,Hearts", "about premier-league, not scottish-premiership"),
        ("Date,Home,Away,Result\n2/8/25,Celtic,Hearts,home win", "'home win' is not a score"),
        ("Date,Home,Away,HG,AG\n2/8/25,Celtic,Hearts,two,one", "'two' is not a number of goals"),
        ("Date,Home,Away,Neutral\n2/8/25,Celtic,Hearts,perhaps", "'perhaps' does not say whether"),
        (f"{PLAIN}Date,Away,Home,AG,HG\n2/9/25,Falkirk,Rangers,1,0", "Line 4 is a second header"),
        (f"{PLAIN}Wk,Date,Home,Away,HG,AG\n5,2/9/25,Falkirk,Rangers,1,0", "Line 4 is a second header"),
        (ROWS, "no header that footy knows"),
        ("Date,Home,Away\n", "no rows of data"),
        ("\n\n", "empty"),
    ],
)
def test_a_faulty_file_is_refused_whole(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_zeros_for_matches_to_come_are_no_scores(read):
    batch = read(f"{PLAIN}02/09/25,Hearts,Dundee,0,0\n01/05/2040,Hearts,Celtic,0,0\n")
    assert [listing.goals for listing in batch.listings] == [(2, 1), (0, 3), (0, 0), None]
    assert batch.listings[-1].status == "scheduled"
    assert batch.notes == ["Read 0-0 as no score in 1 match yet to be played."]
