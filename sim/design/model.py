"""A design, as immutable records."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from sim.classified.section import ClassifiedDesign
from sim.core.errors import Fault, Faults, InputError, KeyPath, at
from sim.core.text import Names, listing, printable, quote
from sim.design import paths
from sim.design.games import GAMES
from sim.engine import lists
from sim.engine.estimates import Figure
from sim.engine.grid import Grid
from sim.engine.questions import Question
from sim.hero.section import HeroDesign

BASE = "base"  # as a variant's name: the design as it is written


@dataclass(frozen=True)
class Goal:
    """A question with bounds."""

    name: str
    system: str
    metric: str
    axes: tuple[tuple[str, Any], ...]  # the question's keywords
    min: float | None = None
    max: float | None = None
    over: str = "each"
    versus: tuple[tuple[str, Any], ...] = ()  # the figure with these values is subtracted
    asks: str = "sweep"

    @property
    def question(self) -> Question:
        return GAMES[self.system].questions[self.asks]

    @property
    def figure(self) -> Figure:
        return self.question.figure(self.metric)

    def is_measured(self, design: "Design") -> bool:
        """Whether the rules have its metric, which a change to them can take away."""
        return self.figure.applies(game_part(design, self.system))

    def lost_axes(self, design: "Design") -> list[str]:
        """Those of its axes that the rules in force don't have."""
        part, asked = game_part(design, self.system), dict((*self.axes, *self.versus))
        return [it.name for it in self.question.axes if it.name in asked and not it.applies(part)]

    def _asked(self, design: "Design") -> dict[str, Any]:
        asked = {axis.name: axis.goal_default for axis in self.question.axes}
        for figure in self.question.figures:
            asked |= dict.fromkeys(figure.ignores if figure.name == self.metric else (), 1)
        return asked | dict(self.axes) | dict.fromkeys(self.lost_axes(design))

    def grid(self, design: "Design") -> Grid:
        return self.question.grid(game_part(design, self.system), self._asked(design))

    def versus_grid(self, design: "Design") -> Grid:
        """For each row of `grid`, the cell whose figure is subtracted."""
        part, lost = game_part(design, self.system), self.lost_axes(design)
        instead = {name: value for name, value in self.versus if name not in lost}
        return self.question.grid_with(part, self._asked(design), instead)

    def grids(self, design: "Design") -> list[Grid]:
        """Every grid that it looks at."""
        return [self.grid(design), *([self.versus_grid(design)] if self.versus else [])]


@dataclass(frozen=True)
class Variant:
    name: str
    values: tuple[tuple[str, Any], ...]  # by path


@dataclass(frozen=True)
class Free:
    """A whole number that tuning may change."""

    name: str  # its path, as written
    path: str  # in full
    values: tuple[int, ...]  # rising
    locked: bool = False  # it stays as it is for now, and keeps its range for later
    keys: KeyPath = field(default=(), compare=False)  # its place in the design file

    @property
    def system(self) -> str:
        return self.path.partition(".")[0]


@dataclass(frozen=True, repr=False)
class Design:
    """A designer's rules, weapons, characters and goals. Get one from `sim.load`.

    It never changes: the `with_` methods return an edited copy.
    """

    name: str
    note: str = ""
    classified: ClassifiedDesign | None = None
    hero: HeroDesign | None = None
    goals: tuple[Goal, ...] = ()
    variants: tuple[Variant, ...] = ()
    left_out: tuple[Fault, ...] = ()  # why parts of the file don't fit a sheet given in its place
    variant: str = field(default=BASE, compare=False)  # the one that was applied
    path: Path | None = field(default=None, compare=False)
    text: str = field(default="", compare=False)  # the file, so that saving keeps its comments
    free: tuple[Free, ...] = ()
    _lost: str = field(default="", compare=False)  # all that such a sheet leaves out, in words

    def __repr__(self) -> str:
        return f"<Design {self.name!r}>"

    @property
    def weapons(self) -> dict[str, int]:
        """Each weapon's DF."""
        return {each.name: each.df for each in self.classified.weapons} if self.classified else {}

    @property
    def ratings(self) -> dict[str, dict[str, int]]:
        """Each table's rating at each location; the highest, where its rows differ."""
        if self.classified is None:
            return {}
        locations = self.classified.locations
        columns = {table: locations.ratings(table) for table in locations.tables}
        return {
            table: {name: int(column[locations.rows_at(name)].max()) for name in locations.names}
            for table, column in columns.items()
        }

    def with_value(self, path: str, value: object) -> "Design":
        """A copy with one value changed: a switch, WEAPON.df, LOCATION.TABLE or CHARACTER.STAT."""
        return changed(self, {"set": [(str(path), value)]})

    def with_rating(self, location: str, table: str, rating: int) -> "Design":
        """A copy in which every row of this location has this rating."""
        locations = classified_part(self).locations
        names = locations.location_names.find(location), locations.table_names.find(table)
        return self._with("rating", f"classified.locations.{'.'.join(names)}", rating)

    def with_df(self, weapon: str, df: int) -> "Design":
        name = classified_part(self).weapon(weapon).name
        return self._with("df", f"classified.weapons.{name}.df", df)

    def with_switch(self, switch: str, value: object) -> "Design":
        return self.with_value(switch, value)

    def _with(self, keyword: str, path: str, given: object) -> "Design":
        """A fault names the keyword, since the caller never saw the path."""
        with at(keyword):
            value = paths.find(parts_of(self), path).read(given)
        return self.with_value(path, value)


def parts_of(design: Design) -> dict[str, Any]:
    return {name: getattr(design, name) for name in GAMES}


def game_part(design: Design, system: str) -> Any:
    return paths.part_of(parts_of(design), GAMES[system])


def classified_part(design: Design) -> ClassifiedDesign:
    part: ClassifiedDesign = game_part(design, "classified")
    return part


def hero_part(design: Design) -> HeroDesign:
    """HERO needs nothing from a design, so one without the section gets the classic edition."""
    part: HeroDesign = game_part(design, "hero")
    return part


def variant_names(design: Design) -> Names:
    return Names("variant", [BASE, *(variant.name for variant in design.variants)])


def refuse_after_variant(design: Design, keyword: str) -> None:
    if design.variant != BASE:
        raise InputError(
            f"{keyword}: this design was loaded with the variant {quote(design.variant)}; "
            "load it without, and give the variant here"
        )


def changed(design: Design, given: Mapping[str, paths.Pairs], variant: object = None) -> Design:
    """With a variant's values, and then those that each flag gives."""
    if variant is not None:
        refuse_after_variant(design, "variant")
        with at("variant"):
            name, *others = lists.names(variant, variant_names(design))
            if others:
                raise InputError(
                    "only sweep, survive, fight and scene take several; "
                    f"give one of {listing(map(quote, [name, *others]), most=6)}"
                )
        values = next((each.values for each in design.variants if each.name == name), ())
        design, given = replace(design, variant=name), {f"variant {quote(name)}": values, **given}
    parts, faults = parts_of(design), Faults()
    for flag, pairs in given.items():
        for path, raw in pairs:
            with faults.at(flag), at(printable(path)):
                value = paths.find(parts, path)
                part = paths.part_of(parts, value.game)
                parts[value.game.name] = value.put(part, value=value.read(raw))
    faults.raise_any()
    edited = {name: part for name, part in parts.items() if part is not getattr(design, name)}
    with at(listing(flag for flag in given if given[flag])):
        for name, part in edited.items():
            GAMES[name].check(part)
    return replace(design, **edited) if edited else design
