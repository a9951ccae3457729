import datetime as dt
import pickle
import re
from pathlib import Path

import pandas as pd
import pytest

from footy.competitions import Catalogue
from footy.competitions.competition import Competition, Rules, SeasonFacts
from footy.competitions.formats import Format, Zone
from footy.competitions.knockout import Decider, Round
from footy.competitions.rulings import Award, Deduction
from footy.errors import InputError
from footy.teams import known_name
from tests.support.homes import write_competition

DIVISIONS = "E0 E1 E2 E3 EC SC0 SC1 SC2 SC3 D1 D2 I1 I2 SP1 SP2 F1 F2 N1 B1 P1 T1 G1"
COUNTRIES = "ARG AUT BRA CHN DNK FIN IRL JPN MEX NOR POL ROU RUS SWE SWZ USA"
BUILT_IN = Catalogue()
LEAGUE = 'name = "Own"\nkind = "league"\n'
GROUPS = 'name = "Own"\nkind = "tournament"\n[format]\nteams = 12\ngroups = 3\n'


def with_file(home, text, name="own"):
    write_competition(home, name, text)
    return Catalogue(home)


def semi_finals(*ties):
    return f'{GROUPS}knockout = [{{ stage = "semi-final", ties = {list(ties)} }}, {{ stage = "final" }}]\n'


def test_every_built_in_file_is_sound():
    codes = [competition.sources.football_data for competition in BUILT_IN.all()]
    assert sorted(filter(None, codes)) == sorted(f"{DIVISIONS} {COUNTRIES}".split())
    for competition in BUILT_IN.all():
        competition.check()
        assert pickle.loads(pickle.dumps(competition)) == competition


def test_names_and_codes():
    assert BUILT_IN.get(" sc0") is BUILT_IN.get("Scottish-Premiership") is BUILT_IN.by_code("espn", "sco.1")
    assert BUILT_IN.by_code("polymarket_winner", "30615").slug == "world-cup"
    assert BUILT_IN.by_code("espn", "SC0") is None
    with pytest.raises(InputError, match="Did you mean premier-league"):
        BUILT_IN.get("premier league")


@pytest.mark.parametrize(
    ("slug", "day", "season"),
    [
        ("premier-league", "2025-08-15", "2025-26"),
        ("premier-league", "2026-05-24", "2025-26"),
        ("serie-a", "2020-08-02", "2019-20"),
        ("scottish-premiership", "2020-08-01", "2020-21"),
        ("eliteserien", "2025-03-30", "2025"),
        ("brasileirao", "2021-02-25", "2020"),
        ("euro", "2021-07-11", "2020"),
        ("euro", "2028-06-20", "2028"),
        ("asian-cup", "2028-01-21", "2027"),
        ("champions-league", "2025-05-31", "2024-25"),
    ],
)
def test_the_season_of_a_day(slug, day, season):
    assert BUILT_IN.get(slug).season_on(dt.date.fromisoformat(day)) == season


def test_rules_vary_by_season():
    sizes = [
        BUILT_IN.get("ligue-1").edition(season).format.teams for season in ("2001-02", "2002-03", "2023-24")
    ]
    assert sizes == [18, 20, 18]
    assert BUILT_IN.get("ligue-1").edition("1995-96").format is None
    assert BUILT_IN.get("world-cup").edition("2030").format.teams == 48
    scotland = BUILT_IN.get("SC0").edition("2025-26")
    assert (scotland.format.table_matches, scotland.format.most_meetings_at_one_ground) == (38, 3)
    assert scotland.sources.openfootball.endswith("/2025-26/sco.1.json")


@pytest.mark.parametrize(
    ("slug", "season", "match", "ground"),
    [
        ("premier-league", "2025-26", ("Leeds", "Everton", None, "league"), 1),
        ("champions-league", "2024-25", ("Arsenal", "Paris SG", None, "semi-final"), 1),
        ("champions-league", "2024-25", ("Paris SG", "Inter", None, "final"), 0),
        ("world-cup", "2022", ("Netherlands", "Qatar", None, "group"), -1),
        ("world-cup", "2022", ("Argentina", "France", "Lusail", "final"), 0),
        ("world-cup", "2026", ("USA", "Paraguay", "Los Angeles (Inglewood)", "group"), 1),
        ("world-cup", "2026", ("South Africa", "Canada", "SoFi Stadium, Inglewood", "round-of-32"), 0),
        ("world-cup", "2026", ("Czechia", "Mexico", None, "group"), -1),
        ("euro", "2020", ("Italy", "Austria", None, "round-of-16"), 0),
        ("euro", "2020", ("Italy", "England", None, "final"), -1),
    ],
)
def test_who_is_at_home(slug, season, match, ground):
    assert BUILT_IN.get(slug).edition(season).ground(*match) == ground


@pytest.mark.parametrize(
    ("slug", "season", "name"),
    [
        ("world-cup", "2026", "wc2026"),
        ("euro", "2020", "euro"),
        ("euro", "2024", "euro"),
        ("asian-cup", "2027", "asian_cup"),
    ],
)
def test_best_thirds_go_where_the_published_table_says(shared, slug, season, name):
    published = pd.read_csv(shared / f"rules/{name}_third_place_allocation.csv")
    rules = BUILT_IN.get(slug).edition(season).format
    winners = [first.label for first, second in rules.ties[0] if second.kind == "best"]
    found = {tuple(f"3{chr(ord('A') + group)}" for group in row) for row in rules.best_placed.values()}
    assert found == set(published[winners].itertuples(index=False, name=None))


def test_four_lines_add_a_deduction_to_a_built_in(tmp_path):
    text = '\ufeff[[deductions]]\r\nteam = "Leeds"\r\npoints = 3\r\ndate = 2024-01-05\r\n'
    extended, plain = with_file(tmp_path, text, "premier-league").get("E0"), BUILT_IN.get("E0")
    own, *others = extended.edition("2023-24").deductions
    assert (own.team, own.adjustment, tuple(others)) == ("Leeds", -3, plain.edition("2023-24").deductions)
    assert extended.digest != plain.digest


def test_a_home_file_gives_a_built_in_league_a_format_or_new_rules(tmp_path):
    with_file(tmp_path, "[format]\nteams = 18\n", "eredivisie")
    catalogue = with_file(tmp_path, '[[changes]]\nfrom = "2030/31"\nteams = 18\n', "premier-league")
    assert catalogue.get("N1").edition("2025-26").format.table_matches == 34
    with pytest.raises(InputError, match=r"relegation has place 20 in a table of 18 \(in 2030-31\)"):
        catalogue.get("E0")


def test_a_deduction_that_has_since_become_built_in_counts_once(tmp_path):
    text = 'deductions = [{team = "Vitesse", points = -18, date = 2024-04-20}]'
    assert [
        one.adjustment
        for one in with_file(tmp_path, text, "eredivisie").get("N1").edition("2023-24").deductions
    ] == [-18]


def test_a_format_written_when_the_league_had_none_still_holds(tmp_path):
    with_file(
        tmp_path,
        '[format]\nteams = 12\nsplit_after = 6\nzones = [{name = "up", places = 1}]',
        "danish-superliga",
    )
    catalogue = with_file(tmp_path, "[format]\nteams = 10\nmeetings = 4\n", "swiss-super-league")
    danish, swiss = (catalogue.get(code).edition("2015-16").format for code in ("DNK", "SWZ"))
    assert (danish.table_matches, [zone.name for zone in danish.zones]) == (27, ["up"])
    assert (swiss.table_matches, swiss.zones) == (36, ())


def test_a_whole_format_takes_no_split_change_or_last_season_from_a_built_in_of_its_size(tmp_path):
    with_file(tmp_path, "[format]\nteams = 16", "belgian-pro-league")
    catalogue = with_file(
        tmp_path,
        "[format]\nteams = 16\ngroups = 4\nmeetings = 1\n"
        "knockout = [{stage = 'semi-final', ties = ['1A v 1B', '1C v 1D']}, {stage = 'final'}]",
        "copa-america",
    )
    for season in ("2024-25", "2026-27"):
        assert catalogue.get("B1").edition(season).format.table_matches == 30
    assert catalogue.get("copa-america").edition("2028").format.rounds == ("semi-final", "final")


@pytest.mark.parametrize(
    ("slug", "season", "teams"),
    [
        ("scottish-premiership", "2025-26", "teams = 12"),
        ("ligue-1", "2025-26", "teams = 18"),
        ("belgian-pro-league", "2024-25", ""),
    ],
)
def test_a_format_that_only_amends_keeps_the_other_rules(tmp_path, slug, season, teams):
    amended = with_file(tmp_path, f"[format]\n{teams}\nneutral = true", slug).get(slug).edition(season).format
    built_in = Catalogue().get(slug).edition(season).format
    assert amended.model_dump() == built_in.model_dump() | {"neutral": True}


def test_every_built_in_ruling_and_conference_names_known_teams():
    for competition in BUILT_IN.all():
        rulings = (*competition.deductions, *competition.awards, *competition.winners)
        formats = filter(None, (competition.edition(str(year)).format for year in range(2021, 2028)))
        named = [name for ruling in rulings for name in ruling.names]
        named += [team for rules in formats for teams in rules.conferences.values() for team in teams]
        assert [name for name in named if not known_name(competition.pool, name)] == []


def test_a_faulty_file_stops_no_other(tmp_path):
    catalogue = with_file(tmp_path, "tier = 0", "la-liga")
    assert {c.slug for c in BUILT_IN.all()} - {c.slug for c in catalogue.all()} == {"la-liga"}
    assert ["la-liga.toml: tier" in fault for fault in catalogue.faults()] == [True]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("name = ", "is not valid TOML"),
        (LEAGUE.encode("utf-16"), "is not valid TOML in UTF-8"),
        pytest.param("#" * 2**21, "larger than", id="too large"),
        ('kind = "league"', "name: is missing"),
        (LEAGUE + 'timezon = "UTC"', "timezon: is not a known key"),
        (LEAGUE + 'timezone = "Mars"', "timezone: 'Mars' is not a time zone"),
        (LEAGUE + "[format]\nteams = 500", "format.teams: .* less than or equal to 128"),
        (LEAGUE + "[format]\nteams = 100", "meetings: a team may play at most 130"),
        (
            LEAGUE + '[format]\nteams = 4\ntiebreaks = ["goals", "luck"]',
            r"format.tiebreaks\[2\]: .*'wins'.*'luck'",
        ),
        (LEAGUE + '[format]\nteams = 4\nzones = [{name = "down", places = "4-5"}]', "down has place 5"),
        (LEAGUE + '[format]\nteams = 4\nzones = [{name = "champion", places = 1}]', "already in use"),
        (LEAGUE + "[format]\nteams = 4\nsplit_after = 4", "split_after: needs"),
        (
            LEAGUE + '[format]\nteams = 4\nfrom = "2020"',
            "split_year: is true, which does not fit season 2020",
        ),
        (LEAGUE + '[format]\nteams = 4\nfrom = "2020-21"\nuntil = "2019-20"', "until: is before from"),
        (LEAGUE + 'winners = [{team = "A", beat = "a", date = 2026-05-01}]', r"winners\[1\]: A cannot play"),
        (LEAGUE + "[[changes]]\nteams = 4", r"no \[format\] to change"),
        (LEAGUE + '[[deductions]]\nteam = "A"\npoints = 3', r"deductions\[1\].date: is missing"),
        (LEAGUE + '[deductions]\nteam = "A"', "deductions: should be a list"),
        (LEAGUE + "[format]\nteams = 40\npoints_for_win = 7", "points_for_win: .* at most 511"),
        (LEAGUE + "[format]\nteams = 4\npoints_for_draw = 4", "points_for_draw: is more"),
        (LEAGUE + '[format]\nteams = 4\nsplit = [{places = "1-2"}, {places = 4}]', "places 1 to 4, in order"),
        (LEAGUE + '[format]\nteams = 4\nconferences = {N = ["A", "B"], S = ["C", "A"]}', "4 different teams"),
        (LEAGUE + "[format]\nteams = 4\nmatches = 5", "matches: must be at least 6"),
        (LEAGUE + "[format]\nteams = 4\nthird_place = true", "third_place: needs"),
        (LEAGUE + '[format]\nteams = 4\ntournaments = [{name = "A"}, {name = "B"}]', "to start after"),
        (
            LEAGUE + '[format]\nteams = 4\ntournaments = [{name = "A", starts = "July"}]',
            "not a month and a day",
        ),
        (LEAGUE + '[format]\nteams = 4\n[[changes]]\ntournament = "Spring"', "no tournament called Spring"),
        (LEAGUE + 'new_calendar_from = "2030-31"', "so nothing changes"),
        (LEAGUE + 'awards = [{home = "A", away = "B", date = 2026-05-01}]', "either a score or a winner"),
        (LEAGUE + 'awards = [{home = "A", away = "B", winner = "C", date = 2026-05-01}]', "must be A or B"),
        (semi_finals("1A v L2", "1C v 2A"), "L2 must come once, from an earlier tie"),
        (LEAGUE + "[seasons.later]", "'later' is not a season"),
        (GROUPS.replace("12", "13"), "13 teams do not make 3 equal groups"),
        (GROUPS, "knockout: is needed"),
        (semi_finals("1A v 1B", "1C - 2A"), r"knockout\[1\].ties: '1C - 2A' is not a tie"),
        (semi_finals("1A v 1B", "1C v best"), "'best' is not a place"),
        (semi_finals("1A v 1B", "1C v 1D"), "1D names a group, but there are only 3"),
        (semi_finals("1A v 1B", "1C v 1A"), r"1A stands for 1 team\(s\) but is used 2"),
        (semi_finals("1A v 1B", "1C v 5A"), "5A is not a place in a table of 4"),
        (semi_finals("1A v 1B", "1C v W1"), "cannot take winners"),
        (semi_finals("1A v 1B", "1C v 2A/B"), "no allocation places the best-placed teams of groups C"),
        (semi_finals("1A v 1B", "1C v 2A/B/C") + 'allocation = "A B Z"', "allocation Z does not fit"),
        (semi_finals("1A v 1B", "1C v 2A", "2B v 2C"), "each of the 3 ties before it"),
        (semi_finals("1A v 1B", "1C v 2A") + '[seasons.2030]\ntie_hosts.final = ["X"]', "hosts: lacks X"),
    ],
)
def test_a_faulty_file_is_named_with_the_key_and_the_cause(tmp_path, text, message):
    with pytest.raises(InputError, match=rf"own\.toml.*{message}"):
        with_file(tmp_path, text).get("own")


def test_the_manual_has_every_key_and_quotes_the_files_truly():
    root = Path(__file__).parents[2]
    manual = (root / "docs/competitions.md").read_text("utf-8")
    keys = {
        field.alias or name
        for section in (Competition, Rules, SeasonFacts, Format, Round, Decider, Zone, Award, Deduction)
        for name, field in section.model_fields.items()
    }
    assert {key for key in keys if not re.search(rf"`\[*{key}\b", manual)} == {"slug", "digest", "file"}
    files = "".join(path.read_text("utf-8") for path in (root / "footy/competitions/builtin").iterdir())
    examples = manual.partition("## The keys on real leagues")[2].partition("## Built-in")[0]
    quoted = re.findall(r"^(?:\| `[\w-]+` \| `)?([^`\n]+ = [^`\n]+)", examples, re.MULTILINE)
    assert len(quoted) > 20
    assert [line for line in quoted if line not in files] == []
