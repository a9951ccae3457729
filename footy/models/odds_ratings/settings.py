"""The numbers of odds-ratings. benchmarks/tune.py fits them, on seasons before 2023-24 only.

Supremacy is sqrt(home xg) - sqrt(away xg) and pace is their sum. One unit of supremacy is about 2.3 goals.
"""

from typing import NamedTuple


class Dynamics(NamedTuple):
    """How one kind of rating moves and is measured. Sizes are standard deviations. Zero turns a term off."""

    form_size: float
    form_decay: float  # a day
    late_form: float  # how much larger form is in the last round
    league_sd: float  # of the league's term, over a summer
    league_drift: float  # in a day
    idle_effect: float  # of having nothing to play for in the last round, in a typical league
    idle_sd: float
    idle_kept: float  # the share of a league's own effect that lasts a summer
    price_noise: float
    outlier_noise: float  # the share of a surprising price's square that is put down to noise
    level_drift: float = 0.0  # in a day
    settling_drift: float = 0.0  # the same, as a share of the doubt about a team
    doubt_drift: float = 0.0  # of the market's own error, in a day
    venue_sd: float = 0.0  # of a team's own home advantage, over a summer
    form_gain: float = 0.0  # the share of a surprising performance that goes into form
    news_lean: float = 0.0  # weight of the recent gaps between closing price and forecast
    luck_lean: float = 0.0  # weight of the recent gaps between result and closing price
    lean_turnover: float = 0.0  # the weight of the latest match among the recent ones


class Summer(NamedTuple):
    """What a new season starts from."""

    final_weight: float = 0.634  # of last season's final level
    average_weight: float = 0.178  # of its average level
    memory_weight: float = 0.194  # of the seasons before
    stayed_sd: float = 0.0209
    stayed_doubt: float = 0.0935
    promoted_base: float = -0.0384
    promoted_by_foot: float = 0.678  # weight of the level of the division's weakest quarter
    promoted_known_base: float = -0.167
    promoted_by_level: float = 0.74  # weight of its level in the division below
    promoted_by_memory: float = 0.466
    promoted_lower_base: float = 0.0777  # more where the division is not the top one
    relegated_base: float = 0.115
    relegated_known_base: float = 0.126
    relegated_by_level: float = 0.473
    moved_sd: float = 0.0748
    moved_doubt: float = 0.107
    venue_kept: float = 0.818
    pace_kept: float = 0.825
    pace_sd: float = 0.0649


class Stakes(NamedTuple):
    """Who has nothing to play for near the end of a season."""

    rounds: float = 5.17  # over which it builds up
    reach: float = 1.75  # the points within which a line in the table matters, with one match left
    reach_growth: float = 0.69  # its power of the matches left
    prize: float = 2.65  # weight of the title, or of automatic promotion
    chase: float = 0.637  # of each line among the leading places
    chase_share: float = 0.354  # the share of places that lead
    drop: float = 3.01
    drop_share: float = 0.146
    drop_width: float = 0.478


class Reading(NamedTuple):
    """How prices and match figures become measurements, and ratings a forecast."""

    early_weight: float = 0.182  # the share of the move from early to closing price that is not kept
    totals_weight: float = 0.194  # of the over/under price in pace; the rest is the price of the draw
    result_weight: float = 0.151  # of who won, beside the margin
    play_weight: float = 0.474  # of shots, beside the score
    on_target_weight: float = 0.241  # of shots on target, beside all shots
    play_noise: float = 0.519
    score_noise: float = 0.742
    pace_noise: float = 0.817
    mismatch_pace: float = 0.252  # by supremacy squared
    favourite_pace: float = 0.0765  # by its size


class Horizon(NamedTuple):
    """From today's ratings to the rest of a season."""

    level_kept: float = 0.984
    form_kept: float = 0.139
    spread: float = 0.967  # as a multiple of the filter's own uncertainty
    drift: float = 0.0113  # goals in a day


class Settings(NamedTuple):
    supremacy: Dynamics = Dynamics(
        form_size=0.0198,
        form_decay=0.0242,
        late_form=1.7,
        league_sd=0.0237,
        league_drift=0.00108,
        idle_effect=-0.318,
        idle_sd=0.05,
        idle_kept=0.7,
        price_noise=0.0234,
        outlier_noise=0.0557,
        settling_drift=0.0416,
        doubt_drift=0.0034,
        venue_sd=0.00382,
        form_gain=0.015,
        news_lean=0.7,
        luck_lean=-0.044,
        lean_turnover=0.2,
    )
    pace: Dynamics = Dynamics(
        form_size=0.0451,
        form_decay=0.0117,
        late_form=2.93,
        league_sd=0.0488,
        league_drift=0.00517,
        idle_effect=0.116,
        idle_sd=0.05,
        idle_kept=0.7,
        price_noise=0.0764,
        outlier_noise=0.0909,
        level_drift=0.00426,
    )
    summer: Summer = Summer()
    stakes: Stakes = Stakes()
    reading: Reading = Reading()
    horizon: Horizon = Horizon()


TUNED = Settings()
