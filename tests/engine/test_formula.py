import operator
from fractions import Fraction
from math import floor

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sim.engine.formula import FormulaError, parse, read_formula
from tests.advice.following import refusal

NAMES = ("x", "y")
XS, YS = [-10_000, -1, 3, 9_999], [1, 7, 10_000]
SIGNS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}


def joined(sign, one, two):
    """A formula is its text and a function of x and y."""
    text = f"({one[0]} {sign} {two[0]})" if sign in SIGNS else f"{sign}({one[0]}, {two[0]})"
    work = {**SIGNS, "min": min, "max": max}[sign]
    return text, lambda x, y: work(one[1](x, y), two[1](x, y))


def number(text):
    return text, lambda x, y: Fraction(text)


LEAVES = [("x", lambda x, y: Fraction(x)), ("y", lambda x, y: Fraction(y))]
LEAVES += map(number, ("0.1", "7", "999999.999999999", ".5"))
FORMULAS = st.recursive(
    st.sampled_from(LEAVES),
    lambda inner: st.builds(joined, st.sampled_from([*SIGNS, "*", "min", "max"]), inner, inner),
    max_leaves=12,
)


@settings(max_examples=200)
@given(FORMULAS)
def test_it_equals_fractions_however_large_they_grow(formula):
    text, slow = formula
    values = {"x": np.c_[XS], "y": np.array(YS)}
    try:
        expected = [[floor(slow(x, y)) for y in YS] for x in XS]
    except ZeroDivisionError:
        assert "divides by zero" in refusal(lambda: parse(text, NAMES).value(values))
        return
    found = parse(text, NAMES).value(values).rounded_down()
    assert np.broadcast_to(found, (len(XS), len(YS))).tolist() == expected
    assert parse(text, NAMES).value({"x": 9_999, "y": 7}).only() == slow(9_999, 7)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("2 + 3 * x", 14),
        ("x - 2 - 1", 1),
        ("24 / x / 2", 3),
        ("-x * -2 - -1", 9),
        ("= MAX(1, X × 2, Min(y, 3)) ÷ 2", 4),
        ("（ｘ − １）\u00a0* 2.", 6),
        (7, 7),
        ("(" * 99 + "x" + ")" * 99, 4),
    ],
)
def test_how_it_is_read(text, value):
    assert parse(read_formula(text, NAMES), NAMES).value({"x": 4, "y": 5}).only() == value


@pytest.mark.parametrize(
    ("text", "position"),
    [("x + z", 5), ("x ** 2", 4), ("2x", 2), ("(x", 3), ("x)", 2), ("min(x)", 6), ("x ^ 2", 3),
     ("=x.y", 3), ("__import__('os')", 1), ("", 1), ("1e3", 2), ("min x", 5), ("x + ٣", 5)],
)  # fmt: skip
def test_a_slip_gets_its_position_and_the_names(text, position):
    said = refusal(read_formula, text, NAMES)
    assert f"at position {position} of" in said and said.endswith("may name x and y")


def test_limits():
    assert "limit of 200 characters" in refusal(read_formula, "x+" * 100_000 + "x", NAMES)
    assert "limit of 1,000,000" in refusal(read_formula, "x * 1000001", NAMES)
    assert "divides by zero at position 5" in refusal(read_formula, "x / (2 - 2)", NAMES)


def test_a_division_by_zero_gives_the_values():
    with pytest.raises(FormulaError) as caught:
        parse("1 / (x - y)", NAMES).value({"x": np.c_[[1, 7]], "y": np.array([3, 7])})
    assert caught.value.values == {"x": 7, "y": 7}
