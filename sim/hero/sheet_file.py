"""The sheet that [hero] may name: finding it, and writing its copy."""

from pathlib import Path

from sim.core.toml import Section
from sim.hero.locations import STANDARD, locations_csv, read_locations
from sim.hero.section import HeroDesign
from sim.tables import Sheet
from sim.tables.calculated import current_sheet, new_texts, sheet_values
from sim.tables.formulas import read_formulas
from sim.tables.naming import at_its_key, file_name, named_sheet

SHEET_NAME = "hero-locations.csv"


def find_sheet(section: Section, folder: Path) -> Sheet:
    section.get("sheet", file_name, "")
    place = named_sheet(section, "sheet", folder)
    with at_its_key(section, "sheet", folder):
        return read_locations(*place) if place else STANDARD


def copies(part: HeroDesign) -> tuple[dict[str, bytes], dict[str, object]]:
    """The files of a saved design, and the keys that it needs to read them."""
    if part.sheet.source.path is None and part.locations == STANDARD.locations:
        return {}, {}
    return {SHEET_NAME: locations_csv(up_to_date(part.sheet))}, {"sheet": SHEET_NAME}


def up_to_date(sheet: Sheet) -> Sheet:
    """The sheet to save or print: no text in it was calculated from a value since edited."""
    if not sheet.edited:
        return sheet
    old, new = (sheet_values(sheet, edited=edited) for edited in (False, True))
    formulas = read_formulas(sheet.source.workbook, (sheet.source.tab,))
    return current_sheet(sheet, new_texts(sheet.source, formulas, old, new))
