"""Several dice. The expected values come from listing every roll of the real dice."""

from collections import Counter
from fractions import Fraction
from itertools import product

import pytest

import sim
from sim.classified import explain, roll, survive, sweep
from tests.advice.following import refusal

# Each row's first roll, last roll and rating.
TABLES = {
    "2d6": [(2, 4, 9), (5, 6, 3), (7, 7, 5), (8, 12, 1)],
    "3d6": [(3, 3, 9), (4, 9, 3), (10, 12, 5), (13, 18, 1)],
    "2d10": [(2, 2, 9), (3, 11, 3), (12, 19, 5), (20, 20, 1)],
    "4d4": [(4, 7, 9), (8, 9, 3), (10, 10, 5), (11, 16, 1)],
    "d66": [(11, 13, 9), (14, 32, 3), (33, 56, 5), (61, 66, 1)],
}
BLOW = {"table": "cut", "df": 2, "toughness": 3}  # ratings 9, 3, 5 and 1: a 3DI, 1DI, 2DI and 0DI
DEGREE = {9: 3, 3: 1, 5: 2, 1: 0}
each_die = pytest.mark.parametrize("die", TABLES)


def every_roll(die):
    if die == "d66":
        return [int(a + b) for a, b in product("123456", repeat=2)]
    count, sides = map(int, die.split("d"))
    return [sum(faces) for faces in product(range(1, sides + 1), repeat=count)]


def rating_of(die, number):
    return next(rating for low, high, rating in TABLES[die] if low <= number <= high)


def chance(die, rating):
    rolls = every_roll(die)
    return Fraction(sum(rating_of(die, each) == rating for each in rolls), len(rolls))


@pytest.fixture
def design(write_design):
    def make(die, more="", rows=None, header="Roll", **where):
        lines = (f"{low}-{high},r{rating},{rating}" for low, high, rating in rows or TABLES[die])
        text = f'format = 1\n[classified]\nsheet = "locations.csv"\nrules.die = "{die}"\n{more}'
        sheet = "\n".join([f"{header},Location,Cut", *lines])
        return sim.load(write_design(text=text, sheet=sheet, **where))

    return make


@each_die
def test_a_sweep_is_exact_and_its_samples_agree(design, die):
    exact = sweep(design(die), **BLOW, cool=0, exact=True).iloc[0]
    sampled = sweep(design(die), **BLOW, cool=0, trials=200_000).iloc[0]
    for rating, degree in DEGREE.items():
        wanted = float(chance(die, rating))
        assert exact[f"p_{degree}di"] == pytest.approx(wanted, rel=1e-12)
        assert sampled[f"p_{degree}di"] == pytest.approx(wanted, abs=4 * (wanted / 2e5) ** 0.5)


@each_die
def test_the_real_dice_are_rolled(design, die):
    hits, ways = roll(design(die), **BLOW, trials=100_000), Counter(every_roll(die))
    seen = hits["roll"].value_counts()
    assert set(seen.index) == set(ways)
    for number, count in ways.items():
        expected = 1e5 * count / ways.total()
        assert abs(seen[number] - expected) < 4.5 * expected**0.5
        assert set(hits.loc[hits["roll"] == number, "rating"]) == {rating_of(die, number)}
    counted = sweep(design(die), **BLOW, cool=0, trials=100_000)
    assert (hits["degree"] == 3).mean() == counted["p_3di"].item()


@each_die
def test_explain_takes_each_real_roll_and_no_other(design, die):
    loaded, rolls = design(die), set(every_roll(die))
    for number in range(max(rolls) + 2):
        if number in rolls:
            assert explain(loaded, **BLOW, roll=number)["rating"] == rating_of(die, number)
        else:
            assert refusal(explain, loaded, **BLOW, roll=number).startswith("roll: ")


@each_die
def test_survival(design, die):
    """With a point of Cool, the first hit rated 9 is bought off and the second puts it down."""
    hit, asked = float(chance(die, 9)), {**BLOW, "cool_pool": 1, "within": 3}
    exact = survive(design(die), **asked, exact=True).iloc[0]
    assert exact["p_down"] == pytest.approx(3 * hit**2 * (1 - hit) + hit**3)
    assert exact["mean_attacks"] == pytest.approx(2 / hit)
    steady = survive(design(die), **asked, policy="steady", trials=50_000).iloc[0]
    assert steady["mean_attacks"] == pytest.approx(1 + 1 / hit, rel=0.02)


def test_the_largest_sum(design):
    loaded = design("12d10", rows=[(12, 12, 9), (13, 65, 7), (66, 120, 1)])
    assert sweep(loaded, **BLOW, cool=0, exact=True)["p_3di"].item() == pytest.approx(1e-12)
    asked = {**BLOW, "df": 3, "cool_pool": 2, "within": 4}
    exact, sampled = (survive(loaded, **asked, exact=each, trials=1e5) for each in (True, False))
    assert sampled["p_down"].item() == pytest.approx(exact["p_down"].item(), abs=0.006)
    assert len(sim.audit(loaded))
    assert "use fewer or smaller dice" in refusal(design, "13d10", rows=[(13, 130, 1)])


@each_die
def test_a_saved_copy_keeps_the_real_rolls(design, die, tmp_path):
    copy = sim.save(design(die), tmp_path / "copy")
    lines = copy.with_name("locations.csv").read_text("utf-8-sig").splitlines()[1:]
    assert lines == [f"{low},{high},r{rating},{rating}" for low, high, rating in TABLES[die]]
    assert sim.load(copy) == design(die)


GOAL = """
[[goals]]
name = "Few are shaken off"
table = "cut"
df = 1
toughness = 3
metric = "p_0di"
max = "{}"
"""


@pytest.mark.parametrize(("most", "steps"), [("42%", 1), ("41%", 3), ("24%", 4)])
def test_tuning_counts_ways_and_not_rolls(design, most, steps):
    """Of 36 ways, r3 has 9 and is a step from hurting, and r1 has 15 and is three steps off."""
    assert sim.tune(design("2d6", GOAL.format(most))).steps == steps


@each_die
def test_ranges_are_neither_tuned_nor_suggested(design, die):
    loaded = design(die, 'tune.lock_locations = ["r1"]' + GOAL.format("0%"))
    assert "only moves the faces of one die" in refusal(sim.tune, loaded, vary="ratings,ranges")
    assert sim.tune(loaded).unlock == ("Unlock the location r1: then every goal can be met.",)


def test_the_tuner_names_its_limit_on_dice(design):
    (note,) = sim.tune(design("7d6", GOAL.format("1%"), [(7, 42, 1)])).notes
    assert "100,000 ways to roll (use a `die` of fewer" in note
    assert sim.tune(design("6d6", GOAL.format("0%"), [(6, 6, 1), (7, 36, 5)])).steps == 3


def test_a_d66_that_covers_every_number_has_66_faces(design, caplog, tmp_path):
    loaded = design("d66", rows=[(1, 11, 9), (12, 66, 1)], header="d66")
    assert "it covers a die of 66 faces" in caplog.text
    frame = sweep(loaded.path, **BLOW, cool=0, exact=True, set="die=d66")
    assert frame["p_3di"].item() == pytest.approx(11 / 66)
    assert sim.load(sim.save(loaded, tmp_path / "copy")) == loaded


def test_compare_counts_ways(design):
    moved = design("2d6", rows=[(2, 5, 9), (6, 6, 3), (7, 7, 5), (8, 12, 1)], folder="moved")
    assert sim.compare(design("2d6"), moved).edits["edit"].tolist() == [
        "r9: rolls 2-4 → 2-5 (6 → 10 ways)",
        "r3: rolls 5-6 → 6 (9 → 5 ways)",
    ]
    flat = design("d12", rows=[(1, 3, 9), (4, 6, 3), (7, 7, 5), (8, 12, 1)], folder="flat")
    edits = sim.compare(flat, design("2d6")).edits["edit"].tolist()
    assert "r9: rolls 1-3 → 2-4 (3 in 12 → 6 in 36)" in edits and 'die: 12 → "2d6"' in edits


def test_the_audit_and_the_printed_grid_use_ways_and_real_rolls(design, tmp_path):
    loaded = design("d66", rows=[(11, 26, 2), (31, 33, 9), (34, 66, 2)])
    assert loaded.classified.sheet.rolls(loaded.classified.locations.rows[::2]) == "11-26, 34-66"
    findings = sim.audit(design("2d6", rows=[(2, 3, 9), (4, 12, 3)]), all=True)["finding"]
    assert findings.str.contains("The cut rating of 3 covers 91.7% ").any()  # 33 of 36


@pytest.mark.parametrize(
    ("cells", "die", "ways"),
    [
        (["4 or less", "5-9", "10+"], "2d6", [6, 24, 6]),
        (['"2,12"', "3-11"], "2d6", [2, 34]),
        (["4-Feb", "12-May"], "2d6", [6, 30]),
        (["16-Nov", "21-66"], "d66", [6, 30]),
        (["41.7%", "58.3%"], "2d6", [15, 21]),
    ],
)
def test_other_ways_to_give_the_rolls(write_design, cells, die, ways):
    sheet = "Roll,Location,Cut" + "".join(f"\n{cell},at {n},1" for n, cell in enumerate(cells))
    text = 'format = 1\nclassified.sheet = "locations.csv"'
    loaded = sim.load(write_design(text=text, sheet=sheet), set={"die": die})
    assert loaded.classified.locations.ways().tolist() == ways
