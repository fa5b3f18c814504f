"""Weapons that are the same in play, by their numbers or by their results."""

import hashlib
from collections.abc import Iterator

from sim.balance.audit.findings import Finding
from sim.balance.audit.scope import Blow, Scope
from sim.core.text import listing

_KIND = "same weapons"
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
    """Every hit's degree, as a digest, since a large design has millions."""
    digest = hashlib.sha256()
    for degrees in scope.degrees_in_play(*blow):
        digest.update(degrees.tobytes())
    return digest.digest()


def _identical(blow: Blow, difficulty: int | None, names: list[str]) -> Finding:
    table, df = blow
    sentence = (
        f"The weapons {listing(names, most=_MOST)} are the same in play: each is {table} DF {df}, "
        f"with {_difficulty_words(difficulty)}."
    )
    return Finding(_KIND, sentence, len(names), 0.45)


def _same_in_effect(scope: Scope, difficulty: int | None, group: dict[Blow, list[str]]) -> Finding:
    names = [f"{name} ({table} DF {df})" for (table, df), each in group.items() for name in each]
    armor = ", in any of the design's armor or none" if scope.part.armor else ""
    sentence = (
        f"The weapons {listing(names, most=_MOST)} do the same degree of injury on every hit "
        f"{scope.play_words()}{armor}, and each has {_difficulty_words(difficulty)}."
    )
    # Unlike a second name for one weapon, this is unlikely to be meant.
    return Finding(_KIND, sentence, len(names), 0.6)


def _difficulty_words(difficulty: int | None) -> str:
    return "no difficulty" if difficulty is None else f"difficulty {difficulty}"
