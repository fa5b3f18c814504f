"""What was edited in the effects: their definitions, and the sheet's cells that hold them."""

from collections.abc import Iterator

from sim.balance.comparison.edit_rows import EditRow, Shown, edit_of, only_in_one, shared, unordered
from sim.classified.effect import EFFECT_KEYS, Effect, EffectNames
from sim.classified.effect_columns import EffectColumn, cell_texts, effect_columns
from sim.classified.injury import DEGREES
from sim.classified.narrate import effect_words
from sim.classified.section import ClassifiedDesign
from sim.core.text import fold
from sim.core.toml import spell


def effect_edits(old: ClassifiedDesign, new: ClassifiedDesign) -> Iterator[EditRow]:
    removed = {EffectNames.key(effect.name): effect for effect in old.effects}
    for now in new.effects:
        if was := removed.pop(EffectNames.key(now.name), None):
            yield from _key_edits(was, now, new)
        else:
            yield only_in_one("effect", now.name, True, effect_words(now))
    for was in removed.values():
        yield only_in_one("effect", was.name, False, effect_words(was))
    if old.effects and new.effects:  # or else the texts of one are only words
        yield from _cell_edits(old, new)


def _key_edits(was: Effect, now: Effect, new: ClassifiedDesign) -> Iterator[EditRow]:
    def shown(value: Shown | tuple[str, ...]) -> Shown:
        if isinstance(value, tuple):
            return _names(new, value)
        return spell(value) if isinstance(value, bool) else value

    for key in EFFECT_KEYS:
        values = [shown(getattr(effect, key)) for effect in (was, now)]
        # `survive` asks only whether an effect ever puts the target down.
        only_scenes = key not in ("down", "also") and (key != "down_after" or all(values))
        for edit in edit_of("effect", now.name, key, values[0], values[1]):
            yield edit._replace(only_in_scenes_of="classified" if only_scenes else "")


def _names(new: ClassifiedDesign, texts: tuple[str, ...] | list[str]) -> str | None:
    """In one order, and as the new design spells them."""
    known = new.effect_names
    return "; ".join(unordered({known.find(x) if x in known else x for x in texts})) or None


def _cell_edits(old: ClassifiedDesign, new: ClassifiedDesign) -> Iterator[EditRow]:
    def columns(part: ClassifiedDesign) -> dict[tuple[int, str], EffectColumn]:
        played = (it for it in effect_columns(part.locations) if it.degree < len(DEGREES))
        return {(it.degree, fold(it.table)): it for it in played}

    def cell(part: ClassifiedDesign, place: str, column: EffectColumn | None) -> str | None:
        """With each row's rolls, if the location's rows differ."""
        locations = part.locations
        by_row = {
            locations.rows[row]: column and _names(new, cell_texts(locations, row, column))
            for row in locations.rows_at(place)
        }
        if len(found := set(by_row.values())) == 1:
            return found.pop()
        return " / ".join(f"{x or 'none'} ({part.sheet.rolls([row])})" for row, x in by_row.items())

    before, after = columns(old), columns(new)
    for was, now in shared(old.locations.names, new.locations.names):
        for key, (_, degree, table) in (before | after).items():
            cells = cell(old, was, before.get(key)), cell(new, now, after.get(key))
            header = f"{DEGREES[degree]} {table}".strip()
            yield from edit_of("effect cell", now, header, *cells, table or None)
