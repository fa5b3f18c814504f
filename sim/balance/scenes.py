"""A design's scenes, in words."""

from sim.design.games import GAMES
from sim.design.model import Design, parts_of


def scenes_words(design: Design, system: str) -> str:
    """The game is named if another has scenes too."""
    several = sum(bool(part and part.scenes) for part in parts_of(design).values()) > 1
    return f"the design's {GAMES[system].title} scenes" if several else "the design's scenes"
