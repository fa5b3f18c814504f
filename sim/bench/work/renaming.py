"""A new name in a design file's values alone, as when it is merged with what the file gained."""

import pickle
from functools import lru_cache
from typing import Any

from sim.bench.work.references import NAMED_BY, Rewriting, thing_at
from sim.classified import design_file
from sim.core.errors import Faults
from sim.core.text import fold
from sim.core.toml import TOP, Section
from sim.design.document import Keys, Values, by_name, differences, value_at, with_key, with_value
from sim.design.model import Design
from sim.hero import design_file as hero_file
from sim.tables.locations import LocationTable
from sim.tables.sheet import Sheet


def with_name(values: Values, keys: Keys, name: str) -> Values:
    """A copy in which the thing has this name, wherever it is used."""
    if with_key(values, keys, name) is values:
        return values
    for place, new, is_key in [*uses(values, keys, name), (keys, name, True)]:
        values = (with_key if is_key else with_value)(values, place, new)
    return values


def uses(values: Values, keys: Keys, name: str) -> list[tuple[Keys, Any, bool]]:
    """Of the thing at `keys`: each place, what it becomes, and whether it is a key. In order."""
    is_used = fold(keys[-2]) in (*NAMED_BY, "groups") and len(keys) < 4
    return _uses(pickle.dumps(values), keys, name) if is_used else []


@lru_cache(maxsize=256)
def _uses(pickled: bytes, keys: Keys, name: str) -> list[tuple[Keys, Any, bool]]:
    """Every edit asks again for each unsaved rename, and a table can't be a cache's key."""
    values = pickle.loads(pickled)
    top = Section(values, TOP, ["classified", "hero"], Faults())
    own = top.section("classified", design_file.KEYS), top.section("hero", hero_file.KEYS)
    # With no sheet to hand, a group's paths are known by the tables that the weapons name.
    weapons = by_name(own[0].raw.get("weapons")).values()
    sheet = Sheet(LocationTable(tuple(str(value_at(x, ("table",))) for x in weapons), ()))
    design = Design("", "", design_file.read(own[0], sheet), hero_file.read(own[1]))
    thing = thing_at(design, keys)
    new = Rewriting(design, values, lambda _, used, old: [name if used == thing else old])
    for place, key in new.new_keys:
        values = with_key(values, place, key)
    changed = ((place, value, False) for place, value in differences(values, new.values))
    return [*((place, key, True) for place, key in new.new_keys), *changed]
