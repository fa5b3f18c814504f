"""XLSX and ODS workbooks to cells."""

import io
import tracemalloc
import zipfile

import pytest

from sim.core import limits
from sim.core.errors import InputError
from sim.tables import read_sheet
from sim.tables.cells.file_formats import read_workbook
from sim.tables.cells.numbers import is_broken
from sim.tables.cells.worksheet import FIRST_LINES, Unsaved
from tests.tables.making import SAMPLES, flat, rewritten, workbook

FORMULA = 'table:formula="of:=[.A1]"'
ZERO = 'office:value-type="float" office:value="0"'


def tabs(data, tab=None):
    return read_workbook(data, tab)


def grid(worksheet):
    return {line.number: line.cells for line in worksheet.lines}


def xlsx(xml):
    return rewritten(workbook(One=[["a"]]), "sheet1.xml", lambda _: f"<a>{xml}</a>".encode())


def zipped(parts):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return data.getvalue()


def ods(xml, kind="spreadsheet"):
    for tag in (kind, "body", "document-content"):
        xml = f"<office:{tag}>{xml}</office:{tag}>"
    return zipped({"content.xml": xml})


def table(xml, name="One"):
    return f'<table:table table:name="{name}">{xml}</table:table>'


def row(xml, times=1):
    return f'<table:table-row table:number-rows-repeated="{times}">{xml}</table:table-row>'


def cell(text=None, attributes="", times=1):
    inside = "" if text is None else f"<text:p>{text}</text:p>"
    repeat = f'table:number-columns-repeated="{times}"'
    return f"<table:table-cell {repeat} {attributes}>{inside}</table:table-cell>"


def only(data):
    (worksheet,) = tabs(data)
    return grid(worksheet).get(1, {}).get(0, "")


@pytest.mark.parametrize(
    ("name", "head"),
    [
        ("calc.ods", "head"),
        ("inline-with-v.xlsx", "head"),
        ("pct-pad.xlsx", "head"),
        ("empty-s.xlsx", "head"),
        ("cjk56-1904.xlsx", "head"),
        ("escape-high.xlsx", "頭"),
    ],
)
def test_samples(name, head):
    assert flat(read_sheet(SAMPLES / name)) == [(1, 7, head, 8), (8, 100, "body", 4)]


@pytest.mark.parametrize(
    ("code", "seen"),
    [
        *((x, "46029") for x in ["0_%", "0*%", "0*d", "0_m", '0"%"', r"0\%", "[$%-409]0"]),
        *((x, "46029") for x in ["[Red]0", "0;-0%", r'0\""d"', '0_""d"', "General"]),
        *((x, "4602900%") for x in ["0%", "[Red]0.0%_)", '"d"0%', '[=0]"-";0%']),
        *((x, "2026-01-07") for x in ["D-MMM", "[$-F800]dddd", 'm"月"d"日"', "[h]", "d_%"]),
    ],
)
def test_number_formats(code, seen):
    def edit(tab):
        tab["A1"].number_format = code

    assert only(workbook(edit, One=[[46029]])) == seen


@pytest.mark.parametrize(
    ("number", "seen"),
    [
        *((x, "2026-01-07") for x in (14, 22, 27, 36, 50, 58, 71, 81)),
        *((x, "4602900%") for x in (9, 67, 68)),
        *((x, "46029") for x in (37, 49, 59, 70, "")),
    ],
)
def test_built_in_formats(number, seen):
    styles = f'<cellXfs><xf numFmtId="{number}"/></cellXfs>'
    assert only(rewritten(workbook(One=[[46029]]), "styles.xml", lambda _: styles)) == seen


@pytest.mark.parametrize(
    ("xml", "seen"),
    [
        ('<c t="inlineStr"><v>0</v><is><t>8</t></is></c>', "8"),
        ('<c t="inlineStr"><v>8</v></c>', "8"),
        ("<c><v>8</v><is><t>8.0</t></is></c>", "8"),
        ('<c r="" s="" t=""><v>8.0</v></c>', "8"),
        ('<c t="str"><v>_xD83D__xde00_</v></c>', "😀"),
        ('<c t="str"><v>a_xD83D_b_xDE00_</v></c>', "a\ufffdb\ufffd"),
        ('<c t="str"><v>_x005F_x982D_</v></c>', "_x982D_"),
    ],
)
def test_xlsx_cells(xml, seen):
    assert only(xlsx(f'<row r="">{xml}</row>')) == seen


def test_xlsx_formulas():
    (found,) = tabs(
        xlsx(
            '<row><c><f t="shared" ref="A1:C1" si="0">1</f><v>1</v></c><c><v>2</v></c>'
            '<c><f t="shared" si="0"/><v>1</v></c></row>'
            '<row><c><f t="array" ref="A2:B3">1</f><v>1</v></c><c><v>1</v></c><c><v>2</v></c></row>'
            "<row><c><v>1</v></c><c><v>1</v></c></row>"
            '<row><c><f>1</f><v>1</v></c></row><mergeCell ref="A4:B4"/>'
        )
    )
    assert found.formulas.keys() == {(1, 0), (1, 2), (2, 0), (2, 1), (3, 0), (3, 1), (4, 0), (4, 1)}


def test_an_array_formula_with_no_result_leaves_no_zeros():
    (found,) = tabs(xlsx('<row><c><f t="array" ref="A1:B1">1</f><v>0</v></c><c><v>0</v></c></row>'))
    assert [type(x) for x in grid(found)[1].values()] == [Unsaved, Unsaved]


@pytest.mark.parametrize("state", ["visible", "hidden", "veryHidden"])
def test_xlsx_hidden_tabs(state):
    data = rewritten(
        workbook(One=[["a"]], Two=[["b"]]),
        "workbook.xml",
        lambda xml: xml.replace(b'state="visible"', f'state="{state}"'.encode(), 1),
    )
    assert [x.hidden for x in tabs(data)] == [state != "visible", False]


def test_hidden_columns_are_those_with_cells():
    columns = '<col min="1" max="1" hidden="0"/><col min="3" max="16384" hidden="1"/>'
    one = xlsx(f"{columns}<row>{'<c><v>1</v></c>' * 4}</row>")
    repeat = "<table:table-column table:number-columns-repeated"
    columns = f'{repeat}="2"/>{repeat}="16382" table:visibility="collapse"/>'
    other = ods(table(columns + row(cell("1", times=4))))
    assert [tabs(x)[0].hidden_columns for x in (one, other)] == [{2, 3}, {2, 3}]


def test_a_row_or_column_with_no_size_is_hidden_too():
    cells = "<c><v>1</v></c>" * 2
    rows = f'<row ht="15">{cells}</row><row ht="0">{cells}</row><row hidden="1">{cells}</row>'
    (found,) = tabs(xlsx(f'<col min="2" max="2" width="0"/>{rows}'))
    assert (found.hidden_columns, found.hidden_rows) == ({1}, {2, 3})


def test_a_workbook_that_libreoffice_saved():
    """It also has comments, a chart, print titles, grouped rows and columns, and a validation."""
    values, old, very, empty = tabs((SAMPLES / "varied.ods").read_bytes())
    rows = {number: list(cells.values()) for number, cells in grid(values).items()}
    assert rows.pop(1) == ["7%", "4.25", "8", "TRUE", "FALSE", *"88888", "0.5", "5", "8", "8"]
    day, time = "2026-01-07", f"{67 / 1440:.12g}"  # 1:07
    assert rows.pop(2)[:9] == [day, day, "65", time, "1.5", day, "7", "-2", "0"]
    results = rows.pop(3)
    assert results[:3] == ["#REF!", "#DIV/0!", "#N/A"]
    assert [x for x in results if not is_broken(x)] == ["ab", "TRUE", "0.14", "0", day, "5"]
    assert rows == {
        4: ["a\nb", "a   b", "a\tb", "x", "link", "_x0041_", "😀頭"],
        6: ["1", "2"],
        7: ["3", "4"],
        9: ["m", "5", "5", "w", "1"],
        10: ["m", "5", "5", "2"],
        13: ["4", "4"],
    }
    assert values.cell(10, 2).words == "cell B9"
    array, merged = {(6, 0), (6, 1), (7, 0), (7, 1)}, {(13, 0), (13, 1)}
    assert {x for x in values.formulas if x[0] > 3} == array | merged
    assert values.hidden_columns == {1, 3, 4}
    assert [x.hidden for x in (values, old, very, empty)] == [False, True, True, False]
    assert (grid(old), grid(empty)) == ({1: {0: "1", 1: "1", 2: "1", 3: "a"}}, {})


@pytest.mark.parametrize(
    ("text", "attributes", "seen"),
    [
        ("4,50 €", 'office:value-type="currency" office:value="4.5"', "4.5"),
        ("WAHR", 'office:value-type="boolean" office:boolean-value="true"', "TRUE"),
        ("Mr X", 'office:value-type="string" office:string-value="X"', "X"),
        ("", 'office:value-type="time" office:time-value="P1DT12H"', "1.5"),
        ("a<text:line-break/><text:span>b<text:s/></text:span>c", "", "a\nb c"),
        ("8<office:annotation><dc:date>1</dc:date><text:p>2</text:p></office:annotation>", "", "8"),
        ("<draw:frame><svg:title>1</svg:title></draw:frame>8", "", "8"),
        ("#DIV/0!", f"{FORMULA} {ZERO}", "#DIV/0!"),
        ("Fehler:502", f'{FORMULA} {ZERO} calcext:value-type="error"', "#VALUE!"),
        ("0", f"{FORMULA} {ZERO}", "0"),
        ("", FORMULA, ""),
        ("13%", f'{FORMULA} office:value-type="float" office:value="0.125"', "12.5%"),
        ("8%", f'{FORMULA} office:value-type="float" office:value="8"', "8"),
    ],
)
def test_ods_cells(text, attributes, seen):
    assert only(ods(table(row(cell(text, attributes))))) == seen


@pytest.mark.parametrize("saved", ["", ZERO, ZERO.replace("0", "9"), 'office:value-type="float"'])
def test_an_ods_formula_with_no_saved_value(saved):
    assert isinstance(only(ods(table(row(cell(None, f"{FORMULA} {saved}"))))), Unsaved)


def test_a_roll_typed_over_a_date_counts_from_the_files_own_day_zero():
    settings = '<table:null-date table:date-value="1904-01-01"/>'
    typed = cell("8-Jan", 'office:value-type="date" office:date-value="1904-01-08"')
    xml = f"<table:calculation-settings>{settings}</table:calculation-settings>"
    assert only(ods(xml + table(row(typed)))) == "7"


def test_tables_that_are_no_tabs():
    other = row(cell("9"))
    data = ods(
        f"<table:tracked-changes>{cell('9')}</table:tracked-changes>"
        + table(f"<table:shapes>{table(other)}</table:shapes>{row(cell('8'))}")
        + table(other, "'file:///other.ods'#One")
        + f"<table:dde-links><table:dde-link>{table(other)}</table:dde-link></table:dde-links>"
    )
    assert [grid(x) for x in tabs(data)] == [{1: {0: "8"}}]


def test_ods_tabs_match_in_any_case():
    data = ods(table(row(cell("a", times=10**6))) + table(row(cell("b")), "Locations"))
    assert [(x.name, grid(x)) for x in tabs(data, "LOCATIONS")] == [("Locations", {1: {0: "b"}})]
    with pytest.raises(InputError, match='did you mean "Locations"'):
        tabs(data, "Location")


def test_repeats():
    padding = row(cell(times=16_384), 10**6)
    (found,) = tabs(ods(table(padding + row(cell(times=2) + cell("8", FORMULA, 2), 2) + padding)))
    assert grid(found) == {1_000_001: {2: "8", 3: "8"}, 1_000_002: {2: "8", 3: "8"}}
    assert len(found.formulas) == 4


@pytest.mark.parametrize(
    ("rows", "kept"), [(10_200, 10_200), (10_201, FIRST_LINES), (10**9, FIRST_LINES)]
)
def test_an_over_long_tab_is_cut_and_the_next_is_read(rows, kept):
    long = table(row(cell("a"), rows - 1) + row(cell("b")))
    first, second = tabs(ods(long + table(row(cell("c")), "Two")))
    assert (len(first.lines), first.cut) == (kept, kept < rows)
    assert (grid(second), second.cut) == ({1: {0: "c"}}, False)


def test_an_ods_past_the_unpacked_limit_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "SHEET_UNPACKED_BYTES", 100_000)
    data = ods(table(row(cell("a")) + " " * 200_000))
    with pytest.raises(InputError, match="MB unpacked"):
        tabs(data)


@pytest.mark.parametrize(
    ("xml", "cause"),
    [
        (row(cell("8", times=16_385)), "16,384 columns"),
        (row(cell("8", times=16_384), 10**6), "5,000,000 cells"),
        (row(cell("8", times=16_384)) * 400, "5,000,000 cells"),
        (row(cell("8", FORMULA, 100), 10_000), "500,000 formulas"),
        (row(cell("8", 'table:number-rows-spanned="2"', 100), 10_000), "500,000 merged"),
        (row(cell('<text:s text:c="9999999999"/>')), "131,072 characters"),
        (row(cell("x" * 20_000), 10_000), "100,000,000 characters"),
        (row(cell("8"), -1), "damaged"),
    ],
    ids=range(8),
)
def test_repeats_past_a_limit_are_never_made(xml, cause):
    data = ods(table(xml))
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match=cause):
            tabs(data)
        assert tracemalloc.get_traced_memory()[1] < 10**7
    finally:
        tracemalloc.stop()


LOCKED = {"META-INF/manifest.xml": "<m:manifest><m:encryption-data/></m:manifest>"}


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (zipped({**LOCKED, "content.xml": b"\x8f\x01"}), "with a password.*with no password"),
        (zipped({**LOCKED, "encrypted-package": b"\x8f\x01"}), "with a password"),
        (ods(table(row(cell("8"))), "text"), r"\.odt.*paste its table.*save it as \.xlsx"),
        (ods(""), "no tabs"),
        (ods(table("") * 10_001), "10,000 tabs"),
        (ods("<table:table>"), "damaged"),
    ],
    ids=range(6),
)
def test_opendocument_refusals(data, cause):
    with pytest.raises(InputError, match=cause):
        tabs(data)


def test_a_module_of_macros_is_no_tab():
    module = b'<sheet name="Module1" sheetId="9" state="veryHidden" r:id=""/></sheets>'
    data = rewritten(
        workbook(One=[["a"]]), "workbook.xml", lambda x: x.replace(b"</sheets>", module)
    )
    assert [each.name for each in tabs(data)] == ["One"]


def test_a_sparklines_formula_is_no_cells():
    spark = "<extLst><ext><x14:sparkline><xm:f>One!A1:B1</xm:f></x14:sparkline></ext></extLst>"
    (tab,) = tabs(xlsx(f'<row><c r="A1"><v>4</v></c></row>{spark}'))
    assert grid(tab) == {1: {0: "4"}} and not tab.formulas
