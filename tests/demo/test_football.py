import datetime as dt
import json
import subprocess
import sys
from collections import Counter
from itertools import pairwise

import pytest

from footy.demo.calendar import FIRST_YEAR, PLAYED_YEARS, stops
from footy.demo.competitions import odds_tables
from footy.demo.cup import cup_matches, outright_chances
from footy.demo.documents import document
from footy.demo.league import league_matches


@pytest.mark.parametrize("year", range(FIRST_YEAR, PLAYED_YEARS.stop))
def test_a_league_season_is_a_double_round_robin(year):
    matches = league_matches(year)
    assert len({(match.home, match.away) for match in matches}) == len(matches) == 18 * 17
    assert set(Counter((m.kickoff, team) for m in matches for team in (m.home, m.away)).values()) == {1}


@pytest.mark.parametrize("year", PLAYED_YEARS)
def test_the_clock_stops_between_any_two_rounds(year):
    for matches in (league_matches(year), cup_matches(year)):
        kickoffs = sorted({match.kickoff for match in matches if match.kickoff > stops()[0]})
        assert all(any(a < stop < b for stop in stops()) for a, b in pairwise(kickoffs))
        assert kickoffs[-1] < stops()[-1]


def test_the_outright_markets_are_fair_books_before_the_margin():
    chances = outright_chances(2025)
    assert sum(chances["winner"].values()) == pytest.approx(1, abs=0.01)
    assert sum(chances["reach-final"].values()) == pytest.approx(2, abs=0.01)


def test_no_document_gives_the_future_away():
    now = stops()[0]
    cup = json.loads(document("islands-cup/2026.json", now))["matches"]
    assert len(cup) == 24 and sum(bool(match["score"]) for match in cup) == 8
    assert len(document("mmz4281/2526/FAB.csv", now).splitlines()) == 1 + 19 * 9
    assert "FTHG" not in document("fixtures.csv", now) and "AvgCH" not in document("fixtures.csv", now)
    assert document("mmz4281/2627/FAB.csv", now) is None
    last = odds_tables(2025)[-1]
    assert document(last.path, last.taken_at - dt.timedelta(minutes=1)) is None
    assert len(document(last.path, last.taken_at).splitlines()) == 1 + 4


def test_another_process_plays_the_same_football():
    code = (
        "from footy.demo.documents import document; from footy.demo.calendar import stops;"
        "print(repr(document('mmz4281/2627/FAB.csv', stops()[-1])))"
    )
    other = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert other.stdout.strip() == repr(document("mmz4281/2627/FAB.csv", stops()[-1]))
