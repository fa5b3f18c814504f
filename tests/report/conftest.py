import pytest

import sim
from sim.report import rendering


@pytest.fixture(scope="session")
def starter_page(starter, tmp_path_factory):
    return sim.write_report(starter, tmp_path_factory.mktemp("report") / "balance.html")


@pytest.fixture
def undrawn(monkeypatch):
    """Pages are written without their pictures, which take most of the time."""
    monkeypatch.setattr(rendering, "picture", lambda draw, size, kind: b"")
