"""The 2022 World Cup in Chromium, compared with the store and with what happened."""

import pytest
from playwright.sync_api import expect

from footy.reports.table import table_report
from footy.reports.text import chance_text, settled_words
from tests.dashboard.homes import query

CUP = "/competition/world-cup"


@pytest.fixture(scope="module")
def home(world_cup):
    return world_cup


def stored_chances(home, outcome):
    sql = "SELECT team, probability, settled FROM outcome_forecasts WHERE latest"
    sql += " AND model = 'odds-consistent' AND outcome = ?"
    words = settled_words(outcome, league=False)
    return {team: chance_text(p, settled, **words) for team, p, settled in query(home, sql, outcome)}


def test_groups_and_rounds_equal_the_store(reader, home):
    reader.open("/")
    reader.follow("article h2 a")
    rounds = reader.rows("How far they will go")
    for outcome, heading in (("champion", "Title"), ("semi_final", "Semi-final")):
        assert {row["name"]: row[heading] for row in rounds} == stored_chances(home, outcome)
    groups = reader.rows("Groups")
    assert [(row["name"], int(row["Pts"])) for row in groups] == query(
        home, 'SELECT team, points FROM standings ORDER BY "group", position'
    )
    going_on = {row["name"]: row["Go on"] for row in groups}
    assert going_on == stored_chances(home, "round_of_16")
    assert {team for team, text in going_on.items() if text == "through"} == {"France", "Brazil", "Portugal"}
    assert {team for team, text in going_on.items() if text == "out"} == {"Qatar", "Canada"}


def test_the_bracket_shows_likely_teams_and_a_route(reader, home):
    reader.open(f"{CUP}/bracket?team=France")
    expect(reader.page.locator(".tie")).to_have_count(15)
    expect(reader.page.locator(".route li small")).to_have_text(
        ["Round of 16", "Quarter-final", "Semi-final", "Final"]
    )
    slots = reader.download("The bracket")
    in_final = sum(
        float(row["probability"]) for row in slots if (row["stage"], row["team"]) == ("final", "France")
    )
    assert f"{in_final:.1%}" == stored_chances(home, "final")["France"]


def test_an_earlier_date_shows_only_what_was_known(reader, home):
    reader.open(f"{CUP}?date=2022-11-23")
    table = table_report(home, "world-cup", as_of=home.now().date().replace(day=23))
    assert [(row["name"], int(row["P"])) for row in reader.rows("Groups")] == list(
        zip(table["team"], table["played"], strict=True)
    )
    assert max(day for trace in reader.traces("Chances over time") for day in trace["x"]) == "2022-11-23"
    reader.follow(".tabs a:text-is('Matches')")
    expect(reader.section("Results").locator("li")).to_have_count(8)
    reader.follow("a.pairing:has-text('GermanyvJapan')")
    assert {row["closing"] for row in reader.download("Prices")} == {"False"}


def test_a_replays_clock_hides_the_closing_prices_of_coming_matches(reader):
    reader.open(f"{CUP}/matches")
    reader.follow("a.pairing:has-text('PolandvArgentina')")
    assert {row["closing"] for row in reader.download("Prices")} == {"False"}


def test_a_later_date_than_the_final_shows_the_real_bracket(reader):
    reader.open(f"{CUP}/bracket?date=2022-12-19")
    expect(reader.page.locator("h1")).to_have_text("Argentina beat France in the final")
    expect(reader.page.locator(".route a")).to_have_text(["Australia", "Netherlands", "Croatia", "France"])
    expect(reader.page.locator(".tie").last.locator("a")).to_have_text(["Argentina3 (4)", "France3 (2)"])


def test_a_what_if_can_put_a_team_out(reader):
    reader.open(f"{CUP}/what-if?team=Argentina")
    reader.follow(".picks a:text-is('Poland')")
    rows = {row["name"]: row for row in reader.rows("The new chances")}
    assert rows["Poland"]["Round of 16"].startswith("through")
    assert rows["Argentina"]["Title"].startswith("out")


def test_the_market_and_team_pages_equal_the_store(reader, home):
    reader.open(f"{CUP}/market")
    sql = "SELECT model, avg(log_loss) FROM scores WHERE market_log_loss IS NOT NULL GROUP BY 1"
    shown = {row["name"]: row["Log loss"] for row in reader.rows("Leaderboard")}
    assert shown.items() > {model: f"{loss:.4f}" for model, loss in query(home, sql)}.items()
    reader.open(f"{CUP}/team?team=Brazil")
    expect(reader.page.locator(".figures div").last).to_have_text(
        "Title" + stored_chances(home, "champion")["Brazil"]
    )
