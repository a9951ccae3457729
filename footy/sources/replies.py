"""Reading JSON replies: one faulty item is set aside, and a reply with no sound item is refused."""

import datetime as dt
import json
from collections.abc import Sequence
from typing import Annotated, Any, TypeVar
from zoneinfo import ZoneInfo

from pydantic import AfterValidator, AwareDatetime, BaseModel, Field, StringConstraints, ValidationError

from footy.competitions import Competition
from footy.core.limits import MOST_GOALS, MOST_JSON_VALUES
from footy.core.records import Batch, Listing, SetAside
from footy.errors import InputError
from footy.sources.files.cells.dates import YEARS

Model = TypeVar("Model", bound=BaseModel)

_FIRST_DAY, _LAST_DAY = dt.date(YEARS[0], 1, 1), dt.date(YEARS[-1], 12, 31)


def _in_utc(moment: dt.datetime) -> dt.datetime:
    if moment.year not in YEARS:
        raise ValueError("the year is out of range")
    return moment.astimezone(dt.UTC)


Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200)]
Text = Annotated[str, StringConstraints(max_length=1000)]
Goals = Annotated[int, Field(ge=0, le=MOST_GOALS)]
Day = Annotated[dt.date, Field(ge=_FIRST_DAY, le=_LAST_DAY)]
Moment = Annotated[AwareDatetime, AfterValidator(_in_utc)]


def is_json(data: bytes) -> bool:
    return data[:200].lstrip(b"\xef\xbb\xbf \t\r\n").startswith((b"{", b"["))


def json_mentions(data: bytes, *keys: str) -> bool:
    """Whether JSON has all these keys or strings. It needs no parsing, so a cut-off reply is still known."""
    return is_json(data) and all(f'"{key}"'.encode() in data for key in keys)


def load_json(data: bytes) -> Any:
    if not is_json(data):
        raise InputError("It is empty." if not data.strip() else "It is not JSON.")
    if data.count(b",") > MOST_JSON_VALUES:
        raise InputError(f"It has more than {MOST_JSON_VALUES:,} values, far more than any real reply.")
    try:
        return json.loads(data)
    except (ValueError, RecursionError) as error:
        raise InputError(f"It is cut off, or is not valid JSON: {error}.") from None


def validated(model: type[Model], raw: Any) -> Model:
    try:
        return model.model_validate(raw)
    except ValidationError as error:
        raise InputError(f"It is not in the layout that footy knows ({_first_fault(error)}).") from None


def sound_items(model: type[Model], items: Sequence[Any], batch: Batch, noun: str) -> list[Model]:
    sound, faulty = [], []
    for number, raw in enumerate(items, 1):
        try:
            sound.append(model.model_validate(raw))
        except ValidationError as error:
            faulty.append(SetAside(None, None, f"{noun} {number}", _first_fault(error)))
    if faulty and not sound:
        raise InputError(f"It is not in the layout that footy knows ({faulty[0].item}, {faulty[0].reason}).")
    batch.set_aside += faulty
    return sound


def listing_at(competition: Competition, home: str, away: str, kickoff: dt.datetime) -> Listing:
    """For a source that gives only a UTC time, from which the season and the local date follow."""
    season = competition.season_on(kickoff.date())
    day = kickoff.astimezone(ZoneInfo(competition.edition(season).timezone)).date()
    return Listing(competition.slug, season, home, away, day, kickoff)


def _first_fault(error: ValidationError) -> str:
    fault = error.errors(include_url=False, include_context=False, include_input=False)[0]
    return f"{'.'.join(map(str, fault['loc'])) or 'top level'}: {fault['msg']}"
