"""Against the market: whether the models' match forecasts have been as good as the closing prices."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from dash import html

from dashboard.data.fixtures import match_forecasts
from dashboard.data.season import Season
from dashboard.parts import charts, words
from dashboard.parts.blocks import (
    Node,
    Option,
    Page,
    columns,
    controls,
    headline,
    link,
    notice,
    section,
    switch,
    working,
)
from dashboard.parts.chances import interval
from dashboard.parts.tables import Column, table
from footy.models import model_names
from footy.scoring.calibration import calibration
from footy.scoring.gap import FEWEST_FOR_A_VERDICT, paired_gap, student_95, verdict
from footy.scoring.settle import CLOSING, MODEL, chances_of, outcomes_of, score_forecasts
from footy.store.pages import edition_scores

_TITLE = "Against the market"
_KINDS = {"all": "All forecasts", "live": "Made before kick-off", "replay": "Replayed afterwards"}
_MARKETS = {"1x2": "Result after 90 minutes", "to-qualify": "Who goes through"}
_FITTED_TO_PRICES = " Tournament models are fitted to earlier prices, which may include these matches' own."
_CALLS_SHOWN = 5


def page(season: Season) -> Page:
    scores = _scores(season)
    waiting = working("The season's matches are being replayed.") if season.visit.changing else None
    if scores.empty:
        why = notice(
            "No forecast has been scored yet. This page fills in once a forecast match has a result."
        )
        return Page(_TITLE, [headline(_TITLE), waiting or why])
    chosen, switches = _chosen(season, scores)
    own = chosen[chosen["model"] == season.model]
    priced = own[own["market_log_loss"].notna()]
    gap = paired_gap(priced["log_loss"], priced["market_log_loss"])
    content: list[Node] = [
        headline(
            _TITLE,
            [
                html.B(verdict(gap, season.model)),
                " ",
                _mixture(own),
                None if season.is_league else _FITTED_TO_PRICES,
            ],
        ),
        switches,
        waiting,
    ]
    content += [
        _cumulative(season, priced) if len(priced) > 1 else None,
        _leaderboard(season, chosen) if len(chosen) else None,
    ]
    if len(own):
        content.append(columns(_calibration(season, priced if len(priced) else own), _calls(season, priced)))
    return Page(_TITLE, content)


def _scores(season: Season) -> pd.DataFrame:
    """The cycle's scores or, for a season that it never saw, those of a replay."""
    scores = season.snapshot.read(edition_scores, season.edition)
    if scores.empty and season.played:
        by_model = {
            name: match_forecasts(replace(season, model=name)) for name in model_names(season.competition)
        }
        replays = [
            frame.assign(model=name) for name, frame in by_model.items() if frame is not None and len(frame)
        ]
        if replays:
            scores = score_forecasts(pd.concat(replays), season.evidence.matches).sort_values(
                "date", kind="stable"
            )
    return scores[scores["date"] < pd.Timestamp(season.as_of)] if season.as_of else scores


def _chosen(season: Season, scores: pd.DataFrame) -> tuple[pd.DataFrame, html.Div]:
    address = season.address
    markets = [name for name in _MARKETS if (scores["market"] == name).any()]
    market = address.one_of("market", markets) or markets[0]
    kind = address.one_of("kind", _KINDS) or "all"
    switches = controls(
        switch(
            "Forecasts",
            [Option(label, address.choosing(kind=one).url, one == kind) for one, label in _KINDS.items()],
        ),
        switch(
            "Market",
            [Option(_MARKETS[one], address.choosing(market=one).url, one == market) for one in markets],
        ),
    )
    scores = scores[scores["market"] == market]
    return (scores if kind == "all" else scores[scores["kind"] == kind]), switches


def _mixture(own: pd.DataFrame) -> str:
    live = int((own["kind"] == "live").sum())
    replayed = "replayed afterwards, from earlier days only"
    if own.empty:
        return "It has no such forecasts."
    if live in (0, len(own)):
        return f"All of these forecasts were {'made before kick-off' if live else replayed}."
    return f"This mixes {live:,} made before kick-off with {len(own) - live:,} {replayed}."


def _cumulative(season: Season, priced: pd.DataFrame) -> html.Section:
    gaps = priced["log_loss"] - priced["market_log_loss"]
    count = np.arange(len(gaps)) + 1
    # The spread is the whole sample's, so the band ends on the verdict's interval.
    reach = student_95(len(gaps) - 1) * gaps.std() * np.sqrt(count)
    running = priced.assign(gap=gaps.cumsum(), low=gaps.cumsum() - reach, high=gaps.cumsum() + reach)
    days = running.drop_duplicates("date", keep="last")
    traces = [
        *charts.band(days["date"], days["low"], days["high"]),
        charts.line("Gap so far", days["date"], days["gap"], charts.BLUE, "+.2f"),
    ]
    marks = [charts.corner("↑ The market did better", 1), charts.corner("↓ The model did better", 0)]
    live = priced["date"][priced["kind"] == "live"]
    start = [charts.marker(live.min(), "First live forecast")] if 0 < len(live) < len(priced) else []
    lede = (
        f"The log loss of {season.model} less the closing market's, added up match by match. "
        "While the 95% band holds zero, the gap could be luck."
    )
    extent = 1.15 * float(days[["low", "high"]].abs().max().max()) or 1
    y = {"zeroline": True, "range": [-extent, extent]}
    chart = charts.chart(
        lede,
        traces,
        charts.date_axis(days["date"]),
        y,
        hovermode="x unified",
        annotations=marks,
        shapes=start,
    )
    return section(
        "The running gap",
        lede,
        chart,
        csv=season.visit.offer("scores", lambda: running.drop(columns="match_id")),
    )


def _leaderboard(season: Season, chosen: pd.DataFrame) -> html.Section:
    shared = chosen[chosen.groupby("match_id")["model"].transform("size") == chosen["model"].nunique()]
    has_prices = shared["market_log_loss"].notna().any()
    shared = shared[shared["market_log_loss"].notna()] if has_prices else shared
    rows = []
    for name, own in shared.groupby("model"):
        gap = paired_gap(own["log_loss"], own["market_log_loss"])
        rows.append((name, len(own), own["log_loss"].mean(), gap.mean, gap.low, gap.high))
    if has_prices:
        rows.append(("Closing market", rows[0][1], shared["market_log_loss"].mean(), np.nan, np.nan, np.nan))
    board = pd.DataFrame(
        rows, columns=["forecaster", "n", "log_loss", "gap", "gap_low", "gap_high"]
    ).sort_values("log_loss")
    return section(
        "Leaderboard",
        "Mean log loss on the matches that all have forecast; lower is better. "
        "A gap whose range holds the ring, which marks zero, is within noise.",
        table("Leaderboard", _leaderboard_columns(season, board), board.itertuples(), "leaderboard"),
        csv=season.visit.offer("leaderboard", lambda: board),
    )


def _leaderboard_columns(season: Season, board: pd.DataFrame) -> list[Column]:
    scale, models = (
        (min(board["gap_low"].min(), 0), max(board["gap_high"].max(), 0)),
        model_names(season.competition),
    )

    def name(row: Any) -> Any:
        url = season.address.choosing(model=row.forecaster).url
        return (
            link(row.forecaster, url, current=row.forecaster == season.model)
            if row.forecaster in models
            else row.forecaster
        )

    def has_range(row: Any) -> bool:
        return pd.notna(row.gap_low) and row.n >= FEWEST_FOR_A_VERDICT

    return [
        Column("Forecaster", name, "name"),
        Column("Matches", lambda row: f"{row.n:,}", "quiet"),
        Column("Log loss", lambda row: f"{row.log_loss:.4f}", "points"),
        Column("Gap", lambda row: words.signed(row.gap, 4) if pd.notna(row.gap) else ""),
        Column(
            "95% range",
            lambda row: (
                f"{words.signed(row.gap_low, 4)} to {words.signed(row.gap_high, 4)}" if has_range(row) else ""
            ),
            "wide quiet",
        ),
        Column(
            "",
            lambda row: interval(row.gap_low, row.gap, row.gap_high, scale, 0) if has_range(row) else "",
            "wide drawn long",
        ),
    ]


def _calibration(season: Season, scored: pd.DataFrame) -> html.Section:
    forecasters = [(season.model, MODEL, charts.BLUE)]
    if scored["market_log_loss"].notna().all():
        forecasters.insert(0, ("Closing market", CLOSING, charts.GREY))
    tables = {
        name: calibration(chances_of(scored, prefix), outcomes_of(scored)) for name, prefix, _ in forecasters
    }
    traces = [charts.background("Perfect", [0, 1], [0, 1])]
    traces += [charts.calibration_points(name, tables[name], colour) for name, _, colour in forecasters]
    lede = (
        "What is given a 30% chance should happen 30% of the time, and lie on the diagonal. "
        "The model is blue and the market grey; whiskers are 95% ranges."
    )
    axis = {"tickformat": ".0%", "range": [-0.02, 1.02]}
    chart = charts.chart(
        lede,
        traces,
        axis | charts.axis_title("Chance given"),
        axis | charts.axis_title("How often it happened"),
    )
    frame = pd.concat(tables, names=["forecaster"]).reset_index(level=0)
    return section("Calibration", lede, chart, csv=season.visit.offer("calibration", lambda: frame))


def _calls(season: Season, priced: pd.DataFrame) -> html.Section | None:
    ranked = priced.assign(gap=priced["log_loss"] - priced["market_log_loss"]).sort_values("gap")
    ends = {"Best": ranked[ranked["gap"] < 0], "Worst": ranked[ranked["gap"] > 0][::-1]}
    tables = [
        table(f"{name} calls", _call_columns(season, name), rows.head(_CALLS_SHOWN).itertuples(), "calls")
        for name, rows in ends.items()
        if len(rows)
    ]
    lede = "The chance that each gave to what happened, where they differed most."
    return (
        section(
            "Best and worst calls",
            lede,
            *tables,
            csv=season.visit.offer("calls", lambda: ranked.drop(columns="match_id")),
        )
        if tables
        else None
    )


def _call_columns(season: Season, heading: str) -> list[Column]:
    def match(row: Any) -> list[Any]:
        happened = {"H": f"{row.home} won", "D": "drawn", "A": f"{row.away} won"}[row.outcome]
        facts = f"{words.day(row.date)}, {happened}" + (", replayed" if row.kind == "replay" else "")
        return [
            link(f"{row.home} v {row.away}", season.address.to("match", match=row.match_id).url),
            html.Small(facts),
        ]

    return [
        Column(heading, match, "name"),
        Column("Model", lambda row: words.percent(np.exp(-row.log_loss)), "points"),
        Column("Market", lambda row: words.percent(np.exp(-row.market_log_loss))),
    ]
