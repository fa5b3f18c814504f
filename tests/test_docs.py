"""Runs the manual's examples, each page in a folder of its own."""

import os
import re
import shlex
import subprocess
import sys
import webbrowser
from pathlib import Path

import pytest

from sim.cli import run

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(\w+) ?(\S*)\n(.*?)^```", re.MULTILINE | re.DOTALL)


def blocks(page):
    return BLOCK.findall(page.read_text("utf-8"))


@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if any(kind in ("console", "python") for kind, *_ in blocks(page))],
    ids=lambda page: page.name,
)
def test_the_examples_run_and_print_what_they_show(page, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(webbrowser, "open", bool)
    for kind, name, text in blocks(page):
        if name:
            Path(name).write_text(text, "utf-8")
        elif kind == "python":
            Path("example.py").write_text(text, "utf-8")
            quiet = os.environ | {"MPLBACKEND": "agg"}
            subprocess.run([sys.executable, "example.py"], check=True, env=quiet)
        elif kind == "console":
            for command, *shown in map(str.splitlines, re.split(r"(?m)^\$ ", text)[1:]):
                if words := shlex.split(command, comments=True):
                    unmet = any(line.startswith(("FAIL", "Impossible")) for line in shown)
                    assert run(words[1:]) == unmet
                    assert set(shown) <= set(capsys.readouterr().out.splitlines()), command


def test_ci_runs_the_readme_s_test_command_and_powershell_has_the_same():
    (_, _, shell), (_, _, powershell), *_ = blocks(ROOT / "README.md")
    *_, tests = shell.splitlines()
    assert tests in (ROOT / ".ci" / "run").read_text("utf-8").splitlines()
    for old, new in {"python3": "py", " &&": ";", ".uv/bin/": ".\\.uv\\Scripts\\"}.items():
        shell = shell.replace(old, new)
    assert powershell == shell


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        linked = page.parent / target if target else page
        assert linked.exists()
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", linked.read_text("utf-8").lower())
            assert anchor in [re.sub(r"[^\w -]", "", it).replace(" ", "-") for it in headings]
