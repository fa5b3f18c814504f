"""Bytes to cells."""

import datetime
import io
import struct
import zipfile

import pytest

from sim.core import limits
from sim.core.errors import InputError
from sim.core.files import encode_like
from sim.tables.cells.file_formats import read_worksheets
from sim.tables.cells.markdown import plain
from sim.tables.cells.worksheet import FIRST_LINES, Unsaved, letters
from tests.tables.making import SAMPLES, rewritten, workbook

TAB = "sheet1.xml"


def cells(content, suffix=".csv", tab=None):
    worksheets, _ = read_worksheets(
        content.encode() if isinstance(content, str) else content, suffix, tab
    )
    return [
        {line.number: list(line.cells.values()) for line in worksheet.lines}
        for worksheet in worksheets
    ]


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_separators_line_ends_and_encodings(separator, end, encoding):
    text = "Roll,Location,Blunt\n\n00, Épaule ,8\n".replace(",", separator).replace("\n", end)
    expected = {1: ["Roll", "Location", "Blunt"], 3: ["00", "Épaule", "8"]}
    assert cells(text.encode(encoding)) == [expected]


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("cp1251", "Голова,Шея"),
        ("cp1251", "Обличчя,3DI ефект"),
        ("cp932", "頭,胴,足"),
        ("cp932", "頭,HP半減,移動力DOWN"),
        ("cp932", "ボディ,あたま,3DI効果"),
        # Each of these is valid in one of those encodings too.
        *(
            ("cp1252", names)
            for names in ("Tête,Cuisse", "Pää,Sääri", "Leg’s,Hand×2", "à,él", "••,——")
        ),
    ],
)
def test_excels_csv_keeps_its_names_and_is_saved_alike(encoding, names):
    data = f"Roll,Location\n{names}".encode(encoding)
    assert cells(data)[0][2] == names.split(",")
    assert encode_like(data, names) == names.encode(encoding)


def test_an_encoding_that_is_not_known_gets_advice():
    _, said = read_worksheets("Roll,Location\n1,Głowa".encode("cp1250"), ".csv")
    assert "if names look wrong, save it as UTF-8" in said


@pytest.mark.parametrize(
    ("text", "last"),
    [
        ("A;B;C\n1,2,3,4;x;8,0\n", ["1,2,3,4", "x", "8,0"]),
        ("A,B,C\n1,x,a;b;c;d\n", ["1", "x", "a;b;c;d"]),
        ("sep=;\nA,a,a;B\n1,2,3;x\n", ["1,2,3", "x"]),
        ('A,B,C\n1, "x, y",\'=1+1\n', ["1", "x, y", "=1+1"]),
    ],
)
def test_the_separator_is_not_confused_with_text(text, last):
    assert cells(text)[0][2] == last


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b'A,B,C\n1,"x,3\n2,y,4\n', "row 2: a quotation mark"),
        (b"A,B\n" + b"x" * 200_000, "past the limit"),
        (b"," * 20_000 + b"x", "16,384 columns"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", ".xls"),
        (b"<html><table>", "web page"),
        (b"PK\x03\x04 and no more", "damaged"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\0", "not a text file"),
    ],
    ids=range(8),
)
def test_unreadable_files(data, cause):
    with pytest.raises(InputError, match=cause):
        cells(data)


def test_opendocument_is_told_from_what_it_holds():
    (found,) = cells((SAMPLES / "calc.ods").read_bytes(), ".xlsx")
    assert (found[3], found[4]) == (["1", "7", "Head", "8"], ["8", "100", "Body", "4"])


@pytest.mark.parametrize(
    ("written", "seen"),
    [
        ("**Head**", "Head"),
        ("***Left* arm**", "Left arm"),
        ("**Left *upper* arm**", "Left upper arm"),
        ("__Head__ _x_", "Head x"),
        ("`*x*`", "*x*"),
        (r"\*x\* \_y\_", "*x* _y_"),
        ("[Head](#head)[^1]", "Head"),
        ("1&ndash;7<br>", "1–7"),
        ("<b>Head</b>", "Head"),
        *((same, same) for same in ["<b>", "$5_$", "[/b]", "_x", "a_b_c", "2*3*4", "R&D"]),
    ],
)
def test_markdown_text(written, seen):
    assert plain(written) == seen


def test_markdown_tables_among_prose():
    page = (
        "# One\na | b in prose\n\nA | B\n--|--\n1 | a\\|b\n\n| 2 | c |\n"
        "<!--\n| X |\n|---|\n-->\n## Two\n> | C | D |\n> |:-|-:|\n> | 3 | |\n"
    )
    first, second = {4: ["A", "B"], 6: ["1", "a|b"], 8: ["2", "c"]}, {14: ["C", "D"], 16: ["3"]}
    assert cells(page, ".md") == [first, second]
    assert cells(page, ".md", "TWO") == [second]


def test_workbook_values():
    def edit(tab):
        tab["A1"].number_format = "0%"
        tab["F1"].number_format = "d-mmm"

    row = [0.07, 4.0, datetime.date(2026, 1, 7), True, "#REF!", 65, "=A1"]
    (found,) = cells(workbook(edit, One=[row]))
    assert found[1][:-1] == ["7%", "4", "2026-01-07", "TRUE", "#REF!", "65"]
    assert isinstance(found[1][-1], Unsaved)


@pytest.mark.parametrize(("saved", "unsaved"), [(b"5", False), (b"0", True)])
def test_a_formula_gives_its_saved_value_but_not_a_placeholder(saved, unsaved):
    data = rewritten(
        workbook(One=[["=2+3"]]),
        TAB,
        lambda xml: xml.replace(b"<v />", b"<v></v>").replace(b"<v>", b"<v>" + saved),
    )
    (cell,) = cells(data)[0][1]
    assert isinstance(cell, Unsaved) if unsaved else cell == "5"


def test_shared_text_in_runs_with_a_phonetic_guide():
    data = io.BytesIO()
    link = '<Relationship Id="{0}" Type="x/{0}" Target="{0}.xml"/>'.format
    parts = {
        "_rels/.rels": link("officeDocument"),
        "_rels/officeDocument.xml.rels": link("worksheet") + link("sharedStrings"),
        "officeDocument.xml": '<x:sheet name="One" r:id="worksheet"/>',
        "worksheet.xml": '<x:row><x:c t="s"><x:v>1</x:v></x:c><x:c><x:v>8</x:v></x:c></x:row>',
        "sharedStrings.xml": "<si><t>no</t></si>"
        "<si><r><t>He</t></r><r><t>ad_x000D_</t></r><rPh><t>hed</t></rPh></si>",
    }
    with zipfile.ZipFile(data, "w") as archive:
        for name, xml in parts.items():
            archive.writestr(name, f"<root>{xml}</root>")
    assert cells(data.getvalue()) == [{1: ["Head", "8"]}]


def test_tabs_match_in_any_case():
    data = workbook(One=[["a"]], Locations=[["b"]])
    assert cells(data, ".xlsx", "LOCATIONS") == [{1: ["b"]}]
    with pytest.raises(InputError, match='did you mean "Locations"'):
        cells(data, ".xlsx", "Location")
    with pytest.raises(InputError, match="no tabs"):
        cells("a,b", ".csv", "One")


def test_far_cells_and_huge_merges_cost_nothing():
    def edit(tab):
        tab["XFD1048576"] = "stray"

    merge = b'</sheetData><mergeCells><mergeCell ref="A1:C1000000"/></mergeCells>'
    data = rewritten(workbook(edit, One=[["a"]]), TAB, lambda x: x.replace(b"</sheetData>", merge))
    assert cells(data) == [{1: ["a"], 1_048_576: ["stray"]}]


def test_a_workbook_past_the_unpacked_limit(monkeypatch):
    monkeypatch.setattr(limits, "SHEET_UNPACKED_BYTES", 100_000)
    data = rewritten(workbook(One=[["a"]]), TAB, lambda xml: xml + b" " * 200_000)
    with pytest.raises(InputError, match="MB unpacked"):
        cells(data)
    size = struct.pack(
        "<I", zipfile.ZipFile(io.BytesIO(data)).getinfo(f"xl/worksheets/{TAB}").file_size
    )
    with pytest.raises(InputError, match="misstates its size"):
        cells(data.replace(size, struct.pack("<I", 1_000)))


@pytest.mark.parametrize(
    "xml", [b'<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>', b"<a>" * 99 + b"</a>" * 99, b"<a><b></a>"]
)
def test_strange_xml_is_damage(xml):
    with pytest.raises(InputError, match="damaged"):
        cells(rewritten(workbook(One=[["a"]]), TAB, lambda _: xml))


def test_only_the_start_of_an_over_long_file_is_kept():
    rows = b"<a>" + b"<row><c><v>1</v></c></row>" * 11_000 + b"</a>"
    for data, suffix in (
        (b"1,a,2\n" * 11_000, ".csv"),
        (b"|a|b|\n|-|-|\n" + b"|1|2|\n" * 11_000, ".md"),
        (rewritten(workbook(One=[["a"]]), TAB, lambda _: rows), ".xlsx"),
    ):
        (worksheet,), _ = read_worksheets(data, suffix)
        assert worksheet.cut
        assert len(worksheet.lines) == FIRST_LINES


def test_a_large_file_is_cut_at_the_first_row_too_many():
    row = b"1," + b"x" * 60 + b",2\n"
    assert [read_worksheets(row * n, ".csv")[0][0].cut for n in (10_001, 10_002)] == [False, True]


def test_column_letters():
    assert [letters(x) for x in (0, 25, 26, 701, 702, 16_383)] == [
        "A",
        "Z",
        "AA",
        "ZZ",
        "AAA",
        "XFD",
    ]
