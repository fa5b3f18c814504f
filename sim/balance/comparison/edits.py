"""What was edited between two designs, in the designer's words."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain

from sim.balance.comparison.edit_rows import (
    EditRow,
    Records,
    Shown,
    edit_of,
    matched,
    only_in_one,
    record_edits,
    shared,
    unordered,
)
from sim.balance.comparison.effect_edits import effect_edits
from sim.balance.comparison.sheet_edits import HERO_COLUMNS, hero_sheet_edits, sheet_edits
from sim.balance.goal_words import precisely
from sim.classified.character import NO_ARMOR, STATS
from sim.classified.game import CLASSIFIED
from sim.classified.section import ClassifiedDesign
from sim.core.text import exact_percent, fold, runs
from sim.core.toml import spell
from sim.design.free import range_text
from sim.design.games import GAMES
from sim.design.model import Design, Goal, game_part, hero_part
from sim.design.paths import switch_named
from sim.engine.grid import for_result
from sim.hero.game import HERO
from sim.hero.locations import multiplier_words, read_multiplier
from sim.hero.rules import EDITIONS
from sim.hero.section import HeroDesign
from sim.output.labels import attack_words, stat_words

_FORMULAS = ("damage", "to_hit")  # the switches that hold one
_WORDED = (*_FORMULAS, "thresholds")
_LABELS = {"toughness": "Toughness", "cool": "Cool"}


def edits(old: Design, new: Design) -> Iterator[EditRow]:
    for name, game in GAMES.items():
        was, now = (game.title if getattr(design, name) else None for design in (old, new))
        if was != now:
            words = f"{game.title} {'added' if now else 'removed'}"
            yield EditRow("system", name, None, was, now, words)
    if old.classified and new.classified:
        yield from _classified(old.classified, new.classified)
    if bool(old.hero) == bool(new.hero):  # a design without HERO may still hold overrides
        yield from _hero(hero_part(old), hero_part(new))
    for name in GAMES:
        if (before := getattr(old, name)) and (after := getattr(new, name)):
            yield from record_edits("cost", _costs, before, after)
            yield from record_edits("risk", _risks, before, after)
    yield from record_edits("goal", _goals, old, new)
    yield from record_edits("variant", _variants, old, new)
    yield from record_edits("free value", _free_values, old, new)


def _classified(old: ClassifiedDesign, new: ClassifiedDesign) -> Iterator[EditRow]:
    of_scenes = [name for name, it in CLASSIFIED.switches.items() if it.affects == ("scene",)]
    yield from sheet_edits(old.sheet, new.sheet)
    yield from effect_edits(old, new)
    yield from _weapon_edits(old, new)
    yield from record_edits("armor", _armor, old, new)
    yield from _switch_edits([it for it in CLASSIFIED.switches if it not in of_scenes], old, new)
    for (kind, name, was), (_, _, now) in zip(_settings(old), _settings(new), strict=True):
        shown = _LABELS.get(name, f"tune.{name}")
        yield from (edit._replace(name=name) for edit in edit_of(kind, shown, "", was, now))
    yield from _only_in_scenes(
        "classified",
        _switch_edits(of_scenes, old, new),
        *(
            edit_of("weapon", now.name, "difficulty", was.difficulty, now.difficulty, now.table)
            for was, now in shared(old.weapons, new.weapons)
        ),
        record_edits("character", _classified_characters, old, new),
        record_edits("scene", _scenes, old, new),
    )


def _hero(old: HeroDesign, new: HeroDesign) -> Iterator[EditRow]:
    yield from record_edits("character", _hero_characters, old, new)
    yield from _only_in_scenes("hero", record_edits("scene", _scenes, old, new))
    yield from edit_of("edition", "edition", "", old.edition, new.edition)
    for name, switch in HERO.switches.items():
        edit = _hero_switch_edit(name, old, new)
        yield from _only_in_scenes("hero", edit) if new and switch.affects == ("scene",) else edit
    yield from hero_sheet_edits(old.sheet, new.sheet)


def _only_in_scenes(system: str, *rows: Iterable[EditRow]) -> Iterator[EditRow]:
    return (row._replace(only_in_scenes_of=system) for row in chain(*rows))


def _weapon_edits(old: ClassifiedDesign, new: ClassifiedDesign) -> Iterator[EditRow]:
    for was, now in matched(old.weapons, new.weapons):
        if was and now:
            yield from edit_of("df", now.name, "DF", was.df, now.df, now.table)
            yield from edit_of("weapon", now.name, "table", was.table, now.table, now.table)
            spans = _span(was.df_range), _span(now.df_range)
            yield from edit_of("weapon", now.name, "df_range", *spans, now.table)
        elif only := now or was:
            about = f"{only.table}, DF {only.df}"
            about += "" if only.difficulty is None else f", difficulty {only.difficulty}"
            yield only_in_one("weapon", only.name, was is None, about, only.table)


def _span(ends: tuple[int, int] | None) -> str | None:
    return None if ends is None else runs(range(ends[0], ends[1] + 1))


def _switch_edits(
    names: Iterable[str], old: ClassifiedDesign, new: ClassifiedDesign
) -> Iterator[EditRow]:
    for name in names:
        if name == "down_at" and None in (old.firm_down_at, new.firm_down_at):
            # Beside effects, the default plays otherwise once it is written out.
            was, now = (dict(part.by_degree).get(name) for part in (old, new))
            yield from edit_of("switch", name, "", was, now)
            continue
        respelled = name in _WORDED and _formula_words(old, name) == _formula_words(new, name)
        if respelled or _follows_thresholds(name, old, new):
            continue
        values = [getattr(part.rules, name) for part in (old, new)]
        was, now = map(unordered, values) if CLASSIFIED.switches[name].names else values
        yield from edit_of("switch", name, "", _switch_value(was), _switch_value(now))


def _formula_words(part: ClassifiedDesign, switch: str) -> str:
    """The same for any spacing, letter case or spelling of its signs."""
    if switch == "thresholds":
        return ", ".join(part.rules.threshold_words(n + 1) for n in range(part.rules.top))
    return str(getattr(part.rules, f"{switch}_formula").words())


def _follows_thresholds(name: str, old: ClassifiedDesign, new: ClassifiedDesign) -> bool:
    """Whether both leave the switch at its default, or give one value for every degree."""
    if name not in old.rules.degree_defaults():
        return False
    if all(getattr(it.rules, name) == it.rules.degree_defaults()[name] for it in (old, new)):
        return True
    was, now = (dict(part.by_degree).get(name) for part in (old, new))
    return old.rules.top != new.rules.top and was is not None and was == now


def _hero_switch_edit(name: str, old: HeroDesign, new: HeroDesign) -> Iterator[EditRow]:
    played = [getattr(part.played().rules, name) for part in (old, new)]
    published = [getattr(EDITIONS[part.edition], name) for part in (old, new)]
    path = f"hero.{name}" if name in CLASSIFIED.switches else name
    # What comes with a change of edition is no edit of its own.
    if played != published and played[0] != played[1]:
        return edit_of("switch", path, "", _switch_value(played[0]), _switch_value(played[1]))
    # An override still reaches the goals that name an edition.
    was, now = (_switch_value(dict(part.overrides).get(name)) for part in (old, new))
    return edit_of("switch", path, "override", was, now)


def _switch_value(value: object) -> Shown:
    return value if value is None or type(value) is int else spell(value)


def _settings(part: ClassifiedDesign) -> Iterator[tuple[str, str, Shown]]:
    yield "range", "toughness", runs(part.toughness)
    yield "range", "cool", runs(part.cool)
    yield "tune", "ratings", _span(part.tune.ratings)
    yield "tune", "lock_locations", spell(unordered(part.tune.lock_locations))
    yield "tune", "lock_weapons", spell(unordered(part.tune.lock_weapons))
    yield "tune", "together", spell(sorted(map(unordered, part.tune.together)))
    yield "tune", "order", spell(sorted(map(list, part.tune.order)))
    yield "tune", "location_order", spell(sorted(map(list, part.tune.location_order)))
    yield "tune", "keep", spell(list(part.tune.keep))


def _armor(part: ClassifiedDesign) -> Records:
    return {armor.name: dict(armor.points) for armor in part.armor}


def _classified_characters(part: ClassifiedDesign) -> Records:
    return {
        who.name: {_LABELS.get(stat, stat): getattr(who, stat) for stat in STATS}
        | {"armor": None if who.armor == NO_ARMOR else who.armor}
        for who in part.characters
    }


def _hero_characters(part: HeroDesign) -> Records:
    records = {}
    for who in part.characters:
        armor = Counter[str]()
        for piece, points in who.armor:
            armor[f"armor at {piece}"] += points
        records[who.name] = {"attack": attack_words(who), **stat_words(who), **armor}
    return records


def _scenes(part: ClassifiedDesign | HeroDesign) -> Records:
    return {
        scene.name: {
            "side a": ", ".join(map(str, scene.a)),
            "side b": ", ".join(map(str, scene.b)),
            "first": scene.first,
        }
        for scene in part.scenes
    }


def _costs(part: ClassifiedDesign | HeroDesign) -> Records:
    return {
        f"{it.stat} {it.name}".strip(): {"points": f"{float(it.points):g}"} for it in part.costs
    }


def _risks(part: ClassifiedDesign | HeroDesign) -> Records:
    return {
        it.name: {"metric": it.metric, "min": _switch_value(it.min), "max": _switch_value(it.max)}
        for it in part.risks
    }


def _free_values(design: Design) -> Records:
    return {free.name: {"range": range_text(free)} for free in design.free}


def _variants(design: Design) -> Records:
    return {
        variant.name: {fold(path): _variant_value(design, path, x) for path, x in variant.values}
        for variant in design.variants
    }


def _variant_value(design: Design, path: str, value: object) -> Shown:
    """With a formula, a multiplier or a reduction as the other edits show it."""
    switch, key = switch_named(path), fold(path).rpartition(".")[2]
    if design.classified and switch in _FORMULAS:
        return _formula_words(design.classified.with_switch(switch, value), switch)
    if isinstance(value, float) and key in HERO_COLUMNS:
        return multiplier_words(read_multiplier(value))
    if isinstance(value, float) and key.endswith("_reduction"):
        return exact_percent(value)
    shown: Shown = for_result(value)
    return shown


def _goals(design: Design) -> Records:
    return {goal.name: _terms(design, goal) for goal in design.goals}


def _terms(design: Design, goal: Goal) -> dict[str, Shown]:
    axes = {axis.name: axis for axis in goal.question.axes}

    def spelled(name: str, asked: object) -> str:
        """One spelling for the ways to write an axis."""
        if name not in goal.lost_axes(design):
            values = axes[name].values(game_part(design, goal.system), asked)
            if all(isinstance(value, int) for value in values):
                return runs(values)
        items = asked if isinstance(asked, tuple | list) else [asked]
        return ", ".join(unordered(part.strip() for item in items for part in str(item).split(",")))

    versus = (
        spelled(name, asked) if name == "location" else f"{name} {spelled(name, asked)}"
        for name, asked in sorted(goal.versus)
    )
    return {
        "system": None if goal.system == "classified" else goal.system,
        "question": None if goal.asks == "sweep" else goal.asks,
        **{name: spelled(name, asked) for name, asked in goal.axes},
        "versus": ", ".join(versus) or None,
        "metric": goal.metric,
        "over": None if goal.over == "each" else goal.over,
        "min": None if goal.min is None else precisely(goal, goal.min),
        "max": None if goal.max is None else precisely(goal, goal.max),
    }
