"""Characters on a tab, in both games, against the same ones in the design file."""

import re
from pathlib import Path

import pytest

import sim
from sim.cli import run
from tests.advice.following import refusal
from tests.tables.making import workbook

HITS = [["2d6", "Where", "Bash", "Cut"], ["2-6", "Mast", 2, 5], ["7-12", "Hull", 3, 4]]
ARMS = [["Name", "Table", "DF"], ["Pin", "Bash", 1], ["Hook, long", "cut", 3]]
CREW = [
    ["The crew"],
    ["NAME", "Weapon", "toughness", "Skill", "down_at", "Armour", "Looks"],
    ["Mr. Ōta", "hook, long", 4, 9, "2DI", "coat", "<b>tall</b>"],
    ["Rat", "Pin", 2, 5, "-", None, None],
]
STATS = ["STUN", "BODY", "CON", "PD", "ED", "REC", "SPD", "DEX", "OCV", "DCV"]
ATTACKS = "12d6\n2d6K, AP; 4d6 NND"
SUPERS = [
    ["Character", "Attacks", *STATS, "rPD", "PD reduction", "ed_reduction", "Armor", "STR"],
    ["Brick", ATTACKS, 60, 15, 28, 25, 20, 14, 4, 18, 6, 5, 10, "50%", 0.25, "head 6, 9-13: 8", 60],
    ["Imp", "8d6", 30, 10, 15, 8, 8, 6, 6, 26, 9, 9],
]
START = """\
format = 1
[classified]
sheet = "game.xlsx#Hits"
weapons_sheet = "game.xlsx"
rules.die = "2d6"
armor.coat = { hull = 2 }
"""
ON_TABS = START + 'characters_sheet = "game.xlsx"\n[hero]\ncharacters_sheet = "game.xlsx"\n'
IN_FILE = f"""{START}
[classified.characters]
"Mr. Ōta" = {{ weapon = "Hook, long", toughness = 4, skill = 9, down_at = 2, armor = "coat" }}
Rat = {{ weapon = "Pin", toughness = 2, skill = 5 }}
[hero.characters.Brick]
attack = ["12d6", "2d6K AP", "4d6 NND"]
stun = 60; body = 15; con = 28; pd = 25; ed = 20; rec = 14; spd = 4; dex = 18; ocv = 6; dcv = 5
rpd = 10; pd_reduction = 0.5; ed_reduction = 0.25; armor = {{ head = 6, "9-13" = 8 }}
[hero.characters.Imp]
attack = "8d6"
stun = 30; body = 10; con = 15; pd = 8; ed = 8; rec = 6; spd = 6; dex = 26; ocv = 9; dcv = 9
""".replace("; ", "\n")

TO_TUNE = """\
tune.free = { "Imp.stun" = "38-41", "Imp.md" = "0-8" }
[[goals]]
name = "Imps take a hit"
system = "hero"
attack = ["8d6", "7d6 mental"]
target = "Imp"
metric = "p_ko"
max = 0
"""


def book(name="game.xlsx", edit=lambda made: None, **tabs):
    tabs = {"Hits": HITS, "Arms": ARMS, "Crew": CREW, "Supers": SUPERS} | tabs
    Path(name).write_bytes(workbook(lambda tab: edit(tab.parent), **tabs))


def with_cell(rows, address, value):
    rows = [list(row) for row in rows]
    rows[int(address[1:]) - 1][ord(address[0]) - ord("A")] = value
    return rows


@pytest.fixture(autouse=True)
def game(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("design.toml").write_text(ON_TABS, "utf-8")
    Path("in-file.toml").write_text(IN_FILE, "utf-8")
    book()


def test_each_list_finds_its_tab_and_reads_as_the_design_file_does():
    design = sim.load(".")
    assert design == sim.load("in-file.toml")
    assert [x.tab for x in design.classified.sources] == ["Hits", "Arms", "Crew"]


@pytest.mark.parametrize(
    ("tab", "address", "value", "said"),
    [
        ("Crew", "C3", "tough", 'expected a whole number, not "tough"'),
        ("Crew", "D4", None, "is missing"),
        ("Crew", "B4", "Pinn", 'unknown weapon "Pinn"; did you mean "Pin"?'),
        ("Crew", "E3", 9, "9"),
        ("Crew", "C4", "#REF!", 'is the error "#REF!"'),
        ("Crew", "C4", "=1+1", "recalculate"),
        ("Crew", "A4", "MR. ŌTA", "is in row 3 too"),
        ("Crew", "C2", "Toughnes", 'is much like "Toughness"'),
        ("Supers", "N1", "PD reducton", 'is much like "PD reduction"'),
        ("Supers", "M2", 26, "is part of pd"),
        ("Supers", "B3", "8d7", "8d7"),
        ("Supers", "N2", 50, 'write "50%"'),
        ("Supers", "P2", "heed 6", "heed"),
        ("Supers", "P2", "head", 'write it as "head = 6; 9-13 = 8"'),
        ("Supers", "P2", "head 6; head 2", '"head" twice'),
    ],
)
def test_a_fault_names_its_cell(tab, address, value, said):
    book(**{tab: with_cell({"Crew": CREW, "Supers": SUPERS}[tab], address, value)})
    with pytest.raises(sim.InputError) as raised:
        sim.load(".")
    [fault] = raised.value.faults
    assert re.search(f'game.xlsx, tab "{tab}"[:,] cell {address}: .*{re.escape(said)}', str(fault))
    assert fault.sheet == (Path("game.xlsx"), tab) and not fault.keys
    assert (int(address[1:]), ord(address[0]) - ord("A")) in fault.cells


def test_a_header_that_holds_a_key_is_no_silent_note(caplog):
    book(Crew=with_cell(CREW, "G2", "Cool points"), Arms=[[*ARMS[0], "Dificulty"], *ARMS[1:]])
    sim.load(".")
    assert 'column G ("Cool points") is a note, and changes no figure; the headers' in caplog.text
    assert 'cell D1: "Dificulty" is much like "Difficulty"' in caplog.text
    assert "STR" not in caplog.text and "`hitlab check` gives 1 notice" in caplog.text


def test_an_entry_stands_in_one_place():
    Path("design.toml").write_text(IN_FILE.replace(START, ON_TABS.split("[hero]")[0]), "utf-8")
    assert "characters.Rat: is in the characters_sheet too" in refusal(sim.load, ".")


def test_a_copy_has_the_edits_and_the_notes():
    edits = {"Rat.cool": 3, "Mr. Ōta.armor": "none", "Brick.stun": 55, "Imp.dc": 9}
    design = sim.load(".", set=edits)
    sim.save(design, "copy")
    assert Path("copy/characters.csv").read_text("utf-8-sig").splitlines() == [
        "Character,Toughness,Skill,Weapon,Cool,Policy,Armor,Down at,Looks",
        'Mr. Ōta,4,9,"hook, long",,,none,2DI,<b>tall</b>',
        "Rat,2,5,Pin,3,,,,",
    ]
    assert sim.load("copy") == design == sim.load("in-file.toml", set=edits)
    assert sim.load("copy").hero.lists["characters"].rows[0].texts == ("60",)


def test_no_output_overwrites_a_list(capsys):
    sim.save(sim.load("."), "copy")
    for name in ("characters.csv", "hero-characters.csv"):
        assert run(["check", "--design", "copy", "-o", f"copy/{name}"]) == 2
        assert "is never overwritten" in capsys.readouterr().err


def test_what_is_hidden_stays_hidden(caplog):
    crew = with_cell(CREW, "G2", "Cool secret")
    book(edit=lambda made: setattr(made["Crew"].column_dimensions["G"], "hidden", True), Crew=crew)
    sim.save(sim.load("."), "copy")
    assert "column G is a note" in caplog.text and "secret" not in caplog.text
    assert "Cool secret [hidden]" in Path("copy/characters.csv").read_text("utf-8-sig")
    book(edit=lambda made: setattr(made["Supers"].column_dimensions["A"], "hidden", True))
    assert "the names are in column A, which is hidden" in refusal(sim.save, sim.load("."), "b")
    book(edit=lambda made: setattr(made["Crew"], "sheet_state", "hidden"))
    assert "`characters_sheet`, as in game.xlsx#Crew" in refusal(sim.save, sim.load("."), "b")


def test_another_draft_brings_its_own_lists():
    book("new.xlsx", Crew=with_cell(CREW, "D4", 7), Supers=with_cell(SUPERS, "C3", 35))
    assert sim.load(".", sheet="new.xlsx") == sim.load(".", set=["Rat.skill=7", "Imp.stun=35"])
    book("new.xlsx", Crew=with_cell(CREW, "D4", "high"))
    assert 'new.xlsx, tab "Crew", cell D4' in refusal(sim.load, ".", sheet="new.xlsx")


def test_a_draft_without_the_lists_keeps_the_designs_as_edited(caplog):
    Path("new.xlsx").write_bytes(workbook(Hits=HITS, Arms=ARMS[:2]))
    edited = sim.load(".", set=["Rat.cool=2", "Imp.stun=35"])
    edits = sim.compare(edited, "new.xlsx").edits["edit"].tolist()
    assert [edit.split(":")[0] for edit in edits] == ["Hook, long", "Mr. Ōta"]
    assert "new.xlsx has no list of characters, so those of game.xlsx are used" in caplog.text


def test_the_tuners_cells_give_the_tuned_design(capsys):
    Path("design.toml").write_text(ON_TABS + TO_TUNE, "utf-8")
    tuning = sim.tune(sim.load("."))
    cells = [(x.tab, x.address, x.value) for edit in tuning.edits for x in edit.cells]
    # 8d6 does 48 STUN at most, less a PD of 8, and 7d6 does 42. The tab has no column for MD.
    assert cells == [("Supers", "C3", "41"), ("Supers", "R1", "MD"), ("Supers", "R3", "2")]
    assert run(["tune", "-o", "tuned"]) == 0
    assert capsys.readouterr().out.splitlines()[-4:-2] == [
        "Cells to change in game.xlsx, tab Supers:",
        "  C3: 41  Imp.stun: 30 → 41",
    ]
    book(edit=lambda made: [made[tab].__setitem__(at, value) for tab, at, value in cells])
    assert sim.load(".") == tuning.design == sim.load("tuned")
