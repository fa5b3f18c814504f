"""Characters for the duel tests: the starter's four, and a plain one to vary."""

from dataclasses import replace

from sim.hero.attack_text import parse_attack
from sim.hero.character import Character
from sim.hero.duels.duel import FIGURES, Tally

STATS = ("stun", "body", "con", "pd", "rpd", "ed", "red", "rec", "spd", "dex", "ocv", "dcv")


def character(name, attack, *stats):
    return Character(name, (parse_attack(attack),), **dict(zip(STATS, stats, strict=True)))


BRICK = character("Brick", "12d6", 55, 15, 28, 26, 20, 22, 16, 14, 4, 18, 6, 6)
BLASTER = character("Blaster", "12d6 energy", 40, 10, 23, 20, 12, 24, 12, 8, 5, 23, 8, 8)
SLASHER = character("Slasher", "3d6+1K", 40, 14, 23, 18, 6, 16, 6, 12, 5, 24, 8, 8)
ACROBAT = character("Acrobat", "9d6", 32, 10, 18, 14, 0, 12, 0, 8, 6, 30, 10, 10)


def plain(name, attack="2d6", **stats):
    """STUN 20, BODY 10, CON 10, no defense, REC 4, SPD 2, DEX 10, OCV and DCV 5."""
    return replace(character(name, attack, 20, 10, 10, 0, 0, 0, 0, 4, 2, 10, 5, 5), **stats)


def duel_figures(tally):
    return {figure.name: figure.of(Tally(*tally.tolist())) for figure in FIGURES}
