"""The cells that a comparison looks at, and those of them that are worth listing."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from sim.balance.comparison.edit_rows import either, shared
from sim.balance.comparison.fates import moved_fates
from sim.balance.shifts import Shift, Shifts, shifts
from sim.classified.axes import DEFAULT_DF
from sim.classified.blows import workable_dfs
from sim.classified.game import CLASSIFIED
from sim.classified.injury import SERIOUS, effective_df, injury_at
from sim.classified.questions import SURVIVE, SWEEP
from sim.classified.section import ClassifiedDesign
from sim.classified.sites import Site
from sim.core.text import fold
from sim.design.model import Design, classified_part, hero_part
from sim.engine.arrays import Bools
from sim.hero.attack import Attack
from sim.hero.questions import SWEEP as HERO_SWEEP
from sim.output.labels import cell_words

HITS = 3
WITHIN = f"within {HITS} hits"
_COLUMNS = {
    **dict.fromkeys(("system", "cell", "figure"), str),
    **dict.fromkeys(("old", "new", "change"), float),
}
# What two attacks must share to be taken for one that was edited, the closest first.
_LIKENESSES: tuple[Callable[[Attack], object], ...] = (
    lambda attack: attack,
    lambda attack: replace(attack, dice=1, half=False, pips=0),
    lambda attack: (attack.dice, attack.half, attack.pips, attack.killing),
    lambda attack: (attack.killing, attack.mental, attack.nnd),
)
_AXES = {"table": str, "df": np.int64, "toughness": np.int64}
_Listed = Iterator[tuple[str, Shift]]  # each with its cell in words


def moved_cells(old: Design, new: Design) -> tuple[pd.DataFrame, frozenset[str]]:
    """Largest first; and the tables' cells that say nothing new beside a weapon's."""
    rows, repeats = [], set()
    for system, listed in (("classified", _classified), ("hero", _hero)):
        if getattr(old, system) and getattr(new, system):
            for cell, shift in listed(old, new):
                rows.append((system, cell, shift.figure, shift.old, shift.new, shift.change))
                if "weapon" in shift.cell and "within" not in shift.cell and not shift.effect:
                    repeats.add(_words(shift, _AXES))
    cells = pd.DataFrame(rows, columns=list(_COLUMNS)).astype(_COLUMNS)
    cells = cells.sort_values("change", key=lambda x: -x.abs(), kind="stable", ignore_index=True)
    return cells, frozenset(repeats)


def _where(moved: Shifts, kept: Bools | bool = True) -> Iterator[Shift]:
    return map(moved.at, np.flatnonzero(kept & (moved.sizes > 0)).tolist())


def _classified(old: Design, new: Design) -> _Listed:
    """The weapons that both have, then the tables, several hits and the scenes."""
    was, now = classified_part(old), classified_part(new)
    toughness, cools = sorted({*was.toughness, *now.toughness}), sorted({0, *was.cool, *now.cool})
    weapons = [name for _, name in shared(old.weapons, new.weapons)]
    blows: dict[str, object] = {"weapon": weapons, "toughness": toughness}
    by_weapon = list(_one_hit(old, new, blows, cools, effects=True)) if weapons else []
    yield from by_weapon
    if cells := table_cells(was, now, cools):
        untold = not any(shift.effect for _, shift in by_weapon)
        yield from _one_hit(old, new, cells | {"df": cells["df"] or DEFAULT_DF}, cools, untold)
    if compares_several_hits(old, new):
        cells = {"weapon": weapons, "toughness": toughness, "cool_pool": 0, "within": HITS}
        for shift in _where(shifts(SURVIVE, cells, old, new, ["p_down"])):
            yield f"{_words(shift)}, {WITHIN}", shift
    yield from moved_fates(old, new)


def table_cells(
    old: ClassifiedDesign, new: ClassifiedDesign, cools: Sequence[int]
) -> dict[str, object]:
    """Of the tables that both have, if any. A formula need have no answer where no weapon goes."""
    tables = shared(old.locations.tables, new.locations.tables)
    if not tables:
        return {}
    toughness, dfs = sorted({*old.toughness, *new.toughness}), list(DEFAULT_DF)
    for part, names in zip((old, new), zip(*tables, strict=True), strict=True):
        dfs = workable_dfs(part, names, dfs, toughness, cools)
    return {"table": [name for _, name in tables], "df": dfs, "toughness": toughness}


def compares_several_hits(old: Design, new: Design) -> bool:
    """Whether they share a weapon, and differ in what puts a target down, which one hit hides."""

    def values(design: Design) -> Iterator[object]:
        part = classified_part(design)
        locations = part.locations
        for name, switch in CLASSIFIED.switches.items():
            if "survive" in switch.affects and "sweep" not in switch.affects:
                value = getattr(part.rules, name)
                if switch.names:  # a group may keep its name and change its members
                    value = {fold(locations.row_locations[row]) for row in locations.rows_in(value)}
                yield value
        yield _downing_cells(part) if part.effects else None

    return bool(shared(old.weapons, new.weapons)) and list(values(old)) != list(values(new))


def _downing_cells(part: ClassifiedDesign) -> set[tuple[str, str, int]]:
    """Each table, location and degree that puts a target down, at once or after some turns."""
    degrees, places = np.arange(part.rules.top + 1)[:, None], part.locations.row_locations
    return {
        (fold(table), fold(places[row]), degree)
        for table in part.locations.tables
        for degree, row in np.argwhere(
            ~injury_at(part, Site.by_row(part, table), degrees, part.firm_down_at).is_safe
        ).tolist()
    }


def _names(part: ClassifiedDesign, *names: str) -> bool:
    return not part.rules.damage_formula.names.isdisjoint(names)


def _one_hit(
    old: Design, new: Design, blows: Mapping[str, object], cools: list[int], effects: bool
) -> _Listed:
    """Without armor, and then with each that both have. Each effect is listed by itself."""
    was, now, cells = classified_part(old), classified_part(new), {**blows, "cool": cools}

    def each(moved: Shifts) -> list[Shifts]:
        return [moved, *map(moved.of, moved.effects)]

    unarmored = each(shifts(SWEEP, cells, old, new, effects=effects))
    fresh = ~_repeats_a_table(was, now, unarmored[0])
    for bare in unarmored:
        for shift in _where(bare, fresh & _more_than_with_less_cool(bare, len(cools))):
            yield _words(shift), shift
    for _, armor in shared(was.armor, now.armor):
        # Armor that a formula ignores isn't asked for, which would bring a notice.
        before, after = (
            {"armor": armor.name if _names(it, "armor") else None} for it in (was, now)
        )
        armored = each(shifts(SWEEP, cells | before, old, new, instead=after, effects=effects))
        for bare, worn in zip(unarmored, armored, strict=True):
            kept = fresh & _more_than_with_less_cool(worn, len(cools)) & (worn.sizes > bare.sizes)
            for shift in _where(worn, kept):
                named = shift._replace(cell=shift.cell | {"armor": armor.name})
                yield _words(named), named


def _more_than_with_less_cool(moved: Shifts, cools: int) -> Bools:
    sizes = moved.sizes.reshape(-1, cools)
    with_less = np.zeros_like(sizes)
    with_less[:, 1:] = np.maximum.accumulate(sizes[:, :-1], axis=1)
    return (sizes > with_less).ravel()


def _repeats_a_table(old: ClassifiedDesign, new: ClassifiedDesign, moved: Shifts) -> Bools:
    """Where Cool only lowers the DF, a cell with Cool is one that is listed without."""
    was, now, cool = moved.old, moved.new, moved.new.axis("cool")
    if _names(old, "cool", "weapon_df") or _names(new, "cool", "weapon_df"):
        return np.zeros_like(cool, dtype=np.bool_)
    old_df = effective_df(old.rules, was.axis("df"), cool)
    new_df = effective_df(new.rules, now.axis("df"), cool)
    tables = set(shared(old.locations.tables, new.locations.tables))
    one_table = [pair in tables for pair in zip(was.axis("table"), now.axis("table"), strict=True)]
    listed = np.array(one_table) & (old_df == new_df) & np.isin(new_df, DEFAULT_DF)
    return np.asarray(listed & (cool > 0))


def _words(shift: Shift, axes: Iterable[str] = ("weapon", *_AXES)) -> str:
    was, now = shift.old_cell, shift.cell
    cell = {name: either(was[name], now[name]) for name in axes if name in now}
    rest = {"armor": now.get("armor"), "cool": now.get("cool") or None, "effect": shift.effect}
    return cell_words(cell | rest)


def _hero(old: Design, new: Design) -> _Listed:
    """Each attack of each character that both have, against each of them; then the default grid."""
    was, now = hero_part(old), hero_part(new)
    cast = shared(was.characters, now.characters)
    targets = [who.name for _, who in cast]
    for before, who in cast:
        for old_attack, attack in _paired_attacks(before.attacks, who.attacks):
            cells = {"attack": old_attack, "target": targets}
            blow = f"{who.name} ({either(old_attack, attack)})"
            for shift in _where(shifts(HERO_SWEEP, cells, old, new, instead={"attack": attack})):
                yield f"{blow} against {shift.cell['target']}", shift
    if (was.played().rules, was.locations) != (now.played().rules, now.locations):
        moved = _where(shifts(HERO_SWEEP, {}, old, new))
        # Each once, since every share of defense 0 is 0.
        yield from {cell_words(it.cell | {"edition": None}): it for it in moved}.items()


def _paired_attacks(old: Iterable[Attack], new: Iterable[Attack]) -> list[tuple[Attack, Attack]]:
    """An attack that was only added or removed has no partner."""
    old, new, pairs = list(old), list(new), []
    for likeness in _LIKENESSES:
        for now in list(new):
            if was := next((each for each in old if likeness(each) == likeness(now)), None):
                pairs.append((was, now))
                old.remove(was)
                new.remove(now)
    return [*pairs, (old[0], new[0])] if len(old) == len(new) == 1 else pairs


def heat_grid(old: Design, new: Design, degree: int = SERIOUS) -> pd.DataFrame:
    """For this degree or worse, or else for the highest that both have."""
    was, now = old.classified, new.classified
    degree = min([degree, *(part.rules.top for part in (was, now) if part)])
    figure = f"p_{degree}di_plus"
    types = _AXES | {f"{figure}_old": float, f"{figure}_new": float}
    cells = table_cells(was, now, cools=[0]) if was and now else {}
    if not cells.get("df"):
        return pd.DataFrame(columns=list(types)).astype(types)
    moved = shifts(SWEEP, cells | {"cool": 0}, old, new, [figure])
    columns = [*map(moved.new.axis, _AXES), moved.old.values(figure), moved.new.values(figure)]
    return pd.DataFrame(dict(zip(types, columns, strict=True))).astype(types)
