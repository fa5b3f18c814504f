"""The HERO section under locations, with several attacks, advantages and scenes."""

import pytest

import sim
from sim.core.listener import Listener
from tests.balance.test_hero_rules import BRAWL, LOCATED, SHEET
from tests.report.designs import STATS
from tests.report.test_report import words

TEXT = f"""format = 1
[hero]
edition = "6e"
sheet = "locations.csv"
[hero.characters.Crab]
attack = ["8d6 AP", "4d6 NND"]
rec = 6
hardened_pd = 4
pd_reduction = "25%"
armor = {{ shell = 5 }}
{STATS}
{BRAWL.format("Crab", "1-2 Crab")}"""


@pytest.fixture
def page(write_design, tmp_path):
    def write(more):
        design, heard = sim.load(write_design(text=TEXT + more, sheet=SHEET)), []
        path = Listener(heard.append).run(sim.write_report, design, tmp_path / "r.html", trials=200)
        return words(path), heard

    return write


def test_with_a_table_of_its_own(page):
    text, heard = page(LOCATED)
    expected = (
        "whose attacks give no DC",
        "rolls a location on the design's own table",
        "Before N STUN, 4d6K averages 35.0 STUN to 12d6's 42.0",  # 14 × (1 + 4) / 2
        "Crab 8d6 AP, 4d6 NND STUN 30",
        "DCV 5, hardened PD 4, physical reduction 25%; sectional armor 5 at shell",
        "Brawl Crab 2 Crab",
        'targeting "random" assumed',
        "double_stun_when_out true outside source",
    )
    assert [each for each in expected if each not in text] == [] and not heard


def test_without_locations_the_armor_and_the_table_are_idle(page):
    text, heard = page("")
    assert "4d6K averages 28.0" in text and "sectional armor (not in play)" in text
    assert "rolls a location" not in text and len(heard) == 2
