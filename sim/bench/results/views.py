"""The views that the bench offers."""

import re
from collections.abc import Iterable
from typing import Any

from sim.bench.results.tables import Axes, Heading, Menu, Plan, Table, View, table_of
from sim.classified.axes import DEFAULT_DF
from sim.classified.blows import workable_dfs
from sim.classified.character import NO_ARMOR, POLICIES
from sim.core.text import count
from sim.design.games import GAMES
from sim.design.model import Design, classified_part, game_part, hero_part
from sim.engine import lists
from sim.engine.questions import Question
from sim.output.labels import FIGURES, axis_of, cell_words, or_worse

_POOLS, _ATTACKS = (0, 2, 4, 6, 10), 20


def table(title: str, design: Design, chosen: Axes, trials: int = 0) -> Table:
    """By its title, which unlike a view can be sent to another process."""
    return table_of(VIEWS[title], design, chosen, trials)


def _along(axis: str, values: Iterable[Any], words: str = "{}") -> list[Heading]:
    return [Heading(value, words.format(value), {axis: value}) for value in values]


def _menu(axis: str, values: Iterable[Any], default: Any = None) -> Menu:
    options = {value: str(value) for value in values}
    return Menu(
        axis, axis_of(axis).label, options, next(iter(options)) if default is None else default
    )


def _figure_menu(question: Question, design: Design, default: str) -> Menu:
    figures = question.figures_of(game_part(design, question.system))
    return Menu("figure", "Figure", {each.name: each.title for each in figures}, default)


def _toughness_menu(design: Design) -> Menu:
    part = classified_part(design)
    usual = sorted(part.toughness)
    values = {*lists.spread(usual, 40), *(each.toughness for each in part.characters)}
    middle = usual[len(usual) // 2]
    return _menu("toughness", sorted({middle, *values}), middle)


def _defense_menus(design: Design, spent: bool = True) -> Iterable[Menu]:
    part = classified_part(design)
    if spent:
        yield _menu("cool", sorted({0, *part.cool}))
    if part.armor:
        yield _menu("armor", [NO_ARMOR, *(each.name for each in part.armor)])


def _fixed(chosen: Axes, *others: str) -> Axes:
    """No armor is no axis, as in a command."""
    left_out = ("figure", *others, *(["armor"] if chosen.get("armor") == NO_ARMOR else []))
    return {name: value for name, value in chosen.items() if name not in left_out}


def _blows(design: Design) -> list[Heading]:
    """The weapons, or with none each table at each DF."""
    part = classified_part(design)
    weapons = [Heading(x.name, f"{x.name}, DF {x.df}", {"weapon": x.name}) for x in part.weapons]
    return weapons or [
        Heading(f"{name} {df}", f"{name}, DF {df}", {"table": name, "df": df})
        for name in part.locations.tables
        for df in DEFAULT_DF
    ]


def _injuries(design: Design, chosen: Axes) -> Plan:
    figures = (f"p_{degree}di" for degree in range(classified_part(design).rules.top + 1))
    columns = [Heading(name, FIGURES[name].label, {}, name) for name in figures]
    title = f"Degree of injury from one hit: {cell_words(fixed := _fixed(chosen))}"
    return Plan(title, _blows(design), columns, fixed=fixed)


def _map_menus(design: Design) -> Iterable[Menu]:
    part = classified_part(design)
    yield _figure_menu(_CLASSIFIED["sweep"], design, or_worse(2, part.rules.top))
    yield _menu("table", part.locations.tables)
    yield from _defense_menus(design)


def _map(design: Design, chosen: Axes) -> Plan:
    part, figure, fixed = classified_part(design), chosen["figure"], _fixed(chosen)
    part.locations.table_names.find(chosen["table"])  # the design before an edit may lack it
    dfs = {*DEFAULT_DF, *(each.df for each in part.weapons if each.table == chosen["table"])}
    some = workable_dfs(part, [chosen["table"]], sorted(dfs), part.toughness, [chosen["cool"]])
    rows, columns = _along("toughness", sorted(part.toughness)), _along("df", some or sorted(dfs))
    title = f"{FIGURES[figure].title}: {cell_words(fixed)}"
    return Plan(title, rows, columns, "Toughness", "DF", fixed, figure)


def _survival_menus(design: Design) -> Iterable[Menu]:
    blows = _blows(design)
    yield Menu(
        "blow", "Weapon", {each.key: each.label for each in blows}, blows[len(blows) * 3 // 4].key
    )
    yield _toughness_menu(design)
    yield _menu("policy", POLICIES, "clutch")
    yield from _defense_menus(design, spent=False)


def _survival(design: Design, chosen: Axes) -> Plan:
    blow = next((x.axes for x in _blows(design) if x.key == chosen["blow"]), None)
    fixed = (blow or {"weapon": chosen["blow"]}) | _fixed(chosen, "blow")
    rows, columns = _along("cool_pool", _POOLS, "{} Cool"), _along("within", range(1, _ATTACKS + 1))
    title = f"Chance of being down: {cell_words(fixed)}"
    return Plan(title, rows, columns, "Cool pool", "Hits taken", fixed, "p_down")


def _scenes(system: str, design: Design) -> Plan:
    rows = []
    for scene in game_part(design, system).scenes:
        pairs = [{"a": str(a), "b": str(b)} for a in scene.a for b in scene.b]
        for sides in pairs:
            key = (scene.name, *sides.values()) if pairs[1:] else scene.name
            label = f"{scene.name}: {sides['a']} against {sides['b']}"
            rows.append(Heading(key, label, {"scene": scene.name, **sides}))
    names = {"p_win_a": "First side wins", "p_draw": "Draw", "p_win_b": "Second side wins"}
    return Plan("Who wins each scene", rows, [Heading(x, names[x], {}, x) for x in names])


def _by_kind(attacks: list[str]) -> dict[object, str]:
    """So that one with more dice is still the same row, but one that takes its place is not."""
    kinds = [re.sub(r"[\d½+-]", "", attack) for attack in attacks]
    keys = ((kind, kinds[:n].count(kind), kinds.count(kind)) for n, kind in enumerate(kinds))
    return dict(zip(keys, attacks, strict=True))


def _hero(design: Design, title: str, fixed: Axes, figure: str) -> Plan:
    """The cast's attacks on the cast, or with none a plain attack on plain defenses."""
    if not (cast := hero_part(design).characters):
        fixed = {"kind": "normal", **fixed}
        rows, columns = _along("dc", range(4, 17, 2)), _along("defense", range(0, 41, 5))
        title = f"{title}: a normal attack, STUN 40, BODY 10, CON 20"
        return Plan(title, rows, columns, "DC", "Defense", fixed | {"resistant": 0}, figure)
    rows = [
        Heading((each.name, key), f"{each.name}: {attack}", {"attack": attack})
        for each in cast
        for key, attack in _by_kind([*map(str, each.attacks)]).items()
    ]
    columns = _along("target", (each.name for each in cast))
    return Plan(title, rows, columns, "Attack", "Target", fixed, figure)


def _knockouts(design: Design, chosen: Axes) -> Plan:
    title = f"Chance of being knocked out or killed within {count(chosen['within'], 'hit')}"
    return _hero(design, title, chosen, "p_down")


def _hero_hit(design: Design, chosen: Axes) -> Plan:
    return _hero(design, f"{FIGURES[chosen['figure']].title}, from one hit", {}, chosen["figure"])


_CLASSIFIED, _HERO = GAMES["classified"].questions, GAMES["hero"].questions
VIEWS = {
    view.title: view
    for view in (
        View(
            "Injuries",
            _CLASSIFIED["sweep"],
            "bars",
            _injuries,
            lambda design: [_toughness_menu(design), *_defense_menus(design)],
        ),
        View("Map", _CLASSIFIED["sweep"], "map", _map, _map_menus),
        View("Survival", _CLASSIFIED["survive"], "lines", _survival, _survival_menus),
        View("Scenes", _CLASSIFIED["scene"], "bars", lambda it, _: _scenes("classified", it)),
        View(
            "Knockouts",
            _HERO["survive"],
            "map",
            _knockouts,
            lambda design: [_menu("within", range(1, _ATTACKS + 1), 3)._replace(label="Hits")],
        ),
        View(
            "HERO hits",
            _HERO["sweep"],
            "map",
            _hero_hit,
            lambda design: [_figure_menu(_HERO["sweep"], design, "mean_stun_taken")],
        ),
        View("HERO scenes", _HERO["scene"], "bars", lambda it, _: _scenes("hero", it)),
    )
}
