"""Replays a season cycle by cycle, twice a week, and prints how memory and the store grow.

python -m benchmarks.season ../shared/data
"""

import argparse
import csv
import datetime as dt
import os
import tempfile
from pathlib import Path
from typing import NamedTuple

import psutil

from footy.cycle.forecast import forecast
from footy.cycle.importing import import_files
from footy.cycle.score import score
from footy.sources.files.cells.dates import read_date
from footy.store.workspace import Workspace


class Reading(NamedTuple):
    day: dt.date
    memory_mb: float
    store_mb: float


def as_published(path, day, folder):
    """The season file as it stood on `day`, and the fixture list of the days after."""
    with path.open(encoding="utf-8-sig", newline="") as file:
        header, *rows = csv.reader(file)
    days_ahead = [(read_date(row[header.index("Date")]) - day).days for row in rows]
    played = [row for row, ahead in zip(rows, days_ahead, strict=True) if ahead < 0]
    coming = [row for row, ahead in zip(rows, days_ahead, strict=True) if 0 <= ahead < 4]
    fixture_columns = [*range(header.index("FTHG")), *range(header.index("B365H"), header.index("B365CH"))]
    if played:
        yield _written(folder / f"{path.stem}-results.csv", [header, *played])
    if coming:
        fixtures = [[row[column] for column in fixture_columns] for row in (header, *coming)]
        yield _written(folder / f"{path.stem}-fixtures.csv", fixtures)


def _written(path, rows):
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)
    return path


def replay(workspace, files, days):
    """The workspace's clock must be a file, which this moves."""
    clock = Path(workspace.settings.now)
    for day in days:
        clock.write_text(f"{day}T10:00Z")
        import_files(workspace, [part for path in files for part in as_published(path, day, clock.parent)])
        forecast(workspace)
        score(workspace)
        workspace.store.publish()
        yield Reading(
            day, psutil.Process().memory_info().rss / 1e6, workspace.store.path.stat().st_size / 1e6
        )


def tuesdays_and_fridays(first, last):
    days = (first + dt.timedelta(offset) for offset in range((last - first).days + 1))
    return [day for day in days if day.weekday() in (1, 4)]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    seasons = parser.parse_args().data / "football-data/mmz4281"
    codes = ("SC0", "SC1", "E0")
    with tempfile.TemporaryDirectory() as folder:
        (clock := Path(folder, "now")).write_text("2025-07-01")
        os.environ["FOOTY_NOW"] = str(clock)
        workspace = Workspace(Path(folder, "home"))
        import_files(
            workspace, [seasons / f"{y}{y + 1}" / f"{code}.csv" for y in range(17, 25) for code in codes]
        )
        workspace.store.publish()
        print(f"eight earlier seasons: store {workspace.store.path.stat().st_size / 1e6:.1f} MB")
        days = tuesdays_and_fridays(dt.date(2025, 8, 1), dt.date(2026, 5, 29))
        files = [seasons / f"2526/{code}.csv" for code in codes]
        for cycle, reading in enumerate(replay(workspace, files, days), 1):
            if cycle % 10 == 0 or cycle == len(days):
                sizes = f"memory {reading.memory_mb:.0f} MB, store {reading.store_mb:.1f} MB"
                print(f"cycle {cycle}, {reading.day}: {sizes}")


if __name__ == "__main__":
    main()
