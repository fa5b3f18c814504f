"""What suits a design: the Toughness, DFs, hit and HERO target that every view of it takes."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import chain
from math import isqrt
from statistics import median_low
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from sim import classified, hero
from sim.balance.normal_vs_killing import Typical
from sim.classified.axes import DEFAULT_DF
from sim.classified.blows import workable_dfs
from sim.classified.character import NO_ARMOR
from sim.classified.effect import Effect, with_also
from sim.classified.effect_columns import Use, uses
from sim.classified.injury import SERIOUS
from sim.classified.section import ClassifiedDesign
from sim.core import limits
from sim.design.model import Design, classified_part, game_part, hero_part
from sim.engine.lists import spread
from sim.engine.sides import Scene
from sim.hero.character import HeroCharacter
from sim.output.labels import or_worse
from sim.tables.notes import is_hidden

Keywords = dict[str, Any]  # of a question
Item = TypeVar("Item")

MOST_WEAPONS, MOST_TABLES, MOST_STEPS = 60, 6, 12
_MOST_ARMORS, _MOST_FIGHTERS, _MOST_PAIRINGS = 5, 12, 16
_TELLING = 0.1  # the least share of a heatmap's cells that must differ from the rest


class Suited:
    """Each choice is made when it is first wanted, unless the reader has `given` it.

    A large design is cut down to what a page can show, unless it is wanted `whole`.
    """

    def __init__(
        self, design: Design, given: Mapping[str, Any] | None = None, whole: bool = False
    ) -> None:
        self.design, self.given, self.whole = design, given or {}, whole

    def first(self, items: Sequence[Item], most: int) -> list[Item]:
        return list(items if self.whole else items[:most])

    def _steps(self, values: Iterable[int]) -> list[int]:
        return sorted(values) if self.whole else spread(sorted(values), MOST_STEPS)

    # Classified

    @property
    def part(self) -> ClassifiedDesign:
        return classified_part(self.design)

    @cached_property
    def toughness(self) -> int:
        return int(self.given.get("toughness", median_low(self.part.toughness)))

    @cached_property
    def toughnesses(self) -> list[int]:
        return sorted({self.toughness, *self._steps(self.part.toughness)})

    @property
    def cools(self) -> list[int]:
        """Amounts to spend on one hit."""
        return sorted({0, self.part.rules.cool_per_df, *self._steps(self.part.cool)})

    @property
    def pools(self) -> list[int]:
        """Of Cool: none, and enough for each of 1 to 10 points of DF."""
        step = self.part.rules.cool_per_df
        return [pool for pool in range(0, 11 * step, step) if pool <= limits.COOL]

    @property
    def few_pools(self) -> list[int]:
        pools = self.pools
        return sorted({pools[min(points, len(pools) - 1)] for points in (0, 2, 4, 8)})

    @property
    def armors(self) -> list[str]:
        """No armor comes first."""
        return [NO_ARMOR, *(each.name for each in self.first(self.part.armor, _MOST_ARMORS))]

    @cached_property
    def hidden_cells(self) -> set[Use]:
        """Of effects, in the workbook."""
        table = self.part.locations
        return {
            use
            for use in chain(*uses(table).values())
            for texts in (table.text_headers, table.rows[use.row].texts)
            if is_hidden(texts[use.column.place])
        }

    @cached_property
    def effects(self) -> list[Effect]:
        """A page is passed on, so it has none that only hidden cells lead to."""
        part = self.part
        if self.whole or not part.effects or not self.hidden_cells:
            return list(part.effects)
        by_name, find = {each.name: each for each in part.effects}, part.effect_names.find
        hidden = with_also(by_name, (find(use.text) for use in self.hidden_cells))
        seen = [find(x) for x, its in uses(part.locations).items() if {*its} - self.hidden_cells]
        shown = with_also(by_name, [*seen, *(x.name for x in part.effects if x not in hidden)])
        return [each for each in part.effects if each in shown]

    @cached_property
    def tables(self) -> list[str]:
        if "table" in self.given:
            return [self.part.locations.table_names.find(self.given["table"])]
        return self.first(self.part.locations.tables, MOST_TABLES)

    @cached_property
    def wanted_dfs(self) -> list[int]:
        weapons = self.first(self.part.weapons, MOST_WEAPONS)
        return sorted({*DEFAULT_DF, *(each.df for each in weapons if each.table in self.tables)})

    @cached_property
    def dfs(self) -> list[int]:
        """It is empty if the damage formula has an answer at none."""
        return self._steps(self.workable(self.wanted_dfs))

    def workable(self, dfs: Iterable[int]) -> list[int]:
        cool = self.given.get("cool", 0)
        return workable_dfs(self.part, self.tables, dfs, self.toughnesses, [cool])

    @cached_property
    def blows(self) -> Keywords:
        """The weapons, or with none each table at each DF."""
        names = [each.name for each in self.first(self.part.weapons, MOST_WEAPONS)]
        if "weapon" in self.given and self.given["weapon"] not in names:
            names.append(self.given["weapon"])
        return {"weapon": names} if names else {"table": self.tables, "df": self.map_dfs}

    @property
    def map_dfs(self) -> list[int]:
        """Never empty, so that a formula with no answer anywhere gets its refusal."""
        return self.dfs or self.wanted_dfs

    def sweep(self, **axes: Any) -> pd.DataFrame:
        """Exact, with no Cool, and at the middle Toughness unless told otherwise."""
        axes.setdefault("toughness", self.toughness)
        return classified.sweep(self.design, **axes, cool=0, exact=True)

    @cached_property
    def bad_degree(self) -> int:
        """A 2DI, or the one below `down_at`; but the next best if that would show little."""
        top = self.part.rules.top
        usual = min(max(SERIOUS, self.part.rules.down_at - 1), top)
        by_attack, squares = self.sweep(**self.blows), None
        if self.dfs:
            squares = self.sweep(table=self.tables, df=self.dfs, toughness=self.toughnesses)

        def merit(degree: int) -> tuple[bool, bool, int]:
            figure, varied = or_worse(degree, top), False
            if squares is not None:
                varied = squares[figure].round(9).value_counts(normalize=True).max() <= 1 - _TELLING
            reached = degree <= SERIOUS or bool(by_attack[figure].any())
            return reached, varied, -abs(degree - usual)

        return max(range(1, top + 1), key=merit)

    @property
    def bad(self) -> str:
        """The figure for that degree or worse."""
        return or_worse(self.bad_degree, self.part.rules.top)

    @cached_property
    def lasting(self) -> pd.DataFrame:
        """How long a target with no Cool lasts, against each attack that `blow` may be."""
        blows = {"weapon": self.given["weapon"]} if "weapon" in self.given else self.blows
        return classified.survive(
            self.design, **blows, toughness=self.toughness, cool_pool=0, within=1, exact=True
        )

    @cached_property
    def blow(self) -> Keywords:
        """The attack to study: that nearest to an even chance a hit shows best what Cool does."""
        # With stacking, an attack that no one hit ends can still wear a target down.
        rows = self.lasting[np.isfinite(self.lasting["mean_attacks"])]
        if len(rows):
            merit = -(1 / rows["mean_attacks"] - 0.5).abs().round(9)
        else:
            rows = self.sweep(**{axis: self.lasting[axis].unique() for axis in self.blows})
            merit = rows["mean_degree"].round(9)
        [best] = rows.loc[[merit[::-1].idxmax()], list(self.blows)].to_dict("records")
        return {str(axis): value for axis, value in best.items()}

    # HERO

    @property
    def cast(self) -> list[HeroCharacter]:
        return self.first(hero_part(self.design).characters, _MOST_FIGHTERS)

    @cached_property
    def typical(self) -> Typical:
        return Typical.of(self.design, self.given.get("dc"), self.given.get("target"))

    @property
    def target(self) -> Keywords:
        """Of several hits: the character that was given, with all its protection, or else stats."""
        given = self.given.get("character")
        return {"target": given} if given else self.typical.target

    @property
    def defenses(self) -> range:
        """From none to what stops most of the typical attacks."""
        dc = self.typical.dc
        step = -(-dc // 15)
        return range(0, 1 + (min(40, 5 * -(-dc * 4 // 5)) if step == 1 else 40 * step), step)

    @property
    def few_defenses(self) -> range:
        top, step = self.defenses[-1], self.defenses.step
        return range(0, top + 1, 5 * step if top > 15 else 1 + top // 10)

    @cached_property
    def located_target(self) -> Keywords:
        """The typical one, but with no defense if the attacks barely get through it anywhere."""
        target, places = self.typical.one_hit, hero_part(self.design).locations.names
        frame = hero.sweep(
            self.design, attack=self.typical.names, **target, location=places, exact=True
        )
        barely = frame["mean_stun_taken"].max() < 0.5
        return target | {"defense": 0, "resistant": 0} if barely else target

    # Either game

    def scenes(self, system: str) -> list[Scene]:
        """The first, with as many of the sides that each lists as there is room for."""
        scenes = self.first(game_part(self.design, system).scenes, _MOST_PAIRINGS)
        if self.whole:
            return scenes
        tries = ([_trimmed(it, most) for it in scenes] for most in range(_MOST_PAIRINGS, 0, -1))
        return next(each for each in tries if pairings(each) <= _MOST_PAIRINGS)


def pairings(scenes: Iterable[Scene]) -> int:
    return sum(len(scene.a) * len(scene.b) for scene in scenes)


def _trimmed(scene: Scene, most: int) -> Scene:
    """Where both sides list many, they share the room."""
    a = spread(scene.a, max(isqrt(most), most // len(scene.b)))
    return replace(scene, a=tuple(a), b=tuple(spread(scene.b, most // len(a))))
