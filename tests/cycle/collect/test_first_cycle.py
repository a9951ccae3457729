"""A first start serves each competition as it is ready, and says how far it has come."""

from dashboard.address import Address
from dashboard.site import Site
from footy.cycle.refresh import refresh
from footy.reports.shared.snapshot import Snapshots
from footy.service.folder import ServiceFolder
from footy.store.workspace import Workspace


def test_scotland_is_on_the_page_before_england_is_fetched(bench, monkeypatch):
    monkeypatch.setenv("FOOTY_RUNS", "500")
    bench.follow_only("scottish-premiership", "scottish-championship", "premier-league", since="2025-26")
    ServiceFolder(Workspace().home).create()
    site, pages = Site(Snapshots()), []

    def look(step):
        if step.startswith("Collecting from football-data") and step.endswith(("2 of 3", "1 of 1")):
            pages.append(site.render(Address()))

    cycle = refresh(Workspace(), announce=look)
    first, second, last = *pages, site.render(Address())
    assert first.changing and "Collecting from football-data.co.uk: 2 of 3" in str(first.content)
    assert second.changing and "Still to come: Premier League." in str(second.content)
    assert "Hearts" in str(second.content) and "Arsenal" not in str(second.content)
    assert not last.changing and "Arsenal" in str(last.content)
    assert len(cycle.forecasts) == 9, "each model ran once on each league"
    files = [path for path in bench.server.paths if path.endswith(".csv")]
    assert len(files) == len(set(files)) == 4


def test_following_a_tournament_collects_what_rates_its_teams(bench):
    bench.follow_only("champions-league", "world-cup")
    asked = {}
    for source in ("football_data", "openfootball", "international_results"):
        bench.collect(source)
        asked[source] = bench.server.paths
    assert {"/mmz4281/2324/SP1.csv", "/mmz4281/2526/SC0.csv"} < set(asked["football_data"])
    assert not any("2223" in path or "SC1" in path for path in asked["football_data"])
    assert any("2011-12/cl" in path for path in asked["openfootball"])
    assert [path.rpartition("/")[2] for path in asked["international_results"]] == ["results.csv"]
