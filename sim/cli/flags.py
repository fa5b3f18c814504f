"""Every flag, once. Values go on as typed, to be read by the functions that Python users call."""

import os
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import sim
from sim.core.errors import notice

if TYPE_CHECKING:
    from sim.design.model import Design as Loaded


class Format(StrEnum):
    table = "table"
    csv = "csv"
    json = "json"


def flag(metavar: str, help: str, *names: str) -> Any:
    return typer.Option(*names, help=help, metavar=metavar, show_default=False)


def _axis(help: str, *names: str) -> Any:
    return flag("AXIS", help, *names)


def one(help: str, metavar: str = "N") -> Any:
    return flag(metavar, help)


AXIS_HELP = "An AXIS is a value, a range (1-8), a stepped range (0-40:5) or a comma list."
_Text = str | None
_Texts = list[str] | None

Design = Annotated[
    _Text, flag("FILE", "Default: ./design.toml, else the starter.", "-d", "--design")
]
Sheet = Annotated[_Text, flag("FILE", "A location sheet in place of the design's (book.xlsx#Tab).")]
Set = Annotated[_Texts, flag("KEY=VALUE", "Override a rule switch. May repeat.")]

Exact = Annotated[bool, typer.Option("--exact", help="Count every roll instead.")]
AlwaysExact = Annotated[bool, typer.Option("--exact", hidden=True)]  # accepted, as it is so anyway
Trials = Annotated[_Text, flag("N", "Rolls for each cell. Default: 1e6.")]
Seed = Annotated[_Text, flag("S", "Default: 0.")]
Workers = Annotated[_Text, flag("N", "Threads. Default: all cores.")]

Style = Annotated[Format, typer.Option("--format", case_sensitive=False, help="How to print.")]
Output = Annotated[
    _Text, flag("FILE", "Write .csv, .json or .xlsx, or a .png or .svg.", "-o", "--output")
]
DataOutput = Annotated[_Text, flag("FILE", "Write .csv, .json or .xlsx.", "-o", "--output")]

Weapon = Annotated[_Texts, _axis("The design's weapons, in place of table and DF.")]
Table = Annotated[_Texts, _axis("The sheet's tables. Default: all.")]
Df = Annotated[_Texts, _axis("Damage Factor. Default: 1-8.")]
Toughness = Annotated[_Texts, _axis("Default: the design's.")]
Cool = Annotated[_Texts, _axis("Cool spent on this hit. Default: the design's.")]
Location = Annotated[_Texts, _axis("Figures given a hit there.")]
CoolPool = Annotated[_Texts, _axis("Cool to spend over the whole fight. Default: 0-10.")]
Policy = Annotated[_Texts, _axis("steady, planned or clutch (the default).")]
DownAt = Annotated[_Texts, _axis("The degree that puts the target down. Default: 3.")]
HitChance = Annotated[_Texts, _axis("Such as 0.6 or 60%. Default: 1.")]
Within = Annotated[_Texts, _axis("Numbers of attacks. Default: 1-20.")]

Edition = Annotated[_Texts, _axis("classic, 5e or 6e. Default: the design's.")]
Attack = Annotated[_Texts, _axis("Such as 12d6 or 2.5d6K, in place of DC and kind.")]
Dc = Annotated[_Texts, _axis("Damage Classes. Default: 2-16:2.")]
Kind = Annotated[_Texts, _axis("normal or killing. Default: both.")]
Target = Annotated[_Texts, _axis("The design's characters, in place of the axes below.")]
Defense = Annotated[_Texts, _axis("Total defense. Default: 0-40:5.")]
Resistant = Annotated[_Texts, _axis("Points, or a share. Default: 0%,50%,100%.")]
Con = Annotated[_Texts, _axis("Default: 20.")]
Stun = Annotated[_Texts, _axis("Default: 40.")]
Body = Annotated[_Texts, _axis("Default: 10.")]


def load(path: str | None, sheet: str | None, settings: list[str] | None) -> "Loaded":
    if path is None and os.path.lexists("design.toml"):
        path = "design.toml"
    if path is None:
        notice("no design.toml here, so this is the built-in starter; `hitlab init` writes a copy")
    return sim.load(None if path is None else Path(path), sheet=sheet, set=settings)


def design_and_keywords(given: dict[str, Any]) -> tuple["Loaded", dict[str, Any]]:
    """The design that the flags name, and the other flags that were given."""
    design = load(given["design"], given.get("sheet"), given["set"])
    taken = ("design", "sheet", "set", "format", "output")
    return design, {k: v for k, v in given.items() if k not in taken and v is not None}
