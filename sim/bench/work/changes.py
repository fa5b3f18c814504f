"""What the designer does in one go."""

from dataclasses import dataclass

from sim.bench.work.merging import Edits


@dataclass(frozen=True)
class Change:
    words: str
    edits: tuple[Edits, ...] = ()
    name: str | None = None  # as in a Note
    settles: tuple[Edits, ...] = ()  # those that had no place, and are given up
