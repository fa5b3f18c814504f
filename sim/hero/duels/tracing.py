"""One duel, fought with real dice and told step by step, for a GM to check against the book."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from sim.core.text import count
from sim.engine.arrays import Bools
from sim.engine.dice import Dice
from sim.engine.sampling import stream
from sim.hero import damage
from sim.hero.duels.duel import Duel
from sim.hero.duels.loop import SIDES, Damage, Loop
from sim.hero.duels.recovery import recoveries, seconds_to_bleed
from sim.hero.duels.speed import TIME_LIMIT, segment_of, turn_of
from sim.hero.duels.to_hit import BASE, TO_HIT, current_dcv, roll_needed
from sim.hero.narrate import band, narrate, narrate_body, narrate_roll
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


def trace_duel(duel: Duel, seed: int) -> Trace:
    bits, die = stream(seed, "traced duel", 0), Dice("d6", (DIE,))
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
        self.coming: dict[int, damage.Hit] = {}  # by target: a hit yet to take effect

    def say(self, side: int | None, event: str, text: str) -> None:
        name = "" if side is None else self.names[side]
        when = (self.second, turn_of(self.second), segment_of(self.second))
        sentence = f"{name} {text}".lstrip().removesuffix(".") + "."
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
        text = _to_hit(faces, ocv, dcv, stunned)
        self.say(side, "hit" if hit else "miss", f"{'hits' if hit else 'misses'}: {text}")
        return hit

    def roll_damage(self, side: int) -> tuple[int, int]:
        attack, target = self.fighters[side].attack, self.fighters[1 - side]
        faces = self.roll(len(attack_dice(attack).dice))
        roll = rolled(self.rules, attack, total_of(attack, faces))
        self.say(
            side, "roll", f"rolls damage. {' '.join(narrate_roll(self.rules, attack, faces, roll))}"
        )
        hit = damage.resolve(
            self.rules, attack, roll, target.as_target(attack), self.state(1 - side)
        )
        self.coming[1 - side] = hit
        return int(hit.stun.now), int(hit.body.now)

    def take(self, side: int, taken: Damage) -> None:
        super().take(side, taken)
        if side not in self.coming:
            return
        hit = self.coming.pop(side)
        told, defense = narrate(hit), "ED" if hit.attack.energy else "PD"
        self.say(side, "damage", f"takes it on {defense}. {told.stun_taken} {told.body_taken}")
        if hit.stunned:
            self.say(side, "stunned", f"is Stunned. {told.stunned}")
        if hit.dead:
            self.say(side, "dead", f"is dead. {told.body_left}")
            return
        if hit.dying and not damage.is_dying(hit.before[1]):
            self.say(side, "dying", f"is dying. {told.body_left}")
        if hit.knocked_out:
            self.say(side, "knockout", f"falls. {told.stun_left}")

    def recover(self, side: int) -> None:
        fighter, before = self.fighters[side], self.stun[side].item()
        super().recover(side)
        regained, stunned = self.stun[side].item() - before, self.stunned[side].item()
        if regained:
            text = f"regains {regained} STUN after segment 12 (REC {fighter.rec})"
            self.say(side, "recovery", f"{text}, and is still Stunned" if stunned else text)
        elif stunned and fighter.rec:
            self.say(side, "no_recovery", "is Stunned, so gets no recovery after segment 12")

    def bleed(self, side: int) -> None:
        before = self.body[side].item()
        super().bleed(side)
        body, start = self.body[side].item(), self.fighters[side].body
        if body < before:
            self.say(side, "bleeding", "is dying, and loses 1 BODY after segment 12")
            if damage.is_dead(body, start):
                self.say(side, "dead", f"is dead. {narrate_body(body, before - body, start)}")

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
        if damage.is_knocked_out(stun) and band(stun) != band(before):
            text += f"; now in {band(stun)}"
        self.say(side, "recovery", text)
        if not damage.is_knocked_out(stun):
            later = f"{count(seconds, 'second')} after falling" if seconds else "at once"
            self.say(side, "wakes", f"wakes {later}")


def _to_hit(faces: list[int], ocv: int, dcv: int, stunned: bool) -> str:
    needed, plain = roll_needed(ocv, dcv), BASE + ocv - dcv
    working = f"{BASE} + OCV {ocv} - {'Stunned DCV' if stunned else 'DCV'} {dcv}"
    if needed != plain:
        working += "; a 3 always hits" if needed > plain else "; an 18 always misses"
    return f"rolls {'+'.join(map(str, faces))} = {sum(faces)}, needing {needed} or less ({working})"
