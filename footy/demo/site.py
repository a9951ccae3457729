"""The web site that stands in for the demo's sources."""

from collections.abc import Callable
from pathlib import Path
from wsgiref.types import StartResponse, WSGIEnvironment

from footy.demo.documents import document
from footy.demo.home import now


def site(home: Path) -> Callable[[WSGIEnvironment, StartResponse], list[bytes]]:
    def answer(request: WSGIEnvironment, respond: StartResponse) -> list[bytes]:
        text = document(request["PATH_INFO"].lstrip("/"), now(home))
        respond("404 Not Found" if text is None else "200 OK", [("Content-Type", "text/plain")])
        return [(text or "").encode()]

    return answer
