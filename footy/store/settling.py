"""Deriving an edition's teams, matches and market from all that the sources have said of it."""

import datetime as dt
import shlex
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo

from duckdb import DuckDBPyConnection as Connection

from footy import seasons
from footy.competitions import Catalogue, Competition
from footy.records import FEEDS, Feed, Listing
from footy.store import schema
from footy.store.claims import Claim, claims_in_scope, flatten
from footy.store.consensus import rebuild_consensus
from footy.store.identity import Entry, Schedule, meetings
from footy.store.roster import Mention, Spellings, choose_teams
from footy.store.rows import IN_SCOPE, EditionKey, replace_in_scope, set_scope, stored_time
from footy.store.stage_inference import infer_stages
from footy.store.verdicts import Verdict, assign_ids, decide
from footy.teams import suggestions

_EDITIONS_AT_A_TIME = 64  # bounds the memory of a large import
_TABLES = ("listings", "matches", "names", "entrants", "editions")

# A live score is no input to any model, so it leaves the digest as it was.
_DIGEST_CONTENTS = f"""
    UPDATE internal.editions AS e SET contents = digests.contents
    FROM (
        SELECT competition, season, bit_xor(digest) AS contents
        FROM (
            SELECT competition, season, CASE
                WHEN status IN ('scheduled', 'live')
                    THEN hash(match_id, home, away, date, kickoff, stage, ground)
                ELSE hash(m) END AS digest
            FROM internal.matches AS m WHERE {IN_SCOPE}
            UNION ALL SELECT competition, season, hash(t) FROM internal.entrants AS t WHERE {IN_SCOPE}
            UNION ALL SELECT competition, season, hash(c) FROM internal.consensus AS c WHERE {IN_SCOPE}
            UNION ALL SELECT competition, season, hash(o) FROM internal.timed_outrights AS o WHERE {IN_SCOPE}
        )
        GROUP BY ALL
    ) AS digests
    WHERE e.competition = digests.competition AND e.season = digests.season
"""


class HeldName(NamedTuple):
    competition: str
    season: str
    name: str
    suggestions: str | None

    def advice(self) -> str:
        team = self.suggestions.split(", ")[0] if self.suggestions else "TEAM"
        similar = f" (similar: {self.suggestions})" if self.suggestions else ""
        command = shlex.join(["footy", "map", self.name, team, "--competition", self.competition])
        where = f"{self.competition} {self.season}"
        return f"Held back from {where}: unknown name {self.name}{similar}. Map it: {command}"


@dataclass
class _Word:
    """All that was said of one edition."""

    claims: list[Claim]
    entrants: list[tuple[str, Feed, int, str]] = field(default_factory=list)  # name, feed, load, group
    outright_names: list[str] = field(default_factory=list)


def settle(
    connection: Connection, claims: Mapping[EditionKey, list[Claim]], catalogue: Catalogue
) -> tuple[int, int]:
    """Rewrites these editions from their claims. Returns how many matches were added, and changed."""
    editions, step = list(claims.items()), _EDITIONS_AT_A_TIME
    counts = [
        _settle_some(connection, dict(editions[start : start + step]), catalogue)
        for start in range(0, len(editions), step)
    ]
    return sum(added for added, _ in counts), sum(changed for _, changed in counts)


def _settle_some(
    connection: Connection, claims: Mapping[EditionKey, list[Claim]], catalogue: Catalogue
) -> tuple[int, int]:
    set_scope(connection, claims)
    words = _gather(connection, claims)
    pools = {catalogue.get(slug).pool for slug, _ in claims}
    spellings = {pool: Spellings(connection, pool) for pool in pools}
    rows: dict[str, list[tuple[Any, ...]]] = {table: [] for table in _TABLES}
    for (slug, season), word in words.items():
        competition = catalogue.get(slug)
        _settle_edition(competition, season, word, spellings[competition.pool], rows)

    connection.execute(f"CREATE OR REPLACE TEMP TABLE former AS FROM internal.matches WHERE {IN_SCOPE}")
    for table in _TABLES:
        replace_in_scope(connection, f"internal.{table}", rows[table])
    for names in spellings.values():
        names.save(connection)
    rebuild_consensus(connection)
    connection.execute(_DIGEST_CONTENTS)
    return connection.execute(
        f"""
        SELECT count(*) FILTER (match_id NOT IN (SELECT match_id FROM former)),
               count(*) FILTER (match_id IN (SELECT match_id FROM former))
        FROM (
            SELECT * EXCLUDE feed FROM internal.matches WHERE {IN_SCOPE}
            EXCEPT SELECT * EXCLUDE feed FROM former
        )
        """
    ).fetchall()[0]


def resettle(connection: Connection, editions: list[EditionKey], catalogue: Catalogue) -> None:
    """After a change to the names or the rules, with nothing new from any source."""
    set_scope(connection, editions)
    claims = claims_in_scope(connection)
    settle(connection, {edition: claims[edition] for edition in editions}, catalogue)
    schema.mark_changed(connection)


def held_names(connection: Connection) -> list[HeldName]:
    rows = connection.execute("SELECT * EXCLUDE team FROM internal.names WHERE team IS NULL ORDER BY ALL")
    return [HeldName(*row) for row in rows.fetchall()]


def _gather(connection: Connection, claims: Mapping[EditionKey, list[Claim]]) -> dict[EditionKey, _Word]:
    words = {edition: _Word(listed) for edition, listed in claims.items()}
    entrants = connection.execute(f"FROM internal.listed_entrants WHERE {IN_SCOPE}").fetchall()
    for load_id, feed, slug, season, name, group in entrants:
        words[slug, season].entrants.append((name, feed, load_id, group))
    names = connection.execute(
        f"SELECT DISTINCT competition, season, name FROM internal.outrights WHERE {IN_SCOPE}"
    )
    for slug, season, name in names.fetchall():
        words[slug, season].outright_names.append(name)
    return words


def _settle_edition(
    competition: Competition, season: str, word: _Word, spellings: Spellings, rows: dict[str, list[Any]]
) -> None:
    rules, edition = competition.edition(season), (competition.slug, season)
    mentions: Counter[Mention] = Counter(entrant[:3] for entrant in word.entrants)
    mentions.update(
        (name, claim.feed, claim.load_id)
        for claim in word.claims
        for name in (claim.listing.home, claim.listing.away)
    )
    teams = choose_teams(mentions, spellings, rules.format.teams if rules.format else None)
    team_of = {name: spellings.team(name) for name in {m[0] for m in mentions}.union(word.outright_names)}
    listed = {mention[0] for mention in mentions}
    for name, team in team_of.items():
        if team in teams:
            rows["names"].append((*edition, name, team, None))
        elif name in listed or not spellings.vouched(name):  # winner markets also price teams that missed out
            rows["names"].append((*edition, name, None, ", ".join(suggestions(name, sorted(teams))) or None))
    team_of = {name: team for name, team in team_of.items() if team in teams}

    verdicts = _matches(competition, season, word.claims, team_of)
    matches = [verdict.match for verdict in verdicts]
    guests = _play_off_guests(matches) if competition.kind == "league" else set()
    groups = _groups(teams - guests, word.entrants, matches, team_of)
    infer_stages(matches, groups, rules.format)
    for verdict, match in zip(verdicts, matches, strict=True):
        match.group = (groups[match.home] or None) if match.stage == "group" else None
        ground = rules.ground(match.home, match.away, match.venue, match.stage)
        day_start = match.date and _local_midnight(match.date, rules.timezone)
        rows["matches"].append((verdict.match_id, verdict.feed, ground, day_start, *flatten(match)))
    rows["listings"] += [claim.row() for claim in word.claims]
    rows["entrants"] += [(*edition, team, group) for team, group in groups.items()]
    days = [match.date for match in matches if match.date]
    starts = rules.starts or min(days, default=dt.date(seasons.first_year(season), 1, 1))
    eve = _local_midnight(starts, rules.timezone) - dt.timedelta(hours=12)
    identity = (competition.name, competition.kind, competition.pool, competition.tier)
    last_result = max((m.date for m in matches if m.date and m.status == "finished"), default=None)
    rows["editions"].append((*edition, *identity, eve, last_result, competition.digest, None))


def _matches(
    competition: Competition, season: str, claims: list[Claim], team_of: Mapping[str, str]
) -> list[Verdict]:
    rules = competition.edition(season)
    entries = []
    for claim in claims:
        home, away = team_of.get(claim.listing.home), team_of.get(claim.listing.away)
        if home and away and home != away:
            entries.append(Entry(claim, claim.listing, home, away))
        else:
            claim.match_id = None
    most = rules.format.most_meetings_at_one_ground if rules.format else None
    neutral = competition.kind == "tournament" and rules.ground("", "", None, "group") == 0
    schedule = Schedule(entries, most, neutral=neutral)
    verdicts = [decide(meeting, schedule) for meeting in meetings(entries, schedule)]
    assign_ids(verdicts, neutral=schedule.neutral)
    return verdicts


def _play_off_guests(matches: list[Listing]) -> set[str]:
    """Sides from another division, who have no place in the table."""
    sides = [(team, match.stage) for match in matches for team in (match.home, match.away)]
    return {team for team, _ in sides} - {team for team, stage in sides if stage != "play-off"}


def _groups(
    teams: set[str],
    entrants: list[tuple[str, Feed, int, str]],
    matches: list[Listing],
    team_of: Mapping[str, str],
) -> dict[str, str]:
    """A list of entrants outranks the groups given with matches."""
    groups: defaultdict[str, str] = defaultdict(str)
    for match in matches:
        if match.group:
            groups[match.home] = groups[match.away] = match.group
    for name, _, _, group in sorted(entrants, key=lambda entrant: (-FEEDS.index(entrant[1]), entrant[2])):
        if name in team_of and group:
            groups[team_of[name]] = group
    return {team: groups[team] for team in sorted(teams)}


@lru_cache(maxsize=20_000)
def _local_midnight(day: dt.date, timezone: str) -> dt.datetime:
    return stored_time(dt.datetime.combine(day, dt.time(), ZoneInfo(timezone)))
