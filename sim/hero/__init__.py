"""HERO: STUN and BODY through defenses."""

from typing import TYPE_CHECKING

from sim.core.lazy import import_on_first_use

if TYPE_CHECKING:
    from sim.hero.api import explain, fight, roll, scene, survive, sweep

__all__ = ["explain", "fight", "roll", "scene", "survive", "sweep"]
# `api` takes a Design, which imports the rest of this package.
import_on_first_use(__name__, dict.fromkeys(__all__, "api"))
