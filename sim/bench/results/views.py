"""Each view of a design: its menus, and the table of figures that they pick."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import pandas as pd

from sim.classified.axes import DEFAULT_DF
from sim.classified.blows import workable_dfs
from sim.classified.character import NO_ARMOR, POLICIES
from sim.core.errors import InputError
from sim.core.text import count
from sim.design.asking import answer
from sim.design.games import GAMES
from sim.design.model import Design, classified_part, game_part, hero_part
from sim.engine import lists, scenes
from sim.engine.questions import Question
from sim.output.labels import FIGURES, axis_of, cell_words, method_words, or_worse
from sim.output.rounding import errors, rounded

Axes = dict[str, Any]
SAMPLES = (2_000, 20_000, scenes.TRIALS)
PAGE = 24  # rows or columns
_POOLS, _ATTACKS = (0, 2, 4, 6, 10), 20


class Menu(NamedTuple):
    name: str  # an axis, or "figure"
    label: str
    options: Mapping[Any, str]
    default: Any


class Heading(NamedTuple):
    """A row or a column. Its key stays the same when the design is edited."""

    key: object
    label: str
    axes: Axes
    figure: str = ""


class Point(NamedTuple):
    value: float
    text: str
    error: float
    figure: str
    axes: Axes


@dataclass(frozen=True)
class Plan:
    title: str
    rows: Sequence[Heading]
    columns: Sequence[Heading]
    row_label: str = ""
    column_label: str = ""
    fixed: Axes = field(default_factory=dict)
    figure: str = ""  # unless each column has its own


@dataclass(frozen=True)
class Table:
    plan: Plan
    points: Mapping[tuple[object, object], Point]  # by the keys of their row and column
    method: str


@dataclass(frozen=True)
class View:
    title: str
    question: Question
    chart: str  # "bars", "map" or "lines"
    plan: Callable[[Design, Axes], Plan]
    menus: Callable[[Design], Iterable[Menu]] = lambda design: ()

    def offered(self, design: Design) -> bool:
        part = getattr(design, self.question.system)
        return bool(part) and (self.question.name != "scene" or bool(part.scenes))

    def chosen(self, design: Design, picked: Axes) -> Axes:
        """What was picked, if the design still has it."""

        def among(menus: Iterable[Menu]) -> Axes:
            return {
                x.name: picked[x.name] if picked.get(x.name) in x.options else x.default
                for x in menus
            }

        chosen = among(self.menus(design))
        return chosen | among(self.pages(design, chosen))

    def pages(self, design: Design, chosen: Axes) -> Iterator[Menu]:
        """A menu for the rows, and one for the columns, if there are too many to show at once."""
        plan = self.plan(design, _without_pages(chosen))
        for name, size in (("rows", len(plan.rows)), ("columns", len(plan.columns))):
            if size > PAGE:
                starts = range(0, size, PAGE)
                options = {x: f"{x + 1}-{min(x + PAGE, size)} of {size}" for x in starts}
                yield Menu(name, name.capitalize(), options, 0)


def _without_pages(chosen: Axes) -> Axes:
    return {name: value for name, value in chosen.items() if name not in ("rows", "columns")}


def ask(question: Question, design: Design, axes: Axes, trials: int = 0) -> pd.DataFrame:
    """Exactly, with no trials."""
    how = {"exact": not trials, "trials": trials or 1, "seed": 0, "workers": 1, "executor": None}
    return answer(
        question, dict.fromkeys(("set", "variant", "across")) | how | axes | {"design": design}
    )


def table(title: str, design: Design, chosen: Axes, trials: int = 0) -> Table:
    """Of the view with this title."""
    question, plan = VIEWS[title].question, VIEWS[title].plan(design, _without_pages(chosen))
    rows, columns = (getattr(plan, x)[chosen.get(x, 0) :][:PAGE] for x in ("rows", "columns"))
    if not rows or not columns:
        raise InputError("the design has fewer rows or columns than that")
    plan = replace(plan, rows=rows, columns=columns)
    cells = {
        (row.key, column.key): (plan.fixed | row.axes | column.axes, column.figure or plan.figure)
        for row in plan.rows
        for column in plan.columns
    }
    names = list(next(iter(cells.values()))[0])
    distinct = {name: [*dict.fromkeys(x[name] for x, _ in cells.values())] for name in names}
    if question.sampled:  # the rows are the design's scenes
        distinct = {"scene": distinct["scene"]}
    frame = ask(question, design, distinct, trials)
    own = frame[names].itertuples(index=False, name=None)
    row_of = {values: row for row, values in enumerate(own)}
    found = {
        figure: (frame[figure].tolist(), rounded(frame, figure), errors(frame, figure).tolist())
        for figure in {figure for _, figure in cells.values()}
    }
    points = {}
    for key, (axes, figure) in cells.items():
        value, text, error = (each[row_of[tuple(axes.values())]] for each in found[figure])
        points[key] = Point(value, text, error, figure, axes)
    return Table(plan, points, method_words(frame).removesuffix(" a cell"))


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


def _hero(design: Design, title: str, fixed: Axes, figure: str) -> Plan:
    """The cast's attacks on the cast, or with none a plain attack on plain defenses."""
    if not (cast := hero_part(design).characters):
        fixed = {"kind": "normal", **fixed}
        rows, columns = _along("dc", range(4, 17, 2)), _along("defense", range(0, 41, 5))
        title = f"{title}: a normal attack, STUN 40, BODY 10, CON 20"
        return Plan(title, rows, columns, "DC", "Defense", fixed | {"resistant": 0}, figure)
    rows = [
        Heading((each.name, number), f"{each.name}: {attack}", {"attack": str(attack)})
        for each in cast
        for number, attack in enumerate(each.attacks)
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
