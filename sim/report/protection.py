"""What Cool and armor do to one Classified hit."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd

from sim import plots
from sim.classified.character import NO_ARMOR
from sim.core.text import count
from sim.engine.arrays import Floats
from sim.engine.lists import spread
from sim.output.labels import injury_words
from sim.report.coverage import MOST_STEPS, Coverage
from sim.report.hits import degree_figures
from sim.report.parts import Block, Exhibit, Panel, Table, Text, bar_panels, shown, where

_MOST_ARMORS = 5


def cool_blocks(covered: Coverage) -> Iterator[Block]:
    step, blows = covered.rules.cool_per_df, covered.blows
    cools = sorted({0, step, *spread(sorted(covered.part.cool), MOST_STEPS)})
    frame = covered.sweep(**blows, cool=cools)
    if not frame[covered.bad].any():
        yield Text(
            f"At Toughness {covered.toughness}, no attack causes {covered.bad_words}, with Cool or "
            "without, so there is nothing to draw.",
            lead="Cool.",
        )
        return
    before, after = (where(frame, cool=cool) for cool in (0, step))
    by_harm = np.argsort(-before["mean_degree"].to_numpy(), kind="stable").tolist()
    picks = {int(_drops(covered, before, after).argmax()), *spread(by_harm, 4)}
    drawn = [covered.blow(before.iloc[row]) for row in by_harm if row in picks]
    few = pd.concat(where(frame, **cell) for _, cell in drawn)
    height = 3.4 + sum(len(name) for name, _ in drawn) / 160
    worst = degree_figures(covered)[-1]
    figures = [covered.bad, *([worst] if worst != covered.bad and few[worst].any() else [])]
    yield Exhibit(
        "Cool",
        _effect(covered, before, after.assign(cause=f"{step} Cool"))
        or f"At Toughness {covered.toughness}, {step} Cool changes no attack's chance of "
        + covered.bad_words,
        f"Injuries as Cool is spent on one hit, at Toughness {covered.toughness}, for "
        f"{len(picks)} of {count(len(before), 'attack')}; the numbers cover them all.",
        "Exact",
        [
            Panel(
                injury_words(figure).partition(" ")[2],
                partial(plots.curves, few, figure=figure, x="cool"),
                height,
            )
            for figure in figures
        ],
        [Table.across(frame, covered.lead, "cool", figure) for figure in figures],
    )


def armor_blocks(covered: Coverage) -> Iterator[Block]:
    every, blows = [armor.name for armor in covered.part.armor], covered.blows
    if not every:
        return
    if "armor" not in covered.rules.damage_formula.names:
        yield Text("It does nothing, since the damage formula doesn't name it.", "Armor.", True)
        return
    worn = every[:_MOST_ARMORS]
    frame = covered.sweep(**blows, armor=[NO_ARMOR, *worn], cool=0)
    bare = where(frame, armor=NO_ARMOR)
    after = pd.concat(where(frame, armor=name).assign(cause=f"armor ({name})") for name in worn)
    effect = _effect(covered, pd.concat([bare] * len(worn)), after)
    panels = {"No armor": bare} | {f"Armor: {name}": where(frame, armor=name) for name in worn}
    which = "each armor" if worn == every else f"the first {len(worn)} of {len(every)} armors"
    yield Exhibit(
        "Armor",
        f"At Toughness {covered.toughness}, "
        + (effect or f"no armor here changes any attack's chance of {covered.bad_words}"),
        f"The share of hits at each degree of injury, in percent, with no armor and with {which}. "
        "No Cool is spent.",
        "Exact",
        list(bar_panels(panels, plots.degrees)),
        [Table.of(frame, *covered.lead, "armor", *degree_figures(covered))],
    )


def _drops(covered: Coverage, before: pd.DataFrame, after: pd.DataFrame) -> Floats:
    """In the chance of a bad injury, row by row."""
    drops = before[covered.bad].to_numpy(float) - after[covered.bad].to_numpy(float)
    return np.asarray(drops.round(12))


def _effect(covered: Coverage, before: pd.DataFrame, after: pd.DataFrame) -> str:
    """The largest fall, and since a formula can make protection backfire, the largest rise.

    `after` names each row's protection as its `cause`.
    """
    drops, claims = _drops(covered, before, after), []
    helps = "helps" if drops.min() < 0 else "does"
    for size, verb, way in ((drops, helps, "falls"), (-drops, "backfires", "rises")):
        if size.max() > 0:
            row = int(size.argmax())
            was, now = (shown(rows.iloc[[row]], covered.bad) for rows in (before, after))
            name, _ = covered.blow(after.iloc[row])
            claims.append(
                f"{after['cause'].iloc[row]} {verb} most against {name}: "
                f"{covered.bad_words} {way} from {was} to {now}"
            )
    return "; ".join(claims)
