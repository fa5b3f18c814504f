"""Single hits on one cell: one with its working, or many, a row each."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from sim.core import limits
from sim.core.errors import InputError, at
from sim.core.text import count, listing, quote
from sim.core.values import whole_number
from sim.engine.dice import each_roll
from sim.engine.grid import Cell, for_result, from_cell
from sim.engine.sampling import Sampling
from sim.hero import damage
from sim.hero.attack import Attack
from sim.hero.damage import Hit, Target, resolve
from sim.hero.narrate import narrate, narrate_roll
from sim.hero.questions import EXPLAIN
from sim.hero.rolling import Rolled, attack_dice, rolled, total_of
from sim.hero.section import HeroDesign

# The most that the limits let an attack roll.
_MOST_ROLLED = (6 * limits.DICE + limits.STAT) * limits.STAT


def _results(hit: Hit) -> dict[str, Any]:
    return {
        "rolled_stun": hit.stun.rolled,
        "rolled_body": hit.body.rolled,
        "stun_taken": hit.stun.now,
        "body_taken": hit.body.now,
        "stun_left": hit.stun_left,
        "body_left": hit.body_left,
        "stunned": hit.stunned,
        "knocked_out": hit.knocked_out,
        "recovery": hit.band,
        "dying": hit.dying,
        "dead": hit.dead,
    }


def explain_hit(part: HeroDesign, asked: Mapping[str, object]) -> dict[str, Any]:
    totals = [name for name in ("rolled_stun", "rolled_body") if asked[name] is not None]
    by_totals = len(totals) == 2 and asked["faces"] is None
    no_dice = asked["attack"] is None and asked["dc"] is None
    if (totals and not by_totals) or (no_dice and not (by_totals and asked["kind"])):
        raise InputError(
            "give an attack with its faces, or else a kind with both rolled_stun and rolled_body"
        )
    cell = EXPLAIN.grid(part, {**asked, "dc": 1} if no_dice else asked).only_cell()
    rules, attack = cell["edition"].rules, cell["attack"]
    if by_totals:
        roll = Rolled(*(_read_total(name, asked[name]) for name in totals))
        working = [f"A {attack.kind} attack rolls {roll.stun} STUN and {roll.body} BODY."]
    else:
        faces = _read_faces(attack, asked["faces"])
        roll = rolled(rules, attack, total_of(attack, faces))
        working = narrate_roll(rules, attack, faces, roll)
    before = _left("stun", asked["stun_left"], cell), _left("body", asked["body_left"], cell)
    hit = resolve(rules, attack, roll, from_cell(Target, cell), before)
    found = {name: for_result(value) for name, value in cell.items() if name != "resistant_share"}
    if no_dice:
        found |= {"attack": None, "dc": None}
    found |= {name: np.asarray(value).item() for name, value in _results(hit).items()}
    found["recovery"] = damage.BANDS[hit.band] if found["knocked_out"] else None
    turns = int(damage.turns_to_death(hit.body_left, cell["body"]))
    found["turns_to_death"] = turns if hit.dying and not hit.dead else None
    return found | {"working": [*working, *narrate(hit)]}


def _read_total(name: str, value: object) -> int:
    with at(name):
        return whole_number(value, 0, _MOST_ROLLED)


def _left(stat: str, value: object, cell: Cell) -> int:
    with at(f"{stat}_left"):
        left = whole_number(cell[stat] if value is None else value, -limits.STAT, limits.STAT)
        if left > cell[stat]:
            raise InputError(f"can't be above the target's full {stat} of {cell[stat]}")
    return left


def _read_faces(attack: Attack, faces: object) -> list[int]:
    if isinstance(faces, str):
        faces = re.findall(r"[^,\s]+", faces)
    elif not isinstance(faces, Iterable):
        faces = [] if faces is None else [faces]
    listed, needed = list(faces), len(attack_dice(attack).dice)
    with at("faces"):
        if len(listed) != needed:
            dice = {
                count(attack.dice, "whole die", "whole dice"): attack.dice,
                "the half die": attack.half,
                "the multiplier die": attack.killing,
            }
            which = f" ({listing((name for name in dice if dice[name]), 'then')})" if needed else ""
            raise InputError(f"{attack} needs {count(needed, 'face')}{which}, not {len(listed)}")
        shown = [whole_number(face, -limits.STAT, limits.STAT) for face in listed]
        if wrong := [face for face in shown if not 1 <= face <= 6]:
            raise InputError(f"a d6 shows 1 to 6, not {quote(wrong[0])}")
    return shown


def roll_hits(part: HeroDesign, asked: Mapping[str, object], sampling: Sampling) -> pd.DataFrame:
    if asked["attack"] is None and asked["dc"] is None:
        raise InputError("give an attack, or a dc and a kind")
    cell = EXPLAIN.grid(part, asked).only_cell()
    rules, attack = cell["edition"].rules, cell["attack"]
    dice = attack_dice(attack)
    every_roll = rolled(rules, attack, np.arange(dice.size))
    by_total = _results(resolve(rules, attack, every_roll, from_cell(Target, cell)))
    by_total["recovery"] = pd.Categorical.from_codes(by_total["recovery"], pd.Index(damage.BANDS))
    rows = each_roll(by_total, dice.sample(sampling))
    against = damage.knockback_dice(attack.killing).sample(sampling)
    rows["knockback"] = damage.knockback(rows["rolled_body"].to_numpy(), against.astype(np.int32))
    return rows
