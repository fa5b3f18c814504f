"""A sheet's effects, and their definitions."""

import re
from pathlib import Path

import pytest

import sim
from tests.advice.following import cases, follow, refusal
from tests.classified.effect_sheets import EFFECTS, HEAD, HULL, MAST, beside, load, played, write

NOTES, TABLES = 'head it "(.*)"', "set `(tables = .*)` under"
ODD = ['Says "ow"', "a\\b\\", "St. Elmo's", "#1 [x] = {y}", "Кровь", "出血", "a\x07\x85b", "all"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def read(text):
    """Takes keys for [classified], then //, then the sheet."""
    keys, sheet = text.split("//")
    return load(sheet, f"{keys}\n{EFFECTS}")


@cases(
    ("//" + beside("«4DI»"), NOTES),
    ("//" + beside("«2DI+»"), NOTES),
    ("«»//" + beside("4DI"), "Add a threshold", "rules.thresholds = [1, 3, 5, 7]"),
    ("//" + beside("3DI «cot»"), 'In place of "cot", put "(.*?)"'),
    ("//" + beside("«1-2DI»"), "a column of its own", "1DI|2DI"),
    ("//" + beside("3DI|3DI«»", "Sunk|Leak"), "name a table in", " Cut"),
    ("//" + beside("1DI", "«Sunck»"), 'did you mean "(.*?)"'),
    ("//" + beside("1DI", "«#N/A»; Leak"), "type the effect in", "Sunk"),
    ("//" + beside("«1DI»", "2", "4"), "take the degree out", "Bash"),
    ("//" + beside("3DI|«»", "Sunk|Leak"), "head it, or clear it", "2DI"),
    ("//Roll|1DI|Cut|«Notes» / 1 to 6|Sunk|2|Mast", 'head theirs "(.*)"'),
    (f"//||||«1DI»|x / {HEAD}|Loss / {MAST}|-2 / {HULL}|-4", "in no other row", ""),
)
def test_sheets(case):
    assert follow(read, *case).classified.effects


@pytest.mark.parametrize(
    "sheet", [beside("1DI", "2", "4"), beside("|1DI|Cost", "|Sunk|2", "|Leak|4")]
)
def test_listing_the_tables_plays_a_column(sheet):
    def with_numbers(keys):
        return load(sheet, f"{keys}\n{EFFECTS}2 = {{}}\n4 = {{}}")

    assert ("cut", 1) in played(follow(with_numbers, "«»", TABLES))


@cases(
    ('Dent = { also = ["«Leek»"] }', 'did you mean "(.*?)"'),
    ("Dent = { down_after = «0» }", 'give (".*")'),
    ('"Dent«; Hole»" = {}', "define each by itself", ""),
    ('"«-»" = {}', "pick another name", "Dent"),
)
def test_definitions(case):
    design = follow(lambda line: load(beside("1DI"), EFFECTS + line), *case)
    assert design.classified.effects[-1].name == "Dent"


def paste(hitlab, command):
    """Adds the lines that the command prints to the design, whose effects come last."""
    advice, *lines = refusal(hitlab, command).partition("error: ")[2].splitlines()
    design = Path("design.toml")
    assert ("at the design's end" in advice) == ("[classified.effects]" not in design.read_text())
    design.write_text("\n".join([design.read_text(), *lines]), "utf-8")
    return advice, sim.load(".").classified.effects


@pytest.mark.parametrize("start", ["", "[classified.effects]\n", EFFECTS])
def test_the_lines_to_paste_load_as_they_stand(hitlab, start):
    write(beside("1DI|3DI", f"{';'.join(ODD)}|Sunk", "Leak|Leak"), start)
    _, effects = paste(hitlab, "sweep classified --effect all")
    assert len(effects) == len(ODD) + 2
    by_name = {each.name: each for each in effects}
    assert by_name["Sunk"].down
    assert (by_name["Кровь"].penalty, by_name["Кровь"].down) == (4, False)


@pytest.mark.parametrize("start", ["", EFFECTS])
def test_the_lines_to_paste_wait_for_the_right_top_degree(hitlab, start):
    sheet, command = beside("3DI|4DI", "Dent|Sunk"), "sweep classified --effect all"
    write(sheet, start)
    said = refusal(hitlab, command)
    assert 'cell F1: the header "4DI" is past the top degree' in said and "Dent" not in said
    write(sheet, f"rules.thresholds = [1, 3, 5, 7]\n{start}")
    dent = next(each for each in paste(hitlab, command)[1] if each.name == "Dent")
    assert (dent.penalty, dent.down) == (4, False)


def test_one_error_lists_600_texts(hitlab):
    write(beside("2DI", ";".join(f"Harm {n}" for n in range(600))))
    advice, effects = paste(hitlab, "check")
    assert "600 texts have no definition" in advice
    assert len(effects) == 602


def test_each_line_names_its_cells_and_the_nearest_name():
    said = refusal(load, beside("1DI|2DI", "Leek|Afire", "|leek."))
    assert said.splitlines()[1:] == [
        '"Leek" = { penalty = 4 }  # cell E2 and cell F3; did you mean "Leak"?',
        '"Afire" = { penalty = 4 }  # cell F2',
    ]


def test_beside_a_list_a_row_will_do():
    def with_rows(rows):
        Path("harms.csv").write_text(f"Name,Down\nSunk,yes\n{rows}")
        return load(beside("1DI"), 'effects_sheet = "harms.csv"')

    design = follow(with_rows, "«»", '"(.*)", in .* add a row for each to the effects_sheet')
    assert len(design.classified.effects) == 2


def test_the_notice_of_unplayed_effects_leads_to_their_lines(hitlab):
    write(beside("1DI"), "")
    said = hitlab("survive classified --df 1 --toughness 1 --exact")
    command = re.search("`hitlab (sweep .*)` gives the lines", said)[1]
    assert len(paste(hitlab, command)[1]) == 2
