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
from sim.text import percent, runs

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
        own = edition is None and hero_part(design).rules != EDITIONS[hero_part(design).edition]
        where = f"the design's {label}" if own else label
        sentence = (
            f"In {where}, against CON {con} with all defense resistant, {killing} costs the same "
            f"as {normal}, {on_stun}, and {on_stunning}."
        )
        yield Finding("crossover", sentence, stun, 0.6 if edition is None else 0.2, "hero")


def _overtaking(
    cells: pd.DataFrame, figure: str, measure: str, spell: Callable[[float], str]
) -> tuple[float, str]:
    """The least defense at which the killing attack is ahead, or NaN; and that in words."""
    normal, killing = (cells.loc[cells["kind"] == kind, figure].to_numpy() for kind in KINDS)
    ahead, behind = killing > normal * (1 + _NOISE), normal > killing * (1 + _NOISE)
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
