import gc
import weakref

from footy.competitions.audit import audit
from footy.simulation.state.edition import edition_state
from tests.support.editions import edition


def test_each_evidence_has_its_own_answer():
    first, second = (edition({"teams": 2}, [result]) for result in ("A 1-0 B", "A 0-1 B"))
    assert edition_state(first) is edition_state(first)
    assert [edition_state(one).table.best.tolist() for one in (first, second)] == [[0, 1], [1, 0]]


def test_answers_go_as_soon_as_their_evidence_does():
    evidence = edition({"teams": 2}, ["A 1-0 B"])
    kept = [weakref.ref(one) for one in (evidence, audit(evidence), edition_state(evidence))]
    gc.disable()
    try:
        del evidence
        assert [one() for one in kept] == [None, None, None]
    finally:
        gc.enable()
