"""The knockout rounds: who fills each tie, who is likely to win it, and a team's route to the final."""

import datetime as dt
from collections import Counter, defaultdict
from typing import NamedTuple

import pandas as pd

from footy.competitions import Format
from footy.competitions.formats import THIRD_PLACE
from footy.reports.season.chances import TeamChances
from footy.reports.season.knockouts.ties import Tie, ties
from footy.reports.season.standings import entry_chances
from footy.reports.season.view import SeasonView, select_season
from footy.simulation.results.route import likeliest_route

_LEAST_PLAY_OFF_CHANCE = 0.05
_LEAST_ON_BOTH_SIDES = 0.02


class Final(NamedTuple):
    favourite: str
    opponent: str
    chance: float  # that they meet


class Candidate(NamedTuple):
    team: str
    chance: float  # of filling one side of a tie
    is_sure: bool


class Side(NamedTuple):
    label: str  # where its team comes from, as the competition's file has it: 1A, W3
    candidates: list[Candidate]  # the likeliest first


class Position(NamedTuple):
    """A tie's place in the bracket. It has the `tie` once both sides are certain."""

    sides: tuple[Side, ...]
    tie: Tie | None

    @property
    def teams(self) -> set[str]:
        return {one.team for side in self.sides for one in side.candidates}

    @property
    def distinct_sides(self) -> tuple[Side, ...]:
        """Where a team may well fill either side, one list of the chances of being in the tie at all."""
        first, second = ({one.team: one.chance for one in side.candidates} for side in self.sides)
        if all(min(chance, second.get(team, 0)) < _LEAST_ON_BOTH_SIDES for team, chance in first.items()):
            return self.sides
        either = Counter(first) + Counter(second)
        return (Side("", [Candidate(team, chance, False) for team, chance in either.most_common()]),)


class Step(NamedTuple):
    """One round of a team's route: a real tie, a bye, or its likeliest tie."""

    stage: str
    opponent: str | None  # None for a bye, and for a round that too few runs reach
    p_reach: float
    p_opponent: float | None = None  # if it gets there
    p_win: float | None = None  # against that opponent
    p_bye: float = 0
    tie: Tie | None = None

    @property
    def is_bye(self) -> bool:
        return self.p_bye > self.p_reach


def is_played(chances: TeamChances) -> bool:
    """Whether any run has the knockout. Some leagues drop theirs if one side ends far enough ahead."""
    return any(chances.simulation.chances[chances.rounds[-1]])


def final_winning_chance(chances: TeamChances, team: str) -> float:
    """Where the knockout may be dropped, this supposes that it is played."""
    return float(chances.simulation.wins[-1, chances.simulation.teams.index(team)].sum())


def likeliest_winner(chances: TeamChances) -> str:
    """Of the final, which in a league is that of the play-offs."""
    return chances.simulation.teams[int(chances.simulation.wins[-1].sum(axis=1).argmax())]


def likeliest_final(chances: TeamChances) -> Final:
    wins, teams = chances.simulation.wins[-1], chances.simulation.teams
    meetings = wins + wins.T
    first, second = sorted(divmod(int(meetings.argmax()), len(teams)), key=lambda team: -wins[team].sum())
    return Final(teams[first], teams[second], meetings.max())


def winning_chances(chances: TeamChances, tie: Tie) -> dict[str, float]:
    """By side, the favourite first. Empty where the runs do not count the tie, as with a decider."""
    won = {}
    if tie.stage == "third-place":
        won = {team: chances.chance(team, THIRD_PLACE) for team in tie.teams}
    elif _outcome(tie.stage) in chances.rounds:
        wins = chances.simulation.wins[chances.rounds.index(_outcome(tie.stage))]
        first, second = map(chances.simulation.teams.index, tie.teams)
        won = dict(zip(tie.teams, (float(wins[first, second]), float(wins[second, first])), strict=True))
    met = sum(won.values())
    return {team: won[team] / met for team in sorted(won, key=lambda team: -won[team]) if met}


def title_chance_if_through(chances: TeamChances, tie: Tie, team: str) -> float | None:
    """None where the title does not hang on the tie, or the tie is the final."""
    rules = chances.season.rules
    if not rules or rules.title_by_table or tie.stage not in rules.rounds[rules.has_second_chance : -1]:
        return None
    through = winning_chances(chances, tie).get(team)
    return chances.chance(team, "champion") / through if through else None


def route(chances: TeamChances, team: str) -> list[Step]:
    """The team's ties so far, and then the likeliest ones while it has a chance of playing any."""
    steps = [
        Step(tie.stage, tie.opponent(team), 1, 1, winning_chances(chances, tie).get(team), tie=tie)
        for tie in _certain_ties(chances)
        if team in tie.teams and (tie.stage == "third-place" or _outcome(tie.stage) in chances.rounds)
    ]
    likeliest = {row.stage: Step(*row) for row in likeliest_route(chances.simulation, team).itertuples(False)}
    entering, found = entry_chances(chances, team), []
    for index, stage in enumerate(_stages(chances.season)):
        step = Step(
            stage, None, chances.chance(team, _outcome(stage)), p_bye=float(entering[index + 1 :].sum())
        )
        if real := [one for one in steps if one.stage == stage]:
            found += real
        elif step.is_bye:
            found.append(step)
        elif step.p_reach:
            found.append(likeliest.get(stage, step))
    return found + [step for step in steps if step.stage == "third-place"]


def is_in_contention(chances: TeamChances, team: str) -> bool:
    """Whether the team has played in the knockout, or has a real chance to. In a cup, any chance is."""
    least = _LEAST_PLAY_OFF_CHANCE if chances.season.title_by_table else 0
    return any(chances.chance(team, one) > least for one in chances.rounds)


def knocked_out_by(chances: TeamChances, team: str) -> Tie | None:
    """The tie that ended the team's run, if one has."""
    steps = [step for step in route(chances, team) if step.stage != "third-place"] if chances.rounds else []
    tie = steps[-1].tie if steps else None
    return (
        tie if tie and tie.loser == team and chances.round_fate(team, _outcome(tie.stage)) == "lost" else None
    )


def route_frame(steps: list[Step]) -> pd.DataFrame:
    return pd.DataFrame(steps, columns=Step._fields).drop(columns="tie")


def positions(chances: TeamChances) -> dict[str, list[Position]]:
    """Each round's ties, in the order of the competition's file."""
    labels: dict[tuple[str, int, int], str] = {}
    candidates: defaultdict[tuple[str, int, int], list[Candidate]] = defaultdict(list)
    for stage, tie, side, label, team, chance in chances.simulation.slots.to_numpy().tolist():
        labels[stage, tie, side] = label
        is_sure = chance == 1 and chances.is_settled(team, _outcome(stage))
        candidates[stage, tie, side].append(Candidate(team, chance, is_sure))
    real = {(tie.stage, frozenset(tie.teams)): tie for tie in ties(chances.season)}
    found: dict[str, list[Position]] = {stage: [] for stage in _stages(chances.season)}
    for stage, tie in dict.fromkeys(slot[:2] for slot in labels):
        sides = tuple(Side(labels[stage, tie, side], candidates[stage, tie, side]) for side in (1, 2))
        first, second = (side.candidates[0] for side in sides)
        known = None
        if first.chance == second.chance == 1:
            known = real.get((stage, frozenset((first.team, second.team))))
        if not known and first.is_sure and second.is_sure:
            known = _unlisted_tie(chances, stage, first.team, second.team)
        found[stage].append(Position(sides, known))
    return found


def current_round(rounds: dict[str, list[Position]]) -> str:
    """Of `positions`: the first that has a tie still to be decided, or else the last."""
    still_open = (stage for stage in rounds if not all(one.tie and one.tie.winner for one in rounds[stage]))
    return next(still_open, list(rounds)[-1])


def follows_the_lines(rules: Format, rounds: dict[str, list[Position]], depth: int) -> bool:
    """Whether each tie of a round takes its winners from known ties of the round before.

    It does not if it is drawn or seeded afresh, or if the data names those ties but not their halves.
    """
    if rules.knockout[depth].pairing != "bracket":
        return False
    earlier, later = (rounds[stage] for stage in rules.rounds[depth - 1 : depth + 1])
    return all(
        {one.team for one in side.candidates} <= earlier[slot.places[0]].teams
        for slots, position in zip(rules.ties[depth], later, strict=True)
        for slot, side in zip(slots, position.sides, strict=True)
        if slot.kind == "winner"
    )


def round_days(season: SeasonView) -> dict[str, tuple[dt.date, dt.date]]:
    """The first and last day of each round that is fully listed. An earlier date knew the calendar too."""
    whole = select_season(season.snapshot, *season.selection) if season.as_of else season
    rules, matches, found = season.rules, whole.evidence.matches, {}
    for round_, written in zip(rules.knockout, rules.ties, strict=True) if rules else ():
        days = matches["date"][matches["stage"] == round_.stage].dropna()
        if len(days) >= len(written) * min(round_.matches, 2):
            found[str(round_.stage)] = days.min().date(), days.max().date()
    return found


def _certain_ties(chances: TeamChances) -> list[Tie]:
    """The real ties, and those that results have made and no source lists."""
    made = [one.tie for round_ in positions(chances).values() for one in round_ if one.tie]
    real = ties(chances.season)
    return real + [tie for tie in made if tie not in real]


def _unlisted_tie(chances: TeamChances, stage: str, first: str, second: str) -> Tie:
    won = [team for team in (first, second) if chances.round_fate(team, _outcome(stage)) == "won"]
    return Tie(stage, (first, second), (), won[0] if len(won) == 1 else None)


def _stages(season: SeasonView) -> tuple[str, ...]:
    return season.rules.rounds if season.rules else ()


def _outcome(stage: str) -> str:
    return stage.replace("-", "_")
