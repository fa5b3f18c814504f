"""A job that is too large names what to narrow."""

import re

import pytest
from matplotlib.figure import Figure

import sim
from sim import plots
from sim.design.games import GAMES
from sim.plots._pages import result_picture
from tests.advice.following import cases, follow, refusal
from tests.design.alley import TEXT

WIDE = "1-10000"


def named(said):
    return re.split(
        ", | or | and ", re.search(r"narrow (?:several of )?(.*?)( \(|, to|$)", said)[1]
    )


@pytest.mark.parametrize(
    ("job", "asked", "advice"),
    [
        ("classified sweep", {"df": WIDE, "cool": "0-49"}, "df, cool or toughness (unless"),
        ("classified survive", {"df": "1-30", "within": "1-1000"}, "within"),
        ("hero sweep", {"defense": WIDE, "resistant": "0-9"}, "defense and resistant"),
        ("hero sweep", {"con": WIDE, "stun": "1-1000", "body": "1-100"}, "several of con, stun"),
    ],
)
def test_a_grid(alley, job, asked, advice):
    system, name = job.split()
    said = refusal(getattr(getattr(sim, system), name), alley, **asked)
    assert f"; narrow {advice}" in said
    question, names = GAMES[system].questions[name], named(said)
    for narrowed in [[each] for each in names] if " or " in advice else [names]:
        one = {each: "normal" if each == "kind" else 1 for each in narrowed}
        assert question.grid(getattr(alley, system), asked | one).size <= 10**6


@cases(
    ("sweep hero --exact --across Ox.pd=«8-9999» --variant all", "changes .*; narrow Ox.pd$", "8"),
    ("sweep hero --exact --con 1-9 --across Ox.dex=«1-300»", "narrow Ox.dex$", "1"),
)
def test_values_by_path(hitlab, case):
    command, *advice = case
    assert follow(hitlab, command + " -o out.json", *advice)


def test_a_list(alley):
    assert re.match(
        "df: past .*; give fewer", refusal(sim.classified.sweep, alley, df=range(10**7))
    )
    assert len(sim.classified.sweep(alley, df=range(3), exact=True))


def test_a_goal(load):
    goal = f'{TEXT}[[goals]]\nname = "x"\nmetric = "p_3di"\nmax = 1\ndf = "«{WIDE}»"\ncool = "0-99"'
    assert follow(load, goal, r"goals\[3\]: .*narrow df ", "1-9").goals[2]


@pytest.mark.parametrize(
    "job",
    [
        lambda design: sim.classified.sweep(design, exact=True),
        lambda design: sim.compare(design, variant="gritty").cells,
        sim.audit,
    ],
)
def test_a_size_that_comes_from_the_design(load, job):
    text = TEXT.split("[classified.weapons")[0] + "[variants.gritty]\nmin_df = 0"
    text = text.replace("3-5", "«1-700»").replace("0-1", "0-100")
    advice = r"narrow toughness\b.* the design does, under \[classified\]"
    assert len(follow(lambda it: job(load(it)), text, advice, "4"))


@pytest.mark.parametrize(
    ("plot", "asked"),
    [
        (plots.degrees, {"df": "1-21", "toughness": "1-10"}),
        (plots.curves, {"df": "1-9", "toughness": "1-20", "cool": "0-8"}),
    ],
)
def test_a_plot(alley, plot, asked):
    asked, ax = {"table": "crush", "cool": 0, "exact": True} | asked, Figure().subplots()
    first, *_ = names = named(refusal(plot, sim.classified.sweep(alley, **asked), ax))
    assert names == ["df", "toughness"]
    assert plot(
        sim.classified.sweep(alley, **asked | {first: 3, "toughness": "1-9"}), ax
    ).has_data()


def test_a_plots_other_advice(alley):
    frame, ax = sim.classified.sweep(alley, table="crush", exact=True), Figure().subplots()
    axis = re.search(r"pick one (\w+)$", refusal(plots.heatmap, frame, ax))[1]
    frame = frame[frame[axis] == 0]
    assert plots.heatmap(frame, ax).has_data()
    assert "an axis of numbers" in refusal(plots.curves, frame, ax, x="table")
    assert plots.curves(frame, ax, x="df").has_data()
    assert "a frame with p_down and within" in refusal(plots.survival, frame, ax)
    assert "a result's frame, with rows" in refusal(plots.survival, frame[:0], ax)
    assert plots.survival(sim.hero.survive(alley, attack="9d6", target="Ox", exact=True), ax).lines


def test_panels(alley, caplog, monkeypatch):
    monkeypatch.setattr("sim.plots._pages.picture", lambda *how: b"")  # drawing is slow
    asked = {"table": "crush", "cool": "0-20", "exact": True}
    result_picture(sim.classified.sweep(alley, **asked), "svg")
    [axis] = re.findall(r"narrow (\w+) to choose", caplog.text)
    caplog.clear()
    result_picture(sim.classified.sweep(alley, **asked | {axis: "0-3"}), "svg")
    assert not caplog.text
