"""What the two systems' findings on assumed rules have in common."""

from collections.abc import Iterator
from typing import NamedTuple

from sim.balance.audit.findings import Finding
from sim.balance.audit.flips import flip_words
from sim.balance.goals import Verdict
from sim.core.errors import InputError
from sim.core.toml import spell
from sim.design.model import Design
from sim.engine.game import Game
from sim.engine.switches import ASSUMED

_FLIP = 0.5  # the weight that a flipped goal adds


class Shift(NamedTuple):
    """The most that a change of rule does."""

    words: str  # follows "If ..., "
    size: float  # how far a chance moves; NaN if that can't be measured
    weight: float


def other_values(game: Game, rules: object) -> Iterator[tuple[str, str, object]]:
    """Each assumed switch's other choices, or one step each way: words, switch and value."""
    for name, switch in game.switches.items():
        if switch.status != ASSUMED or not switch.affects:
            continue
        old = getattr(rules, name)
        steps = [old - 1, old + 1] if type(old) is int else []
        for new in switch.choices or steps:
            try:
                switch.value(None, new)
            except InputError:
                continue
            if new != old:
                what_if = switch.what_if if isinstance(switch.what_if, str) else switch.what_if[new]
                words = (what_if or "the rule were {new}, not {old}").format(old=old, new=new)
                yield f"{words} ({name} = {spell(new)})", name, new


def assumption(
    design: Design, system: str, change: str, shift: Shift, flipped: list[Verdict] | None
) -> Finding:
    """With `flipped` as None, nothing is said of the goals."""
    goals = "" if flipped is None else flip_words(design, system, flipped)
    weight = shift.weight + (_FLIP if flipped else 0)
    sentence = f"If {change}, {shift.words}{goals}."
    return Finding("assumed rule", sentence, shift.size, weight, system)
