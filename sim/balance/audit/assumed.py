"""How much each assumed rule matters."""

import math
from collections.abc import Iterator

from sim.balance.audit.consequences import (
    ClassifiedHits,
    Consequence,
    Matchups,
    on_duels,
    on_hero_hits,
)
from sim.balance.audit.findings import Finding, flip_words, flips
from sim.balance.audit.scope import Scope
from sim.balance.audit.what_ifs import (
    WhatIf,
    classified_what_ifs,
    exempt,
    hero_what_ifs,
    why_idle,
    without_setting,
)
from sim.balance.goals import Verdict
from sim.core.errors import InputError
from sim.design.model import Design

_FLIP = 0.5  # the weight that a flipped goal adds


def classified_assumptions(
    design: Design, scope: Scope, verdicts: list[Verdict]
) -> Iterator[Finding]:
    hits, matchups = ClassifiedHits(design, scope), Matchups(design, "classified")
    tried = set()
    for what_if in classified_what_ifs(design, scope, matchups.cast):
        measures: list[tuple[str, Consequence, list[Verdict] | None]] = []
        flipped = _flips(verdicts, what_if)
        if {"sweep", "survive"} & {*what_if.affects}:
            measures.append((what_if.words, _on_hits(what_if, hits), flipped))
        if matchups.scenes and "scene" in what_if.affects:
            words = what_if.words + exempt(what_if.rule, matchups.scenes, matchups.cast)
            found = _on_scenes(what_if, matchups, scope)
            measures.append((words, found, flipped if _any_on_scenes(verdicts) else None))
        for words, found, told in measures:
            if what_if.rule in tried:  # another value of one rule tells much the same story
                found = found._replace(weight=found.weight / 2)
            yield _finding(design, "classified", words, found, told)
        tried.add(what_if.rule)


def hero_assumptions(design: Design, verdicts: list[Verdict]) -> Iterator[Finding]:
    matchups = Matchups(design, "hero")
    for what_if in hero_what_ifs(design):
        only_scenes = what_if.affects == ("scene",)
        if "sweep" in what_if.affects:
            found = on_hero_hits(design, what_if.design, what_if.rule)
        elif not only_scenes:
            found = on_duels(design, what_if.design)
        elif matchups.scenes:
            found = matchups.consequence(what_if.design)
        else:
            continue
        flipped = _flips(verdicts, what_if) if not only_scenes or _any_on_scenes(verdicts) else None
        yield _finding(design, "hero", what_if.words, found, flipped)


def _on_hits(what_if: WhatIf, hits: ClassifiedHits) -> Consequence:
    try:
        return hits.consequence(what_if.design, "sweep" in what_if.affects, what_if.policy)
    except InputError as error:
        return _refused(error)


def _on_scenes(what_if: WhatIf, matchups: Matchups, scope: Scope) -> Consequence:
    if why := why_idle(what_if.rule, scope.part, matchups.cast):
        return Consequence(f"nothing would change in {matchups.which}, since {why}", 0, 0)
    try:
        return matchups.consequence(what_if.design)
    except InputError as error:
        return _refused(error, f" in {matchups.which}")


def _refused(error: InputError, where: str = "") -> Consequence:
    return Consequence(f"the shift{where} can't be measured: {error}", math.nan, 0)


def _any_on_scenes(verdicts: list[Verdict]) -> bool:
    return any(verdict.goal.asks == "scene" for verdict in verdicts)


def _flips(verdicts: list[Verdict], what_if: WhatIf) -> list[Verdict] | None:
    try:
        return flips((it for it in verdicts if it.goal.asks in what_if.affects), what_if.design)
    except InputError:  # the consequence says why
        return None


def _finding(
    design: Design, system: str, change: str, found: Consequence, flipped: list[Verdict] | None
) -> Finding:
    """With `flipped` as None, nothing is said of the goals."""
    goals = "" if flipped is None else flip_words(design, system, flipped)
    weight = found.weight + (_FLIP if flipped else 0)
    told, on_page = (f"If {x}, {found.words}{goals}." for x in (change, without_setting(change)))
    return Finding("assumed rule", told, found.size, weight, system, on_page)
