"""What differs by location reaches each question through `Site`."""

import numpy as np
import pytest

import sim
from sim.classified.sites import RowKinds, Site
from tests.classified.twinned import Twinned


@pytest.fixture
def ship(tmp_path):
    """Every row is rated 4, so the oar's 16 is a 3DI at Toughness 3."""
    rules, weapons = {"never_down": ["deck"]}, {"oar": {"table": "ram", "df": 4}}
    Twinned(12, {"ram": [4] * 5}, rules, weapons).load(tmp_path)
    with (tmp_path / "design.toml").open("a") as file:
        file.write('\n[classified.groups]\nhull = ["deck", "keel"]\n')
    return sim.load(tmp_path)


def test_every_field_tells_rows_apart():
    for name in Site._fields:
        fields = dict.fromkeys(Site._fields, np.zeros(4, int)) | {name: np.array([1, -1, 1, 0])}
        kinds = RowKinds.of(Site(**fields))
        assert (kinds.rows.tolist(), kinds.of_row.tolist()) == ([1, 3, 0], [2, 0, 2, 1])
        assert kinds.total(np.array([1, 2, 4, 8])).tolist() == [2, 8, 5]


def test_explain_says_what_the_injury_does_at_that_location(ship):
    def meanings(place):
        return sim.classified.explain(ship, weapon="oar", toughness=3, location=place)["working"][
            2:
        ]

    spared = "At the deck, a 3DI costs 4 skill for the rest of the mission."
    assert meanings("deck") == [spared]
    assert meanings("hull") == [spared, "At the keel, a 3DI puts the target down."]
    assert meanings("keel")[0].startswith("A 3DI puts the target down, except at the deck")
