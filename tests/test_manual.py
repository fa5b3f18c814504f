"""Checks what the designer's pages say outside their `console` blocks."""

import re

import sim
from sim.cli import run
from sim.design.loading import STARTER
from tests.test_docs import ROOT, blocks


def examples(page, kind):
    return [text for found, _, text in blocks(ROOT / "docs" / page) if found == kind]


def test_the_small_design_is_complete(write_design):
    assert run(["check", "-d", str(write_design(text=examples("design.md", "toml")[0]))]) == 0


def test_the_question_s_goal_gives_the_verdict_shown(write_design, capsys):
    (goal,), (shown,) = examples("questions.md", "toml"), examples("questions.md", "text")
    design = write_design(text=f"{STARTER.read_text('utf-8')}\n{goal}")
    assert run(["check", "-d", str(design)]) == 1
    assert shown in capsys.readouterr().out


def test_the_tuned_starter_s_goals_miss_a_formula_that_ignores_armor():
    tuned = sim.load().with_df("club", 3).with_rating("shin", "lethal", 1)
    assert sim.check(tuned.with_value("damage", "rating*df"))["passed"].tolist() == [True] * 9


def test_a_pistol_does_a_3di_to_toughness_6_only_at_the_head_or_neck():
    frame = sim.classified.sweep(
        sim.load(), weapon="pistol", toughness=6, cool=0, location="all", exact=True
    )
    assert frame.loc[frame["p_3di"] > 0, "location"].tolist() == ["head", "neck"]


def test_the_tuning_rules_shown_fit_the_starter(write_design):
    (rules,) = examples("balancing.md", "toml")
    text = re.sub(r"(?s)\[classified\.tune\].*?\n\n", rules + "\n", STARTER.read_text("utf-8"))
    assert rules in text
    assert run(["tune", "-d", str(write_design(text=text))]) == 0
