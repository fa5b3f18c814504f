"""A formula's saved value counts only if the workbook vouches for it."""

import re
import zipfile
from functools import partial

import pytest

import sim
from sim.classified.weapons_sheet import WEAPONS
from sim.hero.locations import read_locations
from sim.tables import read_sheet
from sim.tables.lists.entry_reading import read_list
from tests.bench.cellar import Work, write
from tests.tables.making import SAMPLES, flat, read, refusal, rewritten, with_calculation
from tests.tables.typing_in import Book

HITS = "d6|Location|Cut|Bash\n1-2|Head|3|=C2 ->9\n3-6|Body|2|2"
ON_OPENING = '<calcPr calcId="124519" fullCalcOnLoad="1"/>'
MANUAL = '<calcPr calcId="191029" calcMode="manual"/>'
CHAIN = b'<Relationship Id="c" Type="relationships/calcChain" Target="calcChain.xml"/>'


@pytest.fixture
def book(tmp_path):
    def make(rows=HITS, settings=ON_OPENING, **tabs):
        path = Book(Hits=rows, **tabs).save(tmp_path / "sheet.xlsx")
        path.write_bytes(with_calculation(path.read_bytes(), settings))
        return path

    return make


def cells_refused(reader, *arguments, **keywords):
    with pytest.raises(sim.InputError) as caught:
        reader(*arguments, **keywords)
    (fault,) = map(str, caught.value.faults)
    assert re.search("may be old; recalculate .*Ctrl.Shift.F9.* and save it", fault)
    return re.findall(r"cell (\w+)", fault)


def with_chain(data):
    return rewritten(data, "workbook.xml.rels", lambda xml: xml.replace(b"</", CHAIN + b"</"))


@pytest.mark.parametrize(
    "settings",
    [
        ON_OPENING,
        MANUAL,
        '<calcPr calcMode="manual" calcOnSave="0"/>',
        '<calcPr calcMode="manual" calcOnSave="1" fullCalcOnLoad="true"/>',
        '<calcPr calcCompleted="0"/>',
    ],
)
def test_settings_that_do_not_vouch(book, settings):
    assert cells_refused(read_sheet, book(settings=settings), die=6) == ["D2"]


@pytest.mark.parametrize(
    "settings",
    [
        "",
        "<calcPr/>",
        '<calcPr calcId="191029"/>',
        '<calcPr calcId="191029" calcOnSave="0" forceFullCalc="1" fullCalcOnLoad="0"/>',
        '<calcPr iterateCount="100" refMode="A1" iterate="false" iterateDelta="0.001"/>',
    ],
)
def test_settings_that_do(book, settings):
    assert flat(read_sheet(book(settings=settings), die=6))[0] == (1, 2, "head", 3, 9)


def test_excel_in_manual_mode_calculates_on_saving_unless_it_says_not(book, tmp_path):
    saved = with_chain(book(settings=MANUAL).read_bytes())
    assert flat(read(tmp_path, saved, die=6))[0] == (1, 2, "head", 3, 9)
    unsaved = with_calculation(saved, '<calcPr calcMode="manual" calcOnSave="0"/>')
    assert "cell D2: the workbook" in refusal(tmp_path, unsaved, die=6)


def test_one_tab_may_ask_for_a_calculation(book, tmp_path):
    asks = b'<sheetCalcPr fullCalcOnLoad="1"/></a>'
    data = rewritten(book(settings="").read_bytes(), "t1.xml", lambda x: x.replace(b"</a>", asks))
    assert "cell D2: the workbook" in refusal(tmp_path, data, die=6)


def test_libreoffice_with_autocalculate_off():
    """C2 was changed to 4 and D2, which is C2-1, was saved as 6."""
    keys = {"tab": "Hits", "die": "2d6", "tables": ["Bash", "Cut"]}
    cells = cells_refused(read_sheet, SAMPLES / "autocalculate-off.ods", **keys)
    assert cells == ["D2", "D3", "D4", "D5", "D6"]


def test_a_stale_draft_is_not_blamed_on_its_hero_tab(write_design):
    design = write_design(
        text='format = 1\nclassified = { sheet = "a.ods#Hits", rules.die = "2d6", tables = "cut" }'
    )
    assert cells_refused(sim.load, design, sheet=SAMPLES / "autocalculate-off.ods")[0] == "D2"


@pytest.mark.parametrize(
    ("rows", "cell"),
    [
        ("From|To|Location|Cut\n1|2|Head|3\n=B2+1 ->5|6|Body|2", "A3"),  # and not its gap
        ("Faces|Location|Cut\n=6-A3 ->1|Head|3\n6|Body|2", "A2"),
        ("d6|Location|Cut\n1-6|=Z1 ->Head|3", "B2"),
        ("d6|Location|=Z1 ->Cut\n1-6|Head|3", "C1"),
        ("d6|Location|Cut|d6|Location|Cut\n1-2|Head|3|3-6|Body|=C2 ->9", "F2"),
    ],
)
def test_every_cell_that_a_figure_rests_on(book, rows, cell):
    assert cells_refused(read_sheet, book(rows), die=6) == [cell]


def test_weapons_and_heros_locations(book):
    path = book(
        "3d6|Location|STUNx|N STUN|BODYx\n3-18|Body|3|1|=D2 ->2",
        Arms="Weapon|Table|DF\nPin|Cut|2\nOar|Cut|=C2 ->7\nTotal||=C2+C3",
    )
    assert cells_refused(read_locations, path, "Hits") == ["E2"]
    assert cells_refused(partial(read_list, WEAPONS), path, "Arms") == ["C3"]


@pytest.mark.parametrize("name", ["a.xlsx", "a.ods"])
def test_a_blank_result_does_not_drop_a_weapon(tmp_path, name):
    path = Book(Arms="Weapon|Table|DF\nPin|Cut|2\nAxe|=B2 ->|=C2 ->").save(tmp_path / name)
    if name == "a.ods":
        with zipfile.ZipFile(path, "a") as archive:
            archive.writestr("settings.xml", '<item config:name="AutoCalculate">false</item>')
    else:
        path.write_bytes(with_calculation(path.read_bytes(), MANUAL))
    with pytest.raises(sim.InputError, match="cell C3: Axe's DF is a formula"):
        read_list(WEAPONS, path, None)


def test_stale_chances_beside_the_rolls_do_no_harm(book):
    path = book("d6|Chance|Location|Cut\n1-2|=Z1 ->0.25|Head|3\n3-6|=Z2 ->0.25|Body|2")
    assert flat(read_sheet(path, die=6)) == [(1, 2, "head", 3), (3, 6, "body", 2)]


def test_a_stale_table_is_not_passed_over_for_another(book):
    loot = "Wurf|Beute|Gold\n1-3|Ring|5\n4-6|Kelch|8"
    with pytest.raises(sim.InputError, match="which is the location table"):
        read_sheet(book("Wurf|Stelle|Hieb\n1-2|Kopf|=C3 ->9\n3-6|Rumpf|2", Loot=loot), die=6)


def test_formulas_outside_what_is_read_do_no_harm(book):
    rows = (
        "=Z1 ->Draft 2|=Z2 ->by Jo\n\nd6|Location|Cut\n1-2|Head|3||=Z3 ->x\n3-6|Body|2||=Z4 ->y\n"
    )
    path = book(f"{rows}Total||=C4+C5", Sums="Mean|=Hits!C4/2")
    assert flat(read_sheet(path, die=6)) == [(1, 2, "head", 3), (3, 6, "body", 2)]


def test_a_drop_down_lists_formula_is_no_cells(book, tmp_path):
    more = b"<extLst><ext><xm:f>Lists!A1:A3</xm:f></ext></extLst></a>"
    data = book("d6|Location|Cut\n1-6|Head|3").read_bytes()
    data = rewritten(data, "sheet1.xml", lambda xml: xml.replace(b"</a>", more))
    assert flat(read(tmp_path, data, die=6)) == [(1, 6, "head", 3)]


def test_a_stale_note_is_marked_and_its_cell_named(book):
    sheet = read_sheet(book("d6|Location|Cut|Effect\n1-2|Head|3|=Z1 ->-9\n3-6|Body|2|Ow"), die=6)
    assert [row.texts for row in sheet.locations.rows] == [("(out of date)",), ("Ow",)]
    assert any("cell D2: text from a formula" in notice for notice in sheet.source.notices)


def test_so_is_a_notes_stale_header(book):
    sheet = read_sheet(book("d6|Location|Cut|=Z1 ->Effect at 9\n1-6|Head|3|Ow"), die=6)
    assert sheet.locations.text_headers == ("(out of date)",)


def test_the_bench_shows_the_fault_and_takes_a_value_typed_over_it(book, tmp_path):
    text = 'format = 1\n[classified]\nsheet = "sheet.xlsx"\nrules.die = 6'
    work = Work(write(tmp_path, text, book().read_bytes(), "sheet.xlsx"))
    assert "cell D2: the workbook" in str(work.draft.loaded.faults[0])
    work.type(D2=3)
    assert work.design.ratings["bash"]["head"] == 3
