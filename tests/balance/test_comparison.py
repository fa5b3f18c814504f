"""Comparing edited copies, and unrelated designs."""

import dataclasses
import json

import pytest

import sim
from sim.balance.comparison import compare, comparison_lines
from tests.balance.audit.making import classified, degree, goal, hero, seeded, write
from tests.design.plain import PLAIN_SHEET, PLAIN_TEXT

TWO = ("blunt", "lethal")
COLUMNS = {
    "edits": ["kind", "name", "table", "old", "new", "edit"],
    "goals": ["goal", "passed_old", "passed_new", "value_old", "value_new", "flipped"],
    "cells": ["system", "cell", "figure", "old", "new", "change"],
    "grid": ["table", "df", "toughness", "p_2di_plus_old", "p_2di_plus_new"],
}


@pytest.fixture(scope="module")
def starter(plain):
    """Without its effects, which have tests of their own."""
    return plain


@pytest.fixture(scope="module")
def fixed(starter):
    return compare(starter, starter.with_df("club", 3).with_rating("shin", "lethal", 1))


def rewritten(folder, *changes):
    """The starter's files, with some of their text replaced."""
    texts = [PLAIN_TEXT, PLAIN_SHEET]
    for old, new in (("format = 1\n", ""), ("locations.csv", "sheet.csv"), *changes):
        assert any(old in text for text in texts), old
        texts = [text.replace(old, new) for text in texts]
    return write(folder, *texts)


def moved(comparison):
    return {row.cell: (row.figure, row.old, row.new) for row in comparison.cells.itertuples()}


def test_identical_designs(starter, tmp_path):
    respelled = rewritten(
        tmp_path,
        ("Head", "HEAD"),
        ("Blunt", "BLUNT"),
        ("\nclub =", "\nClub ="),
        ("characters.Brick", "characters.BRICK"),
        ("Weapons are rarely", "WEAPONS are rarely"),
        ('toughness = "3-6"', "toughness = [3, 4, 5, 6]"),
        ('["head", "hand"]', '["hand", "head"]'),
    )
    comparison = compare(starter, respelled)
    for name, columns in COLUMNS.items():
        assert list(getattr(comparison, name)) == columns
        assert getattr(comparison, name).empty
    assert comparison.to_dict() == {name: [] for name in COLUMNS}
    [line] = comparison_lines(comparison)
    assert "identical" in line


def test_the_starters_fix(fixed):
    assert fixed.edits.to_numpy().tolist() == [
        ["rating", "shin", "lethal", 2, 1, "shin: lethal rating 2 → 1"],
        ["df", "club", "blunt", 2, 3, "club: DF 2 → 3"],
    ]
    assert {name: list(getattr(fixed, name)) for name in COLUMNS} == COLUMNS
    assert len(fixed.goals) == 9
    flipped = fixed.goals[fixed.goals["flipped"]]
    assert flipped.drop(columns="flipped").to_numpy().tolist() == [
        ["Weapons are rarely shaken off", False, True, 0.43, 0.07],
        ["Firearms are brutal, but never certain", False, True, 1, 0.93],
    ]
    # Ratings 3 and 4, on 71 faces, did at most 8 and now do at least 9.
    assert moved(fixed)["club (blunt, DF 2 → 3), Toughness 8"] == ("p_0di", 0.71, 0)
    assert fixed.cells["change"].abs().is_monotonic_decreasing
    assert not fixed.cells["cell"].str.contains("^blunt|crowbar|Brick").any()
    with pytest.raises(dataclasses.FrozenInstanceError):
        fixed.edits = None


def test_the_grid(fixed):
    grid = fixed.grid.set_index(["table", "df", "toughness"])
    assert len(grid) == 2 * 8 * 7
    assert grid.loc["lethal", 8, 5].tolist() == [1, 0.93]  # the shin's 16 damage becomes 8
    assert (grid.loc["blunt", "p_2di_plus_old"] == grid.loc["blunt", "p_2di_plus_new"]).all()


def test_the_lines(fixed):
    lines = comparison_lines(fixed, most=3)
    assert lines[:3] == ["2 edits:", "  shin: lethal rating 2 → 1", "  club: DF 2 → 3"]
    assert "2 goals flipped (passing: 7 of 9 → 9 of 9)." in lines
    assert "  now passes: Weapons are rarely shaken off (chance of a 0DI: 43% → 7%)" in lines
    assert lines[-4] == f"{len(fixed.cells)} cells moved; the largest 3:"
    assert lines[-1].endswith("Toughness 8: chance of a 0DI 71% → 0% (down 71 points)")


@pytest.mark.parametrize("seed", range(3))
def test_cells_match_plain_arithmetic(tmp_path, seed):
    (old, *before), (new, *after) = seeded(tmp_path, seed), seeded(tmp_path, seed + 10)

    def chances(rows, table, df, toughness):
        hits = [degree(r[2 + TWO.index(table)], df, toughness) for r in rows for _ in range(r[1])]
        counts = [*map(hits.count, range(4)), hits.count(2) + hits.count(3)]
        return [number / len(hits) for number in counts]

    blows = {f"{table}, DF {df}": [(table, df)] * 2 for table in TWO for df in range(1, 9)}
    blows |= {name: [before[1][name], after[1][name]] for name in before[1]}
    expected = {}
    for name, (was, now) in blows.items():
        for toughness in range(2, 9):
            pairs = chances(before[0], *was, toughness), chances(after[0], *now, toughness)
            if shift := max(abs(a - b) for a, b in zip(*pairs, strict=True)):
                expected[name, toughness] = shift
    cells = compare(old, new).cells
    assert expected == pytest.approx(
        {
            (row.cell.split(" (")[0].split(", Tough")[0], int(row.cell[-1])): abs(row.change)
            for row in cells[~cells["cell"].str.contains("Cool")].itertuples()
        }
    )


def test_cool_is_listed_only_where_it_adds_something(starter):
    assert not any(
        "Cool" in c for c in moved(compare(starter, starter.with_rating("arm", "blunt", 5)))
    )
    cells = moved(compare(starter, starter.with_switch("min_df", 0)))
    assert all("Cool" in cell for cell in cells)
    assert cells["fist (blunt, DF 1), Toughness 2, Cool 1"] == ("p_0di", 0, 1)
    assert "fist (blunt, DF 1), Toughness 2, Cool 2" not in cells


@pytest.mark.parametrize(
    ("old", "new", "edits"),
    [
        (
            "1,7,Head,8,6\n8,10",
            "1,6,Head,8,6\n7,10",
            ["head: rolls 1-7 → 1-6 (7 → 6 faces)", "neck: rolls 8-10 → 7-10 (3 → 4 faces)"],
        ),
        (
            "Foot",
            "Toe",
            [
                "toe: location added (rolls 97-100, blunt 4, lethal 4)",
                "foot: location removed (rolls 97-100, blunt 4, lethal 4)",
            ],
        ),
        ("97,100,Foot,4,4", "97,98,Foot,4,4\n99,100,Foot,4,4", []),
        (
            "97,100,Foot,4,4",
            "97,98,Foot,4,4\n99,100,Foot,4,2",
            ["foot: lethal rating 4 → 4/2", "foot: rolls 97-100 → 97-98 / 99-100"],
        ),
        ('\naxe = { table = "lethal"', '\naxe = { table = "blunt"', ["axe: table lethal → blunt"]),
        (', df = 8, df_range = "5-8"', ", df = 8", ["shotgun: df_range 5-8 → none"]),
        (
            "\nsword =",
            "\nsabre =",
            ["sabre: weapon added (lethal, DF 5)", "sword: weapon removed (lethal, DF 5)"],
        ),
        ("# min_df = 1", "min_df = 0", ["min_df: 1 → 0"]),
        ("# never_down = []", 'never_down = ["Hand"]', ['never_down: [] → ["hand"]']),
        ('toughness = "2-8"', 'toughness = "3-9"', ["Toughness: 2-8 → 3-9"]),
        ('cool = "0-4"', 'cool = "0,2"', ["Cool: 0-4 → 0, 2"]),
        ('ratings = "1-9"', 'ratings = "2-9"', ["tune.ratings: 1-9 → 2-9"]),
        ("# order =", "order =", ['tune.order: [] → [["club", "crowbar"]]']),
        ('edition = "classic"', 'edition = "6e"', ["edition: classic → 6e"]),
        ('# stunned_dcv = "zero"', 'stunned_dcv = "half"', ['stunned_dcv: "zero" → "half"']),
        ("rpd = 20", "rpd = 21", ["Brick: resistant PD 20 → 21"]),
        ('"9d6"', '"3d6 killing"', ["Acrobat: attack 9d6 → 3d6K"]),
        ('max = "95%"', "max = 0.99", ["Firearms are brutal, but never certain: max 95% → 99%"]),
        ('"3-6"', '"3-5"', ["Weapons are rarely shaken off: toughness 3-6 → 3-5"]),
    ],
)
def test_each_kind_of_edit(starter, tmp_path, old, new, edits):
    assert list(compare(starter, rewritten(tmp_path, (old, new))).edits["edit"]) == edits


def test_each_design_is_judged_on_its_own_goals(tmp_path):
    def design(*goals):
        # Every hit does 6 against Toughness 5: a 1DI.
        more = "".join(goal(name, df=2, metric="mean_damage", max=most) for name, most in goals)
        return classified(tmp_path, [("arm", 6, 3)], toughness="5", more=more)

    comparison = compare(design(("Kept", 6), ("Gone", 9)), design(("KEPT", 5), ("New", 1)))
    rows = [list(row.values()) for row in comparison.to_dict()["goals"]]
    assert rows == [
        ["KEPT", True, False, 6, 6, True],
        ["New", None, False, None, 6, False],
        ["Gone", True, None, 6, None, False],
    ]
    lines = comparison_lines(comparison)
    assert {
        "  now fails: KEPT (mean damage: 6 → 6)",
        "  added, and fails: New (mean damage: 6)",
    } <= set(lines)
    assert lines[-1].startswith("No chance of one hit moved")


def test_a_characters_edit_moves_only_its_cells(tmp_path):
    cast = {"A": {"attack": "1d6", "pd": 0, "con": 5}, "B": {"attack": "1d6 energy"}}
    old, new = hero(tmp_path, **cast), hero(tmp_path, **cast | {"B": cast["B"] | {"pd": 4}})
    assert moved(compare(old, new)) == {
        "A (1d6) against B": ("p_no_damage", 1, pytest.approx(4 / 6))
    }


def test_a_change_of_edition_moves_the_default_grid(tmp_path):
    cells = moved(compare(hero(tmp_path), hero(tmp_path, "6e")))
    # In classic only resistant defense stops a killing attack's STUN; in 6e all of it does.
    figure, old, new = cells["2d6K, defense 40, resistant 0, CON 20, STUN 40, BODY 10"]
    # Over 20 STUN: 11+ × 2, 7+ × 3, 6+ × 4 and 5+ × 5.
    assert (figure, old, new) == ("p_stunned", pytest.approx((3 + 21 + 26 + 30) / 216), 0)
    assert all("K," in cell for cell in cells)


def test_unrelated_designs(starter, tmp_path):
    other = classified(
        tmp_path, [("Head", 2, 9, 1), ("tail", 18, 2, 1)], ("Blunt", "fire"), None, "9"
    )
    comparison = compare(starter, other)
    assert {
        "HERO removed",
        "fire: table added (ratings 1)",
        "lethal: table removed (ratings 2-6)",
        "head: blunt rating 8 → 9",
        "die: 100 → 20",
    } <= set(comparison.edits["edit"])
    grid = comparison.grid.set_index(["table", "df", "toughness"])
    assert len(grid) == 8 * 8
    assert grid.loc["blunt", 4, 9].tolist() == [0.13, 0.1]  # over 27 takes a rating of 7
    assert comparison.goals["passed_new"].isna().all()
    plain = comparison.to_dict()
    assert json.loads(json.dumps(plain, allow_nan=False)) == plain
    kinds = {type(value) for rows in plain.values() for row in rows for value in row.values()}
    assert kinds <= {str, int, float, bool, type(None)}


def test_designs_with_no_system_in_common(tmp_path):
    old, new = classified(tmp_path, [("arm", 6, 3)]), hero(tmp_path)
    comparison = compare(old, new, set={"min_df": 0, "stunned_dcv": "half"})
    assert list(comparison.edits["edit"]) == ["Classified removed", "HERO added"]
    assert comparison.cells.empty
    assert comparison.grid.empty
    assert list(comparison.grid) == COLUMNS["grid"]
    with pytest.raises(sim.InputError, match="no \\[classified\\] section"):
        compare(new, new, set={"min_df": 0})


def test_set_applies_to_both(starter):
    assert compare(starter, starter.with_switch("min_df", 0), set="min_df=2").edits.empty


def test_a_name_cannot_steer_the_terminal(tmp_path):
    rows = [("arm", 6, 3)]
    old = classified(tmp_path, rows)
    new = classified(tmp_path, rows, weapons={"a\\u001b[2Jb": ("blunt", 2)})
    assert "  a\\x1b[2Jb: weapon added (blunt, DF 2)" in comparison_lines(compare(old, new))


def test_a_missing_file_is_bad_input(starter, tmp_path):
    with pytest.raises(sim.InputError, match=r"gone\.toml"):
        compare(starter, tmp_path / "gone.toml")


def test_a_df_at_which_a_formula_has_no_answer_is_left_out_of_the_grid(alley):
    grid = sim.compare(alley, alley.with_value("damage", "rating * 12 / (8 - df)")).grid
    assert sorted(set(grid["df"])) == [1, 2, 3, 4, 5, 6, 7]
