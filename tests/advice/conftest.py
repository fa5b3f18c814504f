import shlex

import pytest

import sim
from sim.cli import run
from tests.design.alley import SHEET, TEXT


@pytest.fixture
def load(write_design):
    """Reads a design's text, beside the alley's sheet."""
    return lambda text: sim.load(write_design(text=text, sheet=SHEET))


@pytest.fixture
def hitlab(write_design, capsys, monkeypatch):
    """Runs a command in the alley's folder. Gives what it prints, or raises its refusal."""
    monkeypatch.chdir(write_design(text=TEXT, sheet=SHEET).parent)

    def call(command):
        code, (out, err) = run(shlex.split(command)), capsys.readouterr()
        if code == 2:
            raise sim.InputError(err)
        return out + err

    return call
