"""Sweeps with other than three thresholds."""

import numpy as np
import pandas as pd
import pytest
from matplotlib.colors import to_hex, to_rgb

import sim
from sim import plots
from sim.output import palette
from sim.output.labels import question_of
from sim.plots._pages import result_picture
from tests.plots.test_plots import legend

DESIGN = """format = 1
[classified]
sheet = "locations.csv"
[variants]
one = { thresholds = [3] }
two = { thresholds = [1, 3] }
nine = { thresholds = [1, 2, 3, 4, 5, 6, 7, 8, 9] }
"""
SHEET = "Roll,Location,Hurt\n1-60,Body,1\n61-100,Head,2"


@pytest.fixture
def sweep(write_design):
    design = sim.load(write_design(text=DESIGN, sheet=SHEET))
    return lambda **axes: sim.classified.sweep(design, **{"cool": 0, "exact": True} | axes)


@pytest.mark.parametrize("top", range(1, 10))
def test_each_degree_is_darker_than_the_last(top):
    colours = palette.degree_colours(top)
    greys = [np.dot(to_rgb(colour), (0.299, 0.587, 0.114)) for colour in colours]
    assert len(colours) == top + 1 and (np.diff(greys) < -0.05).all()
    assert top != 3 or tuple(colours) == palette.DEGREES


def test_ten_degrees_have_their_bars_and_a_legend_that_fits(sweep, ax):
    plots.degrees(sweep(variant="nine", df=5, toughness=1), ax)  # damage 5 and 10
    colours = palette.degree_colours(9)
    bars = [(to_hex(bar.get_facecolor()), round(bar.get_width(), 9)) for bar in ax.patches]
    assert bars == [(colours[4], 0.6), (colours[9], 0.4)]
    assert legend(ax) == [f"{degree}DI" for degree in range(10)]
    assert ax.get_legend().get_window_extent().width < ax.bbox.width


def test_degrees_that_only_another_variant_has_are_left_out(sweep, ax):
    frame = sweep(variant="one,nine", df=5, toughness=1)
    assert legend(plots.degrees(frame[frame["variant"] == "one"], ax)) == ["0DI", "1DI"]


@pytest.mark.parametrize(("variant", "top"), [("one", "1DI"), ("two", "2DI")])
@pytest.mark.parametrize("beside", ["", ",base"])
def test_the_top_degree_stands_for_a_bad_injury(sweep, ax, variant, top, beside):
    frame = sweep(variant=variant + beside, df="1,2,4", toughness=1)
    frame = frame[frame["variant"] == variant]
    plots.heatmap(frame, ax)
    assert [text.get_text() for text in ax.texts] == ["0", "40", "100"]  # damage over 3
    assert ax.figure.axes[1].get_ylabel() == f"Chance of a {top}"
    assert plots.curves(frame, ax.figure.add_subplot()).get_ylabel() == f"Chance of a {top}"
    assert question_of(frame).name == "sweep"


def test_curves_of_unlike_variants_show_a_figure_that_all_have(sweep, ax):
    plots.curves(sweep(variant="base,one", df="1,2,4", toughness=1), ax)
    assert ax.get_ylabel() == "Mean injury degree"
    assert ax.lines[1].get_ydata() == pytest.approx([0, 0.4, 1])


def test_each_panel_of_a_picture_names_its_own_figure(sweep):
    picture = result_picture(sweep(variant="base,one", df="1-2", toughness="1-2"), "svg").decode()
    assert ">Chance of a 2DI or worse<" in picture and ">Chance of a 1DI<" in picture


def test_a_comparison_with_one_threshold_is_of_the_first_degree(ax):
    cell = {"df": 1, "toughness": 2, "p_1di_plus_old": 0.2, "p_1di_plus_new": 0.5}
    plots.before_and_after(pd.DataFrame([cell]), ax)
    assert [text.get_text() for text in ax.texts] == ["20\n→50"]
    assert "1DI" in ax.figure.axes[1].get_ylabel()
    assert b"1DI" in result_picture(pd.DataFrame([cell]), "svg")
