"""Short accounts of a competition, for messages and Prefect's pages: chances, moves, scores and rounds."""

import pandas as pd

from footy.core.stages import TABLE_STAGES
from footy.reports.season.chances import NOT_THAT, TeamChances, team_chances
from footy.reports.season.history import moves
from footy.reports.season.market import compare
from footy.reports.season.view import SeasonView, select_season
from footy.reports.shared.snapshot import Snapshot
from footy.reports.shared.text import chance_text
from footy.scoring.summary import market_verdict
from footy.store.queries.editions import choose_season
from footy.store.queries.pages import edition_scores

_LONGEST_ROUND = pd.Timedelta(days=3)  # from Friday to Monday
_WAIT_FOR_A_RESULT = pd.Timedelta(days=2)
_FAVOURITES, _MOVES = 3, 5


def current_chances(snapshot: Snapshot, competition: str, season: str | None = None) -> TeamChances | None:
    """Those that the cycle has stored, if they have seen every result. Nothing is simulated for this."""
    return team_chances(
        select_season(snapshot, competition, season, runner=lambda *work: None).with_forecast()
    )


def chances_table(chances: TeamChances) -> pd.DataFrame:
    """A row of text for each team, best first."""
    teams = chances.report.frame()["team"]
    columns = {chances.label(one): [chances.text(team, one) for team in teams] for one in chances.outcomes}
    return pd.DataFrame({"Team": list(teams), **columns})


def moves_table(chances: TeamChances) -> pd.DataFrame:
    """Each team's biggest move since the last round, as text, biggest first."""
    rows = [
        (
            move.team,
            chances.label(move.outcome),
            chance_text(move.before, settled=False),
            "0%" if (now := chances.text(move.team, move.outcome)) == NOT_THAT else now,
            str(move.since),
        )
        for move in moves(chances.season)
    ]
    return pd.DataFrame(rows, columns=["Team", "Chance", "Was", "Now", "Since"])


def scoreboard(snapshot: Snapshot) -> pd.DataFrame:
    """The models against the market in each followed season, with live forecasts and replays apart."""
    boards = {}
    for competition in snapshot.followed:
        season = snapshot.read(choose_season, competition, None, snapshot.workspace.today(competition))
        for kind, scores in _match_scores(snapshot, (competition.slug, season)).groupby("kind"):
            boards[f"{competition.name} {season}", kind] = compare(scores).board.drop(
                columns="typical_chance"
            )
    return pd.concat(boards, names=["season", "kind"]).reset_index([0, 1]) if boards else pd.DataFrame()


def finished_round(season: SeasonView, told: list[int]) -> pd.DataFrame | None:
    """The results that are not among the matches `told`, once they make up a round that is over.

    It is over when no match is coming or awaited between two sides that have not just played. In a table,
    a few rearranged matches wait for the next round.
    """
    matches = season.evidence.matches
    new = matches[matches["finished"] & ~matches["match_id"].isin(told)]
    if new.empty:
        return None
    latest, coming = new["date"].max(), matches[~matches["finished"]]
    recent = new[new["date"] >= latest - _LONGEST_ROUND]
    busy = {*recent["home"], *recent["away"]}
    is_soon = coming["date"].between(pd.Timestamp(season.today) - _WAIT_FOR_A_RESULT, latest + _LONGEST_ROUND)
    if (is_soon & ~coming["home"].isin(busy) & ~coming["away"].isin(busy)).any():
        return None
    is_few = len(new) < len(season.evidence.teams) / 4
    more_to_come = new["stage"].isin(TABLE_STAGES).all() and coming["stage"].isin(TABLE_STAGES).any()
    return None if is_few and more_to_come else new


def round_digest(season: SeasonView, results: pd.DataFrame) -> str:
    """A round's results, the favourites, the biggest moves, and the default model against the market."""
    shown = results.tail(len(season.evidence.teams))  # after a long absence, only the latest
    parts = [[_result(match) for match in shown.itertuples()], season.audit.notes]
    if chances := current_chances(season.snapshot, *season.selection):
        favourites = [team for team in chances.likeliest("champion") if chances.chance(team, "champion")]
        title = ", ".join(f"{team} {chances.text(team, 'champion')}" for team in favourites[:_FAVOURITES])
        moved = moves_table(chances).head(_MOVES).itertuples(index=False)
        parts += [[f"Title: {title}."], [f"{m.Team}, {m.Chance}: from {m.Was} to {m.Now}." for m in moved]]
    scores = _match_scores(season.snapshot, season.edition)
    if len(live := scores[(scores["kind"] == "live") & (scores["model"] == season.model)]):
        parts.append([market_verdict(live, season.model)])
    return "\n\n".join("\n".join(lines) for lines in parts if any(lines))


def _match_scores(snapshot: Snapshot, edition: tuple[str, str]) -> pd.DataFrame:
    scores = snapshot.read(edition_scores, edition)
    return scores[scores["market"] == "1x2"]


def _result(match: pd.Series) -> str:
    extra_time = pd.notna(match.home_goals_et)
    home, away = (
        (match.home_goals_et, match.away_goals_et) if extra_time else (match.home_goals, match.away_goals)
    )
    text = f"{match.home} {home:.0f}-{away:.0f} {match.away}" + " after extra time" * extra_time
    shoot_out = f", {match.home_penalties:.0f}-{match.away_penalties:.0f} on penalties"
    return text + shoot_out * pd.notna(match.home_penalties)
