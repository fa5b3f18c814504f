"""The defense at which a killing attack overtakes a normal one of equal cost."""

import math
from collections import Counter
from collections.abc import Callable, Iterator
from statistics import median_low

import numpy as np
import pandas as pd

from sim import hero, limits
from sim.balance.audit.findings import Finding
from sim.design.model import Design, hero_editions, hero_part
from sim.games.hero.attack import KINDS, Attack
from sim.games.hero.editions import EDITIONS
from sim.games.hero.rolling import DIE
from sim.text import percent

_DC, _CON = 12, 23  # for a design with no characters
_NOISE = 1e-9  # as a share of the figure, since far into the tail both figures are tiny


def crossovers(design: Design) -> Iterator[Finding]:
    """One finding an edition, the design's own first."""
    cast = hero_part(design).characters
    dcs = Counter(dc for each in cast if (dc := each.attack.dc) and dc <= limits.DICE)
    dc = max(dcs, key=lambda dc: (dcs[dc], dc), default=_DC)
    con = median_low([each.con for each in cast] or [_CON])
    # Nothing of the normal attack gets past this defense, so the race is over by then.
    defenses = range(max(DIE) * dc + 1)
    seen = []
    for edition in (None, *EDITIONS):
        [(label, rules)] = hero_editions(design, edition).items()
        if (label, rules) in seen:
            continue
        seen.append((label, rules))
        cells = hero.sweep(
            design, edition=edition, dc=dc, defense=defenses, resistant="100%", con=con, exact=True
        )
        stun, on_stun = _overtaking(cells, "mean_stun_taken", "on mean STUN", "{:.2f}".format)
        _, on_stunning = _overtaking(cells, "p_stunned", "on the chance to stun", percent)
        normal, killing = (Attack.of_dc(dc, kind) for kind in KINDS)
        sentence = (
            f"In {label}, against CON {con} with all defense resistant, {killing} "
            f"(the same cost as {normal}) {on_stun}, and {on_stunning}."
        )
        yield Finding("crossover", sentence, stun, 0.6 if edition is None else 0.2, "hero")


def _overtaking(
    cells: pd.DataFrame, figure: str, measure: str, spell: Callable[[float], str]
) -> tuple[float, str]:
    """The least defense at which the killing attack is ahead, or NaN; and that in words."""
    normal, killing = (cells.loc[cells["kind"] == kind, figure].to_numpy() for kind in KINDS)
    ahead, behind = killing > normal * (1 + _NOISE), normal > killing * (1 + _NOISE)
    if not ahead.any():
        neither = "" if normal.any() else " (neither can)"
        return math.nan, f"never overtakes it {measure}{neither}"
    first = int(ahead.argmax())
    values = spell(killing[first]), spell(normal[first])
    words = (
        f"overtakes it {measure} at defense {first}" if first else f"leads {measure} from defense 0"
    )
    words += (
        f" (both near {values[0]})" if values[0] == values[1] else f" ({values[0]} to {values[1]})"
    )
    if (later := np.flatnonzero(behind[first:])).size:
        words += f" but falls behind at {first + later[0]}"
    return first, words
