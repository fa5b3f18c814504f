"""Classified, as the rest of the toolkit sees it."""

from typing import NoReturn

from sim.classified import design_file
from sim.classified.questions import EXPLAIN, SURVIVE, SWEEP
from sim.classified.rules import ClassifiedRules
from sim.classified.section import ClassifiedDesign
from sim.core.errors import InputError
from sim.engine.game import Game


def _no_stand_in() -> NoReturn:
    raise InputError(
        "the design has no [classified] section; add one that names a `sheet`, or give a --sheet "
        "to a Classified command"
    )


CLASSIFIED = Game(
    "classified",
    "Classified",
    ClassifiedRules,
    {"sweep": SWEEP, "survive": SURVIVE},
    EXPLAIN,
    assumed=(
        "Injuries don't add up: each hit is judged alone.",
        "The source gives ratings for the head and the hand only, and no range for Toughness.",
        "One 3DI puts a target down. Cool is spent on hits only, and never refills.",
        "The source has no to-hit rule, so these figures count hits, not attempts.",
    ),
    stand_in=_no_stand_in,
    things=ClassifiedDesign.things,
    with_switch=ClassifiedDesign.with_switch,
    write=design_file.write,
)
