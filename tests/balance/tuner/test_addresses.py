"""Typing the listed values into the designer's own sheet gives the tuned table."""

import csv
import io

import openpyxl
import pytest

import sim
from sim.balance.tuner import sheet_change_lines, tune

# The head needs 2 more faces, which only the leg can give, and the leg must come to 4 damage.
DESIGN = """
format = 1
[classified]
sheet = "{sheet}"
[classified.tune]
lock_locations = ["arm"]
ratings = "3-4"
[[goals]]
name = "Heads are hit"
df = 1
toughness = 7
metric = "p_1di"
min = "3%"
[[goals]]
name = "Legs hurt"
df = 1
toughness = 7
location = "leg"
metric = "mean_damage"
min = 4
"""
STYLES = {
    "from-to": ("From,To", ["1,1", "2,40", "41,100"], "B2=3 A3=4 B3=42 A4=43 D4=4"),
    "empty to": ("From,To", ["1,", "2,40", "41,100"], "B2=3 A3=4 B3=42 A4=43 D4=4"),
    "from zero": ("From,To", ["0,0", "1,39", "40,99"], "B2=2 A3=3 B3=41 A4=42 D4=4"),
    "range": ("Roll", ["01", "02-40", "41-00"], "A2=01-03 A3=04-42 A4=43-100 C4=4"),
    "range from zero": ("Roll", ["00", "01-39", "40-99"], "A2=00-02 A3=03-41 A4=42-99 C4=4"),
    "percent": ("Chance", ["1%", "39%", "60%"], "A2=3% A4=58% C4=4"),
    "fraction": ("Chance", ["0.01", "0.39", "0.6"], "A2=0.03 A4=0.58 C4=4"),
    "faces": ("Weight", ["1", "39", "60"], "A2=3 A4=58 C4=4"),
}


def rows_of(style):
    header, (head, arm, leg), _ = STYLES[style]
    text = f"{header},Location,Blunt\n{head},Head,8\n{arm},Arm,3\n{leg},Leg,3\n"
    return list(csv.reader(io.StringIO(text)))


def load(folder, sheet):
    (folder / "design.toml").write_text(DESIGN.format(sheet=sheet))
    return sim.load(folder / "design.toml")


def load_csv(folder, rows):
    (folder / "sheet.csv").write_text("\n".join(map(",".join, rows)))
    return load(folder, "sheet.csv")


@pytest.mark.parametrize("style", STYLES)
def test_each_style_of_rolls(style, tmp_path):
    rows = rows_of(style)
    tuning = tune(load_csv(tmp_path, rows), vary="ratings,ranges")
    assert tuning.steps == 3
    cells = [cell for edit in tuning.edits for cell in edit.cells]
    assert sorted(f"{c.address}={c.value}" for c in cells) == sorted(STYLES[style][2].split())
    for cell in cells:
        rows[int(cell.address[1:]) - 1]["ABCD".index(cell.address[0])] = cell.value
    assert load_csv(tmp_path, rows).classified.locations == tuning.design.classified.locations


def test_a_workbook_off_a1_with_rows_out_of_order(tmp_path):
    book = openpyxl.Workbook()
    tab = book.create_sheet("Hits")
    header, head, arm, leg = rows_of("range")
    for row in ([], [], header, leg, head, arm):
        tab.append([None, *row])
    book.save(tmp_path / "book.xlsx")
    tuning = tune(load(tmp_path, "book.xlsx"), vary="ratings,ranges")
    assert {cell.tab for edit in tuning.edits for cell in edit.cells} == {"Hits"}
    assert sheet_change_lines(tuning) == [
        "Cells to change in book.xlsx, tab Hits:",
        "  D4: 4       leg: blunt rating 3 → 4",
        "  B5: 01-03   head: faces 1 → 3 (rolls 01 → 01-03)",
        "  B6: 04-42",
        "  B4: 43-100  leg: faces 60 → 58 (rolls 41-100 → 43-100)",
        "  Type an apostrophe before a range, or a spreadsheet may make a date of it.",
    ]


def test_a_merged_cell_is_listed_by_its_own_address_with_a_warning(tmp_path):
    book = openpyxl.Workbook()
    for row in rows_of("range"):
        book.active.append(row)
    book.active.merge_cells("C3:C4")  # the locked arm shares its rating with the leg
    book.save(tmp_path / "book.xlsx")
    lines = sheet_change_lines(tune(load(tmp_path, "book.xlsx"), vary="ratings,ranges"))
    assert lines[1].startswith("  C4: 4") and "First unmerge C4" in lines[-1]
