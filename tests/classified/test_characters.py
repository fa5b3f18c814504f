"""Armor, characters and scenes in a design file: read, saved, and with another sheet."""

import pytest

import sim
from sim.classified import scene, sweep
from tests.advice.following import cases, follow, refusal

SHEET = "2d4,Part,Bite\n2,Head,6\n3-4,Left wing,2\n5,Right wing,2\n6-7,Belly,4\n8,Tail,1\n"
TEXT = """\
format = 1
[classified]
sheet = "locations.csv"
toughness = 3
rules.die = "2d4"
weapons.fang = { table = "bite", df = 3 }
groups.under = ["belly", "tail"]
armor.cap = { head = 2 }
armor.scales = { tail = 0, under = 3, all = 1, wing = 2 }  # the old ones have these

[classified.characters.Pup]
toughness = 3
skill = 8
weapon = "fang"
armor = "cap"

[classified.characters."Old one"]
toughness = 5
skill = 12
weapon = "Fang"
armor = "scales"
down_at = 3

[[scenes]]
name = "Play"
a = "Pup"
b = "Pup"

[[scenes]]
name = "Hunt"
a = "3 Pup"
b = "Old one"

[variants.elder]
"Old one".cool = 4

[[goals]]
name = "A cap helps"
weapon = "fang"
armor = "cap"
location = "head"
metric = "p_1di"
min = 1
"""
MEANT = r'did you mean "(.*?)"'


@pytest.fixture
def load(write_design):
    return lambda text=TEXT, **more: sim.load(write_design(text=text, sheet=SHEET), **more)


def test_a_locations_own_armor_beats_a_groups_and_the_larger_group_counts(load):
    frame = sweep(load(), table="bite", df=9, cool=0, armor="scales", location="all", exact=True)
    assert frame["mean_damage"].tolist() == [6 * 8, 2 * 7, 2 * 7, 4 * 6, 1 * 9]
    assert sim.check(load())["passed"].all()


def test_a_copy_has_every_edit(load, tmp_path):
    edits = {
        "stacking": [0, 2, 3],
        "thresholds": [0.5, 1.5, 3, 5],
        "damage": "=rating × df - armor",
        "ties": "upper",
        "down_at": 4,
        "first": "b",
        "fang.difficulty": 9,
        "Pup.policy": "wary",
        "Pup.cool": 3,
        "Old one.armor": "none",
    }
    edited = load(set=edits)
    copy = sim.load(sim.save(edited, tmp_path / "copy"))
    assert copy == edited and "# the old ones have these" in copy.text
    assert scene(copy, trials=300).equals(scene(edited, trials=300))
    assert sim.save(load(), tmp_path / "same").read_text("utf-8") == TEXT


def test_fewer_degrees_lower_a_down_at_that_they_lack(load, tmp_path):
    fewer = load(set="thresholds=[1,3]")
    assert fewer.classified.character("old one").down_at == 2
    assert sim.load(sim.save(fewer, tmp_path / "copy")) == fewer


def test_a_goal_on_a_degree_that_a_change_removed(load, tmp_path, caplog):
    design = load(TEXT.replace("p_1di", "p_3di"), set="thresholds=[1,3]")
    assert sim.check(design)["value"].item() == 0 and "no p_3di, so it is 0" in caplog.text
    assert "another metric" in refusal(sim.save, design, tmp_path / "copy")
    two = TEXT.replace("down_at = 3", "").replace(
        "rules.die", "rules.thresholds = [1, 1.5]\nrules.die"
    )
    assert sim.check(load(two.replace("p_1di", "p_2di_plus")))["passed"].item()
    assert "unknown metric" in refusal(load, two.replace("p_1di", "p_3di"))


def test_what_another_sheet_lacks_blocks_only_a_goal_that_uses_it(load, tmp_path, caplog):
    (other := tmp_path / "other.csv").write_text(SHEET.replace("Tail", "Stump"))
    design = load(sheet=other)
    assert (
        "left out, for naming what this sheet lacks: classified.groups.under; "
        'classified.armor.scales; classified.characters."Old one"; scenes[2]; variants.elder'
    ) in caplog.text
    assert scene(design, trials=1)["scene"].tolist() == ["Play"]
    assert sim.check(design)["passed"].all() and sim.tune(design).steps == 0
    assert sim.load(sim.save(design, tmp_path / "copy")) == design
    blocked = load(
        TEXT.replace('armor = "cap"\nlocation', 'armor = "scales"\nlocation'), sheet=other
    )
    for act in (sim.check, sim.tune, lambda it: sim.save(it, tmp_path / "blocked")):
        assert 'unknown armor "scales"' in refusal(act, blocked)


def test_a_copy_with_no_scene_left_opens(load, tmp_path):
    (other := tmp_path / "other.csv").write_text(
        SHEET.replace("Tail", "Stump").replace("Head", "Maw")
    )
    design = load(TEXT.split("[[goals]]")[0], sheet=other)
    assert sim.load(sim.save(design, tmp_path / "copy")).classified.characters == ()


def marked(old, new):
    assert old in TEXT
    return TEXT.replace(old, new, 1)


def rule(line):
    return marked("rules.die", f"rules.{line}\nrules.die")


@cases(
    (rule('damage = "«ratng» * df"'), MEANT),
    (rule('to_hit = "«rating» / 20"'), r"may name (\w+) and"),
    (rule("damage = «[1]»"), "a formula in quotes", '"df"'),
    (rule("thresholds = «3»"), r"as in (\[.*?\])"),
    (rule("thresholds = [1, 2, 3, 4, 5, 6, 7, 8, 9«, 10»]"), "1 to 9 numbers", ""),
    (rule("thresholds = [«0», 3, 5]"), "a number above 0", "0.5"),
    (rule("stacking = «[2, 2, 2]»"), r"as in (\[.*?\])"),
    (rule("stacking = [«600», 2]"), "multiply to 1,200, past the limit of 1,000; lower", "500"),
    (rule('lasts = «["round", "scene"]»'), r"as in (\[.*?\])"),
    (rule('lasts = "«turn»"'), r"expected (\w+),"),
    (rule("penalties = «-4»"), r"such as (\d)"),
    (rule("down_at = «4»"), r"the top degree is (\d); lower it"),
    (marked("down_at = 3", "down_at = «4»"), r"the top degree is (\d); lower it"),
    (marked("skill = 8", "«»"), r"(skill): is missing", r"\1 = 8"),
    (marked("skill = 8", 'skill = 8\npolicy = "«planned»"'), r"use (\w+),"),
    (marked('weapon = "Fang"', 'weapon = "«fangs»"'), MEANT),
    (marked('armor = "scales"', 'armor = "«mail»"'), r"expected (\w+),"),
    (marked("{ head", "{ «haed»"), MEANT),
    (marked("armor.cap", "armor.«None» = {}\narmor.cap"), "pick another name", "bare"),
    (marked('"3 Pup"', '"3 «Pups»"'), MEANT),
    (marked('"3 Pup"', '"«41» Pup"'), r"limit of (\d+) fighters"),
    (marked('"3 Pup"', '"«0» Pup"'), r"count from (\d)"),
    (marked('"3 Pup"', '"Pup «then» Pup"'), r"together with (\+)"),
    (marked('"3 Pup"', '"Pup + «»"'), "lacks a name", "Pup"),
    (marked('b = "Pup"', f'b = "{"Pup then " * 19}«Pup then »Pup"'), "limit of 20 fights", ""),
    (marked('b = "Pup"', "«»"), r"(b): is missing", r'\1 = "Pup"'),
    (marked('"Hunt"', '"«play»"'), "an earlier scene has this name", "Feast"),
    (marked('b = "Pup"', 'b = "Pup"\nfirst = "«Pup»"'), r"expected (\w+),"),
)
def test_the_advice_is_read_and_nothing_else_is_blamed(case, load):
    assert "\n" not in refusal(load, case[0].replace("«", "").replace("»", ""))
    assert follow(load, *case).classified.scenes
