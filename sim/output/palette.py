"""The one palette. Worse is darker, so the order holds in greyscale and for every kind of sight."""

import numpy as np

DEGREES = ("#f5ecd7", "#f2b05e", "#c8452f", "#48123f")  # 0DI to the top degree
BANDS = ("#f7d49a", "#e8894a", "#b03434", "#48123f")  # knockouts, lightest to deepest
# From Okabe and Ito's colour-blind-safe set. Lines also differ in marker and dash.
SERIES = ("#0072b2", "#d55e00", "#009e73", "#48123f", "#e69f00", "#56b4e9", "#cc79a7", "#666666")
LESS, MORE = SERIES[0], DEGREES[2]
INK, FAINT = "#222222", "#e3e0da"


def degree_colours(top: int) -> list[str]:
    """For 0DI to the top degree, evenly spaced along DEGREES."""
    channels = np.array([list(bytes.fromhex(colour[1:])) for colour in DEGREES]).T
    places = np.linspace(0, len(DEGREES) - 1, top + 1)
    mixed = np.array([np.interp(places, range(len(DEGREES)), each) for each in channels])
    return ["#" + bytes(colour).hex() for colour in mixed.T.round().astype(int).tolist()]


def ink_on(colour: str) -> str:
    red, green, blue = bytes.fromhex(colour[1:])
    return "#ffffff" if 0.3 * red + 0.59 * green + 0.11 * blue < 0.52 * 255 else INK
