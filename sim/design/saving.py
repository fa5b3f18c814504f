"""Writing a design out, and keeping every command's output off designs and sheets."""

import os
from collections.abc import Sequence
from pathlib import Path

from sim.classified import sheet_files
from sim.core import outputs, writes
from sim.core.errors import InputError, at
from sim.core.files import FilePath, as_path
from sim.core.listener import notice
from sim.core.text import listing, quote
from sim.design.loading import STARTER, as_design
from sim.design.model import BASE, Design, changed, parts_of
from sim.design.rewriting import design_text
from sim.hero import design_file as hero_file
from sim.tables.writing import SHEET_NAME


def init(folder: FilePath = ".") -> Path:
    """Write the starter design and its sheet into a folder, for editing. Never overwrites."""
    target = as_path(folder, "folder")
    names = (STARTER.name, SHEET_NAME)
    writes.write_new_files(target, {name: STARTER.with_name(name).read_bytes() for name in names})
    return target / STARTER.name


def save(design: Design, folder: FilePath) -> Path:
    """Write a design, with its comments, and its sheets into a folder. Never overwrites."""
    design, target = as_design(design), as_path(folder, "folder")
    refuse_left_out(design, "saved")
    for goal in design.goals:
        if not goal.is_measured(design):
            raise InputError(
                f"can't save the goal {quote(goal.name)}: these rules have no {goal.metric}, so "
                "the copy wouldn't open; give that goal another metric, or remove it"
            )
        with at(f"can't save the goal {quote(goal.name)}"):
            goal.versus_grid(design)  # which reads all of its axes
    for each in design.variants:  # an edit may have made one a fault, and the copy wouldn't open
        if each.name != design.variant:
            changed(design, {f"can't save the variant {quote(each.name)}": each.values})
    if design.variant != BASE:
        notice(f"the copy has the values of the variant {quote(design.variant)} as its own")
    sheets, keys = _copies(design)
    writes.write_new_files(target, {STARTER.name: design_text(design, keys).encode(), **sheets})
    return target / STARTER.name


def _copies(design: Design) -> tuple[dict[str, bytes], dict[str, dict[str, object]]]:
    """The sheets of a saved design, and by game the keys that it needs to read them."""
    refuse_hidden_names(design, "a copy")
    found = {}
    if design.classified:
        found["classified"] = sheet_files.copies(design.classified)
    if design.hero:
        found["hero"] = hero_file.copies(design.hero)
    sheets = {name: data for files, _ in found.values() for name, data in files.items()}
    return sheets, {game: keys for game, (_, keys) in found.items()}


def saved_names(design: Design) -> list[str]:
    return [STARTER.name, *_copies(design)[0]]


def refuse_left_out(design: Design, done: str) -> None:
    """Going on without part of a design would lose it, or pass goals that were never judged."""
    if design.left_out:
        raise InputError(
            f"the design can't be {done} with this sheet, which lacks things that it names:",
            *design.left_out,
        )


def refuse_hidden_names(design: Design, made: str) -> None:
    sources = (source for part in parts_of(design).values() if part for source in part.sources)
    if hidden := [source.hidden_names for source in sources if source.hidden_names]:
        raise InputError(f"{made} would show names that the workbook hides:", *hidden)


def check_destination(
    path: Path, kinds: Sequence[str], designs: Sequence[Design], beside: Sequence[Path] = ()
) -> None:
    """Raise unless a result may be written here. A design may read even hitlab's own output."""
    if os.path.isfile(path):
        sources = [design.path for design in designs]
        parts = [part for design in designs for part in parts_of(design).values() if part]
        sources += [source.path for part in parts for source in part.sources]
        if any(source and source.exists() and path.samefile(source) for source in sources):
            raise InputError(
                f"{path} holds the design or one of its sheets, and is never overwritten; "
                "pick another name"
            )
    if path.suffix.lower() not in kinds:
        raise InputError(f"can't write {path}: its name must end in {listing(kinds, 'or')}")
    outputs.check([path, *beside])
