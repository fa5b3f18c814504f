import nbformat
import pytest
from jupyter_client.manager import AsyncKernelManager
from jupyter_core.utils import run_sync
from nbclient import NotebookClient

from tests.notebooks.reading import FOLDER

_DRAWING = """
import io, PIL.Image, sim.views.showing, sim.plots._pictures
PIL.Image.new("RGB", (1, 1)).save(dot := io.BytesIO(), "png")
undrawn = lambda *how, png=dot.getvalue(): png
sim.views.showing.picture = sim.plots._pictures.picture if {drawn} else undrawn
"""


@pytest.fixture(scope="session")
def kernel():
    """One for every run, since starting it and importing hitlab take longer than a notebook."""
    manager = AsyncKernelManager()
    yield manager
    run_sync(manager.shutdown_kernel)(now=True)


@pytest.fixture
def run(kernel, tmp_path):
    """Runs a notebook in an empty folder, with these files as its design and these settings.

    It goes on after a failed cell, as a reader does who steps through. Unless `fresh`, the
    variables of the last run are still there. Unless `drawn`, each view's picture is one dot,
    since pictures take most of the time.
    """

    def run(number, files=None, settings="", fresh=True, drawn=False):
        [path] = FOLDER.glob(f"{number}-*.ipynb")
        notebook = nbformat.read(path, 4)
        for name, text in (files or {}).items():
            (tmp_path / name).write_text(text, "utf-8")
        [cell] = (cell for cell in notebook.cells if cell.source.startswith("DESIGN = None"))
        design = "design.toml" if files else None
        cell.source += f"\nDESIGN = {design!r}\nTRIALS = SCENE_TRIALS = 2_000\n{settings}"
        start = f"import os, sys\nsys.path[:0] = {[str(FOLDER), str(FOLDER.parent)]!r}\n"
        start += f"os.chdir({str(tmp_path)!r})" + "\n%reset -f" * fresh
        start += _DRAWING.format(drawn=drawn)
        notebook.cells.insert(0, nbformat.v4.new_code_cell(start))
        client = NotebookClient(notebook, km=kernel, timeout=300, allow_errors=True)
        notebook.metadata.failed_cells = failed = []
        client.on_cell_error = lambda cell_index, **rest: failed.append(cell_index)
        client.execute()
        client.kc.stop_channels()
        return notebook

    return run
