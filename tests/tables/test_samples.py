import pytest

from sim.core.errors import InputError
from sim.tables import RowCells, holds_sheet, read_sheet
from tests.tables.making import SAMPLES, STARTER, flat

GOOD = {
    "title-and-total.csv": ("range", RowCells(("A4",), ("C4", "D4"))),
    "semicolons-cp1252.csv": ("range", RowCells(("A2",), ("C2", "D2"))),
    "from-to-utf16.txt": ("from-to", RowCells(("C2", "D2"), ("E2", "F2"))),
    "chances.csv": ("percent", RowCells(("B2",), ("C2", "D2"))),
    "excel-dates.csv": ("range", RowCells(("A2",), ("C2", "D2"))),
    "workbook.xlsx": ("range", RowCells(("B5",), ("D5", "E5"))),
    "rulebook.md": (
        "range",
        RowCells(("line 7, column 1",), ("line 7, column 3", "line 7, column 4")),
    ),
}
BAD = {
    "bad-gap.csv": ["rolls 65-67"],
    "bad-overlap.csv": ["rolls 54-56", "Shoulder", "Arm"],
    "bad-rating.csv": ["D11", "Knee", "Lethal", '"4?"'],
    "bad-short.csv": ["rolls 97-100"],
}


@pytest.mark.parametrize("name", GOOD)
def test_good_samples_equal_the_starter(name):
    sheet = read_sheet(SAMPLES / name)
    assert flat(sheet) == STARTER
    assert sheet.locations.headers == ("Blunt", "Lethal")
    assert (sheet.roll_style, sheet.cells[0]) == GOOD[name]
    assert sheet.source.notices[-1].endswith("found the tables Blunt and Lethal")


@pytest.mark.parametrize("name", BAD)
def test_bad_samples_name_their_one_fault(name):
    with pytest.raises(InputError) as caught:
        read_sheet(SAMPLES / name)
    (fault,) = map(str, caught.value.faults)
    assert all(words in fault for words in [name, *BAD[name]])
    assert "die =" not in fault


@pytest.mark.parametrize("name", [*GOOD, *BAD])
def test_every_sample_is_known_for_a_sheet(name):
    assert holds_sheet(SAMPLES / name)


def test_each_repair_has_a_notice():
    notices = read_sheet(SAMPLES / "excel-dates.csv").source.notices
    assert len(notices) == 4
    assert 'cell A4: read the date "28-Nov" as rolls 11-28' in notices[2]
    assert "Windows-1252" in read_sheet(SAMPLES / "semicolons-cp1252.csv").source.notices[0]


def test_text_columns_are_kept():
    table = read_sheet(SAMPLES / "title-and-total.csv").locations
    assert table.text_headers == ("2DI effect",)
    assert table.rows[0].texts == ("-4 skill, for the scene",)
