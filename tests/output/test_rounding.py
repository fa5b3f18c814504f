import numpy as np
import pandas as pd
import pytest

from sim.output.rounding import rounded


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
