"""What moved between two designs, in any question."""

import math
from dataclasses import replace

import pytest

from sim.balance.shifts import shifts
from sim.classified.questions import SCENE, SURVIVE, SWEEP
from sim.engine.estimates import Figure
from sim.engine.sampling import Sampling
from sim.hero.questions import SWEEP as HERO_SWEEP
from tests.balance.audit.making import classified, hero

ROWS = [("head", 2, 6), ("chest", 8, 2)]
DUEL = """
[classified.characters.Spy]
toughness = 1
skill = 10
weapon = "club"
[[scenes]]
name = "Duel"
a = "Spy"
b = "Spy"
"""


@pytest.fixture
def design(tmp_path):
    def make(weapons=None, toughness="4", **options):
        weapons = {name: ("blunt", df) for name, df in (weapons or {"club": 3}).items()}
        return classified(tmp_path, ROWS, ("blunt",), weapons, toughness, "0", **options)

    return make


def every(moved):
    return [moved.at(row) for row in range(len(moved.sizes))]


def test_cells_are_paired_by_name_and_those_of_one_design_are_left_out(design):
    old = design({"club": 3, "whip": 1, "maul": 4}, toughness="3-4")
    new = design({"MAUL": 5, "axe": 9, "club": 3}, toughness="4-5")
    maul, club = every(shifts(SWEEP, {"weapon": "all"}, old, new, ["mean_damage"]))
    assert (maul.old_cell["df"], maul.cell["df"], maul.cell["toughness"]) == (4, 5, 4)
    assert (maul.old, maul.new, maul.change) == pytest.approx((2.8 * 4, 2.8 * 5, 2.8))
    assert (club.cell["weapon"], club.change) == ("club", 0)
    assert maul.beyond_noise and not club.beyond_noise


def test_designs_may_share_no_cell(design):
    moved = shifts(SWEEP, {"weapon": "all"}, design({"club": 3}), design({"maul": 4}))
    assert every(moved) == [] and moved.largest() is None


def test_a_figure_that_one_design_lacks_is_0_there(design):
    # The head's 18 is over 4 × Toughness 4.
    old, new = design(), design(rules="thresholds = [1, 2, 3, 4]")
    for pair, chances in (((old, new), (0, 0.2)), ((new, old), (0.2, 0))):
        shift = shifts(SWEEP, {"weapon": "club"}, *pair).largest()
        assert (shift.figure, shift.old, shift.new) == ("p_4di", *chances)


def test_a_new_figure_needs_no_code_of_its_own(design):
    odd = Figure("p_odd", "odd", "Chance of odd damage", lambda hit: hit.damage % 2, rank=0)
    question = replace(SWEEP, figures=(*SWEEP.figures, odd))
    new = design(rules='damage = "rating * df + 1"')
    shift = shifts(question, {"weapon": "club"}, design(), new).largest()
    assert (shift.figure, shift.old, shift.new) == ("p_odd", 0, 1)


def test_an_axis_that_follows_the_rules_names_no_cell(design, tmp_path):
    cells = {"weapon": "club", "cool_pool": 0, "within": 1}
    moved = shifts(SURVIVE, cells, design(), design(rules="down_at = 2"))
    assert (moved.largest().old, moved.largest().new) == pytest.approx((0, 0.2))
    [mean] = every(moved.of("mean_attacks"))
    assert (mean.old, mean.new) == (math.inf, pytest.approx(5))
    cells = {"attack": "1d6K", "defense": 0, "resistant": 0}
    [stun] = every(
        shifts(HERO_SWEEP, cells, hero(tmp_path), hero(tmp_path, "6e"), ["mean_stun_taken"])
    )
    assert (stun.old, stun.new) == pytest.approx((3.5 * 2.5, 3.5 * 2))


def test_a_figure_that_is_endless_in_both_has_not_moved(design):
    cells = {"weapon": "club", "cool_pool": 0, "within": 1}
    assert shifts(SURVIVE, cells, design(), design(), ["mean_attacks"]).largest() is None


def test_the_new_design_may_have_other_values_on_an_axis(design):
    same = design()
    moved = shifts(SWEEP, {"df": "1,2"}, same, same, ["mean_damage"], instead={"df": "2,5"})
    assert [shift.change for shift in every(moved)] == pytest.approx([2.8, 3 * 2.8])


def test_a_sampled_shift_says_whether_it_is_beyond_the_noise(design):
    # Each hits half the time and any hit ends it, so whoever acts first wins 2 in 3.
    old, new = design(more=DUEL), design(more=DUEL, rules='first = "a"')
    few, many = (
        shifts(SCENE, {}, old, new, ["p_win_a"], Sampling.read(trials, seed=0)).at(0)
        for trials in (10, 5_000)
    )
    assert many.beyond_noise and not few.beyond_noise
    assert (many.old, many.new) == pytest.approx((1 / 2, 2 / 3), abs=0.025)
