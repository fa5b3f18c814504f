"""The commands that a report prints."""

import html
import os
import re
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

import sim
from sim.cli import run
from sim.design.loading import as_design
from sim.report.assumptions import assumptions
from sim.report.commands import Commands, commands_for
from tests.report.designs import CLASSIFIED

FOLDER = "Jo's  `game` $HOME"
SHEET = "Roll,Location,Hurt\n1-100,Body,{}"
TEXT = f"""{CLASSIFIED}toughness = 5
weapons."big stick" = {{ table = "hurt", df = 1 }}
[variants."more & more"]
thresholds = [2, 3, 5]
[[goals]]
name = "Hurts"
weapon = "big stick"
metric = "p_0di"
max = 0
"""


@pytest.fixture
def file(write_design, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("other sheet.csv").write_text(SHEET.format(3))
    return write_design(text=TEXT, sheet=SHEET.format(1), folder=FOLDER).relative_to(tmp_path)


def as_a_shell_reads(command):
    shell = ["sh", "-c", f"printf '%s\\n' {command}"]
    return subprocess.run(shell, capture_output=True, text=True, check=True).stdout.splitlines()


@pytest.mark.skipif(os.name == "nt", reason="needs a POSIX shell")
@pytest.mark.parametrize("name", ["r.html", "r.md"])
def test_pasted_they_act_on_the_design_of_the_report(file, name, undrawn):
    flags = ["-d", str(file), "--sheet", "other sheet.csv", "--variant", "more & more"]
    flags += [
        "--set",
        "big stick.df=2",
        "--set",
        "damage=rating * df + 1",
        "--set",
        "stacking=[2, 0]",
    ]
    assert run(["report", *flags, "--trials", "9", "-o", name]) == 0
    page = Path(name).read_text("utf-8")
    page = MarkdownIt().render(page) if name.endswith(".md") else page
    commands = [html.unescape(it) for it in re.findall("<code>(hitlab .*?)</code>", page)]
    assert {it.split()[1] for it in commands} >= {"tune", "report"}
    assert [run(as_a_shell_reads(it)[1:]) for it in commands] == [0] * len(commands)
    tuned = sim.load("tuned")
    # To be over 2 × 5, 3 × 2 + 1 must become 5 × 2 + 1, 4 × 3 + 1 or 3 × 4 + 1.
    fixes = [(5, 2), (4, 3), (3, 4)]
    assert (tuned.ratings["hurt"]["body"], tuned.weapons["big stick"]) in fixes
    assert tuned.classified.rules.stacking == (2, 0)


def flags_of(design):
    return commands_for(design, design, None, []).flags


def test_a_loaded_design_is_traced_to_its_files(file):
    assert flags_of(sim.load()) == ()
    design = sim.load(file, sheet="other sheet.csv", variant="more & more")
    expected = ("-d", str(file), "--sheet", "other sheet.csv", "--variant", "more & more")
    assert flags_of(design) == expected
    Path("design.toml").write_text("format = 1")  # which a bare command would open
    assert flags_of(sim.load()) is None


def test_a_design_that_no_file_holds_gets_no_command(file, undrawn):
    design = sim.load(file)
    edited = design.with_df("big stick", 2)
    for unsaved in (edited, replace(design, text=f"{TEXT}# new"), replace(design, path=None)):
        assert flags_of(unsaved) is None
    page = sim.write_report(edited, "r.html", trials=9).read_text("utf-8")
    assert "<code>" not in page and "To write the tuned design: first save the design" in page
    file.with_name("locations.csv").write_text(SHEET.format(2))
    assert flags_of(design) is None
    file.unlink()
    assert flags_of(design) is None


def test_on_windows_they_are_quoted_for_powershell(monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    commands = Commands(("-d", r"C:\games\design.toml", "--set", "Jo's $gun.df=2"))
    expected = r"hitlab tune -d C:\games\design.toml --set 'Jo''s $gun.df=2' --vary 'df,ranges'"
    assert commands.offer("Run", "tune", "--vary", "df,ranges").command == expected


@pytest.mark.parametrize("least", [0, 1])
def test_the_switch_to_try_is_not_as_it_is_already(file, least):
    design = as_design(sim.load(file), [f"min_df={least}"])
    assert next(assumptions(design, Commands(()))).command.endswith(f"min_df={1 - least}")


def test_a_tuned_copy_goes_to_a_folder_that_is_free(file):
    for taken in ("tuned", "tuned-2"):
        Path(taken).mkdir()
    assert commands_for(sim.load(file), file, None, []).folder == "tuned-3"
