"""A loopback web server that plays a source."""

import hashlib
import json
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import NamedTuple
from urllib.parse import parse_qsl, unquote, urlsplit

from footy.sources.registry import SOURCES


class Seen(NamedTuple):
    path: str
    query: dict
    headers: dict


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        url = urlsplit(self.path)
        self.seen = Seen(unquote(url.path), dict(parse_qsl(url.query)), dict(self.headers))
        self.server.seen.append(self.seen)
        answer = self.server.find(self.seen.path)
        with suppress(ConnectionError):  # footy hangs up on a reply that it refuses
            if callable(answer):
                answer(self)
            elif isinstance(answer, int):
                self.reply(answer)
            else:
                self.send_file(answer.read_bytes() if isinstance(answer, Path) else answer)

    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        status = self.server.find(urlsplit(self.path).path)
        if status == 200:
            self.server.messages.append(json.loads(body))
        self.reply(status)

    def send_file(self, body):
        etag = f'"{hashlib.sha256(body).hexdigest()[:16]}"'
        unchanged = self.headers["If-None-Match"] == etag
        self.reply(304 if unchanged else 200, b"" if unchanged else body, {"ETag": etag})

    def reply(self, status, body=b"", headers=None):
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **(headers or {})}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *args):
        pass


class FileServer(ThreadingHTTPServer):
    """Serves `routes`, then the first of `folders` that has the path, then `fallback`.

    All three may change while it runs. An answer is bytes, a Path, a status, or a function of the Handler.
    """

    def __init__(self, *folders, routes=None, fallback=404):
        super().__init__(("127.0.0.1", 0), Handler)
        self.folders, self.routes, self.fallback = list(folders), dict(routes or {}), fallback
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.seen = []
        self.messages = []  # what was posted and taken

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *error):
        self.shutdown()
        self.server_close()

    @property
    def paths(self):
        return [request.path for request in self.seen]

    def find(self, path):
        if path in self.routes:
            return self.routes[path]
        files = (folder / path.lstrip("/") for folder in self.folders if ".." not in path)
        return next((file for file in files if file.is_file()), self.fallback)

    def environment(self):
        """Variables that point every source here, so that nothing reaches the internet."""
        return {f"FOOTY_SOURCES__{name.upper()}__BASE_URL": self.url for name in SOURCES}


class Receiver(FileServer):
    """Takes Apprise's JSON messages, until its `fallback` is an error."""

    TOKEN = "h00k5ecret7oken"

    def __init__(self):
        super().__init__(fallback=200)
        self.address = f"json://127.0.0.1:{self.server_port}/{self.TOKEN}"

    @property
    def titles(self):
        return [message["title"] for message in self.messages]
