"""Tables in the shapes that games publish. The expected values are those that a reader takes."""

import pytest

import sim
from sim.core.errors import InputError
from sim.tables import holds_sheet, read_sheet, split_tab
from sim.tables.sheet import LayoutNote
from tests.tables.making import SAMPLES, read, refusal, workbook

BOAR = {"snout": (2, 7), "flank": (4, 4), "foreleg": (2, 3), "rump": (3, 2), "tail": (1, 1)}
BIRD = {"crest": (20, 9), "wing": (61, 3), "keel": (79, 5), "haunch": (46, 4), "talon": (10, 2)}
SHIP = {"mast": (6, 6), "bow": (9, 3), "hold": (6, 2), "stern": (12, 4), "rudder": (3, 7)}
MAN = {"head": (7, 8), "body": (93, 4)}
KNIGHT = {
    "visor": (1, 8),
    "cuirass": (2, 4),
    "gauntlet": (1, 2),
    "tasset": (2, 3),
    "greave": (1, 5),
    "sabaton": (1, 1),
}
READ = [
    ("sum-of-dice.md", 'rules.die = "3d6"', BIRD, ()),
    ("sum-of-dice-with-faces.md", 'rules.die = "2d6"', SHIP, ()),
    ("sum-of-dice-with-faces.md", "rules.die = 36", SHIP, ("Roll",)),
    ("sum-of-dice-short-header.md", 'rules.die = "3d6"', BIRD, ()),
    ("sum-of-dice-short-header.md", "rules.die = 216", BIRD, ("3D",)),
    (
        "d66.md",
        'rules.die = "d66"',
        {"brow": (6, 8), "ribs": (12, 4), "sleeve": (9, 2), "shank": (9, 3)},
        (),
    ),
    ("penalty-column.md", "rules.die = 12", BOAR, ("Aim",)),
    ("multiplier-whole.md", "rules.die = 12", BOAR, ()),
    ("halves.md", "rules.die = 8", KNIGHT, ()),
    ("side-list.tsv", "rules.die = 12", BOAR, ()),
    (
        "location-column-per-side.md",
        'rules.die = 12\ncolumns.location = "ahead"',
        BOAR,
        ("Astern",),
    ),
    ("roll-column-per-attack.md", 'rules.die = 12\ncolumns.roll = "Close"', BOAR, ("Thrown",)),
    ("same-heading.md#Boar", "rules.die = 12", BOAR, ()),
    *((name, "", MAN, ()) for name in ("setext.md#Real", "fence.md", "comment.md")),
    ("hidden-tab.xlsx", "", MAN, ()),
]


def ways_and_ratings(locations):
    """Of a sheet with one table."""
    (ratings,) = map(locations.ratings, locations.tables)
    rows = {name: locations.rows_at(name) for name in locations.names}
    return {name: (locations.ways()[at].sum(), *set(ratings[at])) for name, at in rows.items()}


def warnings(sheet):
    return [text for text in sheet.source.notices if not isinstance(text, LayoutNote)]


def page(*parts):
    """Markdown. A number is a table for a d6 whose head has that rating."""
    table = "|d6|Location|Blunt|\n|-|-|-|\n|1|Head|{}|\n|2-6|Body|4|".format
    return "\n\n".join(table(part) if isinstance(part, int) else part for part in parts)


@pytest.mark.parametrize(("name", "keys", "wanted", "texts"), READ)
def test_it_is_read_and_so_is_its_saved_copy(write_design, tmp_path, name, keys, wanted, texts):
    text = f"format = 1\n[classified]\nsheet = '{SAMPLES / name}'\n{keys}"
    design = sim.load(write_design(text=text))
    locations = design.classified.locations
    assert (ways_and_ratings(locations), locations.text_headers) == (wanted, texts)
    assert sim.load(sim.save(design, tmp_path / "copy")) == design
    assert holds_sheet(split_tab(SAMPLES / name)[0])


@pytest.mark.parametrize(
    ("name", "die", "said"),
    [
        ("sum-of-dice.md", 100, 'set `die = "3d6"`'),
        ("sum-of-dice-short-header.md", 100, 'set `die = "3d6"`'),
        ("multiplier-fraction.md", 12, 'column 3 ("Impact") holds multipliers such as "x1/2"'),
        ("location-column-per-side.md", 12, '`columns = { location = "Ahead" }`'),
        ("roll-column-per-attack.md", 12, '`columns = { roll = "Close" }`'),
        ("two-bodies.md", 12, "seems to be two tables side by side"),
        ("numbered-list.md", 8, "seems to be a list"),
        ("rolltable.json", 12, "seems to be JSON"),
        ("macroman.csv", 100, "save it as UTF-8"),
        ("hidden-de.xlsx", 100, 'tab "Current": no row covers roll 7,'),
    ],
)
def test_it_is_refused_with_one_fault(name, die, said):
    with pytest.raises(InputError) as caught:
        read_sheet(SAMPLES / name, die=die)
    (fault,) = map(str, caught.value.faults)
    assert said in fault


@pytest.mark.parametrize(
    ("name", "keys", "tables", "said"),
    [
        ("penalty-column.md", {"die": 12}, ("impact",), "it holds negative numbers"),
        ("hidden-col.xlsx", {}, ("blunt", "old"), "the table Old is hidden"),
        ("hidden-tab.xlsx", {"tab": "old"}, ("blunt",), "this tab is hidden"),
    ],
)
def test_what_could_change_a_figure_is_a_warning(name, keys, tables, said):
    sheet = read_sheet(SAMPLES / name, **keys)
    (warning,) = warnings(sheet)
    assert sheet.locations.tables == tables and said in warning


def test_a_short_name_for_dice_is_a_table_only_if_listed_or_if_it_holds_no_rolls(tmp_path):
    listed = read_sheet(SAMPLES / "sum-of-dice-short-header.md", die=216, tables=["3D"])
    assert listed.locations.ratings("3d").tolist() == list(range(3, 19))
    rated = read(tmp_path, "d4,Location,2D,3D\n1,A,2,3\n2,B,3,4\n3,C,4,5\n4,D,5,6", die=4)
    assert rated.locations.tables == ("2d", "3d")
    rounded = read(tmp_path, "2D,Location,Chance,Blunt\n2-6,A,42%,1\n7-12,B,58%,2")
    assert ways_and_ratings(rounded.locations) == {"a": (42, 1), "b": (58, 2)}


@pytest.mark.parametrize("spelled", ["x{}", "×{}", "{}x", "X {}", "*{}"])
def test_multipliers_are_a_table_only_if_listed_or_alone(tmp_path, spelled):
    text = f"d6,Location,Blunt,Crit\n1,A,5,{spelled.format(3)}\n2-6,B,4,{spelled.format(1)}"
    assert read(tmp_path, text, die=6).locations.text_headers == ("Crit",)
    listed = read(tmp_path, text, die=6, tables=["crit"]).locations
    assert listed.ratings("crit").tolist() == [3, 1]


def test_whole_multipliers_are_taken_and_fractions_kept_as_text(tmp_path):
    text = "3d6,Location,STUNx,BODYx,To hit\n3-5,Head,x5,x2,-8\n6-18,Rest,x2,x½,-3"
    table = read(tmp_path, text, die="3d6").locations
    assert (table.headers, table.text_headers) == (("STUNx",), ("BODYx", "To hit"))


def test_a_table_of_multipliers_is_no_rival(tmp_path):
    crits = "|d6|Location|Crit|\n|-|-|-|\n|1|Head|x3|\n|2-6|Body|x1|"
    assert read(tmp_path, page(crits, "Or:", 8), "a.md", die=6).locations.tables == ("blunt",)
    arms = "|Name|Range|DF|\n|-|-|-|\n|Bow|30|3|\n|Sling|20|1|"
    assert read(tmp_path, page(crits, "And:", arms), "a.md", die=6).locations.tables == ("crit",)


def test_thirds_with_a_short_last_part_keep_their_own_addresses(tmp_path):
    text = "d6,Area,Cut,d6,Area,Cut,,d6,Area,Cut\n1,A,1,3,C,3,,5-6,E,5\n2,B,2,4,D,4,,,,"
    sheet = read(tmp_path, text, die=6)
    assert sheet.locations.ratings("cut").tolist() == [1, 2, 3, 4, 5]
    assert [x.ratings[0] for x in sheet.cells] == ["C2", "C3", "F2", "F3", "J2"]
    assert "cell F3: D's Cut rating" in refusal(tmp_path, text.replace("D,4", "D,?"), die=6)


def test_two_whole_tables_side_by_side_are_no_halves(tmp_path):
    text = "d6,Area,Cut,d6,Area,Cut\n1,A,1,1-3,A,3\n2-6,B,2,4-6,B,4"
    assert "as in sheet.csv#A1:C3 or #D1:F3" in refusal(tmp_path, text, die=6)


@pytest.mark.parametrize(
    ("header", "rows", "roll"),
    [
        ("Near,Far", ("1,1-4", "2-6,5-6"), ["Far"]),
        ("d6 (near),d6 (far)", ("1,1-4", "2-6,5-6"), ["d6 (far)"]),
        ("Near,Far", ("17%,67%", "83%,33%"), ["Far"]),
        ("Near a,Near z,Far a,Far z", ("1,2,1,4", "3,6,5,6"), ["Far a", "Far z"]),
    ],
)
def test_the_rolls_of_another_attack_are_text(tmp_path, header, rows, roll):
    text = f"Location,{header},Cut\nA,{rows[0]},7\nB,{rows[1]},3"
    sheet = read(tmp_path, text, die=6, columns={"roll": tuple(roll)})
    assert ways_and_ratings(sheet.locations) == {"a": (4, 7), "b": (2, 3)}


@pytest.mark.parametrize(
    ("parts", "heading", "head"),
    [
        (["# Boar", 1, "## Young", 2], "Boar", 1),
        (["# Boar", "|Tusk|DF|\n|-|-|\n|Left|2|", "## Hits", "### Adult", 2], "Boar", 2),
        (["# Boar", "## Hits", 1, "# Sow", "## Hits", 2], "Sow", 2),
        (["Boar\n===", "Hits\n---", 1, "Sow\n===", "Hits\n---", 2], "sow", 2),
        (["## Boar", "Some prose\n---", 1, "### Young", 2], "Boar", 1),
        (["# Boar", "```sh\n# a comment\n```", 1, "# Sow", 2], "Boar", 1),
        (["# Boar <!-- draft -->", 1, "# Sow", 2], "Boar", 1),
        (["~~~", 1, "```", 3, "~~~", 2], None, 2),
        (["```markdown", "# Boar", 1, "# Sow", 2, "```"], "Sow", 2),
        (["```", 1, "```", "|d6|Mishap|\n|-|-|\n|1-3|Slip|\n|4-6|Fall|"], None, 1),
    ],
)
def test_which_markdown_table_is_read(tmp_path, parts, heading, head):
    sheet = read(tmp_path, page(*parts), "a.md", die=6, tab=heading)
    assert sheet.locations.rows[0].ratings == (head,)


def test_a_faulty_table_is_not_replaced_by_a_fenced_one(tmp_path):
    text = page("```", 1, "```", page(2).replace("2-6", "3-6"))
    assert "no row covers roll 2" in refusal(tmp_path, text, "a.md", die=6)


def test_a_comment_in_code_is_text(tmp_path):
    text = page(8).replace("Head", "`<!--a-->` <!-- b | c -->")
    assert read(tmp_path, text, "a.md", die=6).locations.names == ("<!--a-->", "body")


@pytest.mark.parametrize(
    "visible",
    [
        [["Notes"]],
        [["Name", "DF", "Min", "Max"], ["Club", 2, 2, 4], ["Axe", 5, 4, 6]],
        [["d6", "Mishap"], ["1-3", "Slip"], ["4-6", "Fall"]],
    ],
)
def test_a_hidden_tab_is_read_if_no_visible_one_has_rolls(tmp_path, visible):
    rows = [["d6", "Location", "Blunt"], [1, "Head", 8], ["2-6", "Body", 4]]
    data = workbook(lambda tab: setattr(tab, "sheet_state", "hidden"), Data=rows, Front=visible)
    sheet = read(tmp_path, data, "a.xlsx", die=6)
    assert sheet.source.tab == "Data" and "this tab is hidden" in warnings(sheet)[0]


@pytest.mark.parametrize(
    ("header", "rows", "die", "ways"),
    [
        ("2d10", ("2-5,30%", "6-15,30%", "16-20,40%"), 100, 1 + 2 + 3 + 4),
        ("Range", ("2-5,30%", "6-15,30%", "16-20,40%"), 100, 1 + 2 + 3 + 4),
        ("From,To", ("2,4,50%", "5,9,25%", "10,12,25%"), 36, 1 + 2 + 3),
        ("3d6", ("3-8,20", "9-12,140", "13-18,56"), 216, 1 + 3 + 6 + 10 + 15 + 21),
        ("d66", ("11-26,6", "31-46,18", "51-66,12"), 36, 6 + 6),
        ("d8+d12", ("2-5,11", "6-15,70", "16-20,15"), 96, 1 + 2 + 3 + 4),
    ],
)
def test_chances_must_agree_with_the_dice_that_they_stand_for(tmp_path, header, rows, die, ways):
    text = f"{header},Chance,Location,Cut\n" + "".join(f"{row},Head,1\n" for row in rows)
    said = refusal(tmp_path, text, die=die)
    assert "doesn't agree" in said and f"comes up in {ways} of {die} ways" in said


@pytest.mark.parametrize("last", [3, 6])
def test_min_and_max_that_only_look_like_rolls_are_tables(tmp_path, last):
    text = f"Location,Chance,Min,Max,Armor\nA,10%,9,20,1\nB,50%,4,8,2\nC,40%,2,{last},3"
    table = read(tmp_path, text).locations
    assert (table.headers, table.ways().tolist()) == (("Min", "Max", "Armor"), [10, 50, 40])


@pytest.mark.parametrize("die", [100, 66, "d66"])
@pytest.mark.parametrize("header", ["d66", "Roll"])
def test_a_d66_is_told_what_it_skips(tmp_path, header, die):
    said = refusal(tmp_path, f"{header},Location,Cut\n11-20,A,8\n21-50,B,4\n51-66,C,2", die=die)
    assert "roll 20, which a d66 skips" in said and "roll 50, which a d66 skips" in said
    assert "die = 66" not in said and ('die = "d66"' in said) == (die != "d66")


def test_a_penalty_is_not_blamed_for_a_fraction_beside_it(tmp_path):
    text = "Roll,Location,Penalty,DMG\n1,Head,-6,x3\n2-4,Torso,-1,x1\n5-10,Arm,-3,x1/2"
    said = refusal(tmp_path, text, die=10)
    assert '("DMG") holds multipliers' in said and "Penalty" not in said
