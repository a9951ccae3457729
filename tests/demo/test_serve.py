import re
import signal

from playwright.sync_api import expect

from tests.support.browser import browser  # noqa: F401
from tests.support.service import PATIENCE_SECONDS, Service, alive, rows
from tests.support.sources.server import FileServer

LIVE_SCORES = "SELECT count(*) FROM scores WHERE kind = 'live' AND model = 'odds-ratings'"


def test_the_demo_plays_a_round_on_its_own_and_stops_at_ctrl_c(tmp_path, browser):  # noqa: F811
    for package in ("flows", "dashboard", "footy"):
        (tmp_path / package).mkdir()
        (tmp_path / package / "__init__.py").write_text(
            "raise SystemExit('a folder of the user was imported')"
        )
    with FileServer() as real_sources, Service(tmp_path, real_sources, "--demo") as service:
        service.wait_to_say("islands-cup 2026, odds-consistent: forecast")
        service.wait_for_dashboard()
        page = browser.new_page()
        page.goto(service.url)
        for text in (re.compile("fictional", re.IGNORECASE), "Fable League", "Islands Cup"):
            expect(page.locator("body")).to_contain_text(text, timeout=1000 * PATIENCE_SECONDS)
        page.close()

        service.wait_to_say("In the demo it is now 23 January 2026")
        service.wait_for(lambda: rows(service.home, LIVE_SCORES) == [(9,)], "the round to be scored")

        processes = service.descendants()
        service.process.send_signal(signal.SIGINT)
        assert service.process.wait() == 0
        assert alive(processes) == []
    assert "Restarting" not in service.output and "Traceback" not in service.output
    assert real_sources.seen == []
    assert [path.name for path in (tmp_path / "home").iterdir()] == ["demo"]
