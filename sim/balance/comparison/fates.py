"""How the scenes end under two designs, of which either has effects. This alone is sampled."""

from collections.abc import Iterator
from dataclasses import replace

from sim.balance.comparison.edit_rows import either, shared
from sim.balance.matchups import matchups, numbered
from sim.balance.shifts import Shift, shifts
from sim.classified.questions import SCENE
from sim.design.model import Design, classified_part
from sim.engine.sampling import Sampling
from sim.engine.sides import Scene
from sim.output.labels import cell_words

TRIALS = 10_000
_FIGURES = ("p_win_a", "p_any_down_a")


def is_fate(figure: str) -> bool:
    return any(figure == each.name for each in SCENE.figures)


def played_matchups(old: Design, new: Design) -> list[tuple[Scene, Scene]]:
    """Of the scenes that both have, with as many sides in each."""
    was, now = old.classified, new.classified
    if not (was and now and (was.effects or now.effects)) or was == now:
        return []
    pairs = shared(was.scenes, now.scenes)
    pairs = [(x, y) for x, y in pairs if (len(x.a), len(x.b)) == (len(y.a), len(y.b))]
    return list(zip(*map(matchups, zip(*pairs, strict=True)), strict=True))


def moved_fates(old: Design, new: Design) -> Iterator[tuple[str, Shift]]:
    """Each chance that moved by more than the dice can explain, with its cell in words."""
    if not (pairs := played_matchups(old, new)):
        return
    old, new = (
        replace(design, classified=replace(classified_part(design), scenes=numbered(rows)))
        for design, rows in zip((old, new), zip(*pairs, strict=True), strict=True)
    )
    moved = shifts(SCENE, {}, old, new, _FIGURES, Sampling(TRIALS, seed=0, workers=1), effects=True)
    for each in (*map(moved.of, _FIGURES), *map(moved.of, moved.effects)):
        for row, (was, now) in enumerate(pairs):
            if (shift := each.at(row)).beyond_noise:
                sides = f"{either(was.a[0], now.a[0])} against {either(was.b[0], now.b[0])}"
                words = [f"{now.name} ({sides})", cell_words({"effect": shift.effect}), "sampled"]
                yield ", ".join(filter(None, words)), shift
