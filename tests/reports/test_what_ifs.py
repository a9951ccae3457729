"""What-ifs in a fan's words, against exact sums and against the same thing said in figures."""

from itertools import product

import numpy as np
import pytest

from footy.api import Footy
from footy.cycle.scenario import Adjustment, Points, Scenario
from footy.errors import InputError
from footy.probability.goals import outcome_chances, scorelines
from footy.reports.shared.given import as_typed, read_scenario
from footy.reports.shared.selection import select_evidence
from footy.simulation.simulate import simulate
from footy.simulation.state.what_if import Given
from tests.simulation import reference
from tests.simulation.test_exact import MARGIN, final, margins, through
from tests.support.editions import chances, edition, outlook, settled_teams, written

RUNS, CLOSE = 400_000, 0.004


def beat(winner, loser):
    return Given(winner, loser, 1, 0, any_ground=True, any_score=True)


def draw(first, second):
    return Given(first, second, 1, 1, any_ground=True, any_score=True)


def test_a_win_or_a_draw_with_no_score_has_each_score_that_fits():
    played = [("A", "B", 1, 0), ("C", "D", 1, 1), ("C", "A", 2, 1), ("B", "D", 1, 0)]
    rules = {"teams": 4, "meetings": 1, "tiebreaks": ["goal-difference", "goals"]}
    evidence, view = edition(rules, [*written(played), "A v D", "B v C"]), outlook([-0.1, -0.1, 0, 0])
    first, second = (
        scorelines(*view.at_home[0, 3]) * (MARGIN < 0),
        scorelines(*view.at_home[1, 2]) * (MARGIN == 0),
    )
    exact = np.zeros((4, 4))
    for (a, d), (b, c) in product(np.argwhere(first > 1e-5), np.argwhere(second > 1e-5)):
        levels = reference.order("ABCD", [*played, ("A", "D", a, d), ("B", "C", b, c)], rules)
        exact += first[a, d] * second[b, c] * np.array(reference.place_chances("ABCD", levels))
    found = simulate(evidence, view, runs=RUNS, given=[beat("D", "A"), draw("C", "B")]).positions
    assert found == pytest.approx(exact / exact.sum(axis=1), abs=CLOSE)


def test_a_win_that_clinches_the_title_settles_it_and_one_that_leaves_it_to_goals_does_not():
    evidence = edition({"teams": 3, "meetings": 1}, ["A 1-0 B", "B 2-0 C", "C v A"])
    won, lost = (
        simulate(evidence, outlook(3), runs=RUNS, given=[one]) for one in (beat("A", "C"), beat("C", "A"))
    )
    assert (chances(won, "champion")["A"], settled_teams(won, "champion")) == (1, "ABC")
    assert 0 < chances(lost, "champion")["C"] < 1
    assert "C" not in settled_teams(lost, "champion")


@pytest.mark.parametrize(("winner", "sign"), [("AB", 1), ("BA", -1)])
def test_a_first_leg_won_by_any_score(winner, sign):
    view, tie = outlook([0.3, 0]), final(["final: B v A"], legs=2)
    first = margins(view.at_home[1, 0, ::-1]) * (np.sign(np.arange(-15, 16)) == sign)
    level = through(margins(view.at_home[0, 1] / 3), 0.5)
    exact = through(np.convolve(first / first.sum(), margins(view.at_home[0, 1])), level)
    found = simulate(tie, view, runs=RUNS, given=[beat(*winner)])
    assert chances(found, "champion")["A"] == pytest.approx(exact, abs=CLOSE)


def test_words_take_the_next_meeting_and_a_score_the_next_at_that_ground():
    evidence, view = edition({"teams": 2}, ["B v A", "A v B"]), outlook(2)
    for given, left in (
        (beat("A", "B"), view.at_home[0, 1]),
        (Given("A", "B", 1, 0), view.at_home[1, 0, ::-1]),
    ):
        points = simulate(evidence, view, runs=RUNS, given=[given]).points[0, [6, 4, 3]]
        assert points == pytest.approx(outcome_chances(*left), abs=CLOSE)


def test_an_adjustment_moves_the_expected_margin_of_priced_matches_too():
    evidence = edition({"teams": 3, "meetings": 1}, ["B v A"])
    before = outlook([0.2, 0, 0], priced={0: (2.2, 0.6)})
    after = Scenario(adjustments=(Adjustment("A", -0.3),)).outlook(before, evidence)
    margin = np.subtract(*np.moveaxis(after.at_home - before.at_home, -1, 0))
    assert margin == pytest.approx(np.array([[0, -0.3, -0.3], [0.3, 0, 0], [0.3, 0, 0]]))
    assert np.subtract(*after.priced[0]) == pytest.approx(1.9)


def test_what_people_type(analyst):
    evidence = select_evidence(analyst.workspace, "islands", None, None, with_history=False)

    def read(text):
        return read_scenario(analyst.workspace, evidence, [text]).given[0]

    meanings = {
        "arran  BEAT bute": beat("Arran", "Bute"),
        "Arran lose to Bute": beat("Bute", "Arran"),
        "Arran lost to Bute 1–3": Given("Bute", "Arran", 3, 1, any_ground=True),
        "Arran draw Bute": draw("Arran", "Bute"),
        "Arran and Bute draw 0-0": Given("Arran", "Bute", 0, 0, any_ground=True),
        "Arran 0:2 Bute": Given("Arran", "Bute", 0, 2),
        "Arran −10 points": Points("Arran", -10),
        "Arran are docked 1 pt": Points("Arran", -1),
        "Arran +3 points": Points("Arran", 3),
    }
    for text, meaning in meanings.items():
        assert read(text) == read(as_typed(meaning)) == meaning
    causes = {
        "Arran thrash Bute": "is not a result",
        "Aran beat Bute": "Did you mean Arran",
        "Arran beat Bute 1-1": "does not fit",
        "Arran -999 points": "at most 200 points",
    }
    for text, cause in causes.items():
        with pytest.raises(InputError, match=cause):
            read(text)


def test_a_deduction_and_an_injury_through_the_api(analyst):
    def points(**scenario):
        frame = Footy(analyst.workspace.home).forecast("islands", runs=20_000, **scenario)
        return frame.set_index("team")["expected_points"]

    plain = points()
    assert dict(points(given="Arran -10 points") - plain) == pytest.approx(
        dict.fromkeys(plain.index, 0) | {"Arran": -10}
    )
    change = points(adjust="Arran -0.5") - plain
    assert change["Arran"] < -0.8
    assert change.drop("Arran").min() > -0.02
