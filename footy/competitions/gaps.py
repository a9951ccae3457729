"""Table results that a later stage shows to be missing, though no source lists their matches."""

from collections import Counter

import numpy as np
import pandas as pd

from footy.competitions.formats import Format
from footy.core.evidence import Evidence
from footy.core.stages import TABLE_STAGES

_WEEKEND = np.timedelta64(2, "D")  # a round's first match may be this long before the others


def results_lacking(evidence: Evidence, rules: Format) -> dict[str, int]:
    """For each team that is short, how many it lacks from before the split or the knockouts."""
    edition, matches = evidence.edition, evidence.matches
    if not (rules.sections or rules.knockout) or (edition.stopped and evidence.knows_of(edition.stopped)):
        return {}
    results = matches.loc[matches["finished"], ["match_id", "date", "stage", "home", "away"]]
    table = results[results["stage"].isin(TABLE_STAGES)]
    if len(table) >= rules.total_table_matches:
        return {}
    if not rules.sections:
        ended = set(map(evidence.groups.get, results.loc[results["stage"].isin(rules.rounds), "home"]))
        short = _short(evidence, rules, _sides(table))
        return {team: lacking for team, lacking in short.items() if evidence.groups[team] in ended}
    short = _short(evidence, rules, before) if (before := _before_the_split(evidence, rules, table)) else {}
    # With more than a round lacking, an extra meeting is no sign that the split has come.
    return short if sum(short.values()) <= rules.teams else {}


def _sides(results: pd.DataFrame) -> list[tuple[str, str]]:
    return list(zip(results["home"].tolist(), results["away"].tolist(), strict=True))


def _short(evidence: Evidence, rules: Format, results: list[tuple[str, str]]) -> dict[str, int]:
    key, sizes = evidence.edition.team_key, Counter(evidence.groups.values())
    awarded = [award.names for award in evidence.edition.awards if evidence.knows_of(award.date)]
    cancelled = [(match.home, match.away) for match in evidence.cancelled]
    had = Counter(key(team) for pair in (*results, *cancelled, *awarded) for team in pair)
    due = {team: rules.matches_before_split(sizes[group]) for team, group in evidence.groups.items()}
    return {team: due[team] - had[key(team)] for team in due if had[key(team)] < due[team]}


def _before_the_split(evidence: Evidence, rules: Format, table: pd.DataFrame) -> list[tuple[str, str]]:
    """The sides of each result before it, or nothing until it has come.

    Two sides' next meeting would pass for the one that is missing, but for its date.
    """
    pairs = _sides(table)
    met: Counter[frozenset[str]] = Counter()
    is_after = np.zeros(len(pairs), dtype=bool)
    for row, pair in enumerate(map(frozenset, pairs)):
        met[pair] += 1
        is_after[row] = met[pair] > rules.meetings
    if not is_after.any():
        return []
    days = table["date"].to_numpy("datetime64[D]")
    is_dated = ~table["match_id"].isin(evidence.coverage.estimated).to_numpy()
    is_after |= is_dated & (days >= days[is_after].min() - _WEEKEND)
    return [pair for pair, after in zip(pairs, is_after, strict=True) if not after]
