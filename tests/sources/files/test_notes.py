"""What free text beside a score says of it."""

import pytest

from footy.errors import InputError


def tie(read, note, score="1-1", sides="Aa,Bb", headers="Score,Notes"):
    return read(f'Date,Round,Home,Away,{headers}\n9/12/22,QF,{sides},{score},"{note}"', "world-cup")


def match(read, note, score="2-1", header="Notes"):
    (listing,) = read(f'Date,Home,Away,Score,{header}\n10/10/25,Celtic,Hearts,{score},"{note}"').listings
    return listing


@pytest.mark.parametrize(("winner", "loser", "kicks"), [("Aa", "Bb", (4, 2)), ("Bb", "Aa", (2, 4))])
@pytest.mark.parametrize(
    "note",
    [
        *("{W} through 4-2 on penalties", "{W} go through 4-2 on pens", "{W} advanced on penalties (4-2)"),
        *("{W} beat {L} 4-2 on pens", "{W} knocked {L} out 4-2 on pens", "{W} won 4-2 on pens against {L}"),
        *("{L} lost 4-2 on penalties", "{L} lost 2-4 on pens to {W}", "{L} beaten 4-2 on pens by {W}"),
        *("{L} knocked out 4-2 on pens", "{L} defeated by {W} 4-2 on pens", "Lost 4-2 on pens to {W}"),
        *("{W} 4-2 pens", "4-2 on pens to {W}", "2-4 on pens to {W}", "4-2 pens ({W})", "4-2 to {W} on pens"),
        *("{W} 4-2 {L} on pens", "{L} 2-4 {W} (pens)", "Pens: {L} 2, {W} 4 ", "Penalties: {W} won 4-2"),
        *("AET, {W} won 4-2 on penalties", "2-2 on aggregate; {W} won 4-2 on penalties", "{W} won 2-4 pens"),
        *("{W} won on pens, 4-2", "{W} won, 4-2 on pens", "4-2 on pens; {W} through", "{W} win 4–2 (p)"),
        *("Went to penalties. {W} won 4-2", "{W} won a tense shoot-out 4-2", "Won by {W} 4-2 on penalties"),
        *("{W} won 4-2 on pens after a 1-1 draw", "HT 1-0; {W} won on pens 4-2", "1-1 aet {W} won 4-2 pens"),
        *("{L} won 2-1 in the first leg, {W} won 4-2 on pens", "Holders {W} FC won 4-2 on pens"),
        *("{W} won 4-2 on pens to reach the final", "{L} led at half time but {W} won 4-2 on pens"),
    ],
)
def test_the_named_winner_of_a_shoot_out_goes_through(read, note, winner, loser, kicks):
    batch = tie(read, note.format(W=winner, L=loser))
    assert (batch.listings[0].extra_time, batch.listings[0].penalties, batch.set_aside) == ((1, 1), kicks, [])


@pytest.mark.parametrize(
    ("sides", "note", "kicks"),
    [
        ("Dundee,Dundee United", "Dundee Utd won 4-2 on pens", (2, 4)),
        ("Dundee United,Dundee", "Dundee won 4-2 on pens", (2, 4)),
        ("Kings Arms,Red Lion Rovers", "Rovers won 4-2 on pens", (2, 4)),
        ("Kings Arms,St Mirren", "St. Mirren won 4-2 on pens", (2, 4)),
        ("Aa,Schalke 04", "Schalke 04 4-2 pens", (2, 4)),
        ("Aa,Dog & Duck", "Dog and Duck won 4-2 on pens", (2, 4)),
        ("Home Farm,Bb", "Home Farm lost 4-2 on pens", (2, 4)),
        ("Spain,Turkey", "Türkiye won 4-2 on pens", (2, 4)),
        ("Aa,Bb", "Away win 4-2 on pens", (2, 4)),
        ("Aa,Bb", "Hosts lost 4-2 on pens", (2, 4)),
        ("Aa,Bb", "2-4 on pens", (2, 4)),
        ("Aa,Bb", "AET (4-2 pens); crowd 400", (4, 2)),
    ],
)
def test_a_side_may_be_named_in_any_way_that_fits_only_one(read, sides, note, kicks):
    assert tie(read, note, sides=sides).listings[0].penalties == kicks


@pytest.mark.parametrize(
    ("note", "reason"),
    [
        *(
            (note, "Bb won on penalties, but not by")
            for note in ("Bb won on penalties", "Aa lost on pens", "Bb won on pens after trailing 3-1")
        ),
        *(
            (note, "does not say plainly which side")
            for note in (
                *("Jambos won 4-2 on pens", "Jambos 4-2 pens", "Won 4-2 on pens", "Lost 4-2 on pens"),
                *("Bb 2-4 pens", "Bb did not win the shoot-out 4-2", "Bb won the toss; 4-2 on pens"),
                *("Aa won 2-1 but lost 4-2 on pens", "Aa won 2-1 (2-4 pens)", "4-2 on pens; Jambos through"),
            )
        ),
    ],
)
def test_a_shoot_out_that_cannot_be_read_is_reported(read, note, reason):
    batch = tie(read, note)
    assert (batch.listings[0].extra_time, batch.listings[0].penalties) == ((1, 1), None)
    assert [reason in item.reason for item in batch.set_aside] == [True]


def test_a_note_must_agree_with_the_rows_own_kicks(read):
    agreed = tie(read, "Bb won on pens", "1-1,2-4", headers="Score,Pens,Notes")
    assert (agreed.listings[0].penalties, agreed.set_aside) == ((2, 4), [])
    for score in ("1-1 (4-2 pens)", "4-2"):
        with pytest.raises(InputError, match="Line 2 says that Bb won on penalties"):
            tie(read, "Bb won 4-2 on pens", score)


@pytest.mark.parametrize("header", ["Notes", "Status"])
@pytest.mark.parametrize(
    ("note", "status"),
    [
        *(
            (note, "postponed")
            for note in (
                *("Abandoned 60 mins", "Abandoned at half time", "Match abandoned after 70 minutes", "Abd"),
                *("abandoned due to floodlight failure", "Void - to be replayed", "Fog, game abandoned"),
                *("Referee abandoned the match", "Called off at half-time", "Abandoned - to be completed"),
                *("Postponed from 3 Oct; abandoned 60'", "Replay abandoned", "Abandoned; replayed 17 Oct"),
                *(
                    "Abandoned, league to decide if result stands",
                    "Abandoned on 10 Oct",
                    "Abandoned 1st half",
                ),
                *("Abandoned with the score at 2-1", "Abandoned in the final minute"),
                *("Abandoned when the score stood at 2-1", "Abandoned earlier today", "Suspended 60 mins"),
                *("Abandoned - replay TBC", "To be replayed"),
            )
        ),
        *((note, "cancelled") for note in ("Void", "Expunged", "Null and void", "Result annulled")),
        *(
            (note, "finished")
            for note in (
                *("Abandoned, result stands", "Abandoned (85 mins) - result stands", "Abandoned, 2-1 stands"),
                *("Abandoned - score stands", "Abandoned but the result was allowed to stand"),
                "Abandoned at 60 mins; completed next day",
            )
        ),
    ],
)
def test_a_match_cut_short_counts_only_if_its_result_stands(read, header, note, status):
    listing = match(read, note, header=header)
    assert (listing.status, listing.goals) == (status, (2, 1) if status == "finished" else None)


@pytest.mark.parametrize("score", ["2-1", "0-0"])
@pytest.mark.parametrize(
    "note",
    [
        *("Replay of the abandoned match", "Postponed from 3 Oct", "Originally abandoned", "Bus cancelled"),
        *("Rearranged from postponed game", "First game abandoned", "Abandoned on 3 Oct", "Smith suspended"),
        *("Replayed after abandonment", "Rearranged (abandoned 03/10/25)", "Abandoned; replayed 10 Oct"),
        *("Postponed to 10 Oct", "Kick-off postponed 30 mins", "Opener cancelled out", "Nearly abandoned"),
        *("Original match abandoned, fog", "Bet void", "Played w/o Smith", "No walkover"),
        *("Resumption of abandoned match", "Was abandoned last time"),
    ],
)
def test_a_note_about_another_day_or_thing_leaves_the_score(read, note, score):
    listing = match(read, note, score)
    assert (listing.status, listing.awarded) == ("finished", False)


@pytest.mark.parametrize(
    ("note", "status"),
    [
        ("Postponed due to snow", "postponed"),
        ("Postponed from 3 Oct", "scheduled"),
        ("Cancelled", "cancelled"),
    ],
)
def test_a_note_beside_no_score(read, note, status):
    assert match(read, note, "").status == status


def test_abandonment_is_read_across_columns_and_under_any_header(read):
    assert match(read, "Result stands", "2-1,Abandoned", "Status,Notes").goals == (2, 1)
    assert match(read, "Abandoned 60 mins", header="Info").goals is None


@pytest.mark.parametrize("note", ["Abandoned, replayed", "Cancelled"])
def test_a_score_that_may_or_may_not_count_is_asked_about(read, note):
    with pytest.raises(InputError, match=r"Line 2 says that the match was .* Remove the score"):
        match(read, note)


@pytest.mark.parametrize(
    "note", ["Home walkover", "Celtic w/o", "Walkover to Celtic", "Hearts forfeit", "Celtic won by default"]
)
def test_a_walkover_is_awarded(read, note):
    assert match(read, note, "3-0").awarded


def test_a_walkover_with_no_score_is_reported(read):
    batch = read("Date,Home,Away,Score,Notes\n10/10/25,Celtic,Hearts,,Home walkover")
    assert ["has no score" in item.reason for item in batch.set_aside] == [True]
