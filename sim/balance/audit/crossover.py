"""The defense at which a killing attack overtakes a normal one of equal cost."""

import math
from collections.abc import Callable, Iterator

import numpy as np
import pandas as pd

from sim.balance.audit.findings import Finding
from sim.balance.normal_vs_killing import by_kind, leads, race, typical, typical_dc
from sim.core.text import percent, runs
from sim.design.model import Design, hero_part
from sim.hero.attack import KINDS, Attack
from sim.hero.rules import EDITIONS


def crossovers(design: Design) -> Iterator[Finding]:
    """One finding an edition, the design's own first."""
    dc, con = typical_dc(design), typical(design, "con")
    seen = []
    for edition in (None, *EDITIONS):
        played = hero_part(design).played(edition)
        if played in seen:
            continue
        seen.append(played)
        cells = race(design, edition)
        stun, on_stun = _overtaking(cells, "mean_stun_taken", "on mean STUN", "{:.2f}".format)
        _, on_stunning = _overtaking(cells, "p_stunned", "on the chance to stun", percent)
        normal, killing = (Attack.of_dc(dc, kind) for kind in KINDS)
        own = edition is None and hero_part(design).rules != EDITIONS[hero_part(design).edition]
        where = f"the design's {played}" if own else played
        located = ", with hit locations" if played.rules.hit_locations else ""
        sentence = (
            f"In {where}{located}, against CON {con} with all defense resistant, "
            f"{killing} costs the same as {normal}, {on_stun}, and {on_stunning}."
        )
        yield Finding("crossover", sentence, stun, 0.6 if edition is None else 0.2, "hero")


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
