import contextlib

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sim import InputError
from sim.core.text import Names
from sim.core.values import chance, whole_number
from sim.engine import lists


@pytest.mark.parametrize(
    ("asked", "values"),
    [
        (5, (5,)),
        (np.int64(5), (5,)),
        ("1-3", (1, 2, 3)),
        (" 1 – 3 ", (1, 2, 3)),
        ("0-12:5", (0, 5, 10)),
        ("8,2,4-5,2", (8, 2, 4, 5)),
        ([7, "1-2"], (7, 1, 2)),
        (range(2, 4), (2, 3)),
        (np.arange(2.0), (0, 1)),
        ("１-２", (1, 2)),
    ],
)
def test_numbers_come_once_each_in_the_order_asked(asked, values):
    assert lists.numbers(asked, 0, 100) == values


@pytest.mark.parametrize(
    ("asked", "cause"),
    [
        ("8-1", "backwards"),
        ("1-8:0", "step of 0"),
        ("1-999999999999999", "limit of 100"),
        (range(10**30), "limit"),
        ("-1", "at least 0"),
        ("2.5", "whole number"),
        (True, "whole number"),
        (float("nan"), "whole number"),
        ("two", "range such as"),
        ("1,000", "commas separate"),
        ("", "empty"),
        ([], "empty"),
    ],
)
def test_a_bad_axis_names_its_cause(asked, cause):
    with pytest.raises(InputError, match=cause):
        lists.numbers(asked, 0, 100)


def test_names_match_in_any_case_and_may_hold_commas():
    known = Names("location", ["épaule", "arm, left", "straße"])
    assert lists.names("E\u0301PAULE,Arm, Left, STRASSE", known) == (
        "épaule",
        "arm, left",
        "straße",
    )
    with pytest.raises(InputError, match='did you mean "épaule"'):
        lists.names("epaule", known)


@pytest.mark.parametrize("typed", ["1e6", "1_000_000", "1,000,000", 1e6, " 1000000 "])
def test_a_million_as_people_type_it(typed):
    assert whole_number(typed, 1, 10**11) == 10**6


@pytest.mark.parametrize("typed", [0.05, "0.05", "5%", "5 %", "5\u00a0%", "5,0%", "５％"])
def test_five_percent_as_people_type_it(typed):
    assert chance(typed) == 0.05


@given(st.integers(0, 99), st.integers(0, 99), st.integers(1, 9))
def test_a_stepped_range_is_pythons_with_its_end(low, span, step):
    found = lists.numbers(f"{low}-{low + span}:{step}", 0, 200)
    assert found == tuple(range(low, low + span + 1, step))


@given(st.text() | st.text("0123456789-–:,.e_% ²٣") | st.floats() | st.integers() | st.none())
def test_any_input_gives_a_value_or_an_input_error(asked):
    with contextlib.suppress(InputError):
        assert all(0 <= value <= 100 for value in lists.numbers(asked, 0, 100))
    with contextlib.suppress(InputError):
        assert 0 <= chance(asked) <= 1
