"""Single hits on one cell: one with its working, or many, a row each."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from sim.classified.injury import Target, resolve
from sim.classified.narrate import effects, narrate
from sim.classified.questions import EXPLAIN
from sim.classified.section import ClassifiedDesign
from sim.core.errors import InputError, at
from sim.core.text import listing, quote
from sim.core.values import whole_number
from sim.engine.dice import each_roll
from sim.engine.grid import Cell, from_cell
from sim.engine.sampling import Sampling
from sim.tables.sheet import Sheet

_RESULTS = ("effective_df", "damage", "degree")


def explain_hit(part: ClassifiedDesign, asked: Mapping[str, object]) -> dict[str, Any]:
    cell, locations = EXPLAIN.grid(part, asked).only_cell(), part.locations
    rows = _rows_hit(part.sheet, cell, asked["roll"])
    if asked["roll"] is not None:
        cell["location"] = locations.row_locations[rows[0]]
    rating = int(locations.ratings(cell["table"])[rows[0]])
    hit = resolve(part.rules, rating, cell["df"], from_cell(Target, cell))
    working = narrate(part.rules, cell, rating, hit)
    working += effects(locations, rows, cell["table"], int(hit.degree))
    results = {name: int(getattr(hit, name)) for name in _RESULTS}
    return {**cell, "rating": rating, **results, "working": working}


def _rows_hit(sheet: Sheet, cell: Cell, roll: object) -> list[int]:
    locations, rolls = sheet.locations, sheet.every_roll()
    if roll is not None:
        hundred = roll == "00" and (rolls[0], rolls[-1]) == (1, 100)
        with at("roll"):
            number = whole_number(100 if hundred else roll, rolls[0], rolls[-1])
            if number not in rolls:
                raise InputError(f"{locations.die.words} skips {number}; each digit is 1 to 6")
        row = int(locations.row_of_face()[rolls.index(number)])
        if "location" in cell and row not in locations.rows_at(cell["location"]):
            place = locations.row_locations[row]
            raise InputError(
                f"roll: {number} lands on {quote(place)}, not {quote(cell['location'])}"
            )
        return [row]
    if "location" not in cell:
        raise InputError(f"give a location ({listing(locations.names, 'or', most=5)}) or a roll")
    rows = locations.rows_at(cell["location"])
    ratings = locations.ratings(cell["table"])[rows]
    if len(set(ratings)) > 1:
        choices = (
            f"{sheet.roll(locations.rows[row].spans[0][0])} (rating {rating})"
            for row, rating in zip(rows, ratings, strict=True)
        )
        raise InputError(
            f"location: {quote(cell['location'])} has rows with different ratings; "
            f"give a roll, such as {listing(choices, 'or')}"
        )
    return rows


def roll_hits(
    part: ClassifiedDesign, asked: Mapping[str, object], sampling: Sampling
) -> pd.DataFrame:
    cell, locations = EXPLAIN.grid(part, asked).only_cell(), part.locations
    rows = locations.row_of_face()
    rating = locations.ratings(cell["table"])[rows]
    hit = resolve(part.rules, rating, cell["df"], from_cell(Target, cell))
    by_face = {
        "roll": np.array(part.sheet.every_roll()),
        "location": pd.Categorical([locations.row_locations[row] for row in rows], locations.names),
        "rating": rating,
        **{name: np.broadcast_to(getattr(hit, name), rows.shape) for name in _RESULTS},
    }
    return each_roll(by_face, locations.die.dice.sample(sampling))
