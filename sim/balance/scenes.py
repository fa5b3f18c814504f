"""Playing some of a design's scenes, in either game."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

import pandas as pd

from sim import classified, hero
from sim.design.games import GAMES
from sim.design.model import Design, game_part, parts_of
from sim.engine.sides import Scene

_PLAY: dict[str, Callable[..., pd.DataFrame]] = {"classified": classified.scene, "hero": hero.scene}


def play(design: Design, system: str, scenes: Iterable[Scene], **sampling: Any) -> pd.DataFrame:
    """These, in place of the design's own."""
    part = replace(game_part(design, system), scenes=tuple(scenes))
    return _PLAY[system](replace(design, **{system: part}), **sampling)


def scenes_words(design: Design, system: str) -> str:
    """The game is named if another has scenes too."""
    several = sum(bool(part and part.scenes) for part in parts_of(design).values()) > 1
    return f"the design's {GAMES[system].title} scenes" if several else "the design's scenes"
