"""How much each assumed rule of Classified matters."""

import math
from collections.abc import Iterator

from sim.balance.audit.assumed import Shift, assumption
from sim.balance.audit.exact_gauge import ExactGauge
from sim.balance.audit.findings import Finding
from sim.balance.audit.flips import flips
from sim.balance.audit.scene_gauge import SceneGauge
from sim.balance.audit.scope import Scope
from sim.balance.audit.what_ifs import WhatIf, exempt, what_ifs, why_idle
from sim.balance.goals import Verdict
from sim.core.errors import InputError
from sim.design.model import Design


def classified_assumptions(
    design: Design, scope: Scope, verdicts: list[Verdict]
) -> Iterator[Finding]:
    exact, scenes = ExactGauge(design, scope), SceneGauge(design, "classified")
    tried, in_scenes = set(), any(verdict.goal.asks == "scene" for verdict in verdicts)
    for what_if in what_ifs(design, scope, scenes.cast):
        measures: list[tuple[str, Shift, list[Verdict] | None]] = []
        flipped = _flips(verdicts, what_if)
        if {"sweep", "survive"} & {*what_if.affects}:
            measures.append((what_if.words, _exactly(what_if, exact), flipped))
        if scenes.scenes and "scene" in what_if.affects:
            words = what_if.words + exempt(what_if.rule, scenes.scenes, scenes.cast)
            measures.append(
                (words, _in_scenes(what_if, scenes, scope), flipped if in_scenes else None)
            )
        for words, shift, told in measures:
            if what_if.rule in tried:  # another value of one rule tells much the same story
                shift = shift._replace(weight=shift.weight / 2)
            yield assumption(design, "classified", words, shift, told)
        tried.add(what_if.rule)


def _flips(verdicts: list[Verdict], what_if: WhatIf) -> list[Verdict] | None:
    try:
        return flips((it for it in verdicts if it.goal.asks in what_if.affects), what_if.design)
    except InputError:  # the shift says why
        return None


def _exactly(what_if: WhatIf, gauge: ExactGauge) -> Shift:
    changed, on_one_hit = what_if.design, "sweep" in what_if.affects
    try:
        shift = gauge.one_hit(changed) if on_one_hit else None
        return shift or gauge.survival(changed, what_if.policy) or gauge.nothing(on_one_hit)
    except InputError as error:
        return _refused(error)


def _in_scenes(what_if: WhatIf, gauge: SceneGauge, scope: Scope) -> Shift:
    if why := why_idle(what_if.rule, scope.rules, gauge.cast):
        return Shift(f"nothing would change in {gauge.which}, since {why}", 0, 0)
    try:
        return gauge.shift(what_if.design)
    except InputError as error:
        return _refused(error, f" in {gauge.which}")


def _refused(error: InputError, where: str = "") -> Shift:
    return Shift(f"the shift{where} can't be measured: {error}", math.nan, 0)
