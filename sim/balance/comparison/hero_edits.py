"""What was edited in HERO's part of a design."""

from collections.abc import Iterator

from sim.balance.comparison.edit_rows import EditRow, Values, edit_of, record_edits, switch_value
from sim.design.games import GAMES
from sim.hero.character import RESISTANT, STATS, Character
from sim.hero.rules import EDITIONS
from sim.hero.section import HeroDesign


def hero_cast_edits(old: HeroDesign, new: HeroDesign) -> Iterator[EditRow]:
    return record_edits("character", old.characters, new.characters, _stats, _stats)


def hero_rule_edits(old: HeroDesign, new: HeroDesign) -> Iterator[EditRow]:
    yield from edit_of("edition", "edition", "", old.edition, new.edition)
    for name in GAMES["hero"].switches:
        played = [getattr(part.played().rules, name) for part in (old, new)]
        published = [getattr(EDITIONS[part.edition], name) for part in (old, new)]
        # What comes with a change of edition is no edit of its own.
        if played != published and played[0] != played[1]:
            yield from edit_of("switch", name, "", switch_value(played[0]), switch_value(played[1]))
        else:  # an override still reaches the goals that name an edition
            was, now = (switch_value(dict(part.overrides).get(name)) for part in (old, new))
            yield from edit_of("switch", name, "override", was, now)


def _stats(character: Character) -> Values:
    def label(stat: str) -> str:
        return f"resistant {RESISTANT[stat].upper()}" if stat in RESISTANT else stat.upper()

    stats = {label(stat): getattr(character, stat) for stat in STATS}
    return {"attack": str(character.attack), **stats}
