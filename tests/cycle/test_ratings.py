"""Made-up internationals, from the file to the ratings, a tournament's forecast, the views and the page."""

import datetime as dt

import pandas as pd
import pytest

from dashboard.address import Address
from dashboard.site import Site
from footy.api import Footy
from footy.models.world import ranking
from footy.reports.shared.snapshot import Snapshots
from tests.support.homes import write_competition
from tests.support.internationals import HEADER, NAMES, results, row

CUP = """
name = "Four Nations"
kind = "tournament"
pool = "international"
format = { teams = 4, meetings = 1, knockout = [{ stage = "final", ties = ["1 v 2"] }] }
"""
# The file has the third a day early, as a time zone can make it, and the final with its extra time.
PLAYED = [
    (2, "Brazil", "Fiji", (4, 0)),
    (2, "Japan", "Wales", (1, 0)),
    (6, "Brazil", "Japan", (1, 1)),
    (6, "Wales", "Fiji", (2, 0)),
    (10, "Brazil", "Wales", (2, 0)),
    (10, "Japan", "Fiji", (3, 0)),
]
TYPED = "Date,Home,Away,Score\n" + "".join(f"2025-06-{d:02},{h},{a},{x}-{y}\n" for d, h, a, (x, y) in PLAYED)
TYPED += '2025-06-14,Brazil,Japan,"2-1 aet (1-1)"\n'
REPEATED = [
    row(f"2025-06-{d - (n == 2):02}", a, h, g[::-1], neutral="TRUE") for n, (d, h, a, g) in enumerate(PLAYED)
]
REPEATED.append(row("2025-06-14", "Brazil", "Japan", (2, 1), neutral="TRUE"))


@pytest.fixture
def cup(owner):
    write_competition(owner.workspace.home, "four", CUP)
    owner.at("2025-07-01")
    owner.imports(TYPED, "four")
    return owner


def forecasts(day):
    """All that footy says on that morning."""
    footy = Footy()
    scored = footy.backtest(["four", "internationals"], "2025", models=["odds-consistent"]).per_match
    known = scored.loc[scored["date"] <= day, ["competition", "date", "home", "p_home", "p_draw"]]
    return footy.forecast("four", as_of=day), footy.ratings("men", day), known


def test_the_internationals_tell_the_teams_apart_before_a_ball_is_kicked(cup, footy):
    assert "Nothing tells the teams" in footy("forecast", "four", "--as-of", "2025-06-02").err
    cup.imports(results())
    eve = Footy().forecast("four", as_of="2025-06-02")
    assert list(eve["team"]) == ["Brazil", "Japan", "Wales", "Fiji"] and eve["p_champion"][0] > 0.5
    assert "224 other internationals" in eve.attrs["notes"][1]
    cup.cycles("four")
    assert cup.asks("SELECT count(*) FROM scores WHERE model = 'bradley-terry' AND market = '1x2'") == [(7,)]


def test_a_few_friendlies_do_not_make_everyone_else_a_minnow(cup):
    before = Footy().forecast("four", as_of="2025-06-08")
    cup.imports(HEADER + row("2025-03-01", "Fiji", "Oman", (1, 1)), "internationals")
    pd.testing.assert_frame_equal(Footy().forecast("four", as_of="2025-06-08"), before)


def test_a_tournaments_match_counts_once(cup):
    cup.imports(results())
    without = Footy().forecast("four", as_of="2025-06-12"), Footy().ratings("men")
    cup.imports(results() + "".join(REPEATED))
    pd.testing.assert_frame_equal(Footy().forecast("four", as_of="2025-06-12"), without[0])
    pd.testing.assert_frame_equal(Footy().ratings("men"), without[1])
    cup.cycles("four"), cup.cycles("internationals")
    for view in ("matches", "scores"):
        assert cup.asks(f"SELECT DISTINCT competition FROM {view} WHERE date > '2025-06-01'") == [("four",)]
    for chosen in (["internationals"], ["four", "internationals"]):
        scored = Footy().backtest(chosen, "2025").per_match.query("market == '1x2'")
        assert len(scored) == 28 + 7


@pytest.mark.parametrize("day", ["2025-06-02", "2025-06-06"])
def test_no_later_result_moves_a_forecast_or_a_rating(cup, day):
    cup.imports(results() + "".join(REPEATED[:2]))
    before = forecasts(day)
    later = [row(day, "Spain", "Oman", (0, 9)), row("2025-06-20", "Fiji", "Newland", (9, 0))]
    cup.imports(HEADER + "".join(later), "internationals")
    changed = [f"2025-06-{d:02},{h},{a},0-7\n" for d, h, a, _ in PLAYED if f"2025-06-{d:02}" == day]
    cup.imports("Date,Home,Away,Score\n" + "".join(changed), "four")
    for old, new in zip(before, forecasts(day), strict=True):
        new = new[new["home"] != "Spain"] if "home" in new else new
        old = old[old["home"] != "Spain"] if "home" in old else old
        pd.testing.assert_frame_equal(old.reset_index(drop=True), new.reset_index(drop=True))


def test_a_clock_set_back_sees_no_later_result(cup):
    cup.imports(results())
    early = Footy().ratings("men", "2025-06-03")
    cup.at("2025-06-02T23:00Z")
    pd.testing.assert_frame_equal(Footy().ratings("men"), early, check_dtype=False)


def test_only_new_results_are_rated_and_forecast_again(cup, monkeypatch):
    cup.at("2025-06-08")
    cup.imports(results())
    assert cup.cycles("four").forecasts
    with monkeypatch.context() as patch:
        patch.delattr(ranking, "rankings")
        assert not cup.cycles("four").published
        assert Footy().ratings("men")["date"][0] == pd.Timestamp("2025-06-07")
    cup.imports(HEADER + row("2025-06-07", "Spain", "Oman", (0, 9)), "internationals")
    assert cup.cycles("four").forecasts
    assert cup.asks("SELECT DISTINCT date FROM ratings WHERE latest") == [(dt.date(2025, 6, 8),)]


def test_the_command_the_view_and_the_page_agree(owner, footy):
    assert "footy refresh internationals" in footy("ratings", "men").err
    assert "Choose from: clubs, men, women" in footy("ratings", "boys").err
    assert footy("import", owner.saves(results())).code == 0
    printed = footy("ratings", "men", "--format", "csv").rows
    assert [line["team"] for line in printed[:: len(NAMES) - 1]] == ["Brazil", "Fiji"]
    viewed = footy(
        "sql", f"SELECT {', '.join(printed[0])} FROM ratings WHERE latest ORDER BY rank", "--format", "csv"
    )
    assert viewed.rows == printed
    [(stored,)] = owner.asks("SELECT rating FROM ratings WHERE date = '2022-04-01' AND team = 'Brazil'")
    assert Footy().ratings("men", "2022-04-01").set_index("team")["rating"]["Brazil"] == pytest.approx(stored)

    site = Site(Snapshots())
    while (page := site.render(Address.parse("/ratings", "team=Oman"))).changing:
        pass
    assert "Brazil are rated highest" in str(page.content) and "Oman over time" in str(page.content)
    assert list(page.downloads["ratings"]()["team"]) == [line["team"] for line in printed]
    assert "footy refresh womens-internationals" in str(
        site.render(Address.parse("/ratings", "teams=women")).content
    )

    footy("undo", 1)
    assert owner.asks("SELECT count(*) FROM ratings") == [(0,)]


def test_a_collection_has_any_number_of_teams_no_table_and_no_alarms(owner, footy):
    many = "".join(row("2025-03-01", f"Home {n}", f"Away {n}", (1, 0)) for n in range(100))
    owner.imports(results() + many + row("2025-04-01", "Wales", "Oman", ("NA", "NA")))
    owner.follows("internationals")
    assert owner.asks("SELECT count(*) FROM matches") == [(224 + 101,)]
    assert owner.asks("FROM audit") == owner.asks("FROM standings") == []
    assert "no table" in footy("table", "internationals").err
    status = footy("status")
    assert status.code == 0 and "Internationals" not in status.err
