"""Cliffs, dead steps, inversions, alike locations and spare tables."""

import re
from collections import Counter
from dataclasses import replace

import pytest

import sim
from sim.balance.audit.scope import Scope
from sim.balance.audit.tables import best_column
from tests.balance.audit.making import classified, degree, found, seeded

TWO = ("blunt", "lethal")
DFS, TOUGHNESS = range(1, 9), range(2, 9)
STARTER = [
    *(("head", 7, 8, 6), ("neck", 3, 7, 6), ("chest", 18, 4, 5), ("abdomen", 12, 5, 5)),
    *(("groin", 3, 7, 5), ("shoulder", 10, 3, 3), ("arm", 14, 3, 3), ("hand", 6, 4, 5)),
    *(("thigh", 12, 3, 4), ("knee", 4, 5, 4), ("shin", 7, 3, 2), ("foot", 4, 4, 4)),
]


def test_degrees_follow_the_ties(tmp_path):
    # DF 3 against Toughness 6: ratings 2, 6 and 10 land exactly on 6, 18 and 30.
    rows = [(f"spot {n}", 1, n) for n in (1, 2, 3, 6, 7, 10, 11)]
    for tie, degrees in (("lower", [0, 0, 1, 1, 2, 2, 3]), ("upper", [0, 1, 1, 2, 2, 3, 3])):
        design = classified(tmp_path, rows, toughness="6", rules=f'ties = "{tie}"')
        scope = Scope(design.classified)
        assert scope.degrees("blunt", 3)[0, scope.kind_of_row].tolist() == degrees
        assert not scope.degrees("blunt", 0).any()


def count_cliffs(rows):
    def faces(column, df, toughness):
        return Counter(degree(row[column], df, toughness) for row in rows for _ in range(row[1]))

    die = sum(row[1] for row in rows)
    return sum(
        any(100 * abs(faces(c, df, t)[d] - faces(c, *to)[d]) >= 30 * die for d in range(4))
        for c in (2, 3)
        for df in DFS
        for t in TOUGHNESS
        for to in ((df + 1, t), (df, t + 1))
        if to[0] in DFS and to[1] in TOUGHNESS
    )


def cliffs_reported(design):
    counts = (re.search(r"(\d+|a) cliff", text)[1] for text, _ in found(design, "cliff"))
    return sum(1 if number == "a" else int(number) for number in counts)


def test_the_starters_cliffs_come_from_a_few_ratings():
    assert cliffs_reported(sim.load()) == count_cliffs(STARTER) == 61
    assert len(found(sim.load(), "cliff")) <= 6
    [(text, size)] = found(sim.load(), "cliff", "lethal rating of 5 covers 39%")
    # A 3DI from a knife takes a rating of 4 at Toughness 3 (69%), and 6 at Toughness 4 (10%).
    assert "knife (lethal DF 4), going from Toughness 3 to 4" in text
    assert "3DI from 69% to 10%" in text
    assert size == 0.59


@pytest.mark.parametrize("seed", range(4))
def test_every_cliff_is_counted_once(tmp_path, seed):
    design, rows, _ = seeded(tmp_path, seed)
    assert cliffs_reported(design) == count_cliffs(rows)


@pytest.mark.parametrize(("faces", "sizes"), [(30, [0.3]), (29, [])])
def test_a_cliff_starts_at_30_points(tmp_path, faces, sizes):
    # Against Toughness 7, rating 1 passes the first threshold at DF 8; rating 0 never does.
    rows = [("arm", faces, 1), ("hat", 100 - faces, 0)]
    design = classified(tmp_path, rows, toughness="7")
    assert [size for _, size in found(design, "cliff")] == sizes


def test_a_cliff_that_a_weapon_meets_is_the_one_shown(tmp_path):
    rows = [("arm", 10, 1)]
    design = classified(tmp_path, rows, weapons={"mace": ("blunt", 6)})
    [(text, _)] = found(design, "cliff")
    assert "against mace (blunt DF 6), going from Toughness 5 to 6" in text


@pytest.mark.parametrize("seed", range(4))
def test_dead_steps_are_all_counted(tmp_path, seed):
    design, rows, weapons = seeded(tmp_path, seed)

    def dead(table, df, other):
        ratings = [row[2 + TWO.index(table)] for row in rows]
        return sum(all(degree(r, df, t) == degree(r, other, t) for r in ratings) for t in TOUGHNESS)

    def reported(words):
        return sum(size for _, size in found(design, "dead step", words))

    for table in TWO:
        assert reported(f"of {table} DF") == sum(dead(table, df, df + 1) for df in range(1, 8))
    assert reported("More Cool") == sum(
        dead(table, max(df - cool, 1), max(df - cool - 1, 1))
        for table, df in set(weapons.values())
        for cool in range(4)
    )


def test_dead_df_steps_give_their_cause(tmp_path):
    # Rating 3 against Toughness 4: 3 is a 0DI, 6-12 a 1DI, 15-18 a 2DI, 21-24 a 3DI.
    design = classified(tmp_path, [("arm", 10, 3)], toughness="4", cool="0")
    (between, three), (top, one) = found(design, "dead step")
    assert (three, one) == (3, 1)
    assert between.endswith(
        "3 of 7 cases, because no location crosses a threshold: "
        "DF 2 to 3 at Toughness 4; DF 3 to 4 at Toughness 4; DF 5 to 6 at Toughness 4."
    )
    assert top.endswith("every hit is a 3DI either way: DF 7 to 8 at Toughness 4.")
    assert found(classified(tmp_path, [("arm", 10, 1)], toughness="9"), "dead step", "a 0DI")


def graded(folder, **options):
    """So many ratings that every point of DF tips one of them."""
    rows = [(f"spot {n}", 1, n) for n in range(1, 101)]
    return classified(folder, rows, weapons={"axe": ("blunt", 6)}, toughness="20", **options)


def test_a_graded_table_has_no_dead_step_cliff_or_inversion(tmp_path):
    rows = [(f"spot {n}", 1, n) for n in range(1, 201)]
    design = classified(tmp_path, rows, weapons={"axe": ("blunt", 6)}, toughness="20")
    assert not found(design, "dead step") + found(design, "cliff") + found(design, "inversion")


def test_cool_wasted_by_a_switch_names_the_switch(tmp_path):
    [(text, size)] = found(graded(tmp_path, rules="min_df = 4"), "dead step")
    assert "below 4 (min_df), so it is wasted past 2 against axe" in text
    assert size == 2
    [(text, size)] = found(graded(tmp_path, rules="cool_per_df = 2"), "dead step")
    assert "(cool_per_df), so spending 1, 3 leaves a remainder" in text
    assert size == 2
    assert not found(graded(tmp_path, rules="cool_per_df = 2", cool="0,2,4"), "dead step")


def test_the_starters_inversions():
    design = sim.load()
    expected = {
        name: sum(degree(blunt, df, t) > degree(lethal, df, t) for df in DFS for t in TOUGHNESS)
        for name, _, blunt, lethal in STARTER
        if blunt > lethal
    }
    sizes = {re.match(r"At (\w+)", text)[1]: size for text, size in found(design, "inversion")}
    assert sizes == pytest.approx({name: cases / 56 for name, cases in expected.items()})


def test_an_inversion_says_where_the_degree_differs(tmp_path):
    # Blunt is the higher everywhere, but lethal is still the one meant to be harsher.
    design = classified(tmp_path, [("head", 10, 8, 6)], TWO, toughness="7-8")
    [(text, size)] = found(design, "inversion")
    assert text == (
        "At head, blunt (rating 8) does a worse injury than lethal (rating 6) at the same DF, "
        "in 5 of 16 cases: DF 1 at Toughness 7; DF 3 at 7; DF 4 at 8; DF 5 at 7; DF 6 at 8."
    )
    assert size == 5 / 16


def test_no_inversion_unless_a_degree_differs(tmp_path):
    assert not found(classified(tmp_path, [("a", 5, 3, 4), ("b", 5, 5, 5)], TWO), "inversion")
    assert not found(classified(tmp_path, [("a", 5, 60, 50)], TWO), "inversion")  # always a 3DI


@pytest.mark.parametrize("order", [1, -1])
def test_other_tables_are_ordered_by_their_results(tmp_path, order):
    # Cold has the higher mean rating, but fire the higher mean degree.
    rows = [("eye", 1, *(2, 500)[::order]), ("body", 19, *(6, 3)[::order])]
    [(text, _)] = found(classified(tmp_path, rows, ("fire", "cold")[::order]), "inversion")
    assert text.startswith("At eye, cold (rating 500) does a worse injury than fire (rating 2), ")


def test_alike_locations(tmp_path, plain):
    starter = plain
    bare = replace(starter, classified=replace(starter.classified, armor=()))
    names = ["The locations chest and hand", "The locations shoulder and arm"]
    assert [text.split(",")[0] for text, _ in found(bare, "alike locations")] == names
    # The vest covers the chest, and not the hand.
    assert [text.split(",")[0] for text, _ in found(starter, "alike locations")] == names[1:]
    rows = [("eye", 1, 41), ("heart", 2, 50), ("lung", 3, 40), ("arm", 4, 3)]
    [(text, size)] = found(classified(tmp_path, rows), "alike locations")  # 40 is no 3DI at T 8
    assert "eye and heart, 30% of hits" in text
    assert "blunt 41 or 50" in text
    assert size == 0.3


def test_locations_that_differ_in_any_way_are_not_alike(tmp_path):
    assert not found(classified(tmp_path, [("a", 5, 3, 4), ("b", 5, 3, 5)], TWO), "alike locations")
    spared = classified(tmp_path, [("a", 5, 3), ("hand", 5, 3)], rules='never_down = ["hand"]')
    assert not found(spared, "alike locations")


@pytest.mark.parametrize(("faces", "alike"), [(4, 1), (3, 0)])
def test_locations_of_several_rows_are_alike_in_proportion(tmp_path, faces, alike):
    rows = [("arm", 1, 2), ("arm", 2, 5), ("leg", 2, 2), ("leg", faces, 5)]
    assert len(found(classified(tmp_path, rows), "alike locations")) == alike


def changed_by(rating, row, tables, weapons):
    return sum(
        degree(rating, df, t) != degree(row[2 + tables.index(table)], df, t)
        for table, df in weapons.values()
        for t in TOUGHNESS
    )


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("tables", [TWO, ("cut", "burn", "crush")])
def test_the_single_column_is_as_good_as_exhaustive_searchs(tmp_path, seed, tables):
    design, rows, weapons = seeded(tmp_path, seed, tables)
    least = [min(changed_by(r, row, tables, weapons) for r in range(50)) for row in rows]
    column, share, _ = best_column(Scope(design.classified), tables)
    assert [changed_by(*pair, tables, weapons) for pair in zip(column, rows, strict=True)] == least
    changed = sum(row[1] * cases for row, cases in zip(rows, least, strict=True))
    assert share == pytest.approx(changed / (sum(row[1] for row in rows) * 6 * 7))


def test_the_best_column_may_be_neither_table(tmp_path):
    # At Toughness 5 a fist does a 1DI with ratings 6-15, and so does a pin with ratings 3-7.
    weapons = {"fist": ("blunt", 1), "pin": ("lethal", 2)}
    design = classified(tmp_path, [("arm", 10, 12, 3)], TWO, weapons, toughness="5")
    [(text, size)] = found(design, "tables")
    assert text.endswith("the blunt column but with 6 at arm.")
    assert size == 0


def test_the_starters_single_column():
    design = sim.load()
    weapons = {each.name: (each.table, each.df) for each in design.classified.weapons}
    column = [8, 7, *(row[3] for row in STARTER[2:])]
    blunt, lethal = (
        sum(
            row[1] * changed_by(rating, row, TWO, {k: v for k, v in weapons.items() if table in v})
            for rating, row in zip(column, STARTER, strict=True)
        )
        for table in TWO
    )
    [(text, size)] = found(design, "tables")
    assert f"({blunt / (100 * 5 * 7):.1%} of blunt ones and {lethal / (100 * 7 * 7):.1%} of" in text
    # A fist now does 5 to the hand, over Toughness 4. At Toughness 5 a sledgehammer does a 2DI
    # with a rating of 4 or more, which 69 faces now have.
    assert text.endswith(
        "the lethal column but with 8 at head and 7 at neck; the goals "
        '"A punch to the hand is shaken off" and "Clubs can maim, but usually don\'t" would fail.'
    )
    assert size == pytest.approx((blunt + lethal) / (100 * 12 * 7))


def test_one_table_is_never_spare_and_an_unused_one_is(tmp_path):
    assert not found(classified(tmp_path, [("arm", 10, 3)]), "tables")
    design = classified(tmp_path, [("arm", 10, 3, 5)], TWO, {"club": ("blunt", 2)})
    [(text, _)] = found(design, "tables")
    assert text.startswith("No weapon uses the lethal table")


def test_two_of_three_tables_may_share_a_column(tmp_path):
    design = classified(tmp_path, [("a", 5, 3, 9, 3), ("b", 5, 4, 1, 4)], ("cut", "burn", "stab"))
    [(text, size)] = found(design, "tables", "in place of cut and stab")
    assert text.endswith("the cut column as it stands.")
    assert size == 0
