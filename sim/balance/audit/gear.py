"""Gear that adds nothing: weapons that are the same in play, and armor that changes no hit."""

import hashlib
from collections.abc import Iterator

import numpy as np

from sim.balance.audit.findings import Finding
from sim.balance.audit.scope import Scope
from sim.classified.blows import Blow
from sim.core.text import listing, quote

_MOST = 6  # names in a sentence


def same_weapons(scope: Scope) -> Iterator[Finding]:
    results = {blow: _results(scope, blow) for blow in scope.weapons}
    groups: dict[tuple[bytes, int | None], dict[Blow, list[str]]] = {}
    for weapon in scope.part.weapons:
        blow = weapon.table, weapon.df
        group = groups.setdefault((results[blow], weapon.difficulty), {})
        group.setdefault(blow, []).append(weapon.name)
    for (_, difficulty), group in groups.items():
        for blow, names in group.items():
            if len(names) > 1:
                yield _identical(blow, difficulty, names)
        if len(group) > 1:
            yield _same_in_effect(scope, difficulty, group)


def _results(scope: Scope, blow: Blow) -> bytes:
    """The table's effects and every hit's degree, as a digest: a large design has millions."""
    digest = hashlib.sha256(scope.effects_in(blow[0]))
    for degrees in scope.degrees_in_play(*blow):
        digest.update(degrees.tobytes())
    return digest.digest()


def _identical(blow: Blow, difficulty: int | None, names: list[str]) -> Finding:
    table, df = blow
    sentence = (
        f"The weapons {listing(names, most=_MOST)} are the same in play: each is {table} DF {df}, "
        f"with {_difficulty_words(difficulty)}."
    )
    return Finding("same weapons", sentence, len(names), 0.45)


def _same_in_effect(scope: Scope, difficulty: int | None, group: dict[Blow, list[str]]) -> Finding:
    names = [f"{name} ({table} DF {df})" for (table, df), each in group.items() for name in each]
    armor = ", in any of the design's armor or none" if scope.part.armor else ""
    sentence = (
        f"The weapons {listing(names, most=_MOST)} do the same degree of injury on every hit "
        f"{scope.play_words()}{armor}, and each has {_difficulty_words(difficulty)}."
    )
    # Unlike a second name for one weapon, this is unlikely to be meant.
    return Finding("same weapons", sentence, len(names), 0.6)


def _difficulty_words(difficulty: int | None) -> str:
    return "no difficulty" if difficulty is None else f"difficulty {difficulty}"


def idle_armor(scope: Scope) -> Iterator[Finding]:
    names = [armor.name for armor in scope.part.armor]
    if names and not scope.armor:
        why = f", because the formula {quote(scope.rules.damage)} doesn't name armor"
        yield _idle(scope, names, why)
    for name in scope.armor:
        if not _acts(scope, name):
            blows = "any weapon" if scope.weapons else "DF 1-8"
            yield _idle(scope, [name], f" for {blows} {scope.play_words()}")


def _acts(scope: Scope, armor: str) -> bool:
    return any(
        (scope.degrees(table, df, cool, armor) != scope.degrees(table, df, cool)).any()
        for table, df in scope.blows
        for cool in scope.cool
    )


def _idle(scope: Scope, names: list[str], why: str) -> Finding:
    covered = np.any([scope.part.armor_points(name) for name in names], axis=0)
    faces = int(scope.faces[covered].sum())
    named, one = listing(names, most=_MOST), len(names) == 1
    if covered.any():
        covers, changes = ("covers", "changes") if one else ("together cover", "change")
        hits = f"{scope.share(faces)} of hits" if faces else "only aimed hits"
        words = f"{covers} {hits} but {changes} the degree of none{why}"
    else:
        words = f"{'has' if one else 'have'} 0 points at every location, so no hit's degree changes"
    sentence = f"The armor {named} {words}."
    return Finding("idle armor", sentence, faces / scope.die, 0.7)
