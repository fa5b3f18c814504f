"""The first page, where there is no design yet."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from nicegui import ui

import sim
from sim.bench.page.widgets import FIELD, add_style, box, button, heading, sentence_case, text
from sim.bench.work import starting
from sim.bench.work.wording import page_words
from sim.core import limits
from sim.core.errors import InputError

_MOST_PASTED = 200_000  # characters, which must fit in one message to the server


def show_start(
    folder: Path, open_design: Callable[[Path], None], is_open: Callable[[], bool]
) -> None:
    def begin(make: Callable[..., Path], *arguments: Any) -> None:
        try:
            open_design(make(folder, *arguments))
        except InputError as error:
            refuse(page_words(error))
        go_on()

    def go_on() -> None:
        if is_open():
            waiting.deactivate()
            ui.navigate.reload()

    def refuse(words: str) -> None:
        refusal.text = sentence_case(words)

    async def uploaded(event: Any) -> None:
        begin(starting.from_upload, event.file.name, await event.file.read())
        upload.reset()

    add_style()
    with box("start", "main"):
        text("hitlab", "brand")
        text("Start a design", "design-name").props("role=heading aria-level=1")
        text(f"It will be kept in {folder.resolve()}, and no file there is overwritten.", "muted")
        refusal = text("", "message fault").props("role=alert")
        with box("ways"):
            with box("card stack"):
                heading("Open your sheet")
                text("It needs a column of rolls, one of locations, and one or more of ratings.")
                for name in starting.sheets_in(folder)[:6]:
                    button(name, partial(begin, starting.from_file, name), icon="grid_on")
                with box("line"):
                    path = (
                        ui.input("Its path", placeholder="hits.xlsx").props(FIELD).classes("grow")
                    )
                    path.on("keydown.enter", lambda: begin(starting.from_file, path.value))
                    button("Open", lambda: begin(starting.from_file, path.value), main=True)
                too_large = (
                    f"that is past the limit of {limits.SHEET_BYTES // 10**6} MB for a sheet"
                )
                upload = ui.upload(
                    label="Or upload a copy",
                    max_file_size=limits.SHEET_BYTES,
                    auto_upload=True,
                    on_upload=uploaded,
                    on_rejected=lambda: refuse(too_large),
                ).props("flat bordered")
            with box("card stack"):
                heading("Paste its cells")
                text("Copy the table in your spreadsheet, with its header row.")
                cells = ui.textarea("Cells").props(f"{FIELD} rows=9 maxlength={_MOST_PASTED + 1}")
                button("Start from these", lambda: begin(_from_pasted, cells.value), main=True)
            with box("card stack"):
                heading("Try the starter")
                text("A small game of each system, with weapons, characters, scenes and goals.")
                button("Start from the starter", partial(begin, sim.init), main=True)
    waiting = ui.timer(0.5, go_on)  # another tab may begin, or `hitlab init`


def _from_pasted(folder: Path, cells: str) -> Path:
    if len(cells) > _MOST_PASTED:
        raise InputError("that is too much to paste; save it as a file, and open that")
    return starting.from_pasted(folder, cells)
