"""An edit stays with its row and column, whoever moves them."""

import re

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import sim
from sim.bench.work import editing
from sim.bench.work.differences import clashes, differences
from sim.tables.cells.delimited import with_cells
from sim.tables.cells.worksheet import place_at
from tests.bench.cellar import SHEET, TEXT, Work, rewrite, write


@pytest.fixture
def work(tmp_path):
    return Work(write(tmp_path))


WEAPONS = ["Weapon,Table,DF", "Club,Blunt,2", "Dirk,Sharp,4", "Epee,Sharp,6", "Foil,Sharp,8"]
ARMED = TEXT.replace("toughness =", 'weapons_sheet = "w.csv"\ntoughness =', 1)


def weapons_work(folder):
    (folder / "w.csv").write_text("\n".join(WEAPONS))
    return Work(write(folder, ARMED))


def paste(work, lines, tab=1):
    rows = (line.split(",") for line in lines)
    cells = {(y, x): text for y, row in enumerate(rows, 1) for x, text in enumerate(row)}
    work.make(editing.cells_typed(work.draft, [*work.draft.tabs.values()][tab], cells))


def shown(work):
    tab = [*work.draft.tabs.values()][1]
    lines = (",".join(work.draft.text(tab, (y, x)) for x in range(3)) for y in range(1, 9))
    return [line for line in lines if line != ",,"]


@settings(max_examples=40)
@given(
    st.lists(
        st.tuples(st.sampled_from(["Axe", "Club", "Dirk", "Epee", "Foil"]), st.sampled_from("246")),
        min_size=1,
        unique_by=lambda row: row[0],
    ),
    st.booleans(),
)
def test_any_table_pasted_over_another_is_what_the_file_gets(tmp_path_factory, rows, by_hand):
    folder = tmp_path_factory.mktemp("pasted")
    work, wanted = weapons_work(folder), [WEAPONS[0], *(f"{x},Sharp,{df}" for x, df in rows)]
    paste(work, [*wanted, *[",,"] * 4])
    work.settle()
    assert shown(work) == wanted and not clashes(work.draft)
    if by_hand:  # as in a workbook
        (folder / "w.csv").write_text("\n".join(wanted))
        work.follow()
        assert shown(work) == wanted
        return
    work.save()
    assert [x for x in (folder / "w.csv").read_text().split() if x != ",,"] == wanted
    work.undo()
    assert shown(work) == WEAPONS


@pytest.mark.parametrize(
    "cells",
    [{"B5": "Legs", "B6": "Arms"}, {"C2": "Sharp", "D2": "Blunt"}, {"B5": "Wings", "C5": "8"}],
)
def test_new_names_leave_the_list_once_the_file_has_them(work, tmp_path, cells):
    work.type(**cells)
    ratings = work.design.ratings
    typed = {place_at(address): text for address, text in cells.items()}
    write(tmp_path, sheet=with_cells(SHEET, typed))
    work.settle()
    assert work.design.ratings == ratings and not work.changes


def test_an_edit_follows_its_row_and_column_to_names_that_the_file_has_taken(work, tmp_path):
    work.type(B5="Wings", E2="Note", E5="Frail", C5="8")
    write(tmp_path, sheet=with_cells(SHEET, {(5, 1): "Wings", (2, 4): "Note"}))
    work.settle()
    rewrite(tmp_path / "hits.csv", "1-2;Head", "1;Face;9;9\n2;Head")
    work.settle()
    assert work.draft.unsaved_cells(*work.draft.tabs.values()) == {(6, 2): "8", (6, 4): "Frail"}
    assert not clashes(work.draft)


def test_swapped_names_are_not_guessed_at_when_their_rows_move(work, tmp_path):
    work.type(B5="Legs", B6="Arms")
    rewrite(tmp_path / "hits.csv", "1-2;Head", "1;Face;9;9\n2;Head")
    work.settle()
    assert work.design == sim.load(tmp_path)
    assert [clash.can_keep for clash in clashes(work.draft)] == [False]


@pytest.mark.parametrize("df", [1, 4])  # 4 is what the paste has in that cell
def test_an_outside_edit_never_lands_on_a_row_that_a_paste_has_moved_in(tmp_path, df):
    work = weapons_work(tmp_path)
    paste(work, [*WEAPONS[:2], "Axe,Sharp,4", *WEAPONS[2:]])
    rewrite(tmp_path / "w.csv", "Epee,Sharp,6", f"Epee,Sharp,{df}")
    work.settle()
    assert work.design.weapons["Epee"] == df and "Axe" not in work.design.weapons
    assert [clash.can_keep for clash in clashes(work.draft)] == [False]


def test_an_edit_to_a_moved_row_has_its_name_and_goes_back_with_it(tmp_path):
    work = weapons_work(tmp_path)
    paste(work, [*WEAPONS[:2], "Axe,Sharp,4", *WEAPONS[2:]])
    work.type(1, C4=5)
    assert work.last_words == "Dirk, DF (C4): 4 → 5" and len(work.changes) == 1
    work.take_back(0)
    assert shown(work) == WEAPONS


def test_a_column_can_be_added_to_a_csv(work, tmp_path):
    work.type(E2="Fire", E3=4, E4=3, E5=2, E6=1)
    work.save()
    assert [*sim.load(tmp_path).ratings["fire"].values()] == [4, 3, 2, 1]


@pytest.mark.parametrize(
    "cells",
    [
        {"A6": "17-19", "A7": "20", "B7": "Foot", "C7": "1", "D7": "2", "A8": "See page 4"},
        {"A5": "11-20", "A6": "", "B6": "", "C6": "", "D6": ""},
    ],
)
def test_what_is_listed_can_be_typed_in_the_file_cell_by_cell(tmp_path, cells):
    sheet = SHEET + "See page 4\n"
    work = Work(write(tmp_path, sheet=sheet))
    work.type(**cells)
    ratings = work.design.ratings
    for address, text in cells.items():
        write(tmp_path, sheet=(sheet := with_cells(sheet, {place_at(address): text})))
        work.settle()
        assert work.design.ratings == ratings and not clashes(work.draft)
    assert not work.changes


def test_moved_rows_can_be_typed_in_the_file_from_their_names_on(work, tmp_path):
    work.type(B5="Legs", B6="Arms", C5="2", C6="3")
    write(tmp_path, sheet=with_cells(SHEET, {(5, 1): "Legs", (6, 1): "Arms"}))
    work.settle()
    assert work.draft.cells_to_type(*work.draft.tabs.values()) == {(5, 2): "2", (6, 2): "3"}


def test_a_table_pasted_a_line_lower_leaves_the_list_once_the_file_has_it(tmp_path):
    work, lines = weapons_work(tmp_path), ["Arms,,", *WEAPONS]
    paste(work, lines)
    (tmp_path / "w.csv").write_text("\n".join(lines))
    work.settle()
    assert shown(work) == lines and not work.changes


def test_a_copy_of_the_last_row_goes_below_it(tmp_path):
    work = weapons_work(tmp_path)
    paste(work, [*WEAPONS, WEAPONS[-1]])
    work.settle()
    assert shown(work) == [*WEAPONS, WEAPONS[-1]]


def test_a_fix_is_not_for_a_sheet_whose_columns_have_moved(tmp_path):
    work = weapons_work(tmp_path)
    tuned = work.design
    noted = (re.sub(r",(\w+)$", r",Notes,\1", line) for line in WEAPONS)
    (tmp_path / "w.csv").write_text("\n".join(noted))
    work.follow()
    assert editing.in_the_same_cells(tuned, tuned)
    assert not editing.in_the_same_cells(work.design, tuned)


@pytest.mark.parametrize(
    ("header", "rows"),
    [
        ("d20,Where,Blunt,Sharp,Effect", ["1-5,Zone 1,3,1,Dazed", "6-20,Zone 2,3,1,Dazed"]),
        ("d20,Where,Blunt,Sharp", ["1 to 5,Head,3,1", "6 to 20,Head,3,1"]),
    ],
)
def test_rows_that_are_much_alike_are_not_mixed_up_when_sorted(tmp_path, header, rows):
    work = Work(write(tmp_path, sheet="\n".join([header, *rows])))
    work.type(C2=9)
    write(tmp_path, sheet="\n".join([header, *rows[::-1]]))
    work.follow()
    assert work.design.classified.locations.ratings("blunt").tolist() == [9, 3]


@pytest.mark.parametrize(
    ("cells", "pasted"),
    [
        ({"A4": "Bill"}, ["Bill,Sharp,6", "Club,Blunt,2", "Dirk,Sharp,4"]),
        ({"C2": "4"}, ["Dirk,Sharp,4", "Club,Blunt,4"]),  # which leaves C2 as it is
        ({"A6": "Axe", "B6": "Sharp", "C6": "8"}, ["Axe,Sharp,8", *WEAPONS[1:]]),
    ],
)
def test_a_paste_that_moved_an_edit_is_taken_back_with_it(tmp_path, cells, pasted):
    work = weapons_work(tmp_path)
    work.type(1, **cells)
    paste(work, [WEAPONS[0], *pasted])
    work.take_back(0)
    assert shown(work) == WEAPONS


@settings(max_examples=40)
@given(
    st.lists(st.tuples(st.permutations(range(4)), st.sampled_from("246")), min_size=2, max_size=4),
    st.data(),
)
def test_a_take_back_leaves_what_the_other_changes_made(tmp_path_factory, steps, data):
    work = weapons_work(tmp_path_factory.mktemp("back"))
    for order, df in steps:  # each sorts the rows, and sets the first one's DF
        rows = [shown(work)[1:][number] for number in order]
        rows[0] = rows[0][:-1] + df
        paste(work, [WEAPONS[0], *rows])
    assume(work.changes)
    before, chosen = shown(work), data.draw(st.sampled_from(differences(work.draft)))
    work.drop(chosen)
    lines = {line for _, (line, _) in chosen.places}
    assert shown(work) == [(WEAPONS if n + 1 in lines else before)[n] for n in range(5)]
    assert sorted(row[:4] for row in shown(work)[1:]) == [row[:4] for row in WEAPONS[1:]]


def test_a_paste_that_moved_other_rows_stays_when_an_edit_is_taken_back(tmp_path):
    work, swapped = weapons_work(tmp_path), [WEAPONS[0], WEAPONS[2], WEAPONS[1]]
    work.type(1, C5=1)
    paste(work, swapped)
    work.take_back(0)
    assert shown(work) == [*swapped, *WEAPONS[3:]]


def test_taking_back_a_new_row_takes_its_later_edits_but_a_new_name_does_not(tmp_path):
    work = weapons_work(tmp_path)
    for cells in ({"A6": "Axe", "B6": "Sharp", "C6": 1}, {"A2": "Cosh"}, {"C6": 2}, {"C2": 3}):
        work.type(1, **cells)
    for _ in range(2):
        work.take_back(0)
    assert shown(work) == [WEAPONS[0], "Club,Blunt,3", *WEAPONS[2:]]


def blunt(work):
    return work.design.classified.locations.ratings("blunt").tolist()


@pytest.mark.parametrize(
    ("header", "left", "right"),
    [
        ("d20,Zone,Location", "Arms,Left arm", "Arms,Right arm"),
        ("d20,Side,Location", "Left,Arm", "Right,Arm"),
    ],
)
def test_like_rows_are_known_by_their_words_when_rolls_shift(tmp_path, header, left, right):
    rows = [f"{header},Blunt,Sharp", "1-2,Top,Head,7,7", f"3-9,{left},3,3", f"10-20,{right},3,3"]
    work = Work(write(tmp_path, sheet="\n".join(rows)))
    work.type(D4=1)
    assert work.changes[0].startswith(right.split(",")[1])
    rows[2:] = ["3,Top,Neck,6,6", f"4-11,{left},3,3", f"12-20,{right},3,3"]
    write(tmp_path, sheet="\n".join(rows))
    work.settle()
    assert blunt(work) == [7, 6, 3, 1] and not clashes(work.draft)


@pytest.mark.parametrize(
    ("rows", "ratings"),
    [(["1,Head,7,7", "2-11,Arm,3,3", "12-20,Arm,3,3"], [7, 3, 3]), (["1-20,Arm,3,3"], [3])],
)
def test_rows_that_only_their_rolls_told_apart_are_not_guessed_at(tmp_path, rows, ratings):
    header = "d20,Location,Blunt,Sharp\n"
    work = Work(write(tmp_path, sheet=header + "1-9,Arm,3,3\n10-20,Arm,3,3"))
    work.type(C3=1)
    write(tmp_path, sheet=header + "\n".join(rows))
    work.settle()
    assert blunt(work) == ratings and [clash.can_keep for clash in clashes(work.draft)] == [False]


def test_weapons_are_known_by_name_when_their_tables_come_first(tmp_path):
    work, sheet = (
        weapons_work(tmp_path),
        "Table,Weapon,DF\nBlunt,Club,2\nSharp,Dirk,4\nSharp,Epee,4",
    )
    (tmp_path / "w.csv").write_text(sheet)
    work.settle()
    work.type(1, C3=6)
    assert work.changes[0] == "Dirk, DF (C3): 4 → 6"


@pytest.mark.parametrize("is_taken", [False, True])
def test_a_row_typed_above_a_footer_lands_on_no_other(tmp_path, is_taken):
    work, footer = weapons_work(tmp_path), ["", "From the March playtest"]
    (tmp_path / "w.csv").write_text("\n".join([*WEAPONS, *footer]))
    work.settle()
    work.type(1, A6="Axe", B6="Sharp", C6=1)
    rows = [*WEAPONS]
    rows.insert(5 if is_taken else 2, "Pick,Sharp,3")
    (tmp_path / "w.csv").write_text("\n".join([*rows, *footer]))
    work.settle()
    assert shown(work)[:-1] == rows + ([] if is_taken else ["Axe,Sharp,1"])
    assert [clash.can_keep for clash in clashes(work.draft)] == [False] * is_taken


def test_an_edit_stays_in_a_column_that_has_no_header(tmp_path):
    sheet = "d20,Location,Blunt,Sharp,\n1-9,Head,7,7,dazed\n10-20,Body,3,3,winded\n"
    work = Work(write(tmp_path, sheet=sheet))
    work.type(E2="out cold")
    wider = sheet.replace("Sharp", "Sharp,Fire").replace("7,7", "7,7,1").replace("3,3", "3,3,2")
    write(tmp_path, sheet=wider)
    work.settle()
    work.save()
    assert (tmp_path / "hits.csv").read_text() == wider.replace("dazed", "out cold")
