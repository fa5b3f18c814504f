"""One duel, fought with real dice and told step by step, for a GM to check against the book."""

from dataclasses import dataclass

import numpy as np

from sim.core.text import count
from sim.engine.arrays import Bools
from sim.hero import damage, telling
from sim.hero.duels.duel import Duel
from sim.hero.duels.loop import SIDES, Damage, Loop
from sim.hero.duels.recovery import recoveries, seconds_to_bleed
from sim.hero.duels.speed import TIME_LIMIT, segment_of, turn_of
from sim.hero.narrate import band, narrate_body
from sim.hero.telling import Roll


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
    return tell(duel, telling.real_dice(seed, "traced duel"))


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
        self.roll, self.setting = roll, duel.setting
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
            self.say(side, *telling.unstunned(attacks=attacking is None))
        return attacking

    def attack(self, side: int, attacking: Bools | None) -> Damage:
        stun = body = 0
        if attacking is None or attacking.item():
            pair, stunned = (self.fighters[side], self.fighters[1 - side]), self.stunned[1 - side]
            hits, working = telling.roll_to_hit(self.setting, *pair, stunned.item(), self.roll)
            self.say(side, "hit" if hits else "miss", f"{'hits' if hits else 'misses'}: {working}")
            if hits:
                on, words = telling.roll_damage(self.setting, *pair, self.roll)
                self.say(side, "roll", words)
                hit = self.coming[1 - side] = on(self.state(1 - side))
                stun, body = int(hit.stun.now), int(hit.body.now)
        return Damage(np.array([stun]), np.array([body]))

    def take(self, side: int, taken: Damage) -> None:
        super().take(side, taken)
        if side in self.coming:
            for told in telling.tell_hit(self.coming.pop(side)):
                self.say(side, *told)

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
