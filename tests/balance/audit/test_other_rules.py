"""The findings on the sheet, under other formulas and thresholds, against brute force."""

import re
from collections import Counter
from itertools import product

import pytest

import sim
from sim.balance.audit import audit
from sim.balance.audit.alike import alike_locations
from sim.balance.audit.cliffs import cliffs
from sim.balance.audit.dead_steps import dead_steps
from sim.balance.audit.inversions import inversions
from sim.balance.audit.scope import Scope
from sim.balance.audit.tables import best_column
from tests.balance.audit.making import classified, degree_under, found, goal, seeded

TWO = ("blunt", "lethal")
DFS, TOUGHNESS = range(1, 9), range(2, 9)
RULES = [
    ("rating * df / 2", [2]),
    ("rating + df - armor", [1, 2]),
    ("df * 12 / rating", [1, 2, 3, 4.5, 6]),
    ("rating * df - cool * 3", [1, 2, 3, 4.5, 6]),
    ("(rating - 5) * (df - 4) + toughness + cool", [1, 2]),
]


@pytest.fixture(params=list(product(RULES, range(2))), ids=str)
def case(request, tmp_path):
    """A scope, its rows and weapons, and the degree of a hit."""
    (formula, thresholds), seed = request.param
    rules = f'damage = "{formula}"\nthresholds = {thresholds}'
    design, rows, weapons = seeded(tmp_path, seed, rules=rules)
    return Scope(design.classified), rows, weapons, degree_under(formula, thresholds)


def rating(row, table):
    return row[2 + TWO.index(table)]


def test_cliffs(case):
    scope, rows, _, degree = case

    def faces(table, df, t):
        return Counter(degree(rating(row, table), df, t) for row in rows for _ in range(row[1]))

    die = sum(row[1] for row in rows)
    expected = sum(
        any(100 * abs(faces(table, df, t)[d] - faces(table, *to)[d]) >= 30 * die for d in range(6))
        for table, df, t in product(TWO, DFS, TOUGHNESS)
        for to in ((df + 1, t), (df, t + 1))
        if to[0] in DFS and to[1] in TOUGHNESS
    )
    counts = [re.search(r"(\d+|a) cliff", each.sentence)[1] for each in cliffs(scope)]
    assert sum(1 if number == "a" else int(number) for number in counts) == expected


def test_dead_steps(case):
    scope, rows, weapons, degree = case

    def degrees(table, *hit):
        return [degree(rating(row, table), *hit) for row in rows]

    def reported(words):
        return sum(each.size for each in dead_steps(scope) if words in each.sentence)

    for table in TWO:
        steps = product(range(1, 8), TOUGHNESS)
        dead = sum(degrees(table, df, t) == degrees(table, df + 1, t) for df, t in steps)
        assert reported(f"of {table} DF") == dead
    assert reported("More Cool") == sum(
        degrees(table, df, t, cool) == degrees(table, df, t, cool + 1)
        for (table, df), t, cool in product(set(weapons.values()), TOUGHNESS, range(4))
    )


def test_inversions(case):
    scope, rows, _, degree = case
    expected = {
        (blunt, lethal): cases / 56
        for _, _, blunt, lethal in rows
        if (cases := sum(degree(blunt, *x) > degree(lethal, *x) for x in product(DFS, TOUGHNESS)))
    }
    assert expected == {
        tuple(map(int, re.findall(r"rating (\d+)", each.sentence))): pytest.approx(each.size)
        for each in inversions(scope)
    }


def test_the_single_column(case):
    scope, rows, weapons, degree = case

    def changed(new, row, tables=TWO):
        return sum(
            degree(new, df, t) != degree(rating(row, table), df, t)
            for (table, df), t in product(weapons.values(), TOUGHNESS)
            if table in tables
        )

    column, share, shares = best_column(scope, TWO)
    chosen = list(zip(column, rows, strict=True))
    for new, row in chosen:
        assert changed(new, row) == min(changed(each, row) for each in range(1, 10))
    results = sum(row[1] for row in rows) * 3 * 7  # of one table
    for table in TWO:
        lost = sum(row[1] * changed(new, row, [table]) for new, row in chosen)
        assert shares[table] == pytest.approx(lost / results)
    assert share == pytest.approx(sum(shares.values()) / 2)


def test_a_step_that_swaps_two_degrees_is_not_dead(tmp_path):
    # From DF 1 to 2, one location's damage goes from 0 to 2 and the other's from 2 to 0.
    rules = 'damage = "1 + (rating - 2) * (2 * df - 3)"\nthresholds = [1]'
    design = classified(tmp_path, [("a", 1, 1), ("b", 1, 3)], toughness="1", cool="0", rules=rules)
    [(text, size)] = found(design, "dead step")
    assert "DF 1 to 2" not in text
    assert size == 6


def test_the_top_degree_is_the_rules_own(tmp_path):
    design = classified(tmp_path, [("arm", 1, 9)], toughness="4", rules="thresholds = [1, 2]")
    [(_, size)] = found(design, "dead step", "every hit is a 2DI either way")
    assert size == 7


def test_cool_that_a_formula_names_is_not_wasted_past_min_df(tmp_path):
    def dead(formula):
        rules = f'damage = "{formula}"\ncool_per_df = 2'
        fist = {"fist": ("blunt", 1)}
        design = classified(tmp_path, [("arm", 1, 11)], weapons=fist, toughness="2", rules=rules)
        [finding] = found(design, "dead step", "More Cool")
        return finding

    # Damage is 11, 8, 5, 2 and 0: a 3DI, a 2DI, a 1DI, and a 0DI twice.
    assert dead("rating * df - cool * 3") == (
        "More Cool changes nothing in 1 of 4 cases, where no location crosses a threshold: "
        "Cool 3 to 4 against fist at Toughness 2.",
        1,
    )
    assert "(min_df), so it is wasted altogether" in dead("rating * df")[0]
    assert dead("rating * weapon_df")[0].endswith("names neither df nor cool.")


def test_locations_that_only_cool_tells_apart_are_not_alike(tmp_path):
    rows, rules = [("a", 1, 50), ("b", 1, 60)], 'damage = "rating * df - cool * 15"'
    for cool, alike in (("0", 1), ("0-1", 0)):  # 50 - 15 is no 3DI at Toughness 8
        design = classified(tmp_path, rows, cool=cool, rules=rules)
        assert len(list(alike_locations(Scope(design.classified)))) == alike


def test_values_that_the_design_never_uses_may_have_no_answer(tmp_path):
    # DF 1 and 2 aren't used, nor the table with a 0, nor the 0 that the tuner may try.
    rules = 'damage = "60 / rating + 6 / (df - 2)"'
    rows, weapons = [("a", 1, 2, 3, 0), ("b", 1, 6, 6, 1)], {"x": ("cut", 5), "y": ("burn", 5)}
    more = '[classified.tune]\nratings = "0-9"\n'
    design = classified(tmp_path, rows, ("cut", "burn", "odd"), weapons, "5", "0-1", rules, more)
    [(text, size)] = found(design, "tables", "One column")
    assert text.endswith("the cut column as it stands.")
    assert size == 0.25  # a 3DI of 32 against a 2DI of 22, at one location for one weapon
    with pytest.raises(sim.InputError, match=r"divides by zero.*x \(cut DF 2\) to the a"):
        audit(design, set="x.df=2")


def test_the_best_column_may_lie_outside_the_sheets_ratings(tmp_path):
    # Damage is 12 at rating 4 with DF 1 and at rating 5 with DF 2, 0 the other way round, and
    # 12 or more with either DF from rating 6 up and from rating 3 down.
    rules = 'damage = "12 * (rating - 6 + df) * (rating - 6 + df)"\nthresholds = [1]'
    weapons = {"x": ("blunt", 1), "y": ("lethal", 2)}
    design = classified(tmp_path, [("a", 1, 4, 5)], TWO, weapons, "5", "0", rules)
    [(text, size)] = found(design, "tables")
    assert text.endswith("the blunt column but with 1 at a.")
    assert size == 0


def test_a_single_column_can_mend_a_goal(tmp_path):
    # At Toughness 4, ratings 2 and 7 make a 1DI and a 3DI, and the two lethal weapons win.
    weapons = {"x": ("blunt", 3), "y": ("lethal", 3), "z": ("lethal", 3)}
    more = goal("Drops", weapon="x", metric="p_3di", min=1)
    design = classified(tmp_path, [("a", 1, 2, 7)], TWO, weapons, "4", more=more)
    assert found(design, "tables") == [
        (
            "One column in place of blunt and lethal would change 33.3% of results (100% of blunt "
            "ones and 0% of lethal ones, over 3 weapons and Toughness 4, with no Cool), and the "
            'best one is the lethal column as it stands; the goal "Drops" would pass.',
            pytest.approx(1 / 3),
        )
    ]
