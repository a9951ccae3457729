"""The one audit of an edition: its data against its format and the calendar.

Commands, the status, the pages and the cycle all show or obey what it finds.
"""

import datetime as dt
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

import numpy as np

from footy.competitions.formats import Format
from footy.competitions.gaps import results_lacking
from footy.competitions.round_robin import is_plain_round_robin
from footy.core import seasons
from footy.core.evidence import Evidence, HeldMatch
from footy.core.remembering import remembered
from footy.core.stages import TABLE_STAGES
from footy.core.words import count
from footy.errors import CannotForecast
from footy.teams import suggestions

Withheld = Literal["season forecast", "forecasts", "table"]  # either of the last two takes in the first

_DAYS_LATE = 7  # sources take up to four
_DAYS_A_ROUND_TAKES = 2
_MOST_ROUNDS_AWAITED = 3
_MOST_BEHIND_THE_CALENDAR = 0.15  # of a season, as after a hard winter
_TEAMS_IN_A_PLAY_OFF = 5  # for a place in Europe, which no format describes
_LATEST_START_OF_A_TOURNAMENT = dt.timedelta(days=45)  # after the day that its file gives
_MOST_NAMED = 3
# Where no earlier season is stored: the latest month and day on which a season begins, and ends.
_LATEST_SPLIT_YEAR, _LATEST_CALENDAR_YEAR = ((9, 15), (6, 15)), ((5, 1), (12, 20))


class Finding(NamedTuple):
    kind: str
    text: str
    is_fault: bool = False  # it needs a person
    withholds: Withheld | None = None

    @property
    def is_in_the_data(self) -> bool:
        """Whether it is about what the store holds, and not about results that have yet to come."""
        return self.kind not in ("missing", "awaited")

    @property
    def is_remark(self) -> bool:
        """Whether it needs nobody, and yet bears on every figure of the edition."""
        return not self.is_fault and self.withholds != "season forecast" and self.kind != "collection"


class _Fixture(NamedTuple):
    date: dt.date
    home: str
    away: str


@dataclass(frozen=True)
class Audit:
    findings: tuple[Finding, ...]

    @property
    def notes(self) -> list[str]:
        """What a reader of any figure of the edition should know."""
        return [one.text for one in self.findings if one.is_fault or one.is_remark]

    @property
    def why_no_table(self) -> str | None:
        return self._reasons("table")

    @property
    def why_no_forecasts(self) -> str | None:
        return self._reasons("forecasts")

    @property
    def why_no_season_forecast(self) -> str | None:
        return self._reasons("table", "forecasts", "season forecast")

    def _reasons(self, *withheld: Withheld) -> str | None:
        return " ".join(one.text for one in self.findings if one.withholds in withheld) or None


@remembered
def audit(evidence: Evidence) -> Audit:
    """It needs no history, and so is the same for a table as for a forecast."""
    if evidence.competition.kind == "collection":
        text = (
            f"{evidence.name} is a year's matches, with no table or title. `footy ratings` ranks the teams."
        )
        return Audit((Finding("collection", text, withholds="table"),))
    evidence = evidence.in_play
    overdue = _overdue(evidence)
    gaps = list(_missing_results(evidence, overdue)) or [
        *_nothing_known(evidence),
        *_awaited(evidence, overdue),
        *_gap(evidence),
    ]
    # Missing results are reason enough for missing teams.
    shape = [one for one in _shape(evidence) if one.kind != "teams" or one.is_fault or not _withhold(gaps)]
    return Audit(
        (*_held_back(evidence), *_beyond_the_format(evidence), *gaps, *shape, *_unconfirmed(evidence))
    )


def season_audit(evidence: Evidence) -> Audit:
    """Of all the tournaments of a season that have begun."""
    return Audit(tuple(one for part in evidence.tournaments() for one in audit(part).findings))


def playable_format(evidence: Evidence) -> Format:
    """The format, if the teams, groups and rulings fit it. Otherwise raises CannotForecast."""
    if reason := Audit(tuple(_shape(evidence))).why_no_season_forecast:
        raise CannotForecast(reason)
    assert evidence.edition.format is not None
    return evidence.edition.format


def not_a_team(evidence: Evidence, name: str) -> str:
    close = suggestions(name, evidence.teams)
    hint = f"Did you mean {' or '.join(close)}?" if close else f"Its teams are {', '.join(evidence.teams)}."
    return f"{name!r} is not a team of {evidence.name}. {hint}"


def _withhold(findings: Iterable[Finding]) -> bool:
    return any(one.withholds for one in findings)


def _shape(evidence: Evidence) -> Iterator[Finding]:
    """The teams, groups and rulings against the format."""
    name, edition, rules = evidence.name, evidence.edition, evidence.edition.format
    teams = set(map(edition.team_key, evidence.teams))
    for ruling in (*edition.deductions, *edition.awards, *edition.winners):
        for team in ruling.names:
            if ruling.file and edition.team_key(team) not in teams:
                yield Finding("ruling", f"{ruling.file}: {not_a_team(evidence, team)}", True, "table")
    file = _own_file(evidence)
    if rules is None:
        text = f"footy cannot forecast the season of {name}, only its matches: it has no file for its format."
        yield Finding("format", f"{text} Write a [format] in {file}.", withholds="season forecast")
        if not is_plain_round_robin(evidence, is_over=_is_over(evidence)):
            text = f"{name} has no table either, since its matches are not a plain round robin."
            yield Finding("no-table", text, withholds="table")
        return
    named, sizes = len(evidence.teams), Counter(evidence.groups.values())
    if named != rules.teams:
        is_wrong = named > rules.teams or any(one.cause == "withdrawn" for one in evidence.coverage.held_back)
        remedy = f"Mend its [format] in {file}" if is_wrong else "Import a fixture of each of the others"
        text = f"{name} has {rules.teams} teams, but its data names {named}. {remedy}."
        yield Finding("teams", text, is_wrong, "season forecast")
    if rules.groups == 1:
        return
    remedy = "Import its fixtures or its teams with a group column."
    if rules.conferences:
        if strangers := [team for team, group in evidence.groups.items() if group not in rules.conferences]:
            text = f"No conference of {name} has {_first_few(strangers)}. Mend the conferences in {file}."
            yield Finding("groups", text, True, "table")
    elif "" in sizes:
        yield Finding(
            "groups", f"{name} has no group for {sizes['']} of its teams. {remedy}", withholds="table"
        )
    elif evidence.coverage.groups_inferred:
        text = (
            f"The groups of {name} are worked out from who meets whom, but its bracket needs their letters."
        )
        yield Finding("groups", f"{text} {remedy}", withholds="season forecast")
    elif named == rules.teams and set(sizes.values()) != {rules.group_size}:
        found = ", ".join(f"{size} in {group}" for group, size in sorted(sizes.items()))
        text = f"{name} has {rules.groups} groups of {rules.group_size}, but its data has {found}."
        yield Finding("groups", text, True, "table")


def _held_back(evidence: Evidence) -> Iterator[Finding]:
    results = [match for match in evidence.coverage.held_back if match.home_goals is not None]
    remedies = {
        "name": "`footy status` says how to map the name.",
        "format": "Check the dates and the format. `footy undo` takes back an import.",
        "date": "Check the date. `footy undo` takes back an import.",
        "withdrawn": "",
        "doubt": "",
    }
    for cause, remedy in remedies.items():
        if held := [match for match in results if match.cause == cause]:
            if cause == "withdrawn":
                told = held[0].reason
            else:
                told = _first_few(f"{_described(match)}, since {match.reason}" for match in held)
            text = f"The table of {evidence.name} leaves out {count(len(held), 'result')}: {told}. {remedy}"
            yield Finding("held-back", text.strip(), bool(remedy))


def _unconfirmed(evidence: Evidence) -> Iterator[Finding]:
    """Results that count, though they may yet change or move."""
    coverage, matches = evidence.coverage, evidence.matches
    if not (coverage.provisional or coverage.estimated):
        return
    played = set(matches["match_id"][matches["finished"]])
    facts = []
    if provisional := len(played & coverage.provisional):
        facts.append(f"{count(provisional, 'provisional result')} from Wikipedia")
    if estimated := len(played & coverage.estimated):
        facts.append(f"{count(estimated, 'result')} whose date is estimated")
    if facts:
        yield Finding("provisional", f"The table of {evidence.name} counts {', and '.join(facts)}.")


def _beyond_the_format(evidence: Evidence) -> Iterator[Finding]:
    """More meetings than a play-off would explain show that the season is played in another way."""
    rules, matches = evidence.edition.format, evidence.matches
    if rules is None or evidence.competition.kind != "league":
        return
    later = ~matches["stage"].isin(TABLE_STAGES)
    sides = matches.loc[later, ["home", "away"]].itertuples(index=False) if later.any() else ()
    pairs = [(home, away) for home, away in sides if home in evidence.groups and away in evidence.groups]
    held = [(one.home, one.away) for one in evidence.coverage.held_back if one.cause == "format"]
    entrants = len(rules.entries) + 2 * len(rules.deciders)
    meetings = count(len(pairs + held), "meeting")
    if len({team for pair in pairs + held for team in pair}) > max(entrants, _TEAMS_IN_A_PLAY_OFF):
        text = (
            f"The format of {evidence.name} does not fit its data, which has {meetings} too many. "
            f"The table leaves them out. Mend the [format] in {_own_file(evidence)}."
        )
        yield Finding("format", text, True, "season forecast")
    elif pairs and not entrants:
        beyond = count(len(pairs), "meeting")
        yield Finding("play-offs", f"The table of {evidence.name} leaves out {beyond} after its last round.")


def _nothing_known(evidence: Evidence) -> Iterator[Finding]:
    has_results = evidence.matches["finished"].any() or evidence.knows_of(evidence.coverage.known_from)
    # A league's match forecasts never see their own prices, so those alone are not enough.
    has_prices = evidence.competition.kind == "tournament" and len(evidence.prices) + len(evidence.outrights)
    if not (has_results or has_prices):
        needed = "results" if evidence.competition.kind == "league" else "results or odds"
        when = f" from before {_day(evidence.cut_off)}" if evidence.cut_off else ""
        text = f"Nothing tells the teams of {evidence.name} apart: the store has no {needed} of them{when}."
        yield Finding("nothing-known", f"{text} {_how_to_load(evidence)}", withholds="forecasts")


def _missing_results(evidence: Evidence, overdue: list[_Fixture]) -> Iterator[Finding]:
    """So many that any forecast would be of another day than today."""
    edition, matches = evidence.edition, evidence.matches
    if edition.stopped and evidence.knows_of(edition.stopped):
        return
    played = int(matches["finished"].sum())
    a_round = max((edition.format.teams if edition.format else len(evidence.teams)) // 2, 1)
    if not played:
        a_week_ago = replace(
            evidence, today=evidence.today - dt.timedelta(days=_DAYS_LATE)
        )  # it may start late
        long_overdue = sum((evidence.today - match.date).days > _DAYS_LATE for match in overdue)
        is_missing = long_overdue >= a_round or _unlisted_and_due(a_week_ago, 0) > 2 * a_round
        what = "has begun, but the store has none of its results"
    elif edition.has_sources:
        is_missing = (
            len(overdue) > _MOST_ROUNDS_AWAITED * a_round
            or _unlisted_and_due(evidence, _MOST_BEHIND_THE_CALENDAR) > 0
            or _ended_unfinished(evidence, a_round)
        )
        last = _day(_last_result(evidence))
        what = f"lacks results that a forecast needs: the store has {played:,}, up to {last}"
    else:
        return  # only its owner knows its calendar
    if is_missing:
        text = (
            f"{evidence.name} {what}. {_how_to_load(evidence)} `--as-of DATE` forecasts from an earlier day."
        )
        yield Finding("missing", text, True, "forecasts")


def _unlisted_and_due(evidence: Evidence, slack: float) -> float:
    """About how many table matches no source lists, though the calendar says that they have been played."""
    rules, teams = evidence.edition.format, len(evidence.teams)
    if not rules and slack:
        return 0
    total = rules.total_table_matches if rules else teams * (teams - 1)
    days = _days(evidence)[evidence.matches["stage"].isin(TABLE_STAGES).to_numpy()]
    unlisted, past = total - len(days), int((days < np.datetime64(evidence.today)).sum())
    return min(unlisted, (_usual_share(evidence) - slack) * total - past) - len(evidence.cancelled)


def _usual_share(evidence: Evidence) -> float:
    """The least share of its table stage that the competition has usually played by today."""
    edition, competition, year = evidence.edition, evidence.competition, seasons.first_year(evidence.season)
    calendars: Iterable[Iterable[dt.date]] = ()
    split_year = seasons.is_split_year(evidence.season)
    if edition.starts and edition.ends:
        wait = min(_LATEST_START_OF_A_TOURNAMENT * bool(edition.tournament), edition.ends - edition.starts)
        calendars = [(edition.starts + wait, edition.ends)]
    elif edition.has_sources and (split_year or competition.kind == "league"):
        begins, ends = _LATEST_SPLIT_YEAR if split_year else _LATEST_CALENDAR_YEAR
        latest = (
            edition.starts or dt.date(year, *begins),
            edition.ends or dt.date(year + split_year, *ends),
        )
        calendars = [latest] if edition.starts or edition.ends else evidence.coverage.calendars or [latest]
    ordinals = ([day.toordinal() for day in calendar] for calendar in calendars)
    shares = (np.interp(evidence.today.toordinal(), days, np.linspace(0, 1, len(days))) for days in ordinals)
    return float(min(shares, default=0))


def _is_over(evidence: Evidence) -> bool:
    return evidence.competition.is_over(evidence.season, evidence.today - dt.timedelta(days=_DAYS_LATE))


def _ended_unfinished(evidence: Evidence, a_round: int) -> bool:
    edition, rules, played = evidence.edition, evidence.edition.format, evidence.matches["finished"]
    if not (rules and _is_over(evidence)):
        return False
    if evidence.competition.kind == "tournament" and rules.knockout:
        decided = {*evidence.matches["stage"][played], *(winner.stage for winner in edition.winners)}
        return rules.rounds[-1] not in decided
    return rules.total_table_matches - played.sum() - len(evidence.cancelled) > a_round


def _overdue(evidence: Evidence) -> list[_Fixture]:
    """The matches whose day has gone with no result, no postponement and no award."""
    matches, key, days = evidence.matches, evidence.edition.team_key, _days(evidence)
    past = np.flatnonzero(~matches["finished"].to_numpy(bool) & (days < np.datetime64(evidence.today)))
    awards = [award for award in evidence.edition.awards if evidence.knows_of(award.date)]
    awarded = {frozenset(map(key, award.names)) for award in awards}
    rows = matches.iloc[past].itertuples() if len(past) else ()
    return [
        _Fixture(row.date.date(), row.home, row.away)
        for row in rows
        if row.match_id not in evidence.coverage.postponed and {key(row.home), key(row.away)} not in awarded
    ]


def _awaited(evidence: Evidence, overdue: list[_Fixture]) -> Iterator[Finding]:
    # A source that has later results would have these too, had they been played.
    last = _last_result(evidence, but=evidence.coverage.provisional | evidence.coverage.estimated)
    put_off = [match for match in overdue if (last - match.date).days > _DAYS_A_ROUND_TAKES]
    if awaited := overdue[len(put_off) :]:
        is_late = (evidence.today - awaited[0].date).days > _DAYS_LATE
        text = (
            f"The table of {evidence.name} is awaiting {count(len(awaited), 'result')}: {_pairings(awaited)}."
        )
        yield Finding("awaited", text, is_late and evidence.edition.has_sources)
    if put_off:
        text = f"{evidence.name} has no result for {count(len(put_off), 'match')}, probably postponed"
        yield Finding("put-off", f"{text}: {_pairings(put_off)}.")


def _gap(evidence: Evidence) -> Iterator[Finding]:
    rules = evidence.edition.format
    if not (rules and (lacking := results_lacking(evidence, rules))):
        return
    teams = _first_few(f"{number} for {team}" for team, number in lacking.items())
    stage = "split" if rules.sections else "knockout rounds"
    text = f"The table of {evidence.name} lacks results from before its {stage}: {teams}."
    if rules.halves_points:
        text += f" Points cannot be halved without them. {_how_to_load(evidence)}"
    yield Finding("gap", text, rules.halves_points, "season forecast" if rules.halves_points else None)


def _days(evidence: Evidence) -> np.ndarray:
    return evidence.matches["date"].to_numpy("datetime64[D]")


def _last_result(evidence: Evidence, but: Collection[int] = ()) -> dt.date:
    matches = evidence.matches
    days = _days(evidence)[matches["finished"].to_numpy(bool) & ~np.isin(matches["match_id"], list(but))]
    return max(filter(None, days.tolist()), default=dt.date.min)


def _own_file(evidence: Evidence) -> str:
    return f"competitions/{evidence.competition.slug}.toml in the home folder"


def _how_to_load(evidence: Evidence) -> str:
    if evidence.edition.has_sources:
        return f"Run `footy refresh {evidence.competition.slug}`, or load them with `footy import`."
    return "Load them with `footy import`."


def _pairings(matches: list[_Fixture]) -> str:
    return _first_few(f"{home} v {away} ({day.day} {day:%B})" for day, home, away in matches)


def _described(match: HeldMatch) -> str:
    when = f" on {_day(match.date)}" if match.date else ""
    return f"{match.home} {match.home_goals}-{match.away_goals} {match.away}{when}"


def _day(day: dt.date) -> str:
    return f"{day.day} {day:%B %Y}"


def _first_few(items: Iterable[str]) -> str:
    items = list(items)
    rest = f"; and {len(items) - _MOST_NAMED:,} more" if len(items) > _MOST_NAMED else ""
    return "; ".join(items[:_MOST_NAMED]) + rest
