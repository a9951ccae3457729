"""The league models on real seasons. Match bounds are on 2023-24 to 2025-26, which no setting has seen."""

import datetime as dt
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from benchmarks.leagues import OTHERS, SEVEN, THREE_SEASONS
from benchmarks.support.august_and_may import beside_the_title_odds, both_ends, chances
from footy.core.evidence import ODDS_COLUMNS, RESULT_COLUMNS
from footy.core.seasons import label, shifted
from footy.models import load_model
from footy.probability.margins import remove_margin
from footy.reports.shared.selection import select_evidence
from footy.scoring.seasons import score_season
from footy.store.queries.evidence import load_editions, load_evidence

MODELS = ["odds-ratings", "bradley-terry", "shrinkage"]
SINCE = dt.date(2023, 7, 1)


@pytest.fixture(scope="module")
def leagues(archive):
    with archive.store.reading() as connection:
        return {
            code: load_evidence(connection, archive.catalogue.get(code), "2025-26", dt.date(2026, 7, 1))
            for code in SEVEN + OTHERS
        }


def forecast(model, evidence, since=SINCE):
    return load_model(model, evidence.competition).forecast_matches(evidence, since)


def log_losses(leagues, codes, model="odds-ratings", shown=lambda evidence: evidence.history):
    """The number of matches, the model's mean log loss, and the closing market's."""
    forecasts = pd.concat(
        forecast(model, replace(leagues[code], history=shown(leagues[code]))) for code in codes
    )
    matches = pd.concat(alone(leagues[code]) for code in codes).merge(forecasts, on="match_id")
    matches = matches.dropna(subset=["home_goals", "close_home"])
    happened = np.arange(len(matches)), 1 - np.sign(matches["home_goals"] - matches["away_goals"]).astype(int)
    ours = matches[["p_home", "p_draw", "p_away"]].to_numpy()
    market = remove_margin(matches[["close_home", "close_draw", "close_away"]])
    return len(matches), -np.log(ours[happened]).mean(), -np.log(market[happened]).mean()


def alone(evidence):
    return evidence.history[evidence.history["competition"] == evidence.competition.slug]


def test_odds_ratings_are_near_the_closing_market(leagues):
    matches, ours, market = log_losses(leagues, SEVEN)
    assert (matches, market) == (6480, pytest.approx(0.9671, abs=1e-4))
    assert ours <= 0.9715


@pytest.mark.parametrize("codes", [SEVEN, OTHERS], ids=["tuned leagues", "other leagues"])
def test_odds_ratings_need_no_other_division(leagues, codes):
    _, ours, market = log_losses(leagues, codes, shown=alone)
    assert ours - market <= 0.0065


@pytest.mark.parametrize(
    "withheld", [ODDS_COLUMNS, ODDS_COLUMNS + RESULT_COLUMNS[2:]], ids=["odds", "odds and shots"]
)
def test_odds_ratings_beat_dixon_coles_without_odds(leagues, withheld):
    _, ours, _ = log_losses(
        leagues, SEVEN, shown=lambda e: e.history.assign(**dict.fromkeys(withheld, np.nan))
    )
    assert ours < 0.9888


def test_bradley_terry_from_who_won(leagues):
    assert log_losses(leagues, SEVEN, "bradley-terry")[1] <= 0.9930


def test_eight_stored_seasons_give_the_same_ratings_as_twenty_six(leagues):
    evidence = leagues["E0"]
    recent = replace(evidence, history=evidence.history[evidence.history["season"] >= "2018-19"])
    pd.testing.assert_frame_equal(forecast("odds-ratings", recent), forecast("odds-ratings", evidence))


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize(
    ("code", "day"),
    [
        ("SC0", "2024-08-03"),
        ("SC1", "2024-12-21"),
        ("E0", "2025-05-10"),
        ("E1", "2025-04-21"),
        ("SC0", "2025-04-12"),
    ],
)
def test_changing_a_day_and_all_that_follows_moves_no_forecast_up_to_it(leagues, model, code, day):
    evidence, random = leagues[code], np.random.default_rng(4)
    changed = evidence.history.copy()
    later = changed["date"] >= day
    changed.loc[later, RESULT_COLUMNS] = random.integers(0, 6, (later.sum(), len(RESULT_COLUMNS)))
    changed.loc[later, ODDS_COLUMNS] = random.uniform(1.5, 6, (later.sum(), len(ODDS_COLUMNS)))

    before, after = (
        forecast(model, replace(evidence, history=h)).set_index("match_id")
        for h in (evidence.history, changed)
    )
    date = changed.set_index("match_id").loc[before.index, "date"]
    assert (date == day).any()
    pd.testing.assert_frame_equal(before[date <= day], after[date <= day], rtol=0, atol=1e-12)
    assert not np.allclose(before.loc[date > day, "p_home"], after.loc[date > day, "p_home"])


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("day", [dt.date(2025, 8, 2), dt.date(2026, 5, 9)])
def test_the_live_forecast_of_a_day_is_the_backtests(leagues, model, day):
    evidence = leagues["SC0"]
    today = evidence.history.loc[evidence.history["date"] == pd.Timestamp(day), "match_id"]
    live, replayed = (forecast(model, known, day) for known in (evidence.as_of(day), evidence))
    assert live["match_id"].isin(today).any()
    pd.testing.assert_frame_equal(*(f[f["match_id"].isin(today)] for f in (live, replayed)), atol=1e-8)


def test_august_and_may(archive):
    def edition(code, season):
        return select_evidence(archive, code, season, None, with_history=True)

    found = both_ends([edition(code, season) for code in [*SEVEN, "E1"] for season in THREE_SEASONS])
    assert found["newcomers"] == 72 and found["drift"] <= 0.215 and found["kl_last_10%"] <= 0.0074


def test_leicester_are_not_favourites_for_meeting_a_club_that_has_collapsed(leagues):
    """The allowance for a collapse was chosen with this case in view."""
    assert chances(leagues["E1"], "2025-08-12").loc["Leicester", "champion"] <= 0.4


def test_odds_consistent_meets_the_title_odds_of_october_2024(archive, shared):
    edition = select_evidence(archive, "E0", "2024-25", None, with_history=True)
    rated, *consistent = (row["largest_miss"] for row in beside_the_title_odds(edition, shared))
    assert max(consistent) < 0.03 < rated


def editions(archive, league):
    """From 2013-14, each with the six seasons up to it. Some leagues stopped 2019-20 early."""
    seasons = [label(year, split_year=True) for year in range(2013, 2026) if year != 2019]
    with archive.store.reading() as connection:
        for edition in load_editions(connection, league.competition, seasons, league.today):
            recent = league.history["season"].between(shifted(edition.season, -5), edition.season)
            yield replace(edition, history=league.history[recent])


def test_season_forecasts_are_close_and_their_intervals_honest(archive, leagues):
    """The bound from 2013-14 is mostly on the tuning seasons, so it only guards against a regression."""
    scored = pd.concat(
        score_season(edition, "odds-ratings")
        for code in SEVEN
        for edition in editions(archive, leagues[code])
    )
    for first, bound in {"2013-14": 0.260, "2023-24": 0.275}.items():
        by_moment = scored[scored["season"] >= first].groupby("moment")
        assert len(by_moment) == 3 and by_moment["covered"].mean().between(0.76, 0.84).all()
        assert np.sqrt(np.square(by_moment.get_group("after five rounds")["ppg_error"]).mean()) <= bound
