import pytest

from footy.models.league.divisions import Lookback, Origin, origins, read_current_seasons, read_divisions
from footy.reports.shared.selection import select_evidence


def arrivals(archive, code, season, neighbours):
    evidence = select_evidence(archive, code, season, None, with_history=True)
    league = read_current_seasons(evidence, Lookback(own=5, neighbours=neighbours))
    found = dict(zip(league.current.teams, origins(league), strict=True))
    return [{team for team in found if found[team] == origin} for origin in (Origin.ABOVE, Origin.BELOW)]


@pytest.mark.parametrize("neighbours", [0, 1])
def test_who_came_down_and_up_is_known_with_or_without_the_other_divisions(archive, neighbours):
    assert arrivals(archive, "E1", "2024-25", neighbours) == [
        {"Burnley", "Luton", "Sheffield United"},
        {"Derby", "Oxford", "Portsmouth"},
    ]


def test_nobody_comes_down_to_a_top_division(archive):
    assert arrivals(archive, "E0", "2024-25", 0) == [set(), {"Ipswich", "Leicester", "Southampton"}]


def test_the_tables_end_at_the_published_points(archive):
    [season] = read_divisions(select_evidence(archive, "E0", "2015-16", None, with_history=False).history)
    points = dict(zip(season.teams, season.points, strict=True))
    assert (points["Leicester"], points["Arsenal"], points["Aston Villa"]) == (81, 71, 17)
    assert (season.played == 38).all() and not season.tables[0][0].any()
