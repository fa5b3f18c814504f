"""Which formulas use which cells."""

import pytest

from sim.tables.cells import formulas
from sim.tables.cells.formula_text import formula_text, references
from sim.tables.cells.formulas import read_formulas
from sim.tables.cells.worksheet import Written
from tests.tables.making import rewritten, workbook
from tests.tables.test_workbooks import cell, ods, row, table, xlsx


def users(data, address, tab="One"):
    found = read_formulas(data, (tab,))
    return {x[1]: found.text(x) for x in found.dependents([(tab, address)], set())}


def test_a_shared_formula_moves_with_its_cell():
    data = xlsx(
        '<row><c><v>1</v></c><c><f t="shared" ref="B1:B2" si="0">A1*$A$1</f><v>1</v></c></row>'
        '<row><c><v>2</v></c><c><f t="shared" si="0"/><v>2</v></c></row>'
    )
    assert users(data, "A2") == {"B2": "=A2*$A$1"}
    assert users(data, "A1").keys() == {"B1", "B2"}


def test_through_an_array_a_formula_that_shows_nothing_and_a_circle():
    data = xlsx(
        '<row><c><v>1</v></c><c><f t="array" ref="B1:C1">A1:A2</f><v>1</v></c><c><v>1</v></c>'
        '<c t="str"><f>IF(C1,"",E1)</f><v/></c><c><f>LEN(D1)</f><v>1</v></c></row>'
    )
    assert users(data, "A2").keys() == {"B1", "C1", "D1", "E1"}


def test_named_ranges():
    name = b'<definedNames><definedName name="Top">One!$A$1</definedName></definedNames><sheets>'
    data = rewritten(
        workbook(One=[[1, 2, "=top*2"]]), "workbook.xml", lambda x: x.replace(b"<sheets>", name)
    )
    named = '<table:named-range table:name="Top" table:cell-range-address="$One.$A$1"/>'
    cells = cell(1) + cell(2) + cell(2, 'table:formula="of:=top*2"')
    other = ods(f"{table(row(cells))}<table:named-expressions>{named}</table:named-expressions>")
    for each in (data, other):
        assert (users(each, "A1"), users(each, "B1")) == ({"C1": "=top*2"}, {})


@pytest.mark.parametrize(
    ("written", "shown", "used"),
    [
        ("SUM(B2:$C$4)", None, [("one", 2, 1, 4, 2)]),
        ("'Bob''s tab'!A1&\"B7\"", None, [("bob's tab", 1, 0, 1, 0)]),
        ("SUM(B:B,2:3)", None, [("one", 1, 1, 2**31, 1), ("one", 2, 0, 3, 16_383)]),
        ("LOG10(5)", None, []),
        ("of:=SUM([$'A b'.$B$2:.C4];1)", "=SUM('A b'!$B$2:C4;1)", [("a b", 2, 1, 4, 2)]),
        ("of:=SUM([$X.A1:$X.A2])", "=SUM(X!A1:A2)", [("x", 1, 0, 2, 0)]),
        ('of:=[.A1]&"[.B2]"', '=A1&"[.B2]"', [("one", 1, 0, 1, 0)]),
        ("of:=SUM([$X.A1:$Y.A2])", "=SUM([$X.A1:$Y.A2])", None),
        ("OFFSET(A1,1,1)", None, None),
        ("SUM(A1:INDEX(B:B,2))", None, None),
        ("Hits[[#This Row],[Blunt]]", None, None),
        ("Unknown*2", None, None),
        ('"open', None, None),
        ("1)", None, None),
    ],
)
def test_the_cells_that_a_formula_uses(written, shown, used):
    text = formula_text(Written(written), (1, 0))
    assert text == (shown or f"={written}")
    assert references(text, "One", {}) == (None if used is None else set(used))


@pytest.mark.parametrize("limit", ["_MOST_FORMULAS", "_MOST_CHARACTERS"])
def test_formulas_past_a_limit_may_depend_on_anything(limit, monkeypatch):
    monkeypatch.setattr(formulas, limit, 1)
    found = read_formulas(workbook(One=[[limit, "=1", "=2", "=3"]]), ("One",))
    assert {("One", "C1"), ("One", "D1")} <= set(found.reached([("One", "A1")], held=()))


def test_another_tab_past_a_limit_is_passed_over():
    data = workbook(One=[[1, "=A1", "=Two!A1"]], Two=[[1]])
    wide = b'<a><row><c r="ZZZ1"><v>1</v></c></row></a>'
    found = read_formulas(rewritten(data, "sheet2.xml", lambda _: wide), ("One",))
    assert not found.complete
    assert found.reached([("One", "A1")], held=()) == [("One", "B1"), ("One", "C1")]
