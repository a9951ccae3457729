"""The arrays that the kernel reads (the plans), works in, and counts into."""

from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from footy.simulation.kernel.arrays import LANES, Bytes, Flags, Ints, Shorts, aligned_zeros
from footy.simulation.kernel.dealing import Hand
from footy.simulation.kernel.random_numbers import Random, new_random
from footy.simulation.kernel.ranking import Ranking, new_ranking
from footy.simulation.kernel.tiebreaks import Points, Results, Tiebreaks

NONE = -1  # in place of a place, a round or a slot
ONE_MATCH = 256
SECTION_GAP = 2**12  # ranking points between the sections of a split table: more than any gap in points

FROM_PLACE, FROM_BEST, FROM_WINNER, FROM_LOSER = range(4)
FIRST_NAMED, AT_RANDOM, HIGHER_PLACE, MORE_POINTS = range(4)  # who hosts a tie
BRACKET, DRAWN, SEEDED = range(3)
HOME_WIN, DRAW, AWAY_WIN = RESULTS = range(3)
FIRST_LEG, LAST_LEG, EXTRA_TIME, SHOOT_OUT = TIE_PARTS = range(4)
SERIES = 3  # the `legs` of a best of three, whose matches take the place of the parts before SHOOT_OUT
# Progress is 0 for missing the knockouts, r + 1 if beaten in round r, and else the number of rounds plus:
WINNER, THIRD, UNOPPOSED = range(1, 4)  # of the final; of the third-place match; with no knockout played
# SHOOT_OUT packs the first side's real lead << LEAD_SHIFT with its chance on penalties, a share of CERTAIN.
LEAD_SHIFT = 20
CERTAIN = 1 << (LEAD_SHIFT - 1)

# None where there is no split and no tie. Numba then leaves out what `is not None` guards, and compiles in
# half the time.
Elaborate = Literal[True] | None


class SplitPlan(NamedTuple):
    """A split that is still open. The first four arrays are by section, and empty if there is none."""

    starts: Ints  # its first place
    meetings: Ints
    halved: Ints  # 1 or 0
    rounded_up: Ints
    turn: Ints  # [match]: which of its two sides' meetings after the split it is, from zero
    extra_home: Shorts  # [team]: home matches beyond half of those before the split, in 1/ONE_MATCH; or empty


class TablePlan(NamedTuple):
    """Matches are ordered: the played, those to play period by period, and those after an open split."""

    home: Ints  # [match]
    away: Ints
    pair_matches: Ints  # these three are as in `Results`
    pair_starts: Ints
    gains: NDArray[np.int64]
    scores: NDArray[np.uint16]  # of those that have been played
    coordinates: Ints  # on the grid
    ground_guessed: Flags
    by_lane: Flags  # dealt lane by lane, since its ground is guessed or it expects few goals
    home_chance: Shorts  # that a guessed ground is right, in 1/ONE_MATCH
    other_coordinates: Ints  # at the other ground, with the sides in the same order
    period_starts: Ints  # [period + 1]: its first match. With an open split, the last period follows it
    shift_sd: NDArray[np.float32]  # [period + 1, team]: the change of strength before each, and the knockouts
    split: SplitPlan
    group: Ints  # [team]
    points: Ints  # [team], so far
    before_split: Ints  # as in `Results`, where the split has been made
    rounding: Ints
    ranking_points: Ints
    scored: Ints
    conceded: Ints
    points_for: Points
    tiebreaks: Tiebreaks
    strength_order: Ints  # [team], where strength may replace lots; else empty
    known_places: Ints  # [team]: its final place, or NONE
    known_teams: int  # that have one
    groups: int
    group_size: int  # of the largest


class Fixtures(NamedTuple):
    """Real matches or ties. Arrays are by fixture."""

    round: Ints  # NONE in the table stage
    part: Ints  # which leg of its tie or, in the table stage, which match of the TablePlan
    home: Ints
    away: Ints


class TiePlan(NamedTuple):
    legs: Ints  # [tie]
    hosting: Ints  # [tie]: FIRST_NAMED, AT_RANDOM, HIGHER_PLACE or MORE_POINTS
    setup: Ints  # [tie]: an index into `matchups`
    matchups: Ints  # [setup, part of the tie, first team * teams + second team]: coordinates, or SHOOT_OUT's


class BracketPlan(NamedTuple):
    """Tie t has slots 2t and 2t + 1. A third-place match is played as one more round; deciders come last."""

    rounds: int  # up to the final
    round_starts: Ints  # [round + 1]: its first tie
    pairing: Ints  # [round]: BRACKET, DRAWN or SEEDED
    source: Ints  # [slot]: FROM_PLACE, FROM_BEST, FROM_WINNER or FROM_LOSER
    source_index: Ints  # [slot]: the row of the table's order, the column of the allocation, or the tie
    movable: Flags  # [slot]: filled from a pot or by an allocation
    slots: Ints  # 0, 1, 2, ...
    pot_slots: Ints  # the slots of one pot after another
    pot_starts: Ints
    best_place: int  # NONE if no best-placed teams go through
    best_tiebreaks: Tiebreaks
    qualified: Ints  # [team]: 1 if it has a real tie
    allocation: Ints  # [bit set of groups, column]: the group
    real_ties: Fixtures
    decider_places: Ints
    decider_gaps: Ints  # the most points between its two teams at which it is played
    first_entrant: int  # the highest place that enters the rounds
    knockout_gap: int  # its greatest lead over the next at which they are played; NONE for any
    ties: TiePlan


class Plan(NamedTuple):
    table: TablePlan
    bracket: BracketPlan
    grid: Bytes
    watched: Fixtures
    lowest_points: int
    seed: np.uint64


class Sampler(NamedTuple):
    """What sampling one match's scoreline in every lane needs."""

    random: Random
    shift: Shorts  # [team, lane]: this run's change of the team's strength, in the grid's units
    hand: Hand


class Tables(NamedTuple):
    results: Results
    ranking: Ranking
    best_placed: Ranking  # by group
    recent: Bytes  # [team, (points, scored, conceded), lane]: not yet in `results`. Bytes add up fastest
    recent_matches: Ints  # [team]
    ranking_points: Shorts  # [team, lane]
    section: Shorts  # after a split, counted from the bottom
    meetings: Shorts  # with each team of its section
    scratch: Shorts  # for any function to use until it returns
    extra_home: Shorts  # as in the plan, with the matches after the split
    home_penalty: Shorts  # what comes off the team's chance of hosting each match after the split
    order: Shorts  # [group * group size + place, lane]: the team
    one_group: Ints  # [team]: zeros


class Knockouts(NamedTuple):
    sides: Shorts  # [slot, lane]
    first: Shorts  # [tie, lane]: the side at home in the last leg
    second: Shorts
    margins: Shorts  # [tie, FIRST_LEG to EXTRA_TIME, lane]: the first side's
    scorelines: Bytes  # [lane]
    winner: Shorts  # [tie, lane]
    loser: Shorts
    progress: Shorts  # [team, lane]
    scratch: tuple[Ints, Ints, Ints]  # [lane]: for any function to use until it returns


class Counts(NamedTuple):
    finishes: Ints  # [team, place, progress]
    points: Ints  # [team, points - lowest]
    ties: Ints  # [tie, team in its first slot, team in its second, the slot that won]
    stakes: Ints  # [watched match, result, side, place, progress]


def new_work_arrays(plan: Plan) -> tuple[Sampler, Tables, Knockouts]:
    table, teams, ties = plan.table, len(plan.table.group), len(plan.bracket.ties.legs)

    def rows(*shape: int, dtype: type = np.int16) -> np.ndarray:
        return aligned_zeros((*shape, LANES), dtype)

    scorelines = rows(len(table.home), dtype=np.uint8)
    hand = Hand(
        np.arange(LANES, dtype=np.int16), rows(dtype=np.uint16), rows(dtype=np.uint32), rows(dtype=np.uint8)
    )
    sampler = Sampler(new_random(), rows(teams), hand)
    results = Results(
        table.home,
        table.away,
        table.pair_matches,
        table.pair_starts,
        table.gains,
        table.scores,
        scorelines,
        *rows(5, teams),
    )
    results.before_split[:], results.rounding[:] = table.before_split[:, None], table.rounding[:, None]
    tables = Tables(
        results=results,
        ranking=new_ranking(teams, LANES),
        best_placed=new_ranking(table.groups, LANES),
        recent=rows(teams, 3, dtype=np.uint8).reshape(teams, -1),
        recent_matches=np.zeros(teams, np.int32),
        ranking_points=rows(teams),
        section=rows(teams),
        meetings=rows(teams),
        scratch=rows(teams),
        extra_home=rows(teams),
        home_penalty=rows(teams),
        order=rows(table.groups * table.group_size),
        one_group=np.zeros(teams, np.int32),
    )
    knockouts = Knockouts(
        sides=rows(2 * ties),
        first=rows(ties),
        second=rows(ties),
        margins=rows(ties, len(TIE_PARTS[:SHOOT_OUT])),
        scorelines=rows(dtype=np.uint8),
        winner=rows(ties),
        loser=rows(ties),
        progress=rows(teams),
        scratch=tuple(rows(3, dtype=np.int32)),
    )
    return sampler, tables, knockouts


def new_counts(plan: Plan, points_range: int) -> Counts:
    teams = len(plan.table.group)
    finish = (plan.table.group_size, plan.bracket.rounds + UNOPPOSED + 1)
    return Counts(
        finishes=np.zeros((teams, *finish), np.int32),
        points=np.zeros((teams, points_range), np.int32),
        ties=np.zeros((plan.bracket.round_starts[-1], teams, teams, 2), np.int32),
        stakes=np.zeros((len(plan.watched.home), len(RESULTS), 2, *finish), np.int32),
    )
