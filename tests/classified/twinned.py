"""One description of a design, as hitlab reads it and as the slow twins take it."""

import random
from dataclasses import dataclass, field
from fractions import Fraction as F

import tomlkit

import sim
from tests import slow_hit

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
_DICE = {  # each row's first roll, last roll and ways
    "2d6": [(2, 4, 6), (5, 6, 9), (7, 7, 6), (8, 10, 12), (11, 12, 3)],
    12: [(1, 1, 1), (2, 5, 4), (6, 8, 3), (9, 10, 2), (11, 12, 2)],
}
PLACES = ("mast", "deck", "keel", "prow", "stern")


@dataclass
class Twinned:
    die: object
    ratings: dict  # by table, a rating for each of PLACES
    rules: dict
    weapons: dict  # the keys of each, as a design file has them; and so are the next two
    armor: dict = field(default_factory=dict)
    characters: dict = field(default_factory=dict)

    def load(self, folder):
        lines = [f"From,To,Location,{','.join(self.ratings)}"]
        for (low, high, _), *row in zip(
            _DICE[self.die], PLACES, *self.ratings.values(), strict=True
        ):
            lines.append(",".join(map(str, (low, high, *row))))
        (folder / "hull.csv").write_text("\n".join(lines))
        section = {"sheet": "hull.csv", "rules": {"die": self.die, **self.rules}}
        section |= {"weapons": self.weapons, "armor": self.armor, "characters": self.characters}
        text = tomlkit.dumps({"format": 1, "classified": section})
        (folder / "design.toml").write_text(text, "utf-8")
        return sim.load(folder)

    def rows(self):
        return [
            slow_hit.Row(place, ways, {table: each[row] for table, each in self.ratings.items()})
            for row, (place, (_, _, ways)) in enumerate(zip(PLACES, _DICE[self.die], strict=True))
        ]

    def slow_rules(self):
        rules = {name: value for name, value in self.rules.items() if name != "first"}
        for name, formulas in (("damage", DAMAGE), ("to_hit", TO_HIT)):
            if name in rules:
                rules[name] = formulas[rules[name]]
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
    return Twinned(rng.choice(list(_DICE)), ratings, rules, weapons, armor, characters)
