"""An unsaved change is a difference from the file, and Undo is the snapshot before."""

from functools import partial

import pytest

import sim
from sim.bench.work import editing, grid_edits, naming
from sim.bench.work.differences import clashes
from tests.bench.cellar import BOOK, PIPE, RENAMED, SHEET, TEXT, Work, rewrite, write
from tests.tables.making import workbook
from tests.tables.typing_in import Book


@pytest.fixture
def work(tmp_path):
    return Work(write(tmp_path))


def tab_of(work):
    return next(iter(work.draft.tabs.values()))


def in_workbook(folder, data):
    return Work(write(folder, TEXT.replace("hits.csv", "hits.xlsx"), data, "hits.xlsx"))


def test_what_is_changed_back_is_no_change_and_the_draft_does_not_grow(work):
    sizes = []
    for number in (5, 6, 7, 8):
        work.type(C6=number)
        work.set("classified", "rules", "min_df", to=number)
        sizes.append(work.draft_path.stat().st_size)
    assert work.changes == ["Legs, Blunt (C6): 2 → 8", "min_df: nothing → 8"]
    assert len(set(sizes[1:])) == 1
    work.set("classified", "tune", "ratings", to="2-8")
    work.set("classified", "tune", "ratings", to=None)
    work.set("classified", "rules", "min_df", to=None)
    work.type(C6=2)
    assert not work.changes and not work.draft.edits


@pytest.mark.parametrize("settles", [True, False])
def test_undo_reverses_one_edit_once_they_are_all_in_the_workbook(tmp_path, settles):
    work = in_workbook(tmp_path, workbook(Hits=BOOK))
    for cells in ({"D2": 8}, {"E2": 9}, {"D3": 3}):
        work.type(**cells)
    entered = [BOOK[0], [1, 2, "Head", 8, 9], [3, 20, "Body", 3, 5]]
    (tmp_path / "hits.xlsx").write_bytes(workbook(Hits=entered))
    work.settle() if settles else work.follow()
    assert not work.changes
    work.undo()
    assert work.changes == ["Body, Blunt (D3): 3 → 2"] and not clashes(work.draft)


@pytest.mark.parametrize(("name", "outside"), [(None, ""), ("Other", ""), (None, "# Act 2\r\n")])
@pytest.mark.parametrize(
    "keys", [("classified", "weapons", "bat"), ("classified", "characters", "Ox"), ("goals", "Few")]
)
def test_save_undo_save_gives_back_every_comment(tmp_path, keys, name, outside):
    text = TEXT.replace("knife = {", 'bat = {table="blunt", df=2}  # ash\nknife = {')
    text = text.replace(
        "# He",
        '[classified.characters.Ox] # big\ntoughness = 6 # so\nskill = 3\nweapon = "pipe"\n\n# He',
    )
    text = text.replace('"A pipe always hurts"', "'Few'  # or none").replace("\n", "\r\n")
    work = Work(write(tmp_path, text))
    change = editing.renamed if name else partial(editing.value_set, name=keys[-1])
    work.make(change(work.draft, keys, name))
    assert len(work.changes) == 1 and work.save()[0]
    rewrite(tmp_path / "design.toml", "# Fights", f"{outside}# Fights")
    work.follow()
    work.undo()
    assert len(work.changes) == 1
    Work(tmp_path / "design.toml").save()  # after a restart, too
    assert (tmp_path / "design.toml").read_bytes() == (outside + text).encode()


def test_a_saved_removal_is_undone_to_its_own_line_though_the_file_has_changed(tmp_path):
    work = Work(write(tmp_path, TEXT + RENAMED))
    work.make(naming.removed(work.draft, ("classified", "groups", "top")).change)
    work.save()
    rewrite(tmp_path / "design.toml", "cool = 2", "cool = 3")
    work.follow()
    work.undo()
    work.save()  # which needs it above the group that holds it
    assert (tmp_path / "design.toml").read_text() == TEXT.replace("l = 2", "l = 3") + RENAMED


@pytest.mark.parametrize(
    "renames",
    [
        [(PIPE, "bar"), (("variants", "mean"), "cruel")],  # which has the pipe among its keys
        [(PIPE, "bar"), ((*PIPE[:2], "knife"), "pipe")],
    ],
)
def test_renames_that_bear_on_each_other_outlast_a_restart_and_an_outside_edit(tmp_path, renames):
    work = Work(write(tmp_path, TEXT + RENAMED))
    for keys, name in renames:
        work.make(naming.renamed(work.draft, keys, name).change)
    wanted = work.draft.document.text
    rewrite(tmp_path / "design.toml", "cool = 2", "cool = 3")
    work = Work(tmp_path / "design.toml")
    work.save()
    assert (tmp_path / "design.toml").read_text() == wanted.replace("l = 2", "l = 3")
    work.undo()
    assert work.design.weapons == {"pipe": 3, "knife": 4} and not clashes(work.draft)


def test_a_goal_that_is_edited_and_renamed_at_once_is_not_listed_as_only_renamed(work):
    keys = "goals", "A pipe always hurts"
    edit = partial(editing.value_set, keys=(*keys, "max"), value="5%", name="Most")
    rename = partial(editing.renamed, keys=keys, name="Pipes")
    work.make(editing.together(work.draft, "Edited Pipes", edit, rename))
    assert work.changes == ["Edited Pipes"]


def test_a_formula_can_be_given_the_value_that_it_has(tmp_path):
    def book(rating):
        rows = f"d20|Where|Blunt|Sharp\n1-2|Head|7|6\n3-20|Body|{rating}|=6+0*C3"
        return Book(Hits=rows).save(tmp_path / "hits.xlsx").read_bytes()

    work = in_workbook(tmp_path, book(5))
    work.type(C3=4)
    assert list(editing.old_numbers(work.draft, work.design))
    work.type(D3=6)
    for each in (work, Work(tmp_path / "design.toml")):
        assert not list(editing.old_numbers(each.draft, each.design))
        assert each.draft.cells_to_type(tab_of(each)) == {(3, 2): "4", (3, 3): "6"}
    book(4)
    work.settle()
    assert not work.draft.edits


def test_rows_and_columns_leave_a_csv_and_join_it_as_one_step(work, tmp_path):
    tab = tab_of(work)
    steps = (
        partial(editing.row_removed, tab=tab, line=5),
        partial(editing.row_inserted, tab=tab, line=3, cells={0: "1", 1: "Eye", 2: "9", 3: "8"}),
        partial(editing.cells_typed, tab=tab, cells={(4, 0): "2", (6, 0): "11-20"}),
    )
    work.make(editing.together(work.draft, "New rows", *steps))
    assert work.changes == ["New rows"]
    work.save()
    rows = "1;Eye;9;8\n2;Head;7;6\n3-10;Torso;4;5\n11-20;Legs;2;4\n"
    assert (tmp_path / "hits.csv").read_text() == SHEET[: SHEET.index("1-2")] + rows
    work.undo()
    work.save()
    assert (tmp_path / "hits.csv").read_text() == SHEET


def test_a_workbook_is_told_which_rows_to_delete_and_then_where_to_type(tmp_path):
    rows = ["d20|Where|Blunt|Sharp", "1-2|Head|7|6", "3-9|Arm|3|3", "10-20|Leg|2|=C4"]
    path = tmp_path / "hits.xlsx"
    work = in_workbook(tmp_path, Book(Hits="\n".join(rows)).save(path).read_bytes())
    work.make(editing.row_removed(work.draft, tab_of(work), 3))
    work.type(A3="3-20", C3=4)
    assert tab_of(work).lines_to_change() == ["delete row 3"]
    assert work.draft.cells_to_type(tab_of(work)) == {(3, 0): "3-20", (3, 2): "4", (3, 3): "4"}
    for last in ("10-20|Leg|2|=C3", "3-20|Leg|4|=C3"):
        Book(Hits="\n".join([*rows[:2], last])).save(path)
        work.settle()
        assert not tab_of(work).lines_to_change() and not clashes(work.draft)
        assert work.design.ratings["sharp"] == {"head": 6, "leg": 4}
    assert not work.changes


def test_a_fix_holds_the_right_formula_while_a_row_above_is_removed(tmp_path):
    rows = "d20|Where|Blunt|Sharp\n1-2|Head|7|6\n3-5|Neck|5|5\n6-9|Arm|2|=C2-2\n10-20|Leg|3|=C4+1"
    work = in_workbook(tmp_path, Book(Hits=rows).save(tmp_path / "hits.xlsx").read_bytes())
    work.make(grid_edits.row_removed(work.draft, tab_of(work), 3).change)
    work.make(editing.made_into(work.draft, sim.tune(work.design, vary="ratings").design, "Fix"))
    # The arm's blunt rating is now C3, and the leg's sharp rating, which uses it, is D4.
    assert work.draft.cells_to_type(tab_of(work)) == {(2, 0): "1-5", (3, 2): "3", (4, 3): "3"}


def test_a_removed_row_that_the_file_has_edited_is_a_clash(work, tmp_path):
    work.make(editing.row_removed(work.draft, tab_of(work), 5))
    rewrite(tmp_path / "hits.csv", "Arms;3", "Arms;9")
    work.follow()
    work.drop(*clashes(work.draft))
    assert work.design.ratings["blunt"]["arms"] == 9 and not work.changes


def test_undoing_an_edit_that_clashes_gives_the_files_value(work, tmp_path):
    work.set(*PIPE, "df", to=4)
    rewrite(tmp_path / "design.toml", "df = 3", "df = 2")
    work.settle()
    work.undo()
    assert work.design.weapons["pipe"] == 2 and not clashes(work.draft)
    work.redo()
    assert [(x.mine, x.theirs) for x in clashes(work.draft)] == [(4, 2)]


def test_a_new_name_is_saved_once_the_file_is_in_an_encoding_that_has_it(tmp_path):
    text = TEXT.replace("Fights", "Mêlées")
    work = Work(write(tmp_path, text.encode("cp1252")))
    work.make(naming.renamed(work.draft, PIPE, "Лом").change)
    write(tmp_path, text)
    work.follow()
    work.save()
    assert "Лом" in (tmp_path / "design.toml").read_text("utf-8")


def test_a_name_may_be_one_that_another_thing_had(work, tmp_path):
    work.set(*PIPE[:2], "knife", to=None)
    work.make(naming.renamed(work.draft, PIPE, "knife").change)
    work.save()
    assert (
        'knife = { table = "blunt", df = 3, df_range = "2-4" }  # lead' in work.draft.document.text
    )
    work.make(naming.renamed(work.draft, (*PIPE[:2], "knife"), "bar").change)
    work.set(*PIPE[:2], "knife", to={"table": "sharp", "df": 1})
    with pytest.raises(sim.InputError, match="rename that first"):
        work.take_back(0)


def test_moved_or_removed_rows_that_a_spreadsheet_writes_back_are_noticed(work, tmp_path):
    work.type(B5="Legs", B6="Arms")
    work.save()
    write(tmp_path, sheet=SHEET.replace("Head;7", "Head;8"))
    work.settle()
    [clash] = clashes(work.draft)
    work.drop(clash)
    work.make(editing.row_removed(work.draft, tab_of(work), 5))
    work.type(A5="11-20")
    work.save()
    write(tmp_path)
    work.settle()
    assert len(clashes(work.draft)) == 2
    work.keep(*clashes(work.draft))
    assert work.design.ratings["blunt"] == {"head": 7, "torso": 4, "legs": 2}
