"""`explain`."""

from collections.abc import Callable
from typing import Annotated, Any

import pandas as pd

import sim
from sim.cli import flags
from sim.cli.delivery import DATA, Delivery, Result
from sim.cli.flags import Format, one
from sim.output.terminal import wrapped

Text = str | None


def _answer(function: Callable[..., dict[str, Any]], given: dict[str, Any]) -> None:
    design, keywords = flags.design_and_keywords(given)
    delivery = Delivery(given["format"], given["output"], design, kinds=DATA)
    hit = function(design, **keywords)
    row = pd.DataFrame([hit | {"working": " ".join(hit["working"])}])
    lines = [line for step in hit["working"] for line in wrapped(step)]
    delivery.send(Result(row, lambda: lines, record=hit))


def explain_classified(
    weapon: Annotated[
        Text, one("A weapon of the design, in place of table and DF.", "NAME")
    ] = None,
    table: Annotated[Text, one("A table of the sheet.", "NAME")] = None,
    df: Annotated[Text, one("Damage Factor.")] = None,
    toughness: Annotated[Text, one("The target's Toughness.")] = None,
    cool: Annotated[Text, one("Cool spent on this hit. Default: 0.")] = None,
    location: Annotated[Text, one("Where it hits.", "NAME")] = None,
    roll: Annotated[Text, one("The location die's roll, in place of the location.")] = None,
    design: flags.Design = None,
    set: flags.Set = None,
    sheet: flags.Sheet = None,
    format: flags.Style = Format.table,
    output: flags.DataOutput = None,
) -> None:
    """Show the working of one Classified hit.

    Example: hitlab explain classified --weapon crowbar --location hand --toughness 4
    """
    _answer(sim.classified.explain, locals())


def explain_hero(
    attack: Annotated[Text, one("Such as 12d6 or 2.5d6K.", "DICE")] = None,
    faces: Annotated[
        Text, one("Whole dice, half die, multiplier die: all as d6s.", "4,5,4")
    ] = None,
    dc: Annotated[Text, one("Damage Classes: with a kind, in place of the attack.")] = None,
    kind: Annotated[Text, one("normal or killing.", "KIND")] = None,
    rolled_stun: Annotated[Text, one("With a kind, in place of an attack and faces.")] = None,
    rolled_body: Annotated[Text, one("Goes with the STUN rolled.")] = None,
    edition: Annotated[Text, one("classic, 5e or 6e. Default: the design's.", "NAME")] = None,
    target: Annotated[Text, one("A character, in place of the next five.", "NAME")] = None,
    defense: Annotated[Text, one("Total defense. Default: 0.")] = None,
    resistant: Annotated[Text, one("The resistant part of it. Default: 0.")] = None,
    con: Annotated[Text, one("Default: 20.")] = None,
    stun: Annotated[Text, one("Default: 40.")] = None,
    body: Annotated[Text, one("Default: 10.")] = None,
    stun_left: Annotated[Text, one("For a target that is already hurt.")] = None,
    body_left: Annotated[Text, one("For a target that is already hurt.")] = None,
    design: flags.Design = None,
    set: flags.Set = None,
    format: flags.Style = Format.table,
    output: flags.DataOutput = None,
) -> None:
    """Show the working of one HERO hit.

    Example: hitlab explain hero --attack 2d6K --faces 4,5,4 --defense 10
    """
    _answer(sim.hero.explain, locals())
