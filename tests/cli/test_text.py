"""A designer's text stays text in every output."""

import csv
import html
import io
import json
import re
from pathlib import Path
from xml.etree import ElementTree

import openpyxl
import pytest
from markdown_it import MarkdownIt

import sim

NAMES = ["<b>", "=1+1", "$5_$", "[/b]", "_x", "a|b", "épaule", "*a* `b` &amp;", "- 1. [x](y)"]
SWEEP = ["sweep classified --df 3 --toughness 4 --cool 0 --exact --location", ",".join(NAMES)]


@pytest.fixture(autouse=True)
def design(write_design):
    rows = [f"{roll},{name},{roll}" for roll, name in enumerate(NAMES, start=1)]
    weapons = [f'"{name}" = {{ table = "cut", df = {df} }}' for df, name in enumerate(NAMES, 1)]
    text = [
        *("format = 1", 'name = "<script>alert(1)</script>"', 'note = "# <i>\\n[x](y)"'),
        *("[classified]", 'sheet = "locations.csv"', "rules.die = 9", "[classified.weapons]"),
        *weapons,
        *("[[goals]]", 'name = "</td>|**"', 'metric = "p_0di"', "min = 1"),
    ]
    return write_design(text="\n".join(text), sheet="\n".join(["Roll,Location,Cut", *rows]))


def test_on_the_terminal(hitlab):
    out = hitlab(*SWEEP).out
    assert all(f"\n{name} " in out for name in NAMES)
    assert '"[/c]"' in hitlab("sweep classified --location [/c]").err
    assert "\x1b" not in hitlab("sweep classified --location \x1b[2J").err


def test_in_csv_json_and_xlsx(hitlab):
    rows = csv.DictReader(io.StringIO(hitlab(*SWEEP, "--format", "csv").out))
    assert [row["location"] for row in rows] == [f"'{n}" if n[0] in "=-" else n for n in NAMES]
    assert [row["location"] for row in json.loads(hitlab(*SWEEP, "--format", "json").out)] == NAMES
    hitlab(*SWEEP, "-o", "out.xlsx")
    cells = openpyxl.load_workbook("out.xlsx").active["E"][1:]
    assert [(cell.value, cell.data_type) for cell in cells] == [(name, "s") for name in NAMES]
    hitlab(*SWEEP, "-o", "out.csv")
    assert Path("out.csv").read_bytes().startswith(b"\xef\xbb\xbf")  # so that Excel shows the é


def test_in_a_saved_design(design, tmp_path):
    loaded = sim.load(design)
    assert sim.load(sim.save(loaded, tmp_path / "copy")) == loaded


def test_in_axis_labels_and_legends(hitlab):
    hitlab(*SWEEP, "-o", "bars.svg")
    survive = "survive classified --toughness 3 --cool-pool 0 --down-at 2 --exact -o lines.svg"
    hitlab(survive, "--weapon", ",".join(NAMES[:5]))
    for file, names in (("bars.svg", NAMES), ("lines.svg", NAMES[:5])):
        assert set(names) <= {node.text for node in ElementTree.parse(file).iter()}


@pytest.mark.parametrize("name", ["report.html", "report.md"])
def test_in_the_report(hitlab, name):
    assert hitlab("report --trials 1000 -o", name).code == 0
    page = Path(name).read_text("utf-8")
    if name.endswith(".md"):
        page = MarkdownIt().enable("table").render(page)
    cells = {html.unescape(cell) for cell in re.findall(r"<t[dh][^>]*>([^<]*)</t[dh]>", page)}
    assert {*NAMES, "</td>|**"} <= cells
    assert "<script" not in page and "<i>" not in page and 'href="y"' not in page


def test_in_a_path(hitlab):
    paths = [f"{name}.df" for name in ("=1+1", "$5_$", "épaule", "- 1. [x](y)")]
    command = ["sweep classified --weapon all --toughness 4 --cool 0 --exact"]
    command += [f"--across={path}=3" for path in paths]
    assert list(json.loads(hitlab(*command, "--format", "json").out)[0])[:4] == paths
    for name in ("out.csv", "out.xlsx", "out.svg"):
        assert hitlab(*command, "-o", name).code == 0
    with open("out.csv", encoding="utf-8-sig") as file:
        assert next(csv.reader(file))[:4] == [f"'{p}" if p[0] in "=-" else p for p in paths]
    cells = openpyxl.load_workbook("out.xlsx").active[1][:4]
    assert [(cell.value, cell.data_type) for cell in cells] == [(path, "s") for path in paths]
    assert "$5_$.df" in " ".join(ElementTree.parse("out.svg").getroot().itertext())
