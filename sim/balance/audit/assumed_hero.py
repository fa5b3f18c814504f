"""How much each assumed rule of HERO matters."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from sim import hero
from sim.balance.audit.assumed import Shift, assumption, other_values
from sim.balance.audit.findings import Finding
from sim.balance.audit.flips import flips
from sim.balance.audit.sampled import TRIALS, largest_move, moved, unmoved
from sim.balance.audit.scene_gauge import SceneGauge
from sim.balance.comparison.shifts import DIGITS, chance_words, most_moved, points
from sim.balance.goals import judge
from sim.balance.hero_in_play import status_in
from sim.core.text import listing, percent
from sim.design.model import Design, hero_part
from sim.engine.switches import ASSUMED
from sim.hero.game import HERO
from sim.hero.rules import EDITIONS
from sim.output.labels import words_for

_TARGETS = 40  # the first characters, each of whose attacks is tried against each
_DUELLISTS = 4


def hero_assumptions(design: Design) -> Iterator[Finding]:
    part, scenes = hero_part(design), SceneGauge(design, "hero")
    verdicts = [judge(design, goal) for goal in design.goals if goal.system == "hero"]
    in_scenes = any(verdict.goal.asks == "scene" for verdict in verdicts)
    for change, name, value in other_values(HERO, part.played().rules):
        if status_in(part.edition, name) != ASSUMED:
            continue
        changed, affects = _changed(design, name, value), HERO.switches[name].affects
        at_stake = [verdict for verdict in verdicts if verdict.goal.asks in affects]
        if affects != ("scene",):
            shift = (
                _one_hit(design, changed, name) if "sweep" in affects else _duels(design, changed)
            )
            yield assumption(design, "hero", change, shift, flips(at_stake, changed))
        elif scenes.scenes:
            flipped = flips(at_stake, changed) if in_scenes else None
            yield assumption(design, "hero", change, scenes.shift(changed), flipped)


def _changed(design: Design, switch: str, value: Any) -> Design:
    """Changes a published rule in the goals' named editions too, but a house rule only here."""
    part = hero_part(design)
    published = getattr(part.rules, switch) == getattr(EDITIONS[part.edition], switch)
    if published or switch in dict(part.overrides):
        return design.with_value(f"hero.{switch}", value)
    return replace(design, hero=replace(part, rules=replace(part.rules, **{switch: value})))


def _one_hit(design: Design, changed: Design, switch: str) -> Shift:
    """Over the cast; if that shows nothing, over the sweep's default grid."""
    cast = hero_part(design).characters[:_TARGETS]
    among: dict[str, Any] = {
        "attack": [attack for character in cast for attack in character.attacks],
        "target": [character.name for character in cast],
    }
    for axes in [among, {}] if cast else [{}]:
        before, after = (hero.sweep(each, exact=True, **axes) for each in (design, changed))
        stun = (after["mean_stun_taken"] - before["mean_stun_taken"]).abs().round(DIGITS)
        shifts = most_moved(before, after)
        sizes = shifts["change"].abs()
        if not stun.any() and not sizes.any():
            continue
        shown = ["attack", "target"] if axes else ["attack", "defense", "resistant"]
        at, top = int(stun.to_numpy().argmax()), int(sizes.to_numpy().argmax())
        old, new = (frame["mean_stun_taken"].iloc[at] for frame in (before, after))
        words = (
            f"mean STUN would move by up to {stun.max():.2f} "
            f"({words_for(before.iloc[[at]], shown)}: {old:.2f} to {new:.2f}) and "
        )
        if sizes.any():
            row = shifts.iloc[top]
            where = words_for(before.iloc[[top]], shown if axes else [*shown, "con"])
            words += (
                f"the largest shift in a chance would be {points(sizes.max())} ({where}: "
                f"{chance_words(row['figure'])} {percent(row['old'])} to {percent(row['new'])})"
            )
        else:
            words += "no chance would move"
        if cast and not axes:
            words = f"the characters' own attacks would not change, but {words}"
        return Shift(words.replace(", against ", " against "), sizes.max(), max(sizes.max(), 0.05))
    words = "no hit would change, among the characters or from DC 2 to 16"
    if switch == "min_stun_multiplier" and hero_part(design).played().rules.hit_locations:
        words += ": an attack that rolls a location takes its multiplier from there, as it stands"
    return Shift(words, 0, 0)


def _duels(design: Design, changed: Design) -> Shift:
    cast = hero_part(design).characters[:_DUELLISTS]
    if len(cast) < 2:
        return Shift("only fights would change, and a duel takes two characters", math.nan, 0)
    before, after = (
        hero.fight(
            replace(each, hero=replace(hero_part(each), characters=cast)), trials=TRIALS, workers=1
        )
        for each in (design, changed)
    )
    wins = ["p_win_a", "p_win_b"]
    move, trials = largest_move(before[wins].to_numpy(), after[wins].to_numpy()), "duels a pair"
    among = f" among {listing(character.name for character in cast)}"
    if move is None:
        return unmoved(f"no chance of winning{among}", trials)
    pair, side = divmod(move.at, len(wins))
    winner, loser = before[["a", "b"] if side == 0 else ["b", "a"]].iloc[pair]
    among = among if len(cast) < len(hero_part(design).characters) else ""
    return moved(move, among, f"{winner}'s chance to beat {loser}", trials)
