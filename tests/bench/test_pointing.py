"""Pointing at a table, and editing a sheet that a design points at."""

import tomllib
from dataclasses import replace

import pytest

from sim.bench.work import defining, editing, grid_edits, name_cells, naming, pointing
from sim.bench.work.layouts import SHEET_KEYS, Role
from sim.bench.work.listed import set_wherever_it_is
from sim.bench.work.pointing import Pointing
from sim.bench.work.wording import mend_words, page_words
from sim.core.errors import InputError
from sim.tables.cells.worksheet import place_at
from tests.bench.cellar import Work, write
from tests.tables.making import workbook

KEYS = {key.title: key for key in SHEET_KEYS}
USUAL = [
    ["Location", "Rolls", "Chance", "Cut"],
    ["Head", "1-10", "10%", "8"],
    ["Body", "11-60", "50%", "4"],
    ["Legs", "61-100", "40%", "3"],
]
BARE = "1-10,Head,8\n11-60,Body,4\n61-100,Legs,3\n"
SIDEWAYS = "Part,Head,Body,Legs\nRoll,1-10,11-60,61-100\nCut,8,4,3\nCrit,Dead,,Lame\n"
BEASTS = """\
Wolf,,,,
Roll,Location,Cut,,Seen
1-10,Head,8,,often
11-60,Body,4,,
61-100,Legs,3,,
,,,,
Newt,,,,
Roll,Location,Cut,,
1-50,Snout,2,,
51-100,Tail,1,,
"""
ARMS = [
    ["My guns"],
    ["Gun", "Kind", "Power"],
    ["Colt", "cut", 4],
    ["Uzi", "cut", 5],
    [],
    ["Ammo", 9],
]
HITS = [
    ["Roll", "Location", "Cut"],
    ["1-10", "Head", 8],
    ["11-60", "Body", 4],
    ["61-100", "Legs", 3],
]
WOLF = 'tables = ["Cut"]\ncolumns = { roll = "Roll", location = "Location" }\n'


def opened(folder, sheet, name="a.csv", more=""):
    text = f'format = 1\n[classified]\nsheet = "{name}"\n{more}'
    return Work(write(folder, text, sheet, name.partition("#")[0]))


def start(work, title="locations"):
    [(path, _), *_] = work.draft.places.values()
    return Pointing.at(work.draft, KEYS[title], work.draft.tabs_of(path))


def saved(work, now):
    """One step, after which the page has nothing to say of the layout."""
    work.make(now.change)
    assert len(work.undos) == 1 and work.design and not work.draft.loaded.notices
    work.save()
    return tomllib.loads(work.draft.file.path.read_text())[now.key.game]


def tab_of(work, title="locations"):
    return work.draft.tabs_at(work.draft.places[KEYS[title]])[0]


def typed(work, title="locations", **cells):
    cells = {place_at(address): str(text) for address, text in cells.items()}
    outcome = grid_edits.cells_typed(work.draft, tab_of(work, title), cells)
    work.make(outcome.change)
    return outcome.note


def ways(work):
    table = work.design.classified.locations
    return dict(zip(table.names, table.ways().tolist(), strict=True))


def own(work, key):
    return work.draft.in_draft(("classified", key))


def test_a_table_with_no_headers_is_given_by_its_letters(tmp_path):
    work = opened(tmp_path, BARE)
    now = start(work)
    assert not work.draft.design and [x.job for x in now.roles.values()][:2] == ["roll", "location"]
    with pytest.raises(InputError, match="give the ratings in column C a name"):
        now.preview()
    now = now.picking(2, Role("ratings", "Cut"))
    assert now.preview() == USUAL
    columns = {"roll": "column A", "location": "column B", "Cut": "column C"}
    assert saved(work, now) == {"sheet": "a.csv", "tables": ["Cut"], "columns": columns}
    assert start(work).preview() == USUAL

    typed(work, A1="1-20")
    work.make(name_cells.location_added(work.draft, tab_of(work), 3))
    assert ways(work) == {"head": 20, "body": 40, "legs": 39, "new location": 1}
    with pytest.raises(InputError, match="are read from column A, column B and column C"):
        editing.column_removed(work.draft, tab_of(work), 0)
    with pytest.raises(InputError, match="columns can't be added"):
        defining.column_added(work.draft, "2DI")


def test_a_table_that_lies_sideways_is_read_and_edited(tmp_path):
    work = opened(tmp_path, SIDEWAYS, more='weapons.axe = { table = "cut", df = 3 }\n')
    now = replace(start(work).marking("a1:d4"), sideways=True).picking(
        3, Role("effects", "3DI cut")
    )
    assert [row[:4] for row in now.preview()] == USUAL
    columns = {"location": "row 1", "roll": "Roll", "3DI cut": "Crit"}
    assert saved(work, now)["columns"] == columns
    typed(work, B2="1-15")
    typed(work, D1="Feet")
    typed(work, A3="Slash")
    assert ways(work) == {"head": 15, "body": 45, "feet": 40}
    assert own(work, "tables") == ["Slash"] and own(work, "weapons")["axe"]["table"] == "Slash"
    assert own(work, "columns")["3DI Slash"] == "Crit" and "3DI cut" not in own(work, "columns")
    assert tab_of(work).words((3, 2)) == "Slash, Body (C3)"


@pytest.mark.parametrize(("marked", "kept"), [("A2:C5", "A2:C5"), ("A8:C10", "A8:C")])
def test_a_range_is_open_only_where_nothing_stands_below(tmp_path, marked, kept):
    work = opened(tmp_path, BEASTS)
    assert saved(work, start(work).marking(marked)) == {
        "sheet": f"a.csv#{kept}",
        **tomllib.loads(WOLF),
    }


def test_the_die_is_set_with_it_and_a_markdown_table_goes_by_its_heading(tmp_path):
    page = "# Loot\n|d6|Item|Cut|\n|-|-|-|\n|1-6|Rope|2|\n\n# Hits\n|d6|Zone|Cut|\n|-|-|-|\n"
    work = opened(tmp_path, page + "|1|Top|5|\n|2-6|Low|1|\n", "a.md")
    hits = Pointing.at(work.draft, KEYS["locations"], work.draft.tabs_of(tmp_path / "a.md")[1:])
    with pytest.raises(InputError):
        hits.preview()
    now = replace(hits, die="6")
    assert now.preview()[1:] == [["Top", "1", "16.7%", "5"], ["Low", "2-6", "83.3%", "1"]]
    written = saved(work, now)
    assert (written["sheet"], written["rules"]) == ("a.md#Hits", {"die": 6})


def test_a_pick_takes_its_job_from_the_column_that_had_it(tmp_path):
    sheet = "Roll,Location,Side,Cut,Cost\n1-10,x,Head,8,1\n11-60,y,Body,4,7\n61-100,z,Legs,3,2\n"
    work = opened(tmp_path, sheet)
    now = start(work).picking(2, Role("location")).picking(4, Role("scratch"))
    assert now.preview() == USUAL == now.marking("A1:A1").marking("A1:E4").preview()
    assert saved(work, now)["columns"]["scratch"] == ["Location", "Cost"]


def test_heros_locations_are_pointed_at_too(tmp_path):
    sheet = "3d6,Where,K,N,B\n3-5,Head,5,2,2\n6-18,Rest,3,1,0.5\n"
    work = Work(write(tmp_path, 'format = 1\n[hero]\nsheet = "a.csv"\n', sheet, "a.csv"))
    now = start(work, "HERO's locations")
    for column, job in enumerate(("STUNx", "N STUN", "BODYx"), start=2):
        now = now.picking(column, Role(job))
    assert now.preview()[1:] == [
        ["Head", "3-5", "4.6%", "5", "2", "2"],  # 10 of 216
        ["Rest", "6-18", "95.4%", "3", "1", "½"],
    ]
    assert saved(work, now)["columns"]["N STUN"] == "N"


def test_a_list_under_other_headers_is_pointed_at_and_edited(tmp_path):
    work = opened(tmp_path, workbook(Hits=HITS, Weapons=ARMS), "a.xlsx#Hits", WOLF)
    now = start(work, "weapons").marking("A2:C4")
    for column, job in enumerate(("name", "table", "df")):
        now = now.picking(column, Role(job))
    assert now.preview() == [["Name", "Table", "DF"], ["Colt", "cut", "4"], ["Uzi", "cut", "5"]]
    assert saved(work, now)["weapons_sheet"] == "a.xlsx#Weapons!A2:C4"

    work.make(naming.removed(work.draft, ("classified", "weapons", "Colt")).change)
    assert own(work, "weapons_sheet") == "a.xlsx#Weapons!A2:C3"
    with pytest.raises(InputError, match="would read the wrong cells"):
        work.save()  # the workbook still has Uzi in row 4
    work.undo()
    work.make(set_wherever_it_is(work.draft, ("classified", "weapons", "Uzi", "difficulty"), 7, ""))
    typed(work, "weapons", A5="Bow", B5="cut", C5=2)
    typed(work, "weapons", C2="Might")
    assert own(work, "weapons_sheet") == "a.xlsx#Weapons!A2:D5"
    weapons = [(x.name, x.df, x.difficulty) for x in work.design.classified.weapons]
    assert weapons == [("Colt", 4, None), ("Uzi", 5, 7), ("Bow", 2, None)]


def test_a_range_follows_rows_and_columns(tmp_path):
    work = opened(tmp_path, BEASTS, "a.csv#A2:C5", WOLF)
    for line in (5, 3):
        work.make(name_cells.location_added(work.draft, tab_of(work), line))
    assert own(work, "sheet") == "a.csv#A2:C7" and tab_of(work).text((4, 4)) == ""
    work.take_back(1)
    assert own(work, "sheet") == "a.csv#A2:C6" and len(ways(work)) == 4
    work.make(grid_edits.row_removed(work.draft, tab_of(work), 1).change)
    work.make(defining.column_added(work.draft, "2DI"))
    assert own(work, "sheet") == "a.csv#A1:D5"
    assert work.design.classified.locations.text_headers == ("2DI",)
    with pytest.raises(InputError, match="no room beside the locations; insert a column before E"):
        defining.column_added(work.draft, "3DI")
    work.save()
    assert len(ways(Work(tmp_path / "design.toml"))) == 4


def test_what_is_typed_and_not_read_is_told_of(tmp_path):
    work = opened(tmp_path, BEASTS, "a.csv#A2:C5", WOLF)
    assert typed(work, C3=7) == ""
    assert typed(work, C9=7).startswith("C9: outside the table")
    assert "column D changes no figure" in typed(work, D2="Crush", D3=1, D4=2, D5=3)
    typed(work, B2="Spot")
    assert own(work, "columns")["location"] == "Spot" and tab_of(work).text((8, 1)) == "Location"


@pytest.mark.parametrize(
    ("header", "cells", "new"),
    [
        ("From", (1, 11, 61), {"A3": 21}),
        ("Up to", (10, 60, 100), {"A2": 20}),
        ("Roll", ("≤10", "≤60", "≤100"), {"A2": "≤20"}),
    ],
)
def test_rolls_with_one_end_move(tmp_path, header, cells, new):
    rows = zip(cells, ("Head,10%,8", "Body,50%,4", "Legs,40%,3"), strict=True)
    work = opened(
        tmp_path, f"{header},Location,Chance,Cut\n" + "".join(f"{a},{b}\n" for a, b in rows)
    )
    typed(work, **new)
    assert ways(work) == {"head": 20, "body": 40, "legs": 40}
    work.make(name_cells.location_added(work.draft, tab_of(work), 4))
    work.make(grid_edits.row_removed(work.draft, tab_of(work), 2).change)
    assert ways(work) == {"body": 60, "legs": 39, "new location": 1}


def test_rolls_for_left_and_right_move_only_as_they_are_typed(tmp_path):
    work = opened(tmp_path, "Location,Left,Right,Cut\nHead,1-5,6-10,8\nBody,11-55,56-100,4\n")
    typed(work, B2="1-4")
    assert [*work.draft.unsaved_cells(tab_of(work)).values()] == ["1-4"]
    typed(work, C2="5-10")
    assert ways(work) == {"head": 10, "body": 90}
    with pytest.raises(InputError, match="rows can't be added"):
        name_cells.location_added(work.draft, tab_of(work), 2)


def test_a_list_is_offered_in_spite_of_a_fault_and_replaces_the_designs_own(tmp_path):
    data = workbook(Hits=HITS, Arms=[["Weapon", "Table", "DF"], ["Colt", "cut", 4]])
    more = 'toughness = "?"\nweapons.colt = { table = "cut", df = 1 }\n'
    work = opened(tmp_path, data, "a.xlsx#Hits", more)
    [offer] = pointing.unused_lists(work.draft)
    change, *_, note = pointing.list_used(work.draft, *offer)
    work.make(change)
    work.set("classified", "toughness", to=None)
    assert note.endswith("a.xlsx#Arms, in place of the design's own colt.")
    assert [x.df for x in work.design.classified.weapons] == [4]
    assert not pointing.unused_lists(work.draft)


@pytest.mark.parametrize(
    ("sheet", "labels"),
    [
        (BEASTS.replace("Seen", "").replace("often", ""), ['"Wolf" (A2:C5)', '"Newt" (A8:C10)']),
        (
            "Roll,Fore,Aft,Cut\n1-5,Top,Fin,3\n6-100,Low,Mid,2\n",
            ['"Fore" for the locations', '"Aft" for the locations'],
        ),
    ],
)
def test_each_choice_is_a_button_that_says_what_it_picks(tmp_path, sheet, labels):
    work = opened(tmp_path, sheet)
    [fault] = work.draft.loaded.faults
    assert [mend_words(x, work.draft) for x in fault.mends] == [f"Use {x}" for x in labels]
    assert all(work.draft.after(editing.mended(work.draft, x)).design for x in fault.mends)


def test_a_fault_of_what_was_pointed_at_leads_back_to_pointing(tmp_path):
    work = opened(tmp_path, BEASTS, "a.csv#A2:C5", WOLF.replace('"Location"', '"Zone"'))
    fault = work.draft.loaded.faults[0]
    assert page_words(fault, draft=work.draft).startswith("Sheets, Point at the table: unknown")
    assert start(work).preview() == USUAL
