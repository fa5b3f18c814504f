from pathlib import Path
from unittest.mock import patch

import pytest

import sim
from sim.bench.work import editing, naming, starting
from sim.bench.work.differences import clashes, differences
from sim.bench.work.typing_values import as_text, from_text
from sim.design.document import with_value
from tests.bench.cellar import BOOK, PIPE, RENAMED, SHEET, TEXT, Work, rewrite, write
from tests.tables.making import workbook
from tests.tables.typing_in import Book


@pytest.fixture
def work(tmp_path):
    return Work(write(tmp_path))


def test_each_change_can_be_taken_back_undone_and_redone(work):
    work.set(*PIPE, "df", to=4)
    work.type(C6=5)
    work.set("classified", "rules", "min_df", to=0)
    words = work.changes
    assert words == ["df: 3 → 4", "Legs, Blunt (C6): 2 → 5", "min_df: nothing → 0"]
    work.take_back(0)
    assert (work.design.weapons["pipe"], work.design.ratings["blunt"]["legs"]) == (3, 5)
    assert work.before.design.weapons["pipe"] == 4
    for _ in range(3):
        work.undo()
    assert (work.design.weapons["pipe"], work.design.ratings["blunt"]["legs"]) == (4, 2)
    work.redo()
    assert work.design.ratings["blunt"]["legs"] == 5


def test_taking_back_a_new_thing_takes_its_later_edits(work):
    work.set("classified", "weapons", "bat", to={"table": "blunt", "df": 2})
    work.set("classified", "weapons", "bat", "df", to=5)
    work.take_back(0)
    assert not work.changes


def test_a_fault_keeps_the_last_good_design_and_names_its_cells(work):
    work.type(C6="lots", D3="")
    assert work.good.design.ratings["blunt"]["legs"] == 2
    assert {cell for x in work.draft.loaded.faults for cell in x.cells} == {(6, 2), (3, 3)}
    work.type(C6=1, D3=9)
    assert work.design.ratings["sharp"]["head"] == 9


def test_the_offered_mends_open_a_design_that_no_field_could(tmp_path):
    text = (
        TEXT.replace("format = 1", "").replace("cool = 2", "col = 2").replace("die = 20", "dye = 1")
    )
    text = text.replace('max = "0%"', "max = 0\nwithin = 3").replace("hits.csv", "hits.xlsx")
    other = [*BOOK[:2], [3, 20, "Body", 9, 9]]
    work = Work(write(tmp_path, text, workbook(Old=BOOK, New=other), "hits.xlsx"))
    while faults := work.draft.loaded.faults:
        *_, mend = (each for fault in faults for each in fault.mends)
        work.make(editing.mended(work.draft, mend))
    work.save()
    assert sim.load(tmp_path).ratings["blunt"]["body"] == 9


def test_a_file_that_another_program_lets_go_of_is_read_though_it_has_not_changed(work, tmp_path):
    rewrite(tmp_path / "design.toml", "df = 3", "df = 4")
    with patch.object(Path, "open", side_effect=PermissionError(13, "Permission denied")):
        work.follow()
    assert work.draft.unreadable
    work.follow()
    assert work.design.weapons["pipe"] == 4


@pytest.mark.parametrize(
    ("sheet", "cell", "ways"),
    [
        (SHEET, {"A4": "2-12"}, [1, 11, 4, 4]),
        ("Roll,Where,Blunt,Sharp\n01-50,Head,7,6\n51-00,Body,2,5", {"A3": "46-00"}, [45, 55]),
        ("Chance,Where,Blunt,Sharp\n10%,Head,7,6\n90%,Body,2,5", {"A3": "75%"}, [5, 15]),
        ("Roll,Faces,Where,Blunt,Sharp\n1-2,2,Head,7,6\n3-20,18,Body,2,5", {"B2": 3}, [3, 17]),
        ("From,To,Where,Blunt,Sharp\n1,2,Head,7,6\n3,20,Body,2,5", {"B2": 5}, [5, 15]),
        ("From,To,Where,Blunt,Sharp\n1,2,Head,7,6\n3,20,Body,2,5", {"A3": 2}, [1, 19]),
        (
            "Roll,Chance,Where,Blunt,Sharp\n1-2,10%,Head,7,6\n3-20,90%,Body,2,5",
            {"A2": "1-4"},
            [4, 16],
        ),
    ],
)
def test_a_rows_neighbours_give_or_take_its_rolls(tmp_path, sheet, cell, ways):
    work = Work(write(tmp_path, TEXT.replace("die = 20", f"die = {sum(ways)}"), sheet))
    work.type(**cell)
    assert work.design.classified.locations.ways().tolist() == ways


def test_a_row_can_be_added_and_one_cleared(work):
    work.type(A6="17-19", A7="20", B7="Foot", C7="1", D7="2")
    work.type(A4="3-16", A5="", B5="", C5="", D5="")
    assert work.design.ratings["blunt"] == {"head": 7, "torso": 4, "legs": 2, "foot": 1}


def test_unsaved_work_outlasts_the_server_and_another_bench_follows(work, tmp_path):
    work.type(C6=5)
    other = Work(tmp_path / "design.toml")
    other.set(*PIPE, "df", to=2)
    work.follow()
    assert (work.design.weapons["pipe"], work.design.ratings["blunt"]["legs"]) == (2, 5)
    other.undo()
    other.undo()
    assert other.design == sim.load(tmp_path)


def test_a_damaged_draft_is_kept_aside(work, tmp_path):
    work.type(C6=5)
    work.draft_path.write_text('{"format": 1, "changes": [{"words"')
    again = Work(tmp_path / "design.toml")
    [aside] = work.draft_path.parent.glob("*unread*")
    assert aside.name in again.warning and "words" in aside.read_text()


def test_an_edit_stays_with_its_row_and_column_when_the_sheet_is_rearranged(work, tmp_path):
    work.type(C6=5)
    work.set(*PIPE, "df", to=4)
    rows = "d20;Body part;Sharp;Blunt\n1-4;Legs;4;2\n5;Neck;8;8\n6-20;Torso;5;4\n"
    write(tmp_path, TEXT.replace("df = 4", "df = 6"), rows)
    work.follow()
    assert work.design.ratings["blunt"] == {"legs": 5, "neck": 8, "torso": 4}
    assert work.design.ratings["sharp"]["legs"] == 4
    assert work.design.weapons == {"pipe": 4, "knife": 6} and not clashes(work.draft)


@pytest.mark.parametrize(("settle", "rating", "df"), [("keep", 5, 4), ("drop", 1, 2)])
def test_a_clash_waits_for_the_designer(work, tmp_path, settle, rating, df):
    work.type(C6=5)
    work.set(*PIPE, "df", to=4)
    write(tmp_path, TEXT.replace("df = 3", "df = 2"), SHEET.replace("Legs;2", "Legs;1"))
    work.follow()
    assert [clash.theirs for clash in clashes(work.draft)] == ["1", 2]
    with pytest.raises(sim.InputError, match="choose which to keep"):
        work.save()
    while clashes(work.draft):
        getattr(work, settle)(clashes(work.draft)[0])
    work.save()
    saved = sim.load(tmp_path)
    assert (saved.ratings["blunt"]["legs"], saved.weapons["pipe"]) == (rating, df)


def test_an_edit_whose_row_is_renamed_lands_there_only_if_the_designer_says_so(work, tmp_path):
    work.type(C6=5)
    rewrite(tmp_path / "hits.csv", "Legs", "Feet")
    work.follow()
    assert work.design.ratings["blunt"]["feet"] == 2
    [clash] = clashes(work.draft)
    assert clash.words == "Legs, Blunt: 5 (hits.csv)" and clash.unplaced.new_name == "Feet"
    work.type(C3=1)
    work.keep(*clashes(work.draft))
    work.save()
    assert sim.load(tmp_path).ratings["blunt"] == {"head": 1, "torso": 4, "arms": 3, "feet": 5}


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("hits.csv", None, "no such file"),
        ("hits.csv", "", "is empty"),
        ("hits.csv", SHEET[:70], "location is empty"),
        ("design.toml", None, "no such file"),
        ("design.toml", TEXT[:45], "not valid TOML"),
    ],
)
def test_a_file_that_is_missing_or_half_written_loses_nothing(work, tmp_path, name, content, cause):
    work.type(C6=5)
    work.set(*PIPE, "df", to=4)
    (tmp_path / name).unlink() if content is None else (tmp_path / name).write_text(content)
    work.follow()
    assert cause in " ".join(map(str, work.draft.loaded.faults))
    assert work.good.design.weapons["pipe"] == 4
    with pytest.raises(sim.InputError):
        work.save()
    write(tmp_path)
    work.follow()
    assert (work.design.weapons["pipe"], work.design.ratings["blunt"]["legs"]) == (4, 5)
    assert not clashes(work.draft)


@pytest.mark.parametrize("name", ["hits.xlsx", "hits.ods"])
def test_a_workbooks_formulas_are_marked_and_not_passed_off_as_current(tmp_path, name):
    rows = "d20|Where|Blunt|Sharp|Pipe\n1-2|Head|7|=C2-1|=C2*3\n3-20|Body|2|5|=C3*3"
    text = TEXT.replace('"hits.csv"', f'"{name}"\ntables = ["Blunt", "Sharp"]')
    work = Work(write(tmp_path, text, Book(Hits=rows).save(tmp_path / name).read_bytes(), name))
    work.type(C2=8)
    assert [*work.draft.outdated.values()] == [{"D2", "E2"}]
    assert [row.texts for row in work.design.classified.locations.rows] == [
        ("(out of date)",),
        ("6",),
    ]
    assert [at for _, at in editing.old_numbers(work.draft, work.design)] == [(2, 3)]
    assert "keeps the old value of D2" in " ".join(work.draft.loaded.notices)


def test_a_goal_keeps_its_place_and_comments_under_a_new_name(work, tmp_path):
    work.set("goals", "A knife seldom ends it", "max", to="9%")
    work.make(editing.renamed(work.draft, ("goals", "A knife seldom ends it"), "Rare"))
    work.set("goals", "A pipe always hurts", to=None)
    work.take_back(0)
    work.save()
    tail = TEXT[TEXT.index("# Not too") :].replace("A knife seldom ends it", "Rare")
    assert (tmp_path / "design.toml").read_text().endswith(f"# What I meant.\n\n{tail}")


@pytest.mark.parametrize("name", ["hits.xlsx", "hits.ods"])
def test_a_formula_that_repeats_a_cell_follows_it_unless_a_fix_needs_it_to_stay(tmp_path, name):
    book = Book(Hits="d20|Where|Blunt|Sharp\n1-2|Head|7|6\n3-9|Arm|2|5\n10-20|Leg|=C3|=C4")
    text = TEXT.replace("hits.csv", name)
    work = Work(write(tmp_path, text, book.save(tmp_path / name).read_bytes(), name))
    work.type(C3=3)
    assert (work.design.ratings["blunt"]["leg"], work.design.ratings["sharp"]["leg"]) == (3, 3)
    work.undo()
    work.make(editing.made_into(work.draft, work.design.with_rating("arm", "blunt", 4), "The fix"))
    assert not list(editing.old_numbers(work.draft, work.design))
    assert work.draft.cells_to_type(*work.draft.tabs.values()) == {(3, 2): "4", (4, 2): "2"}
    assert work.design.ratings["sharp"]["leg"] == 2


def test_rows_renamed_or_added_here_are_known_again_in_the_file(work, tmp_path):
    work.type(B5="Wings", C5=1, A6="17-19", A7="20", B7="Foot", C7="1", D7="2")
    rewrite(tmp_path / "hits.csv", "1-2;Head", "1;Face;9;9\n2;Head")
    work.settle()
    assert [*work.design.ratings["blunt"].values()] == [9, 7, 4, 1, 2, 1] and not clashes(
        work.draft
    )
    rewrite(
        tmp_path / "hits.csv", "Arms;3;3\n17-20;Legs;2;4", "Wings;1;3\n17-19;Legs;2;4\n20;Foot;1;2"
    )
    work.settle()
    assert not work.changes


def test_a_removal_outlasts_a_file_that_is_cut_short_for_a_moment(work, tmp_path):
    work.set("goals", "A pipe always hurts", to=None)
    write(tmp_path, TEXT.split("[[goals]]")[0])
    work.follow()
    write(tmp_path)
    work.settle()
    assert [goal.name for goal in work.design.goals] == ["A knife seldom ends it"]


def test_settings_in_a_new_table_are_taken_back_one_by_one(work):
    values = with_value(work.draft.values, ("classified", "tune", "lock_weapons"), ["pipe"])
    work.make(editing.values_set(work.draft, values, "Locked"))
    work.set("classified", "tune", "ratings", to="2-8")
    work.take_back(0)
    assert work.draft.in_draft(("classified", "tune")) == {"ratings": "2-8"}


def rename(work, kind, old, new):
    work.make(naming.renamed(work.draft, ("classified", kind, old), new).change)


def test_other_changes_hold_when_one_is_taken_back_across_a_new_name(work):
    rename(work, "weapons", "pipe", "bar")
    work.set("classified", "weapons", "bar", "df", to=4)
    rename(work, "weapons", "bar", "rod")
    assert work.changes == ["df: 3 → 4", "Renamed pipe to rod"]
    work.take_back(-1)
    assert work.design.weapons == {"pipe": 4, "knife": 4} and not clashes(work.draft)


@pytest.mark.parametrize(
    ("line", "side", "unknown"), [(0, "2 Thug", "Thug"), (1, "9 Mook", "Mook")]
)
def test_a_typed_value_and_a_rename_in_it_are_taken_back_apart(work, line, side, unknown):
    work.set("scenes", "The stairs", "b", to="9×Thug")
    rename(work, "characters", "Thug", "Mook")
    assert work.changes == ["b: 2 Thug → 9 Mook", "Renamed Thug to Mook"]
    work.take_back(line)
    assert work.draft.in_draft(("scenes", "The stairs", "b")) == side
    assert f'unknown character "{unknown}"' in str(work.draft.loaded.faults[0])


def test_a_new_name_meets_what_the_file_gains(work, tmp_path):
    rename(work, "weapons", "pipe", "bar")
    work.set("classified", "weapons", "bar", "df", to=4)
    rewrite(tmp_path / "design.toml", "df = 3", "df = 2")
    work.follow()
    [clash] = clashes(work.draft)
    assert (clash.mine, clash.theirs) == (4, 2)
    work.drop(clash)
    assert work.design.weapons == {"bar": 2, "knife": 4}
    rewrite(tmp_path / "design.toml", "knife = {", 'bar = { table = "blunt", df = 9 }\nknife = {')
    work.follow()
    assert work.design.weapons == {"pipe": 2, "bar": 9, "knife": 4}
    work.drop(*clashes(work.draft))
    assert work.design == sim.load(tmp_path)  # nothing is left to use the file's own bar


@pytest.mark.parametrize(
    ("kind", "old", "times"),
    [("weapons", "pipe", 5), ("characters", "Thug", 4), ("armor", "hat", 2), ("groups", "top", 4)],
)
def test_a_new_name_reaches_all_that_used_the_old(tmp_path, kind, old, times):
    text = TEXT + RENAMED.replace('"Thug.armor"', '"classified.Thug.armor"')
    work = Work(write(tmp_path, text))
    work.make(naming.renamed(work.draft, ("classified", kind, old), "Zed").change)
    work.save()
    saved = (tmp_path / "design.toml").read_text()
    assert saved.count("Zed") == times
    assert saved.replace("Zed", old) == text
    assert sim.load(tmp_path).hero.scenes == work.before.design.hero.scenes


@pytest.mark.parametrize(
    ("sheet", "name", "keys", "vary"),
    [
        (SHEET, "hits.csv", "", "ratings"),
        (SHEET, "hits.csv", "", "df"),
        (SHEET, "hits.csv", 'tune.free = { min_df = "0-9", "Ann.cool" = "0-4" }', "df"),
        (workbook(Hits=BOOK), "hits.xlsx", "", "ratings"),
        (
            "|d20|Where|Blunt|Sharp|\n|-|-|-|-|\n|1-2|Head|7|6|\n|3-20|Body|2|5|",
            "hits.md",
            "",
            "ratings",
        ),
    ],
    ids=range(5),
)
def test_a_fix_becomes_a_change_that_meets_the_goals(tmp_path, sheet, name, keys, vary):
    text = TEXT.replace('"hits.csv"', f'"{name}"\n{keys}')
    work = Work(write(tmp_path, text, sheet, name))
    tuning = sim.tune(work.design, vary=vary)
    work.make(editing.made_into(work.draft, tuning.design, "The fix"))
    assert tuning.steps == len(differences(work.draft)[0].places) == 1
    assert sim.check(work.design)["passed"].all()


def test_edits_to_rolls_listed_weapons_and_heros_sheet_reach_their_cells(tmp_path):
    text = TEXT.replace("toughness =", 'weapons_sheet = "w.csv"\ntoughness =', 1)
    (tmp_path / "w.csv").write_text("Weapon,Table,DF\nBat,Blunt,x2\n")
    (tmp_path / "h.csv").write_text(
        "3d6,Location,STUNx,N STUN,BODYx\n3-5,Head,5,2,2\n6-18,Rest,3,1,1\n"
    )
    work = Work(write(tmp_path, text + '[hero]\nsheet = "h.csv"\n'))
    edited = work.design.with_df("bat", 5).with_value("hero.rest.bodyx", 0.5)
    part = edited.classified.with_locations(edited.classified.locations.with_faces([3, 7, 6, 4]))
    work.make(
        editing.made_into(work.draft, type(edited)(**vars(edited) | {"classified": part}), "x")
    )
    work.save()
    assert (tmp_path / "w.csv").read_text().endswith("Bat,Blunt,x5\n")
    assert (tmp_path / "h.csv").read_text().endswith("Rest,3,1,x½\n")
    assert (tmp_path / "hits.csv").read_text() == SHEET.replace("1-2", "1-3").replace(
        "3-10", "4-10"
    )


@pytest.mark.parametrize(
    ("typed", "depth", "value"),
    [
        ("7", 0, 7),
        ("5%", 0, "5%"),
        ("true", 0, True),
        ("min(df, 3)", 0, "min(df, 3)"),
        ("1, 2.5, 4", 1, [1, 2.5, 4]),
        ("[2]", 1, [2]),
        ("2-8", 1, "2-8"),
        ("a, b; c, d", 2, [["a", "b"], ["c", "d"]]),
        ('[["Arm, l.", "b"]]', 2, [["Arm, l.", "b"]]),
        ("", 1, None),
    ],
)
def test_values_are_typed_as_they_are_shown(typed, depth, value):
    assert (from_text(typed, depth), as_text(value)) == (value, typed)


def test_starting_overwrites_nothing_and_keeps_to_the_limits(tmp_path):
    (tmp_path / "hits.csv").write_text(SHEET)
    for name, data, cause in [
        ("hits.csv", b"Roll,Location,Blunt\n1-100,Body,3", "another hits.csv"),
        ("big.csv", b"1," * 5_000_001, "limit of 10 MB"),
        ("run.bat", b"a,b", "name ends in"),
        ("old.xlsx", b"\xd0\xcf\x11\xe0", "can't be read"),
    ]:
        with pytest.raises(sim.InputError, match=cause):
            starting.from_upload(tmp_path, name, data)
    assert [path.name for path in tmp_path.iterdir()] == ["hits.csv"]
    path = starting.from_upload(
        tmp_path / "new", "../../up.csv", b"Roll,Location,Blunt\n1-100,Body,3"
    )
    assert sim.load(path).ratings == {"blunt": {"body": 3}} and (tmp_path / "new/up.csv").exists()
    with pytest.raises(sim.InputError, match="never overwritten"):
        starting.from_file(tmp_path / "new", '"../hits.csv"')


def test_renaming_a_weapon_leaves_a_location_of_that_name_alone(tmp_path):
    text = TEXT.replace("pipe", "head") + '[variants.v]\n"head.blunt" = 5\n"head.df" = 4'
    work = Work(write(tmp_path, text))
    rename(work, "weapons", "head", "butt")
    assert work.draft.in_draft(("variants", "v")) == {"head.blunt": 5, "butt.df": 4}
