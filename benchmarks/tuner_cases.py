"""Seeded designs for the tuner's benchmark: 20 locations, 2 tables, 12 weapons and 40 goals."""

import random
from dataclasses import replace
from itertools import accumulate, pairwise

from sim.balance.goals import goal_values, verdicts
from sim.classified.section import ClassifiedDesign, TuneSettings, Weapon
from sim.design.model import Design, Goal
from sim.tables import Sheet
from sim.tables.locations import LocationTable, Row

SEEDS = range(4)
_METRICS = ("p_0di", "p_1di", "p_2di", "p_3di", "p_2di_plus", "p_3di", "p_2di_plus", "mean_degree")


def cases() -> dict[str, tuple[Design, str]]:
    """Each case by name, with the status that tuning its ratings and DFs must reach."""
    return {
        **{f"feasible {seed}": (feasible_design(seed), "optimal") for seed in SEEDS},
        **{f"impossible {seed}": (impossible_design(seed), "impossible") for seed in SEEDS},
    }


def feasible_design(
    seed: int, locations: int = 20, tables: int = 2, weapons: int = 12, goals: int = 40
) -> Design:
    """Goals are drawn round one design, which is then knocked ten steps away from them."""
    rng = random.Random(seed)
    meant = _plain_design(rng, locations, tables, weapons)
    meant = replace(meant, goals=tuple(_goal(rng, meant, number) for number in range(goals)))
    while True:
        design = _knocked(rng, meant)
        if sum(not verdict.passed for verdict in verdicts(design)) >= goals // 4:
            return design


def impossible_design(seed: int, **sizes: int) -> Design:
    """A feasible design in which three goals are replaced by ones that can't hold together.

    Any two can. The first weapon must maim often, and the second, which the order keeps above it,
    must seldom give a 2DI and seldom a 3DI.
    """
    design = feasible_design(seed, **sizes)
    assert design.classified is not None
    weaker, stronger = design.classified.tune.order[0]
    clash = [
        (weaker, "p_2di_plus", 0.55, None),
        (stronger, "p_2di", None, 0.3),
        (stronger, "p_3di", None, 0.2),
    ]
    goals = list(design.goals)
    places = random.Random(seed).sample(range(len(goals)), len(clash))
    for place, (weapon, metric, low, high) in zip(places, clash, strict=True):
        axes = (("weapon", weapon), ("toughness", 5))
        goals[place] = Goal(goals[place].name, "classified", metric, axes, low, high)
    return replace(design, goals=tuple(goals))


def _plain_design(rng: random.Random, locations: int, tables: int, weapons: int) -> Design:
    faces = [1] * locations
    for _ in range(100 - locations):
        faces[min(rng.randrange(locations), rng.randrange(locations))] += 1
    rows = tuple(
        Row(f"spot {n}", ((a + 1, b),), tuple(rng.randint(2, 8) for _ in range(tables)))
        for n, (a, b) in enumerate(pairwise([0, *accumulate(faces)]))
    )
    table = LocationTable(tuple(f"table {n}" for n in range(tables)), rows)
    arms = []
    for n in range(weapons):
        df = 2 + n // tables % 6
        arms.append(Weapon(f"weapon {n}", table.tables[n % tables], df, (df - 1, df + 2)))
    tune = TuneSettings(
        lock_locations=table.names[:2],
        lock_weapons=(arms[-1].name,),
        together=(table.names[2:4],),
        order=((arms[0].name, arms[tables].name),),
    )
    return Design("Benchmark", "", ClassifiedDesign(Sheet(table), weapons=tuple(arms), tune=tune))


def _goal(rng: random.Random, meant: Design, number: int) -> Goal:
    """A goal that this design meets with up to three points to spare."""
    assert meant.classified is not None
    table, least = meant.classified.locations, rng.randint(2, 7)
    axes: dict[str, object] = {"toughness": f"{least}-{least + rng.choice((0, 0, 1, 2))}"}
    if number % 5:
        axes["weapon"] = tuple(rng.sample(list(meant.weapons), rng.choice((1, 1, 2, 3))))
    else:
        axes |= {"table": rng.choice(table.tables), "df": rng.choice((3, 5, "4-6"))}
    if number % 7 == 3:
        axes["cool"] = "0-1"
    if number % 6 == 2:
        axes["location"] = rng.choice(table.names)
    versus = (("location", rng.choice(table.names)),) if number % 12 == 2 else ()
    over = "average" if number % 4 == 1 or versus else "each"
    metric = rng.choice(_METRICS)
    goal = Goal(
        f"goal {number}", "classified", metric, tuple(axes.items()), None, None, over, versus
    )
    values = goal_values(meant, goal, goal.grid(meant))
    low, high = (values.mean(),) * 2 if over == "average" else (values.min(), values.max())
    return replace(goal, min=round(float(low) - 0.025, 2), max=round(float(high) + 0.025, 2))


def _knocked(rng: random.Random, design: Design) -> Design:
    """Eight ratings and two DFs moved by a point, none of them locked or tied to another."""
    assert design.classified is not None
    part = design.classified
    spots = [(name, table) for name in part.locations.names[4:] for table in part.locations.tables]
    for name, table in rng.sample(spots, 8):
        design = design.with_rating(name, table, design.ratings[table][name] + rng.choice((-1, 1)))
    for weapon in rng.sample(part.weapons[len(part.locations.tables) + 1 : -1], 2):
        design = design.with_df(weapon.name, weapon.df + rng.choice((-1, 1)))
    return design
