"""The defense at which a killing attack overtakes a normal one of equal cost."""

import math
from collections.abc import Callable, Iterator

import numpy as np
import pandas as pd

from sim.balance.audit.findings import Finding
from sim.balance.normal_vs_killing import by_kind, leads, race, typical, typical_dc
from sim.core.text import listing, percent, runs
from sim.design.model import Design, hero_part
from sim.hero.attack import KINDS, Attack
from sim.hero.rules import EDITIONS


def crossovers(design: Design) -> Iterator[Finding]:
    """One finding an edition, the design's own first. Editions with the same finding share it."""
    part, seen = hero_part(design), []
    editions: dict[str, list[str]] = {}  # by what is found in them
    sizes: dict[str, float] = {}
    for edition in (None, *EDITIONS):
        if (played := part.played(edition)) in seen:
            continue
        seen.append(played)
        size, words = _crossover(design, edition)
        own = edition is None and part.rules != EDITIONS[part.edition]
        editions.setdefault(words, []).append(f"the design's {played}" if own else str(played))
        sizes[words] = size
    for at, (words, names) in enumerate(editions.items()):
        sentence = f"In {listing(names)}, {words}."
        yield Finding("crossover", sentence, sizes[words], 0.2 if at else 0.6, "hero")


def _crossover(design: Design, edition: str | None) -> tuple[float, str]:
    cells = race(design, edition)
    stun, on_stun = _overtaking(cells, "mean_stun_taken", "on mean STUN", "{:.2f}".format)
    _, on_stunning = _overtaking(cells, "p_stunned", "on the chance to stun", percent)
    normal, killing = (Attack.of_dc(typical_dc(design), kind) for kind in KINDS)
    located = hero_part(design).played(edition).rules.hit_locations
    return stun, (
        f"{'with hit locations, ' if located else ''}against CON {typical(design, 'con')} with all "
        f"defense resistant, {killing} costs the same as {normal}, {on_stun}, and {on_stunning}"
    )


def _overtaking(
    cells: pd.DataFrame, figure: str, measure: str, spell: Callable[[float], str]
) -> tuple[float, str]:
    """The least defense at which the killing attack is ahead, or NaN; and that in words."""
    normal, killing = by_kind(cells, figure)
    ahead, behind = leads(killing, normal), leads(normal, killing)
    if not ahead.any():
        neither = "" if normal.any() else " (both are 0)"
        return math.nan, f"never overtakes it {measure}{neither}"
    first = int(ahead.argmax())
    own, other = spell(killing[first]), spell(normal[first])
    words = f"overtakes it {measure} at defense {first}"
    words = words if first else f"leads it {measure} from defense 0"
    values = f"just ahead, near {own}" if own == other else f"{own} against {other}"
    if behind[first:].any():  # the multiplier's steps can make the lead change hands
        values += f"; it trails again at {runs((first + np.flatnonzero(behind[first:])).tolist())}"
    return first, f"{words} ({values})"
