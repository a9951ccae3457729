"""A home in which every built-in league and cup is under way, and has new results each week."""

import csv
import datetime as dt
from collections.abc import Iterable, Iterator
from itertools import combinations
from pathlib import Path
from string import ascii_uppercase

import pandas as pd

from benchmarks.support.commands import Home, Timing, season_files
from footy.competitions import Catalogue, Competition
from footy.sources.files.cells.dates import read_date
from footy.sources.hints import Hints
from footy.sources.recognise import read_document

DAY = dt.date(2025, 10, 7)  # most leagues have four fifths of their season left to simulate
_FIRST_DAY = dt.date(2017, 7, 1)  # a league is followed with eight earlier seasons
_WEEK = dt.timedelta(7)
_CUP_COLUMNS = ["date", "home", "away", "home_goals", "away_goals", "stage", "group"]
# The national teams' next cups, whose forecasts move with each international. The Copa América has none yet.
_EDITIONS = {
    "world-cup": "2026",
    "euro": "2028",
    "africa-cup-of-nations": "2025",
    "asian-cup": "2027",
    "womens-world-cup": "2027",
    "womens-euro": "2029",
}


def second_cycle(home: Home) -> Timing:
    """The cycle on `DAY`, a week after the first."""
    followed = [competition.slug for competition in Catalogue().all() if competition.kind != "collection"]
    home.run("follow", *followed)
    for since, day in ((_FIRST_DAY, DAY - _WEEK), (DAY - _WEEK, DAY)):
        home.environment["FOOTY_NOW"] = f"{day}T10:00Z"
        for arguments in imports_until(home.data, day, home.folder / "files", since):
            home.run("import", *arguments, "--force")
        timing = home.run("refresh") if day == DAY else home.run("refresh", FOOTY_RUNS="1000")
    return timing


def imports_until(data: Path, day: dt.date, folder: Path, since: dt.date) -> Iterator[list]:
    """The arguments of each `footy import` that brings the results before `day`."""
    folder.mkdir(exist_ok=True)
    files = [*season_files(data), *season_files(data, "new/*")]
    leagues = [_cut(path, since, day, folder) for path in files]
    yield [path for path in leagues if path]
    for teams, slug in (("men", "internationals"), ("women", "womens-internationals")):
        # The latest are played again, so that each week has some.
        results = pd.read_csv(data / "world" / teams / "results.csv", parse_dates=["date"])
        results = results[results["date"] < pd.Timestamp(DAY - 2 * _WEEK)]
        latest = results.tail(40).assign(date=pd.Timestamp(day - dt.timedelta(2)))
        pd.concat([results[: len(results) * (since == _FIRST_DAY)], latest]).to_csv(
            folder / f"{teams}.csv", index=False
        )
        yield [folder / f"{teams}.csv", "--competition", slug]
    if since == _FIRST_DAY:
        yield [path for path in sorted(data.glob("world/europe/*.txt")) if "2025-26" not in path.name]
    catalogue = Catalogue()
    for slug, code in (("champions-league", "cl"), ("europa-league", "el"), ("conference-league", "conf")):
        rows = _a_year_later(data / f"world/europe/2024-25_{code}.txt", catalogue)
        yield [_cup_file(rows, day, folder / f"{slug}.csv"), "--competition", slug, "--season", "2025-26"]
    for slug, season in _EDITIONS.items() if since == _FIRST_DAY else ():
        rows = _made_up_groups(data, catalogue.get(slug), season)
        yield [_cup_file(rows, day, folder / f"{slug}.csv"), "--competition", slug, "--season", season]


def _cut(path: Path, since: dt.date, until: dt.date, folder: Path) -> Path | None:
    """A copy with only those days' rows, of the seasons that began since then. None if it has none."""
    with path.open(encoding="latin-1", newline="") as file:
        header, *rows = csv.reader(file)
    column = [name.lower() for name in header].index("date")
    rows = [
        row for row in rows if len(row) > column and row[column] and since <= read_date(row[column]) < until
    ]
    if not rows:
        return None
    with (copy := folder / f"{path.parent.name}-{path.name}").open(
        "w", encoding="latin-1", newline=""
    ) as file:
        csv.writer(file).writerows([header, *rows])
    return copy


def _a_year_later(path: Path, catalogue: Catalogue) -> Iterator[list]:
    batch = read_document(path.read_bytes(), Hints(catalogue, dt.datetime(2026, 1, 1, tzinfo=dt.UTC)))
    for match in batch.listings:
        if match.stage in ("league", "group") and match.date and match.goals:
            yield [match.date + 52 * _WEEK, match.home, match.away, *match.goals, "league", ""]


def _made_up_groups(data: Path, competition: Competition, season: str) -> Iterator[list]:
    """Among the nations that have played most of late."""
    edition = competition.edition(season)
    results = pd.read_csv(
        data / "world" / ("women" if "women" in competition.pool else "men") / "results.csv"
    )
    first_day = edition.starts or dt.date(int(season), 7, 1)
    busiest = results.tail(3000)["home_team"].value_counts().index
    teams = list(dict.fromkeys([*edition.hosts, *busiest]))[: edition.format.teams]
    for place, letter in enumerate(ascii_uppercase[: edition.format.groups]):
        pairs = combinations(teams[place :: edition.format.groups], 2)
        for (home, away), round_ in zip(pairs, (0, 1, 2, 2, 1, 0), strict=True):
            yield [first_day + dt.timedelta(4 * round_), home, away, None, None, "group", letter]


def _cup_file(rows: Iterable[list], day: dt.date, path: Path) -> Path:
    table = pd.DataFrame(rows, columns=_CUP_COLUMNS, dtype=object)
    table.loc[table["date"] >= day, ["home_goals", "away_goals"]] = None
    table.to_csv(path, index=False)
    return path
