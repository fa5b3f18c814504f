"""Behaviour that is too rare for the manual, tried through the public commands and functions."""

import pytest

import sim
from sim.cli import run

SHEET = "Roll,Location,Cut\n1-4,Head,6\n5-12,Left arm,1\n13-20,Right arm,1\n"
DESIGN = """\
format = 1
[classified]
sheet = "locations.csv"
toughness = 4
cool = 0
rules.die = 20
weapons.knife = { table = "cut", df = 3 }
"""
# The arms take 1 × 3, which is not over Toughness 4, so 16 of the 20 rolls are a 0DI.
GOAL = '[[goals]]\nname = "It hurts"\nweapon = "knife"\nmetric = "p_0di"\nmax = "{}%"\n'


@pytest.fixture
def write(write_design):
    def write(*replacements, more="", sheet=SHEET, folder="."):
        return write_design(*replacements, text=DESIGN + more, sheet=sheet, folder=folder)

    return write


@pytest.mark.parametrize(
    "sheet",
    [
        "Roll,1-4,5-20\nLocation,Head,Body\nCut,6,1\n",
        "Roll  Location  Cut\n1-4   Head      6\n5-20  Body      1\n",
        "Roll,Location,Cut\n4,Head,6\n20,Body,1\n",
    ],
    ids=["sideways", "lined up with spaces", "only the last roll"],
)
def test_a_layout_that_could_be_misread_is_refused(write, sheet):
    with pytest.raises(sim.InputError, match=r"locations\.csv"):
        sim.load(write(sheet=sheet))


def test_a_column_headed_size_gives_the_chances(write):
    design = sim.load(write(sheet="Size,Location,Cut\n4,Head,6\n16,Body,1\n"))
    assert sim.classified.sweep(design, weapon="knife", exact=True)["p_0di"].tolist() == [0.8]


def test_a_d66_that_was_read_as_66_faces_is_saved_as_66(write, tmp_path):
    path = write(("20", '"d66"'), sheet="Roll,Location,Cut\n1-6,Head,6\n7-66,Body,1\n")
    sim.save(sim.load(path), tmp_path / "copy")
    assert "die = 66" in (tmp_path / "copy" / "design.toml").read_text("utf-8")


def test_no_armor_is_named_none(write):
    with pytest.raises(sim.InputError, match="means no armor"):
        sim.load(write(more="armor.none = { head = 1 }\n"))


def test_no_weapon_is_in_both_the_design_and_its_sheet(write, tmp_path):
    (tmp_path / "weapons.csv").write_text("Weapon,Table,DF\nKnife,Cut,4\n")
    with pytest.raises(sim.InputError, match=r"(?i)knife"):
        sim.load(write(more='weapons_sheet = "weapons.csv"\n'))


def test_never_down_across_all_spares_each_location_in_turn(write):
    # A knife does 18 to the head, a 3DI at Toughness 3, on 4 of the 20 rolls.
    frame = sim.classified.survive(
        sim.load(write()),
        weapon="knife",
        toughness=3,
        cool_pool=0,
        within=1,
        across={"never_down": "all"},
        exact=True,
    )
    assert frame["p_down"].tolist() == pytest.approx([0, 0.2, 0.2])


@pytest.mark.parametrize(("face", "multiplier"), [(2, 1), (3, 2), (6, 3)])
def test_explain_takes_a_d3_as_the_d6_that_was_rolled(face, multiplier):
    hit = sim.hero.explain(sim.load(), edition="6e", attack="2d6K", faces=[4, 5, face])
    assert hit["rolled_stun"] == 9 * multiplier


@pytest.mark.parametrize(("locked", "status"), [("head", "optimal"), ("left arm", "impossible")])
def test_locking_one_of_those_that_move_together_locks_them_all(write, locked, status):
    rules = f'tune.together = [["left arm", "right arm"]]\ntune.lock_locations = ["{locked}"]\n'
    assert sim.tune(sim.load(write(more=rules + GOAL.format(40)))).status == status


def test_a_row_keeps_at_least_one_roll(write):
    statuses = [
        sim.tune(sim.load(write(more=GOAL.format(most))), vary="ranges").status for most in (10, 5)
    ]
    assert statuses == ["optimal", "impossible"]


def test_scattered_rolls_become_one_range_when_rolls_move(write, tmp_path):
    sheet = 'Roll,Location,Cut\n"1-2, 19-20",Head,6\n3-18,Body,1\n'
    tuning = sim.tune(sim.load(write(more=GOAL.format(75), sheet=sheet)), vary="ranges")
    sim.save(tuning.design, tmp_path / "copy")
    saved = (tmp_path / "copy" / "locations.csv").read_text("utf-8-sig").lower()
    assert saved.splitlines()[1:] == ["1,5,head,6", "6,20,body,1"]


def test_csv_lists_the_closest_edit(write, tmp_path, capsys):
    # The head is locked at 18 damage, which is never a 0DI.
    never = GOAL.replace("It hurts", "Never").replace("max", "min").format(100)
    path = write(more='tune.lock_locations = ["head"]\n' + GOAL.format(0) + never)
    flags = ["--closest", "-o", str(tmp_path / "copy"), "--format", "csv"]
    assert run(["tune", "-d", str(path), *flags]) == 1
    _, *edits = capsys.readouterr().out.splitlines()
    assert len(edits) == 2 and "left arm" in edits[0] and "right arm" in edits[1]


def test_compare_passes_over_names_notes_and_text_columns(write):
    noted = "Roll,Location,Cut,Effect\n1-4,Head,6,Dazed\n5-12,Left arm,1,\n13-20,Right arm,1,\n"
    named = ("format = 1", 'format = 1\nname = "New"\nnote = "A draft"')
    assert sim.compare(write(), write(named, sheet=noted, folder="new")).edits.empty


def test_against_takes_a_setting_but_not_a_variant(write, tmp_path):
    path = write(more="[variants.sharp]\nknife.df = 5\n")
    page = sim.write_report(
        path, tmp_path / "r.md", against=path, variant="sharp", set={"head.cut": 7}, trials=1
    ).read_text("utf-8")
    assert "DF 3 → 5" in page and "6 → 7" not in page
