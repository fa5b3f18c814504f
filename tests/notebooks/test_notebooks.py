import html
import shutil
from importlib import import_module
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

import sim

FOLDER = Path(__file__).parent.parent / "notebooks"
KNOWN_ANSWERS = {
    "1-injury-degrees.ipynb": [
        "fist to the head 8 2DI 1DI 1DI 1DI 1DI 1DI 0DI",
        "pistol to the hand 30 3DI 3DI 3DI 3DI 2DI 2DI 2DI",
        "the published 15 should be 12",
        "5,000,000 rolls 0% 7% 44% 49%",
        "against Toughness 5: 0DI 0%, 1DI 7%, 2DI 44%, 3DI 49%",
    ],
    "2-hero-knockouts.ipynb": [
        "9 × 3 = 27 STUN",
        "classic 12d6 17.00 13.8% under 0.1% 2.88",
        "classic 4d6K 16.29 30.1% 15.3% 3.62",
        "6e 4d6K 7.23 8% 0.4% 6.85",
        "In classic, 4d6K knocks this hero out with 15.3% of single hits",
    ],
    "3-lasting-a-fight.ipynb": [
        "0 2.04 2.04 2.04",
        "5 5.30 5.30 10.46",
        "Under clutch it takes 8 Cool",
        "Under steady even 100 Cool is not enough: the best chance is 38.7%",  # 0.9 ** 9
        "wins most",
    ],
    "4-tuning-bench.ipynb": [
        "FAILS Weapons are rarely shaken off",
        "FAILS Firearms are brutal, but never certain",
        "Goals met: 7 of 9 as opened, and 9 after",
    ],
}
ODD_SHEET = """From,To,Location,Fire,Frost,<i>Acid</i>
1,4,<b>Core</b> & $x^$,25,0,3
5,10,Wing,2,4,3
11,20,Wing,5,4,3
"""
ODD_DESIGN = """format = 1
name = "<b>Dragons</b>"
[classified]
sheet = "locations.csv"
toughness = [4, 10]
[classified.rules]
die = 20
"""
ODD_WEAPONS = """[classified.weapons]
"<b>torch</b> $x^$" = { table = "fire", df = 2 }
icicle = { table = "frost", df = 14 }
[[goals]]
name = "<b>Fire</b> burns"
table = "fire"
df = 2
toughness = 4
metric = "p_0di"
max = 0
"""


def outputs(notebook):
    return [output for cell in notebook.cells for output in cell.get("outputs", [])]


def shown(notebook, kind):
    return [out.data[kind] for out in outputs(notebook) if kind in out.get("data", {})]


def words(notebook):
    return " ".join(" ".join(shown(notebook, "text/plain")).split())


def run(notebook, folder):
    for module in FOLDER.glob("*.py"):
        shutil.copy(module, folder)
    before = set(folder.iterdir())
    NotebookClient(notebook, timeout=120).execute(cwd=folder)
    assert {path.name for path in set(folder.iterdir()) - before} <= {"__pycache__"}
    return notebook


def assert_answers(name, notebook):
    for answer in [*KNOWN_ANSWERS[name], "placeholders"]:
        assert answer in words(notebook)
    assert len(shown(notebook, "image/png")) >= 2
    assert {out.output_type for out in outputs(notebook)} <= {"display_data", "execute_result"}


def test_every_notebook_is_tested():
    assert {path.name for path in FOLDER.glob("*.ipynb")} == set(KNOWN_ANSWERS)


@pytest.mark.parametrize("name", KNOWN_ANSWERS)
def test_runs_from_top_to_bottom(name, tmp_path):
    assert_answers(name, run(nbformat.read(FOLDER / name, 4), tmp_path))


@pytest.mark.parametrize("name", KNOWN_ANSWERS)
def test_committed_copy_reads_on_a_code_host(name):
    """If this fails after an edit, run notebooks/refresh.py."""
    notebook = nbformat.read(FOLDER / name, 4)
    nbformat.validate(notebook)
    assert_answers(name, notebook)
    counts = [cell.execution_count for cell in notebook.cells if cell.cell_type == "code"]
    assert counts == list(range(1, len(counts) + 1))
    assert notebook.metadata.kernelspec.name == "python3"
    assert "widgets" not in notebook.metadata
    assert not any(cell.metadata for cell in notebook.cells)
    assert not shown(notebook, "application/vnd.jupyter.widget-view+json")
    assert (FOLDER / name).stat().st_size < 400_000


def test_one_line_points_a_notebook_at_another_design(write_design, tmp_path):
    write_design(text=ODD_DESIGN + ODD_WEAPONS, sheet=ODD_SHEET)
    notebook = nbformat.read(FOLDER / "3-lasting-a-fight.ipynb", 4)
    settings = next(cell for cell in notebook.cells if cell.cell_type == "code")
    settings.source = settings.source.replace("DESIGN = None", 'DESIGN = "design.toml"')
    settings.source += "\nTRIALS = 1_000"
    run(notebook, tmp_path)
    assert "This design has no pistol, so its icicle stands in" in words(notebook)
    assert "The starter's characters and rules stand in" in words(notebook)
    page = "".join(shown(notebook, "text/html"))
    assert "&lt;b&gt;Dragons" in page
    assert "<b>" not in page


@pytest.fixture
def open_bench(monkeypatch, tmp_path):
    monkeypatch.syspath_prepend(FOLDER)
    monkeypatch.chdir(tmp_path)
    return import_module("bench").Bench


def test_controls_redraw_the_plots_and_the_verdicts(open_bench, starter):
    bench = open_bench(starter)
    assert "Goals met: 7 of 9" in bench.verdicts.value
    pictures = [bytes(bench.plot.value)]
    for control, value, met in [
        (bench.dfs["club"].slider, 3, 8),
        (bench.ratings["lethal"]["shin"].slider, 1, 9),
        (bench.table, "lethal", 9),
        (bench.cool, 2, 9),
        (bench.toughness, 3, 9),
    ]:
        control.value = value
        assert f"Goals met: {met} of 9" in bench.verdicts.value
        assert bytes(bench.plot.value) not in pictures
        pictures.append(bytes(bench.plot.value))
    assert bench.design == starter.with_df("club", 3).with_rating("shin", "lethal", 1)
    assert "was 2" in bench.dfs["club"].label.value
    bench.reset_button.click()
    assert bench.design == starter
    assert bench.dfs["club"].slider.value == 2


def test_the_fix_is_applied_and_saved_once(open_bench, starter, tmp_path):
    bench = open_bench(starter)
    bench.tune_button.click()
    assert "Applied the smallest fix" in bench.message.value
    assert "Goals met: 9 of 9" in bench.verdicts.value
    dials = [*bench.dfs.values(), *(d for t in bench.ratings.values() for d in t.values())]
    assert sum(abs(dial.slider.value - dial.read(starter)) for dial in dials) == 2
    bench.save_button.click()
    assert "Saved as" in bench.message.value
    bench.reset_button.click()
    bench.save_button.click()
    assert "Not saved" in bench.message.value
    assert "my-design" in bench.message.value
    assert sim.check(sim.load(tmp_path / "my-design"))["passed"].all()
    bench.folder.value = " "
    bench.save_button.click()
    assert "type the name of a folder" in bench.message.value


def test_a_conflict_is_named_and_changes_nothing(open_bench, write_design):
    design = sim.load(write_design(('["crowbar", "pistol"]', str(list(sim.load().weapons)))))
    bench = open_bench(design)
    bench.tune_button.click()
    message = html.unescape(bench.message.value)
    assert "No fix exists" in message
    assert "“Weapons are rarely shaken off”; “Clubs can maim, but usually don't”" in message
    assert bench.design == design


def test_another_design_keeps_its_rows_its_ratings_and_its_names(open_bench, write_design):
    design = sim.load(write_design(text=ODD_DESIGN + ODD_WEAPONS, sheet=ODD_SHEET))
    bench = open_bench(design)
    core, wing = bench.ratings["fire"].values()

    def wing_ratings():
        hit = {"table": "fire", "df": 1, "toughness": 4}
        return [sim.classified.explain(bench.design, **hit, roll=r)["rating"] for r in (5, 11)]

    assert bench.design == design
    assert (core.slider.value, bench.dfs["icicle"].slider.value) == (25, 14)
    assert "rows differ" in wing.label.value
    assert core.label.value == "&lt;b&gt;core&lt;/b&gt; &amp; $x^$"
    assert "&lt;b&gt;Fire&lt;/b&gt; burns" in bench.verdicts.value
    core.slider.value = 30
    assert wing_ratings() == [2, 5]
    wing.slider.value = 6
    assert wing_ratings() == [6, 6]
    wing.slider.value = 5
    assert wing_ratings() == [2, 5]
    bench.tune_button.click()  # 2 × DF 2 is shaken off at Toughness 4, and 3 × DF 2 is not
    assert wing_ratings() == [3, 5]
    assert bench.design.ratings["fire"][core.name] == 30


def test_a_design_with_no_weapons_or_goals(open_bench, write_design):
    bench = open_bench(sim.load(write_design(text=ODD_DESIGN, sheet=ODD_SHEET)))
    assert "no goals" in bench.verdicts.value
    assert bytes(bench.plot.value).startswith(b"\x89PNG")
    bench.tune_button.click()
    assert "nothing for the tuner to fix" in bench.message.value
