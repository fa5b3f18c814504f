"""Small seeded designs that between them use every switch, axis and tuning rule."""

import random
from contextlib import suppress
from dataclasses import replace
from itertools import accumulate, combinations, pairwise

import sim
from sim.balance.goals import goal_values, verdicts
from sim.classified.character import Armor
from sim.classified.effect import Effect
from sim.classified.questions import SWEEP
from sim.classified.rules import ClassifiedRules
from sim.classified.section import ClassifiedDesign, TuneSettings, Weapon
from sim.core.errors import InputError
from sim.design.model import Design, Goal
from sim.tables import Sheet
from sim.tables.groups import Group
from sim.tables.locations import LocationTable, Row
from tests.balance.tuner.exhaustive import LIMBS

VARIES = [kinds for n in (1, 2, 3) for kinds in combinations(("ratings", "df", "ranges"), n)]


def make(rows, goals, weapons=(), rules=None, armor=None, **tune):
    """`rows` are (location, faces, ratings...); the tables are blunt, then lethal."""
    ends = pairwise([0, *accumulate(row[1] for row in rows)])
    made = tuple(
        Row(name, ((first + 1, last),), tuple(ratings))
        for (name, _, *ratings), (first, last) in zip(rows, ends, strict=True)
    )
    table = LocationTable(("blunt", "lethal")[: len(made[0].ratings)], made)
    part = ClassifiedDesign(
        Sheet(table),
        ClassifiedRules(die=table.die.setting, **rules or {}),
        weapons=tuple(Weapon(*weapon) for weapon in weapons),
        tune=TuneSettings(**tune),
        armor=tuple(Armor(name, tuple(at.items())) for name, at in (armor or {}).items()),
    )
    return Design("small", classified=part, goals=tuple(goals))


def goal(name, metric, min=None, max=None, over="each", versus=None, **axes):
    versus = tuple(({"location": versus} if isinstance(versus, str) else versus or {}).items())
    return Goal(name, "classified", metric, tuple(axes.items()), min, max, over, versus)


def random_design(seed, vary):
    rng = random.Random(f"{seed} {vary}")
    tables = ("blunt", "lethal")[: rng.choice((1, 1, 2))]
    names = ["head", "arm", "leg", rng.choice(("hand", "arm", "arm"))][: 5 - len(tables)]
    if rng.random() < 0.2:
        names[2] = "head"
    rows, first = [], {}
    for name in names:
        ratings = [rng.randint(1, 5) for _ in tables]
        if "ranges" in vary or rng.random() < 0.5:
            ratings = first.setdefault(name, ratings)
        rows.append((name, rng.randint(1, 3), *ratings))
    places = list(dict.fromkeys(names))
    weapons = []
    for name in ("club", "axe"):
        df, low = rng.randint(1, 4), rng.randint(0, 3)
        weapons.append((name, rng.choice(tables), df, rng.choice((None, *[(low, low + 2)] * 4))))
    rules = {
        "thresholds": rng.choice(((1, 3, 5), (1, 2, 3), (1, 2, 4))),
        "ties": tuple(rng.choice(("lower", "upper")) for _ in range(3)),
        "cool_per_df": rng.choice((1, 2)),
        "min_df": rng.choice((0, 1, 2)),
    }

    def sometimes(chance, items):
        return items if rng.random() < chance else ()

    low = rng.randint(0, 3)
    design = make(
        rows,
        [],
        weapons,
        rules,
        ratings=(low, low + 4 - len(tables)),
        lock_locations=sometimes(0.3, (rng.choice(places),)),
        lock_weapons=sometimes(0.2, ("axe",)),
        together=sometimes(0.25, (tuple(rng.sample(places, 2)),))
        + sometimes(0.1, (tuple(rng.sample(places, 2)),)),
        order=sometimes(0.3 if "df" in vary else 0.05, (("club", "axe"),)),
    )
    # Goals that suit a nearby design can often be met, but only by an edit.
    nearby = _nearby(rng, design, vary)
    goals = [
        _random_goal(rng, f"goal {n}", nearby if rng.random() < 0.85 else design)
        for n in range(rng.randint(2, 4))
    ]
    return replace(design, goals=tuple(goals))


THRESHOLDS = ((1.5,), (2,), (0.5, 2), (1, 2.5), (1, 3, 5), (0.5, 1, 1.5, 2.25, 4))


def house_ruled_design(seed, vary, formula):
    """With this formula, other thresholds, armor and a group. Each of its hits has a value."""
    rng = random.Random(f"{seed} {vary} {formula}")
    while True:
        design = _house_ruled(rng, random_design(rng.random(), vary), formula)
        with suppress(InputError):
            sim.classified.sweep(design, weapon="all", cool=0, exact=True)
            nearby = _nearby(rng, design, vary)
            goals = [
                _armored_goal(rng, f"goal {n}", nearby if rng.random() < 0.85 else design, vary)
                for n in range(rng.randint(2, 4))
            ]
            design = replace(design, goals=tuple(goals))
            verdicts(design)
            return design


def _house_ruled(rng, design, formula):
    part, thresholds = design.classified, rng.choice(THRESHOLDS)
    ties = tuple(rng.choice(("lower", "upper")) for _ in thresholds)
    rules = replace(part.rules, damage=formula, thresholds=thresholds).with_degrees({"ties": ties})
    names = part.locations.names
    limbs = Group("limbs", tuple(name for name in LIMBS if name in names))
    armor = (
        Armor("vest", tuple((name, rng.randint(1, 3)) for name in rng.sample(names, 2))),
        Armor("pads", (("limbs", rng.randint(1, 2)), (rng.choice(names), rng.randint(0, 3)))),
    )
    part = part.with_locations(replace(part.locations, groups=(limbs,)))
    part = replace(part, rules=rules, armor=armor, toughness=(rng.randint(1, 3), 4))
    return replace(design, classified=part)


def _armored_goal(rng, name, design, vary):
    armor = rng.choice(((), ("vest",), ("pads",), ("none", "vest"), ("vest", "pads")))
    groups = () if "ranges" in vary else ("limbs",)  # whose rows differ
    return _random_goal(rng, name, design, groups, **{"armor": armor} if armor else {})


def _nearby(rng, design, vary):
    table = design.classified.locations
    for _ in range(3):
        if "ratings" in vary:
            row, rating = (
                rng.randrange(len(table.rows)),
                rng.randint(*design.classified.tune.ratings),
            )
            table = table.with_rating([row], rng.choice(table.tables), rating)
        faces = table.ways().tolist()
        giver, taker = rng.sample(range(len(faces)), 2)
        if "ranges" in vary and faces[giver] > 1:
            faces[giver] -= 1
            faces[taker] += 1
            table = table.with_faces(faces)
    for weapon in design.classified.weapons:
        if "df" in vary and weapon.df_range:
            design = design.with_df(weapon.name, rng.randint(*weapon.df_range))
    return replace(design, classified=design.classified.with_locations(table))


def _random_goal(rng, name, design, groups=(), **axes):
    table = design.classified.locations
    places = (*table.names, *groups)
    axes["toughness"] = tuple(rng.sample(range(1, 6), rng.randint(1, 3)))
    if rng.random() < 0.7:
        axes["weapon"] = rng.choice((("club",), ("axe",), ("club", "axe")))
    else:
        axes["table"] = rng.choice((table.tables, table.tables[:1]))
        axes["df"] = tuple(rng.sample(range(1, 5), rng.randint(1, 2)))
    if rng.random() < 0.3:
        axes["cool"] = tuple(rng.sample(range(4), rng.randint(1, 2)))
    if rng.random() < 0.35:
        axes["location"] = tuple(rng.sample(places, rng.randint(1, 2)))
    versus = rng.choice(places) if rng.random() < 0.25 else None
    over = rng.choice(("each", "average"))
    figures = SWEEP.figures_of(design.classified)
    made = goal(name, rng.choice(figures).name, over=over, versus=versus, **axes)
    return _bounded(rng, made, design)


def _bounded(rng, made, design):
    values = goal_values(design, made, made.grid(design))
    low, high = (values.mean(),) * 2 if made.over == "average" else (values.min(), values.max())
    # Bounds that sit exactly on a value, or just past one, test the tolerances.
    slack = rng.choice((0, 0, 0, 0.05, 0.05, -1e-9))
    low, high = float(low) - slack, float(high) + slack
    sides = [(low, None), (None, high), (low, max(low, high)), (low, max(low, high))]
    return replace(made, **dict(zip(("min", "max"), rng.choice(sides), strict=True)))


def tasteful_design(seed, vary):
    """With a left and a right, or a `location_order`, or a `keep`, and goals with any `versus`."""
    rng = random.Random(f"{seed} {vary} taste")
    design = random_design(rng.random(), vary)
    part = design.classified
    sided = {"arm": "left arm", "leg": "right arm"} if rng.random() < 0.7 else {}
    rows = tuple(
        replace(r, location=sided.get(r.location, r.location)) for r in part.locations.rows
    )
    table = replace(part.locations, rows=rows)
    places = rng.sample(table.names, rng.randint(2, len(table.names)))
    tune = replace(
        part.tune,
        lock_locations=(),
        together=(tuple(places[:2]),) * (rng.random() < 0.2),
        location_order=(tuple(places),) * (rng.random() < 0.3 and "ratings" in vary),
        keep=tuple(kind for kind in ("pairs", "rank", "distinct") if rng.random() < 0.2),
    )
    vest = Armor("vest", (("head", 1),))
    design = replace(
        design, classified=replace(part.with_locations(table), tune=tune, armor=(vest,))
    )
    nearby, goals = _nearby(rng, design, vary), []
    for number in range(rng.randint(2, 4)):
        near = nearby if rng.random() < 0.8 else _nearby(rng, design, vary)
        made = _random_goal(rng, f"goal {number}", near)
        if rng.random() < 0.5:
            others = {"toughness": rng.randint(1, 5), "cool": rng.randint(0, 2), "armor": "vest"}
            others["location"] = rng.choice(table.names)
            if "weapon" in dict(made.axes) or rng.random() < 0.4:
                others["weapon"] = rng.choice(("club", "axe"))
            else:
                others |= {"table": rng.choice(table.tables), "df": rng.randint(1, 4)}
            versus = rng.sample(sorted(others.items()), rng.randint(1, 3))
            made = _bounded(rng, replace(made, versus=tuple(versus)), near)
        goals.append(made)
    return replace(design, goals=tuple(goals))


def survival_design(seed, vary):
    """A tasteful design with one or two goals on survival in place of some of its own."""
    rng = random.Random(f"{seed} {vary} survival")
    design = tasteful_design(seed, vary)
    goals = list(design.goals[: rng.randint(0, 2)])
    for number in range(rng.randint(1, 2)):
        axes = {"weapon": (rng.choice(("club", "axe")),), "toughness": (1, 2)[: rng.randint(1, 2)]}
        axes |= {"cool_pool": (0,), "within": (rng.randint(1, 4),)}
        versus = rng.choice((None, None, {"weapon": "axe"}, {"within": 1}))
        made = goal(f"lasts {number}", "p_down", over="each", versus=versus, **axes)
        goals.append(_bounded(rng, replace(made, asks="survive"), _nearby(rng, design, vary)))
    return replace(design, goals=tuple(goals))


EFFECTS = Effect("Cut"), Effect("Lame", also=("Cut",)), Effect("Bleeds", down_after=2)


def with_effects(design, headers, cells):
    """`cells` gives a row's texts, one for each header."""
    table = design.classified.locations
    rows = tuple(replace(row, texts=tuple(cells(row))) for row in table.rows)
    part = design.classified.with_locations(replace(table, rows=rows, text_headers=headers))
    return replace(design, classified=replace(part, effects=EFFECTS))


def effects_design(seed, vary, survival=False):
    """Effects at any degrees, so more damage may give less of one; at times formula thresholds."""
    rng = random.Random(f"{seed} {vary} effects")
    design = random_design(rng.random(), vary)
    if rng.random() < 0.4:
        design = design.with_switch("thresholds", [1, "toughness + 2", "2 * toughness + 3"])
    headers, first = ("0DI", "1DI", "2DI", "2DI blunt", "3DI"), {}

    def cells(row):
        texts = [rng.choice(("", "", "", "Cut", "Lame", "Bleeds", "Cut;Bleeds")) for _ in headers]
        return first.setdefault(row.location, texts) if "ranges" in vary else texts

    design = with_effects(design, headers, cells)
    nearby, names, goals = _nearby(rng, design, vary), [it.name for it in EFFECTS], []
    for number in range(rng.randint(2, 3)):
        near = nearby if rng.random() < 0.8 else _nearby(rng, design, vary)
        made = _random_goal(rng, f"goal {number}", near)
        counted = "effect", tuple(rng.sample(names, rng.randint(1, 2)))
        versus = made.versus + (("effect", rng.choice(names)),) * (rng.random() < 0.3)
        made = replace(made, metric="p_effect", axes=(*made.axes, counted), versus=versus)
        goals.append(_bounded(rng, made, near))
    if survival:
        axes = {"weapon": ("club",), "toughness": (2,), "cool_pool": (0,), "within": (2,)}
        goals[0] = _bounded(rng, replace(goal("lasts", "p_down", **axes), asks="survive"), nearby)
    return replace(design, goals=tuple(goals))


def hard_design():
    """Exact shares of a d10000 over 40 uneven rows: a fix exists, but it is hard to find."""
    rng = random.Random(1)
    rows = [(f"spot {n}", rng.randint(100, 380), rng.randint(1, 9)) for n in range(40)]
    meant = [rng.randint(1, 9) for _ in rows]
    die, goals = sum(row[1] for row in rows), []
    for toughness in range(1, 9):
        hurt = sum(row[1] for row, rating in zip(rows, meant, strict=True) if rating > toughness)
        axes = {"table": "blunt", "df": 1, "toughness": toughness}
        goals.append(goal(f"T{toughness}", "p_1di_plus", hurt / die, hurt / die, **axes))
    return make(rows, goals)
