"""The demo's dates. A year is the one in which a league season begins."""

import datetime as dt
from calendar import FRIDAY, SATURDAY, WEDNESDAY
from zoneinfo import ZoneInfo

ZONE = ZoneInfo("Europe/London")
WEEK = dt.timedelta(weeks=1)
LEAGUE_TEAMS = 18
LEAGUE_ROUNDS = 2 * (LEAGUE_TEAMS - 1)
CUP_ROUNDS = 6
FIRST_YEAR = 2021  # of the history
PLAYED_YEARS = range(2025, 2030)
_ROUNDS_BEFORE_THE_DEMO = 19


def league_kickoffs(year: int) -> list[dt.datetime]:
    """Saturdays from September."""
    first = _weekday_from(dt.datetime(year, 9, 1, 15, tzinfo=ZONE), SATURDAY)
    return [first + number * WEEK for number in range(LEAGUE_ROUNDS)]


def cup_kickoffs(year: int) -> list[dt.datetime]:
    """Every other Wednesday from January."""
    first = _weekday_from(dt.datetime(year + 1, 1, 10, 20, tzinfo=ZONE), WEDNESDAY)
    return [first + 2 * number * WEEK for number in range(CUP_ROUNDS)]


def friday_before(kickoff: dt.datetime) -> dt.datetime:
    """In the evening, when the week's fixtures and early prices are out."""
    return _weekday_from(kickoff - WEEK, FRIDAY).replace(hour=18)


def stops() -> list[dt.datetime]:
    """The times that the clock shows: the eve of every round, and a week after each season."""
    times: list[dt.datetime] = []
    for year in PLAYED_YEARS:
        kickoffs = league_kickoffs(year)
        times += map(friday_before, [*kickoffs, kickoffs[-1] + WEEK])
    return times[_ROUNDS_BEFORE_THE_DEMO:]


def _weekday_from(moment: dt.datetime, weekday: int) -> dt.datetime:
    return moment + dt.timedelta(days=(weekday - moment.weekday()) % 7)
