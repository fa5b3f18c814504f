"""An exact chance is 0 or 1, and reads 0% or 100%, only if that is certain."""

import pytest

import sim
from sim.output.terminal import grid_lines

PISTOL = {"weapon": "pistol", "toughness": 3, "cool_pool": 0}
PUNCH = {"defense": 0, "resistant": 0, "body": 100}


def last_row(frame):
    return [line for line in grid_lines(frame) if "%" in line][-1].split()


@pytest.mark.parametrize(
    ("survive", "cell", "down", "standing"),
    [
        # 7% of hits leave the target standing, however many there are.
        (sim.classified.survive, PISTOL | {"within": 14}, ">99.9%", "<0.1%"),
        (sim.classified.survive, PISTOL | {"within": 1000}, ">99.9%", "<0.1%"),
        (sim.classified.survive, PISTOL | {"toughness": 1, "within": 1}, "100%", "0%"),
        (sim.classified.survive, PISTOL | {"toughness": 1, "hit_chance": 0.9}, ">99.9%", "<0.1%"),
        # At Toughness 5 a hit to the head costs 2 Cool, so the 51st is the first that can fell.
        *(
            (
                sim.classified.survive,
                PISTOL | {"toughness": 5, "cool_pool": 100, "hit_chance": 1e-9, "within": within},
                *words,
            )
            for within, words in ((50, ("0%", "100%")), (51, ("<0.1%", ">99.9%")))
        ),
        # 40 ones take 40 STUN.
        (sim.hero.survive, PUNCH | {"attack": "1d6", "within": 39}, ">99.9%", "<0.1%"),
        (sim.hero.survive, PUNCH | {"attack": "1d6", "within": 40}, "100%", "0%"),
        (
            sim.hero.survive,
            PUNCH | {"attack": "40d6-40", "stun": 1, "defense": 1},
            ">99.9%",
            "<0.1%",
        ),
        # Only 100 sixes take 1 STUN.
        *(
            (sim.hero.survive, PUNCH | {"attack": "100d6", "defense": 599, "stun": stun}, *words)
            for stun, words in ((21, ("0%", "100%")), (20, ("<0.1%", ">99.9%")))
        ),
    ],
)
def test_survival(plain, survive, cell, down, standing):
    frame = survive(plain, **{"within": 20} | cell, exact=True)
    assert last_row(frame)[:2] == [down, standing]
    assert (frame["p_down"][0] == 1, frame["p_down"][0] == 0) == (down == "100%", down == "0%")


@pytest.mark.parametrize("over", ["each", "average"])
@pytest.mark.parametrize(("con", "certain"), [("[1, 2, 39]", True), ("[1, 2, 40]", False)])
def test_one_hit_and_its_goal(write_design, over, con, certain):
    # Only 40 ones fail to pass CON 40: one roll in 6^40.
    goal = f'system="hero"\nattack="40d6"\ndefense=0\ncon={con}\nmetric="p_stunned"\nover="{over}"'
    design = sim.load(write_design(text=f'format=1\n[[goals]]\nname="Always"\nmin=1\n{goal}'))
    assert sim.check(design)["passed"][0] == certain
