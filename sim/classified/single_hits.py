"""Single hits on one cell: one with its working, or many, a row each."""

from collections.abc import Mapping, Sequence
from itertools import compress
from typing import Any

import numpy as np
import pandas as pd

from sim.classified.blows import hits_on
from sim.classified.character import NO_ARMOR
from sim.classified.effect import Effect
from sim.classified.effect_faults import note_unplayed
from sim.classified.injury import Hit, Target, injury_at
from sim.classified.narrate import (
    down_at_words,
    effect_lines,
    meanings_at,
    narrate,
    notes,
    own_words,
)
from sim.classified.questions import EXPLAIN
from sim.classified.section import ClassifiedDesign
from sim.classified.sites import Site
from sim.core.errors import InputError, at
from sim.core.text import listing, quote
from sim.core.values import whole_number
from sim.engine.arrays import Whole
from sim.engine.dice import each_roll
from sim.engine.grid import Cell, from_cell
from sim.engine.sampling import Sampling
from sim.tables.current import current_sheets

_RESULTS = ("effective_df", "damage", "degree")


def _hit(part: ClassifiedDesign, cell: Cell, rows: Whole) -> tuple[Hit, dict[str, Any]]:
    """With its results by name."""
    target, armor = from_cell(Target, cell), cell.get("armor", NO_ARMOR)
    hit = hits_on(part, rows, cell["table"], cell["df"], target, armor)
    results = {"rating": hit.site.rating, **{name: getattr(hit, name) for name in _RESULTS}}
    if "armor" in cell:
        results["armor_points"] = hit.site.armor
    return hit, {name: np.broadcast_to(value, np.shape(rows)) for name, value in results.items()}


def explain_hit(part: ClassifiedDesign, asked: Mapping[str, object]) -> dict[str, Any]:
    cell, locations = EXPLAIN.grid(part, asked).only_cell(), part.locations
    rows = _rows_hit(part, cell, asked["roll"])
    if asked["roll"] is not None:
        cell["location"] = locations.row_locations[rows[0]]
    hit, results = _hit(part, cell, rows[0])
    degree, sites = int(hit.degree), _sites(part, cell, rows)
    effects, *others = dict.fromkeys(part.sheet_effects.rows[it][degree] for it in sites.effects)
    if others:
        raise _unlike_rows(part, cell["location"], "effects", dict.fromkeys(rows, ""))
    working = narrate(part.rules, cell, hit) + _what_it_does(part, cell, rows, degree, effects)
    found = {**cell, **{name: int(value) for name, value in results.items()}, "working": working}
    return found | ({"effects": "; ".join(it.name for it in effects)} if part.effects else {})


def _what_it_does(
    part: ClassifiedDesign, cell: Cell, rows: list[int], degree: int, effects: Sequence[Effect]
) -> list[str]:
    texts, table = current_sheets(part)[0].locations, cell["table"]
    injury = injury_at(part, _sites(part, cell, rows), degree, part.firm_down_at)
    places, down = [texts.row_locations[row] for row in rows], np.ravel(injury.down).tolist()
    if effects:
        lines = effect_lines(part.rules, effects, degree)
        if any(down) and not any(it.down for it in effects):
            fallen = dict.fromkeys(compress(places, down))
            where = "" if all(down) else f" at the {listing(fallen, 'or')}"
            lines.append(f"The target is down{where}, {down_at_words(part.rules.down_at)}.")
    elif not part.effects and (lines := own_words(texts, rows, table, degree)):
        note_unplayed(part)
    else:
        lines = meanings_at(part, degree, places, down)
    return lines + notes(texts, rows, table, degree)


def _sites(part: ClassifiedDesign, cell: Cell, rows: list[int]) -> Site:
    return Site.by_row(part, cell["table"], cell.get("armor", NO_ARMOR)).at(rows)


def _rows_hit(part: ClassifiedDesign, cell: Cell, roll: object) -> list[int]:
    locations, rolls = part.locations, part.sheet.every_roll()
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
    rows = list(locations.weights(cell["location"]))
    for what, values in _sites(part, cell, rows).for_one_hit().differences().items():
        plural = "ratings" if what == "rating" else what
        asides = {row: f" ({what} {value})" for row, value in zip(rows, values, strict=True)}
        raise _unlike_rows(part, cell["location"], plural, asides)
    return rows


def _unlike_rows(
    part: ClassifiedDesign, place: str, what: str, asides: Mapping[int, str]
) -> InputError:
    """`asides` has what to say after each row's roll."""
    advice, rows = "give one of them, by a name of its own", part.locations.rows
    if part.locations.is_rolled(place):
        rolls = (f"{part.sheet.roll(rows[row].spans[0][0])}{x}" for row, x in asides.items())
        advice = f"give a roll, such as {listing(rolls, 'or')}"
    return InputError(f"location: {quote(place)} has rows with different {what}; {advice}")


def roll_hits(
    part: ClassifiedDesign, asked: Mapping[str, object], sampling: Sampling
) -> pd.DataFrame:
    cell, locations = EXPLAIN.grid(part, asked).only_cell(), part.locations
    rows = locations.row_of_face()
    by_face = {
        "roll": np.array(part.sheet.every_roll()),
        "location": pd.Categorical([locations.row_locations[row] for row in rows], locations.names),
        **_hit(part, cell, rows)[1],
    }
    return each_roll(by_face, locations.die.dice.sample(sampling))
