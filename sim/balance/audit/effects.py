"""Effects that never come into play."""

import math
from collections.abc import Iterator

import numpy as np

from sim.balance.audit.findings import Finding
from sim.balance.audit.scope import Scope
from sim.classified.effect_faults import unplayed_words
from sim.core.errors import as_fault
from sim.core.text import listing, quote

_KIND = "idle effect"


def idle_effects(scope: Scope) -> Iterator[Finding]:
    part = scope.part
    if words := unplayed_words(part):
        told, on_page = (f"{x[0].upper()}{x[1:]}." for x in (words, as_fault(words).detail))
        yield Finding(_KIND, told, math.nan, 0.9, on_page=on_page, is_also_a_notice=True)
    if not part.effects:
        return
    defined = [effect.name for effect in part.effects]
    in_sheet = {it.name for row in part.sheet_effects.rows for cell in row for it in cell}
    if unused := [name for name in defined if name not in in_sheet]:
        sentence = f"No degree at any location has {_named(unused)}, in any table."
        yield Finding(_KIND, sentence, len(unused), 0.5)
    unreached = in_sheet.difference(*(_caused(scope, table) for table in scope.used_tables))
    if names := [name for name in defined if name in unreached]:
        blows = "weapon" if scope.weapons else "hit of DF 1-8"
        sentence = f"No {blows} can cause {_named(names)} {scope.play_words()}."
        yield Finding(_KIND, sentence, len(names), 0.7)


def _named(names: list[str]) -> str:
    return f"the effect{'s' if names[1:] else ''} {listing(map(quote, names), 'or', 12)}"


def _caused(scope: Scope, table: str) -> set[str]:
    reached = np.zeros((scope.rules.top + 1, len(scope.kinds)), dtype=np.bool_)
    for blow in (blow for blow in scope.blows if blow[0] == table):
        for degrees in scope.degrees_in_play(*blow):
            reached[degrees, np.arange(len(scope.kinds))] = True
    for degree, stacks in enumerate(scope.rules.stacking, start=1):
        reached[degree + 1] |= reached[degree] & bool(stacks)
    sheet = scope.part.sheet_effects
    degrees, rows = np.nonzero(reached[:, scope.kind_of_row])
    cells = set(zip(sheet.numbers[table][rows].tolist(), degrees.tolist(), strict=True))
    return {effect.name for number, degree in cells for effect in sheet.rows[number][degree]}
