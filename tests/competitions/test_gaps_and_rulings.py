"""A result that never came, or one that a ruling overturned, once the next stage has begun."""

import datetime as dt

import pytest

from dashboard.address import Address
from tests.dashboard.reading import finished, site_of, text_of
from tests.support import islands
from tests.support.homes import write_competition
from tests.support.islands import WEEK, Match, season_file

TEAMS = (*islands.TEAMS, "Kerrera", "Lewis", "Mull", "Rum")
LEAGUE = islands.FILE.replace("teams = 6", "teams = 10").replace("meetings = 2", "meetings = 1")
PLAY_OFFS = """champion = "knockout"
knockout = [{ stage = "semi-final", ties = ["1 v 4", "2 v 3"] }, { stage = "final" }]
"""
# The earlier name wins every match, so the table is in alphabetical order.
TABLE = [m._replace(goals=(1, 0) if m.home < m.away else (0, 1)) for m in islands.season(2025, TEAMS, 1)]
NEXT_WEEK = TABLE[-1].date + WEEK
SEMI_FINALS = [Match(NEXT_WEEK, "Arran", "Eigg", (0, 2)), Match(NEXT_WEEK, "Bute", "Coll", (1, 0))]
GAPS = "SELECT finding FROM audit WHERE kind = 'gap'"

CUP = """name = "Cup"
kind = "tournament"
[format]
teams = 8
meetings = 0
knockout = [
    { stage = "quarter-final", pairing = "drawn" },
    { stage = "semi-final", pairing = "drawn", legs = 2 },
    { stage = "final" },
]
"""
QUARTER_FINALS = """Date,Round,Home,Away,Score
2026-07-01,QF,Arran,Bute,2-0
2026-07-01,QF,Coll,Eigg,2-1
2026-07-01,QF,Islay,Jura,0-3
2026-07-01,QF,Lewis,Mull,1-0
"""


def without(*sides):
    return [match for match in TABLE if {match.home, match.away} != set(sides)]


def load(owner, rules, matches):
    write_competition(owner.workspace.home, "islands", LEAGUE + rules)
    owner.at(NEXT_WEEK + dt.timedelta(days=3))
    owner.imports(season_file(matches))


def chances(footy, *asked):
    return {row["team"]: row for row in footy("forecast", *asked, "--format", "csv").rows}


def test_a_play_off_does_not_stand_in_for_the_sides_missing_result(owner, footy):
    load(owner, PLAY_OFFS, without("Arran", "Eigg") + SEMI_FINALS)
    assert owner.asks("SELECT played FROM standings WHERE team IN ('Arran', 'Eigg')") == [(8,), (8,)]
    assert [float(chances(footy, "IS1")[team]["p_final"]) for team in ("Arran", "Eigg")] == [0, 1]
    assert "before its knockout rounds: 1 for Arran; 1 for Eigg." in footy("table", "IS1").err


def test_low_teams_can_make_up_a_match_during_the_play_offs(owner):
    made_up = Match(NEXT_WEEK + dt.timedelta(days=1), "Mull", "Rum", (1, 0))
    load(owner, PLAY_OFFS, [*without("Mull", "Rum"), *SEMI_FINALS, made_up])
    assert owner.asks("SELECT DISTINCT played FROM standings") == [(9,)]
    assert owner.asks(GAPS) == []


def test_a_missing_result_does_not_cancel_a_ruling_on_the_final(owner, footy):
    ruling = f'[[winners]]\nteam = "Eigg"\nbeat = "Bute"\ndate = {NEXT_WEEK + dt.timedelta(days=2)}\n'
    load(owner, PLAY_OFFS + ruling, without("Mull", "Rum") + SEMI_FINALS)
    assert float(chances(footy, "IS1")["Eigg"]["p_champion"]) == 1


@pytest.mark.parametrize("points", ["whole", "halved-up"])
@pytest.mark.parametrize("sides", [("Arran", "Bute"), ("Arran", "Rum")])
def test_a_result_missing_at_the_split_is_told_and_stops_any_halving(owner, footy, points, sides):
    split = f'split = [{{ places = "1-6", points = "{points}" }}, {{ places = "7-10" }}]\n'
    after = [Match(NEXT_WEEK, *pair, (1, 1)) for pair in zip(TEAMS[::2], TEAMS[1::2], strict=True)]
    load(owner, split, without(*sides) + after)
    ran = footy("forecast", "IS1")
    assert f"before its split: 1 for {sides[0]}; 1 for {sides[1]}." in ran.err
    assert (ran.code, bool(ran.out)) == ((0, True) if points == "whole" else (1, False))

    owner.imports(season_file(TABLE + after))
    assert (owner.asks(GAPS), footy("forecast", "IS1").code) == ([], 0)


def load_cup(owner, more_rules="", more_rows=""):
    write_competition(owner.workspace.home, "cup", CUP + more_rules)
    owner.at("2026-07-20")
    owner.imports(QUARTER_FINALS + more_rows, "cup")


@pytest.mark.parametrize(
    "news",
    [
        {"more_rules": '[[winners]]\nteam="Bute"\nbeat="Arran"\nstage="quarter-final"\ndate=2026-07-03\n'},
        {"more_rows": "2026-07-08,SF,Bute,Coll,2-1\n"},
    ],
)
def test_a_reinstated_team_plays_on(owner, footy, news):
    load_cup(owner, **news)
    found = chances(footy, "cup")
    assert [float(found[team]["p_semi_final"]) for team in ("Arran", "Bute")] == [0, 1]
    assert float(found["Arran"]["p_champion"]) == 0 < float(found["Bute"]["p_champion"])
    page = finished(site_of(owner.workspace), Address("", "cup").to("team", team="Arran").url)
    assert "They lost to Bute by a ruling" in " ".join(text_of(page.content).split())


def test_a_ruling_on_a_shoot_out_is_not_told_as_a_win_on_penalties(owner):
    ruling = '[[winners]]\nteam="Coll"\nbeat="Arran"\nstage="semi-final"\ndate=2026-07-14\n'
    load_cup(owner, ruling, "2026-07-08,SF,Coll,Arran,0-0\n2026-07-12,SF,Arran,Coll,1-1 (4-2 pens)\n")
    page = finished(site_of(owner.workspace), Address("", "cup").to("team", team="Arran").url)
    assert "They lost to Coll by a ruling" in " ".join(text_of(page.content).split())


def test_losers_who_meet_each_other_are_not_reinstated(owner, footy):
    rows = "2026-07-08,SF,Arran,Coll,1-0\n2026-07-08,SF,Jura,Lewis,1-0\n"
    rows += "2026-07-12,SF,Coll,Arran,0-0\n2026-07-12,SF,Lewis,Jura,0-0\n2026-07-18,Final,Coll,Lewis,1-0\n"
    load_cup(owner, more_rows=rows)
    assert float(chances(footy, "cup")["Arran"]["p_final"]) == 1


@pytest.mark.parametrize("ending", ["go through", "goes through", "through", "win on penalties"])
def test_a_what_if_can_level_the_aggregate(owner, footy, ending):
    load_cup(owner, more_rows="2026-07-18,SF,Arran,Coll,2-0\n")
    assert float(chances(footy, "cup", "--given", f"Coll 2-0 Arran, Coll {ending}")["Coll"]["p_final"]) == 1
    assert "levels the aggregate" in footy("forecast", "cup", "--given", "Coll beat Arran on penalties").err
