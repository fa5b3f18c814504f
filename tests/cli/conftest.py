from typing import NamedTuple

import pytest

from sim.cli import run


class Ran(NamedTuple):
    code: int
    out: str
    err: str


@pytest.fixture
def hitlab(capsys, tmp_path, monkeypatch):
    """Runs a command in an empty folder. The first argument is split at spaces."""
    monkeypatch.chdir(tmp_path)

    def call(command, *more):
        return Ran(run([*command.split(), *map(str, more)]), *capsys.readouterr())

    return call
