"""Single HERO hits: one with its working, or many, a row each."""

import re
from collections.abc import Iterable, Mapping
from concurrent.futures import Executor
from typing import Any

import numpy as np
import pandas as pd

from sim._results import each_roll
from sim.core import limits
from sim.core.errors import InputError, at
from sim.core.text import count, listing, quote
from sim.core.values import whole_number
from sim.design.cells import hero_hits
from sim.design.loading import as_design
from sim.design.model import Design, hero_editions
from sim.design.switches import Settings
from sim.engine.arrays import Array, Whole
from sim.engine.sampling import TRIALS, Sampling
from sim.hero import damage
from sim.hero._working import defense_working, dice_working, state_working
from sim.hero.attack import Attack, parse_attack
from sim.hero.rolling import attack_dice, rolled, total_of
from sim.hero.rules import HeroRules

# The most that the limits let an attack roll.
_MOST_ROLLED = (6 * limits.DICE + limits.STAT) * limits.STAT


def _one_cell(design: Design, asked: dict[str, object]) -> tuple[dict[str, Any], HeroRules, Attack]:
    if asked["attack"] is None and asked["dc"] is None:
        raise InputError("give an attack, or a dc and a kind")
    if asked["target"] is None:
        asked |= {name: 0 for name in ("defense", "resistant") if asked[name] is None}
    cell = hero_hits(design, asked).only_cell()
    del cell["resistant_share"]
    rules = hero_editions(design, asked["edition"])[cell["edition"]]
    return cell, rules, parse_attack(cell["attack"])


def _aftermath(
    rules: HeroRules,
    killing: bool,
    hit: tuple[Whole, Whole],
    cell: Mapping[str, Any],
    before: tuple[int, int],
) -> dict[str, Array]:
    stun_taken, body_taken = damage.taken(rules, killing, *hit, cell["defense"], cell["resistant"])
    stun_left, body_left = before[0] - stun_taken, before[1] - body_taken
    knocked_out = damage.is_knocked_out(stun_left)
    return {
        "rolled_stun": np.asarray(hit[0]),
        "rolled_body": np.asarray(hit[1]),
        "stun_taken": stun_taken,
        "body_taken": body_taken,
        "stun_left": stun_left,
        "body_left": body_left,
        "stunned": damage.is_stunned(stun_taken, cell["con"]),
        "knocked_out": knocked_out,
        "recovery": np.where(knocked_out, damage.recovery_band(stun_left), -1),
        "dying": damage.is_dying(body_left),
        "dead": damage.is_dead(body_left, cell["body"]),
    }


def explain(
    design: Design | None = None,
    *,
    edition: str | None = None,
    attack: str | None = None,
    dc: int | str | None = None,
    kind: str | None = None,
    faces: str | int | Iterable[int] | None = None,
    rolled_stun: int | str | None = None,
    rolled_body: int | str | None = None,
    target: str | None = None,
    defense: int | str | None = None,
    resistant: int | str | None = None,
    con: int | str | None = None,
    stun: int | str | None = None,
    body: int | str | None = None,
    stun_left: int | str | None = None,
    body_left: int | str | None = None,
    set: Settings | None = None,
) -> dict[str, Any]:
    """One hit. `working` holds the steps, in words.

    Give an `attack` with its `faces` (whole dice, then the half die, then the multiplier die, all
    as d6 faces), or a `kind` with `rolled_stun` and `rolled_body`. `defense` and `resistant` are
    0 if left out. `stun_left` and `body_left` describe a target that is already hurt.
    """
    design = as_design(design, set)
    totals_given = rolled_stun is not None or rolled_body is not None
    only_kind = attack is None and dc is None
    if (totals_given and (faces is not None or None in (rolled_stun, rolled_body))) or (
        only_kind and not (totals_given and kind)
    ):
        raise InputError(
            "give an attack with its faces, or else a kind with both rolled_stun and rolled_body"
        )
    asked: dict[str, object] = {"edition": edition, "attack": attack, "kind": kind}
    asked |= {"dc": 1 if only_kind else dc, "target": target, "defense": defense}
    asked |= {"resistant": resistant, "con": con, "stun": stun, "body": body}
    cell, rules, blow = _one_cell(design, asked)
    if totals_given:
        with at("rolled_stun"):
            stun_rolled = whole_number(rolled_stun, 0, _MOST_ROLLED)
        with at("rolled_body"):
            hit = stun_rolled, whole_number(rolled_body, 0, _MOST_ROLLED)
        working = [f"A {blow.kind} attack rolls {hit[0]} STUN and {hit[1]} BODY."]
        cell |= {"attack": None, "dc": None} if only_kind else {}
    else:
        shown = _read_faces(blow, faces)
        amounts = rolled(rules, blow, total_of(blow, shown))
        hit = int(amounts[0]), int(amounts[1])
        working = dice_working(rules, blow, shown, *hit)
    before = _left("stun", stun_left, cell), _left("body", body_left, cell)
    found = {k: v.item() for k, v in _aftermath(rules, blow.killing, hit, cell, before).items()}
    found["recovery"] = damage.BANDS[found["recovery"]] if found["knocked_out"] else None
    turns = int(damage.turns_to_death(found["body_left"], cell["body"]))
    found["turns_to_death"] = turns if found["dying"] and not found["dead"] else None
    found = cell | found
    return found | {"working": working + defense_working(rules, found) + state_working(found)}


def _left(stat: str, value: object, cell: Mapping[str, Any]) -> int:
    with at(f"{stat}_left"):
        left = whole_number(cell[stat] if value is None else value, -limits.STAT, limits.STAT)
        if left > cell[stat]:
            raise InputError(f"can't be above the target's full {stat} of {cell[stat]}")
    return left


def _read_faces(attack: Attack, faces: object) -> list[int]:
    if isinstance(faces, str):
        faces = re.findall(r"[^,\s]+", faces)
    listed = list(faces) if isinstance(faces, Iterable) else [] if faces is None else [faces]
    wanted = [count(attack.dice, "whole die", "whole dice")] * bool(attack.dice)
    wanted += ["the half die"] * attack.half + ["the multiplier die"] * attack.killing
    with at("faces"):
        if len(listed) != (needed := len(attack_dice(attack).dice)):
            which = f" ({listing(wanted, 'then')})" if wanted else ""
            raise InputError(f"{attack} needs {count(needed, 'face')}{which}, not {len(listed)}")
        shown = [whole_number(face, -limits.STAT, limits.STAT) for face in listed]
        if wrong := [face for face in shown if not 1 <= face <= 6]:
            raise InputError(f"a d6 shows 1 to 6, not {quote(wrong[0])}")
    return shown


def roll(
    design: Design | None = None,
    *,
    edition: str | None = None,
    attack: str | None = None,
    dc: int | str | None = None,
    kind: str | None = None,
    target: str | None = None,
    defense: int | str | None = None,
    resistant: int | str | None = None,
    con: int | str | None = None,
    stun: int | str | None = None,
    body: int | str | None = None,
    set: Settings | None = None,
    trials: float | str = TRIALS,
    seed: int | str = 0,
    workers: int | str | None = None,
    executor: Executor | None = None,
) -> pd.DataFrame:
    """One row for each hit on a fresh target: the very rolls that `sweep` counts with this seed.

    The columns are those of `explain` from `rolled_stun` to `dead`, and `knockback` in inches.
    """
    design = as_design(design, set)
    sampling = Sampling.read(trials, seed, workers, executor, most_trials=limits.ROLL_ROWS)
    asked: dict[str, object] = {"edition": edition, "attack": attack, "dc": dc, "kind": kind}
    asked |= {"target": target, "defense": defense, "resistant": resistant, "con": con}
    cell, rules, blow = _one_cell(design, asked | {"stun": stun, "body": body})
    dice = attack_dice(blow)
    hit = rolled(rules, blow, np.arange(dice.size))
    by_total: dict[str, Any] = _aftermath(
        rules, blow.killing, hit, cell, (cell["stun"], cell["body"])
    )
    by_total["recovery"] = pd.Categorical.from_codes(by_total["recovery"], pd.Index(damage.BANDS))
    rows = each_roll(by_total, dice.sample(sampling))
    against = damage.knockback_dice(blow.killing).sample(sampling)
    rows["knockback"] = damage.knockback(rows["rolled_body"].to_numpy(), against.astype(np.int32))
    return rows
