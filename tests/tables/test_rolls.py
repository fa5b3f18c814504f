import pytest
from hypothesis import given
from hypothesis import strategies as st

from sim.core.errors import InputError
from sim.tables.cells.rolls import OPEN, parse_rolls


@pytest.mark.parametrize(
    ("text", "spans"),
    [
        *((text, [(1, 7)]) for text in ["01-07", "1 – 7", "1—7", "1 to 7", "1..7", "１－７"]),
        *((text, [(1, 7)]) for text in ["'01-07", '="01-07"', "1%-7%", "1--7", "1-7*", "1 TO 7"]),
        *((text, [(65, 65)]) for text in ["65", "65.0", "6.5e1", "065"]),
        ("17–45%", [(17, 45)]),
        ("11,12", [(11, 11), (12, 12)]),
        ("1-3, 7 or 9", [(1, 3), (7, 7), (9, 9)]),
        ("97-00", [(97, 100)]),
        ("1-00", [(1, 100)]),
        ("9-0", [(9, 10)]),
        ("951-000", [(951, 1000)]),
        ("951-1,000", [(951, 1000)]),
        ("00-06", [(0, 6)]),
        ("96+", [(96, OPEN)]),
        ("96 or more", [(96, OPEN)]),
        ("≤ 5", [(OPEN, 5)]),
    ],
)
def test_spellings(text, spans):
    assert list(parse_rolls(text).spans) == spans


@pytest.mark.parametrize(
    "text",
    [
        *["7-Jan", "01-Jul", "Jan-07", "07. Jan", "7-janv.", "07-ene", "7 янв.", "1月7日", "7/1"],
        *["2026-01-07", "2026-07-01 00:00:00", "1/7/2026", "07.01.2026", "7/1/26", "07.01."],
        *["Jan 7, 2026", "7 January 2026", "7 de enero", "46029", "2026/01/07", "2026. 1. 7."],
    ],
)
def test_dates_that_were_1_to_7(text):
    assert (1, 7) in parse_rolls(text).readings


@pytest.mark.parametrize(
    ("text", "readings"),
    [
        ("Nov-28", [(11, 28)]),
        ("Nov-45", [(11, 45)]),
        ("Dec-00", [(12, 100)]),
        ("2028-11-01", [(1, 11), (11, 28)]),
        ("1945-11-01", [(1, 11), (11, 45)]),
    ],
)
def test_a_month_and_a_year(text, readings):
    assert list(parse_rolls(text).readings) == readings


@pytest.mark.parametrize(
    "text", ["", "x", "7-1", "1-", "-5", "1.5", "1 2", "4?", "#REF!", "2d6", "1-ish", "9" * 5000]
)
def test_other_text_is_refused(text):
    with pytest.raises(InputError):
        parse_rolls(text)


@given(st.text() | st.text("0123456789-–,./+% toJane²٣月", max_size=14))
def test_any_text_gives_rolls_or_an_error(text):
    try:
        rolls = parse_rolls(text)
    except InputError as error:
        assert error.faults
    else:
        assert bool(rolls.spans) != bool(rolls.readings)
        assert all(low <= high or high == OPEN for low, high in rolls.spans + rolls.readings)


@given(
    st.lists(st.tuples(st.integers(1, 5000), st.integers(0, 5000)), min_size=1, max_size=4),
    st.sampled_from(["-", " - ", "–", " to "]),
    st.sampled_from([",", ", ", "; "]),
)
def test_written_ranges_are_read_back(sizes, dash, comma):
    spans = tuple((low, low + more) for low, more in sizes)
    assert parse_rolls(comma.join(f"{a:02}{dash}{b:02}" for a, b in spans)).spans == spans
