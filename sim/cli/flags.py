"""The flags that commands share. Values go on as typed, to the functions that Python users call."""

import inspect
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from enum import StrEnum
from typing import Any, NamedTuple

import typer
from typer.core import TyperGroup

from sim.core.listener import notice
from sim.core.text import Names
from sim.design.loading import as_design, opened
from sim.design.model import Design
from sim.design.paths import pairs


class Format(StrEnum):
    table = "table"
    csv = "csv"
    json = "json"


class CommandGroup(TyperGroup):
    """Suggests a command or a flag only for a likely slip. typer offers --edition for --within."""

    def resolve_command(self, ctx: Any, args: list[str]) -> Any:
        return super().resolve_command(
            ctx, [Names("command", self.commands).find(args[0]), *args[1:]]
        )

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        with _slips_only():
            return super().parse_args(ctx, args)

    def invoke(self, ctx: Any) -> Any:
        with _slips_only():
            return super().invoke(ctx)


@contextmanager
def _slips_only() -> Iterator[None]:
    try:
        yield
    except Exception as error:  # NoSuchOption, whose module depends on typer's version
        if (it := vars(error)).get("ctx") and "option_name" in it and "possibilities" in it:
            known = (name for each in it["ctx"].command.get_params(it["ctx"]) for name in each.opts)
            flags = Names("flag", (name for name in known if name.startswith("--")))
            it["possibilities"] = flags.meant(it["option_name"])
        raise


class Flag(NamedTuple):
    kind: Any
    details: Any  # typer's


def value(metavar: str, help: str, *names: str, many: bool = False, hidden: bool = False) -> Flag:
    option = typer.Option(
        None, *names, help=help, metavar=metavar, show_default=False, hidden=hidden
    )
    return Flag(list[str] | None if many else str | None, option)


def on_or_off(name: str, help: str) -> Flag:
    return Flag(bool, typer.Option(False, name, help=help))


def argument(help: str, default: str | None = None, metavar: str | None = None) -> Flag:
    return Flag(str | None, typer.Argument(default, help=help, metavar=metavar))


def output(metavar: str, help: str) -> Flag:
    return value(metavar, help, "-o", "--output")


SHARED = {
    "design": value("FILE", "Default: ./design.toml, else the starter.", "-d", "--design"),
    "sheet": value("FILE", "A location sheet in place of the design's (book.xlsx#Tab)."),
    "set": value("PATH=VALUE", "Change a value: min_df=0, pistol.df=7. May repeat.", many=True),
    "variant": value("NAME", "Apply one of the design's variants.", many=True),
    "across": value("PATH=AXIS", "Make a value an axis: min_df=0-2. May repeat.", many=True),
    "exact": on_or_off("--exact", "Count every roll instead."),
    "trials": value("N", "Rolls for each cell. Default: 1e6."),
    "seed": value("S", "Default: 0."),
    "workers": value("N", "Cores to use. Default: all."),
    "format": Flag(
        Format, typer.Option(Format.table, "--format", case_sensitive=False, help="How to print.")
    ),
    "output": output("FILE", "Write .csv, .json or .xlsx, or a .png or .svg."),
}
DESIGN = ("design", "sheet", "set", "variant")
DATA_OUTPUT = output("FILE", "Write .csv, .json or .xlsx.")

Given = dict[str, Any]  # by flag; one that was left out is missing
Command = Callable[..., None]


def takes(*shared: str, **own: Flag) -> Callable[[Callable[[Given], None]], Command]:
    """Makes a command with these flags, which typer reads from its signature."""
    flags = own | {name: SHARED[name] for name in shared if name not in own}

    def with_flags(run: Callable[[Given], None]) -> Command:
        def command(**given: Any) -> None:
            run({name: each for name, each in given.items() if each is not None})

        kind = inspect.Parameter.KEYWORD_ONLY
        parameters = [
            inspect.Parameter(name, kind, default=flag.details, annotation=flag.kind)
            for name, flag in flags.items()
        ]
        vars(command)["__signature__"] = inspect.Signature(parameters)
        command.__name__, command.__doc__ = run.__name__, run.__doc__
        return command

    return with_flags


def design_file(given: Given) -> str | None:
    if "design" not in given and not os.path.lexists("design.toml"):
        notice("no design.toml here, so this is the built-in starter; `hitlab init` writes a copy")
        return None
    return str(given.get("design", "design.toml"))


def loaded_design(given: Given, in_full: bool = False) -> Design:
    changes = (given.get(name) for name in ("set", "sheet", "variant"))
    return as_design(design_file(given), *changes, in_full=in_full)


def design_and_keywords(given: Given) -> tuple[Design, Given]:
    """The design with its sheet, and the flags that are left for the function."""
    design = opened(design_file(given), given.get("sheet"), pairs(given.get("set")))
    taken = ("design", "sheet", "format", "output")
    return design, {name: each for name, each in given.items() if name not in taken}
