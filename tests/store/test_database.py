import shutil
import subprocess
import sys
from contextlib import contextmanager

import duckdb
import pytest

from footy.core.records import Batch
from footy.errors import StoreError
from footy.store.database import schema
from footy.store.record import following
from footy.store.workspace import Workspace
from tests.support import islands
from tests.support.batches import listing, load, rows

COUNT = "SELECT count(*) FROM matches"


def add_match(workspace, away):
    day = {"Hearts": "2025-09-13", "Rangers": "2025-09-20"}[away]
    load(workspace, Batch("user", [listing("Celtic", away, day, (1, 0))]))
    assert workspace.store.publish()


def count_as_a_user(path):
    script = (
        "import duckdb, sys; c = duckdb.connect(sys.argv[1], read_only=True);"
        f"print(c.execute({COUNT!r}).fetchone()[0])"
    )
    return int(subprocess.check_output([sys.executable, "-c", script, path]))


@contextmanager
def held_open(path, *, read_only, statement="SELECT 1"):
    script = (
        f"import duckdb, sys; c = duckdb.connect(sys.argv[1], read_only={read_only});"
        f"c.execute({statement!r}); print(flush=True); sys.stdin.read()"
    )
    if not read_only:
        path.chmod(0o644)
    with subprocess.Popen(
        [sys.executable, "-c", script, path], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as user:
        assert user.stdout.readline()
        yield


def test_an_empty_home_reads_as_an_empty_store_and_stays_empty(workspace):
    with workspace.store.reading() as connection:
        assert connection.execute(COUNT).fetchall() == [(0,)]
    assert not workspace.home.exists()


def test_a_reader_does_not_publish_a_first_cycle_half_way(workspace):
    load(workspace, Batch("user", [listing("Celtic", "Hearts", "2025-09-13", (1, 0))]))
    with workspace.store.reading() as connection:
        assert connection.execute(COUNT).fetchall() == [(0,)]
    assert not workspace.store.path.exists()
    assert rows(workspace, COUNT) == [(1,)]


@pytest.mark.parametrize("read_only", [True, False])
def test_a_users_connection_blocks_neither_a_cycle_nor_footys_readers(workspace, read_only):
    add_match(workspace, "Hearts")
    with held_open(workspace.store.path, read_only=read_only):
        assert rows(workspace, COUNT) == [(1,)]
        add_match(workspace, "Rangers")
        assert rows(workspace, COUNT) == [(2,)]
        assert count_as_a_user(workspace.store.path) == 2


def test_a_table_that_a_user_wrote_into_the_published_file_is_kept(workspace):
    add_match(workspace, "Hearts")
    with held_open(workspace.store.path, read_only=False, statement="CREATE TABLE mine AS SELECT 7"):
        add_match(workspace, "Rangers")
    [kept] = workspace.store.kept.glob("edited-*/footy.duckdb")
    with duckdb.connect(kept, read_only=True) as connection:
        assert connection.execute("FROM mine").fetchall() == [(7,)]
    assert count_as_a_user(workspace.store.path) == 2


def test_a_writer_blocks_no_reader_and_shows_nothing_half_done(workspace):
    add_match(workspace, "Hearts")
    with workspace.store.writing() as connection:
        connection.execute("DELETE FROM internal.matches")
        assert count_as_a_user(workspace.store.path) == 1
        with Workspace().store.reading() as reader:
            assert reader.execute(COUNT).fetchall() == [(1,)]


def test_a_failed_write_leaves_nothing(workspace):
    add_match(workspace, "Hearts")
    with pytest.raises(ZeroDivisionError), workspace.store.writing() as connection:
        connection.execute("DELETE FROM internal.matches")
        raise ZeroDivisionError
    assert rows(workspace, COUNT) == [(1,)]


def test_a_backup_restores_and_the_replaced_store_is_kept(workspace, tmp_path):
    add_match(workspace, "Hearts")
    workspace.store.back_up(tmp_path / "backup.duckdb")
    add_match(workspace, "Rangers")
    replaced = workspace.store.restore(tmp_path / "backup.duckdb")
    assert rows(workspace, COUNT) == [(1,)]
    assert (count_as_a_user(workspace.store.path), count_as_a_user(replaced)) == (1, 2)


def test_a_file_that_is_no_backup_is_refused(workspace, tmp_path):
    add_match(workspace, "Hearts")
    (tmp_path / "notes.duckdb").write_text("not a database")
    with pytest.raises(StoreError, match="not a footy backup"):
        workspace.store.restore(tmp_path / "notes.duckdb")
    assert rows(workspace, COUNT) == [(1,)]


def test_the_published_file_alone_is_a_whole_store(workspace, tmp_path):
    add_match(workspace, "Hearts")
    (tmp_path / "moved").mkdir()
    shutil.copy(workspace.store.path, tmp_path / "moved")
    moved = Workspace(tmp_path / "moved")
    add_match(moved, "Rangers")
    assert rows(moved, COUNT) == [(2,)]


@pytest.fixture
def next_version(monkeypatch, tmp_path):
    """Makes footy one migration newer, until the returned patch is undone."""

    def with_migration(statement):
        (tmp_path / "999_next.sql").write_text(statement)
        known = schema.migrations()
        monkeypatch.setattr(schema, "migrations", lambda: [*known, tmp_path / "999_next.sql"])
        return lambda: monkeypatch.setattr(schema, "migrations", lambda: known)

    return with_migration


def test_a_migration_keeps_a_copy_first_and_an_older_footy_then_refuses_the_store(workspace, next_version):
    add_match(workspace, "Hearts")
    go_back = next_version("CREATE TABLE internal.later AS SELECT 1")
    assert rows(Workspace(), "FROM internal.later") == [(1,)]
    [copy] = workspace.store.kept.glob("before-migration-*.duckdb")
    assert count_as_a_user(copy) == 1

    go_back()
    before = {path: path.read_bytes() for path in workspace.home.rglob("*.duckdb")}
    for access in (Workspace().store.reading, Workspace().store.writing):
        with pytest.raises(StoreError, match="newer footy"), access():
            pass
    assert before == {path: path.read_bytes() for path in workspace.home.rglob("*.duckdb")}


def test_a_failed_migration_leaves_the_store_as_it_was(workspace, next_version):
    add_match(workspace, "Hearts")
    go_back = next_version("DELETE FROM internal.matches; SELECT error('interrupted')")
    with pytest.raises(duckdb.Error, match="interrupted"):
        Workspace().store.publish()
    go_back()
    assert rows(Workspace(), COUNT) == [(1,)]


def test_a_new_column_in_any_table_breaks_no_import_or_cycle(owner):
    with owner.workspace.store.writing() as connection:
        for (table,) in connection.execute(
            "SELECT table_name FROM duckdb_tables() WHERE schema_name = 'internal'"
        ).fetchall():
            connection.execute(f"ALTER TABLE internal.{table} ADD COLUMN {table}_remark VARCHAR")
        connection.execute("UPDATE internal.state SET views = ''")
    owner.at("2025-08-29")
    owner.follows("islands")
    for played in (9, 12):
        owner.receives(islands.season_file(islands.season()[:played]))
    owner.imports(islands.fixture_file(islands.season()[12:15]))
    owner.imports("Team,Odds\n" + "".join(f"{team},5.5\n" for team in islands.TEAMS), "islands", "2025-26")
    assert [work.problem for work in owner.cycles().forecasts] == [None] * 4
    assert owner.asks("SELECT count(*) FROM scores") == [(36,)]


def test_a_copy_is_made_from_a_replaced_one_only_when_nobody_can_see_that(workspace, tmp_path):
    store = workspace.store

    def publish(competition):
        with store.writing() as connection:
            following.follow(connection, competition)
        store.publish()
        [snapshot] = workspace.home.glob("store/snapshot-*")
        assert (
            store.path.read_bytes()
            == snapshot.read_bytes()
            == (snapshot.parent / "master.duckdb").read_bytes()
        )

    publish("first")
    with store.path.open("rb") as being_copied:
        first = store.path.read_bytes()
        publish("second")
        (tmp_path / "linked").hardlink_to(store.path)
        second = store.path.read_bytes()
        for number in range(4):
            publish(f"later-{number}")
        assert (being_copied.read(), (tmp_path / "linked").read_bytes()) == (first, second)
