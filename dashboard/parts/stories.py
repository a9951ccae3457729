"""A season in sentences: who will win, why, and how far it has got."""

from dashboard.parts import words
from dashboard.parts.cups.ties import final_story
from dashboard.parts.teams import team_name
from dashboard.request import SeasonContext
from footy.core.words import count
from footy.reports.season.answers import Chase, chase
from footy.reports.season.chances import TeamChances
from footy.reports.season.rounds import progress, rounds

_CLEAR_FAVOURITE = 0.75
_CLOSE_RACE = 0.08


def title_story(season: SeasonContext, chances: TeamChances) -> str:
    first, second, *_ = chances.likeliest("champion")
    lead, next_best = chances.chance(first, "champion"), chances.chance(second, "champion")
    name, is_close = team_name(season, first), lead - next_best < _CLOSE_RACE
    if chances.is_settled(first, "champion"):
        return f"{name} {'won the title' if chances.is_over else 'are champions'}"
    if _are_level(chances):
        return f"{name} and {team_name(season, second)} are joint favourites"
    favourites = (
        f"{name} are {'narrow ' if is_close else 'clear ' if lead >= _CLEAR_FAVOURITE else ''}favourites"
    )
    if behind := chase(chances):
        return f"{favourites}, though {team_name(season, behind.leader)} are top"
    return (
        f"{favourites}, ahead of {team_name(season, second)}" if is_close else f"{favourites} for the title"
    )


def table_story(season: SeasonContext) -> str:
    if not season.played or season.audit.why_no_table or season.table["group"].nunique() != 1:
        return season.evidence.name
    top = season.table.iloc[0]
    return f"{team_name(season, top['team'])} are top with {count(top['points'], 'point')}"


def standfirst(season: SeasonContext, chances: TeamChances) -> str:
    first, second, *_ = chances.likeliest("champion")
    if _are_level(chances):
        sentences = [f"Each has {words.a_chance(chances.text(first, 'champion'))}."]
    elif not chances.is_settled(first, "champion"):
        rival = f", and {team_name(season, second)} {chances.text(second, 'champion')}"
        sentences = [
            f"They have {words.a_chance(chances.text(first, 'champion'))}"
            f"{rival if chances.chance(second, 'champion') else ''}.",
            _why_not_top(season, behind) if (behind := chase(chances)) else "",
        ]
    else:
        sentences = [
            _how_it_was_won(season, chances),
            _moving(season, chances, "promoted", "up"),
            _moving(season, chances, "relegated", "down"),
        ]
    if not chances.is_over:
        day = f"This is how it stood as {words.full_date(season.as_of)} began. " if season.as_of else ""
        sentences.append(f"{day}{how_far(season)}.")
    return " ".join(filter(None, sentences))


def how_far(season: SeasonContext) -> str:
    """Such as "33 games played, five to go". The games are each team's."""
    if not season.played:
        return "No game played yet"
    begun = [one for one in rounds(season) if not season.as_of or one.day < season.as_of]
    if begun and begun[-1].stage:
        return f"Latest round to begin: {words.lower_first(words.round_name(begun[-1], season.is_league))}"
    played, left, until_split = progress(season)
    noun = "game" if season.is_league or season.table["group"].nunique() == 1 else "group game"
    so_far = f"{words.span(*played)} {noun}{'s' * (played[1] != 1)} played".capitalize()
    if not (left and left[1]):
        return so_far
    to_go = words.span(*left) if left[0] else f"at most {words.number(left[1])}"
    return f"{so_far}, {to_go} to go{' before the split' * until_split}"


def _are_level(chances: TeamChances) -> bool:
    first, second, *_ = chances.likeliest("champion")
    return chances.text(first, "champion") == chances.text(second, "champion")


def _why_not_top(season: SeasonContext, behind: Chase) -> str:
    leader = team_name(season, behind.leader)
    stand = f"level on points with {leader}"
    if behind.points_behind:
        stand = f"{words.counted(behind.points_behind, 'point')} behind {leader}"
    in_hand = "a game" if behind.games_in_hand == 1 else f"{words.number(behind.games_in_hand)} games"
    reasons = [
        f"have {in_hand} in hand" if behind.games_in_hand > 0 else "",
        "are rated the stronger team" if behind.is_stronger else "",
        "will see points halved at the split" if behind.gap_will_halve and behind.points_behind else "",
    ]
    otherwise = "have the easier games left" if behind.expects_more else "do better in a close finish"
    return f"They are {stand}, but {words.listed(list(filter(None, reasons)) or [otherwise])}."


def _how_it_was_won(season: SeasonContext, chances: TeamChances) -> str:
    if not season.title_by_table:
        return final_story(season)
    first, second = season.table.iloc[0], season.table.iloc[1]
    if first["team"] != chances.likeliest("champion")[0]:
        return ""
    margin, rival = first["points"] - second["points"], team_name(season, second["team"])
    gap = f"{words.counted(margin, 'point')} clear of" if margin else "level with"
    verb = "finished on" if chances.table_is_final else "have"
    return f"They {verb} {count(first['points'], 'point')}, {gap} {rival}."


def _moving(season: SeasonContext, chances: TeamChances, fate: str, way: str) -> str:
    """Who is promoted, or who is relegated."""
    teams = [
        team_name(season, team)
        for team in season.table["team"]
        if any(chances.text(team, outcome) == fate for outcome in chances.outcomes)
    ]
    return f"{words.listed(teams)} {f'went {way}' if chances.is_over else f'are {fate}'}." if teams else ""
