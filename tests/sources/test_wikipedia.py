from collections import Counter

import pytest

from footy.errors import InputError
from footy.teams import known_name
from tests.support.sources import wikipedia
from tests.support.sources.replies import listing, utc

KNOCKOUTS_2022 = "sources/wikipedia/2022_world_cup_knockout_stage.html"


def page(
    score="2–1 (a.e.t.)", time="21:00 UTC+2", home_goals="Olmo 51' Merino 119'", note="", heading="Final"
):
    return f"""<html><head><title>UEFA Euro 2024 knockout stage - Wikipedia</title></head><body>{note}
    <div class="mw-heading"><h2>{heading}</h2></div><div class="footballbox">
    <span class="bday">2024-07-05</span><div class="ftime">{time}</div><table>
    <tr><th class="fhome">Spain</th><th class="fscore">{score}</th><th class="faway">Germany</th></tr>
    <tr class="fgoals"><td class="fhgoal">{home_goals}</td><td class="fagoal">Wirtz 90+4'</td></tr>
    </table></div></body></html>""".encode()


def test_all_64_matches_of_2022_agree_with_openfootball(read_saved):
    def facts(batch):
        return {
            (known_name("international", m.home), known_name("international", m.away), m.kickoff): (
                (m.season, m.stage, m.group, m.goals, m.extra_time, m.penalties)
            )
            for m in batch.listings
        }

    found = facts(read_saved("sources/wikipedia/2022_world_cup.html"))
    assert len(found) == 64
    assert found == facts(read_saved("tournaments/wc2022/results.json"))


def test_a_shoot_out_is_no_90_minute_score(read_saved):
    match = listing(read_saved(KNOCKOUTS_2022), "Croatia", "Brazil")
    assert (match.stage, match.goals, match.extra_time, match.penalties) == (
        "quarter-final",
        (0, 0),
        (1, 1),
        (4, 2),
    )


def test_a_groups_article_names_the_group_in_its_title(read_saved):
    batch = read_saved("sources/wikipedia/2022_world_cup_group_H.html")
    assert Counter((match.stage, match.group) for match in batch.listings) == {("group", "H"): 6}


def test_the_2026_markup_has_offsets_and_placeholders(read_saved):
    batch = read_saved("sources/wikipedia/2026_world_cup_knockout_stage.html")
    assert Counter((match.stage, match.status) for match in batch.listings) == {
        ("round-of-32", "scheduled"): 16
    }
    assert listing(batch, "South Africa", "Canada").kickoff == utc("2026-06-28T19:00")


def test_a_win_in_extra_time(read_saved):
    [match] = read_saved(page()).listings
    assert (match.competition, match.goals, match.extra_time, match.penalties) == (
        "euro",
        (1, 1),
        (2, 1),
        None,
    )


def test_a_90_minute_score_is_not_guessed(read_saved):
    batch = read_saved(page(home_goals="Olmo 51'"))
    assert (batch.listings[0].goals, batch.listings[0].extra_time) == (None, (2, 1))
    assert "do not add up" in batch.set_aside[0].reason


@pytest.mark.parametrize(
    ("time", "now", "status"),
    [
        ("21:00 UTC+2", "2024-07-05T18:00", "scheduled"),
        ("21:00 UTC+2", "2024-07-05T21:30", "live"),
        ("21:00 UTC+2", "2024-07-05T23:01", "finished"),
        ("21:00", "2024-07-05T23:01", "live"),
        ("21:00", "2024-07-06T08:00", "finished"),
    ],
)
def test_a_score_is_not_final_until_well_after_kick_off(read_saved, time, now, status):
    assert read_saved(page("1–0", time), now=utc(now)).listings[0].status == status


def test_a_page_saved_during_play_stays_live(read_saved):
    saved = page("1–0", note="<!-- Cached time: 20240705194000 -->")
    assert read_saved(saved).listings[0].status == "live"


@pytest.mark.parametrize(
    ("note", "kickoff"),
    [
        ("", None),
        ("<p>All times are local.</p>", None),
        ("<p>Times are CET (UTC+1) or CEST (UTC+2).</p>", None),
        ("<p>All times listed are CEST (UTC+2).</p>", utc("2024-07-05T16:00")),
    ],
)
def test_a_time_in_an_unknown_zone_is_no_kick_off(read_saved, note, kickoff):
    assert read_saved(page(time="18:00 (20:00 UTC+4)", note=note)).listings[0].kickoff == kickoff


def test_qualifying_matches_are_left_out(read_saved):
    with pytest.raises(InputError, match="no match boxes"):
        read_saved(page(heading="Qualification"))


def test_a_cut_off_or_redesigned_page_is_refused(shared, read_saved):
    with pytest.raises(InputError, match="cut off"):
        read_saved((shared / KNOCKOUTS_2022).read_bytes()[:400_000])
    with pytest.raises(InputError, match="no match boxes"):
        read_saved(page().replace(b"fhome", b"team-one"))


CENTRAL = "<p>Times are CET/CEST, as listed by UEFA (local times, if different, are in parentheses).</p>"


def test_the_league_phase_has_its_stage_and_central_european_times(shared, read_saved):
    saved = shared / "season-2026-27/wikipedia/2026-27_champions_league_league_phase_boxes.json"
    boxes = wikipedia.boxes_from(wikipedia.wikitext_of(saved))
    batch = read_saved(wikipedia.page("2026–27 UEFA Champions League league phase", CENTRAL, boxes))
    assert {(m.competition, m.season, m.stage) for m in batch.listings} == {
        ("champions-league", "2026-27", "league")
    }
    assert (len(batch.listings), sum(m.status == "finished" for m in batch.listings)) == (144, 72)
    assert listing(batch, "AEK Athens", "LASK").kickoff == utc("2026-09-08T16:45")
    assert listing(batch, "Lens", "Como").kickoff == utc("2026-11-04T20:00")


def test_the_knockout_phase_takes_its_stages_from_the_headings(read_saved):
    rounds = {"Knockout phase play-offs": "play-off", "Round of 16": "round-of-16", "Final": "final"}
    parts = [
        wikipedia.heading(name)
        + wikipedia.heading("Matches", 3)
        + wikipedia.box("2026-02-17", "21:00", name[:3], "1–0", "Celtic")
        for name in rounds
    ]
    batch = read_saved(wikipedia.page("2025–26 UEFA Champions League knockout phase", CENTRAL, *parts))
    assert [match.stage for match in batch.listings] == list(rounds.values())
