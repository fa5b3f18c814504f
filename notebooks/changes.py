"""The change to try: the reader's, or else one that shows something in this design."""

import json
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from typing import Any

import pandas as pd
from answers import degree_figures
from showing import say, skip

import sim

Keywords = dict[str, Any]
PROBE_TRIALS = 2_000  # on the same dice, enough to see whether a change moves anything


def _quietly(job: Callable[..., Any], *arguments: Any, **keywords: Any) -> Any:
    """For what the reader didn't ask, whose notices would puzzle them."""
    return sim.Listener(notice=lambda text: None).run(job, *arguments, **keywords)


def choose_change(
    design: sim.Design, change: object, question: Callable[..., pd.DataFrame], **asked: Any
) -> Keywords | None:
    """The first of the design's variants that moves this question's answer, or else a rule."""
    if change is not None:
        return _announced(design, change)

    def answer(**tried: Any) -> pd.DataFrame:
        return _quietly(question, design, **asked, **tried, trials=PROBE_TRIALS).filter(regex="^p_")

    before = answer()
    for each in _changes_to_try(design):
        with suppress(sim.InputError):  # the design's other rules may not allow it
            if not answer(**_keywords(each)).equals(before):
                return _announced(design, each)
    return skip("no variant or rule that was tried moves these chances; give one as CHANGE")


def choose_edit(design: sim.Design, change: object, verdicts: pd.DataFrame) -> Keywords | None:
    """One more point of something that a goal is about, and a failing goal for preference."""
    if change is not None:
        return _announced(design, change)
    defenses = _defenses(design)
    for cell in verdicts.sort_values("passed", kind="stable")["cell"]:
        for weapon, df in design.weapons.items():
            if cell.startswith(f"{weapon} ("):
                return _announced(design, {f"{weapon}.df": df + 1})
        for name, (physical, energy) in defenses.items():
            if f"against {name}," in f"{cell},":
                tougher = {f"hero.{name}.pd": physical + 1, f"hero.{name}.ed": energy + 1}
                return _announced(design, tougher)
    if hit := sim.Study(design).hit:
        return choose_change(design, None, sim.classified.sweep, **hit)
    return choose_change(design, None, sim.hero.sweep, attack=sim.Study(design).attacks)


def _defenses(design: sim.Design) -> dict[str, list[int]]:
    """Each HERO character's PD and ED."""
    with suppress(sim.InputError):  # there may be none
        asked = {"attack": ["1d6", "1d6 energy"], "target": "all", "exact": True}
        met = _quietly(sim.hero.sweep, design, **asked).groupby("target", observed=True)
        return {name: rows["defense"].tolist() for name, rows in met}
    return {}


def _changes_to_try(design: sim.Design) -> Iterator[str | Keywords]:
    """Some will be the design's own values, and so move nothing."""
    # Every design can answer a HERO question, and this one is the least work.
    least = {"attack": "1d6", "defense": 0, "resistant": 0, "exact": True}
    yield from _quietly(sim.hero.sweep, design, **least, variant="all")["variant"][1:]
    if hit := sim.Study(design).hit:
        top = len(degree_figures(_quietly(sim.classified.sweep, design, **hit, cool=0, exact=True)))
        yield from ({"stacking": nth} for nth in (2, 0))
        yield from ({"thresholds": list(range(step, step * top, step))} for step in (2, 1))
        yield from ({"ties": ties} for ties in ("upper", "lower"))
    yield from ({"hit_locations": on} for on in (True, False))


def _keywords(change: object) -> Keywords:
    if not isinstance(change, str | Mapping):
        raise sim.InputError(
            f'CHANGE: expected a variant\'s name or values such as {{"min_df": 0}}, not {change!r}'
        )
    return {"variant" if isinstance(change, str) else "set": change}


def _announced(design: sim.Design, change: Any) -> Keywords:
    keywords = _keywords(change)
    if isinstance(change, str):
        edits = _quietly(sim.compare, design, variant=change).edits["edit"]
        opening = f'The change to try is the variant "{change}"'
    else:
        opening = "The change to try"
        edits = (
            f"{path} = {json.dumps(value, ensure_ascii=False, default=str)}"
            for path, value in change.items()
        )
    say(f"{opening}: {'; '.join(edits) or 'nothing'}.")
    return keywords
