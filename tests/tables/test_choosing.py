"""Which table is read, where a file has side tables too."""

import pytest

from sim.tables.sheet import LayoutNote
from tests.tables.making import read, refusal, workbook

HITS = "Roll,Location,Blunt / 1-10,Head,8 / 11-60,Body,4 / 61-100,Legs,2"
SEVERITY = "Roll,Severity,Damage / 1-50,Graze,x1 / 51-90,Solid,x2 / 91-100,Critical,x3"
WEAPONS = "Weapon,Damage,Weight / Club,2,3 / Pistol,6,1 / Rifle,7,4"
ARMOUR = "Location,Weight,Cost / Head,2,10 / Body,5,50 / Legs,3,20"
WOUNDS = "Roll,Wound,Days / 1-50,Light,2 / 51-100,Deep,9"


def rows(table):
    return [row.split(",") for row in table.split(" / ")]


def page(*parts):
    def table(text):
        header, *body = rows(text)
        return "\n".join(f"|{'|'.join(row)}|" for row in (header, "-" * len(header), *body))

    return "\n\n".join(table(part) if " / " in part else part for part in parts)


def hidden(back, front):
    data = workbook(
        lambda tab: setattr(tab, "sheet_state", "hidden"), Back=rows(back), Front=rows(front)
    )
    return data, "a.xlsx"


def fenced(back, front):
    return page("# Back", "```", back, "```", "# Front", front), "a.md"


def warnings(sheet):
    return " ".join(text for text in sheet.source.notices if not isinstance(text, LayoutNote))


def assert_is_hits(sheet):
    assert sheet.locations.ways().tolist() == [10, 50, 40]
    assert sheet.locations.ratings("blunt").tolist() == [8, 4, 2]


@pytest.mark.parametrize("header", ["Roll,Target", "Roll,Name", "Melee,Location"])
def test_multipliers_yield_to_a_faulty_table(tmp_path, header):
    hits = HITS.replace("Roll,Location", header).replace("11-60", "12-60")
    assert "no row covers roll 11" in refusal(tmp_path, page(SEVERITY, "And", hits), "a.md")


@pytest.mark.parametrize("keys", [{"tab": "Crits"}, {"tables": ["Damage"]}])
def test_a_side_table_is_read_if_the_design_asks(tmp_path, keys):
    text = page("# Crits", SEVERITY, "# Arms", WEAPONS.replace("Damage", "DF"))
    assert read(tmp_path, text, "a.md", **keys).locations.ratings("damage").tolist() == [1, 2, 3]


@pytest.mark.parametrize("side", [SEVERITY, WEAPONS])
@pytest.mark.parametrize("make", [hidden, fenced])
def test_a_side_table_shuts_out_no_other(tmp_path, make, side):
    sheet = read(tmp_path, *make(HITS, side))
    assert_is_hits(sheet)
    assert '"Front"' in warnings(sheet)


@pytest.mark.parametrize("make", [hidden, fenced])
def test_weights_that_fit_the_die_are_refused_with_the_other_table(tmp_path, make):
    said = refusal(tmp_path, *make("d10,Location,Blunt / 1-2,Head,8 / 3-10,Body,4", ARMOUR), die=10)
    assert '"Back"' in said and '"Front"' in said


@pytest.mark.parametrize("make", [hidden, fenced])
def test_a_table_that_only_has_numbers_shuts_out_no_other(tmp_path, make):
    said = refusal(tmp_path, *make(HITS, WOUNDS))
    assert '"Back"' in said and '"Front"' in said


@pytest.mark.parametrize("make", [hidden, fenced])
def test_a_table_that_is_shut_out_is_a_warning(tmp_path, make):
    sheet = read(tmp_path, *make(HITS, "Location,Faces,Blunt / Head,50,2 / Body,50,9"))
    assert sheet.locations.ways().tolist() == [50, 50]
    assert '"Back"' in warnings(sheet)


@pytest.mark.parametrize("side", [SEVERITY, WEAPONS])
@pytest.mark.parametrize("between", ["Then roll here.\n---", "Then roll here\n---", "### Adult"])
def test_a_side_table_is_not_a_headings_own(tmp_path, side, between):
    assert_is_hits(read(tmp_path, page("## Hits", side, between, HITS), "a.md", tab="Hits"))


def test_a_sentence_above_a_rule_is_no_subheading(tmp_path):
    text = page("## Hits", WOUNDS, "Then roll here:\n---", HITS)
    assert_is_hits(read(tmp_path, text, "a.md", tab="Hits"))


def test_a_headings_own_table_may_go_by_weights(tmp_path):
    text = page("# Boar", "Location,Weight,Blunt / Head,30,1 / Body,70,2", "## Young", HITS)
    assert read(tmp_path, text, "a.md", tab="Boar").locations.ways().tolist() == [30, 70]
