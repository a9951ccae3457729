"""The one ranking routine, for real and simulated tables.

Points, with the first tie-break where possible, are compared for every pair of teams in every lane. That
leaves few pairs level, so those are listed, and all further tie-breaks go through the list. A *cell* is a
team in a lane, as an index into a flattened [team, lane].
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from footy.simulation.kernel.arrays import Flags, Ints, Shorts, aligned_zeros, clear, copy
from footy.simulation.kernel.tiebreaks import HEAD_TO_HEAD, SCORELINES, Results, Tiebreaks, measure

_Cells = NDArray[np.uint32]


class Ranking(NamedTuple):
    """A ranking in progress."""

    place: Shorts  # [team, lane]: how many teams of its group are above it
    key: Shorts  # what all pairs are compared by
    link: Shorts  # how many teams back the nearest with the same key is, or zero
    values: Shorts  # its sum for the current tie-break
    head_to_head: NDArray[np.int64]  # [cell]: the same for one of that kind
    parted: Flags  # [cell]: whether the current tie-break has put it above or below any other
    skipped: Flags  # [team]: level with none in any lane
    first: _Cells  # [pair of level teams]: the later team
    second: _Cells  # the earlier
    step: Shorts  # the tie-break that the pair is waiting for
    pairs: Ints  # [1]: how many are listed
    lane_bits: int


def new_ranking(teams: int, lanes: int) -> Ranking:
    """For a number of `lanes` that is a power of two."""
    place, key, link, values = aligned_zeros((4, teams, lanes), np.int16)
    most_pairs = math.comb(teams, 2) * lanes + 1  # the lists are written one entry ahead
    return Ranking(
        place=place,
        key=key,
        link=link,
        values=values,
        head_to_head=np.zeros(teams * lanes, np.int64),
        parted=np.zeros(teams * lanes, np.bool_),
        skipped=np.zeros(teams, np.bool_),
        first=np.empty(most_pairs, np.uint32),
        second=np.empty(most_pairs, np.uint32),
        step=np.empty(most_pairs, np.int16),
        pairs=np.zeros(1, np.int32),
        lane_bits=lanes.bit_length() - 1,
    )


def rank(ranking: Ranking, results: Results, group: Ints, points: Shorts, tiebreaks: Tiebreaks) -> None:
    """Order each group by `points`, then by the `tiebreaks` that `results.gains` were made for.

    Teams that nothing separates stay level.
    """
    step = make_keys(ranking, results, points, tiebreaks)
    compare_keys(ranking, group, step)
    while step < len(tiebreaks) and ranking.pairs[0]:
        tiebreak = tiebreaks[step]
        if tiebreak["over"] == HEAD_TO_HEAD:
            _measure_head_to_head(ranking, results, step)
            step = _separate(ranking, ranking.head_to_head, step, tiebreak["again_from"])
        else:
            _skip_all_but_level(ranking)
            measure(ranking.values, results, tiebreak, ranking.skipped)
            step = separate(ranking, step)
    for team in range(len(group)):
        ranking.skipped[team] = False


def make_keys(ranking: Ranking, results: Results, points: Shorts, tiebreaks: Tiebreaks) -> int:
    """The points and, if there is room in 16 bits, the first tie-break. Returns how many tie-breaks."""
    key, values = ranking.key, ranking.values
    if len(tiebreaks) and tiebreaks[0]["over"] != HEAD_TO_HEAD:
        measure(values, results, tiebreaks[0], ranking.skipped)
        (fewest, span_of_points), (least, span) = _span(points), _span(values)
        if span_of_points * span < 1 << 15:
            for team in range(len(key)):
                for lane in range(key.shape[1]):
                    key[team, lane] = (points[team, lane] - fewest) * span + (values[team, lane] - least)
            return 1
    copy(points, key)
    return 0


def _span(values: Shorts) -> tuple[np.int16, np.int64]:
    """The least, and how many numbers there are from that to the greatest."""
    least = greatest = values[0, 0]
    for row in range(len(values)):
        for lane in range(values.shape[1]):
            least, greatest = min(least, values[row, lane]), max(greatest, values[row, lane])
    return least, np.int64(greatest) - least + 1


def compare_keys(ranking: Ranking, group: Ints, step: int) -> None:
    """Put higher keys first, and list the level pairs as waiting for the tie-break numbered `step`."""
    place, key, link, first, second = ranking.place, ranking.key, ranking.link, ranking.first, ranking.second
    clear(place)
    clear(link)
    lanes, count = place.shape[1], np.uint64(0)
    for team in range(len(place)):
        for other in range(team):
            if group[team] == group[other]:
                back = np.int16(team - other)
                for lane in range(lanes):
                    mine, theirs, so_far = key[team, lane], key[other, lane], link[team, lane]
                    place[team, lane] += theirs > mine
                    place[other, lane] += mine > theirs
                    link[team, lane] = back if mine == theirs else so_far
    links = link.flat
    for cell in range(lanes, link.size):
        second[count] = cell
        count += np.uint64(links[cell] != 0)
    for listed in range(count):
        first[listed] = second[listed]
    # If C links to B and B to A, then (C, C) becomes (C, B), and appends a copy that later becomes (C, A).
    pair = np.uint64(0)
    while pair < count:
        linked = np.int64(second[pair]) - np.int64(links[np.int64(second[pair])]) * lanes
        second[pair], ranking.step[pair] = linked, step
        first[count], second[count] = first[pair], linked
        count += np.uint64(links[linked] != 0)
        pair += np.uint64(1)
    ranking.pairs[0] = count


def separate(ranking: Ranking, step: int) -> int:
    """By `ranking.values`, for the pairs that wait for `step`. Returns the first that any then waits for."""
    return _separate(ranking, ranking.values, step, -1)


def _separate(ranking: Ranking, sums: np.ndarray, step: int, again_from: int) -> int:
    first, second, steps, parted = ranking.first, ranking.second, ranking.step, ranking.parted
    place, values, kept = ranking.place.flat, sums.flat, np.uint64(0)
    for pair in range(ranking.pairs[0]):
        one, other, waits_for = first[pair], second[pair], steps[pair]
        lead = (values[np.int64(one)] - values[np.int64(other)]) * (waits_for == step)
        place[np.int64(one)] += lead < 0
        place[np.int64(other)] += lead > 0
        if again_from >= 0:
            parted[one] |= lead != 0
            parted[other] |= lead != 0
        first[kept], second[kept], steps[kept] = one, other, waits_for
        kept += np.uint64(lead == 0)
    ranking.pairs[0] = kept
    soonest = step + 1
    for pair in range(ranking.pairs[0]):
        if steps[pair] == step:
            steps[pair] = again_from if again_from >= 0 and parted[first[pair]] else step + 1
        soonest = min(soonest, steps[pair])
    return soonest


def _measure_head_to_head(ranking: Ranking, results: Results, step: int) -> None:
    """The sums of the teams that wait for `step`, over the matches among those that are level."""
    first, second, sums, bits = ranking.first, ranking.second, ranking.head_to_head, ranking.lane_bits
    teams, gains, played = len(ranking.place), results.gains[step].flat, len(results.scores)
    for pair in range(ranking.pairs[0]):
        one, other = first[pair], second[pair]
        sums[one] = sums[other] = 0
        ranking.parted[one] = ranking.parted[other] = False
    for pair in range(ranking.pairs[0]):
        if ranking.step[pair] != step:
            continue
        one, other = np.int64(first[pair]), np.int64(second[pair])
        lane, both = one & ((1 << bits) - 1), (one >> bits) * teams + (other >> bits)
        for meeting in range(results.pair_starts.flat[both], results.pair_starts.flat[both + 1]):
            match = np.int64(results.pair_matches.flat[meeting])
            scoreline = np.int64(results.scorelines.flat[(match << bits) + lane])  # zero if it was played
            row = scoreline + (match < played) * (SCORELINES + match)
            host = (np.int64(results.home.flat[match]) << bits) + lane
            sums.flat[host] += gains[2 * row]
            sums.flat[one + other - host] += gains[2 * row + 1]


def _skip_all_but_level(ranking: Ranking) -> None:
    skipped, bits = ranking.skipped, np.uint32(ranking.lane_bits)
    for team in range(len(skipped)):
        skipped[team] = True
    for pair in range(ranking.pairs[0]):
        skipped[ranking.first[pair] >> bits] = skipped[ranking.second[pair] >> bits] = False
