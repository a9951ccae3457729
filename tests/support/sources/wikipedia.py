"""Articles in the markup that Wikipedia served in September 2026, from results or from saved wikitext."""

import datetime as dt
import json
import re
from collections import Counter, defaultdict
from html import escape

_HEADS = ("Pld", "W", "D", "L", "GF", "GA", "GD", "Pts")
_FOOTNOTE = '<sup class="mw-ref reference"><a href="#cite_note-1"><span>[</span>a<span>]</span></a></sup>'
_FLAG = '<span class="flagicon"><a href="/wiki/England" title="England"><img alt="England"/></a></span>'


def link(name, shown=None):
    """`name` may be "Article|Shown", as in wikitext."""
    target, _, text = name.partition("|")
    href = f"https://en.wikipedia.org/wiki/{escape(target.replace(' ', '_'))}"
    return (
        f'<a rel="mw:WikiLink" href="{href}" title="{escape(target)}">{escape(shown or text or target)}</a>'
    )


def page(title, *parts, edited=None):
    stamp = f'"cachereport":{{"origin":"mw-web","timestamp":"{edited:%Y%m%d%H%M%S}"}}' if edited else ""
    return (
        f'<!DOCTYPE html>\n<html><head><title>{title} - Wikipedia</title></head><body><h1 id="firstHeading">'
        f'{title}</h1><div class="mw-parser-output">{"".join(parts)}</div>'
        f"<script>{stamp}</script></body></html>"
    ).encode()


def heading(text, level=2):
    edit = '<span class="mw-editsection">[edit]</span>'
    return f'<div class="mw-heading mw-heading{level}"><h{level}>{text}</h{level}>{edit}</div>'


def records(teams, results):
    """Won, drawn, lost, goals for and against, from (home, away, goals)."""
    found = {team: [0] * 5 for team in teams}
    for home, away, goals in results:
        for team, (own, other) in ((home, goals), (away, goals[::-1])):
            more = own > other, own == other, own < other, own, other
            found[team] = [a + b for a, b in zip(found[team], more, strict=True)]
    return found


def table(figures, deductions=None, cells=None):
    """With `cells`, the grid stands at its right, as after a split."""
    heads = "".join(f'<th scope="col"><abbr>{head}</abbr></th>' for head in _HEADS)
    navbar = '<div class="navbar"><ul><li>v</li><li>t</li><li>e</li></ul></div>'
    rows = [f'<th>Pos</th><th scope="col">Team{navbar}</th>{heads}<th>Qualification or relegation</th>']
    if cells is not None:
        rows[0] += f'<th rowspan="{len(figures) + 1}"></th>' + _codes(figures)
    for place, (team, (won, drawn, lost, scored, conceded)) in enumerate(figures.items(), 1):
        taken = (deductions or {}).get(team, 0)
        points = f"{3 * won + drawn - taken}{_FOOTNOTE if taken else ''}".replace(
            "-", "−", taken > 3 * won + drawn
        )
        numbers = won + drawn + lost, won, drawn, lost, scored, conceded, f"{scored - conceded:+}", points
        zone = f'<td rowspan="{min(2, len(figures) - place + 1)}">Promotion</td>' if place % 2 else ""
        row = f'<td>{place}</td><th scope="row">{link(team)}{" <b>(C)</b>" * (place == 1)}</th>'
        row += "".join(f"<td>{number}</td>" for number in numbers) + zone
        rows.append(row + (_cells(team, figures, cells) if cells is not None else ""))
    return f'<table class="wikitable"><tbody><tr>{"</tr><tr>".join(rows)}</tr></tbody></table>'


def _codes(teams):
    return "".join(f'<th scope="col">{link(team, team.split("|")[-1][:3].upper())}</th>' for team in teams)


def _cells(home, teams, cells):
    shown = ("—" if home == away else cells.get((home, away), "") for away in teams)
    return "".join(f"<td>{'{}–{}'.format(*c) if isinstance(c, tuple) else c}</td>" for c in shown)


def grid(teams, *legs, stacked=False):
    """Each leg has a score or a text by (home, away). Several stand side by side, or a row above a row."""
    rows = ['<th scope="col">Home \\ Away</th>' + _codes(teams) * (1 if stacked else len(legs))]
    for home in teams:
        cells = ("</tr><tr>" if stacked else "").join(_cells(home, teams, leg) for leg in legs)
        rows.append(f'<th scope="row" rowspan="{len(legs) if stacked else 1}">{link(home)}</th>{cells}')
    return (
        f'<table class="wikitable plainrowheaders"><tbody><tr>{"</tr><tr>".join(rows)}</tr></tbody></table>'
    )


def league(title, teams, results, *, cells=None, deductions=None, edited=None, split_after=None):
    """From (home, away, goals) in order of play. `cells` go into the first grid, and not into the table.

    Each two meetings of a pair have a grid, and so have the meetings after `split_after`.
    """
    grids, met = defaultdict(dict, {0: {}}), Counter()
    for home, away, goals in results:
        pair = frozenset((home, away))
        number = 9 if met[pair] == split_after else met[pair] // 2
        while (home, away) in grids[number]:
            number += 1
        grids[number][home, away] = goals
        met[pair] += 1
    grids[0] |= cells or {}
    parts = [heading("League table"), table(records(teams, results), deductions), heading("Results")]
    return page(title, *parts, *(grid(teams, grids[number]) for number in sorted(grids)), edited=edited)


def box(day, time, home, score, away):
    return (
        f'<div class="footballbox"><div class="fleft"><time><div class="fdate">'
        f'(<span class="bday">{day}</span>)</div><div class="ftime">{time}</div></time></div>'
        f'<table class="fevent"><tbody><tr>'
        f'<th class="fhome">{link(home)} {_FLAG}</th><th class="fscore">{score}</th>'
        f'<th class="faway">{_FLAG} {link(away)}</th></tr></tbody></table></div>'
    )


def wikitext_of(path):
    text = path.read_text("utf-8")
    if path.suffix != ".json":
        return text
    saved = json.loads(text)
    return next(iter(saved["pages"].values()))["wikitext"] if "pages" in saved else saved["wikitext"]


def _call(text, module):
    """The teams of a call of the module, by code, and a function that finds one of its parameters."""
    text = re.split(rf"(?i)#invoke:{module}", text)[1].split("#invoke:")[0]
    links = re.findall(r"name_(\w+) *=[^\[\n]*\[\[(.*?)\]\]", text)
    return dict(links), lambda name: next(
        iter(re.findall(rf"\| *{name} *= *(\[\[.*?\]\]|[^|\n<]*)", text)), ""
    )


def table_from(wikitext):
    teams, value = _call(wikitext, "sports table")
    figures = {
        team: [int(value(f"{name}_{code}")) for name in ("win", "draw", "loss", "gf", "ga")]
        for code, team in teams.items()
    }
    return table(figures, {team: -int(value(f"adjust_points_{code}") or 0) for code, team in teams.items()})


def grid_from(wikitext):
    teams, value = _call(wikitext, "sports results")
    cells = {(teams[a], teams[b]): value(f"match_{a}_{b}").strip() for a in teams for b in teams}
    return grid(teams.values(), {pair: link(c[2:-2]) if "[[" in c else c for pair, c in cells.items()})


def boxes_from(wikitext):
    parts = []
    for section, fields in re.findall(r"===(.*?)===|\{\{Football box\n(.*?)\n\}\}", wikitext, re.DOTALL):
        if section:
            parts.append(heading(section, 3))
            continue
        value = {name.strip(): text.strip() for name, text in re.findall(r"(?m)^\|(.*?)=(.*)$", fields)}
        day = dt.date(*map(int, re.findall(r"\d+", value["date"])))
        time = re.sub(r"\{\{small\||\}\}|\[\[[^|]*\||\]\]", "", value["time"])
        home, away = (
            re.sub(r"\{\{fbaicon.*?\}\}|\[\[|\]\]", "", value[side]).strip() for side in ("team1", "team2")
        )
        parts.append(box(day, time, home, value["score"] or "v", away))
    return "".join(parts)
