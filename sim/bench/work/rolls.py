"""A row's rolls can't change alone, so the rows beside it give or take the difference."""

import re
from contextlib import suppress
from itertools import accumulate

from sim.bench.work.draft import Draft
from sim.bench.work.tabs import At, Tab
from sim.core.text import plain_dashes
from sim.design.model import parts_of
from sim.tables.cell_values import roll_values
from sim.tables.cells.worksheet import place_at
from sim.tables.sheet import Sheet


def with_neighbours(draft: Draft, tab: Tab, at: At, text: str) -> dict[At, str]:
    """The cells that go with this one. None, unless it gives rolls that the others can fit."""
    parts = parts_of(draft.design).values() if draft.design else ()
    sheet = next((x.sheet for x in parts if x and draft.tab_of(x.sheet.source) is tab), None)
    with suppress(ValueError):
        if sheet and (sizes := _sizes(sheet, at, text)):
            rows = zip(sheet.locations.rows, sheet.locations.with_faces(sizes).rows, strict=True)
            values = (roll_values(sheet, n, new) for n, (old, new) in enumerate(rows) if new != old)
            cells = {place_at(address): x for each in values for address, x in each.items()}
            texts = ((at, draft.text(tab, at), new) for at, new in cells.items())
            return {at: written_like(old, new) for at, old, new in texts if not _is_same(old, new)}
    return {}


def shares_rolls(sheet: Sheet) -> bool:
    """Whether several columns each have a part of a row's rolls, as for left and right."""
    return bool(sheet.as_read and [*sheet.as_read.rolls.values()].count("range") > 1)


def written_like(old: str, new: str) -> str:
    """With the old text's way of writing a range, and its x before a number."""
    if not re.search(r"\b0[1-9]", old):
        new = re.sub(r"(?<![\d.,])0(?=[1-9])", "", new)
    return old[0] + new if old.startswith(("'", "x", "×")) and new[:1].isdigit() else new


def _numbers(text: str) -> list[int]:
    return [int(number) for number in re.split(r"\s*(?:-|to)\s*", plain_dashes(text.lstrip("'")))]


def _is_same(one: str, other: str) -> bool:
    with suppress(ValueError):
        return _numbers(one) == _numbers(other)
    return one == other


def _sizes(sheet: Sheet, at: At, text: str) -> list[int]:
    """Each row's faces, with this typed. Raises ValueError if it can't be read."""
    read, rolls = sheet.as_read, sheet.every_roll()
    rows = [row for row in sheet.locations.rows if row.spans]
    if not read or shares_rolls(sheet) or any(row.spans[1:] for row in rows):
        return []
    styles = {
        read.worksheet.in_file(line.number, column + line.shift): (index, style)
        for index, line in enumerate(read.lines[: len(rows)])
        for column, style in {**read.rolls, **read.repeats}.items()
    }
    index, style = styles.get(at, (0, ""))
    ends = [0, *accumulate(row.faces for row in rows)]
    if style in ("from", "to", "range"):
        # 00 is the top of a die that starts at 1.
        typed = _numbers(text if style == "range" else "-".join(re.findall(r"\d+", text)))
        faces = [rolls.index(x if x or not rolls[0] else rolls[-1]) + 1 for x in typed]
        if style != "to":
            ends[index] = faces[0] - 1
        if style != "from":
            ends[index + 1] = faces[-1]
    elif style and sheet.locations.die.single:
        whole = (
            100 if "%" in text or style == "percent" else 1 if style == "fraction" else len(rolls)
        )
        size = round(float(text.rstrip("% ").replace(",", ".")) / whole * len(rolls), 4)
        if not size.is_integer():
            return []
        if index + 1 < len(rows):
            ends[index + 1] = ends[index] + int(size)
        else:
            ends[index] = len(rolls) - int(size)
    sizes = [ends[row + 1] - ends[row] for row in range(len(rows))]
    aimed = [0] * (len(read.lines) - len(rows))
    return sizes + aimed if min(sizes) > 0 and sum(sizes) == len(rolls) else []
