"""What a row or a column is known by, wherever it moves to."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from sim.core.text import fold


@dataclass(frozen=True)
class Heading:
    """A row or a column, as the file had it."""

    number: int
    name: str
    label: str  # which no other has; empty if it is blank
    past: int  # how far after the last it is


@dataclass(frozen=True)
class Headings:
    """All of a tab's rows, or all of its columns. Blank ones are in neither mapping."""

    names: Mapping[int, str]
    words: Mapping[int, str]  # the name, and whatever tells it from others of that name

    @cached_property
    def labels(self) -> dict[int, str]:
        """One that repeats is known by its place among the same number of its like."""
        folded = {number: fold(words) for number, words in self.words.items()}
        totals, so_far, labels = Counter(folded.values()), Counter[str](), {}
        for number, words in folded.items():
            so_far[words] += 1
            labels[number] = _label(words, so_far[words], totals[words])
        return labels

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {label: number for number, label in self.labels.items()}

    @cached_property
    def _last(self) -> int:
        return max(self.names, default=0)

    def at(self, number: int) -> Heading:
        name, label = fold(self.names.get(number, "")), self.labels.get(number, "")
        return Heading(number, name, label, 0 if label else max(number - self._last, 0))

    def find(self, heading: Heading, name: str) -> int | None:
        """Where it is now. `name` is the one that it has once it is edited."""
        there = self.at(heading.number)
        if heading.label in self._numbers:
            return self._numbers[heading.label]
        if there == heading or (name and there.name == name):
            return heading.number
        if name and _label(name) in self._numbers:  # the file has gained the new name
            return self._numbers[_label(name)]
        if heading.label:
            return None
        return self._last + heading.past if heading.past else heading.number


def _label(words: str, place: int = 1, total: int = 1) -> str:
    return f"{words} ({place} of {total})"
