"""What a notebook that has been run shows."""

from pathlib import Path

FOLDER = Path(__file__).parents[2] / "notebooks"


def outputs(notebook):
    return [output for cell in notebook.cells for output in cell.get("outputs", [])]


def shown(notebook, kind):
    return [out.data[kind] for out in outputs(notebook) if kind in out.get("data", {})]


def words(notebook):
    return " ".join(" ".join(shown(notebook, "text/plain")).split())


def assert_nothing_red(notebook):
    """Jupyter shows errors and standard error in red."""
    assert [out for out in outputs(notebook) if out.output_type != "display_data"] == []
