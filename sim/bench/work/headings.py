"""What a row or a column is known by, wherever it moves to."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from sim.core.text import fold

_START = "the start"


@dataclass(frozen=True)
class Heading:
    """A row or a column, as the file had it."""

    number: int
    name: str
    label: str  # which no other has; empty if it is blank
    # A blank one is known by how far it is past another: the last, unless `after` has a label.
    past: int = 0
    after: str = ""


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
        return {_START: -1} | {label: number for number, label in self.labels.items()}

    @cached_property
    def _last(self) -> int:
        return max(self.names, default=0)

    def at(self, number: int) -> Heading:
        if number in self.names:
            return Heading(number, fold(self.names[number]), self.labels[number])
        if number > self._last:
            return Heading(number, "", "", number - self._last)
        before = max((each for each in self.names if each < number), default=-1)
        return Heading(number, "", "", number - before, self.labels.get(before, _START))

    def find(self, heading: Heading, name: str) -> int | None:
        """Where it is now. `name` is the one that it has once it is edited."""
        if heading.label in self._numbers:
            return self._numbers[heading.label]
        if name and name != heading.name:  # the file may have gained the new name
            if fold(self.names.get(heading.number, "")) == name:
                return heading.number
            if _label(name) in self._numbers:
                return self._numbers[_label(name)]
        if heading.after in self._numbers:
            number = self._numbers[heading.after] + heading.past
            return None if number in self.names else number
        return None if heading.label or heading.after else self._last + heading.past


def _label(words: str, place: int = 1, total: int = 1) -> str:
    return f"{words} ({place} of {total})"
