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
_SMALL_NUMBER = re.compile(r"[+−-]?\d{1,3}([.,/]\d+)?")
_NOT_THE_RESULT = re.compile(
    r"\b(ht|id|no|wk)\b|half|agg|leg|predict|tip|number|matchday|week|#", re.IGNORECASE
)
_FIGURE = re.compile(r"[+−-]?\d\S*")


def split_pairings(table: Table) -> None:
    """Gives "Celtic v Hearts" and "Celtic 2-1 Hearts" columns of their own for the sides and the score."""
    if "pairing" not in table.roles:
        return
    parts = [_sides_and_score(row["pairing"]) for row in table.rows]
    for index, role in enumerate(("home", "away", "score")):
        if role != "score" or any(part[index] for part in parts):
            table.add_column(role, table.header_of("pairing"), (part[index] for part in parts))


def date_by_headings(table: Table) -> None:
    """Without a date column, a day on a line of its own dates the matches below it."""
    if "date" in table.roles:
        return
    days, day = [], ""
    for row in table.rows:
        first, *others = filter(None, row.cells)
        is_heading = set(others) <= {first} and read_date(first)
        day = first if is_heading else day
        days.append("" if is_heading else day)
    if day:
        table.add_column("date", "Date", days)


def _sides_and_score(text: str) -> tuple[str, str, str]:
    if found := _SCORE_BETWEEN.fullmatch(text[:300]):
        return found[1], found[3], found[2]
    sides = _VERSUS.split(text)
    return (sides[0], sides[1], "") if len(sides) == 2 else (text, "", "")


def match_rows(table: Table) -> list[Row]:
    """The rows without headings and notes. A row that may be a match is kept, to fail if it is faulty."""
    plain = [row for row in table.rows if row["home"] and row["away"] and _has_figures(row)]
    if not plain:
        return [row for row in table.rows if (row["home"] and row["away"]) or _is_half_a_match(row)]
    teams = {row[side] for row in plain for side in ("home", "away")}

    def is_match(row: Row) -> bool:
        if not (row["home"] and row["away"]):
            return _is_half_a_match(row)
        # A note with commas in it fills the same cells as a match does.
        is_among_matches = plain[0].line <= row.line <= plain[-1].line
        has_words_for_a_date = bool(row["date"]) and not row["date"][0].isdigit()
        return is_among_matches or not has_words_for_a_date or bool(teams & {row["home"], row["away"]})

    return [row for row in table.rows if is_match(row)]


def _is_half_a_match(row: Row) -> bool:
    if row["home"] or row["away"]:
        return _has_figures(row)
    return _is_dated(row) and bool(row["score"] or row["home_goals"])


def _is_dated(row: Row) -> bool:
    days = (split_time(row[role])[0] for role in ("date", "time"))
    return any(read_date(day) or read_date(day, month_first=True) for day in days if day)


def _has_figures(row: Row) -> bool:
    roles = row.table.roles
    names = roles["home"] + roles["away"] + roles.get("pairing", [])
    others = (cell for column, cell in enumerate(row.cells) if column not in names)
    return any(map(_FIGURE.fullmatch, others)) or bool(_SCORE.match(row["score"])) or _is_dated(row)


def assign_goal_columns(table: Table) -> None:
    """Finds the goals under headers that do not say whose they are."""
    roles = table.roles
    if "b_goals" in roles and "away_goals" in roles:  # beside Goals B, Goals A are not the away side's
        roles["home_goals"], roles["away_goals"] = roles["away_goals"], roles.pop("b_goals")
    if not roles.keys() & {"home_goals", "away_goals"} and (pair := _score_pair(table) or _bare_pair(table)):
        roles["home_goals"], roles["away_goals"] = pair[:1], pair[1:]
        roles["score"] = [column for column in roles.get("score", ()) if column not in pair]
    for what in ("goals", "extra_time", "penalties"):
        _check_pair(table, what)


def _score_pair(table: Table) -> list[int]:
    """Two columns of whole numbers under Score, written twice or merged over both."""
    scores = table.roles.get("score", [])
    merged = [column + 1 for column in scores if table.headers[column + 1 : column + 2] == [""]]
    counts = [column for column in scores + merged if _holds(table, column, _COUNT)]
    return sorted(counts, reverse=table.roles["home"] > table.roles["away"]) if len(counts) == 2 else []


def _bare_pair(table: Table) -> list[int]:
    """Two columns of whole numbers under H and A, with no draw to make them prices."""
    bare = {
        header.side: column
        for column in table.unassigned()
        if (header := price_header(table.headers[column])) and not (header.firm or header.says_odds)
    }
    fits = set(bare) == {"home", "away"} and all(_holds(table, column, _COUNT) for column in bare.values())
    return [bare["home"], bare["away"]] if fits else []


def _check_pair(table: Table, what: str) -> None:
    for side, other in (("home", "away"), ("away", "home")):
        columns = table.roles.get(f"{side}_{what}", [])
        names = " and ".join(repr(table.headers[column]) for column in columns)
        if columns and f"{other}_{what}" not in table.roles:
            raise InputError(f"Column {names} has no partner for the {other} side. Add one, named alike.")
        if any(table.values(column) != table.values(columns[0]) for column in columns):
            raise InputError(f"Columns {names} both look like the {side} side's score. Rename one.")


def unread_scores(table: Table, *, counts_too: bool) -> list[int]:
    """Unread columns that seem to hold scores or, with `counts_too`, any small figures."""
    pattern = re.compile(f"{_SCORE.pattern}|{_SMALL_NUMBER.pattern}") if counts_too else _SCORE
    return [
        column
        for column in table.unassigned()
        if _holds(table, column, pattern) and not _NOT_THE_RESULT.search(table.headers[column])
    ]


def _holds(table: Table, column: int, pattern: re.Pattern[str]) -> bool:
    values = table.values(column)
    return 2 * sum(bool(pattern.fullmatch(value)) for value in values) > len(values)
