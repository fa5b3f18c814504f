"""What moved between two designs."""

from sim.balance.comparison.comparing import Comparison, compare, is_sheet, load_both
from sim.balance.comparison.lines import comparison_lines

__all__ = ["Comparison", "compare", "comparison_lines", "is_sheet", "load_both"]
