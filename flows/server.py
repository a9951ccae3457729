"""The child of `footy serve` that is Prefect's server, listening on a socket that it inherits."""

import asyncio
import datetime as dt
import socket
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import uvicorn
from prefect.server.api import background_workers
from prefect.server.api.server import create_app
from prefect.server.database import provide_database_interface
from prefect.settings import get_current_settings
from starlette.middleware.trustedhost import TrustedHostMiddleware


async def main(listener: socket.socket) -> None:
    # Without a Host check, a page could reach the server by pointing its own name at 127.0.0.1.
    app = TrustedHostMiddleware(create_app(final=True), allowed_hosts=["127.0.0.1", "localhost"])
    await uvicorn.Server(uvicorn.Config(app, log_level="warning")).serve([listener])


def _slow_the_chores() -> None:
    """Prefect's worker of chores looks for one eight times a second, and there is no setting for that."""
    names, pause = vars(background_workers), dt.timedelta(seconds=2)
    if "Worker" in names:  # a private name. Without it, the service only idles at a higher cost
        names["Worker"] = partial(names["Worker"], minimum_check_interval=pause, scheduling_resolution=pause)


def _migrate(prefect_home: Path) -> None:
    """Prefect cannot resume a migration that was cut short. Its database is only history, so start anew."""
    under_way = prefect_home / "migrating"
    if under_way.exists():
        for path in prefect_home.glob("prefect.db*"):
            path.unlink()
    under_way.touch()
    # In a process of its own, since the migrations would keep 20 MB for good.
    with ProcessPoolExecutor(1) as pool:
        pool.submit(_create_database).result()
    under_way.unlink()


def _create_database() -> None:
    asyncio.run(provide_database_interface().create_db())


if __name__ == "__main__":
    _migrate(get_current_settings().home)
    _slow_the_chores()
    asyncio.run(main(socket.socket(fileno=int(sys.argv[1]))))
