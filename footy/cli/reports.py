"""Commands that print a report."""

import datetime as dt
from typing import TYPE_CHECKING, Annotated, Any

import typer

from footy.cli.options import AsOf, Competition, Format, Model, OutputFormat, Season, Team, open_workspace
from footy.cli.output import progress, say, show_frame
from footy.core.clock import parse_day
from footy.errors import InputError
from footy.reports.shared.text import chance_text, settled_words

if TYPE_CHECKING:
    import pandas as pd

    from footy.reports.forecast import ForecastReport

_LEAST_MOVE = 0.01


def table(
    competition: Competition,
    season: Season = None,
    as_of: AsOf = None,
    live: Annotated[bool, typer.Option("--live", help="As it stands, counting matches in play.")] = False,
    overall: Annotated[
        bool, typer.Option("--overall", help="One table over all conferences and tournaments.")
    ] = False,
    output: Format = "table",
) -> None:
    """Print the table, or a tournament's groups."""
    from footy.reports.table import table_report

    frame = table_report(open_workspace(), competition, season, as_of, live=live, overall=overall)
    notes = frame.attrs["notes"]
    if output == "table":
        frame = frame.drop(columns=[name for name in ("group", "adjustment") if not frame[name].any()])
    show_frame(frame, output)
    for note in notes:
        say(note)


def forecast(
    competition: Competition,
    season: Season = None,
    as_of: AsOf = None,
    model: Model = None,
    runs: Annotated[int | None, typer.Option(help="How many times to simulate. [default: 1000000]")] = None,
    seed: Annotated[int, typer.Option(help="The same seed gives the same result.")] = 0,
    given: Annotated[
        list[str] | None,
        typer.Option(
            metavar="RESULT",
            help='Suppose "Celtic 2-1 Rangers", "Celtic beat Rangers" or "Celtic -6 points".',
        ),
    ] = None,
    adjust: Annotated[
        list[str] | None,
        typer.Option(metavar="CHANGE", help='Make a team better or worse, in goals a match: "Celtic -0.3".'),
    ] = None,
    since: Annotated[
        dt.date | None,
        typer.Option(parser=parse_day, metavar="DATE", help="Print what has moved each chance since then."),
    ] = None,
    positions: Annotated[bool, typer.Option("--positions", help="Add the chance of every place.")] = False,
    output: Format = "table",
) -> None:
    """Print each team's chances."""
    from footy.reports.forecast import forecast_report

    if since:
        if given or adjust or positions:
            raise InputError("--since compares two real forecasts, and takes no what-if or --positions.")
        _show_changes(output, competition, since, season, as_of, model, runs, seed)
        return
    with progress("Simulating"):
        report = forecast_report(
            open_workspace(), competition, season, as_of, model, runs, seed, given or (), adjust or ()
        )
    frame = report.frame(positions=positions)
    show_frame(_in_words(frame, report) if output == "table" else frame, output)
    for line in report.notes():
        say(line)


def _show_changes(output: OutputFormat, *asked: Any) -> None:
    from footy.reports.changes import changes_report

    with progress("Simulating"):
        report = changes_report(open_workspace(), *asked)
    frame, notes = report.frame(), report.notes()
    if output == "table":
        moves = frame.columns.drop(["team", "outcome", "before", "now"])
        frame = frame[(frame[moves].abs() >= _LEAST_MOVE).any(axis=1)]
        frame = frame.assign(**{name: frame[name].map("{:.1%}".format) for name in ("before", "now")})
        frame = frame.assign(**{name: frame[name].map("{:+z.1%}".format) for name in moves})
        notes.append("Chances that nothing moved by a point are left out. CSV and JSON have them all.")
    show_frame(frame, output)
    for note in notes:
        say(note)


def _in_words(frame: "pd.DataFrame", report: "ForecastReport") -> "pd.DataFrame":
    from footy.simulation.results.route import has_bye

    simulation, rules = report.simulation, report.evidence.edition.format
    rounds = [round_.key for round_ in rules.knockout] if rules else []
    frame = frame.round(
        {"expected_points": 1, "strength": 2} | dict.fromkeys(frame.filter(like="p_position"), 3)
    )
    frame["strength"] += 0.0  # so that none reads -0.00
    for outcome, settled in simulation.settled.items():
        words = settled_words(outcome, league=report.is_league)
        chances = frame[f"p_{outcome}"]
        frame[f"p_{outcome}"] = [
            "bye"
            if has_bye(simulation, rounds, team, outcome)
            else chance_text(chance, settled[team], **words)
            for team, chance in chances.items()
        ]
    for name in frame.filter(like="market_p_"):
        frame[name] = frame[name].map(lambda chance: chance_text(chance, settled=False), na_action="ignore")
    return frame.rename(columns=lambda name: name.removeprefix("p_").replace("market_p_", "market_"))


def points(
    competition: Competition,
    season: Season = None,
    as_of: AsOf = None,
    model: Model = None,
    team: Team = None,
    output: Format = "table",
) -> None:
    """Print each team's chance of each zone, given its final total of points."""
    from footy.reports.season.points_needed import points_report

    with progress("Simulating"):
        frame, notes = points_report(open_workspace(), competition, season, as_of, model, team)
    if output == "table":
        frame = frame.drop(columns="runs").rename(columns=lambda name: name.removeprefix("p_"))
        frame[frame.columns[2:]] = frame.iloc[:, 2:].map(_whole_percent)
    show_frame(frame, output)
    for note in notes:
        say(note)


def _whole_percent(share: float) -> str:
    """A total may have only a hundred runs, which bear no decimals."""
    return "<1%" if share < 0.01 else ">99%" if share > 0.99 else f"{share:.0%}"


def pairings(
    competition: Competition,
    season: Season = None,
    as_of: AsOf = None,
    model: Model = None,
    output: Format = "table",
) -> None:
    """Print the chances if any two teams met at a neutral ground."""
    from footy.reports.pairings import pairings_report

    show_frame(pairings_report(open_workspace(), competition, season, as_of, model), output)


def ratings(
    teams: Annotated[str, typer.Argument(metavar="clubs|men|women", help="Which teams to rank.")],
    as_of: AsOf = None,
    output: Format = "table",
) -> None:
    """Rank all clubs, men's nations or women's nations on one scale."""
    from footy.reports.ratings import ratings_report

    with progress("Rating"):
        frame = ratings_report(open_workspace(), teams, as_of)
    show_frame(frame.drop(columns="date").round(2) if output == "table" else frame, output)
    for note in frame.attrs["notes"]:
        say(note)
