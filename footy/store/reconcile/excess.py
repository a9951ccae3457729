"""Matches that a format or the calendar has no room for. They never count in a table."""

import datetime as dt
from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from footy.competitions import Format
from footy.competitions.splits import assign_sections
from footy.core.records import USER
from footy.core.stages import TABLE_STAGES
from footy.core.words import count
from footy.store.reconcile.identity import SAME_MATCH_DAYS, Schedule
from footy.store.reconcile.play_offs import play_off_contenders, rough_order, rough_records
from footy.store.reconcile.precedence import Match

_MOST_PUT_OFF_PAST_A_SPLIT = 2  # matches
_WEEKEND = dt.timedelta(days=SAME_MATCH_DAYS)

_ByPair = Mapping[frozenset[str], list[Match]]


def excess_matches(
    matches: Sequence[Match],
    groups: Mapping[str, str],
    rules: Format | None,
    schedule: Schedule,
    *,
    is_league: bool,
    has_rulings: bool,
) -> dict[Match, str]:
    """Those to hold back, each with the reason. `matches` are in date order.

    In a league, a further meeting of two sides that have played all their matches becomes a play-off instead.
    """
    if rules is None:
        return {}
    excess: dict[Match, str] = {}
    across: list[Match] = []
    by_pair: defaultdict[frozenset[str], list[Match]] = defaultdict(list)
    by_team: defaultdict[str, list[Match]] = defaultdict(list)
    for match in matches:
        home, away = match.listing.home, match.listing.away
        if match.listing.stage not in TABLE_STAGES or (match.listing.status == "cancelled"):
            continue
        if (
            groups[home]
            and groups[away]
            and groups[home] != groups[away]
            and rules.groups > 1
            and not rules.matches
        ):
            across.append(match)
            continue
        by_pair[frozenset((home, away))].append(match)
        by_team[home].append(match)
        by_team[away].append(match)
    section = _sections(by_pair, list(by_team), rules, schedule)
    due = {team: _matches_due(team, groups, section, rules) for team in by_team}
    last_days = {team: _day(own[due[team] - 1]) for team, own in by_team.items() if 0 < due[team] <= len(own)}
    # Where the format has play-offs, they begin even if a source lacks a result or two.
    ends = sorted(last_days.values())[rules.matches_a_round :] if rules.knockout else []
    table_ended = min(ends, default=dt.date.max)

    def is_play_off(match: Match) -> bool:
        sides = match.listing.home, match.listing.away
        finished = min(max(last_days.get(team, dt.date.max) for team in sides), table_ended)
        return is_league and finished < _day(match) < dt.date.max

    def trim(listed: list[Match], most: int, reason: str) -> None:
        listed = [match for match in listed if match not in excess and match.listing.stage in TABLE_STAGES]
        if len(listed) > most:
            for match in sorted(listed, key=lambda match: _doubt(match, schedule))[most:]:
                if is_play_off(match):
                    match.listing.stage = "play-off"
                else:
                    excess[match] = reason

    if is_league and ends and not rules.sections:
        beyond = [match for team, own in by_team.items() for match in own[due[team] :] if is_play_off(match)]
        _mark_play_offs(matches, beyond, table_ended, groups, rules)
    for match in across:
        trim([match], 0, f"{match.listing.home} and {match.listing.away} are in different groups")
    if rules.sections and not (section or has_rulings):
        for match in _typed_across_the_split(by_pair, list(by_team), rules):
            trim([match], 0, f"{match.listing.home} and {match.listing.away} are in different sections")
    meetings = 1 if rules.opponents else rules.meetings
    before_split = [_day(match) for own in by_pair.values() for match in own[:meetings] if rules.sections]
    for pair, own in by_pair.items():
        if len(own) > meetings and not rules.matches:
            sides, most, when = " and ".join(sorted(pair)), meetings, ""
            if rules.sections and _may_follow_the_split(own, before_split, rules, schedule):
                most += _meetings_after_split(pair, section, rules)
            elif rules.sections:
                when = " before the split"
            trim(own, most, f"{sides} have only {count(most, 'meeting')}{when}")
    for team, own in by_team.items():
        trim(own, due[team], f"{team} have only {count(due[team], 'match')}")
    return excess


def _mark_play_offs(
    matches: Sequence[Match],
    beyond: list[Match],
    table_ended: dt.date,
    groups: Mapping[str, str],
    rules: Format,
) -> None:
    """Once the play-offs have begun, a match of two contenders is one, even if they lack a result."""
    known = [*beyond, *(match for match in matches if match.listing.stage not in TABLE_STAGES)]
    if days := [_day(match) for match in known if table_ended < _day(match) < dt.date.max]:
        last_table_day = max(min(days) - _WEEKEND - dt.timedelta(days=1), table_ended + _WEEKEND)
        contenders = play_off_contenders([match.listing for match in matches], groups, rules)
        for match in matches:
            listing, is_late = match.listing, last_table_day < _day(match) < dt.date.max
            if is_late and listing.stage in TABLE_STAGES and {listing.home, listing.away} <= contenders:
                listing.stage = "play-off"


def clashing_results(matches: Sequence[Match], *, is_league: bool, has_sources: bool) -> dict[Match, str]:
    """Results that only a user gives, for a day on which one of the sides played elsewhere.

    A source's word stands, and so does a later file's. But amateurs may play twice in a day, so with no
    sources, a later file corrects only a league's result with the same score.
    """
    dated = [m for m in matches if m.listing.status == "finished" and m.listing.date]
    if not (typed := [match for match in dated if _is_only_typed(match)]):
        return {}
    played: defaultdict[tuple[str, dt.date | None], list[Match]] = defaultdict(list)
    for match in dated:
        for team in (match.listing.home, match.listing.away):
            played[team, match.listing.date].append(match)

    def displaces(other: Match, match: Match) -> bool:
        is_alike = has_sources or (is_league and other.listing.goals == match.listing.goals)
        return not _is_only_typed(other) or (is_alike and _last_load(other) > _last_load(match))

    return {
        match: f"{team} played another match that day"
        for match in typed
        for team in (match.listing.away, match.listing.home)
        if any(displaces(other, match) for other in played[team, match.listing.date])
    }


def _last_load(match: Match) -> int:
    return max(entry.stored.load_id for entry in match.meeting)


def _is_only_typed(match: Match) -> bool:
    return all(entry.stored.feed == USER for entry in match.meeting)


def _typed_across_the_split(by_pair: _ByPair, teams: list[str], rules: Format) -> list[Match]:
    """A user's meetings of sides that points alone put in different sections."""
    before = [match.listing for own in by_pair.values() for match in own[: rules.meetings]]
    typed = [match for own in by_pair.values() for match in own[rules.meetings :] if _is_only_typed(match)]
    if (
        not typed
        or len(teams) != rules.teams
        or sum(bool(m.goals) for m in before) < rules.total_before_split
    ):
        return []
    points = pd.Series({team: own[0] for team, own in rough_records(before, teams, rules).items()})
    if (numbers := assign_sections(rules.sections, points.rank(ascending=False).to_numpy(), ())) is None:
        return []
    section = dict(zip(teams, numbers, strict=True))
    return [match for match in typed if section[match.listing.home] != section[match.listing.away]]


def _day(match: Match) -> dt.date:
    return match.listing.date or dt.date.max


def _doubt(match: Match, schedule: Schedule) -> tuple[bool, bool, bool, dt.date]:
    """Greatest for a result that the feed of record lacks, then a fixture whose day has gone."""
    is_fixture = match.listing.status != "finished"
    return schedule.is_unconfirmed(match.meeting), schedule.is_off(match.meeting), is_fixture, _day(match)


def _sections(by_pair: _ByPair, teams: list[str], rules: Format, schedule: Schedule) -> dict[str, int]:
    """Each team's section after a split. Empty until the meetings that follow it have shown them all."""
    if not rules.sections or len(teams) != rules.teams:
        return {}
    confirmed = [[m for m in own if not schedule.is_unconfirmed(m.meeting)] for own in by_pair.values()]
    before = [match.listing for own in confirmed for match in own[: rules.meetings] if match.listing.goals]
    after = sorted((match for own in confirmed for match in own[rules.meetings :]), key=_day)
    if len(before) < rules.total_before_split - rules.matches_a_round or len(after) < rules.teams:
        return {}
    order = rough_order(before, teams, rules)
    meetings = [(order.index(match.listing.home), order.index(match.listing.away)) for match in after]
    numbers = assign_sections(rules.sections, np.arange(len(order), dtype=float), meetings)
    return {} if numbers is None else dict(zip(order, numbers.tolist(), strict=True))


def _matches_due(team: str, groups: Mapping[str, str], section: Mapping[str, int], rules: Format) -> int:
    if section:
        return rules.matches_before_split(rules.teams) + rules.sections[section[team]].matches
    if groups[team] in rules.conferences:
        return rules.matches_before_split(len(rules.conferences[groups[team]]))
    return rules.table_matches


def _meetings_after_split(pair: frozenset[str], section: Mapping[str, int], rules: Format) -> int:
    if not section:
        return max(one.meetings for one in rules.sections)
    first, second = (section[team] for team in pair)
    return rules.sections[first].meetings if first == second else 0


def _may_follow_the_split(
    own: list[Match], before_split: list[dt.date], rules: Format, schedule: Schedule
) -> bool:
    """Whether two sides' last meeting follows the first phase, of which two rounds may be unlisted."""
    confirmed = [match for match in own if not schedule.is_unconfirmed(match.meeting)]
    if len(confirmed) <= rules.meetings:
        return False
    weekend = _day(confirmed[-1]) - _WEEKEND
    later = sum(weekend <= day < dt.date.max for day in before_split)
    return rules.total_before_split - len(before_split) <= rules.teams and later <= _MOST_PUT_OFF_PAST_A_SPLIT
