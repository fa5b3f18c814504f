"""Locations, armor, multipliers and advantages, in every question about hits."""

import numpy as np
import pytest

import sim
from sim.hero import explain, roll, survive, sweep
from sim.hero.questions import SWEEP
from tests import icepool_hero
from tests.advice.following import refusal
from tests.hero.random_casts import random_cast

FIGURES = [figure.name for figure in SWEEP.figures]
LOCATED = {"edition": "6e", "set": "hit_locations=true"}


@pytest.mark.parametrize(
    ("asked", "stun", "body"),
    [
        (LOCATED | {"attack": "2d6K", "defense": 8, "resistant": 4}, 12.300669, 3.014403),
        (LOCATED | {"attack": "8d6", "defense": 10, "resistant": 0}, 17.870378, 0.069792),
    ],
)
def test_the_known_means(asked, stun, body):
    row = sweep(**asked, exact=True).iloc[0]
    assert [row["mean_stun_taken"], row["mean_body_taken"]] == pytest.approx([stun, body], abs=5e-7)


def test_the_known_mean_with_piercing_and_reduction():
    target = {"defense": 21, "resistant": 10, "hardened": 6, "reduction": "25%"}
    frame = sweep(edition="6e", attack="8d6 AP", **target, exact=True)
    assert frame["mean_stun_taken"].item() == pytest.approx(10.376091, abs=5e-7)


NORMAL, SIXES = {"kind": "normal", "rolled_body": 6}, {"edition": "6e", "faces": "6,6,6,6"}


@pytest.mark.parametrize(
    ("asked", "stun", "body"),
    [
        (
            LOCATED
            | {
                "kind": "killing",
                "rolled_body": 13,
                "location_roll": 8,
                "defense": 8,
                "resistant": 3,
            },
            18,
            5,
        ),
        (LOCATED | NORMAL | {"rolled_stun": 30, "location_roll": 3, "defense": 10}, 40, 0),
        (
            LOCATED
            | NORMAL
            | {"rolled_stun": 20, "location": "chest", "defense": 25, "stun_left": 0},
            15,
            0,
        ),
        (NORMAL | {"rolled_stun": 20, "defense": 25, "stun_left": 0}, 0, 0),  # classic
        (SIXES | {"attack": "3d6K +7 STUNx"}, 180, 18),
        (SIXES | {"attack": "3d6K -3 STUNx"}, 18, 18),
        (SIXES | {"attack": "3d6K AP", "defense": 12, "resistant": 12, "hardened": 8}, 44, 8),
        (
            {"edition": "6e", "attack": "6d6", "faces": [4] * 6, "defense": 10, "reduction": 0.25},
            10,
            0,
        ),
        ({"attack": "1d6K +1 STUNx", "faces": "4,1"}, 4, 4),  # a 0 rises
        ({"attack": "1d6K -1 STUNx", "faces": "4,1"}, 0, 4),  # and only rises
        ({"attack": "1d6K", "faces": "5", "set": "stun_multiplier=2.5"}, 12, 5),
        ({"attack": "1d6K", "faces": "5,8", "set": "stun_multiplier=d8+1"}, 45, 5),
    ],
)
def test_the_known_hits(asked, stun, body):
    hit = explain(**asked)
    assert (hit["stun_taken"], hit["body_taken"]) == (stun, body)
    assert any(line.endswith(f" {stun} STUN taken.") for line in hit["working"])


def assert_as_icepool(seed, folder):
    design, table = random_cast(seed, folder)
    rules, (attacker, target, _) = design.hero.rules, design.hero.characters
    asked, rolls = {"attack": attacker.name, "target": target.name, "exact": True}, None
    if rules.hit_locations and seed % 3 == 0:
        low, high, asked["location"], *_ = table[seed % len(table)]
        rolls = range(low, high + 1)
    swept, lasted = sweep(design, **asked), survive(design, **asked, within="1-3")
    for row, attack in enumerate(attacker.attacks):
        dice = icepool_hero.attack_roll(rules, attack, table)
        stats = icepool_hero.defenses_of(target, attack) | {
            "stun": target.stun,
            "body": target.body,
        }
        figures = icepool_hero.hit_figures(dice, **stats, con=target.con, at=rolls)
        assert swept.loc[row, FIGURES].tolist() == pytest.approx([figures[f] for f in FIGURES])
        down, mean = icepool_hero.hits_to_down(dice, **stats, within=3, at=rolls)
        assert lasted["p_down"][3 * row : 3 * row + 3].tolist() == pytest.approx(down)
        assert lasted["mean_attacks"][3 * row] == pytest.approx(float(mean))


@pytest.mark.parametrize("seed", range(20))
def test_exact_figures_equal_icepools(seed, tmp_path):
    assert_as_icepool(seed, tmp_path)


@pytest.mark.parametrize("seed", [1, 3, 4])
def test_sampled_figures_agree_and_roll_gives_the_rolls_that_are_counted(seed, tmp_path):
    design, table = random_cast(seed, tmp_path)
    everyone = {"attack": "all", "target": "all"} | ({"location": "all"} if seed == 3 else {})
    exact, sampled = (sweep(design, **everyone, exact=it, trials=50_000) for it in (True, False))
    for figure in FIGURES:
        width = sampled[f"{figure}_high"] - sampled[f"{figure}_low"]
        assert ((sampled[figure] - exact[figure]).abs() <= 1.2 * width + 1e-12).all()
    cell = {"attack": "2d6K AP", "target": "Ash", "trials": 3000, "seed": 7}
    for place in [None, table[1][2]] if design.hero.rules.hit_locations else [None]:
        hits, row = roll(design, **cell, location=place), sweep(design, **cell, location=place)
        assert len(hits) == row["trials"].item()
        assert hits["stun_taken"].mean() == pytest.approx(row["mean_stun_taken"].item())
    for hit in hits.head(5).to_dict("records") if "location_roll" in hits else ():
        asked = {name: hit[name] for name in ("rolled_body", "location_roll")}
        told = explain(design, attack="2d6K AP", target="Ash", **asked)
        assert all(told[name] == hit[name] for name in ("stun_taken", "body_taken", "location"))


def test_locations_come_up_as_3d6_does_in_any_part_of_a_run():
    hits = roll(**LOCATED, attack="1d6", trials=43_200)
    ways = [1, 3, 6, 10, 15, 21, 25, 27]
    for some in (hits[:10_800], hits[hits["rolled_stun"] == 6]):
        shares = some["location_roll"].value_counts(normalize=True).sort_index()
        assert shares.tolist() == pytest.approx(np.array(ways + ways[::-1]) / 216, abs=0.015)


def test_columns_come_only_with_what_is_asked_for(starter):
    cell = {"attack": "Brick", "target": "Acrobat", "exact": True}
    assert not {"hardened", "reduction", "location"} & {*sweep(starter, **cell)}
    across = {"Acrobat.pd_reduction": "0,50%", "Brick.attack": ["1d6+14", ["2d6", "1d6 AP"]]}
    frame = sweep(starter, **cell, across=across)
    assert frame["attack"].tolist() == ["1d6+14", "2d6", "1d6 AP"] * 2
    assert frame["reduction"].tolist() == [0] * 3 + [0.5] * 3
    assert frame["mean_stun_taken"][[0, 3]].tolist() == pytest.approx([3.5, 9 / 6])


def test_hardened_points_are_part_of_the_defense(caplog):
    frame = sweep(attack="8d6 AP", defense="4-6", resistant=0, hardened="0,6", exact=True)
    assert frame[["defense", "hardened"]].values.tolist() == [[4, 0], [5, 0], [6, 0], [6, 6]]
    assert "left out 2 cells" in caplog.text
    assert "can't be more than the defense" in refusal(sweep, defense=5, hardened=6)


def test_armor_and_a_table_that_do_nothing_are_told_of(tmp_path, caplog):
    design, _ = random_cast(3, tmp_path)
    armored = next(each.name for each in design.hero.characters if each.armor)
    sweep(design, dc=3, target=armored, exact=True)
    assert "does nothing" not in caplog.text
    for ask in (
        lambda **off: sweep(design, dc=3, target=armored, exact=True, **off),
        lambda **off: sim.hero.fight(design, armored, armored, trials=1, **off),
        lambda **off: sim.hero.scene(design, a=armored, b=armored, trials=1, **off),
    ):
        caplog.clear()
        ask(edition="6e")  # which comes without [hero.rules]
        assert f"armor of {armored} does nothing" in caplog.text and "locations do" in caplog.text
        caplog.clear()
        ask(edition="6e", across={"min_stun_multiplier": "0-2"})
        assert caplog.text.count("locations do") == 1


@pytest.mark.parametrize("seed", [1, 3])
def test_a_copy_has_every_edit(seed, tmp_path):
    design, table = random_cast(seed, tmp_path)
    edits = {f"{table[0][2]}.STUNx": "x1½", "all.n stun": 1 / 3, "max_stun_multiplier": 4}
    edits |= {"Ash.attack": ["3d6 NND", "1d6K +1 STUNx"], "Birch.md_reduction": "75%"}
    edited = sim.load(design.path, set=edits)
    assert sim.load(sim.save(edited, tmp_path / "copy")) == edited != design
    hit = explain(edited, attack="1d6K", faces=[3], location_roll=3, set="stun_at_least_body=false")
    assert hit["rolled_stun"] == 4


def test_a_table_that_was_edited_is_kept_beside_another_classified_sheet(starter):
    sheet = starter.path.with_name("locations.csv")
    assert sim.compare(starter.with_value("head.stunx", 4), sheet).edits.empty


def test_a_goal_at_a_location_is_judged_without_it_once_locations_are_off(tmp_path, caplog):
    (tmp_path / "zones.csv").write_text(
        "3d6,Location,STUNx,N STUN,BODYx\n3-6,Helm,4,2,2\n7-18,Hull,2,1,1"
    )
    text = """format = 1
        name = "Wyrms"
        hero = { sheet = "zones.csv", rules = { hit_locations = true } }
        variants.flat = { hit_locations = false, stun_multiplier = 3 }
        [[goals]]
        name = "Hits stun"
        system = "hero"
        attack = "2d6+1K"
        defense = 14
        resistant = "100%"
        con = 18
        metric = "p_stunned"
        min = "40%"
        """
    (tmp_path / "design.toml").write_text(text + 'location = "Helm"')
    design = sim.load(tmp_path)
    # Over 32 STUN takes 8 or more on the dice at x4, and 10 or more at x3.
    [goal] = sim.compare(design, variant="flat").goals.itertuples()
    assert (goal.value_old, goal.value_new) == pytest.approx((15 / 36, 6 / 36))
    assert 'no location, so the goal "Hits stun" is judged without one' in caplog.text
    copy = sim.save(sim.load(tmp_path, variant="flat"), tmp_path / "copy")
    assert sim.check(sim.load(copy), set="hit_locations=true")["value"][0] == pytest.approx(15 / 36)
    copy.write_text(copy.read_text().replace("Helm", "Wing"))
    assert 'unknown location "Wing"' in refusal(sim.load, copy)
    text += 'location = "Helm"\nedition = "5e"'
    (tmp_path / "design.toml").write_text(text)
    assert "move hit_locations = true to [hero.overrides]" in refusal(sim.load, tmp_path)
    (tmp_path / "design.toml").write_text(text.replace("rules =", "overrides ="))
    assert sim.check(sim.load(tmp_path))["value"][0] == pytest.approx(15 / 36)


def test_a_cap_that_locations_override_is_told_of(caplog):
    sweep(attack="2d6K", exact=True, set={"hit_locations": True, "max_stun_multiplier": 2})
    assert "max_stun_multiplier does nothing with hit_locations" in caplog.text


def test_a_hero_sheet_in_place_of_classifieds_is_named_as_such(tmp_path):
    sheet = tmp_path / "zones.csv"
    sheet.write_text("3d6,Location,STUNx,N STUN,BODYx\n3-6,Helm,4,2,2\n7-18,Hull,2,x1/2,1")
    assert "`sheet` under [hero]" in refusal(sim.compare, sheet, sheet)
