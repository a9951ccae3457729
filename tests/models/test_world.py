"""Nations and clubs on one scale, in made-up worlds whose strengths are known."""

import datetime as dt
from dataclasses import replace
from itertools import combinations

import numpy as np
import pandas as pd
import pytest

from footy.competitions import Catalogue
from footy.core.evidence import ODDS_COLUMNS, RESULT_COLUMNS, World
from footy.models import load_model
from footy.models.world.ranking import COLUMNS, rankings
from tests.support.leagues import STRENGTHS, evidence_of, play_season, true_goals

NATIONS = {f"Nation {number:02}": 1 - number / 8 for number in range(16)}
OFFSETS = {"north": 0.8, "south": -0.2}
CLUBS = {
    f"{country} {team}": offset + level
    for country, offset in OFFSETS.items()
    for team, level in STRENGTHS.items()
}
ISLANDERS = {"Isle 1": -1.2, "Isle 2": -1.2}
OPENING = dt.date(2022, 9, 20)


def play(strengths, pairs, first_day, competition, days_apart=2):
    random, rows = np.random.default_rng(first_day.year), []
    for number, (home, away) in enumerate(pairs):
        day = pd.Timestamp(first_day) + pd.Timedelta(days=days_apart * (number // 2))
        rows.append(
            (
                competition,
                str(first_day.year),
                day,
                home,
                away,
                1,
                *random.poisson(true_goals(strengths, home, away)) * 1.0,
            )
        )
    columns = ["competition", "season", "date", "home", "away", "ground", "home_goals", "away_goals"]
    played = pd.DataFrame(rows, columns=columns)
    return played.assign(
        match_id=-1 - played.index,
        kickoff=pd.Series(pd.NaT, played.index, "datetime64[us, UTC]"),
        **{"tier": 1, "stage": "group", "group": "", "venue": None, "finished": True},
        **{name: np.nan for name in RESULT_COLUMNS + ODDS_COLUMNS if name not in played},
    )


def round_robin(teams, year):
    return [
        pair[:: (-1) ** number]
        for number, pair in enumerate(np.random.default_rng(year).permutation(list(combinations(teams, 2))))
    ]


def men():
    years = (
        play(NATIONS, round_robin(NATIONS, year), dt.date(year, 7, 1), "internationals")
        for year in range(2016, 2023)
    )
    return World("men", pd.concat(years, ignore_index=True))


def clubs():
    entrants = [name for name in CLUBS if name[-1] in "ABC"] + list(ISLANDERS)
    parts = []
    for year in range(2016, 2023):
        parts.append(
            play(CLUBS | ISLANDERS, round_robin(entrants, year), dt.date(year, 9, 2), "cup", 7).assign(
                country=""
            )
        )
        for country in OFFSETS:
            league = {name: level for name, level in CLUBS.items() if name.startswith(country)}
            parts.append(play_season(year, league, country).assign(country=country))
    countries = {name: name.split()[0] for name in [*entrants, "Isle 3"]}
    return World("clubs", pd.concat(parts, ignore_index=True), countries)


WORLDS = {"men": men(), "clubs": clubs()}


def tournament(world, strengths):
    matches = play(strengths, round_robin(strengths, 1), OPENING, "internationals").assign(
        match_id=lambda rows: rows.index
    )
    own = evidence_of(matches, competition=Catalogue().get("internationals"))
    return replace(
        own,
        world=replace(
            world,
            matches=world.matches[
                world.matches["competition"].ne("internationals") | world.matches["date"].lt("2022-09-18")
            ],
        ),
    )


CUPS = {
    "men": tournament(WORLDS["men"], dict(list(NATIONS.items())[::3])),
    "clubs": tournament(
        WORLDS["clubs"],
        {
            name: CLUBS.get(name, -1.2)
            for name in ("north Team A", "north Team H", "south Team A", "south Team H", "Isle 3")
        },
    ),
}


def forecasts(model, evidence, since=OPENING):
    return load_model(model, evidence.competition).forecast_matches(evidence, since).set_index("match_id")


def outlook(model, evidence):
    return load_model(model, evidence.competition).outlook(evidence)


@pytest.mark.parametrize(("teams", "truth"), [("men", NATIONS), ("clubs", CLUBS | ISLANDERS)])
def test_the_ranking_finds_the_true_strengths_within_its_intervals(teams, truth):
    table = rankings(WORLDS[teams], [dt.date(2023, 1, 1)])
    assert list(table) == COLUMNS and set(table["team"]) == set(truth)
    assert table["rating"].is_monotonic_decreasing and list(table["rank"]) == list(range(1, len(truth) + 1))
    true = 1.25 * (table["team"].map(truth) - np.mean(list(truth.values())))
    assert np.corrcoef(true, table["rating"])[0, 1] > 0.9
    assert true.between(table["rating_p10"], table["rating_p90"]).mean() > 0.6


@pytest.mark.parametrize("teams", WORLDS)
def test_a_days_ranking_knows_nothing_of_that_day_or_later(teams):
    world, days = WORLDS[teams], [dt.date(2019, 9, 2), dt.date(2020, 9, 30), dt.date(2022, 12, 1)]
    history = rankings(world, days)
    for day in days:
        on_the_day = history[history["date"] == pd.Timestamp(day)].reset_index(drop=True)
        pd.testing.assert_frame_equal(on_the_day, rankings(world.as_of(day), [day]))


@pytest.mark.parametrize("teams", WORLDS)
def test_with_no_matches_nobody_is_ranked(teams):
    assert rankings(WORLDS[teams], [dt.date(2000, 1, 1)]).empty and rankings(WORLDS[teams], []).empty
    assert rankings(WORLDS[teams], [dt.date(2040, 1, 1)]).empty


def test_a_country_that_has_not_played_abroad_is_not_ranked():
    world = WORLDS["clubs"]
    apart = play_season(2022, competition="far").assign(country="far")
    table = rankings(replace(world, matches=pd.concat([world.matches, apart])), [dt.date(2023, 1, 1)])
    assert set(table["country"]) == {"North", "South", "Isle"}


@pytest.mark.parametrize("model", ["odds-consistent", "bradley-terry"])
def test_a_club_new_to_the_cup_starts_from_its_league_or_else_its_country(model):
    eve = CUPS["clubs"].as_of(OPENING)
    found = outlook(model, eve)
    strength = pd.Series(found.strength, eve.teams)
    assert (
        strength["north Team A"]
        > strength["north Team H"]
        > strength["south Team H"]
        > strength["Isle 3"] - 0.3
    )
    assert strength["south Team A"] > strength["south Team H"] and strength["Isle 3"] < -0.5
    assert found.spread.argmax() == eve.teams.index("Isle 3")
    assert "the league ratings of 4 clubs" in found.note


def test_a_nation_that_the_world_lacks_is_weak_and_named():
    evidence = tournament(WORLDS["men"], {"Nation 01": 1, "Nation 08": 0, "Atlantis": 0}).as_of(OPENING)
    found = outlook("odds-consistent", evidence)
    assert found.strength.argmin() == 0 and "No other match of Atlantis" in found.note


@pytest.mark.parametrize("days_apart", [-1, 0, 1])
def test_a_tournaments_own_match_is_counted_once_however_the_world_lists_it(days_apart):
    evidence = CUPS["men"]
    own, sides = (
        evidence.matches,
        {"home": "away", "away": "home", "home_goals": "away_goals", "away_goals": "home_goals"},
    )
    copies = own.rename(columns=sides).assign(
        competition="other", date=own["date"] + pd.Timedelta(days=days_apart)
    )
    twice = replace(
        evidence, world=replace(evidence.world, matches=pd.concat([evidence.world.matches, copies]))
    )
    pd.testing.assert_frame_equal(forecasts("odds-consistent", twice), forecasts("odds-consistent", evidence))
    day = OPENING + dt.timedelta(days=4)
    assert outlook("odds-consistent", twice.as_of(day)).strength == pytest.approx(
        outlook("odds-consistent", evidence.as_of(day)).strength
    )


@pytest.mark.parametrize("model", ["odds-consistent", "bradley-terry"])
@pytest.mark.parametrize("teams", CUPS)
def test_nothing_in_the_world_from_a_day_on_moves_that_days_forecasts(teams, model):
    evidence, day = replace(CUPS[teams], world=WORLDS[teams]), OPENING + dt.timedelta(days=2)
    changed = evidence.world.matches.copy()
    changed.loc[
        changed["date"] >= pd.Timestamp(day), ["home_goals", "close_home", "close_draw", "close_away"]
    ] = 6, 1.2, 7, 15
    altered = replace(evidence, world=replace(evidence.world, matches=changed))
    todays = evidence.matches.loc[evidence.matches["date"] == pd.Timestamp(day), "match_id"]
    before, after, live = (
        forecasts(model, evidence),
        forecasts(model, altered),
        forecasts(model, evidence.as_of(day), day),
    )
    for other in (after, live):
        pd.testing.assert_frame_equal(before.loc[todays], other.loc[todays])
    assert not np.allclose(before["p_home"], after["p_home"])


def test_bradley_terry_sees_no_price():
    evidence = CUPS["clubs"]
    bare = replace(
        evidence.world, matches=evidence.world.matches.assign(**dict.fromkeys(ODDS_COLUMNS, np.nan))
    )
    priced = replace(
        evidence, history=evidence.history.assign(close_home=1.2, close_draw=7.0, close_away=15.0)
    )
    pd.testing.assert_frame_equal(
        forecasts("bradley-terry", priced), forecasts("bradley-terry", replace(evidence, world=bare))
    )
    assert outlook("bradley-terry", priced).note.startswith("Rated from results alone")
    assert not np.allclose(
        forecasts("odds-consistent", priced)["p_home"], forecasts("odds-consistent", evidence)["p_home"]
    )


@pytest.mark.parametrize("teams", CUPS)
def test_an_empty_world_is_no_world(teams):
    evidence = CUPS[teams]
    empty = replace(evidence, world=evidence.world.as_of(dt.date(2000, 1, 1)))
    pd.testing.assert_frame_equal(
        *(forecasts("odds-consistent", each) for each in (empty, replace(evidence, world=None)))
    )


def test_with_no_league_the_cups_count_as_earlier_tournaments():
    evidence = CUPS["clubs"]
    cups = evidence.world.matches[evidence.world.matches["country"] == ""]
    evidence = replace(evidence, history=pd.concat([cups, evidence.history], ignore_index=True))
    found, plain = (
        pd.Series(
            outlook("odds-consistent", replace(evidence, world=world).as_of(OPENING)).strength, evidence.teams
        )
        for world in (replace(evidence.world, matches=cups), None)
    )
    assert found.equals(plain) and found["north Team A"] > found["north Team H"]


def test_clubs_are_forecast_from_the_leagues_alone():
    evidence = CUPS["clubs"]
    matches = evidence.world.matches
    part = replace(evidence.world, matches=matches[matches["country"] != ""], countries={})
    found = pd.Series(
        outlook("odds-consistent", replace(evidence, world=part).as_of(OPENING)).strength, evidence.teams
    )
    assert found["north Team A"] > found["north Team H"]
