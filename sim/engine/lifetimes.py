"""How many attacks a target lasts: what the two games' survival figures have in common."""

from typing import NamedTuple

import numpy as np

from sim.core import limits
from sim.engine.arrays import Floats, Ints
from sim.engine.estimates import Estimate, exactly, sampled_mean, wilson

FIGURES = ("p_down", "mean_attacks")


class Survival(NamedTuple):
    p_down: Estimate  # within 1, 2, 3 ... attacks
    mean_attacks: Estimate

    @classmethod
    def exact(cls, p_down: Floats, mean_attacks: float) -> "Survival":
        return cls(exactly(np.clip(p_down, 0, 1)), exactly(np.array(mean_attacks, dtype=float)))

    @classmethod
    def never(cls) -> "Survival":
        """A target that can't be put down. That is known, so it needs no trials."""
        return cls.exact(np.zeros(limits.WITHIN), np.inf)

    @classmethod
    def sampled(cls, tally: Floats) -> "Survival":
        """From the sum of the blocks' `tally_lifetimes`."""
        counts, total, squares = tally[:-2], tally[-2], tally[-1]
        trials = counts.sum()
        mean = np.array(total / trials)
        return cls(
            wilson(counts[1:-1].cumsum() / trials, trials),
            sampled_mean(mean, squares / trials - mean**2, trials, 1, np.inf),
        )

    def within(self, attacks: Ints) -> Estimate:
        return Estimate(*(values[attacks - 1] for values in self.p_down))


def tally_lifetimes(attacks: Floats) -> Floats:
    """Counts of each lifetime up to the limit of `within`, then their sum and sum of squares."""
    capped = np.minimum(attacks, limits.WITHIN + 1).astype(np.intp)
    counts = np.bincount(capped, minlength=limits.WITHIN + 2)
    return np.append(counts, [attacks.sum(), np.square(attacks).sum()])


def attacks_until_change(rng: np.random.Generator, chance: float | Floats, trials: int) -> Floats:
    """Skips a run of attacks that change nothing with one geometric draw.

    In floats, since `Generator.geometric` overflows when the chance is tiny.
    """
    with np.errstate(divide="ignore"):
        rate = -np.log1p(-np.asarray(chance, dtype=float))
    attacks = rng.standard_exponential(trials)
    attacks /= rate
    np.floor(attacks, out=attacks)
    attacks += 1
    return attacks
