"""How often the rolls of a row come up on several dice, like or unlike."""

from collections import Counter
from collections.abc import Sequence
from itertools import product

from sim.tables.die import Die
from sim.tables.rolls import OPEN, Rolls


def every_roll(dice: Die | Sequence[int]) -> Counter[int]:
    """The ways to get each roll. Unlike dice are given by their sides."""
    if isinstance(dice, Die):
        return Counter({roll: dice.ways([(n, n)]) for n, roll in enumerate(dice.rolls, 1)})
    return Counter(map(sum, product(*(range(1, sides + 1) for sides in dice))))


def ways_of(rolls: Rolls, every: Counter[int]) -> int:
    return sum(
        ways
        for low, high in rolls.spans
        for roll, ways in every.items()
        if (low == OPEN or low <= roll) and (high == OPEN or roll <= high)
    )
