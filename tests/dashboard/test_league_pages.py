"""A real league in Chromium, compared with the store's public views."""

import pytest
from playwright.sync_api import expect

from footy.reports.forecast import forecast_report
from footy.reports.shrinkage import shrinkage_report
from footy.reports.text import chance_text, settled_words
from tests.dashboard.homes import RUNS, query

SLUG = "scottish-premiership"
LEAGUE = f"/competition/{SLUG}"
THIS = f"competition = '{SLUG}' AND season = '2025-26'"
LATEST = f"{THIS} AND model = 'odds-ratings' AND latest"
HEADINGS = {"champion": "Title", "top_six": "Top six", "relegation": "Relegation"}


@pytest.fixture(scope="module")
def home(scotland):
    return scotland


def stored_chances(home, outcome, model="odds-ratings"):
    sql = f"SELECT team, probability, settled FROM outcome_forecasts WHERE {THIS} AND latest"
    sql += " AND model = ? AND outcome = ?"
    words = settled_words(outcome, league=True)
    return {team: chance_text(p, settled, **words) for team, p, settled in query(home, sql, model, outcome)}


def column(rows, heading):
    return {row["name"]: row[heading] for row in rows}


def test_the_home_page_shows_favourites_moves_and_matches(reader, home):
    reader.open("/")
    card = reader.page.locator("article", has_text="Scottish Premiership")
    chances = stored_chances(home, "champion")
    for team in ("Hearts", "Rangers", "Celtic"):
        expect(card.locator("tr", has_text=team)).to_contain_text(chances[team])
    matches = reader.section("Matches that matter")
    expect(matches).to_contain_text("16:30 London time · Scottish PremiershipRangers v Hearts")
    expect(matches).not_to_contain_text("League One")  # with no format, nothing is known to be at stake
    changes = reader.section("Biggest moves").locator(".change").all_inner_texts()
    sizes = [float(change[1:]) for change in changes]
    assert len(sizes) > 3 and sizes == sorted(sizes, reverse=True)


def test_the_table_equals_the_store(reader, home):
    reader.open(LEAGUE)
    rows = reader.rows("Table")
    stored = query(
        home,
        f"SELECT position, team, played, won, drawn, lost, points FROM standings WHERE {THIS} ORDER BY 1",
    )
    shown = [tuple(row[name] for name in ("#", "name", "P", "W", "D", "L", "Pts")) for row in rows]
    assert shown == [tuple(map(str, row)) for row in stored]
    for outcome, heading in HEADINGS.items():
        assert column(rows, heading) == stored_chances(home, outcome)
    points = query(
        home, f"SELECT team, expected_points, points_p10, points_p90 FROM points_forecasts WHERE {LATEST}"
    )
    assert column(rows, "Final points") == {team: f"{mean:.0f}" for team, mean, _, _ in points}
    assert column(rows, "80% range") == {team: f"{low}–{high}" for team, _, low, high in points}
    expect(reader.page.locator("tr.above-split .position")).to_have_text("6")
    assert [(row["team"], int(row["points"])) for row in reader.download("Table")] == [
        (r[1], r[-1]) for r in stored
    ]


def test_the_heat_map_and_the_lines_equal_the_store(reader, home):
    reader.open(LEAGUE)
    places = {row["name"]: row for row in reader.rows("Where they will finish")}
    sql = (
        f"SELECT team, position, probability FROM position_forecasts WHERE {THIS} AND model = 'odds-ratings'"
    )
    for team, place, chance in query(home, f"{sql} AND probability BETWEEN 0.01 AND 0.99"):
        assert abs(int(places[team][str(place)]) - 100 * chance) <= 0.5 + 1e-9
    reader.follow(".switch a:text-is('Relegation')")
    [line] = [trace for trace in reader.traces("Chances over time") if trace["name"] == "Livingston"]
    sql = f"SELECT as_of::VARCHAR, probability FROM outcome_forecasts WHERE {THIS} AND model = 'odds-ratings'"
    stored = query(home, f"{sql} AND team = 'Livingston' AND outcome = 'relegation' ORDER BY as_of")
    assert dict(zip(line["x"], line["y"], strict=True)) == pytest.approx(dict(stored), abs=1e-5)


def test_the_model_the_season_and_the_date_can_be_picked(reader, home):
    reader.open(LEAGUE)
    reader.page.click("summary:has-text('Model')")
    reader.follow(".menu a:text-is('bradley-terry')")
    assert column(reader.rows("Table"), "Title") == stored_chances(home, "champion", "bradley-terry")
    reader.page.click("summary:has-text('Season')")
    reader.follow(".menu a:text-is('2024-25')")
    expect(reader.page.locator("h1")).to_have_text("Celtic are champions")
    assert column(reader.rows("Table"), "Pts")["Celtic"] == "92"
    reader.page.click("summary:has-text('As of')")
    reader.follow(".menu a:text-is('3 August 2024')")
    assert set(column(reader.rows("Table"), "P").values()) == {"0"}
    reader.page.go_back()
    expect(reader.page.locator("h1")).to_have_text("Celtic are champions")


def test_a_match_shows_models_market_prices_and_stakes(reader, home):
    reader.open(f"{LEAGUE}/matches")
    expect(reader.section("Coming up").locator("li")).to_have_count(6)
    reader.follow("a.pairing:has-text('RangersvHearts')")
    match = f"{THIS} AND home = 'Rangers' AND date = '2026-02-15'"
    stored = query(home, f"SELECT model, p_home FROM match_forecasts WHERE {match} AND latest")
    shown = column(reader.rows("Model and market"), "Rangers")
    assert 45 < float(shown.pop("Market")[:-1]) < 100 / 1.98
    assert shown == {model: f"{chance:.1%}" for model, chance in stored}
    prices = query(home, f"SELECT bookmaker, away_odds FROM odds WHERE {match} AND market = '1x2'")
    assert column(reader.rows("Prices"), "Hearts") == {firm: f"{price:.2f}" for firm, price in prices}
    [title] = [row for row in reader.rows("What is at stake") if row["name"] == "HeartsTitle"]
    assert title["Now"] == stored_chances(home, "champion")["Hearts"]
    win, draw, loss = (float(title[f"If they {result}"][:-1]) for result in ("win", "draw", "lose"))
    assert win > draw > loss
    assert sum(float(row["probability"]) for row in reader.download("Likely scores")) == pytest.approx(1)


def test_a_what_if_equals_the_command_and_leaves_the_store_alone(reader, home):
    revision = home.store.published_revision()
    reader.open(f"{LEAGUE}/what-if")
    reader.follow(".picks a:text-is('Rangers')")
    reader.follow("[aria-label='One goal more for Rangers']")
    assert reader.page.url.endswith("?given=Rangers+2-0+Hearts")
    report = forecast_report(home, SLUG, runs=RUNS, given=["Rangers 2-0 Hearts"]).frame().set_index("team")
    new, old = f"{report.loc['Hearts', 'p_champion']:.1%}", stored_chances(home, "champion")["Hearts"]
    assert column(reader.rows("The new chances"), "Title")["Hearts"] == f"{new}was {old}"
    reader.follow(".picks a[aria-current]")
    assert column(reader.rows("The chances now"), "Title")["Hearts"] == old
    assert home.store.published_revision() == revision


def test_really_the_best_equals_the_shrinkage_report(reader, home):
    reader.open(f"{LEAGUE}/best")
    rows, teams = reader.rows("Points per game, actual and shrunken"), shrinkage_report(home, [SLUG]).teams
    assert column(rows, "Shrunken") == {row.team: f"{row.shrunken:.2f}" for row in teams.itertuples()}
    stored = query(home, f"SELECT team, points / played FROM standings WHERE {THIS}")
    assert column(rows, "Actual") == {team: f"{rate:.2f}" for team, rate in stored}


def test_against_the_market_equals_the_scores(reader, home):
    reader.open(f"{LEAGUE}/market")
    priced = f"FROM scores WHERE {THIS} AND market_log_loss IS NOT NULL"
    losses = query(home, f"SELECT model, avg(log_loss) {priced} GROUP BY 1")
    losses += query(home, f"SELECT 'Closing market', avg(market_log_loss) {priced}")
    assert column(reader.rows("Leaderboard"), "Log loss") == {name: f"{loss:.4f}" for name, loss in losses}
    [(matches, gap)] = query(
        home, f"SELECT count(*), sum(log_loss - market_log_loss) {priced} AND model = 'odds-ratings'"
    )
    assert reader.traces("The running gap")[-1]["y"][-1] == pytest.approx(gap, abs=1e-4)
    expect(reader.page.locator(".headline")).to_contain_text(f"Over {matches} matches")
    expect(reader.page.locator(".headline")).to_contain_text(
        "All of these forecasts were replayed afterwards"
    )
    reader.follow(".switch a:text-is('Made before kick-off')")
    expect(reader.page.locator(".headline")).to_contain_text("It has no such forecasts")


def test_a_team_shows_its_strength_points_and_run_in(reader, home):
    reader.open(LEAGUE)
    reader.follow("table.standings a:text-is('Hearts')")
    sql = f"SELECT strength FROM strengths WHERE {THIS} AND model = 'odds-ratings'"
    sql += " AND team = 'Hearts' ORDER BY as_of"
    assert reader.traces("Strength over time")[-1]["y"] == pytest.approx(
        [s for (s,) in query(home, sql)], abs=1e-5
    )
    [(expected,)] = query(
        home, f"SELECT expected_points FROM points_forecasts WHERE {LATEST} AND team = 'Hearts'"
    )
    rows = reader.download("Final points")
    assert sum(int(row["points"]) * float(row["probability"]) for row in rows) == pytest.approx(expected)
    # Hearts have played 26 of the 33 matches before the split.
    assert len(reader.rows("The run-in")) == 7
    expect(reader.section("The run-in")).to_contain_text("And 5 matches against opponents not yet known")


def test_a_league_with_no_format_has_strengths_and_says_why_it_has_no_chances(reader, home):
    reader.open("/competition/scottish-league-one")
    expect(reader.page.locator("main")).to_contain_text("cannot forecast the season")
    sql = "SELECT team, strength FROM strengths WHERE competition = 'scottish-league-one'"
    sql += " AND model = 'odds-ratings' AND latest"
    shown = {
        team: float(text.replace("−", "-")) for team, text in column(reader.rows("Table"), "Strength").items()
    }
    assert shown == pytest.approx(dict(query(home, sql)), abs=0.005)
    reader.follow(".tabs a:has-text('Against the market')")
    assert len(reader.rows("Leaderboard")) == 4


def test_the_status_lists_sources_and_what_was_set_aside(reader, home):
    reader.open("/status")
    assert column(reader.rows("Sources"), "State")["football-data.co.uk"] == "off"
    assert len(reader.download("Set aside")) == query(home, "SELECT count(*) FROM set_aside")[0][0] > 0


def test_no_page_is_wider_than_a_phone(reader):
    reader.page.set_viewport_size({"width": 390, "height": 844})
    reader.open(LEAGUE)
    for tab in range(5, 0, -1):
        reader.follow(f".tabs a:nth-child({tab})")
        assert reader.page.evaluate("document.documentElement.scrollWidth") <= 390


def test_the_keyboard_reaches_menus_and_the_scheme_is_remembered(reader):
    reader.open("/")
    page = reader.page
    for key in ("Tab", "Tab", "Tab", "Enter", "Tab", "Enter"):  # skip link, name, menu, its first entry
        page.keyboard.press(key)
    expect(page.locator(".subject")).to_contain_text("Scottish Premiership")
    expect(page.locator("main")).to_be_focused()
    page.locator("summary", has_text="Model").press("Enter")
    expect(page.locator(".menu[open]")).to_have_count(1)
    page.keyboard.press("Shift+Tab")
    expect(page.locator(".menu[open]")).to_have_count(0)
    light = page.locator("body").evaluate("body => getComputedStyle(body).backgroundColor")
    page.get_by_role("button", name="Switch between light and dark").press("Enter")
    reader.open("/status")
    expect(page.locator("body")).not_to_have_css("background-color", light)
