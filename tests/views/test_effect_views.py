"""Each weapon's effects and each scene's fates."""

from pathlib import Path

import pytest

import sim
from sim.bench.results import tables
from sim.views.showing import show
from sim.views.suited import Suited
from tests.report.designs import MANY_EFFECTS, ONE_SHOT

SAMPLE = Path(__file__).parents[1] / "data" / "effects" / "design.toml"
EFFECTS, FATES = tables.BY_TITLE["Effects"], tables.BY_TITLE["Fates"]


def squares(panel):
    """Its rows' figures, from the top."""
    frame, figure = panel.draw.args[0], panel.draw.keywords["figure"]
    return [
        (name.strip(), list(rows[figure]))
        for name, rows in frame.groupby("effect", sort=False, observed=True)
    ]


def test_the_page_and_the_bench_give_the_known_chances():
    design = sim.load(SAMPLE)
    shown = show(EFFECTS, Suited(design), {})
    assert shown.finding == (
        'At Toughness 5, the chance of "Dead" from one hit runs from 0% (crowbar) to 28.0% (pistol)'
    )
    assert squares(shown.panels[0])[:3] == [
        ("Dead", pytest.approx([0, 0.28])),
        ("Bleeding", pytest.approx([0.03, 0.12])),
        ("Knocked out", pytest.approx([0, 0.03])),
    ]
    assert ["Drops weapon", "6.0%", "20.0%"] in shown.tables[0].rows
    points = tables.points_of(design, tables.selected(EFFECTS, design, {"toughness": 4})[1])
    assert points.at["Knocked out", "crowbar"].value == pytest.approx(0.13)


def test_of_many_effects_it_draws_those_that_matter_and_lists_them_all(write_design):
    shown = show(EFFECTS, Suited(sim.load(write_design(**MANY_EFFECTS))), {})
    drawn = [name.split()[-1] for name, _ in squares(shown.panels[0])]
    # 59 puts down by what comes with it. Of the rest, only 40 is in two rows.
    assert drawn[:3] == ["58", "59", "40"] and len(drawn) == 15
    assert (
        "leaves out 44 more and 1 that no hit here has; the numbers cover all 60" in shown.caption
    )
    assert sum(len(table.headings) - 1 for table in shown.tables) == 30
    assert {len(table.rows) for table in shown.tables} == {60}


def test_with_no_weapons_each_table_has_its_dfs(write_design):
    text = SAMPLE.read_text("utf-8")
    text = text.split("[classified.weapons]")[0] + text[text.index("[classified.effects]") :]
    sheet = SAMPLE.with_name("locations.csv").read_text("utf-8")
    design = sim.load(write_design(text=text.split("[classified.characters]")[0], sheet=sheet))
    shown = show(EFFECTS, Suited(design), {})
    assert [panel.title for panel in shown.panels] == ["blunt", "blunt", "lethal", "lethal"]
    assert shown.tables[-1].headings[2:4] == ["DF 5", "DF 6"]
    assert ["lethal", "Dead", "10.0%", "28.0%", "28.0%", "28.0%"] in shown.tables[-1].rows


def test_fates_keep_each_side_and_scene_apart(write_design):
    design = sim.load(write_design(**ONE_SHOT))
    shown = show(FATES, Suited(design), {"trials": 2000})
    assert shown.finding == (
        "The chance that any of side A ends down runs from 0% (Ambush) to 100% (Trap); "
        'that of "Slain" on side A runs from 0% (Ambush) to 100% (Trap)'
    )
    on_a, on_b = map(squares, shown.panels)
    assert on_a == [("Any of A is down", [0, 1]), ("Slain", [0, 1])]
    assert on_b[1:] == [("Slain", [1, 0])] and "leaves out 1 that no trial had" in shown.caption
    selection = tables.selected(FATES, design, {"side": "p_effect_b"})[1]
    points = tables.points_of(design, selection, 20)
    assert [point.value for point in points.at.values()] == [0, 1, 1, 0, 0, 0]


def test_a_design_with_no_effects_has_neither(plain):
    assert not EFFECTS.suits(Suited(plain)) and not FATES.suits(Suited(plain))
    assert sim.Study(plain).effects == []


@pytest.mark.parametrize("title", ["Scenes", "HERO scenes"])
def test_a_scene_s_numbers_say_how_often_any_of_a_is_down(starter, title):
    [table] = show(tables.BY_TITLE[title], Suited(starter), {"trials": 9}).tables
    assert "Any of A down" in table.headings
