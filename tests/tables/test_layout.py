"""Cells to columns."""

import pytest

from sim.tables.cells.worksheet import Worksheet, filled
from sim.tables.columns.declared import Declared
from sim.tables.columns.readings import readings_of
from sim.tables.columns.uses import Use
from tests.tables.making import refusal, starter_text

RANGES = "{low}-{high},{name},{blunt}"
ENDS = "{low},{high},{name},{blunt}"


def layout(header, row, **options):
    lines = starter_text(header, row).splitlines()
    worksheet = Worksheet([filled(n, line.split(",")) for n, line in enumerate(lines, 1)])
    *_, reading = readings_of(worksheet, Declared(**options))
    return reading


def roles(found):
    """The columns of the rolls, the location and the tables."""
    assert not found.faults and not found.choice
    tables = [x.index for x in found.used_as(Use.TABLE)]
    return [x.index for x in found.rolls.columns], found.location.index, tables


@pytest.mark.parametrize(
    "roll", ["d100", "D%", "1d100", "Roll (d100)", "Dice roll", "RANGE", "Result", "%", "W100"]
)
@pytest.mark.parametrize("place", ["Location", "Hit location", "Body part", "Area", "Area hit"])
def test_known_headers_need_no_notice(roll, place):
    found = layout(f"{roll},{place},Blunt", RANGES)
    assert roles(found) == ([0], 1, [2])
    assert found.rolls.style == "range"
    assert not found.notices


@pytest.mark.parametrize(
    "ends",
    ["From,To", "Min,Max", "Low,High", "Roll min,Roll max", "d100 from,to", "Roll,", "甲,乙"],
)
def test_two_columns_of_rolls(ends):
    assert roles(layout(f"{ends},Location,Blunt", ENDS)) == ([0, 1], 2, [3])


@pytest.mark.parametrize("header", ["%", "Chance", "Weight", "Hit chance (%)", "Faces", "Hit %"])
def test_chances(header):
    found = layout(f"Location,{header},Blunt", "{name},{faces},{blunt}")
    assert roles(found) == ([1], 0, [2])
    assert found.rolls.style == "chance"


@pytest.mark.parametrize("roll", ["{low}-{high}", "{faces}%", "{part}"])
def test_unknown_headers_go_by_what_the_columns_hold(roll):
    found = layout("Heitto,Osuma,Isku,Vaikutus", roll + ",{name},{blunt},a long remark")
    assert roles(found) == ([0], 1, [2])
    assert len(found.notices) == 2


@pytest.mark.parametrize(
    "above",
    [
        "Hit locations,d100\nRoll,,Location,Blunt",
        "Version,3\nAuthor,Someone\nFrom,To,Location,Blunt",
        "Roll,,Where,Damage\nFrom,To,Location,Blunt",
        "Roll,,Location,Damage\nFrom,To,,Blunt",
        "From,To,Location,Blunt\n(d100),(d100),,points",
    ],
)
def test_the_header_among_titles_groups_and_units(above):
    found = layout(above, ENDS)
    assert roles(found) == ([0, 1], 2, [3])
    assert found.used_as(Use.TABLE)[0].header == "Blunt"


@pytest.mark.parametrize("header", ["#", "No.", "ID", "", "Rivi"])
def test_row_numbers_are_no_table(header):
    assert roles(layout(f"{header},Roll,Location,Blunt", "{n}," + RANGES)) == ([1], 2, [3])


def test_tables_named_by_numbers_or_dice():
    found = layout("Roll,Location,9,Damage (d6)", RANGES + ",{lethal}")
    assert roles(found) == ([0], 1, [2, 3])


def test_listed_tables_leave_the_others_as_text():
    found = layout("Roll,Location,Blunt,Lethal", RANGES + ",{lethal}", tables=["LETHAL"])
    assert roles(found) == ([0], 1, [3])
    assert [column.header for column in found.used_as(Use.TEXT)] == ["Blunt"]


@pytest.mark.parametrize(
    ("header", "row", "fault"),
    [
        ("Roll,Location,Blunt,BLUNT", RANGES + ",1", "C1 and cell D1 have the same header"),
        ("Roll,Location,Blunt,", RANGES + ",1", "column D holds numbers but has no header"),
        ("Melee,Location,Blunt,Ranged", RANGES + ",{low}-{high}", "could each give the rolls"),
        ("Location,Osuus,Blunt", "{name},{faces},{blunt}", "no column gives the rolls"),
        ("#,Location,Blunt", "{n},{name},{blunt}", "no column gives the rolls"),
        ("Draft,Roll,Location,Blunt", RANGES + ",1", "holds numbers, not names"),
        ("Roll,Notes,Blunt", RANGES, "no column names the locations"),
        ("Roll,Aa,Blunt,Bb", RANGES + ",{name}", "could each name the locations"),
    ],
)
def test_doubt_is_a_fault(tmp_path, header, row, fault):
    (found,) = refusal(tmp_path, starter_text(header, row)).splitlines()
    assert fault in found
