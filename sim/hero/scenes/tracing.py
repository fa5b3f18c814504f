"""One scene with real dice: the loop's own steps, run on one trial, with a sentence for each."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from sim.core.text import listing
from sim.engine.arrays import Bools
from sim.engine.grid import Cell
from sim.engine.sides import fighter_names
from sim.hero import damage, telling
from sim.hero.duels.speed import TIME_LIMIT
from sim.hero.narrate import band, narrate_body
from sim.hero.questions import setting_in
from sim.hero.scenes.loop import Fight
from sim.hero.scenes.team import Hits, Team
from sim.hero.section import HeroDesign
from sim.hero.strikes import Setting

Event = dict[str, Any]
_State = tuple[int, int]  # STUN and BODY


def trace_scene(part: HeroDesign, cell: Cell, seed: int) -> list[Event]:
    return tell(part, cell, telling.real_dice(seed, "scene trace"))


def tell(part: HeroDesign, cell: Cell, roll: telling.Roll) -> list[Event]:
    """An attack rolls for its target, if it has a choice, and then to hit."""
    a, b, setting, events = cell["a"], cell["b"], setting_in(part, cell), []
    names_a, *names_b = fighter_names(a, b)
    team = Team.unhurt(part.cast(a.fights[0]), 1, np.int64)
    for number, (fight, names) in enumerate(zip(b.fights, names_b, strict=True), start=1):
        team = Team.fresh(team.fighters, team.body, team.up)
        enemies = Team.unhurt(part.cast(fight), 1, np.int64)
        traced = _TracedFight(setting, [team, enemies], [names_a, names], roll)
        traced.run()
        events += [{"fight": number, **event} for event in traced.events]
        if enemies.up.any() or not team.up.any():
            break
    return events


class _TracedFight(Fight):
    def __init__(
        self,
        setting: Setting,
        teams: list[Team],
        names: list[list[str]],
        roll: telling.Roll,
    ) -> None:
        super().__init__(setting.rules, teams)
        self.setting, self.names, self.roll = setting, names, roll
        self.events: list[Event] = []
        self.coming: list[Callable[[_State], damage.Hit] | None] = []  # hits yet to land, in order
        self.taking_part = [team.up[:, 0].copy() for team in teams]
        self.second = 1
        self.say("", "start", f"{self.standing(0)} against {self.standing(1)}")

    def say(self, name: str, event: str, text: str) -> None:
        sentence = f"{name} {text}".lstrip().removesuffix(".") + "."
        self.events.append(
            {"second": self.second, "fighter": name, "event": event, "text": sentence}
        )

    def state(self, side: int, fighter: int) -> _State:
        team = self.teams[side]
        return team.stun[fighter].item(), team.body[fighter].item()

    def standing(self, side: int) -> str:
        up = np.flatnonzero(self.teams[side].up).tolist()
        states = (
            "{} ({} STUN, {} BODY)".format(self.names[side][n], *self.state(side, n)) for n in up
        )
        return listing(states, most=len(up))

    def start_phase(self, side: int, fighter: int) -> Bools:
        was_stunned = self.teams[side].stunned[fighter].item()
        attacking = super().start_phase(side, fighter)
        if was_stunned:
            self.say(self.names[side][fighter], *telling.unstunned(attacking.item()))
        return attacking

    def attack(self, side: int, fighter: int, attacking: Bools) -> Hits:
        self.coming.append(None)
        enemies, name = self.teams[1 - side], self.names[side][fighter]
        target, *others = up = np.flatnonzero(enemies.up).tolist()
        if attacking.item():
            if others and self.rules.targeting != "focus":
                target = up[self.roll(1, len(up))[0] - 1]
            pair = self.teams[side].fighters[fighter], enemies.fighters[target]
            stunned, aimed = enemies.stunned[target].item(), self.names[1 - side][target]
            hits, working = telling.roll_to_hit(self.setting, *pair, stunned, self.roll)
            event, verb = ("hit", "hits") if hits else ("miss", "misses")
            self.say(name, event, f"{verb} {aimed}: {working}")
            if hits:
                self.coming[-1], words = telling.roll_damage(self.setting, *pair, self.roll)
                self.say(name, "roll", words)
        # What it does is worked out as it lands, after any hit that lands before it.
        return Hits(np.array([0]), np.array([target]), *np.zeros((2, 1), dtype=np.int64))

    def take(self, side: int, hits: Hits) -> None:
        if on := self.coming.pop(0):
            target = hits.targets.item()
            hit = on(self.state(side, target))
            super().take(
                side, hits._replace(stun=np.array([hit.stun.now]), body=np.array([hit.body.now]))
            )
            for told in telling.tell_hit(hit):
                self.say(self.names[side][target], *told)

    def end_segment(self, segment: int) -> None:
        before = self.states()
        super().end_segment(segment)
        self.tell_changes(before, "in its Phase")

    def end_turn(self) -> None:
        before = self.states()
        super().end_turn()
        self.tell_changes(before, "after segment 12")

    def states(self) -> dict[tuple[int, int], _State]:
        places = ((side, int(n)) for side in (0, 1) for n in np.flatnonzero(self.taking_part[side]))
        return {place: self.state(*place) for place in places}

    def tell_changes(self, before: dict[tuple[int, int], _State], when: str) -> None:
        for (side, fighter), was in before.items():
            who, now = self.teams[side].fighters[fighter], self.state(side, fighter)
            for told in _changes(was, now, when, who.rec, who.body):
                self.say(self.names[side][fighter], *told)

    def end(self, ended: Bools) -> None:
        standing = [side for side in (0, 1) if self.teams[side].up.any()]
        if len(standing) == 1:
            side = standing[0]
            self.say("", "end", f"Side {'AB'[side]} wins. Standing: {self.standing(side)}")
        else:
            why = f"After {TIME_LIMIT} seconds" if standing else "Both sides are down at once, so"
            self.say("", "end", f"{why} the fight is a draw")


def _changes(was: _State, now: _State, when: str, rec: int, full: int) -> Iterator[telling.Told]:
    (stun_was, body_was), (stun, body) = was, now
    if stun > stun_was:
        text = f"regains {stun - stun_was} STUN {when} (REC {rec}), and has {stun}"
        if damage.is_knocked_out(stun) and band(stun) != band(stun_was):
            text += f"; now in {band(stun)}"
        yield "recovery", text.replace(" -", " −")
        if damage.is_knocked_out(stun_was) and not damage.is_knocked_out(stun):
            yield "wakes", "wakes, and stands up"
    if body < body_was:
        yield "bleeding", "is dying, and loses 1 BODY after segment 12"
        if damage.is_dead(body, full):
            yield "dead", f"is dead. {narrate_body(body, body_was - body, full)}"
