"""The file in which unsaved edits outlast the server: each edited part as read, and as mine."""

import json
from typing import Any

from sim.bench.work.draft import Draft, Unsaved
from sim.bench.work.format_1 import from_format_1
from sim.bench.work.merging import Edits
from sim.bench.work.snapshots import Document, Grid, Note

_FORMAT = 2


def _plain(part: Document | Grid, base: Any = None) -> dict[str, Any]:
    """Mine leaves out the text and the rows that it shares with the part as it was read."""
    plain: dict[str, Any] = {"notes": [*part.notes.items()]}
    if part.data is not None and (part.data != base.data if base else isinstance(part, Document)):
        plain["data"] = part.data.decode("latin-1")
    if isinstance(part, Document):
        plain |= {} if base and base.layout == part.layout else {"layout": part.layout}
        return plain | {"values": part.values, "names": [*part.old_names.items()]}
    same = base.cells if base else {}
    cells = {y: x for y in part.rows if (x := part.cells.get(y, {})) != same.get(y, {})}
    return plain | {
        "rows": part.rows,
        "columns": part.columns,
        "cells": cells,
        "naming": part.naming,
    }


def _part(plain: dict[str, Any], base: Any = None) -> Document | Grid:
    notes = {tuple(place): Note(*note) for place, note in plain["notes"]}
    data = plain["data"].encode("latin-1") if "data" in plain else base and base.data
    if "values" in plain:
        names = {tuple(keys): str(old) for keys, old in plain["names"]}
        layout = plain.get("layout", base and base.layout)
        return Document(data, str(layout), dict(plain["values"]), names, notes)
    rows, columns = tuple(plain["rows"]), tuple(plain["columns"])
    cells = {int(y): {int(x): str(it[x]) for x in it} for y, it in plain["cells"].items()}
    cells = {y: cells.get(y, base.cells.get(y, {}) if base else {}) for y in rows}
    return Grid(rows, columns, cells, (), data, plain["naming"] and tuple(plain["naming"]), notes)


def as_json(edits: Unsaved) -> bytes:
    parts = [{"tab": key, "read": _plain(x), "mine": _plain(mine, x)} for key, x, mine in edits]
    return json.dumps({"format": _FORMAT, "parts": parts}, default=str).encode()


def from_json(data: bytes, saved: Draft) -> Unsaved:
    """Raises ValueError for anything that no bench wrote."""
    try:
        draft = json.loads(data)
        if draft["format"] == 1:
            return from_format_1(draft["changes"], saved)
        if draft["format"] != _FORMAT:
            raise ValueError("another format")
        parts = (
            (x["tab"] and tuple(x["tab"]), _part(x["read"]), x["mine"]) for x in draft["parts"]
        )
        return tuple(Edits(key, base, _part(mine, base)) for key, base, mine in parts)
    except (LookupError, TypeError, AttributeError) as error:
        raise ValueError(error) from None


def is_old(data: bytes) -> bool:
    return bool(json.loads(data)["format"] == 1)
