"""Real knockout ties: their legs, and who won. The models and the scoring ask here too."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from footy.competitions import Format, Round
from footy.core.evidence import Evidence
from footy.core.records import Score
from footy.core.stages import TABLE_STAGES
from footy.simulation.kernel.arrays import Ints
from footy.simulation.state.matches import Match, Pair, by_pair, ruled_teams


@dataclass(frozen=True)
class RealTie:
    pair: Pair
    legs: tuple[Match, ...]
    known_winner: int | None = None  # from a ruling or a later round, for when the scores do not say
    is_series: bool = False  # a best of three, in which every match has a winner
    is_ruled: bool = False  # `known_winner` stands whatever the score, as when the other side is expelled

    @property
    def lead(self) -> int:
        """By how many goals the first of the pair is ahead or, in a series, by how many wins."""
        if not self.is_series:
            return sum(self._margin(leg, leg.extra_time or leg.score) for leg in self.legs)
        return sum(map(self._won, self.legs[2:] if self._went_to_a_third else self.legs))

    def lacks_shoot_out(self, leg: Match) -> bool:
        """Whether a match of a series was drawn, with a winner that is not known and still matters."""
        is_moot = self._went_to_a_third and leg is not self.legs[-1]
        return leg.score is not None and not self._won(leg) and not is_moot

    @property
    def is_between_legs(self) -> bool:
        return len(self.legs) > 1 and not all(leg.is_open for leg in self.legs)

    @property
    def is_played(self) -> bool:
        return all(leg.score or leg.extra_time or leg.penalties for leg in self.legs)

    @property
    def winner(self) -> int | None:
        """On aggregate, then on penalties, then as otherwise known."""
        if self.is_ruled:
            return self.known_winner
        if self.is_series:
            still_open = (
                3 - len(self.legs) + sum(not leg.score or self.lacks_shoot_out(leg) for leg in self.legs)
            )
            return self.pair[self.lead < 0] if abs(self.lead) > still_open else self.known_winner
        if not (self.legs and self.is_played):
            return self.known_winner
        margin = self.lead or self._margin(self.legs[-1], self.legs[-1].penalties)
        return self.pair[margin < 0] if margin else self.known_winner

    @property
    def _went_to_a_third(self) -> bool:
        """Then each side has won once, whoever took the shoot-outs."""
        if len(self.legs) < 3:
            return False
        first, second, third = self.legs
        # A schedule may list a third match in case it is needed.
        is_needed = first.score and second.score and self._won(first) * self._won(second) != 1
        return bool(third.score or is_needed)

    def _won(self, leg: Match) -> int:
        """1 if the first of the pair won a match, -1 if the second did, and 0 if that is not known."""
        margin = self._margin(leg, leg.extra_time or leg.score) or self._margin(leg, leg.penalties)
        return (margin > 0) - (margin < 0)

    def _margin(self, leg: Match, score: Score | None) -> int:
        return (score[0] - score[1]) * (1 if leg.home == self.pair[0] else -1) if score else 0


def as_ties(matches: Iterable[Match]) -> list[RealTie]:
    """The ties that one round's matches make. The matches are in playing order."""
    return [RealTie(pair, tuple(legs)) for pair, legs in by_pair(matches).items()]


def with_implied_winners(rounds: Sequence[Sequence[RealTie]]) -> list[list[RealTie]]:
    """The same rounds, where a team that plays in a later one has won, score or no score."""
    known: list[list[RealTie]] = []
    later: set[int] = set()
    for ties in reversed(rounds):
        went_on = [(tie, later.intersection(tie.pair)) for tie in ties]
        known.insert(0, [replace(tie, known_winner=on.pop()) if len(on) == 1 else tie for tie, on in went_on])
        later.update(team for tie in ties for team in tie.pair)
    return known


def real_rounds(evidence: Evidence, rules: Format, matches: Sequence[Match]) -> list[list[RealTie]]:
    """The known ties of each of the format's knockout rounds."""
    winners, rounds = _ruled_winners(evidence, rules, matches), []
    for round_ in rules.knockout:
        ties = _with_rulings(as_ties(m for m in matches if m.stage == round_.stage), winners[round_.stage])
        rounds.append([_as_played_in(round_, tie) for tie in ties])
    rounds = with_implied_winners(rounds)
    for index, ties in enumerate(rounds):
        lost = [tie for tie in ties if tie.known_winner not in (None, tie.winner)]
        # Several losers who play on are in a plate or a third-place match, or have a second chance.
        if len(lost) == 1 and (index or not rules.has_second_chance):
            ties[ties.index(lost[0])] = replace(lost[0], is_ruled=True)
    return rounds


def with_places_applied(
    rounds: Sequence[Sequence[RealTie]], rules: Format, places: Ints
) -> list[list[RealTie]]:
    """The same rounds, with the winners that follow from the final table.

    The higher place may win a level tie, and a second chance shows who lost the tie before it.
    """
    known = [list(ties) for ties in rounds]
    for round_, ties in zip(rules.knockout, known, strict=True):
        for index, tie in enumerate(ties if round_.higher_place_wins else ()):
            is_over = tie.legs and tie.is_played and (tie.legs[-1].extra_time or not round_.extra_time)
            if is_over and tie.winner is None and places[tie.pair[0]] != places[tie.pair[1]]:
                ties[index] = replace(tie, known_winner=min(tie.pair, key=places.__getitem__))
    for index, tie in enumerate(known[0] if rules.has_second_chance else ()):
        again = [team for team in tie.pair if any(team in later.pair for later in known[0][index + 1 :])]
        if len(again) == 1:
            has_lost = "loser" in plays_again(tie, rules, places)
            known[0][index] = replace(tie, known_winner=sum(tie.pair) - again[0] if has_lost else again[0])
    return known


def plays_again(tie: RealTie, rules: Format, places: Ints) -> set[str]:
    """Which of "winner" and "loser" have another tie in the first round after this one."""
    own, written = {int(places[team]) for team in tie.pair}, rules.ties[0]
    return {
        slot.kind
        for sides in written
        for slot in sides
        if not slot.is_entry and own <= {place for side in written[slot.places[0]] for place in side.places}
    }


def real_third_place(evidence: Evidence, rules: Format, matches: Sequence[Match]) -> list[RealTie]:
    if not rules.third_place:
        return []
    ties = as_ties(match for match in matches if match.stage == "third-place")
    return [
        with_legs(tie, 1)
        for tie in _with_rulings(ties, _ruled_winners(evidence, rules, matches)["third-place"])
    ]


def real_deciders(evidence: Evidence, rules: Format, matches: Sequence[Match]) -> list[RealTie]:
    if not rules.deciders:
        return []
    ties = as_ties(
        match for match in matches if match.stage not in (*TABLE_STAGES, *rules.rounds, "third-place")
    )
    return _with_rulings(ties, _ruled_winners(evidence, rules, matches)["play-off"])


def with_legs(tie: RealTie, legs: int) -> RealTie:
    """The tie with its return leg, if that is due and not listed."""
    if not tie.legs or len(tie.legs) >= legs:
        return replace(tie, legs=tie.legs[-legs:])
    first = tie.legs[0]
    return replace(tie, legs=(first, Match(first.away, first.home, first.ground, stage=first.stage)))


def _as_played_in(round_: Round, tie: RealTie) -> RealTie:
    """A series has its first two matches, listed or not. The third is there only if a source lists it."""
    if round_.best_of == 1:
        return with_legs(tie, round_.legs) if round_.legs > 1 else tie
    return replace(tie, legs=tie.legs[:3] if len(tie.legs) > 1 else with_legs(tie, 2).legs, is_series=True)


def _ruled_winners(evidence: Evidence, rules: Format, matches: Sequence[Match]) -> dict[str, list[list[int]]]:
    """By stage, each ruling's winner and loser. They wait for the table, bar a round of missing results."""
    winners: dict[str, list[list[int]]] = defaultdict(list)
    over = sum(m.stage in TABLE_STAGES and bool(m.score or m.cancelled) for m in matches)
    if over >= rules.total_table_matches - rules.matches_a_round:
        for ruling in evidence.edition.winners:
            if ruling.date < evidence.today and (teams := ruled_teams(evidence, ruling)):
                winners[ruling.stage].append(teams)
    return winners


def _with_rulings(listed: Sequence[RealTie], winners: Sequence[list[int]]) -> list[RealTie]:
    ties = {tie.pair: tie for tie in listed}
    for winner, loser in winners:
        pair = (min(winner, loser), max(winner, loser))
        ties[pair] = replace(ties.get(pair, RealTie(pair, ())), known_winner=winner, is_ruled=True)
    return list(ties.values())
