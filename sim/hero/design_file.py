"""Reading and writing [hero] in a design file. A reader notes its faults and carries on."""

from dataclasses import replace
from functools import partial

from sim.core.text import Names
from sim.core.toml import Document, Section, as_read, inner, put
from sim.engine.grid import for_result
from sim.engine.switches import read_switches
from sim.hero.attack import Attack
from sim.hero.attack_text import parse_attack
from sim.hero.character import RESISTANT, STATS, Character, bounds, read_stat
from sim.hero.rules import EDITIONS, HeroRules
from sim.hero.section import HeroDesign

KEYS = ("edition", "rules", "overrides", "characters")


def read(section: Section) -> HeroDesign:
    edition = section.get("edition", Names("edition", EDITIONS).find, HeroDesign.edition)
    characters = section.named_sections("characters", ("attack", *STATS))
    return HeroDesign(
        edition,
        replace(EDITIONS[edition], **read_switches(section, "rules", HeroRules)),
        tuple(_read_character(name, entry) for name, entry in characters),
        tuple(sorted(read_switches(section, "overrides", HeroRules).items())),
        stand_in=list(section.raw) == ["overrides"],
    )


def _read_character(name: str, entry: Section) -> Character:
    attack = entry.need("attack", parse_attack, Attack(1), 'an attack such as "12d6"')
    stats = {}
    for stat in STATS:
        if stat in RESISTANT:
            stats[stat] = entry.get(stat, partial(read_stat, stat), 0)
        else:  # a missing defense stands at its most, so that its resistant part isn't blamed
            stats[stat] = entry.need(
                stat, partial(read_stat, stat), bounds(stat)[1], "a whole number"
            )
    character = Character(name, attack, **stats)
    for stat, fault in character.faults().items():
        entry.fault(stat, fault)
    return character


def write(document: Document, part: HeroDesign) -> None:
    """Only what differs is written, so that the designer's own spellings stay."""
    section = as_read(document, "hero", KEYS)
    written = read(section)
    if part and part.overrides and not section.raw:  # or it would be read as a stand-in
        put(inner(document, "hero"), "edition", part.edition)
    for name, value in part.overrides:
        if (name, value) not in written.overrides:
            put(inner(document, "hero", "overrides"), name, value)
    for old, new in zip(written.characters, part.characters, strict=True):
        for stat, value in vars(new).items():
            if value != getattr(old, stat):
                put(inner(document, "hero", "characters", new.name), stat, for_result(value))
