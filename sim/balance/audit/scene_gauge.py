"""Measuring a change of rule on the design's scenes."""

from collections.abc import Sequence
from functools import cached_property
from itertools import product

from sim.balance.audit.assumed import Shift
from sim.balance.audit.sampled import TRIALS, largest_move, moved, unmoved
from sim.balance.scenes import play, scenes_words
from sim.design.model import Design, game_part
from sim.engine.arrays import Floats
from sim.engine.lists import spread
from sim.engine.sides import Scene

_ROWS = 8  # pairs of sides, over all the scenes
_TRIALS = "trials a scene"


class SceneGauge:
    """Plays the first few scenes. One with a range of sides is played at some, evenly spaced."""

    def __init__(self, design: Design, system: str) -> None:
        self.design, self.system, part = design, system, game_part(design, system)
        self.scenes = part.scenes[:_ROWS]
        self._rows: list[Scene] = []
        self._names: list[str] = []
        for scene, most in zip(self.scenes, _shares(self.scenes), strict=True):
            for a, b in spread(product(spread(scene.a, most), spread(scene.b, most)), most):
                self._rows.append(Scene(f"row {len(self._rows)}", (a,), (b,), scene.first))
                self._names.append(f'"{scene.name}" ({a} against {b})')
        sides = (side for row in self._rows for side in (*row.a, *row.b))
        fighters = {name for side in sides for fight in side.fights for name in fight}
        self.cast = [who for who in part.characters if who.name in fighters]
        every = sum(map(_matchups, part.scenes))
        self.which = scenes_words(design, system)
        if len(self._rows) < every:
            self.which = f"the matchups tried ({len(self._rows)} of the scenes' {every:,})"

    def _wins(self, design: Design) -> Floats:
        played = play(design, self.system, self._rows, trials=TRIALS, workers=1)
        return played["p_win_a"].to_numpy()

    @cached_property
    def before(self) -> Floats:
        return self._wins(self.design)

    def shift(self, changed: Design) -> Shift:
        move = largest_move(self.before, self._wins(changed))
        if move is None:
            return unmoved(f"no chance that side a wins in {self.which}", _TRIALS)
        chance = f"for {self._names[move.at]}, the chance that side a wins"
        return moved(move, f" in {self.which}", chance, _TRIALS)


def _matchups(scene: Scene) -> int:
    return len(scene.a) * len(scene.b)


def _shares(scenes: Sequence[Scene]) -> list[int]:
    """How many rows each scene gets, dealt in turn."""
    sizes = list(map(_matchups, scenes))
    dealt = [at for turn in range(_ROWS) for at, size in enumerate(sizes) if turn < size][:_ROWS]
    return [dealt.count(at) for at in range(len(scenes))]
