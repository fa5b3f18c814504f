"""`worth` and `encounters`, for each game."""

import inspect
from collections.abc import Callable, Iterable
from functools import partial

import pandas as pd

import sim
from sim.cli import flags
from sim.cli.delivery import Delivery, Result
from sim.cli.flags import Command, Flag, Given, value
from sim.output.searches import encounter_lines, worth_lines

_EITHER = {
    "first": value("SIDE", "The side that acts first: a, b or either. Default: the design's."),
    "edition": value("NAME", "classic, 5e or 6e. Default: the design's."),
}
_WORTH = {
    "who": value("NAME", "The character who changes. Default: the first on side a."),
    "a": value("SIDE", 'Its side, or its allies: "Agent + 2 Rookie". Default: it alone.'),
    "b": value("SIDE", 'The enemy, or a mission: "3 Guard". Default: a copy of side a.'),
    "scene": value("NAME", "One of the design's scenes, in place of the sides."),
    "unit": value("STAT", "Also give each gain as an amount of this stat."),
    "budget": value("N", "In place of the gains: the best ways to spend up to N points."),
    "trials": value("N", "For each row. Default: enough for a gain to within a point."),
}
_ENCOUNTERS = {
    "a": value("SIDE", "The party. Default: that of the design's first scene.", many=True),
    "b": value("NAMES", "The enemies to try. Default: every character.", many=True),
    "trials": value("N", "The most for a count that is in doubt. Default: 100,000."),
}
_EXAMPLES = {
    ("worth", "classified"): '--who Agent --b "4 Guard" --unit cool',
    ("worth", "hero"): "--who Blaster --b Slasher --edition 6e",
    ("encounters", "classified"): '--a "Agent + Henchman"',
    ("encounters", "hero"): '--a "Brick + Acrobat"',
}


def _command(
    name: str, own: dict[str, Flag], lines: Callable[[pd.DataFrame], Iterable[str]], system: str
) -> Command:
    function = getattr(getattr(sim, system), name)
    keywords = [*inspect.signature(function).parameters, "format", "output"]

    def run(given: Given) -> None:
        design, asked = flags.design_and_keywords(given)
        delivery = Delivery(given, design)
        frame = function(design, **asked)
        delivery.send(Result(frame, lambda: lines(frame)))

    example = f"hitlab {name} {system} {_EXAMPLES[name, system]}"
    run.__doc__ = f"{function.__doc__.splitlines()[0]}\n\nExample: {example}"
    known = flags.SHARED | _EITHER | own
    return flags.takes(**{each: known[each] for each in keywords if each in known})(run)


COMMANDS = {
    "worth": partial(_command, "worth", _WORTH, worth_lines),
    "encounters": partial(_command, "encounters", _ENCOUNTERS, encounter_lines),
}
