"""The few pairs of sides that stand for a design's scenes."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product

from sim.engine.lists import spread
from sim.engine.sides import Scene

MATCHUPS = 8  # pairs of sides, over all the scenes


def pairs_of_sides(scene: Scene) -> int:
    return len(scene.a) * len(scene.b)


def matchups(scenes: Sequence[Scene]) -> list[Scene]:
    """Dealt to the scenes in turn. One with a range of sides is played at some, evenly spaced."""
    sizes = list(map(pairs_of_sides, scenes))
    dealt = [at for turn in range(MATCHUPS) for at, size in enumerate(sizes) if turn < size]
    shares = [dealt[:MATCHUPS].count(at) for at in range(len(scenes))]
    return [
        replace(scene, a=(a,), b=(b,))
        for scene, most in zip(scenes[:MATCHUPS], shares, strict=False)
        for a, b in spread(product(spread(scene.a, most), spread(scene.b, most)), most)
    ]


def numbered(rows: Sequence[Scene]) -> tuple[Scene, ...]:
    """Each named by its place, since several may be of one scene."""
    return tuple(replace(row, name=f"row {place}") for place, row in enumerate(rows))
