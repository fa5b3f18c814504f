"""The tuner's brute-force twin: every allowed design, judged by rules written out afresh."""

import math
from fractions import Fraction
from functools import cache
from itertools import pairwise, product
from types import SimpleNamespace

import numpy as np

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
        self.sound = self._sound()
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

    def _figure(self, metric, table, df, toughness, cool, armor, place):
        """NaN, which is within no bounds, where a hit has no value."""
        rules, damage = self.part.rules, self._damage(table, df, toughness, cool, armor)
        degree = np.zeros_like(damage)
        for times, tie in zip(rules.thresholds, rules.ties, strict=True):
            edge = float(Fraction(str(times)) * toughness)
            degree += damage > edge if tie == "lower" else damage >= edge
        if metric.startswith("mean"):
            each = damage if metric == "mean_damage" else degree
        else:
            each = degree >= int(metric[2]) if metric.endswith("plus") else degree == int(metric[2])
        each = np.where(np.isnan(damage), np.nan, each)
        rows = self._at(place) if place else slice(None)
        return each[..., rows] @ self.faces[:, rows].T / self.faces[:, rows].sum(axis=1)

    def _meets(self, goal):
        axes = {"cool": (0,), "armor": ("none",), "location": (None,), **dict(goal.axes)}
        if "weapon" in axes:
            chosen = map(self.weapons.index, axes["weapon"])
            blows = [(self.part.weapons[w].table, self.dfs[:, w]) for w in chosen]
        else:
            blows = [(t, np.full(len(self.dfs), df)) for t in axes["table"] for df in axes["df"]]
        values = np.array(
            [
                self._figure(goal.metric, *blow, *target, place)
                - (
                    self._figure(goal.metric, *blow, *target, goal.versus[0][1])
                    if goal.versus
                    else 0
                )
                for blow in blows
                for target in product(axes["toughness"], axes["cool"], axes["armor"])
                for place in axes["location"]
            ]
        )
        values = values.mean(axis=0, keepdims=True) if goal.over == "average" else values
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
        return
    assert (tuning.status, tuning.steps, tuning.design) == ("impossible", None, None)
    assert not everything.meeting(tuning.conflict).any()
    for dropped in tuning.conflict:
        assert everything.meeting(set(tuning.conflict) - {dropped}).any()
