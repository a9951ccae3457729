"""Knockout ties among rows of `Evidence.history`: their legs, and who went through."""

import numpy as np
import pandas as pd

from footy.competitions import Format
from footy.stages import STAGES, TABLE_STAGES

_EDITION = ["competition", "season"]


def knockout_legs(matches: pd.DataFrame, rules: Format | None = None) -> pd.DataFrame:
    """The knockout rows in playing order, with these columns added.

    tie, leg: a number for the tie, and which of its listed matches this is, from 1.
    whole: whether the tie has as many legs listed as `rules` give it, or one or two where they do not say.
    extra_time: whether a level tie has it.
    lead: the home side's lead from earlier legs; NaN while one of those is unplayed.
    through: 1 if the home side won the tie, -1 if the away side did, 0 while that is not known.
    """
    legs = matches[matches["stage"].isin(STAGES) & ~matches["stage"].isin(TABLE_STAGES)]
    legs = legs.sort_values("date", kind="stable")
    # Margins are summed from the view of the side whose name sorts first.
    in_order = legs["home"] < legs["away"]
    view = np.where(in_order, 1, -1)
    first, second = legs["home"].where(in_order, legs["away"]), legs["away"].where(in_order, legs["home"])
    margin = _margin(legs, "goals_et").fillna(_margin(legs, "goals")).where(legs["finished"].astype(bool))
    ties = legs.assign(
        margin=margin.fillna(0) * view,
        unplayed=margin.isna(),
        shoot_out=_margin(legs, "penalties").fillna(0) * view,
    ).groupby([*_EDITION, "stage", first, second], observed=True)
    aggregate = ties["margin"].transform("sum")
    by_score = np.sign(aggregate.where(aggregate != 0, ties["shoot_out"].transform("sum"))) * view
    # Away goals, or a shoot-out that no source recorded, show in who plays on.
    through = by_score.where(by_score != 0, np.sign(_furthest(legs, "home") - _furthest(legs, "away")))
    listed, rounds = ties["margin"].transform("size"), rules.knockout if rules else ()
    return legs.assign(
        tie=ties.ngroup(),
        leg=ties.cumcount() + 1,
        whole=listed
        == legs["stage"].map({r.stage: r.legs for r in rounds}).astype(float).fillna(listed.clip(upper=2)),
        extra_time=~legs["stage"].isin([r.stage for r in rounds if not r.extra_time]),
        lead=(ties["margin"].cumsum() * view - margin.fillna(0)).where(
            ties["unplayed"].cumsum() == margin.isna()
        ),
        through=through.where(ties["unplayed"].transform("sum") == 0, 0).astype(int),
    )


def _margin(legs: pd.DataFrame, figure: str) -> pd.Series:
    return (legs[f"home_{figure}"] - legs[f"away_{figure}"]).astype(float)


def _furthest(legs: pd.DataFrame, side: str) -> pd.Series:
    """How near to the title each row's team on that side is listed."""
    depths = {stage: place for place, stage in enumerate(STAGES)} | {"third-place": 0}
    depth = legs["stage"].map(depths).astype(int)
    listed = pd.concat(legs[_EDITION].assign(team=legs[each], depth=depth) for each in ("home", "away"))
    furthest = listed.groupby([*_EDITION, "team"], observed=True)["depth"].max()
    return legs.join(furthest, on=[*_EDITION, side])["depth"]
