import pytest

from sim.balance.tuner import conflict


@pytest.fixture
def no_unlocks(monkeypatch):
    """For a test that doesn't look at them: they come last, and take most of a conflict's time."""
    monkeypatch.setattr(conflict, "unlocks", lambda *args: ([], ""))
