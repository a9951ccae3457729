"""A competition's front page: who is likely to win, the table or groups, and how it has changed."""

from dash import html

from dashboard.parts import words
from dashboard.parts.blocks import Node, Option, Page, columns, headline, link, notice, section, switch
from dashboard.parts.chances import move_item, round_columns
from dashboard.parts.cups.groups import best_placed_section, group_tables
from dashboard.parts.forecast import (
    chances_over_time_section,
    positions_section,
    trust_section,
    why_no_forecast,
)
from dashboard.parts.match_list import scoreline
from dashboard.parts.standings import conference_tables, league_table, team_column
from dashboard.parts.stories import standfirst, table_story, title_story
from dashboard.parts.tables import in_order, table
from dashboard.parts.teams import team_link, team_name
from dashboard.request import SeasonContext
from footy.core.words import count
from footy.reports.season.chances import TeamChances, team_chances, with_projection
from footy.reports.season.history import moves
from footy.reports.season.matches import fixtures
from footy.reports.table import table_report

_RACES_SHOWN = 2
_SHOWN_IN_A_RACE = 5
_MOVES_SHOWN = 3
_SHOWN_BY_ROUND = 12


def page(season: SeasonContext) -> Page:
    chances = team_chances(season)
    if chances is None:
        top = headline(table_story(season))
        return Page("Table", [top, why_no_forecast(season), *_standings(season, None)])
    stages = _standings(season, chances)
    if not season.is_league and chances.rounds:
        stages.insert(0, _rounds(season, chances))
    elif not season.title_by_table:
        stages.append(_rounds(season, chances))
    one_table = season.rules is not None and season.rules.groups == 1 and season.rules.table_matches > 0
    content = [
        headline(title_story(season, chances), standfirst(season, chances)),
        notice(season.problem, "warning") if season.problem else None,
        None if chances.is_over else _races(season, chances),
        *stages,
        chances_over_time_section(season, chances),
        positions_section(season, chances) if one_table else None,
        None if chances.is_over else trust_section(season, chances),
    ]
    return Page("How it ended" if chances.is_over else "Chances", content)


def _races(season: SeasonContext, chances: TeamChances) -> html.Div:
    """The title and the other end of the table or, once decided, other races; and what has changed."""
    first = "champion", *(chances.bad_races() if season.title_by_table else chances.rounds[-1:])
    still_open = [one for one in dict.fromkeys([*first, *chances.outcomes]) if not chances.is_decided(one)]
    races = [_race(season, chances, outcome) for outcome in still_open[:_RACES_SHOWN]]
    if moved := moves(season)[:_MOVES_SHOWN]:
        items = html.Ul([move_item(season, move) for move in moved], className="moves")
        why = html.P(link("What changed, and why", season.address.to("changes").url))
        races.append(html.Div([html.H2(f"Biggest moves since {words.day(moved[0].since)}"), items, why]))
    return columns(*races, classes="races")


def _race(season: SeasonContext, chances: TeamChances, outcome: str) -> html.Div:
    teams = chances.in_the_race(outcome, _SHOWN_IN_A_RACE)
    title = chances.label(outcome)
    heading = html.H2(f"Reach the {title.lower()}" if outcome in chances.rounds else title)

    def bar(team: str) -> html.Li:
        width = html.I(style={"--share": round(chances.chance(team, outcome), 3)})
        parts = [team_link(season, team), width, html.B(chances.text(team, outcome))]
        return html.Li(parts, className=chances.tone(outcome))

    return html.Div([heading, html.Ul([bar(team) for team in teams], className="bars")])


def _rounds(season: SeasonContext, chances: TeamChances) -> html.Section:
    report = chances.report.frame()
    shown = [team_column(season), *round_columns(chances, with_market=True)]
    rows = in_order(shown, chances.ranked(report.itertuples()), season.address)
    first, rest = rows[:_SHOWN_BY_ROUND], rows[_SHOWN_BY_ROUND:]
    others = f"The other {count(len(rest), 'team')}"
    title, lede = "How far they will go", "Each team's chance of playing in each round, and of the title."
    if chances.is_over:
        title, lede = "How far they went", "How each team fared in each knockout round."
    return section(
        title,
        lede,
        table("Chances by round", shown, first, "rounds", address=season.address),
        html.Details([html.Summary(others), table(others, shown, rest, "rounds")]) if rest else None,
        csv=season.request.csv_url("chances", lambda: report),
    )


def _standings(season: SeasonContext, chances: TeamChances | None) -> list[Node]:
    if season.audit.why_no_table or (season.rules and not season.rules.table_matches):
        return []
    standings, in_play, workspace = season.table, _in_play(season), season.snapshot.workspace
    if live := bool(in_play) and season.address.get("table") != "finished":
        standings = season.remember(
            "live table", lambda: table_report(workspace, *season.selection, live=True)
        )
    csv = season.request.csv_url("table", lambda: with_projection(season, standings))
    if season.rules and season.rules.conferences:
        title, body = "Tables", conference_tables(season, standings, chances)
        lede = "The tables now, and how they are likely to end. Deeper colour is a greater chance."
    elif standings["group"].nunique() > 1:
        title, body = "Groups", group_tables(season, standings, chances)
        lede = "The groups now, with each team's chance of each place, in per cent, and of going on."
    else:
        title, body = (
            "Final table" if chances and chances.table_is_final else "Table",
            league_table(season, standings, chances),
        )
        lede = "The table now, and how it is likely to end. Deeper colour is a greater chance."
        lede = f"{lede} {chances.report.market_note() if chances else ''}".strip()
    tables = section(
        title, lede if chances and not chances.table_is_final else None, *in_play, *body, csv=csv
    )
    return [tables, best_placed_section(season, chances, live=live)]


def _in_play(season: SeasonContext) -> list[Node]:
    live = [one for one in fixtures(season) if one.live]
    if not live:
        return []
    scores = "; ".join(
        f"{team_name(season, one.home)} {scoreline(one)} {team_name(season, one.away)}" for one in live
    )
    address, counted = season.address, season.address.get("table") != "finished"
    options = [
        Option("As it stands", address.choosing(table=None).url, counted),
        Option("Finished matches only", address.choosing(table="finished").url, not counted),
    ]
    return [
        notice(f"In play: {scores}. The chances take in a match only once it is over."),
        switch("Table", options),
    ]
