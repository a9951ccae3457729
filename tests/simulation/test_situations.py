"""Rulings, what-ifs, splits and imperfect data."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pandas as pd
import pytest

from footy.competitions.audit import audit
from footy.core.evidence import Cancelled
from footy.errors import CannotForecast, InputError
from footy.simulation.simulate import simulate
from footy.simulation.standings import standings
from footy.simulation.state.edition import edition_state
from footy.simulation.state.what_if import Given
from tests.support.editions import chances, day, edition, outlook, settled_teams

SPLIT = {"teams": 4, "meetings": 1, "split_after": 2, "zones": [{"name": "top", "places": "1-2"}]}
LEVEL_AT_SPLIT = ["A 1-0 B", "A 1-0 C", "A 1-0 D", "B 0-0 C", "B 1-0 D", "C 1-0 D"]
CUP = {
    "teams": 6,
    "groups": 2,
    "meetings": 1,
    "neutral": True,
    "knockout": [{"stage": "semi-final", "ties": ["1A v 2B", "1B v 2A"]}, {"stage": "final"}],
}
GROUPS = ["A 1-0 B", "A 1-0 C", "B 1-0 C", "D 1-0 E", "D 1-0 F", "E 0-0 F"]


def run(evidence, **options):
    return simulate(evidence, outlook(len(evidence.teams), 0.2), runs=20_000, **options)


def order(evidence):
    return "".join(standings(evidence)["team"])


def cup(*matches):
    return edition(CUP, matches, "tournament")


def test_an_award_replaces_a_score_or_supplies_one():
    awards = [{"home": "a", "away": "B", "score": "0-3", "date": day(1)}]
    for matches in (["A 2-0 B", "B v A"], ["A v B", "B v A"], ["B v A"]):
        evidence = edition({"teams": 2}, matches, awards=awards)
        assert standings(evidence)[["team", "played", "goals_for"]].to_numpy().tolist() == [
            ["B", 1, 3],
            ["A", 1, 0],
        ]
        assert [match[:2] for match in edition_state(evidence).remaining] == [(1, 0)]


def test_an_award_goes_to_the_nearest_meeting_and_waits_for_its_date():
    awards = [{"home": "A", "away": "B", "score": "0-3", "date": day(3)}]
    evidence = edition({"teams": 2, "meetings": 4}, ["A 1-0 B", "B v A", "A 5-0 B"], awards=awards)
    assert standings(evidence)["goals_for"].tolist() == [3, 1]
    assert standings(replace(evidence, today=day(2)))["goals_for"].tolist() == [6, 0]


def test_the_points_for_a_win_reach_the_table_the_runs_and_what_is_settled():
    rules = {"teams": 3, "points_for_win": 5, "points_for_draw": 2}
    evidence = edition(rules, ["A 1-0 B", "A 1-0 C", "C 0-0 B", "B 0-0 A"])
    assert standings(evidence)["points"].tolist() == [12, 4, 2]
    simulation = run(evidence)
    assert (simulation.lowest_points + np.flatnonzero(simulation.points[0])).tolist() == [12, 14, 17]
    assert settled_teams(simulation, "champion") == "B"  # two wins bring C level with A


def test_a_deduction_reaches_the_forecast():
    simulation = run(edition({"teams": 2}, deductions=[{"team": "A", "points": -7, "date": day(0)}]))
    assert simulation.lowest_points == -7
    assert chances(simulation, "champion") == {"A": 0, "B": 1}
    assert settled_teams(simulation, "champion") == "AB"


def test_a_users_ruling_must_name_a_team_of_the_edition():
    deduction = {"team": "Aa", "points": 3, "date": day(0), "file": "own.toml"}
    evidence = edition({"teams": 2}, deductions=[deduction])
    assert order(evidence) == "AB"
    assert audit(evidence).why_no_table.startswith("own.toml: 'Aa' is not a team of Test 2030.")
    with pytest.raises(CannotForecast, match="'Aa' is not a team"):
        run(evidence)


def test_a_live_table_waits_for_both_head_to_head_matches():
    rules = {"teams": 3, "tiebreaks": ["head-to-head-points", "goal-difference"]}
    matches = ["A 1-0 B", "B 5-0 C"]
    assert order(edition(rules, matches)) == "ABC"
    assert order(edition(rules | {"head_to_head_needs_all_meetings": True}, matches)) == "BAC"


def test_a_table_needs_no_format_and_no_teams():
    evidence = edition({"teams": 3, "until": "1999"}, ["C 1-0 A", "B 3-0 A"])
    assert order(evidence) == "BCA"
    assert standings(replace(evidence, groups={})).empty
    with pytest.raises(CannotForecast, match="no file for its format"):
        run(evidence)


@pytest.mark.parametrize(
    ("groups", "cause"),
    [
        ({"A": "A"}, "has 6 teams, but its data names 1"),
        (dict.fromkeys("ABCDEF", ""), "no group for 6 of its teams"),
        (dict(zip("ABCDEF", "AAAABB", strict=True)), "2 groups of 3, but its data has 4 in A, 2 in B"),
    ],
)
def test_teams_and_groups_must_fit_the_format(groups, cause):
    with pytest.raises(CannotForecast, match=cause):
        run(replace(cup(), groups=groups))


def test_unlisted_meetings_follow_the_format():
    evidence = edition({"teams": 2, "meetings": 3, "split_after": None}, ["B 1-0 A"])
    assert [match[:2] for match in edition_state(evidence).remaining] == [(0, 1), (1, 0)]
    overlisted = edition({"teams": 2}, ["A v B", "A 1-0 B", "B 1-0 A"])
    assert edition_state(overlisted).remaining == []


def test_overdue_and_undated_fixtures_are_still_played():
    evidence = edition({"teams": 2}, ["A v B", "B v A"])
    evidence.history.loc[1, "date"] = pd.NaT
    assert run(replace(evidence, today=day(400))).points[0, 6] > 0


def test_a_league_phase_gets_stand_ins_for_missing_fixtures():
    state = edition_state(
        edition({"teams": 10, "meetings": 1, "opponents": 4}, ["A 1-0 B", "C v A"], "tournament")
    )
    pairs = [match.pair for match in state.table.matches]
    assert np.bincount(np.ravel(pairs)).tolist() == [4] * 10
    assert len(set(pairs)) == 20


def test_fixtures_after_a_split_decide_a_tie_at_the_line():
    open_tie = run(edition(SPLIT, LEVEL_AT_SPLIT))
    assert chances(open_tie, "top")["C"] == pytest.approx(0.5, abs=0.02)
    assert settled_teams(open_tie, "top") == "AD"
    evidence = edition(SPLIT, [*LEVEL_AT_SPLIT, "C v A"])
    assert order(evidence) == "ACBD"
    assert chances(run(evidence), "top") == {"A": 1, "B": 0, "C": 1, "D": 0}
    assert settled_teams(run(evidence), "top") == "ABCD"


def test_a_result_entered_twice_neither_splits_nor_ends_a_season():
    assert settled_teams(run(edition(SPLIT, ["A 1-0 B", "A 1-0 B", "C 1-0 D"])), "top") == ""
    doubled = edition({"teams": 3, "meetings": 1}, ["A 0-0 B", "A 0-0 B", "C 1-0 A"])
    assert settled_teams(run(doubled), "champion") == "A"


def test_nobody_leaves_a_half():
    assert order(edition(SPLIT, [*LEVEL_AT_SPLIT, "C 0-1 A", "B 9-0 D"])) == "ACBD"


def test_real_ties_show_what_lots_decided():
    assert settled_teams(run(cup(*GROUPS)), "semi_final") == "ABCD"
    evidence = cup(*GROUPS, "semi-final: F v A")
    assert order(evidence) == "ABCDFE"
    assert chances(run(evidence), "semi_final") == {"A": 1, "B": 1, "C": 0, "D": 1, "E": 0, "F": 1}
    assert settled_teams(run(evidence), "semi_final") == "ABCDEF"


def test_an_open_draw_settles_who_is_through_but_not_in_which_place():
    knockout = [{"stage": "final", "pairing": "drawn", "ties": ["1 v 2"]}]
    rules = {"teams": 3, "meetings": 1, "knockout": knockout}
    simulation = run(edition(rules, ["A 0-0 B", "B 0-0 C", "C 0-0 A", "final: B v C"]))
    assert chances(simulation, "final") == {"A": 0, "B": 1, "C": 1}
    assert settled_teams(simulation, "final") == "ABC"
    assert not set(settled_teams(simulation, "champion")) & {"B", "C"}


@pytest.mark.parametrize("pairing", ["bracket", "drawn"])
@pytest.mark.parametrize(("left_out", "put_last"), [("A", ""), ("B", ""), ("C", ""), ("D", ""), ("D", "CD")])
def test_of_level_teams_the_one_without_a_tie_is_out(pairing, left_out, put_last):
    """A to D draw every match, and three of them go through, one as the best third."""
    ties = ["1A v 3A/B/C", "1B v 3A/B/C", "1C v 2A", "2B v 2C"]
    first = {"stage": "quarter-final", "pairing": pairing, "ties": ties}
    rules = {
        "teams": 12,
        "groups": 3,
        "meetings": 1,
        "knockout": [first, {"stage": "semi-final"}, {"stage": "final"}],
    }
    groups = [f"{home} 0-0 {away}" for home, away in combinations("ABCD", 2)]
    groups += [f"{home} 1-0 {away}" for group in ("EFGH", "IJKL") for home, away in combinations(group, 2)]
    one, two, three = sorted(set("ABCD") - {left_out})
    real = [f"quarter-final: {tie}" for tie in (f"{one} v G", f"E v {three}", f"I v {two}", "F v J")]
    rulings = [{"team": team, "points": 0, "last": True, "date": day(0)} for team in put_last]
    through = chances(run(edition(rules, groups + real, "tournament", deductions=rulings)), "quarter_final")
    assert [through[team] for team in (one, two, three, left_out)] == [1, 1, 1, 0]


def test_real_ties_make_up_for_a_missing_result():
    simulation = run(cup(*GROUPS[:-1], "semi-final: A v F", "semi-final: D v B", "final: F v B"))
    assert chances(simulation, "final") == {"A": 0, "B": 1, "C": 0, "D": 0, "E": 0, "F": 1}
    assert settled_teams(simulation, "champion") == "ACDE"


def test_a_tie_that_the_table_rules_out_is_refused():
    with pytest.raises(CannotForecast, match=r"C has a knockout tie .* that place 3 does not lead to"):
        run(cup(*GROUPS, "semi-final: C v D"))


def test_a_level_tie_without_its_shoot_out_stays_open():
    simulation = run(cup(*GROUPS, "semi-final: B 1-1 D aet 1-1"))
    assert chances(simulation, "final")["B"] == pytest.approx(0.5, abs=0.02)


def test_a_given_result_equals_a_real_one():
    rules = {"teams": 3}
    supposed = run(edition(rules, ["A v B", "B v A"]), given=[Given("B", "A", 2, 0), Given("B", "A", 0, 1)])
    real = run(edition(rules, ["A 1-0 B", "B 2-0 A"]))
    assert (supposed.positions == real.positions).all()


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ([Given("A", "Z", 1, 0)], "'Z' is not a team"),
        ([Given("A", "D", 1, 0)], "no match left"),
        ([Given("A", "B", 1, 0)] * 2, "no match left"),
        ([Given("A", "B", 41, 0)], "0 to 40 goals"),
        ([Given("A", "B", 1, 0)] * 401, "At most 400"),
    ],
)
def test_a_given_result_must_be_possible(given, cause):
    with pytest.raises(InputError, match=cause):
        run(cup(), given=given)


def test_stakes_are_the_chances_given_each_result():
    evidence = cup(*GROUPS[:-1], "E v F")
    stakes = run(evidence, watch=[5, 0, 99]).stakes.set_index(["outcome", "team", "result"])
    assert set(stakes["match_id"]) == {5}
    through = stakes["probability"].sort_index()["semi_final", "E"]
    assert through.to_dict() == pytest.approx({"H": 1, "D": 0.5, "A": 0}, abs=0.03)


def test_stakes_of_a_knockout_match():
    stakes = run(cup(*GROUPS, "semi-final: B v D"), watch=[6]).stakes
    through = stakes[(stakes["team"] == "B") & (stakes["outcome"] == "final")].set_index("result")[
        "probability"
    ]
    assert through.to_dict() == pytest.approx({"H": 1, "D": 0.5, "A": 0}, abs=0.03)


def test_seeded_pairing_gives_the_best_team_the_worst_survivor():
    knockout = [
        {"stage": "quarter-final", "ties": ["3 v 6", "4 v 5"]},
        {"stage": "semi-final", "pairing": "seeded", "ties": ["1 v W1", "2 v W2"]},
        {"stage": "final"},
    ]
    rules = {"teams": 6, "meetings": 0, "seeds": list("ABCDEF"), "knockout": knockout}
    wins = run(edition(rules, ["quarter-final: C 1-0 F", "quarter-final: D 0-1 E"], "tournament")).wins[1]
    assert (wins + wins.T)[[0, 1], [4, 2]].tolist() == [1, 1]


def test_a_model_that_gives_no_number_is_refused():
    with pytest.raises(CannotForecast, match="not a number"):
        simulate(edition({"teams": 2}), outlook([0, np.nan]), runs=1)


def test_as_of_a_rulings_own_day_it_has_not_been_made():
    evidence = edition({"teams": 2}, ["A 1-0 B"], deductions=[{"team": "A", "points": 4, "date": day(1)}])
    assert [order(e) for e in (evidence, evidence.as_of(day(1)), evidence.as_of(day(2)))] == [
        "BA",
        "AB",
        "BA",
    ]


def test_a_cancelled_match_is_not_played_unless_it_is_awarded():
    def ending(**rulings):
        return replace(
            edition({"teams": 2}, ["A 1-0 B"], **rulings), cancelled=(Cancelled("B", "A", day(1)),)
        )

    assert chances(run(ending()), "champion") == {"A": 1, "B": 0}
    assert settled_teams(run(ending()), "champion") == "AB"
    assert settled_teams(run(ending().as_of(day(1))), "champion") == ""
    awarded = ending(awards=[{"home": "B", "away": "A", "score": "3-0", "date": day(1)}])
    assert chances(run(awarded), "champion") == {"A": 0, "B": 1}


def test_a_ruled_winner_does_not_give_away_an_unfinished_table():
    winners = [{"team": "B", "beat": "E", "date": day(0)}]
    early = run(edition(CUP, GROUPS[:2], "tournament", winners=winners))
    assert (early.positions == run(cup(*GROUPS[:2])).positions).all()
    assert chances(run(edition(CUP, GROUPS, "tournament", winners=winners)), "champion")["B"] == 1


def test_a_tie_that_results_have_decided_can_be_given_before_it_is_listed():
    given = [Given("D", "E", 0, 1), Given("E", "F", 1, 0), Given("E", "A", 2, 0), Given("D", "B", 1, 0)]
    simulation = run(cup(*GROUPS[:-1]), given=given)
    assert chances(simulation, "champion")["E"] == 1
    assert settled_teams(simulation, "champion") == "ABCDEF"
    with pytest.raises(InputError, match="A and E have no match left"):
        run(cup(*GROUPS), given=[Given("A", "E", 1, 0)])


def test_a_draw_is_not_known_on_the_morning_after_the_round_before():
    drawn = [{"stage": stage, "pairing": "drawn"} for stage in ("quarter-final", "semi-final", "final")]
    played = [f"quarter-final: {tie[0]} 1-0 {tie[1]}" for tie in ("AE", "BF", "CG", "DH")]
    evidence = edition(
        {"teams": 8, "meetings": 0, "knockout": drawn}, [*played, "semi-final: A v B"], "tournament"
    )
    assert len(evidence.as_of(day(4)).matches) == 5
    evidence.history.loc[4, "date"] = pd.Timestamp(day(20))
    assert [len(evidence.as_of(day(number)).matches) for number in (4, 5, 6)] == [4, 4, 5]


def test_a_given_result_cannot_contradict_a_later_round():
    evidence = cup(*GROUPS, "semi-final: B v D", "final: A v B")
    assert chances(run(evidence, given=[Given("B", "D", 1, 0)]), "final")["B"] == 1
    with pytest.raises(InputError, match="known to have gone through"):
        run(evidence, given=[Given("B", "D", 0, 1)])


def test_a_table_match_known_only_after_extra_time_counts():
    evidence = edition({"teams": 2, "meetings": 1}, ["A v B aet 1-2"])
    assert order(evidence) == "BA"
    assert chances(run(evidence), "champion")["B"] == 1
