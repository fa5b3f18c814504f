"""The formulas beside Classified's two sheets, which may share a workbook."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from sim.classified.section import ClassifiedDesign
from sim.classified.weapons_sheet import WeaponsSheet
from sim.tables.calculated import CellTexts, current_sheet, current_texts, new_texts, sheet_values
from sim.tables.formulas import Formulas, read_formulas
from sim.tables.sheet import Sheet, Source


def formulas_beside(part: ClassifiedDesign, source: Source) -> Formulas:
    """Those of the workbook that one of the design's sheets is in."""
    tabs = tuple(each.tab for each in part.sources if each.workbook == source.workbook)
    return read_formulas(source.workbook, tabs)


def values_beside(part: ClassifiedDesign, source: Source, *, edited: bool = True) -> CellTexts:
    """What the design takes from each cell of that workbook: now, or else when it was read."""
    own = part.sheet.source.workbook == source.workbook
    values = sheet_values(part.sheet, edited=edited) if own else {}
    weapons = part.edited_weapons_sheet() if edited else part.weapons_sheet
    if weapons and weapons.source.workbook == source.workbook:
        for row in weapons.rows:
            values |= {(weapons.source.tab, x): value for x, value in row.values().items()}
    return values


def current_sheets(part: ClassifiedDesign) -> tuple[Sheet, WeaponsSheet | None]:
    """The sheets to save or print: no text in them was calculated from a value since edited."""
    sheet, weapons = part.sheet, part.edited_weapons_sheet()
    if weapons == part.weapons_sheet and not sheet.edited:
        return sheet, weapons
    return sheets_with(part, partial(_new_texts, part))


def sheets_with(
    part: ClassifiedDesign, new_texts_in: Callable[[Source], dict[str, str]]
) -> tuple[Sheet, WeaponsSheet | None]:
    """Each with its new texts, by address."""
    weapons = part.edited_weapons_sheet()
    sheet = current_sheet(part.sheet, new_texts_in(part.sheet.source))
    if weapons:
        rows, source = weapons.rows, weapons.source
        by_address = [dict(zip(row.text_addresses, row.texts, strict=True)) for row in rows]
        numbers = [address for row in rows for address in row.values()]
        new = new_texts_in(source)
        texts = current_texts(source, weapons.text_headers, by_address, numbers, new)
        rows = tuple(replace(row, texts=each) for row, each in zip(rows, texts, strict=True))
        weapons = replace(weapons, rows=rows)
    return sheet, weapons


def _new_texts(part: ClassifiedDesign, source: Source) -> dict[str, str]:
    if not source.workbook:
        return {}
    old, new = (values_beside(part, source, edited=edited) for edited in (False, True))
    return new_texts(source, formulas_beside(part, source), old, new)
