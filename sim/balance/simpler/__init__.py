"""Looking for a simpler rule that gives nearly the same injuries."""

import math
from dataclasses import dataclass

import pandas as pd

from sim.balance.simpler.judging import Candidate, Original
from sim.balance.simpler.kinds import KIND_NAMES, KINDS, Kind, rule_words
from sim.balance.simpler.redesign import set_aside, to_save
from sim.balance.simpler.words import most_changed
from sim.classified.section import ClassifiedDesign
from sim.core import writes
from sim.core.errors import Fault, InputError, at
from sim.core.files import FilePath, as_path
from sim.core.listener import each_notice_once, progress, step
from sim.core.text import listing, percent
from sim.core.toml import spell
from sim.design.loading import as_design
from sim.design.model import Design, classified_part
from sim.design.paths import Settings
from sim.design.saving import refuse_left_out, save, saved_names
from sim.engine import lists
from sim.engine.sampling import Sampling

TRIALS = 10_000  # of a scene


@dataclass(frozen=True, eq=False)
class Simpler:
    design: Design
    found: dict[str, Candidate | None]  # by kind; None for one that the design already is
    trials: int

    @property
    def candidates(self) -> dict[str, Candidate]:
        """Each once, since two kinds are the same for a design that is already the third."""
        return {name: it for name, it in self.found.items() if it and name == self._first(it)}

    @property
    def best(self) -> str:
        """The kind to show where there is room for one."""
        return min(self.candidates.items(), key=lambda pair: pair[1].cost)[0]

    def _first(self, it: Candidate) -> str:
        return next(name for name, each in self.found.items() if each is it)

    def headline(self, name: str) -> str:
        if not (it := self.found[name]):
            return KINDS[name].already_words()
        if name != self._first(it):
            return f"For this design it is the same as {self._first(it)}."
        if not it.changed:
            return "No hit changes degree."
        return f"{percent(it.changed)} of hits change degree, in the best fit found."

    def frame(self) -> pd.DataFrame:
        return pd.DataFrame([self._row(name, it) for name, it in self.found.items()])

    def _row(self, name: str, it: Candidate | None) -> dict[str, object]:
        shifts = [(scene, shift.change) for scene, shift in it.scenes] if it else []
        scene, shift = max(shifts, key=lambda pair: abs(pair[1]), default=("", math.nan))
        weapons, locations = most_changed(self.design, it) if it else ("", "")
        aside = (each.name for each in set_aside(self.design) if it and each.key == "goals")
        return {
            "kind": name,
            "changed": it.changed if it else 0.0,
            "proven": not (it and it.changed),
            "rule": rule_words(classified_part(it.design)) if it else self.headline(name),
            "spares": it.kind.spared_words() if it else "",
            "weapons": weapons,
            "locations": locations,
            "cool_per_df": classified_part((it or self).design).rules.cool_per_df,
            "goals_lost": "; ".join(each.goal.name for each in it.lost) if it else "",
            "goals_unjudged": "; ".join(aside),
            "scene": scene,
            "scene_shift": shift,
        }


def simplify(
    design: Design | None = None,
    *,
    kind: str | list[str] | None = None,
    output: FilePath | None = None,
    variant: str | None = None,
    sheet: FilePath | None = None,
    set: Settings = None,
    trials: float | str = TRIALS,
    seed: int | str = 0,
    workers: int | str | None = None,
) -> pd.DataFrame:
    """Fit simpler Classified rules: a row for each `kind`, of one-table, add and one-table+add.

    `changed` is the share of hits whose degree differs, in the best fit found unless `proven`.
    `rule` is a sentence for a rulebook, `goals_lost` names goals, and `scene_shift` is the largest
    change in a scene's `p_win_a`. `output` is a new folder, for the design of one kind.
    """
    loaded, sampling = as_design(design, set, sheet, variant), Sampling.read(trials, seed, workers)
    return simpler(loaded, kind, output, sampling).frame()


@each_notice_once()
def simpler(
    design: Design,
    kind: object = None,
    output: FilePath | None = None,
    sampling: Sampling | None = None,
) -> Simpler:
    with at("kind"):
        names = lists.names("all" if kind is None else kind, KIND_NAMES)
    part = _fit_to_simplify(design)
    lacking = {name: KINDS[name].lacking_in(part) for name in names}
    if output is not None:
        if names[1:]:
            raise InputError(f"output: is for one design, so give one kind: {listing(names, 'or')}")
        if not any(lacking[names[0]]):
            raise InputError(f"output: nothing to write. {KINDS[names[0]].already_words()}")
        writes.check_new(as_path(output, "output"), saved_names(design))
    sampling, by_kind = sampling or Sampling(TRIALS, seed=0, workers=1), dict[Kind, Candidate]()
    kinds = list(filter(any, dict.fromkeys(lacking.values())))
    with progress("Fitting simpler rules", len(kinds) + 1, timed=False):
        with step():
            original = Original(design, sampling)
        for each in kinds:
            with step():
                by_kind[each] = original.candidate(each)
    if output is not None:
        save(to_save(design, by_kind[kinds[0]].design), output)
    return Simpler(design, {name: by_kind.get(it) for name, it in lacking.items()}, sampling.trials)


def _fit_to_simplify(design: Design) -> ClassifiedDesign:
    if not design.classified:
        fault = Fault("simpler rules are Classified's, and the design has none; it needs ")
        raise InputError(
            fault.ending("[classified], with a sheet and weapons", "them, with weapons")
        )
    refuse_left_out(design, "simplified")
    if not design.weapons:
        fault = Fault("a simpler rule is fitted to the weapons, and the design has none; add some ")
        example = (
            f"as in club = {{ table = {spell(design.classified.locations.tables[0])}, df = 2 }}"
        )
        raise InputError(fault.ending(f"under [classified.weapons], {example}", "under Weapons"))
    return design.classified
