"""The demo's documents go through the real sources, store and models."""

import pytest

from footy.cycle.collect import due_sources
from footy.cycle.refresh import refresh
from footy.demo import home as demo
from footy.demo.calendar import stops
from footy.demo.cup import cup_matches
from footy.demo.documents import document
from footy.demo.league import league_matches
from footy.demo.matches import ranking
from footy.errors import InputError
from footy.store import Store
from footy.store.record.following import follow, followed
from footy.store.workspace import Workspace
from tests.support.service import rows
from tests.support.sources.server import FileServer


@pytest.fixture
def home(workspace, monkeypatch):
    home = demo.demo_home(workspace.home)
    home.mkdir(parents=True)

    def answer(request):
        text = document(request.seen.path.lstrip("/"), demo.now(home))
        request.reply(404 if text is None else 200, (text or "").encode())

    with FileServer(fallback=answer) as site:
        for name, value in demo.prepare(home, site.url).items():
            monkeypatch.setenv(name, value)
        yield home


def play(home, stop):
    demo.set_clock(home, stops()[stop])
    cycle = refresh(Workspace(home))
    assert [source.error for source in cycle.collected] == [None] * 3
    assert [work.problem for work in cycle.forecasts if work.problem] == []
    assert due_sources(Workspace(home)) == [], "the clock would wait for ever"


def champion(home, competition):
    query = f"""
        SELECT DISTINCT team FROM outcome_forecasts
        WHERE competition = '{competition}' AND outcome = 'champion' AND latest AND probability = 1
    """
    return [team for (team,) in rows(home, query)]


def test_a_season_is_played_out_and_the_next_begins(home):
    play(home, 0)
    forecast = rows(home, "SELECT DISTINCT competition, model FROM outcome_forecasts WHERE kind = 'live'")
    assert len(forecast) == 6
    assert rows(home, "SELECT count(DISTINCT season) FROM matches WHERE competition = 'fable-league'") == [
        (5,)
    ]

    play(home, 15)
    table = "SELECT team FROM standings WHERE season = '2025-26' ORDER BY position"
    assert [team for (team,) in rows(home, table)] == ranking(league_matches(2025))
    assert champion(home, "fable-league") == ranking(league_matches(2025))[:1]
    assert champion(home, "islands-cup") == [cup_matches(2025)[-1].winner]
    assert rows(home, "SELECT count(*) FROM scores WHERE market = '1x2' AND market_log_loss IS NULL") == [
        (0,)
    ]

    play(home, 16)
    new_season = "SELECT count(DISTINCT team) FROM outcome_forecasts WHERE season = '2026-27'"
    assert rows(home, new_season) == [(18,)]


def test_a_restart_resumes_and_a_played_out_demo_begins_anew(home):
    demo.set_clock(home, stops()[3])
    demo.prepare(home, "http://127.0.0.1:1")
    assert demo.now(home) == stops()[3]

    demo.set_clock(home, stops()[-1])
    with Store(home).writing() as connection:
        follow(connection, "euro")
    demo.prepare(home, "http://127.0.0.1:1")
    assert demo.now(home) == stops()[0]
    with Store(home).inspecting() as connection:
        assert set(followed(connection)) == {"fable-league", "islands-cup"}


def test_a_folder_of_the_users_own_is_never_emptied(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(InputError, match="something else is in it"):
        demo.prepare(tmp_path, "http://127.0.0.1:1")
    assert [path.name for path in tmp_path.iterdir()] == ["notes.txt"]
