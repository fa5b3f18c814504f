"""The change to try: the reader's, or else one that shows something in this design."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from typing import Any

import pandas as pd
from choosing import Keywords, skip
from showing import say

import sim
from sim.core.listener import quietly
from sim.core.text import listing, quote
from sim.core.toml import spell
from sim.design.model import changed

PROBE_TRIALS = 2_000  # on the same dice, enough to see whether a change moves anything


def choose_change(
    design: sim.Design, change: object, question: Callable[..., pd.DataFrame], **asked: Any
) -> Keywords:
    """The first of the design's variants that moves this question's answer, or else a rule."""
    if change is not None:
        return _announced(design, change)

    def answer(**tried: Any) -> pd.DataFrame:
        result = quietly(question, design, **asked, **tried, trials=PROBE_TRIALS)
        return result.filter(regex="^p_")

    before = answer()
    for each in (*(variant.name for variant in design.variants), *_rules_to_try(design)):
        with suppress(sim.InputError):  # the design's other rules may not allow it
            if not answer(**_keywords(each)).equals(before):
                return _announced(design, each)
    return skip("no variant or rule that was tried moves these chances; give one as CHANGE")


def choose_edit(design: sim.Design, change: object, verdicts: pd.DataFrame) -> Keywords:
    """One more point of something that a goal is about, and a failing goal for preference."""
    if change is not None:
        return _announced(design, change)
    for cell in verdicts.sort_values("passed", kind="stable")["cell"]:
        for weapon, df in design.weapons.items():
            if cell.startswith(f"{weapon} ("):
                return _announced(design, {f"{weapon}.df": df + 1})
        for each in design.hero.characters if design.hero else ():
            if f"against {each.name}," in f"{cell},":
                tougher = {f"hero.{each.name}.pd": each.pd + 1, f"hero.{each.name}.ed": each.ed + 1}
                return _announced(design, tougher)
    for variant in design.variants:
        if variant.values:
            return _announced(design, variant.name)
    return _announced(design, next(_rules_to_try(design), {"hit_locations": True}))


def _rules_to_try(design: sim.Design) -> Iterator[Keywords]:
    if design.classified:
        rules = design.classified.rules
        if rules.stacking:  # with one threshold, nothing can stack
            yield {"stacking": 0 if any(rules.stacking) else 2}
        yield {"thresholds": [round(multiple + 1, 9) for multiple in rules.thresholds]}
        yield {"ties": "lower" if "upper" in rules.ties else "upper"}
    if design.hero:
        yield {"hit_locations": not design.hero.played().rules.hit_locations}


def _keywords(change: object) -> Keywords:
    if not isinstance(change, str | Mapping):
        raise sim.InputError(
            f'CHANGE: expected a variant\'s name or values such as {{"min_df": 0}}, '
            f"not {quote(change)}"
        )
    return {"variant" if isinstance(change, str) else "set": change}


def _announced(design: sim.Design, change: Any) -> Keywords:
    keywords = _keywords(change)
    if isinstance(change, str):
        name = changed(design, {}, change).variant
        values = next((each.values for each in design.variants if each.name == name), ())
        opening = f"The change to try is the variant {quote(name)}"
    else:
        values, opening = change.items(), "The change to try"
        changed(design, {"CHANGE": [(str(path), value) for path, value in values]})  # may refuse
    words = listing(f"{path} = {spell(value)}" for path, value in values)
    say(f"{opening}: {words or 'nothing'}.")
    return keywords
