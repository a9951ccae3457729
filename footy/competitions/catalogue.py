"""The built-in competitions, and those in the home folder."""

import difflib
import hashlib
import json
import re
import tomllib
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from footy.competitions.competition import Competition
from footy.competitions.faults import describe
from footy.competitions.formats import without_rivals
from footy.core.limits import MOST_COMPETITION_FILE_BYTES
from footy.errors import InputError

_BUILT_IN = Path(__file__).parent / "builtin"
_RULINGS = ("deductions", "awards", "winners")
# Users' files give `teams` both to amend these formats and to replace others, and must mean what they did.
_SIZE_MAY_BE_REPEATED = (
    *("bundesliga", "english-championship", "la-liga", "ligue-1", "premier-league", "serie-a"),
    *("scottish-championship", "scottish-premiership", "asian-cup", "champions-league", "euro", "world-cup"),
)

Document = dict[str, Any]


class Catalogue:
    """Reads a file when it is first needed. A home file with a built-in's name extends the built-in."""

    def __init__(self, home: Path | None = None) -> None:
        self._home = home
        self._loaded: dict[str, Competition] = {}

    def get(self, name: str) -> Competition:
        """By slug, or by a source's code such as E0, in any case. A bare number could be any site's."""
        slug = name.strip().lower()
        if slug in self._slugs:
            return self._load(slug)
        coded = (competition for (_, code), competition in self._by_code.items() if code == slug)
        if not slug.isdecimal() and (found := next(coded, None)):
            return found
        self._raise_fault_behind(slug)
        close = difflib.get_close_matches(slug, self._slugs) or [s for s in self._slugs if slug and slug in s]
        hint = f"Did you mean {' or '.join(close[:3])}?" if close else "`footy competitions` lists them."
        raise InputError(f"There is no competition called {name!r}. {hint}")

    def all(self) -> list[Competition]:
        """Every competition but those whose file is faulty, so that one bad file stops no other."""
        return [found for found in map(self._try, self._slugs) if isinstance(found, Competition)]

    def faults(self) -> list[str]:
        """What is wrong with each faulty file of the home folder."""
        return [
            str(found) for found in map(self._try, sorted(self._own_files)) if isinstance(found, InputError)
        ]

    def by_code(self, source: str, code: str) -> Competition | None:
        """The competition that `source`, a key of `Sources`, calls `code` in any of its seasons."""
        return self._by_code.get((source, code.lower()))

    @cached_property
    def _by_code(self) -> dict[tuple[str, str], Competition]:
        return {
            (source, code.lower()): competition
            for competition in self.all()
            for sources in (competition.sources, *(facts.sources for facts in competition.seasons.values()))
            for source, code in sources
            if isinstance(code, str)
        }

    @cached_property
    def _own_files(self) -> dict[str, Path]:
        paths = (self._home / "competitions").glob("[!.]*.toml") if self._home else ()
        return {path.stem.lower(): path for path in paths}

    @cached_property
    def _slugs(self) -> list[str]:
        return sorted({*(path.stem for path in _BUILT_IN.glob("*.toml")), *self._own_files})

    def _raise_fault_behind(self, code: str) -> None:
        """A built-in's code is not found while the home file that extends it is faulty."""
        for slug in self._own_files:
            if code in (str(own).lower() for own in _built_in(slug).get("sources", {}).values()):
                self._load(slug)

    def _try(self, slug: str) -> Competition | InputError:
        try:
            return self._load(slug)
        except InputError as fault:
            return fault

    def _load(self, slug: str) -> Competition:
        if slug not in self._loaded:
            own = self._own_files.get(slug)
            self._loaded[slug] = _load_own(slug, own) if own else _validate(slug, _built_in(slug))
        return self._loaded[slug]


def _built_in(slug: str) -> Document:
    path = _BUILT_IN / f"{slug}.toml"
    return _read_built_in(path) if path.exists() else {}


@cache
def _read_built_in(path: Path) -> Document:
    return tomllib.loads(path.read_text("utf-8"))


def _load_own(slug: str, path: Path) -> Competition:
    try:
        if not re.fullmatch(r"[a-z0-9]+([-_][a-z0-9]+)*", slug):
            raise ValueError("name the file with letters, digits and hyphens only, as in county-cup.toml")
        if path.stat().st_size > MOST_COMPETITION_FILE_BYTES:
            raise ValueError(f"it is larger than {MOST_COMPETITION_FILE_BYTES:,} bytes")
        own = _read_own(path)
        competition = _validate(slug, _with_built_in(slug, own))
        competition.check()
    except ValidationError as error:
        raise InputError(f"{path}: {describe(error)}") from None
    except (tomllib.TOMLDecodeError, UnicodeDecodeError, RecursionError) as error:
        raise InputError(f"{path} is not valid TOML in UTF-8: {error}") from None
    except (OSError, ValueError) as error:
        raise InputError(f"{path}: {error}") from None
    return competition


def _read_own(path: Path) -> Document:
    document = tomllib.loads(path.read_text("utf-8-sig"))
    for key in _RULINGS:
        if isinstance(document.get(key), list):
            document[key] = [r | {"file": str(path)} if isinstance(r, dict) else r for r in document[key]]
    return document


def _validate(slug: str, document: Document) -> Competition:
    digest = hashlib.sha256(json.dumps(document, default=str).encode()).hexdigest()[:16]
    return Competition.model_validate({**document, "slug": slug, "digest": digest})


def _with_built_in(slug: str, own: Document) -> Document:
    """A [format] that gives the number of teams is whole, and stands alone. Any other amends."""
    base, written = _built_in(slug), own.get("format")
    if "format" not in base or not isinstance(written, dict):
        return _extended(base, own)
    sizes = [rules["teams"] for rules in (base["format"], *base.get("changes", ())) if "teams" in rules]
    if slug in _SIZE_MAY_BE_REPEATED and written.get("teams") in sizes:
        written = {key: value for key, value in written.items() if key != "teams"}
    if "teams" in written:
        return _extended({key: value for key, value in base.items() if key not in ("format", "changes")}, own)
    return _extended(base | {"format": without_rivals(base["format"], written)}, own | {"format": written})


def _extended(base: Document, own: Document) -> Document:
    merged = base | own
    for key in base.keys() & own.keys():
        if isinstance(base[key], dict) and isinstance(own[key], dict):
            merged[key] = _extended(base[key], own[key])
        elif key == "changes" and isinstance(own[key], list):
            merged[key] = base[key] + own[key]
        elif key in _RULINGS and isinstance(own[key], list):
            # The user's entries go first, so that a message numbers them as their file does.
            merged[key] = own[key] + base[key]
    return merged
