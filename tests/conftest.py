import os

import pytest
from hypothesis import HealthCheck, settings

import sim
from sim.design.loading import STARTER
from tests.design.alley import SHEET, TEXT
from tests.design.plain import write_plain

# Or every command, server and kernel that a test starts would compile the whole package anew.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def starter():
    return sim.load()


@pytest.fixture(scope="session")
def plain(tmp_path_factory):
    """The starter without its effects."""
    return sim.load(write_plain(tmp_path_factory.mktemp("plain")))


@pytest.fixture
def write_design(tmp_path):
    """Writes a design, by default the starter, with (old, new) replacements. Gives its path."""

    def write(*replacements, text=None, sheet=None, folder="."):
        text = STARTER.read_text("utf-8") if text is None else text
        for old, new in replacements:
            assert old in text
            text = text.replace(old, new, 1)
        (tmp_path / folder).mkdir(exist_ok=True)
        sheet = sheet or STARTER.with_name("locations.csv").read_text("utf-8")
        (tmp_path / folder / "locations.csv").write_text(sheet, "utf-8")
        (tmp_path / folder / "design.toml").write_text(text, "utf-8")
        return tmp_path / folder / "design.toml"

    return write


@pytest.fixture
def alley(write_design):
    return sim.load(write_design(text=TEXT, sheet=SHEET))
