"""Writes footy.duckdb.gz. Run it from this checkout's root, with the released commit's `footy` on PATH."""

import gzip
import os
import subprocess
import tempfile
from pathlib import Path

from tests.support import islands
from tests.support.sources.server import FileServer

SEASON = islands.season()
OTHER_SOURCES = ("WIKIPEDIA", "OPENFOOTBALL", "ODDS_TABLES", "POLYMARKET")


def write(home, server):
    settings = {f"FOOTY_SOURCES__{name}__ENABLED": "false" for name in OTHER_SOURCES}
    settings |= {
        "FOOTY_HOME": str(home),
        "FOOTY_RUNS": "500",
        "FOOTY_SOURCES__FOOTBALL_DATA__BASE_URL": server.url,
    }

    def footy(day, *arguments):
        subprocess.run(
            ["footy", *arguments], env=os.environ | settings | {"FOOTY_NOW": f"{day}T18:00Z"}, check=True
        )

    def load(day, text, *options):
        (home / "file.csv").write_text(text)
        footy(day, "import", home / "file.csv", "--competition", "islands", *options)

    def refresh(day, played):
        server.routes["/mmz4281/2526/IS1.csv"] = islands.season_file(SEASON[:played]).encode()
        server.routes["/fixtures.csv"] = islands.fixture_file(SEASON[played : played + 3]).encode()
        footy(day, "refresh")

    (home / "competitions").mkdir()
    (home / "competitions/islands.toml").write_text(islands.FILE)
    footy("2025-08-01", "unfollow", "E0", "SC0", "SC1")
    footy("2025-08-01", "follow", "islands", "--since", "2025-26")
    load("2025-08-01", islands.typed_file(islands.season(2024)))
    load(
        "2025-08-01",
        "Team,Odds\n" + "".join(f"{team},5.5\n" for team in islands.TEAMS),
        "--season",
        "2025-26",
    )
    refresh("2025-08-22", 9)
    refresh("2025-08-29", 12)
    load("2025-08-30", islands.typed_file(islands.respelt(SEASON[12:13], "Arran", "Aran")))
    load("2025-08-30", islands.typed_file([SEASON[0]._replace(goals=(9, 9))]))
    server.routes["/mmz4281/2526/IS1.csv"] = islands.season_file(SEASON[:15]).encode()
    footy("2025-09-02", "refresh")
    load("2025-09-03", "Date,Home,Away\n" + "".join(f"{m.date},{m.home},{m.away}\n" for m in SEASON[15:21]))
    load("2025-09-07", islands.typed_file(SEASON[15:18]))
    first, *rest = islands.season(2023)
    for copy in ([first, *rest], [first._replace(goals=(8, 8)), *rest]):
        load("2025-09-07", islands.season_file(copy))
    Path(__file__).with_name("footy.duckdb.gz").write_bytes(
        gzip.compress((home / "footy.duckdb").read_bytes())
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, FileServer() as files:
        write(Path(folder), files)
