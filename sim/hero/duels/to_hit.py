"""The to-hit roll."""

from sim.engine.dice import Dice
from sim.hero.rolling import DIE
from sim.hero.rules import HeroRules

TO_HIT = Dice("3d6", (DIE,) * 3)
BASE = 11


def current_dcv(rules: HeroRules, dcv: int, stunned: bool) -> int:
    if not stunned:
        return dcv
    return (dcv + 1) // 2 if rules.stunned_dcv == "half" else 0


def roll_needed(ocv: int, dcv: int) -> int:
    """The highest 3d6 that hits. A 3 always does, and an 18 never."""
    return min(max(BASE + ocv - dcv, 3), 17)
