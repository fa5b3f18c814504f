"""Two HERO characters fight until one is down: many duels at once, or one told in full."""

from sim.hero.duels.duel import Duel
from sim.hero.duels.recovery import seconds_to_wake
from sim.hero.duels.tally import FIGURES, duel_figures
from sim.hero.duels.tracing import Event, Trace, trace

__all__ = ["FIGURES", "Duel", "Event", "Trace", "duel_figures", "seconds_to_wake", "trace"]
