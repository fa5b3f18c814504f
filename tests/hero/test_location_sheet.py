"""HERO's hit locations, from a sheet."""

import re
from datetime import date

import pytest

import sim
from sim.hero.locations import (
    COLUMNS,
    PARTS,
    STANDARD,
    locations_csv,
    multiplier_value,
    multiplier_words,
    read_locations,
    read_multiplier,
)
from sim.tables import holds_sheet
from sim.tables.sheet import LayoutNote
from tests.advice.following import cases, follow, refusal
from tests.tables import test_workbooks as ods
from tests.tables.making import workbook

PUBLISHED = """\
3d6 Roll,Location,STUNx,N STUN,BODYx,To Hit
3-5,Head,x5,x2,x2,-8 OCV
6,Hands,x1,x½,x½,-6 OCV
7-8,Arms,x2,x½,x½,-5 OCV
9,Shoulders,x3,x1,x1,-5 OCV
10-11,Chest,x3,x1,x1,-3 OCV
12,Stomach,x4,x1½,x1,-7 OCV
13,Vitals,x4,x1½,x2,-8 OCV
14,Thighs,x2,x1,x1,-4 OCV
15-16,Legs,x2,x½,x½,-6 OCV
17-18,Feet,x1,x½,x½,-8 OCV
"""
ROWS = [line.split(",") for line in PUBLISHED.splitlines()]
NUMBERS = [ROWS[0][:5]] + [
    [*row[:2], *(float(x[1:].replace("½", ".5")) for x in row[2:5])] for row in ROWS[1:]
]
THREE = "STUNx,N STUN,BODYx"
HEAD = f"3d6,Location,{THREE}"
OTHER_GAME = re.compile(r"(?i)classified|design|blunt|`|--set")


def as_csv(rows, separator=","):
    return "\n".join(separator.join(map(str, row)) for row in rows)


def as_markdown(rows):
    return as_csv([["", *row, ""] for row in [rows[0], ["-"] * len(rows[0]), *rows[1:]]], "|")


def as_ods(rows):
    def cell(x):
        number = f'office:value-type="float" office:value="{x}"'
        return ods.cell(x, 'office:value-type="string"' if isinstance(x, str) else number)

    return ods.ods(ods.table("".join(ods.row("".join(map(cell, row))) for row in rows)))


def figures(sheet):
    table = sheet.locations
    assert (table.headers, str(table.die)) == (COLUMNS, "3d6")
    return [[sheet.rolls([x]), x.location, *(y / PARTS for y in x.ratings)] for x in table.rows]


def warnings(sheet):
    return [x for x in sheet.source.notices if not isinstance(x, LayoutNote)]


@pytest.fixture
def read(tmp_path):
    """A spaced slash ends a line. Whatever is read must copy, and be safe from overwriting."""

    def call(content, name="hits.csv", tab=None):
        path, copy = tmp_path / name, tmp_path / "copy.csv"
        text = isinstance(content, str)
        path.write_bytes(content.replace(" / ", "\n").encode() if text else content)
        try:
            sheet = read_locations(path, tab)
        except ValueError as error:
            assert not OTHER_GAME.search(str(error).replace(str(path), ""))
            raise
        assert not OTHER_GAME.search(str(sheet.source.notices).replace(str(path), ""))
        copy.write_bytes(locations_csv(sheet))
        assert read_locations(copy, None).locations == sheet.locations
        assert holds_sheet(path) and holds_sheet(copy)
        return sheet

    return call


def test_the_standard_table(read):
    assert figures(STANDARD) == NUMBERS[1:]
    assert STANDARD.locations.tables == ("stunx", "n stun", "bodyx")
    assert STANDARD.locations.ways().tolist() == [10, 10, 36, 25, 54, 25, 21, 15, 16, 4]
    assert read(locations_csv(STANDARD)) == STANDARD
    assert "\r\n7,8,Arms,x2,x½,x½\r\n" in locations_csv(STANDARD).decode()


@pytest.mark.parametrize("rows", [ROWS, NUMBERS], ids=["published", "numbers"])
@pytest.mark.parametrize(
    ("name", "make"),
    [
        ("a.csv", as_csv),
        ("a.md", as_markdown),
        ("a.ods", as_ods),
        ("a.xlsx", lambda rows: workbook(Hits=rows)),
    ],
)
def test_each_kind_of_file(read, rows, name, make):
    sheet = read(make(rows), name)
    assert figures(sheet) == NUMBERS[1:]
    assert sheet.locations.text_headers == tuple(rows[0][5:])
    assert not warnings(sheet)


@pytest.mark.parametrize(
    "header",
    ["BODY X,N-Stun,STUN X", "Body×,NSTUN,StunX", "BODY Multiplier,Normal STUN,STUN Multiplier"],
)
def test_any_order_and_spelling(read, header):
    sheet = read(f"{header},Location,Roll / 1,2,3,All,3-18")
    assert figures(sheet) == [["3-18", "All", 3, 2, 1]]
    assert sheet.cells[0].ratings == ("C2", "B2", "A2")


def test_other_columns_are_text(read):
    sheet = read(
        f"Hit locations /  / {HEAD},OCV,Armor,d100,Notes,,Gear,Cost / "
        "3-5 and 18,A,1,1,1,-8,3,1-50,=Ouch,,Helm,2 / 6-17,B,2,2,2,0,6,51-00,,,Vest,5 / * A note"
    )
    assert sheet.locations.text_headers == ("OCV", "Armor", "d100", "Notes")
    assert sheet.locations.rows[0].texts == ("-8", "3", "1-50", "=Ouch")
    assert not warnings(sheet)


def test_tabs(read):
    other = [["Roll", "Location", "Cut"], ["1-100", "All", 3]]
    assert figures(read(workbook(Other=other, Hits=ROWS), "a.xlsx")) == NUMBERS[1:]
    both = workbook(Old=ROWS, New=NUMBERS)
    assert "a.xlsx#Old" in refusal(read, both, "a.xlsx")
    assert read(both, "a.xlsx", "New") == STANDARD


def test_ranges_that_became_dates(read):
    dates = {"3-5": date(2024, 3, 5), "7-8": date(2024, 8, 7), "10-11": date(2024, 10, 11)}
    sheet = read(workbook(Hits=[[dates.get(x[0], x[0]), *x[1:]] for x in NUMBERS]), "a.xlsx")
    assert sheet == STANDARD
    assert len(warnings(sheet)) == 3


def test_a_fraction_that_became_a_date_cell(read):
    book = workbook(Hits=[NUMBERS[0], ["3-18", "All", 1, date(2024, 1, 2), 1]])
    assert re.search("D2: All's N STUN .* a date", refusal(read, book, "a.xlsx"))


ON_3D6 = (
    'HERO\'s locations are rolled on 3d6; replace the rolls with a column "(3d6)" .* (3) to (18)'
)
OR_3D6 = 'or replace the rolls with a column "(3d6)" .* (3) to (18)'
REPLACED = rf"\1,Location,{THREE} / \2-\3,A,1,1,1"
TWO = f"Location,{THREE} / {{}},A,1,1,1 / {{}},B,2,2,2"
DATES = ("2-Jan", "01-Feb", "1/2/2024", "01/02", "2/1", "45293", "01. Mai", "1月2日")


@cases(
    (f"«Roll,{TWO.format('01-50', '51-00')}»", ON_3D6, REPLACED),
    (f"«d20,{TWO.format('1-10', '11+')}»", ON_3D6, REPLACED),
    (f"«2d6,{TWO.format('2-6', '7-12')}»", ON_3D6, REPLACED),
    (f"«d8+d12,{TWO.format('2-10', '11-20')}»", ON_3D6, REPLACED),
    (f"«From,To,{TWO.format('1,50', '51,100')}»", ON_3D6, REPLACED),
    (f"«Faces,{TWO.format(4, 6)}»", OR_3D6, REPLACED),
    (f"«Chance,{TWO.format('1/20', '19/20')}»", OR_3D6, REPLACED),
    (f"«Faces,{TWO.format(100, 116)}»", OR_3D6.removeprefix("or "), REPLACED),
    (f"3d6,{TWO.format('3-9', '«11»-18')}", "no row covers roll (10)"),
    ("3d6,Location,«STUN»,N STUN,BODYx / 3-18,A,1,1,1", 'no column is headed "(STUNx)"'),
    ("3d6,Location,STUNx,BODYx«» / 3-18,A,1,1,1", 'no column is headed "(N STUN)"', r",\1"),
    (f"{HEAD}«,Stun X» / 3-18,A,1,1,1«,2»", "could each be STUNx; keep one", ""),
    ("«Nothing» / 3-18,A,1,1,1", 'a header such as "(.*?)"'),
    ('«{"a": 1}»', "under a row of headers", f"{HEAD} / 3-18,A,1,1,1"),
    *((f"{HEAD} / 3-18,A,1,«{x}»,1", "a date.* as in (.*)") for x in DATES),
    *((f"{HEAD} / 3-18,A,1,«{x}»,1", "D2: .* or (x1/2)") for x in ("", "half", "-1", "#REF!")),
    (f"{HEAD} / 3-18,A,1,«0.333»,1", "the nearest is (x⅓)"),
    (f"{HEAD} / 3-18,A,1,«x11/2»,1", "write (x1 1/2)"),
)
def test_advice_works(read, case):
    assert follow(read, *case).locations.headers == COLUMNS


@pytest.mark.parametrize(
    "sheet",
    [
        f"3d6,Area,Zone,{THREE} / 3-9,A,C,1,1,1 / 10-18,B,D,2,2,2",
        f"Melee,Ranged,{TWO.format('3-9,3-7', '10-18,8-18')}",
        f"3d6,Front,Extra,{THREE} / 3-9,A,Words,1,1,1 / 10-18,B,Words,2,2,2",
        f"3d6,Roll,{TWO.format('3-9,3-7', '10-18,8-18')}",
    ],
)
def test_the_advice_on_columns_settles_them(write_design, caplog, sheet):
    text, sheet = 'format = 1\n[hero]\nsheet = "locations.csv"\n', sheet.replace(" / ", "\n")
    try:
        sim.load(write_design(text=text, sheet=sheet))
        said = caplog.text
    except sim.InputError as error:
        said = str(error)
    caplog.clear()
    line = re.search(r"under \[hero\], as in `(.*?)`", said)[1]
    design = sim.load(write_design(text=text + line, sheet=sheet))
    assert figures(design.hero.sheet) == [["3-9", "A", 1, 1, 1], ["10-18", "B", 2, 2, 2]]
    assert not caplog.messages


@cases(
    (f"«d20»,{TWO.format('3-9', '10-18')}", "HERO's locations are rolled on (3d6)", r"\1"),
)
def test_a_notice_can_be_settled(read, case):
    marked, advice, fix = case
    (said,) = warnings(read(re.sub("[«»]", "", marked)))
    found = re.search(advice, said)
    assert not warnings(read(re.sub("«.*?»", found.expand(fix), marked)))


@pytest.mark.parametrize(
    ("parts", "values"),
    [
        (0, [0, "x0"]),
        (200, [0.333333333, "0,333333", "⅓", "1/3"]),
        (300, ["x½", "×1/2", "½x", ".5", "1⁄2", "X 1 / 2"]),
        (900, [1.5, "1,5", "1½", "1 ½", "1 1/2", "x1 1/2", "3/2", "1.500"]),
        (1200, [2, "2x", "*2", "'2", "ｘ２"]),
        (60_000, [100]),
    ],
)
def test_multipliers(parts, values):
    assert [read_multiplier(value) for value in values] == [parts] * len(values)


@pytest.mark.parametrize(
    "value",
    [
        True,
        None,
        [1],
        float("nan"),
        -1,
        101,
        1e-9,
        "",
        "x",
        "x2x",
        "1/0",
        "1/7",
        "1 3/2",
        "01.05",
        "50%",
        "1.5½",
        "2²",
    ],
)
def test_what_is_no_multiplier(value):
    assert refusal(read_multiplier, value).startswith("the multiplier is ")


def test_multipliers_read_back():
    assert list(map(multiplier_words, (0, 1200, 300, 900, 180, 700))) == [
        "0",
        "2",
        "½",
        "1½",
        "0.3",
        "1 1/6",
    ]
    assert [repr(multiplier_value(parts)) for parts in (1200, 300)] == ["2", "0.5"]
    for parts in [*range(2 * PARTS), *range(99 * PARTS, 100 * PARTS + 1)]:
        assert read_multiplier(multiplier_words(parts)) == parts
        assert read_multiplier(multiplier_value(parts)) == parts
