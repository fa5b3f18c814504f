"""Any input gives a table or an InputError, and any table survives being written and read."""

import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sim.core.errors import InputError
from sim.core.text import fold, tidy
from sim.tables import Sheet, holds_sheet
from sim.tables.locations import LocationTable, Row
from sim.tables.writing import sheet_csv
from tests.tables.making import SAMPLES, STARTER, flat, read, rewritten, starter_text

WORDS = st.sampled_from(
    [
        *["", "", "Roll", "Location", "From", "To", "%", "Chance", "#", "Min", "Max", "d6", "2d6"],
        *["Blunt", "Total", "Notes", "Head", "0", "00", "1", "2", "3", "6", "1-3", "4-6", "4+"],
        *["3-Jan", "50%", "0.5", "1/2", "#REF!", "=A1", "1e-999", "9e14", "-1", "1,2", '"', "²"],
    ]
)
NAMES = (
    st.text(st.characters(exclude_categories=["Cs"], exclude_characters="\0"), max_size=8)
    | st.sampled_from(["=1+1", "'=x", "-a", "Total", "Location", "7", "1-7", 'a;"b",c', "a|b"])
).map(tidy)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("sheets")


def table_or_error(folder, content, name="sheet.csv", die=100):
    try:
        sheet = read(folder, content, name, die=die)
    except InputError as error:
        assert error.faults
        assert holds_sheet(folder / name) in (True, False)
        return None
    faces = [face for low, high, *_ in flat(sheet) for face in range(low, high + 1)]
    assert faces == list(range(1, die + 1))
    assert len(sheet.cells) == len(sheet.locations.rows)
    return sheet


def as_csv(rows):
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue()


@given(st.binary() | st.text('|-:,;"\n\r\\*`#<!> a1'), st.sampled_from(["a.csv", "a.md", "a.xlsx"]))
def test_any_bytes(folder, content, name):
    table_or_error(folder, content, name)


@given(
    st.sampled_from(["", "Roll,Location,Blunt\n", "From,To,Area,A\n", "Area,%,A\n", "A,B,C\n"]),
    st.lists(st.lists(WORDS, min_size=2, max_size=5), max_size=6),
)
def test_any_worksheet(folder, header, rows):
    table_or_error(folder, header + as_csv(rows), die=6)


@given(st.sampled_from(sorted(SAMPLES.iterdir())), st.integers(0, 6000), st.binary(max_size=3))
def test_any_damage_to_a_sample(folder, path, place, junk):
    def damage(data):
        at = place % len(data)
        return data[:at] + junk + data[at + 1 :]

    table_or_error(folder, damage(path.read_bytes()), path.name)
    if path.suffix == ".xlsx":
        table_or_error(folder, rewritten(path.read_bytes(), "sheet2.xml", damage), path.name)


@given(st.integers(1, 12), st.integers(0, 4), WORDS)
def test_one_wrong_cell_changes_no_other(folder, row, column, word):
    text = starter_text("From,To,Location,Blunt,Lethal", "{low},{high},{name},{blunt},{lethal}")
    rows = [line.split(",") for line in text.splitlines()]
    rows[row][column] = word
    if sheet := table_or_error(folder, as_csv(rows)):
        expected = [list(line) for line in STARTER]
        if column > 1:
            expected[row - 1][column] = word.lower() if column == 2 else int(word)
        assert [list(line) for line in flat(sheet)] == expected


@st.composite
def sheets(draw):
    die = draw(st.sampled_from([1, 2, 6, 10, 20, 37, 100, 1000, 10_000]))
    ends = sorted(draw(st.sets(st.integers(1, die), max_size=8)) | {die})
    headers = draw(st.lists(NAMES.map("t{}".format), min_size=1, max_size=4, unique_by=fold))
    tables = draw(st.integers(1, len(headers)))
    ratings = st.tuples(*[st.integers(0, 10_000)] * tables)
    remark = st.sampled_from(["", "two\nlines", "-4 skill", "@home"]) | NAMES.map("a {} z".format)
    texts = st.tuples(*[remark] * (len(headers) - tables))
    rows = tuple(
        Row(draw(NAMES.filter(bool)), ((start + 1, end),), draw(ratings), draw(texts))
        for start, end in zip([0, *ends], ends, strict=False)
    )
    headers = tuple(tidy(f"{header} x") for header in headers)
    return Sheet(LocationTable(headers[:tables], rows, headers[tables:]), draw(st.integers(0, 1)))


@given(sheets())
def test_a_table_survives_being_written_and_read(folder, sheet):
    assert read(folder, sheet_csv(sheet), die=sheet.locations.die.setting) == sheet


def test_what_is_written(folder):
    rows = (Row("=1+1", ((1, 2), (6, 6)), (3,), ("-4",)), Row("Épaule", ((3, 5),), (0,), ("a,b",)))
    sheet = Sheet(LocationTable(("Blunt",), rows, ("Effect",)), first_roll=0)
    assert sheet_csv(sheet).decode().split("\r\n") == [
        "\ufeffRoll,Location,Blunt,Effect",
        "0 to 1 and 5,'=1+1,3,-4",
        '2 to 4,Épaule,0,"a,b"',
        "",
    ]
    assert read(folder, sheet_csv(sheet), die=6, tables=["blunt"]) == sheet
