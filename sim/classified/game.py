"""Classified, as the rest of the toolkit sees it."""

from typing import NoReturn

from sim.classified import design_file
from sim.classified.questions import EXPLAIN, SCENE, SURVIVE, SWEEP, play_in
from sim.classified.rules import ClassifiedRules
from sim.classified.section import ClassifiedDesign
from sim.core.errors import Fault, InputError
from sim.engine.game import Game


def _no_stand_in() -> NoReturn:
    raise InputError(
        Fault("the design has no ").ending(
            "[classified] section; add one that names a `sheet`, or give a --sheet to a "
            "Classified command",
            "Classified rules; add Classified under Design",
        )
    )


CLASSIFIED = Game(
    "classified",
    "Classified",
    ClassifiedRules,
    {"sweep": SWEEP, "survive": SURVIVE, "scene": SCENE},
    EXPLAIN,
    assumed=(
        "The source gives ratings for the head and the hand only, and no range for Toughness.",
        "Cool is spent on hits only, and never refills, even between the fights of a mission.",
        "Outside scenes there is no roll to hit, so those figures count hits, not attempts.",
        "In a scene each standing fighter attacks once a round, in the order listed. After 100 "
        "rounds a fight is a draw.",
    ),
    stand_in=_no_stand_in,
    things=ClassifiedDesign.things,
    with_switch=ClassifiedDesign.with_switch,
    write=design_file.write,
    play=play_in,
    check=ClassifiedDesign.check,
)
