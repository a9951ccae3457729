"""Tie-breaks as the regulations word them, slowly and with nothing shared with footy's own routine."""

from itertools import groupby, takewhile


def order(teams, results, rules):
    """Lists of level teams, best first. A result is (home, away, home goals, away goals)."""

    reapply = rules["reapply_head_to_head"]

    def split(level, key):
        return [list(part) for _, part in groupby(sorted(level, key=key, reverse=True), key)]

    def resolve(level, steps):
        if len(level) == 1 or not steps:
            return [level]
        block = list(takewhile(lambda name: name.startswith("head-to-head-"), steps))
        if not block:
            parts = split(level, lambda team: figure(team, steps[0], results))
            return [done for part in parts for done in resolve(part, steps[1:])]
        among = [result for result in results if {*result[:2]} <= {*level}]
        names = [name.removeprefix("head-to-head-") for name in block]
        for used in range(1, len(names) + 1) if reapply == "after-each" else [len(names)]:
            parts = split(level, lambda team, used=used: [figure(team, name, among) for name in names[:used]])
            if len(parts) > 1:
                break
        rest = steps if len(parts) > 1 and reapply != "never" else steps[len(block) :]
        return [done for part in parts for done in resolve(part, rest)]

    return resolve(list(teams), ["points", *rules["tiebreaks"]])


def figure(team, name, results):
    away = [(theirs, own, host) for host, guest, own, theirs in results if guest == team]
    games = away + [(own, theirs, guest) for host, guest, own, theirs in results if host == team]
    if name.startswith("opponents-"):
        return sum(figure(rival, name.removeprefix("opponents-"), results) for *_, rival in games)
    gain = {
        "points": lambda own, theirs: 3 * (own > theirs) + (own == theirs),
        "goal-difference": lambda own, theirs: own - theirs,
        "goals": lambda own, theirs: own,
        "wins": lambda own, theirs: own > theirs,
    }[name.removeprefix("away-")]
    return sum(gain(own, theirs) for own, theirs, _ in (away if name.startswith("away-") else games))


def place_chances(teams, levels):
    """[team][place], with lots among level teams."""
    chances, top = {}, 0
    for level in levels:
        for team in level:
            chances[team] = [(top <= place < top + len(level)) / len(level) for place in range(len(teams))]
        top += len(level)
    return [chances[team] for team in teams]
