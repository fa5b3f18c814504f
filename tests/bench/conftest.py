import os
import sys

import pytest
from playwright.sync_api import expect

from tests.bench.driving import context_of, errors_in
from tests.browsers import BROWSER, NO_BROWSER, chromium

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    if BROWSER is None:
        pytest.skip(NO_BROWSER)
    with chromium() as launched:
        yield launched


@pytest.fixture
def context(browser, workers_keep_their_priority):
    """Any error in the console of one of its pages fails the test."""
    with context_of(browser) as made:
        errors = errors_in(made)
        yield made
    assert not errors


@pytest.fixture
def workers_keep_their_priority(tmp_path_factory, monkeypatch):
    """They give way to every other process, so beside other tests they would hardly run."""
    folder = tmp_path_factory.mktemp("python")
    (folder / "sitecustomize.py").write_text(
        "import os\nos.nice = os.sched_setaffinity = lambda *_: None\n"
        if sys.platform == "linux"
        else ""
    )
    monkeypatch.setenv("PYTHONPATH", str(folder), prepend=os.pathsep)
