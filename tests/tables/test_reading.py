"""Whole files."""

from pathlib import Path

import pytest

from sim.core import limits
from sim.core.errors import InputError
from sim.tables import holds_sheet, read_sheet, split_tab
from tests.tables.making import STARTER, flat, read, refusal, starter_text, workbook

HEADER = "Roll,Location,Blunt,Lethal"
RANGES = starter_text(HEADER, "{low}-{high},{name},{blunt},{lethal}")
ENDS = starter_text("From,To,Location,Blunt,Lethal", "{low},{high},{name},{blunt},{lethal}")
CHANCES = starter_text("Location,%,Blunt,Lethal", "{name},{faces},{blunt},{lethal}")
ROWS = [line.split(",") for line in RANGES.splitlines()]
WEAPONS = "Weapon,DF,Min,Max\nclub,2,2,4\nknife,4,4,6\n"


def markdown(text):
    header, *rows = (f"| {line.replace(',', ' | ')} |" for line in text.splitlines())
    return "\n".join([header, "|---|---|", *rows, ""])


@pytest.mark.parametrize(
    "text",
    [
        RANGES.replace("44-53", f"{HEADER.upper()}\n44-53"),
        RANGES.replace("44-53", "\nLimbs,see below\n44-53"),
        RANGES + "* Ratings are a draft, as of 2024\n",
        RANGES + "\nVersion,3\nChecked,by,2,3\n",
        RANGES + "\n" + WEAPONS,
        WEAPONS + "\n" + RANGES,
        RANGES + "Total,,56,54\nAverage,,4.7,4.5\n",
        RANGES + "1-100,Total,56,54\n",
        RANGES + ",,56,54\n",
        ENDS + "606,694,Total,56,54\n",
        ENDS + ",100,Sum,,\n",
        CHANCES + ",100,,\n",
        CHANCES + "Yhteensä,100,,\n",
        CHANCES.replace("shoulder", "Subtotal,43,,\nshoulder"),
        "```csv\n" + RANGES + "```\n",
    ],
    ids=range(15),
)
def test_rows_that_are_no_part_of_the_table_get_a_notice(tmp_path, text):
    sheet = read(tmp_path, text)
    assert flat(sheet) == STARTER
    assert any("left out row" in notice for notice in sheet.source.notices)


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        (RANGES.replace("neck,7,6", "neck,7,5,6"), "row 3 has more cells than the header"),
        (RANGES.replace("neck", ""), "B3: the location is empty"),
        (RANGES.replace("foot", ""), "B13: the location is empty"),
        (CHANCES.replace("foot", ""), "A13: the location is empty"),
        (RANGES.replace("neck", "#REF!"), "B3: the location is the error"),
        (RANGES + "101,eye,,\n", "eye goes up to roll 101"),
        (RANGES + "97-100,,9,9\n", "both claim rolls 97-100"),
        (RANGES + ",eye,9,9\n", "A14: eye's roll is empty"),
        (RANGES + "\n,eye,9,9\n", "A15: eye's roll is empty"),
        (RANGES.replace("neck,7,6", "neck"), "D3: neck's Lethal rating is empty"),
        (RANGES + "\n" + RANGES, "the rolls start again in row 16"),
        (RANGES + "\n" + ENDS, "more than one location table, at row 1 and row 15"),
        (RANGES.partition("\n")[2], "no header row"),
        (HEADER, "no rows under it"),
        (starter_text("Roll,Location", "{low}-{high},{name}"), "has no ratings"),
        ("Dear diary", "no location table"),
    ],
    ids=range(16),
)
def test_refusals(tmp_path, text, fault):
    assert fault in refusal(tmp_path, text)


def test_listed_tables(tmp_path):
    assert 'did you mean "Lethal"' in refusal(tmp_path, RANGES, tables=["blunt", "lethl"])
    table = read(tmp_path, RANGES.replace("7,6", "7,6?"), tables=["BLUNT"]).locations
    assert (table.headers, table.rows[1].texts) == (("Blunt",), ("6?",))


def test_tables_with_names_that_could_mean_rolls(tmp_path):
    table = read(tmp_path, "Location,Chance,Min,Max\nHead,50%,1,2\nLeg,50%,3,5").locations
    assert (table.headers, table.rows[1].ratings) == (("Min", "Max"), (3, 5))


def test_one_location_on_several_rows(tmp_path):
    table = read(tmp_path, RANGES.replace("shin", "KNEE")).locations
    assert table.rows_at("knee") == [9, 10]


@pytest.mark.parametrize("name", ["<b>", "=1+1", "$5_$", "[/b]", "_x", "a|b", "Épaule", "None"])
def test_names_stay_text(tmp_path, name):
    def edit(tab):
        tab["B2"] = name
        tab["B2"].data_type = "s"

    for file, content in {
        "a.csv": RANGES.replace("head", name),
        "a.md": markdown(RANGES).replace("head", name.replace("|", "\\|")),
        "a.xlsx": workbook(edit, One=ROWS),
    }.items():
        assert read(tmp_path, content, file).locations.rows[0].location == name


def test_two_tabs_with_tables(tmp_path):
    data = workbook(Old=ROWS, New=ROWS, Weapons=[x.split(",") for x in WEAPONS.split()])
    message = refusal(tmp_path, data, "book.xlsx")
    assert 'tab "Old" (row 1) and tab "New" (row 1); pick one, as in book.xlsx#Old' in message
    assert read(tmp_path, data, "book.xlsx", tab="new").source.tab == "New"


def test_markdown_with_other_tables(tmp_path):
    crits = markdown("d6,Result\n1-3,Stunned\n4-6,Down")
    page = f"# Weapons\n{markdown(WEAPONS)}\n{crits}\n# People\n{markdown(RANGES)}"
    assert flat(read(tmp_path, page, "rules.md")) == STARTER
    page += f"\n# Beasts\n{markdown(ENDS)}"
    assert "rules.md#People" in refusal(tmp_path, page, "rules.md")
    assert read(tmp_path, page, "rules.md", tab="beasts").roll_style == "from-to"


def test_merged_cells(tmp_path):
    def edit(tab):
        for cells in ("B2:B3", "D2:D3", "C5:D5"):
            tab.merge_cells(cells)

    sheet = read(tmp_path, workbook(edit, One=ROWS), "book.xlsx")
    assert flat(sheet) == [STARTER[0], (8, 10, "head", 7, 6), *STARTER[2:]]
    assert sheet.cells[1].ratings == ("C3", "D3") and {"D2", "D3"} <= sheet.source.merged
    assert "merged" in sheet.source.notices[0]


def test_stray_cells(tmp_path):
    def edit(tab):
        tab["XFD1048576"], tab["ZZ5"] = 3, 4

    assert flat(read(tmp_path, workbook(edit, One=ROWS), "book.xlsx")) == STARTER


def test_a_column_of_formulas_with_no_values(tmp_path):
    rows = [ROWS[0], *([*row[:3], "=C2+1"] for row in ROWS[1:])]
    message = refusal(tmp_path, workbook(One=rows), "book.xlsx")
    assert 'tab "One": cell D2: head\'s Lethal rating is a formula with no saved value' in message


def test_a_flood_of_faults_is_cut_short(tmp_path):
    text = HEADER + "".join(f"\n{n},x,-1,-1" for n in range(1, 101))
    assert len(refusal(tmp_path, text, tables=["blunt"]).splitlines()) == 51


@pytest.mark.parametrize("rows", [10_001, 20_000])
def test_too_many_rows(tmp_path, rows):
    text = HEADER + "".join(f"\n{n},x,1,1" for n in range(1, rows + 1))
    assert "limit of 10,000 rows" in refusal(tmp_path, text, die=10_000)
    assert holds_sheet(tmp_path / "sheet.csv")


def test_the_most_rows(tmp_path):
    text = HEADER + "".join(f"\n{n},x{n},1,1" for n in range(1, 10_001))
    assert len(read(tmp_path, text, die=10_000).locations.rows) == 10_000


def test_too_many_bytes_and_a_missing_file(tmp_path):
    assert "limit of 10 MB" in refusal(tmp_path, b" " * (limits.SHEET_BYTES + 1))
    with pytest.raises(InputError, match="no such file"):
        read_sheet(tmp_path / "none.csv")


def test_split_tab(tmp_path):
    for name in ("a#1.csv", "b#2.xlsx"):
        (tmp_path / name).touch()
    assert split_tab("book.xlsx#Tab #2") == (Path("book.xlsx"), "Tab #2")
    assert split_tab("book.xlsx") == split_tab("book.xlsx#") == (Path("book.xlsx"), None)
    assert split_tab("c#/book.xlsx") == (Path("c#/book.xlsx"), None)
    assert split_tab(tmp_path / "a#1.csv") == (tmp_path / "a#1.csv", None)
    assert split_tab(tmp_path / "b#2.xlsx#Tab") == (tmp_path / "b#2.xlsx", "Tab")


@pytest.mark.parametrize(
    ("text", "held"),
    [
        ("d20,Area,Blunt\n1-9,a,\n10-20,b,x", True),
        ("Heitto,Osuma,Isku\n1-3,a,1\n4-6,b,2", True),
        ("3d6,Location,STUNx\n3-5,head,5\n6,hand,1", True),
        (HEADER, True),
        ("kind,location,toughness,detail\ncliff,head,2-4,x\ncliff,hand,2-4,y", False),
        ('[{"location": "head", "df": 1}]', False),
        ("", False),
        ("PK\x03\x04", False),
    ],
    ids=range(8),
)
def test_holds_sheet(tmp_path, text, held):
    (tmp_path / "a.csv").write_text(text)
    assert holds_sheet(tmp_path / "a.csv") is held
    if text[:1].isalnum() and "\x03" not in text:
        (tmp_path / "a.xlsx").write_bytes(workbook(One=[x.split(",") for x in text.split()]))
        assert holds_sheet(tmp_path / "a.xlsx") is held


def test_only_a_file_holds_a_sheet(tmp_path):
    assert not any(map(holds_sheet, [tmp_path, tmp_path / "none.csv", Path("a\0b")]))
