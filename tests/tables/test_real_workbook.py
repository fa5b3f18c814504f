"""A workbook that is worked in: lists on other tabs, helper columns and scratch."""

import re

import pytest

import sim
from sim.cli import run
from tests.tables.typing_in import Book

HITS = """
Roll|Location|Cut|Bash|At DF 3|Average|Aim|tmp|Flavour|Notes||Ask Jo|
1-2|Crest|7|=C2-2|=C2*3|6|-61|zig|Rings|Loud||zag|zog
3-6|Ribs|3|=C3+1|=C3*3|4|-62|zig|Thuds|||zag|zog
"""
TABS = {
    "Arms": "Weapon|Table|DF|Cost|Doubled|scratch\nOar|Bash|2|777|=C2*444|zug",
    "Wounds": "Effect|Down\nOut|yes",
    "Cast": "Character|Toughness|Skill|Weapon\nJo|4|10|Oar",
}
LISTS = 'weapons_sheet = "a.xlsx#Arms"\n'


@pytest.fixture
def design(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Book(Hits=HITS, **TABS).save(tmp_path / "a.xlsx")

    def write(keys=""):
        text = f'format = 1\n[classified]\nsheet = "a.xlsx#Hits"\nrules.die = 6\n{keys}'
        (tmp_path / "design.toml").write_text(text)
        return "design.toml"

    return write


@pytest.mark.parametrize(
    ("keys", "tables"),
    [
        ("", ["cut"]),
        (LISTS, ["cut", "bash"]),
        ('weapons.Oar = { table = "BASH", df = 2 }', ["cut", "bash"]),
        ('tables = ["At DF 3"]', ["at df 3"]),
    ],
)
def test_a_worked_out_column_is_a_table_only_if_the_design_uses_it(design, caplog, keys, tables):
    assert list(sim.load(design(keys)).ratings) == tables
    assert ("is worked out from other columns" in caplog.text) == ("tables" not in keys)


def test_each_list_is_offered_until_it_is_used(design, caplog):
    assert not sim.load(design()).weapons
    lines = re.findall(r"set `(\w+_sheet = .*?)` under \[classified\]", caplog.text)
    caplog.clear()
    part = sim.load(design("\n".join(lines))).classified
    names = [x.name for x in (*part.weapons, *part.effects, *part.characters)]
    assert names == ["Oar", "Out", "Jo"] and "doesn't use" not in caplog.text


def test_only_check_offers_weapons_to_a_design_that_has_its_own(design, capsys):
    path = design('weapons.Pin = { table = "cut", df = 2 }')
    for command, offered in ((["sweep", "classified"], False), (["check"], True)):
        run([*command, "-d", path])
        assert ("lists weapons" in capsys.readouterr().err) == offered


@pytest.mark.parametrize(
    ("columns", "shown"),
    [("", "Rings Loud"), ('columns = { notes = "Aim", scratch = "Flavour" }', "-61 Loud")],
)
def test_scratch_reaches_no_trace_or_handout(design, tmp_path, columns, shown):
    loaded = sim.load(design(LISTS + columns))
    copy = sim.save(loaded, "copy")
    assert "zig" in copy.with_name("locations.csv").read_text()
    for number, each in enumerate((loaded, sim.load(copy))):
        hit = sim.classified.explain(design=each, weapon="Oar", toughness=4, roll=1)
        sim.write_report(each, page := tmp_path / f"{number}.md", handout=True)
        for text in (" ".join(hit["working"]), page.read_text()):
            found = re.findall(
                r"z[iaou]g|Rings|Loud|-61|At DF 3|Average|888", text.replace("\\", "")
            )
            assert found == shown.split()
        assert "777" in page.read_text()
