"""Columns to a table."""

import pytest

from sim.core.errors import Faults, InputError
from sim.tables.cells.rolls import Rolls
from sim.tables.cells.worksheet import Worksheet, filled
from sim.tables.columns.declared import Declared
from sim.tables.columns.readings import readings_of
from sim.tables.die import Die
from sim.tables.rows.build import build_sheet
from sim.tables.rows.coverage import Claim, cover_die


def build(rolls, header="Roll", die=100, ratings=None, **options):
    """A sheet with a row for each of these rolls, which are split on spaces; | splits cells."""
    rolls = rolls.split()
    ratings = ratings or ["4"] * len(rolls)
    rows = [f"{header}|Location|Blunt"]
    rows += [f"{x}|part{n}|{y}" for n, (x, y) in enumerate(zip(rolls, ratings, strict=True), 1)]
    worksheet = Worksheet([filled(n, row.split("|")) for n, row in enumerate(rows, 1)])
    (reading,) = readings_of(worksheet, Declared(Die.read(die), **options))
    if not (built := build_sheet(reading)).sheet:
        raise InputError(*built.faults)
    return built.sheet


def spans(sheet):
    by_name = sorted(sheet.locations.rows, key=lambda row: row.location)
    return " ".join(",".join(f"{a}-{b}" for a, b in row.spans) for row in by_name)


def faults(*arguments, **options):
    with pytest.raises(InputError) as caught:
        build(*arguments, **options)
    return tuple(map(str, caught.value.faults))


@pytest.mark.parametrize(
    ("rolls", "header", "die", "faces", "first"),
    [
        ("00-49 50-99", "Roll", 100, "1-50 51-100", 0),
        ("00 01-49 50-99", "Roll", 100, "1-1 2-50 51-100", 0),
        ("50-99 01-49 00", "Roll", 100, "51-100 2-50 1-1", 0),
        ("01-49 50-99 00", "Roll", 100, "1-49 50-99 100-100", 1),
        ("00 50-99 01-49", "Roll", 100, "100-100 50-99 1-49", 1),
        ("1-98 99,00", "Roll", 100, "1-98 99-100", 1),
        ("1-8 9-0", "d10", 10, "1-8 9-10", 1),
        ("0 1-19", "d20", 20, "1-1 2-20", 0),
        ("96+ 1-95", "Roll", 100, "96-100 1-95", 1),
        ("1,3,5 2 4,6", "d6", 6, "1-1,3-3,5-5 2-2 4-4,6-6", 1),
        ("1,0 2,0 3,0 4,0", "Roll", 4, "1-1 2-2 3-3 4-4", 1),
        ("1 2 3 4", "#", 4, "1-1 2-2 3-3 4-4", 1),
        ("1 2 3 4", "Result", 4, "1-1 2-2 3-3 4-4", 1),
        ("1-50 51-00", "2d10", 100, "1-50 51-100", 1),
        ("≤5 6+", "d20", 20, "1-5 6-20", 1),
        ("1/2 3 4/5/6", "d6", 6, "1-2 3-3 4-6", 1),
        ("1-100", "Roll", 100, "1-100", 1),
        ("1|96 97|0", "From|To", 100, "1-96 97-100", 1),
        ("1|99 00|00", "From|To", 100, "1-99 100-100", 1),
        ("0|0 1|99", "From|To", 100, "1-1 2-100", 0),
        ("1| 2|20", "Min|Max", 20, "1-1 2-20", 1),
        ("01-Jul 08-Oct 2028-11-01 29-00", "Roll", 100, "1-7 8-10 11-28 29-100", 1),
        ("00-04 5-Sep Oct-99", "Roll", 100, "1-5 6-10 11-100", 0),
        ("3-Jan 4 6-May", "d6", 6, "1-3 4-4 5-6", 1),
    ],
)
def test_rolls(rolls, header, die, faces, first):
    sheet = build(rolls, header, die)
    assert (spans(sheet), sheet.first_roll) == (faces, first)
    assert [row.spans for row in sheet.locations.rows] == sorted(
        x.spans for x in sheet.locations.rows
    )


def test_cells_follow_their_rows_when_sorted():
    sheet = build("51-00 01-50")
    assert [cells.ratings for cells in sheet.cells] == [("C3",), ("C2",)]


@pytest.mark.parametrize(
    ("chances", "header", "die", "faces", "style"),
    [
        ("75% 25%", "Chance", 20, "1-15 16-20", "percent"),
        ("75 25", "%", 20, "1-15 16-20", "percent"),
        ("75 25", "Chance", 20, "1-15 16-20", "percent"),
        ("15 5", "Weight", 20, "1-15 16-20", "faces"),
        ("0.07 0,93", "%", 100, "1-7 8-100", "fraction"),
        ("1/6 5/6", "Chance", 6, "1-1 2-6", "fraction"),
        ("16.7% 33.3% 50%", "Chance", 6, "1-1 2-3 4-6", "percent"),
        ("12,5 87,5", "%", 8, "1-1 2-8", "percent"),
        ("1 2 3", "Faces", 6, "1-1 2-3 4-6", "faces"),
        ("40% 0% 60%", "Chance", 100, "1-40 41-100", "percent"),
    ],
)
def test_chances_are_laid_end_to_end(chances, header, die, faces, style):
    sheet = build(chances, header, die)
    assert (spans(sheet), sheet.roll_style) == (faces, style)


@pytest.mark.parametrize(
    ("rolls", "header", "die", "fault"),
    [
        ("1-10 11-20", "Roll", 100, "set `die = 20`"),
        ("1-10 11-18 19+", "Roll", 100, "the die can't be told"),
        ("1-10 11-18 19+", "d20", 100, "set `die = 20`"),
        ("10-Jan 20-Nov", "Roll", 100, "set `die = 20`"),
        ("1-8 9-0", "Roll", 100, "set `die = 10`"),
        ("1-50 51-00", "Roll", 20, "set `die = 100`"),
        ("15 5", "Weight", 100, "set `die = 20`"),
        ("00-48 50-99", "Roll", 100, "roll 49,"),
        ("0-49 50-100", "Roll", 100, "runs from 0 to 99"),
        ("1-50 51-101", "Roll", 100, "roll 101"),
        ("1-50,50 51-100", "Roll", 100, "lists roll 50 twice"),
        ("1-50 60-51 61-00", "Roll", 100, "A3: part2's roll runs backwards"),
        ("1|50 51|x 61|100", "From|To", 100, 'B3: part2\'s roll is "x"'),
        ("1-50 #REF! 61-00", "Roll", 100, 'A3: part2\'s roll is the error "#REF!"'),
        ("7-Jan 9-00", "Roll", 100, 'A2: "7-Jan" is a date'),
        ("2028-11-01 2028-11-01 12-00", "Roll", 100, "no reading"),
        ("3-10 11-18", "3d6", 18, "names 3d6"),
        ("≤7 8+", "Roll (2D6)", 12, "names 2d6"),
        ("3-10 11-18", "Roll", 100, "the rolls of 3d6"),
        ("≤5 6-16 17+", "Roll", 18, '"≤5" is open-ended'),
        ("11-36 41-66", "d66", 100, "d66"),
        ("50% 46%", "Chance", 100, "96%, not 100%"),
        ("50 49", "Chance", 100, "99 faces, not 100"),
        ("15 5", "%", 20, "20%, not 100%"),
        ("7.5% 92.5%", "Chance", 100, "7.5 faces"),
        ("7% 93%", "Chance", 20, "1.4 faces"),
        ("110% -10%", "Chance", 100, '"-10%"'),
    ],
)
def test_rolls_that_are_refused(rolls, header, die, fault):
    assert fault in "\n".join(faults(rolls, header, die))


def test_two_readings_that_both_cover_the_die_are_refused():
    ways = Rolls(readings=((1, 10), (11, 20)))
    found = Faults()
    cover_die([Claim("a", "A2", "x", ways), Claim("b", "A3", "y", ways)], Die(20), found, [])
    assert ["more than one reading" in fault.text for fault in found.found] == [True, True]


def test_many_dates_need_no_long_search():
    assert len(faults("2012-01-01 " * 12 + "13-00")) == 12
    assert len(faults("7-Jan " * 500 + "8-00")) == 500


@pytest.mark.parametrize(
    ("cell", "value"), [("4.0", 4), ("4,0", 4), ("４", 4), ("0", 0), ("1e4", 10_000), ("+4", 4)]
)
def test_ratings(cell, value):
    assert build("1-50 51-00", ratings=[cell, "1"]).locations.rows[0].ratings == (value,)


@pytest.mark.parametrize(
    "cell", ["", "4?", "4.5", "-1", "10001", "n/a", "NaN", "#N/A", "four", "1,000", "4%", "=B2"]
)
def test_a_bad_rating_never_makes_a_text_column(cell):
    (fault,) = faults("1-50 51-00", ratings=["1", cell])
    assert fault.startswith("cell C3: part2's Blunt rating")


def test_all_faults_come_at_once():
    found = faults("1-10 10-20 31-40 x 51-96", ratings=["1", "", "2", "3", "?"])
    wanted = ['"x"', "claim roll 10", "rolls 21-30", "rolls 97-100", "C3", "C6"]
    assert len(found) == len(wanted)
    assert all(words in fault for words, fault in zip(wanted, found, strict=True))


@pytest.mark.parametrize(
    ("rolls", "header"),
    [
        ("1-5|5 6-20|15", "d20|Count"),
        ("1-5|25% 6-20|75%", "d20|Osuus"),
        ("1-5|25 6-20|75", "d20|%"),
        ("1-5|0.25 6-20|0.75", "d20|Probability"),
        ("1-5|1|5 6-20|6|20", "d20|Min|Max"),
        ("1-5|1|5 6-20|6|20", "Roll|From|To"),
    ],
)
def test_a_column_that_repeats_the_rolls_is_dropped(rolls, header):
    table = build(rolls, header, 20).locations
    assert (table.headers, table.text_headers) == (("Blunt",), ())


def test_a_repeat_that_disagrees():
    (fault,) = faults("1-5|5 6-10|6 11-20|10", "d20|Faces", 20)
    assert fault.startswith('cell B3: part2\'s "6" doesn\'t agree with its "6-10" (5 faces')
    assert "`tables`" in faults("1-5|2 6-20|3", "d20|Weight", 20)[0]
    assert build("1-5|2 6-20|3", "d20|Weight", 20, tables=["weight"]).locations.headers == (
        "Weight",
    )
    assert build("1-5|2|3 6-20|3|4", "d20|Low|High", 20).locations.headers == (
        "Low",
        "High",
        "Blunt",
    )


def test_the_die_picks_between_two_roll_columns():
    assert spans(build("1-5|1-30 6-20|31-00", "d20|d100", 20)) == "1-5 6-20"
    assert spans(build("1-5|1-30 6-20|31-00", "d20|d100", 100)) == "1-30 31-100"
