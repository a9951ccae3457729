"""What a table's rows and columns hold, judged by their values where the headers are not enough."""

import re

from footy.errors import InputError
from footy.sources.files.cells.dates import read_date, split_time
from footy.sources.files.headers import price_header, role_of
from footy.sources.files.scores.called_off import says_abandoned
from footy.sources.files.scores.notes import qualifies_a_score
from footy.sources.files.scores.statuses import status_named
from footy.sources.files.table import UNDECIDED, Row, Table
from footy.sources.vocabulary import is_placeholder
from footy.teams import without_flag_code

_VERSUS = re.compile(r" (?:vs?\.?|[-–—]) ", re.IGNORECASE)
_SCORE_BETWEEN = re.compile(r"(.+?) (\d\d? ?[-–:] ?\d\d?) (.+)")
_SCORE = re.compile(r"\d\d? ?[-–:] ?\d( .*)?")
_SCORE_OR_VERSUS = re.compile(r"\d\d?\s*[-–:]\s*\d.*|vs?\.?", re.IGNORECASE)
# Words that do not start with a score.
_WORDS = re.compile(r"(?![\W\d]*\d\s*[-–—−:x]\s*\d|ft\W*\d).*[^\W\d_]{2}.*", re.IGNORECASE)
_COUNT = re.compile(r"\d\d?(\.0)?")
_SMALL_NUMBER = re.compile(r"[+−-]?\d{1,3}([.,/]\d+)?")
_NUMBER_OR_PRICE = re.compile(r"[\d.,/+−-]+|ev(en)?s?", re.IGNORECASE)
_FIGURE = re.compile(r"[+−-]?\d\S*")
_NOT_THE_RESULT = re.compile(
    r"\b(ht|id|no|wk)\b|half|agg|leg|predict|tip|number|matchday|week|#", re.IGNORECASE
)
_SIDES = ("home", "away")
_TALLIES = ("goals", "extra_time", "penalties")
_READ_FROM_ONE_COLUMN = (*_SIDES, "date", "time", "competition", "season", "group", "bookmaker", "taken_at")


def check_roles(table: Table) -> None:
    """Takes a role from a column whose values do not fit it, and chooses among columns that share one."""
    roles = table.roles
    for role in roles.keys() & {*_SIDES, "pairing"}:  # Home may also head prices or goals
        table.keep(
            role, (c for c in roles[role] if _is_named(table, c) or not _holds(table, c, _NUMBER_OR_PRICE))
        )
    for column in table.unassigned():
        neighbours = set(map(role_of, table.labels[max(column - 1, 0) : column + 2]))
        if not table.headers[column] and {*_SIDES} <= neighbours and _holds(table, column, _SCORE_OR_VERSUS):
            roles.setdefault("score", []).append(column)
    for role, columns in roles.items():
        roles[role] = [column for column in columns if table.values(column)] or columns[:1]
    if "date" in roles:  # Day may hold weekdays
        roles["date"].sort(key=lambda column: "dat" not in table.labels[column].lower())
    for role in roles.keys() & set(_READ_FROM_ONE_COLUMN):
        del roles[role][1:]
    if {*_SIDES} <= roles.keys():
        roles.pop("pairing", None)
        return
    roles.pop("home", None)
    roles.pop("away", None)
    if "team" in roles and not any(" v" in row["pairing"] or " - " in row["pairing"] for row in table.rows):
        roles.pop("pairing", None)


def arrange_matches(table: Table) -> None:
    """Leaves a match on each row, with a column for each side's name, goals and xG."""
    _split_pairings(table)
    _date_by_headings(table)
    table.rows = _match_rows(table)
    _remove_flag_codes(table)
    _drop_words_for_scores(table)
    _pair_goal_columns(table)
    _pair_xg_columns(table)
    for column in table.unassigned():
        cells = () if _names_a_side(table, column) else set(table.values(column))
        if any(qualifies_a_score(cell) or says_abandoned(cell) for cell in cells):
            table.roles.setdefault("remark", []).append(column)


def unread_scores(table: Table, *, counts_too: bool) -> list[int]:
    """Unread columns that seem to hold scores or, with `counts_too`, any small figures."""
    pattern = re.compile(f"{_SCORE.pattern}|{_SMALL_NUMBER.pattern}") if counts_too else _SCORE
    return [
        column
        for column in table.unassigned()
        if _holds(table, column, pattern) and not _NOT_THE_RESULT.search(table.headers[column])
    ]


def _split_pairings(table: Table) -> None:
    """Gives "Celtic v Hearts" and "Celtic 2-1 Hearts" columns of their own for the sides and the score."""
    if "pairing" not in table.roles:
        return
    parts = [_sides_and_score(row["pairing"]) for row in table.rows]
    for index, role in enumerate(("home", "away", "score")):
        if role != "score" or any(part[index] for part in parts):
            table.add_column(role, table.header_of("pairing"), (part[index] for part in parts))


def _date_by_headings(table: Table) -> None:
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


def _match_rows(table: Table) -> list[Row]:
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


def _remove_flag_codes(table: Table) -> None:
    """Turns "Arsenal eng" and "it Inter" into plain names, if both sides' names mostly have such a code."""
    columns = table.roles["home"] + table.roles["away"]
    bare = [{name: without_flag_code(name) for name in set(table.values(column))} for column in columns]
    for names in bare:
        teams = [name for name in names if not is_placeholder(name) and name.upper() not in UNDECIDED]
        if 2 * sum(names[team] != team for team in teams) <= len(teams):
            return
    for row in table.rows:
        for column, names in zip(columns, bare, strict=True):
            row.cells[column] = names.get(row.cells[column], "")


def _drop_words_for_scores(table: Table) -> None:
    """Beside a real score, "home team win" under Result is a remark, and scorers' names are no goals."""
    roles = table.roles
    tallies = [role for what in _TALLIES for side in _SIDES if (role := f"{side}_{what}") in roles]
    claimed = [column for role in ("score", *tallies) for column in roles.get(role, ())]
    wordy = {column for column in claimed if _holds_words(table, column) and not _is_named(table, column)}
    if not any(
        table.values(c) for role in ("score", "home_goals") for c in roles.get(role, ()) if c not in wordy
    ):
        return
    table.keep("remark", [*roles.get("remark", ()), *(c for c in roles.get("score", ()) if c in wordy)])
    for role in ("score", *tallies):
        table.keep(role, (column for column in roles.get(role, ()) if column not in wordy))
    for role in tallies:  # a side that never scored has an empty column of scorers
        if role in roles and _partner(role) not in roles and not table.values(roles[role][0]):
            del roles[role]


def _pair_goal_columns(table: Table) -> None:
    """Finds the goals under headers that do not say whose they are."""
    roles = table.roles
    if "b_goals" in roles and "away_goals" in roles:  # beside Goals B, Goals A are not the away side's
        roles["home_goals"], roles["away_goals"] = roles["away_goals"], roles.pop("b_goals")
    if "away_goals" not in roles and (pair := _score_pair(table) or _bare_pair(table)):
        roles["home_goals"], roles["away_goals"] = pair[:1], pair[1:]
        table.keep("score", (column for column in roles.get("score", ()) if column not in pair))
    for role in [role for what in _TALLIES for side in _SIDES if (role := f"{side}_{what}") in roles]:
        side, first = role.partition("_")[0], table.values(roles[role][0])
        names = " and ".join(repr(table.headers[column]) for column in roles[role])
        if _partner(role) not in roles:
            raise InputError(
                f"Column {names} has no partner for the {_partner(side)} side. Name one with --column."
            )
        if any(table.values(column) != first for column in roles[role]):
            raise InputError(
                f"Columns {names} both look like the {side} side's score. Choose one with --column."
            )


def _score_pair(table: Table) -> list[int]:
    """Two columns of whole numbers under Score: written twice, merged over both, or as Score and Score.1."""
    scores = table.roles.get("score", [])
    merged = [column + 1 for column in scores if table.headers[column + 1 : column + 2] == [""]]
    candidates = scores + merged + table.roles.get("home_goals", [])
    counts = [column for column in candidates if _holds(table, column, _COUNT)]
    return _home_first(table, counts) if len(counts) == 2 and set(counts) & set(scores) else []


def _bare_pair(table: Table) -> list[int]:
    """Two columns of whole numbers under H and A, with no draw to make them prices."""
    bare = {
        header.side: column
        for column in table.unassigned()
        if (header := price_header(table.labels[column])) and header.is_bare and not header.says_odds
    }
    fits = set(bare) == {*_SIDES} and all(_holds(table, column, _COUNT) for column in bare.values())
    return [bare["home"], bare["away"]] if fits and "home_goals" not in table.roles else []


def _pair_xg_columns(table: Table) -> None:
    """FBref heads both sides' columns xG, and programs rename the second to xG.1 or xG2."""
    roles = table.roles
    unsided, sided = roles.pop("xg", []), roles.get("home_xg", []) + roles.get("away_xg", [])
    if unsided and len(unsided + sided) == 2:
        roles["home_xg"], roles["away_xg"] = ([column] for column in _home_first(table, unsided + sided))
    for role in [f"{side}_{what}" for what in ("xg", "shots", "shots_on_target") for side in _SIDES]:
        if _partner(role) not in roles:
            roles.pop(role, None)


def _home_first(table: Table, pair: list[int]) -> list[int]:
    """Two columns that stand in the same order as the sides' names."""
    return sorted(pair, reverse=table.roles["home"] > table.roles["away"])


def _partner(role: str) -> str:
    return role.replace("home", "away") if role.startswith("home") else role.replace("away", "home")


def _is_named(table: Table, column: int) -> bool:
    """Whether `--column` says what it holds."""
    return table.labels[column] != table.headers[column]


def _names_a_side(table: Table, column: int) -> bool:
    """Such a column's PEN is Peñarol, or a scorer's penalty."""
    return bool(re.search("home|away|team|code|scorer", table.headers[column], re.IGNORECASE))


def _holds_words(table: Table, column: int) -> bool:
    values = [value for value in set(table.values(column)) if not status_named(value)]
    return 2 * sum(bool(_WORDS.fullmatch(value[:200])) for value in values) > len(values)


def _holds(table: Table, column: int, pattern: re.Pattern[str]) -> bool:
    values = table.values(column)
    return 2 * sum(bool(pattern.fullmatch(value)) for value in values) > len(values)
