"""Balance analysis for the Classified and HERO damage systems."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from sim import classified, hero, plots
    from sim.balance.audit import audit
    from sim.balance.comparison import compare
    from sim.balance.goals import check
    from sim.balance.tuner import tune
    from sim.design.loading import load
    from sim.design.model import Design
    from sim.design.saving import init, save
    from sim.errors import InputError
    from sim.report import write_report

__version__ = "0.1.0"
__all__ = [
    "Design",
    "InputError",
    "audit",
    "check",
    "classified",
    "compare",
    "hero",
    "init",
    "load",
    "plots",
    "save",
    "tune",
    "write_report",
]

# Imported on first use, so that no command waits for libraries that it doesn't need.
_HOMES = {
    "Design": "design.model",
    "InputError": "errors",
    "audit": "balance.audit",
    "check": "balance.goals",
    "compare": "balance.comparison",
    "init": "design.saving",
    "load": "design.loading",
    "save": "design.saving",
    "tune": "balance.tuner",
    "write_report": "report",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name in _HOMES:
            return getattr(import_module(f"sim.{_HOMES[name]}"), name)
        if name in __all__:
            return import_module(f"sim.{name}")
        raise AttributeError(f"module 'sim' has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
