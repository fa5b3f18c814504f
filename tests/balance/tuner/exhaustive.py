"""The tuner's brute-force twin: every allowed design, judged by rules written out afresh."""

import math
from dataclasses import replace
from fractions import Fraction
from functools import cache
from itertools import pairwise, permutations, product
from types import SimpleNamespace

import numpy as np
import pytest

LIMBS = ("arm", "leg")  # the one group that a design may have
# Each formula again, in Python. `h` is a hit, whose values are fractions.
FORMULAS = {
    "rating * (df - armor)": lambda h: h.rating * (h.df - h.armor),
    "rating * df / 2": lambda h: h.rating * h.df / 2,
    "rating + df - armor": lambda h: h.rating + h.df - h.armor,
    "df * 12 / rating": lambda h: h.df * 12 / h.rating,
    "min(rating, 8 - rating) * df": lambda h: min(h.rating, 8 - h.rating) * h.df,
    "rating * weapon_df - cool * toughness / 2 + armor": (
        lambda h: h.rating * h.weapon_df - h.cool * h.toughness / 2 + h.armor
    ),
    "max(rating - armor, 0.5) * (4 - df)": (
        lambda h: max(h.rating - h.armor, Fraction(1, 2)) * (4 - h.df)
    ),
    "30 / (rating + df - armor - 3)": lambda h: 30 / (h.rating + h.df - h.armor - 3),
    "rating * 9 / (df + toughness - 3)": lambda h: h.rating * 9 / (h.df + h.toughness - 3),
}


@cache
def damage_of(formula, rating, df, weapon_df, cool, armor, toughness):
    """NaN where it has no value."""
    values = {"rating": rating, "df": df, "weapon_df": weapon_df, "cool": cool}
    values |= {"armor": armor, "toughness": toughness}
    hit = SimpleNamespace(**{name: Fraction(int(value)) for name, value in values.items()})
    try:
        return max(math.floor(FORMULAS[formula](hit)), 0)
    except ZeroDivisionError:
        return math.nan


class Everything:
    """Arrays have an axis for the ratings, one for the DFs and one for the faces."""

    def __init__(self, design, vary):
        self.part, self.rows = design.classified, design.classified.locations.rows
        self.tables = list(self.part.locations.tables)
        self.weapons = [weapon.name for weapon in self.part.weapons]
        columns = [self._columns(index, "ratings" in vary) for index in range(len(self.tables))]
        self.ratings = np.array(list(product(*columns)))  # choice, table, row
        self.dfs = np.array(self._dfs("df" in vary), dtype=int).reshape(-1, len(self.weapons))
        self.faces = np.array(self._faces("ranges" in vary))
        self.shape = (len(self.ratings), len(self.dfs), len(self.faces))
        self.moves = self._moves()
        twice = sum(abs(move) * (1 if key[0] == "range" else 2) for key, move in self.moves.items())
        self.steps = twice // 2
        self.blemished = {"pairs": self._pairs(), "rank": self._rank(), "distinct": self._alike()}
        self.sound = self._sound() & self._in_location_order()
        for kind in self.part.tune.keep:
            self.sound &= ~self.blemished[kind]
        self.values = {goal.name: self._values(goal) for goal in design.goals}
        self.meets = {goal.name: self._meets(goal) for goal in design.goals}

    def _columns(self, table, free):
        tune, old = self.part.tune, [row.ratings[table] for row in self.rows]
        options = [
            {now, *range(tune.ratings[0], tune.ratings[1] + 1)}
            if free and row.location not in tune.lock_locations
            else {now}
            for row, now in zip(self.rows, old, strict=True)
        ]
        return [
            new
            for new in product(*options)
            if all(len({new[i] - old[i] for i in self._at(*names)}) == 1 for names in tune.together)
        ]

    def _dfs(self, free):
        tune, place = self.part.tune, self.weapons.index
        options = [
            {weapon.df, *range(weapon.df_range[0], weapon.df_range[1] + 1)}
            if free and weapon.df_range and weapon.name not in tune.lock_weapons
            else {weapon.df}
            for weapon in self.part.weapons
        ]
        pairs = [pair for names in tune.order for pair in pairwise(names)]
        return [
            df for df in product(*options) if all(df[place(a)] < df[place(b)] for a, b in pairs)
        ]

    def _faces(self, free):
        die, locked = self.part.rules.die, self.part.tune.lock_locations
        options = [
            range(1, die) if free and row.location not in locked else [row.faces]
            for row in self.rows
        ]
        return [faces for faces in product(*options) if sum(faces) == die]

    def _at(self, *names):
        names = {*names, *(LIMBS if "limbs" in names else ())}
        return [index for index, row in enumerate(self.rows) if row.location in names]

    def _moves(self):
        moves = {}
        for r, row in enumerate(self.rows):
            moves["range", r] = self.faces[None, None, :, r] - row.faces
            for t, rating in enumerate(row.ratings):
                moves["rating", r, t] = self.ratings[:, None, None, t, r] - rating
        for w, weapon in enumerate(self.part.weapons):
            moves["df", w] = self.dfs[None, :, None, w] - weapon.df
        return moves

    def _any(self, tests):
        found = np.zeros(self.shape, dtype=bool)
        for test in tests:
            found |= test
        return found

    def _rating(self, row, table):
        return self.ratings[:, None, None, table, row]

    def _in_location_order(self):
        return ~self._any(
            self._rating(a, t) > self._rating(b, t)
            for names in self.part.tune.location_order
            for low, high in pairwise(names)
            for a, b, t in product(self._at(low), self._at(high), range(len(self.tables)))
        )

    def _pairs(self):
        tests = []
        for names in (("left arm", "right arm"), *self.part.tune.together):
            if all(map(self._at, names)):
                for (a, b), t in product(
                    permutations(self._at(*names), 2), range(len(self.tables))
                ):
                    tests.append(self.moves["rating", a, t] != self.moves["rating", b, t])
                faces = [sum(self.moves["range", r] for r in self._at(name)) for name in names]
                tests += [a != b for a, b in pairwise(faces)]
        return self._any(tests)

    def _rising_dfs(self):
        """The new DFs of each two weapons of one table, of which the first was the weaker."""
        for (a, one), (b, other) in permutations(enumerate(self.part.weapons), 2):
            if one.table == other.table and one.df < other.df:
                yield self.dfs[None, :, None, a], self.dfs[None, :, None, b]

    def _rank(self):
        return self._any(a > b for a, b in self._rising_dfs()) | self._any(
            self._rating(a, t) > self._rating(b, t)
            for a, b in permutations(range(len(self.rows)), 2)
            for t in range(len(self.tables))
            if self.rows[a].ratings[t] < self.rows[b].ratings[t]
        )

    def _alike(self):
        return self._any(a == b for a, b in self._rising_dfs())

    def _damage(self, table, df, toughness, cool=0, armor="none"):
        """By ratings, DFs and row."""
        rules = self.part.rules
        left = np.where(
            df <= rules.min_df, df, np.maximum(df - cool // rules.cool_per_df, rules.min_df)
        )
        worn = next((dict(each.points) for each in self.part.armor if each.name == armor), {})
        ratings = self.ratings[:, self.tables.index(table), :]
        damage = np.empty((len(ratings), len(df), len(self.rows)))
        for (d, dfs), (r, row) in product(
            enumerate(zip(left, df, strict=True)), enumerate(self.rows)
        ):
            points = worn.get(row.location, worn.get("limbs", 0) * (row.location in LIMBS))
            by_rating = [
                damage_of(rules.damage, rating, *dfs, cool, points, toughness)
                for rating in range(ratings.max() + 1)
            ]
            damage[:, d, r] = np.array(by_rating)[ratings[:, r]]
        return damage

    def _sound(self):
        """The designs in which each weapon has a value against each Toughness."""
        found = np.ones(self.shape, dtype=bool)
        for (w, weapon), toughness in product(enumerate(self.part.weapons), self.part.toughness):
            damage = self._damage(weapon.table, self.dfs[:, w], toughness)
            found &= ~np.isnan(damage).any(axis=2, keepdims=True)
        return found

    def _figure(self, metric, table, df, toughness, cool, armor, place, effect=None):
        """NaN, which is within no bounds, where a hit has no value."""
        rules, damage = self.part.rules, self._damage(table, df, toughness, cool, armor)
        degree = np.zeros_like(damage)
        for times, tie in zip(rules.thresholds, rules.ties, strict=True):
            is_formula = isinstance(times, str)
            edge = float(
                eval(times, {"toughness": toughness})
                if is_formula
                else Fraction(str(times)) * toughness
            )
            degree += damage > edge if tie == "lower" else damage >= edge
        if metric in ("p_effect", "p_down"):
            each = np.zeros_like(damage)
            for (r, row), n in product(enumerate(self.rows), range(len(rules.thresholds) + 1)):
                effects = self._effects(row, table, n)
                if metric == "p_effect":
                    holds = any(it.name == effect for it in effects)
                elif effects:
                    holds = any(it.down or it.down_after for it in effects)
                else:
                    holds = n == len(rules.thresholds)
                each[..., r] += holds * (degree[..., r] == n)
        elif metric.startswith("mean"):
            each = damage if metric == "mean_damage" else degree
        else:
            each = degree >= int(metric[2]) if metric.endswith("plus") else degree == int(metric[2])
        each = np.where(np.isnan(damage), np.nan, each)
        rows = self._at(place) if place else slice(None)
        return each[..., rows] @ self.faces[:, rows].T / self.faces[:, rows].sum(axis=1)

    def _effects(self, row, table, degree):
        cells = dict(zip(self.part.locations.text_headers, row.texts, strict=True))
        names = (cells.get(f"{degree}DI {table}") or cells.get(f"{degree}DI") or "").split(";")
        names += [name for it in self.part.effects if it.name in names for name in it.also]
        return [it for it in self.part.effects if it.name in names]

    def _cell(self, metric, cell):
        if "weapon" in cell:
            w = self.weapons.index(cell["weapon"])
            blow = self.part.weapons[w].table, self.dfs[:, w]
        else:
            blow = cell["table"], np.full(len(self.dfs), cell["df"])
        target = (cell[axis] for axis in ("toughness", "cool", "armor", "location"))
        if metric == "p_down":  # with no Cool or stacking, every hit has the same chance
            return 1 - (1 - self._figure(metric, *blow, *target)) ** cell["within"]
        return self._figure(metric, *blow, *target, cell.get("effect"))

    def _values(self, goal):
        axes = {"cool": (0,), "armor": ("none",), "location": (None,), **dict(goal.axes)}
        cells = [dict(zip(axes, each, strict=True)) for each in product(*axes.values())]
        values = np.array([self._cell(goal.metric, cell) for cell in cells])
        if goal.versus:
            values -= [self._cell(goal.metric, cell | dict(goal.versus)) for cell in cells]
        return values.mean(axis=0, keepdims=True) if goal.over == "average" else values

    def _meets(self, goal):
        values = self.values[goal.name]
        low = -np.inf if goal.min is None else goal.min - 1e-11
        high = np.inf if goal.max is None else goal.max + 1e-11
        return ((low <= values) & (values <= high)).all(axis=0)

    def meeting(self, names):
        found = self.sound.copy()
        for name in names:
            found &= self.meets[name]
        return found

    def find(self, edits):
        """The designs that make these edits. Rows of one name may leave more than one."""
        wanted = {(e.kind, e.name, e.table, e.old, e.new - e.old): 0 for e in edits}
        for e in edits:
            wanted[e.kind, e.name, e.table, e.old, e.new - e.old] += 1
        found = sum(move != 0 for move in self.moves.values()) == len(edits)
        for (*label, shift), times in wanted.items():
            alike = [move for key, move in self.moves.items() if self._label(*key) == label]
            found &= sum(move == shift for move in alike) == times
        return found

    def _label(self, kind, index, table=None):
        if kind == "df":
            weapon = self.part.weapons[index]
            return [kind, weapon.name, weapon.table, weapon.df]
        row = self.rows[index]
        if kind == "range":
            return [kind, row.location, None, row.faces]
        return [kind, row.location, self.tables[table], row.ratings[table]]

    def sparing(self, index):
        """The designs that leave alone something that this one edits."""
        found = np.zeros(self.shape, dtype=bool)
        for move in self.moves.values():
            if np.broadcast_to(move, self.shape)[index]:
                found |= move == 0
        return found

    def follows(self, fixes, allowed, wanted=3):
        """Whether each fix is a cheapest one that edits other things, and none is missing."""
        if not fixes:
            return not wanted or not allowed.any()
        if not allowed.any() or fixes[0].steps != self.steps[allowed].min():
            return False
        matches = self.find(fixes[0].edits) & allowed & (self.steps == fixes[0].steps)
        return any(
            self.follows(fixes[1:], allowed & self.sparing(tuple(index)), wanted - 1)
            for index in np.argwhere(matches)
        )


def compare(design, vary, tuning):
    """Assert that a tuning is what trying everything finds."""
    everything = Everything(design, vary)
    allowed = everything.meeting(everything.meets)
    if allowed.any():
        assert tuning.status == "optimal"
        assert tuning.steps == everything.steps[allowed].min()
        assert everything.follows([tuning, *tuning.alternatives], allowed)
        _compare_taste(everything, allowed, tuning)
        return
    assert (tuning.status, tuning.steps, tuning.design) == ("impossible", None, None)
    assert not everything.meeting(tuning.conflict).any()
    for dropped in tuning.conflict:
        assert everything.meeting(set(tuning.conflict) - {dropped}).any()
    _compare_closest(everything, tuning)
    _compare_loosen(everything, design, tuning)


def _compare_taste(everything, allowed, tuning):
    for fix in (tuning, *tuning.alternatives):
        matches, kinds = everything.find(fix.edits), {each.kind for each in fix.blemishes}
        for kind, blemished in everything.blemished.items():
            matches = matches & (blemished == (kind in kinds))
        assert matches.any()
    tidy = allowed & ~np.any(list(everything.blemished.values()), axis=0)
    if not tuning.blemishes or not tidy.any():
        assert tuning.tidy is None
        return
    assert tuning.tidy.steps == everything.steps[tidy].min()
    assert (everything.find(tuning.tidy.edits) & tidy).any()


def _compare_closest(everything, tuning):
    judged = everything.sound.copy()
    for values in everything.values.values():
        judged &= ~np.isnan(values).any(axis=0)
    if not judged.any():
        assert tuning.closest is None
        return
    met, closest = sum(everything.meets.values()), tuning.closest
    best = judged & (met == met[judged].max())
    assert len(closest.unmet) == len(everything.meets) - met[judged].max()
    assert closest.steps == everything.steps[best].min()
    others = everything.meeting(set(everything.meets) - set(closest.unmet))
    assert (everything.find(closest.edits) & best & others).any()


def _compare_loosen(everything, design, tuning):
    wanted = []
    for goal in (goal for goal in design.goals if goal.name in tuning.conflict):
        values = everything.values[goal.name]
        others = everything.meeting(set(everything.meets) - {goal.name})
        others &= ~np.isnan(values).any(axis=0)
        for bound, sign in (("min", 1), ("max", -1)):
            rest = others & everything._meets(replace(goal, **{bound: None}))
            if getattr(goal, bound) is not None and rest.any():
                worst = (sign * values).min(axis=0)
                to = worst[rest].max()
                steps = everything.steps[rest & (worst >= to - 1e-11)].min()
                wanted.append((goal.name, bound, pytest.approx(sign * to, abs=1e-11), steps))
    assert [(each.goal, each.bound, each.to, each.steps) for each in tuning.loosen] == wanted
