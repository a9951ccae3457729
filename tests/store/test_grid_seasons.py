"""Whole real seasons, as grids and as football-data's files."""

import datetime as dt

import pytest

from tests.support.homes import write_competition
from tests.support.sources import wikipedia
from tests.support.sources.weekend import article, played

MATCHES = "SELECT home, away, home_goals, away_goals, stage, status FROM matches ORDER BY ALL"
TABLE = "FROM standings ORDER BY ALL"
LEAGUES = {
    "SC0": ("Scottish Premiership", "scotland", 3),
    "SC1": ("Scottish Championship", "scotland", None),
    "E0": ("Premier League", "england", None),
}


def read_until_final(owner, page, moment):
    for minutes in (0, 120, 125):
        owner.at(moment + dt.timedelta(minutes=minutes))
        owner.receives(page.decode())


def replay(owner, shared, code, first, steps):
    """Each step brings more of the season from one source, and the rest of the step before from the other."""
    path = shared / f"football-data/mmz4281/2526/{code}.csv"
    season, lines, (name, pool, split) = played(path), path.read_text("utf-8-sig").splitlines(), LEAGUES[code]
    teams, ends = (
        sorted({match.home for match in season}),
        [len(season) * n // steps for n in range(steps + 1)],
    )
    for behind, ahead in zip(ends, [*ends[1:], len(season)], strict=True):
        moment = season[ahead - 1].kickoff + dt.timedelta(hours=3, days=behind == ahead)
        in_file, in_grids = (ahead, behind) if first == "file" else (behind, ahead)
        owner.at(moment)
        if in_file:
            owner.receives("\n".join([*lines[: in_file + 1], ""]))
        results = [match[1:4] for match in season[:in_grids]]
        read_until_final(owner, article(f"2025–26 {name}", pool, teams, results, split_after=split), moment)
        assert owner.asks(MATCHES) == sorted(
            (*m[1:3], *m.goals, "league", "finished") for m in season[:ahead]
        )
        assert not owner.asks("FROM audit WHERE is_fault") and not owner.asks("FROM disagreements")
        if ahead == len(season):
            yield owner.asks(TABLE)


@pytest.mark.parametrize(
    ("code", "first", "steps"),
    [("SC0", "grids", 1), ("SC0", "grids", 7), ("SC0", "file", 2), ("SC1", "grids", 3), ("E0", "grids", 1)],
)
def test_grids_give_the_files_matches_and_table_in_either_order(owner, shared, code, first, steps):
    from_one, from_both = replay(owner, shared, code, first, steps)
    assert from_one == from_both
    assert not owner.asks("FROM matches WHERE provisional OR date_estimated")


@pytest.mark.parametrize("slug", ["english-championship", "no-rulings"])
def test_the_championships_deductions_come_from_its_table_and_count_once(owner, shared, slug):
    rules = 'name = "EFL Championship"\nkind = "league"\npool = "england"\nformat.teams = 24\n'
    write_competition(owner.workspace.home, "no-rulings", rules + 'sources.wikipedia = ["{season}_Plain"]')
    text = wikipedia.wikitext_of(shared / "season-2026-27/wikipedia/2025-26_efl_championship.json")
    title = "2025–26 Plain" if slug == "no-rulings" else "2025–26 EFL Championship"
    page = wikipedia.page(title, wikipedia.table_from(text), wikipedia.grid_from(text))
    read_until_final(owner, page, dt.datetime(2026, 5, 3, tzinfo=dt.UTC))
    query = "SELECT competition, team, 3 * won + drawn - points AS taken FROM standings WHERE taken <> 0"
    assert sorted(owner.asks(query)) == [
        (slug, "Leicester", 6),
        (slug, "Sheffield Weds", 18),
        (slug, "West Brom", 2),
    ]
    season = played(shared / "football-data/mmz4281/2526/E1.csv")
    assert owner.asks(MATCHES) == sorted((*m[1:3], *m.goals, "league", "finished") for m in season)
