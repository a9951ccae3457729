"""The child of `footy serve --demo` that publishes the fictional football and moves the clock on."""

import datetime as dt
import socket
import sys
import threading
import time
from pathlib import Path

import waitress

from footy.demo.home import next_stop, set_clock
from footy.demo.site import site
from footy.service.state import service_state
from footy.settings import default_home


def _play_on(home: Path) -> None:
    """A round for each scheduled cycle, so that every match is forecast before it is played."""
    while stop := next_stop(home):
        _wait_for_a_whole_cycle(home)
        set_clock(home, stop)
        print(f"In the demo it is now {stop:%d %B %Y}.")
    print("The demo's last season is over. Start it again to play from the beginning.")


def _wait_for_a_whole_cycle(home: Path) -> None:
    since = dt.datetime.now(dt.UTC)
    while not any(flow.next_run and (flow.last_run or since) > since for flow in service_state(home).flows):
        time.sleep(1)


if __name__ == "__main__":
    threading.Thread(target=_play_on, args=[default_home()], daemon=True).start()
    waitress.serve(site(default_home()), sockets=[socket.socket(fileno=int(sys.argv[1]))])
