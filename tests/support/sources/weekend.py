"""The real weekend of 24 to 27 April 2026 in the three default leagues, with made-up editors."""

import csv
import datetime as dt
from typing import NamedTuple
from zoneinfo import ZoneInfo

from footy.core.records import USUAL_MATCH
from footy.teams.known import listed_teams
from tests.support.sources.replies import utc
from tests.support.sources.wikipedia import league

BEGINS, ENDS = utc("2026-04-24T18:00"), utc("2026-04-28T00:00")
MINUTE = dt.timedelta(minutes=1)
LEAGUES = {
    "SC0": ("scottish-premiership", "Scottish Premiership", "scotland"),
    "SC1": ("scottish-championship", "Scottish Championship", "scotland"),
    "E0": ("premier-league", "Premier League", "england"),
}
_EDITED_AFTER = (112, 119, 111, 143, 114, 113, 262)  # minutes from kick-off, in turn
_VANDALISED = utc("2026-04-25T16:00"), utc("2026-04-25T16:50")


class Played(NamedTuple):
    kickoff: dt.datetime
    home: str
    away: str
    goals: tuple[int, int]
    half_time: tuple[int, int]


def played(path):
    """The matches of one of football-data's season files, read with no help from footy."""
    with path.open(encoding="utf-8-sig") as file:
        return [
            Played(
                dt.datetime.strptime(f"{row['Date']} {row['Time']}", "%d/%m/%Y %H:%M")
                .replace(tzinfo=ZoneInfo("Europe/London"))
                .astimezone(dt.UTC),
                row["HomeTeam"],
                row["AwayTeam"],
                (int(row["FTHG"]), int(row["FTAG"])),
                (int(row["HTHG"] or 0), int(row["HTAG"] or 0)),
            )
            for row in csv.DictReader(file)
        ]


def article(title, pool, teams, results, **more):
    """With each club under its longest known name, which is seldom football-data's."""
    names = {spellings[0]: max(spellings, key=len) for spellings in listed_teams(pool)}

    def named(team):
        return names.get(team, team)

    if "cells" in more:
        more["cells"] = {tuple(map(named, pair)): cell for pair, cell in more["cells"].items()}
    results = [(named(home), named(away), goals) for home, away, goals in results]
    return league(title, list(map(named, teams)), results, **more)


class Weekend:
    """Editors enter half-time scores, one match is called off, and a vandal visits on Saturday evening."""

    def __init__(self, shared, server, clock):
        self._clock = clock
        folder = shared / "football-data"
        server.folders = [folder / "snapshots/2026-04-24", folder]
        self._seasons = {code: played(folder / f"mmz4281/2526/{code}.csv") for code in LEAGUES}
        matches = [(code, m) for code, own in self._seasons.items() for m in own if BEGINS < m.kickoff < ENDS]
        self.postponed = next(match for code, match in reversed(matches) if code == "SC1")
        self.edits = {
            match: match.kickoff + _EDITED_AFTER[turn % len(_EDITED_AFTER)] * MINUTE
            for turn, (_, match) in enumerate(matches)
            if match != self.postponed
        }
        for code, (_, name, _) in LEAGUES.items():
            path = f"/wiki/2025–26_{name.replace(' ', '_')}"
            server.routes[path] = lambda handler, code=code: handler.send_file(self._page(code))

    def may_count_from(self, match):
        return max(self.edits[match], match.kickoff + USUAL_MATCH)

    def _page(self, code):
        now, season, (_, name, pool) = self._clock(), self._seasons[code], LEAGUES[code]
        results, edited = [match[1:4] for match in season if match.kickoff < BEGINS], BEGINS
        for match in (match for match in season if match in self.edits):
            break_at, is_watched = (
                match.kickoff + 47 * MINUTE,
                self.edits[match] < match.kickoff + 120 * MINUTE,
            )
            if self.edits[match] <= now:
                results, edited = [*results, match[1:4]], max(edited, self.edits[match])
            elif is_watched and break_at <= now:
                results, edited = [*results, (*match[1:3], match.half_time)], max(edited, break_at)
        cells = {results[0][:2]: (9, 0)} if _VANDALISED[0] <= now < _VANDALISED[1] else {}
        teams = sorted({match.home for match in season})
        split = 3 if code == "SC0" else None
        return article(f"2025–26 {name}", pool, teams, results, cells=cells, edited=edited, split_after=split)
