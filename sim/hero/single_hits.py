"""Single hits on one cell: one with its working, or many, a row each."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from sim.core import limits
from sim.core.errors import InputError, at
from sim.core.listener import notice
from sim.core.text import count, listing, quote
from sim.core.values import whole_number
from sim.engine.dice import each_roll
from sim.engine.grid import Cell, for_result, from_cell
from sim.engine.sampling import Sampling
from sim.hero import damage
from sim.hero.attack import Attack
from sim.hero.axes import NO_LOCATIONS
from sim.hero.damage import HeroHit, HeroTarget, resolve
from sim.hero.landing import (
    ROLLS,
    Spot,
    deal_each,
    kinds_of_spot,
    lands,
    names_by_roll,
    rolls_at,
    spots_by_roll,
)
from sim.hero.narrate import narrate, narrate_location, narrate_multiplier, narrate_roll
from sim.hero.questions import EXPLAIN, armor_in, note_unused
from sim.hero.rolling import (
    Rolled,
    at_each_spot,
    attack_dice,
    dice_to_roll,
    from_faces,
    killing_stun,
    rolled,
    rolls_multiplier,
)
from sim.hero.rules import HeroRules
from sim.hero.section import HeroDesign

# The most that the limits let an attack roll.
_MOST_ROLLED = (6 * limits.DICE + limits.STAT) * limits.STAT
_HOW_TO_ASK = "give an attack with its faces, or else a kind with both rolled_stun and rolled_body"


def _results(hit: HeroHit) -> dict[str, Any]:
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


def _cell(part: HeroDesign, asked: Mapping[str, object]) -> Cell:
    grid = EXPLAIN.grid(part, asked)
    note_unused(part, grid)
    return grid.only_cell()


def explain_hit(part: HeroDesign, asked: Mapping[str, object]) -> dict[str, Any]:
    by_totals = asked["rolled_body"] is not None and asked["faces"] is None
    no_dice = asked["attack"] is None and asked["dc"] is None
    some_total = asked["rolled_stun"] is not None or asked["rolled_body"] is not None
    if (some_total and not by_totals) or (no_dice and not (by_totals and asked["kind"])):
        raise InputError(_HOW_TO_ASK)
    cell = _cell(part, {**asked, "dc": 1} if no_dice else asked)
    rules, attack, spot, working = cell["edition"].rules, cell["attack"], None, []
    if (place := _place_hit(part, cell, asked["location_roll"])) is not None:
        spot = spots_by_roll(part.locations, armor_in(part, cell)).at(place)
        rolled_for = asked["location_roll"] is not None
        working.append(narrate_location(part.locations, place, attack, spot, rolled_for))
        if rolled_for:
            cell["location"] = names_by_roll(part.locations)[place]
    if by_totals:
        roll, told = _from_totals(rules, attack, spot, asked)
    else:
        faces = _read_faces(rules, attack, asked["faces"])
        roll = from_faces(rules, attack, faces, spot)
        told = narrate_roll(rules, attack, faces, roll)
    before = _left("stun", asked["stun_left"], cell), _left("body", asked["body_left"], cell)
    was_out = bool(damage.is_knocked_out(before[0]))
    hit = resolve(rules, attack, roll, from_cell(HeroTarget, cell), before, was_out)
    found = {name: for_result(value) for name, value in cell.items() if name != "resistant_share"}
    if no_dice:
        found |= {"attack": None, "dc": None}
    found |= {name: np.asarray(value).item() for name, value in _results(hit).items()}
    found["recovery"] = damage.BANDS[hit.band] if found["knocked_out"] else None
    turns = int(damage.turns_to_death(hit.body_left, cell["body"]))
    found["turns_to_death"] = turns if hit.dying and not hit.dead else None
    return found | {"working": [*working, *told, *filter(None, narrate(hit))]}


def _place_hit(part: HeroDesign, cell: Cell, roll: object) -> int | None:
    """Its place in ROLLS, if the attack has a location."""
    rules, locations, named = cell["edition"].rules, part.locations, cell.get("location")
    if roll is not None and not rules.hit_locations:
        raise InputError(NO_LOCATIONS.at("location_roll"))
    if not lands(rules, cell["attack"]):
        return None
    there = rolls_at(locations, named)
    if roll is not None:
        with at("location_roll"):
            place = whole_number(roll, int(ROLLS[0]), int(ROLLS[-1])) - int(ROLLS[0])
            if not there[place]:
                name = names_by_roll(locations)[place]
                raise InputError(f"{ROLLS[place]} lands on {quote(name)}, not {quote(named)}")
        return place
    if named is None:
        choices = listing(locations.names, "or", most=5)
        raise InputError(f"give a location ({choices}) or a location_roll")
    if kinds_of_spot(spots_by_roll(locations, armor_in(part, cell)), there)[1].shape[1] > 1:
        raise InputError(
            f"location: the multipliers or the armor differ within {quote(named)}; give a "
            f"location_roll, such as {listing(ROLLS[there], 'or')}"
        )
    return int(there.argmax())


def _from_totals(
    rules: HeroRules, attack: Attack, spot: Spot | None, asked: Mapping[str, object]
) -> tuple[Rolled, list[str]]:
    """A killing attack's STUN follows from its BODY, where no multiplier is rolled."""
    body, given = _read_total("rolled_body", asked["rolled_body"]), asked["rolled_stun"]
    stun = None if given is None else _read_total("rolled_stun", given)
    if attack.killing and (spot or (stun is None and not rolls_multiplier(rules, attack))):
        roll = Rolled(killing_stun(rules, attack, body, 1, spot), body, spot)
        if stun not in (None, int(roll.stun)):
            notice(f"the location's STUNx makes it {roll.stun} STUN, so rolled_stun is not used")
        return roll, [
            f"A killing attack rolls {body} BODY.",
            narrate_multiplier(rules, attack, 1, roll),
        ]
    if stun is None:
        raise InputError(_HOW_TO_ASK)
    return Rolled(stun, body, spot), [f"A {attack.kind} attack rolls {stun} STUN and {body} BODY."]


def _read_total(name: str, value: object) -> int:
    with at(name):
        return whole_number(value, 0, _MOST_ROLLED)


def _left(stat: str, value: object, cell: Cell) -> int:
    with at(f"{stat}_left"):
        left = whole_number(cell[stat] if value is None else value, -limits.STAT, limits.STAT)
        if left > cell[stat]:
            raise InputError(f"can't be above the target's full {stat} of {cell[stat]}")
    return left


def _read_faces(rules: HeroRules, attack: Attack, faces: object) -> list[int]:
    if isinstance(faces, str):
        faces = re.findall(r"[^,\s]+", faces)
    elif not isinstance(faces, Iterable):
        faces = [] if faces is None else [faces]
    listed, sides = list(faces), dice_to_roll(rules, attack)
    needed = len(sides)
    if len(listed) == len(attack_dice(rules, attack).dice) > needed:
        notice("these rules roll no multiplier die, so the last face is not used")
        del listed[-1]
    with at("faces"):
        if len(listed) != needed:
            dice = {
                count(attack.dice, "whole die", "whole dice"): attack.dice,
                "the half die": attack.half,
                "the multiplier die": rolls_multiplier(rules, attack),
            }
            which = f" ({listing((name for name in dice if dice[name]), 'then')})" if needed else ""
            raise InputError(f"{attack} needs {count(needed, 'face')}{which}, not {len(listed)}")
        shown = [whole_number(face, -limits.STAT, limits.STAT) for face in listed]
        for face, most in zip(shown, sides, strict=True):
            if not 1 <= face <= most:
                raise InputError(f"a d{most} shows 1 to {most}, not {quote(face)}")
    return shown


def roll_hits(part: HeroDesign, asked: Mapping[str, object], sampling: Sampling) -> pd.DataFrame:
    if asked["attack"] is None and asked["dc"] is None:
        raise InputError("give an attack, or a dc and a kind")
    cell, locations = _cell(part, asked), part.locations
    rules, attack = cell["edition"].rules, cell["attack"]
    dice = attack_dice(rules, attack)
    totals, outcomes = np.arange(dice.size), dice.sample(sampling)
    if located := lands(rules, attack):
        every = at_each_spot(rules, attack, totals, spots_by_roll(locations, armor_in(part, cell)))
        places = deal_each(dice, outcomes, sampling.seed)
        outcomes = outcomes.astype(np.int32) * len(ROLLS) + places
    else:
        every = rolled(rules, attack, totals)
    hit = resolve(rules, attack, every, from_cell(HeroTarget, cell))
    by_outcome = _results(hit) | {"knockback": hit.knockback_body}
    by_outcome["recovery"] = pd.Categorical.from_codes(hit.band, pd.Index(damage.BANDS))
    rows = each_roll(by_outcome, outcomes)
    against = damage.knockback_dice(attack.killing).sample(sampling)
    rows["knockback"] = damage.knockback(rows["knockback"].to_numpy(), against.astype(np.int32))
    if not located:
        return rows
    names = names_by_roll(locations)
    by_roll = {"location_roll": ROLLS, "location": pd.Categorical(names, locations.names)}
    rows = pd.concat([rows, each_roll(by_roll, places)], axis=1)
    if "location" not in cell:
        return rows
    return rows[rolls_at(locations, cell["location"])[places]].reset_index(drop=True)
