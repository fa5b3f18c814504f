"""Plots. Each takes a result's frame and an optional matplotlib Axes, and returns the Axes."""

from sim.plots._bars import degrees, goals, knockout_depth
from sim.plots._distributions import distribution
from sim.plots._heatmaps import before_and_after, heatmap, win_rates
from sim.plots._lines import curves, survival
from sim.plots._searches import encounters, worth

__all__ = [
    "before_and_after",
    "curves",
    "degrees",
    "distribution",
    "encounters",
    "goals",
    "heatmap",
    "knockout_depth",
    "survival",
    "win_rates",
    "worth",
]
