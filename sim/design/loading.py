"""Reading a design file and its sheet."""

import os
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from sim.classified import design_file as classified_file
from sim.classified.effect_faults import effect_faults
from sim.classified.rules import read_die
from sim.classified.section import ClassifiedDesign
from sim.classified.sheet_files import find_sheet
from sim.core import files, limits
from sim.core.errors import Fault, Faults, InputError, Mend, Notice, Where, at
from sim.core.files import FilePath, as_path
from sim.core.listener import notice
from sim.core.text import Names, count, listing, quote, tidy
from sim.core.toml import TOP, Section, key_path, read_toml
from sim.core.values import whole_number, words
from sim.design.free import read_free
from sim.design.goals import read_goals
from sim.design.list_kinds import find_lists, unused_lists
from sim.design.model import Design, Free, changed, parts_of, refuse_after_variant
from sim.design.paths import Pairs, Settings, pairs, switch_named
from sim.design.rewriting import design_text
from sim.design.scenes import with_scenes
from sim.design.variants import read_variants
from sim.hero import design_file as hero_file
from sim.hero.locations import read_locations
from sim.hero.section import HeroDesign
from sim.tables import Sheet, split_tab
from sim.tables.groups import Places
from sim.tables.locations import LocationTable, Row
from sim.tables.naming import at_its_key
from sim.tables.reading import open_sheet
from sim.tables.sheet import LayoutNote, Source

FORMAT = 1
STARTER = Path(__file__).parent / "starter" / "design.toml"
_KEYS = ("format", "name", "note", "classified", "hero", "scenes", "goals", "variants")
_MOST_FAULTS = 200


def load(
    path: FilePath | None = None,
    *,
    sheet: FilePath | None = None,
    set: Settings = None,
    variant: str | None = None,
) -> Design:
    """Read a design file, or with no path the built-in starter.

    `sheet` is read in place of the design's own location sheet (`book.xlsx#Tab` picks a tab).
    `variant` applies one of its variants, and then `set` changes values by path, as in
    `{"min_df": 0, "pistol.df": 7}`.
    """
    return as_design(None if path is None else as_path(path, "design"), set, sheet, variant)


def as_design(
    design: object,
    set: Settings = None,
    sheet: FilePath | None = None,
    variant: str | None = None,
    *,
    in_full: bool = False,
) -> Design:
    """What public functions take as a design: a Design, a file's path, or None for the starter."""
    settings = pairs(set)
    return changed(opened(design, sheet, settings, in_full), {"set": settings}, variant)


def opened(
    design: object, sheet: FilePath | None, settings: Pairs, in_full: bool = False
) -> Design:
    """The design with its sheet. Of the settings, only the die has been applied.

    With `in_full`, every notice about its sheets is given, even if they were read earlier.
    """
    found = _opened(design, sheet, settings)
    own = found.path != STARTER or sheet is not None
    if own and (in_full or found is not design):
        for part in filter(None, parts_of(found).values()):
            _give_sheet_notices(part.sources, in_full)
        for offer in unused_lists(found, all_of_them=in_full or found.path == STARTER):
            notice(offer)
    return found


def _opened(design: object, sheet: FilePath | None, settings: Pairs) -> Design:
    with at("set: die"):
        dice = [read_die(value) for path, value in settings if switch_named(path) == "die"]
    die = dice[-1] if dice else None
    other = None if sheet is None else as_path(sheet, "sheet")
    if isinstance(design, Design):
        if other is None:
            return design
        refuse_after_variant(design, "sheet")  # its ratings would be lost
        # Read again, since the sheet decides which of its weapons and goals fit.
        file, text, earlier = design.path or STARTER, design_text(design), design
    elif isinstance(design, str | os.PathLike | None):
        file = STARTER if design is None else as_path(design, "design")
        if file.is_dir():
            file /= STARTER.name
        text, earlier = text_in(design_bytes(file), file), None
    else:
        raise InputError(f"design: expected the result of sim.load(), not {quote(design)}")
    return replace(from_values(values_in(text, file), file, other, die, earlier), text=text)


def design_bytes(file: Path) -> bytes:
    return files.read_bytes(file, limits.DESIGN_BYTES, "design")


def _place(file: Path) -> Where:
    return Where(str(file), file)


def text_in(data: bytes, file: Path) -> str:
    with at(_place(file)):
        text, repair = files.decode(data)
    if repair:
        notice(Notice(Fault(repair).at(_place(file))))
    return text.replace("\r\n", "\n").replace("\r", "\n")


def from_values(
    raw: dict[str, Any],
    file: Path,
    other: Path | None = None,
    die: int | str | None = None,
    earlier: Design | None = None,
) -> Design:
    """`earlier` is the design that the values came from, whose other sheets have its edits."""
    faults, sheet_faults, sheet = Faults(), Faults(), None
    top = Section(raw, TOP, _KEYS, faults)
    section = top.section("classified", classified_file.KEYS)
    hero_section, locations = top.section("hero", hero_file.KEYS), None
    sections, list_faults = {"classified": section, "hero": hero_section}, Faults()
    own_lists, lists = find_lists(sections, file.parent, other, earlier, list_faults)
    if classified := "classified" in top.raw or other is not None:
        uses = [raw, *(each.entries() for each in lists.lists["classified"].values())]
        with sheet_faults.at(), at_its_key(section, "sheet", file.parent):
            sheet = find_sheet(section, file.parent, other, die, uses)
        if other and not sheet and _is_heros(other):
            raise InputError(
                f"{other} holds HERO's locations, and only Classified's can be given by itself; "
                "name it as `sheet` under [hero], in the design or in a copy to compare it with"
            )
    sheet_faults.found += list_faults.found
    with sheet_faults.at():
        if earlier and earlier.hero:
            locations = earlier.hero.sheet
        else:
            locations = hero_file.find_sheet(hero_section, file.parent)
    if locations is None or not lists.complete:
        # Whatever names one of its entries or locations would seem faulty too.
        _raise_all(file, faults.found, sheet_faults)
    # Another sheet may lack what the file names. That is no fault of the file's.
    own = sheet if sheet and other is None else _ANY_SHEET
    assert locations
    read_classified = partial(classified_file.read, effects_in_file="effects" in section.raw)
    read_hero = partial(hero_file.read, sheet=locations)
    part = own_lists.part("classified", partial(read_classified, sheet=own)) if classified else None
    hero = own_lists.part("hero", read_hero) if "hero" in top.raw else None
    variant_faults = Faults() if classified and own is _ANY_SHEET else faults
    design = _read(top, part, hero, faults, variant_faults)
    if part and sheet and not other:
        sheet_faults.found += effect_faults(part)
    _raise_all(file, own_lists.placed(faults.found), sheet_faults)
    misfits = Faults()  # these block nothing; a goal that names one of them has its own fault
    if sheet and other:
        part = lists.part("classified", partial(read_classified, sheet=sheet, misfits=misfits))
        hero = None if hero is None else lists.part("hero", read_hero)
        if file != STARTER:
            sheet_faults.found += effect_faults(part)
        elif effect_faults(part) or part.sheet_effects.played != set(part.effects):
            # The starter's effects are for its own texts, and say nothing of a designer's.
            part = replace(part, effects=())
        _raise_all(file, lists.of_values([*faults.found, *misfits.found]), sheet_faults)
        design = _read(top, part, hero, misfits, misfits)
    lost = _things_at_fault(lists.placed([*faults.found, *misfits.found]))
    if lost:
        notice(f"left out, for naming what this sheet lacks: {lost}")
    if design.classified:
        _note_dfs(design.classified, file)
    return replace(design, left_out=tuple(lists.placed(faults.found)), path=file, _lost=lost)


def _is_heros(sheet: Path) -> bool:
    """Not if the file has other tables too, one of which may be Classified's, with a fault."""
    place = split_tab(sheet)
    with suppress(InputError):
        return bool(read_locations(*place)) and len(open_sheet(*place).worksheets) == 1
    return False


def values_in(text: str, file: Path) -> dict[str, Any]:
    with at(_place(file)):
        try:
            raw = read_toml(text)
        except InputError as error:
            if file.suffix.lower() in (".csv", ".tsv", ".md"):
                raise InputError(f"{error}; a location sheet is given with --sheet") from None
            raise
        version = Section(raw, TOP, _KEYS, Faults()).get("format", _format, FORMAT)
        if version > FORMAT:  # said alone, since the rest may be right in its own format
            raise InputError(
                f"format: {version} is newer than this hitlab's {FORMAT}; upgrade hitlab"
            )
    return raw


def _format(value: object) -> int:
    return whole_number(value, 1, 2**63)


def _read(
    top: Section,
    classified: ClassifiedDesign | None,
    hero: HeroDesign | None,
    scene_faults: Faults,
    variant_faults: Faults,
) -> Design:
    if "format" not in top.raw:
        mend = Mend(("format",), FORMAT, f"expected format = {FORMAT} as the first line")
        top.fault("format", Fault("is missing").advising("; ", mend))
    top.get("format", _format, FORMAT)
    name = tidy(top.get("name", words, "")) or "Untitled design"
    design = Design(name, top.get("note", words, ""), classified, hero)
    design = with_scenes(top.raw.get("scenes", []), design, scene_faults)
    goals = read_goals(top.raw.get("goals", []), design, top.faults)
    variants = read_variants(top.raw.get("variants", {}), design, variant_faults)
    return replace(design, goals=goals, variants=variants, free=_free(top, design))


def _free(top: Section, design: Design) -> tuple[Free, ...]:
    again = top.noting_in(Faults())  # each game has noted the faults of the keys that it reads
    classified = again.section("classified", classified_file.KEYS)
    classified = classified.section("tune", classified_file.TUNE_KEYS)
    hero = again.section("hero", hero_file.KEYS).noting_in(top.faults)
    return (
        *read_free("classified", classified.noting_in(top.faults), design),
        *read_free("hero", hero.section("tune", ["free"]), design),
    )


def _raise_all(file: Path, own: list[Fault], of_sheets: Faults) -> None:
    found = [fault.at(_place(file)) for fault in own] + of_sheets.found
    # Two sheets may be in one file that can't be read.
    faults = list({str(fault): fault for fault in found}.values())
    if len(faults) > _MOST_FAULTS:
        faults[_MOST_FAULTS:] = [Fault(f"and {count(len(faults) - _MOST_FAULTS, 'more fault')}")]
    if faults:
        raise InputError(*faults)


def _give_sheet_notices(sources: list[Source], in_full: bool) -> None:
    """The location sheet is the first."""
    others = [text for source in sources for text in source.notices]
    # Until the design settles that, the location sheet's last notice says which tables it has.
    last = len(sources[0].notices) - 1
    found = others.pop(last) if last >= 0 and isinstance(others[last], LayoutNote) else ""
    held = [] if in_full else [text for text in others if isinstance(text, LayoutNote)]
    for text in others:
        if text not in held:
            notice(text)
    if held:
        more = count(len(held), "more notice" if found else "notice")
        rest = f"{found and '; '}`hitlab check` gives {more} about the layout"
        found = Notice(Fault(found + rest, on_page="; ".join(filter(None, [found, *held]))))
    if found:
        notice(found)


def _things_at_fault(misfits: list[Fault]) -> str:
    """Their key paths, without the keys inside them."""
    by_kind: dict[object, dict[str, None]] = {}
    for fault in misfits:
        kind = fault.keys[:2] if fault.keys[:1] == ("classified",) else fault.keys[:1]
        thing = key_path(TOP, *fault.keys[: len(kind) + 1])
        if not kind or "tune" in kind:  # an entry from a sheet has no keys, and goes by its name
            thing = fault.places[0]
        by_kind.setdefault(kind, {})[str(thing)] = None
    return "; ".join(listing(each, most=3) for each in by_kind.values())


def _note_dfs(part: ClassifiedDesign, file: Path) -> None:
    for weapon in part.weapons:
        if weapon.df_range and not weapon.df_range[0] <= weapon.df <= weapon.df_range[1]:
            outside = Fault(f"the DF of {quote(weapon.name)} is outside its df_range")
            notice(Notice(outside.at(_place(file))))


class _AnyName(Places):
    def find(self, name: object) -> str:
        return str(name)

    def members(self, place: str) -> tuple[str, ...]:
        return place, place  # it may be a group


class _AnyTable(LocationTable):
    """Stands in for a sheet that can't be read, so that the design's other faults still show."""

    @cached_property
    def table_names(self) -> Names:
        return _AnyName(["any"])

    @cached_property
    def location_names(self) -> Places:
        return _AnyName(["anywhere"])


_ANY_SHEET = Sheet(_AnyTable(("any",), (Row("anywhere", ((1, 1),), (1,)),)))
