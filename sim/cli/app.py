"""The commands, in the order of a designer's day."""

import inspect
from collections.abc import Callable
from typing import Annotated

import typer

import sim
from sim.cli import balancing, console, explaining, flags, grids
from sim.cli.flags import flag

Command = Callable[..., None]


def _help(text: str | None) -> str:
    """The \\b keeps an example on one line, to be copied."""
    return inspect.cleandoc(text or "").replace("Example:", "\b\nExample:")


def _group(text: str) -> typer.Typer:
    return typer.Typer(
        help=_help(text),
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,  # plain help: it suits any console, and keeps [brackets]
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    )


app = _group(
    "Balance analysis for the Classified and HERO damage systems.\n\nExample: hitlab report --open"
)


def _show_version(asked: bool) -> None:
    if asked:
        console.write([f"hitlab {sim.__version__}\n"])
        raise typer.Exit


@app.callback()
def _main(
    version: Annotated[
        bool, typer.Option("--version", help="Show the version.", callback=_show_version)
    ] = False,
) -> None:
    pass


def init(
    folder: Annotated[str, typer.Argument(metavar="[DIR]", help="Made if need be.")] = ".",
) -> None:
    """Write the starter design and its sheet, for editing. Never overwrites.

    Example: hitlab init my-game
    """
    path = sim.init(folder)
    console.say(f"wrote {path} and its sheet; edit them, then run `hitlab check` in that folder")


def report(
    output: Annotated[
        str | None,
        flag("FILE", "A .html or .md name. Default: reports/balance.html.", "-o", "--output"),
    ] = None,
    against: Annotated[str | None, flag("OLD", "An earlier design to compare with.")] = None,
    open: Annotated[bool, typer.Option("--open", help="Show it in a browser.")] = False,
    design: flags.Design = None,
    set: flags.Set = None,
    sheet: flags.Sheet = None,
    exact: flags.Exact = False,
    trials: flags.Trials = None,
    seed: flags.Seed = None,
    workers: flags.Workers = None,
) -> None:
    """Write the balance report: everything, as one page.

    Example: hitlab report --against old/design.toml --open
    """
    loaded, keywords = flags.design_and_keywords(locals())
    console.say(f"wrote {sim.write_report(loaded, output, set=set, **keywords)}")


def _add_systems(name: str, about: str, classified: Command, hero: Command) -> None:
    example = str(classified.__doc__).split("Example: ")[-1].strip()
    group = _group(f"{about}\n\nExample: {example}")
    epilog = None if name == "explain" else flags.AXIS_HELP
    for system, command in (("classified", classified), ("hero", hero)):
        group.command(system, help=_help(command.__doc__), epilog=epilog)(command)
    app.add_typer(group, name=name)


_COMMANDS: tuple[Command, ...] = (
    *(init, report, balancing.check, balancing.tune),
    *(balancing.audit, balancing.compare, grids.fight),
)
for _command in _COMMANDS:
    app.command(help=_help(_command.__doc__))(_command)
_add_systems("sweep", "What does one hit do?", grids.sweep_classified, grids.sweep_hero)
_add_systems(
    "explain", "Why did this hit do that?", explaining.explain_classified, explaining.explain_hero
)
_add_systems(
    "survive", "How long does a target last?", grids.survive_classified, grids.survive_hero
)
