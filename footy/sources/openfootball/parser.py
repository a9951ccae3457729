"""Parsing openfootball's JSON, with `matches`, `rounds` or `groups`. `text` converts its text format."""

import datetime as dt
import re
from typing import Annotated, Any
from zoneinfo import ZoneInfo

from pydantic import BaseModel, BeforeValidator, model_validator

from footy.competitions import Competition
from footy.core.records import Batch, Entrant, Listing, Score, SetAside, Status
from footy.errors import InputError
from footy.sources.files.cells.dates import instant, read_time
from footy.sources.hints import Hints
from footy.sources.openfootball import text
from footy.sources.replies import (
    Day,
    Goals,
    Name,
    Text,
    is_json,
    json_mentions,
    load_json,
    sound_items,
    validated,
)
from footy.sources.vocabulary import (
    competition_titled,
    group_named,
    is_placeholder,
    season_titled,
    stage_named,
)
from footy.teams import without_country_tag

_STATUSES: dict[str, Status] = {"postponed": "postponed", "abandoned": "postponed"}
_STATUSES |= {"cancelled": "cancelled", "canceled": "cancelled"}
# Stoppage time is sometimes written as minute 92, so an early minute alone does not prove extra time.
_LAST_STOPPAGE_MINUTE = 100


def _plain_name(team: Any) -> Any:
    name = team.get("name") if isinstance(team, dict) else team
    return without_country_tag(name) if isinstance(name, str) else name


def _minute(goal: Any) -> int | None:
    found = re.match(r"\d{1,3}", str(goal.get("minute"))) if isinstance(goal, dict) else None
    return int(found[0]) if found else None


def _scores_by_name(score: Any) -> Any:
    """A bare pair is the full-time score."""
    if not score:
        return {}
    return {"ft": score} if isinstance(score, list) else score


_Team = Annotated[Name, BeforeValidator(_plain_name)]
_Minute = Annotated[int | None, BeforeValidator(_minute)]


class _Scores(BaseModel):
    ft: tuple[Goals, Goals] | None = None
    et: tuple[Goals, Goals] | None = None
    p: tuple[Goals, Goals] | None = None


class _Match(BaseModel):
    round: Text | None = None
    group: Text | None = None
    date: Day
    time: Text | None = None
    team1: _Team
    team2: _Team
    score: Annotated[_Scores, BeforeValidator(_scores_by_name)] = _Scores()
    goals1: list[_Minute] = []
    goals2: list[_Minute] = []
    status: Text | None = None
    ground: Text | None = None

    @model_validator(mode="before")
    @classmethod
    def _with_scores_paired(cls, raw: Any) -> Any:
        """Older files have `score1` and `score2`, `score1et` and so on."""
        if not isinstance(raw, dict) or "score1" not in raw:
            return raw
        suffixes = {"ft": "", "et": "et", "p": "p"}
        pairs = {name: (raw.get(f"score1{end}"), raw.get(f"score2{end}")) for name, end in suffixes.items()}
        return raw | {"score": {name: pair for name, pair in pairs.items() if pair != (None, None)}}


class _Round(BaseModel):
    name: Text
    matches: list[dict[str, Any]]


class _Group(BaseModel):
    name: Name
    teams: list[_Team]


class _Document(BaseModel):
    name: Text
    matches: list[Any] = []
    rounds: list[_Round] = []
    groups: list[_Group] = []


def recognises(data: bytes) -> bool:
    in_json = json_mentions(data, "name", "team1", "team2") or json_mentions(data, "name", "groups", "teams")
    return in_json or text.recognises(data)


def parse(data: bytes, hints: Hints) -> Batch:
    if not is_json(data) and not text.recognises(data):
        raise InputError("It is neither JSON nor openfootball's text format.")
    raw = load_json(data) if is_json(data) else text.as_document(data)
    document, batch = validated(_Document, raw), Batch("openfootball")
    items = document.matches + [{"round": each.name, **m} for each in document.rounds for m in each.matches]
    matches = sound_items(_Match, items, batch, "match")
    if not matches and not document.groups:
        raise InputError("It lists no matches and no groups.")
    competition = hints.need_competition(competition_titled(hints.catalogue, document.name))
    season = _season(competition, document.name, matches, hints)
    for group in document.groups:
        letter = group_named(group.name) or group.name
        teams = [team for team in group.teams if not is_placeholder(team)]
        batch.entrants += [Entrant(competition.slug, season, team, letter) for team in teams]
    for match in matches:
        # The JSON's Scottish times are an hour before the real ones all year round, so they are in no zone.
        if competition.pool == "scotland" and is_json(data):
            match.time = None
        if not is_placeholder(match.team1) and not is_placeholder(match.team2):
            _add_listing(batch, match, competition, season)
    return batch


def _season(competition: Competition, title: str, matches: list[_Match], hints: Hints) -> str:
    stated = season_titled(competition, title) or hints.season
    if not stated and not matches:
        raise InputError("It names no season. Say which with --season.")
    return hints.need_season(stated or competition.season_on(min(match.date for match in matches)))


def _add_listing(batch: Batch, match: _Match, competition: Competition, season: str) -> None:
    item = f"{match.date}: {match.team1} v {match.team2}"
    if match.team1 == match.team2:
        batch.set_aside.append(SetAside(competition.slug, season, item, "it does not name two teams"))
        return
    listing = Listing(competition.slug, season, match.team1, match.team2, match.date, venue=match.ground)
    listing.kickoff = _kickoff(match, competition, season)
    listing.group = group_named(match.group or match.round or "") if competition.kind != "league" else None
    listing.stage = "group" if listing.group else stage_named(competition, match.round or "")
    listing.status = _STATUSES.get((match.status or "").lower(), "scheduled")
    if listing.status == "scheduled":
        listing.goals, listing.extra_time = _scores(match)
    if listing.goals or listing.extra_time:
        listing.status, listing.penalties = "finished", match.score.p
    if listing.extra_time and not listing.goals:
        batch.set_aside.append(SetAside(competition.slug, season, item, "it has no score after 90 minutes"))
    if listing.penalties and listing.penalties[0] == listing.penalties[1]:
        listing.penalties = None
        batch.set_aside.append(SetAside(competition.slug, season, item, "a shoot-out cannot end level"))
    batch.listings.append(listing)


def _kickoff(match: _Match, competition: Competition, season: str) -> dt.datetime | None:
    clock = read_time(match.time or "")
    return instant(match.date, clock, ZoneInfo(competition.edition(season).timezone)) if clock else None


def _scores(match: _Match) -> tuple[Score | None, Score | None]:
    """After 90 minutes and after extra time. `ft` is sometimes the latter, which goal minutes show."""
    stated, last = match.score.ft, match.score.et or match.score.ft
    home, away = (
        [minute for minute in goals if minute is not None] for goals in (match.goals1, match.goals2)
    )
    if (len(home), len(away)) != last or stated not in (None, last):
        return stated, match.score.et
    in_90 = sum(minute <= 90 for minute in home), sum(minute <= 90 for minute in away)
    late_winner = max(home + away, default=0) > _LAST_STOPPAGE_MINUTE and in_90[0] == in_90[1]
    if match.score.et or (late_winner and not match.group):
        return in_90, last
    return stated, None
