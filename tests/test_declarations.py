"""What is declared once holds everywhere."""

import inspect
from dataclasses import replace
from functools import cache, partial

import numpy as np
import pytest

import sim
from sim.core.text import Names
from sim.design.games import GAMES, QUESTIONS, SWITCHES
from sim.engine.grid import Axis, Dimension, Grid
from sim.engine.questions import ask
from sim.output.labels import AXES, FIGURES
from tests.design.test_loading import FROZEN

EXPLAINS = [game.explain for game in GAMES.values()]
NOT_AXES = {"design", "across", "variant", "sheet", "set", "exact"}
NOT_AXES |= {"trials", "seed", "workers", "executor"}
# Each is wide enough for any rule of that question to act in it.
GRIDS = {
    ("classified", "sweep"): {"exact": True},
    ("classified", "survive"): {"weapon": "all", "cool_pool": "0,9", "within": 5, "exact": True},
    ("classified", "scene"): {"a": "Agent + Guard", "b": "3 Guard then Henchman", "trials": 3000},
    ("hero", "sweep"): {"dc": "3,12", "exact": True},
    ("hero", "survive"): {"dc": "3,12", "within": 5, "exact": True},
    ("hero", "scene"): {"trials": 3000},
    ("hero", "fight"): {"trials": 3000, "set": "Brick.spd=12"},
}
OTHER_VALUES = {"thresholds": [1, 2, 4], "never_down": ["chest"], "damage": "rating * df + 9"}
OTHER_VALUES |= {"down_at": 2, "stacking": 2, "to_hit": "0.5", "penalties": 1, "min_df": 6}
OTHER_VALUES |= {"max_stun_multiplier": 2}


def function(question):
    return getattr(getattr(sim, question.system), question.name)


def named(question):
    return f"{question.name} {question.system}"


@pytest.mark.parametrize("question", QUESTIONS + EXPLAINS, ids=named)
def test_a_functions_keywords_are_its_questions_axes(question):
    keywords = set(inspect.signature(function(question)).parameters) - NOT_AXES
    assert keywords == {axis.name for axis in question.axes if axis.read} | set(question.inputs)


@pytest.mark.parametrize("question", EXPLAINS, ids=named)
def test_roll_takes_the_axes_of_one_hit(question):
    keywords = set(inspect.signature(getattr(sim, question.system).roll).parameters) - NOT_AXES
    assert keywords | {"location"} == {axis.name for axis in question.axes if axis.read}


@pytest.mark.parametrize("question", QUESTIONS, ids=named)
def test_a_column_means_one_thing_in_every_question(question):
    for axis in question.axes:
        assert (AXES[axis.name].label, AXES[axis.name].words) == (axis.label, axis.words)
        assert axis.name not in SWITCHES or axis.name in ("down_at", "first")  # their defaults
    assert all(FIGURES[figure.name].title == figure.title for figure in question.figures)


@pytest.mark.parametrize(
    ("question", "asked"), [("sweep", {"attack": "9d6", "target": "all"}), ("fight", {})]
)
def test_a_copy_of_a_grid_keeps_its_other_columns(alley, question, asked):
    grid = GAMES["hero"].questions[question].grid(alley.hero, asked)
    last = grid.size - 1
    assert grid.only(np.array([last, 0])).cell(0) == grid.cell(last)


def figures(question, design):
    frame = function(question)(design, **GRIDS[question.system, question.name])
    return frame[[figure.name for figure in question.figures if figure.name in frame]]


def with_other_value(design, game, name):
    if name == "die":
        sheet = design.path.with_name("d10.csv")
        sheet.write_text("Roll,Location,Blunt,Lethal\n1-10,Head,1,9\n")
        return sim.load(design.path, sheet=sheet, set="die=10")
    switch, now = game.switches[name], getattr(game.rules(), name)
    choices = [each for each in switch.choices if switch.value(None, each) != now]
    value = OTHER_VALUES.get(name) or (choices[-1] if choices else now + 2)
    return design.with_value(f"{game.name}.{name}", value)


@cache
def unedited(path, system, name):
    return figures(GAMES[system].questions[name], sim.load(path))


@pytest.mark.parametrize(("system", "name"), [(g, n) for g in GAMES for n in GAMES[g].switches])
def test_a_switch_changes_just_the_questions_that_it_declares(system, name, plain):
    game, before = GAMES[system], partial(unedited, plain.path, system)
    edited = with_other_value(plain, game, name)
    questions = game.questions.values()
    changed = {q.name for q in questions if not before(q.name).equals(figures(q, edited))}
    assert changed == set(game.switches[name].affects)


def test_a_figure_that_one_design_lacks_is_empty_beside_another(starter):
    part, sweep = starter.classified, GAMES["classified"].questions["sweep"]
    parts = {2: replace(part, rules=replace(part.rules, thresholds=(1, 3), ties=("lower",) * 2))}
    cell = {"weapon": "pistol", "toughness": 5, "cool": 0}

    def asked(*degrees):
        changes = Grid([Axis("degrees", "")], [Dimension.of(degrees=degrees)])
        return ask(sweep, changes, lambda it: parts.get(it["degrees"], part), cell, None)

    assert "p_3di" not in asked(2) and "p_2di_plus" not in asked(2)
    both = asked(2, 3)
    assert both["p_2di"].tolist() == pytest.approx([0.93, 0.44])
    assert both["p_3di"].isna().tolist() == [True, False]


@pytest.mark.parametrize(
    ("question", "axis", "every"),
    [
        (sim.classified.sweep, "weapon", ["cosh", "pike"]),
        (sim.classified.sweep, "table", ["blunt", "lethal"]),
        (sim.classified.sweep, "location", ["head", "body", "left arm", "right arm"]),
        (sim.classified.survive, "policy", ["steady", "planned", "clutch", "wary"]),
        (sim.hero.sweep, "edition", ["classic", "5e", "6e"]),
        (sim.hero.sweep, "kind", ["normal", "killing"]),
        (sim.hero.sweep, "target", ["Ox"]),
        (sim.hero.sweep, "variant", ["base"]),
    ],
)
def test_all_is_each_name(question, axis, every):
    frame = question(FROZEN, **{axis: "ALL"}, exact=True)
    assert frame[axis].unique().tolist() == every


def test_all_fights_everyone_and_gives_way_to_a_thing_of_that_name(starter):
    assert len(sim.hero.fight(starter, "all", "Brick", trials=1)) == 4
    assert Names("weapon", ["axe", "All"]).each("all") == ["All"]
    with pytest.raises(sim.InputError, match="the design has none"):
        Names("weapon", []).each("all")


@pytest.mark.parametrize(("text", "on"), [("false", False), ("No", False), ("TRUE", True)])
def test_a_keyword_that_is_on_or_off_reads_text(starter, alley, tmp_path, monkeypatch, text, on):
    for question in (each for each in QUESTIONS if each.name in ("sweep", "survive")):
        cell = {"df": 1} if question.system == "classified" else {"dc": 1}
        frame = function(question)(starter, **cell, exact=text, trials=1)
        assert (frame["method"] == "exact").all() == on
    assert ("event" in sim.hero.fight(starter, "Brick", "Blaster", trace=text, trials=1)) == on
    assert (len(sim.audit(alley, all=text)) > 10) == on
    opened = []
    monkeypatch.setattr("webbrowser.open", opened.append)
    (tmp_path / "bare.toml").write_text("format = 1")
    sim.write_report(tmp_path / "bare.toml", tmp_path / "report.html", open=text)
    assert bool(opened) == on
    with pytest.raises(sim.InputError, match="exact: expected true or false"):
        sim.hero.sweep(exact="perhaps")
