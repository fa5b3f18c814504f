"""Goals on survival, duels and scenes, and against other values of any axis."""

import json
import math

import pytest

import sim
from sim.balance.comparison import comparison_lines
from sim.cli import run

# On the d10, DF 1 puts Toughness 1 down on a 1 or 2, and DF 2 on a 1 to 5.
SHEET = "Roll,Location,Edge\n1-2,Crown,6\n3-5,Trunk,3\n6-10,Limb,1\n"
DESIGN = """format = 1
[classified]
sheet = "locations.csv"
rules = { die = 10, thresholds = [5], to_hit = "1" }
weapons = { dirk = { table = "edge", df = 1 }, glaive = { table = "edge", df = 2 } }
characters.Page = { toughness = 1, skill = 9, weapon = "dirk" }
characters.Knight = { toughness = 1, skill = 9, weapon = "glaive" }
[variants.keen]
dirk.df = 2
[[goals]]
name = "Mine"
"""
SURVIVAL = 'question = "survive"', 'weapon = "dirk"', "toughness = 1", "cool_pool = 0"
# Page strikes first, and wins if its 20% comes up before the Knight's 50%.
SCENE = 'question = "scene"', 'a = "Page"', 'b = "Knight"', 'first = "a"', 'metric = "p_win_a"'
PAGE_WINS = 0.2 / (1 - 0.8 * 0.5)


@pytest.fixture
def file(write_design):
    return lambda *lines: write_design(text=DESIGN + "\n".join(lines), sheet=SHEET)


@pytest.fixture
def judged(file):
    return lambda *lines: sim.check(sim.load(file(*lines))).iloc[0]


def test_survival_is_judged_exactly(judged):
    goal = judged(*SURVIVAL, 'within = "1-3"', 'metric = "p_down"', 'max = "40%"')
    assert goal["value"] == goal["low"] == pytest.approx(1 - 0.8**3)
    assert goal["certain"] and not goal["passed"] and "within 3 attacks" in goal["cell"]
    mean = judged(*SURVIVAL, 'metric = "mean_attacks"', "min = 5", "max = 5")
    assert mean["passed"] and "within" not in mean["cell"]


def test_a_target_that_never_falls_passes_a_least_and_fails_a_most(judged):
    endless = 'question = "survive"', "df = 1", 'toughness = "1-2"', 'metric = "mean_attacks"'
    assert judged(*endless, "min = 5")["passed"]
    most = judged(*endless, "max = 500")
    assert not most["passed"] and most["value"] == math.inf and "Toughness 2" in most["cell"]
    undefined = judged(*endless, "min = -9", "versus = { toughness = 3 }")
    assert not undefined["passed"] and math.isnan(undefined["value"])


@pytest.mark.parametrize(
    ("axes", "versus", "least"),
    [
        ('weapon = "glaive"\ntoughness = "1-2"', '{ weapon = "dirk" }', 0.2 - 0),
        ('df = "2-3"\ntoughness = 1', '{ weapon = "dirk" }', 0.5 - 0.2),
        ('df = [2, 6]\ntoughness = "1-2"', "{ df = 1, toughness = 1 }", 0.2 - 0.2),
        ('weapon = "all"\ntoughness = 1', '{ location = "crown" }', 0.2 - 1),
        ('weapon = "glaive"\ntoughness = 1', "{ cool = 1 }", 0.5 - 0.2),
    ],
)
def test_versus_replaces_any_axes_in_the_same_cells(judged, axes, versus, least):
    goal = judged(axes, f"versus = {versus}", 'metric = "p_1di"', "min = -1")
    assert goal["value"] == pytest.approx(least)


def test_versus_in_hero(judged):
    # The mean of 3d6 is 10.5 and that of 1d6K is 3.5 × 2.5; of 6d6 and 2d6K, twice those.
    axes = 'system = "hero"', "dc = [3, 6]", 'kind = "normal"', "defense = 0"
    goal = *axes, 'metric = "mean_stun_taken"', 'versus = { kind = "killing" }'
    assert judged(*goal, "min = 0")["value"] == pytest.approx(1.75)
    assert judged(*goal, "max = 9")["value"] == pytest.approx(3.5)


def test_a_scene_is_sampled_until_its_interval_clears_the_bound(judged):
    def width(trials):
        return pytest.approx(2 * 3.2905 * math.sqrt(2 / 9 / trials), rel=0.01)

    for bound, passed, certain, trials in [
        (0.3, True, True, 100_000),
        (0.4, False, True, 100_000),
        (PAGE_WINS, None, False, 2_000_000),
    ]:
        goal = judged(*SCENE, f"min = {bound}")
        assert goal["low"] < PAGE_WINS < goal["high"]
        assert goal["high"] - goal["low"] == width(trials)
        assert goal["passed"] == (goal["value"] >= bound) and passed in (None, goal["passed"])
        assert goal["certain"] == certain


def test_a_scene_versus_another_side(judged):
    goal = judged(*SCENE, 'versus = { a = "Knight" }', "max = -0.3")
    assert goal["passed"] and goal["low"] < PAGE_WINS - 0.5 / (1 - 0.5 * 0.5) < goal["high"]


def test_versus_an_axis_that_the_goal_leaves_to_the_design(judged):
    goal = judged(*SCENE[:3], SCENE[4], 'versus = { first = "a" }', "max = 0")
    assert goal["low"] < (PAGE_WINS + 0.5 * PAGE_WINS) / 2 - PAGE_WINS < goal["high"]


def test_a_duel_between_equals_is_even(starter, tmp_path):
    file = sim.save(starter, tmp_path / "copy")
    goal = '\n[[goals]]\nname = "Even"\nquestion = "fight"\na = "Brick,Acrobat"\nb = "Brick"\n'
    file.write_text(
        file.read_text() + goal + 'metric = "p_win_a"\nversus = { a = "Brick" }\nmin = -1'
    )
    assert sim.check(sim.load(file)).iloc[-1]["passed"]


def test_check_and_compare_say_what_is_measured(file, capsys):
    path = file(*SCENE, f"min = {PAGE_WINS}")
    run(["check", "-d", str(path)])
    said = " ".join(capsys.readouterr().out.split())
    assert "Chance that A wins: 33." in said and "too close to call Page, against Knight" in said
    changes = sim.compare(file(*SCENE, "min = 0.5"), variant="keen")
    assert "now passes: Mine (chance that A wins: 33." in "".join(comparison_lines(changes))


def test_an_endless_value_is_null_in_json(file, capsys):
    path = file('question = "survive"', "df = 1", 'metric = "mean_attacks"', "max = 5")
    run(["compare", "-d", str(path), "--variant", "keen", "--format", "json"])
    assert json.loads(capsys.readouterr().out)["goals"][0]["value_new"] is None


def test_the_audit_tells_of_a_scene_goal_that_an_assumption_flips(file):
    sides = 'question = "scene"', 'a = "Knight"', 'b = "Knight"', 'metric = "p_win_a"'
    scene = '[[scenes]]\nname = "Joust"\na = "Knight"\nb = "Knight"'
    # Between equals, it is 2/3 for the one that strikes first, and a half if either may.
    findings = sim.audit(sim.load(file(*sides, "min = 0.4", scene)), all=True)["finding"]
    assert any('(first = "b")' in each and '"Mine" would fail' in each for each in findings)
