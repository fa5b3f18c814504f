"""One duel, fought with real dice and told step by step, for a GM to check against the book."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from sim.engine.arrays import Bools
from sim.engine.dice import Dice
from sim.engine.sampling import stream
from sim.hero import damage
from sim.hero.duels import wording
from sim.hero.duels.duel import Duel
from sim.hero.duels.loop import SIDES, Damage, Loop
from sim.hero.duels.recovery import recoveries, seconds_to_bleed
from sim.hero.duels.speed import TIME_LIMIT, segment_of, turn_of
from sim.hero.duels.to_hit import TO_HIT, current_dcv, roll_needed
from sim.hero.rolling import DIE, attack_dice, rolled, total_of

Roll = Callable[[int], list[int]]  # the faces of so many d6s


@dataclass(frozen=True)
class Event:
    second: int
    turn: int
    segment: int
    fighter: str  # empty for a draw
    event: str
    text: str
    stun_a: int
    body_a: int
    stun_b: int
    body_b: int


@dataclass(frozen=True)
class Trace:
    events: tuple[Event, ...]  # they go on past the end, until the loser's fate is known
    winner: str | None
    seconds: int


def trace(duel: Duel, seed: int) -> Trace:
    bits, die = stream(seed, f"traced {duel.stream_name}", 0), Dice("d6", (DIE,))
    return tell(duel, lambda dice: die.roll(bits, dice).tolist())


def tell(duel: Duel, roll: Roll) -> Trace:
    """An attack rolls its three to-hit dice, then its damage dice if it hits."""
    loop = _TracedLoop(duel, roll)
    loop.fight()
    seconds = loop.second
    if loop.loser is None:
        return Trace(tuple(loop.events), None, seconds)
    loop.leave_alone(loop.loser)
    return Trace(tuple(loop.events), loop.names[1 - loop.loser], seconds)


class _TracedLoop(Loop):
    """The loop's own steps, run on one duel, with a sentence for each."""

    def __init__(self, duel: Duel, roll: Roll) -> None:
        super().__init__(duel.rules, (duel.a, duel.b), 1, np.int64)
        self.roll = roll
        self.names = [duel.a.name, duel.b.name]
        if duel.a.name == duel.b.name:
            self.names = [f"{duel.a.name} (a)", f"{duel.b.name} (b)"]
        self.events: list[Event] = []
        self.loser: int | None = None
        self.coming: dict[int, str] = {}  # by target: the working of a hit yet to take effect

    def say(self, side: int | None, event: str, text: str) -> None:
        name = "" if side is None else self.names[side]
        when = (self.second, turn_of(self.second), segment_of(self.second))
        sentence = f"{name} {text}." if name else f"{text}."
        self.events.append(Event(*when, name, event, sentence, *self.state(0), *self.state(1)))

    def state(self, side: int) -> tuple[int, int]:
        return self.stun[side].item(), self.body[side].item()

    def start_phase(self, side: int) -> Bools | None:
        was_stunned = self.stunned[side].item()
        attacking = super().start_phase(side)
        if was_stunned:
            cost = "and may attack" if attacking is None else "which takes its Phase"
            self.say(side, "unstunned", f"stops being Stunned, {cost}")
        return attacking

    def attack(self, side: int, attacking: Bools | None) -> Damage:
        stun = body = 0
        if (attacking is None or attacking.item()) and self.roll_to_hit(side):
            stun, body = self.roll_damage(side)
        return Damage(np.array([stun]), np.array([body]))

    def roll_to_hit(self, side: int) -> bool:
        ocv, stunned = self.fighters[side].ocv, self.stunned[1 - side].item()
        dcv = current_dcv(self.rules, self.fighters[1 - side].dcv, stunned)
        faces = self.roll(len(TO_HIT.dice))
        hit = sum(faces) <= roll_needed(ocv, dcv)
        text = wording.to_hit(faces, ocv, dcv, stunned)
        self.say(side, "hit" if hit else "miss", f"{'hits' if hit else 'misses'}: {text}")
        return hit

    def roll_damage(self, side: int) -> tuple[int, int]:
        attack = self.fighters[side].attack
        defense = self.fighters[1 - side].defense_against(attack)
        faces = self.roll(len(attack_dice(attack).dice))
        stun, body = map(int, rolled(self.rules, attack, total_of(attack, faces)))
        self.say(side, "roll", wording.damage_roll(self.rules, attack, faces, stun, body))
        through = damage.taken(self.rules, attack.killing, stun, body, *defense)
        taken = int(through[0]), int(through[1])
        self.coming[1 - side] = wording.taken(self.rules, attack, (stun, body), defense, taken)
        return taken

    def take(self, side: int, hit: Damage) -> None:
        was_dying = damage.is_dying(self.body[side])
        super().take(side, hit)
        if side not in self.coming:
            return
        self.say(side, "damage", self.coming.pop(side))
        fighter, (stun, body) = self.fighters[side], self.state(side)
        if damage.is_stunned(hit.stun, fighter.con):
            text = f"is Stunned: {hit.stun.item()} STUN is more than CON {fighter.con}"
            self.say(side, "stunned", text)
        if damage.is_dead(body, fighter.body):
            self.say(side, "dead", wording.dead(body, fighter.body))
            return
        if damage.is_dying(body) and not was_dying:
            self.say(side, "dying", f"is dying, at {body} BODY; death comes at {-fighter.body}")
        if damage.is_knocked_out(stun):
            self.say(side, "knockout", f"is knocked out, at {stun} STUN: {wording.band(stun)}")

    def recover(self, side: int) -> None:
        fighter, before = self.fighters[side], self.stun[side].item()
        super().recover(side)
        regained, stunned = self.stun[side].item() - before, self.stunned[side].item()
        if regained:
            text = f"regains {regained} STUN after segment 12 (REC {fighter.rec})"
            self.say(side, "recovery", text + ", and is still Stunned" * stunned)
        elif stunned and fighter.rec:
            self.say(side, "no_recovery", "is Stunned, so gets no recovery after segment 12")

    def bleed(self, side: int) -> None:
        before = self.body[side].item()
        super().bleed(side)
        body, start = self.body[side].item(), self.fighters[side].body
        if body < before:
            self.say(side, "bleeding", "is dying, and loses 1 BODY after segment 12")
            if damage.is_dead(body, start):
                self.say(side, "dead", wording.dead(body, start))

    def lose(self, side: int, lost: Bools) -> None:
        self.loser = side
        self.say(1 - side, "win", f"wins in second {self.second}")

    def draw(self, drawn: Bools) -> None:
        down = any(damage.is_down(*self.state(side), self.fighters[side].body) for side in SIDES)
        why = "Both are down at once" if down else f"Nobody is down after {TIME_LIMIT} seconds"
        self.say(None, "draw", f"{why}: a draw")

    def leave_alone(self, side: int) -> None:
        fighter, (stun, body) = self.fighters[side], self.state(side)
        if damage.is_dead(body, fighter.body):
            return
        fell, segment = self.second, segment_of(self.second)
        coming = list(recoveries(fighter.rec, fighter.spd, stun, segment))
        if not coming:
            why = "its REC is 0" if not fighter.rec else "that is up to the GM"
            self.say(side, "stays_out", f"doesn't wake by itself: {why}")
        turns = int(damage.turns_to_death(body, fighter.body)) if damage.is_dying(body) else 0
        bleeds = [int(seconds_to_bleed(points, segment)) for points in range(1, turns + 1)]
        while bleeds or coming:
            if coming and (not bleeds or coming[0].seconds <= bleeds[0]):
                seconds, in_phase, stun = coming.pop(0)
                self.second = fell + seconds
                self.come_round(side, min(stun, fighter.stun), in_phase, seconds)
            else:
                self.second = fell + bleeds.pop(0)
                self.bleed(side)
                if not bleeds:
                    return

    def come_round(self, side: int, stun: int, in_phase: bool, seconds: int) -> None:
        before = self.stun[side].item()
        self.stun[side].fill(stun)
        when = "in its Phase" if in_phase else "after segment 12"
        text = f"regains {stun - before} STUN {when} (REC {self.fighters[side].rec})"
        self.say(side, "recovery", text + wording.new_band(before, stun))
        if not damage.is_knocked_out(stun):
            self.say(side, "wakes", wording.wakes(seconds))
