import gzip
import logging
import time
import traceback

import pytest

from footy.sources import http
from footy.sources.http import Client
from footy.sources.source import FetchError
from tests.support.sources import faults
from tests.support.sources.server import FileServer


@pytest.fixture
def server(monkeypatch):
    faults.be_impatient(monkeypatch)
    with FileServer(routes={"/file": b"content"}) as server:
        yield server


def fetch(server, answer, **options):
    server.routes["/"] = answer
    with Client("me@example.org") as client:
        return client.fetch(f"{server.url}/", **options)


def failure(server, answer, **options):
    with pytest.raises(FetchError) as raised:
        fetch(server, answer, **options)
    return raised.value


def test_footy_says_who_it_is(server):
    assert fetch(server, b"content").body == b"content"
    agent = server.seen[0].headers["User-Agent"]
    assert agent.startswith("footy/") and agent.endswith("(+me@example.org)")


def test_an_unchanged_file_is_not_sent_again(server):
    etag = fetch(server, b"content").headers["ETag"]
    assert fetch(server, b"content", headers={"If-None-Match": etag}).body is None


@pytest.mark.parametrize(
    ("status", "fault", "tries"),
    [
        (403, "refused", 1),
        (404, "missing", 1),
        (401, "unauthorised", 1),
        (429, "throttled", 1),
        (500, "busy", 3),
    ],
)
def test_only_a_server_error_is_tried_again(server, status, fault, tries):
    assert (failure(server, status).fault, len(server.seen)) == (fault, tries)


@pytest.mark.parametrize("retry_after", ["0", "soon"])
def test_a_brief_outage_is_ridden_out(server, retry_after):
    def answer(handler):
        handler.reply(503 if len(server.seen) == 1 else 200, b"content", {"Retry-After": retry_after})

    assert fetch(server, answer).body == b"content"


@pytest.mark.parametrize("status", [429, 503])
def test_a_long_retry_after_is_left_to_the_caller(server, status):
    error = failure(server, lambda handler: handler.reply(status, headers={"Retry-After": 3600}))
    assert (error.wait_seconds, len(server.seen)) == (3600, 1)


def test_redirects_are_followed_only_within_the_site(server):
    reply = fetch(server, faults.redirect("/file"))
    assert (reply.body, reply.redirected) == (b"content", True)
    with FileServer(fallback=b"other") as elsewhere:
        assert "another site" in str(failure(server, faults.redirect(f"{elsewhere.url}/file")))
        assert elsewhere.seen == []


def test_five_redirects_are_followed_and_no_more(server):
    server.routes |= {f"/{hop}": faults.redirect(f"/{hop - 1}") for hop in range(1, 6)} | {"/0": b"content"}
    assert fetch(server, faults.redirect("/4")).body == b"content"
    assert "too many" in str(failure(server, faults.redirect("/5")))


def test_a_later_redirect_cannot_leave_the_site_either(server):
    with FileServer(fallback=b"other") as elsewhere:
        server.routes["/away"] = faults.redirect(f"{elsewhere.url}/file")
        assert "another site" in str(failure(server, faults.redirect("/away")))
        assert elsewhere.seen == []


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        (faults.silence, "fell silent"),
        (faults.trickle, "took more than"),
        (faults.trickle_headers, "took more than"),
        (faults.cut_off, "cut off"),
        (faults.endless, "larger than"),
        (faults.hang_up, "hung up"),
    ],
)
def test_a_reply_that_never_ends_or_ends_early(server, answer, words):
    assert words in str(failure(server, answer))


def test_the_bodies_of_errors_and_redirects_are_not_read(server):
    assert str(failure(server, lambda handler: faults.endless(handler, 500))) == "HTTP 500"
    assert fetch(server, lambda handler: faults.endless(handler, 302)).body == b"content"


def test_the_size_cap_counts_unpacked_bytes(server):
    packed = gzip.compress(bytes(2 * http.MOST_FILE_BYTES))
    assert "larger than" in str(failure(server, lambda h: h.reply(200, packed, {"Content-Encoding": "gzip"})))


def test_requests_beyond_loopback_are_paced(server, monkeypatch):
    waits = []
    monkeypatch.setattr(time, "sleep", waits.append)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    for loopback in (http._LOOPBACK, ()):
        monkeypatch.setattr(http, "_LOOPBACK", loopback)
        with Client(None) as client:
            client.fetch(f"{server.url}/file")
            client.fetch(f"{server.url}/file")
    assert [wait > 0 for wait in waits] == [False, False, False, True]


@pytest.mark.parametrize(
    "answer", [500, faults.silence, faults.cut_off, faults.hang_up, faults.redirect("http://[")]
)
def test_a_key_reaches_no_log_or_traceback(server, caplog, answer):
    params = {"apiKey": "sesame"}
    with caplog.at_level(logging.DEBUG):
        error = failure(server, answer, params=params)
    assert server.seen[0].query == params
    assert "sesame" not in caplog.text + "".join(traceback.format_exception(error))
