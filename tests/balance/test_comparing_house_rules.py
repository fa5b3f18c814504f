"""Comparing armor, formulas, degrees, stacking, characters and scenes."""

from fractions import Fraction
from itertools import product

import pytest

from sim.balance.comparison import compare, comparison_lines
from tests.balance.audit.making import classified

ROWS = [("head", 2, 6), ("chest", 5, 3), ("hand", 3, 1)]
WEAPONS = {"club": ("blunt", 2), "maul": ("blunt", 4)}
CAST = """
[classified.armor]
vest = { chest = 1 }
[classified.characters.Spy]
toughness = 5
skill = 12
weapon = "club"
[[scenes]]
name = "Brawl"
a = "Spy"
b = "2 Spy"
"""
SCENES = "`hitlab scene classified`"


@pytest.fixture
def design(tmp_path):
    def make(rules="", more="", rows=ROWS, weapons=WEAPONS, toughness="3-4", cool="0"):
        return classified(tmp_path, rows, ("blunt",), weapons, toughness, cool, rules, more)

    return make


def edits(old, new):
    return list(compare(old, new).edits["edit"])


def moved(old, new):
    cells = compare(old, new).cells
    return {row.cell: (row.figure, row.old, row.new) for row in cells.itertuples()}


@pytest.mark.parametrize(
    ("old", "new", "kind", "expected"),
    [
        ("chest = 1", "CHEST = 2", "armor", ["vest: chest 1 → 2"]),
        ("chest = 1", "head = 1", "armor", ["vest: chest 1 → none", "vest: head none → 1"]),
        ("vest =", "cap = { head = 2 }\nvest =", "armor", ["cap: armor added (head 2)"]),
        ("toughness = 5", "toughness = 6", "character", ["Spy: Toughness 5 → 6"]),
        ('"club"', '"maul"', "character", ["Spy: weapon club → maul"]),
        ("skill", 'armor = "vest"\nskill', "character", ["Spy: armor none → vest"]),
        ("skill", 'policy = "wary"\nskill', "character", ["Spy: policy clutch → wary"]),
        ("skill", "down_at = 2\nskill", "character", ["Spy: down_at none → 2"]),
        ('"2 Spy"', '"Spy then Spy"', "scene", ["Brawl: side b 2 Spy → Spy then Spy"]),
        ('a = "Spy"', 'a = "spy"\nfirst = "b"', "scene", ["Brawl: first none → b"]),
        (
            CAST[CAST.index("[[") :],
            "",
            "scene",
            ["Brawl: scene removed (side a Spy, side b 2 Spy)"],
        ),
    ],
)
def test_edits_to_armor_characters_and_scenes(design, old, new, kind, expected):
    comparison = compare(design(more=CAST), design(more=CAST.replace(old, new)))
    assert list(comparison.edits["edit"]) == expected
    assert set(comparison.edits["kind"]) == {kind}
    assert (SCENES in comparison_lines(comparison)[-1]) == (kind != "armor")


@pytest.mark.parametrize(
    ("path", "value", "edit", "only_scenes"),
    [
        ("club.difficulty", 9, "club: difficulty none → 9", True),
        ("to_hit", "skill/20", 'to_hit: "skill / (skill + against)" → "skill/20"', True),
        ("first", "a", 'first: "either" → "a"', True),
        ("targeting", "focus", 'targeting: "random" → "focus"', True),
        ("penalties", 2, "penalties: [4, 4, 4] → [2, 2, 2]", True),
        ("penalties_add", True, "penalties_add: false → true", True),
        ("stacking", 2, "stacking: [0, 0] → [2, 2]", False),
        ("down_at", 2, "down_at: 3 → 2", False),
        ("damage", "rating+df", 'damage: "rating * (df - armor)" → "rating+df"', False),
    ],
)
def test_edits_to_switches(design, path, value, edit, only_scenes):
    comparison = compare(design(), design().with_value(path, value))
    assert list(comparison.edits["edit"]) == [edit]
    assert comparison.cells.empty == only_scenes
    assert (SCENES in comparison_lines(comparison)[-1]) == only_scenes


def test_what_follows_the_thresholds_is_no_edit(design):
    two, edit = "thresholds = [1, 3]\n", "thresholds: [1, 3, 5] → [1, 3]"
    assert edits(design(), design(two)) == [edit]
    assert edits(design("stacking = 2"), design(two + "stacking = 2")) == [edit]
    assert edits(design(), design(two + "down_at = 1")) == [edit, "down_at: 3 → 1"]
    assert edits(design("stacking = 2"), design(two)) == [edit, "stacking: [2, 2] → [0]"]


def test_a_formula_spelled_otherwise_is_no_edit(design):
    rules = 'damage = "=RATING×(df-Armor)"\nto_hit = "skill/(skill+against)"'
    old, new = (f'[variants.sum]\ndamage = "{text}"' for text in ("rating + df", "Rating+DF"))
    assert edits(design(more=old), design(rules, new)) == []
    assert len(edits(design(more=old), design(more=new.replace("+", "*")))) == 1


def test_cool_is_no_repeat_of_a_lower_df_where_the_formula_names_it(design):
    # With 1 Cool the maul does 3 × 3 − 1 = 8 to the chest, then 9 − 6 = 3, which is no injury.
    old, new = (design(f'damage = "rating * df - {n} * cool"', cool="0-1") for n in (1, 6))
    cells = moved(old, new)
    assert all("Cool 1" in cell for cell in cells)
    assert cells["maul (blunt, DF 4), Toughness 4, Cool 1"] == ("p_0di", 0.3, 0.8)


def test_a_df_of_0_is_no_repeat(design):
    # Only at DF 0 does the damage change: the head's 6 becomes 0.
    formulas = "rating + df", "(rating + df) * min(df, 1)"
    old, new = (design(f'damage = "{each}"\nmin_df = 0', cool="0-2") for each in formulas)
    assert moved(old, new)["club (blunt, DF 2), Toughness 4, Cool 2"] == ("p_0di", 0.8, 1)


def chances(rows, df, toughness, points, thresholds=(1, 3, 5)):
    """In tenths: of each degree to the fifth, and of each or worse."""
    degrees = [
        sum(rating * (df - points.get(name, 0)) > times * toughness for times in thresholds)
        for name, faces, rating in rows
        for _ in range(faces)
    ]
    exactly = {f"p_{n}di": degrees.count(n) for n in range(6)}
    return exactly | {f"p_{n}di_plus": sum(d >= n for d in degrees) for n in range(1, 6)}


def assert_cells(cells, pairs):
    """`pairs` has the old and new chances of each cell that should be listed."""
    assert set(cells) == set(pairs)
    for cell, (figure, old, new) in cells.items():
        before, after = pairs[cell]
        assert (old, new) == pytest.approx((before[figure] / 10, after[figure] / 10))
        assert abs(after[figure] - before[figure]) == shift(before, after)


def shift(before, after):
    return max(abs(after[figure] - before[figure]) for figure in before)


def test_armor_is_listed_where_it_moved_more(design):
    rows = [("head", 2, 5), *ROWS[1:]]
    old = design(more="[classified.armor]\nvest = { chest = 1 }\ncap = { head = 1 }", weapons={})
    new = design(more="[classified.armor]\nVest = { chest = 3 }", weapons={}, rows=rows)
    expected = {}
    for df, toughness in product(range(1, 9), (3, 4)):
        cell = f"blunt, DF {df}, Toughness {toughness}"
        bare = chances(ROWS, df, toughness, {}), chances(rows, df, toughness, {})
        worn = (
            chances(ROWS, df, toughness, {"chest": 1}),
            chances(rows, df, toughness, {"chest": 3}),
        )
        if shift(*bare):
            expected[cell] = bare
        if shift(*worn) > shift(*bare):
            expected[f"{cell}, armor vest"] = worn
    assert_cells(
        {cell.replace("Vest", "vest"): it for cell, it in moved(old, new).items()}, expected
    )


def test_armor_that_a_new_formula_ignores(design, caplog):
    old, new = design(more=CAST), design('damage = "rating * df"', CAST)
    cells = moved(old, new)
    assert all(cell.endswith("armor vest") for cell in cells)
    assert cells["club (blunt, DF 2), Toughness 3, armor vest"] == ("p_0di", 0.8, 0.3)
    assert "armor does nothing" not in caplog.text


@pytest.mark.parametrize("pair", list(product([[2], [1, 2.5], [0.5, 1, 2, 4, 6]], repeat=2)))
def test_other_numbers_of_degrees(design, pair):
    rows = ROWS, [("head", 2, 7), *ROWS[1:]]
    old, new = (
        design(f"thresholds = {each}", rows=own, weapons={})
        for each, own in zip(pair, rows, strict=True)
    )
    both = {
        (df, toughness): [
            chances(own, df, toughness, {}, each) for each, own in zip(pair, rows, strict=True)
        ]
        for df, toughness in product(range(1, 9), (3, 4))
    }
    expected = {f"blunt, DF {df}, Toughness {t}": it for (df, t), it in both.items() if shift(*it)}
    assert_cells(moved(old, new), expected)
    figure, grid = "p_1di_plus" if [2] in pair else "p_2di_plus", compare(old, new).grid
    assert list(grid) == ["table", "df", "toughness", f"{figure}_old", f"{figure}_new"]
    assert grid.to_numpy().tolist() == [
        ["blunt", *cell, *(each[figure] / 10 for each in it)] for cell, it in both.items()
    ]


def test_a_new_degree_is_told_of_rather_than_the_one_that_it_took_from(design):
    cells = moved(design(), design("thresholds = [1, 3, 5, 7]"))
    assert cells["maul (blunt, DF 4), Toughness 3"] == ("p_4di", 0, 0.2)  # the head's 24 is over 21


def down_within_3(df, toughness, stacking=(0, 0), down_at=3, never_down=(), thresholds=(1, 3, 5)):
    total = Fraction(0)
    for hits in product(ROWS, repeat=3):
        counts, down = [0] * 9, False
        for name, _, rating in hits:
            degree = sum(rating * df > times * toughness for times in thresholds)
            while 0 < degree <= len(stacking) and stacking[degree - 1]:
                counts[degree] += 1
                if counts[degree] % stacking[degree - 1]:
                    break
                degree += 1
            down |= degree >= down_at and name not in never_down
        total += down * Fraction(hits[0][1] * hits[1][1] * hits[2][1], 1_000)
    return float(total)


@pytest.mark.parametrize(
    "rules",
    [
        {"stacking": [2, 2]},
        {"down_at": 2},
        {"never_down": ["head"]},
        {"thresholds": [1, 3, 5, 7], "down_at": 4},
    ],
)
def test_being_down_within_three_hits(design, rules):
    new = design("\n".join(f"{name} = {value}" for name, value in rules.items()))
    expected = {}
    for (name, (_, df)), toughness in product(WEAPONS.items(), (3, 4)):
        pair = down_within_3(df, toughness), down_within_3(df, toughness, **rules)
        if pair[0] != pair[1]:
            cell = f"{name} (blunt, DF {df}), Toughness {toughness}, within 3 hits"
            expected[cell] = ("p_down", *map(pytest.approx, pair))
    assert expected
    assert {cell: it for cell, it in moved(design(), new).items() if "within" in cell} == expected


def test_a_spared_group_that_gains_a_member(design):
    old, new = (
        design('never_down = ["safe"]', f"[classified.groups]\nsafe = {members}")
        for members in (["hand"], ["hand", "head"])
    )
    cell = "maul (blunt, DF 4), Toughness 4, within 3 hits"  # only the head's 24 is a 3DI
    assert moved(old, new)[cell] == ("p_down", pytest.approx(1 - 0.8**3), 0)


def test_several_hits_are_spoken_of_only_if_they_were_compared(design):
    last = comparison_lines(compare(design(), design("stacking = [9, 9]")))[-1]
    assert last.startswith("No chance of one hit moved, nor any of being down within 3 hits")
    last = comparison_lines(compare(design(weapons={}), design("down_at = 1", weapons={})))[-1]
    assert last == "No chance of one hit moved, in any cell that the designs share."
    assert not any("within" in cell for cell in moved(design(), design().with_df("club", 4)))
