"""Which of a design's HERO rules are settled, and which of its parts do anything."""

from dataclasses import replace

from sim.design.model import Design
from sim.engine.switches import ASSUMED, OUTSIDE
from sim.hero.game import HERO
from sim.hero.locations import STANDARD
from sim.hero.rules import EDITIONS


def status_in(edition: str, switch: str) -> str:
    """The later editions come from outside sources, but those leave some assumptions open."""
    status = HERO.switches[switch].status
    same_in_all = len({getattr(rules, switch) for rules in EDITIONS.values()}) == 1
    return status if edition == "classic" or (status == ASSUMED and same_in_all) else OUTSIDE


def note_idle(design: Design) -> None:
    if part := design.hero:
        part.note_unused(part.played().rules, part.characters)


def without_idle(design: Design, edition: str | None = None) -> Design:
    """Without sectional armor and a table that do nothing, of which every question would tell."""
    part = design.hero
    if not part or part.played(edition).rules.hit_locations:
        return design
    cast = tuple(replace(each, armor=()) for each in part.characters)
    return replace(design, hero=replace(part, characters=cast, sheet=STANDARD))
