"""Single Classified hits: one with its working, or many, a row each."""

import re
from concurrent.futures import Executor
from typing import Any

import numpy as np
import pandas as pd

from sim._results import each_roll
from sim.classified import injury
from sim.classified.injury import DEGREES, MEANINGS, ClassifiedRules
from sim.core import limits
from sim.core.errors import InputError, at
from sim.core.text import fold, listing, quote
from sim.core.values import whole_number
from sim.design.cells import classified_hits
from sim.design.loading import SheetPath, as_design
from sim.design.model import ClassifiedDesign, Design, classified_part
from sim.design.switches import Settings
from sim.engine.sampling import TRIALS, Sampling
from sim.tables.locations import LocationTable


def explain(
    design: Design | None = None,
    *,
    weapon: str | None = None,
    table: str | None = None,
    df: int | str | None = None,
    toughness: int | str | None = None,
    cool: int | str = 0,
    location: str | None = None,
    roll: int | str | None = None,
    sheet: SheetPath | None = None,
    set: Settings | None = None,
) -> dict[str, Any]:
    """One hit, at a `location` or on a `roll` of the die. `working` holds the steps, in words."""
    design = as_design(design, set, sheet)
    part = classified_part(design)
    asked = {"weapon": weapon, "table": table, "df": df, "toughness": toughness, "cool": cool}
    cell = classified_hits(design, asked | {"location": location}).only_cell()
    rows = _rows_hit(part, cell, roll)
    rules, place = part.rules, part.locations.row_locations[rows[0]]
    rating = int(part.locations.ratings(cell["table"])[rows[0]])
    lowered = int(injury.effective_df(rules, cell["df"], cell["cool"]))
    damage = int(injury.damage(rules, rating, cell["df"], cell["cool"]))
    degree = int(injury.degree(rules, damage, cell["toughness"]))
    blow = f"{cell['weapon']}, DF {cell['df']}" if "weapon" in cell else f"DF {cell['df']}"
    working = [
        f"{blow}, hits the {place} ({cell['table']} rating {rating}) "
        f"of a target with Toughness {cell['toughness']}.",
        *_cool_working(rules, cell["df"], cell["cool"], lowered),
        f"{rating} × {lowered} = {damage}, "
        f"{_threshold_working(rules, degree, cell['toughness'])}: {DEGREES[degree]}",
        f"A {DEGREES[degree]} {MEANINGS[degree]}.",
        *_effects(part.locations, rows, cell["table"], degree),
    ]
    found = {"rating": rating, "effective_df": lowered, "damage": damage, "degree": degree}
    return cell | {"location": place} | found | {"working": working}


def _rows_hit(part: ClassifiedDesign, cell: dict[str, Any], roll: object) -> list[int]:
    sheet, first = part.locations, part.sheet.first_roll
    if roll is not None:
        hundred = roll == "00" and first == 1 and sheet.die == 100
        with at("roll"):
            face = whole_number(100 if hundred else roll, first, part.sheet.roll(sheet.die))
        row = int(sheet.row_of_face()[face - first])
        if cell.get("location", place := sheet.row_locations[row]) != place:
            raise InputError(f"roll: {face} lands on {quote(place)}, not {quote(cell['location'])}")
        return [row]
    if "location" not in cell:
        raise InputError(f"give a location ({listing(sheet.names, 'or', most=5)}) or a roll")
    rows = sheet.rows_at(cell["location"])
    ratings = sheet.ratings(cell["table"])[rows]
    if len(np.unique(ratings)) > 1:
        choices = (
            f"{part.sheet.roll(sheet.rows[row].spans[0][0])} (rating {rating})"
            for row, rating in zip(rows, ratings, strict=True)
        )
        raise InputError(
            f"location: {quote(cell['location'])} has rows with different ratings; "
            f"give a roll, such as {listing(choices, 'or')}"
        )
    return rows


def _cool_working(rules: ClassifiedRules, df: int, cool: int, lowered: int) -> list[str]:
    if not cool:
        return []
    change = f"lowers DF {df} to {lowered}" if lowered < df else f"leaves DF {df} as it is"
    price = f", at {rules.cool_per_df} Cool a point" if rules.cool_per_df > 1 else ""
    capped = df - lowered < cool // rules.cool_per_df
    return [f"{cool} Cool {change}{price}{f'; Cool stops at DF {rules.min_df}' * capped}."]


def _threshold_working(rules: ClassifiedRules, degree: int, toughness: int) -> str:
    clauses = []
    if degree > 0:
        word = "at least" if rules.ties[degree - 1] == "upper" else "over"
        clauses.append(f"{word} {rules.thresholds[degree - 1]} × {toughness}")
    if degree < len(rules.thresholds):
        word = "under" if rules.ties[degree] == "upper" else "not over"
        clauses.append(f"{word} {rules.thresholds[degree]} × {toughness}")
    return " but ".join(clauses)


def _effects(sheet: LocationTable, rows: list[int], table: str, degree: int) -> list[str]:
    """The sheet's own words for this hit: not those headed with another degree or table."""
    found = []
    for column, header in enumerate(sheet.text_headers):
        degrees = re.findall(r"([0-3])(?:st|nd|rd)?[ -]?(?:di|degree)", fold(header))
        tables = [name for name in sheet.tables if f" {fold(name)} " in f" {fold(header)} "]
        if (not degrees or str(degree) in degrees) and (not tables or table in tables):
            texts = (sheet.rows[row].texts[column] for row in rows)
            found += [f"{header}: {text}" for text in dict.fromkeys(texts) if text]
    return found


def roll(
    design: Design | None = None,
    *,
    weapon: str | None = None,
    table: str | None = None,
    df: int | str | None = None,
    toughness: int | str | None = None,
    cool: int | str = 0,
    sheet: SheetPath | None = None,
    set: Settings | None = None,
    trials: float | str = TRIALS,
    seed: int | str = 0,
    workers: int | str | None = None,
    executor: Executor | None = None,
) -> pd.DataFrame:
    """One row for each hit on one cell: the very rolls that `sweep` counts with this seed.

    The columns are `roll`, `location`, `rating`, `effective_df`, `damage` and `degree`.
    """
    design = as_design(design, set, sheet)
    sampling = Sampling.read(trials, seed, workers, executor, most_trials=limits.ROLL_ROWS)
    asked = {"weapon": weapon, "table": table, "df": df, "toughness": toughness, "cool": cool}
    cell, part = classified_hits(design, asked).only_cell(), classified_part(design)
    places, rules, rows = part.locations, part.rules, part.locations.row_of_face()
    rating = places.ratings(cell["table"])[rows]
    damage = injury.damage(rules, rating, cell["df"], cell["cool"])
    by_face = {
        "roll": np.arange(places.die) + part.sheet.first_roll,
        "location": pd.Categorical([places.row_locations[row] for row in rows], places.names),
        "rating": rating,
        "effective_df": np.full(places.die, injury.effective_df(rules, cell["df"], cell["cool"])),
        "damage": damage,
        "degree": injury.degree(rules, damage, cell["toughness"]),
    }
    return each_roll(by_face, injury.location_die(rules).sample(sampling))
