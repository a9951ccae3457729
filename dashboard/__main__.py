"""`python -m dashboard --port N`, which `footy serve` runs as a child."""

import argparse
import gc
import logging
import sys
import threading

import waitress

from dashboard.app import create_app
from dashboard.site import Site
from footy.errors import FootyError
from footy.reports.shared.snapshot import Snapshots
from footy.service.sockets import check_port

_THREADS = 24  # most of them wait for a page that another is making
_MOST_REQUEST_BYTES = 2**17  # room for the largest what-if


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m dashboard", description="Serve footy's dashboard.")
    parser.add_argument("--port", type=int, default=8050)
    port = parser.parse_args().port
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
    try:
        site = Site(Snapshots())
        check_port(site.workspace.settings.dashboard_host, port)
    except FootyError as error:
        sys.exit(f"Error: {error}")
    app = create_app(site)
    # A full sweep for garbage stops every request, so `keep_ready` makes one as each snapshot is dropped.
    gc.freeze()
    gc.set_threshold(10_000, 10, 10_000)
    threading.Thread(target=site.keep_ready, daemon=True).start()
    waitress.serve(
        app.server,
        host=site.workspace.settings.dashboard_host,
        port=port,
        threads=_THREADS,
        connection_limit=500,
        channel_request_lookahead=1,  # to notice a reader who has left, whose request is then dropped
        max_request_body_size=_MOST_REQUEST_BYTES,
    )


if __name__ == "__main__":
    main()
