"""Effects on a tab, against the same ones in the design file."""

from pathlib import Path

import pytest

import sim
from tests.advice.following import refusal
from tests.tables.making import workbook

HITS = [
    ["d6", "Where", "Cut", "1DI", "Effect", "Penalty"],
    ["1 to 2", "Mast", 2, "Split, badly", "creaks", "none"],
    ["3 to 6", "Hull", 3, "Sunk; Leak", "gurgles", "none"],
]
ROWS = [
    ["Effect", "DOWN", "Penalty", "lasts", "Down after", "Also", "Rule text"],
    ["Sunk", True, None, None, None, None, "Glug"],
    ["Leak", False, "-", None, 3, None, None],
    ["Split, badly", None, 2, "Scene", None, "leak\nMarked", None],
    ["Marked"],
]
START = 'format = 1\n[classified]\nsheet = "game.xlsx#Hits"\nrules.die = 6\n'
IN_FILE = f"""{START}[classified.effects]
Sunk = {{ down = true }}
Leak = {{ down_after = 3 }}
"Split, badly" = {{ penalty = 2, lasts = "scene", also = ["Leak", "Marked"] }}
Marked = {{}}
"""


@pytest.fixture(autouse=True)
def game(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("in-file.toml").write_text(IN_FILE)
    Path("design.toml").write_text(f'{START}effects_sheet = "game.xlsx"\n')
    Path("game.xlsx").write_bytes(workbook(Hits=HITS, Harms=ROWS))


def listed(text, more="", **options):
    """The design with a list whose lines are split by slashes."""
    Path("harms.txt").write_text(text.replace(" / ", "\n"), "utf-8")
    Path("design.toml").write_text(f'{START}effects_sheet = "harms.txt"\n{more}')
    return sim.load(".", **options)


def test_a_workbooks_list_is_found_beside_a_location_table_with_its_headers():
    assert sim.load(".") == sim.load("in-file.toml")


@pytest.mark.parametrize(
    "text",
    [
        "Name,Effect,down,penalty,Lasts,down_after,also / Sunk,Glug,x / Leak,,no,,,3 / "
        '"Split, badly",,-,2,scene,,"Leak; Marked." / Marked',
        "|Effect|Down?|Penalty|Lasts|DownAfter (turns)|Also| / |-|-|-|-|-|-| / |Sunk|Yes||||| / "
        "|Leak|FALSE|||3|| / |Split, badly||2|scene|–|Leak;Marked| / |Marked||||||",
    ],
)
def test_layouts(text):
    assert listed(text) == sim.load("in-file.toml")


def test_names_alone_are_a_list():
    design = listed('Effects, / Effect,Notes / Sunk, / Leak, / "Split, badly",a')
    assert [each.name for each in design.classified.effects] == ["Sunk", "Leak", "Split, badly"]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("Effect,Also / Sunk,Leek / Leak,", 'cell B2: unknown effect "Leek"; did you mean "Leak"?'),
        ("Effect,Down / Sunk,maybe", 'cell B2: Sunk\'s Down is "maybe"; write yes or no'),
        ("Effect,Penality / Sunk,2", 'cell B1: "Penality" is much like "Penalty"'),
        ("Effect,Down / Sunk,x / Sunk.,x", 'cell A2: "Sunk." is there too'),
        ("Harm,Down / Sunk,x", 'no column is headed "Name"'),
    ],
)
def test_faults(text, said):
    assert said in refusal(listed, text)


def test_the_design_and_the_tab_may_name_each_others():
    text = "Effect,Also / Sunk,Leak / Marked,"
    more = 'effects = { Leak.also = ["marked"], "Split, badly".also = ["sunk"] }'
    design = listed(text, more, set={"Leak.also": [], "Sunk.also": ["Split, badly", "Marked"]})
    sim.save(design, "copy")
    assert sim.load("copy") == design
    assert '["sunk"]' in Path("copy/design.toml").read_text()


def test_a_copy_has_the_edits_and_the_notes():
    design = sim.load(".", set=["Leak.down_after=none", "Sunk.down=false", "Marked.loses=1"])
    sim.save(design, "copy")
    assert Path("copy/effects.csv").read_text("utf-8-sig").splitlines()[:3] == [
        "Name,Down,Penalty,Lasts,Loses,Down after,Also,Rule text",
        "Sunk,no,,,,,,Glug",
        "Leak,FALSE,,,,,,",
    ]
    assert sim.load("copy") == design


def test_a_draft_is_played_with_its_own_effects():
    hits = [*HITS[:2], ["3 to 6", "Hull", 3, "Afire"]]
    Path("new.xlsx").write_bytes(workbook(Hits=hits, Harms=[*ROWS, ["Afire", None, 5]]))
    assert sim.load(".", sheet="new.xlsx").classified.effects[-1].penalty == 5
    Path("new.xlsx").write_bytes(workbook(Hits=hits))
    assert '"Afire", in cell D3, has no definition' in refusal(sim.load, ".", sheet="new.xlsx")


def test_the_lines_to_paste_work_beside_a_tab():
    said = refusal(listed, "Effect,Down / Sunk,x")
    pasted = said[said.index("[classified.effects]") :]
    assert len(listed("Effect,Down / Sunk,x", pasted).classified.effects) == 3


def test_a_column_of_values_under_another_header_gets_a_notice(caplog):
    listed('Name,Turns lost,Text / Sunk,1,Goes under / Leak,, / "Split, badly",,')
    assert '("Turns lost") is a note, and changes no figure; the headers that do' in caplog.text
    assert '"Text"' not in caplog.text
