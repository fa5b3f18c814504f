"""The fewest steps that meet every Classified goal, by integer programming.

`space` says what may change, `model` and `goal_rows` write that and the goals as a programme,
`fixes` has it solved and confirms each answer, and `conflict` and `unlock` explain a failure.
"""

from sim.balance.tuner.result import CellChange, Edit, Fix, GoalChange, SideEffect, Tuning
from sim.balance.tuner.tuning import tune, tune_without_clock
from sim.balance.tuner.wording import sheet_change_lines, tuning_lines

__all__ = [
    "CellChange",
    "Edit",
    "Fix",
    "GoalChange",
    "SideEffect",
    "Tuning",
    "sheet_change_lines",
    "tune",
    "tune_without_clock",
    "tuning_lines",
]
