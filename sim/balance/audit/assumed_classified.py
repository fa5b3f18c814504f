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
    tried = set()
    for what_if in what_ifs(design, scope, scenes.cast):
        measures: list[tuple[str, Shift, list[Verdict] | None]] = []
        if {"sweep", "survive"} & {*what_if.affects}:
            measures.append((what_if.words, *_exactly(what_if, exact, verdicts)))
        if scenes.scenes and "scene" in what_if.affects:
            words = what_if.words + exempt(what_if.rule, scenes.scenes, scenes.cast)
            measures.append((words, _in_scenes(what_if, scenes, scope), None))
        for words, shift, flipped in measures:
            if what_if.rule in tried:  # another value of one rule tells much the same story
                shift = shift._replace(weight=shift.weight / 2)
            yield assumption(design, "classified", words, shift, flipped)
        tried.add(what_if.rule)


def _exactly(
    what_if: WhatIf, gauge: ExactGauge, verdicts: list[Verdict]
) -> tuple[Shift, list[Verdict] | None]:
    changed = what_if.design
    try:
        if "sweep" not in what_if.affects:  # goals are about one hit, so none can flip
            shift = gauge.survival(changed, what_if.policy)
            return shift or gauge.nothing(on_one_hit=False), []
        shift = gauge.one_hit(changed) or gauge.survival(changed, what_if.policy)
        return shift or gauge.nothing(on_one_hit=True), flips(verdicts, changed)
    except InputError as error:
        return _refused(error), None


def _in_scenes(what_if: WhatIf, gauge: SceneGauge, scope: Scope) -> Shift:
    if why := why_idle(what_if.rule, scope.rules, gauge.cast):
        return Shift(f"nothing would change in {gauge.which}, since {why}", 0, 0)
    try:
        return gauge.shift(what_if.design)
    except InputError as error:
        return _refused(error, f" in {gauge.which}")


def _refused(error: InputError, where: str = "") -> Shift:
    return Shift(f"the shift{where} can't be measured: {error}", math.nan, 0)
