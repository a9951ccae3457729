"""Several sources' saved replies make one set of matches, in any order."""

from itertools import permutations

from footy.store.ingest.merge import merge
from tests.support.sources.replies import utc

NOW = utc("2026-08-01T12:00")
FACTS = "SELECT date, kickoff, stage, home, away, status, home_goals, away_goals, home_penalties FROM matches"


def in_every_order(workspace, batches, query):
    answers = []
    with workspace.store.inspecting() as connection:
        for order in permutations(batches):
            connection.begin()
            for batch in order:
                merge(connection, [batch], workspace.catalogue, NOW)
            answers.append(connection.execute(f"{query} ORDER BY ALL").fetchall())
            connection.rollback()
    assert answers == answers[:1] * len(answers)
    return answers[0]


def test_the_premier_league_has_380_matches(workspace, read_saved):
    files = [
        "football-data/snapshots/2026-02-13/mmz4281/2526/E0.csv",
        "sources/openfootball/2025-26_en.1.json",
        "sources/espn/all-leagues_day_2026-03-21.json",
    ]
    matches = in_every_order(workspace, [read_saved(file, "premier-league") for file in files], FACTS)
    assert len(matches) == len({match[3:5] for match in matches}) == 380


def test_the_2026_world_cup_has_104_with_prices_attached(workspace, read_saved):
    files = [
        "sources/espn/fifa.world_all_2026-07-18.json",
        "sources/wikipedia/2026_world_cup_knockout_stage.html",
        "sources/openfootball/worldcup_2026.json",
    ]
    with workspace.store.writing() as connection:
        prices = read_saved("sources/the-odds-api/odds_world_cup_h2h_2026-05-28.json")
        merge(connection, [prices], workspace.catalogue, NOW)
    priced = "match_id IN (SELECT match_id FROM odds WHERE source = 'the-odds-api')"
    query = FACTS.replace(" FROM", f", {priced} FROM")
    matches = in_every_order(workspace, [read_saved(file) for file in files], query)
    assert [match[5] for match in matches] == ["finished"] * 104
    assert [match[2] for match in matches if match[-1]] == ["group"] * 72
