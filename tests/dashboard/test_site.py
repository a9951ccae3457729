"""Every page that a link leads to, and the pages for what goes wrong."""

import re
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from itertools import permutations
from urllib.parse import urlencode

import pytest

from dashboard.address import Address
from footy.core.limits import MOST_GIVEN_IN_A_URL
from footy.cycle.importing import import_files
from footy.cycle.refresh import refresh
from footy.reports.season import view
from footy.reports.status import status_report
from footy.store.workspace import Workspace
from tests.dashboard import homes
from tests.dashboard.homes import FORMULA, MARKUP
from tests.dashboard.reading import components, crawl, finished, site_of, text_of
from tests.support.homes import write_competition
from tests.support.sources.server import FileServer

LEAGUE = "/competition/odd-league"
AWAITING = "changed since the last cycle"


def read(workspace, url):
    return text_of(finished(site_of(workspace), url).content)


@pytest.mark.parametrize("name", ["demo", "cycled", "world_cup", "odd"])
def test_every_link_leads_to_a_whole_page(name, request):
    pages = dict(crawl(site_of(request.getfixturevalue(name)), "/", "/status"))
    assert len(pages) > 30
    for url, page in pages.items():
        assert "could not be made" not in page.title, url
        assert not re.search(r"\b(nan|NaN|None|NaT|inf)\b", text_of(page.content)), url


def test_the_2022_world_cup_reads_as_it_went(world_cup):
    before_the_last_round = read(world_cup, "/competition/world-cup/team?team=France")
    assert "Round of 16 through" in before_the_last_round
    bracket = read(world_cup, "/competition/world-cup/bracket?date=2022-12-19")
    assert "They beat France  4–2  on penalties" in bracket and "Argentina 3 (4) France 3 (2)" in bracket


def test_guessed_grounds_are_marked_wherever_they_show(tmp_path):
    rules = 'name = "Thrice"\nkind = "league"\n[format]\nteams = 4\nmeetings = 3'
    write_competition(tmp_path, "thrice", rules)
    home, pairs = homes.new_home(tmp_path, "2025-11-01"), enumerate(permutations(homes.ODD_TEAMS, 2), 1)
    rows = [(f"2025-10-{day:02}", *pair, f"{day % 3}-1") for day, pair in pairs]
    homes.import_rows(home, "thrice", ("Date", "Home", "Away", "Score"), rows)
    team = finished(site_of(homes.cycle(home)), "/competition/thrice/team?team=Zürich+Rovers")
    assert text_of(team.content).count("(guessed)") == team.downloads["run-in"]()["ground_guessed"].sum() == 3
    assert read(home, "/competition/thrice/what-if").count("Ground guessed") == 6


def test_a_split_shows_in_the_table_and_the_run_in(cycled):
    league = "/competition/scottish-premiership"
    assert "The split" in read(cycled, league) and "(guessed)" in read(cycled, f"{league}/team?team=Hearts")
    assert "against opponents not yet known" in read(cycled, f"{league}/team?team=Hearts&date=2026-02-13")


@pytest.mark.parametrize("url", ["/", LEAGUE, "/status"])
def test_an_empty_store_points_to_the_demo(workspace, url):
    assert "footy serve --demo" in read(workspace, url)


def test_an_empty_store_says_when_no_source_answered(tmp_path, monkeypatch):
    with FileServer(tmp_path) as server:
        for name, value in server.environment().items():
            monkeypatch.setenv(name, value)
        server.routes["/fixtures.csv"] = b"<html>Down for maintenance</html>"
        refresh(workspace := Workspace(tmp_path / "home"))
    text = read(workspace, "/")
    assert "No source has given any data" in text and "footy serve --demo" in text
    assert "a web page came in its place" in text and "asks again from" in text and "network down" not in text


@pytest.mark.parametrize(
    ("url", "message"),
    [
        ("/elsewhere", "no page at this address"),
        (f"{LEAGUE}/elsewhere", "no page at this address"),
        ("/competition/odd-leage", "odd-league"),
        ("/competition/la-liga", "footy refresh la-liga"),
        (f"{LEAGUE}?season=1999-00", "no 1999-00 season"),
        (f"{LEAGUE}?model=guess", "Choose from: odds-ratings"),
        (f"{LEAGUE}?date=yesterday", "is not a date"),
        (f"{LEAGUE}?date=9999-12-31", "is not a date"),
        (f"{LEAGUE}/match?match=1", "no such match"),
        (f"{LEAGUE}/team", "no team called"),
        (f"{LEAGUE}/bracket", "no knockout rounds"),
        ("/competition/odd-cup/best", "measured on leagues"),
        (f"{LEAGUE}/what-if?given=nonsense", "is not a result"),
        (f"{LEAGUE}/what-if?" + urlencode({"given": [f"{MARKUP} 1-0 {FORMULA}"] * 5}, True), "no match left"),
        (
            f"{LEAGUE}/what-if?" + "given=a+1-0+b&" * (MOST_GIVEN_IN_A_URL + 1),
            f"at most {MOST_GIVEN_IN_A_URL}",
        ),
    ],
    ids=lambda value: value[:50],
)
def test_a_bad_address_names_the_cause(odd, url, message):
    assert message in read(odd, url)


def test_a_slow_forecast_shows_the_table_meanwhile(odd, monkeypatch):
    allowed, run = threading.Event(), view.run
    monkeypatch.setattr(view, "run", lambda job: allowed.wait() and run(job))
    site, url = site_of(odd), f"{LEAGUE}?date=2025-10-01"
    early = site.render(Address.parse(*url.split("?")))
    allowed.set()
    assert early.changing and "being worked out" in text_of(early.content) and "Pts" in text_of(early.content)
    assert "simulations" in text_of(finished(site, url).content)


def test_a_corrected_score_never_stands_beside_the_old_chances(tmp_path):
    def title_chances():
        table = finished(site_of(home), LEAGUE).downloads["table"]()
        return dict(zip(table["team"], table["p_champion"], strict=True))

    home = homes.odd(tmp_path)
    before = title_chances()
    homes.report(home, "2025-11-15", "9-0")
    corrected = title_chances()
    assert corrected != before and AWAITING in read(home, f"{LEAGUE}/market")
    homes.cycle(home)
    assert title_chances() == corrected and AWAITING not in read(home, f"{LEAGUE}/market")


def test_a_cycle_with_another_number_of_runs_is_still_shown(odd, monkeypatch):
    monkeypatch.setenv("FOOTY_RUNS", "777")
    text = read(Workspace(odd.home), LEAGUE)
    assert f"{homes.RUNS:,} simulations" in text and AWAITING not in text


def test_a_league_known_only_from_its_fixtures_gets_no_favourite(tmp_path):
    home = homes.new_home(tmp_path, "2026-04-24")
    fixtures = [("2026-04-25", f"Town {number}", f"City {number}") for number in range(5)]
    homes.import_rows(home, "scottish-championship", ("Date", "Home", "Away"), fixtures)
    home.store.publish()
    text = read(home, "/")
    assert "footy refresh scottish-championship" in text and "favourites, ahead" not in text


def test_an_address_survives_its_own_url():
    address = Address("team", "süper lig").choosing(team="A & B/C")
    assert Address.parse(*address.url.split("?")) == address


def test_the_demo_credits_no_real_source(tmp_path):
    footer = finished(site_of(homes.new_home(tmp_path, "2026-01-01", "demo = true")), "/").content[-1]
    assert "asks no real source" in text_of(footer)


def test_the_status_shows_a_held_name_and_what_was_set_aside(tmp_path):
    home = homes.odd(tmp_path)
    rows = [("2026-03-01", "Zurich Rvrs", FORMULA, 2, 3, 4), ("2026-03-08", MARKUP, FORMULA, 9, 9, 9)]
    homes.import_rows(
        home, "odd-league", ("Date", "Home", "Away", "Home odds", "Draw odds", "Away odds"), rows
    )
    home.store.publish()
    assert re.search(
        "Status Tell footy which team “Zurich Rvrs” is .* footy map 'Zurich Rvrs'", read(home, "/status")
    )
    assert len(finished(site_of(home), "/status").downloads["set-aside"]()) == 1


def test_a_seasons_problem_shows_on_the_home_page_and_its_own_pages_only(tmp_path):
    home = homes.odd(tmp_path)
    homes.import_rows(
        home, "odd-league", ("Date", "Home", "Away", "Score"), [("2024-05-25", "Zurik", FORMULA, "1-0")]
    )
    home.store.publish()
    [problem] = status_report(home).problems
    league = "/competition/odd-league"
    urls = ["/", f"{league}?season=2023-24", f"{league}?season=2024-25", league, "/competition/odd-cup"]
    assert [url for url in urls if problem[:40] in read(home, url)] == urls[:2]


def test_a_cup_that_is_far_off_is_not_among_the_matches_that_matter(tmp_path):
    def matter():
        return read(home, "/").partition("Matches that matter")[2]

    home = homes.odd(tmp_path)
    assert "Odd Cup" in matter()
    put_off = [("2025-12-30", *homes.ODD_TEAMS[2:], "Semi-final")]
    homes.import_rows(home, "odd-cup", ("Date", "Home", "Away", "Stage"), put_off)
    homes.cycle(home)
    assert "Odd <u>League" in matter() and "Odd Cup" not in matter()


def test_a_leagues_card_has_the_contenders_from_lower_down(tmp_path, shared):
    """On 7 October 2025 Manchester City were fifth, behind Bournemouth."""
    home = homes.new_home(tmp_path, "2026-12-01")
    import_files(home, sorted(shared.glob("football-data/mmz4281/2[3-5]*/E0.csv")))
    (tmp_path / "now").write_text("2025-10-07")
    card = read(homes.cycle(home), "/").partition("Full forecast")[0]
    assert re.search("1 Arsenal .* 2 Liverpool .* 3 Tottenham Hotspur .* 5 Manchester City", card)


def test_twenty_readers_during_cycles_see_only_whole_states(tmp_path):
    """Each cycle adds a result. The table, the headline and the forecast must count the same matches."""
    home = homes.odd(tmp_path)
    (tmp_path / "now").write_text("2026-03-01")
    site, over = site_of(Workspace(tmp_path)), threading.Event()

    def keep_reading(_):
        seen = set()
        while not over.wait(0.05):
            content = finished(site, LEAGUE).content
            cells = [one["props"] for one in components(content) if one["type"] == "Td"]
            matches = sum(cell["children"] for cell in cells if cell.get("className") == "played") // 2
            [(fewest, most)] = re.findall(r"(?:(\d+) (?:or|to) )?(\d+) games played", text_of(content))
            played = [cell["children"] for cell in cells if cell.get("className") == "played"]
            assert (int(fewest or most), int(most)) == (min(played), max(played))
            seen.add(matches)
        return seen

    with ThreadPoolExecutor(20) as readers:
        seen = readers.map(keep_reading, range(20))
        try:
            for day in ("2025-11-22", "2025-11-29", "2025-12-06"):
                homes.report(home, day, "1-1")
                homes.cycle(home)
        finally:
            over.set()
    assert len(set().union(*seen)) > 1


def test_stored_pages_do_not_load_the_simulator(odd, monkeypatch):
    monkeypatch.setenv("FOOTY_HOME", str(odd.home))
    script = (
        "import sys; from dashboard.app import Address, Site; "
        "from footy.reports.shared.snapshot import Snapshots; site = Site(Snapshots()); "
        "site.render(Address()); page = site.render(Address(competition='odd-league')); "
        "print(page.title, bool({'numba', 'scipy'} & set(sys.modules)))"
    )
    output = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert output.startswith("Chances") and output.endswith("False\n")
