"""What the buttons of the Tune pane do to a design."""

import sim
from sim.bench.page import tuning
from tests.balance.tuner.test_freeing import UNFREED
from tests.balance.tuner.test_search import OGRE
from tests.bench.cellar import Work


def opened(folder, text):
    (folder / "design.toml").write_text(text, "utf-8")
    return Work(folder / "design.toml")


def test_an_offer_frees_a_value_that_meets_the_goal(tmp_path):
    work = opened(tmp_path, UNFREED)
    work.make(tuning._freed(work.draft, sim.tune(work.draft.design).offers[0]))
    assert sim.tune(work.draft.design, vary="free").steps == 7


def test_a_locked_value_is_unlocked_with_its_range_after_a_save(tmp_path):
    work = opened(tmp_path, OGRE)
    free = work.draft.design.free  # one is a dotted key, and the other is quoted
    for each in free:
        work.make(tuning._with_lock(work.draft, each, True))
    work.save()
    work = Work(tmp_path / "design.toml")
    assert sim.tune(work.draft.design).status == "impossible"
    for each in work.draft.design.free:
        work.make(tuning._with_lock(work.draft, each, False))
    assert work.draft.design.free == free
