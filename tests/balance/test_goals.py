import pytest

import sim

HEAD = 'format = 1\n[classified]\nsheet = "locations.csv"\n[[goals]]\nname = "Mine"\n'
TENTHS = "Roll,Location,Blunt\n1-10,Head,9\n11-30,Arm,5\n31-100,Leg,1\n"


@pytest.fixture
def judged(write_design):
    def judge(*lines):
        return sim.check(sim.load(write_design(text=HEAD + "\n".join(lines), sheet=TENTHS))).iloc[0]

    return judge


def test_two_of_the_starters_goals_fail_each_at_its_worst_cell(starter):
    frame = sim.check(starter)
    assert " ".join(frame) == "goal passed value min max cell metric low high certain"
    assert frame["certain"].all() and frame["low"].equals(frame["value"])
    failing = frame[~frame["passed"]]
    assert failing["goal"].tolist() == [
        "Weapons are rarely shaken off",
        "Firearms are brutal, but never certain",
    ]
    # A club's 3 × 2 is not over Toughness 6 on the 10 + 14 + 12 + 7 faces rated 3.
    assert failing["value"].tolist() == [0.43, 1]
    assert failing["cell"].iloc[0] == "club (blunt, DF 2), Toughness 6, Cool 0"


def test_each_bounds_every_cell_and_average_their_mean(judged):
    # At Toughness 4, 6 and 9, DF 1 injures on 30%, 10% and 0% of hits.
    goal = "df = 1", "toughness = [4, 6, 9]", 'metric = "p_1di_plus"', 'min = "10%"'
    each, average = judged(*goal), judged(*goal, 'over = "average"')
    assert (each["passed"], each["value"]) == (False, 0) and "Toughness 9" in each["cell"]
    assert average["passed"] and average["value"] == pytest.approx(0.4 / 3)


def test_bounds_are_inclusive_despite_float_noise(judged):
    cells = "df = 1", "toughness = [4, 6]", 'metric = "p_1di_plus"'
    assert judged(*cells, "min = 0.1", "max = 0.3")["passed"]
    assert not judged(*cells, "min = 0.1000001")["passed"]
    # 1 − 0.7 is 0.30000000000000004 in floats.
    gap = "df = 1", "toughness = 4", 'metric = "p_0di"', 'versus = "leg"'
    assert judged(*gap, 'min = "-30%"', 'max = "-30%"')["passed"]


def test_never_means_never(judged):
    # Only 20 sixes pass CON 119: one roll in 6^20.
    goal = 'system = "hero"', 'attack = "20d6"', "defense = 0", 'metric = "p_stunned"', "max = 0"
    assert not judged(*goal, "con = 119")["passed"] and judged(*goal, "con = 120")["passed"]


def test_set_reaches_the_goals(starter):
    assert not sim.check(starter, set="ties=upper")["passed"][0]  # 4 damage at Toughness 4
    assert not sim.check(starter, set="min_stun_multiplier=5")["passed"][8]
