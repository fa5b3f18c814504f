"""The commands, in the order of a designer's day."""

from typing import Annotated

import typer

import sim
from sim.cli import balancing, console, explaining, flags, grids
from sim.cli.flags import flag


def _group(about: str, example: str) -> typer.Typer:
    return typer.Typer(
        help=f"{about}\n\nExample: {example}",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,  # plain help: it suits any console, and keeps [brackets]
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    )


app = _group(
    "Balance analysis for the Classified and HERO damage systems.",
    "hitlab init my-game && cd my-game && hitlab report --open",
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


@app.command()
def init(
    folder: Annotated[str, typer.Argument(metavar="[DIR]", help="Made if need be.")] = ".",
) -> None:
    """Write the starter design and its sheet, for editing. Never overwrites.

    Example: hitlab init my-game
    """
    path = sim.init(folder)
    console.say(f"wrote {path} and its sheet; edit them, then run `hitlab check` in that folder")


@app.command()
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


for _command in (balancing.check, balancing.tune, balancing.audit, balancing.compare):
    app.command()(_command)
for _name, _about, _for_classified, _for_hero in (
    ("sweep", "What does one hit do, over a grid?", grids.sweep_classified, grids.sweep_hero),
    (
        "explain",
        "Why did this hit do that?",
        explaining.explain_classified,
        explaining.explain_hero,
    ),
    ("survive", "How long does a target last?", grids.survive_classified, grids.survive_hero),
):
    _systems = _group(_about, str(_for_classified.__doc__).split("Example: ")[-1].strip())
    _epilog = None if _name == "explain" else flags.AXIS_HELP
    _systems.command("classified", epilog=_epilog)(_for_classified)
    _systems.command("hero", epilog=_epilog)(_for_hero)
    app.add_typer(_systems, name=_name)
app.command()(grids.fight)
