"""Characters, and the armor that they wear."""

from dataclasses import dataclass, fields

import numpy as np

from sim.engine.arrays import Ints
from sim.tables.locations import LocationTable

NO_ARMOR = "none"
POLICIES = ("steady", "planned", "clutch", "wary")
SCENE_POLICIES = tuple(each for each in POLICIES if each != "planned")


@dataclass(frozen=True)
class Armor:
    name: str
    points: tuple[tuple[str, int], ...] = ()  # by location or group

    def by_row(self, locations: LocationTable) -> Ints:
        """A location's own entry beats a group's, and of two groups the larger counts."""
        found = np.zeros(len(locations.rows), dtype=np.int64)
        own = set(locations.names)
        for place, points in sorted(self.points, key=lambda entry: (entry[0] in own, entry[1])):
            found[locations.rows_at(place)] = points
        found.flags.writeable = False
        return found


@dataclass(frozen=True)
class ClassifiedCharacter:
    name: str
    toughness: int
    skill: int
    weapon: str
    cool: int = 0
    policy: str = "clutch"
    armor: str = NO_ARMOR
    down_at: int | None = None  # or else the rules'


STATS = [field.name for field in fields(ClassifiedCharacter) if field.name != "name"]
