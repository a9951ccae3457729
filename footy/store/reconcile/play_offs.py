"""A league's play-offs, which sources do not mark, or mark without saying which round they are."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence

from footy.competitions import Format
from footy.core.records import Listing
from footy.core.stages import TABLE_STAGES
from footy.sources.registry import FEEDS
from footy.store.ingest.listings import StoredListing

_MOST_MATCHES_OF_A_GUEST = 6
_PLACES_IN_DOUBT = 3  # by which a missing result or a deduction can move a team


def guests_from_below(
    listings: Sequence[StoredListing], meant: Mapping[str, str], teams: Collection[str], rules: Format
) -> set[str]:
    """Other divisions' sides in the feed of record. They meet only each other and teams that are done."""
    opponents: defaultdict[str, list[str]] = defaultdict(list)
    for stored in listings:
        if FEEDS[stored.feed].of_record:
            home, away = meant[stored.listing.home], meant[stored.listing.away]
            opponents[home].append(away)
            opponents[away].append(home)
    played = Counter(team for team, met in opponents.items() for other in met if other in teams)
    if 2 * sum(played.values()) < rules.teams * rules.table_matches:
        return set()
    return {
        team
        for team, met in opponents.items()
        if team not in teams
        and len(met) <= _MOST_MATCHES_OF_A_GUEST
        and all(other not in teams or played[other] >= rules.fewest_table_matches for other in met)
    }


def rough_order(matches: Iterable[Listing], teams: Iterable[str], rules: Format) -> list[str]:
    """By points and then goal difference, with no rulings. It tells parts of a table apart, and no more."""
    record = rough_records(matches, teams, rules)
    return sorted(record, key=record.__getitem__, reverse=True)


def rough_records(
    matches: Iterable[Listing], teams: Iterable[str], rules: Format
) -> dict[str, tuple[int, int]]:
    """Each team's points and goal difference."""
    record = dict.fromkeys(teams, (0, 0))
    for match in matches:
        if match.goals and match.stage in TABLE_STAGES:
            lead = match.goals[0] - match.goals[1]
            for team, margin in ((match.home, lead), (match.away, -lead)):
                gained = rules.points_for_win if margin > 0 else rules.points_for_draw * (margin == 0)
                record[team] = record[team][0] + gained, record[team][1] + margin
    return record


def play_off_contenders(matches: Iterable[Listing], groups: Mapping[str, str], rules: Format) -> set[str]:
    """The teams that may be high enough in their groups. Others may still be making up postponed matches."""
    places = max(place for slot in rules.entries for place in slot.places) + 1 + _PLACES_IN_DOUBT
    order = rough_order(matches, groups, rules)
    by_group = ([team for team in order if groups[team] == group] for group in set(groups.values()))
    return {team for teams in by_group for team in teams[:places]}


def name_rounds(matches: Sequence[Listing], teams: Collection[str], rules: Format) -> None:
    """Gives each play-off among the league's teams its round as its stage. `matches` are in date order."""
    play_offs = [m for m in matches if m.stage == "play-off" and m.home in teams and m.away in teams]
    if not (rules.knockout and play_offs):
        return
    if rules.deciders:
        order = rough_order(matches, teams, rules)
        play_offs = [match for match in play_offs if not _is_a_decider(match, order, rules)]
    # The round of each tie that both of its teams enter from the table, and so could be the first of both.
    openings = [
        r for r, ties in enumerate(rules.ties) for one, other in ties if one.is_entry and other.is_entry
    ]
    second_chances = len(rules.ties[0]) - openings.count(0)
    last: dict[str, tuple[int, frozenset[str]]] = {}  # each team's latest round and tie
    for match in play_offs:
        pair = frozenset((match.home, match.away))
        earlier = [last[team] for team in pair if team in last]
        if not earlier:
            round_ = openings.pop(0) if openings else 0
        elif all(tie == pair for _, tie in earlier):
            round_ = earlier[0][0]
        elif second_chances and [before for before, _ in earlier] == [0, 0]:
            round_, second_chances = 0, second_chances - 1
        else:
            round_ = min(max(before for before, _ in earlier) + 1, len(rules.rounds) - 1)
        match.stage = rules.rounds[round_]
        last |= dict.fromkeys(pair, (round_, pair))


def _is_a_decider(match: Listing, order: list[str], rules: Format) -> bool:
    """Whether its teams are nearer to a decider's places than to those that enter the rounds."""
    place = (order.index(match.home) + order.index(match.away)) / 2
    to_rounds = min(abs(place - entry) for slot in rules.entries for entry in slot.places)
    return min(abs(place - (decider.place - 0.5)) for decider in rules.deciders) < to_rounds
