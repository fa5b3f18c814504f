"""The starter without its effects, and the design in `EFFECTS`, as the slow twins take them.

Both play by the default rules, `slow_hit.Rules()`, and `starter_side` serves both.
"""

import csv
import tomllib
from pathlib import Path

from tests.slow_effects import read_cells
from tests.slow_hit import Character, Row, Weapon

EFFECTS = Path(__file__).parents[1] / "data" / "effects"

STARTER_ROWS = [
    Row(name, ways, {"blunt": blunt, "lethal": lethal})
    for name, ways, blunt, lethal in (
        ("head", 7, 8, 6),
        ("neck", 3, 7, 6),
        ("chest", 18, 4, 5),
        ("abdomen", 12, 5, 5),
        ("groin", 3, 7, 5),
        ("shoulder", 10, 3, 3),
        ("arm", 14, 3, 3),
        ("hand", 6, 4, 5),
        ("thigh", 12, 3, 4),
        ("knee", 4, 5, 4),
        ("shin", 7, 3, 2),
        ("foot", 4, 4, 4),
    )
]
_PISTOL = Weapon("lethal", 6, difficulty=10)
_CAST = {
    "Agent": Character(5, 14, _PISTOL, cool=6),
    "Guard": Character(4, 6, _PISTOL, down_at=2),
    "Henchman": Character(5, 12, Weapon("lethal", 6), cool=2),
    "Thug": Character(4, 8, Weapon("blunt", 3)),
}


def effects_rows():
    design = tomllib.loads((EFFECTS / "design.toml").read_text("utf-8"))
    rows = []
    for line in csv.DictReader((EFFECTS / "locations.csv").read_text("utf-8").splitlines()):
        ways = int(line["To"]) - int(line["From"]) + 1
        ratings = {"blunt": int(line["Blunt"]), "lethal": int(line["Lethal"])}
        cells = read_cells(line, ratings, 3, design["classified"]["effects"])
        rows.append(Row(line["Location"].lower(), ways, ratings, cells))
    return rows


def starter_side(text):
    """Each fight's characters, from text such as "2 Guard then Henchman"."""
    fights = (fight.rpartition(" ") for fight in text.split(" then "))
    return [[_CAST[name]] * int(count or 1) for count, _, name in fights]
