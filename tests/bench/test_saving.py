import csv
import difflib
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import sim
from sim.bench.work.differences import clashes
from sim.core.toml import comments, read_toml
from sim.design.document import with_value
from sim.design.loading import STARTER
from sim.design.rewriting import text_with
from sim.tables.cells.delimited import with_cells
from tests.bench.cellar import BOOK, PIPE, RENAMED, SHEET, TEXT, Work, rewrite, write
from tests.design import alley
from tests.tables.making import workbook

QUOTED = (
    '"d20" ,"Body part","Blunt","Sharp",Note\n1-16,Torso,4,5,"a ""b"",\nc"\n17-20, "Legs", "2",4,é'
)


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("encoding", "bom"),
    [
        ("utf-8", ""),
        ("utf-8", "\ufeff"),
        ("cp1252", ""),
        ("utf-16-be", "\ufeff"),
        ("utf-16-le", ""),
    ],
)
def test_only_what_changed_is_rewritten(tmp_path, encoding, bom, end):
    def saved(text):
        return (
            bom + text.replace("Fights", "Mêlées").replace("draft", "é").replace("\n", end)
        ).encode(encoding)

    work = Work(write(tmp_path, saved(TEXT), saved(SHEET)))
    work.type(C6=5)
    work.set(*PIPE, "df", to=4)
    _, earlier = work.save()
    assert (tmp_path / "hits.csv").read_bytes() == saved(SHEET.replace("Legs;2", "Legs;5"))
    assert (tmp_path / "design.toml").read_bytes() == saved(TEXT.replace("df = 3", "df = 4"))
    assert earlier.is_relative_to(tmp_path / ".hitlab") and not work.changes
    assert {path.read_bytes() for path in earlier.iterdir()} == {saved(TEXT), saved(SHEET)}
    [copy] = tmp_path.glob(".hitlab/saved/*/hits.csv")
    assert copy.read_bytes() == (tmp_path / "hits.csv").read_bytes()


@pytest.mark.parametrize(
    ("sheet", "cells", "old", "new"),
    [
        (QUOTED, {"C3": 5}, '"2"', '"5"'),
        ("sep=;\n\n" + SHEET, {"C7": 5}, "Legs;2", "Legs;5"),
        (SHEET.replace(";", "\t"), {"B6": "=Legs"}, "Legs", "'=Legs"),
        (SHEET, {"B6": 'Legs; "both"'}, "Legs", '"Legs; ""both"""'),
        (
            SHEET,
            {"A6": "17-19", "A7": 20, "B7": "Toe", "C7": 1, "D7": 1},
            "20;Legs;2;4",
            "19;Legs;2;4\n20;Toe;1;1",
        ),
    ],
)
def test_a_csv_keeps_its_layout(tmp_path, sheet, cells, old, new):
    work = Work(write(tmp_path, sheet=sheet))
    work.type(**cells)
    work.save()
    assert (tmp_path / "hits.csv").read_text("utf-8") == sheet.replace(old, new)


@settings(max_examples=60)
@given(st.lists(st.text('ab,"\n', max_size=4), min_size=4, max_size=4), st.integers(0, 2))
def test_any_cell_reads_back_as_the_csv_module_reads_it(texts, column):
    rows, data = (
        [["Roll", "Where", "Blunt"], ["1", *texts[:2]], ["2", texts[2], "3"]],
        io.StringIO(),
    )
    csv.writer(data).writerows(rows)
    rows[1][column] = texts[3]
    edited = with_cells("sep=,\n" + data.getvalue(), {(2, column): texts[3]})
    assert list(csv.reader(io.StringIO(edited, newline="")))[1:] == rows


def test_a_letter_that_the_encoding_lacks_is_refused_and_nothing_is_written(tmp_path):
    work = Work(write(tmp_path, sheet=SHEET.replace("Head", "Tête").encode("cp1252")))
    work.type(B6="脚")
    work.set(*PIPE, "df", to=4)
    with pytest.raises(sim.InputError, match="save it as UTF-8"):
        work.save()
    assert (tmp_path / "design.toml").read_text() == TEXT
    write(tmp_path, sheet=SHEET.replace("Head", "Tête"))
    work.follow()
    work.save()
    assert "脚" in sim.load(tmp_path).ratings["blunt"]


@pytest.mark.parametrize("name", ["design.toml", "hits.csv"])
def test_a_file_that_changed_since_it_was_read_is_not_written_over(tmp_path, name):
    work = Work(write(tmp_path))
    work.type(C6=5)
    work.set(*PIPE, "df", to=4)
    rewrite(tmp_path / name, "6", "7")
    theirs = {path: path.read_bytes() for path in tmp_path.glob("*.[ct]*")}
    with pytest.raises(sim.InputError, match="has changed since it was read"):
        work.save()
    assert theirs == {path: path.read_bytes() for path in tmp_path.glob("*.[ct]*")}
    work.follow()
    assert len(work.save()[0]) == 2


def test_a_save_can_be_undone(tmp_path):
    work = Work(write(tmp_path))
    work.type(C6=5, B6="Shins")
    work.set(*PIPE, "df", to=4)
    _, first = work.save()
    work.undo()
    assert work.changes == ["pipe, df: 4 → 3"]
    work.undo()
    _, second = work.save()
    assert [(tmp_path / x).read_text() for x in ("design.toml", "hits.csv")] == [TEXT, SHEET]
    assert "Shins" in (second / "hits.csv").read_text() and first != second


def test_saving_nothing_keeps_undo_and_undo_stops_at_the_version_before(tmp_path):
    work = Work(write(tmp_path))
    work.type(C6=5)
    work.discard()
    work.save()
    work.undo()
    assert work.save()[0] and not work.save()[0]
    work.undo()
    work.undo()
    assert work.design.ratings["blunt"]["legs"] == 2


def test_a_spreadsheet_that_writes_the_old_cells_back_is_a_clash(tmp_path):
    work = Work(write(tmp_path))
    for cells in ({"C6": 5, "C5": 1}, {"C6": 6, "D6": 1}):
        work.type(**cells)
        work.save()
    write(tmp_path, sheet=SHEET.replace("Arms;3", "Arms;9").replace("2;4", "2;1"))
    work.settle()
    work.undo()
    assert clashes(work.draft)[0].words == "What you saved in hits.csv"
    work.redo()
    [clash] = clashes(work.draft)
    assert (clash.name, clash.mine, clash.theirs) == ("Legs, Blunt (C6)", "6", "2")
    work.keep(clash)
    work.save()
    assert sim.load(tmp_path).ratings["blunt"] == {"head": 7, "torso": 4, "arms": 9, "legs": 6}


def test_a_spreadsheet_that_was_opened_between_two_saves_clashes_at_once(tmp_path):
    work = Work(write(tmp_path))
    for rating in (5, 6, 7):
        work.type(C6=rating)
        work.save()
    write(tmp_path, sheet=SHEET.replace("Arms;3", "Arms;9").replace("Legs;2", "Legs;5"))
    for wait in (lambda: [work.follow(), work.follow()], work.settle):
        wait()
        assert [(clash.mine, clash.theirs) for clash in clashes(work.draft)] == [("7", "5")]
        assert len(work.changes) == 1


def test_old_cells_that_are_written_back_slowly_all_clash(tmp_path):
    sheet = "d20,Location,Blunt,Sharp,Note\n1-20,Body,3,3,sore"
    work = Work(write(tmp_path, sheet=sheet))
    work.type(C2=4, E2="bruised")
    work.save()
    write(tmp_path, sheet=sheet[:-2])
    for _ in range(3):
        work.follow()
    write(tmp_path, sheet=sheet)
    work.settle()
    assert sorted(clash.mine for clash in clashes(work.draft)) == ["4", "bruised"]


def test_a_workbook_is_never_written_and_its_edits_wait_to_be_typed(tmp_path):
    book = workbook(Hits=BOOK)
    work = Work(write(tmp_path, TEXT.replace("hits.csv", "hits.xlsx"), book, "hits.xlsx"))
    work.type(D3=3)
    work.set(*PIPE, "df", to=4)
    assert work.save()[0] == [tmp_path / "design.toml"]
    assert (tmp_path / "hits.xlsx").read_bytes() == book
    assert work.changes == ["Body, Blunt (D3): 2 → 3"]
    copy = sim.load(sim.save(work.draft.whole_design(), tmp_path / "copy"))
    assert (copy.ratings["blunt"]["body"], copy.weapons["pipe"]) == (3, 4)
    (tmp_path / "hits.xlsx").write_bytes(workbook(Hits=[*BOOK[:2], [3, 20, "Body", 3, 5]]))
    work.settle()
    assert not work.changes and work.design.ratings["blunt"]["body"] == 3


def test_a_design_that_needs_the_workbooks_edits_waits_for_them(tmp_path):
    text = TEXT.replace("hits.csv", "hits.xlsx")
    work = Work(write(tmp_path, text, workbook(Hits=BOOK), "hits.xlsx"))
    work.type(B3=12)
    work.set("classified", "rules", "die", to=12)
    with pytest.raises(sim.InputError, match="type those in first"):
        work.save()


def changed_lines(old, new):
    return [x for x in difflib.ndiff(old.splitlines(), new.splitlines()) if x[0] in "+-"]


def test_a_new_thing_goes_above_the_next_headings_comment_and_a_removed_one_leaves_it():
    values = with_value(read_toml(TEXT), ("classified", "characters", "Ann"), None)
    values = with_value(values, ("goals", "A pipe always hurts"), None)
    values = with_value(values, ("classified", "weapons", "bat"), {"table": "blunt", "df": 2})
    values = with_value(values, ("scenes", "Hall"), {"name": "Hall", "a": "Thug", "b": "Thug"})
    text = text_with(TEXT, values)
    assert 'df = 4 }\nbat = {table = "blunt", df = 2}\n\n# The cast.' in text
    assert 'b = "2 Thug"\n\n[[scenes]]\nname = "Hall"\na = "Thug"\nb = "Thug"\n\n# What I' in text
    assert comments(text) == comments(TEXT) and read_toml(text) == values


def test_goals_written_in_brackets_keep_their_lines():
    text = 'goals = [\n  { name = "a", min = 1 },  # why a\n  { name = "b" },  # why b\n]\n'
    values = with_value(read_toml(text), ("goals", "a", "min"), 2)
    assert text_with(text, values) == text.replace("1", "2")
    values = with_value(with_value(values, ("goals", "b"), None), ("goals", "c"), {"name": "c"})
    assert read_toml(new := text_with(text, values)) == values and "}, # why a" in " ".join(
        new.split()
    )


def every_key(values, keys=()):
    named = {x["name"]: x for x in values} if keys in (("goals",), ("scenes",)) else values
    for key, value in named.items() if isinstance(named, dict) else ():
        yield (*keys, key), value
        yield from every_key(value, (*keys, key))


def leaves(values):
    """With each variant, which counts even if it is empty."""
    found = {keys: x for keys, x in every_key(values) if not isinstance(x, dict)}
    return found | dict.fromkeys([("goals",), ("scenes",), *values.get("variants", ())])


NEW = [
    (("classified", "groups", "top"), ["head"]),
    (("classified", "armor", "Cap, red"), {"head": 1}),
    (("classified", "characters", "New one"), {"skill": 1}),
    (("classified", "columns", "roll"), "d20"),
    (("classified", "tune", "free", "a.b"), "1-2"),
    (("classified", "rules", "min_df"), 0),
    (("hero", "rules", "hit_locations"), True),
    (("hero", "characters", "Ox", "armor", "9-13"), 2),
    (("variants", "v"), {}),
    (("scenes", "S"), {"name": "S", "a": "x"}),
    (("goals", "G"), {"name": "G", "versus": {"df": 1}}),
    (("note",), 'a\n"b"'),
]


@pytest.mark.parametrize(
    "text", [TEXT + RENAMED, alley.TEXT, STARTER.read_text("utf-8")], ids=range(3)
)
@settings(max_examples=25)
@given(data=st.data())
def test_any_edits_keep_the_layout_and_every_comment_on_a_line_of_its_own(text, data):
    values, notices = read_toml(text), []
    old = [(keys, x) for keys, x in every_key(values) if keys[-1] != "name"]
    edits = [*NEW * 5, *((k, None) for k, _ in old), *((k, 9) for k, x in old if type(x) is int)]
    for keys, value in data.draw(st.lists(st.sampled_from(edits), min_size=1, max_size=4)):
        values = with_value(values, keys, value)
    new = sim.Listener(notice=notices.append).run(text_with, text, values)
    assert leaves(read_toml(new)) == leaves(values) and not notices
    assert not [line for line in changed_lines(text, new) if line[2:].startswith("#")]
