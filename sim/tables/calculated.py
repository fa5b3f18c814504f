"""Keeping old results of formulas out of an edited sheet's copy."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from sim.core.errors import Fault, Notice
from sim.core.listener import notice
from sim.core.text import listing, quote
from sim.tables.cell_values import rating_values, roll_values
from sim.tables.cells.formulas import Formulas, TabCell
from sim.tables.sheet import Sheet, Source

OUT_OF_DATE = "(out of date)"
CellTexts = dict[TabCell, str]


def sheet_values(sheet: Sheet, *, edited: bool) -> CellTexts:
    """What the design takes from each cell: now, or else when it was read."""
    values: CellTexts = {}
    rows = (sheet if edited else sheet.as_read).locations.rows if sheet.as_read else ()
    for index, row in enumerate(rows):
        pairs = (*roll_values(sheet, index, row).items(), *rating_values(sheet, index, row))
        values |= {(sheet.source.tab, address): value for address, value in pairs}
    return values


def new_texts(source: Source, formulas: Formulas, old: CellTexts, new: CellTexts) -> dict[str, str]:
    """By address on this tab: each edited value, and a mark for each formula that uses one."""
    changed = {cell: value for cell, value in new.items() if value != old.get(cell, "")}
    stale = formulas.reached(changed, held=new) if changed else []
    texts = dict.fromkeys(stale, OUT_OF_DATE) | changed
    return {address: text for (tab, address), text in texts.items() if tab == source.tab}


def current_texts(
    source: Source,
    headers: Sequence[str],
    rows: Sequence[Mapping[str, str]],
    used: Sequence[str],
    new: Mapping[str, str],
) -> list[tuple[str, ...]]:
    """Each row's texts, given by address, brought up to date or marked, with a notice.

    The cells at `used` can't be marked, as the design runs on them.
    """

    def say(text: str) -> None:
        notice(Notice(Fault(text).at(source.place)))

    kept = dict.fromkeys(address for address in used if new.get(address) == OUT_OF_DATE)
    new = {address: text for address, text in new.items() if address not in kept}
    stale = {n for row in rows for n, x in enumerate(row) if new.get(x) == OUT_OF_DATE}
    if marked := [quote(headers[column]) for column in sorted(stale)]:
        say(
            f"under {listing(marked)}, what was worked out from values that have "
            f"since changed is written as {OUT_OF_DATE}"
        )
    if kept:
        say(
            f"the design keeps the old value of {listing(kept)}, though the workbook "
            "may calculate it from an edited cell"
        )
    return [tuple(map(new.get, row, row.values())) for row in rows]


def current_sheet(sheet: Sheet, new: Mapping[str, str], played: Sequence[int]) -> Sheet:
    """With these new texts, by address. The design runs on the columns of text at `played`."""
    if not (read := sheet.as_read):
        return sheet
    rows = sheet.locations.rows
    if sheet.outdated_dice:
        dice = (read.address(n, x) for n in range(len(rows)) for x in read.dice)
        new = {**new, **dict.fromkeys(dice, OUT_OF_DATE)}
    by_address = [
        {read.address(index, x): text for x, text in zip(read.texts, row.texts, strict=True)}
        for index, row in enumerate(rows)
    ]
    ratings = [address for cells in sheet.cells for address in cells.ratings]
    effects = [read.address(n, read.texts[x]) for n in range(len(rows)) for x in played]
    headers = sheet.locations.text_headers
    texts = current_texts(sheet.source, headers, by_address, ratings + effects, new)
    rows = tuple(replace(row, texts=each) for row, each in zip(rows, texts, strict=True))
    return replace(sheet, locations=replace(sheet.locations, rows=rows))
