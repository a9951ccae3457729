"""Unlisted matches whose ground the rules leave open."""

from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from footy.core.seasons import label
from footy.reports.forecast import forecast_report
from footy.reports.shared.selection import select_evidence
from footy.simulation.simulate import simulate
from footy.simulation.state.edition import edition_state
from footy.simulation.state.grounds import with_balanced_grounds
from footy.simulation.state.matches import Match, by_pair, listed_matches
from footy.simulation.state.what_if import Given
from tests.support.editions import chances, edition, editions, outlook


def home_matches(matches, teams):
    return np.bincount([match.home for match in matches], minlength=teams)


def unevenness(sides, teams):
    home, away = (np.bincount(side, minlength=teams) for side in np.transpose(sides))
    return ((home - away) ** 2).sum()


def guesses(evidence, *results):
    remaining = edition_state(evidence, results).remaining
    return {(match.home, match.away): match.home_chance for match in remaining if match.ground_guessed}


def equal_teams(evidence, **options):
    return simulate(evidence, outlook(len(evidence.teams)), runs=400_000, **options)


@given(st.integers(3, 6), st.integers(0, 2**32))
@settings(max_examples=60)
def test_no_schedule_is_more_even_than_the_guess(teams, seed):
    random = np.random.default_rng(seed)
    pairs = [tuple(random.choice(teams, 2, replace=False).tolist()) for _ in range(16)]
    fixed, free = pairs[:8], pairs[8:]
    matches = [Match(*pair) for pair in fixed]
    matches += [Match(*pair, ground_guessed=True, home_chance=random.choice([0.5, 0.96])) for pair in free]
    balanced = with_balanced_grounds(matches, teams)
    assert balanced[:8] == matches[:8]
    assert [match.pair for match in balanced] == [match.pair for match in matches]
    every_way = product(*((pair, pair[::-1]) for pair in free))
    least = min(unevenness([*fixed, *sides], teams) for sides in every_way)
    assert unevenness([(match.home, match.away) for match in balanced], teams) == least


def test_only_a_ground_that_the_rules_leave_open_is_a_guess():
    assert guesses(edition({"teams": 3, "meetings": 4}, ["A 1-0 B"])) == {}
    assert guesses(edition({"teams": 3, "meetings": 1, "neutral": True})) == {}
    assert guesses(edition({"teams": 2, "meetings": 3}, ["B 1-0 A"])) == {(1, 0): 0.96}
    assert list(guesses(edition({"teams": 2, "meetings": 3})).values()) == [0.5]
    assert guesses(edition({"teams": 2, "meetings": 3}, ["B 1-0 A", "B v A"])) == {}


@pytest.mark.parametrize(
    "rules",
    [
        {"teams": 2, "meetings": 1},
        {"teams": 4, "meetings": 3},
        {"teams": 4, "meetings": 2, "split_after": 2},
        {"teams": 7, "meetings": 1, "split_after": 4},
    ],
)
def test_no_guess_favours_one_of_equal_teams(rules):
    assert equal_teams(edition(rules)).positions == pytest.approx(1 / rules["teams"], abs=0.003)


def test_the_runs_average_over_the_balanced_schedules():
    rules, played = {"teams": 5, "meetings": 1}, ["A 1-0 B", "A 0-0 C", "D 2-1 E", "B 1-1 D"]
    view, left = outlook([0, 0.3, 0.1, -0.1, 0.2]), ["AD", "AE", "BC", "BE", "CD", "CE"]
    schedules = [
        [f"{home} v {away}" for home, away in sides]
        for sides in product(*((pair, pair[::-1]) for pair in left))
        if sorted([*"AADB", *(home for home, _ in sides)]) == sorted("ABCDE" * 2)
    ]
    each = [simulate(edition(rules, played + one), view, runs=400_000) for one in schedules]
    guessed = simulate(edition(rules, played), view, runs=400_000)
    assert len(each) == 2
    assert guessed.expected_points == pytest.approx(sum(one.expected_points for one in each) / 2, abs=0.015)
    # Each match picks its ground separately, which spreads a team's points a little more.
    assert guessed.positions == pytest.approx(sum(one.positions for one in each) / 2, abs=0.01)


def test_grounds_are_balanced_within_each_runs_sections_while_the_split_is_open():
    """A has had all its home matches, so it loses two that it is owed, each worth half a point."""
    upper = ["B 0-0 A", "B 0-0 C", "B 0-0 D", "A 0-0 C", "C 0-0 D", "D 0-0 A"]
    lower = [match.translate(str.maketrans("ABCD", "EFGH")) for match in upper[:-1]]
    across = [
        f"{top} 1-0 {bottom}" if hosts else f"{bottom} 0-1 {top}"
        for top, grounds in zip("ABCD", ("1111", "0000", "1100", "0011"), strict=True)
        for bottom, hosts in zip("EFGH", map(int, grounds), strict=True)
    ]
    rules = {"teams": 8, "meetings": 1, "split_after": 4}
    still_open, known = (edition(rules, [*upper, *across, *lower, last]) for last in ("H v E", "H 0-0 E"))
    assert edition_state(still_open).after_split
    assert home_matches(edition_state(known).table.matches, 8)[:4].tolist() == [5] * 4
    expected = equal_teams(known).expected_points[:4]
    assert equal_teams(still_open).expected_points[:4] == pytest.approx(expected, abs=0.17)


def test_a_given_result_says_where_a_guessed_match_was_played():
    rules = {"teams": 3, "meetings": 1}
    for home, away in ("AB", "BA"):
        result, real = Given(home, away, 1, 0), edition(rules, [f"{home} 1-0 {away}"])
        assert guesses(edition(rules), result) == pytest.approx(guesses(real))


def test_scottish_guesses_against_the_real_fixtures_after_the_split(archive):
    seasons = [label(year, split_year=True) for year in range(2000, 2026) if year != 2019]
    errors, right = [], []
    for evidence in editions(archive, "scottish-premiership", seasons):
        real = listed_matches(evidence)
        after = [meetings[3] for meetings in by_pair(real).values() if len(meetings) == 4]
        before = evidence.history[~evidence.history["match_id"].isin([match.match_id for match in after])]
        state = edition_state(replace(evidence, history=before))
        assert {match.pair for match in state.remaining} == {match.pair for match in after}
        assert all(match.ground_guessed for match in state.remaining)
        assert sorted(home_matches(state.table.matches, 12)) == sorted(home_matches(real, 12))
        for match in state.remaining:
            right.append(any((one.home, one.away) == (match.home, match.away) for one in after))
            errors.append((match.home_chance - right[-1]) ** 2)
    assert len(right) == 25 * 30
    assert np.mean(right) > 0.85
    assert np.mean(errors) < 0.1


def test_the_title_race_of_april_2026_does_not_hang_on_a_guess(in_april, archive):
    report = forecast_report(in_april, "SC0", runs=200_000)
    evidence = report.evidence
    hosted = home_matches(edition_state(evidence).table.matches, 12)
    assert [hosted[evidence.teams.index(team)] for team in ("Hearts", "Rangers")] == [19, 19]
    listed = select_evidence(archive, "SC0", "2025-26", evidence.today, with_history=False)
    guessed, real = (
        simulate(one, replace(report.projection.outlook, priced={}), runs=200_000)
        for one in (evidence, listed)
    )
    assert chances(guessed, "champion") == pytest.approx(chances(real, "champion"), abs=0.01)
