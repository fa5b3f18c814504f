"""Effects and thresholds as a designer asks about them, changes them and saves them."""

import json
from pathlib import Path

import pytest

import sim
from sim.classified import explain, scene, survive, sweep
from sim.cli import run
from sim.design.loading import STARTER
from tests.advice.following import refusal
from tests.classified.effect_sheets import EFFECTS, beside, load, write
from tests.design.plain import PLAIN_SHEET

ODD = 'St. "Elmo", 2 = <b>'
CAST = """
[classified.weapons]
saw = { table = "cut", df = 1 }
straw = { table = "cut", df = 0 }
[classified.characters]
Ann = { toughness = 1, skill = 9, weapon = "saw" }
Bob = { toughness = 1, skill = 9, weapon = "straw" }
"""
SAW = {"weapon": "saw", "toughness": 1}  # a 1DI anywhere
DUEL = "--a Ann --b Bob --first a --set to_hit=1"


@pytest.fixture(autouse=True)
def hitlab(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def call(command):
        assert run(command.split()) == 0
        return capsys.readouterr()

    return call


def odd(more="", **options):
    return load(beside("1DI", ODD, "Leak"), f"{EFFECTS}'{ODD}' = {{}}{CAST}{more}", **options)


@pytest.mark.parametrize(
    ("key", "typed", "value"),
    [
        ("down", "true", True),
        ("penalty", "3", 3),
        ("lasts", "Scene", "scene"),
        ("loses", "2", 2),
        ("down_after", "4", 4),
        ("also", '["sunk", "leak."]', ("Sunk", "Leak")),
    ],
)
def test_each_key_is_a_path_and_is_saved(key, typed, value):
    design = odd(set=f"{ODD}.{key}={typed}")
    assert getattr(design.classified.effects[-1], key) == value
    sim.save(design, "copy")
    assert sim.load("copy") == design
    variant = f"[variants.v]\n'{ODD}'.{key} = {json.dumps(value)}"
    assert odd(variant, variant="v").classified == design.classified


def test_a_value_is_taken_away_by_none():
    across = ["Leak.down_after=none,2", f"{ODD}.down=all"]
    frame = survive(odd(), **SAW, cool_pool=0, within=1, across=across, exact=True)
    assert frame["Leak.down_after"].astype(str).tolist() == ["none", "none", "2", "2"]
    assert frame["p_down"].tolist() == pytest.approx([0, 1 / 3, 2 / 3, 1])
    sim.save(design := odd(set=["Leak.down_after=none", "Leak.also=None"]), "copy")
    assert sim.load("copy") == design


def test_a_tuned_copy_has_the_freed_key_of_an_effect(hitlab):
    goal = '[[goals]]\nname = "g"\nquestion = "scene"\na = "Ann"\nb = "Bob"\nfirst = "a"\n'
    goal += 'metric = "mean_rounds"\nmin = 3.5\n[classified.tune]\nlock_locations = "all"\n'
    goal += 'free."Leak.down_after" = "1-5"'
    write(beside("1DI", "Leak"), f'rules.to_hit = "1"\n{EFFECTS}{CAST}{goal}')
    hitlab("tune -o copy")
    # Bob is hit in the first round, and falls at the end of his nth turn.
    assert sim.load("copy").classified.effects[1].down_after == 4


def test_explain_tells_the_effects_and_no_defaults():
    more = f'{EFFECTS}Dent = {{ penalty = 2, loses = 2, also = ["Leak"] }}{CAST}'
    design = load(beside("1DI|Notes", "Dent|creaks", "|"), more)
    found = explain(design, **SAW, location="mast")
    assert found["effects"] == "Dent; Leak"
    assert found["working"][2:] == [
        '"Dent" costs 2 skill through the next attack, costs the target its next 2 turns and '
        "comes with Leak.",
        '"Leak" puts the target down after its next 2 turns.',
        "Notes: creaks",
    ]
    found = explain(design, **SAW, location="hull")
    assert found["effects"] == ""
    assert found["working"][2:] == ["A 1DI costs 4 skill through the next attack."]


def test_explain_of_a_group():
    more = f'groups.ship = ["mast", "hull"]\n{EFFECTS}{CAST}'
    asked = SAW | {"location": "ship", "set": ["hull.cut=2", "down_at=1", "never_down=mast"]}
    assert explain(load(beside("1DI", "Leak"), more), **asked)["working"][3:] == [
        "The target is down at the hull, as at any 1DI or worse."
    ]
    said = refusal(explain, load(beside("1DI"), more), **asked)
    assert "different effects; give a roll, such as 1 or 3" in said


def test_explain_with_no_definitions_gives_the_sheets_words_alone(caplog):
    found = explain(
        load(beside("1DI|2DI|1DI+", "Limping: -2|Sunk|Ow"), CAST), **SAW, location="mast"
    )
    assert found["working"][2:] == ["1DI: Limping: -2", "1DI+: Ow"]
    assert "effects" not in found
    assert "aren't played" in caplog.text


def test_a_trace_names_the_effect_that_a_fighter_goes_down_from():
    design = load(beside("1DI", "Leak"), EFFECTS + CAST, set="to_hit=1")
    told = scene(design, a="Ann", b="Bob", first="a", effect="all", trace=True)
    assert told[told["event"] == "down"][["round", "text"]].values.tolist() == [
        [2, 'Bob goes down from "Leak".']
    ]


def test_each_trial_counts_each_effect():
    design = load(beside("1DI", "Leak"), EFFECTS + CAST, set="to_hit=1")
    frame = scene(design, a="Ann", b="Bob", effect="all", each=True, trials=2)
    found = frame[["effect", "effect_a", "effect_b"]].values.tolist()
    assert found == [["Sunk", 0, 0]] * 2 + [["Leak", 0, 1]] * 2


@pytest.mark.parametrize(
    "command",
    [
        f"scene classified {DUEL} --trials 9 --across Ann.skill=8,9",
        f"scene classified {DUEL} --trials 2 --each --across Ann.skill=8,9",
        f"scene classified {DUEL} --trace",
        "survive classified --df 1 --toughness 1 --exact --across min_df=0,1",
    ],
)
def test_unplayed_effects_are_told_of_once_and_never_shown(hitlab, caplog, command):
    write(beside("1DI|2DI|3DI", "Leak|Leak|Leak", "Leak|Leak|Leak"), CAST)
    out, err = hitlab(f"{command} --set saw.df=2")
    assert err.count("effects aren't played") == 1
    assert "Leak" not in out


@pytest.mark.parametrize("more", [None, "Dead", "Afire"])
def test_the_starters_effects_are_not_for_another_sheet(plain, more):
    head, *rows = PLAIN_SHEET.splitlines()
    lines = [f"{head},1DI", *(f"{row},{more}" for row in rows)] if more else [head, *rows]
    Path("mine.csv").write_text("\n".join(lines))
    design = sim.load(sheet="mine.csv")
    for ask, asked in ((survive, {"weapon": "pistol", "exact": True}), (scene, {"trials": 50})):
        assert ask(design, **asked).equals(ask(plain, **asked))
    sim.save(design, "copy")
    assert sim.load("copy") == design


def test_the_starters_effects_stay_with_its_own_texts(starter):
    sheet = STARTER.with_name("locations.csv").read_text().replace("Head,8", "Head,9")
    Path("mine.csv").write_text(sheet)
    assert sim.load(sheet="mine.csv") == starter.with_rating("head", "blunt", 9)


def degrees(**asked):
    """Of 6 damage at the mast, with Toughness 2."""
    cell = {"table": "cut", "df": 3, "toughness": 2, "cool": 0, "location": "mast", "exact": True}
    return sweep(load(beside("Notes"), ""), **cell | asked)["mean_degree"].tolist()


def test_thresholds_as_formulas():
    across = "thresholds=[1,max(toughness + 4, 3),9],[toughness - 9,min(toughness, 1),toughness+3]"
    assert degrees(across=across) == [1, 3]
    assert degrees(set=["thresholds=1,max(toughness + 4, 3),9", "ties=upper"]) == [2]
    assert degrees(set="thresholds=toughness - 9,9", df=0) == [1]


@pytest.mark.parametrize(
    ("given", "said"),
    [
        ("toughness + 6, 3", "3 × Toughness is not above Toughness + 6 at Toughness 2"),
        ("1, 9 / (toughness - 2)", "divides by zero at Toughness 2"),
        ("1, max(2, 3) + toughnes", 'did you mean "toughness"'),
        ("1, T + 6", 'a formula, such as "toughness + 6"'),
    ],
)
def test_faulty_thresholds(given, said):
    assert said in refusal(degrees, set=f"thresholds={given}")


@pytest.mark.parametrize(
    ("given", "words"),
    [
        ([1e-300, 1e-7, 10_000], "over 1e-07 × 2 but not over 10000 × 2: 2DI"),
        ([0.1, "max(toughness, 5)", 3.5], "over max(2, 5) but not over 3.5 × 2: 2DI"),
    ],
)
def test_thresholds_are_told_and_saved_as_given(given, words):
    design = load(beside("Notes"), "", set={"thresholds": given})
    found = explain(design, table="cut", df=3, toughness=2, location="mast")
    assert found["working"][1].endswith(words)
    sim.save(design, "copy")
    assert sim.load("copy").classified.rules.thresholds == tuple(given)
