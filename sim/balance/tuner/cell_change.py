"""One cell of the designer's own sheet that a fix changes."""

from dataclasses import dataclass


@dataclass(frozen=True)
class CellChange:
    """What to type in one cell of the designer's own sheet."""

    tab: str | None
    address: str
    value: str


@dataclass(frozen=True)
class FormulaCell:
    """A formula that a fix bears on. It has no `value`, since nothing is to be typed over it."""

    tab: str | None
    address: str
    formula: str
    # "changes" or "stays" if the design reads the cell; else "depends" or "may depend".
    role: str
    comes_to: str | None = None  # what it must give, if the design reads it
