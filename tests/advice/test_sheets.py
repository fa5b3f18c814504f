"""Sheets, and the keys that say how to read them."""

import ast
import re

import pytest

import sim
from tests.advice.following import cases, follow, refusal
from tests.tables.making import SAMPLES, rewritten, with_calculation, workbook

DIE, COLUMNS = r"set `(die = .*?)` under \[classified.rules\]", "as in `(columns = .*?)`"
SET_DIE, TABLES = r"rules.\1", r"list the tables in the design, as `(tables)` under \[classified\]"
ADD_DIE, GIVE_DIE = 'add "(.*?)" to the header', r"as `(die)` under \[classified.rules\]"
D6 = "rules.die = 6 // "
HEAD = f"{D6}Roll,Location,Cut / "
ARMS = 'weapons_sheet = "locations.csv" / ' + HEAD + "1-6,A,1 /  / "
OWN = 'sheet = "«locations.csv»" / '
PAGE = "|d6|Location|Cut| / |-|-|-| / |1-6|A|1|"


@pytest.fixture
def read(write_design):
    """Takes keys for [classified], then //, then the sheet. A slash ends a line."""

    def call(text):
        keys, sheet = text.replace(" / ", "\n").split("//")
        keys += "" if re.search("(?m)^sheet", keys) else '\nsheet = "locations.csv"'
        return sim.load(write_design(text=f"format = 1\n[classified]\n{keys}", sheet=sheet.strip()))

    return call


@pytest.mark.parametrize(
    ("sheet", "die"),
    [
        ("3d6,Location,Cut / 3-10,A,1 / 11-18,B,2", "3d6"),
        ("Roll (2D6),Location,Cut / 6 or less,A,1 / 7+,B,2", "2d6"),
        ("2D,Location,Cut / 2-6,A,1 / 7-12,B,2", "2d6"),
        ("5d8,Location,Cut / 5-20,A,1 / 21-40,B,2", "5d8"),
        ("Roll,Location,Cut,Faces / 2-6,A,1,15 / 7-12,B,2,21", "2d6"),
        ("Roll,Location,Cut,Chance / 2-6,A,1,41.7% / 7-12,B,2,58.3%", "2d6"),
        ("From,To,Location,Cut / 3,10,A,1 / 11,18,B,2", "3d6"),
        ("Heitto,Osuma,Isku / 3-10,A,1 / 11-18,B,2", "3d6"),
        ("Roll,Location,Cut / 6-Feb,A,1 / 12-Jul,B,2", "2d6"),
        ("Roll,Location,Cut / 11-36,A,1 / 41-66,B,2", "d66"),
        ("1d66,Location,Cut / 11-36,A,1 / 41+,B,2", "d66"),
        ("2d10,Location,Cut / 2-10,A,1 / 11-20,B,2", "2d10"),
        ("d66,Location,Cut / 1-30,A,1 / 31-66,B,2", 66),
        ("Roll,Location,Cut / 0-4,A,1 / 5-9,B,2", 10),
        ("Roll,Location,Cut / 1-4,A,1 / 5-8,B,2", 8),
        ("d8,Location,Cut / 1-4,A,1 / 5+,B,2", 8),
        ("Roll,Location,Cut / 1-400,A,1 / 401-500,B,2", 500),
        ("Faces,Location,Cut / 5,A,1 / 3,B,2", 8),
    ],
)
@pytest.mark.parametrize("wrong", [100, 20, '"4d6"'])
def test_the_die_that_is_suggested_fits(read, sheet, die, wrong):
    design = follow(read, f"«rules.die = {wrong}» // {sheet}", DIE, SET_DIE)
    assert design.classified.rules.die == die


@pytest.mark.parametrize("keys", ["", "rules.die = 96", 'rules.die = "2d10"'])
@pytest.mark.parametrize("header", ["d8+d12", "Roll (1d12 + 1d8)"])
@pytest.mark.parametrize("last", ["16-20", "16+"])
def test_unlike_dice_are_set_or_counted_in_faces(read, keys, header, last):
    sheet = header + ",Location,Cut{} / 2-5,A,8{} / 6-15,B,4{} / " + last + ",C,2{}"
    ways = [1 + 2 + 3 + 4, 96 - 10 - 15, 5 + 4 + 3 + 2 + 1]
    design = follow(read, f"«{keys}» // {sheet.format(*[''] * 4)}", DIE, SET_DIE)
    assert design.classified.locations.ways().tolist() == ways
    counted = read(f"rules.die = 96 // {sheet.format(*(f',{x}' for x in ['Faces', *ways]))}")
    assert counted.classified.locations.ways().tolist() == ways


def test_the_die_may_be_given_as_a_flag(hitlab, tmp_path):
    (tmp_path / "b.md").write_bytes((SAMPLES / "sum-of-dice.md").read_bytes())
    assert follow(hitlab, "sweep classified --exact --sheet b.md «»", r"or give (--set \S+)")


@cases(
    # Rolls
    (HEAD + "1-«2»,A,1 / 4-6,B,2", "no row covers roll (3),.*; widen a range"),
    (HEAD + "1-2,A,1 / 4-6,B,2«»", "roll (3),.* or add a row", r" / \1,C,3"),
    (HEAD + "1-«4»,A,1 / 4-6,B,2", "give each roll to one row", "3"),
    (HEAD + '"1-6«,2»",A,1', "list each roll once", ""),
    (HEAD + "1-3,A,1 / 4-«7»,B,2", r"end the table at (\d+)"),
    (HEAD + "«2»-3,A,1 / 4-6,B,2", r"roll (1),.* widen"),
    (HEAD + "«3-1»,A,1 / 4-6,B,2", r"from (\d) to (\d); put the lower roll first", r"\2-\1"),
    (HEAD + "«most»,A,1 / 4-6,B,2", "write rolls as 01-07", "01-03"),
    (HEAD + "«»,A,1 / 4-6,B,2", "is empty; type in its rolls", "1-3"),
    (HEAD + "«#REF!»,A,1 / 4-6,B,2", "or type in its rolls", "1-3"),
    (HEAD + "«2-Jan»,A,1 / 4-6,B,2", "type its rolls again", "1-3"),
    (D6 + "From,To,Location,Cut / 1,«3.5»,A,1 / 4,6,B,2", "one roll, as a whole number", "3"),
    ("// «Roll»,Location,Cut / 20,A,1 / 70,B,1 / 100,C,2", 'head it "(Up to)"'),
    ("// «Roll»,Location,Cut / 1,A,1 / 21,B,1 / 71,C,2", 'or "(From)" if it is the first'),
    (D6 + "«Osuus»,Location,Cut / 2,A,1 / 4,B,3", r'head one column .*"(Faces)"'),
    ("// Roll«»,Location,Cut / 1-10,A,1 / 11+,B,2", ADD_DIE, r" \1"),
    ("// From«»,Location,Cut / 1,A,1 / 11,B,2", ADD_DIE, r" \1"),
    ("«» // Roll,Location,Cut / 1-10,A,1 / 11+,B,2", GIVE_DIE, r"rules.\1 = 20"),
    ("«» // Up to,Location,Cut / 6,A,1 / 12,B,2", GIVE_DIE, r'rules.\1 = "2d6"'),
    ("«» // Roll,Location,Cut / ≤5,A,1 / 6-16,B,2 / 17+,C,1", GIVE_DIE, r'rules.\1 = "3d6"'),
    (D6 + "Roll«»,Location,Cut / ≤3,A,1 / 4-6,B,2", ADD_DIE, r" \1"),
    ("// Roll,Location,Cut / 1-90,A,1 / 91-«120,B,2 / 121+,C»,3", r"table at (\d+)", r"\1,B"),
    ("rules.die = 12 // «2d6»,Location,Cut / 1-6,A,1 / 7-12,B,2", 'head the column "(.*?)"'),
    (
        'rules.die = "2d6" // Roll,Location,Cut / «1»-6,A,1 / 7-12,B,2',
        "if not, give each roll of 2d6 to one row",
        "2",
    ),
    ('rules.die = "3d6" // 3d6,Location,Cut / «2»-6,A,1 / 7-18,B,2', r"start the table at (\d)"),
    (
        'rules.die = "d66" // d66,Location,Cut / 11-«30»,A,1 / 31-66,B,2',
        "each digit from 1 to 6",
        "26",
    ),
    ('rules.die = «"2d6+1"» // Roll,Location,Cut / 3-18,A,1', 'such as (".*?")'),
    ("«» // d66,Location,Cut / 11-36,A,1 / 41-66,B,2", DIE, SET_DIE),
    (
        'rules.die = "d66" // Roll,Location,Cut / 11-«20,A,1 / 21-50»,B,2 / 51-66,C,1',
        "(?s)roll 20, which a d66 skips.*roll 50, which a d66 skips; give each digit from 1 to 6",
        "16,A,1 / 21-46",
    ),
    # Chances
    (
        "// 2d10,Location,Chance,Cut / 2-5,A,«30%,8 / 6-20,B,70%»,4",
        r"comes up in (\d+) of 100 ways, .*; mend one of them",
        r"\1%,8 / 6-20,B,90%",
    ),
    ("«» // 2d10,Location,Chance,Cut / 2-5,A,30%,8 / 6-20,B,70%,4", COLUMNS),
    (D6 + "Faces,Location,Cut / «1»,A,1 / 4,B,2", "5 faces, not 6; mend the counts", "2"),
    ("// Chance,Location,Cut / «40%»,A,1 / 50%,B,2", "mend the chances", "50%"),
    ("// Chance,Location,Cut / «some»,A,1 / 93%,B,2", "write a chance as (7%)"),
    ("// Chance,Location,Cut / «7.5%,A,1 / 92.5%»,B,2", "a whole number of faces", "7,A,1 / 93"),
    ("«» // Chance,Location,Cut / 7.5%,A,1 / 92.5%,B,2", DIE, SET_DIE),
    ('«rules.die = "2d6"» // Faces,Location,Cut / 4,A,1 / 32,B,2', DIE, SET_DIE),
    (D6 + "Roll,Faces,Location,Cut / 1,«2»,A,1 / 2-3,2,B,2 / 4-6,3,C,1", r"\((1) face .* mend one"),
    ("«» / " + D6 + "Roll,Weight,Location,Cut / 1,5,A,1 / 2-6,2,B,2", TABLES, r'\1 = "cut"'),
    # Columns
    ("«» / " + D6 + "Area,Near,Far,Cut / A,1,1-4,1 / B,2-6,5-6,2", COLUMNS),
    ("«» / " + D6 + "Area,d6 (near),d6 (far),Cut / A,1,1-4,1 / B,2-6,5-6,2", COLUMNS),
    ("«» / " + D6 + "Area,N1,N2,F1,F2,Cut / A,1,2,1,4,9 / B,3,6,5,6,7", COLUMNS),
    ("«» / " + D6 + "Near,Far,Fore,Aft,Cut / 1,1-4,A,B,1 / 2-6,5-6,B,A,2", COLUMNS),
    (
        '«columns.roll = "Far"» / ' + D6 + "Near,Far,Fore,Aft,Cut / 1,1-4,A,B,1 / 2-6,5-6,B,A,2",
        COLUMNS,
    ),
    ("«» / " + D6 + 'd6,"6"" side",Aft,Cut / 1,A,B,1 / 2-6,B,A,2', COLUMNS),
    ('columns.location = "«Frnot»" / ' + D6 + "d6,Front,Cut / 1-6,A,1", 'did you mean "(.*?)"'),
    ('columns.location = «["a", "b"]» / ' + HEAD + "1-6,A,1", "one column's header", '"Location"'),
    ('tables = ["«cuts»"] / ' + HEAD + "1-6,A,1", 'did you mean "(.*?)"'),
    (D6 + "Roll,«Notes»,Cut / 1-6,A,1", 'head one "(.*?)"'),
    (
        D6 + "«Draft,»Roll,Location,Cut,Bash / 1-3,A,1,1 / 4-6,B,2,2",
        "each header stands over its own column",
        "",
    ),
    (D6 + "Roll,Location,Cut,«CUT» / 1-6,A,1,2", "give each column its own name", "Bash"),
    (D6 + "Roll,Location,Cut,«» / 1-3,A,1,5 / 4-6,B,2,5", "name it", "Bash"),
    (D6 + "Roll,Location,«#REF!» / 1-6,A,1", "type in its name", "Cut"),
    (D6 + "Roll,Location« / 1-6,A»", 'such as "(.*?)"', r",\1 / 1-6,A,1"),
    (D6 + "d6,Boar,Cut,d6,«Sow»,Cut / 1-2,A,1,4,C,3 / 3,B,2,5-6,D,4", "the same headers", "Boar"),
    (OWN + D6 + "d6,Boar,Cut,d6,Sow,Cut / 1-6,A,1,1-6,C,3", r"as in (\S+)"),
    # Cells
    (HEAD + "1-6,«»,1", "type in its name", "A"),
    (HEAD + "1-3,«A, b»,1 / 4-6,C,2", "put that cell in quotes", '"A, b"'),
    (D6 + PAGE.replace("A", "A«|»b") + " / |||", r"write a \| in a cell as (\S+)"),
    (HEAD + "1-3,A,«4.5» / 4-6,B,2", r"a whole number from (\d) to"),
    (HEAD + "1-3,A,«20000» / 4-6,B,2", "from 0 to 10,000", "10000"),
    (HEAD + '1-3,A,«"1,000"» / 4-6,B,2', "write it with digits alone", "1000"),
    ("«» / " + D6 + "Roll,Location,Cut,Page / 1-3,A,1,12 / 4-6,B,2,?", TABLES, r'\1 = "cut"'),
    (HEAD + "1-3,A,«x1/2 / 4-6,B,x2»", "scale this column up", "x1 / 4-6,B,x4"),
    (
        D6 + "Roll,Location,Aim,Cut / 1-3,A,-6,«x1/2 / 4-6,B,-1,x2»",
        r'^[^\n]*"Cut"\) holds multipliers.* scale this column up until each is$',
        "x1 / 4-6,B,-1,x4",
    ),
    (HEAD + '1-6,"A«»,1', r'a quotation mark \((")\) is never closed; close it'),
    # Whole files
    (D6 + "«»01-03,A,1 / 04-06,B,2", 'a header such as "(.*?)"', r"\1 / "),
    (D6 + "«1. A 1 / 2. B 2 / 3. C 3»", 'a header such as "(.*?)"', r"\1 / 1-6,A,1"),
    (D6 + '«{"results": []}»', "under a row of headers", "Roll,Location,Cut / 1-6,A,1"),
    (OWN + HEAD + "1-6,A,1 / Roll,Location,Cut / 1-6,B,2", r"as in (\S+)"),
    (OWN + HEAD + "1-6,A,1 /  / d6,Area,Cut / 1-6,B,2", r"as in (\S+csv)\S+ or (\S+)", r"\1\2"),
    (D6 + "d6,«Spot»,Cut / 1-6,A,1 /  / d6,Find / 1-2,B / 3-6,C", 'of names "(.*?)"'),
    (
        "rules.die = 8 // Faces,Location,Cut / 4,A,1« / Limbs / Faces,Location,Cut» / 4,B,2",
        "put its rows together under one header",
        "",
    ),
    ('sheet = "locations.csv«#Hits»" / ' + HEAD + "1-6,A,1", 'leave out "#Hits"', ""),
    (f'sheet = "«locations.csv»" / {D6}# A / ## H / {PAGE} / # B / ## H / {PAGE}', r"as in (\S+)"),
    (f'sheet = "«locations.csv»" / {D6}# A / {PAGE} / ## B / {PAGE}', r"as in (\S+)"),
    # Weapons
    (ARMS + "Weapon,Table,«Power» / Pin,Cut,2", 'no column is headed "(.*?)"'),
    (ARMS + "Weapon,Table,DF«»", "add a row for each", " / Pin,Cut,2"),
    (ARMS + "Weapon,Table,DF,«DF» / Pin,Cut,2,3", "its own name", "Old DF"),
    (ARMS + "Weapon,Table,DF / Pin,«Cuts»,2", 'did you mean "(.*?)"'),
    (ARMS + "Weapon,Table,DF / Pin,«»,2", "type in a table of the location sheet", "Cut"),
    (ARMS + "Weapon,Table,DF / Pin,Cut,«two»", r"a whole number from (\d)"),
    (ARMS + "Weapon,Table,DF / Pin,Cut,2« / PIN,Cut,3»", "keep one of them", ""),
    (ARMS + "Weapon,Table,DF,Min,Max / Pin,Cut,2,«3,1»", "swap them", "1,3"),
    (ARMS + "Weapon,Table,DF,DF range / Pin,Cut,2,«low»", 'write it as "(.*?)"'),
    (ARMS + "Weapon,Table,DF,DF range / Pin,Cut,2,«2026-04-01»", 'write it as "(.*?)"'),
    (
        '«weapons.pin = { table = "cut", df = 1 }» / ' + ARMS + "Weapon,Table,DF / Pin,Cut,2",
        "keep one of them",
        "",
    ),
    ('groups.«a» = ["a"] / ' + HEAD + "1-6,A,1", "give the group another", "b"),
)
def test_the_advice_is_read(read, case):
    assert isinstance(follow(read, *case), sim.Design)


ROWS = [["d6", "Location", "Cut"], ["1-6", "A", 1]]


def test_a_tab_is_picked(read, tmp_path):
    arms = [["Weapon", "Table", "DF"], ["Pin", "Cut", 2]]
    (tmp_path / "a.xlsx").write_bytes(workbook(Old=ROWS, New=ROWS, Guns=arms, Knives=arms))
    assert follow(read, f'sheet = "«a.xlsx»" / {D6}', r"pick one, as in (\S+)")
    text = f'sheet = "a.xlsx#New" / weapons_sheet = "«a.xlsx»" / {D6}'
    assert follow(read, text, r"pick one, as in (\S+)").weapons == {"Pin": 2}


def test_a_hidden_table_is_picked_over_a_list_of_armour(read, tmp_path):
    armour = [["Location", "Weight", "Cost"], ["A", 2, 10], ["B", 4, 50]]
    data = workbook(lambda tab: setattr(tab, "sheet_state", "hidden"), Hits=ROWS, Armour=armour)
    (tmp_path / "a.xlsx").write_bytes(data)
    design = follow(read, f'sheet = "«a.xlsx»" / {D6}', r'"Hits".*"Armour".*as in (\S+)')
    assert design.ratings == {"cut": {"a": 1}}


def test_a_formula_is_read_once_it_is_recalculated(read, tmp_path):
    data, text = workbook(One=[ROWS[0], ["1-6", "A", "=2+3"]]), f'sheet = "a.xlsx" / {D6}'
    (tmp_path / "a.xlsx").write_bytes(data)
    assert re.search("no saved value; recalculate .* and save it", refusal(read, text))
    saved = rewritten(data, "sheet1.xml", lambda xml: re.sub(rb"<v ?/>|<v></v>", b"<v>5</v>", xml))
    (tmp_path / "a.xlsx").write_bytes(saved)
    assert re.search("may be old; recalculate .* and save it", refusal(read, text))
    (tmp_path / "a.xlsx").write_bytes(with_calculation(saved))
    assert read(text).ratings == {"cut": {"a": 5}}


@pytest.mark.parametrize(
    ("data", "advice"),
    [
        (b"\xd0\xcf\x11\xe0", "or as CSV"),
        (b"<html>", "or as CSV"),
        ("d6,Location,Cut\n1-6,Tête,1".encode("mac-roman"), "save it as UTF-8"),
    ],
)
def test_a_file_is_saved_again(read, tmp_path, data, advice):
    (tmp_path / "a").write_bytes(data)
    assert advice in refusal(read, f'sheet = "a" / {D6}')
    (tmp_path / "a").write_text("d6,Location,Cut\n1-6,Tête,1", "utf-8")
    assert read(f'sheet = "a" / {D6}').ratings == {"cut": {"tête": 1}}


@pytest.mark.parametrize(
    ("sheet", "advice", "line"),
    [
        ("d6,Location,Cut,Aim / 1-6,A,1,-2", TABLES, r'\1 = ["cut"]'),
        ("d6,Front,Back side,Cut / 1-3,A,Ccc,1 / 4-6,B,Ddd,2", COLUMNS, r"\1"),
    ],
)
def test_a_notices_advice_settles_it(read, caplog, sheet, advice, line):
    before = read(D6 + sheet)
    line = re.search(advice, caplog.text).expand(line)
    caplog.clear()
    assert read(f"{line} / {D6}{sheet}").ratings == before.ratings
    assert not caplog.messages


def test_a_loaded_design_is_opened_again_for_another_die(read):
    design = read(HEAD + "1-6,A,1")
    said = refusal(design.with_value, "die", "2d6")
    settings = ast.literal_eval(re.search(r"sim\.load\(set=(.*)\)", said)[1])
    design.path.with_name("locations.csv").write_text("2d6,Location,Cut\n2-12,A,1")
    assert sim.load(design.path, set=settings).classified.rules.die == "2d6"
