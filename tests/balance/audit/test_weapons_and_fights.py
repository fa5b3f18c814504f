import re

import pytest

import sim
from sim.balance.audit.fights import fight_findings
from sim.balance.audit.scope import Scope
from sim.balance.audit.weapons import beaten_weapons, harmless_weapons
from sim.design.games import GAMES
from tests.balance.audit.making import hero
from tests.searches.tiny import tiny

ROCK = 'Rock = { toughness = 6, skill = 4, weapon = "knife" }\n'


def sentences(family, design):
    return [finding.sentence for finding in family(Scope(design.classified))]


def fights(design, kind, system="classified"):
    found = fight_findings(GAMES[system], getattr(design, system))
    return [finding.sentence for finding in found if finding.kind == kind]


def test_the_starter_s_harmless_weapons_are_those_that_survival_finds(starter):
    endless = sim.classified.survive(
        starter, weapon="all", toughness=5, cool_pool=6, within=1, exact=True
    ).query("mean_attacks == inf")["weapon"]
    assert endless.tolist() == ["fist", "martial-arts", "club", "crowbar"]
    [sentence] = sentences(harmless_weapons, starter)
    assert "fist, martial-arts, club or crowbar against Agent or Henchman; fist against" in sentence


def test_stacking_can_make_a_weapon_drop(tmp_path):
    # A knife's 26 is a 2DI to Toughness 6.
    [alone] = sentences(harmless_weapons, tiny(tmp_path, ROCK))
    [stacked] = sentences(harmless_weapons, tiny(tmp_path, ROCK, stacking=[0, 2]))
    assert alone.endswith(": knife or straw against Rock; straw against Ann, Bob or Rat.")
    assert stacked.endswith(": straw against Ann, Bob, Rat or Rock.")


@pytest.mark.parametrize(
    ("more", "changes", "ending"),
    [
        ("", {}, "axe beats knife and straw."),
        ("[classified.costs]\nweapon.axe = 1", {}, "knife beats straw."),
        ("", {"axe.difficulty": 9}, "knife beats straw."),
        ("", {"penalties": [0, 9, 0], "down_at": 3}, "axe beats knife and straw."),
        ("", {"penalties": [9, 0, 0]}, "axe beats straw."),  # a 1DI is worse than a 2DI
    ],
)
def test_a_beaten_weapon(tmp_path, more, changes, ending):
    [sentence] = sentences(beaten_weapons, tiny(tmp_path, more, **changes))
    assert sentence.endswith(f": {ending}")


def test_a_weapon_whose_injuries_stack_to_a_worse_effect_is_not_beaten(tmp_path):
    # To Toughness 3, the pin does a 1DI and the club a 2DI; but only the pin's 2DI drops.
    (tmp_path / "hits.csv").write_text("Roll,Location,Cut,Blunt,2DI cut\n1-100,Body,4,10,Dead\n")
    (tmp_path / "design.toml").write_text(
        'format = 1\n[classified]\nsheet = "hits.csv"\ntoughness = 3\ncool = 0\n'
        "effects.Dead = { down = true }\n"
        'weapons = { pin = { table = "cut", df = 1 }, club = { table = "blunt", df = 1 } }\n'
    )
    assert sentences(beaten_weapons, sim.load(tmp_path))[0].endswith(": club beats pin.")
    stacked = sim.load(tmp_path, set={"stacking": [2, 0]})
    frame = sim.classified.survive(stacked, weapon="pin,club", cool_pool=0, within=1, exact=True)
    assert frame["mean_attacks"].tolist() == [2, float("inf")]
    assert not sentences(beaten_weapons, stacked)


def test_a_fight_that_nobody_can_win(tmp_path):
    scenes = "".join(
        f'[[scenes]]\nname = "{who}"\na = "{who}"\nb = "{who}"\n' for who in ("Ann", "Rock")
    )
    [sentence] = fights(tiny(tmp_path, ROCK + scenes), "stalled fight")
    assert ": Rock against Rock lasts about 100 rounds and is a draw about 100% of" in sentence
    walls = hero(tmp_path, Wall={"pd": 99}, Door={"pd": 99})
    assert "Wall against Door lasts about 600 seconds" in fights(walls, "stalled fight", "hero")[0]


def test_a_stat_far_off_its_cost(tmp_path):
    # Against Bob, a point of Toughness gains 14 points, and one of skill 2.2.
    costs = "[classified.costs]\nskill = 1\ntoughness = {}"
    [sentence] = fights(tiny(tmp_path, costs.format(1)), "stat off its cost")
    assert re.search(r"toughness \+1 costs 1 and gains \+1[345];", sentence)
    assert not fights(tiny(tmp_path, costs.format(8)), "stat off its cost")
