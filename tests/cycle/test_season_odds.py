"""A made-up league's outright odds, from the file to the forecast, the page and the scores."""

import datetime as dt
import math

import pytest

from dashboard.address import Address
from dashboard.site import Site
from footy.api import Footy
from footy.reports.shared.snapshot import Snapshots
from footy.store.workspace import Workspace
from tests.dashboard.reading import finished, site_of, text_of
from tests.support import islands
from tests.support.homes import write_competition

ZONE = 'zones = [{ name = "relegation", places = "5-6", tone = "bad" }]\n'
TITLE = dict(zip(islands.TEAMS, [0.4, 0.3, 0.1, 0.1, 0.05, 0.05], strict=True))
DROP = dict(zip(islands.TEAMS, [0.1, 0.1, 0.3, 0.3, 0.6, 0.6], strict=True))
MORNING = "2025-08-12"  # after two rounds


@pytest.fixture
def load(footy, workspace, tmp_path):
    def load(text, *options):
        (path := tmp_path / "file.csv").write_text(text)
        ran = footy("import", path, *options)
        assert ran.code == 0, ran.err

    write_competition(workspace.home, "islands", f'timezone = "America/Lima"{islands.FILE}{ZONE}')
    for year in (2024, 2025):
        load(islands.season_file(islands.season(year)))
    return load


@pytest.fixture
def price(load):
    def price(market, fair, taken_at="2025-08-11T12:00Z", season="2025-26"):
        rows = "".join(f"{team},{chance**-0.9}\n" for team, chance in fair.items())
        edition = "--competition", "islands", "--season", season
        load(f"Team,Odds\n{rows}", *edition, "--market", market, "--taken-at", taken_at)

    return price


def forecast(day=MORNING, **options):
    return Footy().forecast("islands", as_of=day, **options).set_index("team")


def test_the_markets_chances_stand_beside_the_models(price, footy):
    blind = forecast()
    price("winner", TITLE)
    price("relegation", DROP)
    priced = forecast()
    assert priced["market_p_champion"].to_dict() == pytest.approx(TITLE, abs=1e-3)
    assert priced["market_p_relegation"].to_dict() == pytest.approx(DROP, abs=1e-3)
    assert priced[blind.columns].equals(blind)
    assert "market_p_champion" not in forecast(given="Arran 1-0 Bute")
    printed = footy("forecast", "islands", "--as-of", "2025-08-20")
    assert "market_relegation" in printed.out
    assert "odds of 11 August 2025, with 3 matches played since (title, relegation)" in printed.err
    fitted = forecast(model="odds-consistent")
    assert (fitted["p_champion"] - fitted["market_p_champion"]).abs().max() < 0.03


def test_odds_with_only_a_date_are_unknown_on_that_days_morning(price):
    price("winner", TITLE, MORNING)  # midnight UTC, which is still the day before in Lima
    assert "market_p_champion" not in forecast()
    assert "of 12 August 2025 (title)" in forecast("2025-08-13").attrs["notes"][-1]


def test_a_backtest_gives_each_season_its_own_odds_from_the_next_day(price):
    price("winner", TITLE, "2024-08-10", "2024-25")
    scored = Footy().backtest("islands", models=["odds-ratings", "odds-consistent"])
    both = scored.per_match.pivot(index=["date", "home"], columns="model", values="p_home").dropna()
    moved = both[(both["odds-ratings"] - both["odds-consistent"]).abs() > 1e-6].reset_index()
    assert (len(both), moved["date"].min().date()) == (30, dt.date(2024, 8, 16))
    assert "2025-26: it has no odds" in scored.notes[0]


def test_they_are_recorded_shown_and_scored_when_the_season_ends(price, footy, monkeypatch):
    def cycle(day):
        monkeypatch.setenv("FOOTY_NOW", f"{day}T12:00Z")
        assert footy("refresh", "islands").code == 0
        return Footy().sql("FROM outcome_scores")

    price("winner", TITLE)
    assert cycle(MORNING).empty
    assert cycle("2025-08-27").empty
    site = Site(Snapshots())
    page = site.render(Address("", "islands"))
    assert "Title: the chance that the odds give" in str(page.content)
    assert "Arran, market" in str(page.content)
    over_time = page.downloads["chances-over-time"]().dropna()
    assert set(over_time["as_of"].astype(str)) == {MORNING}
    assert "odds-consistent" in str(page.content)

    scores = cycle("2025-12-01")
    assert set(scores["model"]) == {"odds-ratings", "shrinkage", "bradley-terry"}
    own = scores[scores["model"] == "odds-ratings"].set_index("team")
    champion = Footy().table("islands")["team"][0]
    assert own["happened"].to_dict() == {team: team == champion for team in TITLE}
    assert set(own["as_of"].astype(str)) == {MORNING}
    assert own.loc[champion, "market_log_loss"] == pytest.approx(-math.log(TITLE[champion]), abs=0.01)
    assert own.loc[champion, "log_loss"] == pytest.approx(-math.log(forecast().loc[champion, "p_champion"]))


def test_a_forecast_from_odds_goes_when_they_are_undone(price, footy, monkeypatch):
    def models():
        footy("refresh", "islands")
        return set(Footy().sql("FROM outcome_forecasts WHERE latest")["model"])

    monkeypatch.setenv("FOOTY_NOW", f"{MORNING}T12:00Z")
    price("winner", TITLE)
    assert "odds-consistent" in models()
    footy("undo", 3)
    assert "odds-consistent" not in models()


def test_a_page_dates_odds_that_are_older_than_a_result(price):
    price("winner", TITLE)
    site = site_of(Workspace())
    fresh, old = (
        text_of(finished(site, f"/competition/islands?date={day}").content) for day in (MORNING, "2025-08-20")
    )
    assert ("Market, 11 Aug" in fresh, "Market, 11 Aug" in old) == (False, True)
