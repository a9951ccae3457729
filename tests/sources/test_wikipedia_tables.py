import json
import re

import pytest
from bs4 import BeautifulSoup

from footy.errors import InputError
from footy.sources.source import NotPublished
from tests.support import islands
from tests.support.sources import wikipedia
from tests.support.sources.replies import listing, utc
from tests.support.sources.wikipedia import grid, league, page, records, table, wikitext_of

TITLE = "2025–26 Scottish Championship"
TEAMS = islands.TEAMS
RESULTS = [match[1:] for match in islands.season(meetings=4)]
HALVES = [{(home, away): goals for home, away, goals in half} for half in (RESULTS[:30], RESULTS[30:])]
TABLE = table(records(TEAMS, RESULTS))


def scores(batch):
    return [(one.home, one.away, one.goals) for one in batch.listings]


@pytest.fixture(scope="module")
def samples(shared):
    return shared / "season-2026-27/wikipedia"


def test_the_championships_grid_adds_up_and_its_table_shows_three_deductions(read_saved, samples):
    text = wikitext_of(samples / "2025-26_efl_championship.json")
    batch = read_saved(
        page("2025–26 EFL Championship", wikipedia.table_from(text), wikipedia.grid_from(text))
    )
    assert (batch.page.competition, len(batch.listings), len(batch.page.checked)) == (
        "english-championship",
        552,
        24,
    )
    deducted = {team: points for team, points in batch.page.adjustments.items() if points}
    assert deducted == {"Sheffield Wednesday": -18, "Leicester City": -6, "West Bromwich Albion": -2}
    assert listing(batch, "Sheffield Wednesday", "Sheffield United").goals == (0, 3)  # a link to the derby


def test_a_club_shown_under_two_names_is_joined_by_its_link(read_saved, samples):
    standings = wikipedia.table_from(wikitext_of(samples / "2025-26_la_liga_table_template.wikitext"))
    results = wikipedia.grid_from(wikitext_of(samples / "2025-26_la_liga_results.json"))
    batch = read_saved(page("2025–26 La Liga", standings, results))
    assert (len(batch.listings), len(batch.page.checked), batch.set_aside) == (380, 20, [])


def test_the_real_markup_of_a_grid_gives_what_its_parameters_say(read_saved, samples):
    """The sample has seven of the twenty rows, so the rest are added blank."""
    soup = BeautifulSoup(
        (samples / "2026-27_premier_league_results_section.excerpt.html").read_bytes(), "lxml"
    )
    parameters = json.loads(soup.select_one("[data-mw]")["data-mw"])["parts"][0]["template"]["params"]
    text = "\n".join(one["wt"] for one in parameters.values())
    names = {code: name.replace("_", " ") for code, name in re.findall(r"name_(\w+)=.*?\[\[(.*?)\]\]", text)}
    shown = list(names)[:7]
    stated = re.findall(r"match_(\w+)_(\w+)=(?:\[\[.*\|)?(\d+)\D(\d+)", text)
    results = [(names[a], names[b], (int(x), int(y))) for a, b, x, y in stated if a in shown]
    blank = BeautifulSoup(grid(names.values(), {}), "lxml")
    soup.tbody.extend(blank("tr")[8:])
    batch = read_saved(
        page("2026–27 Premier League", table(records(names.values(), results)), str(soup.section))
    )
    assert scores(batch) == [(a.split("|")[1], b.split("|")[1], goals) for a, b, goals in results]
    assert len(results) >= 7 and len(batch.page.checked) == 20


@pytest.mark.parametrize(
    "grids",
    [
        grid(TEAMS, HALVES[0]) + grid(TEAMS, HALVES[1]),
        grid(TEAMS, *HALVES),
        grid(TEAMS, *HALVES, stacked=True),
    ],
    ids=["apart", "side by side", "stacked"],
)
def test_later_meetings_are_numbered_in_every_layout(read_saved, grids):
    batch = read_saved(page(TITLE, TABLE, f"<table><tr><td>{grids}</td></tr></table>"))
    assert [{(m.home, m.away): m.goals for m in batch.listings if m.grid == n} for n in (0, 1)] == HALVES
    assert batch.page.checked == set(TEAMS)


@pytest.mark.parametrize("whole_season", [True, False])
def test_a_table_after_a_split_has_its_grid_beside_it(read_saved, whole_season):
    top, before = TEAMS[:3], RESULTS[:30]
    after = [result for result in RESULTS[30:] if set(result[:2]) <= set(top)]
    figures = records(TEAMS, before * whole_season + after)
    section = table({team: figures[team] for team in top}, {top[0]: 5}, {r[:2]: r[2] for r in after})
    batch = read_saved(page(TITLE, table(records(TEAMS, before)), grid(TEAMS, HALVES[0]), section))
    assert sorted(scores(batch)) == sorted(before + after)
    assert batch.page.checked == set(TEAMS) and not any(batch.page.adjustments.values())


def test_another_divisions_table_and_grid_are_left_out(read_saved):
    north = ("Harris", "Lewis", "Skye")
    other = table(records(north, [("Skye", "Lewis", (1, 0))])) + grid(north, {("Skye", "Lewis"): (1, 0)})
    assert len(read_saved(page(TITLE, TABLE, grid(TEAMS, *HALVES), other)).listings) == 60


@pytest.mark.parametrize("text", ["a", "P–P", "24 Nov", "Abd. 1–0", "99–0", "1–0 2–0"])
def test_only_a_plain_score_is_a_result(read_saved, text):
    assert read_saved(league(TITLE, TEAMS, [], cells={("Arran", "Bute"): text})).listings == []


def test_a_cell_that_the_table_lacks_puts_just_its_two_teams_in_doubt(read_saved):
    batch = read_saved(league(TITLE, TEAMS, RESULTS[:9], cells={RESULTS[0][:2]: (9, 0)}))
    assert set(TEAMS) - batch.page.checked == set(RESULTS[0][:2])
    assert "does not add up" in batch.set_aside[0].reason


def test_points_under_another_system_are_no_deductions(read_saved):
    halved = league(TITLE, TEAMS, RESULTS, deductions=dict.fromkeys(TEAMS, 7))
    assert read_saved(halved).page.adjustments == {}


WHOLE = page(TITLE, TABLE, grid(TEAMS, *HALVES), edited=utc("2026-05-02T17:03"))


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("Home \\ Away", "Away \\ Home", "no grid"),
        ("<abbr>GF</abbr>", "For", "no league table"),
        ("<td>—</td>", "<td>1–0</td>", "against itself"),
        ("<td>—</td>", "", "a cell for each pair"),
        ('title="Arran">ARR', 'title="Bute">BUT', "not in the order"),
        ('title="Arran">Arran', 'title="Atlantis">Atlantis', "other teams"),
        ('title="Arran">Arran', 'title="Bute">Bute', "twice"),
        ("<td>20</td><td>", "<td>20</td><td>many", "does not understand"),
        ('rowspan="2"', 'colspan="9999"', "far larger"),
        ("</html>", "", "cut off"),
    ],
)
def test_a_layout_that_is_not_understood_is_refused(read_saved, old, new, words):
    assert read_saved(WHOLE).page.edited_at == utc("2026-05-02T17:03")
    with pytest.raises(InputError, match=words) as raised:
        read_saved(WHOLE.replace(old.encode(), new.encode(), 1))
    assert not isinstance(raised.value, NotPublished)


def test_another_article_is_refused(read_saved):
    with pytest.raises(InputError, match="about 2025-26, not 2026-27"):
        read_saved(WHOLE, season="2026-27")
    with pytest.raises(InputError, match="about scottish-championship, not la-liga"):
        read_saved(WHOLE, "la-liga")
    with pytest.raises(NotPublished, match="no season"):
        read_saved(page("Scottish Championship", TABLE, grid(TEAMS, *HALVES)), season="2025-26")
