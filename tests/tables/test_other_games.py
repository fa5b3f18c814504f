"""Sheets that look like something else, and things that look like sheets."""

import pytest

from sim import InputError
from sim.tables import holds_sheet, read_sheet

HITS = "# Hits\n\n|Roll|Location|Blunt|\n|-|-|-|\n|1-2|Head|8|\n|3-6|Body|4|\n\n# More\n\n"


def read(folder, text):
    path = folder / ("sheet.md" if text.startswith("#") else "sheet.csv")
    path.write_text(text.replace(" / ", "\n"), "utf-8")
    return read_sheet(path, die=6)


@pytest.mark.parametrize(
    ("text", "tables"),
    [
        ("d6,Location,B,P / 1,A,3,3 / 2,B,2,2 / 3,C,1,1 / 4,D,1,1 / 5,E,1,1 / 6,F,1,1", "b p"),
        (
            "d6,Area,Low,High / 1,A,1,2 / 2,B,2,3 / 3,C,3,4 / 4,D,4,5 / 5,E,5,6 / 6,F,6,8",
            "low high",
        ),
        ("Blunt,Cut,Location,Roll / 1,2,A,1 / 2,3,B,2 / 3,5,C,3-4 / 4,6,D,5-6", "blunt cut"),
        ("Roll,Location,Blunt,,Weapon,DF / 1-2,Head,8,,Club,2 / 3-6,Body,4,,Axe,6", "blunt"),
        (
            "Roll,Location,Blunt,,Weapon,DF / 1-2,Head,8,,Club,2 / 3-5,Arm,3,,, / 6,Leg,4,,,",
            "blunt",
        ),
        ("Roll,Location,Blunt,,Weapon,DF / 1-6,Body,8,,Club,2 / ,,,,Axe,6 / ,,,,Bow,4", "blunt"),
        ("Roll,Location,Blunt,,Lethal / 1-2,Head,8,,6 / 3-6,Body,4,,5", "blunt lethal"),
        (
            HITS + "|Armour|Location|Weight|Cost|\n|-|-|-|-|\n|Helm|Head|2|5|\n|Vest|Body|5|9|",
            "blunt",
        ),
        (HITS + "|Weapon|Range|DF|\n|-|-|-|\n|Pistol|1-2|6|\n|Rifle|3-6|7|", "blunt"),
    ],
)
def test_the_right_columns_are_tables(tmp_path, text, tables):
    assert read(tmp_path, text).locations.tables == tuple(tables.split())


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Roll,Location,Blunt,Cut / 1,A,8,6 (KO) / 2,B,4,5 (bleed) / 3-6,C,3,4", "Cut rating"),
        (HITS + "|Roll|Hit|Blunt|\n|-|-|-|\n|1-2|Head|7|\n|4-6|Body|3|", "more than one"),
    ],
)
def test_what_could_be_misread_is_refused(tmp_path, text, cause):
    with pytest.raises(InputError, match=cause):
        read(tmp_path, text)


@pytest.mark.parametrize("cell", ["6 pts", "TBD"])
def test_a_would_be_table_never_becomes_text_in_silence(tmp_path, cell):
    sheet = read(tmp_path, f"Roll,Location,Blunt,Lethal / 1-2,Head,8,{cell} / 3-6,Body,4,{cell}")
    assert any('"Lethal") is kept as text' in notice for notice in sheet.source.notices)


@pytest.mark.parametrize(
    "saved",
    [
        b"Roll,Location,Old,New\n1-10,Head,7,8\n11-100,Body,4,5",
        b"Max,Location,Blunt\n10,Head,8\n100,Body,4",
        b"1-10,Head,8\n11-100,Body,4",
        "出目,部位,打撃\n1-10,頭、首,8\n11-100,胴,4".encode("shift_jis"),
    ],
)
def test_even_an_unreadable_sheet_is_known_for_one(tmp_path, saved):
    (tmp_path / "mine.csv").write_bytes(saved)
    assert holds_sheet(tmp_path / "mine.csv")
