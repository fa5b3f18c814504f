"""The one palette. Worse is darker, so the order holds in greyscale and for every kind of sight."""

DEGREES = ("#f5ecd7", "#f2b05e", "#c8452f", "#48123f")  # 0DI to 3DI
BANDS = ("#f7d49a", "#e8894a", "#b03434", "#48123f")  # knockouts, lightest to deepest
# From Okabe and Ito's colour-blind-safe set. Lines also differ in marker and dash.
SERIES = ("#0072b2", "#d55e00", "#009e73", "#48123f", "#e69f00", "#56b4e9", "#cc79a7", "#666666")
LESS, MORE = SERIES[0], DEGREES[2]
INK, FAINT = "#222222", "#e3e0da"
