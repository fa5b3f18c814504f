"""One fighter's attacks on another, with to-hit, damage and defense folded into one draw."""

from collections import Counter
from functools import lru_cache

import numpy as np

from sim.engine.arrays import Bools
from sim.engine.weighted_draws import Draws, WeightedValues
from sim.hero.character import Character
from sim.hero.duels.loop import Damage
from sim.hero.duels.to_hit import TO_HIT, current_dcv, roll_needed
from sim.hero.rules import HeroRules
from sim.hero.strikes import Setting, best_attack, damages, exact_ways

# A strike is packed into 32 bits: the STUN taken, the BODY taken, and whom the to-hit roll hits.
_BODY_SHIFT = 16
_HITS_ALERT, _HITS_STUNNED = 1 << 8, 1 << 9  # above the BODY, which is at most 200
_BATCH = 1 << 14  # the fewest strikes drawn at a time, so that the last few duels stay cheap


def _damage_ways(setting: Setting, attacker: Character, target: Character) -> Counter[int]:
    stun, body, ways = damages(setting, best_attack(setting, attacker.attacks, target), target)
    counted: Counter[int] = Counter()
    for damage, count in zip((stun | body << _BODY_SHIFT).tolist(), ways, strict=True):
        counted[damage] += count
    return counted


def _hit_ways(rules: HeroRules, attacker: Character, target: Character) -> Counter[int]:
    alert, stunned = (
        roll_needed(attacker.ocv, current_dcv(rules, target.dcv, stunned))
        for stunned in (False, True)
    )
    counted: Counter[int] = Counter()
    for roll, count in zip(*exact_ways(TO_HIT), strict=True):
        hits = (_HITS_ALERT if roll <= alert else 0) | (_HITS_STUNNED if roll <= stunned else 0)
        counted[hits << _BODY_SHIFT] += count
    return counted


@lru_cache(maxsize=16)
def _strikes(setting: Setting, attacker: Character, target: Character) -> WeightedValues:
    taken = _damage_ways(setting, attacker, target)
    strikes: Counter[int] = Counter()
    for hits, hit_ways in _hit_ways(setting.rules, attacker, target).items():
        for damage, ways in taken.items():
            strikes[hits | damage if hits else 0] += hit_ways * ways
    # In order, so that the same draw is a like strike under other rules.
    packed, weights = zip(*sorted(strikes.items()), strict=True)
    return WeightedValues(np.array(packed, dtype=np.int32), weights)


class Strikes:
    """An endless supply of one fighter's attacks, for up to `duels` duels at a time."""

    def __init__(
        self,
        setting: Setting,
        attacker: Character,
        target: Character,
        bits: np.random.BitGenerator,
        duels: int,
    ) -> None:
        room = max(duels, _BATCH)
        self.draws = Draws(_strikes(setting, attacker, target), bits, room)
        self.used = self.drawn = 0
        self.stun, self.body, self.spare = np.empty((3, room), dtype=np.int16)
        self.hits_alert, self.hits_stunned = np.empty((2, room), dtype=bool)

    def _draw(self, count: int) -> None:
        packed, body, spare = self.draws.take(count), self.body[:count], self.spare[:count]
        self.stun[:count] = packed  # its low 16 bits
        packed >>= _BODY_SHIFT
        body[:] = packed
        for hits, flag in ((self.hits_alert, _HITS_ALERT), (self.hits_stunned, _HITS_STUNNED)):
            np.not_equal(np.bitwise_and(body, flag, out=spare), 0, out=hits[:count])
        body &= _HITS_ALERT - 1
        self.used, self.drawn = 0, count

    def against(self, stunned: Bools, attacking: Bools | None) -> Damage:
        """An attack in each duel, on a target that is Stunned or not. Good until the next call."""
        if self.used + len(stunned) > self.drawn:
            self._draw(max(len(stunned), _BATCH))
        these = slice(self.used, self.used + len(stunned))
        self.used = these.stop
        hits, stun, body = self.hits_alert[these], self.stun[these], self.body[these]
        hits &= ~stunned
        hits |= self.hits_stunned[these] & stunned
        if attacking is not None:
            hits &= attacking
        stun *= hits
        body *= hits
        return Damage(stun, body)
