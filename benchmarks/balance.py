"""The tuner, simpler rules and the report."""

import random
import tempfile
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import sim
from benchmarks.measuring import Row, best_seconds, hitlab, in_new_process
from benchmarks.tuner_cases import cases
from sim.balance.tuner import tuned_goals
from sim.balance.tuner.budget import Budget
from sim.balance.tuner.search import fixer_for
from sim.balance.tuner.search_space import Answer, SearchSpace, steps_of
from sim.design.loading import STARTER
from tests.design.plain import PLAIN_TEXT, write_plain

# Each takes 3 steps. Mended, the starter meets its own goals, so all three are the scene's.
_SCENE_GOALS = (("70%", False), ("93%", True))


def _first_proof(design: sim.Design) -> Answer:
    """Find the cheapest fix, or prove that there is none, in the default time limit."""
    space = SearchSpace(design, frozenset(("ratings", "df")))
    return fixer_for(space, tuned_goals(design), Budget(seconds=30)).cheapest()


def tuner_rows() -> Iterator[Row]:
    times: dict[str, list[list[float]]] = {"optimal": [], "impossible": []}
    for design, status in cases().values():
        tuning = sim.tune(design)
        assert tuning.status == status and (tuning.conflict or tuning.alternatives)
        works = partial(_first_proof, design), partial(sim.tune, design)
        times[status].append(best_seconds(*works, rounds=3))
    for status, proof, rest in (
        ("optimal", "solved", "with alternatives and the tidy fix"),
        ("impossible", "proved impossible", "with the conflict, `closest`, `loosen` and `unlock`"),
    ):
        first, whole = map(max, zip(*times[status], strict=True))
        slowest = f"slowest of {len(times[status])} designs"
        work = f"20 locations, 2 tables, 12 weapons, 40 goals: {proof}"
        yield Row(work, slowest, first, " s", most=1)
        yield Row(f"The whole of `sim.tune` on those, {rest}", slowest, whole, " s", most=10)
    for vary in ("ranges", "ratings,ranges", "df,ranges", "ratings,df,ranges"):
        tune = partial(sim.tune, sim.load(), vary=vary)
        status, [seconds] = tune().status, best_seconds(tune, rounds=3)
        assert status in ("optimal", "impossible")
        yield Row(f"The starter, varying {vary}", status, seconds, " s", most=30)
    yield from _scene_goal_rows()


def _scene_goal_rows() -> Iterator[Row]:
    text = PLAIN_TEXT.replace(
        "[classified.tune]\n", '[classified.tune]\nfree = { "Agent.cool" = "2-10" }\n'
    )
    goal = '[[goals]]\nname = "Scene"\nquestion = "scene"\na = "Agent"\nmetric = "p_win_a"\n'
    for least, mended in _SCENE_GOALS:
        with tempfile.TemporaryDirectory() as folder:
            file = write_plain(Path(folder))
            file.write_text(f'{text}\n{goal}b = "5 Guard"\nmin = "{least}"', "utf-8")
            design = sim.load(file, set={"club.df": 3, "shin.lethal": 1} if mended else None)
        start, (found, doubt) = time.perf_counter(), _first_proof(design)
        seconds = time.perf_counter() - start
        assert found and steps_of(found.plan) == 3
        work = f"The {'mended ' * mended}plain starter, Cool free, and {least} to beat 5 Guard"
        yield Row(work, f"3 steps, {doubt or 'proved the cheapest'}", seconds, " s", most=30)


def _ten_times_the_starter(folder: Path) -> Path:
    """120 locations in four tables, 120 weapons, 90 goals and 20 scenes."""
    rng, tables = random.Random(0), ("cut", "burn", "crush", "shock")
    sheet = [f"From,To,Location,{','.join(tables)}"]
    for n in range(120):
        usual = rng.randint(3, 10)
        ratings = ",".join(str(usual + rng.randint(-2, 2)) for _ in tables)
        sheet.append(f"{5 * n + 1},{5 * n + 5},spot {n},{ratings}")
    (folder / "sheet.csv").write_text("\n".join(sheet), "utf-8")
    text = 'format = 1\n[classified]\nsheet = "sheet.csv"\nrules.die = 600\n'
    for n in range(120):
        text += f'weapons.w{n} = {{ table = "{tables[n % 4]}", df = {rng.randint(1, 10)} }}\n'
    for n in range(20):
        stats = f'toughness = {rng.randint(4, 6)}, skill = 10, cool = {n % 5}, weapon = "w{n}"'
        text += f"characters.c{n} = {{ {stats} }}\n"
    for n in range(20):
        text += f'[[scenes]]\nname = "Scene {n}"\na = "c{n}"\nb = "2 c{(n + 1) % 20}"\n'
    for n in range(90):
        text += f'[[goals]]\nname = "Goal {n}"\nweapon = "w{n}"\ntoughness = {n % 7 + 2}\n'
        text += 'metric = "p_2di_plus"\nmin = "10%"\nmax = "90%"\n'
    (folder / "design.toml").write_text(text, "utf-8")
    return folder


def simplify_rows() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        runs = (
            partial(hitlab, "check", "-d", STARTER, code=1),
            partial(hitlab, "simplify", "-d", STARTER),
            partial(hitlab, "simplify", "-d", _ten_times_the_starter(Path(folder))),
        )
        rounds = [[run().seconds for run in runs] for _ in range(3)]
    check, *times = map(min, zip(*rounds, strict=True))
    designs = ("the starter", "a design ten times its size")
    for design, seconds, most in zip(designs, times, (5, 20), strict=True):
        work = f"All three kinds on {design}, against `hitlab check` on the starter"
        yield Row(work, f"{seconds:.2f} s against {check:.2f} s", seconds / check, most=most)


def report_rows() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        report = partial(hitlab, "report", "-d", STARTER, "-o", Path(folder, "balance.html"))
        load = partial(in_new_process, "-c", "import pandas, matplotlib.pyplot, scipy.optimize")
        rounds = [(report().seconds, load().seconds) for _ in range(5)]
    writing, imports = map(min, zip(*rounds, strict=True))
    work = "The starter's report, against importing pandas, matplotlib and scipy"
    yield Row(work, f"{writing:.2f} s against {imports:.2f} s", writing / imports, most=4)
