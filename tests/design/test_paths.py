"""Values by path: `set`, `across` and variants."""

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

import sim
from tests.design.alley import SHEET, TEXT

PIPE = {"weapon": "pipe", "toughness": 4, "cool": 0, "exact": True}


@pytest.fixture
def edited(write_design):
    return lambda *edits, sheet=SHEET: sim.load(write_design(*edits, text=TEXT, sheet=sheet))


@pytest.mark.parametrize(
    ("setting", "old", "new"),
    [
        ("PIPE.DF=x4", "df = 3, df_r", "df = 4, df_r"),
        (".45.df = 2", "df = 5", "df = 2"),
        ("classified.weapons..45.df=2", "df = 5", "df = 2"),
        ("Dr. No.stun=36", "stun = 35", "stun = 36"),
        ("hero.dr. no.dc=11", "3d6K energy", "3½d6K energy"),
        ("hero.characters.Ox.dc=7", "10d6", "7d6"),
        ("Ox.attack=2d6+1K", "10d6", "2d6+1K"),
        ("classified.rules.min-df=0", "rules.die", "rules.min_df = 0\nrules.die"),
        ("never_down=['arm, l.']", "rules.die", 'rules.never_down = ["Arm, l."]\nrules.die'),
        ("stunned_dcv=half", "[[goals]]", '[hero.overrides]\nstunned_dcv = "half"\n[[goals]]'),
    ],
)
def test_a_path_makes_the_edit_that_the_file_would(alley, edited, setting, old, new):
    assert sim.load(alley.path, set=setting) == edited((old, new))


def test_a_location_or_all_of_them(alley):
    assert alley.with_value("arm, l..pierce", 9).ratings["pierce"]["arm, l."] == 9
    ratings = sim.load(alley.path, set=["all.crush=1", "head.crush=2"]).ratings
    assert list(ratings["crush"].values()) == [2, 1, 1, 1]
    assert ratings["pierce"] == alley.ratings["pierce"]


@pytest.mark.parametrize(
    ("path", "renamed", "read"),
    [
        ("ox.stun", ("Head", "Ox", "Crush", "Stun"), lambda d: d.hero.character("ox").stun),
        ("pipe.df", ("Head", "Pipe", "Crush", "DF"), lambda d: d.weapons["pipe"]),
    ],
)
def test_a_path_with_two_meanings_is_refused_and_the_advice_works(
    write_design, path, renamed, read
):
    sheet = SHEET.replace(*renamed[:2]).replace(*renamed[2:])
    design = sim.load(
        write_design(text=TEXT.split("[[goals]]")[0].replace("crush", renamed[3]), sheet=sheet)
    )
    with pytest.raises(sim.InputError, match="could mean two things") as caught:
        design.with_value(path, 9)
    both = [design.with_value(it, 9) for it in str(caught.value).split("write ")[1].split(" or ")]
    location, table = path.split(".")
    found = {(read(each) == 9, each.ratings[table][location] == 9) for each in both}
    assert found == {(True, False), (False, True)}


@pytest.mark.parametrize(
    ("keywords", "cause"),
    [
        ({"set": "pip.df=3"}, 'set: pip.df: unknown weapon "pip"; did you mean "pipe"'),
        ({"set": "head.crsh=3"}, 'did you mean "crush"'),
        ({"set": "Ox.stn=3"}, 'did you mean "stun"'),
        ({"set": "min_d=3"}, 'did you mean "min_df"'),
        ({"set": "zip.zap=3"}, "a path is a switch, WEAPON.df"),
        ({"set": "Ox.spd=13"}, "past the limit of 12"),
        ({"set": "Ox.dc=101"}, "limit of 100 dice"),
        ({"set": "Ox.pd=7"}, "Ox.rpd is part of pd, so it can't be above 7"),
        ({"across": "min_df"}, "across: expected PATH=VALUE"),
        ({"across": "min_df="}, "min_df: is empty"),
        ({"across": "pipe.df=4-2"}, "runs backwards"),
        ({"across": "thresholds=1,2,4"}, "in brackets"),
        ({"across": "die=20,100"}, "--set die=100"),
        ({"across": ["min_df=0", "classified.MIN-DF=1"]}, "given twice"),
        ({"across": {"pipe.df": "0-9999", "min_df": "0-1"}}, "20,000 changes"),
        ({"across": {"pipe.df": "1-999"}, "toughness": "1-99"}, "999 pipe.df × 2 table"),
        ({"across": "toughness=1-3"}, "takes --toughness"),
        ({"variant": "grity"}, 'did you mean "gritty"'),
    ],
)
def test_bad_input_names_its_cause(alley, keywords, cause):
    with pytest.raises(sim.InputError, match=cause):
        sim.classified.sweep(alley, **keywords)


def test_a_defense_and_its_resistant_part_are_set_in_either_order(alley):
    one, other = (sim.load(alley.path, set=["Ox.pd=3", "Ox.rpd=2"][::step]) for step in (1, -1))
    assert one == other and one.hero.character("Ox").pd == 3


def test_three_house_rules_in_one_table():
    frame = sim.hero.sweep(
        attack="4d6K", defense=0, resistant=0, across="min_stun_multiplier=0-2", exact=True
    )
    assert list(frame)[:2] == ["min_stun_multiplier", "edition"]
    # 14 BODY on average, times the mean of 0-5 with its low faces raised.
    assert frame["mean_stun_taken"].tolist() == pytest.approx([14 * n / 6 for n in (15, 16, 18)])


@pytest.mark.parametrize(
    ("function", "cell", "path", "asked", "values"),
    [
        (sim.classified.sweep, {"weapon": "all"}, "Pipe.df", "2-6:2", [2, 4, 6]),
        (sim.classified.sweep, {}, "thresholds", "[1,3,5], [1, 2, 4]", ["[1, 3, 5]", "[1, 2, 4]"]),
        (sim.classified.sweep, {"location": "head"}, "head.crush", iter([1, 9]), [1, 9]),
        (sim.classified.survive, {"df": 4}, "never_down", [[], ["HEAD"]], ["[]", '["head"]']),
        (sim.hero.sweep, {"dc": 6}, "stun_multiplier", "1d6-1,1d3", ["1d6-1", "1d3"]),
        (sim.hero.sweep, {"edition": "5e,6e", "dc": 6}, "stun_at_least_body", "all", [False, True]),
        (sim.hero.survive, {"dc": 9, "target": "Ox"}, "Ox.stun", np.array([9, 70]), [9, 70]),
        (sim.hero.fight, {}, "Ox.attack", "8d6,2½d6 HKA", ["8d6", "2.5d6K"]),
    ],
)
def test_each_block_of_rows_is_what_set_gives(alley, function, cell, path, asked, values):
    frame = function(alley, **cell, across={path: asked}, trials=500)
    assert frame[path].unique().tolist() == values
    alone = [function(alley, **cell, set=f"{path}={value}", trials=500) for value in values]
    assert_frame_equal(
        frame.drop(columns=path), pd.concat(alone, ignore_index=True), check_exact=True
    )


def test_a_variant_comes_first_then_set_then_across(alley):
    frame = sim.classified.sweep(alley, **PIPE, variant="all", across="torso.crush=4,9")
    assert frame["variant"].tolist() == [
        "base",
        "base",
        "gritty",
        "gritty",
        "Old claws",
        "Old claws",
    ]
    # Ratings × faces: head 7 × 3, torso 4 or 9 × 8, arm 3 (6 when gritty) × 6, legs 2 × 3.
    sums = [77 * 3, 117 * 3, 95 * 4, 135 * 4]
    assert frame["mean_damage"][:4].tolist() == pytest.approx(np.divide(sums, 20))
    assert sim.classified.sweep(alley, **PIPE, variant="gritty", set="pipe.df=1")["df"][0] == 1
    assert sim.classified.sweep(alley, **PIPE, set="pipe.df=1", across="pipe.df=2")["df"][0] == 2


def test_a_change_that_is_never_used_moves_no_digit_and_gets_a_notice(alley, caplog):
    frame = sim.hero.fight(alley, "Ox", "Ox", across="min_stun_multiplier=0-2", trials=999)
    assert frame["mean_seconds"].nunique() == 1
    assert "no figure changes with min_stun_multiplier" in caplog.text
    caplog.clear()
    sim.classified.sweep(alley, table="crush", across=["pipe.df=1,2", "legs.crush=1,2"], exact=True)
    assert "with pipe.df" in caplog.text and "legs" not in caplog.text


def test_shared_dice_steady_a_difference_between_duels(alley):
    def gap(seed):
        frame = sim.hero.fight(alley, across="Ox.stun=50,51", trials=2000, seed=seed, workers=1)
        return frame["p_win_a"].diff()[1]

    # With dice of their own, two even chances would differ by √(2 × 0.25 / 2000) or so.
    assert np.std([gap(seed) for seed in range(60)]) < 0.7 * (0.5 / 2000) ** 0.5


def test_every_function_takes_a_variant(alley, tmp_path):
    gritty = sim.load(alley.path, variant="GRITTY")
    assert gritty.weapons["pipe"] == 4 and str(gritty.hero.character("Ox").attacks[0]) == "12d6"
    hit = {"weapon": "pipe", "toughness": 4}
    for function, keywords in (
        (sim.check, {}),
        (sim.audit, {}),
        (sim.classified.roll, hit | {"trials": 99}),
        (sim.hero.fight, {"a": "Ox", "b": "Dr. No", "trace": True}),
    ):
        assert function(alley, **keywords, variant="gritty").equals(function(gritty, **keywords))
        assert not function(alley, **keywords).equals(function(gritty, **keywords))
    assert sim.classified.explain(alley, **hit, roll=11, variant="gritty")["damage"] == 24
    assert (
        sim.hero.explain(alley, attack="1d6K", faces="5,1", variant="old claws")["stun_taken"] == 15
    )
    assert sim.hero.roll(alley, attack="0d6+1K", variant="old claws")["stun_taken"].min() == 3
    assert sim.tune(alley, variant="gritty") == sim.tune(gritty) != sim.tune(alley)
    page = sim.write_report(alley, tmp_path / "a.html", variant="gritty", trials=99).read_text(
        "utf-8"
    )
    assert "Untitled design, variant gritty" in page


def test_compare_takes_a_variant_in_place_of_a_second_design(alley):
    edits = sim.compare(alley, variant="gritty", set="pipe.df=2").edits["edit"].tolist()
    assert edits == [
        "arm, l.: crush rating 3 → 6",
        "thresholds: [1, 3, 5] → [1, 2, 4]",
        "Ox: attack 10d6 → 12d6",
    ]
    for arguments, keywords in (((alley,), {}), ((alley, alley), {"variant": "gritty"})):
        with pytest.raises(sim.InputError, match="two designs, or else"):
            sim.compare(*arguments, **keywords)


def test_compare_sees_variants_and_overrides_and_sets_a_path_where_it_fits(alley, edited):
    other = edited(("pipe.df = 4", "pipe.df = 2"), ('".45"', "colt"))
    changes = sim.compare(alley, other.with_value("stun_multiplier", "1d6-1"), set="colt.df=9")
    assert changes.edits["edit"].tolist() == [
        "colt: weapon added (pierce, DF 9)",
        ".45: weapon removed (pierce, DF 5)",
        'stun_multiplier: override none → "1d6-1"',
        "gritty: pipe.df 4 → 2",
    ]
    assert changes.goals["flipped"].tolist() == [False, True]


def test_a_faulty_variant_is_a_fault_of_the_file(edited):
    with pytest.raises(sim.InputError) as caught:
        edited(
            ("pipe.df = 4", 'pip.df = 4\n"hero.Ox.DC" = 1'), ('"Old claws"', "Base"), ("35", "0")
        )
    places = [str(fault).split(": ")[1] for fault in caught.value.faults]
    assert places == [
        'hero.characters."Dr. No".stun',
        "variants.gritty.pip.df",
        "variants.gritty.Ox.dc",
        "variants.Base",
    ]


def test_another_sheet_leaves_out_the_variants_that_do_not_fit(alley, tmp_path, caplog):
    (tmp_path / "other.csv").write_text("Roll,Location,Crush,Pierce\n1-20,Body,1,2\n")
    design = sim.load(alley.path, sheet=tmp_path / "other.csv")
    assert [variant.name for variant in design.variants] == ["Old claws"]
    assert "left out" in caplog.text and "variants.gritty" in caplog.text
    assert len(sim.check(design)) == 2
    assert sim.load(sim.save(design, tmp_path / "saved")) == design


@pytest.mark.parametrize(
    ("value", "cause"), [("Ox.pd = 1", "part of pd"), ("die = 6", "for a d20")]
)
def test_a_variant_that_could_never_be_applied_is_named_as_the_file_opens(edited, value, cause):
    with pytest.raises(sim.InputError, match=f"variants.gritty: .*{cause}"):
        edited(("Ox.dc = 12", value))


def test_a_design_loaded_with_a_variant_is_never_taken_for_the_base(alley):
    gritty = sim.load(alley.path, variant="gritty")
    for keywords in ({"variant": "all"}, {"sheet": alley.path.with_name("locations.csv")}):
        with pytest.raises(sim.InputError, match='loaded with the variant "gritty"'):
            sim.classified.sweep(gritty, **keywords)


def test_all_never_undoes_the_path_beside_it(alley):
    across = ["head.crush=1,9", "all.crush=2"]
    frame = sim.classified.sweep(alley, **PIPE, location="head,legs", across=across)
    assert frame["mean_damage"].tolist() == [3, 6, 27, 6]


def test_the_with_methods_take_one_name(alley):
    with pytest.raises(sim.InputError, match='did you mean "head"'):
        alley.with_rating("hed", "crsh", 1)
    with pytest.raises(sim.InputError, match='unknown weapon "all"'):
        alley.with_df("all", 1)
