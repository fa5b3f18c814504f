"""Balance analysis for the Classified and HERO damage systems."""

from typing import TYPE_CHECKING

from sim.core.lazy import import_on_first_use

if TYPE_CHECKING:
    from sim import classified, hero, plots
    from sim.balance.audit import audit
    from sim.balance.comparison import compare
    from sim.balance.goals import check
    from sim.balance.simpler import simplify
    from sim.balance.tuner import tune
    from sim.core.errors import InputError
    from sim.core.listener import Cancelled, Listener
    from sim.design.loading import load
    from sim.design.model import Design
    from sim.design.saving import init, save
    from sim.report import write_report
    from sim.study import Study, readable

__version__ = "0.2.0"
__all__ = [
    "Cancelled",
    "Design",
    "InputError",
    "Listener",
    "Study",
    "audit",
    "check",
    "classified",
    "compare",
    "hero",
    "init",
    "load",
    "plots",
    "readable",
    "save",
    "simplify",
    "tune",
    "write_report",
]

# So that no command waits for libraries that it doesn't need.
import_on_first_use(
    __name__,
    {
        "Cancelled": "core.listener",
        "Design": "design.model",
        "InputError": "core.errors",
        "Listener": "core.listener",
        "Study": "study",
        "audit": "balance.audit",
        "check": "balance.goals",
        "compare": "balance.comparison",
        "init": "design.saving",
        "load": "design.loading",
        "readable": "study",
        "save": "design.saving",
        "simplify": "balance.simpler",
        "tune": "balance.tuner",
        "write_report": "report",
    },
)
