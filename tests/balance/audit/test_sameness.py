"""Left and right, weapons that are the same, and armor that does nothing."""

import pytest

from tests.balance.audit.making import classified, found

LIMBS = [("left arm", 1, 3), ("right arm", 1, 3), ("leg (l)", 1, 4), ("leg (r)", 1, 4)]


def armor(**points):
    return "[classified.armor]\n" + "".join(f"{k} = {{ {v} }}\n" for k, v in points.items())


@pytest.mark.parametrize(
    ("ratings", "more", "expected"),
    [
        ((3, 3, 4, 4), "", []),
        ((3, 3, 3, 3), "", [("arm and leg", 1)]),
        ((3, 3, 3, 4), "", [("arm and leg (l)", 0.75)]),
        ((3, 4, 3, 4), "", [("left arm and leg (l)", 0.5), ("right arm and leg (r)", 0.5)]),
        ((3, 3, 3, 3), armor(greaves="leg = 1"), []),
        ((3, 3, 3, 3), armor(shield='"left arm" = 1'), [("right arm and leg", 0.75)]),
    ],
)
def test_a_left_and_a_right_count_as_one(tmp_path, ratings, more, expected):
    rows = [(name, 1, rating) for (name, *_), rating in zip(LIMBS, ratings, strict=True)]
    findings = found(classified(tmp_path, rows, cool="0", more=more), "alike locations")
    names = [(text.split(",")[0].removeprefix("The locations "), size) for text, size in findings]
    assert names == expected


def test_weapons_with_the_same_numbers(tmp_path):
    weapons = dict.fromkeys(("bat", "pipe", "sling", "bola"), ("blunt", 3)) | {"maul": ("blunt", 5)}
    design = classified(tmp_path, LIMBS, weapons=weapons)
    assert found(design, "same weapons", set=["sling.difficulty=0"]) == [
        (
            "The weapons bat, pipe and bola are the same in play: each is blunt DF 3, "
            "with no difficulty.",
            3,
        )
    ]
    both = ["sling.difficulty=8", "bola.difficulty=8", "bat.df=2"]
    [(text, _)] = found(design, "same weapons", set=both)
    assert text.endswith(
        "sling and bola are the same in play: each is blunt DF 3, with difficulty 8."
    )


def test_weapons_with_the_same_results(tmp_path):
    # Against Toughness 3, rating 4 does a 3DI from DF 4 up.
    weapons = {"axe": ("blunt", 5), "gun": ("lethal", 6)}

    def same(cool="0-1", more="", **options):
        rows, tables = [("arm", 1, 4, 4)], ("blunt", "lethal")
        design = classified(tmp_path, rows, tables, weapons, "3", cool, more=more)
        return found(design, "same weapons", **options)

    assert same() == [
        (
            "The weapons axe (blunt DF 5) and gun (lethal DF 6) do the same degree of injury on "
            "every hit at Toughness 3 with 0-1 Cool spent, and each has no difficulty.",
            2,
        )
    ]
    assert not same(cool="0-2")
    assert not same(more=armor(pad="arm = 1"))
    assert same(cool="0", more=armor(pad="arm = 1"))
    assert not same(set="gun.difficulty=10")


def test_weapons_with_the_same_chances_at_other_locations_differ(tmp_path):
    rows, weapons = [("a", 1, 1, 9), ("b", 1, 9, 1)], {"x": ("cut", 3), "y": ("burn", 3)}
    assert not found(classified(tmp_path, rows, ("cut", "burn"), weapons), "same weapons")


def test_armor_that_changes_no_degree(tmp_path):
    # Against Toughness 3, rating 4 does a 3DI from DF 4 up.
    more = armor(shirt="chest = 1", plate="chest = 2", hat="head = 0")
    rows, axe = [("chest", 3, 4), ("head", 1, 4)], {"axe": ("blunt", 6)}
    design = classified(tmp_path, rows, weapons=axe, toughness="3", cool="0-1", more=more)
    assert found(design, "idle armor") == [
        (
            "The armor shirt covers 75% of hits but changes the degree of none for any weapon at "
            "Toughness 3 with 0-1 Cool spent.",
            0.75,
        ),
        ("The armor hat has 0 points at every location, so no hit's degree changes.", 0),
    ]
    [(text, _)] = found(design, "idle armor", set={"damage": "rating * df"})
    assert text.startswith("The armor shirt, plate and hat together cover 75% of hits")
    assert text.endswith("""because the formula "rating * df" doesn't name armor.""")
