import pytest

import sim
from sim.balance.goals import judge
from sim.bench.results.explaining import axes_of, cell_at, explain
from sim.bench.results.judging import sentence, stages, verdicts
from sim.bench.results.tables import BY_TITLE, points_of, selected
from sim.design.model import Goal
from sim.views import VIEWS
from sim.views.suited import Suited
from tests.bench.cellar import TEXT, write
from tests.design import alley


def table(design, title, trials=0, **picked):
    return points_of(design, selected(BY_TITLE[title], design, picked)[1], trials)


def values(design, title, **picked):
    return {key: point.value for key, point in table(design, title, **picked).at.items()}


@pytest.fixture
def cellar(tmp_path):
    return sim.load(write(tmp_path))


def test_the_views_figures_by_arithmetic(cellar):
    # A pipe does 21, 12, 9 and 6 on 2, 8, 6 and 4 faces. Toughness 6 has thresholds 6, 18 and 30.
    injuries = values(cellar, "Injury degrees", toughness=6)
    assert [injuries["pipe", f"p_{n}di"] for n in range(4)] == pytest.approx([0.2, 0.7, 0.1, 0])
    # Sharp at DF 3 does 18, 15, 9 and 12; over 12 is a 2DI for Toughness 4.
    assert values(cellar, "DF and Toughness", table="sharp")[3, 4] == pytest.approx(0.5)
    # Only a knife to the head, 24, passes 20.
    survival = values(cellar, "Survival", blow="knife", toughness=4)
    assert survival[0, 3] == pytest.approx(1 - 0.9**3)


def test_many_weapons_come_a_page_at_a_time(tmp_path):
    more = "".join(f'w{n} = {{ table = "blunt", df = {n} }}\n' for n in range(24))
    design = sim.load(write(tmp_path, TEXT.replace("pipe = {", more + "pipe = {")))
    last = values(design, "Injury degrees", toughness=6, rows=24)
    assert {name for name, _ in last} == {"pipe", "knife"} and last["pipe", "p_0di"] == 0.2


def test_heros_figures_by_arithmetic(write_design):
    design = sim.load(write_design(text=alley.TEXT.replace('"10d6"', '"3d6"'), sheet=alley.SHEET))
    # 16, 17 and 18 pass PD 15, in 6, 3 and 1 ways.
    cell = ("Ox", ("d", 0, 1)), "Dr. No"
    assert values(design, "HERO hits")[cell] == pytest.approx((6 + 6 + 3) / 216)
    assert values(design, "Knockouts", within=11)[cell] == 0


def test_an_attack_is_compared_with_what_it_was_and_not_with_another(write_design):
    def rows(attacks):
        design = sim.load(write_design(text=alley.TEXT, sheet=alley.SHEET))
        design = design.with_value("hero.Ox.attack", attacks)
        return {row.label: row.key for row in table(design, "HERO hits").cells.rows}

    before, after = rows("12d6, 2d6K"), rows("3d6K")
    assert after["Ox: 3d6K"] == before["Ox: 2d6K"] != before["Ox: 12d6"]


def test_an_explanation_marks_the_rows_that_make_the_figure(cellar):
    axes = {"weapon": "pipe", "toughness": 6, "cool": 0}
    found = explain("classified", "sweep", cellar, axes, "p_1di", 0)
    marked = [line.lead for line in found.lines if line.counts]
    assert marked == ["Torso, on 3-10: 40%", "Arms, on 11-16: 30%"]
    assert found.figures["p_1di"] == "70.0%" and found.lines[3].text.startswith("2 × 3 = 6, not")


DESIGNS = {
    "ranges of sides, and armor": TEXT.replace("2 Thug", "1-2 Thug then Ann")
    + "[classified.armor]\nhat.head = 2",
    "no weapons, one threshold": TEXT.split("[classified.weapons]")[0] + "rules.thresholds = [2]",
    "no answer at DF 8": TEXT.replace(
        "rules.die", 'rules.damage = "rating * 12 / (8 - df)"\nrules.die'
    ),
    "no cast": "format = 1\n[hero]",
    "located": "format = 1\nhero.rules.hit_locations = true\n[hero.characters"
    + alley.TEXT.split("[hero.characters", 1)[1].split("[[goals]]")[0]
    + '[[scenes]]\nname = "x"\nsystem = "hero"\na = "Ox"\nb = "Dr. No"',
}


@pytest.mark.parametrize("text", DESIGNS.values(), ids=DESIGNS)
def test_a_figure_its_explanation_and_a_goal_made_from_it_agree(tmp_path, text):
    design = sim.load(write(tmp_path, text))
    for view in (view for view in VIEWS if view.suits(Suited(design))):
        question, trials = view.question, 100_000 * view.question.sampled
        if not table(design, view.title, 10 * question.sampled).explained:
            continue
        points = table(design, view.title, trials, armor="hat").at
        point = max(points.values(), key=lambda point: -abs(point.value - 0.5))
        axes = axes_of(question, design, cell_at(question, design, point.axes))
        found = explain(question.system, question.name, design, axes, point.figure, 1)
        assert found.figures[point.figure] == point.text and found.lines
        goal = Goal("x", question.system, point.figure, tuple(axes.items()), 0, asks=question.name)
        assert judge(design, goal).value == pytest.approx(point.value)


def test_the_goals_end_as_check_has_them_and_read_as_sentences(tmp_path):
    goals = '[[goals]]\nname = "Wins"\nquestion = "scene"\na = "Ann"\nb = "2 Thug"\n'
    goals += 'metric = "p_win_a"\nmin = "70%"\n[[goals]]\nname = "Lasts"\nquestion = "survive"\n'
    goals += 'weapon = ["pipe", "knife"]\ntoughness = 3\nmetric = "mean_attacks"\nmin = 2'
    design = sim.load(write(tmp_path, TEXT + goals))
    found = {}
    for stage in stages(design.goals):
        found |= verdicts(design, *stage)
    checked = sim.check(design).set_index("goal")["value"].to_dict()
    assert {name: verdict.value for name, verdict in found.items()} == checked
    assert [*map(sentence, design.goals[2:])] == [
        "For Ann, against 2 Thug, the chance that A wins must be at least 70%.",
        "For pipe or knife, Toughness 3, the mean attacks until down must be at least 2.",
    ]
