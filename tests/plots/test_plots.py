import matplotlib
import numpy as np
import pytest
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure

import sim
from sim import plots
from sim.design.games import QUESTIONS
from sim.output import palette


def legend(ax):
    return sorted(text.get_text() for text in ax.get_legend().get_texts())


def test_degree_bars_are_the_chances(starter, ax):
    frame = sim.classified.sweep(starter, weapon="pistol", toughness=5, cool=0, exact=True)
    assert plots.degrees(frame, ax) is ax
    assert [bar.get_width() for bar in ax.patches] == pytest.approx([0.07, 0.44, 0.49])
    assert legend(ax) == ["0DI", "1DI", "2DI", "3DI"]


def test_a_heatmap_puts_each_cell_in_its_square_and_never_averages(starter, ax):
    frame = sim.classified.sweep(starter, table="lethal", df="6,1", toughness="5,6", exact=True)
    with pytest.raises(sim.InputError, match="pick one cool"):
        plots.heatmap(frame, ax)
    plots.heatmap(frame[frame["cool"] == 0], ax, figure="p_3di")
    squares = {text.get_position(): text.get_text() for text in ax.texts}
    assert squares == {(0, 0): "49", (1, 0): "10", (0, 1): "0", (1, 1): "0"}
    assert [tick.get_text() for tick in ax.get_yticklabels()] == ["6", "1"]


def test_curves_that_would_hide_each_other_become_one(starter, ax):
    plots.curves(sim.hero.sweep(starter, attack="12d6,4d6K", resistant="0%,100%", exact=True), ax)
    assert len(ax.lines) == 3 and "12d6, 0% resistant and 100% resistant" in legend(ax)


def test_survival_draws_the_chance_of_standing(plain, ax):
    frame = sim.classified.survive(plain, weapon="pistol", toughness=5, cool_pool=0, exact=True)
    assert plots.survival(frame, ax).lines[0].get_ydata() == pytest.approx(0.51 ** np.arange(1, 21))


def test_a_win_rate_is_read_from_row_to_column(starter, ax):
    frame = sim.hero.fight(starter, "Brick", "Blaster", trials=10).assign(p_win_a=0.2, p_win_b=0.7)
    squares = {text.get_position(): text.get_text() for text in plots.win_rates(frame, ax).texts}
    assert squares == {(1, 0): "20", (0, 1): "70"}
    assert [tick.get_text() for tick in ax.get_yticklabels()] == ["Brick", "Blaster"]


def test_distributions_share_axes_that_are_made_if_need_be(starter):
    matplotlib.use("agg")
    ax = plots.distribution(sim.hero.roll(starter, attack="3d6", trials=99), name="_normal")
    plots.distribution(sim.hero.roll(starter, attack="1d6K", trials=99), ax, name="killing")
    assert legend(ax) == ["_normal", "killing"] and ax.get_xlabel() == "STUN taken"


def test_the_wrong_frame_is_an_input_error(starter):
    with pytest.raises(sim.InputError, match="needs a frame with p_0di"):
        plots.degrees(sim.check(starter))


@pytest.mark.parametrize("colours", [palette.DEGREES, palette.BANDS])
def test_worse_is_clearly_darker(colours):
    greys = [np.dot(to_rgb(colour), (0.299, 0.587, 0.114)) for colour in colours]
    assert (np.diff(greys) < -0.15).all()


ONE_CELL = {"table": "lethal", "df": 5, "toughness": 4, "cool": 0, "cool_pool": 2, "within": 3}
ONE_CELL |= {"dc": 9, "kind": "killing", "defense": 10, "resistant": 0, "hit_chance": 0.5}
NUMBERS = {"hit_chance": "0.1,0.5,0.9", "resistant": "1-3"}
EVERY_NUMBER = [
    (question, axis.name)
    for question in QUESTIONS
    for axis in question.axes
    if isinstance(ONE_CELL.get(axis.name, axis.default), int | float)
]


@pytest.mark.parametrize(("question", "axis"), EVERY_NUMBER, ids=lambda it: getattr(it, "name", it))
def test_curves_run_along_whichever_number_varies(starter, ax, question, axis):
    cell = {each.name: ONE_CELL[each.name] for each in question.axes if each.name in ONE_CELL}
    function = getattr(getattr(sim, question.system), question.name)
    frame = function(starter, **cell | {axis: NUMBERS.get(axis, "1-3")}, exact=True)
    [line] = plots.curves(frame, ax).lines
    assert line.get_xdata().tolist() == frame[axis].tolist()
    low, high = ax.get_xlim()
    assert sum(low <= tick <= high for tick in ax.get_xticks()) > 2


def test_a_path_gives_lines_or_runs_along_them(alley, ax):
    cell = {"attack": "4d6K", "resistant": "100%", "across": "min_stun_multiplier=0-2"}
    plots.curves(sim.hero.sweep(alley, **cell, exact=True), ax)
    assert legend(ax) == [f"min_stun_multiplier = {least}" for least in range(3)]
    # Its editions read classic and classic+house, and are one line all the same.
    frame = sim.hero.sweep(alley, **cell, defense=0, exact=True)
    [line] = plots.curves(frame.reset_index(), Figure().subplots()).lines
    assert line.get_ydata() == pytest.approx([14 * n / 6 for n in (15, 16, 18)])
    assert line.axes.get_xlabel() == "min_stun_multiplier"


@pytest.mark.parametrize(
    ("across", "x", "title"),
    [
        ("Ox.pd=10-12", "defense", "Chance of a knockout"),
        ("Ox.con=10-12", None, "Chance of being Stunned"),
        ("Ox.body=1-3", None, "Chance of dying"),
    ],
)
def test_a_stat_by_path_is_one_line_of_a_figure_that_it_moves(alley, ax, across, x, title):
    frame = sim.hero.sweep(alley, attack="14d6", target="Ox", across=across, exact=True)
    [line] = plots.curves(frame, ax, x=x).lines
    assert len(set(line.get_ydata())) == 3 and ax.get_ylabel() == title
