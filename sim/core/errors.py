"""Errors for bad input."""

from collections.abc import Iterator
from contextlib import contextmanager


class InputError(ValueError):
    """Bad input. Each argument is one fault, and the message lists them a line each."""

    @property
    def faults(self) -> tuple[str, ...]:
        return tuple(str(fault) for fault in self.args)

    def __str__(self) -> str:
        return "\n".join(self.faults)


@contextmanager
def at(place: str) -> Iterator[None]:
    """Say where the faults raised inside were found."""
    try:
        yield
    except InputError as error:
        raise InputError(*(f"{place}: {fault}" for fault in error.faults)) from None


class Faults:
    """Gathers faults, so that a designer hears of them all at once."""

    def __init__(self) -> None:
        self.found: list[str] = []

    def add(self, fault: str) -> None:
        self.found.append(fault)

    @contextmanager
    def at(self, place: str = "") -> Iterator[None]:
        """Note the faults raised inside, and carry on after the block."""
        try:
            yield
        except InputError as error:
            self.found += [f"{place}: {fault}" if place else fault for fault in error.faults]

    def raise_any(self) -> None:
        if self.found:
            raise InputError(*self.found)
