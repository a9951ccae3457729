"""The numbers of odds-ratings. benchmarks/tune.py fits them, on seasons before 2023-24 only.

Supremacy is sqrt(home xg) - sqrt(away xg) and pace is their sum. One unit of supremacy is about 2.3 goals.
"""

from typing import NamedTuple


class Dynamics(NamedTuple):
    """How one kind of rating moves and is measured. Sizes are standard deviations."""

    level_drift: float  # in a day
    settling_drift: float  # more of it, in proportion to the doubt about a team
    form_size: float
    form_decay: float  # a day
    late_form: float  # how much larger form is in the last round
    league_drift: float
    price_noise: float
    outlier_noise: float  # the share of a surprising price's square that is put down to noise
    doubt_drift: float  # of the market's own error, in a day
    form_gain: float  # the share of a surprising performance that goes into form
    news_lean: float  # weight of the recent gaps between closing price and forecast
    luck_lean: float  # weight of the recent gaps between result and closing price


class Summer(NamedTuple):
    """What a new season starts from."""

    final_weight: float = 0.7325  # of last season's final level
    average_weight: float = 0.1656  # of its average level
    memory_weight: float = 0.1327  # of the seasons before
    stayed_sd: float = 0.058
    stayed_doubt: float = 0.095
    promoted_base: float = 0.0
    promoted_by_foot: float = 0.8  # weight of the level of the division's weakest quarter
    promoted_known_base: float = -0.1
    promoted_by_level: float = 0.5  # weight of its level in the division below
    promoted_by_memory: float = 0.3
    promoted_lower_base: float = 0.05  # more where the division is not the top one
    relegated_base: float = 0.12
    relegated_known_base: float = 0.14
    relegated_by_level: float = 0.5
    moved_sd: float = 0.13
    moved_doubt: float = 0.105
    venue_kept: float = 0.6
    venue_sd: float = 0.0074
    home_advantage_sd: float = 0.033
    pace_kept: float = 0.76
    pace_sd: float = 0.047
    league_pace_sd: float = 0.066


class Stakes(NamedTuple):
    """What having nothing to play for costs near the end of a season."""

    idle_cost: float = 0.31
    idle_pace: float = 0.08
    rounds: float = 5.0  # over which it builds up
    reach: float = 1.6  # the points within which a line in the table matters, with one match left
    reach_growth: float = 0.7  # its power of the matches left
    prize: float = 3.0  # weight of the title, or of automatic promotion
    chase: float = 0.6  # of each line among the leading places
    chase_share: float = 0.33  # the share of places that lead
    drop: float = 1.8
    drop_share: float = 0.15
    drop_width: float = 0.6


class Reading(NamedTuple):
    """How prices and match figures become measurements, and ratings a forecast."""

    early_weight: float = 0.16  # the share of the move from early to closing price that is not kept
    totals_weight: float = 0.1  # of the over/under price in pace; the rest is the price of the draw
    result_weight: float = 0.2  # of who won, beside the margin
    play_weight: float = 0.5  # of shots, beside the score
    on_target_weight: float = 0.2  # of shots on target, beside all shots
    play_noise: float = 0.5
    score_noise: float = 0.75
    pace_noise: float = 0.8
    mismatch_pace: float = 0.28  # by supremacy squared
    favourite_pace: float = 0.08  # by its size
    pace_shift: float = 0.0
    pace_stretch: float = 1.0


class Horizon(NamedTuple):
    """From today's ratings to the rest of a season."""

    level_kept: float = 1.0
    form_kept: float = 0.2
    spread: float = 1.0  # as a multiple of the filter's own uncertainty
    drift: float = 0.01  # goals in a day


class Settings(NamedTuple):
    supremacy: Dynamics = Dynamics(
        level_drift=0.0026,
        settling_drift=0.064,
        form_size=0.035,
        form_decay=0.022,
        late_form=1.0,
        league_drift=0.0005,
        price_noise=0.043,
        outlier_noise=0.08,
        doubt_drift=0.003,
        form_gain=0.013,
        news_lean=0.0,
        luck_lean=0.0,
    )
    pace: Dynamics = Dynamics(
        level_drift=0.0045,
        settling_drift=0.0,
        form_size=0.034,
        form_decay=0.023,
        late_form=0.5,
        league_drift=0.008,
        price_noise=0.074,
        outlier_noise=0.2,
        doubt_drift=0.0,
        form_gain=0.0,
        news_lean=0.0,
        luck_lean=0.0,
    )
    summer: Summer = Summer()
    stakes: Stakes = Stakes()
    reading: Reading = Reading()
    horizon: Horizon = Horizon()


TUNED = Settings()
