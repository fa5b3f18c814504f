"""A view that states only its cells, in each kind of chart. A pipe does 21, 12, 9 and 6."""

import pytest

import sim
from sim.bench.page import charts
from sim.bench.results import tables
from sim.views import CLASSIFIED
from sim.views.menus import BARS, LINES, MAP, TOUGHNESS, blows
from sim.views.showing import show
from sim.views.suited import Suited
from sim.views.view import Cells, View, along
from tests.bench.cellar import TEXT, write

NO_WEAPONS = TEXT.split("[classified.weapons]")[0]


def lasting(chart):
    def cells(suited):
        columns = () if chart is BARS else along("toughness", suited.toughnesses)
        return Cells(blows(suited), columns, {"cool_pool": 0}, "mean_attacks")

    menu = TOUGHNESS if chart is BARS else None
    return View("Lasting", CLASSIFIED["survive"], chart, cells, [menu] if menu else [], menu)


@pytest.mark.parametrize("chart", [BARS, MAP, LINES], ids=lambda chart: chart.shape)
@pytest.mark.parametrize(("text", "pipe"), [(TEXT, "pipe"), (NO_WEAPONS, "blunt 3")], ids="ab")
def test_a_page_and_the_bench_agree(tmp_path, monkeypatch, chart, text, pipe):
    design, view = sim.load(write(tmp_path, text)), lasting(chart)
    shown = show(view, Suited(design), {})
    assert shown.finding.startswith("The mean attacks until down runs from ")
    assert "to never (" in shown.finding and shown.png().startswith(b"\x89PNG")
    # Only the head, on 2 faces of 20, takes over 5 × 4.
    assert any("10.00" in row for row in shown.tables[0].rows)

    monkeypatch.setitem(tables.BY_TITLE, view.title, view)
    points = tables.points_of(design, tables.selected(view, design, {})[1])
    assert points.at[pipe, "mean_attacks" if chart is BARS else 4].value == pytest.approx(10)
    assert "inf" not in str(charts.CHARTS[chart.shape](points, points, charts.LIGHT).options)


def test_every_front_end_takes_the_same_toughness_and_hit(tmp_path):
    design = sim.load(write(tmp_path))
    # Of Toughness 3-6, the lower middle. Either weapon ends it on 2 faces, so the last is taken.
    study = sim.Study(design)
    assert study.hit == {"weapon": "knife", "toughness": 4}
    assert study.views("classified", "survive")[0].finding.startswith("Against knife, ")
    menus, _ = tables.selected(tables.BY_TITLE["Survival"], design, {})
    assert [menu.value for menu in menus[:2]] == ["knife", 4]


def test_the_bench_refuses_a_figure_that_the_earlier_design_lacks(tmp_path):
    design = sim.load(write(tmp_path))
    more = design.with_value("thresholds", [1, 2, 3, 4])
    _, selection = tables.selected(tables.BY_TITLE["DF and Toughness"], more, {"figure": "p_4di"})
    with pytest.raises(sim.InputError, match="no figure for 4DI"):
        tables.points_of(design, selection)


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda: sim.Study(weapon="pistl"), 'unknown weapon "pistl"'),
        (lambda: sim.Study(toughness=0), "^toughness: "),
        (lambda: sim.Study(target="Brik"), 'unknown character "Brik"'),
        (lambda: sim.Study().views("hro"), 'unknown system "hro"'),
        (lambda: sim.Study().views("classified", "fight"), 'unknown question "fight"'),
        (lambda: sim.Study(target={"stun": 0}), "^target: "),
        (lambda: sim.Study().assumptions("hero", None), "unknown question"),
        (lambda: sim.readable(sim.check()), "name the columns"),
        (lambda: sim.readable(sim.check(), ["goal"]), "no column"),
        (lambda: sim.readable(sim.check(), "p_ko"), 'no column "p_ko"'),
    ],
)
def test_a_study_refuses_bad_input(ask, message):
    with pytest.raises(sim.InputError, match=message):
        ask()


def test_a_character_as_the_target_keeps_its_damage_reduction(starter):
    design = starter.with_value("Brick.pd_reduction", "100%")
    finding = sim.Study(design, target="brick").views("hero", "survive")[0].finding
    assert finding == "To drop Brick, 12d6 never does and 4d6K never does"


def test_the_typical_attacks_are_not_taken_for_those_before_an_edit(starter):
    view, stronger = tables.BY_TITLE["Hits to knockout"], sim.load(set={"all.dc": 15})
    old, new = (
        tables.points_of(it, tables.selected(view, it, {})[1]) for it in (starter, stronger)
    )
    assert not old.at.keys() & new.at.keys()


def test_a_page_says_whose_each_attack_is(starter):
    shown = show(tables.BY_TITLE["HERO hits"], Suited(starter), {})
    assert shown.tables[0].rows[0][0] == "Brick: 12d6" and "(Acrobat: 9d6, " in shown.finding
