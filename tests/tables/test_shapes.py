"""Each way of giving the rolls, and tables that only look like one clear table."""

import pytest

import sim
from sim.tables.cell_values import roll_values
from tests.tables.making import read, refusal
from tests.tables.typing_in import Book

# On a d100 the crest has 15 faces, the ribs 55 and the shank 30.
USUAL = {"crest": (15, 7), "ribs": (55, 3), "shank": (30, 2)}


def table(header, *rolls):
    rows = zip(rolls, ("Crest,7", "Ribs,3", "Shank,2"), strict=True)
    return f"{header},Location,Cut\n" + "".join(f"{roll},{rest}\n" for roll, rest in rows)


def found(sheet):
    table = sheet.locations
    return dict(
        zip(table.row_locations, zip(table.ways(), table.ratings("cut"), strict=True), strict=True)
    )


SHAPES = [
    ("Roll", '"[1,15]"', '"[16, 70]"', '"[71,100]"'),
    ("Roll", "(01-15)", "(16-70)", "(71-00)"),
    ("Roll", "[1..15]", "[16;70]", "[71+]"),
    ("Up to", 15, 70, 100),
    ("To", 15, 70, "00"),
    ("Max", 15, 70, 100),
    ("Last roll (d100)", 15, 70, 100),
    ("Roll", "≤15", "≤70", "≤100"),
    ("Roll", "15 or less", "70 or less", "71+"),
    ("From", 1, 16, 71),
    ("Min", "01", 16, 71),
    ("From", 0, 15, 70),
    ("Roll", "1+", "16+", "71+"),
    ("Port,Starboard", "1-7,8-15", "16-40,41-70", "71-85,86-100"),
    ("d100 (port),d100 (starboard)", "1-15,-", "16-40,41-70", ",71-100"),
    ("Thrown [d100],Held [d20]", "1-15,1-2", "16-70,3-9", "71-100,10-20"),
]


@pytest.mark.parametrize("shape", SHAPES, ids=str)
def test_a_shape_is_read(tmp_path, shape):
    assert found(read(tmp_path, table(*shape))) == USUAL


@pytest.mark.parametrize("shape", SHAPES, ids=str)
def test_a_shape_takes_the_cells_of_moved_rolls(tmp_path, shape):
    header, *rolls = (str(x).replace(",", "|") if '"' not in str(x) else x[1:-1] for x in shape)
    book = Book(Hits=table(header, *rolls).replace(",Location,", "|Location|"))
    for row, rest in zip(book.tabs["Hits"][1:], ("Crest,7", "Ribs,3", "Shank,2"), strict=True):
        row[-1:] = [row[-1].removesuffix(f",{rest}"), *rest.split(",")]
    sheet = read(tmp_path, book.save(tmp_path / "a.csv").read_bytes())
    for index, row in enumerate(sheet.locations.with_faces([20, 42, 38]).rows):
        for address, value in roll_values(sheet, index, row).items():
            book.type(None, address, value)
    moved = read(tmp_path, book.save(tmp_path / "a.csv").read_bytes())
    assert moved.locations.ways().tolist() == [20, 42, 38]


@pytest.mark.parametrize(
    ("shape", "die", "ways"),
    [
        (("Close [D66]", "11-22", "23-54", "55-66"), "d66", [8, 20, 8]),
        (("Close", "11-16", "21-56", "61-66"), "d66", [6, 24, 6]),
        (("Roll", "16 or less", "21-56", "61+"), "d66", [6, 24, 6]),
        (("Up to", 16, 56, 66), "d66", [6, 24, 6]),
        (("From", 11, 21, 61), "d66", [6, 24, 6]),
        (("Up to", 4, 9, 12), "2d6", [1 + 2 + 3, 24, 3 + 2 + 1]),
        (("Close (d4+d6)", "2-3", "4-9", "10"), "d4+d6", [1 + 2, 20, 1]),
    ],
    ids=str,
)
def test_other_dice(tmp_path, shape, die, ways):
    assert read(tmp_path, table(*shape), die=die).locations.ways().tolist() == ways


def test_ends_may_fall(tmp_path):
    assert found(read(tmp_path, table("From", 86, 31, 1))) == USUAL
    assert found(read(tmp_path, table("Up to", 100, 85, 30))) == USUAL


@pytest.mark.parametrize(
    "shape",
    [
        ("Roll", "1-15", "16-70", "71-100", "-"),
        ("Roll", "1-15", "16-70", "71-100", "Called shot"),
        ("From,To", "1,15", "16,70", "71,100", "—,—"),
        ("Up to", 15, 70, 100, "n/a"),
        ("Chance", "15%", "55%", "30%", "-"),
        ("Roll,Chance", "1-15,15%", "16-70,55%", "71-100,30%", "-,-"),
    ],
    ids=str,
)
def test_rows_that_can_only_be_aimed_at(tmp_path, shape):
    aimed = "".join(f"{shape[-1]},Eye {n},9\n" for n in range(4))
    sheet = read(tmp_path, table(*shape[:-1]) + aimed)
    assert found(sheet) == USUAL | {f"eye {n}": (0, 9) for n in range(4)}


def test_an_empty_roll_is_aimed_at_only_if_it_was_pointed_at(tmp_path):
    text, said = table("Roll", "1-15", "16-70", "71-100") + ",Eye,9", {"roll": ("Roll",)}
    assert "or - if it can only be aimed at" in refusal(tmp_path, text, columns=said)
    assert found(read(tmp_path, text, tab="A1:C5", columns=said)) == USUAL | {"eye": (0, 9)}
    # Here the row above would take its rolls, and nothing would show the slip.
    text, said = table("From", 1, "", 71), {"first_roll": ("From",)}
    assert "Ribs's roll is empty" in refusal(tmp_path, text, tab="A1:C4", columns=said)


@pytest.mark.parametrize(
    "text",
    [
        "Roll,Location,Cut\n1-100,Ribs,3\n\naimed,Eye,9",
        "Roll,Location,Cut\n-,Eye,x9\n1-100,Ribs,x3",
    ],
)
def test_a_row_that_is_aimed_at_is_not_taken_for_a_remark(tmp_path, text):
    assert found(read(tmp_path, text)) == {"ribs": (100, 3), "eye": (0, 9)}


def test_ratings_are_not_taken_for_last_rolls(tmp_path):
    text = "From,Location,Cut\n1,Crest,7\n8,Ribs,3\n15,Shank,3"
    assert read(tmp_path, text, die=20).locations.ways().tolist() == [7, 7, 6]
    text = "Near,Far,Cut,Location\n1-2,1,2,Crest\n3,2-3,3,Ribs\n4,4-5,4,Rump\n5-6,6,6,Tail"
    sheet = read(tmp_path, text, die=6, columns={"roll": ("Near",)})
    assert sheet.locations.headers == ("Cut",)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (table("Roll", "-", "-", "-"), "no row covers rolls 1-100"),
        (table("Up to", 15, 100, 70), '"70" is out of order'),
        (table("Up to", 3, 14, 20), "the die can't be told"),
        (table("From", 1, 4, 15), "the die can't be told"),
        (table("Roll", "1-95", "96-139", "140"), '"140", is open-ended, so the die can\'t be told'),
        (table("Roll", "1-95", "96-139", "140+"), '"140+", is open-ended'),
        (table("Roll", "1-95", "96-139", "140-175"), "end at 175, as no usual die does"),
        ("d100,Location,Aim\n1-15,Crest,-6\n16-100,Ribs,0", "has no ratings"),
        (table("Port,Starboard", "1-7,9-15", "16-40,41-70", "71-85,86-100"), "covers roll 8"),
    ],
)
def test_no_die_or_setting_is_offered_for(tmp_path, text, cause):
    with pytest.raises(sim.InputError) as caught:
        read(tmp_path, text)
    (fault,) = caught.value.faults
    assert cause in str(fault) and not fault.mends


HITS = "## Hits\n\n|d8|{}|\n|-|-|\n|1-2|Crest|\n|3-8|Ribs|\n\n"
LOOT = "## Finds\n\n|d100|Find|Coins|\n|-|-|-|\n|1-70|Nail|1|\n|71-100|Key|6|\n"


@pytest.mark.parametrize("die", [8, 100])
def test_a_table_is_not_chosen_for_having_numbers(tmp_path, die):
    said = refusal(tmp_path, HITS.format("Location") + LOOT, "a.md", die=die)
    assert "line 3: the location table has no ratings" in said and "Finds" not in said
    with pytest.raises(sim.InputError, match=r"#A3:B6 \(Spot\)") as caught:
        read(tmp_path, HITS.format("Spot") + LOOT, "a.md", die=die)
    assert not caught.value.faults[0].mends


def test_nor_because_the_real_one_has_no_header_for_its_rolls(tmp_path):
    hits = "## Hits\n\n|Spot|How often|Blunt|\n|-|-|-|\n|Crest|30|7|\n|Ribs|70|3|\n\n"
    assert "more than one" in refusal(tmp_path, hits + LOOT, "a.md")


def test_one_half_of_a_table_is_not_offered_as_a_table(tmp_path):
    text = "From,Location,Cut,,From,Location,Cut,,Arms,DF\n1,Crest,7,,5,Ribs,3,,Axe,2\n"
    said = refusal(tmp_path, text + "3,Eye,1,,6,Tail,2,,Pin,1", die=6)
    assert "halves of one" in said and "#A1" not in said


def test_a_weapon_tells_which_table_is_meant(write_design):
    sheet = "Wurf,Stelle,Hieb\n1-30,Kopf,5\n31-100,Bein,2\n\nWurf,Beute\n1-50,Ring\n51-100,Seil"
    text = 'format = 1\n[classified]\nsheet = "locations.csv"\nweapons.Axt = {table="Hieb", df=2}'
    assert sim.load(write_design(text=text, sheet=sheet)).ratings == {
        "hieb": {"kopf": 5, "bein": 2}
    }


@pytest.mark.parametrize("gap", ["\nNewt\n{0}\n", "Newt\n{0}\n", "\nNewt\n"])
@pytest.mark.parametrize(
    ("header", "toad", "newt"),
    [
        ("Faces", (1, 5, 2), (3, 3, 2)),
        ("Roll", (1, "2-6", "7-8"), ("1-3", "4-6", "7-8")),
        ("Up to", (1, 6, 8), (3, 6, 8)),
        ("From", (1, 2, 7), (1, 4, 7)),
    ],
)
def test_two_creatures_are_never_one_table(tmp_path, gap, header, toad, newt):
    head, _, rows = table(header, *newt).partition("\n")
    text = "Toad\n" + table(header, *toad) + gap.format(head) + rows
    row = text.count("\n") - 2
    with pytest.raises(sim.InputError, match=f"start again in row {row},") as caught:
        read(tmp_path, text)
    parts = [read(tmp_path, text, die=8, tab=x.value) for x in caught.value.faults[0].mends]
    assert [x.locations.ways().tolist() for x in parts] == [[1, 5, 2], [3, 3, 2]]
    if "{0}" in gap:
        assert "start again" in refusal(tmp_path, text, die=16)


def test_a_table_beside_it_lends_it_no_rolls(tmp_path):
    text = (
        "d100,Find,Coins,,Faces,Location,Cut\n1-50,Nail,1,,15,Crest,7\n"
        "51-90,Key,6,,55,Ribs,3\n91-100,Gem,9,,30,Shank,2"
    )
    sheet = read(tmp_path, text)
    assert found(sheet) == USUAL and not sheet.locations.text_headers


def test_rival_columns_are_offered_only_if_they_fit(tmp_path):
    text = table("Near,Far", "1-9,1-15", "11-70,16-70", "71-100,71-100")
    with pytest.raises(sim.InputError, match="could each give the rolls") as caught:
        read(tmp_path, text)
    assert [mend.value for mend in caught.value.faults[0].mends] == [{"roll": "Far"}]
