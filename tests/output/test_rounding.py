import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

import sim
from sim.output.labels import words_for
from sim.output.rounding import readable, rounded


@pytest.mark.parametrize(
    ("figure", "value", "error", "text"),
    [
        ("p_ko", 0.4321, 0, "43.2%"),
        ("p_ko", 0.4321, 0.003, "43.2%"),
        ("p_ko", 0.4321, 0.03, "43%"),
        ("p_ko", 1e-9, 0, "<0.1%"),
        ("p_ko", 0.998, 0.02, ">99%"),
        ("p_ko", 1, 0, "100%"),
        ("p_ko", 0, 0, "0%"),
        ("p_ko", np.nan, 0, "-"),
        ("mean_attacks", 12.3456, 0, "12.35"),
        ("mean_attacks", 12.3456, 0.2, "12.3"),
        ("mean_attacks", 1234.56, 3, "1,235"),
        ("mean_attacks", 123456.7, 300, "123,500"),
        ("mean_attacks", 6.2, 170, "6"),
        ("mean_attacks", np.inf, 0, "never"),
    ],
)
def test_a_figure_is_rounded_to_its_error(figure, value, error, text):
    row = {figure: value, f"{figure}_low": value - error, f"{figure}_high": value + error}
    assert rounded(pd.DataFrame([row]), figure).tolist() == [text]


@pytest.mark.parametrize(
    ("axis", "asked", "labels"),
    [
        ("hit_chance", "0.9996,0.9999", ["99.96%", "99.99%"]),
        ("hit_chance", "1e-12,2e-12", ["0.0000000001%", "0.0000000002%"]),
        ("resistant", "50%,50.04%", ["50%", "50.04%"]),
    ],
)
def test_an_axis_is_never_rounded(axis, asked, labels):
    cell = {"attack": "9d6", "defense": 9, "resistant": 0, "within": 1, "exact": True}
    frame = sim.hero.survive(**cell | {axis: asked})
    column = "resistant_share" if axis == "resistant" else axis
    assert [text for [text] in zip(*readable(frame, [column]).values(), strict=True)] == labels
    assert [words_for(frame[row:], [column]).split()[0] for row in (0, 1)] == labels
    ax = sim.plots.heatmap(frame, Figure().subplots(), figure="p_down", x=column, y="within")
    assert [tick.get_text() for tick in ax.get_xticklabels()] == labels
