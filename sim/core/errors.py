"""Bad input. A fault holds its place and its mends as data, so nothing need read its English."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from itertools import takewhile
from pathlib import Path
from typing import Any, NamedTuple

KeyPath = tuple[str | int, ...]  # in a design file; a number is an entry of a list, from 0
# A line from 1 and a column from 0. A whole row has no column, and a whole column no line.
SheetCell = tuple[int | None, int | None]


@dataclass(frozen=True)
class Where:
    """A keyword, a file, a key of a design, or some cells of a sheet."""

    words: str = ""  # with none, the message doesn't start with it
    file: Path | None = None
    tab: str | None = None
    keys: KeyPath = ()
    cells: tuple[SheetCell, ...] = ()

    def __str__(self) -> str:
        return self.words


class Mend(NamedTuple):
    """One value to set in the design. None removes the key."""

    keys: KeyPath
    value: Any
    advice: str = ""  # how the message goes on where there is no button for it


@dataclass(frozen=True)
class Fault:
    text: str
    places: tuple[Where, ...] = ()  # the outermost first
    mends: tuple[Mend, ...] = field(default=(), compare=False)  # to choose from
    aside: str = ""  # ends the message, except for a reader who is at its place already
    to_paste: tuple[str, ...] = ()  # lines of a design file, which follow the message
    on_page: str = ""  # the bench's text, where `text` speaks of TOML, flags or commands

    def __str__(self) -> str:
        return self.worded("".join(mend.advice for mend in self.mends) + self.aside)

    def worded(self, end: str = "") -> str:
        return ": ".join([*filter(None, map(str, self.places)), self.text + end])

    @property
    def detail(self) -> str:
        """For a reader who is at its field on the bench, or in its sheet."""
        inner = takewhile(lambda each: not (each.keys or each.file), reversed(self.places))
        return Fault(self.on_page or self.text, tuple(inner)[::-1]).worded()

    @property
    def keys(self) -> KeyPath:
        return next((each.keys for each in reversed(self.places) if each.keys), ())

    @property
    def sheet(self) -> tuple[Path | None, str | None]:
        """The file and the tab that its cells are in."""
        return next(((x.file, x.tab) for x in reversed(self.places) if x.file), (None, None))

    @property
    def cells(self) -> list[SheetCell]:
        return [cell for each in self.places for cell in each.cells]

    def at(self, place: str | Where) -> "Fault":
        """With a place that goes before its text."""
        outer = Where(place) if isinstance(place, str) else place
        return replace(self, places=(outer, *self.places)) if place else self

    def about(self, *places: Where) -> "Fault":
        """With places that its text names itself."""
        return replace(self, places=(*self.places, *(replace(x, words="") for x in places)))

    def advising(self, lead: str, advice: "str | Fault | Mend | None") -> "Fault":
        """`lead` joins the advice to the text, as in ", or "."""
        if isinstance(advice, Mend):
            return replace(self, mends=(*self.mends, advice._replace(advice=lead + advice.advice)))
        if not advice:
            return self
        more = as_fault(advice)
        on_page = (self.on_page or self.text) + lead + (more.on_page or more.text)
        text = self.text + lead + more.text
        return replace(self, text=text, on_page="" if on_page == text else on_page)

    def ending(self, in_file: str, on_page: str) -> "Fault":
        """With one end for those who write the design file, and another for the bench."""
        return replace(
            self, text=self.text + in_file, on_page=(self.on_page or self.text) + on_page
        )


class Notice(str):
    """Text to any listener, with the record from which the bench words it in its own way."""

    fault: Fault

    def __new__(cls, said: str | Fault) -> "Notice":
        made = super().__new__(cls, said)
        made.fault = as_fault(said)
        return made


def as_fault(said: str | Fault) -> Fault:
    if isinstance(said, Notice):
        return said.fault
    return Fault(said) if isinstance(said, str) else said


class InputError(ValueError):
    """Bad input. Each argument is one fault, and the message lists them a line each."""

    def __init__(self, *faults: str | Fault) -> None:
        self.faults = tuple(map(as_fault, faults))
        super().__init__(*("\n".join([str(each), *each.to_paste]) for each in self.faults))

    def __str__(self) -> str:
        return "\n".join(self.args)


@contextmanager
def at(place: str | Where) -> Iterator[None]:
    """Say where the faults raised inside were found."""
    try:
        yield
    except InputError as error:
        raise InputError(*(fault.at(place) for fault in error.faults)) from None


class Faults:
    """Gathers faults, so that a designer hears of them all at once."""

    def __init__(self) -> None:
        self.found: list[Fault] = []

    def add(self, fault: str | Fault, *about: Where, at: str | Where = "") -> None:
        self.found.append(as_fault(fault).about(*about).at(at))

    @contextmanager
    def at(self, place: str | Where = "") -> Iterator[None]:
        """Note the faults raised inside, and carry on after the block."""
        try:
            yield
        except InputError as error:
            self.found += [fault.at(place) for fault in error.faults]

    def raise_any(self) -> None:
        if self.found:
            raise InputError(*self.found)
