"""Groups of locations."""

import pytest

import sim
from sim.classified import explain, survive, sweep
from sim.tables.groups import left_and_right
from tests.advice.following import refusal

SHEET = """\
d10,Zone,Bash
1,Skull,9
2-4,Chest,4
5,Belly,6
6-7,Left claw,2
8,Claw (R),3
9,L. wing,1
10,R. wing,1
"""
TEXT = """\
format = 1
[classified]
sheet = "locations.csv"
toughness = 3
cool = 0
rules.die = 10
weapons.maul = { table = "bash", df = 2 }
[classified.groups]
Trunk = ["chest", "Belly"]
limbs = ["claw", "wing"]
below = ["trunk", "limbs", "chest"]
"""
GOAL = '[[goals]]\nname = "Aim"\nweapon = "maul"\nmetric = "mean_damage"\n'


@pytest.fixture
def design(write_design):
    return lambda more="", **keys: sim.load(write_design(text=TEXT + more, sheet=SHEET), **keys)


@pytest.mark.parametrize(
    ("names", "group"),
    [
        *((f"{a} arm|{b} arm", "arm") for a, b in ["lr", ("l.", "r."), ("left", "rt.")]),
        *((f"arm{a}|arm{b}", "arm") for a, b in [(" (left)", " [r]"), (", l.", " - right")]),
        ("l.arm|right-arm", "arm"),
        ("left_arm|arm_r", "arm"),
        ("upper left arm|right upper arm", "upper arm"),
        ("left épaule|épaule, right", "épaule"),
        ("left arm|leg", None),
        ("left arm|l arm", None),
        ("left arm|right arm|arm", None),
        ("left|right", None),
        ("cleft arm|bright arm", None),
        ("leg|reg", None),
    ],
)
def test_left_and_right(names, group):
    names = tuple(names.split("|"))
    assert left_and_right(names) == (((group, names),) if group else ())


def test_a_figure_at_a_group_is_given_a_hit_anywhere_in_it(design):
    places = {"trunk": 18 / 4, "claw": 7 / 3, "limbs": 9 / 5, "below": 27 / 9, "skull": 9}
    exact, sampled = (
        sweep(design(), weapon="maul", location=",".join(places).upper(), exact=each)
        for each in (True, False)
    )
    assert exact["location"].tolist() == list(places)
    wanted = [2 * rating for rating in places.values()]
    assert exact["mean_damage"].tolist() == pytest.approx(wanted)
    assert sampled["mean_damage"].tolist() == pytest.approx(wanted, rel=0.01)


def test_all_is_each_location_on_an_axis_and_any_of_them_elsewhere(design):
    assert len(sweep(design(), weapon="maul", location="all", exact=True)) == 7
    goal = design(f'{GOAL}location = "trunk"\nversus = "all"\nmin = 0')
    assert sim.check(goal)["value"].item() == pytest.approx(2 * (18 / 4 - 36 / 10))
    named = design('all = ["skull"]')
    assert sweep(named, weapon="maul", location="all", exact=True)["mean_damage"].item() == 18


def test_a_declared_group_takes_the_place_of_a_pair(design, write_design):
    assert "is a group below this one; move that one up" in refusal(design, 'wing = ["skull"]')
    text = TEXT.replace("[classified.groups]", '[classified.groups]\nwing = ["skull"]')
    moved = sim.load(write_design(text=text, sheet=SHEET))
    frame = sweep(moved, weapon="maul", location="wing", exact=True)
    assert frame["mean_damage"].item() == 18


def test_never_down(design):
    spared = design(set={"never_down": ["trunk"]})
    asked = {"weapon": "maul", "cool_pool": 0, "down_at": 2, "within": 1, "exact": True}
    assert survive(design(), **asked)["p_down"].item() == pytest.approx(0.2)
    assert survive(spared, **asked)["p_down"].item() == pytest.approx(0.1)


def test_a_path_sets_each_member_and_a_copy_keeps_the_groups(design, tmp_path):
    edited = design(set="limbs.bash=5").with_rating("trunk", "bash", 7)
    assert list(edited.ratings["bash"].values()) == [9, 7, 7, 5, 5, 5, 5]
    assert sim.load(sim.save(edited, tmp_path / "copy")) == edited


def test_explain(design):
    assert explain(design(), weapon="maul", location="wing")["location"] == "wing"
    assert explain(design(), weapon="maul", location="claw", roll=8)["location"] == "claw (r)"
    said = refusal(explain, design(), weapon="maul", location="claw")
    assert "give a roll, such as 6 (rating 2) or 8 (rating 3)" in said
    assert "lands on" in refusal(explain, design(), weapon="maul", location="claw", roll=1)


def test_tuning(design):
    """The limbs' ratings come to 9 over their five faces, and must come to 10."""
    goal = f'{GOAL}location = "limbs"\nmin = 4\n[classified.tune]\n'
    assert sim.tune(design(goal)).steps == 1
    tied = sim.tune(design(goal + 'lock_locations = ["claw"]\ntogether = [["wing"]]'))
    assert [(x.name, x.new) for x in tied.edits] == [("l. wing", 2), ("r. wing", 2)]
    _, unlock = sim.tune(design(goal + 'lock_locations = ["limbs"]')).unlock
    assert unlock.startswith("Unlock the group limbs")


def test_ranges_are_tuned_against_a_group_that_is_partly_locked(design):
    """Only the right wing can change: by 3 points, or by 2 with a second face."""
    goal = f'{GOAL}location = "wing"\nmin = 4.6\n[classified.tune]\nlock_locations = ["l. wing"]\n'
    tuning = sim.tune(design(goal + 'ratings = "1-3"'), vary="ratings,ranges")
    assert (tuning.status, tuning.steps) == ("optimal", 3)


def test_compare_lists_a_changed_group(design, write_design):
    other = write_design((', "Belly"]', "]"), text=TEXT, sheet=SHEET, folder="other")
    edits = sim.compare(design(), other).edits
    assert "trunk: locations belly, chest → chest" in edits["edit"].tolist()


def test_a_faulty_group_is_blamed_once(design):
    said = refusal(design, f'head = ["skul"]\n{GOAL}location = "head"\nmin = 0')
    assert said.endswith('groups.head: unknown location "skul"; did you mean "skull"?')
    assert "\n" not in said and "a location has this name" in refusal(design, 'skull = ["chest"]')


def test_a_group_that_another_sheet_lacks_is_left_out(design, tmp_path):
    (tmp_path / "other.csv").write_text(SHEET.replace("Belly", "Gut"))
    other = design(sheet=tmp_path / "other.csv")
    assert len(sweep(other, location="limbs", exact=True))
    assert "unknown location" in refusal(sweep, other, location="trunk")
    used = design(f'{GOAL}location = "trunk"\nmin = 0', sheet=tmp_path / "other.csv")
    assert 'unknown location "trunk"' in refusal(sim.check, used)
