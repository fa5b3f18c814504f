"""Each column under a degree is played or refused."""

from pathlib import Path

import pytest

import sim
from sim.classified import survive, sweep
from tests.advice.following import refusal
from tests.classified.effect_sheets import EFFECTS, HEAD, HULL, KINDS, MAST, START, beside, load
from tests.classified.effect_sheets import played as played_in
from tests.tables.making import with_calculation
from tests.tables.typing_in import Book


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def played(*arguments, **keywords):
    return played_in(load(*arguments, **keywords))


def both(degree, text="Sunk"):
    return {("cut", degree): text, ("9mm-ap", degree): text}


@pytest.mark.parametrize(
    "header",
    [
        *("2DI", "2 di", "2-DI", "DI2", "DI-2", "２ＤＩ", "2DI*", "2DI effect", "Effects (2DI)"),
        *(
            "2nd degree",
            "2nd-degree injury",
            "Second degree",
            "Degree 2",
            "2° degree",
            "Effect at 2DI",
        ),
    ],
)
def test_spellings_of_a_degree(header):
    assert played(beside(header)) == both(2)


@pytest.mark.parametrize(
    "header", ["3DI 9mm-AP", "9mm-AP 3DI", "3DI (9mm–ap)", "9mm AP: 3rd degree", "3DI\n9mm-AP"]
)
def test_spellings_of_a_table(header):
    assert played(beside(header)) == {("9mm-ap", 3): "Sunk"}


def test_a_table_in_a_script_without_spaces():
    assert played(beside("致命3DI").replace("Cut", "致命")) == {("致命", 3): "Sunk"}


@pytest.mark.parametrize("header", ["2DI notes", "2 dice", "2 días"])
def test_other_headers_are_words(header):
    assert played(beside(header)) == {}


@pytest.mark.parametrize("kind", KINDS)
def test_a_line_break_parts_effects_and_a_dash_is_an_empty_cell(kind):
    sheet = beside("1DI|2DI|2DI Cut", "Leak\nsunk.|Sunk|—", "||")
    assert played(sheet, kind=kind) == both(1, "Leak; Sunk") | both(2)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    ("header", "said"),
    [
        ("5DI", "is past the top degree, 3DI"),
        ("3DI Cutt", 'In place of "cutt", put "cut" or "9mm-ap"'),
        ("2DI+", "stands for more than one degree"),
        ("1-2DI", "stands for more than one degree"),
        ("1DI/2DI", "stands for more than one degree"),
        ("1st degree", "is for the same hits as (cell E1|line 1, column 5)"),
    ],
)
def test_a_bad_header_is_refused_at_its_cell(kind, header, said):
    place = "line 1, column 6" if kind == "md" else "cell F1"
    with pytest.raises(sim.InputError, match=f"{place}: the header .*{said}") as caught:
        load(beside(f"1DI|{header}", "Leak|Sunk", "|"), kind=kind)
    assert [fault.cells for fault in caught.value.faults] == [[(1, 5)]]


SPLIT = both(1, "Leak") | {("9mm-ap", 3): "Sunk"}


@pytest.mark.parametrize(
    ("above", "below", "mast", "expected"),
    [
        (f"{HEAD}|Effects|", "||||1DI|3DI", "Leak|Sunk", both(1, "Leak") | both(3)),
        (f"{HEAD}|What it does|", "||||1DI|3DI", "Leak|", both(1, "Leak")),
        (f"{HEAD}|Any|9mm-AP hits", "||||1DI|3DI", "Leak|Sunk", SPLIT),
        ("||||Any|9mm-AP", f"{HEAD}|1DI|3DI", "Leak|Sunk", SPLIT),
        ("||||1DI|3DI", f"{HEAD}|Effect|9mm-AP", "Leak|Sunk", SPLIT),
        (
            f"{HEAD}|3DI|",
            "||||Cut|9mm-AP",
            "Leak|Sunk",
            {("cut", 3): "Leak", ("9mm-ap", 3): "Sunk"},
        ),
        (f"{HEAD}|Cut|", "||||1DI|3DI", "Leak|Sunk", {("cut", 1): "Leak", ("cut", 3): "Sunk"}),
        ("||||Cut|", f"{HEAD}|1DI|3DI", "Leak|Sunk", {("cut", 1): "Leak", ("cut", 3): "Sunk"}),
        ("||||3DI|", f"{HEAD}|Effect|Remarks", "Sunk|Leak", both(3)),
        ("Hits up to a 3DI|||||", f"{HEAD}|1DI|Remarks", "Sunk|Leak", both(1)),
    ],
)
def test_headers_of_two_rows(above, below, mast, expected):
    design = load(f"{above} / {below} / {MAST}|{mast} / {HULL}|Leak|Leak")
    assert played_in(design) == expected
    sim.save(design, "copy")
    assert sim.load("copy") == design


def merging(*ranges):
    return lambda tab: [tab.merge_cells(each) for each in ranges]


def test_merged_cells():
    sheet = f"{HEAD}|3DI| / ||||Cut|9mm-AP / {MAST}|Leak|Sunk / {HULL}||"
    merge = merging("A1:A2", "B1:B2", "C1:C2", "D1:D2", "E1:F1", "F3:F4")
    assert played(sheet, kind="xlsx", edit=merge) == {("cut", 3): "Leak", ("9mm-ap", 3): "Sunk"}
    said = refusal(load, sheet.replace("Sunk", "Afire"), kind="xlsx", edit=merge)
    assert '"Afire", in cell F3, has no definition' in said
    twins = beside("3DI|", "Leak|Sunk", "|")
    assert "but no header" in refusal(load, twins, kind="xlsx", edit=merging("E1:F1"))


def test_the_fault_of_a_header_of_two_rows_is_at_its_degree():
    sheet = f"{HEAD}|Effects| / ||||1DI|7DI / {MAST}|Leak|Sunk / {HULL}||"
    assert 'cell F2: the header "7DI" is past' in refusal(load, sheet)


@pytest.mark.parametrize("texts", [("-2", "-4"), ("1d6", "2d6"), ("x2", "x3"), ("Sunk", "")])
def test_texts_that_look_like_something_else_are_played(texts, caplog):
    defined = "".join(f'"{text}" = {{}}\n' for text in texts if text)
    assert played(beside("1DI", *texts), f"[classified.effects]\n{defined}") == both(1, texts[0])
    assert "kept as text" not in caplog.text


def test_effects_are_not_taken_for_the_locations():
    sheet = "Roll|1DI|Spar|Cut / 1 to 2|Sunk|Mast|2 / 3 to 6|Leak|Hull|3"
    assert played(sheet) == {("cut", 1): "Sunk"}


def test_a_column_of_numbers_stays_a_table_until_effects_are_defined():
    assert load(beside("1DI", "2", "4"), "").classified.locations.tables == ("cut", "9mm-ap", "1di")
    assert "cell E1: " in refusal(load, beside("1DI", "2", "4"))


def test_a_hidden_column_is_played_with_a_notice(caplog):
    def hide(tab):
        tab.column_dimensions["E"].hidden = True

    design = load(beside("2DI"), kind="xlsx", edit=hide)
    assert played_in(design) == both(2)
    survive(design, df=3, toughness=1, exact=True)
    assert caplog.text.count('the effects under "2DI" are played, though hidden') == 1
    sim.save(design, "copy")
    assert played_in(sim.load("copy")) == both(2)


def test_defined_texts_under_another_header_get_a_notice(caplog):
    survive(load(beside("Grave")), df=3, toughness=1, exact=True)
    assert caplog.text.count("""the effects under "Grave" aren't played""") == 1
    caplog.clear()
    survive(load(beside("Grave notes")), df=3, toughness=1, exact=True)
    assert "aren't played" not in caplog.text


def with_formulas(header, cell, settings):
    path = Book(Hits=f"d6|Location|Cut|{header}\n1-2|Mast|3|{cell}\n3-6|Hull|2|Leak").save(
        Path("hits.xlsx")
    )
    path.write_bytes(with_calculation(path.read_bytes(), settings))
    Path("design.toml").write_text(START.format(path) + EFFECTS)
    return sim.load(".")


@pytest.mark.parametrize(
    ("header", "cell", "place"), [("1DI", "=C2 ->Sunk", "D2"), ("=C2 ->1DI", "Sunk", "D1")]
)
def test_a_stale_formula_is_refused(header, cell, place):
    said = refusal(with_formulas, header, cell, '<calcPr calcMode="manual"/>')
    assert f"cell {place}: " in said
    assert "recalculate" in said
    assert "paste" not in said


def test_a_formulas_error_is_no_text_to_define():
    said = refusal(load, beside("1DI", "#REF!\nLeak"))
    assert "cell E2: a formula" in said
    assert "paste" not in said


def test_a_copy_keeps_an_effect_that_a_formula_gave(caplog):
    design = with_formulas("1DI", "=C2 ->Sunk", "<calcPr/>").with_rating("mast", "cut", 5)
    sim.save(design, "copy")
    assert sim.load("copy") == design
    assert "keeps the old value of D2" in caplog.text


def test_fewer_degrees_leave_a_column_unplayed(caplog):
    design = load(beside("2DI|3DI", "Leak|Sunk", "|"), set="thresholds=1,3")
    frame = sweep(design, table="cut", df=9, toughness=1, cool=0, effect="all", exact=True)
    assert frame["p_effect"].tolist() == pytest.approx([0, 1 / 3])
    assert """at 2DI have no degree for the sheet's effects under "3DI\"""" in caplog.text
    sim.save(design, "copy")
    assert played_in(sim.load("copy")) == both(2, "Leak")


def test_a_further_degree_has_its_defaults():
    design = load(beside("3DI", "Dent", "Dent"), "effects.Dent = {}", set="thresholds=1,3,5,7")
    # At DF 3 the mast takes 6, a 3DI, and the hull 9, a 4DI.
    asked = {"table": "cut", "df": 3, "toughness": 1, "cool_pool": 0, "within": 1, "exact": True}
    assert survive(design, **asked)["p_down"].tolist() == pytest.approx([2 / 3])
