"""Who won a shoot-out, and by what, from a note such as "AET, Hearts beat Celtic 5-4 on pens".

Each clause of the note becomes a string of letters, one for each word that matters, and a few shapes of that
string name a winner. Any other shape is reported, never guessed.
"""

import re
from collections.abc import Callable, Iterator
from typing import Literal, NamedTuple

from footy.core.records import Score
from footy.sources.files.scores.notation import AET, PAIR, PENS, SHOOT_OUT, pair, plain
from footy.sources.files.scores.notes import notes_in
from footy.sources.files.table import Row
from footy.teams import name_key

Side = Literal["home", "away"]

# Besides these, H and A are the sides, K is the kicks, S is any other uneven score and ? any other word.
_LETTERS = {
    "P": rf"{PENS}|spot|kicks",
    "W": r"w[io]ns?|winners?|winning|through|thru"
    r"|(?:progress|advanc|qualif|prevail|triumph|victor|promot)\w*",
    "L": r"los[te]s?|losers?|losing|beaten|out|exit(?:ed|s)?",
    "B": r"beats?|defeat(?:ed|s)?|eliminate[ds]?|knock(?:ed|s)?|edge[ds]?|overc[ao]me",  # active or passive
    "t": r"to|for|favou?r",
    "b": r"by",
    "": r"on|in|of|the|a|an|at|via|with|was|were|is|are|has|have|had|go|goes|went|got|then|eventually|finally"
    r"|decided|settled|finished|ended|drawn?|level|match|game|tie|side|team|score|result|status|ft|final"
    r"|replay|agg|aggregate|sudden|death|straight|no|yes|true|false|fc|afc",
}
_WORD = re.compile("|".join(f"(?P<{letter or 'filler'}>{words})" for letter, words in _LETTERS.items()))
# With 1 for the side that is named first, 2 for the other, and no P or K.
_FIRST_WON = re.compile(r"\?*1B?W[W?tb]*(?:2\?*)?|\?*1BL?\?*2[L?t]*|(?:W[tb]?|L?t)1\?*")
_FIRST_LOST = re.compile(r"\?*1L[L?tb]*(?:2\?*)?|\?*1BL?(?:b\?*2?)?")
_CLAUSE_END = re.compile(
    r"[;,.!|]| [-–—] |\b(?:after|following|and|but|as|to (?=reach|set|lift|face|meet))\b"
)
_ROLE_WORDS = {
    "H": re.compile(r"\b(?:(?<!at )home|hosts?)\b"),
    "A": re.compile(r"\b(?:(?<!won )(?<!lost )away(?! goal)|visitors)\b"),
}
_KICKS_AFTER_NAMES = re.compile(r"\b([HA]) +(\d\d?)[ ,-]+([HA]) +(\d\d?)\b")  # Celtic 2, Hearts 4
_MOST_WORDS_IN_A_NAME = 6
_NO_KICKS = (
    "it says that {0} won on penalties, but not by what score: write '{0} won 4-2 on penalties' with "
    "the real figures, or import the next round"
)
_NO_WINNER = "it does not say plainly which side won on penalties: write it as '{} won 4-2 on penalties'"


class ShootOut(NamedTuple):
    winner: Side | None = None  # where a note names one
    penalties: Score | None = None  # the home side's first
    unread: str | None = None  # why there are no penalties, though a note tells of them


def read_shoot_out(row: Row, score: Score | None, team_key: Callable[[str], str]) -> ShootOut:
    """For a row that had one. With no word on the winner, the home side's kicks come first."""
    in_words = [
        f"pens {plain(text)}" for text in row.each("penalties") if not re.search(r"\d", text) and text
    ]
    text = _mark_sides("; ".join(notes_in(row) + in_words), row, team_key)
    text = _KICKS_AFTER_NAMES.sub(r"\1 \2-\4 \3", text)
    kicks, text = _mark_scores(text, score)
    clauses = [_letters(clause) for clause in _CLAUSE_END.split(text)]
    own = [clause for clause in clauses if re.search("[PK]", clause)]
    claims = [clause for clause in own if re.search("[HAWLB]", clause) or ("K" in clause and "?" in clause)]
    if not claims:  # as in "4-2 on pens; Hearts through", where only the plainest words will do
        others = [clause for clause in clauses if re.search("[HAWLB]", clause)]
        if not others:
            return ShootOut(penalties=kicks)
        claims = [clause for clause in others if not re.search("[?S]", clause)]
    winners = {_winner(clause, kicks) for clause in claims} - {None}
    if len(winners) != 1 or not (winner := winners.pop()):
        return ShootOut(unread=_NO_WINNER.format(row["home"]))
    if not kicks:
        return ShootOut(winner, unread=_NO_KICKS.format(row[winner]))
    most, fewest = max(kicks), min(kicks)
    return ShootOut(winner, (most, fewest) if winner == "home" else (fewest, most))


def _mark_sides(text: str, row: Row, team_key: Callable[[str], str]) -> str:
    """With H and A for the sides: by any known spelling, or by words that only one's name has."""
    home, away = _name_words(row["home"]), _name_words(row["away"])
    parts = dict.fromkeys(home - away, "H") | dict.fromkeys(away - home, "A")
    whole = {team_key(row["home"]): "H", team_key(row["away"]): "A"}
    words = list(re.finditer(r"[^\W_]+(?:['’][^\W_]+)?", text))
    pieces, done = [], 0
    for index, first in enumerate(words):
        if first.start() < done or first[0] == "and":
            continue
        ends = [word.end() for word in words[index : index + _MOST_WORDS_IN_A_NAME] if word[0] != "and"]
        names = ((whole.get(team_key(text[first.start() : end])), end) for end in reversed(ends))
        side, end = next((name for name in names if name[0]), (parts.get(name_key(first[0])), first.end()))
        if side:
            pieces += [text[done : first.start()], side]
            done = end
    text = "".join([*pieces, text[done:]])
    for side, role_words in _ROLE_WORDS.items():
        text = role_words.sub(side, text)
    return text


def _name_words(name: str) -> set[str]:
    words = re.findall(r"[^\W\d_]{3,}", name.lower())
    return {name_key(word) for word in words if not _WORD.fullmatch(word)}


def _mark_scores(text: str, score: Score | None) -> tuple[Score | None, str]:
    """The kicks as written, and the text with K for them, S for other uneven scores, and no level ones."""
    beside_the_word = [pair(found) for found in SHOOT_OUT.finditer(text)]
    candidates = {one for one in beside_the_word if one[0] != one[1] or one != score}
    candidates = candidates or {one for one in _bare_scores(text) if sorted(one) != sorted(score or ())}
    kicks = candidates.pop() if len(candidates) == 1 else None

    def mark(found: re.Match[str]) -> str:
        return " K " if pair(found) == kicks else " " if found[1] == found[2] else " S "

    return kicks, re.sub(PAIR, mark, text)


def _bare_scores(text: str) -> Iterator[Score]:
    """The uneven scores that no other word claims, as "HT" and "led" do."""
    for clause in _CLAUSE_END.split(text):
        for found in re.finditer(PAIR, clause):
            before, after = _letters(clause[: found.start()]), _letters(clause[found.end() :])
            is_free = not before.endswith("?") and ("P" in after or not after.startswith("?"))
            if is_free and found[1] != found[2]:
                yield pair(found)


def _letters(clause: str) -> str:
    clause = re.sub(rf"{AET}|normal time|\d+ min\w*", " ", re.sub(r"shoot[ -]?out", "pens", clause))
    letters = []
    for word in re.findall(r"\w+", clause):
        known = _WORD.fullmatch(word)
        letters.append(word if word.isupper() else "?" if not known else known.lastgroup or "")
    return re.sub(r"([HA])\1+", r"\1", "".join(letters).replace("filler", "")).strip("S")


def _winner(clause: str, kicks: Score | None) -> Side | None:
    if not (first := re.search("[HA]", clause)):
        return None
    sides: tuple[Side, Side] = ("home", "away") if first[0] == "H" else ("away", "home")
    shape = clause.translate(str.maketrans("HA", "12" if first[0] == "H" else "21", "PK"))
    if _FIRST_WON.fullmatch(shape):
        return sides[0]
    if _FIRST_LOST.fullmatch(shape):
        return sides[1]
    # "Hearts 2-4 pens" may be a defeat, or a win with the home side's kicks first.
    if shape == "1" and not (kicks and kicks[0] < kicks[1]):
        return sides[0]
    return sides[kicks[0] < kicks[1]] if kicks and shape == "12" else None
