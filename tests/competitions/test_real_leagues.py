"""The leagues that football-data.co.uk keeps in few files, against their published tables."""

import datetime as dt
from dataclasses import replace

import pandas as pd
import pytest

from footy.api import Footy
from footy.competitions.audit import audit
from footy.cycle.importing import import_files
from footy.errors import InputError
from footy.reports.shared.selection import select_evidence
from footy.reports.table import table_report
from footy.simulation.simulate import simulate
from footy.store.queries.editions import stored_editions
from footy.store.workspace import Workspace
from footy.teams import known_name
from tests.dashboard.reading import finished, site_of, text_of
from tests.support.editions import editions, outlook

FIGURES = ["played", "won", "drawn", "lost", "goals_for", "goals_against", "points"]
DIVISIONS = "E2 EC SC2 D2 SP2 I2 F2"
# These tables of a section count its own matches alone.
STAGE_ALONE = ("belgian-pro-league", "romanian-liga-1")
ALL = "most teams"
EXCEPTIONS = {
    # The results file stops before the end.
    ("english-national-league", "2023-24", "league"): ALL,
    ("english-national-league", "2025-26", "league"): ALL,
    ("greek-super-league", "2024-25", "places 9-14"): ALL,
    # The two sources differ on a score, but not on its result.
    ("brasileirao", "2025", "league"): {"Bahia", "Fortaleza"},
    ("j-league", "2025", "league"): {"Kawasaki Frontale", "Okayama"},
    # So do they here. Mantova are also published above Reggiana, who won 2-0 and drew between them.
    ("serie-b", "2024-25", "league"): {"Pisa", "Brescia", "Mantova", "Reggiana"},
    # The published table contradicts itself: 31 results in 32 matches, and 41 points above 42.
    ("austrian-bundesliga", "2022-23", "places 7-12"): {"Tirol"},
    ("english-league-one", "2025-26", "league"): {"Rotherham", "Port Vale"},
}


def league_files(shared):
    return [
        *(shared / "leagues/football-data").rglob("*.csv"),
        *(
            path
            for code in DIVISIONS.split()
            for path in shared.glob(f"football-data/mmz4281/2[1-5]2*/{code}.csv")
        ),
        shared / "football-data/new/MEX.csv",
        *(shared / f"world/europe/2024-25_{cup}.txt" for cup in ("el", "conf")),
    ]


@pytest.fixture(scope="module")
def leagues(shared, tmp_path_factory):
    workspace = Workspace(tmp_path_factory.mktemp("leagues"))
    import_files(workspace, league_files(shared))
    workspace.store.publish()
    return workspace


def day_of_the_split(workspace, slug, season):
    """The day after the last match before it."""
    before = workspace.catalogue.get(slug).edition(season).format.total_before_split
    with workspace.store.reading() as connection:
        query = "SELECT date FROM matches WHERE competition = ? AND season = ? ORDER BY date"
        return connection.execute(query, [slug, season]).fetchall()[before - 1][0] + dt.timedelta(days=1)


def differences(workspace, slug, season, stage, published):
    """By team, the figures that differ, as footy's and the published."""
    as_of = day_of_the_split(workspace, slug, season) if stage == "regular" else None
    table = table_report(workspace, slug, season, as_of, overall=stage == "overall")
    table = table[table["group"] == stage] if stage in set(table["group"]) else table
    ours, pool = (
        table.set_index("team").rename(columns={"position": "place"}),
        workspace.catalogue.get(slug).pool,
    )
    names = ["place", *(["points"] if stage.startswith("places") and slug in STAGE_ALONE else FIGURES)]
    found = {}
    for row in published.to_dict("records"):
        team = known_name(pool, row["team"])
        if wrong := {
            n: (ours.at[team, n], row[n]) for n in names if pd.notna(row[n]) and ours.at[team, n] != row[n]
        }:
            found[team] = wrong
    return found


def test_the_published_tables(leagues, shared):
    tables = pd.read_csv(shared / "leagues/final_tables.csv", dtype={"season": str})
    found = {
        key: teams if len(teams := set(differences(leagues, *key, published))) < 6 else ALL
        for key, published in tables.groupby(["league", "season", "stage"])
    }
    assert len(found) == 98
    assert {key: teams for key, teams in found.items() if teams} == EXCEPTIONS


def seasons_with_a_format(workspace, since):
    with workspace.store.reading() as connection:
        stored = [(one.competition, one.season) for one in stored_editions(connection) if one.season >= since]
    return [
        evidence
        for slug, season in stored
        for evidence in editions(workspace, slug, [season])
        if evidence.edition.format
    ]


def test_no_result_is_held_back_and_no_format_misfits(leagues):
    with leagues.store.reading() as connection:
        assert connection.execute("FROM held_back").fetchall() == []
        assert (
            connection.execute("FROM audit WHERE is_fault AND kind NOT IN ('missing', 'awaited')").fetchall()
            == []
        )


def test_the_audit_withholds_nothing_as_a_real_season_comes_in(leagues):
    """With no fixtures, and results three days late: so through winter breaks and before late starts."""
    seasons = seasons_with_a_format(leagues, "2024")
    assert len({one.competition for one in seasons}) == 32
    for whole in seasons:
        dates = whole.matches["date"]
        for day in pd.date_range(dates.min() + pd.Timedelta(days=7), dates.max(), freq="17D"):
            so_far = replace(
                whole, history=whole.matches[dates < day - pd.Timedelta(days=3)], today=day.date()
            )
            assert audit(so_far).why_no_season_forecast is None


@pytest.mark.parametrize(
    ("slug", "season", "champion"),
    [
        ("liga-mx", "2021-22 Apertura", "Atlas"),
        ("liga-mx", "2024-25 Apertura", "Club America"),
        ("liga-mx", "2024-25 Clausura", "Toluca"),
        ("liga-mx", "2025-26 Apertura", "Toluca"),  # whose last play-in match is missing
        ("liga-mx", "2025-26 Clausura", "Cruz Azul"),
        ("mls", "2022", "Los Angeles FC"),
        ("mls", "2024", "Los Angeles Galaxy"),
        ("argentine-primera", "2025 Apertura", "Platense"),
        ("argentine-primera", "2026 Apertura", "Belgrano"),  # with a result of the zones missing
    ],
)
def test_unmarked_play_offs_lead_to_the_real_champion(leagues, slug, season, champion):
    evidence = select_evidence(leagues, slug, season, None, with_history=False)
    view, matches = outlook(len(evidence.teams)), evidence.matches
    ending = simulate(evidence, view, runs=500)
    assert ending.teams[ending.chances["champion"].argmax()] == champion
    assert ending.settled["champion"].all()
    # Each real tie could come about from the table alone.
    table_only = simulate(replace(evidence, history=matches[matches["stage"] == "league"]), view, runs=50_000)
    assert (table_only.wins[ending.wins > 0] > 0).all()


def test_a_season_of_two_tournaments_is_asked_for_by_name_or_by_day(leagues):
    footy = Footy(leagues.home)
    assert footy.table("liga-mx", "2024-25")["group"].unique().tolist() == ["Apertura", "Clausura", "Overall"]
    named, by_day = footy.table("liga-mx", "2024/25 apertura"), footy.table("liga-mx", as_of="2024-12-01")
    assert named.to_numpy().tolist() == by_day.to_numpy().tolist()
    assert named.loc[0, ["team", "points"]].tolist() == ["Cruz Azul", 42]
    assert footy.table("liga-mx", as_of="2025-01-02")["played"].max() == 0
    with pytest.raises(InputError, match="'2024-25 Apertura' or '2024-25 Clausura'"):
        footy.table("liga-mx", "2024-25 Invierno")


def test_a_play_off_pairing_is_unknown_until_the_matches_before_it(leagues):
    def listed(slug, day, stage):
        evidence = select_evidence(leagues, slug, None, dt.date.fromisoformat(day), with_history=False)
        return (evidence.matches["stage"] == stage).sum()

    assert [listed("liga-mx", day, "play-off") for day in ("2024-11-01", "2024-11-15", "2024-11-23")] == [
        0,
        2,
        3,
    ]
    assert [listed("mls", day, "round-of-16") for day in ("2025-10-24", "2025-11-05")] == [16, 21]


@pytest.mark.parametrize(
    ("slug", "season", "has_table"),
    [("SWZ", "2015-16", True), ("AUT", "2019-20", False), ("USA", "2019", False)],
)
def test_before_its_known_seasons_a_league_has_a_table_only_as_a_round_robin(
    leagues, slug, season, has_table
):
    found = audit(select_evidence(leagues, slug, season, None, with_history=False))
    assert (found.why_no_table is None) == has_table


@pytest.mark.parametrize(
    ("address", "words"),
    [
        ("belgian-pro-league/team?team=Genk&date=2025-03-01", "against opponents not yet known"),
        ("liga-mx/bracket?season=2024-25 Apertura", "América are champions They beat Monterrey"),
        ("mls/team?team=Inter Miami&season=2025", "3rd in Eastern Conference"),
        ("mls/what-if?date=2025-09-01", "Top of conference"),
    ],
)
def test_pages(leagues, address, words):
    assert words in text_of(finished(site_of(leagues), f"/competition/{address}").content)
