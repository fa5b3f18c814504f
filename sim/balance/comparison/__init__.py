"""What moved between two designs."""

from sim.balance.comparison.comparing import Comparison, compare, load_both
from sim.balance.comparison.lines import comparison_lines

__all__ = ["Comparison", "compare", "comparison_lines", "load_both"]
