"""Installs footy in a clean environment, from a `wheel` or from `git`, and uses it outside the checkout."""

import json
import os
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
import venv
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[1]
SEASON_FILE = CHECKOUT.parent / "shared/data/football-data/mmz4281/2425/SC0.csv"
PATIENCE_SECONDS = 600


def install(folder: Path, origin: str) -> None:
    venv.create(folder / "venv", with_pip=True)
    pip = [str(folder / "venv/bin/pip"), "--quiet", "--disable-pip-version-check"]
    if origin == "wheel":
        subprocess.run([*pip, "wheel", "--no-deps", "--wheel-dir", folder, CHECKOUT], check=True)
    package = {"wheel": next(folder.glob("*.whl"), None), "git": f"git+{CHECKOUT.as_uri()}"}[origin]
    subprocess.run([*pip, "install", str(package)], check=True)


def report(*arguments: str, home: str = "home") -> list[dict]:
    command = ["venv/bin/footy", *arguments, "--format", "json"]
    return json.loads(subprocess.check_output(command, env=os.environ | {"FOOTY_HOME": home}))


def try_import() -> None:
    subprocess.run(["venv/bin/footy", "import", SEASON_FILE], check=True)
    top = report("table", "scottish-premiership", "--season", "2024-25")[0]
    assert (top["team"], top["points"]) == ("Celtic", 92), top


def try_demo() -> None:
    """Only a scheduled run can score a live forecast, so that proves the whole service."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
    with subprocess.Popen(["venv/bin/footy", "serve", "--demo", "--port", str(port)]) as service:
        try:
            deadline = time.monotonic() + PATIENCE_SECONDS
            while not report("sql", "FROM scores WHERE kind = 'live' LIMIT 1", home="home/demo"):
                assert service.poll() is None and time.monotonic() < deadline, "the demo scored no round"
                time.sleep(5)
            for path in ("", "health"):
                urllib.request.urlopen(f"http://127.0.0.1:{port}/{path}").close()
        finally:
            service.terminate()
    assert service.returncode == 0, service.returncode


def main(origin: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        os.environ["FOOTY_HOME"] = "home"
        install(Path(folder), origin)
        Path("flows").mkdir()
        Path("flows/__init__.py").write_text("raise SystemExit('the flows/ of the user was imported')")
        try_import()
        try_demo()
    print(f"footy works when installed from {origin}.")


if __name__ == "__main__":
    main(sys.argv[1])
