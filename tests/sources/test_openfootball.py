import json
from collections import Counter
from dataclasses import replace

import pytest

from footy.errors import InputError
from tests.support.sources.replies import listing, utc


def document(name="World Cup 2018", **match):
    usual = {"round": "Semi-finals", "date": "2018-07-11", "team1": "Croatia", "team2": "England"}
    return json.dumps({"name": name, "matches": [usual | match]}).encode()


def goals(*minutes):
    return [{"name": "A scorer", "minute": minute} for minute in minutes]


def test_a_league_schedule(read_saved):
    batch = read_saved("sources/openfootball/2025-26_en.1.json")
    assert {(match.competition, match.season) for match in batch.listings} == {("premier-league", "2025-26")}
    assert Counter(match.status for match in batch.listings) == {
        "finished": 291,
        "scheduled": 88,
        "postponed": 1,
    }
    assert batch.listings[0].kickoff == utc("2025-08-15T19:00")


def test_an_unknown_kick_off_stays_unknown(read_saved):
    assert sum(m.kickoff is None for m in read_saved("sources/openfootball/2025-26_de.1.json").listings) == 27
    assert not any(match.kickoff for match in read_saved("sources/openfootball/2025-26_sco.1.json").listings)


def test_euro_2021_is_the_2020_edition_in_both_older_layouts(read_saved):
    final = listing(read_saved("tournaments/euro2020/results.json"), "Italy", "England")
    assert (final.competition, final.season, final.stage) == ("euro", "2020", "final")
    assert (final.goals, final.extra_time, final.penalties) == ((1, 1), (1, 1), (3, 2))
    entrants = read_saved("tournaments/euro2020/groups.json").entrants
    assert Counter((each.season, each.group) for each in entrants) == {
        ("2020", group): 4 for group in "ABCDEF"
    }


def test_minute_92_without_extra_time_is_stoppage_time(read_saved):
    match = listing(read_saved("sources/openfootball/worldcup_2026.json"), "England", "Argentina")
    assert (match.goals, match.extra_time) == ((1, 2), None)


@pytest.mark.parametrize("score", [{"ft": [2, 1]}, {"ft": [2, 1], "et": [2, 1]}, {"et": [2, 1]}, [2, 1]])
def test_goal_minutes_show_a_score_that_includes_extra_time(read_saved, score):
    [match] = read_saved(document(score=score, goals1=goals(68, 109), goals2=goals(5))).listings
    assert (match.goals, match.extra_time) == ((1, 1), (2, 1))


@pytest.mark.parametrize("team", ["W73", "1A", "3A/B/C/D/F", "UEFA Path A winner", "N.N."])
def test_a_placeholder_is_no_team(read_saved, team):
    assert read_saved(document(team1=team)).listings == []


def test_an_unknown_title_asks_for_the_competition(read_saved):
    with pytest.raises(InputError, match="--competition"):
        read_saved(document("Club World Cup 2018"))
    assert read_saved(document("WM 2018"), "world-cup").listings[0].season == "2018"


def test_the_text_format_agrees_with_the_json_and_has_what_that_lacks(read_saved):
    text, as_json = (read_saved(f"tournaments/ucl2024-25/results.{kind}") for kind in ("txt", "json"))
    assert len(text.listings) == 189
    assert [replace(match, penalties=None) for match in text.listings[:-1]] == as_json.listings[:-1]
    assert [match.penalties for match in text.listings if match.penalties] == [(1, 4), (2, 4)]
    assert [fault.reason for fault in as_json.set_aside] == ["a shoot-out cannot end level"] * 2
    assert text.listings[-1].goals == (5, 0)


def test_the_text_format_keeps_extra_time_apart_and_crosses_new_year(read_saved):
    match = listing(read_saved("tournaments/ucl2025-26/results.txt"), "Juventus FC", "Galatasaray SK")
    assert (match.stage, match.kickoff) == ("play-off", utc("2026-02-25T20:00"))
    assert (match.goals, match.extra_time) == ((3, 0), (3, 2))


@pytest.mark.parametrize("file", ["ucl2025-26/results.txt", "wc2022/results.json"])
def test_a_cut_off_file_is_refused(shared, read_saved, file):
    with pytest.raises(InputError, match="cut off"):
        read_saved((shared / "tournaments" / file).read_bytes()[:9000])
