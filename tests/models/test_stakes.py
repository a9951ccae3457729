import datetime as dt
from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd
import pytest

from footy.competitions.rulings import Deduction
from footy.models.league import odds_ratings
from footy.models.league.divisions import read_divisions
from footy.models.league.odds_ratings.run_in import Mornings, chances_above
from footy.models.league.odds_ratings.settings import TUNED
from footy.models.league.odds_ratings.stakes import motives, read_run_in
from footy.reports.shared.selection import select_evidence
from tests.support.leagues import LEAGUE, evidence_of, play_season

TWENTY = {f"Team {number:02}": 0.5 - number / 20 for number in range(20)}


def idleness(evidence, day, **changes):
    """By team, of those that play on that day."""
    [season] = read_divisions(evidence.matches)
    run_in = read_run_in(season, replace(evidence.edition, **changes), 0)
    idle = motives(run_in, len(season.day), TUNED.stakes).idleness
    playing = season.day == np.datetime64(day, "D").astype(int)
    sides = np.array(season.teams)[np.column_stack([season.home, season.away])[playing]]
    return dict(zip(sides.ravel(), idle[playing].ravel(), strict=True))


@pytest.mark.parametrize("win", [3, 2])
def test_the_chances_of_a_last_round_agree_with_counting_every_result(win):
    points, to_meet = (
        np.array([10.3, 9.2, 8.1, 7.5]),
        np.array([[0, 1, 0, 0], [1, 0, 0, 0], [0, 0, 0, 1], [0, 0, 1, 0]]),
    )
    mornings = Mornings(points[None], np.ones((1, 4), dtype=np.int64), to_meet[None])
    [found] = chances_above(mornings, np.zeros(1, dtype=np.int64), np.array([[0, 1]]), (win, 1, 0))
    gains, exact = [(win, 0), (1, 1), (0, win)], np.zeros((2, 3, 4))
    for result, (other, chance) in product(range(3), zip(gains, (0.37, 0.26, 0.37), strict=True)):
        final = points + np.r_[gains[result], other]
        exact[0, result, (final > final[0]).sum() :] += chance
        exact[1, 2 - result, (final > final[1]).sum() :] += chance
    assert found == pytest.approx(exact, abs=0.05)


def test_a_champion_is_idle_and_a_team_fighting_the_drop_is_not(archive):
    """On the last day of 2019-20 Liverpool had long won the league, and Aston Villa could still go down."""
    evidence = select_evidence(archive, "E0", "2019-20", None, with_history=False)
    idle = idleness(evidence, "2020-07-26")
    assert idle["Liverpool"] > 0.95 and idle["Aston Villa"] < 0.1
    assert not any(idleness(evidence, "2019-12-26").values())


def test_a_deduction_counts_from_the_day_after_its_ruling(archive):
    """In April 2022 Derby, docked 21 points, were fighting the drop. Without that they were safe."""
    evidence = select_evidence(archive, "E1", "2021-22", None, with_history=False)
    assert (
        idleness(evidence, "2022-04-15")["Derby"] < idleness(evidence, "2022-04-15", deductions=())["Derby"]
    )

    def with_ruling(day):
        ruling = Deduction(team="Bournemouth", points=9, date=dt.date(2022, 5, day))
        return idleness(evidence, "2022-05-07", deductions=(ruling,))["Bournemouth"]

    assert with_ruling(6) < 0.5 < 0.95 < with_ruling(7)


def test_after_a_split_a_team_cannot_leave_its_half(archive):
    evidence = select_evidence(archive, "SC0", "2021-22", None, with_history=False)
    [season] = read_divisions(evidence.matches)
    run_in = read_run_in(season, evidence.edition, 0)
    in_top_six = run_in.chances[(run_in.left <= 5).all(axis=1)][..., 5]
    assert set(in_top_six.ravel()) == {0, 1} and not np.ptp(in_top_six, axis=2).any()
    assert np.ptp(run_in.chances[(run_in.left == 6).all(axis=1)][..., 5], axis=2).max() > 0.5


def test_a_late_forecast_needs_no_list_of_the_fixtures_to_come():
    whole = evidence_of(play_season(2021, TWENTY), play_season(2022, TWENTY), competition=LEAGUE)
    day = whole.matches["date"].iloc[-30]
    known = whole.as_of(day.date())
    unlisted = replace(known, history=known.history[known.history["date"] <= day])
    live, replayed = (odds_ratings.forecast_matches(each, day.date()) for each in (unlisted, whole))
    pd.testing.assert_frame_equal(live, replayed.head(len(live)))


def test_a_deduction_that_is_still_to_be_ruled_moves_no_forecast():
    whole = evidence_of(play_season(2022, TWENTY))
    day = whole.matches["date"].iloc[-30].date()
    ruling = Deduction(team="Team 00", points=40, date=day, season=whole.season)
    league = type(LEAGUE).model_construct(**{**dict(LEAGUE), "deductions": (ruling,)})

    def forecasts(competition, today):
        return odds_ratings.forecast_matches(replace(whole, competition=competition).as_of(today), day)

    pd.testing.assert_frame_equal(forecasts(league, day), forecasts(LEAGUE, day))
    assert not forecasts(league, day + dt.timedelta(days=1)).equals(
        forecasts(LEAGUE, day + dt.timedelta(days=1))
    )
