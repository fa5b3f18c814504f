"""One cell of the designer's own sheet that a fix changes."""

from dataclasses import dataclass


@dataclass(frozen=True)
class CellChange:
    """What to type in one cell of the designer's own sheet."""

    tab: str | None
    address: str
    value: str
