"""Which rows of a table are matches, and which of its looser columns hold scores."""

import re

from footy.errors import InputError
from footy.sources.files.dates import read_date, split_time
from footy.sources.files.headers import price_header
from footy.sources.files.table import Row, Table

_VERSUS = re.compile(r" (?:vs?\.?|[-–—]) ", re.IGNORECASE)
_SCORE_BETWEEN = re.compile(r"(.+?) (\d\d? ?[-–:] ?\d\d?) (.+)")
_SCORE = re.compile(r"\d\d? ?[-–:] ?\d( .*)?")
_COUNT = re.compile(r"\d\d?(\.0)?")
_HALF_TIME = re.compile(r"\bht\b|half|agg|leg|odds|predict|tip", re.IGNORECASE)
_SUMMARY = re.compile(
    r"(grand |sub)?(totals?|sum|average|mean|count)\b|(source|note)s?\b|[#*]", re.IGNORECASE
)


def split_pairings(table: Table) -> None:
    """Gives "Celtic v Hearts" and "Celtic 2-1 Hearts" columns of their own for the sides and the score."""
    if "pairing" not in table.roles:
        return
    parts = [_sides_and_score(row["pairing"]) for row in table.rows]
    header, width = table.header_of("pairing"), table.width
    for row, added in zip(table.rows, parts, strict=True):
        row.cells[width:width] = added
    table.headers += [header] * 3
    table.roles |= {"home": [width], "away": [width + 1]}
    if any(score for _, _, score in parts):
        table.roles.setdefault("score", []).append(width + 2)


def _sides_and_score(text: str) -> tuple[str, str, str]:
    if found := _SCORE_BETWEEN.fullmatch(text[:300]):
        return found[1], found[3], found[2]
    sides = _VERSUS.split(text)
    return (sides[0], sides[1], "") if len(sides) == 2 else (text, "", "")


def match_rows(table: Table) -> list[Row]:
    """The rows without headings, totals and notes. A row that may be a match is kept, to fail if it is faulty."""
    sound = {row.line for row in table.rows if _has_both_sides(row) and _has_figures(row)}
    teams = {row[side] for row in table.rows if row.line in sound for side in ("home", "away")}
    first, last = min(sound, default=0), max(sound, default=float("inf"))

    def is_match(row: Row) -> bool:
        if _SUMMARY.match(next(filter(None, row.cells), "")) and not (
            _has_both_sides(row) and _is_dated(row)
        ):
            return (
                row.line in sound and row["home"] in teams and not _SUMMARY.match(row["home"] + row["date"])
            )
        if _has_both_sides(row):
            return first <= row.line <= last or bool(teams & {row["home"], row["away"]})
        return bool(row["home"] or row["away"]) and _has_figures(row) or _lacks_only_teams(row)

    return [row for row in table.rows if is_match(row)]


def _has_both_sides(row: Row) -> bool:
    return bool(row["home"] and row["away"])


def _is_dated(row: Row) -> bool:
    return any(
        read_date(split_time(row[role])[0], month_first=way)
        for role in ("date", "time")
        for way in (False, True)
    )


def _has_figures(row: Row) -> bool:
    named = row.table.roles["home"] + row.table.roles["away"] + row.table.roles.get("pairing", [])
    cells = (cell for column, cell in enumerate(row.cells) if column not in named)
    return any(re.match(r"[+−-]?\d\S*( \w+ \d+)?$", cell) for cell in cells) or _is_dated(row)


def _lacks_only_teams(row: Row) -> bool:
    return _is_dated(row) and bool(row["score"] or row["home_goals"])


def assign_goal_columns(table: Table) -> None:
    """Two columns of whole numbers, both headed Score, or headed H and A with no draw, are the goals."""
    roles = table.roles
    counts = [column for column in roles.get("score", ()) if _holds(table, column, _COUNT)]
    bare = {
        header.side: column
        for column in table.unassigned()
        if (header := price_header(table.headers[column])) and not (header.firm or header.says_odds)
    }
    if "home_goals" not in roles and "away_goals" not in roles:
        if len(counts) == 2:
            del roles["score"]
            in_order = counts if roles["home"] < roles["away"] else counts[::-1]
            roles["home_goals"], roles["away_goals"] = in_order[:1], in_order[1:]
        elif set(bare) == {"home", "away"} and all(_holds(table, column, _COUNT) for column in bare.values()):
            roles["home_goals"], roles["away_goals"] = [bare["home"]], [bare["away"]]
    for what in ("goals", "extra_time", "penalties"):
        _check_pair(table, what)


def _check_pair(table: Table, what: str) -> None:
    for side, other in (("home", "away"), ("away", "home")):
        columns = table.roles.get(f"{side}_{what}", [])
        names = " and ".join(repr(table.headers[column]) for column in columns)
        if columns and f"{other}_{what}" not in table.roles:
            raise InputError(
                f"Column {names} has no partner. Add one headed '{other} {what}'.".replace("_t", " t")
            )
        if any(table.values(column) != table.values(columns[0]) for column in columns):
            raise InputError(f"Columns {names} both look like the {side} side's score. Rename one.")


def unread_figures(table: Table) -> list[str]:
    """Headers of the columns that look like scores or prices, but that nothing reads."""
    figure = re.compile(rf"{_SCORE.pattern}|[+−-]?\d{{1,3}}([.,/]\d+)?")
    return [
        table.headers[column]
        for column in table.unassigned()
        if _holds(table, column, figure) and not _HALF_TIME.search(table.headers[column])
    ]


def _holds(table: Table, column: int, pattern: re.Pattern[str]) -> bool:
    values = table.values(column)
    return 2 * sum(bool(pattern.fullmatch(value)) for value in values) > len(values)
