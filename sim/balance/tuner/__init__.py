"""The fewest steps that meet a design's goals.

`search_space` and `taste` say what may change. `model`, `shares` and `goal_rows` write that and the
goals as a `programme`, and `fixes` has it solved and confirms each answer. Other goals than
Classified's on one hit, and free values, go to `search`. `conflict` and `unlock` explain failure,
and `offers` finds values to free.
"""

from sim.balance.tuner.result import Tuning
from sim.balance.tuner.tuning import tune, tune_without_clock, tuned_goals
from sim.balance.tuner.wording import (
    closest_words,
    headlines,
    sheet_change_lines,
    side_effect_words,
    tuning_lines,
)

__all__ = [
    "Tuning",
    "closest_words",
    "headlines",
    "sheet_change_lines",
    "side_effect_words",
    "tune",
    "tune_without_clock",
    "tuned_goals",
    "tuning_lines",
]
