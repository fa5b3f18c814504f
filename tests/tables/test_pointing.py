"""A design says which cells its table is in, and what each column is."""

import pytest

import sim
from sim.cli import run
from sim.tables.cells.ranges import CellRange, split_range
from tests.tables.typing_in import Book

RATINGS = {"cut": {"crest": 7, "ribs": 3}, "bash": {"crest": 5, "ribs": 4}}
BOTH = 'tables = ["Cut", "Bash"]\n'
BY_LETTER = (
    'columns = {{ roll = "{0} {1}", location = "{0} {2}", Cut = "{0} {3}", Bash = "{0} {4}" }}'
)
TWO = """
Bestiary, draft 4
|
|Toad||||Finds|
|d6|Location|Cut|Bash|d6|Coins
|1-3|Eye|1|1|1-5|2
|4-6|Back|2|2|6|9
|Newt
|1-2|Crest|7|5
|3-6|Ribs|3|4
"""
POINTED = {
    "under a header further up": (TWO, "B8:E9", ""),
    "open below": (TWO, "$b$8:e", ""),
    "no header": (
        "1-2|Crest|7|5\n3-6|Ribs|3|4",
        "",
        BOTH + BY_LETTER.format("column", *"ABCD"),
    ),
    "one header twice": (
        "x|x|Rating|Rating\nCrest|2|5|7\nRibs|6|4|3",
        "A1:D3",
        BOTH + 'columns = { last_roll = "column B", location = "column A", Cut = "column D", '
        'Bash = "column C" }',
    ),
    "other words": (
        "Wo|Ab|Schnitt|Seite|Bash\nCrest|1|7|12|5\nRibs|3|3|13|4",
        "",
        BOTH + 'columns = { first_roll = "Ab", location = "Wo", Cut = "Schnitt" }',
    ),
    "counts": (
        "Location|Odds in six|Cut|Bash\nCrest|2|7|5\nRibs|4|3|4",
        "",
        'columns = { chance = "Odds in six" }',
    ),
    "sideways": (
        "Newt\nRoll|1-2|3-6\nLocation|Crest|Ribs\nCut|7|3\nBash|5|4",
        "A2:C5",
        'columns = { roll = "row 2" }',
    ),
    "a column that disagrees": (
        "Roll|Chance|Location|Cut|Bash\n1-2|90%|Crest|7|5\n3-6|10%|Ribs|3|4",
        "",
        'columns = { scratch = ["Chance", "Gone"] }',
    ),
}


@pytest.fixture
def design(tmp_path):
    def write(book, cells, keys="", name="a.csv"):
        (book if isinstance(book, Book) else Book(Hits=book)).save(tmp_path / name)
        text = f'format = 1\n[classified]\nsheet = "{name}#{cells}"\nrules.die = 6\n{keys}'
        (tmp_path / "design.toml").write_text(text)
        return tmp_path / "design.toml"

    return write


@pytest.mark.parametrize(
    ("written", "tab", "cells"),
    [
        ("Hits!B4:H16", "Hits", CellRange(4, 1, 16, 7)),
        ("'Jo''s hits!'!$H$16:$B$4", "Jo's hits!", CellRange(4, 1, 16, 7)),
        ("a7:c10", None, CellRange(7, 0, 10, 2)),
        ("Hits: B4", "Hits: B4", None),
        ("B4", "B4", None),
    ],
)
def test_cells_as_they_are_written(written, tab, cells):
    assert split_range(written) == (tab, cells)


@pytest.mark.parametrize("name", ["a.csv", "a.xlsx", "a.ods"])
@pytest.mark.parametrize("case", POINTED)
def test_it_is_read_in_silence_and_its_copy_too(design, tmp_path, caplog, case, name):
    path = design(*POINTED[case], name=name)
    loaded = sim.load(path)
    assert loaded.ratings == RATINGS and loaded.classified.locations.ways().tolist() == [2, 4]
    assert not caplog.messages
    copy = sim.save(loaded, tmp_path / "copy")
    assert sim.load(copy).classified.sheet == loaded.classified.sheet
    # Either may stand in for the design's own sheet.
    for other in (copy.with_name("locations.csv"), tmp_path / name):
        assert sim.load(path, sheet=other).classified.sheet == loaded.classified.sheet


@pytest.mark.parametrize("case", POINTED)
def test_the_tuner_names_the_cell_in_the_file(design, case):
    book, cells, keys = POINTED[case]
    rib = sim.load(design(book, cells, keys)).classified
    address = rib.sheet.cells[1].ratings[rib.locations.tables.index("cut")]
    (book := Book(Hits=book)).type(None, address, "11")
    assert sim.load(design(book, cells, keys)).ratings["cut"] == {"crest": 7, "ribs": 11}


def test_lines_of_a_markdown_page(design):
    book = "Roll|Location|Cut|Bash\n1-6|Eye|1|1\n1-2|Crest|7|5\n3-6|Ribs|3|4"
    assert sim.load(design(book, "A4:D5", name="a.md")).ratings == RATINGS


@pytest.mark.parametrize("keys", ['tables = ["Cut"]', 'columns.roll = "Roll"'])
def test_no_command_speaks_of_a_title_once_the_columns_are_settled(design, capsys, keys):
    book = "Newt\n|\nRoll|Location|Cut\n1-2|Crest|7\n3+|Ribs|3\nTotal||10"
    assert run(["check", "-d", str(design(book, ""))]) == 0
    assert "left out row" in capsys.readouterr().err
    for command in (["check"], ["sweep", "classified", "--df", "2"]):
        assert run([*command, "-d", str(design(book, "", keys))]) == 0
        assert "a.csv" not in capsys.readouterr().err


def test_effects_under_the_designers_own_headers(design, tmp_path):
    keys = 'columns = { 1DI = "Light", "2DI cut" = "column E", notes = "3DI" }\n'
    keys += "effects = { Dazed = {}, Bleeding = {} }"
    book = "Roll|Location|Cut|Light||3DI\n1-2|Crest|3|Dazed|Bleeding|see p. 4\n3-6|Ribs|0|||"
    loaded = sim.load(design(book, "", keys))
    for each in (loaded, sim.load(sim.save(loaded, tmp_path / "copy"))):
        # At Toughness 4, 3 x 2 is a 1DI and 3 x 5 a 2DI.
        frame = sim.classified.sweep(design=each, df=[2, 5], toughness=4, cool=0, effect="all")
        assert frame.query("p_effect > 0")[["df", "effect"]].values.tolist() == [
            [2, "Dazed"],
            [5, "Bleeding"],
        ]


PLAIN = "Roll|Location|Cut|Bash|1DI\n1-2|Crest|7|5|Dazed\n3-6|Ribs|3|4|"


@pytest.mark.parametrize(
    ("cells", "keys", "cause"),
    [
        ("A1:D3", "", 'column E ("1DI") is just outside the cells A1:D3'),
        ("A1:E2", "", "row 3 is just outside the cells A1:E2"),
        ("H1:K9", "", "found no table in the cells H1:K9"),
        ("", BOTH + BY_LETTER.format("column", *"ABDC"), 'column D is now headed "Bash"'),
        ("", 'columns.location = "column K"', "column K is empty, or outside the table"),
        ("", 'columns.location = "B"', 'by its letter it is "column B"'),
        ("", 'columns = { roll = "Roll", location = "column A" }', "are one column"),
        ("", 'columns = { roll = "Roll", chance = "Cut" }', "each give the rolls; keep one"),
        ("", 'columns.Cut = "column C"', 'unknown key "Cut"'),
    ],
)
def test_pointing_that_misses(design, cells, keys, cause):
    with pytest.raises(sim.InputError) as caught:
        sim.load(design(PLAIN, cells, keys))
    assert cause in str(caught.value)


def test_heros_locations(tmp_path):
    Book(Hits="Ours\n3-9|High|4|2|2\n10-18|Low|2|1|1").save(tmp_path / "a.xlsx")
    headers = ("roll", "location", "STUNx", '"N STUN"', "BODYx")
    pairs = ", ".join(f'{key} = "column {x}"' for key, x in zip(headers, "ABCDE", strict=True))
    path = tmp_path / "design.toml"
    path.write_text(f'format = 1\n[hero]\nsheet = "a.xlsx#Hits!A2:E3"\ncolumns = {{ {pairs} }}')
    loaded = sim.load(path)
    assert loaded.hero.locations.ways().tolist() == [81, 135]
    assert sim.load(sim.save(loaded, tmp_path / "copy")).hero.sheet == loaded.hero.sheet


ARMS = "Armoury\nGun|Kind|Power|Weapon\nPin|Cut|2|no\nOar|Bash|5|no\n|\nOld\nAxe|Cut|9|no"
NAMED = '{ name = "Gun", table = "Kind", df = "Power" }'
LETTERS = '{ name = "column A", table = "column B", df = "column C" }'


@pytest.mark.parametrize(
    ("cells", "columns", "weapons"),
    [
        ("A2:D4", NAMED, {"Pin": 2, "Oar": 5}),
        ("A7:C", NAMED, {"Axe": 9}),
        ("A1:C4", LETTERS, {"Pin": 2, "Oar": 5}),
        ("A3:C4", LETTERS, {"Pin": 2, "Oar": 5}),
    ],
)
def test_a_list(design, tmp_path, caplog, cells, columns, weapons):
    keys = f'{BOTH}weapons_sheet = "a.xlsx#Arms!{cells}"\nweapons_columns = {columns}'
    loaded = sim.load(design(Book(Hits=PLAIN, Arms=ARMS), "Hits", keys, "a.xlsx"))
    assert loaded.weapons == weapons and not caplog.messages
    assert sim.load(sim.save(loaded, tmp_path / "copy")).weapons == weapons
