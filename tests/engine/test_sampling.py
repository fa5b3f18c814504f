from concurrent.futures import ThreadPoolExecutor

import pytest
from pandas.testing import assert_frame_equal

import sim
from sim.engine.sampling import stream

# Each runs several blocks.
SAMPLERS = {
    "sweep classified": lambda **how: sim.classified.sweep(df=3, trials=9_000_000, **how),
    "sweep hero": lambda **how: sim.hero.sweep(dc=12, defense=20, trials=9_000_000, **how),
    "survive classified": lambda **how: sim.classified.survive(
        weapon="pistol", toughness=5, cool_pool=3, trials=150_000, **how
    ),
    "survive hero": lambda **how: sim.hero.survive(dc=12, defense=20, trials=150_000, **how),
    "fight": lambda **how: sim.hero.fight(None, "Brick", "Blaster", trials=150_000, **how),
    "roll": lambda **how: sim.hero.roll(attack="2d6K", trials=1000, **how),
}


def same(one, other):
    assert_frame_equal(one, other, check_exact=True)


@pytest.mark.parametrize("run", SAMPLERS.values(), ids=SAMPLERS)
def test_figures_depend_on_the_seed_and_not_on_the_workers(run):
    alone = run(workers=1)
    same(run(workers=3), alone)
    with ThreadPoolExecutor(2) as pool:
        same(run(executor=pool), alone)
        assert pool.submit(int).result() == 0  # a borrowed executor is left running
    assert not run(seed=1).equals(alone)


def test_a_dask_cluster_gives_a_local_runs_figures():
    from distributed import Client, LocalCluster

    with (
        LocalCluster(2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as cluster,
        Client(cluster) as client,
    ):
        for run in SAMPLERS.values():
            same(run(executor=client.get_executor()), run(workers=1))
        with pytest.raises(sim.InputError, match="get_executor"):
            sim.hero.sweep(executor=client)


@pytest.mark.parametrize(
    ("function", "grid", "cell"),
    [
        (sim.classified.sweep, {}, {"table": "lethal", "df": 6, "toughness": 5, "cool": 1}),
        (
            sim.hero.sweep,
            {"edition": "6e,classic"},
            {"edition": "classic", "attack": "4d6K", "defense": 20},
        ),
        (
            sim.classified.survive,
            {"weapon": "axe,rifle"},
            {"weapon": "rifle", "cool_pool": 4, "within": 7},
        ),
        (sim.hero.survive, {"dc": "8,12"}, {"attack": "4d6K", "defense": 20, "within": 3}),
        (sim.hero.fight, {}, {"a": "Blaster", "b": "Acrobat"}),
    ],
)
def test_a_cell_does_not_depend_on_the_rest_of_the_grid(function, grid, cell):
    whole = function(**grid, trials=3000)
    within = whole[(whole[list(cell)] == list(cell.values())).all(axis=1)]
    same(within.reset_index(drop=True), function(**cell, trials=3000))


def test_streams_differ_by_seed_name_and_block():
    keys = [(0, "a", 0), (1, "a", 0), (0, "b", 0), (0, "a", 1), (0, "a", 2**32), (2**32, "a", 0)]
    assert len({stream(*key).random_raw() for key in keys}) == len(keys)
