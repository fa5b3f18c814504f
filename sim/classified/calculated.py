"""What a design's edits do to the cells that its sheets calculate."""

from collections import ChainMap
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TypeVar

from sim.classified.section import ClassifiedDesign
from sim.classified.weapons_sheet import WeaponRow, WeaponsSheet
from sim.core.listener import notice
from sim.core.text import listing, printable, quote
from sim.tables.cell_values import rating_values, roll_values
from sim.tables.formulas import Cell, Formulas, read_formulas
from sim.tables.locations import Row
from sim.tables.sheet import Sheet, Source

OUT_OF_DATE = "(out of date)"
AnyRow = TypeVar("AnyRow", Row, WeaponRow)


def formulas_beside(part: ClassifiedDesign, source: Source) -> Formulas:
    """Those of the workbook that one of the design's sheets is in."""
    tabs = tuple(each.tab for each in part.sources if each.workbook == source.workbook)
    return read_formulas(source.workbook, tabs)


def values_beside(
    part: ClassifiedDesign, source: Source, *, edited: bool = True
) -> dict[Cell, str]:
    """What the design takes from each cell of that workbook: now, or else when it was read."""
    values: dict[Cell, str] = {}
    sheet, weapons = part.sheet, part.edited_weapons_sheet() if edited else part.weapons_sheet
    if sheet.as_read and sheet.source.workbook == source.workbook:
        for index, row in enumerate((sheet if edited else sheet.as_read).locations.rows):
            pairs = (*roll_values(sheet, index, row).items(), *rating_values(sheet, index, row))
            values |= {(sheet.source.tab, address): value for address, value in pairs}
    if weapons and weapons.source.workbook == source.workbook:
        for each in weapons.rows:
            values |= {(weapons.source.tab, x): value for x, value in each.values().items()}
    return values


def current_sheets(part: ClassifiedDesign) -> tuple[Sheet, WeaponsSheet | None]:
    """The sheets to save or print: no text in them was calculated from a value since edited."""
    sheet, weapons = part.sheet, part.edited_weapons_sheet()
    read = sheet.as_read
    if weapons == part.weapons_sheet and (not read or read.locations.rows == sheet.locations.rows):
        return sheet, weapons
    if read:
        stale, rows = _stale(part, sheet.source), []
        for index, row in enumerate(sheet.locations.rows):
            # A column that counts the faces is given their new number.
            addresses = [read.address(index, column) for column in read.texts]
            rows.append(
                _with_texts(row, addresses, ChainMap(roll_values(sheet, index, row), stale))
            )
        _tell(sheet.source, sheet.locations.text_headers, [row.texts for row in rows])
        sheet = replace(sheet, locations=replace(sheet.locations, rows=tuple(rows)))
    if weapons:
        stale = _stale(part, weapons.source)
        marked = tuple(_with_texts(row, row.text_addresses, stale) for row in weapons.rows)
        _tell(weapons.source, weapons.text_headers, [row.texts for row in marked])
        weapons = replace(weapons, rows=marked)
    return sheet, weapons


def _with_texts(row: AnyRow, addresses: Sequence[str], new: Mapping[str, str]) -> AnyRow:
    return replace(row, texts=tuple(map(new.get, addresses, row.texts)))


def _stale(part: ClassifiedDesign, source: Source) -> dict[str, str]:
    """The mark for each formula of this tab that uses an edited value, by address."""
    if not source.workbook:
        return {}
    old, new = (values_beside(part, source, edited=edited) for edited in (False, True))
    changed = [cell for cell in new if new[cell] != old[cell]]
    if not changed:
        return {}
    formulas, seen = formulas_beside(part, source), set(changed)
    reached = formulas.dependents(changed, seen, new) + formulas.maybe_dependents(seen, new)
    # A table can't be marked, as the design runs on its numbers.
    read, tab = part.sheet.as_read, part.sheet.source.tab
    if read and source is part.sheet.source:
        kept = set(reached)
        for header, column in zip(read.locations.headers, read.tables, strict=True):
            if any((tab, read.address(row, column)) in kept for row in range(len(read.lines))):
                notice(
                    f"{_name(source)}: the table {quote(header)} has formulas that use edited "
                    "cells; they were not recalculated, and the design keeps their old values"
                )
    return {address: OUT_OF_DATE for tab, address in reached if tab == source.tab}


def _tell(source: Source, headers: tuple[str, ...], texts: list[tuple[str, ...]]) -> None:
    marked = [name for n, name in enumerate(headers) if any(x[n] == OUT_OF_DATE for x in texts)]
    if marked and source.workbook:
        notice(
            f"{_name(source)}: formulas under {listing(map(quote, marked))} use edited cells, so "
            f"their old results are written as {OUT_OF_DATE}"
        )


def _name(source: Source) -> str:
    return f"{printable(str(source.path))}, tab {quote(source.tab)}"
