"""Reading the dashboard: in Chromium as a person does, or straight from the site."""

import csv
import io
import threading
import time
from contextlib import contextmanager

from playwright.sync_api import expect
from waitress import wasyncore
from waitress.server import create_server

from dashboard.address import Address
from dashboard.app import create_app
from dashboard.site import Site
from footy.reports.shared.snapshot import Snapshots

PATIENCE_SECONDS = 180  # the simulator may have to be compiled
expect.set_options(timeout=PATIENCE_SECONDS * 1000)

_FILLED = """() => document.querySelector("h1") && !document.querySelector(".working, #busy:not([hidden])")
    && [...document.querySelectorAll(".chart")].every(chart => chart.querySelector(".main-svg .trace"))"""
_FIRST_TEXTS = "cells => cells.map(cell => cell.firstChild.textContent)"
_ROWS = """tables => tables.flatMap(table => {
    const headings = [...table.tHead.rows[0].cells].map(cell => cell.textContent);
    return [...table.tBodies[0].rows].map(row => Object.fromEntries([...row.cells].map(
        (cell, index) => [cell.tagName === "TH" ? "name" : headings[index], cell.textContent])));
})"""


def site_of(workspace):
    return Site(Snapshots(workspace))


@contextmanager
def serving(workspace):
    sockets = {}
    server = create_server(
        create_app(site_of(workspace)).server, map=sockets, host="127.0.0.1", port=0, threads=8
    )
    thread = threading.Thread(target=server.run, daemon=True)
    thread.start()
    try:
        yield f"http://127.0.0.1:{server.effective_port}"
    finally:
        server.task_dispatcher.shutdown()
        server.trigger.pull_trigger(lambda: wasyncore.close_all(sockets))
        thread.join()


class Reader:
    """`faults` gathers console errors, dialogs and requests to any other host.

    Nothing may wait for a frame, as Playwright does unless a click or hover is forced. After a change of
    page, Chromium's compositor now and then stops for good, while scripts and input still work.
    """

    def __init__(self, browser, url, **context):
        self.url, self.faults = url, []
        self.page = page = browser.new_page(**{"viewport": {"width": 1440, "height": 900}, **context})
        page.set_default_timeout(PATIENCE_SECONDS * 1000)
        page.on("console", lambda message: message.type == "error" and self.faults.append(message.text))
        page.on("pageerror", self.faults.append)
        page.on("dialog", lambda dialog: (self.faults.append(dialog.message), dialog.dismiss()))
        page.on("request", lambda request: request.url.startswith(url) or self.faults.append(request.url))

    def open(self, path):
        self.page.goto(self.url + path)
        self._wait_until_filled()

    def click(self, selector):
        self.page.locator(selector).first.click(force=True)

    def follow(self, selector):
        with self.page.expect_response(lambda response: "_dash-update-component" in response.url):
            self.click(selector)
        self._wait_until_filled()
        self.page.evaluate("new Promise(redrawn => setTimeout(redrawn, 100))")
        self._wait_until_filled()

    def _wait_until_filled(self):
        self.page.wait_for_function(_FILLED, polling=20)

    def section(self, title):
        return self.page.locator("section", has=self.page.get_by_role("heading", name=title, exact=True))

    def rows(self, title):
        """The rows of a section's tables by their headings. The cell that heads a row is its `name`."""
        self.section(title).wait_for()
        return self.section(title).locator("table").evaluate_all(_ROWS)

    def traces(self, title):
        plot = self.section(title).locator(".js-plotly-plot")
        return plot.evaluate("plot => plot.data.map(({name, x, y}) => ({name, x, y}))")

    def download(self, title):
        with self.page.expect_download() as started:
            self.section(title).locator("a.csv").click(force=True)
        return read_csv(started.value.path().read_bytes())


def read_csv(data):
    return list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"))))


def finished(site, url):
    """The page once all that it ordered has been worked out."""
    address, deadline = Address.parse(*url.split("?", 1)), time.monotonic() + PATIENCE_SECONDS
    while (page := site.render(address)).changing and address.page != "status":
        assert time.monotonic() < deadline, text_of(page.content)
        time.sleep(0.05)
    return page


def components(node):
    if isinstance(node, list):
        for child in node:
            yield from components(child)
    elif isinstance(node, dict):
        yield node
        yield from components(node["props"].get("children"))


def text_of(node):
    if isinstance(node, list):
        return " ".join(filter(None, map(text_of, node)))
    if isinstance(node, dict):
        return text_of(node["props"].get("children"))
    return "" if node is None else str(node)


def crawl(site, *starts):
    """One page for each kind of link that can be reached: its path, and the names of its choices."""
    waiting, seen = list(starts), set()
    while waiting:
        url = waiting.pop(0)
        page = finished(site, url)
        yield url, page
        for component in components(page.content):
            target = component["props"].get("href", "")
            path, _, choices = target.partition("?")
            kind = (path, frozenset(choice.partition("=")[0] for choice in choices.split("&")))
            if path.startswith("/competition") and len(kind[1]) <= 2 and kind not in seen:
                seen.add(kind)
                waiting.append(target)


def column(rows, heading):
    return {row["name"]: row[heading] for row in rows}


def leaderboard(reader):
    """The log loss by each forecaster's title, without the line that explains it."""
    rows = reader.rows("Leaderboard")
    titles = reader.section("Leaderboard").locator("tbody th").evaluate_all(_FIRST_TEXTS)
    return {title: row["Log loss"] for title, row in zip(titles, rows, strict=True)}
