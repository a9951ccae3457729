"""An edition's teams and matches, from all that the sources have listed."""

import datetime as dt
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo

from footy.competitions import Competition, Edition, Format
from footy.core import seasons
from footy.core.evidence import CALENDAR_STEPS, HeldCause
from footy.core.records import Listing
from footy.core.stages import TABLE_STAGES
from footy.sources.registry import FEEDS
from footy.store.database.rows import loaded_time, stored_time
from footy.store.ingest.grids import ListedAdjustment
from footy.store.ingest.listings import MATCH_COLUMNS, StoredListing, match_values
from footy.store.reconcile.copies import present_listings
from footy.store.reconcile.excess import clashing_results, excess_matches
from footy.store.reconcile.grid_names import names_by_results, uncounted
from footy.store.reconcile.grids import add_grid_results, grids_spaced_out
from footy.store.reconcile.identity import SAME_MATCH_DAYS, Schedule, TeamListing, meetings
from footy.store.reconcile.play_offs import guests_from_below, name_rounds
from footy.store.reconcile.precedence import Match, assign_ids, best_account
from footy.store.reconcile.stages import infer_groups, infer_stages
from footy.store.reconcile.teams import Mention, Spellings, choose_teams, resolve_names, withdrawn_teams
from footy.teams import suggestions

_EDITION = ("competition", "season")
# The tables of the schema `internal` that `reconcile_edition` fills, and the columns of its rows.
COLUMNS = {
    "matches": ("match_id", "feed", "ground", "day_start", "provisional", *MATCH_COLUMNS),
    "adjustments": (*_EDITION, "team", "points", "date"),
    "held_back": (*_EDITION, "date", "home", "away", "home_goals", "away_goals", "feed", "cause", "reason"),
    "names": (*_EDITION, "name", "team", "suggestions"),
    "entrants": (*_EDITION, "team", "group", "group_inferred"),
    "editions": (*_EDITION, "name", "kind", "pool", "tier", "eve", "last_result", "rules", "calendar"),
}
_LEAST_SHARE_FOR_A_CALENDAR = 0.97  # with a last phase missing, a season would seem to end early

_Row = tuple[Any, ...]


class ListedEntrant(NamedTuple):
    load_id: int
    feed: str
    competition: str
    season: str
    name: str
    group: str


@dataclass
class Listed:
    """All that the sources have listed of one edition."""

    listings: list[StoredListing]
    entrants: list[ListedEntrant] = field(default_factory=list)
    outright_names: list[str] = field(default_factory=list)
    adjustments: list[ListedAdjustment] = field(default_factory=list)  # oldest first


def reconcile_edition(
    competition: Competition, season: str, listed: Listed, spellings: Spellings
) -> dict[str, list[_Row]]:
    """The edition's rows by table, as in COLUMNS. Each stored listing is told its match."""
    edition, key = competition.edition(season), (competition.slug, season)
    listings = present_listings(listed.listings)
    grids = [stored for stored in listed.listings if stored.reads]
    mentions, in_grids = _mentions(listings, listed.entrants), _mentions(grids, ())
    named = [mention.name for mention in (*mentions, *in_grids)] + [one.name for one in listed.adjustments]
    meant = resolve_names(listings, [*named, *listed.outright_names], spellings)
    # With no dates to show that it is another team respelt, an unknown name in a grid could count twice.
    mentions.update({one: n for one, n in in_grids.items() if not listings or spellings.vouched(one.name)})
    withdrawn = withdrawn_teams(listings, meant)
    if competition.kind == "collection":  # anyone may play
        teams = {meant[name] for name in named}
        spellings.keep(teams)
    else:
        teams = choose_teams(mentions, listings, meant, spellings, edition.format) - withdrawn
    from_below: set[str] = set()
    if competition.kind == "league" and edition.format:
        from_below = guests_from_below(listings, meant, teams, edition.format) - withdrawn
        teams |= from_below
    team_of = {name: team for name, team in meant.items() if team in teams}

    resolved, unresolved = [], []
    for stored in listings:
        home, away = team_of.get(stored.listing.home), team_of.get(stored.listing.away)
        if home and away and home != away:
            resolved.append(TeamListing(stored, stored.listing, home, away))
        else:
            unresolved.append(stored)
    schedule = _schedule(competition, edition, resolved)
    matches = [best_account(meeting, schedule) for meeting in meetings(resolved, schedule)]
    team_of |= names_by_results(grids, [match.listing for match in matches], team_of)
    zone = ZoneInfo(edition.timezone)
    clashes = clashing_results(
        matches, is_league=competition.kind == "league", has_sources=edition.has_sources
    )
    matches = [match for match in matches if match not in clashes]
    doubted = add_grid_results(matches, grids, team_of, schedule, zone)
    matches.sort(key=lambda one: (one.listing.date or dt.date.max, one.listing.grid or 0, one.listing.home))

    accounts = [match.listing for match in matches]
    for listing in accounts:
        listing.stage = "play-off" if {listing.home, listing.away} & from_below else listing.stage
    guests = _play_off_guests(accounts) if competition.kind == "league" else set()
    groups = _stated_groups(teams - guests, listed.entrants, accounts, team_of)
    if edition.format and edition.format.conferences:
        groups = {team: edition.conference_of(team) for team in groups}
    infer_stages(accounts, groups, edition.format)
    inferred = infer_groups(accounts, groups, edition.format)
    with grids_spaced_out(matches):
        excess = _fit_to_the_format(matches, groups | inferred, competition, edition, schedule, listed)
    matches = [match for match in matches if match not in excess]
    for stored in listed.listings:
        stored.match_id = None
    assign_ids(matches, neutral=schedule.neutral)
    accounts = [match.listing for match in matches]
    for listing in accounts:
        listing.group = (
            (inferred.get(listing.home) or groups[listing.home] or None) if listing.stage == "group" else None
        )
    # Winner markets also price known teams that missed out, and those need no mapping.
    unknown = [
        name
        for name in meant.keys() - team_of.keys()
        if meant[name] not in withdrawn and (name in named or not spellings.vouched(name))
    ]
    return {
        "adjustments": [(*key, *row) for row in _adjustments(listed.adjustments, team_of, zone)],
        "matches": [_match_row(match, edition) for match in matches],
        "held_back": [
            *(_held_row(match.listing, match.feed, "format", reason) for match, reason in excess.items()),
            *(_held_row(match.listing, match.feed, "date", reason) for match, reason in clashes.items()),
            *_unresolved_rows(unresolved, accounts, meant, teams, withdrawn),
            *(_held_row(score.listing, score.stored.feed, "doubt", reason) for score, reason in doubted),
            *(
                _held_row(stored.listing, stored.feed, "name", f"{name} is not a known team")
                for stored, name in uncounted(grids, accounts, team_of)
                if name in unknown
            ),
        ],
        "names": [
            *((*key, name, team, None) for name, team in team_of.items()),
            *((*key, name, None, ", ".join(suggestions(name, teams)) or None) for name in unknown),
        ],
        "entrants": [
            (
                *key,
                team,
                inferred.get(team, group),
                team in inferred and inferred[team] not in groups.values(),
            )
            for team, group in groups.items()
        ],
        "editions": [_edition_row(competition, season, accounts)],
    }


def _mentions(listings: Sequence[StoredListing], entrants: Sequence[ListedEntrant]) -> Counter[Mention]:
    counts = Counter((entrant.name, entrant.feed, entrant.load_id) for entrant in entrants)
    counts.update(
        (name, stored.feed, stored.load_id)
        for stored in listings
        for name in (stored.listing.home, stored.listing.away)
    )
    mentions = {Mention(*mention): count for mention, count in counts.items()}
    order = sorted(mentions, key=lambda one: (FEEDS[one.feed].team_precedence, one.load_id, -mentions[one]))
    return Counter({mention: mentions[mention] for mention in order})


def _adjustments(
    listed: Sequence[ListedAdjustment], team_of: Mapping[str, str], zone: ZoneInfo
) -> list[_Row]:
    """A team's last total of each day."""
    totals = {
        (team_of[one.name], loaded_time(one.seen_at).astimezone(zone).date()): one.points
        for one in listed
        if one.name in team_of
    }
    return [(team, points, day) for (team, day), points in totals.items()]


def _schedule(competition: Competition, edition: Edition, listings: Sequence[TeamListing]) -> Schedule:
    most = edition.format.most_meetings_at_one_ground if edition.format else None
    neutral = competition.kind == "tournament" and edition.ground("", "", None, "group") == 0
    return Schedule(listings, most, neutral=neutral)


def _fit_to_the_format(
    matches: list[Match],
    groups: Mapping[str, str],
    competition: Competition,
    edition: Edition,
    schedule: Schedule,
    listed: Listed,
) -> dict[Match, str]:
    """Tells a league's play-offs from its table, in each tournament. Returns the matches to hold back."""
    excess: dict[Match, str] = {}
    is_league = competition.kind == "league"
    has_rulings = bool(edition.deductions or edition.awards or listed.adjustments)
    for part in edition.tournaments or (edition,):
        own = [match for match in matches if part.covers(match.listing.date)]
        excess |= excess_matches(
            own, groups, part.format, schedule, is_league=is_league, has_rulings=has_rulings
        )
        if is_league and part.format:
            name_rounds([match.listing for match in own if match not in excess], groups, part.format)
    return excess


def _play_off_guests(matches: list[Listing]) -> set[str]:
    """Sides from another division, who have no place in the table."""
    sides = [(team, match.stage) for match in matches for team in (match.home, match.away)]
    return {team for team, _ in sides} - {team for team, stage in sides if stage != "play-off"}


def _stated_groups(
    teams: set[str], entrants: list[ListedEntrant], matches: list[Listing], team_of: Mapping[str, str]
) -> dict[str, str]:
    """A list of entrants outranks the groups given with matches."""
    groups: dict[str, str] = {}
    for match in matches:
        if match.group:
            groups[match.home] = groups[match.away] = match.group
    for entrant in sorted(entrants, key=lambda entrant: (-FEEDS[entrant.feed].precedence, entrant.load_id)):
        if entrant.name in team_of and entrant.group:
            groups[team_of[entrant.name]] = entrant.group
    return {team: groups.get(team, "") for team in sorted(teams)}


def _match_row(match: Match, edition: Edition) -> _Row:
    listing = match.listing
    ground: int = edition.ground(listing.home, listing.away, listing.venue, listing.stage)
    if listing.neutral:
        ground = 0
    elif listing.neutral is not None:  # one side is at home: a host, whichever is named first
        ground = ground or edition.ground(listing.home, listing.away, None, None) or 1
    day_start = listing.date and _local_midnight(listing.date, edition.timezone)
    return match.match_id, match.feed, ground, day_start, FEEDS[match.feed].editable, *match_values(listing)


def _held_row(match: Listing, feed: str, cause: HeldCause, reason: str) -> _Row:
    score = match.status == "finished" and (match.extra_time or match.goals)
    return (
        match.competition,
        match.season,
        match.date,
        match.home,
        match.away,
        *(score or (None, None)),
        feed,
        cause,
        reason,
    )


def _unresolved_rows(
    unresolved: Sequence[StoredListing],
    matches: Sequence[Listing],
    meant: Mapping[str, str],
    teams: Collection[str],
    withdrawn: Collection[str],
) -> Iterator[_Row]:
    """A row for each match that a name keeps out, unless another listing of it counts."""
    if not unresolved:
        return
    listed = {(team, match.date): match.status for match in matches for team in (match.home, match.away)}
    for stored in sorted(
        unresolved, key=lambda one: (one.listing.status != "finished", FEEDS[one.feed].precedence)
    ):
        match = stored.listing
        sides = meant[match.home], meant[match.away]
        near = range(-SAME_MATCH_DAYS + 1, SAME_MATCH_DAYS)
        days = [match.date and match.date + dt.timedelta(days=shift) for shift in near]
        others = {listed.get((team, day)) for team in sides for day in days} - {None}
        if "finished" in others or (others and match.status != "finished"):
            continue
        listed |= {(team, match.date): match.status for team in sides}
        if gone := [team for team in sides if team in withdrawn]:
            yield _held_row(
                match, stored.feed, "withdrawn", f"the source has struck out the matches of {gone[0]}"
            )
        else:
            name = match.home if sides[0] not in teams else match.away
            yield _held_row(match, stored.feed, "name", f"{name} is not a known team")


def _edition_row(competition: Competition, season: str, matches: list[Listing]) -> _Row:
    edition, days = competition.edition(season), [match.date for match in matches if match.date]
    starts = edition.starts or min(days, default=dt.date(seasons.first_year(season), 1, 1))
    eve = _local_midnight(starts, edition.timezone) - dt.timedelta(hours=12)
    last_result = max((m.date for m in matches if m.date and m.status == "finished"), default=None)
    about = competition.name, competition.kind, competition.pool, competition.tier
    return (
        competition.slug,
        season,
        *about,
        eve,
        last_result,
        competition.digest,
        _calendar(matches, edition.format),
    )


def _calendar(matches: list[Listing], rules: Format | None) -> list[dt.date] | None:
    """When a complete table stage began, and when each equal share of it had been played."""
    results = (m for m in matches if m.status == "finished" and m.stage in TABLE_STAGES)
    days = [match.date for match in results if match.date and match.grid is None]
    if not (rules and days) or len(days) < _LEAST_SHARE_FOR_A_CALENDAR * rules.total_table_matches:
        return None
    return [days[(len(days) - 1) * step // CALENDAR_STEPS] for step in range(CALENDAR_STEPS + 1)]


@lru_cache(maxsize=20_000)
def _local_midnight(day: dt.date, timezone: str) -> dt.datetime:
    return stored_time(dt.datetime.combine(day, dt.time(), ZoneInfo(timezone)))
