import json
from collections import Counter

import pytest

from footy.errors import InputError
from footy.teams import known_name
from tests.support.sources.replies import books, listing

JUNE, JULY = "sources/espn/fifa.world_all_2026-06-21.json", "sources/espn/fifa.world_all_2026-07-18.json"
ALL_LEAGUES = "sources/espn/all-leagues_day_2026-03-21.json"


def test_all_102_results_agree_with_openfootball(read_saved):
    def results(batch):
        return {
            (known_name("international", m.home), known_name("international", m.away)): (
                (m.stage, m.group, m.goals, m.extra_time, m.penalties)
            )
            for m in batch.listings
            if m.status == "finished"
        }

    found = results(read_saved(JULY))
    assert len(found) == 102
    assert found.items() <= results(read_saved("sources/openfootball/worldcup_2026.json")).items()


def test_placeholders_are_left_out_and_an_unplayed_match_has_no_score(read_saved):
    batch = read_saved(JUNE)
    found = Counter((match.status, match.goals is not None) for match in batch.listings)
    assert found == {("finished", True): 37, ("live", True): 1, ("scheduled", False): 34}


def test_a_postponed_match_with_the_score_0_is_unplayed(read_saved):
    batch = read_saved(ALL_LEAGUES, "premier-league")
    assert len(batch.listings) == 5
    match = listing(batch, "Manchester City", "Crystal Palace")
    assert (match.status, match.goals) == ("postponed", None)


def test_a_match_paused_before_extra_time_is_live(read_saved):
    batch = read_saved("sources/espn/fifa.world_day_end-of-regulation_2026-07-11.json")
    assert listing(batch, "Norway", "England").status == "live"


def test_a_price_before_kick_off_is_the_latest_and_not_yet_closing(read_saved):
    batch = read_saved(JULY)
    final = listing(batch, "Spain", "Argentina")
    assert books(batch, final) == {"DraftKings": (2.25, 3.0, 3.55)}
    assert books(batch, final, "over-under")["DraftKings"] == pytest.approx((2.5, 2.25, 1 + 100 / 155))
    assert not batch.prices.closing.any()


def test_an_in_play_price_is_never_taken(shared, read_saved):
    batch = read_saved(JUNE)
    [live] = [match for match in batch.listings if match.status == "live"]
    assert books(batch, live) == {}
    assert books(batch, live, closing=True)["DraftKings"] == pytest.approx((1 + 100 / 230, 4.5, 8))
    unmarked = read_saved((shared / JUNE).read_bytes().replace(b'"current"', b'"other"'))
    assert books(unmarked, live) == books(unmarked, live, closing=True) == {}


def test_a_time_that_is_not_fixed_is_no_kick_off(shared, read_saved):
    reply = json.loads((shared / JULY).read_bytes())
    reply["events"][-1]["competitions"][0]["timeValid"] = False
    assert read_saved(json.dumps(reply).encode()).listings[-1].kickoff is None


def test_a_day_without_matches_is_no_fault(read_saved):
    assert read_saved("sources/espn/fifa.world_day_empty.json").listings == []


def test_errors_other_competitions_and_redesigns_are_refused(shared, read_saved):
    with pytest.raises(InputError, match="not a reply with matches"):
        read_saved("sources/espn/error_400.json")
    with pytest.raises(InputError, match="about world-cup, not euro"):
        read_saved(JULY, "euro")
    with pytest.raises(InputError, match="layout"):
        read_saved((shared / JULY).read_bytes().replace(b'"competitors"', b'"sides"'))
