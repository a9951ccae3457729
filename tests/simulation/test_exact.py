"""The simulator against exact sums over scorelines."""

import math
from dataclasses import replace
from itertools import combinations, product

import numpy as np
import pytest

from footy.probability.goals import outcome_chances, scorelines
from footy.simulation.kernel import grid
from footy.simulation.simulate import simulate
from footy.simulation.state.what_if import Given
from tests.simulation import reference
from tests.support.editions import chances, edition, outlook, settled_teams, written

RUNS = 2_000_000
CLOSE = 0.0015  # over four standard errors
GOALS = np.arange(16)
MARGIN = GOALS[:, None] - GOALS
MUTUAL = ["head-to-head-points", "head-to-head-goal-difference", "head-to-head-goals"]


def margins(goals):
    """The chances of margins from -15 to 15."""
    return np.bincount((MARGIN + 15).ravel(), scorelines(*goals).ravel())


def through(margin, otherwise):
    middle = len(margin) // 2
    return margin[middle + 1 :].sum() + margin[middle] * otherwise


def final(matches=(), keys=None, **round_):
    rules = {"teams": 2, "meetings": 0, "seeds": ["A", "B"], "knockout": [{"stage": "final", **round_}]}
    return edition(rules, matches, "tournament", **(keys or {}))


def first_wins(evidence, view, **options):
    return chances(simulate(evidence, view, runs=RUNS, **options), "champion")["A"]


@pytest.mark.parametrize("goals", [(1.5, 1.1), (0.63, 0.71), (3.9, 0.35), (0.2, 2.77), (3.1, 2.9), (7, 0.1)])
def test_the_grid_keeps_every_scoreline_chance(goals):
    point = int(grid.coordinates(np.array(goals), moves=False))
    tables = grid.covering(np.array([point])).reshape(-1, grid.COLUMNS, grid.DECK)[..., : grid.QUANTILES]
    rows = ((point & grid.MEAN_MASK) + np.arange(grid.FINE)) // grid.FINE
    columns = ((point >> grid.SUPREMACY_SHIFT) + np.arange(grid.FINE)) // grid.FINE
    drawn = tables[rows[:, None], columns].ravel()
    found = np.bincount(drawn, minlength=256).reshape(16, 16) / drawn.size
    assert found == pytest.approx(scorelines(*goals), abs=0.0008)
    results = [found[MARGIN > 0].sum(), found[MARGIN == 0].sum(), found[MARGIN < 0].sum()]
    assert results == pytest.approx(outcome_chances(*goals), abs=0.0006)


@pytest.mark.parametrize(
    ("tiebreaks", "reapply"),
    [
        (["goal-difference", "goals", *MUTUAL], "never"),
        ([*MUTUAL, "goal-difference", "goals"], "after-all"),
        ([*MUTUAL[:2], "away-goals", "wins"], "after-each"),
    ],
)
def test_the_last_round_of_a_group(tiebreaks, reapply):
    played = [("A", "B", 1, 0), ("C", "D", 1, 1), ("C", "A", 2, 1), ("B", "D", 1, 0)]
    rules = {"teams": 4, "meetings": 1, "tiebreaks": tiebreaks, "reapply_head_to_head": reapply}
    evidence = edition(rules, [f"{h} {x}-{y} {a}" for h, a, x, y in played] + ["A v D", "B v C"])
    view = outlook([-0.1, -0.1, 0, 0])
    first, second = scorelines(*view.at_home[0, 3]), scorelines(*view.at_home[1, 2])
    exact = np.zeros((4, 4))
    for a, d, b, c in product(range(9), repeat=4):
        levels = reference.order("ABCD", [*played, ("A", "D", a, d), ("B", "C", b, c)], rules)
        exact += first[a, d] * second[b, c] * np.array(reference.place_chances("ABCD", levels))
    assert simulate(evidence, view, runs=RUNS).positions == pytest.approx(exact, abs=CLOSE)


def test_points_are_the_convolution_of_the_matches():
    view = outlook([0.4, 0.1, 0, -0.2, -0.3])
    exact = np.ones(1)
    for rival in range(1, 5):
        for win, draw, loss in (
            outcome_chances(*view.at_home[0, rival]),
            outcome_chances(*view.at_home[rival, 0])[::-1],
        ):
            exact = np.convolve(exact, [loss, draw, 0, win])
    assert simulate(edition({"teams": 5}), view, runs=RUNS).points[0] == pytest.approx(exact, abs=CLOSE)


@pytest.mark.parametrize(
    ("spread", "drift"), [(0.1, 0), (0.15, 0), (0.29, 0), (0.6, 0), (0, 0.06), (0.36, 0.048)]
)
def test_strengths_are_drawn_afresh_and_drift(spread, drift):
    evidence = edition({"teams": 2, "meetings": 1}, ["A v B"])
    evidence = replace(evidence, today=evidence.today.replace(year=2029, month=11, day=21))  # 100 days before
    view = outlook([0.5, -0.2], spread, drift=drift)
    home, away = view.at_home[0, 1]
    shocks, weights = np.polynomial.hermite_e.hermegauss(31)
    supremacy = home - away + math.hypot(spread, 10 * drift) * math.sqrt(2) * shocks
    total = np.hypot(supremacy, 2 * math.sqrt(home * away))
    exact = weights @ outcome_chances((total + supremacy) / 2, (total - supremacy) / 2) / weights.sum()
    found = simulate(evidence, view, runs=16 * RUNS).points[0, [3, 1, 0]]
    assert found == pytest.approx(exact, abs=0.0006)


def test_totals_beyond_a_byte_are_kept():
    evidence = edition({"teams": 8, "meetings": 6, "points_for_win": 10})
    first_always_wins = np.where(np.arange(8)[:, None, None] < np.arange(8)[:, None], [10.0, 0], [0, 10.0])
    view = replace(outlook(8), at_home=first_always_wins)
    assert simulate(evidence, view, runs=2000).expected_points == pytest.approx(range(420, -1, -60), abs=0.1)


def test_a_price_replaces_the_model_and_its_uncertainty():
    evidence = edition({"teams": 2, "meetings": 1}, ["B v A"])
    simulation = simulate(evidence, outlook([1, 0], 2.0, priced={0: (2.2, 0.6)}), runs=RUNS)
    assert simulation.points[1, [3, 1, 0]] == pytest.approx(outcome_chances(2.2, 0.6), abs=CLOSE)


def test_extra_time_and_a_shoot_out():
    view = outlook([0.3, 0])
    goals = view.neutral[0, 1]
    after_a_draw = through(margins(goals / 3), 0.5)
    assert first_wins(final(neutral=True), view) == pytest.approx(
        through(margins(goals), after_a_draw), abs=CLOSE
    )
    straight = final(neutral=True, extra_time=False)
    assert first_wins(straight, view) == pytest.approx(through(margins(goals), 0.5), abs=CLOSE)
    listed = final(["final: B v A"], neutral=True)
    assert first_wins(listed, view, given=[Given("A", "B", 2, 2)]) == pytest.approx(after_a_draw, abs=CLOSE)


def test_a_host_is_at_home_on_a_neutral_ground():
    view, hosted = outlook(2), {"seasons": {"2030": {"hosts": ["B"]}}}
    goals = view.at_home[1, 0, ::-1]
    exact = through(margins(goals), through(margins(goals / 3), 0.5))
    assert first_wins(final(keys=hosted, neutral=True), view) == pytest.approx(exact, abs=CLOSE)
    abroad = {"seasons": {"2030": {"hosts": ["B", "Z"], "tie_hosts": {"final": ["Z"]}}}}
    assert first_wins(final(keys=abroad, neutral=True), view) == pytest.approx(0.5, abs=CLOSE)


def test_two_legs():
    view = outlook([0.1, 0])
    home, away = view.at_home[0, 1], view.at_home[1, 0, ::-1]
    both = np.convolve(margins(home), margins(away))
    extra_at_home, extra_away = (through(margins(goals / 3), 0.5) for goals in (home, away))
    assert first_wins(final(legs=2), view) == pytest.approx(through(both, extra_at_home), abs=CLOSE)
    drawn = through(both, (extra_at_home + extra_away) / 2)
    assert first_wins(final(legs=2, drawn_venues=True), view) == pytest.approx(drawn, abs=CLOSE)
    one_up = through(np.roll(margins(away), 1), extra_away)
    assert first_wins(final(["final: A 2-1 B"], legs=2), view) == pytest.approx(one_up, abs=CLOSE)


def test_a_bracket_of_given_tie_chances():
    strength = np.array([4.0, 3, 2, 1])
    beats = strength[:, None] / (strength[:, None] + strength)
    knockout = [{"stage": "semi-final", "ties": ["1 v 4", "2 v 3"]}, {"stage": "final"}]
    evidence = edition(
        {"teams": 4, "meetings": 0, "seeds": list("ABCD"), "knockout": knockout}, (), "tournament"
    )
    simulation = simulate(evidence, outlook(4, advance=beats), runs=RUNS)
    finalist = beats[np.arange(4), [3, 2, 1, 0]]
    other_half = np.array([[0, 1, 1, 0], [1, 0, 0, 1], [1, 0, 0, 1], [0, 1, 1, 0]])
    assert simulation.chances["final"] == pytest.approx(finalist, abs=CLOSE)
    assert simulation.chances["champion"] == pytest.approx(
        finalist * ((beats * other_half) @ finalist), abs=CLOSE
    )


def test_an_open_draw_is_fair_around_a_tie_that_is_known():
    rounds = [{"stage": stage, "pairing": "drawn"} for stage in ("quarter-final", "semi-final", "final")]
    evidence = edition(
        {"teams": 8, "meetings": 0, "knockout": rounds}, ["quarter-final: A v H"], "tournament"
    )
    wins = simulate(evidence, outlook(8), runs=RUNS).wins[0]
    meets = wins + wins.T
    assert meets[0, 7] == 1
    assert meets[1:7, 1:7] == pytest.approx((1 - np.eye(6)) / 5, abs=CLOSE)


def test_ties_by_strength_favour_the_stronger_three_times_in_four():
    evidence = edition({"teams": 2, "meetings": 2}, ["A 5-0 B"])
    view = outlook([0, 0.2], ties_by_strength=True)
    second_leg_won = outcome_chances(*view.at_home[1, 0])[0]
    assert 1 - first_wins(evidence, view) == pytest.approx(0.75 * second_leg_won, abs=CLOSE)


def test_a_decider_is_played_between_teams_level_on_points():
    evidence = edition({"teams": 2, "deciders": [{"place": 1}]}, ["A 5-0 B", "B 1-0 A"])
    view = outlook([0, 0.2])
    assert first_wins(evidence, view) == pytest.approx(through(margins(view.at_home[0, 1]), 0.5), abs=CLOSE)


def section(places, meetings, points):
    return {"places": places, "meetings": meetings, "points": points}


@pytest.mark.parametrize(
    "keys",
    [
        {"split": [section([1, 2], 2, "halved-up"), section([3, 4], 2, "whole")]},
        {"split": [section([1, 2], 2, "halved-down"), section([3, 4], 1, "halved-up")], "neutral": True},
        {"split": [section([1, 2, 3], 2, "halved-up"), section([4], 0, "whole")], "points_for_win": 2},
    ],
)
def test_a_split_with_halved_points(keys):
    rules = {
        "teams": 4,
        "meetings": 1,
        "tiebreaks": ["unrounded-points", "points-before-split", "wins"],
        **keys,
    }
    played = [("A", "B", 1, 0), ("C", "D", 1, 1), ("C", "A", 2, 1), ("B", "D", 1, 0), ("D", "A", 0, 0)]
    view = outlook([0.1, 0.2, 0, -0.2])
    goals = view.neutral if keys.get("neutral") else view.at_home

    def endings(fixtures):
        for picks in product(range(3), repeat=len(fixtures)):
            results = [
                (*pair, *[(1, 0), (0, 0), (0, 1)][pick]) for pair, pick in zip(fixtures, picks, strict=True)
            ]
            each = [outcome_chances(*goals[tuple(map("ABCD".index, pair))]) for pair in fixtures]
            yield results, math.prod(one[pick] for one, pick in zip(each, picks, strict=True))

    places, points = np.zeros((4, 4)), np.zeros(4)
    for last, first_chance in endings([("B", "C")]):
        orders = reference.by_lots(reference.order("ABCD", played + last, rules))
        for ranked in orders:
            for after, chance in endings(reference.fixtures_after_split(ranked, rules)):
                levels, totals = reference.final_table(ranked, played + last, after, rules)
                weight = first_chance * chance / len(orders)
                places += weight * np.array(reference.place_chances("ABCD", levels))
                points += weight * np.array([totals[team] for team in "ABCD"])
    simulation = simulate(edition(rules, [*written(played), "B v C"]), view, runs=RUNS)
    assert simulation.positions == pytest.approx(places, abs=CLOSE)
    assert simulation.expected_points == pytest.approx(points, abs=0.01)


def in_alphabetical_order(teams):
    """A single round robin that leaves no doubt."""
    return [f"{one} 1-0 {other}" for one, other in combinations(teams, 2)]


@pytest.mark.parametrize("extra_time", [False, True])
def test_the_higher_place_wins_a_level_tie_however_it_is_written(extra_time):
    round_ = {
        "stage": "final",
        "ties": ["2 v 1"],
        "legs": 2,
        "higher_place_wins": True,
        "extra_time": extra_time,
    }
    rules, view = {"teams": 2, "meetings": 1, "champion": "knockout", "knockout": [round_]}, outlook([0, 0.2])
    home, away = view.at_home[0, 1], view.at_home[1, 0, ::-1]
    if_level = through(margins(home / 3), 1) if extra_time else 1
    exact = through(np.convolve(margins(home), margins(away)), if_level)
    assert first_wins(edition(rules, ["A 1-0 B"]), view) == pytest.approx(exact, abs=CLOSE)
    level = simulate(edition(rules, ["A 1-0 B", "final: B 2-0 A", "final: A 3-1 B"]), view, runs=RUNS)
    assert chances(level, "champion")["A"] == pytest.approx(if_level, abs=CLOSE)
    assert settled_teams(level, "champion") == ("" if extra_time else "AB")


def test_a_best_of_three():
    view = outlook([0.2, 0])
    home, away = (through(margins(goals), 0.5) for goals in (view.at_home[0, 1], view.at_home[1, 0, ::-1]))

    def series(first, second, third=home):
        return first * second + (first * (1 - second) + (1 - first) * second) * third

    for matches, exact in [
        ([], series(home, away)),
        (["A 0-4 B"], series(0, away)),
        (["A 1-1 B pens 5-4", "B v A"], series(1, away)),
        (["A 1-1 B", "B 1-1 A"], series(0.5, 0.5)),  # the source gives no shoot-outs
        (["A 1-1 B", "B 0-1 A"], series(0.5, 1)),
        (["A 1-1 B", "B 0-1 A", "A v B"], home),
        (["A 1-0 B", "B 0-1 A", "A v B"], 1),
        (["A 1-1 B", "B 0-1 A", "A 0-1 B"], 0),
        (["A 1-0 B", "B 5-0 A", "A 2-2 B"], 0.5),
    ]:
        evidence = final([f"final: {match}" for match in matches], best_of=3)
        assert first_wins(evidence, view) == pytest.approx(exact, abs=CLOSE), matches


def test_a_second_chance_and_reseeding():
    knockout = [
        {"stage": "play-off", "ties": ["3 v 4", "5 v 6", "L1 v W2"]},
        {"stage": "semi-final", "ties": ["1 v W1", "2 v W3"], "pairing": "seeded"},
        {"stage": "final"},
    ]
    rules = {"teams": 6, "meetings": 1, "champion": "knockout", "knockout": knockout}
    strength = np.array([3.0, 1, 4, 2, 5, 2.5])
    beats = strength[:, None] / (strength[:, None] + strength)
    title, semi_final = np.zeros((2, 6))
    for picks in product((1, -1), repeat=6):
        third, spared = first = (2, 3)[:: picks[0]]
        second = (4, 5)[:: picks[1]]
        last = (spared, second[0])[:: picks[2]]
        better, worse = sorted((third, last[0]))
        semis = (0, worse)[:: picks[3]], (1, better)[:: picks[4]]
        decider = (semis[0][0], semis[1][0])[:: picks[5]]
        chance = math.prod(beats[tie] for tie in (first, second, last, *semis, decider))
        title[decider[0]] += chance
        semi_final[[0, 1, better, worse]] += chance
    simulation = simulate(
        edition(rules, in_alphabetical_order("ABCDEF")), outlook(6, advance=beats), runs=RUNS
    )
    assert simulation.chances["champion"] == pytest.approx(title, abs=CLOSE)
    assert simulation.chances["semi_final"] == pytest.approx(semi_final, abs=CLOSE)
    assert simulation.chances["play_off"].tolist() == [0, 0, 1, 1, 1, 1]


def test_the_third_place_match_is_played_and_can_be_given():
    knockout = [{"stage": "semi-final", "ties": ["1 v 4", "2 v 3"]}, {"stage": "final"}]
    rules = {"teams": 4, "meetings": 0, "seeds": list("ABCD"), "neutral": True, "knockout": knockout}
    evidence, view = edition(rules | {"third_place": True}, (), "tournament"), outlook([0.4, 0.1, 0, -0.2])
    beats = np.array(
        [[through(margins(g), through(margins(g / 3), 0.5)) for g in row] for row in view.neutral]
    )
    beaten = 1 - beats[np.arange(4), [3, 2, 1, 0]]
    other_half = np.array([[0, 1, 1, 0], [1, 0, 0, 1], [1, 0, 0, 1], [0, 1, 1, 0]])
    exact = beaten * ((beats * other_half) @ beaten)
    assert simulate(evidence, view, runs=RUNS).chances["third_place"] == pytest.approx(exact, abs=CLOSE)
    given = [Given("D", "B", 2, 1), Given("A", "D", 1, 0), Given("C", "B", 1, 0)]
    simulation = simulate(evidence, view, runs=1000, given=given)
    assert simulation.chances["third_place"].tolist() == [0, 0, 0, 1]
    assert settled_teams(simulation, "third_place") == "ABCD"


@pytest.mark.parametrize(
    ("hosted_by", "ground"), [("first-named", 1), ("higher-place", -1), ("more-points", 1)]
)
def test_who_hosts_a_tie_between_conferences(hosted_by, ground):
    """B are second in theirs with 6 points, and D first with 4. The conferences differ in size."""
    rules = {
        "teams": 5,
        "meetings": 1,
        "matches": 4,
        "conferences": {"West": list("ABC"), "East": list("DE")},
    }
    rules |= {"knockout": [{"stage": "final", "ties": ["2A v 1B"], "hosted_by": hosted_by}]}
    results = [
        *in_alphabetical_order("ABC"),
        "A 1-0 D",
        "A 1-0 E",
        "B 1-0 E",
        "D 1-0 B",
        "D 0-0 E",
        "C 1-0 D",
        "C 0-0 E",
    ]
    view = outlook(5)
    goals = view.at_home[0, 1][::ground]
    exact = through(margins(goals), through(margins(goals / 3), 0.5))
    simulation = simulate(edition(rules, results), view, runs=RUNS)
    assert simulation.chances["champion"] == pytest.approx([0, exact, 0, 1 - exact, 0], abs=CLOSE)


def test_play_offs_and_deciders_that_depend_on_a_gap():
    """The last match leaves the points at 4, 4 and 0; or 2, 4 and 1; or 1, 4 and 3, where C are second."""
    zones = [{"name": "up", "places": 3, "play_off_winner": True}]
    rules, view = {"teams": 3, "meetings": 1}, outlook(3)
    played, (win, draw, loss) = ["A 0-0 B", "B 1-0 C", "A v C"], outcome_chances(*view.at_home[0, 2])
    knockout = [{"stage": "final", "ties": ["1 v 2"], "neutral": True}]
    simulation = simulate(
        edition(rules | {"knockout": knockout, "knockout_within": 1, "zones": zones}, played), view, runs=RUNS
    )
    assert simulation.chances["final"] == pytest.approx([win, win + loss, loss], abs=CLOSE)
    assert chances(simulation, "up")["B"] == pytest.approx(draw + (win + loss) / 2, abs=CLOSE)
    decider = {"place": 2, "within": 1, "higher_place_wins": True}
    upper = through(margins(view.at_home[0, 1]), 1)
    last = simulate(edition(rules | {"deciders": [decider]}, played), view, runs=RUNS).positions[2, 2]
    assert last == pytest.approx(win + draw * upper, abs=CLOSE)
