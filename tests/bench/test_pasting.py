"""What spreadsheets put on the clipboard, and the names that menus offer in spite of a fault."""

import pytest

import sim
from sim.bench.work import starting
from sim.design.list_kinds import lists_in
from tests.bench.cellar import BOOK, TEXT, Work, write
from tests.bench.wounds import CAST, as_csv
from tests.tables.making import workbook

# As LibreOffice Calc gave it. It puts no cell in quotes, so these are the cells' own.
CALC = 'Head\t\tDazed Says "ow"\t\n"Lucky" shot\t6" blade\t"open\t"whole"\n'
CALC += '\t\t\t\na b\tx, y\t出血\tend"\n'
# In Excel's way: CRLF after each row, and quotes around a cell with a line break or a tab.
EXCEL = 'Head\t\t"Dazed\nSays ""ow"""\t\r\n"Lucky" shot\t"a\tb"\t"two\r\nlines"\t7\r\n\t\t\t\r\n'


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        (
            CALC,
            [
                ["Head", "", 'Dazed Says "ow"', ""],
                ['"Lucky" shot', '6" blade', '"open', '"whole"'],
                ["", "", "", ""],
                ["a b", "x, y", "出血", 'end"'],
            ],
        ),
        (
            EXCEL,
            [
                ["Head", "", 'Dazed\nSays "ow"', ""],
                ['"Lucky" shot', "a\tb", "two\nlines", "7"],
                ["", "", "", ""],
            ],
        ),
        ("5\r\n\r\n7\r\n", [["5"], [""], ["7"]]),
        ("5\n6", [["5"], ["6"]]),
        ("\r\n", [[""]]),
        ("", []),
    ],
)
def test_the_clipboard_of_a_spreadsheet_gives_its_cells(text, rows):
    assert starting.pasted_rows(text) == rows


def test_a_design_starts_from_the_clipboard(tmp_path):
    text = (
        'Roll\tLocation\tBlunt\t1DI\r\n1-40\t"Tin" head\t7\t"Dazed\nSore"\r\n41-100\tLeg\t2\t\r\n'
    )
    rows = sim.load(starting.from_pasted(tmp_path, text)).classified.locations.rows
    assert [(x.location, x.faces, x.ratings) for x in rows] == [
        ('"Tin" head', 40, (7,)),
        ("Leg", 60, (2,)),
    ]
    assert rows[0].texts[0].split() == ["Dazed", "Sore"]


def test_the_lists_in_a_workbook_are_found():
    arms, effects = (
        [["Weapon", "Table", "DF"], ["axe", "sharp", 5]],
        [["Name", "Down"], ["Dead", "x"]],
    )
    data = workbook(Hits=BOOK, Arms=arms, Cast=CAST, Hurts=effects, Notes=[["Name"], ["x"]])
    found = [(x.key, tab) for x, tab in lists_in(data)]
    assert found == [("weapons", "Arms"), ("effects", "Hurts"), ("characters", "Cast")]


def test_names_are_those_on_the_page_while_its_sheets_have_faults(tmp_path):
    (tmp_path / "cast.csv").write_text(
        as_csv([CAST[0], ["Bo", "pipe", 3, 3], ["bo", "pipe", 3, 3]])
    )
    work = Work(
        write(tmp_path, TEXT.replace("toughness =", 'characters_sheet = "cast.csv"\ncool =', 1))
    )
    work.type(C3="many", B4="Belly", D2="Keen")
    readable = work.draft.readable
    assert not work.draft.design and not readable.classified and not readable.has_every_sheet
    part = readable.design.classified
    assert part.locations.names == ("head", "belly", "arms", "legs")
    assert part.locations.tables == ("blunt", "keen")
    assert part.character_names.known == ["Bo", "Ann", "Thug"]
    assert [each.name for each in part.scenes] == ["The stairs"]
