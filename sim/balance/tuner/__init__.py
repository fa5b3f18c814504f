"""The fewest steps that meet every Classified goal, by integer programming.

`search_space` and `taste` say what may change, and `model`, `taste_rows` and `goal_rows` write that
and the goals as a programme, less the damage formula's `gaps`. `fixes` has it solved and confirms
each answer; `conflict`, `loosen` and `unlock` explain failure.
"""

from sim.balance.tuner.cell_lines import sheet_change_lines
from sim.balance.tuner.result import Tuning
from sim.balance.tuner.tuning import tune, tune_without_clock
from sim.balance.tuner.wording import closest_words, tuning_lines

__all__ = [
    "Tuning",
    "closest_words",
    "sheet_change_lines",
    "tune",
    "tune_without_clock",
    "tuning_lines",
]
