"""How long a Classified target lasts, and what Cool adds to that."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd

from sim import classified, plots
from sim.classified.character import POLICIES
from sim.core import limits
from sim.core.text import count, listing
from sim.output.labels import injury_words, or_worse, with_standing
from sim.report.coverage import Coverage
from sim.report.parts import Block, Exhibit, Panel, Table, Text, shown, where

_POLICY_MEANINGS = (
    "steady spends {step} Cool on every hit, if that changes the damage anywhere; planned spends "
    "what lasts longest on average; both decide before the location roll. clutch waits for the "
    "roll, and spends only what avoids going down; wary waits too, and spends the least that "
    "leaves the target standing with a 1DI or less, or else acts as clutch"
)


def survival_blocks(covered: Coverage) -> Iterator[Block]:
    step, toughness = covered.rules.cool_per_df, covered.toughness
    survive = partial(classified.survive, covered.design, toughness=toughness, exact=True)
    first = survive(**covered.blows, cool_pool=0, within=1)
    # With stacking, an attack that no one hit ends can still wear a target down. And what ends
    # with no Cool ends with any pool of it, so every mean below is finite.
    ending = first[np.isfinite(first["mean_attacks"])]
    if ending.empty:
        yield Text(
            f"No attack can put a target of Toughness {toughness} down, of the "
            f"{count(len(first), 'attack')} here and with no Cool spent, so there are no survival "
            "curves to draw.",
            lead="Survival.",
        )
        return
    # The attack that is nearest to an even chance a hit shows best what Cool does.
    distance = (1 / ending["mean_attacks"] - 0.5).abs().round(9).to_numpy()[::-1]
    name, cell = covered.blow(ending.iloc[-1 - int(distance.argmin())])
    pools = [pool for pool in range(0, 11 * step, step) if pool <= limits.COOL]
    frame = survive(**cell, cool_pool=pools, policy=POLICIES)
    frame, few = with_standing(frame), [pools[min(i, len(pools) - 1)] for i in (0, 2, 4, 8)]
    curves = frame[frame["cool_pool"].isin(few)]
    means, setting = where(frame, within=1), _setting(covered)
    lasts = {p: shown(means, "mean_attacks", policy=p, cool_pool=few[-1]) for p in POLICIES}
    yield Exhibit(
        "Survival",
        f"Against {name}, a target lasts {shown(means, 'mean_attacks', cool_pool=0)} hits on "
        f"average with no Cool; with {few[-1]} Cool, {lasts['steady']} if it is spent steadily "
        f"and {lasts['clutch']} if it is saved for the clutch",
        f"The chance of still standing, by pool of Cool. {setting} The rules don't say when "
        f"Cool is spent, so there are four policies: {_POLICY_MEANINGS.format(step=step)}.",
        "Exact",
        [Panel(p, partial(plots.survival, where(curves, policy=p))) for p in POLICIES],
        [Table.across(curves, ["policy", "within"], "cool_pool", "p_standing")],
    )
    yield _worth_of_cool(means, name, step, setting)


def _setting(covered: Coverage) -> str:
    rules = covered.rules
    down = f"{injury_words(or_worse(rules.down_at, rules.top))} is down"
    if rules.never_down:
        down += f", except to the {listing(rules.never_down, 'or', 4)}"
    stacking = "injuries stack, " if any(rules.stacking) else ""
    return f"Every attack hits, the target has Toughness {covered.toughness}, {stacking}and {down}."


def _worth_of_cool(means: pd.DataFrame, name: str, step: int, setting: str) -> Exhibit:
    gain = means.groupby("policy", sort=False)["mean_attacks"].diff().round(9)
    gains = means.assign(mean_gain=gain).dropna(subset="mean_gain")

    def worth(policy: str) -> str:
        ranked = where(gains, policy=policy).sort_values("mean_gain")
        low, high = (shown(ranked.iloc[[end]], "mean_gain") for end in (0, -1))
        return low if low == high else f"{low} to {high}"

    draw = partial(plots.curves, x="cool_pool")
    unit = "point of Cool" if step == 1 else f"{step} Cool"
    losses = " Below 0, the target falls sooner for having it." if gain.min() < 0 else ""
    return Exhibit(
        "What Cool buys",
        f"Against {name}, each further {unit} up to {means['cool_pool'].max()} buys "
        f"{worth('clutch')} more hits in the clutch, and {worth('steady')} when spent steadily",
        f"Mean hits until down, and what the last {unit} in the pool adds to it.{losses} {setting}",
        "Exact",
        [
            Panel("In all", partial(draw, means, figure="mean_attacks")),
            Panel(f"From the last {unit}", partial(draw, gains, figure="mean_gain")),
        ],
        [
            Table.across(means, ["cool_pool"], "policy", "mean_attacks"),
            Table.across(gains, ["cool_pool"], "policy", "mean_gain"),
        ],
    )
