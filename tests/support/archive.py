"""Loads all the real data into a store."""

from footy.cycle.importing import import_files

_EDITIONS = {
    "wc2018": ("world-cup", "2018"),
    "wc2022": ("world-cup", "2022"),
    "wc2026": ("world-cup", "2026"),
    "euro2020": ("euro", "2020"),
    "ucl2024-25": ("champions-league", "2024-25"),
    "ucl2025-26": ("champions-league", "2025-26"),
}
_FILES = {
    "groups.json": None,
    "results.json": None,
    "results.txt": None,
    "pre_group_odds.csv": "match",
    "pre_winner_odds.csv": "winner",
    "pre_reach_final_odds.csv": "reach-final",
    "pre_outright_betfair_williamhill.json": None,
}


def load_archive(workspace, shared):
    import_files(workspace, sorted((shared / "football-data/mmz4281").glob("*/*.csv")))
    for folder, edition in _EDITIONS.items():
        for name, market in _FILES.items():
            if (path := shared / "tournaments" / folder / name).exists():
                import_files(workspace, [path], *edition, market=market)
    odds_2026 = shared / "sources/the-odds-api/odds_world_cup_h2h_2026-05-28.json"
    import_files(workspace, [odds_2026])
    workspace.store.publish()
