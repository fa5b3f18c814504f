"""Armor that changes the degree of no hit."""

from collections.abc import Iterator

import numpy as np

from sim.balance.audit.findings import Finding
from sim.balance.audit.scope import Scope
from sim.core.text import listing, quote


def idle_armor(scope: Scope) -> Iterator[Finding]:
    names = [armor.name for armor in scope.part.armor]
    if names and not scope.armor:
        why = f", because damage = {quote(scope.rules.damage)} doesn't name armor"
        yield _finding(scope, names, why)
    for name in scope.armor:
        if not _acts(scope, name):
            blows = "any weapon" if scope.weapons else "DF 1-8"
            yield _finding(scope, [name], f" for {blows} {scope.play_words()}")


def _acts(scope: Scope, armor: str) -> bool:
    return any(
        (scope.degrees(table, df, cool, armor) != scope.degrees(table, df, cool)).any()
        for table, df in scope.blows
        for cool in scope.cool
    )


def _finding(scope: Scope, names: list[str], why: str) -> Finding:
    covered = np.any([scope.part.armor_points(name) for name in names], axis=0)
    faces = int(scope.faces[covered].sum())
    named, one = listing(names, most=6), len(names) == 1
    if faces:
        covers, changes = ("covers", "changes") if one else ("together cover", "change")
        words = f"{covers} {scope.share(faces)} of hits but {changes} the degree of none{why}"
    else:
        words = f"{'has' if one else 'have'} 0 points at every location, so no hit's degree changes"
    sentence = f"The armor {named} {words}."
    return Finding("idle armor", sentence, faces / scope.die, 0.7)
