"""Headless Chromium for tests. Import the `browser` fixture into a conftest.py or a test module."""

import shutil

import pytest
from playwright.sync_api import sync_playwright

_NO_BACKGROUND_REQUESTS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
]


# Playwright keeps an event loop running on the main thread, so it must not outlive a module.
@pytest.fixture(scope="module")
def browser():
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if path is None:
        pytest.skip("chromium is not on PATH")
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=path, args=_NO_BACKGROUND_REQUESTS)
        yield chromium
        chromium.close()
