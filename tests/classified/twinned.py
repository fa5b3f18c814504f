"""One description of a design, as hitlab reads it and as the slow twins take it."""

import csv
import random
from dataclasses import dataclass, field
from fractions import Fraction as F

import tomlkit

import sim
from tests import slow_hit
from tests.slow_effects import read_cells

# Each formula's text, and the same written out in Python.
DAMAGE = {
    "rating * (df - armor)": slow_hit.default_damage,
    "rating * df / 2 - armor": lambda rating, df, armor, **_: F(rating * df, 2) - armor,
    "= Rating + DF - Armor": lambda rating, df, armor, **_: rating + df - armor,
    "df × 9 / rating": lambda rating, df, **_: F(df * 9, rating),
    "rating * weapon_df - 3 * cool": lambda rating, weapon_df, cool, **_: (
        rating * weapon_df - 3 * cool
    ),
    "min(rating, 8 - rating) * df + max(0, 4 - toughness)": lambda rating, df, toughness, **_: (
        min(rating, 8 - rating) * df + max(0, 4 - toughness)
    ),
    "rating * 3 + cool * (cool - 2) * 2.5": lambda rating, cool, **_: (
        rating * 3 + cool * (cool - 2) * F(5, 2)
    ),
}
TO_HIT = {
    "skill / (skill + against)": slow_hit.default_to_hit,
    "0.5 + (skill - against) / 16": lambda skill, against: 0.5 + (skill - against) / 16,
    "skill - 9": lambda skill, against: skill - 9,
    "skill - 1": lambda skill, against: skill - 1,
    "skill": lambda skill, against: skill,
    "skill - against": lambda skill, against: skill - against,
}
THRESHOLDS = {  # in rising order at any Toughness from 2; None marks a plain multiple
    0.5: None,
    "toughness - 0.5": lambda toughness: toughness - F(1, 2),
    1: None,
    "= Toughness + 1": lambda toughness: toughness + 1,
    2: None,
    "(toughness * 7 + 1) / 3": lambda toughness: F(toughness * 7 + 1, 3),
    3: None,
    "max(3 × toughness + 1, 14)": lambda toughness: max(3 * toughness + 1, 14),
    "toughness * 4 + 7": lambda toughness: toughness * 4 + 7,
}
_DICE = {  # each row's first roll, last roll and ways
    "2d6": [(2, 4, 6), (5, 6, 9), (7, 7, 6), (8, 10, 12), (11, 12, 3)],
    12: [(1, 1, 1), (2, 5, 4), (6, 8, 3), (9, 10, 2), (11, 12, 2)],
}
PLACES = ("mast", "deck", "keel", "prow", "stern")
EFFECTS = ("Sunk", "Taking water", "Listing: -2", 'Adrift, "lost"', "Mast gone", "Пожар", "No. 2")
WITH_EFFECTS = 100  # random designs have effects from this seed on


@dataclass
class Twinned:
    die: object
    ratings: dict  # by table, a rating for each of PLACES
    rules: dict
    weapons: dict  # the keys of each, as a design file has them; and so are the next two
    armor: dict = field(default_factory=dict)
    characters: dict = field(default_factory=dict)
    effects: dict = field(default_factory=dict)
    texts: dict = field(default_factory=dict)  # by heading, a cell for each of PLACES

    def load(self, folder):
        columns = self.ratings | self.texts
        with (folder / "hull.csv").open("w", encoding="utf-8", newline="") as file:
            sheet = csv.writer(file)
            sheet.writerow(["From", "To", "Location", *columns])
            for (low, high, _), *row in zip(
                _DICE[self.die], PLACES, *columns.values(), strict=True
            ):
                sheet.writerow([low, high, *row])
        section = {"sheet": "hull.csv", "rules": {"die": self.die, **self.rules}}
        section |= {"weapons": self.weapons, "armor": self.armor, "characters": self.characters}
        if self.effects:
            section["effects"] = self.effects
        text = tomlkit.dumps({"format": 1, "classified": section})
        (folder / "design.toml").write_text(text, "utf-8")
        return sim.load(folder)

    def rows(self):
        found, top = [], len(self.slow_rules().thresholds)
        for row, (place, (_, _, ways)) in enumerate(zip(PLACES, _DICE[self.die], strict=True)):
            ratings = {table: each[row] for table, each in self.ratings.items()}
            texts = {heading: each[row] for heading, each in self.texts.items()}
            cells = read_cells(texts, ratings, top, self.effects)
            found.append(slow_hit.Row(place, ways, ratings, cells))
        return found

    def slow_rules(self):
        rules = {name: value for name, value in self.rules.items() if name != "first"}
        for name, formulas in (("damage", DAMAGE), ("to_hit", TO_HIT)):
            if name in rules:
                rules[name] = formulas[rules[name]]
        if "thresholds" in rules:
            rules["thresholds"] = [THRESHOLDS.get(each) or each for each in rules["thresholds"]]
        return slow_hit.Rules(**rules)

    def weapon(self, name):
        return slow_hit.Weapon(**self.weapons[name])

    def side(self, names):
        found = []
        for stats in map(self.characters.get, names):
            armor = self.armor.get(stats.get("armor"), {})
            gear = {"weapon": self.weapon(stats["weapon"]), "armor": armor}
            found.append(slow_hit.Character(**stats | gear))
        return found


def random_design(seed):
    rng = random.Random(seed)
    top = rng.choice((1, 2, 3, 3, 4, 5))
    rules = {
        "damage": list(DAMAGE)[seed % len(DAMAGE)],
        "thresholds": sorted(rng.sample((0.5, 1, 1.5, 2, 2.5, 3, 4), top)),
        "ties": rng.choices(("lower", "upper"), k=top),
        "cool_per_df": rng.choice((1, 1, 2)),
        "min_df": rng.choice((0, 1, 3)),
        "never_down": rng.sample(PLACES, rng.choice((0, 0, 1, 2))),
        "down_at": rng.randint(max(top - 1, 1), top),
        "stacking": rng.choices((0, 1, 2, 3) if top < 4 else (0, 0, 2), k=top - 1),
        "to_hit": rng.choice(list(TO_HIT)[:2]),
        "targeting": rng.choice(("random", "random", "focus")),
        "penalties": rng.choices((0, 2, 3, 6), k=top),
        "lasts": rng.choices(("round", "scene", "mission"), k=top),
        "penalties_add": rng.random() < 0.5,
    }
    ratings = {table: rng.choices(range(1, 8), k=len(PLACES)) for table in ("ram", "shot")}
    weapons = {
        "oar": {"table": "ram", "df": rng.randint(2, 5)},
        "gun": {"table": "shot", "df": rng.randint(3, 6), "difficulty": rng.randint(4, 12)},
    }
    armor = {
        name: {at: rng.randint(1, 3) for at in rng.sample(PLACES, 2)} for name in ("oak", "tin")
    }
    characters = {}
    for name in ("Bo", "Cy", "Di"):
        characters[name] = {
            "toughness": rng.randint(3, 6),
            "skill": rng.randint(5, 16),
            "weapon": rng.choice(list(weapons)),
            "cool": rng.choice((0, 2, 5)),
            "policy": rng.choice(("steady", "clutch", "wary")),
            "armor": rng.choice(("none", *armor)),
        }
    characters["Di"]["down_at"] = rng.randint(1, top)
    design = Twinned(rng.choice(list(_DICE)), ratings, rules, weapons, armor, characters)
    if seed >= WITH_EFFECTS:
        _add_effects(design, top, rng)
    return design


def _add_effects(design, top, rng):
    design.effects = {name: _random_effect(rng) for name in EFFECTS}
    # So that no design lacks a way to fall that isn't by degree.
    design.effects["Sunk"]["down"] = True
    design.effects["Taking water"]["down_after"] = rng.randint(1, 3)
    for degree in range(top + 1):
        for table, share in (("", 0.9 if degree else 0.4), (" ram", 0.3), (" shot", 0.3)):
            if rng.random() < share:
                design.texts[f"{degree}DI{table}"] = [_random_cell(rng) for _ in PLACES]
    if rng.random() < 0.6:
        del design.rules["down_at"]
    if rng.random() < 0.3:
        del design.rules["lasts"]
    if rng.random() < 0.6:
        places = sorted(rng.sample(range(len(THRESHOLDS)), top))
        design.rules["thresholds"] = [list(THRESHOLDS)[place] for place in places]


def _random_effect(rng):
    keys = {  # how often each is given, and its value
        "down": (0.1, rng.random() < 0.3),
        "penalty": (0.6, rng.choice((0, 2, 3, 5, 9))),
        "lasts": (0.4, rng.choice(("round", "scene", "mission"))),
        "loses": (0.35, rng.randint(1, 3)),
        "down_after": (0.1, rng.randint(1, 5)),
        "also": (0.35, rng.sample(EFFECTS[1:], rng.randint(1, 2))),
    }
    return {key: value for key, (share, value) in keys.items() if rng.random() < share}


def _random_cell(rng):
    spellings = (
        str,
        str,
        str.upper,
        str.lower,
        "{}.".format,
        lambda x: f" {x.replace(' ', '  ')} ",
    )
    names = rng.choices(EFFECTS, k=rng.choice((0, 0, 1, 1, 1, 2, 3)))
    return rng.choice((";", "; ", "\n")).join(rng.choice(spellings)(name) for name in names)
