"""A game's sheets as they are after edits, and the formulas beside them in a workbook."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Protocol

from sim.tables.calculated import CellTexts, current_sheet, current_texts, new_texts, sheet_values
from sim.tables.cells.formulas import Formulas, read_formulas
from sim.tables.lists.entries import EntrySheet, Lists
from sim.tables.sheet import Sheet, Source


class Part(Protocol):
    """A game's part of a design. It has each list's entries under that list's key."""

    @property
    def sheet(self) -> Sheet: ...
    @property
    def lists(self) -> Lists: ...
    @property
    def sources(self) -> list[Source]: ...
    @property
    def played_texts(self) -> Sequence[int]: ...


def edited_lists(part: Part) -> Lists:
    return {key: sheet.with_entries(getattr(part, key)) for key, sheet in part.lists.items()}


def formulas_beside(part: Part, source: Source) -> Formulas:
    """Those of the workbook that one of the design's sheets is in."""
    tabs = tuple(each.tab for each in part.sources if each.workbook == source.workbook)
    return read_formulas(source.workbook, tabs)


def values_beside(part: Part, source: Source, *, edited: bool = True) -> CellTexts:
    """What the design takes from each cell of that workbook: now, or else when it was read."""
    own = part.sheet.source.workbook == source.workbook
    values = sheet_values(part.sheet, edited=edited) if own else {}
    for each in (edited_lists(part) if edited else part.lists).values():
        if each.source.workbook == source.workbook:
            values |= {(each.source.tab, x): value for x, value in each.values().items()}
    return values


def current_sheets(part: Part) -> tuple[Sheet, Lists]:
    """The sheets to save or print: no text in them was calculated from a value since edited."""
    lists = edited_lists(part)
    if lists == part.lists and not part.sheet.edited:
        return part.sheet, lists
    return sheets_with(part, partial(_new_texts, part))


def sheets_with(
    part: Part, new_texts_in: Callable[[Source], dict[str, str]]
) -> tuple[Sheet, Lists]:
    """Each with its new texts, by address."""
    sheet = current_sheet(part.sheet, new_texts_in(part.sheet.source), part.played_texts)
    lists = edited_lists(part).items()
    return sheet, {key: _list_with(each, new_texts_in(each.source)) for key, each in lists}


def list_copies(lists: Lists) -> tuple[dict[str, bytes], dict[str, object]]:
    """Their files in a saved design, and the keys that name those."""
    files = {each.kind.copy_name: each.csv() for each in lists.values()}
    keys: dict[str, object] = {}
    for each in lists.values():
        scratch = [each.text_headers[place] for place in each.scratch]
        values = each.kind.copy_name, {"scratch": scratch} if scratch else None
        keys.update(zip(each.kind.keys, values, strict=True))
    return files, keys


def _list_with(sheet: EntrySheet, new: dict[str, str]) -> EntrySheet:
    by_address = [
        {
            sheet.address(row.line, x): text
            for x, text in zip(sheet.text_columns, row.texts, strict=True)
        }
        for row in sheet.rows
    ]
    texts = current_texts(sheet.source, sheet.text_headers, by_address, [*sheet.values()], new)
    rows = (replace(row, texts=each) for row, each in zip(sheet.rows, texts, strict=True))
    return replace(sheet, rows=tuple(rows))


def _new_texts(part: Part, source: Source) -> dict[str, str]:
    if not source.workbook:
        return {}
    old, new = (values_beside(part, source, edited=edited) for edited in (False, True))
    return new_texts(source, formulas_beside(part, source), old, new)
