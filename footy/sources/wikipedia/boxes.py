"""Wikipedia's match boxes: a tournament's fixtures and results."""

import datetime as dt
import re
from collections.abc import Iterator
from dataclasses import dataclass
from zoneinfo import ZoneInfo

from bs4 import BeautifulSoup, Tag

from footy.competitions import Competition
from footy.core.limits import MOST_GOALS
from footy.core.records import LONGEST_MATCH, SHORTEST_MATCH, Batch, Listing, Score, SetAside
from footy.core.stages import Stage
from footy.errors import InputError
from footy.sources.files.cells.dates import instant, read_date, read_time, read_zone
from footy.sources.hints import Hints
from footy.sources.source import NotPublished
from footy.sources.vocabulary import (
    group_named,
    is_placeholder,
    stage_named,
)
from footy.sources.wikipedia import BOXES
from footy.sources.wikipedia.markup import Article, text_at, text_of

_MOST_BOXES = 500

_SCORE = re.compile(r"(\d{1,3}) ?[–−-] ?(\d{1,3})")
_MINUTE = re.compile(r"(\d{1,3})(?: ?\+ ?\d\d?)? ?['′’]")
_TIMES_NOTE = re.compile(r"[Tt]imes (?:listed )?are .{0,150}")
_CENTRAL_EUROPE = re.compile(r"are CES?T ?/ ?CES?T")
_OFFSET = re.compile(r"UTC ?[+−-]\d\d?(?::\d\d)?")


@dataclass(frozen=True)
class _Page:
    competition: Competition
    season: str
    zone: dt.tzinfo | None  # of the times that name none
    read_at: dt.datetime
    rendered_at: dt.datetime | None


def read_boxes(article: Article, season: str | None, hints: Hints) -> Batch:
    """`season` is the one in the article's title, if any."""
    boxes = list(_boxes(article.soup, article.part))
    if len(boxes) > _MOST_BOXES:
        raise InputError(f"It has more than {_MOST_BOXES} match boxes, far more than any tournament.")
    for box, _ in reversed(boxes):
        box.extract()  # an unclosed box would otherwise hold all the later ones
    if not any(text_at(box, ".fhome") and text_at(box, ".fscore") and _day(box) for box, _ in boxes):
        raise NotPublished("It has no match boxes in the layout that footy knows.")
    competition, first_day = article.competition, min(day for box, _ in boxes if (day := _day(box)))
    season = hints.need_season(season or hints.season or competition.season_on(first_day))
    page = _Page(competition, season, _stated_zone(article.soup), article.read_at, article.rendered_at)
    batch = Batch(BOXES.name)
    for box, headings in boxes:
        _add_match(batch, box, headings, page)
    return batch


def _day(box: Tag) -> dt.date | None:
    return read_date(text_at(box, ".bday"))


def _boxes(soup: BeautifulSoup, part: str) -> Iterator[tuple[Tag, list[str]]]:
    """Each box of the finals, with the headings above it from the nearest out to the article's part."""
    above: dict[str, str] = {}
    for tag in soup.select("h2, h3, h4, div.footballbox"):
        if tag.name != "div":
            above = {level: text for level, text in above.items() if level < tag.name}
            above[tag.name] = text_of(tag)
        elif not any(heading.startswith("Qualif") for heading in above.values()):
            yield tag, [*reversed(above.values()), part]


def _stated_zone(soup: BeautifulSoup) -> dt.tzinfo | None:
    """From "All times are local, AST (UTC+3)", if the article names one offset only, or from CET/CEST."""
    notes = _TIMES_NOTE.findall(soup.get_text())
    if notes and all(_CENTRAL_EUROPE.search(note) for note in notes):
        return ZoneInfo("Europe/Berlin")
    offsets = {offset for note in notes for offset in _OFFSET.findall(note) or [""]}
    return read_zone(offsets.pop()) if len(offsets) == 1 else None


def _add_match(batch: Batch, box: Tag, headings: list[str], page: _Page) -> None:
    home, away, day = text_at(box, ".fhome"), text_at(box, ".faway"), _day(box)
    if is_placeholder(home) or is_placeholder(away):
        return
    match = Listing(page.competition.slug, page.season, home, away, day)
    try:
        if not home or not away or home == away or not day:
            raise InputError("it does not give two teams and a date")
        match.kickoff = _kickoff(day, text_at(box, ".ftime"), page.zone)
        match.venue = text_at(box, "[itemprop=location]") or None
        match.group = next(filter(None, map(group_named, headings)), None)
        match.stage = "group" if match.group else _stage(page.competition, headings)
        batch.listings.append(match)
        _add_result(match, box, day, page)
    except InputError as fault:
        batch.set_aside.append(SetAside(match.competition, match.season, f"{home} v {away}", str(fault)))


def _stage(competition: Competition, headings: list[str]) -> Stage | None:
    stages = [stage for heading in headings if (stage := stage_named(competition, heading))]
    return min(stages, key=lambda stage: stage == "league", default=None)


def _kickoff(day: dt.date, text: str, zone: dt.tzinfo | None) -> dt.datetime | None:
    clock = read_time(text) or read_time(text.partition("(")[0].strip())  # "18:00 (20:00 UTC+4)"
    zone = (clock and clock.tzinfo) or zone
    return instant(day, clock, zone) if clock and zone else None


def _add_result(match: Listing, box: Tag, day: dt.date, page: _Page) -> None:
    text = text_at(box, ".fscore")
    score = _score(text)
    if score is None:
        if text.lower().startswith(("postponed", "abandoned", "cancelled")):
            match.status = "cancelled" if text.lower().startswith("cancelled") else "postponed"
        return
    day_start = dt.datetime.combine(day, dt.time(), ZoneInfo(page.competition.edition(page.season).timezone))
    earliest, latest = match.kickoff or day_start, match.kickoff or day_start + dt.timedelta(days=1)
    if page.read_at < earliest:
        return
    saved_in_play = page.rendered_at and page.rendered_at < earliest + SHORTEST_MATCH
    if saved_in_play or page.read_at < latest + LONGEST_MATCH:  # pages are edited during play
        match.status, match.goals = "live", score
        return
    shoot_out = _score(text_at(box, "tr.fgoals > th"))
    match.penalties = shoot_out if shoot_out and shoot_out[0] != shoot_out[1] else None
    match.status, match.extra_time = "finished", score if "a.e.t" in text else None
    match.goals = _after_90_minutes(box, score) if match.extra_time else score


def _score(text: str) -> Score | None:
    found = _SCORE.match(text)
    if found and max(int(found[1]), int(found[2])) > MOST_GOALS:
        raise InputError(f"{found[0]} is not a believable score")
    return (int(found[1]), int(found[2])) if found else None


def _after_90_minutes(box: Tag, total: Score) -> Score:
    home, away = (
        [int(minute) for minute in _MINUTE.findall(text_at(box, cell))] for cell in (".fhgoal", ".fagoal")
    )
    if (len(home), len(away)) != total:
        raise InputError("its goal minutes do not add up, so the score after 90 minutes is unknown")
    return sum(minute <= 90 for minute in home), sum(minute <= 90 for minute in away)
