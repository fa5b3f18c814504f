"""One cell's figures as they would be sampled without hitlab. Each gives the cell's means.

Textbook numpy works in 4,096-row chunks, which is up to ten times faster than one big array.
They count fewer figures than hitlab does, and no intervals.
"""

import random
from collections.abc import Callable

import icepool
import numpy as np

CHUNK = 4_096
DEFENSE, CON, STUN = 25, 23, 40  # all of the defense is resistant
DF, TOUGHNESS = 6, 5
# The starter's lethal rating for each face of the d100.
RATINGS = np.repeat([6, 6, 5, 5, 5, 3, 3, 5, 4, 4, 2, 4], [7, 3, 18, 12, 3, 10, 14, 6, 12, 4, 7, 4])
_RATING_LIST = RATINGS.tolist()
# HERO's locations, by the 3d6 roll less 3.
_STUNX, _STUN_HALVES, _BODY_HALVES = np.repeat(
    [
        [5, 1, 2, 3, 3, 4, 4, 2, 2, 1],
        [4, 1, 1, 2, 2, 3, 3, 2, 1, 1],
        [4, 1, 1, 2, 2, 2, 4, 2, 1, 1],
    ],
    [3, 1, 2, 1, 2, 1, 1, 1, 2, 2],
    axis=1,
)


def _hero_sums(stun: np.ndarray, body: np.ndarray) -> list[int]:
    return _taken_sums(np.maximum(stun - DEFENSE, 0), np.maximum(body - DEFENSE, 0))


def _taken_sums(stun: np.ndarray, body: np.ndarray) -> list[int]:
    return [stun.sum(), body.sum(), np.count_nonzero(stun > CON), np.count_nonzero(stun >= STUN)]


def _numpy_normal(rng: np.random.Generator) -> list[int]:
    faces = rng.integers(1, 7, (CHUNK, 12))
    return _hero_sums(faces.sum(axis=1), (faces > 1).sum(axis=1) + (faces == 6).sum(axis=1))


def _numpy_killing(rng: np.random.Generator) -> list[int]:
    body = rng.integers(1, 7, (CHUNK, 4)).sum(axis=1)
    return _hero_sums(body * (rng.integers(1, 7, CHUNK) - 1), body)


def _located(rng: np.random.Generator) -> np.ndarray:
    return rng.integers(1, 7, (CHUNK, 3)).sum(axis=1) - 3


def _located_sums(stun: np.ndarray, body: np.ndarray, where: np.ndarray) -> list[int]:
    """`stun` has been through the defense."""
    return _taken_sums(stun, np.maximum(body - DEFENSE, 0) * _BODY_HALVES[where] // 2)


def _numpy_normal_located(rng: np.random.Generator) -> list[int]:
    faces, where = rng.integers(1, 7, (CHUNK, 12)), _located(rng)
    stun = np.maximum(faces.sum(axis=1) - DEFENSE, 0) * _STUN_HALVES[where] // 2
    return _located_sums(stun, (faces > 1).sum(axis=1) + (faces == 6).sum(axis=1), where)


def _numpy_killing_located(rng: np.random.Generator) -> list[int]:
    body, where = rng.integers(1, 7, (CHUNK, 2)).sum(axis=1), _located(rng)
    return _located_sums(np.maximum(body * _STUNX[where] - DEFENSE, 0), body, where)


def _numpy_d100(rng: np.random.Generator) -> list[int]:
    damage = RATINGS[rng.integers(0, 100, CHUNK)] * DF
    return [damage.sum(), *(np.count_nonzero(damage > times * TOUGHNESS) for times in (1, 3, 5))]


def textbook_numpy(attack: str, trials: int, located: bool = False) -> np.ndarray:
    plain = {"12d6": _numpy_normal, "4d6K": _numpy_killing, "d100": _numpy_d100}
    with_locations = {"12d6": _numpy_normal_located, "2d6K": _numpy_killing_located}
    chunk = (with_locations if located else plain)[attack]
    rng = np.random.default_rng(0)
    return np.sum([chunk(rng) for _ in range(trials // CHUNK)], axis=0) / trials


def _hero_hit(stun: int, body: int) -> tuple[int, ...]:
    stun = max(stun - DEFENSE, 0)
    return stun, max(body - DEFENSE, 0), stun > CON, stun >= STUN


def _classified_hit(rating: int) -> tuple[int, ...]:
    damage = rating * DF
    return damage, damage > TOUGHNESS, damage > 3 * TOUGHNESS, damage > 5 * TOUGHNESS


def _means(hit: Callable[[], tuple[int, ...]], trials: int) -> list[float]:
    return [sum(column) / trials for column in zip(*(hit() for _ in range(trials)), strict=True)]


def plain_python(attack: str, trials: int) -> list[float]:
    rng = random.Random(0)

    def normal() -> tuple[int, ...]:
        faces = rng.choices(range(1, 7), k=12)
        return _hero_hit(sum(faces), 12 - faces.count(1) + faces.count(6))

    def killing() -> tuple[int, ...]:
        *faces, multiplier = rng.choices(range(1, 7), k=5)
        return _hero_hit(sum(faces) * (multiplier - 1), sum(faces))

    def d100() -> tuple[int, ...]:
        return _classified_hit(rng.choice(_RATING_LIST))

    return _means({"12d6": normal, "4d6K": killing, "d100": d100}[attack], trials)


def icepool_sampler(attack: str, trials: int) -> list[float]:
    """`Die.sample` draws a whole hit from its exact distribution, and rolls no dice."""
    d6 = icepool.d6
    if attack == "12d6":
        rolled = 12 @ d6.map(lambda face: icepool.Vector((face, (face > 1) + (face == 6))))
        die = rolled.map(_hero_hit, star=True)
    elif attack == "4d6K":
        die = icepool.map(lambda body, times: _hero_hit(body * times, body), 4 @ d6, d6 - 1)
    else:
        die = icepool.Die(_RATING_LIST).map(_classified_hit)
    return _means(die.sample, trials)
