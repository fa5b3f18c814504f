"""Tuning free values alone, offers to free one, and the best edit when time runs out."""

import shlex
from dataclasses import replace

import pytest

import sim
from sim.balance.tuner import budget, fixes, search, tune, tuning_lines
from sim.balance.tuner.search_space import Answer
from sim.balance.tuner.tuning import tune_until_cancelled
from sim.cli import run
from sim.core.listener import Listener
from tests.balance.test_goals_on_fights import DESIGN, SCENE, SHEET
from tests.balance.tuner.small_designs import goal, make
from tests.balance.tuner.test_search import OGRE

# 3d6 does 18 STUN at most, which Stuns unless PD and CON come to that. They come to 11.
UNFREED = OGRE.replace('tune.free = { Ogre.pd = "0-30", "Ogre.con" = "5-9" }', "")


@pytest.fixture
def judged(monkeypatch):
    """Each verdict that a search asks for."""
    verdicts, judge = [], search.judge

    def counted(*arguments):
        verdicts.append(judge(*arguments))
        return verdicts[-1]

    monkeypatch.setattr(search, "judge", counted)
    return verdicts


def starter_with(write_design, *lines):
    text = sim.load().text.partition("[[goals]]")[0] + "\n".join(['[[goals]]\nname = "G"', *lines])
    sheet = sim.load().path.with_name("locations.csv").read_text("utf-8")
    return sim.load(write_design(text=text, sheet=sheet))


GUARDS = 'question = "scene"', 'scene = "Five guards"', 'metric = "p_win_a"', "min = 0.9"
DUEL = 'system = "hero"', 'question = "fight"', 'a = "Brick"', 'b = "Blaster"', 'metric = "p_win_a"'


@pytest.mark.parametrize(
    ("lines", "free"), [(GUARDS, "Agent.cool=0-60"), ((*DUEL, "min = 0.3"), "Brick.stun=20-200")]
)
def test_one_free_value_is_found_by_halving_and_then_proved(
    write_design, judged, monkeypatch, lines, free
):
    halve, halving = search.Searcher._by_one_value, []

    def counted(*arguments):
        halving.append((halve(*arguments), len(judged)))
        return halving[-1][0]

    monkeypatch.setattr(search.Searcher, "_by_one_value", counted)
    tuning = tune(starter_with(write_design, *lines), vary="free", free=free, time_limit=600)
    (found, verdicts), [edit] = halving[0], tuning.edits
    assert tuning.status == "optimal" and found.design == tuning.design
    # The start, two ends and eight halvings; each that passes is judged again on `check`'s dice.
    assert verdicts <= 1 + 1 + 2 * (1 + 8)
    # The proof has one look at each cheaper value, up and down.
    assert len(judged) <= verdicts + 2 * tuning.steps
    assert sim.check(tuning.design)["passed"].all()
    assert not sim.check(tuning.design.with_value(edit.name, edit.new - 1))["passed"].all()


def test_a_proof_that_cant_be_finished_in_time_is_given_up(write_design, judged, monkeypatch):
    monkeypatch.setattr(budget, "monotonic", lambda: len(judged) / 5)
    tuning = tune(starter_with(write_design, *GUARDS), free="Agent.cool=0-60")
    assert tuning.status == "feasible" and tuning.notes[0].startswith("There are too many")
    assert budget.monotonic() < 15 and sim.check(tuning.design)["passed"].all()


def test_a_fix_that_halving_misses_is_still_found(write_design):
    # The damage peaks at DF 6. From DF 9, 6 Cool buys 6 // cool_per_df points.
    text = """format = 1
    [classified]
    sheet = "locations.csv"
    rules = { die = 10, damage = "9 - max(df - 6, 6 - df)" }
    [[goals]]
    name = "G"
    df = 9
    cool = 6
    toughness = 5
    metric = "mean_damage"
    min = 9
    """
    design = sim.load(write_design(text=text, sheet=SHEET))
    tuning = tune(design, vary="free", free="cool_per_df=1-40")
    assert (tuning.status, list(map(str, tuning.edits))) == ("optimal", ["cool_per_df: 1 → 2"])


def test_a_hero_goal_with_nothing_free_gets_commands_that_work(tmp_path, capsys):
    (tmp_path / "design.toml").write_text(UNFREED)
    offers = tune(sim.load(tmp_path)).offers
    assert {(x.name, x.range) for x in offers} == {("Ogre.pd", "4-11"), ("Ogre.con", "7-14")}
    run(["tune", "-d", str(tmp_path), "--time-limit", "600"])
    said = capsys.readouterr().out
    assert said.startswith("1 HERO goal still fails") and "Optimal" not in said
    lines = [x for x in said.splitlines() if x.startswith("  hitlab tune")]
    assert len(lines) == 2
    for line in lines:
        assert run(shlex.split(line)[1:]) == 0
        assert "the cheapest fix takes 7 steps" in capsys.readouterr().out


def test_no_offer_breaks_a_goal_that_is_met(tmp_path):
    hurts = OGRE[OGRE.index("[[goals]]") :].replace("are never Stunned by", "feel")
    hurts = hurts.replace('"p_stunned"\nmax = 0', '"mean_stun_taken"\nmin = 6.5')
    (tmp_path / "design.toml").write_text(UNFREED + hurts)
    assert [offer.name for offer in tune(sim.load(tmp_path)).offers] == ["Ogre.con"]


def test_a_scene_gets_offers_of_only_the_values_that_help(write_design):
    design = sim.load(write_design(text=DESIGN + "\n".join([*SCENE, "min = 0.6"]), sheet=SHEET))
    tuning = tune(design, vary="free", time_limit=600)
    # Toughness 3 is never dropped. Everyone always hits, so skill does nothing.
    first, *others = tuning.offers
    assert tuning.status == "impossible" and first.after.passed
    assert (first.name, first.range) == ("Page.toughness", "1-3")
    assert {offer.name for offer in others} <= {"Page.cool"}


def test_a_locked_value_stays_and_keeps_its_range(tmp_path):
    text = OGRE.replace('"0-30"', '"0-30 locked"')
    (tmp_path / "design.toml").write_text(text)
    design = sim.load(tmp_path)
    assert design.free[0].locked and design.free[0].values == tuple(range(31))
    tuning = tune(design)
    assert tuning.status == "impossible"
    assert [(offer.name, offer.range) for offer in tuning.offers] == [("Ogre.con", "5-14")]
    assert "Unlock the free value Ogre.pd: then every goal can be met." in tuning.unlock


@pytest.fixture
def out_of_reach(tmp_path):
    (tmp_path / "design.toml").write_text(OGRE.replace('"0-30"', '"0-6"'))
    return tmp_path


def test_out_of_time_the_nearest_edit_can_be_written(out_of_reach, judged, monkeypatch, capsys):
    monkeypatch.setattr(budget, "monotonic", lambda: 0 if len(judged) < 8 else 31)
    copy = out_of_reach / "copy"
    assert run(["tune", "-d", str(out_of_reach), "--closest", "-o", str(copy)]) == 1
    assert capsys.readouterr().out.startswith("Undecided")
    assert sim.check(sim.load(copy))["value"][0] == min(verdict.value for verdict in judged) < 0.375


def test_a_cancel_gives_the_best_so_far(out_of_reach, judged, monkeypatch):
    listener = Listener()
    monkeypatch.setattr(budget, "monotonic", lambda: (len(judged) > 4 and listener.cancel()) or 0)
    tuning = listener.run(tune_until_cancelled, sim.load(out_of_reach), [], 30)
    assert tuning.status == "undecided" and tuning.notes[0].startswith("The search was stopped")
    assert tuning.closest.edits and tuning.closest.unmet == ("Ogres are never Stunned by a club",)


def test_keep_is_named_where_it_alone_is_in_the_way():
    # The order can only be mended by lifting the club's DF past the mace's.
    weapons = [("club", "blunt", 1, (1, 3)), ("mace", "blunt", 2)]
    anything = goal("any", "mean_damage", min=0, weapon=("club",), toughness=(4,))
    design = make([("body", 6, 1)], [anything], weapons, order=(("mace", "club"),))
    tuning = tune(design, keep="all")
    assert (tuning.status, tuning.looser_keep) == ("impossible", ("pairs", "distinct"))
    said = " ".join(tuning_lines(replace(tuning, unlock=())))
    assert "Only `keep` is in the way" in said and "whatever the goals" not in said
    assert tune(design, keep=tuning.looser_keep).steps == 2


def test_a_search_takes_over_from_a_programme_that_runs_out_of_time(monkeypatch):
    def too_slow(self, *_):
        monkeypatch.setattr(budget, "monotonic", lambda: 28)
        return Answer(None, self.budget.ran_out)

    monkeypatch.setattr(budget, "monotonic", lambda: 0)
    monkeypatch.setattr(fixes.Fixer, "cheapest", too_slow)
    # The damage is the rating, which starts at 1.
    hard = goal("hard", "mean_damage", min=3, weapon=("club",), toughness=(4,))
    assert tune(make([("body", 6, 1)], [hard], [("club", "blunt", 1)])).steps == 2
