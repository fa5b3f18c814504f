"""The closest edit and the bounds to loosen. `exhaustive.compare` checks their values."""

import re

import pytest

import sim
from sim.balance.goal_words import typed_bound
from sim.balance.tuner import tune
from sim.balance.tuner.budget import Budget
from sim.balance.tuner.programme import ZERO, Constraint, Variable
from sim.balance.tuner.solver import solve
from sim.report.commands import Commands
from sim.report.fix import fix_blocks
from tests.balance.tuner.small_designs import goal, make


def test_each_printed_bound_works_when_typed_in(tmp_path):
    path = sim.init(tmp_path)
    text, tuning = path.read_text("utf-8"), tune(vary="ratings")
    assert len(tuning.loosen) == 2
    for each in tuning.loosen:
        old, new = re.search(r"from (\S+) to (\S+):", str(each)).groups()
        head, name, rest = text.partition(each.goal)
        rest = rest.replace(f'{each.bound} = "{old}"', f'{each.bound} = "{new}"', 1)
        path.write_text(head + name + rest, "utf-8")
        assert tune(sim.load(path), vary="ratings").steps == each.steps


@pytest.mark.parametrize(
    ("metric", "bound", "value", "typed"),
    [
        ("p_1di", "min", 2 / 3, "66.66%"),
        ("p_1di", "max", 1 / 3, "33.34%"),
        ("p_1di", "min", -1 / 3, "-33.34%"),
        ("p_1di", "max", 0.07, "7%"),
        ("mean_damage", "min", 20 / 3, "6.6666"),
    ],
)
def test_a_bound_is_rounded_away_from_the_goal(metric, bound, value, typed):
    assert typed_bound(goal("any", metric), bound, value) == typed


def test_the_json_and_the_report_hold_both():
    # The damage is the rating, from 1 to 4.
    cell = {"weapon": ("club",), "toughness": (4,)}
    goals = [goal("hard", "mean_damage", min=6, **cell), goal("firm", "mean_damage", min=3, **cell)]
    tuning = tune(make([("body", 6, 1)], goals, [("club", "blunt", 1)], ratings=(1, 4)))
    found = tuning.to_dict()
    assert (found["closest"]["steps"], found["closest"]["unmet"]) == (2, ["hard"])
    assert found["loosen"] == [{"goal": "hard", "bound": "min", "to": 4, "steps": 3}]
    items = [
        item for block in fix_blocks(tuning, Commands(())) for item in getattr(block, "items", ())
    ]
    assert items[:2] == [
        "body: blunt rating 1 → 3",
        'Lower the min of "hard" from 6 to 4: then every goal can be met in 3 steps.',
    ]


def test_a_proof_that_branches_is_charged_its_nodes():
    # No subset makes half of each sum, which takes the solver many nodes to see.
    sums = [[(7 * i * i + 31 * i * j + j**3) % 97 + 1 for i in range(16)] for j in (1, 2, 3)]
    rows = [Constraint(dict(enumerate(row)), sum(row) // 2, sum(row) // 2) for row in sums]
    variables, budget = [Variable(0, 1, True)] * 16, Budget(nodes=100_000)
    assert solve(variables, rows, ZERO, budget) == (None, "")
    charged = 100_000 - budget.nodes
    assert not solve(variables, rows, ZERO, Budget(), most_nodes=charged).doubt
    assert solve(variables, rows, ZERO, Budget(), most_nodes=charged // 3).doubt


def test_a_portion_of_the_budget_leaves_the_rest():
    budget = Budget(seconds=1_000, nodes=100)
    with budget.portion(1 / 4):
        assert budget.nodes == 25 and budget.seconds_left() <= 250
        budget.nodes = 0
    assert budget.nodes == 75 and budget.seconds_left() > 250


def test_a_large_bound_is_still_rounded_away_from_the_goal():
    mean = goal("lasts", "mean_damage", max=1)
    assert typed_bound(mean, "max", 6135456.793388) == "6135456.8"
    assert typed_bound(mean, "min", 6135456.793388) == "6135456.7"
