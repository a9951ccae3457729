import pytest
from hypothesis import given
from hypothesis import strategies as st

from footy.teams import name_key, suggestions


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Bosnia & Herzegovina", "Bosnia and Herzegovina"),
        ("Bosnia-Herzegovina", "BOSNIA AND HERZEGOVINA"),
        ("St. Mirren F.C.", "St Mirren"),
        ("Queen’s Park", "Queens Park"),
        ("1.FC Köln", "1. FC Ko\u0308ln"),
        ("FK Bodø/Glimt", "Bodo Glimt"),
        ("Sunderland AFC", " sunderland\xa0"),
        ("Dundee Utd", "Dundee United"),
        ("İstanbul Başakşehir", "Istanbul Basaksehir"),
        ("Preußen Münster", "Preussen Munster"),
    ],
)
def test_spellings_of_one_name_share_a_key(one, other):
    assert name_key(one) == name_key(other)


def test_different_names_keep_different_keys():
    names = [
        *("Dundee", "Dundee United", "Paris", "Paris FC", "Paris SG", "Wimbledon", "AFC Wimbledon"),
        *("Ajaccio", "Ajaccio GFCO", "Barcelona", "Barcelona B", "Team 1 1", "Team 11", "FC", "The"),
        *(
            "=1+1",
            "1-1",
            "11",
            "@SUM(A1)",
            "SUM(A1)",
            "<img src=x onerror=alert(1)>",
            "???",
            "...",
            "⚽",
            "🏆",
        ),
        *(
            "Зенит",
            "Спартак",
            "Алтай",
            "Алтаи",
            "浦和",
            "鹿島",
            "ガンバ",
            "カンバ",
            "الهلال",
            "النصر",
            "전북",
            "울산",
        ),
    ]
    keys = [name_key(name) for name in names]
    assert all(keys)
    assert len(set(keys)) == len(names)


@given(st.text(min_size=1).filter(str.strip))
def test_no_name_has_an_empty_key(name):
    assert name_key(name)


@pytest.mark.parametrize(
    ("name", "first"),
    [
        ("Celtc", "Celtic"),
        ("Dundee Untied", "Dundee United"),
        ("Heart of Lothian", "Hearts"),
        ("Kilm", "Kilmarnock"),
    ],
)
def test_the_likeliest_team_is_suggested_first(name, first):
    assert suggestions(name, ["Celtic", "Dundee", "Dundee United", "Hearts", "Kilmarnock"])[0] == first


def test_nothing_is_suggested_for_a_stranger():
    assert suggestions("Real Madrid", ["Celtic", "Dundee", "Hearts"]) == []
