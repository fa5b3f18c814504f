"""Plots of scenes, and of their trials."""

import pytest

import sim
from sim import plots
from sim.output.labels import question_of
from sim.plots._bars import outcomes
from sim.plots._pages import result_picture
from tests.plots.test_plots import legend


@pytest.fixture
def scene(starter):
    return lambda **asked: sim.classified.scene(starter, trials=4, **asked)


def test_a_scene_is_told_from_a_duel(starter, scene):
    assert question_of(scene()).name == "scene"
    assert question_of(sim.hero.fight(starter, "Brick", "Blaster", trials=4)).name == "fight"


@pytest.mark.parametrize(
    ("asked", "xs", "names"),
    [
        ({"b": "1-3 Guard"}, [[1, 2, 3]], []),
        ({"b": "5 Guard", "across": "Agent.cool=0-2"}, [[0, 1, 2]], []),
        ({"a": "Agent + 0-2 Guard", "b": "Henchman"}, [[1, 2, 3]], []),
        (
            {"b": "1-3 Guard, 1-2 Henchman"},
            [[1, 2, 3], [1, 2]],
            ["against n Guard", "against n Henchman"],
        ),
        (
            {"b": "1-2 Guard then 1-3 Henchman"},
            [[2, 3, 4], [3, 4, 5]],
            ["against 1 Guard then n Henchman", "against 2 Guard then n Henchman"],
        ),
        (
            {"b": "1-2 Guard", "across": "Agent.cool=0,9"},
            [[1, 2], [1, 2]],
            ["Agent.cool = 0", "Agent.cool = 9"],
        ),
        (
            {"b": "1-2 Guard", "variant": "all"},
            [[1, 2]] * 3,
            ["variant base", "variant brutal", "variant hit-locations"],
        ),
        ({"a": "1-2 Agent", "b": "1-2 Guard"}, [[1, 2]] * 2, ["1 Agent", "2 Agent"]),
    ],
)
def test_a_line_is_a_side_with_its_count_as_n(scene, ax, asked, xs, names):
    frame = scene(**{"a": "Agent"} | asked)
    frame = frame.assign(p_win_a=frame.index / 10)
    plots.curves(frame, ax, figure="p_win_a")
    assert [line.get_xdata().tolist() for line in ax.lines] == xs
    assert [y for line in ax.lines for y in line.get_ydata()] == frame["p_win_a"].tolist()
    assert (legend(ax) if ax.get_legend() else []) == names
    picture = result_picture(frame, "svg").decode()
    assert picture.count("Chance that A wins") == 1 and all(f">{it}<" in picture for it in names)


def test_scenes_with_no_number_get_a_bar_each(scene, ax):
    frame = scene().assign(p_win_a=[0.5, 0.6], p_draw=[0.2, 0], p_win_b=[0.3, 0.4])
    bars = [(bar.get_x(), bar.get_width()) for bar in outcomes(frame, ax).patches]
    assert sum(bars, ()) == pytest.approx((0, 0.5, 0, 0.6, 0.5, 0.2, 0.7, 0.3, 0.6, 0.4))
    assert ax.get_yticklabels()[0].get_text() == "Five guards: Agent against 5 Guard"
    assert b"Share of scenes" in result_picture(frame, "svg")


def test_a_scene_that_lists_sides_is_drawn_beside_the_others(write_design):
    design = write_design(('b = "5 Guard"', 'b = "1-2 Guard, Henchman"'))
    frame = sim.classified.scene(design, trials=4)
    picture = result_picture(frame, "svg").decode()
    assert picture.count("Share of scenes") == 1 and picture.count("Five guards:") == 3


def test_each_cell_of_trials_is_a_series(scene, ax):
    frame = scene(each=True).assign(rounds=[1, 1, 1, 3, 2, 2, 3, 3])
    plots.distribution(frame, ax)
    assert [line.get_ydata().tolist() for line in ax.lines] == [[0.75, 0, 0.25], [0, 0.5, 0.5]]
    assert legend(ax) == ["Five guards", "The warehouse"]
    assert (ax.get_xlabel(), ax.get_ylabel()) == ("Rounds", "Share of scenes")
    picture = result_picture(frame, "svg").decode()
    assert ">The warehouse<" in picture and "Sampled, 4 trials a cell" in picture


def test_winners_are_bars(scene, ax):
    frame = scene(each=True)
    frame.loc[:, "winner"] = ["a", "a", "a", "b", "b", "b", "draw", "a"]
    plots.distribution(frame, ax, column="winner")
    assert [bar.get_height() for bar in ax.patches] == [0.75, 0.25, 0, 0.25, 0.5, 0.25]
    assert [tick.get_text() for tick in ax.get_xticklabels()] == ["A", "B", "draw"]


def test_too_many_cells_are_refused_and_never_pooled(scene, ax):
    frame = scene(a="Agent", b="1-9 Guard", each=True)
    with pytest.raises(sim.InputError, match="9 cells are too many series; narrow b,"):
        plots.distribution(frame, ax)
