"""Checks what the designer's pages say outside their `console` blocks."""

import re

import pytest

import sim
from sim.cli import run
from sim.design.loading import STARTER
from tests.design.plain import PLAIN_SHEET
from tests.test_docs import ROOT, blocks

MANUAL = " ".join(
    page.read_text("utf-8")
    for page in (ROOT / "docs").glob("*.md")
    if page.stem not in ("architecture", "performance")
)
COMMANDS = [
    *("init", "bench", "report", "check", "tune", "audit", "compare", "simplify", "fight"),
    *(
        f"{question} {game}"
        for question in ("sweep", "survive", "scene", "explain", "worth", "encounters")
        for game in ("classified", "hero")
    ),
]


def examples(page, kind):
    return [text for found, _, text in blocks(ROOT / "docs" / page) if found == kind]


def test_the_small_design_is_complete(write_design):
    assert (
        run(
            [
                "check",
                "-d",
                str(write_design(text=examples("design.md", "toml")[0], sheet=PLAIN_SHEET)),
            ]
        )
        == 0
    )


def test_the_design_page_s_examples_make_one_design_that_meets_its_goals(write_design):
    design = sim.load(
        write_design(text="\n".join(examples("design.md", "toml")), sheet=PLAIN_SHEET)
    )
    assert sim.check(design)["passed"].tolist() == [True, True]


def test_the_sheets_shown_make_one_design(write_design, tmp_path):
    plain, locations, weapons, effects, hero = examples("sheets.md", "csv")
    (tmp_path / "effects.csv").write_text(effects, "utf-8")
    (tmp_path / "weapons.csv").write_text(weapons, "utf-8")
    (tmp_path / "hero.csv").write_text(hero, "utf-8")
    text = 'format = 1\nhero.sheet = "hero.csv"\n[classified]\nsheet = "locations.csv"\n'
    text += 'weapons_sheet = "weapons.csv"\neffects_sheet = "effects.csv"'
    assert sim.load(write_design(text=text, sheet=plain)).ratings["blunt"]["body"] == 4
    design = sim.load(write_design(text=text, sheet=locations))
    hit = sim.classified.explain(design, weapon="pistol", location="body", toughness=7)
    assert hit["effects"] == "Bleeding; Dazed"  # 5 × 6 is over 3 × 7, but not over 5 × 7
    assert list(design.weapons.values()) == [2, 6]
    assert design.ratings["lethal"] == {"head": 6, "body": 5}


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


@pytest.mark.parametrize("command", COMMANDS)
def test_every_flag_is_in_the_manual_as_a_flag_or_an_axis(command, capsys):
    assert run([*command.split(), "--help"]) == 0
    flags = set(re.findall(r"--([a-z][a-z-]*)", capsys.readouterr().out))
    assert "help" in flags
    for flag in flags:
        assert re.search(rf"--{flag}\b|`{flag.replace('-', '_')}`", MANUAL), flag


def test_every_public_name_is_in_the_manual():
    for package in (sim, sim.classified, sim.hero, sim.plots):
        for name in package.__all__:
            assert re.search(rf"[`.]{name}\b", MANUAL), name


def test_every_switch_in_the_starter_is_in_the_rules():
    rules = (ROOT / "docs" / "rules.md").read_text("utf-8")
    parts = re.findall(r"(?s)\.rules\]\n(.*?)\n\n", STARTER.read_text("utf-8"))
    assert len(parts) == 2
    for switch in re.findall(r"(?m)^# (\w+) =", "\n".join(parts)):
        assert re.search(rf"`{switch}\b", rules), switch
