"""Two HERO characters fight until one is down: many duels at once, or one told in full."""

from sim.games.hero.duel.afterwards import seconds_to_wake
from sim.games.hero.duel.pairing import Duel
from sim.games.hero.duel.tally import FIGURES, duel_figures
from sim.games.hero.duel.tracing import Event, Trace, trace

__all__ = ["FIGURES", "Duel", "Event", "Trace", "duel_figures", "seconds_to_wake", "trace"]
