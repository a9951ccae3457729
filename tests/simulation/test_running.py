"""Seeds, threads and the compiled code."""

import math
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest

from footy.errors import InputError
from footy.simulation.kernel import random_numbers
from footy.simulation.kernel.arrays import LANES
from footy.simulation.simulate import simulate
from tests.support.editions import edition, outlook

KNOCKOUT = [{"stage": "semi-final", "legs": 2, "ties": ["1/2 v 3/4"] * 2}, {"stage": "final"}]
EVIDENCE = edition(
    {"teams": 8, "meetings": 1, "split_after": 4, "knockout": KNOCKOUT}, ["A v B"], "tournament"
)
STRENGTH = np.linspace(0.3, -0.3, 8)


def run(runs=30_001, strength=STRENGTH, **options):
    return simulate(EVIDENCE, outlook(strength, 0.2, drift=0.01), runs=runs, watch=[0], **options)


def in_a_new_process(code, **environment):
    done = subprocess.run(
        [sys.executable, "-c", code], env=os.environ | environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done


@pytest.mark.parametrize("threads", [2, 3, 16])
def test_a_seed_gives_one_result_on_any_number_of_threads(threads):
    one, many = run(threads=1), run(threads=threads)
    assert (one.positions == many.positions).all()
    assert one.slots.equals(many.slots)
    assert one.stakes.equals(many.stakes)


def test_callers_on_several_threads_do_not_disturb_each_other():
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(lambda seed: run(seed=seed).positions, [1, 2, 1, 2]))
    assert (together[0] == together[2]).all()
    assert (together[1] == run(seed=2).positions).all()
    assert (together[0] != together[1]).any()


def test_the_scatter_between_seeds_is_binomial():
    found = np.array([run(2000, seed=seed).chances["champion"][0] for seed in range(200)])
    assert found.std() == pytest.approx(math.sqrt(found.mean() * (1 - found.mean()) / 2000), rel=0.15)


@pytest.mark.parametrize("goals", [(1.5, 1.1), (2.9, 0.6), (0.95, 0.95), (0.45, 0.45), (0.15, 0.15)])
def test_even_one_match_scatters_no_more_than_independent_runs_would(goals):
    evidence = edition({"teams": 2, "meetings": 1}, ["A v B"])
    view = replace(outlook(2), at_home=np.full((2, 2, 2), goals))
    found = np.array(
        [simulate(evidence, view, runs=2048, seed=seed, threads=1).points[0] for seed in range(150)]
    )
    chance = found.mean(axis=0)
    assert (found.std(axis=0) <= 1.2 * np.sqrt(chance * (1 - chance) / 2048)).all()


def test_one_seed_shows_a_small_change_above_the_noise():
    stronger = STRENGTH + 0.002 * np.eye(8)[0]
    gains = [
        run(seed=seed, strength=stronger).chances["champion"][0] - run(seed=seed).chances["champion"][0]
        for seed in range(10)
    ]
    assert np.std(gains) < 0.4 * math.sqrt(2 * 0.4 * 0.6 / 30_000)


def test_draws_of_strength_are_normal():
    values, source = np.zeros((400, LANES), dtype=np.int16), random_numbers.new_random()
    with np.errstate(over="ignore"):
        random_numbers.add_normals(source, values, np.full(400, 1000, dtype=np.float32))
    assert values.std() == pytest.approx(1000, rel=0.005)
    for z in (-3, -2, -1, 0, 1, 2, 3):
        assert (values < 1000 * z).mean() == pytest.approx(math.erfc(-z / math.sqrt(2)) / 2, abs=0.004)
    assert (abs(values) > 2576).mean() == pytest.approx(0.01, rel=0.1)


@pytest.mark.parametrize("runs", [0, 100_000_001])
def test_runs_are_limited(runs):
    with pytest.raises(InputError, match="between 1 and 100,000,000"):
        run(runs)


def test_a_new_process_loads_the_compiled_code():
    code = "from tests.simulation.test_running import run; print(run().positions[0, 0])"
    expected = run().positions[0, 0]
    done = in_a_new_process(code, PYTHONPATH=os.pathsep.join(sys.path))
    assert (float(done.stdout), done.stderr) == (expected, "")


def test_the_warm_up_readies_the_code_that_a_league_uses():
    code = (
        "from footy.simulation import warm_up; from footy.simulation.kernel.compiled import _build\n"
        "from tests.support.editions import edition, outlook\n"
        "warm_up.simulate_two_teams(); print(len(_build().signatures))\n"
        "warm_up.simulate(edition({'teams': 4}, ['A 1-0 B']), outlook(4, 0.2), runs=1)\n"
        "print(len(_build().signatures))"
    )
    assert in_a_new_process(code, PYTHONPATH=os.pathsep.join(sys.path)).stdout.split() == ["1", "1"]


def test_only_a_simulation_loads_numba():
    code = "import sys, footy.simulation.standings, footy.simulation.simulate; print('numba' in sys.modules)"
    assert in_a_new_process(code).stdout.strip() == "False"
