"""The commands that a report prints. Each acts on the very design that the report is about.

A report is passed on, so none names a folder, but for a design that was named by its own.
"""

import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path

from sim.core.errors import InputError
from sim.core.files import FilePath, as_path
from sim.core.listener import quietly
from sim.core.text import printable, shell_word
from sim.core.toml import spell
from sim.design import paths
from sim.design.loading import STARTER, as_design, opened
from sim.design.model import BASE, Design
from sim.report.parts import Text
from sim.tables import split_tab

_SAVE_FIRST = (
    "first save the design, since no file holds it as it is here. A report of the saved copy "
    "gives the command."
)
_ELSEWHERE = "FOLDER"


@dataclass(frozen=True)
class Commands:
    flags: tuple[str, ...] | None  # that open the design; None if none do
    folder: str = "tuned"  # for a tuned copy
    whole: bool = True  # nothing was left out for another sheet
    where: str = ""  # to run them, if that needs saying

    def offer(self, words: str, command: str, *more: str) -> Text:
        """`words` lead up to it, and get a colon."""
        if self.flags is None:
            return Text(f"{words}: {_SAVE_FIRST}")
        arguments = ("hitlab", *command.split(), *self.flags, *more)
        words = f"{words} ({self.where}):" if self.where else f"{words}:"
        return Text(words, command=" ".join(map(shell_word, arguments)))

    def tune(self, words: str, *more: str) -> Text:
        if not self.whole:
            return Text(
                f"{words}: first take out of the design what this sheet lacks, then tune it."
            )
        return self.offer(words, "tune", *more)


def commands_for(
    design: Design, given: object, sheet: FilePath | None, settings: paths.Pairs
) -> Commands:
    """`design` is the one reported on, which came from the other three.

    Flags are taken only once they have been tried, and have opened an equal design.
    """
    if design.path is None or (design.path == STARTER and Path(STARTER.name).exists()):
        return Commands(None)
    file, variant = design.path, None if design.variant == BASE else design.variant
    text = given.text if isinstance(given, Design) else design.text
    typed = [_typed(path, value) for path, value in settings]
    for other in [str(sheet)] if sheet is not None else _sheets(design):
        with suppress(InputError):
            saved = quietly(opened, file, other, paths.pairs(typed))
            if saved.text == text and quietly(as_design, saved, typed, None, variant) == design:
                commands = _commands(file, other, variant, typed)
                if all(printable(flag) == flag for flag in commands.flags or ()):
                    return replace(commands, whole=not design.left_out)
    return Commands(None)


def _sheets(design: Design) -> Iterator[str | None]:
    """The design's own, and then the one that it may have been loaded with."""
    yield None
    if design.classified and (source := design.classified.sheet.source).path:
        yield str(source.path)  # first, since a tab that wasn't named may be hidden
        if source.tab:
            yield f"{source.path}#{source.tab}"


def _typed(path: str, value: object) -> str:
    """As --set takes it."""
    if isinstance(value, str):
        return f"{path}={value if paths.as_typed(value) == value else spell(value)}"
    if isinstance(value, list | tuple):
        return (
            f"{path}=[{', '.join(spell(it) if isinstance(it, str) else str(it) for it in value)}]"
        )
    return f"{path}={spell(value) if isinstance(value, bool) else value}"


def _commands(file: Path, sheet: str | None, variant: str | None, settings: list[str]) -> Commands:
    own = Path() if file == STARTER else file.parent
    # `-d my-game` stays as it was typed. Any longer path is cut down to the file's name.
    plain = not own.anchor and len(own.parts) <= 1
    start, shown = (Path(), own) if plain else (own, Path())
    where = [] if start.samefile(".") else ["in the design's folder"]
    if sheet is not None:
        path, tab = split_tab(as_path(sheet, "sheet"))
        near = [
            name for real, name in ((start, Path()), (own, shown)) if path.parent.samefile(real)
        ]
        where += [] if near else [f"with the sheet's folder in place of {_ELSEWHERE}"]
        sheet = str(Path(near[0] if near else _ELSEWHERE, path.name)) + (f"#{tab}" if tab else "")
    named = [("-d", None if file == STARTER else str(shown / file.name))]
    named += [("--sheet", sheet), ("--variant", variant), *(("--set", each) for each in settings)]
    flags = tuple(word for flag, value in named if value is not None for word in (flag, value))
    # A tuned copy is never written over another.
    folders = (f"tuned-{number}" if number > 1 else "tuned" for number in count(1))
    folder = next(name for name in folders if not os.path.lexists(start / name))
    return Commands(flags, folder, where=", ".join(where))
