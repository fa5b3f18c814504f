"""A workbook's formulas, and which of them depend on which cells."""

from collections.abc import Collection, Container, Iterable
from contextlib import suppress
from functools import cached_property, lru_cache

import numpy as np

from sim.core.errors import InputError
from sim.core.listener import check_cancelled
from sim.engine.arrays import Ints
from sim.tables.cells.file_formats import read_workbook
from sim.tables.cells.formula_text import formula_text, references
from sim.tables.cells.worksheet import Worksheet, address_of
from sim.tables.cells.xlsx import position

TabCell = tuple[str | None, str]  # a tab and an address

# Past either, tracing would be slow, so the formulas that are left count as untraced.
_MOST_FORMULAS, _MOST_CHARACTERS = 20_000, 500_000


class Formulas:
    def __init__(self, tabs: list[Worksheet], *, complete: bool = True) -> None:
        self.complete = complete and not any(tab.cut for tab in tabs)  # every tab was read
        self._names = tabs[0].names if tabs else {}
        self._tabs = {(x.name or "").lower(): n for n, x in enumerate(tabs) if not x.cut}
        self._written = {
            (tab.name, address_of(*place)): (written, place)
            for tab in tabs
            for place, written in tab.formulas.items()
        }
        self._cells = list(self._written)

    def __contains__(self, cell: TabCell) -> bool:
        return cell in self._written

    def text(self, cell: TabCell) -> str:
        return formula_text(*self._written[cell])

    @cached_property
    def _uses(self) -> tuple[Ints, frozenset[int]]:
        """A column for each range in use (formula, tab, area), and the formulas left untraced."""
        uses, untraced, characters = list[tuple[int, ...]](), set(), 0
        for index, cell in enumerate(self._cells):
            check_cancelled()
            characters += len(self._written[cell][0].text)
            within = index < _MOST_FORMULAS and characters <= _MOST_CHARACTERS
            found = references(self.text(cell), cell[0] or "", self._names) if within else None
            if found is None or any(tab not in self._tabs for tab, *_ in found):
                untraced.add(index)
            else:
                uses += ((index, self._tabs[each[0]], *each[1:]) for each in found)
        return np.array(uses, dtype=np.int64).reshape(-1, 6).T.copy(), frozenset(untraced)

    def dependents(
        self, changed: Iterable[TabCell], seen: set[TabCell], held: Container[TabCell] = ()
    ) -> list[TabCell]:
        """The formulas that use these cells, directly or not, and aren't yet in `seen`.

        They are added to it. A `held` cell keeps its value, so the search ends at it.
        """
        if not self._cells:
            return []
        users, tabs, top, left, bottom, right = self._uses[0]
        waiting, found = list(changed), list[int]()
        while waiting and len(users):
            check_cancelled()
            tab, address = waiting.pop()
            row, column = position(address)
            inside = (top <= row) & (row <= bottom) & (left <= column) & (column <= right)
            for index in users[inside & (tabs == self._tabs.get((tab or "").lower(), -1))].tolist():
                if (cell := self._cells[index]) not in seen:
                    seen.add(cell)
                    found.append(index)
                    waiting += [] if cell in held else [cell]
        return [self._cells[index] for index in sorted(found)]

    def reached(self, changed: Collection[TabCell], held: Container[TabCell]) -> list[TabCell]:
        """Every formula that may give another value once these cells change."""
        seen = set(changed)
        return self.dependents(changed, seen, held) + self.maybe_dependents(seen, held)

    def maybe_dependents(self, seen: set[TabCell], held: Container[TabCell] = ()) -> list[TabCell]:
        """Likewise those that may depend on any change: the untraced ones, and their users."""
        first = [cell for n in sorted(self._uses[1]) if (cell := self._cells[n]) not in seen]
        seen.update(first)
        if len(first) > _MOST_FORMULAS:
            rest = [cell for cell in self._cells if cell not in seen]
            seen.update(rest)
            return first + rest
        return first + self.dependents((x for x in first if x not in held), seen, held)


@lru_cache(maxsize=2)
def read_formulas(workbook: bytes, own_tabs: tuple[str | None, ...]) -> Formulas:
    """Those of every tab, or of `own_tabs` if the others are past a limit. No bytes have none."""
    if not workbook:
        return Formulas([])
    with suppress(InputError):
        tabs = read_workbook(workbook)
        return Formulas(sorted(tabs, key=lambda tab: tab.name not in own_tabs))
    own = [tab for name in dict.fromkeys(own_tabs) for tab in read_workbook(workbook, name)]
    return Formulas(own, complete=False)
