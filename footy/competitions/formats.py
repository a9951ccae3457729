"""How an edition is played: a table stage, then any knockout rounds. A league is one group."""

import math
from functools import cached_property
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from footy.competitions import bracket
from footy.competitions.bracket import Slot, Tie
from footy.competitions.fields import DayOfYear, Name, Place, Places, Section
from footy.competitions.knockout import Decider, PointsGap, Round
from footy.competitions.splits import MOST_SECTIONS, SplitSection
from footy.core.limits import MOST_TABLE_MATCHES, MOST_TEAMS
from footy.core.stages import STAGES, Stage

Tiebreak = Literal[
    "goal-difference",
    "goals",
    "away-goals",
    "wins",
    "away-wins",
    "opponents-points",
    "opponents-goal-difference",
    "opponents-goals",
    "head-to-head-points",
    "head-to-head-goal-difference",
    "head-to-head-goals",
    "head-to-head-away-goals",
    "unrounded-points",
    "points-before-split",
]
Reapply = Literal["never", "after-all", "after-each"]
DEFAULT_TIEBREAKS: tuple[Tiebreak, ...] = ("goal-difference", "goals")
THIRD_PLACE = "third_place"  # the name of the chance of winning the third-place match
_MOST_GROUPS_WITH_BEST_PLACED = 16
_EITHER_OR = ({"split", "split_after"}, {"groups", "conferences"})
_MOST_POINTS = 511  # for one team, which keeps it far below the gap between the sections of a split


def without_rivals(keys: dict[str, Any], newer: dict[str, Any]) -> dict[str, Any]:
    """A format's keys, less those that one of the `newer` keys says in another way."""
    outdated = {key for ways in _EITHER_OR if ways & newer.keys() for key in ways}
    return {key: value for key, value in keys.items() if key not in outdated}


def _snake_case(name: object) -> object:
    return "_".join(name.lower().replace("-", " ").split()) if isinstance(name, str) else name


class Zone(Section):
    """Places that mean something. `play_off_winner` adds the winner of the knockout rounds to them."""

    name: Annotated[str, BeforeValidator(_snake_case), Field(pattern=r"^[a-z][a-z0-9_]*$")]
    label: Name
    places: Places
    tone: Literal["good", "bad", "neutral"] = "neutral"
    play_off_winner: bool = False

    @model_validator(mode="before")
    @classmethod
    def _labelled_by_name(cls, written: object) -> object:
        if not isinstance(written, dict):
            return written
        return {"label": str(written.get("name")).replace("_", " ").capitalize(), **written}


class Tournament(Section):
    """A part of a season that has a table and a champion of its own. It `ends` when the next `starts`."""

    name: Name
    starts: DayOfYear | None = None
    ends: DayOfYear | None = None


class Format(Section):
    """Where a season has several `tournaments`, the other keys describe one of them."""

    teams: Annotated[int, Field(ge=2, le=MOST_TEAMS)]
    equal_groups: Annotated[int, Field(ge=1, le=26, alias="groups")] = 1
    conferences: Annotated[dict[Name, tuple[Name, ...]], Field(max_length=26, default_factory=dict)]
    meetings: Annotated[int, Field(ge=0, le=6)] = 2
    matches: Annotated[int, Field(ge=0)] = 0
    opponents: Place | None = None
    neutral: bool = False
    points_for_win: Annotated[int, Field(ge=1, le=10)] = 3
    points_for_draw: Annotated[int, Field(ge=0)] = 1
    halves_after: Annotated[Place | None, Field(alias="split_after")] = None
    split: Annotated[tuple[SplitSection, ...], Field(max_length=MOST_SECTIONS)] = ()
    seeds: tuple[Name, ...] = ()
    tiebreaks: Annotated[tuple[Tiebreak, ...], Field(max_length=12)] = DEFAULT_TIEBREAKS
    reapply_head_to_head: Reapply = "never"
    head_to_head_needs_all_meetings: bool = False
    best_placed_tiebreaks: Annotated[tuple[Tiebreak, ...], Field(max_length=12)] = DEFAULT_TIEBREAKS
    allocation: str = ""
    zones: tuple[Zone, ...] = ()
    deciders: tuple[Decider, ...] = ()
    knockout: tuple[Round, ...] = ()
    knockout_within: PointsGap | None = None
    third_place: bool = False
    champion: Literal["table", "knockout"] = "knockout"
    tournaments: Annotated[tuple[Tournament, ...], Field(max_length=4)] = ()

    @property
    def groups(self) -> int:
        """Conferences are groups whose teams the file names."""
        return len(self.conferences) or self.equal_groups

    @cached_property
    def group_sizes(self) -> tuple[int, ...]:
        return tuple(map(len, self.conferences.values())) or (self.teams // self.groups,) * self.groups

    @property
    def group_size(self) -> int:
        """Of the largest group."""
        return max(self.group_sizes)

    @cached_property
    def sections(self) -> tuple[SplitSection, ...]:
        """From the top down, whichever key gives them. There are none without a split."""
        if not (top := self.halves_after):
            return self.split
        halves = range(1, top + 1), range(top + 1, self.teams + 1)
        return tuple(SplitSection(places=tuple(places)) for places in halves)

    @property
    def split_after(self) -> int | None:
        """The last place of the top section."""
        return self.sections[0].size if self.sections else None

    @property
    def halves_points(self) -> bool:
        return any(section.is_halved for section in self.sections)

    @property
    def title_by_table(self) -> bool:
        return self.groups == 1 and (self.champion == "table" or not self.knockout)

    @property
    def has_free_fixtures(self) -> bool:
        """Whether only the fixture list says whom a team plays in some of its matches."""
        return bool(self.opponents or self.matches)

    def matches_before_split(self, group_size: int) -> int:
        """Of each team in a group of that size. Without a split, they are all of its table matches."""
        return self.matches or self.opponents or self.meetings * (group_size - 1)

    @property
    def table_matches(self) -> int:
        """How many matches a team plays in the table stage; where that varies, the most."""
        after_split = max((section.matches for section in self.sections), default=0)
        return self.matches_before_split(self.group_size) + after_split

    @property
    def fewest_table_matches(self) -> int:
        after_split = min((section.matches for section in self.sections), default=0)
        return self.matches_before_split(min(self.group_sizes)) + after_split

    def appearances(self, group_size: int) -> int:
        """The sum of the column "played" in the final table of a group of that size."""
        after_split = sum(section.size * section.matches for section in self.sections)
        return group_size * self.matches_before_split(group_size) + after_split

    @property
    def matches_a_round(self) -> int:
        return self.teams // 2

    @property
    def total_table_matches(self) -> int:
        return sum(map(self.appearances, self.group_sizes)) // 2

    @property
    def total_before_split(self) -> int:
        return self.meetings * math.comb(self.teams, 2)

    @property
    def most_meetings_at_one_ground(self) -> int:
        """How often one side may host another in the table stages of a season."""
        after_split = max((section.meetings for section in self.sections), default=0)
        in_one = (self.meetings + 1) // 2 + (after_split + 1) // 2 + bool(self.matches)
        return in_one * max(len(self.tournaments), 1)

    @property
    def rounds(self) -> tuple[Stage, ...]:
        return tuple(round_.stage for round_ in self.knockout)

    @cached_property
    def ties(self) -> tuple[tuple[Tie, ...], ...]:
        """Each knockout round's ties, in bracket order."""
        rounds: list[tuple[Tie, ...]] = []
        for round_ in self.knockout:
            entrants, prefix = (len(rounds[-1]), "W") if rounds else (self.teams, "")
            rounds.append(
                tuple(map(bracket.read_tie, round_.ties)) or bracket.neighbours_meet(entrants, prefix)
            )
        return tuple(rounds)

    @cached_property
    def drawn_rounds(self) -> tuple[Stage, ...]:
        """The rounds whose pairings results alone do not decide."""
        return tuple(
            round_.stage
            for round_, ties in zip(self.knockout, self.ties, strict=True)
            if round_.pairing == "drawn" or any(slot.kind == "pot" for tie in ties for slot in tie)
        )

    @cached_property
    def slots(self) -> tuple[Slot, ...]:
        """Both sides of every tie, round by round."""
        return tuple(slot for ties in self.ties for tie in ties for slot in tie)

    @cached_property
    def entries(self) -> tuple[Slot, ...]:
        """The slots that take their teams from the table stage."""
        return tuple(slot for slot in self.slots if slot.is_entry)

    @cached_property
    def first_entrant(self) -> int:
        """The highest place, from zero, that enters the knockout."""
        return min((min(slot.places) for slot in self.entries), default=0)

    @cached_property
    def has_second_chance(self) -> bool:
        """Whether the first round has ties that follow from its own earlier ones."""
        return any(not slot.is_entry for ties in self.ties[:1] for tie in ties for slot in tie)

    @cached_property
    def best_place(self) -> int | None:
        """The place, from zero, from which only the best of the groups' teams go through."""
        return next((slot.places[0] for slot in self.slots if slot.kind == "best"), None)

    @cached_property
    def best_placed(self) -> dict[frozenset[int], tuple[int, ...]]:
        """For each set of groups whose best-placed teams go through, the group that fills each such slot."""
        slots = [slot for slot in self.slots if slot.kind == "best"]
        return bracket.allocate(slots, self.groups, self.allocation) if slots else {}

    def is_neutral(self, stage: str | None) -> bool:
        own = next((round_.neutral for round_ in self.knockout if round_.stage == stage), None)
        return self.neutral if own is None else own

    @model_validator(mode="after")
    def _table_is_sound(self) -> Self:
        if self.conferences:
            self._check_conferences()
        elif self.teams % self.groups or self.group_size < 2:
            raise ValueError(f"groups: {self.teams} teams do not make {self.groups} equal groups")
        self._check_split()
        if self.table_matches > MOST_TABLE_MATCHES:
            raise ValueError(f"meetings: a team may play at most {MOST_TABLE_MATCHES} matches in the table")
        if self.points_for_win * self.table_matches > _MOST_POINTS:
            raise ValueError(f"points_for_win: a team may be able to win at most {_MOST_POINTS} points")
        if self.points_for_draw > self.points_for_win:
            raise ValueError("points_for_draw: is more than points_for_win")
        if self.matches and (self.opponents or self.sections or self.equal_groups > 1):
            raise ValueError("matches: needs one table or conferences, with no split and no opponents")
        least = self.meetings * (self.group_size - 1)
        if self.matches and (self.matches < least or self.matches * self.teams % 2):
            raise ValueError(f"matches: must be at least {least}, and even if the number of teams is odd")
        for key in ("opponents", "deciders", "seeds", "knockout_within"):
            if getattr(self, key) and self.groups > 1:
                raise ValueError(f"{key}: only a single table can have this")
        if self.opponents and (self.opponents >= self.teams or self.opponents % 2):
            raise ValueError(f"opponents: must be an even number below {self.teams}")
        if any(decider.place >= self.teams for decider in self.deciders):
            raise ValueError(f"deciders: a place must be above the last ({self.teams})")
        if self.seeds and (self.meetings or len(set(self.seeds)) != self.teams):
            raise ValueError(f"seeds: needs meetings = 0 and {self.teams} different teams")
        if any(name.startswith("head-to-head") for name in self.best_placed_tiebreaks):
            raise ValueError("best_placed_tiebreaks: teams of different groups have no head-to-head record")
        return self

    def _check_conferences(self) -> None:
        named = [team for teams in self.conferences.values() for team in teams]
        if self.equal_groups > 1:
            raise ValueError("conferences: take the place of groups, so leave that key out")
        if len(self.conferences) < 2 or min(self.group_sizes) < 2:
            raise ValueError("conferences: there must be two or more, each with two or more teams")
        if len(named) != self.teams or len(set(named)) != self.teams:
            raise ValueError(f"conferences: must name {self.teams} different teams, each once")

    def _check_split(self) -> None:
        key = "split_after" if self.halves_after else "split"
        if not (self.halves_after or self.split):
            return
        if self.halves_after and self.split:
            raise ValueError("split_after: is a short way to write split, so give only one of them")
        if self.groups > 1:
            raise ValueError(f"{key}: only a single table can have this")
        if (self.halves_after or 0) >= self.teams or self.opponents or not self.meetings:
            raise ValueError(f"{key}: needs a round robin, and a place above the last ({self.teams})")
        places = [place for section in self.sections for place in section.places]
        if len(self.sections) < 2 or places != list(range(1, self.teams + 1)):
            raise ValueError(f"split: two or more sections must have places 1 to {self.teams}, in order")

    @model_validator(mode="after")
    def _zones_are_sound(self) -> Self:
        names = ["champion", *(round_.key for round_ in self.knockout), *[THIRD_PLACE] * self.third_place]
        for zone in self.zones:
            if zone.name in names:
                raise ValueError(f"zones: the name {zone.name!r} is already in use")
            if max(zone.places) > self.group_size:
                raise ValueError(
                    f"zones: {zone.name} has place {max(zone.places)} in a table of {self.group_size}"
                )
            if zone.play_off_winner and not self.knockout:
                raise ValueError(f"zones: {zone.name} takes a play-off winner, but there is no knockout")
            names.append(zone.name)
        return self

    @model_validator(mode="after")
    def _knockout_is_sound(self) -> Self:
        try:
            if self.knockout:
                self._check_rounds()
                self._check_entries()
            elif self.groups > 1 or not self.meetings:
                raise ValueError("is needed to find a champion")
        except ValueError as error:
            raise ValueError(f"knockout: {error}") from None
        if self.third_place and (len(self.ties) < 2 or len(self.ties[-2]) != 2):
            raise ValueError("third_place: needs a round of two ties before the final")
        if self.knockout_within is not None and (
            not self.title_by_table or self.third_place or not self.ties
        ):
            raise ValueError("knockout_within: needs play-offs in a league whose champion tops the table")
        return self

    def _check_rounds(self) -> None:
        if list(self.rounds) != sorted(set(self.rounds), key=STAGES.index):
            raise ValueError("rounds must be listed once each, in playing order")
        if self.groups > 1 and not self.knockout[0].ties:
            raise ValueError("the first round needs ties, such as '1A v 2B'")
        if self.has_second_chance and self.knockout[0].pairing != "bracket":
            raise ValueError("a round whose ties follow from each other cannot be drawn or seeded")
        waiting: list[int] = []
        for stage, ties in zip(self.rounds, self.ties, strict=True):
            if not ties:
                raise ValueError(f"only one team is left for the {stage}")
            waiting = bracket.check_winners(stage, ties, waiting)
        if len(self.ties[-1]) != 1:
            raise ValueError(
                f"the last round ({self.rounds[-1]}) must have one tie, not {len(self.ties[-1])}"
            )

    def _check_entries(self) -> None:
        entries = self.entries
        bracket.check_entries(entries, self.group_sizes)
        entering = {place + 1 for slot in entries for place in slot.places}
        if any(entering & {decider.place, decider.place + 1} for decider in self.deciders):
            raise ValueError("a place that a decider can change cannot also enter a round")
        if not self.meetings and len(entries) != self.teams:
            raise ValueError(f"with no table stage all {self.teams} teams must enter, not {len(entries)}")
        if not self.meetings and not self.seeds and any(r.pairing != "drawn" for r in self.knockout[:-1]):
            raise ValueError('with no table stage, give seeds or set pairing = "drawn" in each round')
        if any(slot.kind == "best" for slot in entries) and self.groups > _MOST_GROUPS_WITH_BEST_PLACED:
            raise ValueError(f"best-placed teams need at most {_MOST_GROUPS_WITH_BEST_PLACED} groups")
        if self.allocation and not self.best_placed:
            raise ValueError("there is an allocation, but no tie takes a best-placed team")
        _ = self.best_placed  # working it out checks the allocation
