"""Balance analysis for the Classified and HERO damage systems."""

from sim import classified, hero
from sim.balance.goals import check
from sim.design.loading import load
from sim.design.model import Design
from sim.design.saving import init, save
from sim.errors import InputError

__all__ = ["Design", "InputError", "check", "classified", "hero", "init", "load", "save"]
