"""The file in which unsaved edits outlast the server: each edited part as read, and as mine."""

import json
from typing import Any

from sim.bench.work.draft import Draft, Unsaved
from sim.bench.work.format_1 import from_format_1
from sim.bench.work.merging import Edits
from sim.bench.work.snapshots import Document, Grid, Note

_FORMAT = 2


def _plain(part: Document | Grid) -> dict[str, Any]:
    plain = {"notes": [*part.notes.items()], "data": part.data and part.data.decode("latin-1")}
    if isinstance(part, Document):
        names = [*part.old_names.items()]
        return plain | {"layout": part.layout, "values": part.values, "names": names}
    return plain | {key: getattr(part, key) for key in ("rows", "columns", "cells", "naming")}


def _part(plain: dict[str, Any]) -> Document | Grid:
    notes = {tuple(place): Note(*note) for place, note in plain["notes"]}
    data = plain["data"] and plain["data"].encode("latin-1")
    if "values" in plain:
        names = {tuple(keys): str(old) for keys, old in plain["names"]}
        return Document(data, str(plain["layout"]), dict(plain["values"]), names, notes)
    cells = {int(y): {int(x): str(row[x]) for x in row} for y, row in plain["cells"].items()}
    naming = plain["naming"] and tuple(plain["naming"])
    return Grid(tuple(plain["rows"]), tuple(plain["columns"]), cells, (), data, naming, notes)


def as_json(edits: Unsaved) -> bytes:
    parts = [{"tab": key, "read": _plain(base), "mine": _plain(mine)} for key, base, mine in edits]
    return json.dumps({"format": _FORMAT, "parts": parts}, default=str).encode()


def from_json(data: bytes, saved: Draft) -> Unsaved:
    """Raises ValueError for anything that no bench wrote."""
    try:
        draft = json.loads(data)
        if draft["format"] == 1:
            return from_format_1(draft["changes"], saved)
        if draft["format"] != _FORMAT:
            raise ValueError("another format")
        return tuple(
            Edits(each["tab"] and tuple(each["tab"]), _part(each["read"]), _part(each["mine"]))
            for each in draft["parts"]
        )
    except (LookupError, TypeError, AttributeError) as error:
        raise ValueError(error) from None


def is_old(data: bytes) -> bool:
    return bool(json.loads(data)["format"] == 1)
