import contextlib
import dataclasses
import pickle
import tomllib
import unicodedata
from pathlib import Path

import pytest
import tomlkit
from hypothesis import given, settings
from hypothesis import strategies as st

import sim
from sim.design.loading import STARTER
from tests.hero.duels.cast import STATS

FROZEN = Path(__file__).parents[1] / "data" / "format-1" / "design.toml"
TEXT = STARTER.read_text("utf-8")


def faults_of(path, **keywords):
    with pytest.raises(sim.InputError) as caught:
        sim.load(path, **keywords)
    return tuple(map(str, caught.value.faults))


def test_format_1_opens_whole():
    design = sim.load(FROZEN)
    part, hero = design.classified, design.hero
    assert (design.name, design.note) == ("Frozen sample", "Every key of format 1.")
    assert (part.toughness, part.cool, design.weapons) == (
        (3, 5, 7),
        (0, 2),
        {"cosh": 2, "pike": 4},
    )
    assert design.ratings["lethal"] == {"head": 6, "body": 5, "left arm": 3, "right arm": 3}
    assert list(design.ratings) == ["blunt", "lethal"] and part.weapons[0].df_range == (1, 3)
    arms = ("left arm", "right arm")
    switches = ("die", "thresholds", "ties", "cool_per_df", "min_df", "never_down")
    assert tuple(getattr(part.rules, name) for name in switches) == (
        20,
        (1, 2, 4),
        ("lower", "upper", "lower"),
        2,
        0,
        arms,
    )
    assert dataclasses.astuple(part.tune)[:5] == (
        (2, 8),
        ("head",),
        ("pike",),
        (arms,),
        (("cosh", "pike"),),
    )
    switches = (
        "stun_multiplier",
        "min_stun_multiplier",
        "killing_stun_defense",
        "stun_at_least_body",
    )
    switches += ("stunned_dcv", "stunned_loses_phase", "recover_while_stunned")
    assert [getattr(hero.rules, name) for name in switches] == [
        "1d3",
        2,
        "total",
        False,
        "zero",
        False,
        False,
    ]
    ox = hero.characters[0]
    assert (hero.edition, ox.name, *map(str, ox.attacks)) == ("5e", "Ox", "2.5d6K energy")
    assert tuple(getattr(ox, stat) for stat in STATS) == (41, 12, 21, 15, 5, 14, 4, 9, 3, 11, 7, 6)
    verdicts = sim.check(design)
    assert verdicts["passed"].all() and verdicts["value"].tolist() == [10, 0.7, 0, 1]


@pytest.mark.parametrize(
    "saved",
    [
        TEXT.encode("utf-8-sig"),
        TEXT.replace("\n", "\r\n").encode(),
        TEXT.replace("\n", "\r").encode(),
        TEXT.encode("utf-16"),
        TEXT.replace('"2-8"', '"2–8"').replace('"2-4" }', '"2 – 4" }').encode("cp1252"),
        TEXT.replace("df = 3", 'df = "x3"').replace("df = 4", 'DF = "×4"').encode(),
        TEXT.replace('"5%"', '"5 %"')
        .replace('"10%"', "0.1")
        .replace("stun = 55", 'STUN = "55"')
        .encode(),
        TEXT.replace('"blunt"', '"BLUNT"')
        .replace('["head"', '[" Head "')
        .replace("[hero]", "[hero] #")
        .encode(),
        TEXT.replace('"2-4" }', "[2, 4] }").replace('"p_0di"', '"P_0DI"').encode(),
    ],
    ids=range(9),
)
def test_a_design_as_people_save_and_type_it(starter, write_design, saved):
    path = write_design()
    path.write_bytes(saved)
    assert sim.load(path) == starter


def test_names_in_any_script(write_design):
    name = unicodedata.normalize("NFD", "Épée Дубина 刀")
    design = sim.load(write_design(("sword =", f'"{name}" =')))
    assert sim.classified.sweep(design, weapon="épée ДУБИНА 刀", exact=True)["df"][0] == 5


def test_all_of_a_files_faults_come_at_once_each_with_its_path(write_design):
    mistakes = [
        ("toughness =", "toughnes =", "classified.toughnes", 'did you mean "toughness"?'),
        ('"blunt", df = 1', '"blnut", df = true', "classified.weapons.fist.table", '"blunt"?'),
        ("df = 7", "df = 7.5", "classified.weapons.rifle.df", "expected a whole number, not 7.5"),
        ('["head",', '["haed",', "classified.tune.lock_locations", 'did you mean "head"?'),
        ("spd = 4", "spd = 13", "hero.characters.Brick.spd", "past the limit of 12"),
        ("rpd = 12", "rpd = 21", "hero.characters.Blaster.rpd", "is part of pd"),
        ('"9d6"', '"9d8"', "hero.characters.Acrobat.attack", "not 9d8"),
        ('weapon = "crowbar"', 'weapon = "crowbr"', "goals[3].weapon", 'did you mean "crowbar"?'),
        ('"p_1di"', '"p_1dl"', "goals[2].metric", 'did you mean "p_1di"?'),
        ('max = "60%"', "max = 60", "goals[6].max", 'for a percentage write "60%"'),
    ]
    faults = faults_of(write_design(*(mistake[:2] for mistake in mistakes)))
    for _, _, path, cause in mistakes:
        assert sum(f": {path}: " in fault and cause in fault for fault in faults) == 1, path
    # One more for `df = true`; the goals that use the faulty fist are not blamed.
    assert len(faults) == len(mistakes) + 1 and all("design.toml: " in fault for fault in faults)


def test_a_faulty_sheet_does_not_hide_the_designs_faults(write_design):
    path = write_design(("spd = 4", "spd = 0"), sheet="Roll,Location,Blunt,Lethal\n1-96,Head,1,1\n")
    first, second = faults_of(path)
    assert "Brick.spd" in first and "97-100" in second


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("format = 2\nnew_thing = 1", "upgrade"),
        ('name = "x"', "format: is missing"),
        ("format = true", "whole number"),
        ("format = 1\nname = “x”", "curly quotes"),
        ('format = 1\nname = "C:\\Users\\me"', "with / in place"),
        ("format = 1\n[hero]\nedition = 5e", "text goes in quotes"),
        ("format = 1\nname = ", "line 2"),
        ("format = 1\nclassified = 3", "expected a table"),
        ("format = 1\n[classified]", "classified.sheet: is missing"),
        ('format = 1\n[classified]\nsheet = "gone.csv"', "gone.csv: no such file"),
        ('format = 1\n[[goals]]\nname = "x"\nmetric = "p_0di"\nmin = 0', "no .classified. section"),
        ('format = 1\n[[goals]]\nname = "x"\nsystem = "hero"\nmetric = "p_ko"', "has no bound"),
        (
            'format = 1\n[[goals]]\nname="x"\nsystem="hero"\nmetric="p_ko"\nmin=1\nmax=0',
            "above max",
        ),
        ("format = 1\nx = " + "[" * 100_000, "nested too deeply"),
        ("format = 1\nx = " + "{a=" * 100_000, "nested too deeply"),
        ("format = 1\n[" + "a." * 100_000 + "a]", "nested too deeply"),
        ("format = " + "9" * 5000, "TOML|limit"),
        ("format = 1\n#" + "x" * 10**6, "limit of 1 MB"),
    ],
    ids=range(18),
)
def test_a_bad_design_names_its_cause(write_design, text, cause):
    with pytest.raises(sim.InputError, match=cause):
        sim.load(write_design(text=text))


def test_brackets_and_dots_in_text_are_not_nesting(write_design):
    noise = "[." * 50
    text = f'format = 1 # {noise}\nname = \'{noise}\'\nnote = """\\"{noise}\n"""'
    assert sim.load(write_design(text=text)).name == noise


def test_another_sheet_leaves_out_what_it_lacks_but_no_goal_passes_unjudged(tmp_path, caplog):
    sheet = tmp_path / "other.csv"
    sheet.write_text("d20,Area,Blunt\n1-5,Head,8\n6-20,Rest,3\n")
    design = sim.load(sheet=sheet, set="die=20")
    assert list(design.weapons) == ["fist", "martial-arts", "club", "crowbar", "sledgehammer"]
    assert "left out" in caplog.text
    assert sim.classified.sweep(design, df=1, exact=True)["mean_damage"][0] == (5 * 8 + 15 * 3) / 20
    with pytest.raises(sim.InputError, match='unknown location "hand"'):
        sim.check(design)


def test_a_function_takes_a_sheet_and_keeps_the_designs_edits(starter, tmp_path):
    sheet = tmp_path / "other.csv"
    sheet.write_text("d20,Area,Blunt\n1-20,Body,3\n")
    edited = starter.with_df("club", 7).with_switch("min_df", 6)
    frame = sim.classified.sweep(edited, sheet=sheet, set="die=20", weapon="club", exact=True)
    assert frame["mean_damage"][:3].tolist() == [21, 18, 18]


def test_a_design_is_immutable_and_its_methods_return_copies(starter):
    edited = starter.with_df("CLUB", 3).with_rating("Shin", "lethal", 1).with_switch("min_df", 0)
    assert (edited.weapons["club"], edited.ratings["lethal"]["shin"]) == (3, 1)
    assert starter == sim.load() != edited == pickle.loads(pickle.dumps(edited))
    with pytest.raises(dataclasses.FrozenInstanceError):
        starter.name = "other"


def _places(node):
    for key in range(len(node)) if isinstance(node, list) else node:
        yield node, key
        if isinstance(node[key], dict | list):
            yield from _places(node[key])


JUNK = st.recursive(
    st.booleans()
    | st.integers()
    | st.floats()
    | st.dates()
    | st.text("0129-–%x:,d6 head", max_size=6),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["df", "", "a"]), inner)
    ),
    max_leaves=4,
)


@settings(max_examples=250)
@given(st.integers(0, 10_000), JUNK)
def test_any_value_anywhere_gives_a_design_or_an_input_error(tmp_path_factory, place, junk):
    raw = tomllib.loads(FROZEN.read_text("utf-8"))
    raw["classified"]["sheet"] = str(FROZEN.with_name("locations.csv"))
    places = list(_places(raw))
    node, key = places[place % len(places)]
    node[key] = junk
    path = tmp_path_factory.getbasetemp() / "junk.toml"
    path.write_text(tomlkit.dumps(raw), "utf-8")
    with contextlib.suppress(sim.InputError):
        assert sim.check(sim.load(path))["value"].notna().all()


def test_heros_locations_are_not_offered_as_classifieds(tmp_path):
    """The advice to change the die would have its multipliers read as ratings."""
    sheet = tmp_path / "hero.csv"
    sheet.write_text("3d6,Location,STUNx,N STUN,BODYx\n3-5,Head,5,2,2\n6-18,Body,3,1,1\n")
    with pytest.raises(sim.InputError, match=r"holds HERO's locations.*under \[hero\]"):
        sim.load(sheet=sheet)
