"""Ways for a FileServer to misbehave."""

from threading import Event

from footy.sources import http

_OK = b"HTTP/1.0 200 OK\r\n"


def be_impatient(monkeypatch):
    monkeypatch.setattr(http, "SILENCE_SECONDS", 0.6)
    monkeypatch.setattr(http, "DEADLINE_SECONDS", 1.2)
    monkeypatch.setattr(http, "BACKOFF_SECONDS", 0)
    monkeypatch.setattr(http, "MOST_FILE_BYTES", 2**22)


def redirect(location):
    return lambda handler: handler.reply(302, headers={"Location": location})


def silence(handler):
    handler.rfile.read()  # until the client hangs up


def hang_up(handler):
    pass


def cut_off(handler):
    handler.reply(200, b"Div,Date", {"Content-Length": 5000})


def endless(handler, status=200):
    handler.wfile.write(b"HTTP/1.0 %d Here\r\nLocation: /file\r\n\r\n" % status)
    while True:
        handler.wfile.write(bytes(2**16))


def trickle(handler, opening=_OK + b"\r\n"):
    handler.wfile.write(opening)
    for _ in range(100):
        handler.wfile.write(b"x")
        Event().wait(0.03)


def trickle_headers(handler):
    trickle(handler, _OK)
