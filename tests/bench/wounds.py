"""A design with a d20, four degrees and 60 texts, none of which is defined."""

import csv
import io

PLACES = ["Skull", "Face", "Throat", "Ribs", "Gut", "Hip", "Arm", "Hand", "Thigh", "Foot"]
HURTS = ["grazed", "cracked", "torn open", "ruined", "severed"]
ODD = ['Says "ow", twice', "<b>Bold</b>", "$x$ v1.2", "出血", "Limping: -2", "Dazed", "Bleeding"]
ODD += ["Dead", "Drops weapon", "Bleding"]
HEADERS = ["From", "To", "Location", "Blunt", "Sharp", "1DI", "2DI", "3DI", "4DI", "4DI sharp"]
ROWS = [HEADERS] + [
    [2 * n + 1, 2 * n + 2, place, 7 - n // 2, 6 - n // 3, *(f"{place} {x}" for x in HURTS)]
    for n, place in enumerate(PLACES)
]
for row, odd in zip(ROWS[1:], ODD, strict=True):
    row[6] += f"; {odd}"
ROWS[1][7] += "\nBleeding"
TEXT = """\
format = 1
name = "Wounds"

[classified]
sheet = "hits.csv"
toughness = "3-5"

[classified.rules]
die = 20
thresholds = [1, 2, 4, 6]

[classified.weapons]
pipe = { table = "blunt", df = 2 }
knife = { table = "sharp", df = 4 }
"""
CAST = [
    ["Character", "Weapon", "Toughness", "Skill", "Notes"],
    ["Ann", "knife", 5, 12, "the lead"],
    ["Thug", "pipe", 3, 8, ""],
]
SCENE = '\n[[scenes]]\nname = "The stairs"\na = "Ann"\nb = "2 Thug"\n'


def as_csv(rows, delimiter=","):
    csv.writer(text := io.StringIO(), delimiter=delimiter, lineterminator="\n").writerows(rows)
    return text.getvalue()
