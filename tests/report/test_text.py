"""A designer's right-to-left text, in both kinds of page."""

import re

import sim
from tests.report.designs import CLASSIFIED

KNIFE = "סכין, גדולה 2"
RIGHT_TO_LEFT = {
    "sheet": "Roll,Location,חתך\n1-100,<גוף>,1",
    "text": f"""{CLASSIFIED}toughness = 1
weapons."{KNIFE}" = {{ table = "חתך", df = 1 }}
[[goals]]
name = "Hurts"
weapon = ["{KNIFE}"]
cool = 0
metric = "p_0di"
max = 0
""",
}


def test_each_name_is_isolated_whole(write_design, tmp_path, undrawn):
    design = sim.load(write_design(**RIGHT_TO_LEFT))
    page = sim.write_report(design, tmp_path / "r.html", trials=9).read_text("utf-8")
    assert f"<bdi>{KNIFE}</bdi> (<bdi>חתך</bdi>, DF 1)" in page and "<bdi>&lt;גוף&gt;</bdi>" in page
    assert not re.search("[א-ת]", re.sub("<bdi>.*?</bdi>|\u2068.*?\u2069", "", page))
    assert not re.search('="[^"]*<bdi>', page)
    page = sim.write_report(design, tmp_path / "r.md", trials=9).read_text("utf-8")
    assert f"| \u2068{KNIFE}\u2069 | \u2068חתך\u2069 | 1 |" in page
    assert not re.search("[א-ת]", re.sub("\u2068.*?\u2069", "", page))
