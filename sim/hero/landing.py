"""Where a hit lands, under rules with hit locations. Arrays by roll run from 3 to 18."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sim.core.errors import InputError
from sim.core.text import quote
from sim.core.values import typed
from sim.engine import lists
from sim.engine.arrays import Array, Bools, Ints, Whole
from sim.engine.dice import Dice
from sim.engine.sampling import stream
from sim.hero.attack import Attack
from sim.hero.locations import STANDARD
from sim.hero.rules import HeroRules
from sim.tables.locations import LocationTable

ROLLS = np.arange(3, 19)
WAYS = STANDARD.locations.die.dice.ways().astype(np.int64)


class Spot(NamedTuple):
    """All that a hit takes from its location. The multipliers are in PARTS."""

    stunx: Whole
    n_stun: Whole
    bodyx: Whole
    armor: Whole

    def at(self, index: int | Array) -> "Spot":
        return Spot(*(np.asarray(each)[index] for each in self))


def lands(rules: HeroRules, attack: Attack) -> bool:
    return rules.hit_locations and attack.has_location


def read_piece(locations: LocationTable, key: str) -> str:
    """What a piece of sectional armor covers: a location, a group, or 3d6 numbers."""
    if key in locations.location_names or not typed(key)[:1].isdigit():
        return locations.location_names.find(key)
    try:
        numbers = lists.number_range(key, int(ROLLS[0]), int(ROLLS[-1]))
    except InputError:
        numbers = range(0)
    if not numbers or numbers.step != 1:
        raise InputError(f'expected 3d6 numbers from 3 to 18, such as "9-13", not {quote(key)}')
    return f"{numbers[0]}-{numbers[-1]}" if len(numbers) > 1 else str(numbers[0])


def rolls_at(locations: LocationTable, place: str | None) -> Bools:
    """By roll, whether it lands at this location or group; with none, anywhere."""
    if place is None:
        return np.ones(len(ROLLS), dtype=np.bool_)
    return np.isin(locations.row_of_face(), locations.rows_at(place))


def names_by_roll(locations: LocationTable) -> list[str]:
    return [locations.row_locations[row] for row in locations.row_of_face()]


def spots_by_roll(locations: LocationTable, armor: Sequence[tuple[str, int]] = ()) -> Spot:
    points = np.zeros(len(ROLLS), dtype=np.int64)
    for piece, each in armor:
        if piece in locations.location_names or not piece[0].isdigit():
            points += each * rolls_at(locations, piece)
        else:
            points += each * np.isin(ROLLS, lists.number_range(piece, 0, int(ROLLS[-1])))
    rows = locations.row_of_face()
    stunx, n_stun, bodyx = (locations.ratings(table)[rows] for table in locations.tables)
    return Spot(stunx, n_stun, bodyx, points)


def kinds_of_spot(by_roll: Spot, rolls: Bools) -> tuple[Spot, Ints]:
    """The different spots among these rolls; and by roll and spot, 1 where the roll lands there."""
    every = np.column_stack(by_roll)
    spots = np.unique(every[rolls], axis=0)
    lands_there = (every[:, None] == spots).all(axis=-1) & rolls[:, None]
    return Spot(*spots.T), lands_there.astype(np.int64)


def _generator(dice: Dice, seed: int, block: int) -> np.random.Generator:
    return np.random.Generator(stream(seed, f"locations of {dice.name}", block))


def deal(dice: Dice, counts: Array, seed: int) -> Ints:
    """How many of the rolls of each total got each location roll.

    One multinomial draw for each total is the same, in distribution, as 3d6 for each roll. And the
    damage dice stay those of a run without locations.
    """
    return _generator(dice, seed, 0).multinomial(counts, WAYS / WAYS.sum())


def deal_each(dice: Dice, totals: Array, seed: int) -> Array:
    """For each roll, its place in ROLLS: the very ones that `deal` counts."""
    counts = np.bincount(totals, minlength=dice.size)
    places = np.tile(np.arange(len(ROLLS), dtype=np.uint8), dice.size)
    in_order, rng = places.repeat(deal(dice, counts, seed).ravel()), _generator(dice, seed, 1)
    for of_one_total in np.split(in_order, counts[counts > 0].cumsum()):
        rng.shuffle(of_one_total)
    dealt = np.empty_like(in_order)
    dealt[np.argsort(totals, kind="stable")] = in_order
    return dealt
