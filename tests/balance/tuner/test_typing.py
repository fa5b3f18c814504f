"""The listed cells are typed into the designer's own file, which is then read again."""

import csv
import random
from dataclasses import asdict, replace
from itertools import pairwise

import pytest

import sim
from sim.balance.tuner import Tuning, sheet_change_lines
from sim.balance.tuner.edits import edits_between
from sim.core.listener import Listener
from sim.report import effects
from sim.views.suited import Suited
from tests.tables.typing_in import Book

WORKBOOKS = ["xlsx", "ods"]
ROWS = [("Head", 1, 1, 8), ("Arm", 2, 8, 3), ("Body", 9, 15, 4), ("Leg", 16, 20, 2)]
# A d20's header, its row, and perhaps a last line.
LAYOUTS = {
    "ranges": ("Roll|Location|Blunt", "{a}-{b}|{name}|{r}"),
    "from and to": ("From|To|Location|Blunt", "{a}|{b}|{name}|{r}"),
    "an empty to": ("From|To|Location|Blunt", "{a}|{to}|{name}|{r}"),
    "from zero": ("From|To|Location|Blunt", "{a0}|{b0}|{name}|{r}"),
    "percent": ("Chance|Location|Blunt", "{percent}%|{name}|{r}"),
    "percent with no sign": ("%|Location|Blunt", "{percent}|{name}|{r}"),
    "fractions": ("Chance|Location|Blunt", "{part}|{name}|{r}"),
    "ratios": ("Chance|Location|Blunt", "{n}/20|{name}|{r}"),
    "faces": ("Faces|Location|Blunt", "{n}|{name}|{r}"),
    "chance beside roll": ("Roll|Chance|Location|Blunt", "{a}-{b}|{percent}%|{name}|{r}"),
    "ratio beside roll": ("Roll|Chance|Location|Blunt", "{a}-{b}|{n}/20|{name}|{r}"),
    "two chances": ("Faces|Chance|Location|Blunt", "{n}|{part}|{name}|{r}"),
    "everything": (
        "Faces|From|To|d20|%|Location|Blunt|Effect",
        "{n}|{a}|{b}|{a}-{b}|{percent}|{name}|{r}|Ouch",
    ),
    "totals": ("Roll|Chance|Location|Blunt", "{a}-{b}|{percent}%|{name}|{r}", "|100%|Total|17"),
    "multipliers": ("Roll|Location|Blunt", "{a}-{b}|{name}|x{r}"),
    "three decimals": ("Roll|Location|Blunt", "{a}-{b}|{name}|{r}.000"),
}


def text_of(layout):
    header, row, *last = LAYOUTS[layout]
    rows = [
        row.format(
            name=name, r=r, a=a, b=b, to=b if b > a else "", a0=a - 1, b0=b - 1,
            n=b - a + 1, percent=5 * (b - a + 1), part=(b - a + 1) / 20,
        )
        for name, a, b, r in ROWS
    ]  # fmt: skip
    return "\n".join([header, *rows, *last])


def load(book, path, keys="", die=20):
    book.save(path)
    design = path.with_name("design.toml")
    design.write_text(f'format = 1\n[classified]\nsheet = "{path.name}"\nrules.die = {die}\n{keys}')
    return sim.load(design)


def edited(design, faces=None, ratings=(), dfs=()):
    part = design.classified
    table = part.locations.with_faces(faces) if faces else part.locations
    for row, rating in dict(ratings).items():
        table = table.with_rating([row], "blunt", rating)
    part = part.with_locations(table)
    for name, df in dict(dfs).items():
        part = part.with_weapons([name], "df", df)
    edits = edits_between(design.classified, part)
    return Tuning("optimal", edits=edits, design=replace(design, classified=part))


def type_in(book, tuning):
    for cell in (cell for edit in tuning.edits for cell in edit.cells):
        assert not book.at(cell.tab, cell.address).startswith("=")
        book.type(cell.tab, cell.address, cell.value)


def figures(design):
    return [(row.faces, row.ratings[0]) for row in design.classified.locations.rows]


def formulas(tuning):
    found = [cell for edit in tuning.edits for cell in edit.formulas]
    assert not any("value" in asdict(cell) for cell in found)
    return {f"{x.tab}!{x.address}": (x.formula, x.role, x.comes_to) for x in found}


def halves():
    header, *rows = text_of("chance beside roll").splitlines()
    return f"{header}||{header}\n{rows[0]}||{rows[2]}\n{rows[1]}||{rows[3]}"


@pytest.mark.parametrize("kind", ["csv", "md", *WORKBOOKS])
@pytest.mark.parametrize("layout", [*LAYOUTS, "halves"])
def test_every_layout(layout, kind, tmp_path):
    book = Book(Hits=halves() if layout == "halves" else text_of(layout))
    path, dice = tmp_path / f"sheet.{kind}", random.Random(layout + kind)
    design = load(book, path)
    for _ in range(4):  # each round starts from the file that the last one left
        ends = [0, *sorted(dice.sample(range(1, 20), 3)), 20]
        faces = [high - low for low, high in pairwise(ends)]
        ratings = [dice.randint(1, 9) for _ in ROWS]
        tuning = edited(design, faces, enumerate(ratings))
        type_in(book, tuning)
        design = load(book, path)
        assert figures(design) == list(zip(faces, ratings, strict=True))
        assert design.classified.locations == tuning.design.classified.locations


@pytest.mark.parametrize(
    ("rows", "faces"),
    [
        ("1|96|Body|3\n97|00|Head|8", [99, 1]),
        ("1|99|Body|3\n100|-|Head|8", [97, 3]),
        ("1|99|Body|3\n00||Head|8", [97, 3]),
    ],
)
def test_a_last_roll_that_leans_on_the_first(rows, faces, tmp_path):
    book, path = Book(Hits=f"From|To|Location|Blunt\n{rows}"), tmp_path / "sheet.csv"
    type_in(book, edited(load(book, path, die=100), faces))
    assert figures(load(book, path, die=100)) == [(faces[0], 3), (faces[1], 8)]


@pytest.mark.parametrize("kind", ["csv", "md", *WORKBOOKS])
def test_weapons_in_a_file_of_their_own(kind, tmp_path):
    arms, hits = Book(Arms="Weapon|Table|DF\nClub|Blunt|x2"), Book(Hits=text_of("faces"))

    def read():
        name = arms.save(tmp_path / f"arms.{kind}").name
        return load(hits, tmp_path / f"hits.{kind}", f'weapons_sheet = "{name}"')

    tuning = edited(read(), ratings={0: 7}, dfs={"Club": 5})
    for book, edit in zip((arms, hits), tuning.edits, strict=True):
        type_in(book, replace(tuning, edits=[edit]))
    assert (read().classified.weapons[0].df, figures(read())[0]) == (5, (1, 7))
    headings = [line.split()[4] for line in sheet_change_lines(tuning)[::2]]
    assert [name[:4] for name in headings] == ["hits", "arms"]


@pytest.mark.parametrize("kind", WORKBOOKS)
def test_merged_cells(kind, tmp_path):
    book = Book([("C3", "C4")], Hits=text_of("ranges").replace("Body|4", "Body|"))
    path = tmp_path / f"sheet.{kind}"
    tuning = edited(load(book, path), ratings={1: 6})
    assert "First unmerge C3, and type the merged value" in sheet_change_lines(tuning)[-1]
    book.merged = []
    book.type("Hits", "C4", "3")
    type_in(book, tuning)
    assert figures(load(book, path)) == [(1, 8), (7, 6), (7, 3), (5, 2)]


def test_rolls_of_dice_that_no_longer_give_the_chances(tmp_path):
    book = Book(Hits="2d6|Faces|Location|Blunt\n2-6|15|Head|8\n7|6|Arm|3\n8-12|15|Leg|2")
    tuning = edited(load(book, tmp_path / "sheet.csv", die=36), [14, 7, 15])
    assert sheet_change_lines(tuning)[-1].startswith('  Delete "2d6": those dice')
    assert set(saved(tuning.design, tmp_path)[0]["2d6"]) == {STALE}
    type_in(book, tuning)
    book.tabs["Hits"] = [row[1:] for row in book.tabs["Hits"]]
    assert figures(load(book, tmp_path / "sheet.csv", die=36)) == [(14, 8), (7, 3), (15, 2)]


HITS = """
Size of it|From|To|Location|Blunt|Club dmg|Half|Effect
2|1|=B2+A2-1|Head|8|=E2*Arms!C2|=A2*50|Dazed
8|=C2+1|=B3+A3-1|Left arm|3|=E3*Arms!C2|=A3*50|
6|=C3+1|=B4+A4-1|Right arm|=E3|=E4*Arms!C2|=A4*50|
4|=C4+1|=B5+A5-1|Leg|2|=E5*Arms!C2|=A5*50|Slow
"""
ARMS = "Weapon|Table|DF|On the head\nClub|Blunt|2|=C2*Hits!E2\nMaul|Blunt|=C2+2|=C3*Hits!E2"
STALE = "(out of date)"


@pytest.fixture(params=WORKBOOKS)
def game(request, tmp_path):
    book = Book(Hits=HITS, Arms=ARMS, Sums="=Hits!F3+1|=A1*2|=Hits!E5")
    path = tmp_path / f"game.{request.param}"
    keys = f'tables = ["Blunt"]\nweapons_sheet = "{path.name}#Arms"\n'
    return book, lambda more="": load(book, path, keys + more)


def saved(design, folder):
    """The columns of the saved location sheet and weapons, and the notices."""
    said, found = [], []
    sim.load(Listener(said.append).run(sim.save, design, folder / "saved"))
    for path in sorted((folder / "saved").glob("*.csv")):
        rows = csv.reader(path.read_text("utf-8-sig").splitlines())
        found.append({name: cells for name, *cells in zip(*rows, strict=True)})
    return *found, said


def test_a_formula_is_shown_with_its_value_and_never_typed_over(game):
    book, read = game
    tuning = edited(read(), ratings={1: 5, 2: 5})
    assert sheet_change_lines(tuning)[1:] == [
        "  E3: 5  left arm: blunt rating 3 → 5",
        "  These are formulas. Check each, and if it is off, change it or the cells it uses:",
        "    E4 is the formula =E3, and must come to 5  right arm: blunt rating 3 → 5",
        "  Other formulas that depend on these cells: F3 and F4.",
        "  Other formulas that depend on these cells, on tab Sums: A1 and B1.",
    ]
    type_in(book, tuning)
    assert figures(read()) == [(2, 8), (8, 5), (6, 5), (4, 2)]


def test_a_formula_that_would_follow_a_change_must_stay(game):
    book, read = game
    tuning = edited(read(), ratings={1: 5}, dfs={"Club": 3})
    needed = {cell: x for cell, x in formulas(tuning).items() if x[2]}
    assert needed == {"Hits!E4": ("=E3", "stays", "3"), "Arms!C3": ("=C2+2", "stays", "4")}
    type_in(book, tuning)
    for cell, (_, _, value) in needed.items():
        book.type(*cell.split("!"), f"={value}")
    assert figures(read()) == [(2, 8), (8, 5), (6, 3), (4, 2)]
    assert [weapon.df for weapon in read().classified.weapons] == [3, 4]


def test_a_df_that_is_a_formula_is_not_said_to_be_in_the_design_file(game):
    tuning = edited(game[1](), dfs={"Maul": 5})
    assert tuning.to_dict()["edits"][0]["cells"] == []
    assert sheet_change_lines(tuning)[2:] == [
        "    C3 is the formula =C2+2, and must come to 5  Maul: DF 4 → 5",
        "  Other formulas that depend on these cells: D3.",
    ]


def test_rolls_that_are_worked_out_from_a_column_of_faces(game):
    book, read = game
    tuning = edited(read(), [3, 7, 6, 4])
    type_in(book, tuning)
    assert figures(read()) == [(3, 8), (7, 3), (6, 3), (4, 2)]
    needed = {cell[5:]: x[2] for cell, x in formulas(tuning).items() if x[2]}
    assert needed == {"C2": "3", "B3": "4", "C3": "10"}
    assert needed == {cell: book.value("Hits", book.at("Hits", cell)) for cell in needed}


def test_a_saved_copy_marks_only_the_results_that_no_longer_hold(game, tmp_path):
    design = game[1]().with_rating("head", "blunt", 7).with_rating("left arm", "blunt", 5)
    hits, arms, said = saved(design, tmp_path)
    assert hits["Club dmg"] == [STALE, STALE, "6", "4"]  # the right arm keeps its 3
    assert hits["Half"] == ["100", "400", "300", "200"]
    assert hits["Effect"] == ["Dazed", "", "", "Slow"]
    assert arms["On the head"] == [STALE, STALE]
    words = ['under "Club dmg"', "old value of E4,", 'under "On the head"']
    assert all(x in text for x, text in zip(words, said, strict=True))


def test_a_saved_copy_follows_a_df_and_the_faces(game, tmp_path):
    hits, arms, _ = saved(edited(game[1](), [3, 7, 6, 4], dfs={"Club": 3}).design, tmp_path)
    assert hits["Size of it"] == ["3", "7", "6", "4"]
    assert hits["Half"] == [STALE, STALE, "300", "200"]
    assert hits["Club dmg"] == [STALE] * 4
    assert arms["On the head"] == [STALE, "32"]


def test_an_unedited_copy_keeps_every_result(game, tmp_path):
    hits, arms, said = saved(game[1](), tmp_path)
    assert (hits["Club dmg"], arms["On the head"], said) == (
        ["16", "6", "6", "4"],
        ["16", "32"],
        [],
    )


def test_the_printed_notes_have_no_old_result(game):
    design = game[1]('columns.notes = ["Size of it", "Club dmg"]').with_rating("head", "blunt", 7)
    [notes] = effects.tables(Suited(design))
    assert [row[3] for row in notes.rows] == [STALE, "6", "6", "4"]


def test_a_formula_that_cannot_be_traced_may_depend_on_anything(tmp_path):
    book = Book(Hits='Roll|Location|Blunt|Note\n1-9|Head|8|=INDIRECT("C"&2) ->8\n10-20|Leg|2|=C3')
    tuning = edited(load(book, tmp_path / "game.xlsx", 'tables = ["Blunt"]'), ratings={0: 7})
    assert sheet_change_lines(tuning)[-1].endswith("may depend on these cells: D2.")
    assert saved(tuning.design, tmp_path)[0]["Note"] == [STALE, "2"]


def test_heros_copy_is_marked_too(tmp_path):
    rows = "3d6|Location|STUNx|N STUN|BODYx|Twice\n3-9|Head|5|2|2|=C2*2\n10-18|Body|3|1|1|=C3*2"
    Book(Hits=rows).save(tmp_path / "hero.xlsx")
    (tmp_path / "design.toml").write_text('format = 1\n[hero]\nsheet = "hero.xlsx"\n')
    design = sim.load(tmp_path / "design.toml", set={"head.stunx": 4})
    assert saved(design, tmp_path)[0]["Twice"] == [STALE, "6"]
