"""A design says which cells its table is in, and what each column is."""

import random
import tempfile

import pytest

import sim
from sim.cli import run
from sim.tables.cells.ranges import CellRange, split_range
from tests.tables.typing_in import Book

RATINGS = {"cut": {"crest": 7, "ribs": 3}, "bash": {"crest": 5, "ribs": 4}}
TRIES = 200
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
    "a title with a number": (
        "Draft|4\nWurf|Wo|Cut|Bash\n1-2|Crest|7|5\n3-6|Ribs|3|4",
        "A1:D4",
        "",
    ),
    "the nearest header above": (
        "Roll|Location|Cut|Bash\n1-6|Eye|1|1\nd6|Wo|Bash|Cut\n1-2|Crest|5|7\n3-6|Ribs|4|3",
        "A4:D5",
        "",
    ),
    "left and right": (
        "L|R|Location|Cut|Bash\n1|2|Crest|7|5\n3-5|6|Ribs|3|4",
        "",
        'columns.roll = ["L", "R"]',
    ),
    "a column that was replaced": (
        "Roll|Location|Cut|Bash|\n1-2|Crest|1|5|7\n3-6|Ribs|1|4|3",
        "",
        BOTH + 'columns = { Cut = "column E", scratch = "Cut" }',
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
        (
            "",
            BOTH + BY_LETTER.format("column", *"ABDC"),
            "column D isn't the one that is now headed",
        ),
        ("", 'tables = ["Bash"]\ncolumns.Bash = "column C"', 'now headed "Bash"; give "Bash"'),
        ("", 'columns.location = "column E"', 'now headed "Location"'),
        ("", 'columns.scratch = "Bahs"', 'did you mean "Bash"'),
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


@pytest.mark.parametrize(
    ("book", "cells", "keys", "cause"),
    [
        ("From|Location|Cut\n1|Crest|7\n3|Ribs|3\n5|Tail|1", "A1:C3", "", "row 4 is just outside"),
        ("To|Location|Cut\n1|Crest|7\n3|Ribs|3\n6|Tail|1", "A3:C4", "", "row 2 is just outside"),
        (
            "From|1|3|5\nLocation|Crest|Ribs|Tail\nCut|7|3|1",
            "A1:C3",
            'columns.first_roll = "row 1"',
            "column D is just outside the cells A1:C3",
        ),
        (
            "Roll|Location|Cut|Bash\n1-2|Crest|7|5\nRoll|Location|Bash|Cut\n3-6|Ribs|4|3",
            "A1:D4",
            "",
            "row 3 heads the tables in another order",
        ),
        (
            "Roll|Location|x|x\n1-6|Crest|7|5",
            "",
            'tables = ["Cut"]\ncolumns.Cut = "x"',
            'several are headed "x"',
        ),
    ],
)
def test_what_would_be_misread_is_refused(design, book, cells, keys, cause):
    with pytest.raises(sim.InputError, match=cause):
        sim.load(design(book, cells, keys))


@pytest.mark.parametrize(("cells", "ways"), [("A1:C3", [2, 4]), ("A4:C5", [4, 2])])
def test_first_rolls_of_the_next_table_are_no_part_of_this_one(design, cells, ways):
    book = "From|Location|Cut\n1|Crest|7\n3|Ribs|3\n1|Eye|1\n5|Tail|2"
    assert sim.load(design(book, cells)).classified.locations.ways().tolist() == ways


def test_an_open_end_needs_the_die_to_be_given(design):
    path = design("Ab|Location|Cut\n1|Crest|7\n15|Ribs|3", "A1:C3", 'columns.first_roll = "Ab"')
    path.write_text(path.read_text().replace("rules.die = 6", ""))
    with pytest.raises(sim.InputError, match="the die can't be told"):
        sim.load(path)
    assert sim.load(path, set="die=100").classified.locations.ways().tolist() == [14, 86]


def test_tables_that_are_named_by_numbers_are_saved(design, tmp_path):
    keys = 'tables = ["1", "2"]\ncolumns = { roll = "d6", location = "Wo" }'
    loaded = sim.load(design("d6|Wo|1|2\n1-6|Ribs|3|4", "A1:D2", keys))
    copy = sim.load(sim.save(loaded, tmp_path / "copy"))
    assert copy.ratings == {"1": {"ribs": 3}, "2": {"ribs": 4}}


def test_a_helper_row_of_a_table_that_lies_sideways(design):
    book = "Roll|1-2|3-6\nLocation|Crest|Ribs\nCut|7|3\nBash|5|4\nTwice|=B3*2|=C3*2"
    path = design(book, "", 'columns.roll = "row 1"', "a.xlsx")
    copy = sim.save(sim.load(path), path.parent / "copy").with_name("locations.csv")
    assert sim.load(path).ratings == sim.load(path, sheet=copy).ratings == RATINGS


def test_a_draft_is_read_only_as_the_design_says(design, tmp_path):
    book = "Roll|Location|Cut|New|Plot\n1-2|Crest|1|7|spy\n3-6|Ribs|1|{}|"
    keys = 'tables = ["Cut"]\ncolumns = { Cut = "New", scratch = "Plot" }'
    path, draft = design(book.format(3), "", keys), tmp_path / "draft.csv"
    Book(Hits=book.format(4)).save(draft)
    table = sim.load(path, sheet=draft).classified.locations
    assert table.ratings("cut").tolist() == [7, 4] and table.scratch == (0,)
    Book(Hits=book.format("?")).save(draft)
    with pytest.raises(sim.InputError, match="cell D3"):
        sim.load(path, sheet=draft)


def test_any_pointing_gives_a_table_or_a_refusal(design, tmp_path):
    chance = random.Random(24)
    texts = ["", "-", "1", "6", "00", "3-6", "4+", "50%", "x2", "Roll", "From", "Cut", "1DI", "Eye"]
    jobs = ["roll", "first_roll", "last_roll", "chance", "location", "Cut", "1DI", "scratch"]
    for _ in range(TRIES):
        book, cells, keys = chance.choice([*POINTED.values()])
        book = Book(Hits=book)
        for row in chance.choices(book.tabs["Hits"], k=chance.randrange(3)):
            place = chance.randrange(len(row))
            row[place : place + chance.randrange(2)] = [chance.choice(texts)]
        if chance.random() < 0.4:
            ends = (chance.choice("ABCDEF") + chance.choice(["", *"0123459"]) for _ in range(2))
            cells = ":".join(ends)
        if chance.random() < 0.4:
            names = [*texts[1:], *(f"{x} {y}" for x in ("row", "column") for y in "1234AC")]
            pairs = (f'{x} = "{chance.choice(names)}"' for x in chance.sample(jobs, 2))
            keys = f"{BOTH}columns = {{ {', '.join(pairs)} }}"
        try:
            loaded = sim.load(design(book, cells, keys, chance.choice(["a.csv", "a.md"])))
        except sim.InputError:
            continue
        assert loaded.classified.locations.ways().sum() == 6
        copy = sim.save(loaded, tempfile.mkdtemp(dir=tmp_path))
        assert sim.load(copy).classified.sheet == loaded.classified.sheet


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


def test_a_row_with_no_cell_to_change_is_not_sent_to_the_design_file(design, capsys):
    keys = 'weapons.axe = { table = "Cut", df = 3 }\n[[goals]]\nname = "g"\nmetric = "p_0di"\n'
    keys += 'weapon = "axe"\ntoughness = 8\ncool = 0\nmin = 0.8'
    path = design("From|Location|Cut\n1|Crest|7\n3|Ribs|1", "", keys)
    assert run(["tune", "--vary", "ranges", "-d", str(path), "-o", str(path.parent / "new")]) == 0
    said = capsys.readouterr().out
    assert "A3: 2" in said and "design file" not in said


def test_a_list_that_has_outgrown_its_cells(design):
    book = Book(Hits=PLAIN, Arms="Weapon|Table|DF|Difficulty\nPin|Cut|2|4")
    keys = f'{BOTH}weapons_sheet = "a.xlsx#Arms!A1:{{}}"\n'
    with pytest.raises(sim.InputError, match=r'column D \("Difficulty"\) is just outside'):
        sim.load(design(book, "Hits", keys.format("C"), "a.xlsx"))
    for more, difficulty in (("", 4), ('weapons_columns.scratch = "Difficulty"', None)):
        loaded = sim.load(design(book, "Hits", keys.format("D") + more, "a.xlsx"))
        assert loaded.classified.weapon("Pin").difficulty == difficulty


def test_the_advice_for_a_table_that_lies_sideways(design):
    book = "Location|Crest|Ribs\nRoll|1-2|3-6\nCut|7|3\nBash|5|4"
    with pytest.raises(sim.InputError, match='as in `roll = "row 2"`'):
        sim.load(design(book, ""))
    assert sim.load(design(book, "", 'columns.roll = "row 2"')).ratings == RATINGS
