"""Save: the one place where hitlab writes over a design and its sheets."""

import re
import time
from itertools import count
from pathlib import Path

from sim.bench.work.differences import clashes
from sim.bench.work.draft import Draft, Unsaved
from sim.bench.work.snapshots import Document
from sim.bench.work.tabs import Tab
from sim.core import files, limits, writes
from sim.core.errors import InputError, at
from sim.core.listener import quietly
from sim.core.outputs import FOLDER
from sim.core.toml import read_toml
from sim.design.document import value_at
from sim.design.rewriting import text_with
from sim.tables.cells.delimited import read_delimited, with_cells, with_lines

_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")


def left_to_type(draft: Draft) -> Unsaved:
    """The edits to a workbook or a Markdown file, which is never written."""
    keys = [key for key, tab in draft.tabs.items() if not tab.writable]
    return tuple(each for each in draft.edits if each.key in keys)


def save(draft: Draft) -> tuple[list[Path], Path | None]:
    """Gives the files that were written, and the folder that keeps what they held."""
    if clashes(draft):
        raise InputError("a file has changed where you have an unsaved edit; choose which to keep")
    if not draft.design or not draft.file.content:
        raise InputError("the design wouldn't open like this; mend its faults, or undo")
    to_type = left_to_type(draft)
    if to_type and not draft.with_edits(tuple(x for x in draft.edits if x not in to_type)).design:
        raise InputError(
            "the design wouldn't open until its workbook or Markdown file has your edits; type "
            "those in first, or save a copy"
        )
    for tab in (x for x in draft.tabs.values() if not x.writable and x.lines_to_change()):
        saved = draft.file.content.values
        for key in (x for x in draft.layouts_on(tab) if draft.declared(x).cells):
            if draft.in_draft(key.keys) != value_at(saved, key.keys):
                raise InputError(
                    f"the design would read the wrong cells until {tab.title} has gained or lost "
                    "the same rows and columns; do that first, as Changes lists, or save a copy"
                )
    tabs = (tab for tab in draft.tabs.values() if tab.writable)
    versions = {tab.path: (tab.saved.data, tab.grid.data or _csv(draft, tab)) for tab in tabs}
    if draft.document is not draft.file.content:
        versions[draft.file.path] = draft.file.content.data, _toml(draft, draft.document)
    versions = {path: (old, new) for path, (old, new) in versions.items() if old != new}
    if not versions:
        return [], None
    for path in versions:
        writes.check_writable(path)
    before, after = ({path: both[n] for path, both in versions.items()} for n in (0, 1))
    folder = _keep(draft.file.path.parent / FOLDER / "earlier", before)
    # A program that still holds the old file may write over the new one.
    _keep(draft.file.path.parent / FOLDER / "saved", after)

    def refuse_changed() -> None:
        for path, old in before.items():
            if files.read_bytes(path, limits.SHEET_BYTES, "file") != old:
                raise InputError(f"{path} has changed since it was read; look it over, then save")

    writes.write_files(after, refuse_changed)
    return list(versions), folder


def _toml(draft: Draft, mine: Document) -> bytes:
    text = text_with(mine.layout, mine.values)
    # The order of its groups matters, and may differ from the draft's.
    quietly(draft.load, read_toml(text))
    with at(str(draft.file.path)):
        data = files.encode_like(mine.data, _with_line_ends(text, files.decode(mine.data)[0]))
    if len(data) > limits.DESIGN_BYTES:
        raise InputError("the design would be past the limit of 1 MB; remove something")
    return data


def _with_line_ends(text: str, like: str) -> str:
    """Each line that `like` has too ends as it does there, and a new one as its first line."""
    if re.sub(r"\r\n?", "\n", like) == text:
        return like
    old = {line.rstrip("\r\n"): line for line in _LINE.findall(like) if line[-1] in "\r\n"}
    first = re.search(r"\r\n|\r|\n", like)
    end = first[0] if first else "\n"
    lines = _LINE.findall(text)
    return "".join(old.get(x[:-1], x[:-1] + end) if x.endswith("\n") else x for x in lines)


def _csv(draft: Draft, tab: Tab) -> bytes:
    text = with_lines(files.decode(tab.saved.data)[0], *tab.order_in_file())
    text = with_cells(text, draft.unsaved_cells(tab))
    read, wanted = read_delimited(text), tab.worksheets[0]
    with at(str(tab.path)):
        if [(x.number, x.cells) for x in read.lines] != [(x.number, x.cells) for x in wanted.lines]:
            raise InputError("wouldn't be read back as it is shown here; save a copy")
        return files.encode_like(tab.saved.data, text)


def _keep(under: Path, contents: dict[Path, bytes]) -> Path:
    moment = time.strftime("%Y-%m-%d %H.%M.%S")
    names = (f"{moment} ({number})" if number > 1 else moment for number in count(1))
    folder = next(x for name in names if not (x := under / name).exists())
    named: dict[str, bytes] = {}
    for path, data in contents.items():  # sheets in two folders may share a name
        named[f"{len(named)} {path.name}" if path.name in named else path.name] = data
    writes.write_new_files(folder, named)
    return folder
