"""Damaged replies are read or refused, and never crash. FUZZ_ROUNDS in the environment runs more."""

import json
import os
import random
import re
from contextlib import suppress

import pytest

from footy.core.limits import MOST_GOALS
from footy.errors import FootyError
from tests.support import islands
from tests.support.sources import wikipedia

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", "60"))
JUNK = [
    "",
    " ",
    "-",
    "0",
    "-1",
    "1e99",
    "9" * 30,
    "nan",
    "²",
    "\0",
    "\ud800",
    "Draw",
    "Winner",
    "+150",
    "[]",
    "99–99",
]
JUNK += [
    "0001-01-01",
    "9999-12-31",
    "9999-12-31T23:59:59-12:00",
    "31/12/9999",
    "01/01/1850",
    "24:00",
    "UTC+99",
]
VALUES = [
    *JUNK,
    None,
    True,
    0,
    -1,
    10**30,
    1e308,
    5e-324,
    float("nan"),
    [],
    {},
    [None],
    [1],
    [[1, 2]],
    {"a": 1},
]


def first_lines(data):
    return b"".join(data.splitlines(keepends=True)[:14])


def few_items(data):
    def short(reply):
        if isinstance(reply, list):
            return [short(item) for item in reply[-3:]]
        return {key: short(value) for key, value in reply.items()} if isinstance(reply, dict) else reply

    return json.dumps(short(json.loads(data))).encode()


def last_box(data):
    box = data[data.rindex(b"<div", 0, data.rindex(b'class="footballbox"')) :][:9000]
    return b"<html><title>2022 FIFA World Cup</title><p>All times are UTC+3</p><h2>Final</h2>%b</html>" % box


def one_match(data):
    return json.dumps([leg for leg in json.loads(data) if "mex-que-leo" in leg["slug"]]).encode()


SEEDS = {
    "football-data/mmz4281/2627/E1.csv": first_lines,
    "football-data/mmz4281/0405/D2.csv": first_lines,
    "football-data/new/MEX.csv": first_lines,
    "football-data/snapshots/2026-05-01/fixtures.csv": first_lines,
    "world/men/results.csv": first_lines,
    "tournaments/wc2022/results.json": few_items,
    "tournaments/euro2020/results.json": few_items,
    "tournaments/euro2020/groups.json": few_items,
    "tournaments/ucl2024-25/results.txt": bytes,
    "season-2026-27/openfootball/2026-27_sco1.txt": bytes,
    "sources/wikipedia/2022_world_cup_knockout_stage.html": last_box,
    "sources/espn/fifa.world_day_end-of-regulation_2026-07-11.json": few_items,
    "sources/espn/all-leagues_day_2026-03-21.json": few_items,
    "sources/the-odds-api/odds_epl_2024-08.json": few_items,
    "sources/the-odds-api/outrights_world_cup_2026-06-05.json": bytes,
    "sources/polymarket/markets_mixed_2026-02.json": one_match,
    "sources/polymarket/markets_with_world_cup_winner_2026-02-13.json": bytes,
}


def slots(value):
    for key in range(len(value)) if isinstance(value, list) else value if isinstance(value, dict) else ():
        yield value, key
        yield from slots(value[key])


def with_other_values(data, rng):
    reply = json.loads(data)
    places = list(slots(reply))
    for holder, key in rng.sample(places, rng.choice([1, 3, 1 + len(places) // 50])):
        holder[key] = rng.choice(VALUES)
    return json.dumps(reply).encode()


def with_other_words(data, rng):
    for _ in range(rng.randint(1, 12)):
        word = rng.choice(list(re.finditer(rb"[\w/:.-]+", data)))
        data = data[: word.start()] + rng.choice(JUNK).encode(errors="surrogatepass") + data[word.end() :]
    return data


def with_other_bytes(data, rng):
    start, end = sorted(rng.choices(range(len(data)), k=2))
    flipped = data[:start] + rng.randbytes(2) + data[start + 2 :]
    return rng.choice([data[:end], data[:start] + data[end:], data[:end] + data[start:], flipped])


def test_a_damaged_league_article_gives_sound_scores_or_a_footy_error(read_saved):
    results = [match[1:] for match in islands.season(meetings=4)]
    seed, rng = wikipedia.league("2025–26 Serie A", islands.TEAMS, results), random.Random(0)
    for _ in range(ROUNDS):
        with suppress(FootyError):
            batch = read_saved(rng.choice([with_other_bytes, with_other_words])(seed, rng))
            assert all(m.home != m.away and max(m.goals) <= MOST_GOALS for m in batch.listings)


@pytest.mark.parametrize("path", SEEDS)
def test_damage_gives_sound_records_or_a_footy_error(shared, read_saved, path):
    seed, rng = SEEDS[path]((shared / path).read_bytes()), random.Random(path)
    whole = read_saved(seed)
    assert whole.listings or whole.entrants or whole.outrights
    ways = [with_other_bytes, with_other_values if path.endswith("json") else with_other_words]
    for _ in range(ROUNDS):
        try:
            batch = read_saved(rng.choices(ways, [1, 3])[0](seed, rng))
        except FootyError:
            continue
        for match in batch.listings:
            assert match.home.encode() != match.away.encode() and match.home and match.away
            assert all(0 <= goals <= MOST_GOALS for goals in match.goals or ())
        assert batch.prices.listing.between(0, len(batch.listings) - 1).all()
        assert (batch.prices[["price_1", "price_2"]] > 1).all(axis=None)
        assert all(price.price > 1 for price in batch.outrights)
