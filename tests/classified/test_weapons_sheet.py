"""Weapons on a tab of the workbook, and two drafts of that workbook."""

import datetime
from pathlib import Path

import openpyxl
import pytest

import sim
from sim.cli import run
from tests.advice.following import refusal
from tests.tables.making import workbook

HITS = [["2d6", "Where", "Bash", "Cut"], ["2-6", "Mast", 2, 5], ["7-12", "Hull", 3, 4]]
ARMS = [
    ["The armoury"],
    ["Name", "Table", "DF", "Min", "Max", "Difficulty", "Reach"],
    ["Pin", "Bash", 1, 1, 3, 8, 1],
    ["=Hook", "cut", "x3", None, None, None, -2],
]
TEXT = """\
format = 1
[classified]
sheet = "game.xlsx#Hits"
weapons_sheet = "game.xlsx#Arms"
toughness = 3
rules.die = "2d6"
weapons.oar = { table = "bash", df = 1, df_range = "1-3" }
tune.lock_locations = ["all"]
[[goals]]
name = "Wood hurts"
weapon = ["pin", "oar"]
metric = "p_0di"
max = 0
"""


def as_text(tab):
    for other in tab.parent.worksheets:
        for cell in (cell for row in other.iter_rows() for cell in row if cell.value == "=Hook"):
            cell.data_type = "s"


@pytest.fixture(autouse=True)
def game(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("design.toml").write_text(TEXT)
    Path("game.xlsx").write_bytes(workbook(as_text, Hits=HITS, Arms=ARMS))


def weapons(text):
    """Those of a CSV, whose lines are split by slashes."""
    Path("arms.csv").write_text(text.replace(" / ", "\n"), "utf-8")
    Path("design.toml").write_text(
        TEXT.split("weapons.oar")[0].replace("game.xlsx#Arms", "arms.csv")
    )
    return [tuple(vars(each).values())[:4] for each in sim.load(".").classified.weapons]


def test_they_stand_beside_the_designs_own():
    assert sim.load(".").weapons == {"Pin": 1, "=Hook": 3, "oar": 1}
    Path("design.toml").write_text(TEXT.replace("#Arms", "").replace("#Hits", ""))
    assert sim.load(".").weapons == {"Pin": 1, "=Hook": 3, "oar": 1}


@pytest.mark.parametrize(
    "text",
    [
        "Weapon,Table,DF,DF range / Pin,Bash,2,1-3 / Hook,Cut,4,",
        'Damage Factor (DF);df_range;TABLE;Name / ×2;x1–x3;bash;Pin / 4,0;-;cut;"Hook"',
        "Weapon,Name,Table,DF,Min DF,Max DF / Pin,Old Tom,Bash,2,1,3 / Hook,,Cut,4,,",
        "Weapon,Table,DF,DF range,Min,Max / Pin,Bash,2,1 to 3,10,30 / Hook,Cut,4,,5,9",
        "Weapon,Table,DF,DF range / Blunt / Pin,Bash,2,1-3 /  / Edged / Hook,Cut,4, / Average,,3,",
        "Name,Table,DF,DF range / ,(column),-,- / Pin,Bash,2,1-3 / Hook,Cut,4,",
        "Name,Table,DF,DF range / Pin,Bash,2,1-3 / Name,Table,DF,DF range / Hook,Cut,4,",
        "Name,Table,DF,DF range / Pin,Bash,2,3-Jan / Hook,Cut,4, /  / Armour,Area,Cost / Cap,Top,1",
        "Name,Table,DF,DF range / Pin,Bash,2,1-3 /  / Edged,Table,DF / Hook,Cut,4,",
        "Name,Table,DF (crit),DF,DF (min),DF (max) / Pin,Bash,9,2,1,3 / Hook,Cut,9,4,,",
        "Name,Table,DF (×),Min (m),Max (m),Min,Max / Pin,Bash,2,5,50,1,3 / Hook,Cut,4,5,50,,",
        "|Name|Table|DF|DF range| / |-|-|-|-| / |**Pin**|Bash|2|1-3| / |Hook|Cut|4||",
    ],
)
def test_layouts(text):
    assert weapons(text) == [("Pin", "bash", 2, (1, 3)), ("Hook", "cut", 4, None)]


def test_a_range_that_became_a_date(caplog):
    rows = [["Weapon", "Table", "DF", "DF range"], ["Pin", "bash", 2, datetime.date(2026, 4, 2)]]
    Path("game.xlsx").write_bytes(workbook(Hits=HITS, Arms=rows))
    assert sim.load(".").classified.weapon("pin").df_range == (2, 4)
    assert 'cell D2: read the date "2026-04-02" as DFs 2-4' in caplog.text


def test_a_row_with_only_a_name_is_never_dropped_in_silence(caplog):
    weapons("Weapon,Table,DF / Pin,Bash,2 / Hook,,")
    assert "left out row 3: no weapon with a table and a DF" in caplog.text


def test_a_faulty_weapon_after_a_gap_hides_none(caplog):
    said = refusal(weapons, "Weapon,Table,DF / Pin,Bash,2 /  / Bow,Bash,TBD / Axe,Cut,4")
    assert 'Bow\'s DF is "TBD"' in said
    weapons("Weapon,Table,DF,Min / Pin,Bash,2,1")
    assert 'kept "Min" as text' in caplog.text


def test_all_faults_come_at_once_and_no_goal_is_blamed():
    rows = [ARMS[1], ["Pin", "Bash", "two"], [None, "Bash", 1], ["PIN", None, "=1+1", 3, 1]]
    Path("game.xlsx").write_bytes(workbook(Hits=HITS, Arms=rows))
    faults = refusal(sim.load, ".").splitlines()
    cells = [fault.removeprefix('game.xlsx, tab "Arms": cell ')[:2] for fault in faults]
    assert cells == ["C2", "A3", "A4", "B4", "C4", "D4"]


def test_the_tuners_cells_give_the_tuned_design(capsys):
    tuning = sim.tune(sim.load("."))
    cells = [cell for edit in tuning.edits for cell in edit.cells]
    assert [(x.tab, x.address, x.value) for x in cells] == [("Arms", "C3", "2")]
    assert run(["tune", "-o", "tuned"]) == 0
    assert capsys.readouterr().out.splitlines()[-3:] == [
        "Cells to change in game.xlsx, tab Arms:",
        "  C3: 2  Pin: DF 1 → 2",
        "  And in the design file: oar: DF 1 → 2",
    ]
    book = openpyxl.load_workbook("game.xlsx")
    book["Arms"]["C3"] = 2
    book.save("game.xlsx")
    assert sim.load(".", set="oar.df=2") == tuning.design == sim.load("tuned")


def test_a_copy_has_the_tab_with_its_edits_and_its_other_columns():
    sim.save(sim.load(".").with_df("=hook", 5).with_value("=hook.difficulty", 6), "copy")
    assert Path("copy/weapons.csv").read_text("utf-8-sig").splitlines() == [
        "Weapon,Table,DF,DF range,Difficulty,Reach",
        "Pin,Bash,1,1 to 3,8,1",
        "'=Hook,cut,5,,6,-2",
    ]
    Path("game.xlsx").unlink()
    assert sim.load("copy").weapons == {"Pin": 1, "=Hook": 5, "oar": 1}


def test_no_result_overwrites_a_list_of_weapons(capsys):
    Path("mine.csv").write_text("Weapon,Table,DF\nPin,Bash,2")
    assert run(["check", "-o", "mine.csv"]) == 2 and "never overwritten" in capsys.readouterr().err
    for _ in range(2):
        assert run(["sweep", "classified", "--weapon", "all", "--exact", "-o", "out.csv"]) == 0


def test_two_drafts_are_compared_under_the_design(capsys):
    hits = [*HITS[:2], ["7-12", "Hull", 4, 4]]
    arms = [*ARMS[:2], ["Pin", "Bash", 2, 1, 3, 8]]
    Path("new.xlsx").write_bytes(workbook(Old=HITS, Hits=hits, Arms=arms))
    wanted = ["hull: bash rating 3 → 4", "Pin: DF 1 → 2", "=Hook: weapon removed (cut, DF 3)"]
    for changes in (
        sim.compare("game.xlsx", "new.xlsx", design="."),
        sim.compare("game.xlsx", "new.xlsx", design=sim.load(".")),
        sim.compare("design.toml", "new.xlsx"),
    ):
        assert changes.edits["edit"].tolist() == wanted
    Path("game.xlsx").rename("old.xlsx")
    assert run(["compare", "old.xlsx", "new.xlsx"]) == 0
    assert capsys.readouterr().out.splitlines()[1:4] == [f"  {edit}" for edit in wanted]


def test_a_workbook_keeps_its_own_weapons_beside_its_tuned_copy():
    sim.save(sim.load(".").with_df("pin", 3), "copy")
    assert sim.compare("game.xlsx", "copy").edits["edit"].tolist() == ["Pin: DF 1 → 3"]
    assert "weapons.csv: found no location table" in refusal(sim.compare, "copy/weapons.csv", ".")


def test_a_draft_may_lack_a_weapon_that_a_goal_names():
    Path("new.xlsx").write_bytes(workbook(Hits=HITS, Weapons=[ARMS[1], ["Peg", "Bash", 1]]))
    edits = sim.compare("game.xlsx", "new.xlsx", design=".").edits["edit"].tolist()
    assert {
        "Peg: weapon added (bash, DF 1)",
        "Pin: weapon removed (bash, DF 1, difficulty 8)",
    } <= set(edits)
    assert 'unknown weapon "pin"' in refusal(sim.check, ".", sheet="new.xlsx")


def test_another_sheet_with_no_weapons_keeps_the_designs_as_edited(caplog):
    Path("other.csv").write_text("2d6,Where,Bash\n2-12,Hull,3")
    edited = sim.load(".").with_df("pin", 3)
    frame = sim.classified.sweep(edited, sheet="other.csv", weapon="all", cool=0, exact=True)
    assert frame[["weapon", "df"]].values.tolist() == [["Pin", 3], ["oar", 1]]
    assert "so those of game.xlsx are used" in caplog.text
    assert "lacks: =Hook\n" in caplog.text


def test_layout_notices_take_one_line_except_in_check(capsys):
    hits = [
        ["Hit locations"],
        [*HITS[0], "Aim"],
        [*HITS[1], -2],
        [*HITS[2], 0],
        ["Total", "", 5, 9],
    ]
    Path("game.xlsx").write_bytes(workbook(as_text, Hits=hits, Arms=ARMS))
    run(["sweep", "classified", "--exact"])
    warning, summary = capsys.readouterr().err.splitlines()
    assert '("Aim") is kept as text' in warning
    assert summary.endswith("Bash and Cut; `hitlab check` gives 2 more notices about the layout")
    run(["check"])
    assert [line.split(": ", 2)[2][:18] for line in capsys.readouterr().err.splitlines()] == [
        'column E ("Aim") i',
        "left out row 5: to",
        "left out row 1: no",
        "found the tables B",
    ]
