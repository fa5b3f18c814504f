"""Characters for the duel tests: the starter's four, and a plain one to vary."""

from dataclasses import replace
from types import SimpleNamespace

from sim.engine.sampling import Sampling
from sim.engine.scenes import read_tally, tally_job
from sim.hero.attack_text import parse_attack
from sim.hero.character import HeroCharacter
from sim.hero.locations import STANDARD
from sim.hero.questions import FIGHT
from sim.hero.scenes.duel import Duel
from sim.hero.scenes.tracing import tell_duel
from sim.hero.strikes import Setting

STATS = ("stun", "body", "con", "pd", "rpd", "ed", "red", "rec", "spd", "dex", "ocv", "dcv")


def character(name, attack, *stats):
    return HeroCharacter(name, (parse_attack(attack),), **dict(zip(STATS, stats, strict=True)))


BRICK = character("Brick", "12d6", 55, 15, 28, 26, 20, 22, 16, 14, 4, 18, 6, 6)
BLASTER = character("Blaster", "12d6 energy", 40, 10, 23, 20, 12, 24, 12, 8, 5, 23, 8, 8)
SLASHER = character("Slasher", "3d6+1K", 40, 14, 23, 18, 6, 16, 6, 12, 5, 24, 8, 8)
ACROBAT = character("Acrobat", "9d6", 32, 10, 18, 14, 0, 12, 0, 8, 6, 30, 10, 10)


def plain(name, attack="2d6", **stats):
    """STUN 20, BODY 10, CON 10, no defense, REC 4, SPD 2, DEX 10, OCV and DCV 5."""
    return replace(character(name, attack, 20, 10, 10, 0, 0, 0, 0, 4, 2, 10, 5, 5), **stats)


def duel_of(rules, a, b):
    return Duel(Setting(rules, STANDARD.locations), a, b)


def tally(duel, trials, seed=0, workers=1):
    (total,) = Sampling(trials, seed, workers).run([tally_job(duel)])
    return total


def duel_figures(duel, trials):
    counted = read_tally(duel.spans, tally(duel, trials))
    return {figure.name: figure.of(counted) for figure in FIGHT.figures}


def tell(rules, a, b, roll):
    """A traced duel's events, with its winner and its length."""
    rows = tell_duel(Setting(rules, STANDARD.locations), a, b, roll)
    events = [SimpleNamespace(**row) for row in rows]
    (end,) = (event for event in events if event.event in ("win", "draw"))
    return SimpleNamespace(events=events, winner=end.fighter or None, seconds=end.second)
